//! A parameter that equals a sum, a difference or an element of a list, or that misses it by one.

use super::{coincidences, dense};
use crate::base::rng::Rng;
use crate::input::tricky::cases::Case;
use crate::input::tricky::idea::Idea;
use crate::input::tricky::model::numbers_in;
use crate::input::tricky::survey::{Role, Survey};
use crate::input::values::value::Value;

pub(super) fn ideas(survey: &Survey) -> Vec<Idea> {
    let values = survey.with_role(Role::Value);
    let has_parameter = values.iter().any(|&id| survey.is_single(id));
    if !has_parameter || survey.lists(Role::Value).is_empty() {
        return Vec::new();
    }
    let small = Idea::small("exact-sum").numbers(coincidences::unrelated);
    let dense = Idea::small("exact-sum-dense").numbers(dense::low);
    let large = Idea::large("large-exact-sum").numbers(coincidences::unrelated);
    let ideas = [small, dense, large];
    ideas.map(|idea| idea.finish(set_parameters)).into()
}

fn set_parameters(survey: &Survey, case: &mut Case, rng: &mut Rng) {
    let lists = lists_in(survey, case);
    if lists.is_empty() {
        return;
    }
    let mut parameters = case.vars();
    parameters.retain(|&id| survey.roles[id] == Role::Value && survey.is_single(id));

    let list = &lists[rng.index(lists.len())];
    let mut sums = neighbouring_sums(list, parameters.len(), rng);
    if rng.one_in(2) {
        sums.fill_with(|| summary(&lists[rng.index(lists.len())], rng));
    }
    for (&id, mut number) in parameters.iter().zip(sums) {
        if rng.one_in(1 + parameters.len() as u64) {
            number += [1, -1][rng.index(2)];
        }
        if survey.hulls[id].contains(number) {
            case.try_set(id, Value::Int(number as i64));
        }
    }
}

/// The sums of `count` pieces of `list` that follow each other. They often reach its ends.
fn neighbouring_sums(list: &[i128], count: usize, rng: &mut Rng) -> Vec<i128> {
    let mut cuts: Vec<_> = (0..=list.len()).collect();
    rng.shuffle(&mut cuts);
    cuts.resize(count + 1, list.len());
    cuts.sort_unstable();
    if rng.one_in(2) {
        cuts[0] = 0;
    }
    if rng.one_in(2) {
        cuts[count] = list.len();
    }
    let pieces = cuts.windows(2).map(|ends| &list[ends[0]..ends[1]]);
    pieces.map(|piece| piece.iter().sum()).collect()
}

/// The arrays, the weights and the columns of rows that hold values. None is empty.
fn lists_in(survey: &Survey, case: &Case) -> Vec<Vec<i128>> {
    let mut lists = Vec::<Vec<i128>>::new();
    for id in case.vars() {
        let value = case.get(id);
        if let Some(rows) = survey.format.rows(id) {
            for (slot, &field) in rows.block.vars.iter().enumerate() {
                if survey.roles[field] == Role::Value {
                    let rows = value.table().rows();
                    let column = rows.flat_map(|(_, row)| numbers_in(&row[slot]));
                    lists.push(column.copied().map(i128::from).collect());
                }
            }
        } else if survey.roles[id] == Role::Value && !survey.is_single(id) {
            lists.push(numbers_in(value).iter().copied().map(i128::from).collect());
        }
    }
    lists.retain(|list| !list.is_empty());
    lists
}

fn summary(list: &[i128], rng: &mut Rng) -> i128 {
    let first = rng.index(list.len());
    let second = rng.index(list.len());
    let least = list.iter().copied().min().unwrap_or(0);
    let most = list.iter().copied().max().unwrap_or(0);
    match rng.index(10) {
        0 | 1 => list.iter().sum(),
        2 => least,
        3 | 4 => list.iter().filter(|_| rng.one_in(2)).sum(),
        5 => list[first] + list[second],
        6 => (list[first] - list[second]).abs(),
        7 => most - least,
        8 => most,
        _ => list[first],
    }
}
