//! The input validators. Polygon tells each the test's group, and gives it no other arguments.

use super::files::{Files, file_element};
use super::xml::Element;
use crate::base::diagnostic::Diagnostic;
use crate::package::export::adapter::{self, Convention, Role, Settings};
use crate::package::export::exporter::Exporter;
use crate::package::export::groups::ExportedGroup;
use crate::package::export::programs;
use crate::package::export::validators::{self, DESCRIBED, SetterValidator};
use crate::package::{folder, names};
use crate::program::Source;

pub(super) fn add(
    export: &mut Exporter<'_>,
    files: &mut Files,
    groups: &[ExportedGroup<'_>],
) -> Result<Vec<Element>, Diagnostic> {
    let mut added = Vec::new();
    if let Some(described) = validators::described(export.problem) {
        let source = Source::from_bytes("described.cpp", described.source.into_bytes());
        let args: Vec<_> = described.args.into_iter().map(Some).collect();
        let wrapped = adapter::wrap(&source, &settings(Convention::Kattis, groups, &args));
        added.extend(wrapped.and_then(|source| files.add_program(export, DESCRIBED, source)));
    }
    for validator in validators::of_setter(export)? {
        let source = if runs_as_it_is(&validator, groups) {
            Some(validator.source)
        } else {
            let settings = settings(validator.own, groups, &validator.args);
            programs::wrap(export, validator.path, &validator.source, &settings)?
        };
        let stem = names::ascii(&folder::stem(validator.path), "validator");
        let Some(program) = source.and_then(|source| files.add_program(export, &stem, source))
        else {
            let name = export.problem.relative(validator.path);
            export.warn(format!(
                "{name} is left out: make it one file in C++ or Python"
            ));
            continue;
        };
        added.push(program);
    }
    let mut elements = Vec::new();
    for (path, file_type) in added {
        elements.push(Element::new("validator").child(file_element("source", &path, file_type)));
    }
    Ok(elements)
}

/// Whether it follows testlib, and Polygon's arguments say what its own do.
fn runs_as_it_is(validator: &SetterValidator<'_>, groups: &[ExportedGroup<'_>]) -> bool {
    let takes_polygon_args = groups.iter().zip(&validator.args).all(|(group, args)| {
        let given = ["--testset", "tests", "--group", &group.name];
        match args {
            Some(args) if args.is_empty() => programs::has_testlib_h(&validator.source),
            Some(args) => *args == given || *args == given[2..],
            None => false,
        }
    });
    validator.own == Convention::Testlib && takes_polygon_args
}

fn settings(
    own: Convention,
    groups: &[ExportedGroup<'_>],
    args: &[Option<Vec<String>>],
) -> Settings {
    let mut settings = Settings::new(Role::Validator, own, Convention::Testlib);
    let by_group = &mut settings.arguments_by_group;
    if let Some(first) = &args[0]
        && args.iter().all(|other| *other == args[0])
    {
        by_group.insert(String::new(), first.clone());
        return settings;
    }
    for (group, args) in groups.iter().zip(args) {
        if let Some(args) = args {
            by_group.insert(group.name.clone(), args.clone());
        }
    }
    settings.skips_other_groups = args.contains(&None);
    settings
}
