//! A run's working folder.

use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rustix::mount::{MountFlags, UnmountFlags, mount, unmount};

use super::Step;
use crate::base::units::MIB;
use crate::sandbox::protocol::MOST_ENTRIES;

pub(super) struct Scratch {
    path: PathBuf,
    handle: File,
    is_mounted: bool,
    pub quota: u64,
    fresh: Marks,
}

/// Whatever of an empty folder a program can change and the next could read.
type Marks = [i64; 4];

impl Scratch {
    /// A file system of its own, a little larger than `quota` so that passing the quota can be seen.
    pub fn mount(path: PathBuf, quota: u64) -> io::Result<Self> {
        let options = format!(
            "mode=700,huge=never,size={},nr_inodes={}",
            quota + MIB,
            MOST_ENTRIES + 8
        );
        let flags = MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOATIME;
        let attempt = |options: String| {
            mount(
                "tmpfs",
                &path,
                "tmpfs",
                flags,
                std::ffi::CString::new(options).ok().as_deref(),
            )
        };
        // A kernel with no huge pages does not know the option.
        attempt(options.clone())
            .or_else(|_| attempt(options.replace("huge=never,", "")))
            .step("mount a tmpfs")?;
        Self::new(path, true, quota)
    }

    pub fn make(path: PathBuf, quota: u64) -> io::Result<Self> {
        fs::create_dir(&path).step(format_args!("make {}", path.display()))?;
        Self::new(path, false, quota)
    }

    fn new(path: PathBuf, is_mounted: bool, quota: u64) -> io::Result<Self> {
        let handle = File::open(&path)?;
        Ok(Self {
            fresh: marks(&handle)?,
            path,
            handle,
            is_mounted,
            quota,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Most programs make no file, and their folder can serve again.
    pub fn is_untouched(&self) -> bool {
        // The size of a tmpfs folder counts its entries. Elsewhere the clock may be too coarse to show a new one.
        marks(&self.handle).is_ok_and(|now| now == self.fresh)
            && (self.is_mounted
                || fs::read_dir(&self.path).is_ok_and(|mut entries| entries.next().is_none()))
    }

    /// A folder too deep to be looked into counts as over the quota, since it could hold anything.
    pub fn is_over_quota(&self) -> bool {
        if self.is_mounted {
            return rustix::fs::fstatvfs(&self.handle).is_ok_and(|usage| {
                (usage.f_blocks - usage.f_bfree) * usage.f_frsize > self.quota
                    || usage.f_files - usage.f_ffree > MOST_ENTRIES
            });
        }
        let (mut bytes, mut entries, mut pending) = (0, 0, vec![self.path.clone()]);
        while let Some(folder) = pending.pop() {
            let listing = match fs::read_dir(&folder) {
                Ok(listing) => listing,
                Err(error) if error.raw_os_error() == Some(libc::ENAMETOOLONG) => return true,
                Err(_) => continue,
            };
            for (about, entry) in listing
                .flatten()
                .filter_map(|entry| Some((entry.metadata().ok()?, entry)))
            {
                (bytes, entries) = (
                    bytes + if about.is_dir() { 0 } else { about.len() },
                    entries + 1,
                );
                if bytes > self.quota || entries > MOST_ENTRIES {
                    return true;
                }
                if about.is_dir() {
                    let _ = open_up(&entry.path());
                    pending.push(entry.path());
                }
            }
        }
        false
    }

    pub fn discard(self) -> io::Result<()> {
        if self.is_mounted {
            Ok(unmount(&self.path, UnmountFlags::DETACH)?)
        } else {
            remove(&self.path)
        }
        .step("clear the working folder")
    }
}

impl AsFd for Scratch {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.handle.as_fd()
    }
}

fn marks(folder: &File) -> io::Result<Marks> {
    folder.metadata().map(|about| {
        [
            about.ctime(),
            about.ctime_nsec(),
            about.len() as i64,
            about.nlink() as i64,
        ]
    })
}

/// A program may make a folder that its own user cannot list.
fn open_up(folder: &Path) -> io::Result<()> {
    fs::set_permissions(folder, fs::Permissions::from_mode(0o700))
}

/// Removes a tree of any depth and any permissions, by lifting each folder to the top before emptying it.
pub(super) fn remove(top: &Path) -> io::Result<()> {
    let (mut pending, mut lifted) = (vec![top.to_owned()], 0u64);
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(&folder)? {
            let entry = entry?;
            let mut path = entry.path();
            if !entry.file_type()?.is_dir() {
                fs::remove_file(path)?;
                continue;
            }
            open_up(&path)?;
            if folder != top {
                let mut names = (lifted..).map(|number| (number, top.join(number.to_string())));
                let (number, free) = names
                    .find(|(_, name)| name.symlink_metadata().is_err())
                    .unwrap_or_default();
                fs::rename(&path, &free)?;
                (lifted, path) = (number + 1, free);
            }
            pending.push(path);
        }
        if folder != top {
            fs::remove_dir(folder)?;
        }
    }
    fs::remove_dir(top)
}

#[cfg(test)]
mod tests {
    use rustix::fs::{Mode, OFlags, mkdirat, openat};

    use super::*;

    #[test]
    fn a_tree_deeper_than_any_path_is_removed() {
        let home = tempfile::tempdir().unwrap();
        let scratch = Scratch::make(home.path().join("box"), MIB).unwrap();
        assert!(scratch.is_untouched() && !scratch.is_over_quota());
        let mut folder = scratch.as_fd().try_clone_to_owned().unwrap();
        for _ in 0..2500 {
            mkdirat(&folder, "0", Mode::RWXU).unwrap();
            folder = openat(&folder, "0", OFlags::DIRECTORY, Mode::empty()).unwrap();
        }
        mkdirat(&folder, "closed", Mode::empty()).unwrap();
        assert!(!scratch.is_untouched());
        scratch.discard().unwrap();
        assert_eq!(fs::read_dir(home.path()).unwrap().count(), 0);
    }
}
