//! Narrows each variable's interval to what the rules leave possible, in both directions.

use super::interval::Interval;
use crate::base::diagnostic::Diagnostic;
use crate::input::expr::ast::{Comparison, Condition, Expr, Op, Relation, VarId};
use crate::input::expr::source::Source;

const MAX_ROUNDS: usize = 64;
/// Rules such as `a < b` and `b < a` narrow an interval by one each round, and would go on for
/// ever.
const MAX_SLOW_ROUNDS: usize = 4;

/// How far the intervals were narrowed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Progress {
    Nothing,
    /// Less than a sixteenth of an interval.
    Little,
    Much,
}

impl Progress {
    fn between(before: Interval, after: Interval) -> Self {
        match before.count() - after.count() {
            0 => Self::Nothing,
            removed if removed < before.count() / 16 => Self::Little,
            _ => Self::Much,
        }
    }
}

/// Something that the integers must satisfy: a bound, a `require`, or what a type implies.
#[derive(Debug, Clone)]
pub(crate) struct Rule {
    pub condition: Condition,
    pub source: Source,
    /// The variables that it may narrow.
    pub vars: Vec<VarId>,
    /// The counts of the rows that it is inside. It does not apply while one of them may be 0.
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

    pub fn opposite(self) -> Self {
        match self {
            Self::Min => Self::Max,
            Self::Max => Self::Min,
        }
    }

    /// The `length` numbers at this end of `whole`.
    pub fn part(self, whole: Interval, length: i128) -> Interval {
        match self {
            Self::Min => Interval::new(whole.lo, whole.lo + length - 1),
            Self::Max => Interval::new(whole.hi - length + 1, whole.hi),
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

    /// Narrows `known` by this rule. It returns `None` if the rule cannot hold.
    fn revise(&self, known: &mut [Interval]) -> Option<Progress> {
        if !self.is_active(known) {
            return Some(Progress::Nothing);
        }
        let mut progress = Progress::Nothing;
        for &id in &self.vars {
            let before = known[id];
            if let [conjunction] = self.condition.alternatives.as_slice() {
                for comparison in conjunction {
                    bound_directly(comparison, id, known);
                }
            }
            if known[id].is_empty() || self.condition.never_holds(known) {
                return None;
            }
            if !known[id].is_point() {
                for end in [End::Min, End::Max] {
                    known[id] = trim(known[id], end, |part| {
                        known[id] = part;
                        self.condition.never_holds(known)
                    });
                }
            }
            progress = progress.max(Progress::between(before, known[id]));
        }
        if self.condition.never_holds(known) {
            return None;
        }
        Some(progress)
    }
}

/// Narrows `id` without a search, if it stands alone on one side of the comparison.
fn bound_directly(comparison: &Comparison, id: VarId, known: &mut [Interval]) {
    if let Expr::IsPrime(number) = &comparison.left
        && number.as_var() == Some(id)
    {
        known[id] = known[id].between_primes();
        return;
    }
    let on_left = comparison.left.as_var() == Some(id);
    if !on_left && comparison.right.as_var() != Some(id) {
        return;
    }
    let other_side = if on_left {
        &comparison.right
    } else {
        &comparison.left
    };
    let other = other_side.span(known);
    let gap = i128::from(comparison.relation == Relation::Less);
    let allowed = match comparison.relation {
        Relation::Unequal => return,
        Relation::Equal => other,
        Relation::Less | Relation::AtMost if on_left => {
            Interval::new(i128::MIN, other.hi.saturating_sub(gap))
        }
        Relation::Less | Relation::AtMost => Interval::new(other.lo.saturating_add(gap), i128::MAX),
    };
    known[id] = known[id].meet(allowed);
}

/// `whole` without the longest part at one `end` that is `refuted`. At least one value is left.
fn trim(whole: Interval, end: End, mut refuted: impl FnMut(Interval) -> bool) -> Interval {
    if whole.is_point() || !refuted(end.part(whole, 1)) {
        return whole;
    }
    let mut cut = 1;
    let mut too_long = whole.count();
    while too_long - cut > 1 {
        let middle = (cut + too_long) / 2;
        if refuted(end.part(whole, middle)) {
            cut = middle;
        } else {
            too_long = middle;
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
    for round in 0..MAX_ROUNDS {
        let mut progress = Progress::Nothing;
        for step in 0..rules.len() {
            // The direction alternates, so that a chain of bounds in either direction is followed
            // to its end within one round.
            let index = if round % 2 == 0 {
                step
            } else {
                rules.len() - 1 - step
            };
            let rule = &rules[index];
            progress = progress.max(rule.revise(known).ok_or(rule)?);
        }
        slow_rounds += usize::from(progress == Progress::Little);
        if progress == Progress::Nothing || slow_rounds == MAX_SLOW_ROUNDS {
            break;
        }
    }
    Ok(())
}

/// The furthest that `id` can go toward `end` before the rules, taken together, refute it.
pub(crate) fn extreme(rules: &[Rule], known: &[Interval], id: VarId, end: End) -> i128 {
    let mut left = known[id];
    for _ in 0..MAX_ROUNDS {
        let before = left;
        left = trim(left, end, |part| {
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
fn as_offset(expr: &Expr) -> Option<(VarId, i128)> {
    match expr {
        Expr::Var(id) => Some((*id, 0)),
        Expr::Binary(op @ (Op::Add | Op::Subtract), a, b) => {
            let (id, number) = as_offset(a)?;
            Some((id, op.apply(number, b.constant()?)?))
        }
        Expr::Number(_)
        | Expr::Negate(_)
        | Expr::Abs(_)
        | Expr::Binary(..)
        | Expr::IsPrime(_)
        | Expr::Letter(_)
        | Expr::Term(_) => None,
    }
}

/// The constraint `low + gap <= high`.
struct Difference {
    low: VarId,
    high: VarId,
    gap: i128,
}

/// The rules that compare two variables, each plus a number.
fn differences(rules: &[Rule], known: &[Interval]) -> Vec<Difference> {
    let mut differences = Vec::new();
    for rule in rules.iter().filter(|rule| rule.is_active(known)) {
        let [conjunction] = rule.condition.alternatives.as_slice() else {
            continue;
        };
        for comparison in conjunction {
            let Some((low, left_offset)) = as_offset(&comparison.left) else {
                continue;
            };
            let Some((high, right_offset)) = as_offset(&comparison.right) else {
                continue;
            };
            let gap = left_offset.saturating_sub(right_offset);
            match comparison.relation {
                Relation::Less => differences.push(Difference {
                    low,
                    high,
                    gap: gap.saturating_add(1),
                }),
                Relation::AtMost => differences.push(Difference { low, high, gap }),
                Relation::Equal => {
                    differences.push(Difference { low, high, gap });
                    differences.push(Difference {
                        low: high,
                        high: low,
                        gap: gap.saturating_neg(),
                    });
                }
                Relation::Unequal => {}
            }
        }
    }
    differences
}

/// Whether rules such as `a + 1 <= b` require a variable to exceed itself. This is the Bellman-Ford
/// test.
fn has_positive_cycle(rules: &[Rule], known: &[Interval]) -> bool {
    let differences = differences(rules, known);
    let mut longest = vec![0i128; known.len()];
    for _ in 0..=known.len() {
        let before = longest.clone();
        for &Difference { low, high, gap } in &differences {
            longest[high] = longest[high].max(longest[low].saturating_add(gap));
        }
        if longest == before {
            return false;
        }
    }
    true
}

/// The intervals of `vars` variables, or `None` if the rules are found to contradict each other.
fn try_solve(rules: &[Rule], vars: usize) -> Option<Vec<Interval>> {
    let mut known = vec![Interval::WORD; vars];
    if propagate(rules, &mut known).is_err() || has_positive_cycle(rules, &known) {
        return None;
    }
    Some(known)
}

/// The intervals of `vars` variables under `rules`, or a diagnostic that names the fewest rules
/// that clash.
pub(crate) fn solve(rules: &[Rule], vars: usize) -> Result<Vec<Interval>, Diagnostic> {
    if let Some(known) = try_solve(rules, vars) {
        return Ok(known);
    }
    let mut clash = rules.to_vec();
    for index in (0..clash.len()).rev() {
        let removed = clash.remove(index);
        if try_solve(&clash, vars).is_some() {
            clash.insert(index, removed);
        }
    }
    Err(describe_clash(&clash))
}

fn describe_clash(clash: &[Rule]) -> Diagnostic {
    let mut texts: Vec<&str> = Vec::new();
    for rule in clash {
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
    let diagnostic = match latest {
        Some(node) => node.error(&message),
        None => Diagnostic::new(&message),
    };
    diagnostic.help("widen one of these bounds")
}
