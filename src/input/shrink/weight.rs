//! The order in which one input is smaller than another.

use super::{atoms, boards};
use crate::input::spec::kind::Kind;
use crate::input::spec::model::Format;
use crate::input::values::value::{Input, Value};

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

pub(crate) fn weight(format: &Format, input: &Input) -> Weight {
    let mut weight = Weight::default();
    let mut tiles = Vec::new();
    format.visit(input, &mut |id, value, env| {
        weight.values += match value {
            Value::Absent => 0,
            Value::Int(_) => 1,
            Value::Text(_) if matches!(format.vars[id].kind, Kind::Word(_)) => 1,
            Value::Grid(grid) => grid.cells.len(),
            Value::Graph(graph) => graph.vertices + 2 * graph.ends.len() + graph.weights.len(),
            Value::Board(board) => board.tiles().len(),
            Value::Text(_) | Value::Numbers(_) | Value::Rows(_) => value.length(),
        };
        if let Value::Int(size) = value
            && format.is_size(id)
        {
            weight.magnitude += u128::from(size.unsigned_abs());
        }
        if let Value::Board(board) = value {
            // A goal's own distance does not matter, and would keep its tiles from being renamed.
            if !format.is_goal(id) {
                let goal = boards::goal_of(format, id, board, env);
                weight.moves += boards::estimated_distance(&format.solver, board, &goal);
            }
            // The blank sorts last, as in the usual goal.
            for tile in board.tiles() {
                tiles.push(u64::from(tile.wrapping_sub(1)));
            }
        }
    });
    for atom in atoms::atoms(format, input) {
        // The order is 0, 1, -1, 2, -2 and so on.
        let doubled = atom.value.unsigned_abs().saturating_mul(2);
        let magnitude = doubled.saturating_add(u64::from(atom.value < 0));
        weight.decimals += u64::from(atom.decimals());
        weight.magnitude += u128::from(magnitude);
        weight.order.push(magnitude);
    }
    weight.order.extend(tiles);
    weight
}
