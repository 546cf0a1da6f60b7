//! Named files, function-style tasks, folders and output-only tasks.

use crate::grading::{column, plain};
use crate::harness::{Folder, Transcript};

fn doubling(settings: &str) -> Folder {
    let folder = plain(&[("1", "1\n", "2\n"), ("2", "21\n", "42\n")]);
    folder.write(
        "data/problem.yaml",
        format!("{settings}\ngroups: [{{ name: g, scoring: sum, tests: [files: '*.in'] }}]"),
    );
    folder
}

/// A C program that runs `opening` and then doubles a number.
fn doubler(opening: &str) -> String {
    format!(
        "#include <stdio.h>\nint main() {{ int n = 0; {opening} scanf(\"%d\", &n); \
         printf(\"%d\\n\", 2 * n); }}"
    )
}

fn doubler_writing_to(output: &str) -> String {
    doubler(&format!(
        "freopen(\"two.in\", \"r\", stdin); freopen(\"{output}\", \"w\", stdout);"
    ))
}

#[test]
fn named_files_are_read_and_written() {
    needs!("gcc");
    let mut transcript = Transcript::default();
    let folder = doubling("files: { input: two.in, output: two.out }");
    folder
        .write("files.c", doubler_writing_to("two.out"))
        .write("misnamed.c", doubler_writing_to("Two.out"))
        .write("stdio.c", doubler(""));
    folder.judge("grade data files.c").exits(0);
    folder
        .judge("grade data misnamed.c")
        .exits(1)
        .record(&mut transcript);
    folder
        .judge("grade data stdio.c")
        .exits(1)
        .record(&mut transcript);
    folder.judge("grade data stdio.c --stdio").exits(0);
}

#[test]
fn the_setters_files_are_compiled_in() {
    needs!("g++", "python3");
    let folder = doubling("extra: [grader.cpp, twice.h]");
    folder.write("data/twice.h", "int twice(int n);");
    folder.write(
        "data/grader.cpp",
        "#include <cstdio>\n#include \"twice.h\"\n\
        int main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", twice(n)); }",
    );
    folder
        .write(
            "right.cpp",
            "#include \"twice.h\"\nint twice(int n) { return 2 * n; }",
        )
        .write("wrong.cpp", "int twice(int n) { return n + 1; }");
    folder.write(
        "own-main.cpp",
        "int twice(int n) { return 0; }\nint main() {}",
    );
    let results = folder
        .judge("grade data right.cpp wrong.cpp own-main.cpp --json")
        .json();
    assert_eq!(column(&results, "results", "verdict"), "AC WA CE");
    assert_eq!(column(&results, "results", "score"), "100 50 0");
}

#[test]
fn a_submission_may_be_a_folder() {
    needs!("gcc", "python3");
    let folder = doubling("");
    folder.write(
        "c/main.c",
        "#include <stdio.h>\nint twice(int);\n\
         int main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", twice(n)); }",
    );
    folder
        .write("c/arithmetic.c", "int twice(int n) { return 2 * n; }")
        .write("c/README.txt", "notes");
    folder
        .write(
            "py/main.py",
            "from arithmetic import twice\nprint(twice(int(input())))",
        )
        .write("py/arithmetic.py", "def twice(n): return 2 * n");
    folder.judge("grade data c py").exits(0);
}

#[test]
fn outputs_alone_can_be_handed_in() {
    let folder = doubling("output_only: true");
    folder
        .write("all/1.out", "2\r\n")
        .write("all/g/2.TXT", "\u{FEFF}42")
        .write("half/2.out", "42\n");
    std::os::unix::fs::symlink(folder.path("data/1.ans"), folder.path("half/1.out")).unwrap();
    let results = folder
        .judge("grade data all half half/2.out --json")
        .exits(1)
        .snapshot()
        .json();
    assert_eq!(column(&results, "results", "score"), "100 50 50");
}
