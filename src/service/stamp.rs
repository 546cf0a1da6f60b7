//! Notices that files have changed, without reading them.

use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use crate::fs::walk::{self, ANY_DEPTH, Links};

/// The kernel dates files by a coarse clock, so two edits closer than this can get the same time.
const CLOCK_STEP: Duration = Duration::from_millis(20);

/// The state of every file under some roots. Hidden files, such as an editor's, do not count.
pub(super) struct Stamp {
    roots: Vec<PathBuf>,
    digest: u128,
}

impl Stamp {
    /// Any edit made after this returns is noticed.
    pub fn take(roots: Vec<PathBuf>) -> Self {
        let (digest, last_change) = survey(&roots);
        if last_change.elapsed().is_ok_and(|age| age < CLOCK_STEP) {
            std::thread::sleep(CLOCK_STEP);
        }
        Self { roots, digest }
    }

    pub fn holds(&self) -> bool {
        survey(&self.roots).0 == self.digest
    }
}

fn survey(roots: &[PathBuf]) -> (u128, SystemTime) {
    let (mut digest, mut last_change) = (0u128, Duration::ZERO);
    for root in roots {
        for entry in walk::entries(root, Links::Follow, ANY_DEPTH)
            .flatten()
            .filter(|entry| entry.file_type().is_file())
        {
            let Ok(about) = entry.path().metadata() else {
                continue;
            };
            // Unlike the time of modification, the time of change cannot be set back.
            let changed = Duration::new(about.ctime().unsigned_abs(), about.ctime_nsec() as u32);
            let mut hasher = blake3::Hasher::new();
            hasher.update(entry.path().as_os_str().as_encoded_bytes());
            hasher
                .update(&about.ino().to_le_bytes())
                .update(&about.len().to_le_bytes());
            let mut half = [0; 16];
            hasher
                .update(&changed.as_nanos().to_le_bytes())
                .finalize_xof()
                .fill(&mut half);
            // A sum does not depend on the order in which a folder is listed.
            digest = digest.wrapping_add(u128::from_le_bytes(half));
            last_change = last_change.max(changed);
        }
    }
    (digest, SystemTime::UNIX_EPOCH + last_change)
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
        let stamp = Stamp::take(vec![folder.path().to_owned()]);
        std::fs::write(folder.path().join(".1.ans.swp"), "").unwrap();
        assert!(stamp.holds());
        std::fs::write(&path, "2").unwrap();
        std::fs::File::open(&path)
            .unwrap()
            .set_modified(modified)
            .unwrap();
        assert!(!stamp.holds());
    }
}
