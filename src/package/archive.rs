//! Unpacks a zip into a scratch folder, or refuses it.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use zip::ZipArchive;

use crate::base::diagnostic::Diagnostic;
use crate::base::printable;
use crate::base::units::{self, GIB, MIB};
use crate::fs::walk;

const MOST_ENTRIES: usize = 500_000;
const LARGEST_TOTAL: u64 = 16 * GIB;
/// Up to this much, data may be as repetitive as it likes.
const ALWAYS_FINE: u64 = 256 * MIB;
const MOST_EXPANSION: u64 = 200;
const DEEPEST: usize = 32;
const LONGEST_LINK: u64 = 4096;

pub(crate) struct Unpacked {
    /// The files last as long as this does.
    pub dir: TempDir,
    /// The folder in `dir` that holds the content, below any folders that only wrap it.
    pub root: PathBuf,
}

struct Entry {
    index: usize,
    name: PathBuf,
    size: u64,
    link: Option<PathBuf>,
}

/// By content, since Kattis calls its zips `.kpp`.
pub(crate) fn is_zip(path: &Path) -> bool {
    let mut magic = [0; 4];
    let read = path.is_file()
        && File::open(path)
            .and_then(|mut file| file.read_exact(&mut magic))
            .is_ok();
    read && [b"PK\x03\x04", b"PK\x05\x06"].contains(&&magic)
}

pub(crate) fn unpack(path: &Path) -> Result<Unpacked, Diagnostic> {
    let file = File::open(path).map_err(|error| Diagnostic::io("read", path, &error))?;
    let packed = file
        .metadata()
        .map_err(|error| Diagnostic::io("read", path, &error))?
        .len();
    let unpacked = || {
        let mut archive =
            ZipArchive::new(BufReader::new(file)).map_err(|error| unreadable(&error))?;
        let entries = survey(&mut archive, packed)?;
        let dir = tempfile::Builder::new()
            .prefix("judge-zip-")
            .tempdir()
            .map_err(|error| unwritable(&error))?;
        let content = dir.path().join("content");
        extract(&mut archive, &entries, &content)?;
        Ok(Unpacked {
            root: content.join(wrapping(&entries)),
            dir,
        })
    };
    unpacked().map_err(|mistake: Diagnostic| mistake.within(path.display()))
}

/// Checks every name and size before a byte is written.
fn survey(
    archive: &mut ZipArchive<BufReader<File>>,
    packed: u64,
) -> Result<Vec<Entry>, Diagnostic> {
    let by_hand = "if you trust it, unpack it yourself and give the folder";
    if archive.len() > MOST_ENTRIES {
        return Err(Diagnostic::new(format!(
            "it has more than {MOST_ENTRIES} entries, the limit"
        ))
        .help(by_hand));
    }
    let allowed = packed
        .saturating_mul(MOST_EXPANSION)
        .clamp(ALWAYS_FINE, LARGEST_TOTAL);
    let (mut entries, mut total) = (Vec::new(), 0u64);
    for index in 0..archive.len() {
        let mut file = archive
            .by_index(index)
            .map_err(|error| unreadable(&error))?;
        let written = decode(file.name_raw());
        let name = relative_name(&written)?;
        if written.ends_with(['/', '\\']) || name.as_os_str().is_empty() || is_junk(&name) {
            continue;
        }
        total = total.saturating_add(file.size());
        if total > allowed {
            let (limit, packed) = (
                units::show_rounded_size(allowed),
                units::show_rounded_size(packed),
            );
            let bomb = format!("it expands to more than {limit}, the limit for a zip of {packed}");
            return Err(Diagnostic::new(bomb).help(by_hand));
        }
        let mut entry = Entry {
            index,
            name,
            size: file.size(),
            link: None,
        };
        if file.is_symlink() {
            let mut target = Vec::new();
            file.by_ref()
                .take(LONGEST_LINK)
                .read_to_end(&mut target)
                .map_err(|error| unreadable(&error))?;
            entry.link = Some(PathBuf::from(decode(&target)));
        }
        entries.push(entry);
    }
    if entries.is_empty() {
        return Err(Diagnostic::new("it holds no files"));
    }
    Ok(entries)
}

/// Windows in China writes names in GBK, and no flag says so.
fn decode(name: &[u8]) -> String {
    str::from_utf8(name).map_or_else(
        |_| encoding_rs::GBK.decode(name).0.into_owned(),
        str::to_owned,
    )
}

fn relative_name(written: &str) -> Result<PathBuf, Diagnostic> {
    let parts: Vec<&str> = written
        .split(['/', '\\'])
        .filter(|part| !["", "."].contains(part))
        .collect();
    let fault = match () {
        () if written.starts_with(['/', '\\']) || parts.contains(&"..") => "leads out of the zip",
        () if parts.len() > DEEPEST => "lies more than 32 folders deep, the limit",
        () => return Ok(parts.iter().collect()),
    };
    let entry = printable::head(written.as_bytes(), 200);
    Err(Diagnostic::new(format!("the entry `{entry}` {fault}"))
        .help("pack it again from inside its folder"))
}

fn is_junk(name: &Path) -> bool {
    name.iter().any(walk::is_junk)
}

fn extract(
    archive: &mut ZipArchive<BufReader<File>>,
    entries: &[Entry],
    content: &Path,
) -> Result<(), Diagnostic> {
    let about = |entry: &Entry, fault: Diagnostic| {
        fault.within(format!("the entry `{}`", entry.name.display()))
    };
    // Every folder and file is made before any link, so nothing is written through one.
    for entry in entries {
        let path = content.join(&entry.name);
        fs::create_dir_all(path.parent().unwrap_or(content))
            .map_err(|error| about(entry, unwritable(&error)))?;
        if entry.link.is_none() {
            let mut file =
                File::create_new(&path).map_err(|error| about(entry, unwritable(&error)))?;
            let packed = archive
                .by_index(entry.index)
                .map_err(|error| about(entry, unreadable(&error)))?;
            let copied = io::copy(&mut packed.take(entry.size + 1), &mut file);
            if copied.map_err(|error| about(entry, unreadable(&error)))? != entry.size {
                return Err(about(
                    entry,
                    unreadable(&"it is not of the size that it declares"),
                ));
            }
        }
    }
    let links = || {
        entries
            .iter()
            .filter_map(|entry| Some((entry, entry.link.as_ref()?)))
    };
    for (entry, target) in links() {
        let made = std::os::unix::fs::symlink(target, content.join(&entry.name));
        made.map_err(|error| about(entry, unwritable(&error)))?;
    }
    let real = content.canonicalize().map_err(|error| unwritable(&error))?;
    for (entry, target) in links() {
        if !content
            .join(&entry.name)
            .canonicalize()
            .is_ok_and(|end| end.starts_with(&real))
        {
            let outside = Diagnostic::new(format!(
                "it is a link to {}, which is not in the zip",
                target.display()
            ));
            return Err(about(entry, outside.help("pack the file itself")));
        }
    }
    Ok(())
}

/// The folders that every entry lies in.
fn wrapping(entries: &[Entry]) -> PathBuf {
    let mut common = entries[0].name.parent().unwrap_or(Path::new("")).to_owned();
    for entry in entries {
        while !entry.name.starts_with(&common) && common.pop() {}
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
            Diagnostic::new("another entry has its name").help("pack it again")
        }
        _ => Diagnostic::new(format!(
            "cannot unpack it into {}: {error}",
            std::env::temp_dir().display()
        )),
    }
}
