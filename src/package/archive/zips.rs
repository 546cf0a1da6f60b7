//! Reads the entries of a zip.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use super::extraction::{Extraction, LONGEST_LINK};
use super::listing::Listing;
use super::{blame, decode, unreadable};
use crate::base::diagnostic::Diagnostic;

type Archive = ZipArchive<BufReader<File>>;

/// Checks every name and size before a byte is written.
pub(super) fn extract(
    file: BufReader<File>,
    listing: &mut Listing,
    extraction: &mut Extraction<'_>,
) -> Result<(), Diagnostic> {
    let mut archive = ZipArchive::new(file).map_err(|error| unreadable(&error))?;
    let mut names = Vec::new();
    for index in 0..archive.len() {
        let entry = archive
            .by_index_raw(index)
            .map_err(|error| unreadable(&error))?;
        if let Some(name) = listing.add(&decode(entry.name_raw()))? {
            listing.add_size(entry.size())?;
            names.push((index, name));
        }
    }
    for (index, name) in &names {
        extract_entry(&mut archive, *index, name, extraction)
            .map_err(|mistake| blame(name, mistake))?;
    }
    Ok(())
}

fn extract_entry(
    archive: &mut Archive,
    index: usize,
    name: &Path,
    extraction: &mut Extraction<'_>,
) -> Result<(), Diagnostic> {
    let entry = archive
        .by_index(index)
        .map_err(|error| unreadable(&error))?;
    if !entry.is_symlink() {
        return extraction.add_file(name, entry.size(), entry);
    }
    let mut target = Vec::new();
    entry
        .take(LONGEST_LINK as u64)
        .read_to_end(&mut target)
        .map_err(|error| unreadable(&error))?;
    extraction.add_link(name, PathBuf::from(decode(&target)))
}
