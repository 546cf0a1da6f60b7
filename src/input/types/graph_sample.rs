//! Makes graphs: random ones, and every one of a small size.
//!
//! A random graph starts from a skeleton that has the shape or is connected, and then gets more
//! edges anywhere.

use super::edge_list::{self, edge_key};
use super::graph::Graph;
use super::tree_sample;
use crate::base::rng::Rng;
use crate::input::domain::candidates::Candidates;
use crate::input::domain::digits::Restriction;
use crate::input::domain::draw::Draw;
use crate::input::domain::shape::Shape;
use crate::input::values::fault::Fault;
use crate::input::values::seen::{BATCH, Seen};
use crate::input::values::value::Env;

/// With more vertices than this, even one edge has too many choices to list.
const MOST_LISTED_VERTICES: usize = 2_000;

impl Graph {
    /// The sizes satisfy all that the options imply.
    pub(super) fn random_edges(
        &self,
        vertices: usize,
        count: usize,
        draw: &mut Draw,
    ) -> Vec<[u32; 2]> {
        let mut ends = self.skeleton(vertices, draw);
        let has_skeleton = !ends.is_empty();
        if ends.len() > count {
            draw.rng.shuffle(&mut ends);
            ends.truncate(count);
        }
        if self.bipartite {
            self.add_bipartite_edges(&mut ends, vertices, count, draw.rng);
        } else {
            self.add_edges(&mut ends, vertices, count, draw.rng);
        }
        if has_skeleton || self.acyclic {
            edge_list::relabel(&mut ends, vertices, self.start(draw.env), draw.rng);
        }
        edge_list::shuffle(&mut ends, self.directed, draw.rng);
        ends
    }

    fn skeleton(&self, vertices: usize, draw: &mut Draw) -> Vec<[u32; 2]> {
        let shape = match draw.shape {
            Some(Shape::Cycle) => {
                return (0..vertices as u32)
                    .map(|from| [from, (from + 1) % vertices as u32])
                    .collect();
            }
            Some(shape @ (Shape::Path | Shape::Star)) => Some(shape),
            Some(Shape::Tree) => Some(Shape::Uniform),
            _ if self.connected || self.from.is_some() || (self.acyclic && !self.directed) => {
                tree_sample::default_shape(draw.spread)
            }
            _ => return Vec::new(),
        };
        // An acyclic graph has its edges turned from low to high. The root then still reaches every
        // vertex only if each parent is below its child.
        let tree = if self.from.is_some() && self.acyclic {
            tree_sample::ordered_tree(vertices, shape, draw.rng)
        } else {
            tree_sample::random_tree(vertices, shape, draw.rng)
        };
        tree.into_iter().map(|ends| self.oriented(ends)).collect()
    }

    /// If a pair of vertices has only one possible edge, it goes from the lower to the higher. That
    /// also leaves no directed cycle.
    pub(super) fn oriented(&self, [from, to]: [u32; 2]) -> [u32; 2] {
        if self.has_both_ways() {
            [from, to]
        } else {
            [from.min(to), from.max(to)]
        }
    }

    fn allows(&self, [from, to]: [u32; 2]) -> bool {
        from != to || self.has_loops()
    }

    /// Adds random edges until there are `count`.
    fn add_edges(&self, ends: &mut Vec<[u32; 2]>, vertices: usize, count: usize, rng: &mut Rng) {
        if ends.len() == count {
            return;
        }
        ends.reserve(count - ends.len());
        let half_of_pairs = vertices * vertices / if self.has_both_ways() { 2 } else { 4 };
        if !self.multi && half_of_pairs <= count {
            // Random tries would mostly hit edges that are there already.
            let mut unused = self.unused_edges(ends, vertices);
            rng.shuffle(&mut unused);
            ends.extend(&unused[..count - ends.len()]);
            return;
        }
        let mut seen = if self.multi {
            Seen::with_room(0)
        } else {
            edge_set(ends, count)
        };
        let mut batch = Vec::with_capacity(BATCH);
        while ends.len() < count {
            let wanted = BATCH.min(count - ends.len());
            batch.clear();
            batch.extend((0..wanted).map(|_| self.random_edge(vertices, rng)));
            seen.prefetch(batch.iter().copied().map(edge_key));
            for &edge in &batch {
                if self.allows(edge) && (self.multi || seen.insert(edge_key(edge))) {
                    ends.push(edge);
                }
            }
        }
    }

    #[inline]
    fn random_edge(&self, vertices: usize, rng: &mut Rng) -> [u32; 2] {
        self.oriented([rng.index(vertices) as u32, rng.index(vertices) as u32])
    }

    /// Every edge that is allowed and is not among `ends`.
    fn unused_edges(&self, ends: &[[u32; 2]], vertices: usize) -> Vec<[u32; 2]> {
        let mut seen = edge_set(ends, vertices * vertices);
        let mut unused = Vec::new();
        for from in 0..vertices as u32 {
            for to in 0..vertices as u32 {
                let edge = [from, to];
                if self.allows(edge) && self.oriented(edge) == edge && seen.insert(edge_key(edge)) {
                    unused.push(edge);
                }
            }
        }
        unused
    }

    /// Lists each set of edges once, in one order.
    pub(super) fn edge_sets(&self, env: &Env) -> Result<Candidates<'_>, Fault> {
        let (vertices, count) = self.size(env)?;
        let pairs = if count == 0 {
            Vec::new()
        } else {
            self.vertex_pairs(vertices.min(MOST_LISTED_VERTICES) as u32)
        };
        // A digit either says whether one pair is an edge, or how many pairs are skipped before
        // one edge. The choice of the way fixes the order of stored tests.
        let step = usize::from(!self.multi);
        let skips = (pairs.len() + step).saturating_sub(count * step);
        let bits_for_skips = count as u32 * skips.max(1).ilog2().max(1);
        let list = self.list();
        if !self.multi && (pairs.len() as u32) < bits_for_skips {
            let length = pairs.len();
            let decode = move |digits: &[usize]| Some(marked_pairs(&pairs, digits));
            let all = list.candidates(vertices, count, vec![2; length], decode, env);
            Ok(all.restricted(length, Restriction::Counts(vec![None, Some(count)])))
        } else {
            let radices = vec![skips as i128; count];
            let decode = move |digits: &[usize]| Some(pairs_after_skips(&pairs, digits, step));
            let all = list.candidates(vertices, count, radices, decode, env);
            Ok(all.restricted(count, Restriction::Rising))
        }
    }

    fn vertex_pairs(&self, vertices: u32) -> Vec<[u32; 2]> {
        let mut pairs = Vec::new();
        for from in 0..vertices {
            for to in 0..vertices {
                if (self.loops || from != to) && (self.directed || from <= to) {
                    pairs.push([from, to]);
                }
            }
        }
        pairs
    }
}

/// The set of `ends`, with room for `room` edges in all.
pub(super) fn edge_set(ends: &[[u32; 2]], room: usize) -> Seen {
    let mut seen = Seen::with_room(room);
    for batch in ends.chunks(BATCH) {
        seen.prefetch(batch.iter().copied().map(edge_key));
        for &edge in batch {
            seen.insert(edge_key(edge));
        }
    }
    seen
}

/// The pairs whose digit is 1.
fn marked_pairs(pairs: &[[u32; 2]], digits: &[usize]) -> Vec<[u32; 2]> {
    let marked = pairs.iter().zip(digits).filter(|(_, digit)| **digit == 1);
    marked.map(|(pair, _)| *pair).collect()
}

/// Each digit is the number of pairs that have been skipped so far. `step` is 0 if an edge may
/// repeat, and otherwise 1.
fn pairs_after_skips(pairs: &[[u32; 2]], digits: &[usize], step: usize) -> Vec<[u32; 2]> {
    let skips = digits.iter().enumerate();
    skips
        .map(|(index, skipped)| pairs[skipped + index * step])
        .collect()
}
