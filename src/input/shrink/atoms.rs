//! An input's numbers and characters as one flat list, so that one set of steps serves every type.

use super::encoding::{Encoding, encoding};
use super::visit::visit_mut;
use super::{clamp, cut};
use crate::input::expr::ast::VarId;
use crate::input::spec::model::Format;
use crate::input::values::value::{Input, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Number,
    /// Its value is its index in the alphabet.
    Letter,
    /// One end of an edge.
    Vertex,
}

/// One number, letter or vertex of an input.
#[derive(Debug, Clone, Copy)]
pub(super) struct Atom {
    pub var: VarId,
    pub role: Role,
    pub value: i64,
    /// The allowed value that is nearest to 0.
    pub simplest: i64,
    /// A real's value is scaled by 10 to this power.
    pub digits: u32,
}

impl Atom {
    /// The signed distance from the simplest value.
    pub fn excess(&self) -> i128 {
        i128::from(self.value) - i128::from(self.simplest)
    }

    /// How many digits it needs after the point.
    pub fn decimals(&self) -> u32 {
        (0..self.digits)
            .find(|kept| self.value % 10i64.pow(self.digits - kept) == 0)
            .unwrap_or(self.digits)
    }
}

/// Sizes and summaries are left out: they follow the values that they describe.
pub(super) fn atoms(format: &Format, input: &Input) -> Vec<Atom> {
    let mut atoms = Vec::new();
    map_atoms(format, &mut input.clone(), &mut |atom| {
        atoms.push(atom);
        atom.value
    });
    atoms
}

/// `input` with `values` for its atoms, each brought within its bounds.
pub(super) fn with_atoms(format: &Format, input: &Input, values: &[i64]) -> Input {
    let mut changed = input.clone();
    let mut values = values.iter();
    map_atoms(format, &mut changed, &mut |atom| {
        values.next().copied().unwrap_or(atom.value)
    });
    cut::repair(format, &mut changed);
    changed
}

fn map_atoms(format: &Format, input: &mut Input, change: &mut dyn FnMut(Atom) -> i64) {
    let is_size: Vec<_> = (0..format.vars.len())
        .map(|id| format.is_size(id))
        .collect();
    let encodings: Vec<_> = format.vars.iter().map(|var| encoding(&var.kind)).collect();
    visit_mut(format, input, &mut |var, value, env| {
        if is_size[var] || format.vars[var].summary.is_some() {
            return;
        }
        let Encoding {
            alphabet,
            words,
            digits,
        } = encodings[var];
        let mut mapper = AtomMapper {
            var,
            simplest: clamp::allowed(format, var, env).nearest(0) as i64,
            digits,
            alphabet,
            change,
        };
        match words {
            Some(words) => mapper.map_word(words, value),
            None => mapper.map_value(value),
        }
    });
}

/// Passes the atoms of one value through `change`.
struct AtomMapper<'a> {
    var: VarId,
    simplest: i64,
    digits: u32,
    alphabet: Option<&'a [u8]>,
    change: &'a mut dyn FnMut(Atom) -> i64,
}

impl AtomMapper<'_> {
    fn map_value(&mut self, value: &mut Value) {
        match value {
            Value::Int(number) => *number = self.map_item(*number),
            Value::Text(text) => {
                for letter in text {
                    *letter = self.map_item((*letter).into()) as u8;
                }
            }
            Value::Numbers(numbers) => self.map_items(numbers),
            Value::Grid(grid) => self.map_items(&mut grid.cells),
            Value::Graph(graph) => {
                let last = graph.vertices.saturating_sub(1) as i64;
                for end in graph.ends.iter_mut().flatten() {
                    let vertex = self.map_atom(Role::Vertex, (*end).into(), 0);
                    *end = vertex.clamp(0, last) as u32;
                }
                self.map_items(&mut graph.weights);
            }
            // Boards have steps of their own, and the fields of rows are visited separately.
            Value::Absent | Value::Board(_) | Value::Rows(_) => {}
        }
    }

    /// A word from a list is one atom, as a letter from an alphabet is.
    fn map_word(&mut self, words: &[String], value: &mut Value) {
        let index = words
            .iter()
            .position(|word| word.as_bytes() == value.text());
        let new_index = self.map_atom(Role::Letter, index.unwrap_or(0) as i64, 0);
        if let Some(word) = words.get(new_index as usize) {
            *value = Value::Text(word.clone().into_bytes());
        }
    }

    fn map_items(&mut self, items: &mut [i64]) {
        for item in items {
            *item = self.map_item(*item);
        }
    }

    /// `item` is a letter if the variable has an alphabet, and otherwise a number.
    fn map_item(&mut self, item: i64) -> i64 {
        let Some(letters) = self.alphabet else {
            return self.map_atom(Role::Number, item, self.simplest);
        };
        let index = letters.iter().position(|&letter| i64::from(letter) == item);
        let new_index = self.map_atom(Role::Letter, index.unwrap_or(0) as i64, 0);
        letters
            .get(new_index as usize)
            .map_or(item, |&letter| letter.into())
    }

    fn map_atom(&mut self, role: Role, value: i64, simplest: i64) -> i64 {
        (self.change)(Atom {
            var: self.var,
            role,
            value,
            simplest,
            digits: self.digits,
        })
    }
}
