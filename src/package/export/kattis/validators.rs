//! The input and output validators, and the arguments that each group gives them.

use std::collections::{BTreeMap, HashSet};

use super::super::super::{judges, standalone};
use super::super::adapter::{self, Role};
use super::super::{Export, folder, sets};
use crate::base::diagnostic::Diagnostic;
use crate::checker::{Comparison, KattisFlags, Protocol};
use crate::input::validator;
use crate::package::read::subtask;
use crate::problem::{Compare, Group, Scoring, Validator};

/// The name of the validator that is made from the input's description.
const DESCRIBED: &str = "described";

pub(super) struct Validators {
    /// There is an output validator in place of the default one.
    pub is_custom: bool,
    /// For each group, the arguments of each input validator.
    pub input_args: Vec<BTreeMap<String, Vec<String>>>,
    pub output_args: Vec<Vec<String>>,
}

pub(super) fn add(export: &mut Export<'_>) -> Result<Validators, Diagnostic> {
    let input_args = add_input_validators(export)?;
    let (is_custom, output_args) = add_output_validator(export)?;
    if export.is_legacy() {
        let words = input_args
            .iter()
            .flat_map(BTreeMap::values)
            .chain(&output_args)
            .flatten();
        let has_blanks = words
            .into_iter()
            .any(|word| word.is_empty() || word.contains(char::is_whitespace));
        export.refuse_if(
            has_blanks,
            "a validator's argument with a blank in it",
            "export it as kattis",
        )?;
    }
    Ok(Validators {
        is_custom,
        input_args,
        output_args,
    })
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

fn add_input_validators(
    export: &mut Export<'_>,
) -> Result<Vec<BTreeMap<String, Vec<String>>>, Diagnostic> {
    let problem = export.problem;
    let mut args: Vec<BTreeMap<String, Vec<String>>> = vec![BTreeMap::new(); problem.groups.len()];
    let mut names = HashSet::new();
    if let Some(format) = &problem.format {
        let groups: Vec<_> = problem.groups.iter().map(validator_group).collect();
        let validator = validator::write(format, &groups);
        export.bundle.add(
            format!("input_validators/{DESCRIBED}/{DESCRIBED}.cpp"),
            validator.source,
        );
        names.insert(DESCRIBED.to_owned());
        args.iter_mut()
            .zip(validator.args)
            .for_each(|(args, own)| drop(args.insert(DESCRIBED.to_owned(), own)));
    }
    let of_group = |place: usize| {
        problem
            .validators
            .iter()
            .chain(&problem.groups[place].validators)
    };
    let mut seen = HashSet::new();
    for Validator {
        program, protocol, ..
    } in (0..args.len())
        .flat_map(of_group)
        .filter(|own| seen.insert(&own.program))
    {
        let name = problem.relative(program);
        let args_in = |place| {
            of_group(place)
                .find(|own| own.program == *program)
                .map(|own| own.args.clone())
        };
        // The samples are in no subtask, so a validator that is given one runs on them with no arguments.
        let own_args = (0..args.len())
            .map(|place| args_in(place).or(problem.groups[place].is_samples().then(Vec::new)));
        let Some(own_args) = own_args.collect::<Option<Vec<_>>>() else {
            export.warn(format!(
                "{name} is left out: Kattis would run it on every group"
            ));
            continue;
        };
        if export.is_legacy()
            && args
                .iter()
                .zip(&own_args)
                .any(|(others, own)| others.values().any(|other| other != own))
        {
            export.warn(format!(
                "{name} is left out: the legacy format gives all validators the same arguments"
            ));
            continue;
        }
        let source = export.context.setter_source(program)?;
        let source = if *protocol == Some(Protocol::Kattis) {
            Some(source)
        } else {
            adapter::adapt(source, Role::Validator, Protocol::Kattis)
        };
        let Some(source) = source else {
            export.warn(format!(
                "{name} is left out: make it exit with 42 for a valid input, and give it `protocol: kattis`"
            ));
            continue;
        };
        let folder = subtask::unique(
            &sets::ascii_name(&folder::stem(program), "validator"),
            &mut names,
        );
        crate::package::bundle::add_source(
            &mut export.bundle,
            &format!("input_validators/{folder}"),
            source,
        );
        args.iter_mut()
            .zip(own_args)
            .for_each(|(args, own)| drop(args.insert(folder.clone(), own)));
    }
    if names.is_empty() {
        export.warn(
            "the package has no input validator, which Kattis's tools demand: describe the input in problem.yaml",
        );
    }
    Ok(args)
}

/// The default validator's flags that give the same verdicts, if any do.
fn default_flags(compare: &Compare) -> Option<Vec<String>> {
    let by_case = KattisFlags {
        case_sensitive: true,
        ..KattisFlags::default()
    };
    let flags = match *compare {
        Compare::Builtin(Comparison::Kattis(flags)) => flags,
        Compare::Builtin(Comparison::Tokens) => by_case,
        Compare::Builtin(Comparison::Exact) => KattisFlags {
            space_change_sensitive: true,
            ..by_case
        },
        Compare::Builtin(Comparison::Float(error)) => KattisFlags {
            absolute_tolerance: Some(error),
            relative_tolerance: Some(error),
            ..by_case
        },
        Compare::Builtin(Comparison::Lines) | Compare::Program(_) => return None,
    };
    Some(
        flags
            .to_string()
            .split_whitespace()
            .map(str::to_owned)
            .collect(),
    )
}

fn add_output_validator(export: &mut Export<'_>) -> Result<(bool, Vec<Vec<String>>), Diagnostic> {
    let problem = export.problem;
    let compares: Vec<&Compare> = (0..problem.groups.len())
        .map(|place| problem.compare_of(place))
        .collect();
    let folder = if export.is_legacy() {
        "output_validators/validator"
    } else {
        "output_validator"
    };
    let judge_of = |compare: &'_ Compare| match compare {
        Compare::Program(judge) => Some(judge.clone()),
        Compare::Builtin(_) => None,
    };
    let (judges, role) = match export.lone_interactor()? {
        Some(interactor) => (
            Some(vec![interactor.clone(); compares.len()]),
            Role::Interactor,
        ),
        None => (
            compares.iter().copied().map(judge_of).collect(),
            Role::Checker,
        ),
    };
    if let Some(judges) = judges.filter(|judges| {
        judges
            .iter()
            .all(|judge| judge.program == judges[0].program)
    }) {
        if judges[0].protocol == Protocol::Kattis && judges::may_give_parts(problem) {
            let is_whole = export.pass_fail
                || problem
                    .groups
                    .iter()
                    .any(|group| group.scoring == Scoring::All);
            let cure = "export it as kattis, without --pass-fail and with every group scored `sum` or `min`";
            export.refuse_if(
                export.is_legacy() || is_whole,
                "these partial scores from the checker",
                cure,
            )?;
            export.warn(
                "Kattis calls a test that earns a part of its points accepted, where judge says WA",
            );
        }
        let source = export.speaking(&judges[0], role, Protocol::Kattis)?;
        crate::package::bundle::add_source(&mut export.bundle, folder, source);
        return Ok((true, judges.into_iter().map(|judge| judge.args).collect()));
    }
    if let Some(flags) = compares.iter().copied().map(default_flags).collect() {
        return Ok((false, flags));
    }
    // The default validator goes by tokens, so it would accept numbers that are on the wrong lines.
    if let Compare::Builtin(comparison) = export.one_compare()? {
        export.bundle.add(
            format!("{folder}/compare.cpp"),
            standalone::checker(comparison, Protocol::Kattis),
        );
    }
    Ok((true, vec![Vec::new(); compares.len()]))
}
