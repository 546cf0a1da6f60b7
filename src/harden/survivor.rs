//! A candidate that passes every stored test, and how far the search against it has come.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Candidate, CandidateKind};
use crate::base::verdict::Verdict;
use crate::program::Program;
use crate::stress::{Climb, Search};

pub(super) struct Survivor {
    /// Its index among the candidates.
    pub candidate: usize,
    pub solution: String,
    pub kind: CandidateKind,
    pub program: Program,
    /// The solution that a mutant was made from.
    pub original: Option<Program>,
    search: Mutex<Search>,
    /// A program that should be too slow also climbs toward slower inputs.
    pub climb: Option<Mutex<Climb>>,
    /// For each new test that it has run on, whether it fails that test.
    pub stopped_by: Vec<bool>,
}

impl Survivor {
    pub fn new(
        index: usize,
        candidate: &Candidate,
        program: Program,
        original: Option<Program>,
    ) -> Self {
        let needs_large_inputs = match &candidate.kind {
            CandidateKind::DeclaredWrong { verdicts, .. } => verdicts
                .iter()
                .all(|verdict| matches!(verdict, Verdict::Tle | Verdict::Mle)),
            CandidateKind::Mutant { .. } | CandidateKind::Submission => false,
        };
        Self {
            candidate: index,
            solution: candidate.solution.clone(),
            kind: candidate.kind.clone(),
            program,
            original,
            search: Mutex::new(Search::of_large_inputs(needs_large_inputs)),
            climb: None,
            stopped_by: Vec::new(),
        }
    }

    /// The index of the first new test that it fails.
    pub fn caught_by(&self) -> Option<usize> {
        self.stopped_by.iter().position(|stops| *stops)
    }

    pub fn is_caught(&self) -> bool {
        self.stopped_by.contains(&true)
    }

    pub fn search(&self) -> MutexGuard<'_, Search> {
        self.search.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The group in which it must fail, or `None` if any group will do.
    pub fn group(&self) -> Option<usize> {
        match self.kind {
            CandidateKind::DeclaredWrong { group, .. } => group,
            CandidateKind::Mutant { .. } | CandidateKind::Submission => None,
        }
    }
}
