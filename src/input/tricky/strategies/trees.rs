//! Trees whose shape is seen from the root, with queries at their hubs and their far ends.

use super::queries::{at_hub, far_apart};
use crate::input::tricky::idea::{GraphMaker, Idea, NumberMaker};
use crate::input::tricky::scene::Scene;
use crate::input::tricky::skeleton::{Labels, Room, Skeleton};
use crate::input::tricky::survey::Survey;

const TREES: [(&str, GraphMaker, Labels, NumberMaker); 9] = [
    ("path-from-root", path, Labels::InOrder, far_apart),
    ("two-arms", two_arms, Labels::Shuffled, far_apart),
    ("star-at-root", star, Labels::InOrder, at_hub),
    ("broom", broom, Labels::Shuffled, at_hub),
    ("spider", spider, Labels::InOrder, far_apart),
    ("comb", comb, Labels::Backward, far_apart),
    ("binary-in-order", binary, Labels::InOrder, far_apart),
    ("path-backward", path, Labels::Backward, far_apart),
    ("two-stars", two_stars, Labels::Shuffled, far_apart),
];

pub(super) fn ideas(survey: &Survey) -> Vec<Idea> {
    if !survey.has_tree() {
        return Vec::new();
    }
    let mut ideas = Vec::new();
    for (label, labels) in [
        ("small-shapes", Labels::Shuffled),
        ("small-shapes-in-order", Labels::InOrder),
    ] {
        let idea = Idea::small(label).numbers(super::dense::low);
        ideas.push(idea.graphs(any_tree, labels));
    }
    for (label, maker, labels, aim) in TREES {
        ideas.push(Idea::large(label).graphs(maker, labels).positions(aim));
    }
    ideas
}

pub(super) fn any_tree(scene: &mut Scene, room: Room) -> Skeleton {
    let (_, maker, _, _) = scene.any(&TREES);
    maker(scene, room)
}

pub(super) fn path(_: &mut Scene, room: Room) -> Skeleton {
    Skeleton::tree(room.vertices, |child| child - 1)
}

fn two_arms(_: &mut Scene, room: Room) -> Skeleton {
    Skeleton::tree(room.vertices, |child| child.saturating_sub(2))
}

pub(super) fn star(_: &mut Scene, room: Room) -> Skeleton {
    Skeleton::tree(room.vertices, |_| 0)
}

/// A path with half of the vertices as leaves at its far end.
pub(super) fn broom(_: &mut Scene, room: Room) -> Skeleton {
    Skeleton::tree(room.vertices, |child| (child - 1).min(room.vertices / 2))
}

/// As many arms as each has vertices.
fn spider(_: &mut Scene, room: Room) -> Skeleton {
    let arms = room.vertices.isqrt().max(3);
    Skeleton::tree(room.vertices, |child| child.saturating_sub(arms))
}

/// A path with one leaf at each vertex.
fn comb(_: &mut Scene, room: Room) -> Skeleton {
    Skeleton::tree(room.vertices, |child| (child - 1) / 2 * 2)
}

fn binary(_: &mut Scene, room: Room) -> Skeleton {
    Skeleton::tree(room.vertices, |child| (child - 1) / 2)
}

fn two_stars(_: &mut Scene, room: Room) -> Skeleton {
    Skeleton::tree(
        room.vertices,
        |child| if child == 1 { 0 } else { child % 2 },
    )
}
