//! Checks that values are in their domains.

use super::elements::{check_elements, check_row};
use super::tally::{Repeats, Tally};
use crate::input::spec::block::{Block, Requirement};
use crate::input::spec::difference::Difference;
use crate::input::spec::kind::{Class, Kind};
use crate::input::spec::model::{Format, Var};
use crate::input::values::fault::Fault;
use crate::input::values::value::{Env, Table, Value};

/// Checks one row of `block`, with the rows inside it. The error is the whole message.
pub(crate) fn check_block(
    format: &Format,
    block: &Block,
    form: usize,
    values: &[Value],
    env: &mut Env,
) -> Result<(), String> {
    env.enter(&block.vars, values);
    let form = &block.forms[form];
    // An array may have changed since its summaries were stored.
    for &id in &form.vars {
        if format.vars[id].summary.is_some() {
            env.numbers[id] = format.summarise(id, values);
        }
    }
    for &id in &form.vars {
        let var = &format.vars[id];
        let summary = var.summary.map(|_| Value::Int(env.numbers[id]));
        let value = summary.as_ref().unwrap_or(&values[var.slot]);
        check_value(format, var, value, env).map_err(|fault| fault.about(&var.name))?;
        if let Kind::Rows(rows) = &var.kind {
            let mut tally = Tally::new(rows);
            let mut repeats = Repeats::new(rows);
            for (position, (form, row)) in value.table().rows().enumerate() {
                check_block(format, &rows.block, form, row, env)?;
                let added = tally.add(form, env).and_then(|()| repeats.add(form, row));
                added.map_err(|fault| fault.about(&var.name))?;
                check_row(format, rows, value.table(), position, env)
                    .map_err(|fault| fault.complaint)?;
            }
        }
    }
    for &rule in &form.require {
        check_requirement(format, &block.require[rule], env).map_err(|fault| fault.complaint)?;
    }
    for rule in &form.element_rules {
        check_elements(format, rule, values, env).map_err(|(_, fault)| fault.complaint)?;
    }
    for rule in &form.differences {
        check_difference(format, rule, values).map_err(|fault| fault.complaint)?;
    }
    Ok(())
}

pub(super) fn check_difference(
    format: &Format,
    rule: &Difference,
    values: &[Value],
) -> Result<(), Fault> {
    if rule.holds(format, values) {
        return Ok(());
    }
    let [first, second] = rule.vars.map(|id| &format.vars[id].name);
    Err(Fault::new(format!(
        "`{first}` equals `{second}`, which breaks {}",
        rule.source.text
    )))
}

fn check_sorted(table: &Table) -> Result<(), Fault> {
    let key = |row: usize| table.row(row)[0].sort_key();
    match (1..table.count()).find(|&row| key(row) < key(row - 1)) {
        Some(row) => Err(Fault::at(
            row,
            "goes down here, which breaks `sorted: true`",
        )),
        None => Ok(()),
    }
}

/// For rows, this checks only their number, their order and `includes`.
pub(crate) fn check_value(
    format: &Format,
    var: &Var,
    value: &Value,
    env: &Env,
) -> Result<(), Fault> {
    match var.kind.class() {
        Class::Integer(range) => match range.broken_by(*value.int(), &env.numbers) {
            Some(broken) => Err(Fault::new(format!(
                "is {}, which breaks {broken}",
                value.int()
            ))),
            None => Ok(()),
        },
        Class::Rows(rows) => {
            rows.count.check(value.length(), "rows", &env.numbers)?;
            if rows.is_sorted() {
                check_sorted(value.table())?;
            }
            for &form in &rows.includes {
                if !value.table().rows().any(|(found, _)| found == form) {
                    let tag = rows.block.forms[form].tag().unwrap_or_default();
                    return Err(Fault::new(format!(
                        "has no row of the form `{tag}`, which breaks `includes`"
                    )));
                }
            }
            Ok(())
        }
        Class::Leaf(domain) => {
            domain.check(value, env, &format.solver)?;
            if let Some(shape) = var.shape
                && !domain.has_shape(value, shape, env)
            {
                return Err(Fault::new(format!("breaks `shape: {}`", shape.name())));
            }
            Ok(())
        }
    }
}

pub(super) fn check_requirement(
    format: &Format,
    rule: &Requirement,
    env: &Env,
) -> Result<(), Fault> {
    if rule.condition.holds(&env.numbers) {
        return Ok(());
    }
    let mut values = Vec::new();
    for id in rule.condition.vars() {
        values.push(format!("{} = {}", format.vars[id].name, env.numbers[id]));
    }
    Err(Fault::new(format!(
        "{} breaks {}",
        values.join(", "),
        rule.source.text
    )))
}
