//! The spawner's side of a run's working folder: making it, measuring it and removing it.

use std::ffi::CString;
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rustix::mount::{MountFlags, UnmountFlags, mount, unmount};

use super::error::NamedStep;
use crate::base::units::MIB;
use crate::sandbox::protocol::{MAX_ENTRIES, NAMES_SHOWN};

pub(super) struct Scratch {
    path: PathBuf,
    handle: File,
    is_mounted: bool,
    pub quota: u64,
    when_new: FolderState,
}

/// What one program can change about an empty folder, and the next program could read.
#[derive(PartialEq)]
struct FolderState {
    ctime: i64,
    ctime_nanos: i64,
    size: u64,
    links: u64,
}

impl FolderState {
    fn of(folder: &File) -> io::Result<Self> {
        let metadata = folder.metadata()?;
        Ok(Self {
            ctime: metadata.ctime(),
            ctime_nanos: metadata.ctime_nsec(),
            size: metadata.len(),
            links: metadata.nlink(),
        })
    }
}

impl Scratch {
    /// Mounts a tmpfs. It is a little larger than `quota`, so that exceeding the quota can be seen.
    pub fn mount(path: PathBuf, quota: u64) -> io::Result<Self> {
        let options = format!(
            "mode=700,huge=never,size={},nr_inodes={}",
            quota + MIB,
            MAX_ENTRIES + 8
        );
        if mount_tmpfs(&path, &options).is_err() {
            // A kernel without huge pages does not know that option.
            mount_tmpfs(&path, &options.replace("huge=never,", "")).step("mount a tmpfs")?;
        }
        Self::new(path, true, quota)
    }

    pub fn make(path: PathBuf, quota: u64) -> io::Result<Self> {
        fs::create_dir(&path).step(format_args!("make {}", path.display()))?;
        Self::new(path, false, quota)
    }

    fn new(path: PathBuf, is_mounted: bool, quota: u64) -> io::Result<Self> {
        let handle = File::open(&path)?;
        Ok(Self {
            when_new: FolderState::of(&handle)?,
            path,
            handle,
            is_mounted,
            quota,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_mounted(&self) -> bool {
        self.is_mounted
    }

    /// Most programs make no file, and their folder can be used again.
    pub fn is_untouched(&self) -> bool {
        let is_unchanged = FolderState::of(&self.handle).is_ok_and(|now| now == self.when_new);
        // The size of a tmpfs folder counts its entries. On other file systems the clock may be too
        // coarse to show a new entry, so the folder is listed.
        is_unchanged && (self.is_mounted || is_empty(&self.path))
    }

    pub fn some_names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.path).into_iter().flatten().flatten();
        let mut names: Vec<String> = entries
            .map(|entry| entry.file_name().to_string_lossy().into_owned())
            // Runtimes keep their own caches under hidden names.
            .filter(|name| !name.starts_with('.'))
            .take(NAMES_SHOWN)
            .collect();
        names.sort();
        names
    }

    pub fn has_too_many_entries(&self) -> bool {
        let mut entries = walkdir::WalkDir::new(&self.path).into_iter();
        entries.nth(MAX_ENTRIES as usize).is_some()
    }

    pub fn is_over_quota(&self) -> bool {
        if self.is_mounted {
            self.is_tmpfs_over_quota()
        } else {
            self.is_tree_over_quota()
        }
    }

    fn is_tmpfs_over_quota(&self) -> bool {
        let Ok(usage) = rustix::fs::fstatvfs(&self.handle) else {
            return false;
        };
        let bytes = (usage.f_blocks - usage.f_bfree) * usage.f_frsize;
        let entries = usage.f_files - usage.f_ffree;
        bytes > self.quota || entries > MAX_ENTRIES
    }

    /// A folder that is too deep to list counts as over the quota, since it could hold anything.
    fn is_tree_over_quota(&self) -> bool {
        let mut bytes = 0;
        let mut entries = 0;
        let mut pending = vec![self.path.clone()];
        while let Some(folder) = pending.pop() {
            let listing = match fs::read_dir(&folder) {
                Ok(listing) => listing,
                Err(error) if error.raw_os_error() == Some(libc::ENAMETOOLONG) => return true,
                Err(_) => continue,
            };
            for entry in listing.flatten() {
                let Ok(metadata) = entry.metadata() else {
                    continue;
                };
                entries += 1;
                if metadata.is_dir() {
                    let _ = make_listable(&entry.path());
                    pending.push(entry.path());
                } else {
                    bytes += metadata.len();
                }
                if bytes > self.quota || entries > MAX_ENTRIES {
                    return true;
                }
            }
        }
        false
    }

    pub fn discard(self) -> io::Result<()> {
        let removed = if self.is_mounted {
            unmount(&self.path, UnmountFlags::DETACH).map_err(io::Error::from)
        } else {
            remove(&self.path)
        };
        removed.step("clear the working folder")
    }
}

impl AsFd for Scratch {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.handle.as_fd()
    }
}

fn mount_tmpfs(path: &Path, options: &str) -> rustix::io::Result<()> {
    let flags = MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOATIME;
    let options = CString::new(options).ok();
    mount("tmpfs", path, "tmpfs", flags, options.as_deref())
}

fn is_empty(folder: &Path) -> bool {
    fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none())
}

/// A program may make a folder that its own user cannot list.
fn make_listable(folder: &Path) -> io::Result<()> {
    fs::set_permissions(folder, fs::Permissions::from_mode(0o700))
}

/// Removes a tree of any depth and with any permissions. Each folder is moved to the top before it
/// is emptied, so that no path grows too long.
pub(super) fn remove(top: &Path) -> io::Result<()> {
    let mut pending = vec![top.to_owned()];
    let mut next_number = 0;
    while let Some(folder) = pending.pop() {
        for entry in fs::read_dir(&folder)? {
            let entry = entry?;
            let mut path = entry.path();
            if !entry.file_type()?.is_dir() {
                fs::remove_file(path)?;
                continue;
            }
            make_listable(&path)?;
            if folder != top {
                let moved = unused_name(top, &mut next_number);
                fs::rename(&path, &moved)?;
                path = moved;
            }
            pending.push(path);
        }
        if folder != top {
            fs::remove_dir(folder)?;
        }
    }
    fs::remove_dir(top)
}

fn unused_name(folder: &Path, next_number: &mut u64) -> PathBuf {
    loop {
        let name = folder.join(next_number.to_string());
        *next_number += 1;
        if name.symlink_metadata().is_err() {
            return name;
        }
    }
}

#[cfg(test)]
mod tests {
    use rustix::fs::{Mode, OFlags, mkdirat, openat};

    use super::*;

    #[test]
    fn a_tree_deeper_than_any_path_is_removed() {
        let home = tempfile::tempdir().unwrap();
        let scratch = Scratch::make(home.path().join("box"), MIB).unwrap();
        assert!(scratch.is_untouched());
        assert!(!scratch.is_over_quota());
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
