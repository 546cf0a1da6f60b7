//! The Landlock rules of a run: read the view, write the working folder, signal nobody outside.

use std::error::Error;
use std::fs;
use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, AccessNet, PathBeneath, Ruleset, RulesetAttr, RulesetCreatedAttr, Scope,
};
use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;

use super::error::{NamedStep, checked};
use crate::sandbox::view::{NULL_DEVICE, hidden_in};

/// The newest rights that are handled; older kernels get those that they know.
const RIGHTS: ABI = ABI::V6;
/// The version from which signals stay inside a run.
pub(super) const SCOPES_SIGNALS: u32 = 6;

pub(crate) fn version() -> io::Result<u32> {
    const ASK_VERSION: libc::c_uint = 1;
    let call = libc::SYS_landlock_create_ruleset;
    // SAFETY: with this flag the call reads no memory.
    let abi = checked(unsafe { libc::syscall(call, 0usize, 0usize, ASK_VERSION) })?;
    Ok(abi as u32)
}

/// Landlock has no deny rules, so a folder with something hidden in it is allowed entry by entry.
pub(super) fn allow_all_but_hidden(path: PathBuf, hidden: &[PathBuf], allowed: &mut Vec<PathBuf>) {
    let secrets: Vec<PathBuf> = hidden_in(&path, hidden).cloned().collect();
    if secrets.is_empty() {
        allowed.push(path);
        return;
    }
    for entry in fs::read_dir(&path).into_iter().flatten().flatten() {
        if !secrets.contains(&entry.path())
            && entry.file_type().is_ok_and(|kind| !kind.is_symlink())
        {
            allow_all_but_hidden(entry.path(), &secrets, allowed);
        }
    }
}

pub(super) fn ruleset(readable: &[PathBuf], scratch: BorrowedFd) -> io::Result<OwnedFd> {
    let ruleset = build_ruleset(readable, scratch).step("make Landlock rules")?;
    ruleset.ok_or_else(|| io::Error::other("this kernel has no Landlock"))
}

fn build_ruleset(
    readable: &[PathBuf],
    scratch: BorrowedFd,
) -> Result<Option<OwnedFd>, Box<dyn Error>> {
    let mut rules = Ruleset::default()
        .handle_access(AccessFs::from_all(RIGHTS))?
        .handle_access(AccessNet::from_all(RIGHTS))?
        .scope(Scope::from_all(RIGHTS))?
        .create()?;
    let special_files =
        AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::MakeSock | AccessFs::MakeFifo;
    let scratch_rights = AccessFs::from_all(RIGHTS) & !special_files;
    rules = rules.add_rule(PathBeneath::new(scratch, scratch_rights))?;
    for path in readable {
        let flags = OFlags::PATH | OFlags::CLOEXEC;
        let handle = match rustix::fs::open(path, flags, Mode::empty()) {
            Err(Errno::NOENT | Errno::ACCESS) => continue,
            // Without the rule a program could not start, and would be blamed for it.
            handle => handle?,
        };
        let rights = if path == Path::new(NULL_DEVICE) {
            AccessFs::from_file(RIGHTS)
        } else {
            AccessFs::from_read(RIGHTS)
        };
        rules = rules.add_rule(PathBeneath::new(handle, rights))?;
    }
    Ok(rules.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn everything_but_the_hidden_folder_and_links_is_allowed() {
        let temporary = tempfile::tempdir().unwrap();
        let top = temporary.path();
        for folder in ["lib/python", "src/other", "src/contest/tests"] {
            fs::create_dir_all(top.join(folder)).unwrap();
        }
        std::os::unix::fs::symlink(top.join("src/contest"), top.join("shortcut")).unwrap();
        let hidden = [top.join("src/contest"), top.join("src/contest/tests")];
        let mut allowed = Vec::new();
        allow_all_but_hidden(top.to_owned(), &hidden, &mut allowed);
        allowed.sort();
        assert_eq!(allowed, [top.join("lib"), top.join("src/other")]);
    }
}
