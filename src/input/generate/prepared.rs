//! Makes one form of a block ready for sampling: its rules, and the order of its variables.

use super::sample::{Sampler, unmet};
use crate::input::bounds::interval::Interval;
use crate::input::bounds::propagate::{End, Rule, propagate};
use crate::input::domain::draw::{self, Pick, SampleError};
use crate::input::expr::ast::{Expr, VarId};
use crate::input::expr::elements::ElementRule;
use crate::input::spec::block::Form;
use crate::input::spec::difference::Difference;
use crate::input::spec::model::Format;

/// How many neighbouring values are tried for one integer before its whole block is begun again.
const NEIGHBOURS: usize = 4;

/// One form of a block, made ready for many rows.
pub(super) struct PreparedForm {
    /// The rules that the values outside the block do not already satisfy.
    pub rules: Vec<Rule>,
    pub known: Vec<Interval>,
    pub integers: Vec<(VarId, Target)>,
    /// The arrays and strings that have summaries, or conditions on their elements.
    pub arrays: Vec<VarId>,
    pub element_rules: Vec<ElementRule>,
    pub differences: Vec<Difference>,
    pub others: Vec<VarId>,
    /// The intervals as the current attempt has narrowed them.
    pub working: Vec<Interval>,
    /// A copy of `working` to go back to. It is kept here to save an allocation for each integer.
    before: Vec<Interval>,
}

impl PreparedForm {
    /// The first rule that the integers in `numbers` break.
    pub fn broken_rule(&self, numbers: &[i64]) -> Option<&Rule> {
        let mut rules = self.rules.iter();
        rules.find(|rule| rule.guards.is_empty() && !rule.condition.holds(numbers))
    }

    /// Makes `id` aim for the value that is `step` away from the `start` of what the rules allow.
    pub fn pace(&mut self, id: VarId, start: End, step: i128) {
        for (other, target) in &mut self.integers {
            if *other == id && !matches!(target, Target::Size) {
                *target = Target::Paced { start, step };
            }
        }
    }

    pub fn has_size(&self) -> bool {
        self.integers
            .iter()
            .any(|(_, target)| matches!(target, Target::Size))
    }

    /// Goes back to `before`, restricts `id` to `part`, and returns what the rules leave of that.
    fn try_part(&mut self, id: VarId, part: Interval) -> Result<Interval, &Rule> {
        self.working.copy_from_slice(&self.before);
        self.working[id] = part;
        propagate(&self.rules, &mut self.working)?;
        Ok(self.working[id])
    }
}

/// How an integer is drawn when the plan does not pick its value.
#[derive(Clone, Copy)]
pub(super) enum Target {
    Size,
    /// A number that stands alone, and so sets the scale of the test as a size would.
    Magnitude,
    /// Within this interval, where the rules allow.
    Window(Interval),
    /// This far from one end of what the rules allow, if they allow as much.
    Paced {
        start: End,
        step: i128,
    },
}

impl Sampler<'_> {
    /// `outer` has a single value for each integer outside the block. A block that is `alone`
    /// occurs once.
    pub(super) fn prepare_form(
        &mut self,
        form: &Form,
        outer: &[Interval],
        alone: bool,
    ) -> Result<PreparedForm, SampleError> {
        let format = self.format;
        let mut known = outer.to_vec();
        propagate(&form.rules, &mut known).map_err(unmet)?;
        let rules = form
            .rules
            .iter()
            .filter(|rule| !rule.condition.always_holds(&known))
            .cloned()
            .collect();
        let (mut integers, mut others): (Vec<_>, Vec<_>) =
            form.vars.iter().partition(|&&id| format.is_integer(id));

        integers.sort_by_key(|&id| {
            (
                self.plan.first != Some(id),
                !format.is_size(id),
                stage(format, id),
                has_variable_bounds(format, id),
            )
        });
        others.sort_by_key(|&id| !format.is_goal(id));
        let (arrays, others) = others
            .into_iter()
            .partition(|&id| !format.vars[id].summaries.is_empty() || format.is_indexed(id));
        let integers = integers
            .into_iter()
            .map(|id| (id, self.target(id, known[id], alone)))
            .collect();
        Ok(PreparedForm {
            rules,
            integers,
            arrays,
            element_rules: form.element_rules.clone(),
            differences: form.differences.clone(),
            others,
            working: known.clone(),
            before: known.clone(),
            known,
        })
    }

    fn target(&mut self, id: VarId, allowed: Interval, alone: bool) -> Target {
        let pick = self.plan.picks[id];
        if pick == Pick::Free && self.format.is_size(id) {
            Target::Size
        } else if pick != Pick::Free || !alone {
            Target::Window(draw::window(allowed, 1, pick, self.plan.spread, self.rng))
        } else if has_variable_bounds(self.format, id) {
            Target::Window(Interval::WORD)
        } else {
            Target::Magnitude
        }
    }
}

/// Fixes `id` at `preferred`, or at the next value that the rules leave possible.
pub(super) fn fix_value(
    prepared: &mut PreparedForm,
    id: VarId,
    preferred: i128,
) -> Result<i128, SampleError> {
    if prepared.rules.is_empty() {
        prepared.working[id] = Interval::point(preferred);
        return Ok(preferred);
    }
    prepared.before.copy_from_slice(&prepared.working);
    let obstacle = match prepared.try_part(id, Interval::point(preferred)) {
        Ok(_) => return Ok(preferred),
        Err(rule) => rule.source.clone(),
    };
    let mut above = Interval::new(preferred + 1, prepared.before[id].hi);
    let mut below = Interval::new(prepared.before[id].lo, preferred - 1);
    for _ in 0..NEIGHBOURS {
        let neighbour = if !above.is_empty()
            && let Ok(possible) = prepared.try_part(id, above)
        {
            above.lo = possible.lo + 1;
            possible.lo
        } else if !below.is_empty()
            && let Ok(possible) = prepared.try_part(id, below)
        {
            below.hi = possible.hi - 1;
            possible.hi
        } else {
            break;
        };
        if prepared.try_part(id, Interval::point(neighbour)).is_ok() {
            return Ok(neighbour);
        }
    }
    Err(SampleError::Rule(obstacle))
}

fn has_variable_bounds(format: &Format, id: VarId) -> bool {
    let exprs = format.vars[id].kind.exprs();
    exprs.iter().any(|expr| !expr.vars().is_empty())
}

/// An array's summaries are chosen after the other integers, but before those that they bound.
fn stage(format: &Format, id: VarId) -> u8 {
    let is_summary = |id: VarId| format.vars[id].summary.is_some();
    let mut named = format.vars[id]
        .kind
        .exprs()
        .into_iter()
        .flat_map(Expr::vars);
    if is_summary(id) {
        1
    } else if named.any(is_summary) {
        2
    } else {
        0
    }
}
