//! An input's numbers and characters as one flat list, so that one set of steps serves every type.

use crate::input::bounds::interval::Interval;
use crate::input::codec::value::{Env, Input, Value};
use crate::input::spec::model::{Format, VarId};
use crate::input::types::{Content, Grid, Kind, Text};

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

impl Format {
    /// Sizes are left out: they follow what they count.
    pub(super) fn atoms(&self, input: &Input) -> Vec<Atom> {
        let mut atoms = Vec::new();
        self.map_atoms(&mut input.clone(), &mut |atom| {
            atoms.push(atom);
            atom.value
        });
        atoms
    }

    /// `input` with `values` for its atoms, each brought within its bounds.
    pub(super) fn with_atoms(&self, input: &Input, values: &[i64]) -> Input {
        let (mut changed, mut values) = (input.clone(), values.iter());
        self.map_atoms(&mut changed, &mut |atom| {
            values.next().copied().unwrap_or(atom.value)
        });
        self.repair(&mut changed);
        changed
    }

    /// The numbers that the variable `id` may hold.
    pub(super) fn allowed(&self, id: VarId, env: &Env) -> Interval {
        let allowed = self.vars[id]
            .kind
            .range()
            .map(|range| range.interval(&env.numbers));
        allowed
            .filter(|allowed| !allowed.is_empty())
            .unwrap_or(Interval::WORD)
    }

    fn map_atoms(&self, input: &mut Input, change: &mut dyn FnMut(Atom) -> i64) {
        let is_size: Vec<_> = (0..self.vars.len()).map(|id| self.is_size(id)).collect();
        let alphabets: Vec<_> = self.vars.iter().map(|var| alphabet(&var.kind)).collect();
        self.visit_mut(input, &mut |var, value, env| {
            let (digits, simplest) = (
                digits(&self.vars[var].kind),
                self.allowed(var, env).nearest(0) as i64,
            );
            let mut map = |role, value: i64| match (role, &alphabets[var]) {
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
                    graph.ends.iter_mut().flatten().for_each(|end| {
                        *end = map(Role::Vertex, (*end).into()).clamp(0, last) as u32
                    });
                    graph
                        .weights
                        .iter_mut()
                        .for_each(|weight| *weight = map(Role::Number, *weight));
                }
                _ => {}
            }
        });
    }
}

fn alphabet(kind: &Kind) -> Option<&[u8]> {
    match kind {
        Kind::String(Text { letters, .. })
        | Kind::Grid(Grid {
            of: Content::Letters(letters),
            ..
        }) => Some(&letters.alphabet),
        _ => None,
    }
}

fn digits(kind: &Kind) -> u32 {
    if let Kind::Real(real) = kind {
        real.digits
    } else {
        0
    }
}
