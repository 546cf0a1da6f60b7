//! A parameter that equals a sum, a difference or an element of a list, or that misses it by one.

use super::{coincidences, dense};
use crate::base::rng::Rng;
use crate::input::codec::check::check_block;
use crate::input::shrink::visit::rows_mut;
use crate::input::spec::block::Block;
use crate::input::tricky::idea::Idea;
use crate::input::tricky::model::numbers_in;
use crate::input::tricky::survey::{Role, Survey};
use crate::input::values::value::{Env, Input, Value};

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

fn set_parameters(survey: &Survey, input: &mut Input, rng: &mut Rng) {
    let format = survey.format;
    let mut env = format.new_env();
    let Some(cases) = format.cases else {
        set_in_case(survey, &format.root, &mut input.values, &mut env, rng);
        return;
    };
    env.enter(&format.root.vars, &input.values);
    for (_, case) in rows_mut(&mut input.values[format.vars[cases].slot]) {
        set_in_case(survey, format.block(Some(cases)), case, &mut env, rng);
    }
}

fn set_in_case(survey: &Survey, block: &Block, case: &mut [Value], env: &mut Env, rng: &mut Rng) {
    let lists = lists_in(survey, block, case);
    if lists.is_empty() {
        return;
    }
    for (slot, &id) in block.vars.iter().enumerate() {
        if survey.roles[id] != Role::Value || !survey.is_single(id) {
            continue;
        }
        let exact = summary(&lists[rng.index(lists.len())], rng);
        let number = exact + [0, 0, 1, -1][rng.index(4)];
        if !survey.hulls[id].contains(number) {
            continue;
        }
        let old = std::mem::replace(&mut case[slot], Value::Int(number as i64));
        if check_block(survey.format, block, 0, case, env).is_err() {
            case[slot] = old;
        }
    }
}

/// The arrays, the weights and the columns of rows that hold values. None is empty.
fn lists_in(survey: &Survey, block: &Block, case: &[Value]) -> Vec<Vec<i128>> {
    let mut lists = Vec::<Vec<i128>>::new();
    for (&id, value) in block.vars.iter().zip(case) {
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
        2 => list[..=first].iter().sum(),
        3 => list[first.min(second)..=first.max(second)].iter().sum(),
        4 => list.iter().filter(|_| rng.one_in(2)).sum(),
        5 => list[first] + list[second],
        6 => (list[first] - list[second]).abs(),
        7 => most - least,
        8 => most,
        _ => list[first],
    }
}
