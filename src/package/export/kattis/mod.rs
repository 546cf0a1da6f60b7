//! A Kattis package, in the version `2025-09` or `legacy`. DOMjudge reads a part of the latter.

mod credits;
mod data;
mod entry_point;
mod included;
mod input_validators;

mod metadata;
mod output_validator;
mod scoring;
mod statements;
mod submissions;

use std::collections::HashMap;

use serde_json::Value;

use super::exporter::{Exporter, USE_KATTIS};
use super::groups::{self, ExportedGroup};
use super::target::Target;
use super::{domjudge, scores};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Error, Failure};

use crate::base::units::counted;

use crate::testdata;
use data::Validators;

pub(super) fn write(export: &mut Exporter<'_>) -> Result<(), Failure> {
    refuse_unsupported(export)?;
    let mut groups = groups::all(export);
    if export.pass_fail {
        drop_repeated_tests(export, &mut groups)?;
    }
    export.pass_fail |= scores::is_won_whole(&groups);
    let validators = Validators {
        input_args: input_validators::add(export)?,
        output: output_validator::add(export)?,
    };
    if validators.output.common_args().is_none() {
        domjudge::refuse_or_warn_of_flags(export)?;
    }
    let folders = data::add(export, groups, &validators)?;
    let titles = if export.target == Target::Domjudge {
        domjudge::add_statements(export)?;
        Value::Null
    } else {
        statements::add(export)?
    };
    included::add(export)?;
    export.add_attachments("attachments");
    submissions::add(export, &folders)?;
    metadata::add(export, titles, &validators.output);
    Ok(())
}

fn refuse_unsupported(export: &Exporter<'_>) -> Result<(), Diagnostic> {
    let problem = export.problem;
    export.refuse_named_files()?;
    export.single_limits()?;
    if export.is_legacy_kattis() && (problem.task.is_output_only() || problem.task.passes() > 1) {
        return Err(export.refusal("an output-only or multi-pass task", USE_KATTIS));
    }
    Ok(())
}

/// Without points a repeated test decides nothing, and BAPCtools objects to it. A group that would
/// be left empty keeps its tests.
fn drop_repeated_tests(
    export: &mut Exporter<'_>,
    groups: &mut [ExportedGroup<'_>],
) -> Result<(), Error> {
    let mut compare_by_content = HashMap::new();
    let mut dropped = 0;
    for (index, group) in groups.iter_mut().enumerate() {
        let compare = export.problem.compare_of(index);
        let mut kept = Vec::new();
        for &test in &group.tests {
            let input_hash = testdata::hash_test_file(&test.input)?;
            let answer_hash = test
                .answer
                .as_deref()
                .map(testdata::hash_test_file)
                .transpose()?;
            let earlier_compare = compare_by_content.insert((input_hash, answer_hash), compare);
            if earlier_compare != Some(compare) {
                kept.push(test);
            }
        }
        if !kept.is_empty() {
            dropped += group.tests.len() - kept.len();
            group.tests = kept;
        }
    }
    if dropped > 0 {
        let tests = counted(dropped, "test");
        export.warn(format!(
            "left out {tests} with the same input as an earlier test"
        ));
    }
    Ok(())
}
