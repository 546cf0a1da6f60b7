//! What each tier promises on this machine, and how to get one that is missing.

use super::Tier;
use super::spawner::landlock_version;

/// What a submission cannot do, and what it can.
pub(crate) fn protection(tier: Tier) -> (Vec<&'static str>, Vec<&'static str>) {
    if tier == Tier::None {
        return (
            Vec::new(),
            vec!["do anything that you can; only its time, memory and output are limited"],
        );
    }
    let mut closed = vec![
        "read test data, other submissions, the cache or your files",
        "write outside its working folder, or pass files to a later run",
        "use the network",
        "signal or inspect the judge, or see its environment",
        "leave a process behind",
    ];
    let mut open = vec![
        "read installed software: /usr and its own toolchain",
        "exploit a fault in the kernel, which it shares",
    ];
    if tier == Tier::Namespaces {
        closed.push("learn which of your files exist");
    } else {
        open.push("learn whether a path exists, with its size and times");
        open.push("fill the disk for some milliseconds, until its working folder is next measured");
    }
    if tier == Tier::Namespaces && landlock_version().is_err() {
        open.push(
            "meet one barrier rather than two round your files, since this kernel has no Landlock",
        );
    }
    (closed, open)
}

/// What to do about `tier` having failed for the reason `why`, unless that says it already.
pub(crate) fn cure(tier: Tier, why: &str) -> Option<&'static str> {
    let setting = |name: &str| {
        std::fs::read_to_string(format!("/proc/sys/{name}"))
            .map(|value| value.trim() == "0")
            .ok()
    };
    Some(match tier {
        _ if why.contains("TMPDIR") => return None,
        Tier::Landlock | Tier::None => {
            "Use Linux 5.13 or later, with `landlock` in its `lsm=` boot option. Under WSL2: wsl --update"
        }
        Tier::Namespaces
            if setting("kernel/apparmor_restrict_unprivileged_userns") == Some(false) =>
        {
            "Give `judge` an AppArmor profile with `userns,` or run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0"
        }
        Tier::Namespaces if setting("kernel/unprivileged_userns_clone") == Some(true) => {
            "Run: sudo sysctl kernel.unprivileged_userns_clone=1"
        }
        Tier::Namespaces if setting("user/max_user_namespaces") == Some(true) => {
            "Run: sudo sysctl user.max_user_namespaces=15000"
        }
        Tier::Namespaces => {
            "This tier needs Linux 5.12 and user namespaces, which containers usually forbid; there, use landlock"
        }
    })
}
