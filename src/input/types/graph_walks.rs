//! Searches along the edges of a directed graph.

use crate::input::values::value::Edges;

const NONE: u32 = u32::MAX;

/// Each vertex's outgoing edges, handed out once.
struct Outgoing {
    first: Vec<u32>,
    next: Vec<u32>,
}

impl Outgoing {
    fn new(graph: &Edges) -> Self {
        let mut first = vec![NONE; graph.vertices];
        let next = (0..)
            .zip(&graph.ends)
            .map(|(at, [from, _])| std::mem::replace(&mut first[*from as usize], at))
            .collect();
        Self { first, next }
    }

    fn take(&mut self, vertex: usize) -> Option<usize> {
        let edge = Some(self.first[vertex]).filter(|&edge| edge != NONE)? as usize;
        self.first[vertex] = self.next[edge];
        Some(edge)
    }
}

/// An edge that a depth-first search finds leading back into its own path.
pub(super) fn edge_on_cycle(graph: &Edges) -> Option<usize> {
    let (mut outgoing, mut on_path, mut path) = (
        Outgoing::new(graph),
        vec![false; graph.vertices],
        Vec::new(),
    );
    for start in 0..graph.vertices {
        path.push(start);
        while let Some(&vertex) = path.last() {
            let edge = outgoing.take(vertex);
            on_path[vertex] = edge.is_some();
            match edge.map(|edge| graph.ends[edge][1] as usize) {
                Some(to) if on_path[to] => return edge,
                Some(to) => path.push(to),
                None => path.truncate(path.len() - 1),
            }
        }
    }
    None
}

/// The first vertex to which there is no path from `start`.
pub(super) fn unreached(graph: &Edges, start: usize) -> Option<usize> {
    let (mut outgoing, mut reached) = (Outgoing::new(graph), vec![false; graph.vertices]);
    let mut waiting = Vec::from_iter((start < graph.vertices).then_some(start));
    while let Some(vertex) = waiting.pop() {
        reached[vertex] = true;
        waiting.extend(
            std::iter::from_fn(|| outgoing.take(vertex))
                .map(|edge| graph.ends[edge][1] as usize)
                .filter(|&to| !reached[to]),
        );
    }
    reached.iter().position(|&reached| !reached)
}
