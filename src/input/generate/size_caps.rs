//! Asks for smaller sizes after a value was too long for its conditions.
//!
//! The bounds do not show that a rising array of `1..100` has at most 100 elements.

use super::chain::Stuck;
use super::sample::Sampler;
use crate::input::bounds::interval::Interval;
use crate::input::domain::draw::SampleError;
use crate::input::domain::interface::Domain;
use crate::input::expr::ast::VarId;
use crate::input::expr::source::Source;

/// A failure at up to this length is put down to chance, unless a length that fits is known.
const SHORT: usize = 16;
/// Failures above this length are slow, so few are allowed if the length cannot be lowered.
const LONG: usize = 1_000;
/// After this many failures the size is halved each time. The first ones lower it very little.
const GENTLE_FAILURES: u32 = 7;

/// The most that the next attempt should choose for a size.
pub(super) struct SizeCap {
    pub size: VarId,
    most: i128,
    failures: u32,
}

impl Sampler<'_> {
    /// `preferred`, or less if `id` has a cap.
    pub(super) fn capped(&self, id: VarId, preferred: i128, allowed: Interval) -> i128 {
        match self.size_caps.iter().find(|cap| cap.size == id) {
            Some(cap) => allowed.nearest(preferred.min(cap.most)),
            None => preferred,
        }
    }

    /// Fails if `domain` cannot make a value of the size that was chosen for `id`.
    pub(super) fn check_room(&mut self, id: VarId, domain: &dyn Domain) -> Result<(), SampleError> {
        let Some(longest) = domain.longest(&self.env) else {
            return Ok(());
        };
        let var = &self.format.vars[id];
        let size = var.kind.counts()[0].get(&self.env.numbers)?;
        if size <= longest {
            return Ok(());
        }
        let text = format!(
            "`{}` has room for a size of {longest}, and not {size}",
            var.name
        );
        let stuck = Stuck {
            source: Source::new(&text, &var.node),
            fits: Some(longest),
        };
        Err(self.ask_for_less(&[id], stuck))
    }

    /// Lowers the cap on the sizes of `vars`, and returns the failure.
    pub(super) fn ask_for_less(&mut self, vars: &[VarId], stuck: Stuck) -> SampleError {
        let format = self.format;
        let mut capped = Vec::new();
        for &id in vars {
            let count = format.vars[id].kind.counts()[0];
            let length = count.get(&self.env.numbers).unwrap_or(0);
            for size in count.expr.vars() {
                if !capped.contains(&size) {
                    capped.push(size);
                    self.lower_cap(size, length, stuck.fits);
                }
            }
            if length > LONG && count.expr.constant().is_some() {
                self.failures_left /= 2;
            }
        }
        SampleError::Rule(stuck.source)
    }

    /// The present value of `size` gave `length`.
    fn lower_cap(&mut self, size: VarId, length: usize, fits: Option<usize>) {
        let value = i128::from(self.env.numbers[size]);
        let earlier = self.size_caps.iter().position(|cap| cap.size == size);
        let earlier = earlier.map(|index| self.size_caps.remove(index));
        if length > LONG && earlier.as_ref().is_some_and(|cap| value > cap.most) {
            self.failures_left /= 2;
        }
        let failures = earlier.map_or(0, |cap| cap.failures);
        let most = match fits {
            Some(fits) if fits < length => value * fits as i128 / length as i128,
            _ if length > SHORT => {
                let shift = 1 + GENTLE_FAILURES.saturating_sub(failures);
                value - (value >> shift).max(1)
            }
            _ => return,
        };
        self.size_caps.push(SizeCap {
            size,
            most,
            failures: failures + 1,
        });
    }
}
