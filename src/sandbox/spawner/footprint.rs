//! Keeps the spawner's resident size low, because a child's peak memory starts from it.
//!
//! The kernel maps the pages of a file many at a time, so without this the resident size would
//! include megabytes of code that never runs.

use std::fs::{self, File};
use std::io::Write;
use std::ops::Range;

use super::usage::Memory;
use crate::base::units::KIB;

const STRIPE: usize = 16 << 10;

pub(super) struct Footprint {
    /// The read-only mappings in which no page differs from its file.
    clean: Vec<Range<usize>>,
    /// It is opened before the spawner confines itself, because that would be refused afterwards.
    peak_reset: Option<File>,
}

impl Footprint {
    pub fn new() -> Self {
        let clean = clean_mappings();
        for mapping in &clean {
            split_into_stripes(mapping);
        }
        let peak_reset = File::options().write(true).open("/proc/self/clear_refs");
        Self {
            clean,
            peak_reset: peak_reset.ok(),
        }
    }

    /// Drops the pages that the set-up loaded, and resets the peak resident size.
    pub fn release(&self) {
        for range in &self.clean {
            // SAFETY: no page here differs from its file, so the kernel reloads it when it is used.
            unsafe { libc::madvise(range.start as *mut _, range.len(), libc::MADV_DONTNEED) };
        }
        if let Some(mut file) = self.peak_reset.as_ref() {
            let _ = file.write_all(b"5");
        }
    }
}

/// Whether a child's peak memory of `peak` bytes may be the spawner's and not its own.
pub(super) fn may_be_inherited(peak: u64) -> bool {
    // The kernel's running count is a little behind on each core.
    peak <= Memory::of(rustix::process::getpid()).peak + 512 * KIB
}

/// The read-only file mappings that have no anonymous or swapped pages.
fn clean_mappings() -> Vec<Range<usize>> {
    let smaps = fs::read("/proc/self/smaps").unwrap_or_default();
    let mut clean = Vec::new();
    // This is the mapping that the current line describes, if it is of a read-only file.
    let mut mapping = None;
    for line in String::from_utf8_lossy(&smaps).lines() {
        if let Some(addresses) = address_range(line) {
            let is_read_only = matches!(line.split(' ').nth(1), Some("r-xp" | "r--p"));
            let is_file = line.contains('/');
            mapping = if is_read_only && is_file {
                Some(addresses)
            } else {
                None
            };
        } else if line.split_whitespace().eq(["Anonymous:", "0", "kB"]) {
            clean.extend(mapping.clone());
        } else if line.starts_with("Swap:") && !line.ends_with(" 0 kB") {
            clean.retain(|range| Some(range) != mapping.as_ref());
        }
    }
    clean
}

/// Reads the `start-end` that begins the first line of a mapping.
fn address_range(line: &str) -> Option<Range<usize>> {
    let mut words = line.split(['-', ' ']);
    let start = usize::from_str_radix(words.next()?, 16).ok()?;
    let end = usize::from_str_radix(words.next()?, 16).ok()?;
    Some(start..end)
}

/// The kernel does not map ahead past the end of a mapping. Setting a flag on every other stripe
/// makes each stripe a mapping of its own.
fn split_into_stripes(mapping: &Range<usize>) {
    let stripe = STRIPE.max(rustix::param::page_size());
    for start in mapping.clone().step_by(2 * stripe) {
        let length = stripe.min(mapping.end - start);
        // SAFETY: the flag only keeps the pages out of core dumps.
        unsafe { libc::madvise(start as *mut _, length, libc::MADV_DONTDUMP) };
    }
}
