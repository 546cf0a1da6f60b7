//! The root folder of the `namespaces` tier: the readable paths, mounted read-only, and nothing else.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use rustix::mount::{MountFlags, mount, mount_bind, mount_bind_recursive};

use super::{Step, checked};
use crate::sandbox::view::{NULL_DEVICE, hidden_in, outermost};

/// The working folder, as a program sees it.
pub(super) const SCRATCH: &str = "/box";

const LINKS: [(&str, &str); 4] = [
    ("/dev/fd", "/proc/self/fd"),
    ("/dev/stdin", "/proc/self/fd/0"),
    ("/dev/stdout", "/proc/self/fd/1"),
    ("/dev/stderr", "/proc/self/fd/2"),
];

/// Where the program's `path` is for the spawner.
pub(super) fn inside(root: &Path, path: impl AsRef<Path>) -> PathBuf {
    root.join(path.as_ref().strip_prefix("/").unwrap_or(path.as_ref()))
}

pub(super) fn build(
    root: &Path,
    resolved: &[(PathBuf, PathBuf)],
    hidden: &[PathBuf],
) -> io::Result<()> {
    mount_empty(root)?;
    for path in outermost(resolved, hidden) {
        show(root, &path).step(format_args!("mount {}", path.display()))?;
        for secret in hidden_in(&path, hidden) {
            mask(&inside(root, secret)).step(format_args!("hide {}", secret.display()))?;
        }
    }
    show(root, Path::new("/proc")).step("mount /proc")?;
    fs::create_dir_all(inside(root, SCRATCH))?;
    make_read_only(root, false)?;
    let named = resolved
        .iter()
        .filter(|(named, real)| named != real)
        .map(|(named, real)| (&**named, &**real));
    for (name, target) in
        named.chain(LINKS.map(|(name, target)| (Path::new(name), Path::new(target))))
    {
        // A name that cannot be made lies in a mounted folder, which has the link already.
        let _ = link(root, name, target);
    }
    make_read_only(root, true)
}

fn mount_empty(folder: &Path) -> io::Result<()> {
    mount(
        "tmpfs",
        folder,
        "tmpfs",
        MountFlags::NOSUID | MountFlags::NODEV,
        c"mode=755",
    )
    .step("mount a tmpfs")
}

fn show(root: &Path, path: &Path) -> io::Result<()> {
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
        Ok(about) if about.is_dir() => mount_empty(path),
        Ok(_) => Ok(mount_bind(NULL_DEVICE, path)?),
        // It is gone, or inside another that is masked.
        Err(_) => Ok(()),
    }
}

fn link(root: &Path, name: &Path, target: &Path) -> io::Result<()> {
    // Seen from here, a link on the way would lead out of the root and into the machine's own folders.
    if name
        .ancestors()
        .any(|folder| inside(root, folder).is_symlink())
    {
        return Ok(());
    }
    let name = inside(root, name);
    fs::create_dir_all(name.parent().unwrap_or(root))?;
    symlink(target, name)
}

/// Makes every mount under `root` read-only, and that of `root` too if `itself`.
fn make_read_only(root: &Path, itself: bool) -> io::Result<()> {
    let folder = File::open(root)?;
    let change = |flags: libc::c_int, attr_set: u64, attr_clr: u64| {
        let change = libc::mount_attr {
            attr_set,
            attr_clr,
            propagation: 0,
            userns_fd: 0,
        };
        let (folder, flags) = (
            std::os::fd::AsRawFd::as_raw_fd(&folder),
            flags | libc::AT_EMPTY_PATH,
        );
        // SAFETY: the path and the structure outlive the call, and the size is that of the structure.
        checked(unsafe {
            libc::syscall(
                libc::SYS_mount_setattr,
                folder,
                c"".as_ptr(),
                flags,
                &change,
                size_of_val(&change),
            )
        })
        .step("make mounts read-only (this needs Linux 5.12)")
    };
    change(
        libc::AT_RECURSIVE,
        libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID,
        0,
    )?;
    if !itself {
        change(0, 0, libc::MOUNT_ATTR_RDONLY)?;
    }
    Ok(())
}
