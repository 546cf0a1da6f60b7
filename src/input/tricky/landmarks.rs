//! Finds the vertices of a tree or a graph that queries should be aimed at.

use crate::input::expr::ast::VarId;
use crate::input::values::value::Edges;

/// Each vertex is numbered as it is written. The directions of the edges are ignored.
pub(super) struct Landmarks {
    pub graph: VarId,
    /// A vertex with the most edges.
    pub hub: i128,
    /// The vertices around each end of a longest route. The first end is the one that is farthest
    /// from the first vertex, and each list starts with the end itself.
    pub ends: [Vec<i128>; 2],
}

impl Landmarks {
    pub fn new(id: VarId, graph: &Edges, base: i64) -> Self {
        let mut neighbours = vec![Vec::new(); graph.vertices.max(1)];
        for &[from, to] in &graph.ends {
            neighbours[from as usize].push(to);
            neighbours[to as usize].push(from);
        }
        let hub = (0..neighbours.len()).max_by_key(|&vertex| neighbours[vertex].len());
        let from_first = farthest_first(&neighbours, 0);
        let from_end = farthest_first(&neighbours, from_first[0]);
        let written = |vertex: u32| i128::from(base) + i128::from(vertex);
        // A path that is rooted at its middle has far vertices on both arms, so the vertices
        // around the first end are those nearest to it.
        let count = 1 + from_end.len() / 20;
        let around_first = from_end.iter().rev().take(count);
        let around_second = from_end.iter().take(count);
        Self {
            graph: id,
            hub: written(hub.unwrap_or(0) as u32),
            ends: [
                around_first.copied().map(written).collect(),
                around_second.copied().map(written).collect(),
            ],
        }
    }
}

/// The vertices that can be reached from `start`.
fn farthest_first(neighbours: &[Vec<u32>], start: u32) -> Vec<u32> {
    let mut is_seen = vec![false; neighbours.len()];
    is_seen[start as usize] = true;
    let mut order = vec![start];
    let mut next = 0;
    while let Some(&vertex) = order.get(next) {
        for &neighbour in &neighbours[vertex as usize] {
            if !is_seen[neighbour as usize] {
                is_seen[neighbour as usize] = true;
                order.push(neighbour);
            }
        }
        next += 1;
    }
    order.reverse();
    order
}
