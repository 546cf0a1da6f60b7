//! Changes the whole of one variable, in ways that often change how long a program takes.

use super::survey::{Survey, letters_of};
use crate::base::rng::Rng;
use crate::input::bounds::interval::Interval;
use crate::input::expr::ast::VarId;
use crate::input::shrink::visit::visit_mut;
use crate::input::spec::model::Format;
use crate::input::values::value::{Edges, Input, Table, Value};

const TRIES: usize = 8;

/// Returns a valid input of the same sizes, if one is found.
pub(super) fn reshaped(survey: &Survey, input: &Input, rng: &mut Rng) -> Option<Input> {
    let format = survey.format;
    let mut ids: Vec<VarId> = (0..format.vars.len()).collect();
    ids.retain(|&id| !format.is_size(id) && format.cases != Some(id));
    if ids.is_empty() {
        return None;
    }
    for _ in 0..TRIES {
        let mut changed = input.clone();
        let first = ids[rng.index(ids.len())];
        let seed = rng.below(u64::MAX);
        reshape_variable(format, &mut changed, first, seed);
        // Some programs are slow only when two variables change together, as two equal strings do.
        if rng.one_in(2) {
            let second = ids[rng.index(ids.len())];
            let seed = if rng.one_in(2) {
                seed
            } else {
                rng.below(u64::MAX)
            };
            reshape_variable(format, &mut changed, second, seed);
        }
        if changed != *input && survey.allows(&changed) {
            return Some(changed);
        }
    }
    None
}

/// Every occurrence of the variable changes in the same way.
fn reshape_variable(format: &Format, input: &mut Input, chosen: VarId, seed: u64) {
    let rng = &mut Rng::new(seed, &["reshape"]);
    let way = rng.index(usize::MAX);
    // Most shapes lose values, so without new ones a constant sequence would stay constant.
    let has_new_values = rng.one_in(3);
    let letters = letters_of(&format.vars[chosen].kind).map(|letters| &letters.alphabet[..]);
    let mut occurrence = 0;
    visit_mut(format, input, &mut |id, value, env| {
        let range = format.vars[id].kind.range();
        if let Value::Int(number) = value
            && let Some(range) = range
        {
            let allowed = range.interval(&env.numbers);
            let mut wanted = i128::from(*number);
            if id == chosen {
                wanted = moved_number(way, allowed.lo, allowed.hi, occurrence, rng);
                occurrence += 1;
            }
            // A number's bounds may depend on the one that has changed.
            *number = allowed.nearest(wanted) as i64;
        } else if id == chosen {
            if has_new_values {
                let allowed = range.map(|range| range.interval(&env.numbers));
                draw_again(value, allowed, letters, rng);
            }
            reshape_value(value, way, rng);
        }
    });
}

fn moved_number(way: usize, low: i128, high: i128, occurrence: i128, rng: &mut Rng) -> i128 {
    let a_little = rng.between(0, (high - low).max(0) / 100);
    match way % 8 {
        0 => low,
        1 => high,
        2 => low + a_little,
        3 => high - a_little,
        4 => (low + high) / 2,
        5 => low + occurrence,
        6 => high - occurrence,
        _ if occurrence % 2 == 0 => low + a_little,
        _ => high - a_little,
    }
}

fn draw_again(value: &mut Value, allowed: Option<Interval>, letters: Option<&[u8]>, rng: &mut Rng) {
    if let Value::Numbers(numbers) = value
        && let Some(allowed) = allowed.filter(|allowed| allowed.lo <= allowed.hi)
    {
        numbers.fill_with(|| rng.between(allowed.lo, allowed.hi) as i64);
    }
    if let Value::Text(text) = value
        && let Some(letters) = letters
    {
        text.fill_with(|| letters[rng.index(letters.len())]);
    }
}

fn reshape_value(value: &mut Value, way: usize, rng: &mut Rng) {
    match value {
        Value::Text(text) => reshape_sequence(text, way, rng),
        Value::Numbers(numbers) => reshape_sequence(numbers, way, rng),
        Value::Grid(grid) => reshape_sequence(&mut grid.cells, way, rng),
        Value::Graph(graph) => reshape_graph(graph, way, rng),
        Value::Rows(table) => reshape_rows(table, way, rng),
        Value::Absent | Value::Int(_) | Value::Board(_) => {}
    }
}

fn reshape_sequence<T: Copy + Ord>(items: &mut [T], way: usize, rng: &mut Rng) {
    let length = items.len();
    if length < 2 {
        return;
    }
    match way % 9 {
        0 => items.sort_unstable(),
        1 => items.reverse(),
        2 => {
            items.sort_unstable();
            items[length / 2..].reverse();
        }
        3 => rng.shuffle(items),
        4 => repeat_start(items, 1),
        5 => repeat_start(items, 2),
        6 => repeat_start(items, length.isqrt()),
        7 => repeat_start(&mut items[..length - 1], 1),
        _ => repeat_start(&mut items[length / 2..], 1 + way / 9 % 3),
    }
}

fn repeat_start<T: Copy>(items: &mut [T], period: usize) {
    for index in period..items.len() {
        items[index] = items[index - period];
    }
}

fn reshape_graph(graph: &mut Edges, way: usize, rng: &mut Rng) {
    let last = graph.vertices.saturating_sub(1) as u32;
    match way % 5 {
        0 => {
            for ends in &mut graph.ends {
                ends.reverse();
            }
        }
        1 => {
            for ends in &mut graph.ends {
                *ends = ends.map(|vertex| last - vertex);
            }
        }
        2 if !graph.weights.is_empty() => reshape_sequence(&mut graph.weights, way / 5, rng),
        _ => {
            let order = new_order(&graph.ends, way / 5 % 4, rng);
            graph.ends = order.iter().map(|&edge| graph.ends[edge]).collect();
            if !graph.weights.is_empty() {
                graph.weights = order.iter().map(|&edge| graph.weights[edge]).collect();
            }
        }
    }
}

/// Rows are ordered by their form, or by one field.
fn reshape_rows(table: &mut Table, way: usize, rng: &mut Rng) {
    let field = rng.index(table.width + 1);
    let mut keys = Vec::new();
    for (form, row) in table.rows() {
        keys.push(match row.get(field) {
            Some(Value::Int(number)) => *number,
            _ => form as i64,
        });
    }
    let mut reshaped = Table::new(table.width);
    for row in new_order(&keys, way, rng) {
        let cells = &table.cells[row * table.width..][..table.width];
        reshaped
            .push(table.forms[row].into())
            .clone_from_slice(cells);
    }
    *table = reshaped;
}

/// Returns indices into `keys`, reshaped as the keys themselves would be. Some may repeat.
fn new_order<K: Copy + Ord>(keys: &[K], way: usize, rng: &mut Rng) -> Vec<usize> {
    let mut keyed: Vec<(K, usize)> = keys.iter().copied().zip(0..).collect();
    reshape_sequence(&mut keyed, way, rng);
    keyed.into_iter().map(|(_, index)| index).collect()
}
