//! Sorts and counts the candidates of a report, for both the terminal and JSON.

use crate::harden::{Candidate, CandidateKind, CandidateStatus, Report};

/// The candidates by their kind.
#[derive(Default)]
pub(super) struct Sorted<'a> {
    pub wrong: Vec<&'a Candidate>,
    pub mutants: Vec<&'a Candidate>,
    pub submissions: Vec<&'a Candidate>,
}

impl<'a> Sorted<'a> {
    pub fn of(report: &'a Report) -> Self {
        let mut sorted = Self::default();
        for candidate in &report.candidates {
            match candidate.kind {
                CandidateKind::DeclaredWrong { .. } => sorted.wrong.push(candidate),
                CandidateKind::Mutant { .. } => sorted.mutants.push(candidate),
                CandidateKind::Submission => sorted.submissions.push(candidate),
            }
        }
        sorted
    }
}

/// How many candidates have each status.
#[derive(Default, serde::Serialize)]
pub(super) struct Tally {
    pub stopped: usize,
    pub caught: usize,
    pub survived: usize,
    pub untried: usize,
}

impl Tally {
    pub fn of(candidates: &[&Candidate]) -> Self {
        let mut tally = Self::default();
        for candidate in candidates {
            match candidate.status {
                CandidateStatus::Stopped => tally.stopped += 1,
                CandidateStatus::Caught(_) => tally.caught += 1,
                CandidateStatus::Survived(_) => tally.survived += 1,
                CandidateStatus::Untried | CandidateStatus::Unsearched => tally.untried += 1,
            }
        }
        tally
    }
}
