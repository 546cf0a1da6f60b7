//! `LO..HI`, and the sizes of things.

use super::limit::{Limit, outermost};
use super::set::NumberSet;
use crate::base::diagnostic::Diagnostic;
use crate::input::bounds::interval::Interval;
use crate::input::bounds::propagate::End;
use crate::input::expr::ast::{Condition, Expr, Op, VarId};

use crate::input::expr::syntax::Scope;
use crate::input::values::fault::Fault;
use crate::input::values::value::LARGEST_INPUT;
use crate::yaml::Node;

/// The numbers within all of the limits. The first limit has both ends. `where` adds the others.
#[derive(Debug, Clone, Default)]
pub(crate) struct Range {
    pub limits: Vec<Limit>,
}

/// A length, a side, or a number of rows, vertices or edges.
#[derive(Debug, Clone, Default)]
pub(crate) struct Count {
    pub expr: Expr,
    /// The input does not state it: `expr` is a variable that takes its value from what is there.
    pub measured: bool,
}

/// Whether `node` is the word `min` or `max`.
pub(crate) fn named_end(node: &Node) -> Option<End> {
    end_called(node.text().ok()?)
}

fn end_called(word: &str) -> Option<End> {
    match word.trim().to_ascii_lowercase().as_str() {
        "min" => Some(End::Min),
        "max" => Some(End::Max),
        _ => None,
    }
}

impl Range {
    pub(crate) fn add(&mut self, limit: Limit) -> Result<(), Diagnostic> {
        if self.limits.is_empty() && (limit.lo.is_none() || limit.hi.is_none()) {
            let help = "write `LO..HI`; only `where` may leave an end out";
            return Err(limit
                .source
                .node
                .error(format!("{} needs both ends", limit.source.text))
                .help(help));
        }
        self.limits.push(limit);
        Ok(())
    }

    /// Adds the limit at `node`. In it, `min` and `max` are the ends that the range has so far.
    pub(crate) fn narrow(
        &mut self,
        key: &str,
        node: &Node,
        scope: &Scope,
    ) -> Result<(), Diagnostic> {
        self.narrow_with(key, node, |text| scope.expr(text, node))
    }

    pub(crate) fn narrow_with(
        &mut self,
        key: &str,
        node: &Node,
        bound: impl Fn(&str) -> Result<Expr, Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let limit = Limit::parse(key, node, &|text| match end_called(text)
            .and_then(|end| self.end(end))
        {
            Some(current) => Ok(current),
            None => bound(text),
        })?;
        self.add(limit)
    }

    /// Every bound at one end.
    pub fn bounds(&self, end: End) -> impl Iterator<Item = &Expr> + Clone {
        self.limits.iter().filter_map(move |limit| match end {
            End::Min => limit.lo.as_ref(),
            End::Max => limit.hi.as_ref(),
        })
    }

    /// The tightest bound at one end, as one expression.
    pub fn end(&self, end: End) -> Option<Expr> {
        outermost(self.bounds(end), end.opposite())
    }

    /// The tightest lower and upper bounds. A range that has been parsed has both.
    pub fn ends(&self) -> [Expr; 2] {
        [End::Min, End::Max].map(|end| self.end(end).unwrap_or_default())
    }

    /// Whether a lower bound names the variable `id`.
    pub(crate) fn starts_at(&self, id: VarId) -> bool {
        self.bounds(End::Min)
            .any(|bound| bound.vars().contains(&id))
    }

    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        self.bounds(End::Min).chain(self.bounds(End::Max))
    }

    /// The numbers allowed, given the integers so far. It is empty if a bound cannot be computed.
    pub fn interval(&self, numbers: &[i64]) -> Interval {
        self.limits.iter().fold(Interval::WORD, |all, limit| {
            all.meet(limit.interval(numbers))
        })
    }

    fn lists(&self) -> impl Iterator<Item = &Limit> {
        self.limits.iter().filter(|limit| !limit.listed.is_empty())
    }

    pub fn has_list(&self) -> bool {
        self.lists().next().is_some()
    }

    /// As [`Self::interval`], without the numbers that a list leaves out.
    pub fn set(&self, numbers: &[i64]) -> NumberSet {
        let mut set = NumberSet::from(self.interval(numbers));
        for list in self.lists() {
            let parts = list.parts(numbers).map(|part| part.meet(Interval::WORD));
            set = set.meet(&NumberSet::union(parts.collect()));
        }
        set
    }

    /// The numbers of `within` that the lists may have, whatever the integers in `known` are.
    pub fn listed_within(&self, within: Interval, known: &[Interval]) -> NumberSet {
        let mut set = NumberSet::from(within);
        for list in self.lists() {
            let spans = list
                .listed
                .iter()
                .map(|[lo, hi]| Interval::new(lo.span(known).lo, hi.span(known).hi).meet(within));
            set = set.meet(&NumberSet::union(spans.collect()));
        }
        set
    }

    /// For each list, the condition that `number` is in it.
    pub fn list_conditions(&self, number: &Expr) -> Vec<Condition> {
        let lists = self.lists();
        lists
            .map(|list| number.within_any(list.listed.clone()))
            .collect()
    }

    /// How many numbers it has. With a list that names variables, this may be too many.
    pub fn count(&self) -> Expr {
        if self.has_list() && self.exprs().all(|bound| bound.constant().is_some()) {
            return Expr::Number(self.set(&[]).count());
        }
        let mut count = count_between(self.ends());
        for list in self.lists() {
            let counts = list.listed.iter().cloned().map(count_between);
            let sum = counts.reduce(|sum, count| sum.with(Op::Add, count));
            count = count.with(Op::Min, sum.unwrap_or_default());
        }
        count
    }

    /// An interval that holds the range whatever the integers are.
    pub(crate) fn hull(&self, known: &[Interval]) -> Interval {
        let lo = self
            .bounds(End::Min)
            .map(|bound| bound.span(known).lo)
            .fold(Interval::WORD.lo, i128::max);
        let hi = self
            .bounds(End::Max)
            .map(|bound| bound.span(known).hi)
            .fold(Interval::WORD.hi, i128::min);
        Interval::new(lo, hi)
    }

    #[inline]
    pub(crate) fn broken_limit(&self, number: i64, numbers: &[i64]) -> Option<&Limit> {
        self.limits
            .iter()
            .find(|limit| !limit.allows(number.into(), numbers))
    }

    /// The first limit that `number` is outside, for a message.
    pub(crate) fn broken_by(&self, number: i64, numbers: &[i64]) -> Option<String> {
        Some(self.broken_limit(number, numbers)?.show(numbers))
    }

    /// The fault's word is the index in `values`.
    pub(crate) fn check_all(&self, values: &[i64], numbers: &[i64]) -> Result<(), Fault> {
        let allowed = self.set(numbers);
        let Some(index) = values
            .iter()
            .position(|&value| !allowed.contains(value.into()))
        else {
            return Ok(());
        };
        let broken = self.broken_by(values[index], numbers).unwrap_or_default();
        Err(Fault::at(
            index,
            format!("holds {}, which breaks {broken}", values[index]),
        ))
    }
}

fn count_between([lo, hi]: [Expr; 2]) -> Expr {
    hi.with(Op::Subtract, lo).with(Op::Add, 1).with(Op::Max, 0)
}

impl Count {
    pub(crate) fn parse(node: &Node, scope: &Scope) -> Result<Self, Diagnostic> {
        let text = node.text()?;
        if text.contains("..") {
            let help = "declare an integer variable with this range, and write its name here";
            return Err(node.error("this size cannot be a range").help(help));
        }
        Ok(Self {
            expr: scope.expr(text, node)?,
            measured: false,
        })
    }

    /// Reads `[A, B]`.
    pub(crate) fn parse_sides(node: &Node, scope: &Scope) -> Result<[Self; 2], Diagnostic> {
        match node.items() {
            [rows, columns] => Ok([Self::parse(rows, scope)?, Self::parse(columns, scope)?]),
            _ => Err(node
                .error("expected the rows and the columns")
                .help("write them as a list, such as `[n, m]`")),
        }
    }

    pub fn get(&self, numbers: &[i64]) -> Result<usize, Fault> {
        match self.expr.eval(numbers) {
            Some(count) if count < 0 => Err(Fault::new(format!("cannot have a size of {count}"))),
            Some(count) if count <= LARGEST_INPUT as i128 => Ok(count as usize),
            Some(count) => Err(Fault::new(format!(
                "has a size of {count}, over the limit of {LARGEST_INPUT}"
            ))),
            None => Err(Fault::new("has a size that overflows or divides by zero")),
        }
    }

    /// Checks that there are `found` of `what`.
    pub(crate) fn check(&self, found: usize, what: &str, numbers: &[i64]) -> Result<(), Fault> {
        match self.get(numbers)? {
            needed if needed == found => Ok(()),
            needed => Err(Fault::new(format!(
                "has the wrong number of {what}: {found} where {needed} are needed"
            ))),
        }
    }
}

/// The last of `count` numbers that start at `base`.
pub(crate) fn last_label(count: &Expr, base: i64) -> Expr {
    match i128::from(base) - 1 {
        0 => count.clone(),
        shift @ 1.. => count.with(Op::Add, shift),
        shift => count.with(Op::Subtract, -shift),
    }
}
