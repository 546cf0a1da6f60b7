//! Fills arrays, permutations and grids of numbers.

use super::idea::{GridMaker, NumberMaker, OrderMaker};
use super::scene::{Place, Scene};
use crate::input::bounds::interval::Interval;
use crate::input::domain::draw::spread_apart;
use crate::input::domain::shape::Shape;
use crate::input::spec::kind::Kind;
use crate::input::spec::model::Var;
use crate::input::values::value::Cells;

/// Makes `count` numbers for the variable of `place`.
pub(super) fn numbers(
    scene: &mut Scene,
    mut place: Place,
    count: usize,
    maker: NumberMaker,
) -> Vec<i64> {
    place.count = count;
    let mut numbers = Vec::with_capacity(count);
    for index in 0..count {
        place.index = index;
        let number = maker(scene, place);
        numbers.push(scene.record(place, number) as i64);
    }
    numbers
}

/// An array or a permutation as long as `sampled`.
pub(super) fn array(
    scene: &mut Scene,
    mut place: Place,
    sampled: &[i64],
    maker: Option<NumberMaker>,
    order: Option<OrderMaker>,
) -> Vec<i64> {
    let var = &scene.survey.format.vars[place.id];
    place.needed = if is_distinct(var) {
        sampled.len() as i128
    } else {
        1
    };
    let mut elements = match maker {
        Some(maker) if var.kind.range().is_some() => numbers(scene, place, sampled.len(), maker),
        _ => sampled.to_vec(),
    };
    if let Some(order) = order
        && !elements.is_empty()
    {
        elements.sort_unstable();
        order(scene, &mut elements);
    }
    conform(var, &mut elements, place.allowed);
    elements
}

fn is_distinct(var: &Var) -> bool {
    matches!(&var.kind, Kind::Array(array) if array.distinct)
}

/// Changes `elements` as little as it can, so that they are as distinct and sorted as `var` asks.
pub(super) fn conform(var: &Var, elements: &mut [i64], allowed: Interval) {
    if is_distinct(var) {
        spread_apart(elements, allowed);
    }
    let is_sorted = matches!(&var.kind, Kind::Array(array) if array.sorted);
    if is_sorted || matches!(var.shape, Some(Shape::Rising | Shape::Falling)) {
        elements.sort_unstable();
    }
    if var.shape == Some(Shape::Falling) {
        elements.reverse();
    }
}

/// A grid with the sides of `sampled`. A pattern makes its marked cells high and the others low.
pub(super) fn grid(
    scene: &mut Scene,
    place: Place,
    sampled: &Cells,
    maker: Option<NumberMaker>,
    pattern: Option<GridMaker>,
) -> Option<Cells> {
    let Cells { height, width, .. } = *sampled;
    let cells = match pattern {
        Some(pattern) => {
            let Interval { lo, hi } = place.allowed;
            let marks = pattern(scene, height, width).into_iter();
            marks
                .map(|mark| if mark { hi } else { lo } as i64)
                .collect()
        }
        None => numbers(scene, place, height * width, maker?),
    };
    Some(Cells {
        height,
        width,
        cells,
    })
}
