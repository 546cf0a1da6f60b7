//! Every language works in every tier, whatever its file is called and however it was saved.

use std::os::unix::fs::PermissionsExt;

use serde_json::Value;

use super::site::{Site, everywhere};
use crate::grading::{column, plain};
use crate::harness::{Folder, Ran, Transcript};

const C_DOUBLER: &str =
    "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n); }";
/// A comment's text in GBK.
const GBK: &[u8] = b"\xD6\xD0\xCE\xC4";

/// `text` reads n. At 1 it recurses 100,000 deep, in a second thread where that is the custom, and
/// prints the depth. At 2 it fills 300 MB, and at 3 it fails.
fn works(tool: &str, name: &str, text: &str, flags: &str) {
    needs!(tool);
    everywhere(|site| {
        // A toolchain in one user's home folder is closed to another.
        if site.user.is_some() && site.as_user(tool).arg("--help").output().is_err() {
            return;
        }
        site.test("1", "1\n", "100000\n")
            .test("2", "2\n", "")
            .test("3", "3\n", "")
            .folder
            .write(name, text);
        let result = site.expect(
            &format!("data {name} --memory-limit 96MiB --time-limit 20s {flags}"),
            "AC MLE RE",
        );
        assert!(
            !result.to_string().contains(&site.path("cache")),
            "{result}"
        );
    });
}

#[test]
fn cpp_works() {
    let text = "#include <cstdio>\n#include <vector>\n#include <pthread.h>
        int deep(int n) { volatile int one = 1; return n ? deep(n - 1) + one : 0; }
        int main() {
            int n; std::scanf(\"%d\", &n);
            std::vector<char> all(n == 2 ? 300 << 20 : 2, 1);
            pthread_t other;
            pthread_create(&other, 0, [](void *) -> void * { std::printf(\"%d\", deep(100000)); \
            return 0; }, 0);
            pthread_join(other, 0);
            return all.at(n) - 1;
        }";
    works("g++", "a.cpp", text, "");
}

#[test]
fn rust_works() {
    let text = "fn deep(n: u32) -> u32 { if n == 0 { 0 } else { std::hint::black_box(deep(n - \
                1)) + 1 } }
        fn main() {
            let input = std::io::read_to_string(std::io::stdin()).unwrap();
            let n: usize = input.trim().parse().unwrap();
            assert!(std::hint::black_box(vec![1u8; if n == 2 { 300 << 20 } else { 2 }])[n] == 1);
            let other = std::thread::Builder::new().stack_size(64 << 20).spawn(|| deep(100000));
            println!(\"{}\", other.unwrap().join().unwrap());
        }";
    works("rustc", "a.rs", text, "");
}

const PYTHON: &str = "import sys, threading, random, decimal
def deep(n): return n and deep(n - 1) + 1
n = int(open('/dev/stdin').read())
assert (b'1' * (300 << 20 if n == 2 else 2))[n]
sys.setrecursionlimit(1 << 18)
threading.stack_size(256 << 20)
threading.Thread(target=lambda: print(10 * deep(10000))).start()
";

#[test]
fn python_works() {
    works("python3", "random.py", PYTHON, "");
}

#[test]
fn pypy_works() {
    works("pypy3", "a.py", PYTHON, "--language pypy");
}

#[test]
fn java_works() {
    let text = "package a.b; import java.util.*;
        public class Solver {
            static int deep(int n) { return n == 0 ? 0 : deep(n - 1) + 1; }
            public static void main(String[] args) {
                int n = new Scanner(System.in).nextInt();
                if (n == 3) throw new IllegalStateException();
                new Thread(() -> {
                    // Most of the limit in one array must fit.
                    byte[] all = new byte[n == 2 ? 300 << 20 : 80 << 20];
                    System.out.println(deep(100000) + all[5]);
                }).start();
            }
        }";
    works("javac", "hw1.java", text, "");
}

#[test]
fn javascript_works() {
    let text = "const n = Number(require('fs').readFileSync('/dev/stdin', 'utf8'));
        const deep = n => n && deep(n - 1) + 1, all = [];
        while (n == 2 && all.length < 400) all.push(new Array(100000).fill(0.5));
        if (n == 3) throw new Error('three');
        console.log(deep(100000));";
    works("node", "a.js", text, "");
}

#[test]
fn go_works() {
    let text = "package main\nimport \"fmt\"
        func deep(n int) int { if n == 0 { return 0 }; return deep(n-1) + 1 }
        func main() {
            var n int; fmt.Scan(&n)
            all := make([]byte, map[int]int{1: 2, 2: 300 << 20}[n])
            for at := 0; at < len(all); at += 4096 { all[at] = 1 }
            depth := make(chan int)
            go func() { depth <- deep(100000) }()
            fmt.Println(<-depth + int(all[1]))
        }";
    works("go", "_a_test.go", text, "");
}

#[test]
fn pascal_works() {
    let text = "var n: longint; all: array[1..300000000] of byte;
        function deep(n: longint): longint; begin if n = 0 then deep := 0 else deep := deep(n - \
        1) + 1 end;
        begin readln(n); if n = 2 then fillchar(all, sizeof(all), 1); \
        writeln(deep(100000) div (2 - n div 3 * 2) * 2) end.";
    works("fpc", "a.pas", text, "");
}

fn doubling() -> Folder {
    plain(&[("1", "21\n", "42\n")])
}

fn verdicts(ran: &Ran) -> String {
    column(&ran.json(), "results", "verdict")
}

#[test]
fn any_file_name_will_do() {
    needs!("gcc", "g++");
    let names = [
        "一班/学生 01/第1题 (2).cpp",
        "it's.c",
        "-o.c",
        "A.CPP",
        "@{main}.c",
    ];
    everywhere(|site| {
        site.test("1", "21\n", "42\n");
        for name in names {
            site.folder.write(name, C_DOUBLER);
        }
        let ran = Ran::of(site.command("grade --json data --").args(names)).exits(0);
        assert_eq!(
            column(&ran.json(), "results", "submission"),
            names.join(" ")
        );
    });
}

#[test]
fn a_compile_error_uses_the_authors_name_for_the_file() {
    needs!("gcc", "python3");
    let folder = doubling();
    folder
        .write("第1题.c", "int main() { oops }")
        .write("hw.py", "print(")
        .write("lib.py", "import nowhere");
    folder
        .judge("grade data 第1题.c")
        .exits(1)
        .says("CE")
        .says("第1题.c:1:");
    folder
        .judge("grade data hw.py")
        .exits(1)
        .says("CE")
        .says("\"hw.py\", line 1");
    folder
        .judge("grade data lib.py")
        .exits(1)
        .says("RE")
        .says("\"lib.py\", line 1");
}

#[test]
fn sources_run_however_they_were_saved() {
    needs!("javac", "python3");
    let java = "\npackage a.b; public class Solver { public static void main(String[] a) { \
                System.out.println(42); } }";
    let java = [b"\xEF\xBB\xBF// ", GBK, java.as_bytes()].concat();
    let utf16: Vec<u8> = "\u{FEFF}print(42)\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    everywhere(|site| {
        site.test("1", "", "42\n")
            .folder
            .write("hw 1.java", &java)
            .write("wide.py", &utf16);
        site.folder
            .write("gbk.py", [b"# ", GBK, b"\nprint(42)"].concat())
            .write("bom.py", "\u{FEFF}print(42)\r\n");
        site.folder.write(
            "declared.py",
            [b"# coding: gbk\nprint(21 * len('", GBK, b"'))"].concat(),
        );
        let mut command =
            site.command("grade data --time-limit 10s gbk.py bom.py wide.py declared.py");
        Ran::of(command.arg("hw 1.java")).exits(0);
    });
}

#[test]
fn a_program_without_main_does_not_compile() {
    needs!("javac", "go");
    let mut transcript = Transcript::default();
    let folder = doubling();
    folder.write(
        "a.java",
        "class A { void main(String[] a) {} // public static void main(String[] a)\n }",
    );
    folder.write("a.go", "package solution\nfunc Twice() {}");
    for name in ["a.java", "a.go"] {
        folder
            .judge(&format!("grade data {name}"))
            .exits(1)
            .record(&mut transcript);
    }
}

#[test]
fn graders_hold_main_in_each_language() {
    needs!("gcc", "rustc", "python3", "javac");
    let folder = doubling();
    let problem = "extra: [grader.c, grader.rs, grader.py, Grader.java]\n\
                   groups: [{ name: g, tests: [files: '*.in'] }]";
    let java = "public class Grader { public static void main(String[] a) { \
                System.out.println(Task.twice(21)); } }";
    for (name, text) in [
        ("data/problem.yaml", problem),
        (
            "data/grader.c",
            "#include <stdio.h>\nint twice(int); int main() { printf(\"%d\", twice(21)); }",
        ),
        (
            "data/grader.rs",
            "mod task; fn main() { println!(\"{}\", task::twice(21)); }",
        ),
        (
            "data/grader.py",
            "from solution import twice\nprint(twice(21))",
        ),
        ("data/Grader.java", java),
        ("a.c", "int twice(int n) { return 2 * n; }"),
        ("a.rs", "pub fn twice(n: i32) -> i32 { 2 * n }"),
        ("a.py", "def twice(n): return 2 * n"),
        (
            "a.java",
            "public class Task { static int twice(int n) { return 2 * n; \
             } public static void main(String[] a) {} }",
        ),
    ] {
        folder.write(name, text);
    }
    folder
        .judge("grade data a.c a.rs a.py a.java --time-limit 10s")
        .exits(0);
}

#[test]
fn ready_programs_run_or_say_why_not() {
    let folder = doubling();
    folder
        .write("script", "#!/usr/bin/env sh\r\nread n; expr $n + $n\r\n")
        .write("game.exe", "MZ");
    folder
        .write("cut", &std::fs::read("/bin/sh").unwrap()[..64])
        .write("foreign", "#!/opt/nowhere/lisp\n");
    assert_eq!(
        verdicts(&folder.judge("grade --json data script cut")),
        "AC RE"
    );
    folder
        .judge("grade data game.exe --language executable")
        .exits(1)
        .snapshot();
    let foreign = folder
        .judge("grade --json data foreign")
        .says("/opt/nowhere/lisp");
    assert_ne!(verdicts(&foreign), "CE");
}

#[test]
fn judge_toml_changes_and_adds_languages() {
    needs!("gcc", "awk");
    let folder = doubling();
    let awk = "[languages.awk]\nextensions = ['awk']\nrun = 'awk -f {main}'";
    folder.write(
        "judge.toml",
        format!("[languages.c]\nflags = '-DFACTOR=2'\n{awk}"),
    );
    folder
        .write("a.txt", C_DOUBLER.replace("2 *", "FACTOR *"))
        .write("a.awk", "{ print 2 * $1 }");
    folder.judge("grade data a.txt --language c").exits(0);
    assert_eq!(folder.grade("data a.awk")["verdict"], "AC");
    folder
        .edit("judge.toml", "FACTOR=2", "FACTOR=3")
        .judge("grade data a.txt --language c")
        .exits(1)
        .snapshot();
}

#[test]
fn a_time_factor_stretches_the_limit() {
    needs!("gcc");
    let site = Site::new("landlock", None);
    site.with_probe().test("1", "spin 100", "done");
    assert_eq!(
        site.folder.grade("data probe --time-limit 50ms")["verdict"],
        "TLE"
    );
    site.folder
        .write("judge.toml", "[languages.executable]\ntime_factor = 4");
    assert_eq!(
        site.folder.grade("data probe --time-limit 50ms")["verdict"],
        "AC"
    );
}

#[test]
fn a_missing_or_broken_toolchain_is_never_a_compile_error() {
    needs!("gcc");
    let folder = doubling();
    folder.write("a.c", C_DOUBLER);
    for (setting, said) in [
        (
            "compile = 'no-such-cc {sources} -o {program}'",
            "was not found",
        ),
        ("flags = '--absurd'", "--absurd"),
    ] {
        let ran = folder
            .write("judge.toml", format!("[languages.c]\n{setting}"))
            .judge("grade --json data a.c")
            .says(said);
        assert_ne!(ran.json()["results"][0]["verdict"], Value::from("CE"));
    }
}

#[test]
fn a_toolchain_is_found_behind_a_shim() {
    everywhere(|site| {
        let shim = format!("#!/bin/sh\nexec {} \"$@\"", site.path(".kit/1.0/bin/kit"));
        let table = "[languages.kit]\nextensions = ['kit']\nrun = 'kit {main}'\n\
                     locate = ['-c', 'readlink /proc/$$/exe']";
        site.test("1", "", "42")
            .folder
            .write("judge.toml", table)
            .write(".kit/shims/kit", shim);
        site.folder
            .write(".kit/1.0/lib/answer", "42\n")
            .write(".kit/1.0/bin/.keep", "");
        site.folder.write(
            "a.kit",
            format!("read n < {}; echo $n", site.path(".kit/1.0/lib/answer")),
        );
        std::fs::set_permissions(
            site.path(".kit/shims/kit"),
            std::fs::Permissions::from_mode(0o755),
        )
        .unwrap();
        Ran::of(
            site.as_user("install")
                .args(["/bin/sh", ".kit/1.0/bin/kit"]),
        )
        .exits(0);
        let path = format!("{}:/usr/bin:/bin", site.path(".kit/shims"));
        Ran::of(site.command("grade data a.kit").env("PATH", path)).exits(0);
    });
}
