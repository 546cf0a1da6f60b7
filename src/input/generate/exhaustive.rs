//! Lists every value of a small domain.

use super::size;
use crate::base::diagnostic::Diagnostic;
use crate::input::bounds::interval::Interval;
use crate::input::bounds::propagate::propagate;
use crate::input::codec::check;
use crate::input::codec::tally::Tally;
use crate::input::domain::candidates::Candidates;
use crate::input::domain::digits::Restriction;
use crate::input::expr::ast::{Expr, VarId};
use crate::input::spec::block::Block;
use crate::input::spec::derive;
use crate::input::spec::kind::Class;
use crate::input::spec::model::Format;
use crate::input::spec::rows::Rows;
use crate::input::values::value::{Env, Input, Table, Value};

const MAX_TESTS: usize = 1_000;
const MAX_VALUES: usize = 1_000_000;
/// How many numbers may be examined for each value that may be listed.
const WORK_PER_VALUE: usize = 30;
/// How many candidates may be examined for each value that may be listed.
const CANDIDATES_PER_VALUE: usize = 4;

/// A row's form and its values.
type Row = (usize, Vec<Value>);

struct TooMany;

struct Lister<'a> {
    format: &'a Format,
    env: Env,
    most: usize,
    work_left: usize,
    /// Rows that are filled with every row in turn, and their number, which therefore is not
    /// listed.
    packed: Option<(VarId, VarId)>,
    one_row_each: bool,
}

/// Every value, with rows or cases packed into as few inputs as they allow.
pub(crate) fn exhaustive(format: &Format) -> Result<Vec<Input>, Diagnostic> {
    let help = "narrow it with `where`, as in `{ exhaustive: true, where: { n: ..3 } }`";
    let limits = format!(
        "the limits are {MAX_VALUES} values and {MAX_TESTS} tests, found among {} candidates \
         with {} numbers in all",
        MAX_VALUES * CANDIDATES_PER_VALUE,
        MAX_VALUES * WORK_PER_VALUE
    );
    match list(format, MAX_VALUES, MAX_TESTS, false) {
        Some(inputs) if inputs.is_empty() => Err(Diagnostic::new("no input is possible")),
        Some(inputs) => {
            for input in &inputs {
                size::check_fixed_text(format, input)?;
            }
            Ok(inputs)
        }
        None => {
            let message = format!("the domain is too large for `exhaustive`: {limits}");
            Err(Diagnostic::new(message).help(help))
        }
    }
}

/// Every value, with one row or case to an input, unless there are more than `most`.
pub(crate) fn singles(format: &Format, most: usize) -> Option<Vec<Input>> {
    list(format, most, most, true)
}

fn list(
    format: &Format,
    most_values: usize,
    most_inputs: usize,
    one_row_each: bool,
) -> Option<Vec<Input>> {
    let mut lister = Lister {
        format,
        env: format.new_env(),
        most: most_values,
        work_left: most_values.saturating_mul(WORK_PER_VALUE),
        packed: packable(format),
        one_row_each,
    };
    let known = derive::intervals(format).ok()?;
    let roots = lister.block(&format.root, &[0], &known, most_inputs).ok()?;
    let inputs = roots.into_iter().map(|(_, values)| Input { values });
    Some(inputs.collect())
}

/// The root's last rows and the variable that counts them, if nothing else depends on that
/// variable.
fn packable(format: &Format) -> Option<(VarId, VarId)> {
    let (id, rows) = format.root.forms[0]
        .vars
        .iter()
        .rev()
        .filter_map(|&id| Some((id, format.rows(id)?)))
        .find(|(_, rows)| rows.list.is_none())?;
    if !rows.block.row_rules.is_empty() || !rows.keys.is_empty() || !rows.includes.is_empty() {
        return None;
    }
    let count = rows.count.expr.as_var()?;
    let in_domains = format
        .vars
        .iter()
        .flat_map(|var| var.kind.exprs())
        .flat_map(Expr::vars);
    let blocks = (0..format.vars.len())
        .filter_map(|var| format.rows(var))
        .map(|rows| &rows.block)
        .chain([&format.root]);
    let in_rules = blocks.flat_map(Block::required_integers);
    let uses = in_domains.chain(in_rules).filter(|&var| var == count);
    if uses.count() == 1 {
        Some((id, count))
    } else {
        None
    }
}

impl Lister<'_> {
    fn work(&mut self, amount: usize) -> Result<(), TooMany> {
        self.work_left = self.work_left.checked_sub(amount.max(1)).ok_or(TooMany)?;
        Ok(())
    }

    fn block(
        &mut self,
        block: &Block,
        forms: &[usize],
        outer: &[Interval],
        most: usize,
    ) -> Result<Vec<Row>, TooMany> {
        let format = self.format;
        let mut found = Vec::new();
        for &form in forms {
            let mut order = block.forms[form].vars.clone();
            order.retain(|&id| self.packed.is_none_or(|(_, count)| id != count));
            order.retain(|&id| format.vars[id].summary.is_none());
            order.sort_by_key(|&id| {
                (
                    !format.is_integer(id),
                    !format.is_size(id),
                    !format.is_goal(id),
                    format.rows(id).is_some(),
                )
            });
            let mut partial = PartialRow {
                block,
                form,
                values: vec![Value::Absent; block.vars.len()],
                found: &mut found,
                most,
            };
            self.extend(&mut partial, &order, outer.to_vec())?;
        }
        Ok(found)
    }

    fn extend(
        &mut self,
        partial: &mut PartialRow,
        order: &[VarId],
        mut known: Vec<Interval>,
    ) -> Result<(), TooMany> {
        let format = self.format;
        if propagate(&partial.block.forms[partial.form].rules, &mut known).is_err() {
            return Ok(());
        }
        let Some((&id, later)) = order.split_first() else {
            if check::check_block(
                format,
                partial.block,
                partial.form,
                &partial.values,
                &mut self.env,
            )
            .is_ok()
            {
                partial.found.push((partial.form, partial.values.clone()));
            }
            return if partial.found.len() > partial.most {
                Err(TooMany)
            } else {
                Ok(())
            };
        };
        let packed_count = self
            .packed
            .filter(|(rows, _)| *rows == id)
            .map(|(_, count)| count);
        for value in self.values(id, &known)? {
            self.work(partial.values.len())?;
            let mut known = known.clone();
            if let Value::Int(number) = value {
                known[id] = Interval::point(number.into());
            }
            if let Some(count) = packed_count {
                partial.values[format.vars[count].slot] = Value::Int(value.length() as i64);
            }
            self.env.set(id, &value);
            partial.values[format.vars[id].slot] = value;
            for &summary in &format.vars[id].summaries {
                let number = format.summarise(summary, &partial.values);
                known[summary] = Interval::point(number.into());
                self.env.numbers[summary] = number;
                partial.values[format.vars[summary].slot] = Value::Int(number);
            }
            self.extend(partial, later, known)?;
        }
        Ok(())
    }

    fn values(&mut self, id: VarId, known: &[Interval]) -> Result<Vec<Value>, TooMany> {
        let format = self.format;
        let env = self.env.clone();
        let var = &format.vars[id];
        let (choices, size) = match var.kind.class() {
            Class::Integer(range) => {
                let allowed = range.listed_within(known[id], known);
                let integer = |numbers: Vec<i64>| Some(Value::Int(numbers[0]));
                (Ok(Candidates::members(allowed, 1, integer)), 1)
            }
            Class::Rows(rows) => return self.tables(id, rows, known),
            Class::Leaf(domain) if domain.element_count(&env) > self.most => return Err(TooMany),
            Class::Leaf(domain) => {
                let choices = match var.shape {
                    Some(shape) => domain.candidates_of_shape(shape, &env),
                    None => domain.candidates(&env),
                };
                let volume = domain.volume().eval(&env.numbers).unwrap_or(0);
                (choices, usize::try_from(volume).unwrap_or(0))
            }
        };
        let Ok(choices) = choices else {
            return Ok(Vec::new());
        };
        let mut values = self.expand(&choices, size)?;
        values.retain(|value| {
            format.is_integer(id) || check::check_value(format, var, value, &env).is_ok()
        });
        Ok(values)
    }

    /// Decodes every candidate. Each has about `size` numbers.
    fn expand(&mut self, choices: &Candidates, size: usize) -> Result<Vec<Value>, TooMany> {
        // A few digits can stand for a long value, such as one number that fills an array.
        let work_for_each = choices.digits.length().max(size / 4).max(1);
        let most = (CANDIDATES_PER_VALUE * (self.most + 1) - 1).min(self.work_left / work_for_each);
        let count = choices.digits.count(most).ok_or(TooMany)?;
        self.work(count * work_for_each)?;
        let mut values = Vec::new();
        choices
            .digits
            .visit(|digits| values.extend((choices.decode)(digits)));
        Ok(values)
    }

    fn tables(
        &mut self,
        id: VarId,
        rows: &Rows,
        known: &[Interval],
    ) -> Result<Vec<Value>, TooMany> {
        let counts = rows.count.expr.span(known);
        let mut all_rows = if counts.hi > 0 {
            self.block(&rows.block, &rows.allowed_forms(), known, self.most)?
        } else {
            Vec::new()
        };
        if rows.is_sorted() {
            all_rows.sort_by(|(_, a), (_, b)| a[0].sort_key().cmp(&b[0].sort_key()));
        }
        if self.packed.is_some_and(|(packed, _)| packed == id) {
            return self.pack(rows, &all_rows, counts);
        }
        let count = usize::try_from(counts.lo)
            .ok()
            .filter(|&count| count <= self.most)
            .ok_or(TooMany)?;
        let mut choices = Candidates::new(vec![all_rows.len() as i128; count], |digits| {
            Some(table(rows, digits.iter().map(|&digit| &all_rows[digit])))
        });
        if rows.is_sorted() {
            choices = choices.restricted(count, Restriction::Rising);
        } else if rows.distinct || (!rows.unique.is_empty() && rows.block.forms.len() == 1) {
            choices = choices.restricted(count, Restriction::Distinct);
        }
        self.expand(&choices, count)
    }

    /// Shares `all_rows` among tables of an allowed number of rows, filling up a short one from the
    /// start.
    fn pack(
        &mut self,
        rows: &Rows,
        all_rows: &[Row],
        counts: Interval,
    ) -> Result<Vec<Value>, TooMany> {
        let room = if self.one_row_each { 1 } else { counts.hi };
        let mut tables = Vec::new();
        if counts.contains(0) {
            tables.push(table(rows, std::iter::empty()));
        }
        let mut next = 0;
        while next < all_rows.len() {
            self.work(counts.lo as usize)?;
            let mut tally = Tally::new(rows);
            let mut taken = Vec::new();
            let first = next;
            while next < all_rows.len()
                && (taken.len() as i128) < room
                && self.try_add(&mut tally, rows, &all_rows[next])
            {
                taken.push(&all_rows[next]);
                next += 1;
            }
            next = next.max(first + 1);
            let others = all_rows[..first]
                .iter()
                .chain(&all_rows[next..])
                .chain(all_rows.iter().cycle().take(counts.lo as usize));
            let missing = (counts.lo as usize).saturating_sub(taken.len());
            taken.extend(
                others
                    .filter(|row| self.try_add(&mut tally, rows, row))
                    .take(missing),
            );
            tables.push(table(rows, taken.into_iter()));
        }
        Ok(tables)
    }

    /// Adds `row` to the tally unless that would break a total, and says whether it did.
    fn try_add(&mut self, tally: &mut Tally, rows: &Rows, (form, values): &Row) -> bool {
        let sums = tally.sums.clone();
        self.env.enter(&rows.block.vars, values);
        let fits = tally.add(*form, &self.env).is_ok();
        if !fits {
            tally.sums = sums;
        }
        fits
    }
}

/// One form of a block, being filled in.
struct PartialRow<'a> {
    block: &'a Block,
    form: usize,
    values: Vec<Value>,
    found: &'a mut Vec<Row>,
    most: usize,
}

fn table<'a>(rows: &Rows, content: impl Iterator<Item = &'a Row>) -> Value {
    let mut table = Table::new(rows.block.vars.len());
    for (form, values) in content {
        table.push(*form).clone_from_slice(values);
    }
    Value::Rows(Box::new(table))
}
