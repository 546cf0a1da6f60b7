//! The checked model of a problem. Every source of problems loads into it.

mod expectation;
mod group;
mod load;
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
pub(crate) use task::{Answer, Compare, Files, Judge, Question, Validator};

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
    /// Where generated tests are kept; `None` when all the tests are files that are read in place.
    pub data_dir: Option<PathBuf>,
    pub seed: u64,
    pub limits: Limits,
    pub format: Option<Format>,
    /// The format as written, without its layout, for cache keys.
    pub description: String,
    pub validators: Vec<Validator>,
    pub answer: Option<Answer>,
    pub compare: Compare,
    pub interactor: Option<Judge>,
    /// How many times a Kattis checker or interactor may have the submission run on one test.
    pub passes: u32,
    pub files: Files,
    /// Files that are compiled in with each submission.
    pub extra: Vec<PathBuf>,
    /// Submissions are the outputs themselves.
    pub output_only: bool,
    /// In test order, samples first. A group needs only groups before it.
    pub groups: Vec<Group>,
    pub solutions: Vec<Solution>,
    /// What loading had to leave out or assume.
    pub warnings: Vec<String>,
    /// Keeps an unpacked archive on disk for as long as the problem is in use.
    pub unpacked: Option<Arc<tempfile::TempDir>>,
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
            data_dir: None,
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
            interactor: None,
            passes: 1,
            files: Files::default(),
            extra: Vec::new(),
            output_only: false,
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
    pub fn judges(&self) -> Vec<&Judge> {
        let compares = (0..self.groups.len()).map(|group| self.compare_of(group));
        let mut judges: Vec<&Judge> = self.interactor.iter().collect();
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
        self.files.stdio |= overrides.stdio;
    }
}
