//! Points that lie on one line, in convex position or on a lattice.

use crate::input::bounds::interval::Interval;
use crate::input::expr::ast::VarId;
use crate::input::tricky::idea::Idea;
use crate::input::tricky::scene::{Place, Scene};
use crate::input::tricky::survey::{Role, Survey};

pub(super) fn ideas(survey: &Survey) -> Vec<Idea> {
    let values = survey.with_role(Role::Value);
    if !values.iter().any(|&id| x_of(survey, id).is_some()) {
        return Vec::new();
    }
    let mut ideas = vec![Idea::small("collinear-points").numbers(collinear)];
    if !survey.lists(Role::Value).is_empty() {
        ideas.extend([
            Idea::small("convex-points").numbers(convex),
            Idea::large("large-convex-points").numbers(convex),
            Idea::large("large-collinear-points").numbers(collinear),
            Idea::large("large-lattice").numbers(lattice),
        ]);
    }
    ideas
}

/// If `y` can be the second coordinate of a point, this is the first: the value before it, with
/// the same range.
fn x_of(survey: &Survey, y: VarId) -> Option<VarId> {
    let vars = &survey.format.vars;
    let is_alike = |id: &VarId| {
        survey.roles[*id] == Role::Value
            && vars[*id].kind.counts().is_empty()
            && vars[*id].kind.exprs() == vars[y].kind.exprs()
            && vars[*id].parent == vars[y].parent
            && survey.hulls[*id] == survey.hulls[y]
    };
    let alike_in_a_row = (0..=y).rev().take_while(is_alike).count();
    let is_second = alike_in_a_row > 0 && alike_in_a_row % 2 == 0;
    (is_second && survey.span_starts[y].is_none()).then(|| y - 1)
}

fn latest_x(scene: &Scene, y: VarId) -> Option<i128> {
    scene.last(x_of(scene.survey, y)?)
}

/// All the points are on one line, except that a few may be one away from it.
fn collinear(scene: &mut Scene, place: Place) -> i128 {
    let Interval { lo, hi } = place.allowed;
    let Some(x) = latest_x(scene, place.id) else {
        if scene.style("vertical", 6) == 0 && place.needed == 1 {
            return lo;
        }
        let reach = scene.styled("reach", &[5 + scene.size, hi - lo]);
        return scene.near(
            place,
            0,
            reach.max(place.count as i128 * place.needed.min(4)),
        );
    };
    let y = scene.styled(
        "line",
        &[x, x, lo + hi - x, x / 2, hi, place.allowed.nearest(0)],
    );
    if scene.rng.one_in(4 + place.count as u64) {
        y + scene.any(&[-1, 1])
    } else {
        y
    }
}

/// The points go round a circle or an ellipse, evenly or not. If it is small, rounding makes some
/// of them collinear or equally far apart.
fn convex(scene: &mut Scene, place: Place) -> i128 {
    if place.count == 1 {
        return scene.anywhere(place);
    }
    let largest = (place.allowed.count() - 1) / 2;
    let centre = place.allowed.lo + largest;
    let count = place.count as i128;
    let radius = scene
        .styled("radius", &[largest, largest, count * count])
        .min(largest);
    let is_upper = 2 * place.index < place.count;
    let sign = if is_upper { 1 } else { -1 };
    if let Some(x) = latest_x(scene, place.id) {
        let height = (radius * radius - (x - centre).pow(2)).max(0).isqrt();
        let hundredths = scene.styled("roundness", &[100, 100, 99, 90, 50, 5]);
        return centre + sign * height * hundredths / 100;
    }
    let gap = 4 * radius / count;
    let most_shift = scene.styled("unevenness", &[0, gap / 8, gap, gap]);
    let step = (2 * place.index % place.count) as i128;
    let from_end = 2 * radius * step / count + scene.rng.between(0, most_shift);
    centre + sign * (radius - from_end.min(2 * radius))
}

fn lattice(scene: &mut Scene, place: Place) -> i128 {
    if place.count == 1 {
        return scene.anywhere(place);
    }
    let side = place.count.isqrt() + 1;
    let step = match x_of(scene.survey, place.id) {
        Some(_) => place.index % side,
        None => place.index / side,
    };
    place.allowed.lo + step as i128 * (place.allowed.count() / side as i128).max(1)
}
