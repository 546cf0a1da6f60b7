//! A contest carries on from the results that the release stored.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{assert_keeps, copy_folder, files_under, fixture, fixture_json, items, workspace};
use crate::harness::Folder;

fn contest() -> Folder {
    let folder = workspace();
    copy_folder(&fixture("contest/class"), &folder, "class");
    copy_folder(
        &fixture("contest/report/.results"),
        &folder,
        "report/.results",
    );
    folder
}

#[track_caller]
fn run(folder: &Folder, problems: &str) -> Value {
    let ran = folder
        .judge(&format!(
            "contest class --out report --json --problems {problems}"
        ))
        .exits(0);
    // The class also holds files for the problems that this run leaves out.
    for line in ran.stderr.lines() {
        assert!(
            line.contains("no problem has such a name"),
            "{}",
            ran.stderr
        );
    }
    ran.json()
}

/// The released results of one problem, less what only describes the machine.
fn released_results(problem: &str) -> Value {
    let mut results = items(&fixture_json("contest/report/results.json")["results"]).to_vec();
    results.retain(|result| result["problem"] == problem);
    for result in &mut results {
        let fields = result.as_object_mut().unwrap();
        fields.remove("isolation");
        // A compile error is not stored, so its words are those of the compiler at hand.
        if fields["verdict"] == "CE" {
            fields.remove("message");
        }
    }
    Value::Array(results)
}

/// The only journal in a folder of reports.
fn journal_in(report: &Path) -> PathBuf {
    let mut names: Vec<_> = files_under(&report.join(".results")).into_keys().collect();
    names.retain(|name| name.extension().is_some_and(|end| end == "jsonl"));
    assert_eq!(names.len(), 1, "{names:?}");
    report.join(".results").join(&names[0])
}

/// The key that this machine gives a contestant's program for `sum`, found by grading that
/// contestant alone.
fn local_key(folder: &Folder, contestant: &str) -> String {
    let class = format!("alone/{contestant}/class");
    let report = format!("alone/{contestant}/report");
    copy_folder(
        &folder.path("class").join(contestant),
        folder,
        &format!("{class}/{contestant}"),
    );
    folder
        .judge(&format!("contest {class} --out {report} --problems sum"))
        .exits(0);
    let journal = folder.read(journal_in(&folder.path(report)));
    let line: Value = serde_json::from_str(journal.lines().next().unwrap()).unwrap();
    let record = line.get("test").unwrap_or(&line["build"]);
    record["submission"].as_str().unwrap().to_owned()
}

#[test]
fn stored_results_of_outputs_are_reused() {
    let folder = contest();
    let stored = files_under(&folder.path("report/.results"));
    let today = run(&folder, "outputs");
    assert_eq!(
        today["judged"], 0,
        "a test's key has changed, or the version of `judge` has"
    );
    assert_keeps(&today["results"], &released_results("outputs"), "results");
    assert!(
        files_under(&folder.path("report/.results")) == stored,
        "the stored results were written to"
    );
}

#[test]
fn the_standings_are_the_same() {
    needs!("gcc", "python3");
    let today = run(&contest(), "outputs,sum");
    let released = fixture_json("contest/report/results.json");
    for key in ["title", "problems", "max_score", "notes", "standings"] {
        assert_keeps(&today[key], &released[key], key);
    }
}

/// A record that cannot be read is passed over in silence, so only its reuse shows that it was
/// understood.
#[test]
fn stored_results_of_programs_are_reused_where_the_toolchain_is_the_same() {
    needs!("gcc", "python3");
    let folder = contest();
    let keys = fixture_json("contest/keys.json");
    let journal = format!("report/.results/{}", keys["journal"].as_str().unwrap());
    let mut records = folder.read(&journal);
    for (contestant, released_key) in keys["submissions"].as_object().unwrap() {
        records = records.replace(
            released_key.as_str().unwrap(),
            &local_key(&folder, contestant),
        );
    }
    folder.write(&journal, records);

    let today = run(&folder, "sum");
    assert_eq!(
        today["judged"], 0,
        "a test's key has changed, or the version of `judge` has"
    );
    assert_keeps(&today["results"], &released_results("sum"), "results");
    // The page also shows the source, but only the compiler says this.
    assert!(folder.read("report/pages/sum/ada.html").contains("[-Wcpp]"));
}
