//! A verdict names its cause.

use serde_json::Value;

use crate::harness::Folder;

/// A folder with the plain problem `sum`, which has one test.
fn sum() -> Folder {
    let folder = Folder::empty();
    folder.write("sum/1.in", "1 2\n").write("sum/1.ans", "3\n");
    folder
}

/// Grades `text` as `name` on `sum`, and returns the result of the test.
#[track_caller]
fn test_of(name: &str, text: &str, verdict: &str) -> Value {
    let mut result = sum().write(name, text).grade(&format!("./sum {name}"));
    assert_eq!(result["verdict"], verdict, "{result:#}");
    result["tests"][0].take()
}

#[track_caller]
fn assert_hint(name: &str, text: &str, verdict: &str, start: &str) {
    let test = test_of(name, text, verdict);
    let hint = test["hint"].as_str().unwrap_or_default();
    assert!(hint.starts_with(start), "{test:#}");
}

#[test]
fn a_wrong_answer_shows_stderr_and_has_no_hint() {
    needs!("python3");
    let text = "import sys\nprint('debug', file=sys.stderr)\nprint(4)";
    let test = test_of("a.py", text, "WA");
    assert_eq!(test["stderr"], "debug");
    assert_eq!(test["hint"], Value::Null);
    sum()
        .write("a.py", text)
        .judge("grade ./sum a.py")
        .snapshot();
}

#[test]
fn a_thread_that_fails_is_shown_under_the_authors_file_name() {
    needs!("python3");
    let text = "import threading\nthreading.Thread(target=lambda: [][1]).start()";
    let test = test_of("a.py", text, "WA");
    assert!(
        test["stderr"]
            .as_str()
            .unwrap()
            .contains("File \"a.py\", line 2"),
        "{test:#}"
    );
}

#[test]
fn a_handout_has_the_hint_but_not_the_stderr_of_a_secret_test() {
    needs!("python3");
    let folder = sum();
    let text = "import sys\nleak = input().replace(' ', 'and')\n\
                print(leak, file=sys.stderr)\nopen(leak, 'w')";
    folder.write("class/ann/sum.py", text);
    // The second run reads the stored result.
    for _ in 0..2 {
        folder
            .judge("contest class --problems ./sum --out report")
            .exits(0);
        assert!(
            folder
                .read("report/pages/sum/ann.html")
                .contains(">1and2</pre>")
        );
        let handout = folder.read("report/handouts/ann.html");
        assert!(!handout.contains("1and2"));
        assert!(handout.contains("Hint: the program wrote a file"));
    }
}

#[test]
fn a_file_written_where_stdout_is_judged_is_named() {
    needs!("gcc");
    let text =
        "#include <stdio.h>\nint main() { freopen(\"sum.out\", \"w\", stdout); puts(\"3\"); }";
    sum().write("a.c", text).judge("grade ./sum a.c").snapshot();
}

#[test]
fn a_failure_after_right_output_says_so() {
    needs!("gcc");
    let right = "the output was right, but";
    let void_main = "#include <stdio.h>\nvoid main() { printf(\"%d\\n\", 3); }";
    assert_hint("a.c", void_main, "RE", &format!("{right} `void main`"));
    let returns_one = "#include <stdio.h>\nint main() { puts(\"3\"); return 1; }";
    assert_hint(
        "a.c",
        returns_one,
        "RE",
        &format!("{right} the program must end"),
    );
    let wrong = returns_one.replace('3', "4");
    assert_eq!(test_of("a.c", &wrong, "RE")["hint"], Value::Null);
}

#[test]
fn code_for_an_older_standard_is_told_which() {
    needs!("g++");
    let message_of = |text: &str| {
        let result = sum().write("a.cpp", text).grade("./sum a.cpp");
        assert_eq!(result["verdict"], "CE");
        result["message"].as_str().unwrap().to_owned()
    };
    let gets = "#include <stdio.h>\nint main() { char s[9]; gets(s); }";
    assert!(message_of(gets).contains("\nhint: this compiles as C++11"));
    assert!(message_of("int concept; int main() {}").contains("\nhint: this compiles as C++17"));
    assert!(!message_of("int concept; int main() { typo; }").contains("hint:"));
}

#[test]
fn a_refused_process_is_named() {
    needs!("python3", "gcc");
    let hint = "a submission may not start processes";
    let pool = "import multiprocessing\nmultiprocessing.Pool(2)";
    assert_hint("a.py", pool, "RE", hint);
    assert_hint("a.py", "import os\nos.fork()", "RE", hint);
    let fork = "#include <stdio.h>\n#include <unistd.h>\nint main() { if (!fork()) puts(\"3\"); }";
    assert_hint("a.c", fork, "WA", hint);
}

#[test]
fn a_stack_overflow_is_named() {
    needs!("python3", "gcc");
    let hint = "the stack overflowed";
    assert_hint("a.py", "def f(): f()\nf()", "RE", hint);
    let endless = "int f(int n) { volatile int x[99] = {n}; return f(n + 1) + x[0]; }\n\
                   int main() { return f(0); }";
    assert_hint("a.c", endless, "MLE", hint);
    let heap = test_of("a.py", "x = b'1' * (1 << 30)", "MLE");
    assert_eq!(heap["hint"], Value::Null);
}

#[test]
fn too_many_files_are_named() {
    needs!("python3");
    let open = "files = [open(str(i), 'w') for i in range(99)]";
    assert_hint(
        "a.py",
        open,
        "RE",
        "a submission may have at most 64 files open",
    );
    let made = test_of("a.py", "for i in range(9000): open(str(i), 'w')", "OLE");
    assert_eq!(made["message"], "made more than 8192 files and folders");
}

#[test]
fn the_limit_on_a_compilers_files_is_named() {
    needs!("gcc");
    let text = "int a[400000000] = {1}; int main() { return a[5]; }";
    sum().write("a.c", text).judge("grade ./sum a.c").snapshot();
}

#[test]
fn cr_line_ends_are_named() {
    needs!("python3");
    let folder = sum();
    folder
        .write("sum/1.ans", "3\r4\r")
        .write("a.py", "print('3\\n4')");
    let result = folder.grade("./sum a.py");
    let hint = result["tests"][0]["hint"].as_str().unwrap();
    assert!(hint.starts_with("the test's answer has CR line ends"));

    let problem = "input: {lines: [a, b], vars: {a: 1..9, b: 1..9}}\n\
                   answer: {program: ../a.py}\ntests: [random: 1]";
    folder.write("p/problem.yaml", problem);
    folder
        .judge_with_stdin("solve ./p", "1\r2\r")
        .exits(2)
        .says("not CR alone");
}

#[test]
fn a_source_that_is_not_utf8_is_not_changed_in_silence() {
    needs!("python3");
    let folder = sum();
    folder.write("a.py", b"print(3)\n# \xCA\xC7");
    folder.judge("grade ./sum a.py").exits(0).snapshot();
    folder.write("declared.py", b"# coding: gbk\nprint(3) # \xCA\xC7");
    assert_eq!(folder.grade("./sum declared.py")["note"], Value::Null);

    let problem = "answer: {program: ../a.py}\ntests: [{input: x}]";
    folder.write("p/problem.yaml", problem);
    folder
        .judge_with_stdin("solve ./p", "x")
        .says("warning: a.py:2 is not UTF-8");
}

#[test]
fn python_reads_and_prints_long_numbers() {
    needs!("python3");
    let text = format!("print(len(str(1{})) - 4998)", "0".repeat(5000));
    test_of("a.py", &text, "AC");
}

#[test]
fn only_a_dpr_file_is_built_as_delphi() {
    needs!("fpc");
    let delphi = "function f: integer; begin Result := sizeof(integer) - 1 end;\n\
                  begin writeln(f) end.";
    test_of("a.dpr", delphi, "AC");
    let classic = "label 1; var n: integer;\n\
                   begin n := sizeof(integer); n += 1; goto 1; 1: writeln(n) end.";
    test_of("a.pas", classic, "AC");
}
