//! The checked model of a problem. Every source of problems loads into it.

mod expectation;
mod files;
mod group;
mod key_text;
mod load;
mod load_task;
mod recipe;
pub(crate) mod schema;
mod task;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

pub(crate) use expectation::{Expectation, Solution};
pub(crate) use group::{Group, SAMPLES, Scoring};
pub(crate) use load::{FILE_NAME, check_name, load, load_node};
pub(crate) use recipe::{MOST_TESTS, Recipe, RecipeKind, StoredTest};
pub(crate) use task::{
    Answer, CheckerProgram, Compare, Files, Question, RUNS_NO_SUBMISSION, Task, Validator,
};

use crate::base::diagnostic::Diagnostic;
use crate::base::score::Score;
use crate::checker::Comparison;
use crate::config::DefaultLimits;
use crate::input::Format;

#[derive(Clone)]
pub(crate) struct Problem {
    pub name: String,
    pub title: String,
    /// The problem's folder. Every path in the model already has it in front.
    pub dir: PathBuf,
    pub origin: Origin,
    pub seed: u64,
    pub limits: Limits,
    pub format: Option<Format>,
    /// The format as written, without its layout, for cache keys.
    pub description: String,
    pub validators: Vec<Validator>,
    pub answer: Option<Answer>,
    pub compare: Compare,
    pub task: Task,
    /// Files that are compiled in with each submission.
    pub extra: Vec<PathBuf>,
    /// In test order, samples first. A group needs only groups before it.
    pub groups: Vec<Group>,
    pub solutions: Vec<Solution>,
    /// What loading had to leave out or assume.
    pub warnings: Vec<String>,
    /// Keeps an unpacked archive on disk for as long as the problem is in use.
    pub unpacked: Option<Arc<tempfile::TempDir>>,
}

/// What a problem was loaded from, which decides where its tests are.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Origin {
    /// This judge's own `problem.yaml`. The tests are generated into `data_dir`.
    Native { data_dir: PathBuf },
    /// Another judge's package or a plain folder. The tests are files that are read in place.
    Package,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Limits {
    /// CPU time.
    pub time: Duration,
    /// Resident bytes.
    pub memory: u64,
    pub output: u64,
}

/// What the command line puts in place of the problem's own settings.
#[derive(Debug, Clone, Default)]
pub(crate) struct Overrides {
    pub time: Option<Duration>,
    pub memory: Option<u64>,
    pub output: Option<u64>,
    pub compare: Option<Comparison>,
    pub stdio: bool,
}

impl Problem {
    /// A problem with the defaults and no tests yet.
    pub fn new(name: &str, dir: &Path, defaults: &DefaultLimits) -> Self {
        Self {
            name: name.to_owned(),
            title: name.to_owned(),
            dir: dir.to_owned(),
            origin: Origin::Package,
            seed: 0,
            limits: Limits {
                time: defaults.time,
                memory: defaults.memory,
                output: defaults.output,
            },
            format: None,
            description: String::new(),
            validators: Vec::new(),
            answer: None,
            compare: Compare::Builtin(Comparison::default()),
            task: Task::batch(Files::default()),
            extra: Vec::new(),
            groups: Vec::new(),
            solutions: Vec::new(),
            warnings: Vec::new(),
            unpacked: None,
        }
    }

    pub fn max_score(&self) -> Score {
        self.groups.iter().map(|group| &group.points).sum()
    }

    pub fn limits_of(&self, group: usize) -> Limits {
        self.groups[group].limits.unwrap_or(self.limits)
    }

    pub fn compare_of(&self, group: usize) -> &Compare {
        self.groups[group].compare.as_ref().unwrap_or(&self.compare)
    }

    /// The place of the group that the user named.
    pub fn group_named(&self, name: &str) -> Result<usize, Diagnostic> {
        let names: Vec<_> = self.groups.iter().map(|group| &group.name).collect();
        let unknown = || {
            Diagnostic::new(format!("{} has no group `{name}`", self.name)).suggest(name, &names)
        };
        names
            .iter()
            .position(|known| known.eq_ignore_ascii_case(name))
            .ok_or_else(unknown)
    }

    /// `path` as `problem.yaml` would name it.
    pub fn relative(&self, path: &Path) -> String {
        path.strip_prefix(&self.dir)
            .unwrap_or(path)
            .display()
            .to_string()
    }

    /// The checkers and the interactor, each once.
    pub fn checker_programs(&self) -> Vec<&CheckerProgram> {
        let compares = (0..self.groups.len()).map(|group| self.compare_of(group));
        let mut judges: Vec<&CheckerProgram> = self.task.interactor().into_iter().collect();
        for compare in compares {
            if let Compare::Program(judge) = compare
                && !judges.contains(&judge)
            {
                judges.push(judge);
            }
        }
        judges
    }

    pub fn apply(&mut self, overrides: &Overrides) {
        let own_limits = self
            .groups
            .iter_mut()
            .filter_map(|group| group.limits.as_mut());
        for limits in own_limits.chain([&mut self.limits]) {
            limits.time = overrides.time.unwrap_or(limits.time);
            limits.memory = overrides.memory.unwrap_or(limits.memory);
            limits.output = overrides.output.unwrap_or(limits.output);
        }
        if let Some(comparison) = &overrides.compare {
            self.compare = Compare::Builtin(comparison.clone());
            self.groups
                .iter_mut()
                .for_each(|group| group.compare = None);
        }
        if overrides.stdio {
            self.task.use_stdio();
        }
    }
}
