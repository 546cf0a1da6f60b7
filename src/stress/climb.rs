//! Climbs toward an input on which a program is too slow.
//!
//! A run on a large input takes seconds, so there is time for only a few dozen steps. Each step
//! therefore reshapes a whole array or all the rows, and never a single value.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Instant;

use super::input::{FreshInput, InputOrigin};
use super::oracle::RunOutcome;
use super::search::{Search, Target};
use super::stream::InputStream;
use crate::base::error::{Doing, Error, Failure};
use crate::base::rng::Rng;
use crate::input::Reading;
use crate::testdata::Test;

/// The climb takes this many steps for each input of the stream.
const STEPS_PER_INPUT: u64 = 2;

#[derive(Default)]
pub(crate) struct Climb {
    /// The slowest inputs so far, the slowest first, each with its share of the time limit.
    slowest: Vec<(Arc<FreshInput>, f64)>,
    steps: u64,
    tried: HashSet<blake3::Hash>,
}

impl Climb {
    pub const INPUTS_KEPT: usize = 4;

    /// Lets the climb start from a stored test, on which the program used this share of the limit.
    pub fn offer_test(&mut self, test: &Test, time_used: f64) -> Result<(), Error> {
        let bytes =
            std::fs::read(&test.input).doing(|| format!("read {}", test.input.display()))?;
        let input = FreshInput::new(test.group, bytes, InputOrigin::Stored(test.name.clone()));
        self.offer(Arc::new(input), time_used);
        Ok(())
    }

    fn offer(&mut self, input: Arc<FreshInput>, time_used: f64) {
        self.tried.insert(blake3::hash(&input.bytes));
        let index = self.slowest.partition_point(|(_, time)| *time >= time_used);
        self.slowest.insert(index, (input, time_used));
        self.slowest.truncate(Self::INPUTS_KEPT);
    }

    /// Catches up with `search`. Its runs, and a failure that it finds, are added to `search`.
    pub fn advance(
        &mut self,
        search: &mut Search,
        target: Target<'_>,
        stream: &InputStream<'_>,
        deadline: Instant,
    ) -> Result<(), Failure> {
        if let Some((input, time_used)) = search.slowest.take() {
            self.offer(input, time_used);
        }
        while self.steps < STEPS_PER_INPUT * search.reached
            && search.found.is_none()
            && Instant::now() < deadline
        {
            self.steps += 1;
            let Some(input) = self.next_input(stream)? else {
                continue;
            };
            let outcome = target.run(&input)?;
            let length = input.bytes.len();
            if let RunOutcome::Passed { time_used } = outcome {
                self.offer(input, time_used);
            }
            search.apply_outcome(outcome, length);
        }
        Ok(())
    }

    /// Returns `None` if this step gives nothing that is both new and valid.
    fn next_input(&mut self, stream: &InputStream<'_>) -> Result<Option<Arc<FreshInput>>, Failure> {
        let mut rng = Rng::new(stream.seed, &["climb", &self.steps.to_string()]);
        let Some(input) = self.reshaped(stream, &mut rng) else {
            return Ok(None);
        };
        if !self.tried.insert(blake3::hash(&input.bytes)) {
            return Ok(None);
        }
        Ok(stream.admit(Arc::new(input))?.ok())
    }

    fn reshaped(&self, stream: &InputStream<'_>, rng: &mut Rng) -> Option<FreshInput> {
        if self.slowest.is_empty() {
            return None;
        }
        // Most steps start from the slowest. The others keep the climb from getting stuck.
        let index = if rng.one_in(3) {
            rng.index(self.slowest.len())
        } else {
            0
        };
        let (start, _) = &self.slowest[index];
        let source = stream.tricky.of_group(start.group)?;
        let format = source.format;
        let values = format
            .read(&start.bytes, "the input", Reading::Lenient)
            .ok()?;
        let reshaped = source.tricky.reshaped(&values, rng)?;
        let bytes = format.write(&reshaped);
        Some(FreshInput::new(start.group, bytes, InputOrigin::Climbed))
    }
}
