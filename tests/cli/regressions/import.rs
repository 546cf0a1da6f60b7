//! An imported or exported problem has every file that it needs, or the command refuses.

use std::fs;

use crate::harness::Folder;

const DOUBLE: &str = "print(2 * int(input()))\n";
const STORED_TESTS: &str = "tests: [files: t/*.in]\n";
const NEW_KATTIS: &str = "problem_format_version: 2025-09\nlimits: {time_limit: 1}\n";
const TESTLIB_CHECKER: &str = "import sys
from numbers_in import read
sys.exit(read(sys.argv[2]) != read(sys.argv[3]))
";
const NUMBERS_IN: &str = "def read(name): return open(name, 'rb').read().split()\n";

/// A workspace with a right solution, and with the problem `ext/p`, which has one stored test.
fn with_problem(description: &str) -> Folder {
    let folder = Folder::workspace();
    folder.write("right.py", DOUBLE);
    folder.write("ext/p/problem.yaml", description);
    add_test(&folder, "ext/p/t/1", 1);
    folder
}

fn add_test(folder: &Folder, stem: &str, input: u32) {
    folder.write(format!("{stem}.in"), format!("{input}\n"));
    folder.write(format!("{stem}.ans"), format!("{}\n", 2 * input));
}

/// Imports `ext/p` as `p`, and removes the original so that the copy cannot depend on it.
fn import_and_remove_original(folder: &Folder) {
    folder.judge("import ext/p").exits(0);
    fs::remove_dir_all(folder.path("ext")).unwrap();
}

#[track_caller]
fn assert_import_refused(folder: &Folder, complaint: &str) {
    folder.judge("import ext/p").exits(2).says(complaint);
    assert!(!folder.path("problems/p").exists());
}

/// The address of the only picture in a statement.
fn picture_address(statement: &str) -> &str {
    let (_, rest) = statement.split_once("](").unwrap();
    rest.split_once(')').unwrap().0
}

#[test]
fn every_kind_of_outside_file_is_copied_and_named() {
    needs!("python3");
    let description = "# This comment mentions ../shared/ref.py.
input: { validator: ../shared/valid.py }
answer: { program: &reference ../shared/ref.py }
compare: { program: '../shared/check.py', protocol: testlib }
extra: [../shared/notes.txt]
samples: [files: ../shared/sample.in]
groups:
  - name: stored
    validator: [{ program: ../shared/valid.py }]
    tests: [files: [t/*.in, \"../shared/data/**/*.in\"]]
  - name: made
    tests:
      - program: ../shared/gen
solutions:
  *reference : AC
  ../shared/wrong.py: WA # This one prints 0.
";
    let folder = with_problem(description);
    folder
        .write("ext/shared/valid.py", "int(input())\n")
        .write("ext/shared/ref.py", DOUBLE)
        .write("ext/shared/check.py", TESTLIB_CHECKER)
        .write("ext/shared/numbers_in.py", NUMBERS_IN)
        .write("ext/shared/notes.txt", "notes\n")
        .write("ext/shared/gen/main.py", "print(7)\n")
        .write("ext/shared/wrong.py", "print(0)\n")
        .write("ext/shared/unused.py", "");
    add_test(&folder, "ext/shared/sample", 2);
    add_test(&folder, "ext/shared/data/a/3", 3);
    import_and_remove_original(&folder);

    let expected = description
        .replace("../shared", "outside/shared")
        .replace("mentions outside", "mentions ..")
        .replace('\'', "");
    assert_eq!(folder.read("problems/p/problem.yaml"), expected);
    assert!(!folder.path("problems/p/outside/shared/unused.py").exists());
    let result = folder.grade("p right.py");
    assert_eq!(result["verdict"], "AC");
    assert_eq!(result["tests"].as_array().unwrap().len(), 4);
    folder.judge("validate p").exits(0);
}

#[test]
fn absolute_paths_and_hidden_files_are_copied() {
    needs!("python3");
    let folder = with_problem("");
    let description = format!(
        "interactor: {{program: '{}', protocol: kattis}}\ntests: [files: [{}, .more/*.in]]\n",
        folder.path("ext/a, b/talk.py").display(),
        folder.path("ext/p/t/*.in").display(),
    );
    let interactor = "print(4, flush=True)\nexit(42 if input() == '8' else 43)\n";
    folder
        .write("ext/p/problem.yaml", description)
        .write("ext/a, b/talk.py", interactor);
    add_test(&folder, "ext/p/.more/2", 2);
    import_and_remove_original(&folder);

    let expected = "interactor: {program: \"outside/a, b/talk.py\", protocol: kattis}
tests: [files: [\"t/*.in\", .more/*.in]]
";
    assert_eq!(folder.read("problems/p/problem.yaml"), expected);
    let result = folder.grade("p right.py");
    assert_eq!(result["verdict"], "AC");
    assert_eq!(result["tests"].as_array().unwrap().len(), 2);
}

#[test]
fn headers_come_from_outside_and_from_the_other_workspace() {
    needs!("gcc", "python3");
    let folder = with_problem("answer: {program: ref.c}\ntests: [program: gen.c]\n");
    let reference = "#include <stdio.h>
#include \"../shared/factor.h\"
int main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", FACTOR * n); }
";
    let generator = "#include <stdio.h>\n#include <size.h>\nint main() { puts(SIZE); }\n";
    folder
        .write("ext/judge.toml", "[folders]\ninclude = ['headers']\n")
        .write("ext/headers/size.h", "#define SIZE \"5\"\n")
        .write("ext/shared/factor.h", "#define FACTOR 2\n")
        .write("ext/p/ref.c", reference)
        .write("ext/p/gen.c", generator);
    import_and_remove_original(&folder);

    assert_eq!(
        folder.read("problems/p/problem.yaml"),
        "answer: {program: outside/p/ref.c}\ntests: [program: gen.c]\n"
    );
    assert_eq!(folder.grade("p right.py")["verdict"], "AC");
}

#[test]
fn a_problem_with_nothing_outside_is_copied_as_it_is() {
    let description = "\u{feff}answer: {program: ./a/ref.c}\r\ntests: [files: ./t/*.in]\r\n";
    let folder = with_problem(description);
    folder
        .write("judge.toml", "[folders]\ninclude = ['headers']\n")
        .write("headers/lib.h", "")
        .write("ext/p/own.h", "")
        .write("ext/p/a/ref.c", "#include \"../own.h\"\n#include <lib.h>\n");
    let report = folder.judge("import ext/p --json").exits(0).json();

    assert_eq!(report["problems"][0]["warnings"], serde_json::json!([]));
    assert_eq!(folder.read("problems/p/problem.yaml"), description);
    assert!(!folder.path("problems/p/outside").exists());
    assert!(!folder.path("problems/p/a/lib.h").exists());
}

#[test]
fn a_copy_that_would_be_a_different_problem_is_refused() {
    let folder = with_problem("tests: [files: ['**/*.in', ../shared/*.in]]\n");
    add_test(&folder, "ext/shared/2", 2);
    assert_import_refused(&folder, "the group `main` would get different tests");

    let description = format!("extra:\n- >-\n  ../shared/2.in\n{STORED_TESTS}");
    folder.write("ext/p/problem.yaml", description);
    assert_import_refused(&folder, "the path `../shared/2.in` cannot be changed");
}

#[test]
fn a_picture_outside_the_problem_is_refused() {
    let folder = with_problem(STORED_TESTS);
    folder
        .write("ext/p/statement.md", "![](../shared/a.png)\n")
        .write("ext/shared/a.png", "picture");
    let complaint = "`../shared/a.png`, which is outside the problem's folder";
    assert_import_refused(&folder, complaint);
    folder
        .judge("export ext/p --format kattis --out k")
        .exits(2)
        .says(complaint);
    assert!(!folder.path("k").exists());
}

#[test]
fn a_picture_that_does_not_exist_gets_a_warning() {
    let folder = with_problem(STORED_TESTS);
    folder.write("ext/p/statement.md", "![](lost.png)\n");
    for command in ["import ext/p", "export ext/p --format kattis --out k"] {
        folder
            .judge(command)
            .exits(0)
            .says("`lost.png`, which does not exist");
    }
}

#[test]
fn a_picture_anywhere_in_a_package_is_imported() {
    let kattis = ("data/secret/1", "statement/problem.en.md");
    let hydro = ("testdata/1", "problem_en.md");
    for ((test, statement), address, picture) in [
        (kattis, "../attachments/a.png", "attachments/a.png"),
        (kattis, "a%20b.png", "statement/a b.png"),
        (kattis, ".//a.png", "statement/a.png"),
        (hydro, "file://a.png", "additional_file/a.png"),
    ] {
        let folder = Folder::workspace();
        folder
            .write("ext/p/problem.yaml", NEW_KATTIS)
            .write(format!("ext/p/{statement}"), format!("![a]({address})\n"))
            .write(format!("ext/p/{picture}"), "picture");
        add_test(&folder, &format!("ext/p/{test}"), 1);
        import_and_remove_original(&folder);

        let statement = folder.read("problems/p/statement.md");
        let copy = format!("problems/p/{}", picture_address(&statement));
        assert_eq!(folder.read(copy), "picture", "{address}");
        folder.judge("statement p --out p.html").exits(0);
    }
}

#[test]
fn an_export_carries_outside_programs_and_renamed_pictures() {
    needs!("python3");
    let folder = with_problem(
        "compare: {program: ../shared/check.py, protocol: testlib}\n\
         tests: [files: ../shared/*.in]\n",
    );
    folder
        .write("ext/shared/check.py", TESTLIB_CHECKER)
        .write("ext/shared/numbers_in.py", NUMBERS_IN)
        .write("ext/p/statement.md", "![a][1]\n\n[1]: a%20b.png\n")
        .write("ext/p/a b.png", "picture");
    add_test(&folder, "ext/shared/2", 2);
    folder.judge("export ext/p --format hydro --out h").exits(0);
    folder
        .judge("export ext/p --format kattis --compare tokens --out k")
        .exits(0);
    fs::remove_dir_all(folder.path("ext")).unwrap();

    assert_eq!(folder.grade("./h right.py")["verdict"], "AC");
    let statement = folder.read("k/statement/statement.en.md");
    let (_, name) = statement.trim_end().split_once("[1]: ").unwrap();
    assert_eq!(folder.read(format!("k/statement/{name}")), "picture");
    assert!(folder.read("k/statement/problem.en.tex").contains(name));
}

#[test]
fn an_extra_file_cannot_replace_a_file_of_the_checker() {
    let folder = with_problem(&format!(
        "compare: {{program: check.py, protocol: testlib}}\n\
         extra: ../shared/numbers_in.py\n{STORED_TESTS}"
    ));
    folder
        .write("ext/p/check.py", TESTLIB_CHECKER)
        .write("ext/p/numbers_in.py", NUMBERS_IN)
        .write("ext/shared/numbers_in.py", "");
    folder
        .judge("export ext/p --format hydro --out h")
        .exits(2)
        .says("two different files named `numbers_in.py`");
    assert!(!folder.path("h").exists());
}

#[test]
fn kattis_types_that_exclude_each_other_are_refused() {
    for settings in [
        "type: [submit-answer, interactive]",
        "type: [submit-answer, multi-pass]",
        "type: [submit-answer, multi-pass]\nlimits: {validation_passes: 1}",
        "type: submit-answer\nvalidation: custom interactive",
    ] {
        let folder = Folder::workspace();
        folder
            .write("ext/p/problem.yaml", settings)
            .write("ext/p/output_validator/check.py", "");
        add_test(&folder, "ext/p/data/secret/1", 1);
        assert_import_refused(&folder, "remove `submit-answer`");
    }
}

#[test]
fn hydro_settings_that_no_kind_of_task_has_are_refused() {
    for (settings, complaint) in [
        ("type: submit_answer", "an output-only task"),
        ("type: default", "`kattis` checker"),
    ] {
        let folder = Folder::workspace();
        folder.write("ext/p/config.yaml", format!("{settings}\nmulti_pass: 2\n"));
        add_test(&folder, "ext/p/1", 1);
        assert_import_refused(&folder, complaint);
    }
}

#[test]
fn named_files_are_dropped_where_no_submission_could_use_them() {
    for settings in [
        "type: submit_answer",
        "type: interactive\ninteractor: talk.py",
    ] {
        let folder = Folder::workspace();
        folder
            .write("ext/p/config.yaml", format!("{settings}\nfilename: task\n"))
            .write("ext/p/talk.py", "");
        add_test(&folder, "ext/p/1", 1);
        import_and_remove_original(&folder);

        assert!(!folder.read("problems/p/problem.yaml").contains("task.in"));
        folder.judge("generate p").exits(0);
    }
}
