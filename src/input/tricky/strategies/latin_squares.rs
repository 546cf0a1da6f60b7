//! Grids whose rows and columns have no repeats, and grids that just fail to be such.

use crate::base::rng::Rng;
use crate::input::expr::ast::VarId;
use crate::input::spec::kind::Kind;
use crate::input::tricky::cases::Case;
use crate::input::tricky::idea::Idea;
use crate::input::tricky::nearby::swap_in_grid;
use crate::input::tricky::survey::{Survey, letters_of};
use crate::input::values::value::{Cells, Value};

pub(super) fn ideas(survey: &Survey) -> Vec<Idea> {
    let mut ids = 0..survey.roles.len();
    if !ids.any(|id| symbols(survey, id, 3).is_some()) {
        return Vec::new();
    }
    vec![
        Idea::small("latin-square").finish(|survey, case, rng| fill(survey, case, false, rng)),
        Idea::small("nearly-latin-square")
            .finish(|survey, case, rng| fill(survey, case, true, rng)),
    ]
}

/// The first `count` values that the cells of `id` can have, if it is a grid with so many.
fn symbols(survey: &Survey, id: VarId, count: usize) -> Option<Vec<i64>> {
    let kind = &survey.format.vars[id].kind;
    if !matches!(kind, Kind::Grid(_)) {
        return None;
    }
    let hull = survey.hulls[id];
    let first = hull
        .nearest(1)
        .min(hull.hi - count as i128 + 1)
        .max(hull.lo);
    let symbols: Vec<_> = match letters_of(kind) {
        Some(letters) => letters
            .alphabet
            .iter()
            .copied()
            .map(i64::from)
            .take(count)
            .collect(),
        None => (first..=hull.hi)
            .map(|number| number as i64)
            .take(count)
            .collect(),
    };
    (symbols.len() == count).then_some(symbols)
}

fn fill(survey: &Survey, case: &mut Case, has_flaw: bool, rng: &mut Rng) {
    for id in case.vars() {
        let Value::Grid(old) = case.get(id) else {
            continue;
        };
        let side = old.height.max(old.width);
        let Some(mut symbols) = symbols(survey, id, side) else {
            continue;
        };
        rng.shuffle(&mut symbols);
        let mut grid = Cells::clone(old);
        // If the side is a square, these shifts leave no repeat within a block either.
        let block = if side.isqrt().pow(2) == side {
            side.isqrt()
        } else {
            1
        };
        for (index, cell) in grid.cells.iter_mut().enumerate() {
            let row = index / old.width;
            *cell = symbols[(row % block * block + row / block + index % old.width) % side];
        }
        if has_flaw && !grid.cells.is_empty() {
            swap_in_grid(&mut grid, rng);
        }
        case.try_set(id, Value::Grid(Box::new(grid)));
    }
}
