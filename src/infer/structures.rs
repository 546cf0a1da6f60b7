//! Recognises permutations, sorted arrays, trees, graphs and marked cells.

use std::collections::{BTreeMap, HashSet};

use super::column::Known;
use super::layout::Line;
use crate::yaml;

/// An order must hold between this many neighbours before it is believed.
const PAIRS_FOR_ORDER: usize = 5;

/// The two ends of each edge, for each record.
pub(super) type EdgeLists = [Vec<[i64; 2]>];

/// The type of the `arrays`, if each is a permutation of `length` numbers.
pub(super) fn permutation(arrays: &[Vec<i64>], length: &str) -> Option<String> {
    let base = *arrays
        .iter()
        .flatten()
        .min()
        .filter(|base| (0..=1).contains(*base))?;
    let is_permutation = |array: &Vec<i64>| {
        let mut sorted = array.clone();
        sorted.sort_unstable();
        sorted.into_iter().eq((base..).take(array.len()))
    };
    let is_telling = arrays
        .iter()
        .any(|array| array.len() > 2 && !array.is_sorted());
    (is_telling && arrays.iter().all(is_permutation))
        .then(|| format!("{{ permutation: {length}{} }}", base_option(base)))
}

fn base_option(base: i64) -> &'static str {
    if base == 0 { ", base: 0" } else { "" }
}

/// Whether each array gives the parents of the vertices from 2 on, each before its child.
pub(super) fn are_parents(arrays: &[Vec<i64>]) -> bool {
    let is_ordered = |array: &Vec<i64>| {
        array
            .iter()
            .zip(1..)
            .all(|(parent, most)| (1..=most).contains(parent))
    };
    arrays.iter().all(is_ordered) && arrays.iter().any(|array| array.len() > 2)
}

pub(super) fn order_options(arrays: &[Vec<i64>]) -> &'static str {
    let pairs: Vec<&[i64]> = arrays.iter().flat_map(|array| array.windows(2)).collect();
    let rising = pairs.iter().filter(|pair| pair[0] < pair[1]).count();
    if rising < PAIRS_FOR_ORDER || pairs.iter().any(|pair| pair[0] > pair[1]) {
        ""
    } else if rising == pairs.len() {
        ", sorted: true, distinct: true"
    } else {
        ", sorted: true"
    }
}

/// The type of a tree or a simple graph on `vertices`, without its closing brace.
pub(super) fn graph(lists: &EdgeLists, vertices: &Known, edge_count: &str) -> Option<String> {
    let base = lists.iter().flatten().flatten().copied().fold(1, i64::min);
    let mut is_connected = true;
    let mut is_directed = false;
    for (edges, &count) in lists.iter().zip(&vertices.values) {
        let distinct: HashSet<&[i64; 2]> = edges.iter().collect();
        let is_edge = |ends: &[i64; 2]| {
            ends[0] != ends[1] && ends.iter().all(|end| end.saturating_sub(base) < count)
        };
        if base < 0 || distinct.len() < edges.len() || !edges.iter().all(is_edge) {
            return None;
        }
        is_directed |= edges
            .iter()
            .any(|&[from, to]| distinct.contains(&[to, from]));
        is_connected &= connects(edges, count, base);
    }
    let name = &vertices.name;
    let is_tree = is_connected && edge_count == format!("{name}-1");
    let mut spec = if is_tree {
        format!("{{ tree: {name}")
    } else {
        format!("{{ graph: {name}, edges: {edge_count}")
    };
    spec += base_option(base);
    if is_connected && !is_tree {
        spec += ", connected: true";
    }
    if is_directed {
        spec += ", directed: true";
    } else if lists.iter().flatten().all(|ends| ends[0] < ends[1]) {
        spec += ", smaller_first: true";
    }
    Some(spec)
}

fn connects(edges: &[[i64; 2]], count: i64, base: i64) -> bool {
    if count < 1 || count - 1 > edges.len() as i64 {
        return false;
    }
    let mut neighbours = vec![Vec::new(); count as usize];
    for ends in edges {
        let [from, to] = ends.map(|end| (end - base) as usize);
        neighbours[from].push(to);
        neighbours[to].push(from);
    }
    let mut reached = HashSet::from([0]);
    let mut pending = vec![0];
    while let Some(vertex) = pending.pop() {
        pending.extend(
            neighbours[vertex]
                .iter()
                .filter(|&&next| reached.insert(next)),
        );
    }
    reached.len() == neighbours.len()
}

/// The option for the letters that occur once in each of the `grids`, as a start and a goal do.
pub(super) fn marked_cells(grids: &[&[Line<'_>]]) -> String {
    let mut once_in: BTreeMap<char, usize> = BTreeMap::new();
    for grid in grids {
        let mut counts: BTreeMap<char, usize> = BTreeMap::new();
        for cell in grid.iter().flat_map(|line| line[0].chars()) {
            *counts.entry(cell).or_default() += 1;
        }
        // In a grid of nothing but letters, a letter is no mark.
        if counts.keys().all(char::is_ascii_alphanumeric) {
            return String::new();
        }
        for (cell, _) in counts
            .into_iter()
            .filter(|(cell, count)| *count == 1 && !".#".contains(*cell))
        {
            *once_in.entry(cell).or_default() += 1;
        }
    }
    once_in.retain(|_, count| *count == grids.len());
    let marks: Vec<String> = once_in
        .keys()
        .map(|cell| format!("{}: 1", yaml::quote(&cell.to_string())))
        .collect();
    if marks.is_empty() {
        String::new()
    } else {
        format!(", exactly: {{ {} }}", marks.join(", "))
    }
}
