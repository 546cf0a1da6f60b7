//! Pairs in an order that makes a union-find deep, unless it balances or compresses its trees.
//!
//! One vertex is joined to many new ones. Whichever root a solution keeps, one of the two ways to
//! write such a pair puts the old root under the new vertex each time.

use crate::input::tricky::idea::Idea;
use crate::input::tricky::scene::{Place, Scene};
use crate::input::tricky::skeleton::{Labels, Room, Skeleton};
use crate::input::tricky::survey::{Role, Survey};

pub(super) fn ideas(survey: &Survey) -> Vec<Idea> {
    let mut ideas = Vec::new();
    if !survey.can_be_huge() {
        return ideas;
    }
    if survey.has_graph() || survey.has_tree() {
        let idea = Idea::large("against-union-find").density(100);
        ideas.push(idea.graphs(edges, Labels::InOrder).numbers(rising_weights));
    }
    let fields = survey.fields(Role::Position);
    if fields.len() >= 2 && !survey.has_tree() {
        ideas.push(Idea::large("pairs-against-union-find").positions(pairs));
        ideas.push(Idea::large("pairs-in-a-chain").positions(chain));
    }
    ideas
}

fn edges(_: &mut Scene, room: Room) -> Skeleton {
    let mut graph = Skeleton::default();
    for new in 1..room.vertices {
        if new <= room.vertices / 2 {
            graph.join(0, new);
        } else {
            graph.join(new, room.vertices / 2);
        }
    }
    graph
}

/// Sorting the edges by weight then keeps their order.
fn rising_weights(scene: &mut Scene, place: Place) -> i128 {
    if place.count == 1 {
        return scene.anywhere(place);
    }
    place.along(place.allowed)
}

fn pairs(scene: &mut Scene, place: Place) -> i128 {
    let first = scene.survey.hulls[place.id].lo;
    let half = place.count / 2;
    let is_second_half = place.index >= half;
    let is_old = scene.positions_in_row % 2 == usize::from(is_second_half);
    if !is_old {
        return wrapped(scene, place, place.index + 1);
    }
    if is_second_half {
        wrapped(scene, place, half)
    } else {
        first
    }
}

/// Each row joins a vertex to the next, and the last rows ask about the two ends.
fn chain(scene: &mut Scene, place: Place) -> i128 {
    let length = place.count * 2 / 3;
    let step = scene.positions_in_row % 2;
    if place.index < length {
        wrapped(scene, place, place.index + step)
    } else {
        wrapped(scene, place, length * step)
    }
}

/// The position `offset` after the first, starting again when there are no more.
fn wrapped(scene: &Scene, place: Place, offset: usize) -> i128 {
    let first = scene.survey.hulls[place.id].lo.min(1);
    first + offset as i128 % (place.allowed.hi - first + 1).max(1)
}
