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
    fn open(&self, name: &Path) -> Option<File> {
        let mut path = self.path.clone();
        let mut is_file = false;
        for part in name.components() {
            let Component::Normal(part) = part else {
                return None;
            };
            path.push(part);
            let metadata = path.symlink_metadata().ok()?;
            if metadata.is_symlink() {
                return None;
            }
            is_file = metadata.is_file();
        }
        if !is_file {
            return None;
        }
        File::options()
            .read(true)
            .custom_flags(libc::O_NOFOLLOW)
            .open(path)
            .ok()
    }

    pub fn collect(&self, name: &str) -> io::Result<Option<Captured>> {
        let Some(mut file) = self.open(Path::new(name)) else {
            return Ok(None);
        };
        let mut copy = anonymous_file()?;
        let len = io::copy(&mut file, &mut copy)?;
        Captured::from_file(copy, len).map(Some)
    }

    pub fn collect_under(&self, folder: &str) -> io::Result<Vec<(String, Captured)>> {
        let names = self
            .files()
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
    fn files(&self) -> impl Iterator<Item = PathBuf> {
        let entries = walkdir::WalkDir::new(&self.path)
            .max_depth(32)
            .sort_by_file_name()
            .into_iter()
            .flatten();
        let files = entries.filter(|entry| entry.file_type().is_file());
        files.filter_map(|entry| {
            let name = entry.path().strip_prefix(&self.path).ok()?;
            Some(name.to_owned())
        })
    }

    pub fn some_names(&self, wanted: impl Fn(&str) -> bool) -> Vec<String> {
        let names = self.files().map(|name| name.to_string_lossy().into_owned());
        names
            .filter(|name| wanted(name))
            .take(NAMES_SHOWN)
            .collect()
    }

    pub fn copy_out(&self, wanted: impl Fn(&Path) -> bool, to: &Path) -> io::Result<()> {
        for name in self.files().filter(|name| wanted(name)) {
            let Some(mut file) = self.open(&name) else {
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
        assert_eq!(folder.some_names(|_| true), ["feedback/score.txt"]);
        assert!(folder.add("../escape", Data::Bytes(b"")).is_err());
    }
}
