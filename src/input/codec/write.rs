//! Writes an input: one blank between words, and a line feed after every line.

use crate::input::spec::block::{Block, Item};
use crate::input::spec::kind::Class;
use crate::input::spec::model::Format;
use crate::input::values::value::{Input, Value};
use crate::input::values::writer::Writer;

pub(crate) fn write(format: &Format, input: &Input) -> Vec<u8> {
    let mut out = Writer::default();
    write_block(format, &format.root, 0, &input.values, &mut out);
    out.into_bytes()
}

fn write_block(format: &Format, block: &Block, form: usize, values: &[Value], out: &mut Writer) {
    for line in &block.forms[form].lines {
        let mut is_ended = false;
        for item in line {
            let var = match item {
                Item::Word(word) => {
                    out.word(word.as_bytes());
                    continue;
                }
                Item::Separator(separator) => {
                    if separator.joins_previous {
                        out.join();
                    }
                    out.word(separator.text.as_bytes());
                    if separator.joins_next {
                        out.join();
                    }
                    continue;
                }
                Item::Var { id, .. } => &format.vars[*id],
            };
            let value = &values[var.slot];
            match var.kind.class() {
                Class::Integer(_) => out.number(*value.int()),
                Class::Rows(rows) => {
                    for (form, row) in value.table().rows() {
                        write_block(format, &rows.block, form, row, out);
                    }
                }
                Class::Leaf(domain) => domain.write(value, out),
            }
            is_ended = var.kind.takes_lines();
        }
        if !is_ended && !block.shares_line {
            out.end_line();
        }
    }
}
