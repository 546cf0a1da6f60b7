//! Removes what the judge put in the cache folder, which may hold the user's files too.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::Area;
use crate::base::error::{Doing, Error};
use crate::fs::atomic;

const BLOCK_SIZE: u64 = 4096;

/// What the judge keeps in one area.
#[derive(serde::Serialize)]
pub(crate) struct AreaUsage {
    pub folder: &'static str,
    pub holds: &'static str,
    pub bytes: u64,
    #[serde(skip)]
    entries: Vec<PathBuf>,
}

/// Measures the areas that hold anything.
pub(crate) fn survey(cache_dir: &Path) -> Vec<AreaUsage> {
    let mut used = Vec::new();
    for area in Area::ALL {
        let entries = own_entries(area, cache_dir);
        if !entries.is_empty() {
            used.push(AreaUsage {
                folder: area.folder_name(),
                holds: area.description(),
                bytes: entries.iter().map(|path| size_on_disk(path)).sum(),
                entries,
            });
        }
    }
    used
}

/// Returns what was removed.
pub(crate) fn clean(cache_dir: &Path) -> Result<Vec<AreaUsage>, Error> {
    let used = survey(cache_dir);
    for usage in &used {
        for path in &usage.entries {
            remove_entry(path).doing(|| format!("remove {}", path.display()))?;
        }
        // This fails, rightly, when something of the user's is in it.
        let _ = fs::remove_dir(cache_dir.join(usage.folder));
    }
    Ok(used)
}

/// Measures a file, or a folder with everything in it.
pub(crate) fn size_on_disk(path: &Path) -> u64 {
    let mut size = 0;
    for entry in walkdir::WalkDir::new(path).into_iter().flatten() {
        if let Ok(metadata) = entry.metadata() {
            size += metadata.len().next_multiple_of(BLOCK_SIZE);
        }
    }
    size
}

fn own_entries(area: Area, cache_dir: &Path) -> Vec<PathBuf> {
    let Ok(listing) = fs::read_dir(area.path(cache_dir)) else {
        return Vec::new();
    };
    let mut entries = Vec::new();
    for entry in listing.flatten() {
        let is_own = entry
            .file_name()
            .to_str()
            .is_some_and(|name| area.owns(name));
        if is_own && !entry.path().is_symlink() {
            entries.push(entry.path());
        }
    }
    entries
}

fn remove_entry(path: &Path) -> io::Result<()> {
    let removed = if path.is_dir() {
        atomic::remove_folder(path)
    } else {
        fs::remove_file(path)
    };
    match removed.as_ref().map_err(io::Error::kind) {
        // Another process is removing or filling the same entry.
        Err(io::ErrorKind::NotFound | io::ErrorKind::DirectoryNotEmpty) => Ok(()),
        _ => removed,
    }
}
