//! The part of a tree or a graph that a strategy designs.

use crate::input::bounds::interval::Interval;

/// What a skeleton has to work with. There are at least two vertices.
#[derive(Clone, Copy)]
pub(super) struct Room {
    pub vertices: usize,
    pub edges: usize,
    /// It is just 1 if the edges have no weights.
    pub weights: Interval,
}

/// The edges that matter. They lead away from vertex 0, and mostly from lower to higher numbers.
#[derive(Default)]
pub(super) struct Skeleton {
    pub ends: Vec<[u32; 2]>,
    /// One for each edge, or none to leave them to the idea's numbers.
    pub weights: Vec<i64>,
    /// The vertex that a route should end at. The default is the last.
    pub target: Option<usize>,
}

/// How the vertices are numbered and the edges listed. Vertex 0 is always the start or the root.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Labels {
    InOrder,
    /// Both the numbers and the list run toward the start.
    Backward,
    Shuffled,
}

impl Skeleton {
    /// The tree in which each vertex after 0 has the earlier vertex `parent_of` it as its parent.
    pub fn tree(vertices: usize, mut parent_of: impl FnMut(usize) -> usize) -> Self {
        let mut tree = Self::default();
        for child in 1..vertices {
            tree.join(parent_of(child), child);
        }
        tree
    }

    pub fn join(&mut self, from: usize, to: usize) {
        self.ends.push([from as u32, to as u32]);
    }

    pub fn join_with(&mut self, from: usize, to: usize, weight: i128, room: Room) {
        self.join(from, to);
        self.weights.push(room.weights.nearest(weight) as i64);
    }
}
