//! What the tests share: scratch folders, runs of `judge` and snapshots of their output.

mod folder;
mod masks;
mod ran;
mod transcript;
mod waiting;
mod zips;

use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::Value;

pub use folder::Folder;
pub use ran::Ran;
pub use transcript::Transcript;
pub use waiting::{TIMEOUT, eventually, wait_until, within};
pub use zips::zip_of;

pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");
pub const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

/// Leaves the test unless all these programs are on PATH. In CI a missing one fails it.
macro_rules! needs {
    ($($program:expr),+) => {
        if !($(crate::harness::installed($program))&&+) {
            return;
        }
    };
}

pub fn find(program: &str) -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH")?)
        .map(|folder| folder.join(program))
        .find(|path| path.is_file())
}

pub fn installed(program: &str) -> bool {
    find(program).is_some() || skip(&format!("{program} is not installed"))
}

/// Says why the test is left out, and returns false.
pub fn skip(why: &str) -> bool {
    assert!(std::env::var_os("CI").is_none(), "{why}");
    // Straight to stderr, since the test runner hides what a passing test prints.
    let line = format!(
        "skipped {}: {why}\n",
        std::thread::current().name().unwrap_or("a test")
    );
    std::io::stderr().write_all(line.as_bytes()).unwrap();
    false
}

/// The cache of every test that does not test the cache, so that each program is built once.
pub fn shared_cache() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache")
}

/// The items of a JSON array.
#[track_caller]
pub fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}
