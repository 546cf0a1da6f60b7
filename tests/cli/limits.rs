//! Small files that ask for too much are refused early, and large workspaces take linear work.

use std::mem::MaybeUninit;

use rustix::fs::inotify;

use crate::harness::{Folder, JUDGE, Ran};

/// Runs `judge` with 700 MB of address space, which none of the refused work would fit in.
fn judge_with_little_memory(folder: &Folder, words: &str) -> Ran {
    let script = format!("ulimit -v 700000; exec \"$0\" {words} --jobs 1");
    Ran::of(folder.program("sh").args(["-c", &script, JUDGE]))
}

/// The problem is interactive, so that it needs no answers.
fn generate(input: &str, recipe: &str) -> Ran {
    let folder = Folder::workspace();
    let interactor = "interactor: { program: i.py, protocol: kattis }";
    let settings = format!("input: {input}\n{interactor}\ntests: [{recipe}]\n");
    folder.write("problems/p/problem.yaml", settings);
    folder.write("problems/p/i.py", "");
    judge_with_little_memory(&folder, "generate p")
}

/// Rows of one field, whose name differs from those inside it.
fn nested(count: &str, inner: &str) -> String {
    let name = format!("v{}", inner.matches("rows").count());
    format!("{{ rows: {count}, lines: [{name}], vars: {{ {name}: {inner} }} }}")
}

fn with_size(range: &str, rows: &str) -> String {
    format!("{{ lines: [n, a], vars: {{ n: {range}, a: {rows} }} }}")
}

#[test]
fn nested_rows_that_are_too_large_are_refused_before_they_are_made() {
    let square = nested("n", &nested("n", "1..9"));
    let cube = nested("n", &square);
    let empty_grids = nested("n", "{ grid: [n, 0], of: 1..9 }");
    for input in [
        with_size("1..10^6", &square),
        with_size("1..10^4", &cube),
        // This is only a few times too large.
        with_size("20000", &square),
        with_size("10^6", &empty_grids),
    ] {
        for recipe in ["edge", "random: 3"] {
            generate(&input, recipe)
                .exits(2)
                .says("can exceed the limit of 50000000 numbers and characters");
        }
    }
}

#[test]
fn nested_rows_that_fit_are_made_however_large_their_ranges_are() {
    let input = "{ cases: { t: 1..10^4, total: { n: 10^4 } }, lines: [n, a], \
                 vars: { n: 1..10^4, a: { rows: n, lines: [x], vars: { x: 1..9 } } } }";
    generate(input, "edge, random: 6").exits(0);
}

#[test]
fn rows_that_do_not_fit_in_the_memory_are_an_error() {
    let input = with_size("4*10^7", &nested("n", "1..9"));
    generate(&input, "random: 1")
        .exits(2)
        .says("there is not enough memory for 40000000 rows of `a`");
}

#[test]
fn huge_fixed_words_are_refused() {
    let word = "=".repeat(100_000);
    let every_row = format!("{{ rows: n, lines: ['{word} x'], vars: {{ x: 1..20000 }} }}");
    let some_rows = format!("{{ rows: n, forms: ['{word} x', '+ x'], vars: {{ x: 1..2 }} }}");
    for (input, recipe) in [
        (with_size("10^7", &every_row), "random: 1"),
        (with_size("10^6", &some_rows), "random: 1"),
        (with_size("1..10^5", &every_row), "exhaustive"),
    ] {
        generate(&input, recipe)
            .exits(2)
            .says("can exceed the limit of 1GiB of fixed words");
    }
}

#[test]
fn a_picture_counts_each_time_that_it_is_shown() {
    let folder = Folder::workspace();
    folder.write(
        "problems/p/problem.yaml",
        "tests: [{ input: a, answer: a }]",
    );
    folder.write("problems/p/a.png", vec![b'x'; 4 << 20]);
    folder.write("problems/p/statement.md", "![](a.png) ".repeat(1000));
    judge_with_little_memory(&folder, "statement p --out p.html")
        .exits(2)
        .says("with `a.png` the pictures exceed the limit of 64MiB");
    assert!(!folder.path("p.html").exists());

    folder.write("problems/p/statement.md", "![](a.png) ".repeat(2));
    judge_with_little_memory(&folder, "statement p --out p.html").exits(0);
    assert_eq!(folder.read("p.html").matches("data:image/png").count(), 2);
}

fn many_problems(count: usize) -> Folder {
    let folder = Folder::workspace();
    for number in 0..count {
        let settings = "output_only: true\ntests: [files: 1.in]";
        folder.write(format!("problems/p{number}/problem.yaml"), settings);
        folder.write(format!("problems/p{number}/1.in"), "1\n");
        folder.write(format!("problems/p{number}/1.ans"), "2\n");
        folder.write(format!("class/ann/p{number}/1.out"), "2\n");
    }
    folder
}

/// How often the command reads the list of the problems.
fn listings(folder: &Folder, words: &str) -> usize {
    let watcher = inotify::init(inotify::CreateFlags::NONBLOCK).unwrap();
    // Equal events in succession are merged, so the closing is watched too.
    let flags = inotify::WatchFlags::ACCESS | inotify::WatchFlags::CLOSE_NOWRITE;
    inotify::add_watch(&watcher, folder.path("problems"), flags).unwrap();
    folder.judge(words).exits(0);
    let mut buffer = [MaybeUninit::uninit(); 4096];
    let mut events = inotify::Reader::new(&watcher, &mut buffer);
    let mut count = 0;
    while let Ok(event) = events.next() {
        let is_read = event.events().contains(inotify::ReadFlags::ACCESS);
        count += usize::from(is_read && event.file_name().is_none());
    }
    count
}

#[test]
fn the_problems_are_not_listed_again_for_each_problem() {
    let folder = many_problems(40);
    for words in ["generate", "list", "validate", "contest class --out out"] {
        let count = listings(&folder, words);
        assert!(
            (1..=10).contains(&count),
            "{words} listed them {count} times"
        );
    }
}

#[test]
fn a_contest_may_have_more_problems_than_open_files() {
    let folder = many_problems(150);
    let script = "ulimit -n 128; exec \"$0\" contest class --out out --json";
    let ran = Ran::of(folder.program("sh").args(["-c", script, JUDGE])).exits(0);
    assert_eq!(ran.json()["standings"][0]["score"], 15_000);
    let page = folder.read("out/pages/p75/ann.html");
    assert_eq!(page.matches("Their p").count(), 50);
}
