//! Probes the setter's checker with outputs whose verdict is known.

use super::{Audit, Level};
use crate::base::error::Failure;
use crate::base::text;
use crate::base::verdict::Verdict;
use crate::context::LARGEST_TEST;
use crate::grader::{Case, Grader};
use crate::problem::Compare;
use crate::sandbox::Data;
use crate::testdata::Test;

const TESTS_PER_GROUP: usize = 4;
const JUNK: [&[u8]; 2] = [
    b"qzx -99999999999999999999999 1e999 nan\n",
    b"\x00\xFE\xFF\x1B[2J %s%n\n",
];

pub(super) fn probe(grader: &Grader<'_>, audit: &mut Audit) -> Result<(), Failure> {
    let problem = grader.problem;
    // There the checker reads what the interactor or an earlier pass wrote, which no answer file shows.
    if problem.task.is_interactive() || problem.task.passes() > 1 {
        return Ok(());
    }
    let mut reported = Vec::new();
    for group in grader.tests.chunk_by(|a, b| a.group == b.group) {
        if matches!(problem.compare_of(group[0].group), Compare::Program(_)) {
            for test in group.iter().step_by(group.len().div_ceil(TESTS_PER_GROUP)) {
                for (level, complaint, detail) in complaints(grader, test)? {
                    if !reported.contains(&complaint) {
                        audit.find(
                            level,
                            format!("the checker {complaint} on {}{detail}", test.name),
                        );
                        reported.push(complaint);
                    }
                }
            }
        }
    }
    Ok(())
}

fn complaints(grader: &Grader<'_>, test: &Test) -> Result<Vec<(Level, String, String)>, Failure> {
    let read = |path| {
        text::read_bytes(path, LARGEST_TEST).map(|bytes| text::normalise(&bytes).into_owned())
    };
    let (input, answer) = (
        read(&test.input)?,
        test.answer
            .as_deref()
            .map(read)
            .transpose()?
            .unwrap_or_default(),
    );
    let case = Case {
        group: test.group,
        input: Data::Bytes(&input),
        answer: Data::Bytes(&answer),
    };
    let words = answer.trim_ascii_end();
    // With no reference, an answer file may hold only what the checker needs, and not an output.
    let sure = if grader.problem.answer.is_some() {
        Level::Error
    } else {
        Level::Note
    };
    let mut probes = JUNK
        .map(|junk| ("junk", junk, false, Level::Error))
        .to_vec();
    if !words.is_empty() {
        probes.extend([
            ("the reference answer", &answer[..], true, sure),
            ("empty output", b"", false, Level::Error),
        ]);
    }
    if let Some(last_gap) = words.iter().rposition(u8::is_ascii_whitespace) {
        probes.push((
            "truncated output",
            &words[..last_gap],
            false,
            Level::Warning,
        ));
    }
    let mut found = Vec::new();
    for (what, output, is_right, level) in probes {
        match grader.judge_output(case, Data::Bytes(output)) {
            Err(fault) => {
                let level = if is_right { level } else { Level::Error };
                found.push((level, format!("fails on {what}"), format!(": {fault}")));
            }
            Ok(result) if is_right && result.verdict != Verdict::Ac => {
                // Where a checker scores, the reference need not be the best there is.
                let level = if result.share.is_zero() {
                    level
                } else {
                    level.max(Level::Warning)
                };
                found.push((
                    level,
                    format!("does not accept {what}"),
                    format!(": {}", result.message),
                ));
            }
            Ok(result) if !is_right && result.verdict == Verdict::Ac => {
                found.push((level, format!("accepts {what}"), String::new()))
            }
            Ok(_) => {}
        }
    }
    Ok(found)
}
