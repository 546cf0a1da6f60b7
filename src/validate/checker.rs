//! Tries the setter's checker on outputs whose verdict is known.

use super::test_files::{TestFiles, has_full_points};
use super::{Audit, Level, altered_answers};
use crate::base::error::{Error, Failure};
use crate::base::verdict::Verdict;
use crate::grader::{Grader, TestResult};
use crate::problem::Compare;
use crate::sandbox::Data;
use crate::testdata::Test;

const TESTS_PER_GROUP: usize = 4;
const JUNK: [&[u8]; 2] = [
    b"qzx -99999999999999999999999 1e999 nan\n",
    b"\x00\xFE\xFF\x1B[2J %s%n\n",
];

/// An output whose verdict is known.
struct Probe<'a> {
    name: &'static str,
    output: &'a [u8],
    is_right: bool,
    /// How serious the opposite verdict is.
    level: Level,
}

struct CheckerFault {
    level: Level,
    /// What the checker does. Each such text is reported only once.
    what: String,
    detail: String,
}

pub(super) fn probe(grader: &Grader<'_>, audit: &mut Audit) -> Result<(), Failure> {
    let problem = grader.problem;
    // Such a checker reads what the interactor or an earlier pass wrote, not an ordinary output.
    if problem.task.is_interactive() || problem.task.passes() > 1 {
        return Ok(());
    }
    let mut reported = Vec::new();
    for group in grader.tests.chunk_by(|a, b| a.group == b.group) {
        if !matches!(problem.compare_of(group[0].group), Compare::Program(_)) {
            continue;
        }
        for test in group.iter().step_by(group.len().div_ceil(TESTS_PER_GROUP)) {
            for CheckerFault {
                level,
                what,
                detail,
            } in faults_on(grader, test)?
            {
                if !reported.contains(&what) {
                    audit.add(
                        level,
                        format!("the checker {what} on {}{detail}", test.name),
                    );
                    reported.push(what);
                }
            }
        }
    }
    for checker in problem.checker_programs() {
        let compare = Compare::Program(checker.clone());
        let mut tests: Vec<&Test> = grader.tests.iter().collect();
        tests.retain(|test| *problem.compare_of(test.group) == compare);
        altered_answers::probe(grader, &tests, audit)?;
    }
    Ok(())
}

fn faults_on(grader: &Grader<'_>, test: &Test) -> Result<Vec<CheckerFault>, Failure> {
    let files = TestFiles::read(test)?;
    let case = files.case(grader);
    let mut faults = Vec::new();
    for probe in probes(&files.answer, grader.problem.answer.is_some()) {
        let result = grader.judge.judge_output(case, Data::Bytes(probe.output));
        faults.extend(probe.fault(result));
    }
    Ok(faults)
}

fn probes(answer: &[u8], has_reference: bool) -> Vec<Probe<'_>> {
    let mut probes = Vec::new();
    for junk in JUNK {
        probes.push(Probe::wrong("junk", junk, Level::Error));
    }
    let words = answer.trim_ascii_end();
    if !words.is_empty() {
        // With no reference, an answer file may hold hints for the checker instead of an output.
        let level = if has_reference {
            Level::Error
        } else {
            Level::Note
        };
        probes.push(Probe {
            name: "the reference answer",
            output: answer,
            is_right: true,
            level,
        });
        probes.push(Probe::wrong("empty output", b"", Level::Error));
    }
    if let Some(last_gap) = words.iter().rposition(u8::is_ascii_whitespace) {
        probes.push(Probe::wrong(
            "truncated output",
            &words[..last_gap],
            Level::Warning,
        ));
    }
    probes
}

impl<'a> Probe<'a> {
    fn wrong(name: &'static str, output: &'a [u8], level: Level) -> Self {
        Self {
            name,
            output,
            is_right: false,
            level,
        }
    }

    fn fault(&self, result: Result<TestResult, Error>) -> Option<CheckerFault> {
        let name = self.name;
        let result = match result {
            Ok(result) => result,
            Err(error) => {
                return Some(CheckerFault {
                    level: if self.is_right {
                        self.level
                    } else {
                        Level::Error
                    },
                    what: format!("fails on {name}"),
                    detail: format!(": {error}"),
                });
            }
        };
        let is_accepted =
            has_full_points(&result) || (self.is_right && result.verdict == Verdict::Ac);
        if is_accepted == self.is_right {
            return None;
        }
        if is_accepted {
            return Some(CheckerFault {
                level: self.level,
                what: format!("accepts {name}"),
                detail: String::new(),
            });
        }
        // If the checker gives partial scores, the reference need not be the best possible output.
        let level = if result.share.is_zero() {
            self.level
        } else {
            self.level.max(Level::Warning)
        };
        Some(CheckerFault {
            level,
            what: format!("does not accept {name}"),
            detail: format!(": {}", result.message()),
        })
    }
}
