//! Changes one value of an input.

use super::survey::{Role, Survey, letters_of};
use crate::base::rng::Rng;
use crate::input::bounds::interval::Interval;
use crate::input::expr::ast::VarId;
use crate::input::expr::primes::gcd;
use crate::input::shrink::visit::visit_mut;
use crate::input::values::value::{Cells, Edges, Input, Value};

const TRIES: usize = 12;

pub(super) fn nearby(survey: &Survey, input: &Input, rng: &mut Rng) -> Option<Input> {
    let format = survey.format;
    let mut occurrences = vec![0; format.vars.len()];
    let mut numbers = Vec::new();
    format.visit(input, &mut |id, value, _| {
        if can_change(survey, id, value) {
            occurrences[id] += 1;
        }
        if let Value::Int(number) = value {
            numbers.push(*number);
        }
    });
    let ids: Vec<_> = (0..format.vars.len())
        .filter(|&id| occurrences[id] > 0)
        .collect();
    if ids.is_empty() {
        return None;
    }
    for _ in 0..TRIES {
        let chosen = ids[rng.index(ids.len())];
        let chosen_occurrence = rng.index(occurrences[chosen]);
        let mut occurrence = 0;
        let mut changed = input.clone();
        visit_mut(format, &mut changed, &mut |id, value, env| {
            if id != chosen || !can_change(survey, id, value) {
                return;
            }
            if occurrence == chosen_occurrence {
                let kind = &format.vars[id].kind;
                let mut change = Change {
                    allowed: kind.range().map(|range| range.interval(&env.numbers)),
                    letters: letters_of(kind).map_or(&[], |letters| &letters.alphabet),
                    numbers: &numbers,
                    rng,
                };
                change.apply(value);
            }
            occurrence += 1;
        });
        if changed != *input && survey.allows(&changed) {
            return Some(changed);
        }
    }
    None
}

fn can_change(survey: &Survey, id: VarId, value: &Value) -> bool {
    match value {
        Value::Int(_) => survey.roles[id] != Role::Other && !survey.format.is_size(id),
        Value::Text(text) => !text.is_empty(),
        Value::Numbers(numbers) => !numbers.is_empty(),
        Value::Grid(grid) => !grid.cells.is_empty(),
        Value::Graph(graph) => !graph.ends.is_empty(),
        Value::Rows(table) => table.count() > 1,
        Value::Absent | Value::Board(_) => false,
    }
}

/// What one value may be changed to.
struct Change<'a> {
    allowed: Option<Interval>,
    letters: &'a [u8],
    /// The input's integers.
    numbers: &'a [i64],
    rng: &'a mut Rng,
}

impl Change<'_> {
    fn apply(&mut self, value: &mut Value) {
        match value {
            Value::Int(number) => *number = self.number(*number),
            Value::Text(text) => {
                let mut cells: Vec<_> = text.iter().copied().map(i64::from).collect();
                self.element(&mut cells);
                *text = cells.into_iter().map(|cell| cell as u8).collect();
            }
            Value::Numbers(numbers) => self.element(numbers),
            Value::Grid(grid) if self.rng.one_in(2) => swap_in_grid(grid, self.rng),
            Value::Grid(grid) => self.element(&mut grid.cells),
            Value::Graph(graph) => self.edge(graph),
            Value::Rows(table) => {
                let row = self.rng.index(table.count() - 1);
                table.forms.swap(row, row + 1);
                table.cells[row * table.width..][..2 * table.width].rotate_left(table.width);
            }
            Value::Absent | Value::Board(_) => {}
        }
    }

    fn number(&mut self, old: i64) -> i64 {
        let old = i128::from(old);
        let new = match self.rng.index(8) {
            0 => old + 1,
            1 => old - 1,
            2 => 0,
            3 => old * 8 + 10,
            4 if !self.numbers.is_empty() => {
                self.numbers[self.rng.index(self.numbers.len())].into()
            }
            5 => old * 2,
            6 => old / 2,
            _ => old + self.rng.between(-5, 5),
        };
        self.allowed_number(new)
    }

    /// The elements at the two ends are chosen more often, since loops go wrong there.
    fn element(&mut self, elements: &mut [i64]) {
        let last = elements.len() - 1;
        let index = match self.rng.index(10) {
            0 | 1 => 0,
            2 | 3 => last,
            4 => last.min(1),
            5 => last.saturating_sub(1),
            _ => self.rng.index(elements.len()),
        };
        let other = self.rng.index(elements.len());
        let choice = self.rng.index(6);
        if choice == 0 || (self.allowed.is_none() && self.letters.is_empty()) {
            elements.swap(index, other);
        } else if choice == 1 {
            elements[index] = elements[other];
        } else if choice == 2 {
            self.shift(elements);
        } else if !self.letters.is_empty() {
            elements[index] = self.letters[self.rng.index(self.letters.len())].into();
        } else if let step @ 2.. = common_step(elements)
            && self.rng.one_in(2)
        {
            let steps = self.rng.between(-2, 2) * step;
            elements[index] = self.allowed_number(i128::from(elements[index]) + steps);
        } else {
            elements[index] = self.number(elements[index]);
        }
    }

    /// Moves all the elements one step up or down, which keeps their pattern.
    fn shift(&mut self, elements: &mut [i64]) {
        let direction = [1, -1][self.rng.index(2)];
        if self.letters.is_empty() {
            let step = direction * common_step(elements);
            for element in elements {
                *element = self.allowed_number(i128::from(*element) + step);
            }
            return;
        }
        let count = self.letters.len() as i128;
        for element in elements {
            let mut letters = self.letters.iter();
            let index = letters.position(|&letter| i64::from(letter) == *element);
            let moved = (index.unwrap_or(0) as i128 + direction).rem_euclid(count);
            *element = self.letters[moved as usize].into();
        }
    }

    fn allowed_number(&self, number: i128) -> i64 {
        self.allowed.unwrap_or(Interval::WORD).nearest(number) as i64
    }

    fn edge(&mut self, graph: &mut Edges) {
        if !graph.weights.is_empty() && self.rng.one_in(2) {
            self.element(&mut graph.weights);
            return;
        }
        let edge = self.rng.index(graph.ends.len());
        graph.ends[edge][self.rng.index(2)] = self.rng.index(graph.vertices) as u32;
    }
}

/// The greatest common divisor, and at least 1. A change by this much keeps the elements multiples.
fn common_step(elements: &[i64]) -> i128 {
    let mut step = 0;
    for &element in elements {
        step = gcd(step, element.into()).unwrap_or(1);
    }
    step.max(1)
}

/// Swaps two rows, two columns, or two cells of one of them. Each keeps some properties of a grid
/// and breaks others. The grid is not empty.
pub(super) fn swap_in_grid(grid: &mut Cells, rng: &mut Rng) {
    let width = grid.width;
    let rows = [rng.index(grid.height), rng.index(grid.height)];
    let columns = [rng.index(width), rng.index(width)];
    let cells = &mut grid.cells;
    match rng.index(4) {
        0 => cells.swap(rows[0] * width + columns[0], rows[0] * width + columns[1]),
        1 => cells.swap(rows[0] * width + columns[0], rows[1] * width + columns[0]),
        2 => {
            for column in 0..width {
                cells.swap(rows[0] * width + column, rows[1] * width + column);
            }
        }
        _ => {
            for row in cells.chunks_mut(width) {
                row.swap(columns[0], columns[1]);
            }
        }
    }
}
