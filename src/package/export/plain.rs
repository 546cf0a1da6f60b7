//! Inputs and answers alone, with a folder for each group.

use super::exporter::Exporter;
use super::groups::{self, ExportedGroup};
use crate::base::diagnostic::Diagnostic;
use crate::base::natural;
use crate::base::score::Score;
use crate::base::units::{show_size, show_time};
use crate::checker::Comparison;
use crate::package::names;
use crate::problem::{Compare, Scoring};

pub(super) fn write(export: &mut Exporter<'_>) -> Result<(), Diagnostic> {
    refuse_unsupported(export)?;
    warn_about_settings(export)?;
    let groups = groups::scored(export);
    let secret: Vec<&ExportedGroup<'_>> =
        groups.iter().filter(|group| !group.is_samples()).collect();
    // Tests in no folder each earn their own part. A zip's only folder would be skipped on reading.
    let is_flat = secret.len() == 1 && (secret[0].scoring == Scoring::Sum || groups.len() == 1);
    warn_about_scoring(export, &secret, is_flat);
    let are_in_order =
        secret.is_sorted_by(|a, b| natural::compare(&a.name, &b.name).is_lt() && a.name < b.name);
    let first_secret = groups.len() - secret.len();
    for (index, group) in groups.iter().enumerate() {
        let folder = if is_flat && !group.is_samples() {
            String::new()
        } else if are_in_order || group.is_samples() {
            format!("{}/", group.name)
        } else {
            let number = names::padded_number(index - first_secret, secret.len());
            format!("{number}-{}/", group.name)
        };
        for (index, test) in group.tests.iter().enumerate() {
            let name = groups::test_name(test, index, group.tests.len());
            export.add_test(&format!("{folder}{name}"), "ans", test);
        }
    }
    export.warn_about_left_out()
}

fn refuse_unsupported(export: &Exporter<'_>) -> Result<(), Diagnostic> {
    let problem = export.problem;
    let help = "choose another format; `judge generate --out DIR` writes only the tests";
    if !problem.checker_programs().is_empty() {
        return Err(export.refusal("a checker or an interactor", help));
    }
    if !problem.extra.is_empty() {
        return Err(export.refusal("files that are compiled in", help));
    }
    if problem.task.is_output_only() {
        return Err(export.refusal("an output-only task", help));
    }
    export.refuse_named_files()
}

fn warn_about_settings(export: &mut Exporter<'_>) -> Result<(), Diagnostic> {
    let problem = export.problem;
    let mut flags = format!(
        "--time-limit {} --memory-limit {}",
        show_time(problem.limits.time),
        show_size(problem.limits.memory)
    );
    if let Compare::Builtin(comparison) = export.single_compare()?
        && *comparison != Comparison::Lines
    {
        flags += &format!(" --compare '{comparison}'");
    }
    export.warn(format!(
        "the plain format has no settings; grade it with {flags}"
    ));
    if problem.groups.iter().any(|group| group.limits.is_some()) {
        export.warn("the groups' own limits are left out");
    }
    Ok(())
}

/// Warns unless reading the folders back would give the same scoring.
fn warn_about_scoring(export: &mut Exporter<'_>, secret: &[&ExportedGroup<'_>], is_flat: bool) {
    let scoring = if is_flat { Scoring::Sum } else { Scoring::All };
    let share = &Score::whole(100) / secret.len();
    let is_kept = secret
        .iter()
        .all(|group| group.points == share && group.scoring == scoring && group.needs.is_empty());
    if is_kept {
        return;
    }
    let how = if is_flat {
        "each test will be worth an equal part"
    } else {
        "each folder will be all or nothing, and worth an equal part"
    };
    export.warn(format!("the scoring is left out: {how} of 100"));
}
