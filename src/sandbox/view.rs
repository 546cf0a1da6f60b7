//! The files that a program may read.

use std::collections::BTreeSet;
use std::ops::Bound;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Profile;

/// Installed software. `/usr/src`, `/opt` and the rest of `/etc` are left out, because people keep
/// their own files there.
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
/// `/dev/zero` is left out, because a shared mapping of it is not counted in the resident size.
const RANDOM_DEVICES: &[&str] = &["/dev/random", "/dev/urandom"];

/// What a program may read in addition to the system's software.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct View {
    pub(super) paths: Vec<PathBuf>,
    /// What must stay unreadable within them, or within the system's software.
    pub(super) hidden: Vec<PathBuf>,
    /// It changes when one of the paths is removed and created again.
    pub fingerprint: u64,
}

/// A readable path that exists.
pub(super) struct ResolvedPath {
    pub named: PathBuf,
    /// The same path with its symbolic links resolved.
    pub real: PathBuf,
}

impl View {
    /// There may be thousands of `secrets`, so only those inside a readable folder are kept.
    pub(super) fn new(paths: Vec<PathBuf>, secrets: &BTreeSet<PathBuf>) -> Self {
        let view = Self {
            paths,
            ..Self::default()
        };
        let mut hidden = BTreeSet::new();
        for ResolvedPath { real: folder, .. } in view.resolve(Profile::Single) {
            // Paths sort by component, so those inside a folder come straight after it.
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

    /// Every path that a program may read, without those that do not exist.
    pub(super) fn resolve(&self, profile: Profile) -> Vec<ResolvedPath> {
        let mut paths: Vec<PathBuf> = SYSTEM.iter().map(PathBuf::from).collect();
        if profile != Profile::Compiler {
            paths.extend(RANDOM_DEVICES.iter().map(PathBuf::from));
        }
        paths.push(NULL_DEVICE.into());
        paths.extend_from_slice(&self.paths);
        let mut resolved = Vec::new();
        for named in paths {
            if let Ok(real) = named.canonicalize() {
                resolved.push(ResolvedPath { named, real });
            }
        }
        resolved
    }
}

/// Whether every program may read `path`.
pub(crate) fn is_system_path(path: &Path) -> bool {
    SYSTEM.iter().any(|folder| path.starts_with(folder))
}

/// The real paths of `resolved`, sorted, without those that are already visible through another.
pub(super) fn outermost(resolved: &[ResolvedPath], hidden: &[PathBuf]) -> Vec<PathBuf> {
    let mut real: Vec<&PathBuf> = resolved.iter().map(|path| &path.real).collect();
    real.sort();
    real.dedup();
    let mut kept: Vec<PathBuf> = Vec::new();
    for path in real {
        if !kept.iter().any(|outer| is_visible_in(path, outer, hidden)) {
            kept.push(path.clone());
        }
    }
    kept
}

fn is_visible_in(path: &Path, folder: &Path, hidden: &[PathBuf]) -> bool {
    path.starts_with(folder) && !hidden_in(folder, hidden).any(|secret| path.starts_with(secret))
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
        let resolved = paths.map(|path| ResolvedPath {
            named: PathBuf::new(),
            real: PathBuf::from(path),
        });
        let kept = outermost(&resolved, &["/opt/lib/cache".into(), "/opt".into()]);
        assert_eq!(
            kept,
            ["/opt/lib", "/opt/lib/cache/program", "/opt/library"].map(PathBuf::from)
        );
    }
}
