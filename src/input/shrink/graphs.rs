//! Takes vertices and edges out of a tree or a graph.

use std::collections::{HashSet, VecDeque};

use super::cut::retain;
use crate::input::values::value::Edges;

pub(super) fn drop_edges(graph: &mut Edges, keep: &[bool]) {
    retain(&mut graph.ends, keep, 1);
    retain(&mut graph.weights, keep, 1);
}

/// Keeps the marked vertices. The others take their edges with them, or if `merges` are contracted into a neighbour,
/// which leaves a tree a tree. Returns each vertex's new number, and which edges stayed.
pub(super) fn drop_vertices(
    graph: &mut Edges,
    keep: &[bool],
    merges: bool,
) -> (Vec<u32>, Vec<bool>) {
    let numbers = heirs(graph, keep);
    let is_untouched = |ends: &[u32; 2]| ends.iter().all(|&end| keep[end as usize]);
    let renumbered = |ends: &[u32; 2]| ends.map(|end| numbers[end as usize]);
    // A merge must make no loop and no parallel edge, which the graph may not be allowed.
    let mut present: HashSet<_> = graph
        .ends
        .iter()
        .filter(|ends| is_untouched(ends))
        .map(renumbered)
        .collect();
    let mut is_new = |[from, to]: [u32; 2]| {
        from != to && !present.contains(&[to, from]) && present.insert([from, to])
    };
    let kept_edges: Vec<_> = graph
        .ends
        .iter()
        .map(|ends| is_untouched(ends) || (merges && is_new(renumbered(ends))))
        .collect();
    drop_edges(graph, &kept_edges);
    graph
        .ends
        .iter_mut()
        .for_each(|ends| *ends = renumbered(ends));
    graph.vertices = keep.iter().filter(|kept| **kept).count();
    (numbers, kept_edges)
}

/// A kept vertex has its rank. Another has that of the vertex before it on the way from the lowest kept one, so in
/// a rooted tree it merges into its parent.
fn heirs(graph: &Edges, keep: &[bool]) -> Vec<u32> {
    let mut neighbours = vec![Vec::new(); keep.len()];
    for &[from, to] in &graph.ends {
        neighbours[from as usize].push(to as usize);
        neighbours[to as usize].push(from as usize);
    }
    let kept: Vec<_> = (0..keep.len()).filter(|&vertex| keep[vertex]).collect();
    let (mut numbers, mut seen) = (vec![0; keep.len()], vec![false; keep.len()]);
    kept.iter()
        .enumerate()
        .for_each(|(rank, &vertex)| numbers[vertex] = rank as u32);
    for root in kept {
        let mut queue =
            VecDeque::from_iter((!std::mem::replace(&mut seen[root], true)).then_some(root));
        while let Some(vertex) = queue.pop_front() {
            for &next in &neighbours[vertex] {
                if !std::mem::replace(&mut seen[next], true) {
                    numbers[next] = numbers[if keep[next] { next } else { vertex }];
                    queue.push_back(next);
                }
            }
        }
    }
    numbers
}
