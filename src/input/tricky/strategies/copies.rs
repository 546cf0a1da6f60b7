//! A list, a grid or a graph that is a copy of an earlier one, rearranged or with one change.

use super::{coincidences, dense};
use crate::base::rng::Rng;
use crate::input::expr::ast::VarId;
use crate::input::tricky::cases::Case;
use crate::input::tricky::idea::Idea;
use crate::input::tricky::survey::Survey;
use crate::input::values::value::Value;

pub(super) fn ideas(survey: &Survey) -> Vec<Idea> {
    let mut ids = 0..survey.roles.len();
    if !ids.any(|id| original_of(survey, id).is_some()) {
        return Vec::new();
    }
    let ideas = [
        Idea::small("near-copy").numbers(coincidences::unrelated),
        Idea::small("near-copy-dense").numbers(dense::low),
        Idea::large("large-near-copy").numbers(coincidences::unrelated),
    ];
    ideas.map(|idea| idea.finish(copy)).into()
}

/// An earlier variable of the same case with the type and the sizes of `id`.
fn original_of(survey: &Survey, id: VarId) -> Option<VarId> {
    let vars = &survey.format.vars;
    let sizes = |id: VarId| -> Vec<_> {
        let counts = vars[id].kind.counts().into_iter();
        counts.map(|count| &count.expr).collect()
    };
    if sizes(id).is_empty() || survey.is_field(id) || vars[id].kind.board().is_some() {
        return None;
    }
    (0..id).find(|&other| {
        let kinds = [other, id].map(|id| std::mem::discriminant(&vars[id].kind));
        kinds[0] == kinds[1] && vars[other].parent == vars[id].parent && sizes(other) == sizes(id)
    })
}

fn copy(survey: &Survey, case: &mut Case, rng: &mut Rng) {
    for id in case.vars() {
        let Some(original) = original_of(survey, id) else {
            continue;
        };
        let mut value = case.get(original).clone();
        match &mut value {
            Value::Numbers(numbers) => change(numbers, rng),
            Value::Text(text) => change(text, rng),
            Value::Grid(grid) => change(&mut grid.cells, rng),
            Value::Graph(graph) => change(&mut graph.ends, rng),
            Value::Rows(table) if fields_match(survey, id, original) => {
                let mut rows: Vec<_> = case.get(original).table().rows().collect();
                change(&mut rows, rng);
                table.cells = rows.iter().flat_map(|(_, row)| row.to_vec()).collect();
            }
            Value::Absent | Value::Int(_) | Value::Board(_) | Value::Rows(_) => continue,
        }
        case.try_set(id, value);
    }
}

/// Whether two `rows` variables each have one form, and only integers, equally many.
fn fields_match(survey: &Survey, first: VarId, second: VarId) -> bool {
    let format = survey.format;
    let blocks = [first, second].map(|id| format.block(Some(id)));
    let are_plain = blocks.iter().all(|block| {
        block.forms.len() == 1 && block.vars.iter().all(|&field| format.is_integer(field))
    });
    are_plain && blocks[0].vars.len() == blocks[1].vars.len()
}

fn change<T: Copy>(elements: &mut [T], rng: &mut Rng) {
    if elements.is_empty() {
        return;
    }
    for _ in 0..[0, 1, 1, 1, 1, 2][rng.index(6)] {
        let first = rng.index(elements.len());
        let second = rng.index(elements.len());
        match rng.index(7) {
            0 => elements.swap(first, second),
            1 => elements.swap(first, first.saturating_sub(1)),
            2 | 3 => elements[first] = elements[second],
            4 => elements.rotate_left(first),
            5 => elements.reverse(),
            _ => rng.shuffle(elements),
        }
    }
}
