//! Arrays whose elements are indices into the array itself. A random one has hardly a fixed point
//! or a swapped pair, and its chains are short.

use crate::base::rng::Rng;
use crate::input::expr::ast::VarId;
use crate::input::spec::kind::Kind;
use crate::input::tricky::cases::Case;
use crate::input::tricky::idea::{Finisher, Idea};
use crate::input::tricky::model::numbers_in;
use crate::input::tricky::survey::Survey;
use crate::input::values::value::Value;

/// Gives the target of each index, counting from 0. The length is at least 1.
type Shape = fn(usize, &mut Rng) -> Vec<usize>;

pub(super) fn ideas(survey: &Survey) -> Vec<Idea> {
    if !(0..survey.roles.len()).any(|id| is_index_array(survey, id)) {
        return Vec::new();
    }
    let shapes: [(&str, Finisher); 2] = [
        ("fixed-points", |survey, case, rng| {
            reshape(survey, case, rng, fixed_points_and_swaps);
        }),
        ("chain-of-indices", |survey, case, rng| {
            reshape(survey, case, rng, chain);
        }),
    ];
    let mut ideas = Vec::new();
    for (label, finisher) in shapes {
        ideas.push(Idea::small(label).finish(finisher));
        let large = Idea::large(&format!("large-{label}"));
        ideas.push(large.finish(finisher).with_any_answer());
    }
    ideas
}

fn is_index_array(survey: &Survey, id: VarId) -> bool {
    let kind = &survey.format.vars[id].kind;
    let is_unsorted_array = matches!(kind, Kind::Array(array) if !array.sorted);
    is_unsorted_array && !survey.is_field(id) && survey.is_vertex_of(id, id)
}

fn reshape(survey: &Survey, case: &mut Case, rng: &mut Rng, shape: Shape) {
    for id in case.vars() {
        let length = numbers_in(case.get(id)).len();
        if !is_index_array(survey, id) || length == 0 {
            continue;
        }
        let base = i64::from(survey.hulls[id].lo != 0);
        let targets = shape(length, rng).into_iter();
        let numbers = targets.map(|target| base + target as i64).collect();
        case.try_set(id, Value::Numbers(numbers));
    }
}

fn fixed_points_and_swaps(length: usize, rng: &mut Rng) -> Vec<usize> {
    let mut targets: Vec<_> = (0..length).collect();
    for _ in 0..=rng.index(1 + length / 4) {
        targets.swap(rng.index(length), rng.index(length));
    }
    targets
}

/// One chain through all the indices. The last leads to the first, the middle or itself.
fn chain(length: usize, rng: &mut Rng) -> Vec<usize> {
    let mut order: Vec<_> = (0..length).collect();
    if rng.one_in(2) {
        rng.shuffle(&mut order[1..]);
    }
    let closing = [0, length / 2, length - 1][rng.index(3)];
    let mut targets = vec![order[closing]; length];
    for pair in order.windows(2) {
        targets[pair[0]] = pair[1];
    }
    targets
}
