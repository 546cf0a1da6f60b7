//! The output validator, which is Kattis's name for a checker or an interactor.

use crate::base::diagnostic::Diagnostic;
use crate::checker::{Comparison, Protocol};
use crate::package::export::adapter::Role;
use crate::package::export::exporter::Exporter;
use crate::package::{checkers, sources, standalone};
use crate::problem::{CheckerProgram, Compare, Scoring};

pub(super) struct OutputValidator {
    /// The package has a program in place of the default validator.
    pub is_custom: bool,
    /// By the group's index.
    pub args: Vec<Vec<String>>,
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
        return Ok(OutputValidator {
            is_custom: false,
            args,
        });
    }
    // The default validator goes by tokens, so it would accept numbers that are on the wrong lines.
    if let Compare::Builtin(comparison) = export.single_compare()? {
        let name = format!("{}/compare.cpp", folder_name(export));
        export
            .tree
            .add(name, standalone::checker(comparison, Protocol::Kattis));
    }
    Ok(OutputValidator {
        is_custom: true,
        args: vec![Vec::new(); group_count],
    })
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
        if checker.program != checkers[0].program {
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
    let program = by_group[0];
    if program.protocol == Protocol::Kattis && checkers::may_give_partial_scores(export.problem) {
        check_partial_scores(export)?;
    }
    let source = export.source_in_protocol(program, role, Protocol::Kattis)?;
    let folder = folder_name(export);
    sources::add(&mut export.tree, folder, source);
    Ok(OutputValidator {
        is_custom: true,
        args: by_group
            .iter()
            .map(|checker| checker.args.clone())
            .collect(),
    })
}

/// Kattis accepts a test with a partial score, so a group that is won whole would be won wrongly.
fn check_partial_scores(export: &mut Exporter<'_>) -> Result<(), Diagnostic> {
    let groups = &export.problem.groups;
    let any_won_whole =
        export.pass_fail || groups.iter().any(|group| group.scoring == Scoring::All);
    if export.is_legacy_kattis() || any_won_whole {
        return Err(export.refusal(
            "these partial scores from the checker",
            "export it as kattis, without --pass-fail and with every group scored `sum` or `min`",
        ));
    }
    export
        .warn("Kattis calls a test that earns a part of its points accepted, where judge says WA");
    Ok(())
}

/// The arguments with which the default validator gives the same verdicts, if there are any.
fn default_validator_args(compare: &Compare) -> Option<Vec<String>> {
    let Compare::Builtin(comparison) = compare else {
        return None;
    };
    let mut flags = standalone::token_flags(comparison);
    match comparison {
        Comparison::Lines => return None,
        Comparison::Exact => flags.space_change_sensitive = true,
        Comparison::Tokens | Comparison::Float(_) | Comparison::Kattis(_) => {}
    }
    let flags = flags.to_string();
    Some(flags.split_whitespace().map(str::to_owned).collect())
}
