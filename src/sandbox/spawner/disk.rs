//! Notices when the disk under a working folder fills up, which a program does not report.

use std::io::{self, Write};
use std::os::fd::AsFd;
use std::path::Path;

use super::scratch::Scratch;
use crate::base::units::{KIB, MIB};

/// No other run can fill this much and be cleared away between two samples.
const AMPLE: u64 = 64 * MIB;
/// A file system refuses writes a little before its last block is taken.
const FULL: u64 = 64 * KIB;

/// The least free space that was seen during a run.
pub(super) struct FreeSpace<'a> {
    scratch: &'a Scratch,
    least: u64,
}

impl<'a> FreeSpace<'a> {
    pub fn new(scratch: &'a Scratch) -> Self {
        Self {
            scratch,
            least: u64::MAX,
        }
    }

    pub fn sample(&mut self) {
        // A mounted folder has its own space, which only the program can fill.
        if self.scratch.is_mounted() {
            return;
        }
        let Ok(disk) = rustix::fs::fstatvfs(self.scratch.as_fd()) else {
            return;
        };
        // Some file systems do not count their blocks.
        if disk.f_blocks == 0 {
            return;
        }
        let blocks = if rustix::process::geteuid().is_root() {
            disk.f_bfree
        } else {
            disk.f_bavail
        };
        self.least = self.least.min(blocks.saturating_mul(disk.f_frsize));
    }

    pub fn was_low(&self) -> bool {
        self.least < AMPLE
    }

    /// Fails if the disk was full, or takes no new file now.
    pub fn check(&mut self) -> io::Result<()> {
        if self.scratch.is_mounted() {
            return Ok(());
        }
        self.sample();
        let home = self.scratch.path().parent().unwrap_or(self.scratch.path());
        let written = if self.least < FULL {
            Err(io::Error::from_raw_os_error(libc::ENOSPC))
        } else {
            write_small_file(home)
        };
        written.map_err(|why| {
            let folder = home.parent().unwrap_or(home).display();
            io::Error::other(format!(
                "its working folder in {folder} cannot be written: {why}; \
                 free some space, or set TMPDIR to use another folder"
            ))
        })
    }
}

/// The free blocks do not show a user's quota, a lack of inodes or a disk that became read-only.
fn write_small_file(folder: &Path) -> io::Result<()> {
    tempfile::tempfile_in(folder)?.write_all(&[1; 512])
}
