//! Follows a given input at a larger size, or with larger values.
//!
//! What makes an answer rare is often a pattern, such as a rising order or values that are equal,
//! and a pattern may survive being stretched or scaled.

use super::lists;
use super::scene::Place;
use super::survey::{Role, Survey};
use crate::base::rng::Rng;
use crate::input::bounds::interval::Interval;
use crate::input::expr::ast::VarId;
use crate::input::spec::model::Var;
use crate::input::values::value::{Cells, Input, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Growth {
    /// The sizes stay, and the values move toward the top of their ranges.
    Values,
    /// The sizes are multiplied by this, as far as they can be.
    Sizes(u32),
}

/// What is repeated to make a list longer.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stretch {
    EachValue,
    WholeList,
    FirstValue,
    LastValue,
    /// Numbers go on rising and falling by the same steps. Anything else is repeated.
    Steps,
}

pub(super) struct Model {
    /// The values of each variable, in reading order. Rows have an integer for each form instead.
    values: Vec<Vec<Value>>,
    is_value: Vec<bool>,
    stretch: Stretch,
    size_factor: i128,
    /// A value `x` becomes `x * factor + offset`.
    factor: i128,
    offset: i128,
}

impl Model {
    pub fn new(survey: &Survey, input: &Input, growth: Growth, seed: u64) -> Self {
        let mut values = vec![Vec::new(); survey.roles.len()];
        survey.format.visit(input, &mut |id, value, _| {
            if let Value::Rows(table) = value {
                values[id].extend(table.forms.iter().map(|&form| Value::Int(form.into())));
            } else {
                values[id].push(value.clone());
            }
        });
        let mut rng = Rng::new(seed, &["model"]);
        let stretches = [
            Stretch::EachValue,
            Stretch::WholeList,
            Stretch::FirstValue,
            Stretch::LastValue,
            Stretch::Steps,
        ];
        let mut model = Self {
            values,
            is_value: survey
                .roles
                .iter()
                .map(|role| *role == Role::Value)
                .collect(),
            stretch: stretches[rng.index(stretches.len())],
            size_factor: 1,
            factor: 1,
            offset: 0,
        };
        match growth {
            Growth::Sizes(factor) => model.size_factor = factor.into(),
            Growth::Values => model.raise_values(survey, rng.one_in(2)),
        }
        model
    }

    /// Sets the largest factor, or else the largest offset, that keeps all the wide ranges.
    fn raise_values(&mut self, survey: &Survey, multiplies: bool) {
        let mut factor = Interval::WORD.hi;
        let mut offset = Interval::WORD.hi;
        let widest = survey.with_role(Role::Value).into_iter();
        let top = widest.map(|id| survey.hulls[id].hi).max().unwrap_or(0);
        for (id, values) in self.values.iter().enumerate() {
            // A variable with a much smaller range is of another sort, such as a flag.
            self.is_value[id] &= survey.hulls[id].hi >= top.max(0).isqrt();
            if !self.is_value[id] {
                continue;
            }
            for &number in values.iter().flat_map(numbers_in) {
                let number = i128::from(number);
                factor = factor.min(survey.hulls[id].hi / number.abs().max(1));
                offset = offset.min(survey.hulls[id].hi - number);
            }
        }
        if multiplies {
            self.factor = factor.max(1);
        } else {
            self.offset = offset;
        }
    }

    /// The index in a list of `length` that element `index` of `count` follows.
    fn source(&self, index: usize, count: usize, length: usize) -> usize {
        match self.stretch {
            Stretch::EachValue => index * length / count,
            Stretch::WholeList | Stretch::Steps => index % length,
            Stretch::FirstValue => (index + length).saturating_sub(count),
            Stretch::LastValue => index.min(length - 1),
        }
    }

    fn original(&self, id: VarId, index: usize, count: usize) -> Option<&Value> {
        let values = &self.values[id];
        if values.is_empty() {
            return None;
        }
        values.get(self.source(index, count, values.len()))
    }

    fn raised(&self, place: Place, number: i64) -> i64 {
        let mut number = i128::from(number);
        if self.is_value[place.id] {
            number = number * self.factor + self.offset;
        }
        place.allowed.nearest(number) as i64
    }

    pub fn size(&self, place: Place) -> Option<i128> {
        let size = *self.original(place.id, place.index, place.count)?.int();
        let factor = if place.count > 1 { 1 } else { self.size_factor };
        Some(i128::from(size) * factor)
    }

    pub fn number(&self, place: Place) -> Option<i128> {
        let number = *self.original(place.id, place.index, place.count)?.int();
        Some(self.raised(place, number).into())
    }

    pub fn form(&self, rows: VarId, index: usize, count: usize) -> Option<usize> {
        Some(*self.original(rows, index, count)?.int() as usize)
    }

    /// A value with the sizes of `sampled`. It may be invalid.
    pub fn value(&self, var: &Var, place: Place, sampled: &Value) -> Option<Value> {
        let mut value = match (self.original(place.id, place.index, place.count)?, sampled) {
            (Value::Text(old), Value::Text(new)) => Value::Text(self.stretched(old, new.len())?),
            (Value::Numbers(old), Value::Numbers(new))
                if self.stretch == Stretch::Steps && old.len() > 1 =>
            {
                Value::Numbers(repeat_steps(old, new.len()))
            }
            (Value::Numbers(old), Value::Numbers(new)) => {
                Value::Numbers(self.stretched(old, new.len())?)
            }
            (Value::Grid(old), Value::Grid(new)) => Value::Grid(Box::new(self.grid(old, new)?)),
            (original, _) => original.clone(),
        };
        if var.kind.range().is_some() {
            for number in numbers_in_mut(&mut value) {
                *number = self.raised(place, *number);
            }
        }
        if let Value::Numbers(numbers) = &mut value {
            lists::conform(var, numbers, place.allowed);
        }
        Some(value)
    }

    fn stretched<T: Copy>(&self, list: &[T], count: usize) -> Option<Vec<T>> {
        if list.is_empty() {
            return None;
        }
        let sources = (0..count).map(|index| self.source(index, count, list.len()));
        Some(sources.map(|source| list[source]).collect())
    }

    fn grid(&self, old: &Cells, new: &Cells) -> Option<Cells> {
        let rows: Vec<_> = old.cells.chunks(old.width.max(1)).collect();
        let mut cells = Vec::with_capacity(new.cells.len());
        for row in self.stretched(&rows, new.height)? {
            cells.extend(self.stretched(row, new.width)?);
        }
        Some(Cells { cells, ..*new })
    }
}

/// `list` has at least two numbers.
fn repeat_steps(list: &[i64], count: usize) -> Vec<i64> {
    let steps = list.windows(2).map(|pair| pair[1].saturating_sub(pair[0]));
    let mut number = list[0];
    let mut numbers = Vec::with_capacity(count);
    for step in steps.cycle().take(count) {
        numbers.push(number);
        number = number.saturating_add(step);
    }
    numbers
}

/// The numbers, cells or weights of a value.
pub(super) fn numbers_in(value: &Value) -> &[i64] {
    match value {
        Value::Int(number) => std::slice::from_ref(number),
        Value::Numbers(numbers) => numbers,
        Value::Grid(grid) => &grid.cells,
        Value::Graph(graph) => &graph.weights,
        Value::Absent | Value::Text(_) | Value::Board(_) | Value::Rows(_) => &[],
    }
}

pub(super) fn numbers_in_mut(value: &mut Value) -> &mut [i64] {
    match value {
        Value::Int(number) => std::slice::from_mut(number),
        Value::Numbers(numbers) => numbers,
        Value::Grid(grid) => &mut grid.cells,
        Value::Graph(graph) => &mut graph.weights,
        Value::Absent | Value::Text(_) | Value::Board(_) | Value::Rows(_) => &mut [],
    }
}
