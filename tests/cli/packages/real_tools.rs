//! problemtools, BAPCtools and p2d accept the exports. The first two run every solution, and fail
//! unless it gets the verdict of the folder that the export put it in.

use std::process::Command;

use crate::harness::{Folder, Ran};

/// Exports the problem under the only kind of name that the tools take.
fn exported(problem: &str, flags: &str) -> (Folder, Vec<String>) {
    let folder = Folder::bundled(&[problem]);
    folder
        .judge(&format!("export {problem} {flags} --out package"))
        .exits(0);
    let solutions = std::fs::read_dir(folder.path(format!("problems/{problem}/solutions")))
        .unwrap()
        .count();
    let files = walkdir::WalkDir::new(folder.path("package/submissions"))
        .min_depth(2)
        .into_iter()
        .flatten();
    let names: Vec<String> = files
        .map(|file| file.file_name().to_string_lossy().into_owned())
        .collect();
    assert_eq!(names.len(), solutions);
    (folder, names)
}

fn run(folder: &Folder, dir: &str, program: &str, args: &str) -> Ran {
    let mut command = Command::new(program);
    command
        .args(args.split(' '))
        .current_dir(folder.path(dir))
        .env("TMPDIR", folder.root());
    // BAPCtools remembers each uuid there, and objects to another folder that has the same.
    command.env("XDG_CONFIG_HOME", folder.path("config"));
    // Under CI it colours its output even in a pipe.
    command.env_remove("CI").env_remove("GITLAB_CI");
    Ran::of(&mut command).exits(0)
}

fn problemtools(problem: &str) {
    needs!("verifyproblem", "g++", "pypy3", "rustc");
    let (folder, solutions) = exported(problem, "--format kattis-legacy");
    let seconds = folder
        .read("package/domjudge-problem.ini")
        .replace(|c: char| !c.is_ascii_digit(), "");
    // The one part that is left out, the statement, needs LaTeX.
    let args = format!("package -t {seconds} -p config data graders validators submissions");
    let mut ran = run(&folder, ".", "verifyproblem", &args).says(" 0 errors");
    for name in solutions {
        ran = ran.says(&format!("/{name} ("));
    }
}

fn bapctools(problem: &str) {
    needs!("bt", "g++", "pypy3", "rustc");
    let (folder, solutions) = exported(problem, "--format kattis --pass-fail");
    run(&folder, "package", "bt", "validate --no-bar");
    let mut ran = run(&folder, "package", "bt", "run --no-bar");
    for name in solutions {
        ran = ran.says(&format!("/{name}:"));
    }
}

macro_rules! accepted_by {
    ($tool:ident: $($problem:ident),+) => {
        mod $tool {$(
            #[test]
            fn $problem() {
                super::$tool(&stringify!($problem).replace('_', "-"));
            }
        )+}
    };
}

// Each tool gets every kind of task. The slowest problems are alike in kind, so one tool is enough.
accepted_by!(
    problemtools: guess_number, letter_slide, max_subarray, nine_grid, nine_grid_moves,
    shortest_path
);
accepted_by!(bapctools: guess_number, letter_slide, nine_grid_moves, sliding_puzzle);

const DOUBLE: &str = "input: {lines: [n], vars: {n: 1..9}}
samples: [{input: 1, answer: 2}]
tests: [{input: 2, answer: 4}, {input: 3, answer: 6}]
solutions: {right.py: AC, wrong.py: WA}
";

/// A problem `p` with `settings`, whose solutions print the double of `n` or its square.
fn double(settings: &str) -> Folder {
    let folder = Folder::workspace();
    folder
        .write("problems/p/problem.yaml", format!("{DOUBLE}{settings}\n"))
        .write("problems/p/right.py", "print(2 * int(input()))\n")
        .write("problems/p/wrong.py", "print(int(input()) ** 2)\n");
    folder
}

#[track_caller]
fn assert_problemtools_judges(folder: &Folder) {
    run(folder, ".", "verifyproblem", "package -t 5 -p submissions")
        .says("right.py (Python 3 (w/PyPy3)) OK: AC")
        .says("wrong.py (Python 3 (w/PyPy3)) OK: WA");
}

#[test]
fn what_p2d_makes_of_a_polygon_package_judges_rightly() {
    needs!("p2d", "verifyproblem", "g++", "pypy3");
    let checker = "#include <fstream>\nint main(int, char **v) { int a, b = 0;
        std::ifstream(v[3]) >> a; std::ifstream(v[2]) >> b; return a != b; }";
    let interactor = "import sys\nn = int(open(sys.argv[1]).read())\nprint(n, flush=True)\n\
        sys.exit(42 if int(input()) == 2 * n else 43)\n";
    for settings in [
        "compare: lines",
        "compare: {program: c.cpp, protocol: testlib}",
        "interactor: {program: i.py, protocol: kattis}",
    ] {
        let folder = double(settings);
        folder
            .write("problems/p/c.cpp", checker)
            .write("problems/p/i.py", interactor);
        folder
            .judge("export p --format polygon --out polygon.zip")
            .exits(0);
        run(
            &folder,
            ".",
            "p2d",
            "--code A --yes --output package.zip polygon.zip",
        );
        let zip = std::fs::File::open(folder.path("package.zip")).unwrap();
        let mut archive = zip::ZipArchive::new(zip).unwrap();
        archive.extract(folder.path("package")).unwrap();
        assert_problemtools_judges(&folder);
    }
}

#[test]
fn problemtools_starts_from_the_python_grader() {
    needs!("verifyproblem", "g++", "pypy3");
    let folder = double("compare: tokens\nextra: [grader.py]");
    folder
        .write(
            "problems/p/grader.py",
            "import solution\nprint(solution.f(int(input())))\n",
        )
        .write("problems/p/right.py", "def f(n): return 2 * n\n")
        .write("problems/p/wrong.py", "def f(n): return n * n\n");
    folder
        .judge("export p --format kattis-legacy --out package")
        .exits(0);
    assert_problemtools_judges(&folder);
    folder.judge("validate ./package").exits(0);
}

#[test]
fn problemtools_keeps_the_tolerance_of_a_domjudge_package() {
    needs!("verifyproblem", "g++", "pypy3");
    let folder = double("compare: float:1e-3");
    folder.write("problems/p/right.py", "print(2 * int(input()) + 1e-4)\n");
    folder
        .judge("export p --format domjudge --out package")
        .exits(0);
    assert_problemtools_judges(&folder);
}

#[test]
fn bapctools_runs_a_wrapped_checker_with_a_module() {
    needs!("bt", "g++", "pypy3");
    let checker = "import sys, base\n_, test, output, answer = sys.argv\n\
        sys.exit(base.words(output) != base.words(answer))\n";
    let folder = double("compare: {program: check.py, protocol: testlib}");
    folder.write("problems/p/check.py", checker).write(
        "problems/p/base.py",
        "def words(name): return open(name, 'rb').read().split()\n",
    );
    folder
        .judge("export p --format kattis --out package")
        .exits(0);
    run(&folder, "package", "bt", "validate --no-bar");
    run(&folder, "package", "bt", "run --no-bar").says("/wrong.py:");
}
