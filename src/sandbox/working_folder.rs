//! The judge's access to a run's working folder. It is used only while no program is running there.

use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Component, Path, PathBuf};

use super::data::anonymous_file;
use super::protocol::NAMES_SHOWN;
use super::{Captured, Data};

/// Each large collected file holds a descriptor, so their number is limited.
const MAX_COLLECTED: usize = 128;

pub(super) struct WorkingFolder {
    /// It goes through `_handle`, since the folder may be mounted only in the spawner's namespace.
    path: PathBuf,
    _handle: OwnedFd,
}

impl WorkingFolder {
    pub fn new(handle: OwnedFd) -> Self {
        Self {
            path: format!("/proc/self/fd/{}/.", handle.as_raw_fd()).into(),
            _handle: handle,
        }
    }

    pub fn add(&self, name: &str, data: Data) -> io::Result<()> {
        let mut parts = Path::new(name).components();
        if !parts.all(|part| matches!(part, Component::Normal(_))) {
            return Err(io::Error::other(format!(
                "`{name}` is outside the working folder"
            )));
        }
        let (folders, file) = name.rsplit_once('/').unwrap_or(("", name));
        if !folders.is_empty() {
            fs::create_dir_all(self.path.join(folders))?;
        }
        if !file.is_empty() {
            data.write_to(&File::create(self.path.join(name))?)?;
        }
        Ok(())
    }

    /// Returns `None` unless `name` is a regular file with no symbolic link in its path.
    fn open(&self, name: &Path) -> io::Result<Option<File>> {
        match self.open_regular(name) {
            Err(error) if is_caused_by_program(&error) => Ok(None),
            opened => opened,
        }
    }

    fn open_regular(&self, name: &Path) -> io::Result<Option<File>> {
        let mut path = self.path.clone();
        let mut is_file = false;
        for part in name.components() {
            let Component::Normal(part) = part else {
                return Ok(None);
            };
            path.push(part);
            let metadata = path.symlink_metadata()?;
            if metadata.is_symlink() {
                return Ok(None);
            }
            is_file = metadata.is_file();
        }
        if !is_file {
            return Ok(None);
        }
        let mut options = File::options();
        options.read(true).custom_flags(libc::O_NOFOLLOW);
        options.open(path).map(Some)
    }

    pub fn collect(&self, name: &str) -> io::Result<Option<Captured>> {
        let Some(mut file) = self.open(Path::new(name))? else {
            return Ok(None);
        };
        let mut copy = anonymous_file()?;
        let len = io::copy(&mut file, &mut copy)?;
        Captured::from_file(copy, len).map(Some)
    }

    pub fn collect_under(&self, folder: &str) -> io::Result<Vec<(String, Captured)>> {
        let names = self
            .files()?
            .into_iter()
            .filter_map(|name| name.into_os_string().into_string().ok());
        let inside = names.filter(|name| name.starts_with(folder));
        let mut collected = Vec::new();
        for name in inside.take(MAX_COLLECTED) {
            if let Some(file) = self.collect(&name)? {
                collected.push((name, file));
            }
        }
        Ok(collected)
    }

    /// The regular files, by relative name.
    fn files(&self) -> io::Result<Vec<PathBuf>> {
        let walk = walkdir::WalkDir::new(&self.path).max_depth(32);
        let mut names = Vec::new();
        for entry in walk.sort_by_file_name() {
            match entry {
                Ok(entry) if entry.file_type().is_file() => {
                    names.extend(entry.path().strip_prefix(&self.path).map(Path::to_owned));
                }
                Err(error) if !error.io_error().is_some_and(is_caused_by_program) => {
                    return Err(error.into());
                }
                Ok(_) | Err(_) => {}
            }
        }
        Ok(names)
    }

    pub fn some_names(&self, wanted: impl Fn(&str) -> bool) -> io::Result<Vec<String>> {
        let files = self.files()?;
        let names = files.iter().map(|name| name.to_string_lossy().into_owned());
        Ok(names
            .filter(|name| wanted(name))
            .take(NAMES_SHOWN)
            .collect())
    }

    pub fn copy_out(&self, wanted: impl Fn(&Path) -> bool, to: &Path) -> io::Result<()> {
        for name in self.files()?.into_iter().filter(|name| wanted(name)) {
            let Some(mut file) = self.open(&name)? else {
                continue;
            };
            let target = to.join(name);
            fs::create_dir_all(target.parent().unwrap_or(to))?;
            let mut copy = File::options()
                .write(true)
                .create_new(true)
                .mode(0o755)
                .open(target)?;
            io::copy(&mut file, &mut copy)?;
        }
        Ok(())
    }
}

/// Any other error, such as a lack of file descriptors, must not pass for a missing file.
fn is_caused_by_program(error: &io::Error) -> bool {
    matches!(
        error.raw_os_error(),
        Some(libc::ENOENT | libc::ENOTDIR | libc::EACCES | libc::ELOOP | libc::ENAMETOOLONG)
    )
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn nothing_is_collected_through_a_link() {
        let inside = tempfile::tempdir().unwrap();
        let outside = tempfile::tempdir().unwrap();
        fs::write(outside.path().join("answer"), "42").unwrap();
        symlink(outside.path(), inside.path().join("folder")).unwrap();
        symlink(outside.path().join("answer"), inside.path().join("file")).unwrap();
        let folder = WorkingFolder::new(File::open(inside.path()).unwrap().into());
        folder.add("feedback/score.txt", Data::Bytes(b"1")).unwrap();

        let score = folder.collect("feedback/score.txt").unwrap().unwrap();
        assert_eq!(score.to_vec().unwrap(), b"1");
        for name in ["folder/answer", "file", "feedback", "../answer"] {
            assert!(folder.collect(name).unwrap().is_none(), "{name}");
        }
        assert_eq!(folder.some_names(|_| true).unwrap(), ["feedback/score.txt"]);
        assert!(folder.add("../escape", Data::Bytes(b"")).is_err());
    }
}
