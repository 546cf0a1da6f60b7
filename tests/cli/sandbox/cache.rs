//! The build cache, the precompiled header and `judge clean`.

use std::path::Path;
use std::process::Stdio;

use super::site::Site;
use crate::harness::{Ran, Transcript, wait_until};

fn site() -> Site {
    let site = Site::new("auto", None);
    site.test("1", "", "42");
    site
}

fn files_under(folder: &str) -> Vec<std::path::PathBuf> {
    let entries = walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .flatten();
    entries
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| entry.path().to_owned())
        .collect()
}

/// The text of each build record in the cache.
fn records(site: &Site) -> Vec<String> {
    let mut paths = files_under(&site.path("cache/programs"));
    paths.retain(|path| path.ends_with("record.json"));
    paths.iter().map(|path| site.folder.read(path)).collect()
}

fn header_count(site: &Site) -> usize {
    let mut paths = files_under(&site.path("cache/programs"));
    // A header that is still being built lies in a hidden folder.
    paths.retain(|path| {
        !path
            .ancestors()
            .nth(2)
            .and_then(Path::file_name)
            .unwrap_or_default()
            .to_string_lossy()
            .starts_with('.')
    });
    paths
        .iter()
        .filter(|path| path.ends_with("shared-preamble.h.gch"))
        .count()
}

/// Grades a new source that begins with `start` and prints `value`.
fn uses_header(site: &Site, number: u32, start: &str, value: &str) -> bool {
    let source = format!("{start}\nint main() {{ printf(\"%d\", {value}); }} // {number}");
    site.folder.write("a.cpp", source);
    let ran = Ran::of(site.command("grade data a.cpp").env("JUDGE_LOG", "debug")).exits(0);
    ran.stderr.contains("compiled with the precompiled header")
}

#[test]
fn a_preamble_is_precompiled_in_the_background_and_changes_no_meaning() {
    needs!("g++");
    let site = site();
    let checked = "sizeof(std::vector<int>) > 3 * sizeof(int *) ? 42 : 0";
    let include = "#include <cstdio>\n#include <vector>";
    for (count, (start, value)) in (1..).zip([
        (include.to_owned(), "__LINE__ * 14"),
        (format!("#define _GLIBCXX_DEBUG\n{include}"), checked),
        (
            format!("#pragma GCC optimize(\"fast-math\")\n{include}"),
            "[] { volatile double x = 0; double y = x / x; return y != y ? 0 : 42; }()",
        ),
    ]) {
        assert!(!uses_header(&site, 1, &start, value));
        assert!(!uses_header(&site, 2, &start, value));
        wait_until("the header is built", || header_count(&site) == count);
        assert!(uses_header(&site, 3, &start, value));
    }
    // Whether a pragma defines this macro depends on GCC's version, but must not on the header.
    let start = format!("#pragma GCC optimize(\"Ofast\")\n{include}");
    let end = "#ifdef __FAST_MATH__\n#error\n#endif\nint main() { puts(\"42\"); }";
    let code = |number: u32| {
        site.folder
            .write("a.cpp", format!("{start}\n{end} // {number}"));
        site.judge("grade data a.cpp").code
    };
    let plain = [code(1), code(2)];
    wait_until("the header is built", || header_count(&site) == 4);
    assert_eq!(plain, [code(3); 2]);

    site.folder
        .write("a.cpp", format!("{include}\nstd::vector<int &> wrong;"));
    site.judge("grade data a.cpp").exits(1).says("from a.cpp:2");
}

#[test]
fn the_cache_stays_under_its_cap() {
    needs!("gcc");
    let site = site();
    site.folder.write("judge.toml", "[cache]\nsize = '3MiB'");
    for number in 1..=6 {
        site.folder.write(
            "a.c",
            format!("char big[900000] = {{{number}}}; int puts(); int main() {{ puts(\"42\"); }}"),
        );
        site.judge("grade data a.c").exits(0);
    }
    let bytes: u64 = files_under(&site.path("cache"))
        .iter()
        .map(|path| path.metadata().unwrap().len())
        .sum();
    assert!((900_000..3 << 20).contains(&bytes), "{bytes}");
}

#[test]
fn judges_share_a_cache_while_it_is_being_emptied() {
    needs!("gcc");
    let site = site();
    site.folder.write(
        "a.c",
        "int puts(), usleep(); int main() { usleep(20000); puts(\"42\"); }",
    );
    for test in 2..20 {
        site.test(&test.to_string(), "", "42");
    }
    let mut command = site.command("grade data a.c --jobs 1");
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let judges: Vec<_> = (0..3).map(|_| command.spawn().unwrap()).collect();
    // The pauses spread the cleanings over the compile and the runs.
    for _ in 0..3 {
        std::thread::sleep(std::time::Duration::from_millis(200));
        site.judge("clean").exits(0);
    }
    for judge in judges {
        Ran::from(judge.wait_with_output().unwrap()).exits(0);
    }
}

#[test]
fn a_compile_error_is_kept_but_not_a_timeout() {
    needs!("gcc");
    let mut transcript = Transcript::default();
    let site = site();
    let compile = "compile = ['sh', '-c', 'while grep -q slow $0; do :; done; gcc $0 -o $1', \
                   '{main}', '{program}']";
    site.folder.write(
        "judge.toml",
        format!("[languages.c]\n{compile}\ncompile_time = '500ms'"),
    );
    site.folder
        .write("wrong.c", "oops")
        .write("slow.c", "// slow");
    site.judge("grade data wrong.c")
        .exits(1)
        .record(&mut transcript);

    assert_eq!(records(&site).len(), 1);
    site.judge("grade data slow.c")
        .exits(1)
        .record(&mut transcript);
    assert_eq!(records(&site).len(), 1);
}

#[test]
fn clean_removes_only_what_the_judge_made() {
    needs!("gcc");
    let mut transcript = Transcript::default();
    let site = site();
    site.folder
        .write("a.c", "int puts(); int main() { puts(\"42\"); }");
    site.judge("grade data a.c").exits(0);
    site.folder
        .write("cache/solver/4x4-0-00ff-v1.table", "")
        .write(format!("cache/data/{}/p/1.in", "0a".repeat(16)), "");
    let own = [
        "data/survey.csv",
        "notes.txt",
        "programs/homework/a.c",
        "solver/times.table",
    ];
    for name in own {
        site.folder.write(Path::new("cache").join(name), "mine");
    }
    let before = files_under(&site.path("cache"));

    site.judge("clean --dry-run")
        .exits(0)
        .record(&mut transcript);
    assert_eq!(files_under(&site.path("cache")), before);
    let report = site.judge("clean --json").exits(0).json();
    assert!(report["bytes"].as_u64().unwrap() > 10_000);
    assert_eq!(
        files_under(&site.path("cache")),
        own.map(|name| site.folder.path("cache").join(name))
    );
    site.judge("clean").exits(0).record(&mut transcript);
    site.judge("grade data a.c").exits(0);
}
