//! What each tier guarantees on this machine, and how to enable a tier that does not work.

use super::Tier;
use super::spawner::landlock_version;

/// Each line completes "A submission cannot ..." or "A submission can still ...".
#[derive(Default)]
pub(crate) struct Protection {
    pub prevented: Vec<&'static str>,
    pub possible: Vec<&'static str>,
}

impl Protection {
    pub fn of(tier: Tier) -> Self {
        if tier == Tier::None {
            return Self {
                prevented: Vec::new(),
                possible: vec![
                    "do anything that you can do; only its time, memory and output are limited",
                ],
            };
        }
        let mut prevented = vec![
            "read test data, other submissions, the cache or your files",
            "write outside its working folder, or pass files to a later run",
            "use the network",
            "signal or inspect the judge, or see its environment",
            "leave a process running after it ends",
        ];
        let mut possible = vec![
            "read installed software: /usr and its own toolchain",
            "exploit a bug in the kernel, which it shares with the judge",
        ];
        if tier == Tier::Namespaces {
            prevented.push("learn which of your files exist");
        } else {
            possible.push("learn whether a path exists, and its size and timestamps");
            possible.push(
                "fill the disk for a few milliseconds, until its working folder is checked again",
            );
        }
        if tier == Tier::Namespaces && landlock_version().is_err() {
            possible.push(
                "attack just one layer of file protection instead of two, \
                 since this kernel has no Landlock",
            );
        }
        Self {
            prevented,
            possible,
        }
    }
}

/// What to do when `tier` has failed with the message `why`. It is `None` if `why` already says so.
pub(crate) fn suggested_fix(tier: Tier, why: &str) -> Option<&'static str> {
    if why.contains("TMPDIR") {
        return None;
    }
    match tier {
        Tier::Namespaces => Some(fix_for_namespaces()),
        Tier::Landlock | Tier::None => Some(
            "Use Linux 5.13 or later, with `landlock` in its `lsm=` boot option. \
             Under WSL2: wsl --update",
        ),
    }
}

fn fix_for_namespaces() -> &'static str {
    if sysctl_is_on("kernel/apparmor_restrict_unprivileged_userns") == Some(true) {
        "Give `judge` an AppArmor profile with `userns,` or run: \
         sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0"
    } else if sysctl_is_on("kernel/unprivileged_userns_clone") == Some(false) {
        "Run: sudo sysctl kernel.unprivileged_userns_clone=1"
    } else if sysctl_is_on("user/max_user_namespaces") == Some(false) {
        "Run: sudo sysctl user.max_user_namespaces=15000"
    } else {
        "This tier needs Linux 5.12 and user namespaces, which containers usually forbid; \
         in a container, use the landlock tier"
    }
}

/// Returns `None` if this kernel has no such setting.
fn sysctl_is_on(name: &str) -> Option<bool> {
    let value = std::fs::read_to_string(format!("/proc/sys/{name}")).ok()?;
    Some(value.trim() != "0")
}
