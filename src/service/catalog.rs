//! The workspace's problems, loaded once and again whenever their files change.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::bundle::Edition;
use super::locked;
use super::stamp::Stamp;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Doing, Error, Failure};
use crate::base::progress::Event;
use crate::context::Context;
use crate::fs::walk;
use crate::problem::{Origin, Problem};
use crate::{generator, package};

/// Generating changes the files, and a first load may name more to watch, so a quiet problem can take three.
const MOST_LOADS: usize = 6;

/// Something read from files, which is right for as long as `stamp` holds.
pub(super) struct Stamped<T> {
    pub value: T,
    pub stamp: Stamp,
}

type Loaded<T> = Arc<Stamped<Result<T, Failure>>>;
type Slots<T> = Mutex<HashMap<String, Arc<Mutex<Option<Loaded<T>>>>>>;

pub(super) struct Catalog {
    context: Arc<Context>,
    /// As last listed. An archive may have thousands, too many to list for each submission.
    names: Mutex<HashSet<String>>,
    /// Apart from the editions, so that a listing never waits for data to be generated.
    problems: Slots<Problem>,
    editions: Slots<Edition>,
}

impl Catalog {
    pub fn new(context: Arc<Context>) -> Self {
        Self {
            context,
            names: Mutex::default(),
            problems: Slots::default(),
            editions: Slots::default(),
        }
    }

    pub fn names(&self) -> Result<Vec<String>, Error> {
        let names = self
            .context
            .config
            .problem_names()
            .doing(|| "list the problems")?;
        *locked(&self.names) = names.iter().cloned().collect();
        Ok(names)
    }

    pub fn has(&self, name: &str) -> Result<bool, Error> {
        let is_still_there = locked(&self.names).contains(name)
            && self.context.config.folders.problems.join(name).exists();
        Ok(is_still_there || self.names()?.iter().any(|known| known == name))
    }

    pub fn problem(&self, name: &str) -> Result<Loaded<Problem>, Error> {
        self.current(&self.problems, name, Ok)
    }

    /// The problem with its tests, generated first if need be.
    pub fn edition(&self, name: &str) -> Result<Loaded<Edition>, Error> {
        self.current(&self.editions, name, |problem| {
            let tests = generator::ensure(&self.context, &problem)?.tests;
            let mut sources = BTreeMap::new();
            for judge in problem.checker_programs() {
                sources.insert(
                    judge.program.clone(),
                    self.context.setter_source(&judge.program)?,
                );
            }
            Ok(Edition {
                problem,
                tests,
                sources,
            })
        })
    }

    /// Has the problem read afresh, even if nothing that is watched has changed.
    pub fn forget(&self, name: &str) {
        locked(&self.problems).remove(name);
        locked(&self.editions).remove(name);
    }

    fn current<T>(
        &self,
        slots: &Slots<T>,
        name: &str,
        complete: impl Fn(Problem) -> Result<T, Failure>,
    ) -> Result<Loaded<T>, Error> {
        let slot = locked(slots).entry(name.to_owned()).or_default().clone();
        let mut slot = locked(&slot);
        if let Some(loaded) = slot.as_ref().filter(|loaded| loaded.stamp.holds()) {
            return Ok(loaded.clone());
        }
        let folders = &self.context.config.folders;
        let mut roots = vec![folders.problems.join(name), folders.testdata.join(name)];
        roots.extend(folders.include.iter().cloned());
        for _ in 0..MOST_LOADS {
            let (stamp, watched) = (Stamp::take(roots.clone()), roots.len());
            let value = self.open(name).and_then(|problem| {
                watch_outside_files(&problem, &mut roots);
                complete(problem)
            });
            if roots.len() == watched && stamp.holds() {
                if let Err(failure) = &value {
                    self.context.progress.send(Event::Warning(&format!(
                        "the problem {name} cannot be used: {failure}"
                    )));
                }
                // The judge's own failure, such as a full disk, can pass with no file being edited.
                let lasting = !matches!(value, Err(Failure::Judge(_)));
                let loaded = Arc::new(Stamped { value, stamp });
                *slot = lasting.then(|| loaded.clone());
                return Ok(loaded);
            }
        }
        Err(Error::new(format!("the files of {name} keep changing")))
    }

    /// By name alone: `package::open` would take the name of a problem that has been removed for a path.
    fn open(&self, name: &str) -> Result<Problem, Failure> {
        if !self.has(name)? {
            return Err(Diagnostic::new(format!("there is no problem `{name}` any more")).into());
        }
        package::open(&self.context, Path::new(name))
    }
}

/// Adds what the problem names outside its own folder, such as a checker that several problems share.
fn watch_outside_files(problem: &Problem, roots: &mut Vec<PathBuf>) {
    let mut named = problem.files();
    if let Origin::Native { data_dir } = &problem.origin {
        named.push(data_dir);
    }
    let is_under = |path: &Path, root: &Path| {
        path.strip_prefix(root)
            .is_ok_and(|rest| rest.iter().all(|part| !walk::is_ignored(part)))
    };
    for path in named {
        let is_unpacked = problem
            .unpacked
            .as_ref()
            .is_some_and(|folder| path.starts_with(folder.path()));
        if !is_unpacked && !roots.iter().any(|root| is_under(path, root)) {
            roots.push(path.to_owned());
        }
    }
}
