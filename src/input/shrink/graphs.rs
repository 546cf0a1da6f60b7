//! Takes vertices and edges out of a tree or a graph.

use std::collections::{HashSet, VecDeque};

use super::cut::retain;
use crate::input::values::value::Edges;

pub(super) fn drop_edges(graph: &mut Edges, keep: &[bool]) {
    retain(&mut graph.ends, keep, 1);
    retain(&mut graph.weights, keep, 1);
}

/// Keeps the marked vertices. The others take their edges with them, or, if `merges` is set, are
/// contracted into a neighbour, which keeps a tree connected. Returns each vertex's new number, and
/// which edges stayed.
pub(super) fn drop_vertices(
    graph: &mut Edges,
    keep: &[bool],
    merges: bool,
) -> (Vec<u32>, Vec<bool>) {
    let numbers = new_numbers(graph, keep);
    let mut kept_edges: Vec<_> = graph
        .ends
        .iter()
        .map(|&[from, to]| keep[from as usize] && keep[to as usize])
        .collect();
    for end in graph.ends.iter_mut().flatten() {
        *end = numbers[*end as usize];
    }
    if merges {
        keep_merged_edges(&graph.ends, &mut kept_edges);
    }
    drop_edges(graph, &kept_edges);
    graph.vertices = keep.iter().filter(|kept| **kept).count();
    (numbers, kept_edges)
}

/// Marks the further edges that make no loop and no parallel edge, which the graph may not allow.
fn keep_merged_edges(ends: &[[u32; 2]], kept: &mut [bool]) {
    let mut present = HashSet::new();
    for (&edge, &is_kept) in ends.iter().zip(kept.iter()) {
        if is_kept {
            present.insert(edge);
        }
    }
    for (&[from, to], is_kept) in ends.iter().zip(kept) {
        if !*is_kept && from != to && !present.contains(&[to, from]) {
            *is_kept = present.insert([from, to]);
        }
    }
}

/// A kept vertex has its rank. Another has that of the vertex before it on the path from the lowest
/// kept one, so in a rooted tree it merges into its parent.
fn new_numbers(graph: &Edges, keep: &[bool]) -> Vec<u32> {
    let mut neighbours = vec![Vec::new(); keep.len()];
    for &[from, to] in &graph.ends {
        neighbours[from as usize].push(to as usize);
        neighbours[to as usize].push(from as usize);
    }
    let kept: Vec<_> = (0..keep.len()).filter(|&vertex| keep[vertex]).collect();
    let mut numbers = vec![0; keep.len()];
    for (rank, &vertex) in kept.iter().enumerate() {
        numbers[vertex] = rank as u32;
    }
    let mut seen = vec![false; keep.len()];
    for root in kept {
        if seen[root] {
            continue;
        }
        seen[root] = true;
        let mut queue = VecDeque::from([root]);
        while let Some(vertex) = queue.pop_front() {
            for &next in &neighbours[vertex] {
                if seen[next] {
                    continue;
                }
                seen[next] = true;
                if !keep[next] {
                    numbers[next] = numbers[vertex];
                }
                queue.push_back(next);
            }
        }
    }
    numbers
}
