//! Tests and programs that change while a command uses them.

use rustix::process::Signal;
use serde_json::Value;

use crate::harness::{Folder, items, wait_until};
use crate::service::processes::{Process, judge, serve};

const REFERENCE: &str = "#include <stdio.h>\n#include <unistd.h>\n\
    int main() { long n; scanf(\"%ld\", &n); printf(\"%ld\\n\", 2 * n); }\n";
const SETTINGS: &str = "limits: { time: 60s }
input: { lines: [n], vars: { n: 1..10^9 } }
answer: { program: right.c }
solutions: { slow.c: AC }
groups: [{ name: main, scoring: sum, tests: [random: 4] }]
";
const CONTEST: &str = "contest class --out out";
const CHANGED: &str = "was changed while it was in use";

/// `slow.c` is right, and waits between reading its input and answering.
fn workspace() -> Folder {
    let folder = Folder::workspace();
    let slow = REFERENCE.replace("printf", "usleep(300000); printf");
    folder.write("problems/double/problem.yaml", SETTINGS);
    folder.write("problems/double/right.c", REFERENCE);
    folder.write("problems/double/slow.c", &slow);
    folder.write("class/ann/double.c", &slow);
    folder.judge("generate").exits(0);
    folder
}

/// Holds the judge after its first test, with the second one running, and makes `change`.
fn change_midway(process: &Process, change: impl FnOnce()) {
    wait_until("the first test", || process.log().contains(" on main/"));
    std::thread::sleep(std::time::Duration::from_millis(100));
    process.signal(Signal::STOP);
    change();
    process.signal(Signal::CONT);
}

/// Returns the exit code, the JSON document and the log.
fn run_with_change(folder: &Folder, words: &str, change: impl FnOnce()) -> (i32, Value, String) {
    let mut command = judge(folder, &format!("{words} --json --jobs 1"));
    command.env("JUDGE_LOG", "debug");
    let mut process = Process::start(command);
    change_midway(&process, change);
    let code = process.exit_code().unwrap();
    let document = serde_json::from_str(&process.output()).unwrap();
    (code, document, process.log())
}

fn regenerate(folder: &Folder, seed: u32) {
    folder.judge(&format!("generate --seed {seed}")).exits(0);
}

#[track_caller]
fn assert_ac_then_je(result: &Value) {
    let tests = items(&result["tests"]);
    assert_eq!(result["verdict"], "JE");
    assert!(result["message"].as_str().unwrap().contains(CHANGED));
    assert_eq!(tests[0]["verdict"], "AC");
    for test in tests {
        assert!(["AC", "JE", "SKIP"].contains(&test["verdict"].as_str().unwrap()));
    }
}

#[test]
fn regenerated_data_is_a_judge_error_and_nothing_of_it_is_stored() {
    needs!("gcc");
    let folder = workspace();
    let (code, document, _) = run_with_change(&folder, CONTEST, || regenerate(&folder, 2));
    assert_eq!(code, 3);
    assert_ac_then_je(&document["results"][0]);
    regenerate(&folder, 0);
    let again = folder.judge(&format!("{CONTEST} --json")).exits(0).json();
    assert_eq!(again["results"][0]["verdict"], "AC");
}

#[test]
fn grade_validate_and_harden_stop_at_regenerated_data() {
    needs!("gcc");
    let folder = workspace();
    let commands = [
        "grade double problems/double/slow.c",
        "validate double",
        "harden double --duration 200s",
    ];
    for (seed, words) in (1..).zip(commands) {
        let (code, document, _) = run_with_change(&folder, words, || regenerate(&folder, seed));
        assert_eq!(code, 3, "{words}: {document}");
        assert!(
            document.to_string().contains(CHANGED),
            "{words}: {document}"
        );
    }
}

#[test]
fn data_that_is_written_again_with_the_same_bytes_is_no_fault() {
    needs!("gcc");
    let folder = workspace();
    let words = "grade double problems/double/slow.c";
    let (code, document, _) = run_with_change(&folder, words, || {
        regenerate(&folder, 2);
        regenerate(&folder, 0);
    });
    assert_eq!(code, 0, "{document}");
}

#[test]
fn a_server_grades_again_on_the_new_data() {
    needs!("gcc");
    let folder = workspace();
    let (server, api) = serve(&folder, "");
    let id = api.submit("double", &folder.read("problems/double/slow.c"));
    api.events(&id)
        .find(|(name, _)| name == "progress")
        .unwrap();
    server.signal(Signal::STOP);
    regenerate(&folder, 2);
    server.signal(Signal::CONT);
    assert_eq!(api.result(&id)["verdict"], "AC");
}

#[test]
fn a_plain_folder_that_is_edited_during_a_contest_gives_no_wrong_answer() {
    needs!("gcc");
    let folder = workspace();
    let write_tests = |factor: u32| {
        for n in 1..=4 {
            let stem = format!("class/problems/double/{n}");
            folder.write(format!("{stem}.in"), format!("{}\n", factor * n));
            folder.write(format!("{stem}.ans"), format!("{}\n", 2 * factor * n));
        }
    };
    write_tests(10);
    let words = "contest class --out out --problems class/problems/double --time-limit 60s";
    let (code, document, _) = run_with_change(&folder, words, || write_tests(11));
    assert_eq!(code, 3);
    assert_ac_then_je(&document["results"][0]);
    write_tests(10);
    let again = folder.judge(&format!("{words} --json")).exits(0).json();
    assert_eq!(again["results"][0]["score"], 100);
}

#[test]
fn no_result_is_stored_after_a_file_that_is_compiled_in_has_changed() {
    needs!("gcc");
    let folder = workspace();
    folder.edit(
        "problems/double/problem.yaml",
        "groups",
        "extra: [two.h]\ngroups",
    );
    folder.write("problems/double/two.h", "#define TWO 2\n");
    let uses_header = folder
        .read("class/ann/double.c")
        .replace("2 * n", "TWO * n");
    for name in ["ann", "bob"] {
        let source = format!("// {name}\n#include \"two.h\"\n{uses_header}");
        folder.write(format!("class/{name}/double.c"), source);
    }
    let (code, _, log) = run_with_change(&folder, CONTEST, || {
        folder.write("problems/double/two.h", "#define TWO 3\n");
    });
    assert_eq!(code, 3);
    assert!(
        log.contains("two.h has changed during the judging"),
        "{log}"
    );
    folder.write("problems/double/two.h", "#define TWO 2\n");
    let again = folder.judge(&format!("{CONTEST} --json")).exits(0).json();
    assert_eq!(again["standings"][1]["score"], 100);
}

#[test]
fn a_stored_share_outside_0_to_1_is_reported_and_graded_again() {
    needs!("gcc");
    let folder = workspace();
    folder.write("class/ann/double.c", REFERENCE);
    folder.judge(CONTEST).exits(0);
    let files = std::fs::read_dir(folder.path("out/.results")).unwrap();
    let mut paths = files.map(|entry| entry.unwrap().path());
    let journal = paths.find(|path| path.extension().is_some()).unwrap();
    let journal = journal.to_str().unwrap();
    folder.edit(journal, r#""share":"1""#, r#""share":"7""#);
    folder.edit(journal, r#""share":"1""#, r#""share":"-1/2""#);
    let ran = folder.judge(&format!("{CONTEST} --json")).exits(0);
    assert_eq!(ran.json()["standings"][0]["score"], 100);
    ran.says("has 2 damaged results with a share outside 0 to 1");
    assert_eq!(folder.judge(CONTEST).exits(0).stderr, "");
}
