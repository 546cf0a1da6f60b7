//! The output validator, which is Kattis's name for a checker or an interactor.

use super::entry_point;
use crate::base::diagnostic::Diagnostic;
use crate::checker::{Comparison, Protocol};
use crate::package::export::adapter::{Convention, Role};
use crate::package::export::exporter::Exporter;
use crate::package::export::programs::{self, Call};
use crate::package::export::target::Target;
use crate::package::export::{domjudge, scores};
use crate::package::standalone;
use crate::problem::{CheckerProgram, Compare};

pub(super) struct OutputValidator {
    /// The package has a program in place of the default validator.
    pub is_custom: bool,
    /// By the group's index.
    pub args: Vec<Vec<String>>,
    /// An adapter keeps the judge's flags from the program.
    pub is_wrapped: bool,
    pub gives_scores: bool,
}

impl OutputValidator {
    fn built_in(is_custom: bool, args: Vec<Vec<String>>) -> Self {
        Self {
            is_custom,
            args,
            is_wrapped: false,
            gives_scores: false,
        }
    }

    /// The arguments of all groups, if they are the same.
    pub fn common_args(&self) -> Option<&[String]> {
        let first = &self.args[0];
        self.args.iter().all(|args| args == first).then_some(first)
    }
}

pub(super) fn add(export: &mut Exporter<'_>) -> Result<OutputValidator, Diagnostic> {
    let problem = export.problem;
    let group_count = problem.groups.len();
    if let Some(interactor) = export.interactor()? {
        return add_program(export, &vec![interactor; group_count], Role::Interactor);
    }
    let compares: Vec<&Compare> = (0..group_count)
        .map(|group| problem.compare_of(group))
        .collect();
    if let Some(checkers) = common_checker(&compares) {
        return add_program(export, &checkers, Role::Checker);
    }
    if let Some(args) = compares.into_iter().map(default_validator_args).collect() {
        return Ok(OutputValidator::built_in(false, args));
    }
    // The default validator goes by tokens, so it would accept numbers that are on the wrong lines.
    if let Compare::Builtin(comparison) = export.single_compare()? {
        let name = format!("{}/compare.cpp", folder_name(export));
        export
            .tree
            .add(name, standalone::checker(comparison, Protocol::Kattis));
    }
    Ok(OutputValidator::built_in(
        true,
        vec![Vec::new(); group_count],
    ))
}

fn folder_name(export: &Exporter<'_>) -> &'static str {
    if export.is_legacy_kattis() {
        "output_validators/validator"
    } else {
        "output_validator"
    }
}

/// Each group's checker, if they are all the same program. Their arguments may differ.
fn common_checker<'a>(compares: &[&'a Compare]) -> Option<Vec<&'a CheckerProgram>> {
    let mut checkers: Vec<&CheckerProgram> = Vec::new();
    for compare in compares {
        let Compare::Program(checker) = compare else {
            return None;
        };
        checkers.push(checker);
        let first = checkers[0];
        if checker.program != first.program
            || checker.protocol != first.protocol
            || checker.scores != first.scores
        {
            return None;
        }
    }
    Some(checkers)
}

/// `by_group` has the same program for each group, with that group's arguments.
fn add_program(
    export: &mut Exporter<'_>,
    by_group: &[&CheckerProgram],
    role: Role,
) -> Result<OutputValidator, Diagnostic> {
    let call = Call {
        role,
        caller: Convention::Kattis,
        keeps_scores: keeps_partial_scores(export, by_group[0])?,
        always_wraps: false,
    };
    let program = programs::checker(export, by_group, call)?;
    if export.target == Target::Domjudge {
        domjudge::check_program(export, &by_group[0].program, &program.source)?;
    }
    entry_point::add(export, folder_name(export), program.source);
    Ok(OutputValidator {
        is_custom: true,
        args: program.args,
        is_wrapped: program.is_wrapped,
        gives_scores: call.keeps_scores,
    })
}

/// The arguments with which the default validator gives the same verdicts, if there are any.
fn default_validator_args(compare: &Compare) -> Option<Vec<String>> {
    let Compare::Builtin(comparison) = compare else {
        return None;
    };
    let mut flags = standalone::token_flags(comparison);
    match comparison {
        Comparison::Lines | Comparison::Spacing(_) => return None,
        Comparison::Exact => flags.space_change_sensitive = true,
        Comparison::Tokens | Comparison::Float(_) | Comparison::Kattis(_) => {}
    }
    let flags = flags.to_string();
    Some(flags.split_whitespace().map(str::to_owned).collect())
}

/// Kattis accepts a test with a partial score, so such a test would wrongly win a whole group, or
/// count as passed for a group that needs it.
fn keeps_partial_scores(
    export: &mut Exporter<'_>,
    program: &CheckerProgram,
) -> Result<bool, Diagnostic> {
    let groups = &export.problem.groups;
    let are_points_rounded = groups.iter().any(|group| !group.points.0.is_integer());
    let obstacle = if export.is_legacy_kattis() {
        Some("from a checker")
    } else if scores::any_group_is_won_whole(export) {
        Some("together with a group scored `all`")
    } else if groups.iter().any(|group| !group.needs.is_empty()) {
        Some("together with `needs`")
    } else if are_points_rounded && program.protocol == Protocol::Kattis {
        // Its score.txt could then be more than the test is worth.
        Some("from a Kattis checker together with points that are not whole numbers")
    } else {
        None
    };
    let help = "export it as kattis, with whole points, no `needs`, \
                and every group scored `sum` or `min`";
    let keeps_scores = scores::keeps_partial_scores(export, obstacle, help)?;
    if keeps_scores && !program.accepts_partial {
        export.warn(
            "Kattis calls a test that earns a part of its points accepted, where judge says WA",
        );
    }
    Ok(keeps_scores)
}
