//! Keeps the spawner's resident size low, because a child's peak memory starts from it.
//!
//! Left alone it would be megabytes of code that never runs, since the kernel maps a file's pages many at a time.

use std::fs::{self, File};
use std::io::Write;
use std::ops::Range;

use crate::base::units::KIB;

const STRIPE: usize = 16 << 10;

pub(super) struct Footprint {
    /// Read-only mappings that hold just what their files do.
    clean: Vec<Range<usize>>,
    /// Opened while the spawner still may.
    peak_reset: Option<File>,
}

impl Footprint {
    /// The kernel stops mapping ahead at the edge of a mapping, so every other stripe gets a mark that makes it one.
    pub fn new() -> Self {
        let (mut clean, mut mapping) = (Vec::new(), None);
        for line in
            String::from_utf8_lossy(&fs::read("/proc/self/smaps").unwrap_or_default()).lines()
        {
            let mut addresses = line
                .split(['-', ' '])
                .map(|address| usize::from_str_radix(address, 16));
            if let (Some(Ok(start)), Some(Ok(end))) = (addresses.next(), addresses.next()) {
                let is_read_only = matches!(line.split(' ').nth(1), Some("r-xp" | "r--p"));
                mapping = (is_read_only && line.contains('/')).then_some(start..end);
            } else if line.split_whitespace().eq(["Anonymous:", "0", "kB"]) {
                clean.extend(mapping.clone());
            } else if line.starts_with("Swap:") && !line.ends_with(" 0 kB") {
                clean.retain(|range| Some(range) != mapping.as_ref());
            }
        }
        let stripe = STRIPE.max(rustix::param::page_size());
        for range in &clean {
            for at in range.clone().step_by(2 * stripe) {
                // SAFETY: the mark only keeps the pages out of core dumps.
                unsafe {
                    libc::madvise(
                        at as *mut _,
                        stripe.min(range.end - at),
                        libc::MADV_DONTDUMP,
                    )
                };
            }
        }
        Self {
            clean,
            peak_reset: File::options()
                .write(true)
                .open("/proc/self/clear_refs")
                .ok(),
        }
    }

    /// Lets go of the code that setting up needed, and forgets the peak that it made.
    pub fn shed(&self) {
        for range in &self.clean {
            // SAFETY: no page here differs from its file, from which it comes back when it is next used.
            unsafe { libc::madvise(range.start as *mut _, range.len(), libc::MADV_DONTNEED) };
        }
        let _ = self
            .peak_reset
            .as_ref()
            .map(|mut file| file.write_all(b"5"));
    }
}

/// Whether a child's peak of so many bytes may be the spawner's rather than its own.
pub(super) fn explains(peak: u64) -> bool {
    // The kernel's running count is a little behind on each core.
    peak <= super::usage::Memory::of(rustix::process::getpid()).peak + 512 * KIB
}
