//! Walks over the values of an input, to change them.

use crate::input::expr::ast::VarId;
use crate::input::spec::block::Block;
use crate::input::spec::model::Format;
use crate::input::values::value::{Env, Input, Value};

/// As [`Format::visit`], for changing the values.
pub(crate) fn visit_mut(
    format: &Format,
    input: &mut Input,
    visit: &mut dyn FnMut(VarId, &mut Value, &Env),
) {
    visit_block_mut(
        format,
        &format.root,
        0,
        &mut input.values,
        &mut format.new_env(),
        visit,
    );
}

fn visit_block_mut(
    format: &Format,
    block: &Block,
    form: usize,
    values: &mut [Value],
    env: &mut Env,
    visit: &mut dyn FnMut(VarId, &mut Value, &Env),
) {
    env.enter(&block.vars, values);
    for &id in &block.forms[form].vars {
        let summary = format.vars[id]
            .summary
            .map(|_| format.summarise(id, values));
        let value = &mut values[format.vars[id].slot];
        visit(id, value, env);
        // A summary follows its array, whatever the visit has done to either.
        if let Some(number) = summary {
            *value = Value::Int(number);
        }
        env.set(id, value);
        if let Some(rows) = format.rows(id) {
            for (form, row) in rows_mut(value) {
                visit_block_mut(format, &rows.block, form, row, env, visit);
            }
        }
    }
}

/// Each row's form and values; nothing if `value` is not rows.
pub(crate) fn rows_mut(value: &mut Value) -> impl Iterator<Item = (usize, &mut [Value])> {
    let table = if let Value::Rows(table) = value {
        Some(&mut **table)
    } else {
        None
    };
    table.into_iter().flat_map(|table| {
        let forms = table.forms.iter().map(|&form| usize::from(form));
        forms.zip(table.cells.chunks_mut(table.width.max(1)))
    })
}
