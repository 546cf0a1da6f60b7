//! Graphs that can be reached from the vertex that the input names, or else from the first.

use super::{dense, queries, trees};
use crate::input::tricky::idea::Idea;
use crate::input::tricky::scene::Scene;
use crate::input::tricky::skeleton::{Labels, Room, Skeleton};
use crate::input::tricky::survey::Survey;

pub(super) fn ideas(survey: &Survey) -> Vec<Idea> {
    if !survey.has_graph() {
        return Vec::new();
    }
    let small = |label| Idea::small(label).numbers(dense::low);
    vec![
        small("reachable").graphs(reachable, Labels::Shuffled),
        small("components").graphs(components, Labels::Shuffled),
        small("cycles")
            .density(130)
            .graphs(cycles, Labels::Shuffled),
        small("one-edge-moved")
            .density(100)
            .graphs(one_edge_moved, Labels::Shuffled),
        small("paths-and-cycles")
            .density(100)
            .graphs(paths_and_cycles, Labels::Shuffled),
        small("deep").graphs(trees::path, Labels::Shuffled),
        Idea::large("large-reachable")
            .density(500)
            .graphs(reachable, Labels::Shuffled),
        Idea::large("large-deep")
            .density(150)
            .graphs(trees::path, Labels::Backward)
            .positions(queries::far_apart),
        Idea::large("large-hub")
            .density(100)
            .graphs(trees::broom, Labels::Shuffled)
            .positions(queries::at_hub),
        Idea::large("large-cycles")
            .density(130)
            .graphs(cycles, Labels::Shuffled),
        Idea::large("large-components")
            .density(200)
            .graphs(components, Labels::Shuffled),
        Idea::large("large-reachable-sparse")
            .density(120)
            .graphs(reachable, Labels::InOrder),
    ]
}

/// A random tree from the start, and random edges.
fn reachable(scene: &mut Scene, room: Room) -> Skeleton {
    let rng = &mut scene.rng;
    let mut graph = Skeleton::tree(room.vertices, |child| rng.index(child));
    for _ in graph.ends.len()..room.edges {
        graph.join(rng.index(room.vertices), rng.index(room.vertices));
    }
    graph
}

/// A tree that is no longer one, unless the edge lands where it makes another.
fn one_edge_moved(scene: &mut Scene, room: Room) -> Skeleton {
    let mut graph = trees::any_tree(scene, room);
    let moved = scene.rng.index(graph.ends.len());
    graph.ends[moved][scene.rng.index(2)] = scene.rng.index(room.vertices) as u32;
    graph
}

/// One path, and the other vertices in separate cycles. It has the edges and nearly the degrees of
/// a path.
fn paths_and_cycles(scene: &mut Scene, room: Room) -> Skeleton {
    let mut first = 1 + scene.rng.index(room.vertices.saturating_sub(3).max(1));
    let mut graph = Skeleton::tree(first, |child| child - 1);
    while first < room.vertices {
        let left = room.vertices - first;
        let length = if left < 6 {
            left
        } else {
            3 + scene.rng.index(left - 5)
        };
        for step in 0..length {
            graph.join(first + step, first + (step + 1) % length);
        }
        first += length;
    }
    graph
}

/// Parts of equal size with no edge between them.
fn components(scene: &mut Scene, room: Room) -> Skeleton {
    let parts = scene.styled("parts", &[2, 2, 3, room.vertices.isqrt()]);
    let size = room.vertices.div_ceil(parts).max(2);
    let mut graph = Skeleton::default();
    // Some of these edges are repeats, which may be dropped.
    for edge in 0..2 * room.edges {
        let to = edge % room.vertices;
        let first = to - to % size;
        if edge >= room.vertices {
            graph.join(first + scene.rng.index(size.min(room.vertices - first)), to);
        } else if to > first {
            graph.join(first + scene.rng.index(to - first), to);
        }
    }
    graph
}

/// A chain of cycles. Each shares a vertex with the next, or has a bridge to it.
fn cycles(scene: &mut Scene, room: Room) -> Skeleton {
    let mut graph = trees::path(scene, room);
    let mut first = 0;
    loop {
        let last = first + scene.any(&[2, 2, 3, 4, 5]);
        if last >= room.vertices {
            return graph;
        }
        graph.join(last, first);
        first = last + scene.rng.index(2);
    }
}
