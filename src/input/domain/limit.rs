//! One limit on a number: `LO..HI`, or a list of values and ranges.

use crate::base::diagnostic::Diagnostic;
use crate::input::bounds::interval::Interval;
use crate::input::bounds::propagate::End;
use crate::input::expr::ast::{Expr, Op};
use crate::input::expr::source::Source;
use crate::yaml::{self, Node};

/// The most items in a list of values.
pub(crate) const MOST_LISTED: usize = 256;

#[derive(Debug, Clone)]
pub(crate) struct Limit {
    pub lo: Option<Expr>,
    pub hi: Option<Expr>,
    /// The ends of each item, if it is written as a list. Then `lo` and `hi` enclose them all.
    pub listed: Vec<[Expr; 2]>,
    pub source: Source,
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
pub(super) fn outermost<'a>(
    bounds: impl Iterator<Item = &'a Expr> + Clone,
    end: End,
) -> Option<Expr> {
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
    pub(super) fn parts(&self, numbers: &[i64]) -> impl Iterator<Item = Interval> {
        let listed = self.listed.iter();
        listed.filter_map(|[lo, hi]| Some(Interval::new(lo.eval(numbers)?, hi.eval(numbers)?)))
    }

    #[inline]
    pub(super) fn allows(&self, number: i128, numbers: &[i64]) -> bool {
        self.interval(numbers).contains(number)
            && (self.listed.is_empty() || self.parts(numbers).any(|part| part.contains(number)))
    }

    /// The limit as it was written. If it names variables, its present value follows.
    pub(super) fn show(&self, numbers: &[i64]) -> String {
        let written = &self.source.text;
        let mut ends = self.lo.iter().chain(&self.hi);
        if ends.all(|bound| bound.vars().is_empty()) {
            return written.to_string();
        }
        if !self.listed.is_empty() {
            let parts: Vec<_> = self.parts(numbers).map(show_part).collect();
            return format!("{written} (here {})", parts.join(", "));
        }
        let lo = show_end(self.lo.as_ref(), numbers);
        let hi = show_end(self.hi.as_ref(), numbers);
        format!("{written} (here {lo}..{hi})")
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

    pub(super) fn interval(&self, numbers: &[i64]) -> Interval {
        let lo = eval_end(self.lo.as_ref(), Interval::WORD.lo, numbers);
        let hi = eval_end(self.hi.as_ref(), Interval::WORD.hi, numbers);
        match (lo, hi) {
            (Some(lo), Some(hi)) => Interval::new(lo, hi),
            _ => Interval::new(1, 0),
        }
    }

    /// Reads `LO..HI`, `..HI`, `LO..`, one value or a list, which stands under `key`.
    pub(super) fn parse(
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

fn show_part(part: Interval) -> String {
    if part.is_point() {
        part.lo.to_string()
    } else {
        format!("{}..{}", part.lo, part.hi)
    }
}
