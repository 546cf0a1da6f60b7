//! The cache folder: shared, damaged and unwritable.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::*;
use crate::solver::table_file::{self, LoadError, StoredTable};

/// Has a new solver load or build a table, checks it, and says whether it had to be built.
fn builds(folder: &Path, homes: u16) -> bool {
    let store = Solver::new().cache_dir(folder.into()).store;
    let pattern = pattern(4, 3, homes);
    let mut built = false;
    let stored = store.load_or_build(&pattern, || {
        built = true;
        StoredTable {
            table: store.build(&pattern, &|_| ()),
            metadata: b"metadata".into(),
        }
    });
    assert!(stored.table.starts_with(&store.build(&pattern, &|_| ())));
    assert_eq!(stored.metadata, b"metadata");
    built
}

fn file(folder: &Path, homes: u16) -> PathBuf {
    folder.join(format!("4x3-0-{homes:04x}-v1.table"))
}

#[test]
fn a_damaged_file_is_rebuilt() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    assert!(builds(folder, 0x003E));
    assert!(builds(folder, 0x007C));
    assert!(!builds(folder, 0x003E));
    let intact = fs::read(file(folder, 0x003E)).unwrap();
    let end = intact.len();
    let flipped = [0, end / 2, end - 66, end - 40, end - 1].map(|at| {
        let mut bytes = intact.clone();
        bytes[at] ^= 4;
        bytes
    });
    let resized = [0, 10, end / 2, end - 1, end + 1]
        .map(|len| intact.iter().copied().chain([0]).take(len).collect());
    let another_table = fs::read(file(folder, 0x007C)).unwrap();
    for damaged in flipped
        .into_iter()
        .chain(resized)
        .chain([another_table, vec![0; end]])
    {
        fs::write(file(folder, 0x003E), damaged).unwrap();
        assert!(builds(folder, 0x003E));
        assert!(fs::read(file(folder, 0x003E)).unwrap() == intact);
    }
}

#[test]
fn a_failed_load_gives_its_reason() {
    let folder = tempfile::tempdir().unwrap();
    let path = file(folder.path(), 0x003E);
    let table_bytes = pattern(4, 3, 0x003E).table_bytes();
    let loaded = table_file::load(&path, table_bytes, 1);
    assert!(matches!(loaded, Err(LoadError::Missing)));

    fs::write(&path, "short").unwrap();
    let loaded = table_file::load(&path, table_bytes, 1);
    assert!(matches!(loaded, Err(LoadError::Length)));

    fs::write(&path, vec![0; table_bytes + 64]).unwrap();
    let loaded = table_file::load(&path, table_bytes, 1);
    assert!(matches!(loaded, Err(LoadError::Checksum)));
}

#[test]
fn a_folder_that_cannot_be_written_costs_time_only() {
    let folder = tempfile::tempdir().unwrap();
    let under_a_file = folder.path().join("file/cache");
    fs::write(folder.path().join("file"), "").unwrap();
    assert!(builds(&under_a_file, 0x003E));
    assert!(builds(&under_a_file, 0x003E));

    fs::create_dir(file(folder.path(), 0x003E)).unwrap();
    assert!(builds(folder.path(), 0x003E));
    assert!(
        !file(folder.path(), 0x003E)
            .with_extension("partial")
            .exists()
    );
}

#[test]
fn of_several_solvers_one_builds_and_the_others_load() {
    let folder = tempfile::tempdir().unwrap();
    let built = AtomicUsize::new(0);
    fs::write(
        file(folder.path(), 0x0FC0).with_extension("partial"),
        "left by an interrupted run",
    )
    .unwrap();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| built.fetch_add(builds(folder.path(), 0x0FC0).into(), Relaxed));
        }
    });
    assert_eq!(built.into_inner(), 1);
    assert!(
        !file(folder.path(), 0x0FC0)
            .with_extension("partial")
            .exists()
    );
}

#[test]
fn progress_of_a_large_table_rises_and_ends_at_its_total() {
    let reports = Arc::new(Mutex::new(Vec::new()));
    let calls = reports.clone();
    let solver =
        Solver::new().on_progress(move |_, done, total| calls.lock().unwrap().push((done, total)));
    solver.store.build(&pattern(4, 3, 0x003E), &|_| ());
    assert_eq!(*reports.lock().unwrap(), []);
    solver.store.build(&pattern(4, 3, 0x03FE), &|_| ());
    let reports = reports.lock().unwrap();
    assert!(reports.len() > 20);
    assert!(reports.is_sorted());
    assert_eq!(
        reports.iter().position(|(done, total)| done == total),
        Some(reports.len() - 1)
    );
}
