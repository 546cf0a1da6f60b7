//! Notices that files have changed, without reading them.

use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::walk::{self, ANY_DEPTH, Links};

/// The kernel dates files by a coarse clock, so two edits closer than this can get the same time.
const CLOCK_RESOLUTION: Duration = Duration::from_millis(20);

/// The state of every file under some roots. Hidden files, such as an editor's, do not count.
pub(crate) struct Fingerprint {
    roots: Vec<PathBuf>,
    scan: Scan,
}

/// A value that was read from files. It is valid while the fingerprint is current.
pub(crate) struct Fingerprinted<T> {
    pub value: T,
    pub fingerprint: Fingerprint,
}

/// Differs whenever one file has been written or replaced.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct FileStamp {
    inode: u64,
    length: u64,
    changed: Duration,
}

#[derive(Default)]
struct Scan {
    digest: u128,
    /// The latest change time of any file, since the Unix epoch.
    last_change: Duration,
}

impl Fingerprint {
    /// Any edit made after this returns is noticed.
    pub fn take(roots: Vec<PathBuf>) -> Self {
        let scan = Scan::of(&roots);
        let age = (SystemTime::UNIX_EPOCH + scan.last_change).elapsed();
        if age.is_ok_and(|age| age < CLOCK_RESOLUTION) {
            std::thread::sleep(CLOCK_RESOLUTION);
        }
        Self { roots, scan }
    }

    pub fn is_current(&self) -> bool {
        Scan::of(&self.roots).digest == self.scan.digest
    }

    /// Says why the fingerprint is no longer current.
    pub fn describe_change(&self) -> String {
        for (path, metadata) in files_under(&self.roots) {
            if change_time(&metadata) > self.scan.last_change {
                return format!("{} has changed", path.display());
            }
        }
        "a file was removed or moved".to_owned()
    }
}

impl FileStamp {
    pub fn of(path: &Path) -> std::io::Result<Self> {
        let metadata = path.metadata()?;
        Ok(Self {
            inode: metadata.ino(),
            length: metadata.len(),
            changed: change_time(&metadata),
        })
    }
}

impl Scan {
    fn of(roots: &[PathBuf]) -> Self {
        let mut scan = Self::default();
        for (path, metadata) in files_under(roots) {
            // A sum does not depend on the order in which a folder is listed.
            scan.digest = scan.digest.wrapping_add(file_digest(&path, &metadata));
            scan.last_change = scan.last_change.max(change_time(&metadata));
        }
        scan
    }
}

fn files_under(roots: &[PathBuf]) -> impl Iterator<Item = (PathBuf, Metadata)> {
    roots
        .iter()
        .flat_map(|root| walk::entries(root, Links::Follow, ANY_DEPTH).flatten())
        .filter(|entry| entry.file_type().is_file())
        .filter_map(|entry| {
            let metadata = entry.path().metadata().ok()?;
            Some((entry.into_path(), metadata))
        })
}

/// Unlike the modification time, the change time (ctime) cannot be set back.
fn change_time(metadata: &Metadata) -> Duration {
    let seconds = metadata.ctime().unsigned_abs();
    Duration::new(seconds, metadata.ctime_nsec() as u32)
}

fn file_digest(path: &Path, metadata: &Metadata) -> u128 {
    let mut hasher = blake3::Hasher::new();
    hasher.update(path.as_os_str().as_encoded_bytes());
    hasher.update(&metadata.ino().to_le_bytes());
    hasher.update(&metadata.len().to_le_bytes());
    hasher.update(&change_time(metadata).as_nanos().to_le_bytes());
    let mut digest = [0; 16];
    hasher.finalize_xof().fill(&mut digest);
    u128::from_le_bytes(digest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_that_keeps_size_and_time_is_noticed() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("1.ans");
        std::fs::write(&path, "1").unwrap();
        let modified = path.metadata().unwrap().modified().unwrap();
        let fingerprint = Fingerprint::take(vec![folder.path().to_owned()]);
        std::fs::write(folder.path().join(".1.ans.swp"), "").unwrap();
        assert!(fingerprint.is_current());

        std::fs::write(&path, "2").unwrap();
        let file = std::fs::File::open(&path).unwrap();
        file.set_modified(modified).unwrap();
        assert!(!fingerprint.is_current());
        assert_eq!(
            fingerprint.describe_change(),
            format!("{} has changed", path.display())
        );
    }
}
