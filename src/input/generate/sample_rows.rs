//! Makes rows and cases, sharing each total among them.

use super::plan::Split;
use super::sample::{Sampler, Stage};
use crate::input::bounds::interval::Interval;
use crate::input::bounds::propagate::Rule;
use crate::input::codec::tally::{Repeats, Tally};
use crate::input::domain::draw::{self, Pick, SampleError, TargetSize};
use crate::input::expr::ast::{Expr, VarId};
use crate::input::spec::rows::{Rows, Total};
use crate::input::values::value::{Table, Value};

/// Attempts at one row before the block round it is begun again. Distinct rows get more, to find the last free ones.
const ATTEMPTS: usize = 40;
/// Attempts after which a row gives up its share of the totals and the plan's wishes.
const STRICT_ATTEMPTS: usize = 3;
/// What each finished row adds to the budget of failures.
const FAILURES_PER_ROW: u64 = 20;

/// One total, as it is spent.
struct Purse {
    most: i128,
    /// What every row takes at least.
    floor: i128,
    /// By row, what it and the rows before it should have taken beyond their floors.
    targets: Vec<i128>,
}

impl Sampler<'_> {
    /// The value for `id` that the plan's split asks for, if it is the number of rows that have a total.
    pub fn split_count(&mut self, id: VarId, known: &[Interval]) -> Option<i128> {
        let format = self.format;
        let rows = (0..format.vars.len())
            .filter_map(|it| format.rows(it))
            .find(|rows| rows.count.expr.as_var() == Some(id))?;
        let allowed = known[id];
        if self.plan.split == Split::One
            && rows.block.vars.iter().any(|&field| format.is_size(field))
        {
            return Some(allowed.nearest(1));
        }
        let fill =
            |total: &Total| (total.most.span(known).hi - 1) / total.of.span(known).hi.max(1) + 1;
        let fewest = allowed.nearest(rows.totals.iter().map(fill).min()?);
        match (self.plan.size, self.plan.split) {
            (
                TargetSize::Min | TargetSize::Upto(_) | TargetSize::Modest | TargetSize::LogUniform,
                _,
            ) => None,
            (_, Split::One | Split::Fewest) => Some(fewest),
            (_, Split::Most) => Some(allowed.hi),
            _ => Some(draw::log_uniform(
                Interval::new(allowed.nearest(fewest + 1), allowed.hi),
                self.rng,
            )),
        }
    }

    pub fn rows(
        &mut self,
        id: VarId,
        rows: &Rows,
        outer: &[Interval],
    ) -> Result<Value, SampleError> {
        let asked = rows
            .count
            .expr
            .eval(&self.env.numbers)
            .and_then(|count| usize::try_from(count).ok());
        self.charge(
            id,
            asked
                .unwrap_or(0)
                .saturating_mul(rows.block.vars.len().max(1)),
        )?;
        let count = rows.count.get(&self.env.numbers)?;
        let mut table = Table::new(rows.block.vars.len());
        if count == 0 {
            return Ok(Value::Rows(Box::new(table)));
        }

        table.cells.reserve(count * table.width);
        let mut stages = self.stages(id, rows, outer, count)?;
        let purses: Vec<_> = rows
            .totals
            .iter()
            .map(|total| self.purse(total, rows, &stages, count))
            .collect();
        // Each case takes all that it is given, and only the giving is random.
        let size = if self.plan.size == TargetSize::LogUniform && !purses.is_empty() {
            TargetSize::NearMax
        } else {
            self.plan.size
        };
        let (mut tally, mut repeats) = (Tally::new(rows), Repeats::new(rows));
        let attempts = if rows.distinct || !rows.unique.is_empty() {
            ATTEMPTS + 20 * count
        } else {
            ATTEMPTS
        };
        let mut row = vec![Value::Absent; table.width];
        for at in 0..count {
            for attempt in 1.. {
                let chosen = if stages.len() > 1 {
                    self.rng.index(stages.len())
                } else {
                    0
                };
                let (form, stage) = &mut stages[chosen];
                let (loose, own_rules) = (attempt > STRICT_ATTEMPTS, stage.rules.len());
                for ((total, purse), spent) in rows.totals.iter().zip(&purses).zip(&tally.sums) {
                    if total.counts_in(&rows.block.forms[*form], &rows.block) {
                        let cap = Expr::Number(purse.cap(at, count, *spent, loose));
                        stage
                            .rules
                            .push(Rule::new(total.of.at_most(cap), total.source.clone()));
                    }
                }
                row.fill(Value::Absent);
                let made = self.fill(
                    stage,
                    if loose { TargetSize::LogUniform } else { size },
                    loose,
                    &mut row,
                );
                stage.rules.truncate(own_rules);
                let error = match made.and_then(|()| Ok(repeats.add(*form, &row)?)) {
                    Ok(()) => {
                        tally.add(*form, &self.env)?;
                        table.push(*form).swap_with_slice(&mut row);
                        break;
                    }
                    Err(error) => error,
                };
                if attempt >= attempts {
                    return Err(error);
                }
                self.spend(error)?;
            }
            self.failures_left += FAILURES_PER_ROW;
        }
        Ok(Value::Rows(Box::new(table)))
    }

    /// Each form that can occur. A plan that picks a form of the rows `id` gets only that one.
    fn stages(
        &mut self,
        id: VarId,
        rows: &Rows,
        outer: &[Interval],
        count: usize,
    ) -> Result<Vec<(usize, Stage)>, SampleError> {
        let mut known = outer.to_vec();
        // What was known of the fields held for the forms in common, and perhaps for just one row.
        (0..known.len())
            .filter(|&var| self.format.ancestors(var).any(|it| it == id))
            .for_each(|var| known[var] = Interval::WORD);
        let (mut stages, mut obstacle) = (
            Vec::new(),
            SampleError::Value("has no form left".to_owned()),
        );
        for form in rows.allowed_forms() {
            if matches!(self.plan.picks[id], Pick::Exactly(only) if only != form as i128) {
                continue;
            }
            match self.stage(&rows.block.forms[form], &known, count == 1) {
                Ok(stage) => stages.push((form, stage)),
                Err(error) => obstacle = error,
            }
        }
        if stages.is_empty() {
            Err(obstacle)
        } else {
            Ok(stages)
        }
    }

    fn purse(
        &mut self,
        total: &Total,
        rows: &Rows,
        stages: &[(usize, Stage)],
        count: usize,
    ) -> Purse {
        let most = total
            .most
            .eval(&self.env.numbers)
            .unwrap_or(0)
            .min(Interval::WORD.hi);
        let least = |(form, stage): &(usize, Stage)| {
            if total.counts_in(&rows.block.forms[*form], &rows.block) {
                total.of.span(&stage.known).lo
            } else {
                0
            }
        };
        let floor = stages
            .iter()
            .map(least)
            .min()
            .unwrap_or(0)
            .clamp(0, Interval::WORD.hi);
        let mut slack = (most - floor * count as i128).max(0);
        if self.plan.size == TargetSize::LogUniform {
            slack = draw::log_uniform(Interval::new(0, slack), self.rng);
        }
        let mut targets: Vec<_> = match (self.plan.size, self.plan.split) {
            (TargetSize::Min | TargetSize::Upto(_) | TargetSize::Modest, _)
            | (_, Split::One | Split::Fewest | Split::LargeThenSmall) => {
                vec![slack; count]
            }
            (_, Split::Most | Split::Equal) => (1..=count as i128)
                .map(|done| slack * done / count as i128)
                .collect(),
            (_, Split::Uneven) => (1..count)
                .map(|_| self.rng.between(0, slack))
                .chain([slack])
                .collect(),
        };
        targets.sort_unstable();
        Purse {
            most,
            floor,
            targets,
        }
    }
}

impl Purse {
    /// The most that row `at` of `count` may take.
    fn cap(&self, at: usize, count: usize, spent: i128, loose: bool) -> i128 {
        let affordable = self.most - spent - self.floor * (count - at - 1) as i128;
        let share = self.targets[at] + self.floor * (at + 1) as i128 - spent;
        if loose {
            affordable
        } else {
            share.max(self.floor).min(affordable)
        }
    }
}
