//! The order in which one input is smaller than another.

use super::boards;
use crate::input::codec::value::{Input, Value};
use crate::input::spec::model::Format;

/// The fields are compared in this order.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Weight {
    values: usize,
    /// How far the boards are from their goals.
    moves: u64,
    decimals: u64,
    magnitude: u128,
    /// Among inputs that are otherwise equal, the one whose small values come first.
    order: Vec<u64>,
}

impl Format {
    pub fn weight(&self, input: &Input) -> Weight {
        let mut weight = Weight::default();
        let mut tiles = Vec::new();
        self.visit(input, &mut |id, value, env| {
            weight.values += match value {
                Value::Absent => 0,
                Value::Int(_) => 1,
                Value::Grid(grid) => grid.cells.len(),
                Value::Graph(graph) => graph.vertices + 2 * graph.ends.len() + graph.weights.len(),
                Value::Board(board) => board.tiles().len(),
                sequence => sequence.length(),
            };
            match value {
                Value::Int(size) if self.is_size(id) => {
                    weight.magnitude += u128::from(size.unsigned_abs())
                }
                Value::Board(board) => {
                    // A goal's own distance is of no interest, and would keep its tiles from being renamed.
                    if !self.is_goal(id) {
                        weight.moves +=
                            boards::remoteness(&self.solver, board, &self.goal_of(id, board, env));
                    }
                    tiles.extend(
                        board
                            .tiles()
                            .iter()
                            .map(|tile| u64::from(tile.wrapping_sub(1))),
                    );
                }
                _ => {}
            }
        });
        for atom in self.atoms(input) {
            let magnitude = atom
                .value
                .unsigned_abs()
                .saturating_mul(2)
                .saturating_add(u64::from(atom.value < 0));
            weight.decimals += u64::from(atom.decimals());
            weight.magnitude += u128::from(magnitude);
            weight.order.push(magnitude);
        }
        weight.order.extend(tiles);
        weight
    }
}
