//! The input validators, and the arguments that each group gives them.

use std::collections::{BTreeMap, HashSet};

use super::entry_point;
use crate::base::diagnostic::Diagnostic;
use crate::package::export::adapter::{Convention, Role, Settings};
use crate::package::export::exporter::Exporter;
use crate::package::export::programs;
use crate::package::export::validators::{self, DESCRIBED, SetterValidator};
use crate::package::{folder, names};
use crate::problem::Problem;
use crate::program::Source;

/// What one group gives each validator, by the validator's name.
pub(super) type ArgsByValidator = BTreeMap<String, Vec<String>>;

/// Returns the arguments for each group.
pub(super) fn add(export: &mut Exporter<'_>) -> Result<Vec<ArgsByValidator>, Diagnostic> {
    let problem = export.problem;
    let mut all_args = vec![ArgsByValidator::new(); problem.groups.len()];
    let mut taken_names = HashSet::new();
    if let Some(described) = validators::described(problem) {
        let name = format!("input_validators/{DESCRIBED}/{DESCRIBED}.cpp");
        export.tree.add(name, described.source);
        taken_names.insert(DESCRIBED.to_owned());
        record_args(&mut all_args, DESCRIBED, described.args);
    }
    for validator in validators::of_setter(export)? {
        let shown = problem.relative(validator.path);
        let Some(args) = args_by_group(problem, &validator) else {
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
        let Some(source) = kattis_source(export, &validator)? else {
            export.warn(format!(
                "{shown} is left out: make it exit with 42 for a valid input, \
                 and give it `protocol: kattis`"
            ));
            continue;
        };
        let name = names::ascii(&folder::stem(validator.path), "validator");
        let name = names::unique(&name, &mut taken_names);
        entry_point::add(export, &format!("input_validators/{name}"), source);
        record_args(&mut all_args, &name, args);
    }
    if taken_names.is_empty() {
        export.warn_for_kattis(
            "the package has no input validator, which Kattis's tools require: \
             describe the input in problem.yaml",
        );
    }
    Ok(all_args)
}

/// `None` if some secret group does not use the validator.
fn args_by_group(problem: &Problem, validator: &SetterValidator<'_>) -> Option<Vec<Vec<String>>> {
    let mut all = Vec::new();
    for (group, args) in problem.groups.iter().zip(&validator.args) {
        match args {
            Some(args) => all.push(args.clone()),
            // The samples are in no subtask, so the validator runs on them with no arguments.
            None if group.is_samples() => all.push(Vec::new()),
            None => return None,
        }
    }
    Some(all)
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
    export: &mut Exporter<'_>,
    validator: &SetterValidator<'_>,
) -> Result<Option<Source>, Diagnostic> {
    if validator.own == Convention::Kattis {
        return Ok(Some(validator.source.clone()));
    }
    let mut settings = Settings::new(Role::Validator, validator.own, Convention::Kattis);
    settings.forwards_arguments = true;
    programs::wrap(export, validator.path, &validator.source, &settings)
}
