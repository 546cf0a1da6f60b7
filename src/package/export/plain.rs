//! Inputs and answers alone, with a folder for each group.

use super::super::bundle;
use super::Export;
use super::sets::{self, Set};
use crate::base::diagnostic::Diagnostic;
use crate::base::natural;
use crate::base::score::Score;
use crate::base::units::{show_size, show_time};
use crate::checker::Comparison;
use crate::problem::{Compare, Scoring};

pub(super) fn write(export: &mut Export<'_>) -> Result<(), Diagnostic> {
    let problem = export.problem;
    let for_the_data = "choose another format; `judge generate --out DIR` writes the bare tests";
    export.refuse_if(
        !problem.checker_programs().is_empty(),
        "a checker or an interactor",
        for_the_data,
    )?;
    export.refuse_if(
        !problem.extra.is_empty(),
        "files that are compiled in",
        for_the_data,
    )?;
    export.refuse_if(
        problem.task.is_output_only(),
        "an output-only task",
        for_the_data,
    )?;
    export.refuse_named_files()?;
    let mut flags = format!(
        "--time-limit {} --memory-limit {}",
        show_time(problem.limits.time),
        show_size(problem.limits.memory)
    );
    if let Compare::Builtin(comparison) = export.one_compare()?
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
    let sets = export.scored_sets();
    let secret: Vec<&Set<'_>> = sets.iter().filter(|set| !set.is_samples()).collect();
    // Tests in no folder each earn their own part, and a zip's only folder is taken for its wrapping.
    let is_loose = secret.len() == 1 && (secret[0].scoring == Scoring::Sum || sets.len() == 1);
    let scoring = if is_loose { Scoring::Sum } else { Scoring::All };
    let share = &Score::whole(100) / secret.len();
    if secret
        .iter()
        .any(|set| set.points != share || set.scoring != scoring || !set.needs.is_empty())
    {
        let how = if is_loose {
            "each test will earn its own part"
        } else {
            "each folder will be won whole, for an equal part"
        };
        export.warn(format!("the scoring is left out: {how} of 100"));
    }
    let in_order =
        secret.is_sorted_by(|a, b| natural::compare(&a.name, &b.name).is_lt() && a.name < b.name);
    for (place, set) in sets.iter().enumerate() {
        let folder = match () {
            () if is_loose && !set.is_samples() => String::new(),
            () if in_order || set.is_samples() => format!("{}/", set.name),
            () => format!(
                "{}-{}/",
                bundle::padded(place + secret.len() - sets.len(), secret.len()),
                set.name
            ),
        };
        for (index, test) in set.tests.iter().enumerate() {
            export.add_test(
                &format!("{folder}{}", sets::test_name(test, index, set.tests.len())),
                "ans",
                test,
            );
        }
    }
    export.warn_of_the_rest()
}
