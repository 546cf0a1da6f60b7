//! Searches for inputs whose answers are rare, near the ones that are known.

use std::collections::{BTreeMap, HashSet};

use super::boundary::Pair;
use super::candidates::{Candidate, Request, Source, Trials};
use super::smallest::smallest;
use crate::base::error::Failure;
use crate::base::parallel;
use crate::base::rng::Rng;
use crate::input::{Extent, Growth};

/// How many candidates are tried before the search looks at their answers.
const BATCH: usize = 8;
/// A candidate with more bytes than this is not searched from.
const LARGEST_PARENT: usize = 4000;
/// How many patterns are tried at a middling size for each large input that is wanted.
const PATTERN_TRIES: usize = 8;
/// How many inputs a long search may draw for each one that it runs, since many are repeats.
const DRAWS_PER_RUN: usize = 8;
const MIDDLING_GROWTH: Growth = Growth::Sizes(12);

pub(super) struct Search<'a> {
    trials: &'a Trials<'a>,
    pub found: Vec<Candidate>,
    /// The pairs of `found` that differ in one value.
    pub close_pairs: Vec<Pair>,
    /// The hashes of the inputs that have been tried.
    tried: HashSet<blake3::Hash>,
    /// The commonest answer to the ideas' own inputs, and the percentage of them that have it.
    commonest: Option<(blake3::Hash, usize)>,
}

impl<'a> Search<'a> {
    pub fn new(trials: &'a Trials<'a>, found: Vec<Candidate>) -> Self {
        let mut counts = BTreeMap::new();
        for hash in found.iter().filter_map(Candidate::answer_hash) {
            *counts.entry(*hash.as_bytes()).or_insert(0) += 1;
        }
        let commonest = counts.into_iter().max_by_key(|(_, count)| *count);
        Self {
            trials,
            commonest: commonest.map(|(hash, count)| (hash.into(), 100 * count / found.len())),
            tried: found.iter().map(|found| found.input_hash).collect(),
            found,
            close_pairs: Vec::new(),
        }
    }

    /// Whether one answer is so common that a test which has it says little.
    pub fn has_usual_answer(&self) -> bool {
        self.commonest.is_some_and(|(_, percent)| percent >= 40)
    }

    pub fn is_usual(&self, candidate: &Candidate) -> bool {
        self.has_usual_answer() && self.is_commonest(candidate)
    }

    fn is_commonest(&self, candidate: &Candidate) -> bool {
        self.commonest.map(|(hash, _)| hash) == candidate.answer_hash()
    }

    /// The smallest input that is found, in `runs` runs of the reference, to lack the commonest
    /// answer.
    pub fn smallest_one(&self, runs: usize) -> Result<Option<Candidate>, Failure> {
        if !self.trials.tricky.has_sizes() || self.commonest.is_none_or(|(_, percent)| percent < 20)
        {
            return Ok(None);
        }
        let others = self.found.iter().filter(|found| !self.is_commonest(found));
        let Some(start) = others.min_by_key(|found| found.bytes.len()) else {
            return Ok(None);
        };
        let shrunk = smallest(self.trials, start, runs, |found| !self.is_commonest(found))?;
        Ok(Some(
            shrunk
                .unwrap_or_else(|| start.clone())
                .labelled("smallest-rare-answer"),
        ))
    }

    /// Inputs with the usual answer that are one change away from another answer. Those of
    /// different families are first.
    pub fn near_misses(&self) -> Vec<&Candidate> {
        let mut family_sizes = BTreeMap::new();
        let mut ranked = Vec::new();
        for &[_, child] in &self.close_pairs {
            let miss = &self.found[child];
            if self.is_usual(miss) {
                let earlier = family_sizes.entry(miss.seed).or_insert(0);
                *earlier += 1;
                ranked.push((*earlier, miss));
            }
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked.into_iter().map(|(_, miss)| miss).collect()
    }

    /// Tries at least `least` candidates, and up to `most` while the answers are few.
    pub fn run(&mut self, least: usize, most: usize, rng: &mut Rng) -> Result<(), Failure> {
        for batch in 0..most.div_ceil(BATCH) {
            if batch * BATCH >= least && !self.has_few_answers() {
                break;
            }
            self.try_batch(rng)?;
        }
        Ok(())
    }

    /// Tries up to `most` more inputs, until `wanted` different ones lack the usual answer. Without
    /// them, a program that always prints that answer would pass.
    pub fn run_until_found(
        &mut self,
        wanted: usize,
        most: usize,
        rng: &mut Rng,
    ) -> Result<(), Failure> {
        let last_run = self.tried.len() + most;
        for _ in 0..DRAWS_PER_RUN * most / BATCH {
            let unusual = self.found.iter().filter(|found| !self.is_usual(found));
            let unusual: HashSet<_> = unusual.map(|found| found.input_hash).collect();
            if unusual.len() >= wanted || self.tried.len() >= last_run {
                break;
            }
            self.try_batch(rng)?;
        }
        Ok(())
    }

    /// Draws a batch of inputs, and runs the reference on those that are new.
    fn try_batch(&mut self, rng: &mut Rng) -> Result<(), Failure> {
        let trials = self.trials;
        let parents = self.parents();
        let mut drafts = Vec::new();
        for _ in 0..BATCH {
            let request = self.request(&parents, rng);
            if let Some(draft) = trials.draft(&request) {
                drafts.push((self.close_parent(&request), draft));
            }
        }
        drafts.retain(|(_, draft)| {
            let hash = blake3::hash(&trials.format.write(&draft.input));
            self.tried.insert(hash)
        });
        let jobs = trials.tools.context.jobs;
        let candidates =
            parallel::try_map(&drafts, jobs, |(_, draft)| trials.evaluate(draft.clone()))?;
        for ((parent, _), candidate) in drafts.into_iter().zip(candidates) {
            if let Some(candidate) = candidate {
                self.close_pairs
                    .extend(parent.map(|parent| [parent, self.found.len()]));
                self.found.push(candidate);
            }
        }
        Ok(())
    }

    /// The index of the candidate that `request` changes in one value.
    fn close_parent(&self, request: &Request<'_>) -> Option<usize> {
        let Source::Nearby(parent) = request.source else {
            return None;
        };
        self.found
            .iter()
            .position(|found| found.input_hash == parent.input_hash)
    }

    /// Whether a longer search is likely to pay: most answers are one of a few.
    fn has_few_answers(&self) -> bool {
        let answers: HashSet<_> = self.found.iter().map(Candidate::answer_hash).collect();
        self.has_usual_answer() || 4 * answers.len() <= self.found.len()
    }

    /// The small candidates whose answers are not the usual one, by kind and with the rarest kind
    /// first. Within a kind, those that come from different inputs of the ideas are first.
    fn parents(&self) -> Vec<Vec<&Candidate>> {
        let mut by_kind: BTreeMap<&str, Vec<&Candidate>> = BTreeMap::new();
        let mut family_sizes = BTreeMap::new();
        for candidate in &self.found {
            if !self.is_usual(candidate) && candidate.bytes.len() <= LARGEST_PARENT {
                by_kind.entry(candidate.kind()).or_default().push(candidate);
                *family_sizes.entry(candidate.seed).or_insert(0) += 1;
            }
        }
        let mut kinds: Vec<_> = by_kind.into_values().collect();
        kinds.sort_by_key(Vec::len);
        for kind in &mut kinds {
            kind.sort_by_key(|candidate| family_sizes[&candidate.seed]);
        }
        kinds
    }

    fn request<'c>(&self, parents: &[Vec<&'c Candidate>], rng: &mut Rng) -> Request<'c> {
        if parents.is_empty() || rng.one_in(if self.has_usual_answer() { 3 } else { 2 }) {
            let ideas = self.trials.tricky.cheap_ideas();
            let extent = if rng.one_in(3) {
                Extent::Tiny
            } else {
                Extent::OneCase
            };
            return Request::idea(ideas[rng.index(ideas.len())], extent, rng);
        }
        let kind = early_one(parents, rng);
        let parent = *early_one(kind, rng);
        let source = match rng.index(8) {
            0 | 1 => Source::Idea(parent.idea, Extent::OneCase),
            2 => Source::Grown(parent, Growth::Values),
            3 if self.trials.tricky.has_sizes() => Source::Grown(parent, Growth::Sizes(2)),
            _ => Source::Nearby(parent),
        };
        Request::new(source, rng)
    }

    /// Up to `count` large inputs: ones whose answer is not the usual one, and their near misses.
    pub fn large_ones(&self, count: usize, rng: &mut Rng) -> Result<Vec<Candidate>, Failure> {
        let parents = self.parents();
        let mut large = Vec::new();
        if !self.has_usual_answer() || parents.is_empty() || !self.trials.tricky.can_be_large() {
            return Ok(large);
        }
        let mut large_tries_left = 2 * count;
        for attempt in 0..PATTERN_TRIES * count {
            if large.len() >= count || large_tries_left == 0 {
                break;
            }
            let parent = *early_one(&parents[attempt % parents.len()], rng);
            let [middling, largest] = larger_requests(parent, rng);
            if self.run_if_unusual(&middling)?.is_none() {
                continue;
            }
            large_tries_left -= 1;
            let Some(rare) = self.run_if_unusual(&largest)? else {
                continue;
            };
            let request = Request::new(Source::Nearby(&rare), rng);
            let neighbour = self.trials.run_one(&request)?;
            large.push(rare.labelled("large-rare-answer"));
            if let Some(miss) = neighbour.filter(|miss| self.is_usual(miss)) {
                large.push(miss.labelled("large-near-miss"));
            }
        }
        large.truncate(count);
        Ok(large)
    }

    fn run_if_unusual(&self, request: &Request<'_>) -> Result<Option<Candidate>, Failure> {
        let candidate = self.trials.run_one(request)?;
        Ok(candidate.filter(|candidate| !self.is_usual(candidate)))
    }
}

/// One way to follow `parent`, at a middling size and at the largest. The first is cheap, and shows
/// whether the second is worth trying.
fn larger_requests<'c>(parent: &'c Candidate, rng: &mut Rng) -> [Request<'c>; 2] {
    if rng.one_in(4) {
        return [Extent::Middling, Extent::Largest].map(|extent| Request {
            source: Source::Idea(parent.idea, extent),
            seed: parent.seed,
        });
    }
    let seed = rng.below(u64::MAX);
    [MIDDLING_GROWTH, Growth::Sizes(u32::MAX)].map(|growth| Request {
        source: Source::Grown(parent, growth),
        seed,
    })
}

/// Any of `items`, but an earlier one is more likely.
fn early_one<'i, T>(items: &'i [T], rng: &mut Rng) -> &'i T {
    &items[rng.index(items.len()).min(rng.index(items.len()))]
}
