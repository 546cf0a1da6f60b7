//! Gives the checker answers with one small change, and reports those that it accepts or fails on.

use super::alterations::{KINDS, Kind, Words};
use super::test_files::{TestFiles, has_full_points};
use super::{Audit, Level};
use crate::base::error::Failure;
use crate::base::parallel;
use crate::base::units::KIB;
use crate::grader::Grader;
use crate::sandbox::Data;
use crate::testdata::Test;

const TESTS_PER_CHECKER: usize = 4;
/// A larger test makes each of the many runs slow, and shows no more than a small one.
const PREFERRED_SIZE: u64 = 64 * KIB;

/// `tests` all have the same checker.
pub(super) fn probe(
    grader: &Grader<'_>,
    tests: &[&Test],
    audit: &mut Audit,
) -> Result<(), Failure> {
    let mut usable = Vec::new();
    for test in chosen(tests) {
        let files = TestFiles::read(test)?;
        // An answer file may hold hints for the checker instead of an output.
        let judged = grader
            .judge
            .judge_output(files.case(grader), Data::Bytes(&files.answer));
        if judged.is_ok_and(|result| has_full_points(&result)) {
            usable.push(files);
        }
    }
    let findings = parallel::map(&KINDS, grader.context.jobs, |&kind| {
        usable
            .iter()
            .find_map(|files| first_finding(grader, files, kind))
    });
    for (level, message) in findings.into_iter().flatten() {
        audit.add(level, message);
    }
    Ok(())
}

/// The small tests with the longest answers, or else the smallest test.
fn chosen<'a>(tests: &[&'a Test]) -> Vec<&'a Test> {
    let size = |path: &std::path::Path| path.metadata().map_or(0, |metadata| metadata.len());
    let answer_size = |test: &Test| test.answer.as_deref().map_or(0, size);
    let total_size = |test: &Test| size(&test.input) + answer_size(test);
    let mut small = tests.to_vec();
    small.retain(|test| total_size(test) <= PREFERRED_SIZE);
    if small.is_empty() {
        small.extend(tests.iter().min_by_key(|test| total_size(test)));
    }
    small.sort_by_cached_key(|test| std::cmp::Reverse(answer_size(test)));
    let step = small.len().div_ceil(TESTS_PER_CHECKER).max(1);
    small.into_iter().step_by(step).collect()
}

fn first_finding(
    grader: &Grader<'_>,
    files: &TestFiles<'_>,
    kind: Kind,
) -> Option<(Level, String)> {
    let answer = str::from_utf8(&files.answer).ok()?;
    for alteration in Words::new(answer).alterations(kind) {
        let output = alteration.apply(answer);
        let what = format!(
            "{} on {}: {}",
            kind.name(),
            files.test.name,
            alteration.description
        );
        match grader
            .judge
            .judge_output(files.case(grader), Data::Bytes(output.as_bytes()))
        {
            Err(error) => {
                return Some((
                    Level::Error,
                    format!("the checker fails on {what}; {error}"),
                ));
            }
            Ok(result) if !has_full_points(&result) || output == answer => {}
            Ok(_) if kind == Kind::Trailing => {
                let cure = "make it check that the output ends there";
                return Some((Level::Error, format!("the checker accepts {what}; {cure}")));
            }
            Ok(_) => {
                let doubt = "check that such an output is right too";
                return Some((Level::Note, format!("the checker accepts {what}; {doubt}")));
            }
        }
    }
    None
}
