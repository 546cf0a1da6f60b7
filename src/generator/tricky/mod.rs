//! The `tricky` recipe: shares a budget of tests among the ideas of [`Tricky`], and uses the
//! reference's answers to choose among their inputs.

mod answer_summary;
mod candidates;
mod rare_answers;

use std::collections::{HashMap, HashSet};

use super::plan::Step;
use super::tools::Tools;
use crate::base::error::Failure;
use crate::base::rng::Rng;
use crate::input::{Extent, Format, Scale, Tricky};
pub(super) use candidates::Candidate;
use candidates::{Request, Trials};
use rare_answers::Search;

/// How many inputs one cheap test may draw to find an answer that is not used up.
const CHEAP_ROUNDS: usize = 4;

/// Receives a test's name and what it holds.
type SaveCandidate<'a> = dyn FnMut(&str, &Candidate) -> Result<(), Failure> + 'a;

/// The tests that have been saved.
struct Selection<'a> {
    step: &'a Step<'a>,
    save: &'a mut SaveCandidate<'a>,
    /// How many tests have each label, in lower case.
    labels: HashMap<String, usize>,
    inputs: HashSet<blake3::Hash>,
    /// How many tests have each answer, and each kind of answer.
    answers: HashMap<blake3::Hash, usize>,
    kinds: HashMap<String, usize>,
}

/// Gives at most `budget` different tests to `save`.
pub(super) fn make<'a>(
    tools: &'a Tools<'a>,
    step: &'a Step<'a>,
    format: &'a Format,
    budget: usize,
    save: &'a mut SaveCandidate<'a>,
) -> Result<(), Failure> {
    let tricky = Tricky::new(format);
    let trials = Trials {
        tools,
        step,
        format,
        tricky: &tricky,
    };
    let mut selection = Selection {
        step,
        save,
        labels: HashMap::new(),
        inputs: HashSet::new(),
        answers: HashMap::new(),
        kinds: HashMap::new(),
    };
    let mut rng = step.rng();
    let has_answers = tools.problem.answer.is_some();
    let for_rare = if has_answers { budget / 5 } else { 0 };
    let for_costly = (budget * 2 / 5).min(2 * tricky.costly_ideas().len());
    let for_cheap = budget - for_rare - for_costly;

    let tried = cheap_tests(&trials, &mut selection, for_cheap, &mut rng)?;
    let mut search = Search::new(&trials, tried);
    if for_rare > 0 {
        search.run(budget, &mut rng)?;
    }
    costly_tests(&trials, &mut selection, for_costly, &search, &mut rng)?;
    for candidate in search.large_ones(for_rare / 2, &mut rng)? {
        selection.keep(&candidate)?;
    }
    while selection.inputs.len() < budget
        && let Some(candidate) = search.take_rarest(&selection.inputs, &selection.kinds)
    {
        selection.keep(&candidate)?;
    }
    if selection.inputs.is_empty() {
        // No idea says why it failed, but the plain sampler does.
        format.sample(&mut rng, Scale::Mixed(1))?;
    }
    Ok(())
}

/// Saves up to `count` tests, and returns every candidate that was tried. An idea draws again if
/// enough tests have its answer already.
fn cheap_tests(
    trials: &Trials<'_>,
    selection: &mut Selection<'_>,
    count: usize,
    rng: &mut Rng,
) -> Result<Vec<Candidate>, Failure> {
    let ideas = trials.tricky.cheap_ideas();
    let mut waiting: Vec<_> = ideas.into_iter().cycle().take(count).collect();
    let mut tried = Vec::new();
    let mut answers = HashSet::new();
    for round in 1..=CHEAP_ROUNDS {
        let requests: Vec<_> = waiting
            .iter()
            .map(|&idea| Request::idea(idea, Extent::Planned, rng))
            .collect();
        let candidates = trials.run(&requests)?;
        answers.extend(
            candidates
                .iter()
                .flatten()
                .filter_map(Candidate::answer_hash),
        );
        let fair_share = count.div_ceil(answers.len().clamp(2, 8));
        let mut still_waiting = Vec::new();
        for (idea, candidate) in waiting.into_iter().zip(candidates) {
            let Some(candidate) = candidate else {
                still_waiting.push(idea);
                continue;
            };
            let is_wanted = round == CHEAP_ROUNDS || selection.uses_of(&candidate) < fair_share;
            if !is_wanted || !selection.keep(&candidate)? {
                still_waiting.push(idea);
            }
            tried.push(candidate);
        }
        waiting = still_waiting;
    }
    Ok(tried)
}

/// Saves up to `count` large tests. An idea whose answer is the usual one draws once more.
fn costly_tests(
    trials: &Trials<'_>,
    selection: &mut Selection<'_>,
    count: usize,
    search: &Search<'_>,
    rng: &mut Rng,
) -> Result<(), Failure> {
    let mut ideas = trials.tricky.costly_ideas().repeat(2).into_iter();
    let goal = selection.inputs.len() + count;
    let mut second_draws = count / 2;
    // Large inputs are made a few at a time, so that they are not all in memory at once. The number
    // is fixed, since the tests must not depend on `--jobs`.
    const BATCH: usize = 4;
    loop {
        let batch = BATCH.min(goal - selection.inputs.len());
        let requests: Vec<_> = (&mut ideas)
            .take(batch)
            .map(|idea| Request::idea(idea, Extent::Planned, rng))
            .collect();
        if requests.is_empty() {
            return Ok(());
        }
        for mut candidate in trials.run(&requests)?.into_iter().flatten() {
            if search.is_usual(&candidate) && second_draws > 0 {
                second_draws -= 1;
                let request = Request::idea(candidate.idea, Extent::Planned, rng);
                if let Some(second) = trials.run_one(&request)?
                    && !search.is_usual(&second)
                {
                    candidate = second;
                }
            }
            selection.keep(&candidate)?;
        }
    }
}

impl Selection<'_> {
    /// How many tests have the answer of `candidate`.
    fn uses_of(&self, candidate: &Candidate) -> usize {
        let uses = candidate
            .answer_hash()
            .and_then(|hash| self.answers.get(&hash));
        uses.copied().unwrap_or(0)
    }

    /// Saves `candidate` unless a test has its input, and says whether it did.
    fn keep(&mut self, candidate: &Candidate) -> Result<bool, Failure> {
        if !self.inputs.insert(candidate.input_hash) {
            return Ok(false);
        }
        if let Some(summary) = &candidate.summary {
            *self.answers.entry(summary.hash).or_default() += 1;
            *self.kinds.entry(summary.kind.clone()).or_default() += 1;
        }
        let uses = self
            .labels
            .entry(candidate.label.to_lowercase())
            .or_default();
        *uses += 1;
        let mut name = format!("{}-{}", self.step.name, candidate.label);
        if *uses > 1 {
            name += &format!("-{uses}");
        }
        (self.save)(&name, candidate)?;
        Ok(true)
    }
}
