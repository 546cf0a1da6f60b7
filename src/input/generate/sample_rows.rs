//! Makes rows and cases, sharing each total among them.

use super::chain::Stuck;
use super::free_words::FreeWords;
use super::plan::Split;
use super::prepared::PreparedForm;
use super::sample::Sampler;
use super::size::{Forecast, Size};
use super::steer_rows::RowGuide;
use crate::input::bounds::interval::Interval;
use crate::input::bounds::propagate::Rule;
use crate::input::codec::tally::{Repeats, Tally};
use crate::input::domain::draw::{self, Pick, SampleError, TargetSize};
use crate::input::expr::ast::VarId;
use crate::input::expr::source::Source;
use crate::input::spec::rows::{Rows, Total};
use crate::input::values::value::{Table, Value};

/// How many attempts one row gets before the enclosing block is begun again. Distinct rows get
/// more, to find the last free ones.
const ATTEMPTS: usize = 40;
/// After this many attempts a row ignores its share of the totals and the plan's picks.
const STRICT_ATTEMPTS: usize = 3;
/// What each finished row adds to the budget of failures.
const FAILURES_PER_ROW: u64 = 20;

/// How one total is shared among the rows.
struct TotalBudget {
    most: i128,
    /// What every row takes at least.
    floor: i128,
    /// For each row, what it and the rows before it should have taken beyond their floors.
    targets: Vec<i128>,
}

/// What each row must leave for the rows after it.
struct RowRoom<'a> {
    count: usize,
    /// There is one for each total.
    budgets: Vec<TotalBudget>,
    guide: Option<RowGuide<'a>>,
    words: Option<FreeWords>,
}

impl Sampler<'_> {
    /// The value for `id` that the plan's split asks for, if it is the number of rows that have a
    /// total.
    pub fn split_count(&mut self, id: VarId, known: &[Interval]) -> Option<i128> {
        let format = self.format;
        let rows = (0..format.vars.len())
            .filter_map(|var| format.rows(var))
            .find(|rows| rows.count.expr.as_var() == Some(id))?;
        let allowed = known[id];
        if self.plan.split == Split::One
            && rows.block.vars.iter().any(|&field| format.is_size(field))
        {
            return Some(allowed.nearest(1));
        }
        let rows_to_fill = rows.totals.iter().map(|total| {
            let most_per_row = total.of.span(known).hi.max(1);
            (total.most.span(known).hi - 1) / most_per_row + 1
        });
        let fewest = allowed.nearest(rows_to_fill.min()?);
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
        self.count_size(id, Size::of_rows(rows, asked.unwrap_or(0)))?;
        let count = rows.count.get(&self.env.numbers)?;
        let mut table = Table::new(rows.block.vars.len());
        if count == 0 {
            return Ok(Value::Rows(Box::new(table)));
        }
        if table.cells.try_reserve(count * table.width).is_err() {
            let var = &self.format.vars[id];
            let message = format!(
                "there is not enough memory for {count} rows of `{}`",
                var.name
            );
            let help = "allow fewer rows, or give the judge more memory";
            return Err(SampleError::Fatal(var.node.error(message).help(help)));
        }

        let outer_copies = self.copies;
        let aims_for_largest = matches!(self.plan.size, TargetSize::Max | TargetSize::NearMax);
        if aims_for_largest && rows.totals.is_empty() {
            self.copies = outer_copies.saturating_mul(count);
        }
        let failures_before = self.failures_left;
        let filled = self.fill_table(id, rows, outer, count, &mut table);
        self.copies = outer_copies;
        filled
            .map_err(|error| self.give_up_rows(id, rows, table.count(), failures_before, error))?;
        if rows.is_sorted() {
            table.sort();
        }
        Ok(Value::Rows(Box::new(table)))
    }

    fn fill_table(
        &mut self,
        id: VarId,
        rows: &Rows,
        outer: &[Interval],
        count: usize,
        table: &mut Table,
    ) -> Result<(), SampleError> {
        let mut forms = self.prepare_forms(id, rows, outer, count)?;
        let mut room = self
            .room_for_rows(id, rows, &forms, count)
            .map_err(|stuck| self.ask_for_less(&[id], stuck))?;
        // Under a total the shares are random already, so each case uses all of its share.
        let size = if self.plan.size == TargetSize::LogUniform && !rows.totals.is_empty() {
            TargetSize::NearMax
        } else {
            self.plan.size
        };
        let mut tally = Tally::new(rows);
        let mut repeats = Repeats::new(rows);
        let attempts = if rows.distinct || !rows.unique.is_empty() || !rows.keys.is_empty() {
            ATTEMPTS + 20 * count
        } else {
            ATTEMPTS
        };
        let mut row = vec![Value::Absent; table.width];
        let mut forecast = Forecast::new(rows, count);
        let mut missing = rows.includes.clone();
        for index in 0..count {
            let made_before = self.made;
            for attempt in 1.. {
                let chosen = self.choose_form(id, rows, &forms, index, count);
                let chosen = needed_form(&forms, &missing, count - index).unwrap_or(chosen);
                let (form, prepared) = &mut forms[chosen];
                let relaxed = attempt > STRICT_ATTEMPTS;
                // The caps are rules for this attempt only.
                let own_rules = prepared.rules.len();
                room.add_caps(rows, (*form, prepared), &tally, index, relaxed);
                if let Some(guide) = &room.guide {
                    self.steer(guide, table, (&rows.block.forms[*form], prepared), attempt);
                }
                row.fill(Value::Absent);
                let row_size = if relaxed {
                    TargetSize::LogUniform
                } else {
                    size
                };
                let made = self.fill(prepared, row_size, relaxed, &mut row);
                prepared.rules.truncate(own_rules);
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
                self.count_failure(error)?;
            }
            if let Some(words) = &mut room.words {
                words.add(&self.env.numbers);
            }
            missing.retain(|&form| form != usize::from(table.forms[index]));
            self.failures_left += FAILURES_PER_ROW;
            self.count_row(id, table.forms[index].into(), made_before, &mut forecast)?;
        }
        Ok(())
    }

    fn room_for_rows<'a>(
        &mut self,
        id: VarId,
        rows: &'a Rows,
        forms: &[(usize, PreparedForm)],
        count: usize,
    ) -> Result<RowRoom<'a>, Stuck> {
        let words = FreeWords::new(self.format, id, count, &forms[0].1.known, &self.env.numbers);
        if let Some(words) = &words {
            words.check_room()?;
        }
        let guide = self.row_guide(rows, forms, count)?;
        let totals = rows.totals.iter();
        let budgets = totals.map(|total| self.budget(total, rows, forms, count));
        Ok(RowRoom {
            count,
            budgets: budgets.collect(),
            guide,
            words,
        })
    }

    /// An index into `forms`, for the row at `index` of `count`.
    fn choose_form(
        &mut self,
        id: VarId,
        rows: &Rows,
        forms: &[(usize, PreparedForm)],
        index: usize,
        count: usize,
    ) -> usize {
        let guide = self.guide.as_mut();
        let guided = guide.and_then(|guide| guide.begin_row(id, index, count, forms.len()));
        if guided.is_some() || forms.len() == 1 {
            return guided.unwrap_or(0);
        }
        // With a picked form, the others are there only for `includes`.
        if let Pick::Exactly(only) = self.plan.picks[id] {
            let picked = forms.iter().position(|(form, _)| *form as i128 == only);
            return picked.unwrap_or(0);
        }
        let weights = forms
            .iter()
            .map(|(form, _)| rows.weights.get(*form).copied().unwrap_or(0));
        let total: u64 = weights.clone().sum();
        if total == 0 {
            return self.rng.index(forms.len());
        }
        let mut left = self.rng.below(total);
        for (chosen, weight) in weights.enumerate() {
            if left < weight {
                return chosen;
            }
            left -= weight;
        }
        unreachable!("the number is below the total")
    }

    /// Only `made` rows were found. Fewer rows may meet the conditions between them, and fewer
    /// elements may have enough distinct values, so the next attempt gets the chance.
    fn give_up_rows(
        &mut self,
        id: VarId,
        rows: &Rows,
        made: usize,
        failures_before: u64,
        error: SampleError,
    ) -> SampleError {
        if made == 0 || (rows.block.row_rules.is_empty() && rows.list.is_none()) {
            return error;
        }
        let var = &self.format.vars[id];
        let stuck = match error {
            SampleError::Rule(source) => Stuck { source, fits: None },
            SampleError::Value(why) => Stuck {
                source: Source::new(&format!("`{}` {why}", var.name), &var.node),
                fits: Some(made),
            },
            SampleError::Search(_) | SampleError::Fatal(_) => return error,
        };
        // The rows that were made have added to the budget, and the last one may have used it up.
        self.failures_left = failures_before - failures_before.div_ceil(16);
        self.ask_for_less(&[id], stuck)
    }

    /// Counts a finished row of this `form`, and refuses rows that will turn out too large.
    fn count_row(
        &mut self,
        id: VarId,
        form: usize,
        made_before: Size,
        forecast: &mut Forecast,
    ) -> Result<(), SampleError> {
        self.made = self.made.plus(forecast.extra_words(form));
        let row = self.made.minus(made_before);
        let size = forecast.add_row(row).unwrap_or(self.made);
        size.check(self.format, id).map_err(SampleError::Fatal)
    }

    /// Each form that can occur. A plan that picks a form of the rows `id` gets only that one, and
    /// those of `includes`.
    fn prepare_forms(
        &mut self,
        id: VarId,
        rows: &Rows,
        outer: &[Interval],
        count: usize,
    ) -> Result<Vec<(usize, PreparedForm)>, SampleError> {
        let mut known = outer.to_vec();
        // What was known of the fields held for the forms in common, and perhaps for just one row.
        for (var, interval) in known.iter_mut().enumerate() {
            if self.format.ancestors(var).any(|ancestor| ancestor == id) {
                *interval = Interval::WORD;
            }
        }
        let mut forms = Vec::new();
        let mut obstacle = SampleError::Value("has no form left".to_owned());
        for form in rows.allowed_forms() {
            let is_needed = rows.includes.contains(&form);
            let is_other =
                matches!(self.plan.picks[id], Pick::Exactly(only) if only != form as i128);
            if is_other && !is_needed {
                continue;
            }
            match self.prepare_form(&rows.block.forms[form], &known, count == 1) {
                Ok(prepared) => forms.push((form, prepared)),
                Err(error) if is_needed => return Err(error),
                Err(error) => obstacle = error,
            }
        }
        if forms.is_empty() {
            Err(obstacle)
        } else {
            Ok(forms)
        }
    }

    fn budget(
        &mut self,
        total: &Total,
        rows: &Rows,
        forms: &[(usize, PreparedForm)],
        count: usize,
    ) -> TotalBudget {
        let limit = total.most.eval(&self.env.numbers).unwrap_or(0);
        let most = limit.min(Interval::WORD.hi);
        let least_by_form = forms.iter().map(|(form, prepared)| {
            if total.counts_in(&rows.block.forms[*form], &rows.block) {
                total.of.span(&prepared.known).lo
            } else {
                0
            }
        });
        let floor = least_by_form.min().unwrap_or(0).clamp(0, Interval::WORD.hi);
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
        TotalBudget {
            most,
            floor,
            targets,
        }
    }
}

/// The index in `forms` of a `missing` form, if the rows that are `left` are all needed for those.
fn needed_form(forms: &[(usize, PreparedForm)], missing: &[usize], left: usize) -> Option<usize> {
    if missing.len() < left {
        return None;
    }
    forms.iter().position(|(form, _)| missing.contains(form))
}

impl RowRoom<'_> {
    /// Adds the rules that the row at `index` takes at most its share of each total.
    fn add_caps(
        &self,
        rows: &Rows,
        (form, prepared): (usize, &mut PreparedForm),
        tally: &Tally,
        index: usize,
        relaxed: bool,
    ) {
        for ((total, budget), spent) in rows.totals.iter().zip(&self.budgets).zip(&tally.sums) {
            if !total.counts_in(&rows.block.forms[form], &rows.block) {
                continue;
            }
            let mut cap = budget.cap(index, self.count, *spent, relaxed);
            if let Some(words) = &self.words {
                cap = cap.max(words.shortest());
            }
            let rule = Rule::new(total.of.at_most(cap), total.source.clone());
            prepared.rules.push(rule);
        }
        prepared
            .rules
            .extend(self.words.as_ref().map(FreeWords::rule));
    }
}

impl TotalBudget {
    /// The most that row `index` of `count` may take.
    fn cap(&self, index: usize, count: usize, spent: i128, relaxed: bool) -> i128 {
        let affordable = self.most - spent - self.floor * (count - index - 1) as i128;
        let share = self.targets[index] + self.floor * (index + 1) as i128 - spent;
        if relaxed {
            affordable
        } else {
            share.max(self.floor).min(affordable)
        }
    }
}
