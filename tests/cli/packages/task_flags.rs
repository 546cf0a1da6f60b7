//! `--checker`, `--interactor` and `--file-io`, and what a setter's program needs to be built.

use super::{TESTLIB_CHECKER, add_tests, assert_outcomes, outcomes, right, with_solutions};
use crate::harness::{Folder, Transcript};

/// Sends the input, and accepts its double.
const KATTIS_INTERACTOR: &str = r#"#include <stdio.h>
int main(int argc, char **argv) {
    int n = 0, reply = 0;
    fscanf(fopen(argv[1], "r"), "%d", &n);
    printf("%d\n", n);
    fflush(stdout);
    scanf("%d", &reply);
    return reply == 2 * n ? 42 : 43;
}
"#;

fn with_tests() -> Folder {
    let folder = with_solutions();
    add_tests(&folder, "sum/", "ans", [1, 2]);
    folder.write("sum/chk.c", TESTLIB_CHECKER);
    folder
}

fn using_files(stem: &str) -> String {
    let opening =
        format!(r#"freopen("{stem}.in", "r", stdin); freopen("{stem}.out", "w", stdout);"#);
    right().replace("int n = 0;", &format!("{opening} int n = 0;"))
}

#[test]
fn a_checker_judges_a_plain_folder_and_is_imported() {
    needs!("gcc");
    let folder = with_tests();
    let flagged = "./sum --checker sum/chk.c --protocol testlib";
    assert_eq!(outcomes(&folder, "./sum", "near1.c"), "WA 50");
    assert_eq!(folder.grade(&format!("{flagged} near1.c"))["score"], 75);
    let ran = folder.judge(&format!("grade {flagged} wrong1.c"));
    assert_eq!(ran.stderr, "");
    ran.says("--checker sum/chk.c --protocol testlib");
    folder
        .judge(&format!("import {flagged} --name own"))
        .exits(0);
    assert_eq!(folder.grade("own near1.c")["score"], 75);
    folder
        .judge(&format!("export {flagged} --format hydro --out h"))
        .exits(0);
    assert_eq!(folder.grade("./h near1.c")["score"], 75);
}

#[test]
fn an_interactor_needs_no_answers() {
    needs!("gcc");
    let folder = with_solutions();
    folder.write("p/1.in", "1\n").write("p/input2.txt", "2\n");
    folder.write("p/interactor.c", KATTIS_INTERACTOR);
    let flagged = "./p --interactor p/interactor.c --protocol kattis";
    assert_outcomes(&folder, flagged, "right.c wrong2.c", "AC 100, WA 50");
}

#[test]
fn file_io_uses_the_name_of_the_problem_or_a_given_one() {
    needs!("gcc");
    let folder = with_tests();
    folder
        .write("sum.c", using_files("sum"))
        .write("add.c", using_files("add"));
    let submissions = "sum.c add.c right.c";
    let scores = |flag: &str| {
        let document = folder
            .judge(&format!("grade --json ./sum {flag} {submissions}"))
            .json();
        [0, 1, 2].map(|index| document["results"][index]["score"].as_u64().unwrap())
    };
    assert_eq!(scores("--file-io"), [100, 0, 0]);
    assert_eq!(scores("--file-io=add"), [0, 100, 0]);
}

#[test]
fn a_contest_judges_again_when_a_flag_or_its_program_changes() {
    needs!("gcc");
    let folder = with_tests();
    folder.write("class/ann/sum.c", folder.read("near1.c"));
    let run = |flags: &str| {
        let command = format!("contest class --problems ./sum --out report --json {flags}");
        let document = folder.judge(&command).json();
        let score = &document["standings"][0]["score"];
        format!("{score} after {} judged", document["judged"])
    };
    let checker = "--checker sum/chk.c --protocol testlib";
    assert_eq!(run(""), "50 after 1 judged");
    assert_eq!(run(checker), "75 after 1 judged");
    assert_eq!(run(checker), "75 after 0 judged");
    folder.edit("sum/chk.c", "points 0.5", "points 0.2");
    assert_eq!(run(checker), "60 after 1 judged");
    assert_eq!(run("--file-io"), "0 after 1 judged");
    folder.write("i.c", KATTIS_INTERACTOR);
    assert_eq!(
        run("--interactor i.c --protocol kattis"),
        "50 after 1 judged"
    );
}

#[test]
fn flags_that_cannot_work_are_refused() {
    let mut transcript = Transcript::default();
    let folder = with_tests();
    add_tests(&folder, "max/", "ans", [1]);
    folder.write("class/ann/sum.c", right());
    folder.write("own/problem.yaml", "tests: [{input: '1', answer: '2'}]\n");
    for command in [
        "grade ./max right.c --checker sum/chk.c",
        "grade ./max right.c --checker none.c --protocol testlib",
        "grade ./max right.c --protocol testlib",
        "grade ./max right.c --interactor sum/chk.c --protocol lemon",
        "grade ./max right.c --interactor sum/chk.c --checker sum/chk.c --protocol kattis",
        "grade ./max right.c --file-io=../a",
        "grade ./max right.c --file-io --stdio",
        "contest class --problems ./sum,./max --out r --checker sum/chk.c --protocol testlib",
        "import ./own --file-io",
    ] {
        folder.judge(command).exits(2).record(&mut transcript);
    }
}

#[test]
fn a_missing_testlib_or_folder_is_named() {
    needs!("gcc");
    let folder = with_tests();
    folder.write(
        "judge.toml",
        "[folders]\nproblems = \"Tasks\"\ninclude = [\"lib\"]\n",
    );
    let checker = format!("#include \"testlib.h\"\n// registerTestlibCmd\n{TESTLIB_CHECKER}");
    folder.write("sum/chk.c", checker);
    let command = "grade ./sum right.c --checker sum/chk.c";
    folder
        .judge(command)
        .exits(3)
        .says("sum/chk.c includes testlib.h, which is missing")
        .says("put it beside that file")
        .says("the folder lib, which `include` names in judge.toml, does not exist");
    folder.write("lib/testlib.h", "");
    folder.judge(command).exits(0);
    let missing = "the folder Tasks, which `problems` names in judge.toml, does not exist";
    folder.judge("list").says(missing);
    let document = folder.judge("grade p right.c --json").exits(2).json();
    assert_eq!(document["error"]["help"], missing);
}
