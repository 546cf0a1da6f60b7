//! Checks the name and size of each entry of an archive against the limits.

use std::path::{Path, PathBuf};

use crate::base::diagnostic::Diagnostic;
use crate::base::printable;
use crate::base::units::{self, GIB, MIB};
use crate::fs::walk;
use crate::package::folder;

const MOST_ENTRIES: usize = 500_000;
const LARGEST_TOTAL: u64 = 16 * GIB;
/// An archive may expand to this size however well it is compressed.
const ALWAYS_ALLOWED: u64 = 256 * MIB;
const MOST_EXPANSION: u64 = 200;
const DEEPEST: usize = 32;
const UNPACK_IT_YOURSELF: &str = "if you trust it, unpack it yourself and give the folder";

pub(super) struct Listing {
    packed_size: u64,
    entries: usize,
    total_size: u64,
    /// The deepest folder that every file so far lies in.
    common_folder: Option<PathBuf>,
}

impl Listing {
    pub fn new(packed_size: u64) -> Self {
        Self {
            packed_size,
            entries: 0,
            total_size: 0,
            common_folder: None,
        }
    }

    /// Returns where to put the entry, or `None` for a folder or junk. The caller counts its size.
    pub fn add(&mut self, written: &str) -> Result<Option<PathBuf>, Diagnostic> {
        self.entries += 1;
        if self.entries > MOST_ENTRIES {
            let message = format!("it has more than {MOST_ENTRIES} entries, which is the limit");
            return Err(Diagnostic::new(message).help(UNPACK_IT_YOURSELF));
        }
        let name = relative_name(written)?;
        let is_folder = written.ends_with(['/', '\\']) || name.as_os_str().is_empty();
        if is_folder || name.iter().any(walk::is_junk) {
            return Ok(None);
        }
        let own_folder = name.parent().unwrap_or(Path::new(""));
        let common = self
            .common_folder
            .get_or_insert_with(|| own_folder.to_owned());
        while !own_folder.starts_with(&*common) {
            common.pop();
        }
        Ok(Some(name))
    }

    /// Call this before the bytes are read.
    pub fn add_size(&mut self, size: u64) -> Result<(), Diagnostic> {
        let allowed_size = self
            .packed_size
            .saturating_mul(MOST_EXPANSION)
            .clamp(ALWAYS_ALLOWED, LARGEST_TOTAL);
        self.total_size = self.total_size.saturating_add(size);
        if self.total_size <= allowed_size {
            return Ok(());
        }
        let limit = units::show_rounded_size(allowed_size);
        let packed = units::show_rounded_size(self.packed_size);
        let message =
            format!("it expands to more than {limit}, the limit for an archive of {packed}");
        Err(Diagnostic::new(message).help(UNPACK_IT_YOURSELF))
    }

    pub fn common_folder(self) -> Result<PathBuf, Diagnostic> {
        self.common_folder
            .ok_or_else(|| Diagnostic::new("it contains no files"))
    }
}

pub(super) fn relative_name(written: &str) -> Result<PathBuf, Diagnostic> {
    let parts = folder::path_parts(written);
    let fault = if written.starts_with(['/', '\\']) || parts.contains(&"..") {
        "is outside the archive's folder"
    } else if parts.len() > DEEPEST {
        "is more than 32 folders deep, which is the limit"
    } else {
        return Ok(parts.iter().collect());
    };
    let entry = printable::head(written.as_bytes(), 200);
    Err(Diagnostic::new(format!("the entry `{entry}` {fault}"))
        .help("pack it again from inside its folder"))
}
