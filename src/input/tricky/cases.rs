//! Changes the cases of a finished input one by one, keeping each valid.

use crate::input::codec::check::check_block;
use crate::input::expr::ast::VarId;
use crate::input::shrink::visit::rows_mut;
use crate::input::spec::block::Block;
use crate::input::spec::model::Format;
use crate::input::values::value::{Env, Input, Value};

/// One of the `cases`, or the whole of an input that has none.
pub(super) struct Case<'a> {
    format: &'a Format,
    block: &'a Block,
    values: &'a mut [Value],
    env: &'a mut Env,
}

pub(super) fn change_each(format: &Format, input: &mut Input, mut change: impl FnMut(&mut Case)) {
    let mut env = format.new_env();
    env.enter(&format.root.vars, &input.values);
    let cases = match format.cases {
        Some(id) => {
            let rows = rows_mut(&mut input.values[format.vars[id].slot]);
            rows.map(|(_, values)| values).collect()
        }
        None => vec![&mut input.values[..]],
    };
    for values in cases {
        change(&mut Case {
            format,
            block: format.block(format.cases),
            values,
            env: &mut env,
        });
    }
}

impl Case<'_> {
    /// Its own variables, without the fields of its rows.
    pub fn vars(&self) -> Vec<VarId> {
        self.block.vars.clone()
    }

    pub fn get(&self, id: VarId) -> &Value {
        &self.values[self.format.vars[id].slot]
    }

    /// Sets `id` to `value`, unless that makes the case invalid.
    pub fn try_set(&mut self, id: VarId, value: Value) {
        let slot = self.format.vars[id].slot;
        let old = std::mem::replace(&mut self.values[slot], value);
        if check_block(self.format, self.block, 0, self.values, self.env).is_err() {
            self.values[slot] = old;
        }
    }
}
