//! What `judge harden --json` prints.

use serde::Serialize;

use super::tally::{Sorted, Tally};
use super::text;
use crate::base::verdict::Verdict;
use crate::cli::stress::CounterexampleJson;
use crate::harden::{Candidate, CandidateKind, CandidateStatus, MutationKind, Regression, Report};
use crate::problem::Problem;
use crate::stress::SavedTest;

#[derive(Serialize)]
pub(super) struct HardenJson<'a> {
    problem: &'a str,
    ok: bool,
    seed: u64,
    out_of_time: bool,
    counts: CountsJson,
    wrong: Vec<CandidateJson<'a>>,
    mutants: Vec<CandidateJson<'a>>,
    submissions: Vec<CandidateJson<'a>>,
    tests: Vec<NewTestJson<'a>>,
    #[serde(rename = "upsets")]
    regressions: &'a [Regression],
}

#[derive(Serialize)]
struct CountsJson {
    #[serde(flatten)]
    mutants: Tally,
    not_compiled: usize,
}

#[derive(Serialize)]
struct CandidateJson<'a> {
    solution: &'a str,
    #[serde(rename = "fate")]
    status: &'static str,
    #[serde(flatten)]
    kind: KindJson<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    test: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    runs: Option<u64>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum KindJson<'a> {
    DeclaredWrong {
        group: Option<&'a str>,
        expected: &'a [Verdict],
    },
    Mutant {
        line: usize,
        kind: MutationKind,
        diff: String,
    },
    Submission {},
}

#[derive(Serialize)]
struct NewTestJson<'a> {
    #[serde(flatten)]
    example: CounterexampleJson<'a>,
    saved: Option<&'a str>,
}

impl<'a> HardenJson<'a> {
    pub fn new(
        problem: &'a Problem,
        report: &'a Report,
        saved: &'a [SavedTest],
        seed: u64,
        ok: bool,
    ) -> Self {
        let Sorted {
            wrong,
            mutants,
            submissions,
        } = Sorted::of(report);
        let tests = report
            .tests
            .iter()
            .enumerate()
            .map(|(index, example)| NewTestJson {
                example: CounterexampleJson::new(problem, example),
                saved: saved.get(index).map(|saved| saved.name.as_str()),
            });
        Self {
            problem: &problem.name,
            ok,
            seed,
            out_of_time: report.out_of_time,
            counts: CountsJson {
                mutants: Tally::of(&mutants),
                not_compiled: report.not_compiled,
            },
            wrong: CandidateJson::all(problem, &wrong),
            mutants: CandidateJson::all(problem, &mutants),
            submissions: CandidateJson::all(problem, &submissions),
            tests: tests.collect(),
            regressions: &report.regressions,
        }
    }
}

impl<'a> CandidateJson<'a> {
    fn all(problem: &'a Problem, candidates: &[&'a Candidate]) -> Vec<Self> {
        candidates
            .iter()
            .map(|candidate| Self::new(problem, candidate))
            .collect()
    }

    fn new(problem: &'a Problem, candidate: &'a Candidate) -> Self {
        let kind = match &candidate.kind {
            CandidateKind::DeclaredWrong { group, verdicts } => KindJson::DeclaredWrong {
                group: group.map(|group| problem.groups[group].name.as_str()),
                expected: verdicts,
            },
            CandidateKind::Mutant { kind, diff } => KindJson::Mutant {
                line: diff.line,
                kind: *kind,
                diff: anstream::adapter::strip_str(&text::word_diff(diff)).to_string(),
            },
            CandidateKind::Submission => KindJson::Submission {},
        };
        let (status, test, runs) = match candidate.status {
            CandidateStatus::Stopped => ("stopped", None, None),
            CandidateStatus::Caught(test) => ("caught", Some(test), None),
            CandidateStatus::Survived(runs) => ("survived", None, Some(runs)),
            CandidateStatus::Untried | CandidateStatus::Unsearched => ("untried", None, None),
        };
        Self {
            solution: &candidate.solution,
            status,
            kind,
            test,
            runs,
        }
    }
}
