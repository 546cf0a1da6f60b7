//! Generated data stays fresh, and the same recipes give the same bytes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::{assert_keeps, files_under, fixture_json, items, workspace};

type Files = BTreeMap<PathBuf, Vec<u8>>;

/// The files that differ, or that only one side has.
fn changed(today: &Files, released: &Files) -> Vec<PathBuf> {
    let names: BTreeSet<_> = today.keys().chain(released.keys()).collect();
    names
        .into_iter()
        .filter(|name| today.get(*name) != released.get(*name))
        .cloned()
        .collect()
}

#[test]
fn the_data_is_listed_as_fresh() {
    let listed = workspace().judge("list --json").exits(0).json();
    let not_fresh: Vec<_> = items(&listed["problems"])
        .iter()
        .filter(|problem| problem["data"] != "fresh")
        .collect();
    assert!(not_fresh.is_empty(), "{not_fresh:#?}");
    assert_keeps(&listed, &fixture_json("list.json"), "list");
}

#[test]
fn generating_makes_nothing_and_changes_nothing() {
    let folder = workspace();
    let released = files_under(folder.root());
    let generated = folder.judge("generate --json").exits(0).json();
    let problems = items(&generated["problems"]);
    assert_eq!(
        problems.len(),
        items(&fixture_json("list.json")["problems"]).len()
    );
    let made_again: Vec<_> = problems
        .iter()
        .filter(|problem| problem["made"] != 0)
        .collect();
    assert!(made_again.is_empty(), "{made_again:#?}");
    let changed = changed(&files_under(folder.root()), &released);
    assert!(changed.is_empty(), "{changed:#?}");
}

#[test]
fn deleted_data_is_made_again_byte_for_byte() {
    needs!("gcc", "python3");
    let folder = workspace();
    let data = folder.path("data");
    let released = files_under(&data);
    std::fs::remove_dir_all(&data).unwrap();
    folder.judge("generate").exits(0);
    let changed = changed(&files_under(&data), &released);

    let tests: Vec<_> = changed
        .iter()
        .filter(|name| !name.ends_with("manifest.json"))
        .collect();
    assert!(
        tests.is_empty(),
        "other inputs or answers than the release made: {tests:#?}"
    );

    let manifests: Vec<_> = changed
        .iter()
        .filter(|name| name.ends_with("manifest.json"))
        .collect();
    assert!(
        manifests.is_empty(),
        "the same tests, but other manifests than the release wrote: {manifests:#?}"
    );
}
