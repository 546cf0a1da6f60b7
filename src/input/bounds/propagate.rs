//! Narrows each variable's interval to what the rules leave possible, in both directions.

use super::interval::Interval;
use crate::base::diagnostic::Diagnostic;
use crate::input::expr::ast::{Comparison, Condition, Expr, Op, Relation, VarId};
use crate::input::expr::source::Source;

const MOST_ROUNDS: usize = 64;
/// Rules such as `a < b` and `b < a` gain one step a round, and would go on for ever.
const SLOW_ROUNDS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gain {
    Nothing,
    /// Less than a sixteenth of an interval.
    Little,
    Much,
}

/// Something that the integers must satisfy: a bound, a `require`, or what a type implies.
#[derive(Debug, Clone)]
pub(crate) struct Rule {
    pub condition: Condition,
    pub source: Source,
    /// The variables that it may narrow.
    pub vars: Vec<VarId>,
    /// The counts of the rows that it is inside. It says nothing while one of them may be 0.
    pub guards: Vec<Expr>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum End {
    Min,
    Max,
}

impl End {
    pub fn of(self, interval: Interval) -> i128 {
        if self == Self::Min {
            interval.lo
        } else {
            interval.hi
        }
    }
}

impl Rule {
    pub fn new(condition: Condition, source: Source) -> Self {
        Self {
            vars: condition.vars(),
            condition,
            source,
            guards: Vec::new(),
        }
    }

    fn is_active(&self, known: &[Interval]) -> bool {
        self.guards.iter().all(|count| count.span(known).lo >= 1)
    }

    /// What was gained, or `None` if the rule cannot hold.
    fn revise(&self, known: &mut [Interval]) -> Option<Gain> {
        if !self.is_active(known) {
            return Some(Gain::Nothing);
        }
        let mut gain = Gain::Nothing;
        for &id in &self.vars {
            let before = known[id];
            if let [all] = self.condition.alternatives.as_slice() {
                all.iter()
                    .for_each(|comparison| bound_directly(comparison, id, known));
            }
            if known[id].is_empty() || self.condition.never_holds(known) {
                return None;
            }
            if !known[id].is_point() {
                for end in [End::Min, End::Max] {
                    known[id] = shave(known[id], end, |part| {
                        known[id] = part;
                        self.condition.never_holds(known)
                    });
                }
            }
            gain = gain.max(match before.count() - known[id].count() {
                0 => Gain::Nothing,
                cut if cut < before.count() / 16 => Gain::Little,
                _ => Gain::Much,
            });
        }
        (!self.condition.never_holds(known)).then_some(gain)
    }
}

/// The quick way when `id` stands alone on one side.
fn bound_directly(comparison: &Comparison, id: VarId, known: &mut [Interval]) {
    let on_left = comparison.left.as_var() == Some(id);
    if !on_left && comparison.right.as_var() != Some(id) {
        return;
    }
    let other = if on_left {
        &comparison.right
    } else {
        &comparison.left
    }
    .span(known);
    let gap = i128::from(comparison.relation == Relation::Less);
    known[id] = known[id].meet(match comparison.relation {
        Relation::Unequal => return,
        Relation::Equal => other,
        Relation::Less | Relation::AtMost if on_left => {
            Interval::new(i128::MIN, other.hi.saturating_sub(gap))
        }
        Relation::Less | Relation::AtMost => Interval::new(other.lo.saturating_add(gap), i128::MAX),
    });
}

/// `whole` without the longest stretch at one `end` that is `refuted`. At least one value is left.
fn shave(whole: Interval, end: End, mut refuted: impl FnMut(Interval) -> bool) -> Interval {
    let stretch = |length: i128| match end {
        End::Min => Interval::new(whole.lo, whole.lo + length - 1),
        End::Max => Interval::new(whole.hi - length + 1, whole.hi),
    };
    if whole.is_point() || !refuted(stretch(1)) {
        return whole;
    }
    let (mut cut, mut too_long) = (1, whole.count());
    while too_long - cut > 1 {
        let middle = (cut + too_long) / 2;
        if refuted(stretch(middle)) {
            cut = middle
        } else {
            too_long = middle
        }
    }
    if end == End::Min {
        Interval::new(whole.lo + cut, whole.hi)
    } else {
        Interval::new(whole.lo, whole.hi - cut)
    }
}

/// Fails with a rule that cannot hold, and then leaves `known` meaningless.
pub(crate) fn propagate<'a>(rules: &'a [Rule], known: &mut [Interval]) -> Result<(), &'a Rule> {
    let mut slow_rounds = 0;
    for round in 0..MOST_ROUNDS {
        let mut gain = Gain::Nothing;
        for at in 0..rules.len() {
            // To and fro, so that a chain of bounds is followed to its end in either direction within a round.
            let rule = &rules[if round % 2 == 0 {
                at
            } else {
                rules.len() - 1 - at
            }];
            gain = gain.max(rule.revise(known).ok_or(rule)?);
        }
        slow_rounds += usize::from(gain == Gain::Little);
        if gain == Gain::Nothing || slow_rounds == SLOW_ROUNDS {
            break;
        }
    }
    Ok(())
}

/// The furthest that `id` can go toward `end` before the rules, taken together, refute it.
pub(crate) fn extreme(rules: &[Rule], known: &[Interval], id: VarId, end: End) -> i128 {
    let mut left = known[id];
    for _ in 0..MOST_ROUNDS {
        let before = left;
        left = shave(left, end, |part| {
            let mut trial = known.to_vec();
            trial[id] = part;
            propagate(rules, &mut trial).is_err()
        });
        if left == before {
            break;
        }
    }
    end.of(left)
}

/// `expr` as a variable plus a number.
fn offset(expr: &Expr) -> Option<(VarId, i128)> {
    match expr {
        Expr::Var(id) => Some((*id, 0)),
        Expr::Binary(op @ (Op::Add | Op::Subtract), a, b) => {
            let (id, number) = offset(a)?;
            Some((id, op.apply(number, b.constant()?)?))
        }
        Expr::Number(_) | Expr::Negate(_) | Expr::Abs(_) | Expr::Binary(..) => None,
    }
}

/// Whether some rules of the kind `a + 1 <= b` lead from a variable round to more than itself.
fn climbs_for_ever(rules: &[Rule], known: &[Interval]) -> bool {
    let mut steps = Vec::new();
    for rule in rules
        .iter()
        .filter(|rule| rule.is_active(known) && rule.condition.alternatives.len() == 1)
    {
        for Comparison {
            left,
            relation,
            right,
        } in &rule.condition.alternatives[0]
        {
            let (Some((low, added)), Some((high, taken))) = (offset(left), offset(right)) else {
                continue;
            };
            let rise = added.saturating_sub(taken);
            match relation {
                Relation::Less => steps.push((low, high, rise.saturating_add(1))),
                Relation::AtMost => steps.push((low, high, rise)),
                Relation::Equal => {
                    steps.extend([(low, high, rise), (high, low, rise.saturating_neg())])
                }
                Relation::Unequal => {}
            }
        }
    }
    let mut heights = vec![0i128; known.len()];
    (0..=known.len()).all(|_| {
        let before = heights.clone();
        steps.iter().for_each(|&(low, high, rise)| {
            heights[high] = heights[high].max(heights[low].saturating_add(rise))
        });
        heights != before
    })
}

/// The intervals of `vars` variables under `rules`, or a refusal that names the fewest rules that clash.
pub(crate) fn solve(rules: &[Rule], vars: usize) -> Result<Vec<Interval>, Diagnostic> {
    let attempt = |rules: &[Rule]| {
        let mut known = vec![Interval::WORD; vars];
        (propagate(rules, &mut known).is_ok() && !climbs_for_ever(rules, &known)).then_some(known)
    };
    if let Some(known) = attempt(rules) {
        return Ok(known);
    }
    let mut clash = rules.to_vec();
    for at in (0..clash.len()).rev() {
        let spared = clash.remove(at);
        if attempt(&clash).is_some() {
            clash.insert(at, spared);
        }
    }
    let mut texts: Vec<&str> = Vec::new();
    for rule in &clash {
        if !texts.contains(&&*rule.source.text) {
            texts.push(&rule.source.text);
        }
    }
    let message = match texts.split_last() {
        Some((last, others)) if !others.is_empty() => {
            format!("{} clashes with {last}", others.join(" and "))
        }
        _ => format!("{} cannot hold", texts.concat()),
    };
    let latest = clash
        .iter()
        .map(|rule| &rule.source.node)
        .max_by_key(|node| node.offset());
    let message = format!("no input is possible: {message}");
    Err(latest
        .map_or_else(|| Diagnostic::new(&message), |node| node.error(&message))
        .help("widen one of these bounds"))
}
