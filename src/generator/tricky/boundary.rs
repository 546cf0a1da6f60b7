//! Finds pairs of inputs that differ by one step and have different answers. A `<` that should be
//! `<=` goes wrong on one of them.

use std::collections::HashMap;

use super::candidates::{Candidate, Request, Source, Trials};
use crate::base::error::Failure;
use crate::base::rng::Rng;

/// An answer has a boundary worth testing if one input in this many has it.
const COMMON_ONE_IN: usize = 10;
/// How many pairs of unrelated inputs are considered for each boundary that is wanted.
const DISTANT_PAIRS: usize = 8;

/// Two inputs with different answers, as indices of candidates.
pub(super) type Pair = [usize; 2];

/// Returns both sides of up to `count` boundaries. `close` has the pairs of `found` that differ in
/// one value. It runs the reference at most `runs` times.
pub(super) fn boundaries(
    trials: &Trials<'_>,
    found: &[Candidate],
    close: &[Pair],
    count: usize,
    mut runs: usize,
    rng: &mut Rng,
) -> Result<Vec<Candidate>, Failure> {
    let mut pairs = close.to_vec();
    // Where all inputs have the same size, a bisection can start from any two.
    if !trials.tricky.has_sizes() && !found.is_empty() {
        for _ in 0..DISTANT_PAIRS * count {
            pairs.push([rng.index(found.len()), rng.index(found.len())]);
        }
    }
    let mut pairs = with_common_answer_first(found, &pairs);
    let mut sides = Vec::<Candidate>::new();
    while sides.len() < 2 * count && runs > 0 && !pairs.is_empty() {
        // Small numbers take the fewest steps, so a short input wins a tie.
        pairs.sort_by_key(|pair| {
            let size: usize = pair.iter().map(|side| side.bytes.len()).sum();
            std::cmp::Reverse((likeness(pair, &sides), size))
        });
        if let Some([inside, outside]) = pairs.pop()
            && let Some(pair) = bisect(trials, inside.clone(), outside.clone(), &mut runs)?
        {
            sides.extend(pair.map(|side| side.labelled("boundary")));
        }
    }
    Ok(sides)
}

/// Drops the pairs in which neither answer is common.
fn with_common_answer_first<'a>(found: &'a [Candidate], pairs: &[Pair]) -> Vec<[&'a Candidate; 2]> {
    let mut counts = HashMap::<_, usize>::new();
    for candidate in found {
        *counts.entry(candidate.answer_hash()).or_default() += 1;
    }
    let mut kept = Vec::new();
    for pair in pairs {
        let mut pair = pair.map(|index| &found[index]);
        pair.sort_by_key(|side| std::cmp::Reverse(counts[&side.answer_hash()]));
        let is_common = COMMON_ONE_IN * counts[&pair[0].answer_hash()] >= found.len();
        if is_common && pair[0].answer_hash() != pair[1].answer_hash() {
            kept.push(pair);
        }
    }
    kept
}

/// How much the boundary within `pair` is like the ones whose `sides` are known.
fn likeness(pair: &[&Candidate; 2], sides: &[Candidate]) -> usize {
    let mut likeness = 0;
    for known in sides {
        for side in pair {
            likeness += usize::from(side.kind() == known.kind());
            likeness += 2 * usize::from(side.seed == known.seed);
        }
    }
    likeness
}

/// Returns the last input that has the answer of `inside` and the first that does not, unless the
/// runs of the reference are used up first.
fn bisect(
    trials: &Trials<'_>,
    mut inside: Candidate,
    mut outside: Candidate,
    runs_left: &mut usize,
) -> Result<Option<[Candidate; 2]>, Failure> {
    while *runs_left > 0 {
        let request = Request {
            source: Source::Halfway(&inside, &outside),
            seed: 0,
        };
        let Some(middle) = trials.run_one(&request)? else {
            return Ok(Some([inside, outside]));
        };
        *runs_left -= 1;
        if middle.answer_hash() == inside.answer_hash() {
            inside = middle;
        } else {
            outside = middle;
        }
    }
    Ok(None)
}
