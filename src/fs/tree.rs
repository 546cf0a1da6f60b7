//! A set of files that is gathered first, and then written whole as a folder or a zip.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

use super::fingerprint::FileStamp;
use super::{atomic, normalised};
use crate::base::diagnostic::Diagnostic;

/// Files by their names, with `/` between folders. They are written in the order of their names,
/// so the result never depends on how they were gathered.
#[derive(Default)]
pub(crate) struct FileTree(BTreeMap<String, FileContent>);

enum FileContent {
    Bytes(Vec<u8>),
    /// Read only when it is written, since tests can be large.
    Copy(SourceFile),
    /// As `Copy`, without a BOM or CRLF.
    NormalisedCopy(SourceFile),
}

/// A file to copy, as it was when it joined the tree.
struct SourceFile {
    path: PathBuf,
    stamp: Option<FileStamp>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Compression {
    /// For a file that people keep.
    Usual,
    /// For a file that is unpacked once, while someone waits.
    Fast,
}

impl FileTree {
    pub fn add(&mut self, name: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        self.0.insert(name.into(), FileContent::Bytes(bytes.into()));
    }

    pub fn copy(&mut self, name: impl Into<String>, path: &Path) {
        self.0
            .insert(name.into(), FileContent::Copy(SourceFile::new(path)));
    }

    /// The copy has no BOM and no CRLF.
    pub fn copy_normalised(&mut self, name: impl Into<String>, path: &Path) {
        self.0.insert(
            name.into(),
            FileContent::NormalisedCopy(SourceFile::new(path)),
        );
    }

    pub fn add_folder(&mut self, name: &str, files: Self) {
        for (inner, content) in files.0 {
            self.0.insert(format!("{name}/{inner}"), content);
        }
    }

    /// Whether there is a file or a folder of this name.
    pub fn has(&self, name: &str) -> bool {
        if self.0.contains_key(name) {
            return true;
        }
        let prefix = format!("{name}/");
        let next = self.0.range(prefix.clone()..).next();
        next.is_some_and(|(next_name, _)| next_name.starts_with(&prefix))
    }

    /// The bytes that were given to [`Self::add`] under this name.
    pub fn added_bytes(&self, name: &str) -> Option<&[u8]> {
        match self.0.get(name)? {
            FileContent::Bytes(bytes) => Some(bytes),
            FileContent::Copy(_) | FileContent::NormalisedCopy(_) => None,
        }
    }

    /// `path` must be missing or an empty folder.
    pub fn write_folder(&self, path: &Path) -> Result<(), Diagnostic> {
        atomic::create_folder(path, |folder| self.fill_folder(folder))
            .map_err(|error| Diagnostic::io("write", path, &error))
    }

    pub fn write_zip(&self, path: &Path) -> Result<(), Diagnostic> {
        atomic::write_with(path, |file| self.write_zip_to(file, Compression::Usual))
            .map_err(|error| Diagnostic::io("write", path, &error))
    }

    /// The same files always give the same bytes.
    pub fn write_zip_to(&self, to: impl Write + Seek, compression: Compression) -> io::Result<()> {
        let level = match compression {
            Compression::Usual => None,
            Compression::Fast => Some(1),
        };
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Deflated)
            .compression_level(level)
            .last_modified_time(DateTime::default())
            .unix_permissions(0o644);
        let mut zip = ZipWriter::new(BufWriter::new(to));
        for (name, content) in &self.0 {
            zip.start_file(name, options)?;
            content.write_to(&mut zip)?;
        }
        zip.finish()?.flush()
    }

    fn fill_folder(&self, folder: &Path) -> io::Result<()> {
        for (name, content) in &self.0 {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            content.write_to(&mut File::create(path)?)?;
        }
        Ok(())
    }
}

impl FileContent {
    fn write_to(&self, to: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Bytes(bytes) => to.write_all(bytes),
            Self::Copy(source) => {
                copy_file(&source.path, to)?;
                source.check_unchanged()
            }
            Self::NormalisedCopy(source) => {
                match normalised::read(&source.path) {
                    Ok(Some(bytes)) => to.write_all(&bytes)?,
                    Ok(None) => copy_file(&source.path, to)?,
                    Err(error) => return Err(unreadable(&source.path, &error)),
                }
                source.check_unchanged()
            }
        }
    }
}

impl SourceFile {
    fn new(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            stamp: FileStamp::of(path).ok(),
        }
    }

    /// Otherwise the tree could get one version of a test's input and another of its answer.
    fn check_unchanged(&self) -> io::Result<()> {
        if FileStamp::of(&self.path).ok() == self.stamp {
            return Ok(());
        }
        Err(io::Error::other(format!(
            "{} was changed while it was in use; run the command again",
            self.path.display()
        )))
    }
}

fn copy_file(path: &Path, to: &mut impl Write) -> io::Result<()> {
    let mut file = File::open(path).map_err(|error| unreadable(path, &error))?;
    io::copy(&mut file, to)?;
    Ok(())
}

/// Names the file that was being copied, since the caller names only the one being written.
fn unreadable(path: &Path, error: &io::Error) -> io::Error {
    io::Error::other(Diagnostic::io("read", path, error))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_changes_before_it_is_copied_stops_the_writing() {
        let scratch = tempfile::tempdir().unwrap();
        let answer = scratch.path().join("1.ans");
        fs::write(&answer, "1").unwrap();
        let mut tree = FileTree::default();
        tree.copy("1.ans", &answer);
        fs::write(&answer, "22").unwrap();
        let folder_error = tree.write_folder(&scratch.path().join("out")).unwrap_err();
        let zip_error = tree.write_zip(&scratch.path().join("out.zip")).unwrap_err();
        for error in [folder_error, zip_error] {
            assert!(error.message.contains("1.ans was changed"), "{error}");
        }
        assert_eq!(fs::read_dir(scratch.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_folder_and_a_zip_hold_the_same_files() {
        let scratch = tempfile::tempdir().unwrap();
        let saved = scratch.path().join("saved.in");
        fs::write(&saved, "\u{feff}1\r\n").unwrap();
        let mut tree = FileTree::default();
        tree.add("a/added", "text");
        tree.copy("a/b/exact", &saved);
        tree.copy_normalised("normalised", &saved);
        assert!(tree.has("a/b"));
        assert!(!tree.has("a/add"));

        let zip = scratch.path().join("tree.zip");
        tree.write_zip(&zip).unwrap();
        tree.write_folder(&scratch.path().join("folder")).unwrap();
        let mut archive = zip::ZipArchive::new(File::open(zip).unwrap()).unwrap();
        archive.extract(scratch.path().join("unpacked")).unwrap();

        for folder in ["folder", "unpacked"] {
            let folder = scratch.path().join(folder);
            assert_eq!(fs::read_to_string(folder.join("a/added")).unwrap(), "text");
            assert_eq!(
                fs::read_to_string(folder.join("a/b/exact")).unwrap(),
                "\u{feff}1\r\n"
            );
            assert_eq!(
                fs::read_to_string(folder.join("normalised")).unwrap(),
                "1\n"
            );
        }
    }
}
