//! Unpacks a zip into a scratch folder, or refuses it.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use zip::ZipArchive;

use super::folder;
use crate::base::diagnostic::Diagnostic;
use crate::base::printable;
use crate::base::units::{self, GIB, MIB};
use crate::fs::walk;

const MOST_ENTRIES: usize = 500_000;
const LARGEST_TOTAL: u64 = 16 * GIB;
/// A zip may expand to this size however well it is compressed.
const ALWAYS_ALLOWED: u64 = 256 * MIB;
const MOST_EXPANSION: u64 = 200;
const DEEPEST: usize = 32;
const LONGEST_LINK: u64 = 4096;
const UNPACK_IT_YOURSELF: &str = "if you trust it, unpack it yourself and give the folder";

type Archive = ZipArchive<BufReader<File>>;

pub(crate) struct Unpacked {
    /// The files last as long as this does.
    pub dir: TempDir,
    /// The folder in `dir` that holds the content, below any folders that only wrap it.
    pub root: PathBuf,
}

struct ZipEntry {
    index: usize,
    name: PathBuf,
    size: u64,
    link: Option<PathBuf>,
}

/// This looks at the content, since Kattis calls its zips `.kpp`.
pub(crate) fn is_zip(path: &Path) -> bool {
    if !path.is_file() {
        return false;
    }
    let mut magic = [0; 4];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut magic));
    read.is_ok() && [b"PK\x03\x04", b"PK\x05\x06"].contains(&&magic)
}

pub(crate) fn unpack(path: &Path) -> Result<Unpacked, Diagnostic> {
    let file = File::open(path).map_err(|error| Diagnostic::io("read", path, &error))?;
    let metadata = file
        .metadata()
        .map_err(|error| Diagnostic::io("read", path, &error))?;
    unpack_file(file, metadata.len()).map_err(|mistake| mistake.within(path.display()))
}

fn unpack_file(file: File, packed_size: u64) -> Result<Unpacked, Diagnostic> {
    let mut archive = ZipArchive::new(BufReader::new(file)).map_err(|error| unreadable(&error))?;
    let entries = checked_entries(&mut archive, packed_size)?;
    let dir = tempfile::Builder::new()
        .prefix("judge-zip-")
        .tempdir()
        .map_err(|error| unwritable(&error))?;
    let content = dir.path().join("content");
    extract(&mut archive, &entries, &content)?;
    Ok(Unpacked {
        root: content.join(common_folder(&entries)),
        dir,
    })
}

/// Checks every name and size before a byte is written.
fn checked_entries(archive: &mut Archive, packed_size: u64) -> Result<Vec<ZipEntry>, Diagnostic> {
    if archive.len() > MOST_ENTRIES {
        let message = format!("it has more than {MOST_ENTRIES} entries, which is the limit");
        return Err(Diagnostic::new(message).help(UNPACK_IT_YOURSELF));
    }
    let allowed_size = packed_size
        .saturating_mul(MOST_EXPANSION)
        .clamp(ALWAYS_ALLOWED, LARGEST_TOTAL);
    let mut entries = Vec::new();
    let mut total_size = 0u64;
    for index in 0..archive.len() {
        let mut file = archive
            .by_index(index)
            .map_err(|error| unreadable(&error))?;
        let written = decode(file.name_raw());
        let name = relative_name(&written)?;
        let is_folder = written.ends_with(['/', '\\']) || name.as_os_str().is_empty();
        if is_folder || name.iter().any(walk::is_junk) {
            continue;
        }
        let size = file.size();
        total_size = total_size.saturating_add(size);
        if total_size > allowed_size {
            return Err(expands_too_much(allowed_size, packed_size));
        }
        let link = if file.is_symlink() {
            Some(read_link(&mut file)?)
        } else {
            None
        };
        entries.push(ZipEntry {
            index,
            name,
            size,
            link,
        });
    }
    if entries.is_empty() {
        return Err(Diagnostic::new("it contains no files"));
    }
    Ok(entries)
}

fn expands_too_much(allowed_size: u64, packed_size: u64) -> Diagnostic {
    let limit = units::show_rounded_size(allowed_size);
    let packed = units::show_rounded_size(packed_size);
    let message = format!("it expands to more than {limit}, the limit for a zip of {packed}");
    Diagnostic::new(message).help(UNPACK_IT_YOURSELF)
}

fn read_link(file: impl Read) -> Result<PathBuf, Diagnostic> {
    let mut target = Vec::new();
    file.take(LONGEST_LINK)
        .read_to_end(&mut target)
        .map_err(|error| unreadable(&error))?;
    Ok(PathBuf::from(decode(&target)))
}

/// Windows in China writes names in GBK, and no flag says so.
fn decode(name: &[u8]) -> String {
    match str::from_utf8(name) {
        Ok(name) => name.to_owned(),
        Err(_) => encoding_rs::GBK.decode(name).0.into_owned(),
    }
}

fn relative_name(written: &str) -> Result<PathBuf, Diagnostic> {
    let parts = folder::path_parts(written);
    let fault = if written.starts_with(['/', '\\']) || parts.contains(&"..") {
        "is outside the zip's folder"
    } else if parts.len() > DEEPEST {
        "is more than 32 folders deep, which is the limit"
    } else {
        return Ok(parts.iter().collect());
    };
    let entry = printable::head(written.as_bytes(), 200);
    Err(Diagnostic::new(format!("the entry `{entry}` {fault}"))
        .help("pack it again from inside its folder"))
}

impl ZipEntry {
    fn blame(&self, mistake: Diagnostic) -> Diagnostic {
        mistake.within(format!("the entry `{}`", self.name.display()))
    }
}

fn extract(archive: &mut Archive, entries: &[ZipEntry], content: &Path) -> Result<(), Diagnostic> {
    // Every folder and file is made before any link, so nothing is written through one.
    for entry in entries {
        extract_file(archive, entry, content).map_err(|mistake| entry.blame(mistake))?;
    }
    for entry in entries {
        if let Some(target) = &entry.link {
            std::os::unix::fs::symlink(target, content.join(&entry.name))
                .map_err(|error| entry.blame(unwritable(&error)))?;
        }
    }
    check_links(entries, content)
}

/// For a link, this makes only its folder.
fn extract_file(archive: &mut Archive, entry: &ZipEntry, content: &Path) -> Result<(), Diagnostic> {
    let path = content.join(&entry.name);
    fs::create_dir_all(path.parent().unwrap_or(content)).map_err(|error| unwritable(&error))?;
    if entry.link.is_some() {
        return Ok(());
    }
    let mut file = File::create_new(&path).map_err(|error| unwritable(&error))?;
    let packed = archive
        .by_index(entry.index)
        .map_err(|error| unreadable(&error))?;
    let copied = io::copy(&mut packed.take(entry.size + 1), &mut file)
        .map_err(|error| unreadable(&error))?;
    if copied != entry.size {
        return Err(unreadable(
            &"its size differs from the size that the zip declares",
        ));
    }
    Ok(())
}

/// A link may lead through other links, so this runs when they all exist.
fn check_links(entries: &[ZipEntry], content: &Path) -> Result<(), Diagnostic> {
    let real_content = content.canonicalize().map_err(|error| unwritable(&error))?;
    for entry in entries {
        let Some(target) = &entry.link else {
            continue;
        };
        let end = content.join(&entry.name).canonicalize();
        if !end.is_ok_and(|end| end.starts_with(&real_content)) {
            let message = format!(
                "it is a link to {}, which is not in the zip",
                target.display()
            );
            return Err(entry.blame(Diagnostic::new(message).help("pack the file itself")));
        }
    }
    Ok(())
}

/// The deepest folder that every entry lies in.
fn common_folder(entries: &[ZipEntry]) -> PathBuf {
    let mut common = entries[0].name.parent().unwrap_or(Path::new("")).to_owned();
    for entry in entries {
        while !entry.name.starts_with(&common) {
            common.pop();
        }
    }
    common
}

fn unreadable(why: &dyn std::fmt::Display) -> Diagnostic {
    Diagnostic::new(format!("cannot unpack it: {why}"))
        .help("pack it again as a plain zip, with no password")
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
