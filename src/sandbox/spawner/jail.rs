//! The root folder of the `namespaces` tier. It holds only the readable paths, mounted read-only.

use std::fs::{self, File};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use rustix::mount::{MountFlags, mount, mount_bind, mount_bind_recursive};

use super::error::{NamedStep, checked};
use crate::sandbox::view::{NULL_DEVICE, ResolvedPath, hidden_in, outermost};

/// The working folder, as a program sees it.
pub(super) const SCRATCH: &str = "/box";

const LINKS: [(&str, &str); 4] = [
    ("/dev/fd", "/proc/self/fd"),
    ("/dev/stdin", "/proc/self/fd/0"),
    ("/dev/stdout", "/proc/self/fd/1"),
    ("/dev/stderr", "/proc/self/fd/2"),
];

/// Converts a path as the program sees it to the path that the spawner uses.
pub(super) fn inside(root: &Path, path: impl AsRef<Path>) -> PathBuf {
    root.join(path.as_ref().strip_prefix("/").unwrap_or(path.as_ref()))
}

pub(super) fn build(root: &Path, resolved: &[ResolvedPath], hidden: &[PathBuf]) -> io::Result<()> {
    mount_empty(root)?;
    for path in outermost(resolved, hidden) {
        bind(root, &path).step(format_args!("mount {}", path.display()))?;
        for secret in hidden_in(&path, hidden) {
            mask(&inside(root, secret)).step(format_args!("hide {}", secret.display()))?;
        }
    }
    bind(root, Path::new("/proc")).step("mount /proc")?;
    fs::create_dir_all(inside(root, SCRATCH))?;
    // Only the root stays writable, so that no link is written into the machine's own folders.
    make_all_read_only(root)?;
    set_mount_attributes(root, 0, 0, libc::MOUNT_ATTR_RDONLY)?;
    // A link that cannot be made lies in a mounted folder, which has that link already.
    for path in resolved.iter().filter(|path| path.named != path.real) {
        let _ = link(root, &path.named, &path.real);
    }
    for (name, target) in LINKS {
        let _ = link(root, Path::new(name), Path::new(target));
    }
    make_all_read_only(root)
}

fn mount_empty(folder: &Path) -> io::Result<()> {
    let flags = MountFlags::NOSUID | MountFlags::NODEV;
    mount("tmpfs", folder, "tmpfs", flags, c"mode=755").step("mount a tmpfs")
}

fn bind(root: &Path, path: &Path) -> io::Result<()> {
    let target = inside(root, path);
    if path.is_dir() {
        fs::create_dir_all(&target)?;
    } else if !target.exists() {
        fs::create_dir_all(target.parent().unwrap_or(root))?;
        File::create(&target)?;
    }
    Ok(mount_bind_recursive(path, target)?)
}

fn mask(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Ok(metadata) if metadata.is_dir() => mount_empty(path),
        Ok(_) => Ok(mount_bind(NULL_DEVICE, path)?),
        // It is gone, or inside another that is masked.
        Err(_) => Ok(()),
    }
}

fn link(root: &Path, name: &Path, target: &Path) -> io::Result<()> {
    // The spawner would follow a link in this path out of the root, to the machine's own folders.
    let mut folders = name.ancestors();
    if folders.any(|folder| inside(root, folder).is_symlink()) {
        return Ok(());
    }
    let name = inside(root, name);
    fs::create_dir_all(name.parent().unwrap_or(root))?;
    symlink(target, name)
}

/// Makes the mount at `root` and every mount under it read-only.
fn make_all_read_only(root: &Path) -> io::Result<()> {
    let attributes = libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID;
    set_mount_attributes(root, libc::AT_RECURSIVE, attributes, 0)
}

fn set_mount_attributes(root: &Path, flags: libc::c_int, set: u64, clear: u64) -> io::Result<()> {
    let folder = File::open(root)?;
    let change = libc::mount_attr {
        attr_set: set,
        attr_clr: clear,
        propagation: 0,
        userns_fd: 0,
    };
    // SAFETY: the path and the structure outlive the call, and the size is that of the structure.
    let result = unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            folder.as_raw_fd(),
            c"".as_ptr(),
            flags | libc::AT_EMPTY_PATH,
            &change,
            size_of_val(&change),
        )
    };
    checked(result).step("make mounts read-only (this needs Linux 5.12)")?;
    Ok(())
}
