//! The cache folder: shared, damaged and unwritable.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::*;
use crate::solver::frame::Class;
use crate::solver::pattern::Pattern;
use crate::solver::store::Stored;

fn pattern(homes: u16) -> Pattern {
    Pattern::new(
        Class {
            size: Size::new(4, 3).unwrap(),
            blank: 0,
        },
        homes,
    )
}

/// Has a new solver obtain a table, checks it, and says whether it had to be built.
fn builds(folder: &Path, homes: u16) -> bool {
    let (store, pattern, mut built) = (
        Solver::new().cache_dir(folder.into()).store,
        pattern(homes),
        false,
    );
    let stored = store.obtain(&pattern, || {
        built = true;
        Stored {
            table: store.build(&pattern, &|_| ()),
            notes: b"notes".into(),
        }
    });
    assert!(stored.table.starts_with(&store.build(&pattern, &|_| ())));
    assert_eq!(stored.notes, b"notes");
    built
}

fn file(folder: &Path, homes: u16) -> PathBuf {
    folder.join(format!("4x3-0-{homes:04x}-v1.table"))
}

#[test]
fn a_damaged_file_is_rebuilt() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    assert!(builds(folder, 0x003E) && builds(folder, 0x007C) && !builds(folder, 0x003E));
    let sound = fs::read(file(folder, 0x003E)).unwrap();
    let end = sound.len();
    let flipped = [0, end / 2, end - 66, end - 40, end - 1].map(|at| {
        let mut bytes = sound.clone();
        bytes[at] ^= 4;
        bytes
    });
    let resized = [0, 10, end / 2, end - 1, end + 1]
        .map(|len| sound.iter().copied().chain([0]).take(len).collect());
    let another_table = fs::read(file(folder, 0x007C)).unwrap();
    for damaged in flipped
        .into_iter()
        .chain(resized)
        .chain([another_table, vec![0; end]])
    {
        fs::write(file(folder, 0x003E), damaged).unwrap();
        assert!(builds(folder, 0x003E));
        assert!(fs::read(file(folder, 0x003E)).unwrap() == sound);
    }
}

#[test]
fn a_folder_that_cannot_be_written_costs_time_only() {
    let folder = tempfile::tempdir().unwrap();
    let under_a_file = folder.path().join("file/cache");
    fs::write(folder.path().join("file"), "").unwrap();
    assert!(builds(&under_a_file, 0x003E) && builds(&under_a_file, 0x003E));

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
    let (folder, built) = (tempfile::tempdir().unwrap(), AtomicUsize::new(0));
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
    let heard = Arc::new(Mutex::new(Vec::new()));
    let calls = heard.clone();
    let solver =
        Solver::new().on_progress(move |_, done, total| calls.lock().unwrap().push((done, total)));
    solver.store.build(&pattern(0x003E), &|_| ());
    assert_eq!(*heard.lock().unwrap(), []);
    solver.store.build(&pattern(0x03FE), &|_| ());
    let heard = heard.lock().unwrap();
    assert!(heard.len() > 20 && heard.is_sorted());
    assert_eq!(
        heard.iter().position(|(done, total)| done == total),
        Some(heard.len() - 1)
    );
}
