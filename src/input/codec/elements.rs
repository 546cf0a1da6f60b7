//! Checks the conditions on the elements of arrays and on neighbouring rows.

use crate::input::expr::ast::{Term, VarId};
use crate::input::expr::elements::ElementRule;
use crate::input::spec::kind::Kind;
use crate::input::spec::model::Format;
use crate::input::spec::rows::Rows;
use crate::input::values::fault::Fault;
use crate::input::values::value::{Env, Table, Value};

/// Checks a rule on the arrays among `values`. A fault comes with the array that it points into.
pub(crate) fn check_elements(
    format: &Format,
    rule: &ElementRule,
    values: &[Value],
    env: &Env,
) -> Result<(), (VarId, Fault)> {
    let value_of = |id: VarId| &values[format.vars[id].slot];
    let element = |id, position| value_of(id).element(position);
    let mut positions = rule.positions(&env.numbers, |id| value_of(id).length());
    let Some(position) = positions.find(|&at| !rule.holds_at(at, &env.numbers, element)) else {
        return Ok(());
    };
    let mut fault = Fault::new(complaint(format, rule, position, env, element));
    let last = rule.elements.iter().max_by_key(|(_, offset)| *offset);
    let (id, _) = *last.expect("a rule names an element");
    if matches!(value_of(id), Value::Text(_)) {
        fault.byte = Some(position);
    } else {
        fault.word = position;
    }
    Err((id, fault))
}

/// Checks the row at `position` against the rows before it.
pub(crate) fn check_row(
    format: &Format,
    rows: &Rows,
    table: &Table,
    position: usize,
    env: &Env,
) -> Result<(), Fault> {
    let field = |id: VarId, row: usize| *table.row(row)[format.vars[id].slot].int();
    for rule in &rows.block.row_rules {
        let form = &rows.block.forms[usize::from(table.forms[position])];
        let applies = form.has_all(rule.sequences())
            && rule
                .positions(&env.numbers, |_| table.count())
                .contains(&position);
        if applies && !rule.holds_at(position, &env.numbers, field) {
            return Err(Fault::new(complaint(format, rule, position, env, field)));
        }
    }
    Ok(())
}

/// Such as "a[3] = 5, a[4] = 5 breaks `require: a[i] != a[i+1]`".
fn complaint(
    format: &Format,
    rule: &ElementRule,
    position: usize,
    env: &Env,
    element: impl Fn(VarId, usize) -> i64,
) -> String {
    let mut values = Vec::new();
    for &(id, offset) in &rule.elements {
        let var = &format.vars[id];
        let at = position - rule.lag(offset);
        let number = element(id, at);
        let shown = if matches!(var.kind, Kind::String(_)) {
            format!("'{}'", number as u8 as char)
        } else {
            number.to_string()
        };
        values.push(format!("{}[{}] = {shown}", var.name, at + 1));
    }
    if rule.condition.terms().contains(&Term::Index) {
        values.push(format!("i = {}", rule.index_at(position)));
    }
    for id in rule.condition.vars() {
        values.push(format!("{} = {}", format.vars[id].name, env.numbers[id]));
    }
    format!("{} breaks {}", values.join(", "), rule.source.text)
}
