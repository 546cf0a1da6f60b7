//! The files that a program may read.

use std::collections::BTreeSet;
use std::ops::Bound;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Profile;

/// Installed software. `/usr/src`, `/opt` and the rest of `/etc` are left out: people keep their own files there.
const SYSTEM: &[&str] = &[
    "/bin",
    "/lib",
    "/lib64",
    "/usr/bin",
    "/usr/include",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/share",
    "/usr/local/bin",
    "/usr/local/include",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/usr/local/libexec",
    "/nix/store",
    "/etc/alternatives",
    "/etc/ld.so.cache",
];

pub(super) const NULL_DEVICE: &str = "/dev/null";
/// `/dev/zero` is not among them: a shared map of it is memory that no resident size shows.
const RANDOM_DEVICES: &[&str] = &["/dev/random", "/dev/urandom"];

/// What a program may read beside the system's software.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct View {
    pub(super) paths: Vec<PathBuf>,
    /// What must stay unreadable within them, or within the system's software.
    pub(super) hidden: Vec<PathBuf>,
    /// Differs once one of the paths has been removed and made again.
    pub stamp: u64,
}

impl View {
    /// Of `secrets`, which may be thousands, only those that could be read go to a spawner.
    pub(super) fn new(paths: Vec<PathBuf>, secrets: &BTreeSet<PathBuf>) -> Self {
        let view = Self {
            paths,
            ..Self::default()
        };
        let mut hidden = BTreeSet::new();
        for (_, folder) in view.resolve(Profile::Single) {
            let after = secrets.range::<Path, _>((Bound::Excluded(&*folder), Bound::Unbounded));
            let mut inside: Vec<&PathBuf> = after
                .take_while(|secret| secret.starts_with(&folder))
                .collect();
            inside.dedup_by(|later, earlier| later.starts_with(earlier));
            hidden.extend(inside.into_iter().cloned());
        }
        Self {
            hidden: hidden.into_iter().collect(),
            ..view
        }
    }

    /// Every readable path that exists, as it is named and as it really is.
    pub(super) fn resolve(&self, profile: Profile) -> Vec<(PathBuf, PathBuf)> {
        let devices = if profile == Profile::Compiler {
            &[]
        } else {
            RANDOM_DEVICES
        };
        let fixed = SYSTEM
            .iter()
            .chain(devices)
            .chain(&[NULL_DEVICE])
            .map(PathBuf::from);
        let named = fixed.chain(self.paths.iter().cloned());
        named
            .filter_map(|path| path.canonicalize().ok().map(|real| (path, real)))
            .collect()
    }
}

/// Whether every program may read `path`.
pub(crate) fn is_system_path(path: &Path) -> bool {
    SYSTEM.iter().any(|folder| path.starts_with(folder))
}

/// The real paths of `resolved` in order, without those that lie in another and in nothing `hidden` within it.
pub(super) fn outermost(resolved: &[(PathBuf, PathBuf)], hidden: &[PathBuf]) -> Vec<PathBuf> {
    let mut real: Vec<&PathBuf> = resolved.iter().map(|(_, real)| real).collect();
    real.sort();
    real.dedup();
    let mut kept: Vec<PathBuf> = Vec::new();
    for path in real {
        let shows = |outer: &PathBuf| {
            path.starts_with(outer)
                && !hidden_in(outer, hidden).any(|secret| path.starts_with(secret))
        };
        if !kept.iter().any(shows) {
            kept.push(path.clone());
        }
    }
    kept
}

/// Those of `hidden` that lie strictly inside `folder`.
pub(super) fn hidden_in<'a>(
    folder: &'a Path,
    hidden: &'a [PathBuf],
) -> impl Iterator<Item = &'a PathBuf> {
    hidden
        .iter()
        .filter(move |secret| secret.starts_with(folder) && *secret != folder)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_secrets_that_could_be_read_are_passed_on() {
        let secrets = [
            "/home/class/a.c",
            "/usr",
            "/usr/lib/task",
            "/usr/lib/task/1.ans",
            "/usr/lib-old",
        ]
        .map(PathBuf::from);
        assert_eq!(
            View::new(Vec::new(), &secrets.into()).hidden,
            [Path::new("/usr/lib/task")]
        );
    }

    #[test]
    fn a_path_inside_a_hidden_folder_is_kept_apart() {
        let paths = [
            "/opt/lib/cache/program",
            "/opt/lib",
            "/opt/lib/python",
            "/opt/library",
            "/opt/lib",
        ];
        let resolved = paths.map(|path| (PathBuf::new(), PathBuf::from(path)));
        let kept = outermost(&resolved, &["/opt/lib/cache".into(), "/opt".into()]);
        assert_eq!(
            kept,
            ["/opt/lib", "/opt/lib/cache/program", "/opt/library"].map(PathBuf::from)
        );
    }
}
