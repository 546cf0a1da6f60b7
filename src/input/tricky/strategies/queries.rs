//! Queries that are aimed: at wide or short ranges, at one place, or at a structure's landmarks.

use crate::input::bounds::interval::Interval;
use crate::input::spec::kind::Kind;
use crate::input::tricky::idea::Idea;
use crate::input::tricky::landmarks::Landmarks;
use crate::input::tricky::scene::{Place, Scene};
use crate::input::tricky::survey::{Role, Survey};

pub(super) fn ideas(survey: &Survey) -> Vec<Idea> {
    let mut ideas = Vec::new();
    let has_forms =
        survey.has_kind(|kind| matches!(kind, Kind::Rows(rows) if rows.block.forms.len() > 1));
    if !survey.fields(Role::Position).is_empty() {
        ideas.extend([
            Idea::small("queries-at-ends").positions(at_ends),
            Idea::small("queries-at-one-place").positions(one_place),
            Idea::large("large-wide-queries").positions(wide),
            Idea::large("large-queries-at-one-place").positions(one_place),
            Idea::large("large-short-queries").positions(short),
        ]);
    }
    if has_forms {
        let small = Idea::small("forms-in-phases").numbers(super::dense::low);
        ideas.insert(0, small.forms(in_phases));
        let large = Idea::large("large-forms-in-phases").positions(wide);
        ideas.insert(ideas.len().min(4), large.forms(in_phases));
    }
    ideas
}

/// Each form has one long stretch of the rows, in the order written or its reverse.
fn in_phases(scene: &mut Scene, index: usize, count: usize, forms: usize) -> usize {
    let phase = index * forms / count;
    if index + 1 == count || scene.rng.one_in(20) {
        scene.rng.index(forms)
    } else if scene.style("reversed", 4) == 0 {
        forms - 1 - phase
    } else {
        phase
    }
}

/// The positions of a row are near the start and near the end in turn.
fn wide(scene: &mut Scene, place: Place) -> i128 {
    let Interval { lo, hi } = place.allowed;
    let inset = scene.rng.between(0, (hi - lo) / 50);
    if scene.positions_in_row.is_multiple_of(2) {
        lo + inset
    } else {
        hi - inset
    }
}

fn short(scene: &mut Scene, place: Place) -> i128 {
    match scene.survey.span_starts[place.id].and_then(|start| scene.last(start)) {
        Some(start) => start + scene.any(&[0, 1, 2, 7, 30]),
        None => scene.anywhere(place),
    }
}

fn at_ends(scene: &mut Scene, place: Place) -> i128 {
    let Interval { lo, hi } = place.allowed;
    let anywhere = scene.anywhere(place);
    scene.any(&[lo, lo, lo + 1, hi - 1, hi, hi, anywhere])
}

/// Nearly every row repeats the first.
fn one_place(scene: &mut Scene, place: Place) -> i128 {
    match scene.history[place.id].first().copied() {
        Some(first) if !scene.rng.one_in(8) => first,
        _ => scene.anywhere(place),
    }
}

fn landmarks_for<'a>(scene: &'a Scene, place: Place) -> Option<&'a Landmarks> {
    let landmarks = scene.landmarks.as_ref()?;
    let is_vertex = scene.survey.is_vertex_of(place.id, landmarks.graph);
    is_vertex.then_some(landmarks)
}

/// Most rows name the vertex with the most edges, and the others any vertex.
pub(super) fn at_hub(scene: &mut Scene, place: Place) -> i128 {
    let anywhere = scene.anywhere(place);
    let is_aimed = scene.positions_in_row == 0 && !scene.rng.one_in(8);
    match landmarks_for(scene, place) {
        Some(landmarks) if is_aimed => landmarks.hub,
        _ => anywhere,
    }
}

/// The vertices of a row are near the two ends of a longest route in turn, the deepest first.
pub(super) fn far_apart(scene: &mut Scene, place: Place) -> i128 {
    let anywhere = scene.anywhere(place);
    let choice = scene.rng.index(1 << 30);
    let Some(landmarks) = landmarks_for(scene, place) else {
        return anywhere;
    };
    let around = &landmarks.ends[scene.positions_in_row % 2];
    match choice % 8 {
        0 => anywhere,
        1 => around[0],
        _ => around[choice / 8 % around.len()],
    }
}
