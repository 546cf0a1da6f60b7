//! An input's numbers and characters as one flat list, so that one set of steps serves every type.

use super::cut;
use super::encoding::{Encoding, encoding};
use super::visit::visit_mut;
use crate::input::expr::ast::VarId;
use crate::input::spec::model::Format;
use crate::input::values::value::{Input, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Number,
    /// By its place in the alphabet.
    Letter,
    /// One end of an edge.
    Vertex,
}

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
    /// How many digits it needs after the point.
    pub fn decimals(&self) -> u32 {
        (0..self.digits)
            .find(|kept| self.value % 10i64.pow(self.digits - kept) == 0)
            .unwrap_or(self.digits)
    }
}

/// Sizes are left out: they follow what they count.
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
    let (mut changed, mut values) = (input.clone(), values.iter());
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
        let Encoding { alphabet, digits } = encodings[var];
        let simplest = cut::allowed(format, var, env).nearest(0) as i64;
        let mut map = |role, value: i64| match (role, alphabet) {
            (Role::Vertex, _) => change(Atom {
                var,
                role,
                value,
                simplest: 0,
                digits,
            }),
            (_, None) => change(Atom {
                var,
                role,
                value,
                simplest,
                digits,
            }),
            (_, Some(letters)) => {
                let place = letters
                    .iter()
                    .position(|&letter| i64::from(letter) == value)
                    .unwrap_or(0);
                let place = change(Atom {
                    var,
                    role: Role::Letter,
                    value: place as i64,
                    simplest: 0,
                    digits,
                });
                letters
                    .get(place as usize)
                    .map_or(value, |&letter| letter.into())
            }
        };
        match value {
            Value::Int(number) if !is_size[var] => *number = map(Role::Number, *number),
            Value::Text(text) => text
                .iter_mut()
                .for_each(|letter| *letter = map(Role::Letter, (*letter).into()) as u8),
            Value::Numbers(numbers) => numbers
                .iter_mut()
                .for_each(|number| *number = map(Role::Number, *number)),
            Value::Grid(grid) => grid
                .cells
                .iter_mut()
                .for_each(|cell| *cell = map(Role::Number, *cell)),
            Value::Graph(graph) => {
                let last = graph.vertices.saturating_sub(1) as i64;
                graph
                    .ends
                    .iter_mut()
                    .flatten()
                    .for_each(|end| *end = map(Role::Vertex, (*end).into()).clamp(0, last) as u32);
                graph
                    .weights
                    .iter_mut()
                    .for_each(|weight| *weight = map(Role::Number, *weight));
            }
            Value::Absent | Value::Int(_) | Value::Board(_) | Value::Rows(_) => {}
        }
    });
}
