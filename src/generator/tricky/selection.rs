//! Names and saves the chosen tests, and counts what they have in common.

use std::collections::{HashMap, HashSet};

use super::candidates::Candidate;
use crate::base::error::Failure;

/// Receives a test's name and what it holds.
pub(super) type SaveCandidate<'a> = dyn FnMut(&str, &Candidate) -> Result<(), Failure> + 'a;

pub(super) struct Selection<'a> {
    /// The start of every name.
    prefix: &'a str,
    save: &'a mut SaveCandidate<'a>,
    inputs: HashSet<blake3::Hash>,
    /// How many tests have each label, in lower case.
    labels: HashMap<String, usize>,
    answers: HashMap<blake3::Hash, usize>,
    kinds: HashMap<String, usize>,
    /// How many tests are derived from the input that each seed gave.
    families: HashMap<u64, usize>,
}

impl<'a> Selection<'a> {
    pub fn new(prefix: &'a str, save: &'a mut SaveCandidate<'a>) -> Self {
        Self {
            prefix,
            save,
            inputs: HashSet::new(),
            labels: HashMap::new(),
            answers: HashMap::new(),
            kinds: HashMap::new(),
            families: HashMap::new(),
        }
    }

    pub fn count(&self) -> usize {
        self.inputs.len()
    }

    pub fn has(&self, candidate: &Candidate) -> bool {
        self.inputs.contains(&candidate.input_hash)
    }

    pub fn has_label(&self, label: &str) -> bool {
        self.labels.contains_key(&label.to_lowercase())
    }

    /// How many tests have the answer of `candidate`.
    pub fn with_answer_of(&self, candidate: &Candidate) -> usize {
        let uses = candidate
            .answer_hash()
            .and_then(|hash| self.answers.get(&hash));
        uses.copied().unwrap_or(0)
    }

    pub fn with_kind_of(&self, candidate: &Candidate) -> usize {
        self.kinds.get(candidate.kind()).copied().unwrap_or(0)
    }

    /// How much `candidate` is like the tests. Two inputs of one family mostly catch the same
    /// mistakes, and so do two of one idea. Both count for more than an answer.
    pub fn likeness(&self, candidate: &Candidate) -> usize {
        let of_family = self.families.get(&candidate.seed).copied().unwrap_or(0);
        let has_label = usize::from(self.has_label(&candidate.label));
        let of_answer = self.with_kind_of(candidate) + self.with_answer_of(candidate);
        of_answer + 4 * of_family + 3 * has_label
    }

    /// Saves `candidate` unless a test has its input, and says whether it did.
    pub fn keep(&mut self, candidate: &Candidate) -> Result<bool, Failure> {
        if !self.inputs.insert(candidate.input_hash) {
            return Ok(false);
        }
        if let Some(summary) = &candidate.summary {
            *self.answers.entry(summary.hash).or_default() += 1;
            *self.kinds.entry(summary.kind.clone()).or_default() += 1;
        }
        *self.families.entry(candidate.seed).or_default() += 1;
        let uses = self
            .labels
            .entry(candidate.label.to_lowercase())
            .or_default();
        *uses += 1;
        let mut name = format!("{}-{}", self.prefix, candidate.label);
        if *uses > 1 {
            name += &format!("-{uses}");
        }
        (self.save)(&name, candidate)?;
        Ok(true)
    }
}
