//! The files in `/proc/self` that a program may read in the `landlock` tier.
//!
//! Runtimes find the size of their stack and their memory use there. Without `maps`, Python 3.14
//! assumes a small stack. The rest of the folder stays closed, since it describes the machine's
//! mounts and network connections.

use std::ffi::CStr;
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};

use rustix::fs::{CWD, Mode, OFlags, openat};
use rustix::process::Pid;

/// The sanitizers read their options from `environ`.
const NAMES: [&CStr; 5] = [c"environ", c"maps", c"stat", c"statm", c"status"];
const PATH_ONLY: OFlags = OFlags::PATH.union(OFlags::CLOEXEC);
// These names and values are those of `linux/landlock.h`.
const LANDLOCK_RULE_PATH_BENEATH: libc::c_int = 1;
const LANDLOCK_ACCESS_FS_READ_FILE: u64 = 1 << 2;

#[repr(C, packed)]
struct PathBeneath {
    allowed_access: u64,
    parent_fd: i32,
}

/// Adds the caller's own files to `ruleset`. It allocates nothing, so a child may call it.
///
/// A rule belongs to one process's file, so it gives nothing to a later run with the same ruleset.
pub(super) fn allow(ruleset: BorrowedFd) -> rustix::io::Result<()> {
    let folder = match openat(CWD, c"/proc/self", PATH_ONLY, Mode::empty()) {
        Err(rustix::io::Errno::NOENT) => return Ok(()),
        folder => folder?,
    };
    for name in NAMES {
        let file = openat(&folder, name, PATH_ONLY, Mode::empty())?;
        let rule = PathBeneath {
            allowed_access: LANDLOCK_ACCESS_FS_READ_FILE,
            parent_fd: file.as_raw_fd(),
        };
        // SAFETY: the call only reads `rule`, which has the layout that the kernel expects.
        let result = unsafe {
            libc::syscall(
                libc::SYS_landlock_add_rule,
                ruleset.as_raw_fd(),
                LANDLOCK_RULE_PATH_BENEATH,
                &raw const rule,
                0,
            )
        };
        if result != 0 {
            let error = std::io::Error::last_os_error();
            return Err(rustix::io::Errno::from_io_error(&error).unwrap_or(rustix::io::Errno::IO));
        }
    }
    Ok(())
}

/// When memory is short, the kernel forgets a file in `/proc` that nobody holds, and its rule then
/// matches nothing.
pub(super) fn hold(pid: Pid) -> Vec<OwnedFd> {
    let Ok(folder) = openat(CWD, format!("/proc/{pid}"), PATH_ONLY, Mode::empty()) else {
        return Vec::new();
    };
    NAMES
        .iter()
        .filter_map(|name| openat(&folder, *name, PATH_ONLY, Mode::empty()).ok())
        .collect()
}
