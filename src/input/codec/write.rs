//! Writes an input: one blank between words, and a line feed after every line.

use super::value::{Input, Value};
use crate::input::spec::model::{Block, Format, Item};
use crate::input::types::Kind;

#[derive(Default)]
pub(crate) struct Writer {
    bytes: Vec<u8>,
    /// Whether this line has a word.
    begun: bool,
}

impl Writer {
    /// An empty word leaves no trace.
    #[inline]
    pub fn word(&mut self, word: &[u8]) {
        if !word.is_empty() {
            if std::mem::replace(&mut self.begun, true) {
                self.bytes.push(b' ');
            }
            self.bytes.extend_from_slice(word);
        }
    }

    #[inline]
    pub fn number(&mut self, number: i64) {
        self.word(itoa::Buffer::new().format(number).as_bytes());
    }

    pub fn numbers(&mut self, numbers: &[i64]) {
        numbers.iter().for_each(|&number| self.number(number));
    }

    #[inline]
    pub fn end_line(&mut self) {
        self.bytes.push(b'\n');
        self.begun = false;
    }
}

impl Format {
    pub fn write(&self, input: &Input) -> Vec<u8> {
        let mut out = Writer::default();
        self.write_block(&self.root, 0, &input.values, &mut out);
        out.bytes
    }

    fn write_block(&self, block: &Block, form: usize, values: &[Value], out: &mut Writer) {
        for line in &block.forms[form].lines {
            let mut ended = false;
            for item in line {
                let var = match item {
                    Item::Word(word) => {
                        out.word(word.as_bytes());
                        continue;
                    }
                    Item::Var { id, .. } => &self.vars[*id],
                };
                let value = &values[var.slot];
                match &var.kind {
                    Kind::Integer(_) => out.number(*value.int()),
                    Kind::Rows(rows) => {
                        value
                            .table()
                            .rows()
                            .for_each(|(form, row)| self.write_block(&rows.block, form, row, out));
                    }
                    kind => kind.domain().write(value, out),
                }
                ended = var.kind.takes_lines();
            }
            if !ended {
                out.end_line();
            }
        }
    }
}
