//! The state of one export, and the steps that the formats share.

use super::target::Target;
use crate::base::diagnostic::Diagnostic;
use crate::base::units::counted;

use crate::context::Context;
use crate::fs::tree::FileTree;
use crate::package::{folder, statement};
use crate::problem::{CheckerProgram, Compare, Limits, Problem};

use crate::testdata::Test;

/// The help for a refusal of something that only Kattis's present format has.
pub(super) const USE_KATTIS: &str = "export it as kattis";

pub(super) struct Exporter<'a> {
    pub context: &'a Context,
    pub problem: &'a Problem,
    pub tests: &'a [Test],
    pub target: Target,
    pub pass_fail: bool,
    pub tree: FileTree,
    pub warnings: Vec<String>,
}

impl<'a> Exporter<'a> {
    pub fn is_legacy_kattis(&self) -> bool {
        matches!(self.target, Target::KattisLegacy | Target::Domjudge)
    }

    pub fn warn(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// For what matters to Kattis's own tools, but not to DOMjudge.
    pub fn warn_for_kattis(&mut self, warning: &str) {
        if self.target != Target::Domjudge {
            self.warn(warning);
        }
    }

    /// `what` completes "the format does not support".
    pub fn refusal(&self, what: &str, help: &str) -> Diagnostic {
        let name = &self.problem.name;
        let format = self.target.name();
        Diagnostic::new(format!(
            "{name}: the {format} format does not support {what}"
        ))
        .help(help)
    }

    /// Only Kattis adds files to a submission by its language.
    pub fn refuse_included_files(&self) -> Result<(), Diagnostic> {
        let has_them = matches!(self.target, Target::Kattis | Target::KattisLegacy);
        if has_them || self.problem.included.is_empty() {
            return Ok(());
        }
        Err(self.refusal("files that are included by language", USE_KATTIS))
    }

    pub fn refuse_named_files(&self) -> Result<(), Diagnostic> {
        let files = self.problem.task.submission_files();
        if files.input.is_some() || files.output.is_some() {
            return Err(self.refusal(
                "these named input and output files",
                "add --stdio to have submissions use stdin and stdout",
            ));
        }
        Ok(())
    }

    /// Adds `stem.in` and its answer, with the bytes that a submission is graded on.
    pub fn add_test(&mut self, stem: &str, answer_extension: &str, test: &Test) {
        self.add_test_as(stem, [".in", &format!(".{answer_extension}")], test);
    }

    /// `endings` follow `stem` in the names of the input and the answer.
    pub fn add_test_as(&mut self, stem: &str, endings: [&str; 2], test: &Test) {
        let normalises = test.as_saved && !self.problem.compare_of(test.group).keeps_bytes();
        let paths = [Some(&test.input), test.answer.as_ref()];
        for (ending, path) in endings.into_iter().zip(paths) {
            let name = format!("{stem}{ending}");
            match path {
                Some(path) if normalises => self.tree.copy_normalised(name, path),
                Some(path) => self.tree.copy(name, path),
                None => self.tree.add(name, ""),
            }
        }
    }

    pub fn add_attachments(&mut self, into: &str) {
        for path in &self.problem.publication.attachments {
            self.tree
                .copy(format!("{into}/{}", folder::name(path)), path);
        }
    }

    /// The way in which every test is judged, for formats that have only one.
    pub fn single_compare(&self) -> Result<&'a Compare, Diagnostic> {
        let problem = self.problem;
        let compare = problem.compare_of(0);
        if (1..problem.groups.len()).any(|group| problem.compare_of(group) != compare) {
            return Err(self.refusal(
                "groups that compare output differently",
                "give them the same `compare`",
            ));
        }
        Ok(compare)
    }

    /// The limits of every test, for formats that have only one set.
    pub fn single_limits(&self) -> Result<Limits, Diagnostic> {
        let problem = self.problem;
        let limits = problem.limits_of(0);
        if (1..problem.groups.len()).any(|group| problem.limits_of(group) != limits) {
            return Err(self.refusal(
                "groups with limits of their own",
                "set one with --time-limit and --memory-limit",
            ));
        }
        Ok(limits)
    }

    /// The interactor, if there is one, for formats that do not let a checker run after it.
    pub fn interactor(&self) -> Result<Option<&'a CheckerProgram>, Diagnostic> {
        let problem = self.problem;
        if problem.task.is_interactive() && problem.checker_programs().len() > 1 {
            return Err(self.refusal(
                "a checker that runs after the interactor",
                "if the interactor alone decides the verdict, \
                 import the problem and remove its `compare`",
            ));
        }
        Ok(problem.task.interactor())
    }

    /// For formats that hold only test data.
    pub fn warn_about_left_out(&mut self) -> Result<(), Diagnostic> {
        let problem = self.problem;
        let mut left_out = Vec::new();
        if !statement::markdown(problem)?.is_empty() {
            left_out.push("the statement".to_owned());
        }
        if !problem.publication.attachments.is_empty() {
            left_out.push("the attachments".to_owned());
        }
        if !problem.solutions.is_empty() {
            left_out.push(counted(problem.solutions.len(), "solution"));
        }
        let has_validators = !problem.validators.is_empty()
            || problem
                .groups
                .iter()
                .any(|group| !group.validators.is_empty());
        if problem.format.is_some() || has_validators {
            left_out.push("the input's validation".to_owned());
        }
        left_out.push("the output limit".to_owned());
        self.warn(format!(
            "left out, because the {} format does not support it: {}",
            self.target.name(),
            left_out.join(", ")
        ));
        Ok(())
    }
}
