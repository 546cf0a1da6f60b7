//! Looks for a small input on which a contestant's program fails, and which gives no test away.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::time::Duration;

use super::standings::{EntryOutcome, Standings};
use crate::base::error::Failure;
use crate::base::verdict::Verdict;
use crate::context::Context;
use crate::problem::Problem;
use crate::stress::{self, Options};
use crate::testdata;

const SEARCH_TIME: Duration = Duration::from_secs(3);
const MOST_TRIES: u64 = 500;
/// Nobody can follow a larger input by hand.
const MOST_BYTES: usize = 1000;

/// `stored` are the problems as they were opened, from which their tests are made.
pub(crate) fn add_small_inputs(
    context: &Context,
    standings: &mut Standings<'_>,
    stored: &[Problem],
) -> Result<(), Failure> {
    for (index, stored) in stored.iter().enumerate() {
        let mut graded = standings.problems[index].clone();
        graded.reject_partial_scores();
        let tests = standings.tests[index].iter();
        let mut secret = HashSet::new();
        for test in tests.filter(|test| !graded.groups[test.group].is_samples()) {
            secret.insert(testdata::hash_test_file(&test.input)?);
        }
        let options = Options {
            seed: graded.seed,
            duration: SEARCH_TIME,
            shrinking_time: SEARCH_TIME,
            tries: Some(MOST_TRIES),
            excluded: secret,
            ..Options::default()
        };
        let mut found = HashMap::new();
        for row in &mut standings.rows {
            let entry = &mut row.entries[index];
            let EntryOutcome::Graded(outcome) = &entry.outcome else {
                continue;
            };
            let (submission, result) = &**outcome;
            let Some(source) = submission
                .source()
                .filter(|_| matches!(result.verdict, Verdict::Wa | Verdict::Re))
            else {
                continue;
            };
            if let Entry::Vacant(slot) = found.entry(source.hash()) {
                let example = match stress::stress(context, stored, &graded, submission, &options) {
                    Ok(report) => report.found.map(|shrunk| shrunk.example),
                    Err(why) => {
                        standings
                            .notes
                            .push(format!("{}: --explain finds no inputs: {why}", graded.name));
                        break;
                    }
                };
                slot.insert(example.filter(|example| example.input.len() <= MOST_BYTES));
            }
            entry.small_input.clone_from(&found[&source.hash()]);
        }
    }
    Ok(())
}
