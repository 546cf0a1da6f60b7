//! The checked model of a problem. Every source of problems loads into it.

mod exam;
mod example;
mod expectation;
mod files;
mod group;
mod included;
mod key_text;
mod load;

mod publication;
mod recipe;
pub(crate) mod schema;
mod special;
mod task;
mod task_overrides;
mod total;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

pub(crate) use exam::{ExamLanguage, ExamRules};
pub(crate) use example::Example;
pub(crate) use expectation::{Expectation, Solution};
pub(crate) use group::{
    Accept, Dependency, Group, MOST_POINTS, SAMPLES, ScoreRules, Scoring, Worth,
};
pub(crate) use included::IncludedFile;
pub(crate) use load::{FILE_NAME, check_name, load, load_node};
pub(crate) use publication::{AddedConstraint, ConstraintEdits, Publication};
pub(crate) use recipe::{MOST_TESTS, Recipe, RecipeKind, StoredTest};
pub(crate) use special::SpecialScoring;
pub(crate) use task::{
    Answer, CheckerProgram, Compare, Files, HomeJudge, Question, RUNS_NO_SUBMISSION, Scores, Task,
    Validator,
};
pub(crate) use task_overrides::{FileStem, TaskOverrides};
pub(crate) use total::{Part, Total};

use crate::base::diagnostic::Diagnostic;
use crate::base::score::Score;
use crate::base::units::GIB;
use crate::base::verdict::Verdict;
use crate::checker::Comparison;
use crate::config::DefaultLimits;
use crate::fs::temporary::TemporaryFolder;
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
    /// The `input` key in canonical form, for cache keys.
    pub description: String,
    pub validators: Vec<Validator>,
    pub answer: Option<Answer>,
    pub compare: Compare,
    pub task: Task,
    pub rules: ExamRules,
    /// Files that are compiled in with each submission.
    pub extra: Vec<PathBuf>,
    pub included: Vec<IncludedFile>,
    /// The groups are in test order, with the samples first. A group needs only earlier groups.
    pub groups: Vec<Group>,
    /// With none, the score is the sum of the groups' scores.
    pub total: Option<Total>,
    pub solutions: Vec<Solution>,
    /// A solution that is declared AC may fail tests, as long as it earns points.
    pub lenient: bool,
    pub examples: Vec<Example>,
    pub publication: Publication,
    /// All of `problem.yaml` but `solutions`, in canonical form, for cache keys.
    pub settings: String,
    /// These say what loading had to leave out or assume.
    pub warnings: Vec<String>,
    /// Keeps an unpacked archive on disk for as long as the problem is in use.
    pub unpacked: Option<Arc<TemporaryFolder>>,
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

/// Settings from the command line, which replace the problem's own.
#[derive(Debug, Clone, Default)]
pub(crate) struct Overrides {
    pub time: Option<Duration>,
    pub memory: Option<u64>,
    pub output: Option<u64>,
    pub compare: Option<Comparison>,
    pub stdio: bool,
}

impl Limits {
    fn apply(&mut self, overrides: &Overrides) {
        self.time = overrides.time.unwrap_or(self.time);
        self.memory = overrides.memory.unwrap_or(self.memory);
        self.output = overrides.output.unwrap_or(self.output);
    }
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
            rules: ExamRules::default(),
            extra: Vec::new(),
            included: Vec::new(),
            groups: Vec::new(),
            total: None,
            solutions: Vec::new(),
            lenient: false,
            examples: Vec::new(),
            publication: Publication::default(),
            settings: String::new(),
            warnings: Vec::new(),
            unpacked: None,
        }
    }

    pub fn max_score(&self) -> Score {
        match &self.total {
            Some(total) => total.max_score(&|index| self.groups[index].points.clone()),
            None => self.groups.iter().map(|group| &group.points).sum(),
        }
    }

    pub fn limits_of(&self, group: usize) -> Limits {
        self.groups[group].limits.unwrap_or(self.limits)
    }

    pub fn compare_of(&self, group: usize) -> &Compare {
        self.groups[group].compare.as_ref().unwrap_or(&self.compare)
    }

    /// Returns the index of the group that the user named.
    pub fn group_named(&self, name: &str) -> Result<usize, Diagnostic> {
        let names: Vec<_> = self.groups.iter().map(|group| &group.name).collect();
        let index = names
            .iter()
            .position(|known| known.eq_ignore_ascii_case(name));
        index.ok_or_else(|| {
            Diagnostic::new(format!("{} has no group `{name}`", self.name)).suggest(name, &names)
        })
    }

    /// Returns `path` as `problem.yaml` would name it.
    pub fn relative(&self, path: &Path) -> String {
        path.strip_prefix(&self.dir)
            .unwrap_or(path)
            .display()
            .to_string()
    }

    /// Lists the interactor and the checkers, each once.
    pub fn checker_programs(&self) -> Vec<&CheckerProgram> {
        let mut programs = Vec::new();
        programs.extend(self.task.interactor());
        for group in 0..self.groups.len() {
            if let Compare::Program(checker) = self.compare_of(group)
                && !programs.contains(&checker)
            {
                programs.push(checker);
            }
        }
        programs
    }

    /// A checker or an interactor may work out the answer for itself.
    pub fn needs_answers(&self, group: usize) -> bool {
        !self.task.is_interactive() && matches!(self.compare_of(group), Compare::Builtin(_))
    }

    /// Makes a test with a part of its points fail, for commands that look for failures.
    pub fn reject_partial_scores(&mut self) {
        if let Task::Interactive { interactor, .. } = &mut self.task {
            interactor.accepts_partial = false;
        }
        let of_groups = self.groups.iter_mut().flat_map(|group| &mut group.compare);
        for compare in of_groups.chain([&mut self.compare]) {
            if let Compare::Program(checker) = compare {
                checker.accepts_partial = false;
            }
        }
    }

    /// The same problem with the time and memory that a program needs when sanitizers check it.
    pub fn with_room_for_sanitizers(&self) -> Self {
        let mut problem = self.clone();
        problem.rules = ExamRules::default();
        let of_groups = problem
            .groups
            .iter_mut()
            .flat_map(|group| &mut group.limits);
        for limits in of_groups.chain([&mut problem.limits]) {
            limits.time = 10 * limits.time + Duration::from_secs(2);
            limits.memory = 2 * limits.memory + GIB;
        }
        problem
    }

    /// Keeps the `solutions` that any of `words` names, or all if there are no words. A word is a
    /// part of a name, or a longer path to the same file.
    pub fn choose_solutions(
        &self,
        solutions: &mut Vec<Solution>,
        words: &[String],
    ) -> Result<(), Diagnostic> {
        let is_named_by =
            |name: &str, word: &str| name.contains(word) || Path::new(word).ends_with(name);
        let names: Vec<_> = solutions
            .iter()
            .map(|solution| self.relative(&solution.path))
            .collect();
        for word in words {
            if !names.iter().any(|name| is_named_by(name, word)) {
                let message = format!("{} has no solution `{word}`", self.name);
                return Err(Diagnostic::new(message).suggest(word, &names));
            }
        }
        solutions.retain(|solution| {
            let name = self.relative(&solution.path);
            words.is_empty() || words.iter().any(|word| is_named_by(&name, word))
        });
        Ok(())
    }

    /// The declared solutions, and the reference if it is not among them.
    pub fn solutions_and_reference(&self) -> Vec<Solution> {
        let mut solutions = self.solutions.clone();
        if let Some(Answer::Program(path)) = &self.answer
            && !solutions.iter().any(|solution| solution.path == *path)
        {
            solutions.push(Solution {
                path: path.clone(),
                expected: Expectation::Overall(vec![Verdict::Ac]),
            });
        }
        solutions
    }

    pub fn apply(&mut self, overrides: &Overrides) {
        self.limits.apply(overrides);
        for group in &mut self.groups {
            if let Some(limits) = &mut group.limits {
                limits.apply(overrides);
            }
        }
        if let Some(comparison) = &overrides.compare {
            self.compare = Compare::Builtin(comparison.clone());
            for group in &mut self.groups {
                group.compare = None;
                // A comparison gives no points of its own.
                group.rules.worth = Worth::Equal;
            }
        }
        if overrides.stdio {
            self.task.use_stdio();
        }
    }
}
