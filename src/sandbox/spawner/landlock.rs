//! The Landlock rules of a run: read the view, write the working folder, signal nobody outside.

use std::fs;
use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, AccessNet, PathBeneath, Ruleset, RulesetAttr, RulesetCreatedAttr, Scope,
};
use rustix::fs::{Mode, OFlags};

use super::{Step, checked};
use crate::sandbox::view::{NULL_DEVICE, hidden_in};

/// The newest rights that are handled; older kernels get those that they know.
const RIGHTS: ABI = ABI::V6;
/// The version from which signals stay inside a run.
pub(super) const SCOPES_SIGNALS: u32 = 6;

pub(crate) fn version() -> io::Result<u32> {
    const ASK_VERSION: libc::c_uint = 1;
    // SAFETY: with this flag the call reads no memory.
    checked(unsafe {
        libc::syscall(
            libc::SYS_landlock_create_ruleset,
            0usize,
            0usize,
            ASK_VERSION,
        )
    })
    .map(|abi| abi as u32)
}

/// Landlock can only allow, so a folder with something hidden in it is allowed piece by piece.
pub(super) fn around(path: PathBuf, hidden: &[PathBuf], allowed: &mut Vec<PathBuf>) {
    let secrets: Vec<PathBuf> = hidden_in(&path, hidden).cloned().collect();
    if secrets.is_empty() {
        return allowed.push(path);
    }
    for entry in fs::read_dir(&path).into_iter().flatten().flatten() {
        if !secrets.contains(&entry.path())
            && entry.file_type().is_ok_and(|kind| !kind.is_symlink())
        {
            around(entry.path(), &secrets, allowed);
        }
    }
}

pub(super) fn ruleset(readable: &[PathBuf], scratch: BorrowedFd) -> io::Result<OwnedFd> {
    let special =
        AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::MakeSock | AccessFs::MakeFifo;
    let build = || {
        let mut rules = Ruleset::default()
            .handle_access(AccessFs::from_all(RIGHTS))?
            .handle_access(AccessNet::from_all(RIGHTS))?
            .scope(Scope::from_all(RIGHTS))?
            .create()?
            .add_rule(PathBeneath::new(
                scratch,
                AccessFs::from_all(RIGHTS) & !special,
            ))?;
        for path in readable {
            let Ok(handle) = rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())
            else {
                continue;
            };
            let is_null = path == Path::new(NULL_DEVICE);
            let rights = if is_null {
                AccessFs::from_file(RIGHTS)
            } else {
                AccessFs::from_read(RIGHTS)
            };
            rules = rules.add_rule(PathBeneath::new(handle, rights))?;
        }
        Ok::<Option<OwnedFd>, landlock::RulesetError>(rules.into())
    };
    build()
        .step("make Landlock rules")?
        .ok_or_else(|| io::Error::other("this kernel has no Landlock"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn everything_but_the_hidden_folder_and_links_is_allowed() {
        let top = tempfile::tempdir().unwrap();
        let path = |name: &str| top.path().join(name);
        for folder in ["lib/python", "src/other", "src/contest/tests"] {
            fs::create_dir_all(path(folder)).unwrap();
        }
        std::os::unix::fs::symlink(path("src/contest"), path("shortcut")).unwrap();
        let mut allowed = Vec::new();
        around(
            top.path().to_owned(),
            &[path("src/contest"), path("src/contest/tests")],
            &mut allowed,
        );
        allowed.sort();
        assert_eq!(allowed, [path("lib"), path("src/other")]);
    }
}
