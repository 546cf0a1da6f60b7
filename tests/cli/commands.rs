//! `init`, `new`, `list`, `solve`, `schema` and `completions`, and what every command shares.

use serde_json::{Value, json};

use crate::harness::{Folder, Ran, Transcript, items};

#[test]
fn init_gives_a_workspace_and_never_replaces_a_file() {
    let folder = Folder::empty();
    folder.judge("init").exits(0);
    let listing = folder.judge("list --json").exits(0).json();
    assert_eq!(items(&listing["problems"]).len(), 7);
    folder
        .edit("problems/nine-grid/problem.yaml", "Nine Grid", "Mine")
        .write("judge.toml", "jobs = 1\n");
    std::fs::remove_dir_all(folder.path("problems/letter-slide")).unwrap();
    assert_eq!(
        folder.judge("init --json").exits(0).json()["added"],
        json!(["letter-slide"])
    );
    assert!(
        folder
            .read("problems/nine-grid/problem.yaml")
            .contains("Mine")
    );
    assert_eq!(folder.read("judge.toml"), "jobs = 1\n");
}

#[test]
fn a_new_problem_validates_at_once_in_each_language() {
    needs!("g++", "python3");
    let mut transcript = Transcript::default();
    let folder = Folder::empty();
    folder.judge("init --empty").exits(0);
    for language in ["cpp", "python", "rust"] {
        folder
            .judge(&format!("new in-{language} --language {language}"))
            .exits(0);
    }
    folder
        .judge("validate --strict")
        .exits(0)
        .record(&mut transcript);
    assert!(
        folder
            .read("problems/in-cpp/problem.yaml")
            .contains("$schema=../problem.schema.json")
    );
    assert_eq!(
        folder.read("problems/problem.schema.json"),
        folder.judge("schema").stdout
    );
    folder.judge("new in-cpp").exits(2).record(&mut transcript);
    folder.judge("new ../out").exits(2).record(&mut transcript);
}

fn data_status(folder: &Folder) -> Value {
    folder.judge("list --json").json()["problems"][0]["data"].take()
}

#[test]
fn list_tells_missing_fresh_stale_and_broken_apart() {
    let folder = Folder::bundled(&["letter-slide"]);
    assert_eq!(data_status(&folder), "fresh");
    folder.edit(
        "problems/letter-slide/problem.yaml",
        "title:",
        "# A comment changes no test.\ntitle:",
    );
    assert_eq!(data_status(&folder), "fresh");
    folder.edit(
        "problems/letter-slide/problem.yaml",
        "random: 5",
        "random: 6",
    );
    assert_eq!(data_status(&folder), "stale");
    std::fs::remove_dir_all(folder.path("testdata")).unwrap();
    assert_eq!(data_status(&folder), "missing");
    folder.edit("problems/letter-slide/problem.yaml", "title:", "titel:");
    assert_eq!(data_status(&folder), "broken");
    folder.judge("list").exits(2).snapshot();
}

#[test]
fn the_workspace_is_found_from_below() {
    let mut transcript = Transcript::default();
    let folder = Folder::bundled(&["letter-slide"]);
    let mut command = folder.command();
    command
        .current_dir(folder.path("problems/letter-slide/solutions"))
        .args(["grade", "letter-slide", "parity.rs"]);
    Ran::of(&mut command).exits(0).record(&mut transcript);
    Folder::empty()
        .judge("list")
        .exits(2)
        .record(&mut transcript);
}

#[test]
fn solve_answers_what_people_type() {
    let folder = Folder::bundled(&["nine-grid", "letter-slide", "sliding-puzzle"]);
    for (problem, input, answer) in [
        ("nine-grid", "12345678.\n123.46758\n", "3\n"),
        (
            "nine-grid",
            "\u{FEFF}13524678. \r\n46758123.\r\n\r\n",
            "22\n",
        ),
        ("nine-grid", "8672543.1\n12345678.", "31\n"),
        ("nine-grid", "21345678.\n12345678.\n", "-1\n"),
        ("letter-slide", "3\nABCDE*\nAB*DEC\nCAED*B\n", "1\n1\n0\n"),
        ("sliding-puzzle", "2 2\n0 3\n2 1\n", "6\n"),
    ] {
        assert_eq!(
            folder
                .judge_with_stdin(&format!("solve {problem}"), input)
                .exits(0)
                .stdout,
            answer
        );
    }
    let ran = folder
        .judge_with_stdin("solve nine-grid --json", "12345678.\n123.46755\n")
        .exits(2);
    assert_eq!(ran.json()["error"]["file"], "stdin");
    assert_eq!(ran.json()["error"]["line"], 2);
}

fn is_coloured(folder: &Folder, variables: &[(&str, &str)]) -> bool {
    let ran = Ran::of(folder.command().arg("list").envs(variables.iter().copied()));
    ran.stdout.contains('\x1B')
}

#[test]
fn colour_is_only_for_terminals_that_want_it() {
    let folder = Folder::bundled(&["letter-slide"]);
    assert!(!is_coloured(&folder, &[]));
    assert!(is_coloured(&folder, &[("CLICOLOR_FORCE", "1")]));
    assert!(!is_coloured(
        &folder,
        &[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]
    ));
}

#[test]
fn lost_output_is_a_failure_but_a_closed_pipe_is_not() {
    let folder = Folder::empty();
    let full = std::fs::File::create("/dev/full").unwrap();
    Ran::of(folder.command().arg("schema").stdout(full))
        .exits(3)
        .snapshot();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let ran = Ran::of(folder.command().arg("schema").stdout(writer)).exits(0);
    assert_eq!(ran.stderr, "");
}

#[test]
fn completions_name_the_commands() {
    for shell in ["bash", "zsh", "fish"] {
        Folder::empty()
            .judge(&format!("completions {shell}"))
            .exits(0)
            .says("harden")
            .says("time-limit");
    }
}

fn check_against_schema(folder: &Folder) -> Ran {
    let script =
        "check-jsonschema --schemafile problems/problem.schema.json problems/*/problem.yaml";
    Ran::of(folder.program("sh").args(["-c", script]))
}

#[test]
fn the_schema_accepts_the_bundled_problems_and_refuses_a_typo() {
    needs!("check-jsonschema");
    let folder = Folder::empty();
    folder.judge("init").exits(0);
    folder.judge("new fresh").exits(0);
    check_against_schema(&folder).exits(0);
    folder.edit("problems/fresh/problem.yaml", "points:", "point:");
    check_against_schema(&folder).exits(1).says("point");
}
