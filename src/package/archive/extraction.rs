//! Writes the entries of an archive into a folder, and nowhere else.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::{blame, unreadable, unwritable};
use crate::base::diagnostic::Diagnostic;

/// In bytes. Linux takes no longer path.
pub(super) const LONGEST_LINK: usize = 4096;

pub(super) struct Extraction<'a> {
    content: &'a Path,
    /// Each symbolic link's name and target. They are made last, so nothing is written through one.
    links: Vec<(PathBuf, PathBuf)>,
}

impl<'a> Extraction<'a> {
    pub fn new(content: &'a Path) -> Self {
        Self {
            content,
            links: Vec::new(),
        }
    }

    /// Makes the folders above `name`, and returns its path.
    fn prepare(&self, name: &Path) -> Result<PathBuf, Diagnostic> {
        let path = self.content.join(name);
        fs::create_dir_all(path.parent().unwrap_or(self.content))
            .map_err(|error| unwritable(&error))?;
        Ok(path)
    }

    pub fn add_file(&self, name: &Path, size: u64, bytes: impl Read) -> Result<(), Diagnostic> {
        let path = self.prepare(name)?;
        let file = File::create_new(&path).map_err(|error| unwritable(&error))?;
        if copy(bytes.take(size + 1), file)? != size {
            return Err(unreadable(
                &"its size differs from the size that the archive declares",
            ));
        }
        Ok(())
    }

    /// `original` is the name of an earlier file.
    pub fn add_hard_link(&self, name: &Path, original: &Path) -> Result<(), Diagnostic> {
        let path = self.prepare(name)?;
        let original_path = self.content.join(original);
        if !original_path.is_file() {
            return Err(leads_outside(original));
        }
        fs::hard_link(original_path, path).map_err(|error| unwritable(&error))
    }

    /// The size of the earlier file `name`, or 0 if there is none.
    pub fn size_of(&self, name: &Path) -> u64 {
        let metadata = self.content.join(name).metadata();
        metadata.map_or(0, |metadata| metadata.len())
    }

    pub fn add_link(&mut self, name: &Path, target: PathBuf) -> Result<(), Diagnostic> {
        self.prepare(name)?;
        self.links.push((name.to_owned(), target));
        Ok(())
    }

    pub fn make_links(self) -> Result<(), Diagnostic> {
        for (name, target) in &self.links {
            std::os::unix::fs::symlink(target, self.content.join(name))
                .map_err(|error| blame(name, unwritable(&error)))?;
        }
        // A link may lead through other links, so they are checked when they all exist.
        let real_content = self
            .content
            .canonicalize()
            .map_err(|error| unwritable(&error))?;
        for (name, target) in &self.links {
            let end = self.content.join(name).canonicalize();
            if !end.is_ok_and(|end| end.starts_with(&real_content)) {
                return Err(blame(name, leads_outside(target)));
            }
        }
        Ok(())
    }
}

/// Unlike `io::copy`, this tells a damaged archive from a full disk.
fn copy(mut from: impl Read, mut to: File) -> Result<u64, Diagnostic> {
    let mut buffer = [0; 32 << 10];
    let mut total = 0;
    loop {
        let count = match from.read(&mut buffer) {
            Ok(0) => return Ok(total),
            Ok(count) => count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(error) => return Err(unreadable(&error)),
        };
        to.write_all(&buffer[..count])
            .map_err(|error| unwritable(&error))?;
        total += count as u64;
    }
}

fn leads_outside(target: &Path) -> Diagnostic {
    let message = format!(
        "it is a link to {}, which is not in the archive",
        target.display()
    );
    Diagnostic::new(message).help("pack the file itself")
}
