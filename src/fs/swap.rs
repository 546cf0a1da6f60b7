//! Replaces a folder that is in use with another, in one step.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use rustix::fs::{CWD, RenameFlags};

/// The sole right to replace a folder. It is held on the parent, so no lock file is left behind.
pub(crate) struct FolderLock {
    folder: PathBuf,
    _parent: File,
}

/// The next version of a folder. It lies beside the present one, unseen until it is swapped in.
pub(crate) struct NextFolder<'a> {
    lock: &'a FolderLock,
    path: PathBuf,
}

impl FolderLock {
    /// Waits for the lock, and repairs whatever a stopped swap has left.
    pub fn take(folder: &Path) -> io::Result<Self> {
        let folder = folder
            .canonicalize()
            .or_else(|_| std::path::absolute(folder))?;
        let parent = folder.parent().unwrap_or(&folder);
        fs::create_dir_all(parent)?;
        let parent = File::open(parent)?;
        parent.lock()?;
        let lock = Self {
            folder,
            _parent: parent,
        };
        let old = lock.sibling("old");
        if !lock.folder.exists() && old.exists() {
            fs::rename(&old, &lock.folder)?;
        }
        remove_if_present(&old)?;
        remove_if_present(&lock.sibling("new"))?;
        Ok(lock)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Starts the next version, which is empty.
    pub fn begin(&self) -> io::Result<NextFolder<'_>> {
        let path = self.sibling("new");
        fs::create_dir(&path)?;
        Ok(NextFolder { lock: self, path })
    }

    fn sibling(&self, role: &str) -> PathBuf {
        let name = self.folder.file_name().unwrap_or_default().display();
        self.folder.with_file_name(format!(".{name}.judge-{role}"))
    }
}

impl NextFolder<'_> {
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The folder that this one will replace.
    pub fn target(&self) -> &Path {
        self.lock.folder()
    }

    /// Puts this folder in the place of the present one, if there is one.
    pub fn swap_in(&self) -> io::Result<()> {
        let target = self.target();
        if !target.exists() {
            return fs::rename(&self.path, target);
        }
        fs::set_permissions(&self.path, fs::metadata(target)?.permissions())?;
        if rustix::fs::renameat_with(CWD, &self.path, CWD, target, RenameFlags::EXCHANGE).is_ok() {
            return Ok(());
        }
        // NFS and Windows drives under WSL cannot exchange. `FolderLock::take` repairs a stop
        // between these two renames.
        let old = self.lock.sibling("old");
        fs::rename(target, &old)?;
        fs::rename(&self.path, target)?;
        remove_if_present(&old)
    }
}

/// After a swap this removes the old folder, and otherwise the unfinished one.
impl Drop for NextFolder<'_> {
    fn drop(&mut self) {
        // What cannot be removed now is removed by the next `FolderLock::take`.
        let _ = remove_if_present(&self.path);
    }
}

fn remove_if_present(folder: &Path) -> io::Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(())
}
