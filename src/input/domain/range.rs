//! `LO..HI`, and the sizes of things.

use super::set::NumberSet;
use crate::base::diagnostic::Diagnostic;
use crate::input::bounds::interval::Interval;
use crate::input::bounds::propagate::End;
use crate::input::expr::ast::{Condition, Expr, Op, VarId};
use crate::input::expr::source::Source;
use crate::input::expr::syntax::Scope;
use crate::input::values::fault::Fault;
use crate::input::values::value::LARGEST_INPUT;
use crate::yaml::{self, Node};

/// The most items in a list of values.
pub(crate) const MOST_LISTED: usize = 256;

/// The numbers within all of the limits. The first limit has both ends. `where` adds the others.
#[derive(Debug, Clone, Default)]
pub(crate) struct Range {
    pub limits: Vec<Limit>,
}

#[derive(Debug, Clone)]
pub(crate) struct Limit {
    pub lo: Option<Expr>,
    pub hi: Option<Expr>,
    /// The ends of each item, if it is written as a list. Then `lo` and `hi` enclose them all.
    pub listed: Vec<[Expr; 2]>,
    pub source: Source,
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

/// An end that is left out is `None`.
fn parse_end(
    text: &str,
    bound: impl Fn(&str) -> Result<Expr, Diagnostic>,
) -> Result<Option<Expr>, Diagnostic> {
    if text.trim().is_empty() {
        return Ok(None);
    }
    bound(text).map(Some)
}

/// The value of an end, or `open` if it is left out. It is `None` if it cannot be computed.
fn eval_end(end: Option<&Expr>, open: i128, numbers: &[i64]) -> Option<i128> {
    match end {
        Some(end) => end.eval(numbers),
        None => Some(open),
    }
}

fn show_end(end: Option<&Expr>, numbers: &[i64]) -> String {
    match end.map(|end| end.eval(numbers)) {
        Some(Some(number)) => number.to_string(),
        Some(None) => "undefined".to_owned(),
        None => String::new(),
    }
}

/// The smallest or the largest of `bounds`, with the constants among them reduced to one.
fn outermost<'a>(bounds: impl Iterator<Item = &'a Expr> + Clone, end: End) -> Option<Expr> {
    let (op, sign) = match end {
        End::Min => (Op::Min, 1),
        End::Max => (Op::Max, -1),
    };
    let constants = bounds.clone().filter(|bound| bound.constant().is_some());
    let furthest = constants.min_by_key(|bound| bound.constant().map(|number| sign * number));
    let varying = bounds.filter(|bound| bound.constant().is_none());
    let terms = varying.chain(furthest).cloned();
    terms.reduce(|all, bound| all.with(op, bound))
}

impl Limit {
    pub fn between(lo: Expr, hi: Expr, source: Source) -> Self {
        Self {
            lo: Some(lo),
            hi: Some(hi),
            listed: Vec::new(),
            source,
        }
    }

    /// The items of a list, given the integers. One that cannot be computed is left out.
    fn parts(&self, numbers: &[i64]) -> impl Iterator<Item = Interval> {
        let listed = self.listed.iter();
        listed.filter_map(|[lo, hi]| Some(Interval::new(lo.eval(numbers)?, hi.eval(numbers)?)))
    }

    #[inline]
    fn allows(&self, number: i128, numbers: &[i64]) -> bool {
        self.interval(numbers).contains(number)
            && (self.listed.is_empty() || self.parts(numbers).any(|part| part.contains(number)))
    }

    /// Reads a list of values and ranges, such as `[-1, 1..n]`.
    fn parse_list(
        key: &str,
        node: &Node,
        bound: &dyn Fn(&str) -> Result<Expr, Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        if !(1..=MOST_LISTED).contains(&node.items().len()) {
            return Err(node.error(format!("expected from 1 to {MOST_LISTED} values or ranges")));
        }
        let mut listed = Vec::new();
        let mut texts = Vec::new();
        for item in node.items() {
            texts.push(item.text()?.trim());
            let limit = Self::parse(key, item, bound)?;
            let (Some(lo), Some(hi)) = (limit.lo, limit.hi) else {
                return Err(item.error("a range in a list needs both ends"));
            };
            listed.push([lo, hi]);
        }
        Ok(Self {
            lo: outermost(listed.iter().map(|[lo, _]| lo), End::Min),
            hi: outermost(listed.iter().map(|[_, hi]| hi), End::Max),
            listed,
            source: Source::written(key, &format!("[{}]", texts.join(", ")), node),
        })
    }

    fn interval(&self, numbers: &[i64]) -> Interval {
        let lo = eval_end(self.lo.as_ref(), Interval::WORD.lo, numbers);
        let hi = eval_end(self.hi.as_ref(), Interval::WORD.hi, numbers);
        match (lo, hi) {
            (Some(lo), Some(hi)) => Interval::new(lo, hi),
            _ => Interval::new(1, 0),
        }
    }

    /// Reads `LO..HI`, `..HI`, `LO..`, one value or a list, which stands under `key`.
    fn parse(
        key: &str,
        node: &Node,
        bound: &dyn Fn(&str) -> Result<Expr, Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        if matches!(node.shape(), yaml::Shape::List(_)) {
            return Self::parse_list(key, node, bound);
        }
        let text = node
            .text()
            .map_err(|other| other.help("write a range, such as `1..100`"))?
            .trim();
        let (lo, hi) = text.split_once("..").unwrap_or((text, text));
        let limit = Self {
            lo: parse_end(lo, bound)?,
            hi: parse_end(hi, bound)?,
            listed: Vec::new(),
            source: Source::written(key, text, node),
        };
        if let Some(lo) = limit.lo.as_ref().and_then(Expr::constant)
            && let Some(hi) = limit.hi.as_ref().and_then(Expr::constant)
            && lo > hi
        {
            let refusal = node.error(format!("{} is empty", limit.source.text));
            return Err(refusal.help("write the smaller end first"));
        }
        Ok(limit)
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

    /// The first limit that `number` is outside, as it was written. If the limit names variables,
    /// its present value follows.
    pub(crate) fn broken_by(&self, number: i64, numbers: &[i64]) -> Option<String> {
        let limit = self.broken_limit(number, numbers)?;
        let mut ends = limit.lo.iter().chain(&limit.hi);
        if ends.all(|bound| bound.vars().is_empty()) {
            return Some(limit.source.text.to_string());
        }
        if !limit.listed.is_empty() {
            let parts: Vec<_> = limit.parts(numbers).map(show_part).collect();
            return Some(format!("{} (here {})", limit.source.text, parts.join(", ")));
        }
        let lo = show_end(limit.lo.as_ref(), numbers);
        let hi = show_end(limit.hi.as_ref(), numbers);
        Some(format!("{} (here {lo}..{hi})", limit.source.text))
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

fn show_part(part: Interval) -> String {
    if part.is_point() {
        part.lo.to_string()
    } else {
        format!("{}..{}", part.lo, part.hi)
    }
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
