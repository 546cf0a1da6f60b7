//! Searches along the edges of a directed graph.

use crate::input::values::value::Edges;

const NONE: u32 = u32::MAX;

/// Each vertex's outgoing edges, as a linked list from which each is taken once.
struct Outgoing {
    first: Vec<u32>,
    next: Vec<u32>,
}

impl Outgoing {
    fn new(graph: &Edges) -> Self {
        let mut first = vec![NONE; graph.vertices];
        let mut next = Vec::with_capacity(graph.ends.len());
        for (index, &[from, _]) in graph.ends.iter().enumerate() {
            next.push(first[from as usize]);
            first[from as usize] = index as u32;
        }
        Self { first, next }
    }

    fn take(&mut self, vertex: usize) -> Option<usize> {
        if self.first[vertex] == NONE {
            return None;
        }
        let edge = self.first[vertex] as usize;
        self.first[vertex] = self.next[edge];
        Some(edge)
    }
}

/// An edge that a depth-first search finds leading back into its own path.
pub(super) fn edge_on_cycle(graph: &Edges) -> Option<usize> {
    let mut outgoing = Outgoing::new(graph);
    let mut on_path = vec![false; graph.vertices];
    let mut path = Vec::new();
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
pub(super) fn first_unreached(graph: &Edges, start: usize) -> Option<usize> {
    let mut outgoing = Outgoing::new(graph);
    let mut reached = vec![false; graph.vertices];
    let mut waiting = Vec::new();
    if start < graph.vertices {
        waiting.push(start);
    }
    while let Some(vertex) = waiting.pop() {
        reached[vertex] = true;
        while let Some(edge) = outgoing.take(vertex) {
            let to = graph.ends[edge][1] as usize;
            if !reached[to] {
                waiting.push(to);
            }
        }
    }
    reached.iter().position(|&reached| !reached)
}
