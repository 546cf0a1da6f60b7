//! Lists every value of a small domain.

use crate::base::diagnostic::Diagnostic;
use crate::input::bounds::interval::Interval;
use crate::input::bounds::propagate::propagate;
use crate::input::codec::check;
use crate::input::codec::tally::Tally;
use crate::input::domain::candidates::Candidates;
use crate::input::expr::ast::{Expr, VarId};
use crate::input::spec::block::Block;
use crate::input::spec::derive;
use crate::input::spec::kind::Class;
use crate::input::spec::model::Format;
use crate::input::spec::rows::Rows;
use crate::input::values::value::{Env, Input, Table, Value};

const MOST_TESTS: usize = 1_000;
const MOST_VALUES: usize = 1_000_000;
/// The numbers that may be looked at on the way, for each value that may be listed.
const WORK_PER_VALUE: usize = 30;

type Row = (usize, Vec<Value>);

struct TooMany;

struct Lister<'a> {
    format: &'a Format,
    env: Env,
    most: usize,
    work_left: usize,
    /// Rows that are filled with every row in turn, and their number, which therefore is not listed.
    packed: Option<(VarId, VarId)>,
    one_row_each: bool,
}

/// Every value, with rows or cases packed into as few inputs as they allow.
pub(crate) fn exhaustive(format: &Format) -> Result<Vec<Input>, Diagnostic> {
    let help = "narrow it with `where`, as in `{ exhaustive: true, where: { n: ..3 } }`";
    let limits = format!("the limits are {MOST_VALUES} values and {MOST_TESTS} tests");
    match list(format, MOST_VALUES, MOST_TESTS, false) {
        Some(inputs) if inputs.is_empty() => Err(Diagnostic::new("no input is possible")),
        Some(inputs) => Ok(inputs),
        None => Err(Diagnostic::new(format!(
            "the domain is too large for `exhaustive`: {limits}"
        ))
        .help(help)),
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
    let (packed, work_left) = (packable(format), most_values.saturating_mul(WORK_PER_VALUE));
    let mut lister = Lister {
        format,
        env: format.new_env(),
        most: most_values,
        work_left,
        packed,
        one_row_each,
    };
    let roots = lister
        .block(
            &format.root,
            &[0],
            &derive::intervals(format).ok()?,
            most_inputs,
        )
        .ok()?;
    Some(
        roots
            .into_iter()
            .map(|(_, values)| Input { values })
            .collect(),
    )
}

/// The root's last rows and the variable that counts them, if nothing else hangs on that variable.
fn packable(format: &Format) -> Option<(VarId, VarId)> {
    let (id, rows) = format.root.forms[0]
        .vars
        .iter()
        .rev()
        .find_map(|&id| Some((id, format.rows(id)?)))?;
    let count = rows.count.expr.as_var()?;
    let in_domains = format
        .vars
        .iter()
        .flat_map(|var| var.kind.exprs())
        .flat_map(Expr::vars);
    let blocks = (0..format.vars.len())
        .filter_map(|it| format.rows(it))
        .map(|rows| &rows.block)
        .chain([&format.root]);
    let in_rules = blocks
        .flat_map(|block| &block.require)
        .flat_map(|rule| rule.condition.vars());
    (in_domains
        .chain(in_rules)
        .filter(|&var| var == count)
        .count()
        == 1)
        .then_some((id, count))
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
            order.sort_by_key(|&id| {
                (
                    !format.is_integer(id),
                    !format.is_size(id),
                    !format.is_goal(id),
                    format.rows(id).is_some(),
                )
            });
            let mut search = Search {
                block,
                form,
                values: vec![Value::Absent; block.vars.len()],
                found: &mut found,
                most,
            };
            self.extend(&mut search, &order, outer.to_vec())?;
        }
        Ok(found)
    }

    fn extend(
        &mut self,
        search: &mut Search,
        order: &[VarId],
        mut known: Vec<Interval>,
    ) -> Result<(), TooMany> {
        let format = self.format;
        if propagate(&search.block.forms[search.form].rules, &mut known).is_err() {
            return Ok(());
        }
        let Some((&id, later)) = order.split_first() else {
            if check::check_block(
                format,
                search.block,
                search.form,
                &search.values,
                &mut self.env,
            )
            .is_ok()
            {
                search.found.push((search.form, search.values.clone()));
            }
            return if search.found.len() > search.most {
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
            self.work(search.values.len())?;
            let mut known = known.clone();
            if let Value::Int(number) = value {
                known[id] = Interval::point(number.into());
            }
            if let Some(count) = packed_count {
                search.values[format.vars[count].slot] = Value::Int(value.length() as i64);
            }
            self.env.set(id, &value);
            search.values[format.vars[id].slot] = value;
            self.extend(search, later, known)?;
        }
        Ok(())
    }

    fn values(&mut self, id: VarId, known: &[Interval]) -> Result<Vec<Value>, TooMany> {
        let (format, env) = (self.format, self.env.clone());
        let var = &format.vars[id];
        let listing = match var.kind.class() {
            Class::Integer(_) => {
                Candidates::numbers(known[id], 1, |numbers| Some(Value::Int(numbers[0])))
            }
            Class::Rows(rows) => return self.tables(id, rows, known),
            Class::Leaf(domain) if domain.element_count(&env) > self.most => return Err(TooMany),
            Class::Leaf(domain) => match domain.candidates(&env) {
                Ok(listing) => listing,
                Err(_) => return Ok(Vec::new()),
            },
        };
        let mut values = self.expand(&listing)?;
        values.retain(|value| {
            format.is_integer(id) || check::check_value(format, var, value, &env).is_ok()
        });
        Ok(values)
    }

    fn expand(&mut self, listing: &Candidates) -> Result<Vec<Value>, TooMany> {
        let candidates = listing
            .radices
            .iter()
            .fold(1i128, |product, &radix| product.saturating_mul(radix));
        let candidates = usize::try_from(candidates)
            .ok()
            .filter(|&count| count / 4 <= self.most)
            .ok_or(TooMany)?;
        self.work(candidates.saturating_mul(listing.radices.len().max(1)))?;
        let (mut values, mut digits) = (Vec::new(), vec![0; listing.radices.len()]);
        for _ in 0..candidates {
            values.extend((listing.decode)(&digits));
            for (digit, &radix) in digits.iter_mut().zip(&listing.radices).rev() {
                *digit = (*digit + 1) % radix as usize;
                if *digit > 0 {
                    break;
                }
            }
        }
        Ok(values)
    }

    fn tables(
        &mut self,
        id: VarId,
        rows: &Rows,
        known: &[Interval],
    ) -> Result<Vec<Value>, TooMany> {
        let counts = rows.count.expr.span(known);
        let each = if counts.hi > 0 {
            self.block(&rows.block, &rows.allowed_forms(), known, self.most)?
        } else {
            Vec::new()
        };
        if self.packed.is_some_and(|(packed, _)| packed == id) {
            return self.pack(rows, &each, counts);
        }
        let count = usize::try_from(counts.lo)
            .ok()
            .filter(|&count| count <= self.most)
            .ok_or(TooMany)?;
        let decode = |digits: &[usize]| Some(table(rows, digits.iter().map(|&digit| &each[digit])));
        self.expand(&Candidates {
            radices: vec![each.len() as i128; count],
            decode: Box::new(decode),
        })
    }

    /// Shares `each` among tables of an allowed number of rows, filling up a short one from the start.
    fn pack(&mut self, rows: &Rows, each: &[Row], counts: Interval) -> Result<Vec<Value>, TooMany> {
        let room = if self.one_row_each { 1 } else { counts.hi };
        let mut tables: Vec<_> = counts
            .contains(0)
            .then(|| table(rows, [].iter()))
            .into_iter()
            .collect();
        let mut next = 0;
        while next < each.len() {
            self.work(counts.lo as usize)?;
            let (mut tally, mut taken) = (Tally::new(rows), Vec::new());
            let mut fits = |row: &Row| {
                let sums = tally.sums.clone();
                self.env.enter(&rows.block.vars, &row.1);
                tally
                    .add(row.0, &self.env)
                    .map_err(|_| tally.sums = sums)
                    .is_ok()
            };
            let first = next;
            while next < each.len() && (taken.len() as i128) < room && fits(&each[next]) {
                taken.push(&each[next]);
                next += 1;
            }
            next = next.max(first + 1);
            let others = each[..first]
                .iter()
                .chain(&each[next..])
                .chain(each.iter().cycle().take(counts.lo as usize));
            let missing = (counts.lo as usize).saturating_sub(taken.len());
            taken.extend(others.filter(|row| fits(row)).take(missing));
            tables.push(table(rows, taken.into_iter()));
        }
        Ok(tables)
    }
}

/// One form of a block, being filled in.
struct Search<'a> {
    block: &'a Block,
    form: usize,
    values: Vec<Value>,
    found: &'a mut Vec<Row>,
    most: usize,
}

fn table<'a>(rows: &Rows, content: impl Iterator<Item = &'a Row>) -> Value {
    let mut table = Table::new(rows.block.vars.len());
    content.for_each(|(form, values)| table.push(*form).clone_from_slice(values));
    Value::Rows(Box::new(table))
}
