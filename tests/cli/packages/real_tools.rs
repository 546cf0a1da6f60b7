//! problemtools and BAPCtools accept the bundled problems as exported. Each runs every solution,
//! and fails unless it gets the verdict of the folder that the export put it in.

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

macro_rules! accepted_by_both {
    ($($problem:ident),+) => {$(
        mod $problem {
            #[test]
            fn problemtools() {
                super::problemtools(&stringify!($problem).replace('_', "-"));
            }

            #[test]
            fn bapctools() {
                super::bapctools(&stringify!($problem).replace('_', "-"));
            }
        }
    )+};
}

accepted_by_both!(
    guess_number,
    letter_slide,
    max_subarray,
    nine_grid,
    nine_grid_moves,
    shortest_path,
    sliding_puzzle
);
