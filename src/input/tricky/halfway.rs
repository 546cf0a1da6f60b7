//! Finds an input between two others, so that a bisection can reach the place where an answer
//! changes.

use super::model::{numbers_in, numbers_in_mut};
use super::survey::Survey;
use crate::input::shrink::visit::visit_mut;
use crate::input::values::value::{Input, Value};

/// Takes the first half of the numbers that differ from `to`. If just one differs, it moves that
/// one halfway. It is `None` if the sizes differ, or if no valid input lies there.
pub(super) fn halfway(survey: &Survey, from: &Input, to: &Input) -> Option<Input> {
    let mut numbers = numbers_of(survey, from);
    let goals = numbers_of(survey, to);
    if numbers.len() != goals.len() || with_numbers(survey, from, &goals) != *to {
        return None;
    }
    let all = 0..numbers.len();
    let different: Vec<_> = all
        .filter(|&index| numbers[index] != goals[index])
        .collect();
    if let [index] = different[..] {
        numbers[index] = numbers[index].midpoint(goals[index]);
        let middle = with_numbers(survey, from, &numbers);
        return (middle != *from && middle != *to && survey.allows(&middle)).then_some(middle);
    }
    // A bound such as `l <= r` may allow only one of the halves to move first.
    let (first, second) = different.split_at(different.len() / 2);
    for half in [first, second] {
        let mut moved = numbers.clone();
        for &index in half {
            moved[index] = goals[index];
        }
        let middle = with_numbers(survey, from, &moved);
        if middle != *from && survey.allows(&middle) {
            return Some(middle);
        }
    }
    None
}

/// A letter counts as its byte. A summary of an array is left out, since it follows the array.
fn numbers_of(survey: &Survey, input: &Input) -> Vec<i64> {
    let mut numbers = Vec::new();
    let format = survey.format;
    format.visit(input, &mut |id, value, _| {
        if format.vars[id].summary.is_some() {
            return;
        }
        if let Value::Text(text) = value {
            numbers.extend(text.iter().copied().map(i64::from));
        }
        numbers.extend(numbers_in(value));
    });
    numbers
}

/// `input` with its numbers replaced, in reading order.
fn with_numbers(survey: &Survey, input: &Input, numbers: &[i64]) -> Input {
    let mut changed = input.clone();
    let mut numbers = numbers.iter();
    visit_mut(survey.format, &mut changed, &mut |id, value, _| {
        if survey.format.vars[id].summary.is_some() {
            return;
        }
        if let Value::Text(text) = value {
            for (letter, number) in text.iter_mut().zip(&mut numbers) {
                *letter = *number as u8;
            }
        }
        for (place, number) in numbers_in_mut(value).iter_mut().zip(&mut numbers) {
            *place = *number;
        }
    });
    changed
}
