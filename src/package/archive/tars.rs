//! Reads the entries of a tar, which can only be read from start to end.

use std::cell::Cell;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use tar::{Archive, Entry, EntryType};

use super::extraction::{Extraction, LONGEST_LINK};
use super::listing::{self, Listing};
use super::{blame, decode, unreadable};
use crate::base::diagnostic::Diagnostic;
use crate::base::printable;
use crate::base::units::MIB;

/// The most bytes between two files, and after the last. They hold names and padding.
const LARGEST_HEADERS: u64 = MIB;

/// The library keeps an entry's headers in memory however large they claim to be, and takes a tar
/// that is cut off between two entries for a whole one. Reading through this prevents both.
struct Guarded<'a, R> {
    stream: R,
    allowance: &'a Cell<u64>,
}

impl<R: Read> Read for Guarded<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.stream.read(buffer)?;
        if count == 0 && !buffer.is_empty() {
            return Err(io::Error::other("it is cut short, or is not a tar"));
        }
        let Some(left) = self.allowance.get().checked_sub(count as u64) else {
            return Err(io::Error::other("an entry's headers are over 1 MiB"));
        };
        self.allowance.set(left);
        Ok(count)
    }
}

/// Checks each entry's name and size before a byte of it is written.
pub(super) fn extract(
    stream: impl Read,
    listing: &mut Listing,
    extraction: &mut Extraction<'_>,
) -> Result<(), Diagnostic> {
    let allowance = Cell::new(LARGEST_HEADERS);
    let mut archive = Archive::new(Guarded {
        stream,
        allowance: &allowance,
    });
    for entry in archive.entries().map_err(|error| damaged(&error))? {
        let mut entry = entry.map_err(|error| damaged(&error))?;
        // Headers and junk are not written, but they take as long to uncompress.
        listing.add_size(LARGEST_HEADERS - allowance.get())?;
        listing.add_size(entry.size())?;
        allowance.set(entry.size());
        if let Some(name) = listing.add(&written_name(&entry))? {
            extract_entry(&mut entry, &name, listing, extraction)
                .map_err(|mistake| blame(&name, mistake))?;
        }
        io::copy(&mut entry, &mut io::sink()).map_err(|error| damaged(&error))?;
        allowance.set(LARGEST_HEADERS);
    }
    check_end(archive.into_inner().stream)
}

/// As in a zip, the name of an entry that is no file ends in `/`.
fn written_name(entry: &Entry<'_, impl Read>) -> String {
    let kind = entry.header().entry_type();
    if kind.is_pax_global_extensions() {
        return "./".to_owned();
    }
    let name = decode(&entry.path_bytes());
    if kind.is_dir() { name + "/" } else { name }
}

fn extract_entry(
    entry: &mut Entry<'_, impl Read>,
    name: &Path,
    listing: &mut Listing,
    extraction: &mut Extraction<'_>,
) -> Result<(), Diagnostic> {
    let target = entry.link_name_bytes().unwrap_or_default();
    let target = decode(&target[..target.len().min(LONGEST_LINK)]);
    match entry.header().entry_type() {
        EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
            refuse_pax_sparse(entry)?;
            extraction.add_file(name, entry.size(), entry)
        }
        EntryType::Symlink => extraction.add_link(name, PathBuf::from(target)),
        EntryType::Link => {
            let original = listing::relative_name(&target)?;
            listing.add_size(extraction.size_of(&original))?;
            extraction.add_hard_link(name, &original)
        }
        _ => Err(Diagnostic::new("it is neither a file, a folder nor a link")
            .help("pack the archive again without it")),
    }
}

/// The library would give such a file's map of holes as its content.
fn refuse_pax_sparse(entry: &mut Entry<'_, impl Read>) -> Result<(), Diagnostic> {
    let extensions = entry.pax_extensions().map_err(|error| damaged(&error))?;
    let mut extensions = extensions.into_iter().flatten().flatten();
    if extensions.any(|extension| extension.key_bytes().starts_with(b"GNU.sparse")) {
        return Err(Diagnostic::new("it is stored as a sparse file")
            .help("pack the archive again without --sparse"));
    }
    Ok(())
}

/// Reading to the end makes gzip compare its checksum.
fn check_end(rest: impl Read) -> Result<(), Diagnostic> {
    let mut padding = Vec::new();
    rest.take(LARGEST_HEADERS + 1)
        .read_to_end(&mut padding)
        .map_err(|error| damaged(&error))?;
    if padding.len() as u64 > LARGEST_HEADERS || padding.iter().any(|&byte| byte != 0) {
        return Err(unreadable(&"more data follows the end of the tar"));
    }
    Ok(())
}

/// The library's message may quote the bytes that it took for a name.
fn damaged(error: &io::Error) -> Diagnostic {
    unreadable(&printable::head(error.to_string().as_bytes(), 100))
}
