//! The files of a problem that is being written, which land all together or not at all.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

use super::folder;
use crate::base::diagnostic::Diagnostic;
use crate::fs::atomic;
use crate::program::Source;
use crate::testdata;

/// By name, so that their order never depends on how they were gathered.
#[derive(Default)]
pub(super) struct Bundle(BTreeMap<String, Content>);

enum Content {
    Bytes(Vec<u8>),
    /// Read only when it is written, since tests can be large.
    File {
        path: PathBuf,
        normalise: bool,
    },
}

impl Bundle {
    pub fn add(&mut self, name: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        self.0.insert(name.into(), Content::Bytes(bytes.into()));
    }

    /// With `normalise`, the copy has no BOM and no CRLF.
    pub fn copy(&mut self, name: impl Into<String>, path: &Path, normalise: bool) {
        self.0.insert(
            name.into(),
            Content::File {
                path: path.to_owned(),
                normalise,
            },
        );
    }

    pub fn has(&self, name: &str) -> bool {
        let inside = format!("{name}/");
        self.0.contains_key(name)
            || self
                .0
                .range(inside.clone()..)
                .next()
                .is_some_and(|(key, _)| key.starts_with(&inside))
    }

    /// Puts the files of `source` in `folder`.
    pub fn add_source(&mut self, folder: &str, source: Source) {
        for (name, bytes) in source.files {
            self.add(format!("{folder}/{name}"), bytes);
        }
    }

    /// Whether [`Self::add_source`] would replace nothing but headers that are the same.
    pub fn has_room(&self, folder: &str, source: &Source) -> bool {
        source.files.iter().all(
            |(name, bytes)| match self.0.get(&format!("{folder}/{name}")) {
                Some(Content::Bytes(known)) => known == bytes && *name != source.main,
                _ => !self.has(&format!("{folder}/{name}")),
            },
        )
    }

    /// `path` must be missing or an empty folder.
    pub fn write_folder(&self, path: &Path) -> Result<(), Diagnostic> {
        let write = || {
            let parent = Path::new(".").join(path.parent().unwrap_or(path));
            fs::create_dir_all(&parent)?;
            let scratch = tempfile::Builder::new()
                .prefix(".judge-")
                .tempdir_in(parent)?;
            let staged = scratch.path().join("new");
            for (name, content) in &self.0 {
                let file = staged.join(name);
                fs::create_dir_all(file.parent().unwrap_or(&staged))?;
                content.write(&mut File::create(file)?)?;
            }
            fs::rename(staged, path)
        };
        write().map_err(|error| Diagnostic::io("write", path, &error))
    }

    pub fn write_zip(&self, path: &Path) -> Result<(), Diagnostic> {
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Deflated)
            .last_modified_time(DateTime::default())
            .unix_permissions(0o644);
        let write = |file: &mut File| {
            let mut zip = ZipWriter::new(BufWriter::new(file));
            for (name, content) in &self.0 {
                zip.start_file(name, options)?;
                content.write(&mut zip)?;
            }
            zip.finish()?.flush()
        };
        atomic::write_with(path, write).map_err(|error| Diagnostic::io("write", path, &error))
    }
}

impl Content {
    fn write(&self, to: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Bytes(bytes) => to.write_all(bytes),
            Self::File { path, normalise } => {
                let content =
                    testdata::Content::load(path, *normalise).map_err(io::Error::other)?;
                let unread = |error| io::Error::other(Diagnostic::io("read", path, &error));
                io::copy(&mut testdata::open(content.data()).map_err(unread)?, to).map(drop)
            }
        }
    }
}

/// Every file under `dir` that is not hidden, with its name from there.
pub(super) fn tree(dir: &Path) -> Result<Vec<(String, PathBuf)>, Diagnostic> {
    let walk = walkdir::WalkDir::new(dir)
        .min_depth(1)
        .follow_links(true)
        .into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| !folder::is_hidden(&entry.file_name().to_string_lossy()))
    {
        let entry = entry.map_err(|error| Diagnostic::io("read", dir, &error.into()))?;
        if entry.file_type().is_file() {
            let name = entry
                .path()
                .strip_prefix(dir)
                .unwrap_or(entry.path())
                .to_string_lossy()
                .into_owned();
            files.push((name, entry.path().to_owned()));
        }
    }
    Ok(files)
}

/// `name` with each run of characters that `keep` refuses, and any in front that are no letter or digit, dropped.
pub(super) fn tidy_name(name: &str, keep: fn(char) -> bool) -> String {
    let words: Vec<&str> = name
        .split(|c| !keep(c) && !"-_.".contains(c))
        .filter(|word| !word.is_empty())
        .collect();
    let mut tidy = words.join("-").trim_matches(['-', '_', '.']).to_owned();
    while tidy.len() > 80 {
        tidy.pop();
    }
    tidy
}

/// `index`, counted from 1, with as many digits as `count` has and at least two.
pub(super) fn padded(index: usize, count: usize) -> String {
    format!(
        "{:0width$}",
        index + 1,
        width = count.to_string().len().max(2)
    )
}
