//! The `tricky` recipe: shares a budget of tests among the ideas of [`Tricky`], and uses the
//! reference's answers to choose among their inputs.

mod answer_summary;
mod boundary;
mod candidates;
mod rare_answers;
mod selection;
mod smallest;

use std::collections::HashSet;

use super::plan::Step;
use super::tools::Tools;
use crate::base::error::Failure;
use crate::base::rng::Rng;
use crate::input::{Extent, Format, Scale, Tricky};
use boundary::boundaries;
use candidates::{Candidate, Request, Trials};
use rare_answers::Search;
use selection::{SaveCandidate, Selection};

/// How many inputs one cheap test may draw to find an answer that is not used up.
const CHEAP_ROUNDS: usize = 3;
/// Large inputs are made a few at a time, so that they are not all in memory at once. The number is
/// fixed, since the tests must not depend on `--jobs`.
const COSTLY_BATCH: usize = 4;
/// How many more small inputs are tried for each test, if nearly all have the same answer.
const LONG_SEARCH: usize = 15;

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
    let mut selection = Selection::new(&step.name, save);
    let mut rng = step.rng();
    let for_rare = if tools.problem.answer.is_some() {
        budget / 5
    } else {
        0
    };
    let for_costly = (budget * 2 / 5).min(tricky.costly_ideas().len());
    let for_cheap = budget - for_rare - for_costly;

    let tried = cheap_tests(&trials, &mut selection, for_cheap, &mut rng)?;
    let mut search = Search::new(&trials, tried);

    costly_tests(&trials, &mut selection, for_costly, &search, &mut rng)?;
    if for_rare > 0 {
        searched_tests(&trials, &mut selection, budget, &mut search, &mut rng)?;
    }
    rare_tests(&mut selection, budget, &search)?;
    if selection.count() == 0 {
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
        // An answer that is rare is often less so in a tiny input.
        let extent = if round == CHEAP_ROUNDS {
            Extent::Tiny
        } else {
            Extent::Planned
        };
        let requests: Vec<_> = waiting
            .iter()
            .map(|&idea| Request::idea(idea, extent, rng))
            .collect();
        let candidates = trials.run(&requests)?;
        answers.extend(
            candidates
                .iter()
                .flatten()
                .filter_map(Candidate::answer_hash),
        );
        let fair_share = count.div_ceil(answers.len().clamp(3, 8));
        let mut still_waiting = Vec::new();
        for (idea, candidate) in waiting.into_iter().zip(candidates) {
            let Some(candidate) = candidate else {
                still_waiting.push(idea);
                continue;
            };
            let is_wanted = selection.with_answer_of(&candidate) < fair_share
                || (trials.tricky.suits_any_answer(idea) && !selection.has_label(&candidate.label));
            if !is_wanted || !selection.keep(&candidate)? {
                still_waiting.push(idea);
            }
            tried.push(candidate);
        }
        waiting = still_waiting;
    }
    Ok(tried)
}

/// Saves up to `count` large tests. An idea whose answer is the usual one draws once more. Few such
/// tests are kept, unless they are about speed.
fn costly_tests(
    trials: &Trials<'_>,
    selection: &mut Selection<'_>,
    count: usize,
    search: &Search<'_>,
    rng: &mut Rng,
) -> Result<(), Failure> {
    let mut ideas = trials.tricky.costly_ideas().into_iter();
    let mut ideas_left = count;
    let mut second_draws = count / 2;
    let mut usual_ones_left = count / 5;
    loop {
        let requests: Vec<_> = (&mut ideas)
            .take(COSTLY_BATCH.min(ideas_left))
            .map(|idea| Request::idea(idea, Extent::Planned, rng))
            .collect();
        if requests.is_empty() {
            return Ok(());
        }
        for mut candidate in trials.run(&requests)?.into_iter().flatten() {
            ideas_left -= 1;
            if search.is_usual(&candidate) && second_draws > 0 {
                second_draws -= 1;
                let request = Request::idea(candidate.idea, Extent::Planned, rng);
                candidate = trials.run_one(&request)?.unwrap_or(candidate);
            }
            if search.is_usual(&candidate) && !trials.tricky.suits_any_answer(candidate.idea) {
                if usual_ones_left == 0 {
                    continue;
                }
                usual_ones_left -= 1;
            }
            selection.keep(&candidate)?;
        }
    }
}

/// Searches for rare answers, and saves the special tests that it finds.
fn searched_tests(
    trials: &Trials<'_>,
    selection: &mut Selection<'_>,
    budget: usize,
    search: &mut Search<'_>,
    rng: &mut Rng,
) -> Result<(), Failure> {
    // Beside large tests, many more runs on small inputs cost little.
    let runs = if trials.tricky.can_be_large() {
        2 * budget
    } else {
        budget
    };
    search.run(runs / 2, 2 * runs, rng)?;
    if search.has_usual_answer() {
        search.run_until_found(budget / 2, LONG_SEARCH * budget, rng)?;
    }
    let spare = budget - selection.count();
    let mut tests = Vec::new();
    tests.extend(search.smallest_one(runs / 2)?);
    tests.extend(search.large_ones(spare / 6, rng)?);
    tests.extend(boundaries(
        trials,
        &search.found,
        &search.close_pairs,
        spare / 5,
        runs,
        rng,
    )?);
    for miss in search.near_misses().into_iter().take(spare / 4) {
        tests.push(miss.clone().labelled("near-miss"));
    }
    for test in tests.iter().take(spare) {
        selection.keep(test)?;
    }
    Ok(())
}

/// Fills the budget with the candidates that are least like the tests so far.
fn rare_tests(
    selection: &mut Selection<'_>,
    budget: usize,
    search: &Search<'_>,
) -> Result<(), Failure> {
    while selection.count() < budget {
        let unused = search.found.iter().filter(|found| !selection.has(found));
        let Some(best) = unused.min_by_key(|found| selection.likeness(found)) else {
            break;
        };
        let is_rare = if search.has_usual_answer() {
            !search.is_usual(best)
        } else {
            best.answer.is_some() && selection.with_kind_of(best) == 0
        };
        if is_rare {
            selection.keep(&best.clone().labelled("rare-answer"))?;
        } else {
            selection.keep(best)?;
        }
    }
    Ok(())
}
