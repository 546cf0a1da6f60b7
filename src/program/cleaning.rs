//! Empties the cache folder of what the judge put there. The folder may hold the user's files too.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::cache::{self, KEY_LENGTH, LEDGER, PROGRAMS, TOOLCHAINS};
use crate::base::error::{Doing, Error};
use crate::fs::atomic::{self, UNFINISHED};

/// Each folder, with what it holds.
const PARTS: [(&str, &str); 6] = [
    (PROGRAMS, "built programs"),
    (TOOLCHAINS, "notes on toolchains"),
    ("solver", "solver tables"),
    ("data", "test data of problems outside a workspace"),
    ("slowest-1", "measured time limits"),
    ("problems", "a worker's problems"),
];

#[derive(serde::Serialize)]
pub(crate) struct Part {
    pub folder: &'static str,
    pub holds: &'static str,
    pub bytes: u64,
    #[serde(skip)]
    entries: Vec<PathBuf>,
}

/// The parts of the cache that hold anything.
pub(crate) fn survey(cache_dir: &Path) -> Vec<Part> {
    let part = |(folder, holds)| {
        let all = fs::read_dir(cache_dir.join(folder))
            .into_iter()
            .flatten()
            .flatten();
        let own = all.filter(|entry| {
            entry
                .file_name()
                .to_str()
                .is_some_and(|name| is_the_judges(folder, name))
        });
        let entries: Vec<PathBuf> = own
            .filter(|entry| !entry.path().is_symlink())
            .map(|entry| entry.path())
            .collect();
        Part {
            folder,
            holds,
            bytes: entries.iter().map(|path| cache::size_on_disk(path)).sum(),
            entries,
        }
    };
    PARTS
        .into_iter()
        .map(part)
        .filter(|part| !part.entries.is_empty())
        .collect()
}

/// Returns what was removed.
pub(crate) fn clean(cache_dir: &Path) -> Result<Vec<Part>, Error> {
    let parts = survey(cache_dir);
    for part in &parts {
        for path in &part.entries {
            match if path.is_dir() {
                atomic::remove_folder(path)
            } else {
                fs::remove_file(path)
            } {
                // Another judge is at work here.
                Err(error)
                    if matches!(
                        error.kind(),
                        io::ErrorKind::NotFound | io::ErrorKind::DirectoryNotEmpty
                    ) => {}
                removed => removed.doing(|| format!("remove {}", path.display()))?,
            }
        }
        // This fails, rightly, when something of the user's is in it.
        let _ = fs::remove_dir(cache_dir.join(part.folder));
    }
    Ok(parts)
}

fn is_the_judges(folder: &str, name: &str) -> bool {
    let (stem, ending) = name.split_once('.').unwrap_or((name, ""));
    let is_hash =
        |length: usize| stem.len() == length && stem.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_table = || {
        let fields: Vec<&str> = stem.split('-').collect();
        matches!(fields[..], [size, _, _, version] if size.contains('x') && version.starts_with('v'))
            && stem
                .bytes()
                .all(|byte| byte.is_ascii_hexdigit() || b"xv-".contains(&byte))
    };
    name.starts_with(UNFINISHED)
        || match folder {
            PROGRAMS => {
                name == LEDGER || (is_hash(KEY_LENGTH) && ["", "lock", "count"].contains(&ending))
            }
            TOOLCHAINS => is_hash(KEY_LENGTH) && ending == "json",
            "solver" => is_table() && ["table", "lock", "partial"].contains(&ending),
            _ => (is_hash(KEY_LENGTH) || is_hash(2 * KEY_LENGTH)) && ending.is_empty(),
        }
}
