//! The problem's input validators, each with the arguments that the groups give it.

use std::collections::HashSet;
use std::path::Path;

use super::adapter::{self, Convention};
use super::exporter::Exporter;
use super::programs;
use crate::base::diagnostic::Diagnostic;
use crate::checker::Protocol;
use crate::input::validator::{self, Standalone};
use crate::problem::{Group, Problem, Validator};
use crate::program::Source;

/// The name of the validator that is made from the input's description.
pub(super) const DESCRIBED: &str = "described";

/// One of the setter's validators, without the adapter of any earlier export.
pub(super) struct SetterValidator<'a> {
    pub path: &'a Path,
    pub source: Source,
    pub own: Convention,
    /// By the group's index. `None` if the group does not use it.
    pub args: Vec<Option<Vec<String>>>,
}

/// It follows the Kattis protocol.
pub(super) fn described(problem: &Problem) -> Option<Standalone> {
    let groups: Vec<_> = problem.groups.iter().map(described_group).collect();
    Some(validator::write(problem.format.as_ref()?, &groups))
}

fn described_group(group: &Group) -> validator::Group<'_> {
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

/// Each program once.
pub(super) fn of_setter<'a>(export: &Exporter<'a>) -> Result<Vec<SetterValidator<'a>>, Diagnostic> {
    let problem = export.problem;
    let mut seen = HashSet::new();
    let mut distinct = Vec::new();
    for group in &problem.groups {
        for validator in validators_of(problem, group) {
            if seen.insert(&validator.program) {
                distinct.push(load(export, validator)?);
            }
        }
    }
    Ok(distinct)
}

fn validators_of<'a>(
    problem: &'a Problem,
    group: &'a Group,
) -> impl Iterator<Item = &'a Validator> {
    problem.validators.iter().chain(&group.validators)
}

fn load<'a>(
    export: &Exporter<'a>,
    validator: &'a Validator,
) -> Result<SetterValidator<'a>, Diagnostic> {
    let problem = export.problem;
    let path = &validator.program;
    let mut source = export.context.setter_source(path)?;
    let mut args: Vec<Option<Vec<String>>> = Vec::new();
    for group in &problem.groups {
        let used = validators_of(problem, group).find(|other| other.program == *path);
        let fill_in = |arg: &String| arg.replace("{group}", &group.name);
        args.push(used.map(|used| used.args.iter().map(fill_in).collect()));
    }
    let mut own = match validator.protocol {
        Some(Protocol::Kattis) => Convention::Kattis,
        Some(Protocol::Testlib) => Convention::Testlib,
        _ if programs::has_testlib_h(&source) => Convention::Testlib,
        _ => Convention::Either,
    };
    if let Some(unwrapped) = adapter::unwrap(&source) {
        source = unwrapped.source;
        own = Convention::Either;
        if let Some(earlier) = unwrapped.settings {
            own = earlier.own;
            for given in &mut args {
                *given = given
                    .as_ref()
                    .and_then(|given| earlier.arguments_for(given));
            }
        }
    }
    Ok(SetterValidator {
        path,
        source,
        own,
        args,
    })
}
