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
    /// By variable, its minimum and its maximum.
    ends: Vec<[Reach; 2]>,
    /// The rows, the index of their total, and the most that they have come to.
    totals: Vec<(VarId, usize, Option<Sum>)>,
}

/// A sum, and the total that it was under.
type Sum = (i128, i128);

#[derive(Clone, Copy, Default)]
struct Reach {
    furthest: Option<i64>,
    /// Whether a value has met a bound that depends on other variables.
    met_moving_bound: bool,
}

const ENDS: [End; 2] = [End::Min, End::Max];

pub(crate) fn coverage(format: &Format) -> Coverage {
    let totals =
        |id| (0..format.rows(id).map_or(0, |rows| rows.totals.len())).map(move |at| (id, at, None));
    Coverage {
        format: format.clone(),
        ends: vec![Default::default(); format.vars.len()],
        totals: (0..format.vars.len()).flat_map(totals).collect(),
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
            for (_, at, best) in totals.iter_mut().filter(|(rows, ..)| *rows == id) {
                *best = sum(format, id, *at, value, env).max(*best);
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
            for (end, reach) in ENDS.into_iter().zip(&mut ends[id]) {
                let further = if end == End::Min { i64::min } else { i64::max };
                let Some(number) = numbers.iter().copied().reduce(further) else {
                    continue;
                };
                reach.furthest = Some(further(number, reach.furthest.unwrap_or(number)));
                reach.met_moving_bound |= range.bounds(end).any(|it| {
                    it.eval(&env.numbers) == Some(number.into()) && it.constant().is_none()
                });
            }
        });
    }

    /// Such as "`n` never reaches its maximum 100 (the largest is 97)".
    pub fn unreached(&self) -> Vec<String> {
        let mut findings = Vec::new();
        for (id, var) in self.format.vars.iter().enumerate() {
            for (end, reach) in ENDS.into_iter().zip(self.ends[id]) {
                let (Some(furthest), Some(bound)) = (reach.furthest, self.bound(id, end)) else {
                    continue;
                };
                let falls_short = if end == End::Min {
                    bound < furthest.into()
                } else {
                    bound > furthest.into()
                };
                // A size must be large in itself; for an index it is enough to meet its own bound.
                if falls_short
                    && (!reach.met_moving_bound || (end == End::Max && self.format.is_size(id)))
                {
                    let (limit, most) = if end == End::Min {
                        ("minimum", "smallest")
                    } else {
                        ("maximum", "largest")
                    };
                    let show = |number: i128| {
                        if let Kind::Real(real) = &var.kind {
                            real.show(number as i64)
                        } else {
                            number.to_string()
                        }
                    };
                    let (name, bound, furthest) = (&var.name, show(bound), show(furthest.into()));
                    let weight = if matches!(var.kind, Kind::Tree(_) | Kind::Graph(_)) {
                        "a weight of "
                    } else {
                        ""
                    };
                    findings
                        .push(format!("{weight}`{name}` never reaches its {limit} {bound} (the {most} is {furthest})"));
                }
            }
        }
        for &(id, at, best) in &self.totals {
            let (Some(rows), Some((sum, most)), Ok(known)) =
                (self.format.rows(id), best, derive::intervals(&self.format))
            else {
                continue;
            };
            let total = &rows.totals[at];
            if sum
                < most.min(
                    total
                        .of
                        .span(&known)
                        .hi
                        .saturating_mul(rows.count.expr.span(&known).hi),
                )
            {
                findings.push(format!(
                    "{} is never reached (the largest sum is {sum})",
                    total.source.text
                ));
            }
        }
        findings
    }

    fn bound(&self, id: VarId, end: End) -> Option<i128> {
        if self.format.is_integer(id) {
            return derive::extreme(&self.format, id, end).ok();
        }
        let range = self.format.vars[id].kind.range()?;
        let known = derive::intervals_with(&self.format, id).ok()?;
        Some(end.of(range.hull(&known)))
    }
}

/// What the rows `id` come to for their total number `at`, and that total.
fn sum(format: &Format, id: VarId, at: usize, value: &Value, outer: &Env) -> Option<Sum> {
    let (rows, mut env) = (format.rows(id)?, outer.clone());
    let mut tally = Tally::new(rows);
    for (form, row) in value.table().rows() {
        env.enter(&rows.block.vars, row);
        tally.add(form, &env).ok()?;
    }
    Some((tally.sums[at], rows.totals[at].most.eval(&env.numbers)?))
}
