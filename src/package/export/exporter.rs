//! The state of one export, and the steps that the formats share.

use super::adapter::{self, Role};
use super::target::Target;
use crate::base::diagnostic::Diagnostic;
use crate::base::units::counted;
use crate::checker::Protocol;
use crate::context::Context;
use crate::fs::tree::FileTree;
use crate::package::{checkers, statement};
use crate::problem::{CheckerProgram, Compare, Problem, Scoring};
use crate::program::Source;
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
        self.target == Target::KattisLegacy
    }

    pub fn warn(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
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
        let normalises = test.as_saved && !self.problem.compare_of(test.group).keeps_bytes();
        for (extension, path) in [
            ("in", Some(&test.input)),
            (answer_extension, test.answer.as_ref()),
        ] {
            let name = format!("{stem}.{extension}");
            match path {
                Some(path) if normalises => self.tree.copy_normalised(name, path),
                Some(path) => self.tree.copy(name, path),
                None => self.tree.add(name, ""),
            }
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

    /// The interactor, if there is one. No format lets a checker run after it.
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

    /// The files of a checker or an interactor, adapted if it does not follow `protocol`.
    pub fn source_in_protocol(
        &mut self,
        checker: &CheckerProgram,
        role: Role,
        protocol: Protocol,
    ) -> Result<Source, Diagnostic> {
        let source = self.context.setter_source(&checker.program)?;
        if checker.protocol == protocol {
            return Ok(source);
        }
        let name = self.problem.relative(&checker.program);
        if checker.protocol != Protocol::Lemon
            && !self.adapter_loses_scores(protocol)
            && let Some(adapted) = adapter::adapt(source, role, protocol)
        {
            self.warn(format!(
                "{name} was adapted to the {protocol} protocol, \
                 which needs GCC or Clang on Linux with glibc"
            ));
            return Ok(adapted);
        }
        let what = format!("{name}, which follows the {} protocol", checker.protocol);
        let help = format!(
            "rewrite it for the {protocol} protocol; \
             only C++ that gives no partial scores is adapted"
        );
        Err(self.refusal(&what, &help))
    }

    /// The adapter to Kattis turns a partial score into WA, which loses nothing in a group that is
    /// won whole.
    fn adapter_loses_scores(&self, protocol: Protocol) -> bool {
        let groups = &self.problem.groups;
        let all_won_whole = self.pass_fail
            || groups
                .iter()
                .all(|group| group.points.is_zero() || group.scoring == Scoring::All);
        if protocol == Protocol::Kattis && all_won_whole {
            return false;
        }
        checkers::may_give_partial_scores(self.problem)
    }

    /// For formats that hold only test data.
    pub fn warn_about_left_out(&mut self) -> Result<(), Diagnostic> {
        let problem = self.problem;
        let mut left_out = Vec::new();
        if !statement::markdown(problem)?.is_empty() {
            left_out.push("the statement".to_owned());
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
