//! The workspace's problems, loaded once and again whenever their files change.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::faults;
use super::runtime::lock;
use super::version::ProblemVersion;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Doing, Error, Failure};
use crate::base::progress::Event;
use crate::context::Context;
use crate::fs::fingerprint::{Fingerprint, Fingerprinted};
use crate::fs::walk;
use crate::package;
use crate::problem::{Origin, Problem};

/// Even a problem that nobody edits can take three loads, because the first may find more files to
/// watch, and generating the tests changes files.
const MAX_LOADS: usize = 6;
/// A problem that failed to load is tried again after this long, even if no file has changed. The
/// cause may have been a file that could not be read for a moment.
const FAILURE_KEPT_FOR: Duration = Duration::from_secs(60);

/// The result of loading a problem. A failure is also valid until the files change.
pub(super) type Loaded<T> = Fingerprinted<Result<T, Failure>>;

/// Each problem has a lock of its own, so that a slow load delays no other problem.
type Slot<T> = Arc<Mutex<Option<(Instant, Arc<Loaded<T>>)>>>;
type SlotsByName<T> = Mutex<HashMap<String, Slot<T>>>;

pub(super) struct Catalog {
    context: Arc<Context>,

    /// These are kept apart from `versions`, so that a listing never waits for test generation.
    problems: SlotsByName<Problem>,
    versions: SlotsByName<ProblemVersion>,
}

impl Catalog {
    pub fn new(context: Arc<Context>) -> Self {
        Self {
            context,

            problems: Mutex::default(),
            versions: Mutex::default(),
        }
    }

    pub fn names(&self) -> Result<Vec<String>, Error> {
        let names = self.context.config.problem_names();
        names.doing(|| "list the problems")
    }

    /// A name that is not found is looked for in a listing too, so that a folder that cannot be
    /// read is an error.
    pub fn has(&self, name: &str) -> Result<bool, Error> {
        if self.context.config.has_problem(name) {
            return Ok(true);
        }
        Ok(self.names()?.iter().any(|known| known == name))
    }

    pub fn problem(&self, name: &str) -> Result<Arc<Loaded<Problem>>, Error> {
        self.get_or_load(&self.problems, name, Ok)
    }

    /// Returns the problem with its tests, which are generated first if they are stale.
    pub fn version(&self, name: &str) -> Result<Arc<Loaded<ProblemVersion>>, Error> {
        self.get_or_load(&self.versions, name, |problem| {
            ProblemVersion::prepare(&self.context, problem)
                .map_err(|failure| self.context.shown_paths.in_failure(failure))
        })
    }

    /// Makes the next use load the problem again, even if no watched file has changed.
    pub fn invalidate(&self, name: &str) {
        lock(&self.problems).remove(name);
        lock(&self.versions).remove(name);
    }

    fn get_or_load<T>(
        &self,
        slots: &SlotsByName<T>,
        name: &str,
        prepare: impl Fn(Problem) -> Result<T, Failure>,
    ) -> Result<Arc<Loaded<T>>, Error> {
        let slot = lock(slots).entry(name.to_owned()).or_default().clone();
        let mut slot = lock(&slot);
        match &*slot {
            Some((time, loaded)) if loaded.value.is_err() && time.elapsed() > FAILURE_KEPT_FOR => {
                log::debug!("reloading the problem {name}: it failed to load some time ago");
            }
            Some((_, loaded)) if loaded.fingerprint.is_current() => return Ok(loaded.clone()),
            Some((_, stale)) => log_reload(name, &stale.fingerprint),
            None => log::debug!("loading the problem {name}: it is not in memory"),
        }
        let mut loaded = self.load(name, prepare)?;
        // On a machine with a fault, a file that cannot be read looks like the author's mistake.
        if let Err(Failure::Author(mistake)) = &loaded.value
            && let Err(fault) = faults::check_machine(&self.context)
        {
            loaded.value = Err(Error::new(format!("{mistake}; {fault}")).into());
        }
        let loaded = Arc::new(loaded);
        if let Err(failure) = &loaded.value {
            let warning = format!("the problem {name} cannot be used: {failure}");
            self.context.progress.send(Event::Warning(&warning));
        }
        *slot = match loaded.value {
            // The judge's own failure, such as a full disk, can end without any file being edited.
            Err(Failure::Judge(_)) => None,
            Ok(_) | Err(Failure::Author(_)) => Some((Instant::now(), loaded.clone())),
        };
        Ok(loaded)
    }

    /// Loads the problem until all its files are watched and none has changed during the load.
    fn load<T>(
        &self,
        name: &str,
        prepare: impl Fn(Problem) -> Result<T, Failure>,
    ) -> Result<Loaded<T>, Error> {
        let folders = &self.context.config.folders;
        let mut roots = vec![folders.problems.join(name), folders.testdata.join(name)];
        roots.extend(folders.include.iter().cloned());
        for _ in 0..MAX_LOADS {
            let fingerprint = Fingerprint::take(roots.clone());
            let watched = roots.len();
            let value = self.open(name).and_then(|problem| {
                watch_outside_files(&problem, &mut roots);
                prepare(problem)
            });
            if let Some(added) = roots.get(watched) {
                let added = added.display();
                log::debug!("reloading the problem {name}: {added} was not watched yet");
            } else if fingerprint.is_current() {
                return Ok(Fingerprinted { value, fingerprint });
            } else {
                log_reload(name, &fingerprint);
            }
        }
        Err(Error::new(format!("the files of {name} keep changing")))
    }

    fn open(&self, name: &str) -> Result<Problem, Failure> {
        // `package::open` would read the name of a removed problem as a path.
        if !self.has(name)? {
            return Err(Diagnostic::new(format!("there is no problem `{name}` any more")).into());
        }
        package::open(&self.context, Path::new(name))
    }
}

fn log_reload(name: &str, stale: &Fingerprint) {
    log::debug!("reloading the problem {name}: {}", stale.describe_change());
}

/// Adds the files that the problem names outside `roots`, such as a shared checker or validator.
fn watch_outside_files(problem: &Problem, roots: &mut Vec<PathBuf>) {
    let mut paths = problem.files();
    if let Origin::Native { data_dir } = &problem.origin {
        paths.push(data_dir);
    }
    for path in paths {
        let is_watched = roots.iter().any(|root| is_reached_from(root, path));
        if !is_watched && !is_from_archive(problem, path) {
            roots.push(path.to_owned());
        }
    }
}

/// Whether a walk of `root` visits `path`.
fn is_reached_from(root: &Path, path: &Path) -> bool {
    match path.strip_prefix(root) {
        Ok(relative) => !relative.iter().any(walk::is_ignored),
        Err(_) => false,
    }
}

/// An archive is unpacked into a new folder on each load, so only the archive itself is watched.
fn is_from_archive(problem: &Problem, path: &Path) -> bool {
    match &problem.unpacked {
        Some(folder) => path.starts_with(folder.path()),
        None => false,
    }
}
