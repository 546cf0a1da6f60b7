//! The input validators, and the arguments that each group gives them.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use crate::base::diagnostic::Diagnostic;
use crate::checker::Protocol;
use crate::input::validator;
use crate::package::export::adapter::{self, Role};
use crate::package::export::exporter::Exporter;
use crate::package::{folder, names, sources};
use crate::problem::{Group, Problem, Validator};
use crate::program::Source;

/// The name of the validator that is made from the input's description.
const DESCRIBED: &str = "described";

/// What one group gives each validator, by the validator's name.
pub(super) type ArgsByValidator = BTreeMap<String, Vec<String>>;

/// Returns the arguments for each group.
pub(super) fn add(export: &mut Exporter<'_>) -> Result<Vec<ArgsByValidator>, Diagnostic> {
    let problem = export.problem;
    let mut all_args = vec![ArgsByValidator::new(); problem.groups.len()];
    let mut taken_names = HashSet::new();
    if let Some(format) = &problem.format {
        let groups: Vec<_> = problem.groups.iter().map(validator_group).collect();
        let described = validator::write(format, &groups);
        let name = format!("input_validators/{DESCRIBED}/{DESCRIBED}.cpp");
        export.tree.add(name, described.source);
        taken_names.insert(DESCRIBED.to_owned());
        record_args(&mut all_args, DESCRIBED, described.args);
    }
    for validator in distinct_validators(problem) {
        let shown = problem.relative(&validator.program);
        let Some(args) = args_by_group(problem, &validator.program) else {
            export.warn(format!(
                "{shown} is left out: Kattis would run it on every group"
            ));
            continue;
        };
        if export.is_legacy_kattis() && differs_from_any(&args, &all_args) {
            export.warn(format!(
                "{shown} is left out: the legacy format gives all validators the same arguments"
            ));
            continue;
        }
        let Some(source) = kattis_source(export, validator)? else {
            export.warn(format!(
                "{shown} is left out: make it exit with 42 for a valid input, \
                 and give it `protocol: kattis`"
            ));
            continue;
        };
        let name = names::ascii(&folder::stem(&validator.program), "validator");
        let name = names::unique(&name, &mut taken_names);
        sources::add(
            &mut export.tree,
            &format!("input_validators/{name}"),
            source,
        );
        record_args(&mut all_args, &name, args);
    }
    if taken_names.is_empty() {
        export.warn(
            "the package has no input validator, which Kattis's tools require: \
             describe the input in problem.yaml",
        );
    }
    Ok(all_args)
}

fn validator_group(group: &Group) -> validator::Group<'_> {
    let narrowed = if group.narrowing.is_empty() {
        None
    } else {
        group.format.as_ref()
    };
    validator::Group {
        name: &group.name,
        narrowed,
    }
}

fn validators_of<'a>(
    problem: &'a Problem,
    group: &'a Group,
) -> impl Iterator<Item = &'a Validator> {
    problem.validators.iter().chain(&group.validators)
}

/// The first use of each program.
fn distinct_validators(problem: &Problem) -> Vec<&Validator> {
    let mut seen = HashSet::new();
    let mut distinct = Vec::new();
    for group in &problem.groups {
        for validator in validators_of(problem, group) {
            if seen.insert(&validator.program) {
                distinct.push(validator);
            }
        }
    }
    distinct
}

/// `None` if some secret group does not use `program`.
fn args_by_group(problem: &Problem, program: &Path) -> Option<Vec<Vec<String>>> {
    let mut args = Vec::new();
    for group in &problem.groups {
        match validators_of(problem, group).find(|validator| validator.program == program) {
            Some(validator) => args.push(validator.args.clone()),
            // The samples are in no subtask, so the validator runs on them with no arguments.
            None if group.is_samples() => args.push(Vec::new()),
            None => return None,
        }
    }
    Some(args)
}

/// Whether some group gives an earlier validator other arguments than `args`.
fn differs_from_any(args: &[Vec<String>], earlier: &[ArgsByValidator]) -> bool {
    let mut by_group = args.iter().zip(earlier);
    by_group.any(|(own, others)| others.values().any(|other| other != own))
}

fn record_args(all_args: &mut [ArgsByValidator], name: &str, args_by_group: Vec<Vec<String>>) {
    for (group_args, args) in all_args.iter_mut().zip(args_by_group) {
        group_args.insert(name.to_owned(), args);
    }
}

/// `None` if the validator does not follow Kattis's protocol and cannot be adapted.
fn kattis_source(
    export: &Exporter<'_>,
    validator: &Validator,
) -> Result<Option<Source>, Diagnostic> {
    let source = export.context.setter_source(&validator.program)?;
    if validator.protocol == Some(Protocol::Kattis) {
        return Ok(Some(source));
    }
    Ok(adapter::adapt(source, Role::Validator, Protocol::Kattis))
}
