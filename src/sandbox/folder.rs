//! The judge's way into a run's working folder, used only while no program is in it.

use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Component, Path, PathBuf};

use super::data::nameless_file;
use super::{Captured, Data};

const NAMES_SHOWN: usize = 5;
/// Each large file that is brought back holds a descriptor.
const MOST_KEPT: usize = 128;

pub(super) struct Folder {
    /// Leads through `_handle`, since the folder may be mounted in the spawner's namespace alone.
    path: PathBuf,
    _handle: OwnedFd,
}

impl Folder {
    pub fn new(handle: OwnedFd) -> Self {
        Self {
            path: format!("/proc/self/fd/{}/.", handle.as_raw_fd()).into(),
            _handle: handle,
        }
    }

    pub fn place(&self, name: &str, data: Data) -> io::Result<()> {
        if !Path::new(name)
            .components()
            .all(|part| matches!(part, Component::Normal(_)))
        {
            return Err(io::Error::other(format!(
                "`{name}` leads out of the working folder"
            )));
        }
        let (folders, file) = name.rsplit_once('/').unwrap_or(("", name));
        if !folders.is_empty() {
            fs::create_dir_all(self.path.join(folders))?;
        }
        if file.is_empty() {
            Ok(())
        } else {
            data.write_to(&File::create(self.path.join(name))?)
        }
    }

    /// `None` unless `name` is a regular file that is reached through no link.
    fn open(&self, name: &Path) -> Option<File> {
        let (mut path, mut is_file) = (self.path.clone(), false);
        for part in name.components() {
            let Component::Normal(part) = part else {
                return None;
            };
            path.push(part);
            is_file = path
                .symlink_metadata()
                .ok()
                .filter(|about| !about.is_symlink())?
                .is_file();
        }
        is_file.then(|| {
            File::options()
                .read(true)
                .custom_flags(libc::O_NOFOLLOW)
                .open(path)
                .ok()
        })?
    }

    pub fn collect(&self, name: &str) -> io::Result<Option<Captured>> {
        let Some(mut file) = self.open(Path::new(name)) else {
            return Ok(None);
        };
        let mut copy = nameless_file()?;
        let len = io::copy(&mut file, &mut copy)?;
        Captured::keep(copy, len).map(Some)
    }

    pub fn collect_under(&self, folder: &str) -> io::Result<Vec<(String, Captured)>> {
        let names = self
            .files()
            .filter_map(|name| name.into_os_string().into_string().ok());
        let wanted = names
            .filter(|name| name.starts_with(folder))
            .take(MOST_KEPT);
        wanted
            .filter_map(|name| {
                self.collect(&name)
                    .map(|file| file.map(|file| (name, file)))
                    .transpose()
            })
            .collect()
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
            entry
                .path()
                .strip_prefix(&self.path)
                .ok()
                .map(Path::to_owned)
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
            io::copy(
                &mut file,
                &mut File::options()
                    .write(true)
                    .create_new(true)
                    .mode(0o755)
                    .open(target)?,
            )?;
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
        let (inside, outside) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        fs::write(outside.path().join("answer"), "42").unwrap();
        symlink(outside.path(), inside.path().join("folder")).unwrap();
        symlink(outside.path().join("answer"), inside.path().join("file")).unwrap();
        let folder = Folder::new(File::open(inside.path()).unwrap().into());
        folder
            .place("feedback/score.txt", Data::Bytes(b"1"))
            .unwrap();

        assert_eq!(
            folder
                .collect("feedback/score.txt")
                .unwrap()
                .unwrap()
                .to_vec()
                .unwrap(),
            b"1"
        );
        for name in ["folder/answer", "file", "feedback", "../answer"] {
            assert!(folder.collect(name).unwrap().is_none(), "{name}");
        }
        assert_eq!(folder.some_names(|_| true), ["feedback/score.txt"]);
        assert!(folder.place("../escape", Data::Bytes(b"")).is_err());
    }
}
