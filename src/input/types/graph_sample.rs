//! Random graphs: a skeleton that gives the shape or the connection, then edges anywhere.

use super::graph::Graph;
use super::{edge_list, tree_sample};
use crate::base::rng::Rng;
use crate::input::domain::draw::Draw;
use crate::input::domain::shape::Shape;
use crate::input::values::seen::{BATCH, Seen};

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
        self.add_edges(&mut ends, vertices, count, draw.rng);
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
                tree_sample::shape_for(&Draw {
                    shape: None,
                    rng: draw.rng,
                    ..*draw
                })
            }
            _ => return Vec::new(),
        };
        // Only a tree whose edges already point upward keeps its root when they are turned that way.
        let grow = if self.from.is_some() && self.acyclic {
            tree_sample::grown
        } else {
            tree_sample::shaped
        };
        grow(vertices, shape, draw.rng)
            .into_iter()
            .map(|ends| self.oriented(ends))
            .collect()
    }

    /// Where an edge has one way only, that is from the lower vertex to the higher, which also leaves no cycle.
    fn oriented(&self, [from, to]: [u32; 2]) -> [u32; 2] {
        if self.has_both_ways() {
            [from, to]
        } else {
            [from.min(to), from.max(to)]
        }
    }

    fn add_edges(&self, ends: &mut Vec<[u32; 2]>, vertices: usize, count: usize, rng: &mut Rng) {
        if ends.len() == count {
            return;
        }
        ends.reserve(count - ends.len());
        let key = |[from, to]: [u32; 2]| u64::from(from) << 32 | u64::from(to);
        let allowed = |[from, to]: [u32; 2]| from != to || self.has_loops();
        let is_dense =
            !self.multi && vertices * vertices / if self.has_both_ways() { 2 } else { 4 } <= count;
        let mut seen = Seen::with_room(if self.multi {
            0
        } else if is_dense {
            vertices * vertices
        } else {
            count
        });
        for batch in ends.chunks(BATCH).filter(|_| !self.multi) {
            seen.expect(batch.iter().copied().map(key));
            batch.iter().for_each(|&edge| _ = seen.insert(key(edge)));
        }
        if is_dense {
            let all = (0..vertices as u32)
                .flat_map(|from| (0..vertices as u32).map(move |to| [from, to]));
            let mut free: Vec<_> = all
                .filter(|&edge| {
                    allowed(edge) && self.oriented(edge) == edge && seen.insert(key(edge))
                })
                .collect();
            rng.shuffle(&mut free);
            ends.extend(&free[..count - ends.len()]);
        }
        let mut batch = Vec::with_capacity(BATCH);
        while ends.len() < count {
            let draw = |_| self.oriented([rng.index(vertices) as u32, rng.index(vertices) as u32]);
            batch.extend((0..BATCH.min(count - ends.len())).map(draw));
            seen.expect(batch.iter().copied().map(key));
            ends.extend(
                batch
                    .drain(..)
                    .filter(|&edge| allowed(edge) && (self.multi || seen.insert(key(edge)))),
            );
        }
    }
}
