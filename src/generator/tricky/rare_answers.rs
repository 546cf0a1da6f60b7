//! Searches for inputs whose answers are rare, near the ones that are known.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::candidates::{Candidate, Request, Source, Trials};
use crate::base::error::Failure;
use crate::base::rng::Rng;
use crate::input::{Extent, Growth};

/// How many candidates are tried before the search looks at their answers.
const BATCH: usize = 8;
/// How many candidates the search tries for each test of the budget, if one answer is usual.
const LONG_SEARCH: usize = 4;
/// A candidate with more bytes than this is not searched from.
const LARGEST_PARENT: usize = 4000;
/// How many large inputs are tried for each that is wanted.
const LARGE_TRIES: usize = 3;

pub(super) struct Search<'a> {
    trials: &'a Trials<'a>,
    found: Vec<Found>,
    /// The answer that two fifths or more of the ideas' own inputs have, if there is one.
    usual: Option<blake3::Hash>,
}

struct Found {
    candidate: Candidate,
    origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    Idea,
    /// It was derived from another candidate.
    Search,
    /// It has the usual answer, and differs in one value from a candidate that does not.
    NearMiss,
}

impl<'a> Search<'a> {
    pub fn new(trials: &'a Trials<'a>, tried: Vec<Candidate>) -> Self {
        let mut search = Self {
            trials,
            found: Vec::new(),
            usual: None,
        };
        for candidate in tried {
            search.add(candidate, Origin::Idea);
        }
        search.find_usual();
        search
    }

    fn add(&mut self, candidate: Candidate, origin: Origin) {
        self.found.push(Found { candidate, origin });
    }

    fn find_usual(&mut self) {
        let mut counts = BTreeMap::new();
        let mut total = 0;
        for found in &self.found {
            if let (Origin::Idea, Some(hash)) = (found.origin, found.candidate.answer_hash()) {
                *counts.entry(*hash.as_bytes()).or_insert(0) += 1;
                total += 1;
            }
        }
        let commonest = counts.into_iter().max_by_key(|(_, count)| *count);
        self.usual = commonest
            .filter(|(_, count)| 5 * count >= 2 * total)
            .map(|(hash, _)| hash.into());
    }

    pub fn is_usual(&self, candidate: &Candidate) -> bool {
        self.usual.is_some() && candidate.answer_hash() == self.usual
    }

    /// The search is short unless one answer is usual, and it ends when enough others are known.
    pub fn run(&mut self, budget: usize, rng: &mut Rng) -> Result<(), Failure> {
        for batch in 0..(LONG_SEARCH * budget).div_ceil(BATCH) {
            let tried = batch * BATCH;
            let unusual = self
                .found
                .iter()
                .filter(|found| !self.is_usual(&found.candidate));
            let has_enough = self.usual.is_none() || unusual.count() >= budget;
            if has_enough && 2 * tried >= budget {
                break;
            }
            // The first batch makes sure that there are single cases to start from.
            let parents = if batch == 0 {
                Vec::new()
            } else {
                self.parents()
            };
            let requests: Vec<_> = (0..BATCH).map(|_| self.request(&parents, rng)).collect();
            let mut results = Vec::new();
            for (request, candidate) in requests.iter().zip(self.trials.run(&requests)?) {
                if let Some(candidate) = candidate {
                    results.push((self.origin(request, &candidate), candidate));
                }
            }
            for (origin, candidate) in results {
                self.add(candidate, origin);
            }
            self.find_usual();
        }
        Ok(())
    }

    /// The small candidates whose answers are not the usual one, by kind and with the rarest kind
    /// first. Within a kind, the largest is first.
    fn parents(&self) -> Vec<Vec<&Candidate>> {
        let mut by_kind: BTreeMap<&str, Vec<&Candidate>> = BTreeMap::new();
        for Found { candidate, .. } in &self.found {
            if !self.is_usual(candidate) && candidate.bytes.len() <= LARGEST_PARENT {
                by_kind.entry(candidate.kind()).or_default().push(candidate);
            }
        }
        let mut kinds: Vec<_> = by_kind.into_values().collect();
        kinds.sort_by_key(Vec::len);
        for kind in &mut kinds {
            kind.sort_by_key(|candidate| std::cmp::Reverse(candidate.bytes.len()));
        }
        kinds
    }

    fn request<'c>(&self, parents: &[Vec<&'c Candidate>], rng: &mut Rng) -> Request<'c> {
        if parents.is_empty() || rng.one_in(4) {
            let ideas = self.trials.tricky.cheap_ideas();
            return Request::idea(ideas[rng.index(ideas.len())], Extent::OneCase, rng);
        }
        let kind = early_one(parents, rng);
        let parent = *early_one(kind, rng);
        let source = match rng.index(8) {
            0 => Source::Idea(parent.idea, Extent::OneCase),
            1 => Source::Grown(parent, Growth::Values),
            2 => Source::Grown(parent, Growth::Sizes(2)),
            _ => Source::Nearby(parent),
        };
        Request::new(source, rng)
    }

    fn origin(&self, request: &Request<'_>, candidate: &Candidate) -> Origin {
        match request.source {
            Source::Idea(..) => Origin::Idea,
            Source::Nearby(_) if self.is_usual(candidate) => Origin::NearMiss,
            Source::Nearby(_) | Source::Grown(..) => Origin::Search,
        }
    }

    /// Up to `count` large inputs: ones whose answer is not the usual one, and their near misses.
    pub fn large_ones(&self, count: usize, rng: &mut Rng) -> Result<Vec<Candidate>, Failure> {
        let parents = self.parents();
        let mut large = Vec::new();
        if self.usual.is_none() || parents.is_empty() || !self.trials.tricky.can_be_large() {
            return Ok(large);
        }
        for attempt in 0..LARGE_TRIES * count {
            if large.len() >= count {
                break;
            }
            let parent = *early_one(&parents[attempt % parents.len()], rng);
            let request = if attempt % 3 == 1 {
                Request {
                    source: Source::Idea(parent.idea, Extent::Largest),
                    seed: parent.seed,
                }
            } else {
                Request::new(Source::Grown(parent, Growth::Sizes(u32::MAX)), rng)
            };
            let Some(mut rare) = self.trials.run_one(&request)? else {
                continue;
            };
            if self.is_usual(&rare) {
                continue;
            }
            rare.label = "large-rare-answer".to_owned();
            let request = Request::new(Source::Nearby(&rare), rng);
            let neighbour = self.trials.run_one(&request)?;
            large.push(rare);
            if let Some(mut miss) = neighbour.filter(|miss| self.is_usual(miss)) {
                miss.label = "large-near-miss".to_owned();
                large.push(miss);
            }
        }
        large.truncate(count);
        Ok(large)
    }

    /// Removes the candidate that adds most to tests that have these `inputs` and `kinds` of answer.
    pub fn take_rarest(
        &mut self,
        inputs: &HashSet<blake3::Hash>,
        kinds: &HashMap<String, usize>,
    ) -> Option<Candidate> {
        self.found
            .retain(|found| !inputs.contains(&found.candidate.input_hash));
        // Near misses have the usual answer, so they would never be chosen for rarity.
        let is_turn_of_near_miss = inputs.len() % 3 == 1;
        let index = (0..self.found.len()).min_by_key(|&index| {
            let Found { candidate, origin } = &self.found[index];
            let is_due = is_turn_of_near_miss && *origin == Origin::NearMiss;
            let uses = kinds.get(candidate.kind()).copied().unwrap_or(0);
            // The latest candidates are the furthest from the tests that the ideas made.
            (!is_due, uses, std::cmp::Reverse(index))
        })?;
        let Found {
            mut candidate,
            origin,
        } = self.found.remove(index);
        if origin == Origin::NearMiss {
            candidate.label = "near-miss".to_owned();
        } else if candidate.summary.is_some() && !self.is_usual(&candidate) {
            candidate.label = "rare-answer".to_owned();
        }
        Some(candidate)
    }
}

/// Any of `items`, but an earlier one is more likely.
fn early_one<'i, T>(items: &'i [T], rng: &mut Rng) -> &'i T {
    &items[rng.index(items.len()).min(rng.index(items.len()))]
}
