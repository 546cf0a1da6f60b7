//! Unpacks a zip or a tar into a temporary folder, or refuses it.

mod extraction;
mod listing;
mod tars;
mod zips;

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use flate2::bufread::MultiGzDecoder;

use crate::base::diagnostic::Diagnostic;
use crate::fs::archive_name;
use crate::fs::temporary::TemporaryFolder;
use extraction::Extraction;
use listing::Listing;

/// Where the header of a tar's first entry has the word `ustar`.
const TAR_MAGIC_OFFSET: usize = 257;

pub(crate) struct Unpacked {
    /// The files last as long as this does.
    pub dir: TemporaryFolder,
    /// The folder in `dir` that holds the content, below any folders that only wrap it.
    pub root: PathBuf,
}

#[derive(Clone, Copy)]
enum Kind {
    Zip,
    Tar,
    CompressedTar,
}

/// This looks at the content, since Kattis calls its zips `.kpp`, and a browser may uncompress a
/// `.tar.gz` without renaming it.
fn kind(path: &Path) -> Option<Kind> {
    if !path.is_file() {
        return None;
    }
    let mut head = Vec::new();
    File::open(path)
        .ok()?
        .take(512)
        .read_to_end(&mut head)
        .ok()?;
    let after_offset = head.get(TAR_MAGIC_OFFSET..).unwrap_or_default();
    if head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06") {
        Some(Kind::Zip)
    } else if head.starts_with(b"\x1f\x8b") {
        Some(Kind::CompressedTar)
    } else if after_offset.starts_with(b"ustar") {
        Some(Kind::Tar)
    } else {
        None
    }
}

/// Whether the file is an archive, or is named like one and so deserves [`unpack`]'s error.
pub(crate) fn is_archive(path: &Path) -> bool {
    kind(path).is_some() || (path.is_file() && archive_name::has_ending(path))
}

pub(crate) fn unpack(path: &Path) -> Result<Unpacked, Diagnostic> {
    let file = File::open(path).map_err(|error| Diagnostic::io("read", path, &error))?;
    let metadata = file
        .metadata()
        .map_err(|error| Diagnostic::io("read", path, &error))?;
    let kind = kind(path).unwrap_or_else(|| kind_by_name(path));
    unpack_file(BufReader::new(file), kind, metadata.len())
        .map_err(|mistake| mistake.within(path.display()))
}

/// The oldest tars have no mark, and a zip may have a program in front of it.
fn kind_by_name(path: &Path) -> Kind {
    let name = path.to_string_lossy().to_lowercase();
    if archive_name::has_ending(path) && !name.ends_with(".zip") {
        Kind::Tar
    } else {
        Kind::Zip
    }
}

fn unpack_file(file: BufReader<File>, kind: Kind, size: u64) -> Result<Unpacked, Diagnostic> {
    let dir = TemporaryFolder::new().map_err(|error| unwritable(&error))?;
    let content = dir.path().join("content");
    let mut listing = Listing::new(size);
    let mut extraction = Extraction::new(&content);
    match kind {
        Kind::Zip => zips::extract(file, &mut listing, &mut extraction)?,
        Kind::Tar => tars::extract(file, &mut listing, &mut extraction)?,
        Kind::CompressedTar => {
            tars::extract(MultiGzDecoder::new(file), &mut listing, &mut extraction)?;
        }
    }
    let mut root = content.clone();
    root.extend(&listing.common_folder()?);
    extraction.make_links()?;
    Ok(Unpacked { dir, root })
}

/// Windows in China writes names in GBK, and no flag says so.
fn decode(name: &[u8]) -> String {
    match str::from_utf8(name) {
        Ok(name) => name.to_owned(),
        Err(_) => encoding_rs::GBK.decode(name).0.into_owned(),
    }
}

fn blame(entry: &Path, mistake: Diagnostic) -> Diagnostic {
    mistake.within(format!("the entry `{}`", entry.display()))
}

fn unreadable(why: &dyn std::fmt::Display) -> Diagnostic {
    Diagnostic::new(format!("cannot unpack it: {why}"))
        .help("pack it again as a zip with the usual compression (Deflate) and no password")
}

fn unwritable(error: &io::Error) -> Diagnostic {
    match error.kind() {
        io::ErrorKind::AlreadyExists | io::ErrorKind::NotADirectory => {
            Diagnostic::new("another entry has the same name").help("pack it again")
        }
        _ => Diagnostic::new(format!(
            "cannot unpack it into {}: {error}",
            std::env::temp_dir().display()
        )),
    }
}
