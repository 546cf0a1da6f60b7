//! Graphs on which SPFA, and Dijkstra's algorithm with a careless queue, are slow.

use crate::input::spec::kind::Kind;
use crate::input::tricky::idea::Idea;
use crate::input::tricky::scene::Scene;
use crate::input::tricky::skeleton::{Labels, Room, Skeleton};
use crate::input::tricky::survey::Survey;

const GRID_WIDTH: usize = 8;

pub(super) fn ideas(survey: &Survey) -> Vec<Idea> {
    if !survey.has_graph() {
        return Vec::new();
    }
    let large = |label, density| Idea::large(label).density(density);
    let diamonds = large("many-shortest-paths", 200).graphs(diamonds, Labels::Shuffled);
    if !survey.has_kind(|kind| matches!(kind, Kind::Graph(graph) if graph.weight.is_some())) {
        return vec![diamonds];
    }
    vec![
        large("against-spfa", 200).graphs(ladder, Labels::Shuffled),
        large("against-stale-entries", 150).graphs(funnel, Labels::Shuffled),
        diamonds,
        large("against-spfa-grid", 400).graphs(grid, Labels::Shuffled),
    ]
}

/// The lightest weight that is positive, if there is one.
fn light(room: Room) -> i128 {
    room.weights.nearest(1)
}

/// One rail leads away from the start, and the other back to the target. Each rung is a better way
/// across than the one before but is found later, so it improves the whole way back again.
fn ladder(scene: &mut Scene, room: Room) -> Skeleton {
    let rungs = (room.vertices / 2).min(room.edges / 4).max(1);
    let target = 2 * rungs - 1;
    let longest_step = ((room.weights.hi - light(room)) / (3 * rungs as i128)).max(1);
    let mut graph = Skeleton::default();
    for rung in 0..rungs {
        let saving = 3 * longest_step * rung as i128;
        graph.join_with(rung, target - rung, room.weights.hi - saving, room);
        if rung > 0 {
            let back = target - rung;
            for [from, to] in [[rung - 1, rung], [back, back + 1], [back + 1, back]] {
                let step = scene.rng.between(0, longest_step - 1);
                graph.join_with(from, to, light(room) + step, room);
            }
        }
    }
    graph.target = Some(target);
    graph
}

/// Many routes improve the distance to one hub in turn, and the hub has many edges. A solution
/// that expands the hub for each old entry in its queue takes quadratic time.
fn funnel(_: &mut Scene, room: Room) -> Skeleton {
    let routes = ((room.vertices - 2) / 2).min(room.edges / 3);
    let hub = routes + 1;
    let mut graph = Skeleton::default();
    for route in 1..=routes {
        graph.join_with(0, route, light(room) + route as i128, room);
        graph.join_with(route, hub, light(room) + 2 * (routes - route) as i128, room);
        graph.join_with(hub, hub + route, room.weights.hi, room);
    }
    graph.target = Some(hub + routes);
    graph
}

/// Layers of two vertices with equal weights, so that the number of shortest routes doubles at
/// each.
fn diamonds(_: &mut Scene, room: Room) -> Skeleton {
    let used = room.vertices.min(room.edges / 2 + 2);
    let mut graph = Skeleton::default();
    for to in 1..used {
        let last_of_layer_before = (to - 1) / 2 * 2;
        graph.join_with(last_of_layer_before, to, room.weights.hi, room);
        if last_of_layer_before > 0 {
            graph.join_with(last_of_layer_before - 1, to, room.weights.hi, room);
        }
    }
    graph.target = Some(used - 1);
    graph
}

/// A long narrow grid, with light edges across it and random ones along it.
fn grid(scene: &mut Scene, room: Room) -> Skeleton {
    let used = room.vertices.min(room.edges / 4 + 2);
    let mut graph = Skeleton::default();
    for to in 1..used {
        if to % GRID_WIDTH != 0 {
            graph.join_with(to - 1, to, light(room), room);
            graph.join_with(to, to - 1, light(room), room);
        }
        if let Some(from) = to.checked_sub(GRID_WIDTH) {
            let weight = scene.rng.between(light(room), room.weights.hi);
            graph.join_with(from, to, weight, room);
            graph.join_with(to, from, weight, room);
        }
    }
    graph.target = Some(used - 1);
    graph
}
