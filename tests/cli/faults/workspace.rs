//! A workspace with a problem of each kind, and a right solution to each.

use std::process::Command;

use crate::harness::{Folder, Ran};

/// Each problem, with the extension of its contestant's solution.
pub const PROBLEMS: [(&str, &str); 4] = [
    ("deep", "c"),
    ("files", "c"),
    ("check", "py"),
    ("talk", "c"),
];

/// The wait lets a fault find the program running.
const START: &str = "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\n\
                     void work(void) { while (clock() < 10000); }\n";
/// It needs 20 MB of stack and 100 MB of address space.
const DEEP: &str = "int down(int n) { volatile char frame[1000]; frame[0] = 0; \
                    return n ? down(n - 1) + frame[0] : 0; }\n\
                    int main() { char *volatile heap = malloc(100 << 20); int n; \
                    if (!heap) return 1; work(); scanf(\"%d\", &n); \
                    printf(\"%d\\n\", n + down(20000)); }";
/// It writes 300 kB, and like most solutions does not check that it could.
const FILES: &str = "int main() { int n; freopen(\"a.in\", \"r\", stdin); \
                     freopen(\"a.out\", \"w\", stdout); work(); scanf(\"%d\", &n); \
                     for (int i = 0; i < 50000; i++) printf(\"%d\\n\", n + i); }";
const ECHO: &str = "int main() { int n; work(); scanf(\"%d\", &n); printf(\"%d\\n\", n); \
                    fflush(stdout); while (getchar() != EOF); }";
const CHECKER: &str = "int main(int argc, char **argv) { int got, n; work(); \
                       fscanf(fopen(argv[1], \"r\"), \"%d\", &n); \
                       return scanf(\"%d %c\", &got, *argv) == 1 && got == n ? 42 : 43; }";
const INTERACTOR: &str = "int main(int argc, char **argv) { int got, n; \
                          fscanf(fopen(argv[1], \"r\"), \"%d\", &n); printf(\"%d\\n\", n); \
                          fflush(stdout); work(); \
                          return scanf(\"%d\", &got) == 1 && got == n ? 42 : 43; }";

/// A run is killed after 1.66 s of wall time.
const COMMON: &str = "limits: { time: 300ms }\n\
                      input: { lines: [n], vars: { n: 1..1000 } }\n\
                      tests: [random: 3]\n";

/// The data is generated, and every program is in the folder `cache`.
pub fn prepared() -> Folder {
    let folder = Folder::workspace();
    let answer = "answer: { program: right.c }";
    let files = format!("{answer}\nfiles: {{ input: a.in, output: a.out }}");
    let check = format!("{answer}\ncompare: {{ program: judge.c, protocol: kattis }}");
    let talk = "interactor: { program: judge.c, protocol: kattis }";
    for (name, keys, solution) in [
        ("deep", answer, DEEP),
        ("files", &files, FILES),
        ("check", &check, ECHO),
        ("talk", talk, ECHO),
    ] {
        let yaml = format!("{COMMON}{keys}\nsolutions: {{ right.c: AC }}\n");
        folder.write(format!("problems/{name}/problem.yaml"), yaml);
        folder.write(
            format!("problems/{name}/right.c"),
            [START, solution].concat(),
        );
        if name != "check" {
            folder.write(format!("class/ann/{name}.c"), [START, solution].concat());
        }
    }
    folder
        .write("problems/check/judge.c", [START, CHECKER].concat())
        .write("problems/talk/judge.c", [START, INTERACTOR].concat())
        .write("class/ann/check.py", "print(input())\n");
    let mut contest = folder.command();
    contest.env("JUDGE_CACHE_DIR", folder.path("cache"));
    Ran::of(contest.args(["contest", "class", "--out", "first"])).exits(0);
    folder
}

/// Unlike [`Folder::copy_in`], this keeps programs executable.
pub fn copy(prepared: &Folder, with_cache: bool) -> Folder {
    let folder = Folder::empty();
    let mut copy = Command::new("cp");
    copy.current_dir(prepared.root());
    copy.args(["-a", "judge.toml", "problems", "testdata", "class"]);
    if with_cache {
        copy.arg("cache");
    }
    Ran::of(copy.arg(folder.root())).exits(0);
    for name in ["cache", "tmp", "small"] {
        std::fs::create_dir_all(folder.path(name)).unwrap();
    }
    folder
}
