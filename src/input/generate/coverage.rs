//! Which bounds a set of inputs has reached.

use crate::input::bounds::propagate::End;
use crate::input::codec::tally::Tally;
use crate::input::expr::ast::VarId;
use crate::input::spec::derive;
use crate::input::spec::kind::Kind;
use crate::input::spec::model::Format;
use crate::input::values::value::{Env, Input, Value};

pub(crate) struct Coverage {
    format: Format,
    /// The minimum and the maximum of each variable.
    ends: Vec<[Extreme; 2]>,
    totals: Vec<TotalCoverage>,
}

struct TotalCoverage {
    rows: VarId,
    /// The index among the totals of those rows.
    index: usize,
    largest: Option<Sum>,
}

/// The sum of some rows, and the limit that it was under. Sums are compared first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Sum {
    sum: i128,
    limit: i128,
}

/// How far a variable's values have gone toward one end of its range.
#[derive(Clone, Copy, Default)]
struct Extreme {
    furthest: Option<i64>,
    /// Whether a value has met a bound that depends on other variables.
    met_variable_bound: bool,
}

const ENDS: [End; 2] = [End::Min, End::Max];

pub(crate) fn coverage(format: &Format) -> Coverage {
    let mut totals = Vec::new();
    for id in 0..format.vars.len() {
        let Some(rows) = format.rows(id) else {
            continue;
        };
        for index in 0..rows.totals.len() {
            totals.push(TotalCoverage {
                rows: id,
                index,
                largest: None,
            });
        }
    }
    Coverage {
        format: format.clone(),
        ends: vec![Default::default(); format.vars.len()],
        totals,
    }
}

impl Coverage {
    pub fn add(&mut self, input: &Input) {
        let Self {
            format,
            ends,
            totals,
        } = self;
        format.visit(input, &mut |id, value, env| {
            for total in totals.iter_mut().filter(|total| total.rows == id) {
                total.largest = sum(format, id, total.index, value, env).max(total.largest);
            }
            let Some(range) = format.vars[id].kind.range() else {
                return;
            };
            let numbers = match value {
                Value::Int(number) => std::slice::from_ref(number),
                Value::Numbers(numbers) => numbers,
                Value::Grid(grid) => &grid.cells,
                Value::Graph(graph) => &graph.weights,
                Value::Absent | Value::Text(_) | Value::Board(_) | Value::Rows(_) => &[],
            };
            for (end, extreme) in ENDS.into_iter().zip(&mut ends[id]) {
                let further = if end == End::Min { i64::min } else { i64::max };
                let Some(number) = numbers.iter().copied().reduce(further) else {
                    continue;
                };
                extreme.furthest = Some(further(number, extreme.furthest.unwrap_or(number)));
                extreme.met_variable_bound |= range.bounds(end).any(|bound| {
                    bound.eval(&env.numbers) == Some(number.into()) && bound.constant().is_none()
                });
            }
        });
    }

    /// A finding for each bound that was not reached, such as "`n` never reaches its maximum 100
    /// (the largest is 97)".
    pub fn unreached(&self) -> Vec<String> {
        let mut findings = Vec::new();
        for (id, extremes) in self.ends.iter().enumerate() {
            if !has_known_bounds(&self.format, id) {
                continue;
            }
            for (end, &extreme) in ENDS.into_iter().zip(extremes) {
                findings.extend(self.unreached_bound(id, end, extreme));
            }
        }
        for total in &self.totals {
            findings.extend(self.unreached_total(total));
        }
        findings
    }

    fn unreached_bound(&self, id: VarId, end: End, extreme: Extreme) -> Option<String> {
        let furthest = i128::from(extreme.furthest?);
        let bound = self.bound(id, end)?;
        let is_reached = match end {
            End::Min => furthest <= bound,
            End::Max => furthest >= bound,
        };
        // A size must be large in itself. For an index it is enough to meet its own bound.
        let must_be_large = end == End::Max && self.format.is_size(id);
        if is_reached || (extreme.met_variable_bound && !must_be_large) {
            return None;
        }
        let (limit, most) = match end {
            End::Min => ("minimum", "smallest"),
            End::Max => ("maximum", "largest"),
        };
        let var = &self.format.vars[id];
        let name = &var.name;
        let bound = show(&var.kind, bound);
        let furthest = show(&var.kind, furthest);
        let weight = if matches!(var.kind, Kind::Tree(_) | Kind::Graph(_)) {
            "a weight of "
        } else {
            ""
        };
        Some(format!(
            "{weight}`{name}` never reaches its {limit} {bound} (the {most} is {furthest})"
        ))
    }

    fn unreached_total(&self, coverage: &TotalCoverage) -> Option<String> {
        let Sum { sum, limit } = coverage.largest?;
        let rows = self.format.rows(coverage.rows)?;
        let known = derive::intervals(&self.format).ok()?;
        let total = &rows.totals[coverage.index];
        let most_per_row = total.of.span(&known).hi;
        let most_rows = rows.count.expr.span(&known).hi;
        if sum >= limit.min(most_per_row.saturating_mul(most_rows)) {
            return None;
        }
        Some(format!(
            "{} is never reached (the largest sum is {sum})",
            total.source.text
        ))
    }

    fn bound(&self, id: VarId, end: End) -> Option<i128> {
        if self.format.is_integer(id) {
            return derive::extreme(&self.format, id, end).ok();
        }
        let range = self.format.vars[id].kind.range()?;
        let known = derive::intervals_with(&self.format, id).ok()?;
        Some(end.of(range.listed_within(range.hull(&known), &known).hull()))
    }
}

/// Conditions on elements can rule out a bound of `id` without the intervals showing it.
fn has_known_bounds(format: &Format, id: VarId) -> bool {
    let var = &format.vars[id];
    let subject = var.summary.map_or(id, |summary| summary.array);
    let has_row_rules = !format.block(var.parent).row_rules.is_empty();
    !format.is_indexed(subject) && var.summaries.is_empty() && !has_row_rules
}

fn show(kind: &Kind, number: i128) -> String {
    if let Kind::Real(real) = kind {
        real.show(number as i64)
    } else {
        number.to_string()
    }
}

/// The sum that the rows `id` have for their total at `index`.
fn sum(format: &Format, id: VarId, index: usize, value: &Value, outer: &Env) -> Option<Sum> {
    let rows = format.rows(id)?;
    let mut env = outer.clone();
    let mut tally = Tally::new(rows);
    for (form, row) in value.table().rows() {
        env.enter(&rows.block.vars, row);
        tally.add(form, &env).ok()?;
    }
    Some(Sum {
        sum: tally.sums[index],
        limit: rows.totals[index].most.eval(&env.numbers)?,
    })
}
