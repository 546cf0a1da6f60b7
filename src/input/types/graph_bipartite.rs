//! Bipartite graphs: every edge joins two vertices of different sides.

use super::components::Components;
use super::edge_list::edge_key;
use super::graph::Graph;
use super::graph_sample::edge_set;
use crate::base::rng::Rng;
use crate::input::domain::interface::Implied;
use crate::input::domain::shape::Shape;
use crate::input::expr::ast::Op;
use crate::input::values::value::Edges;

/// The vertices of each side.
type Sides = [Vec<u32>; 2];

/// The first edge that closes a cycle of odd length.
pub(super) fn edge_on_odd_cycle(graph: &Edges) -> Option<usize> {
    let mut copies = Components::new(2 * graph.vertices);
    graph.ends.iter().position(|&edge| {
        join_opposite(&mut copies, edge);
        let from = 2 * edge[0] as usize;
        copies.root(from) == copies.root(from + 1)
    })
}

/// Vertex `v` has the copy `2v` on one side and the copy `2v + 1` on the other.
fn join_opposite(copies: &mut Components, [from, to]: [u32; 2]) {
    copies.join([2 * from, 2 * to + 1]);
    copies.join([2 * from + 1, 2 * to]);
}

impl Graph {
    pub(super) fn implied_by_sides(&self, shape: Option<Shape>) -> Vec<Implied> {
        let n = &self.vertices.expr;
        let m = &self.edges.expr;
        let mut rules = Vec::new();
        if self.multi {
            let rule = m.at_most(0).or(n.at_least(2));
            rules.push((rule, "`bipartite: true` needs two vertices for an edge"));
        } else {
            let pairs = n.with(Op::Multiply, n).with(Op::Divide, 4);
            let most = pairs.with(Op::Multiply, self.edges_per_pair() as i128);
            let why = "`bipartite: true` joins at most n*n/4 pairs of n vertices";
            rules.push((m.at_most(most), why));
        }
        if shape == Some(Shape::Cycle) {
            let is_even = n.with(Op::Remainder, 2).equals(0);
            rules.push((is_even, "`bipartite: true` needs a cycle of even length"));
        }
        rules
    }

    fn edges_per_pair(&self) -> usize {
        if self.has_both_ways() { 2 } else { 1 }
    }

    fn room_between(&self, left: usize, right: usize) -> usize {
        match left * right {
            1.. if self.multi => usize::MAX,
            pairs => pairs * self.edges_per_pair(),
        }
    }

    /// Adds edges to the skeleton `ends` until there are `count`. The skeleton is empty, or a tree
    /// under the root 0.
    pub(super) fn add_bipartite_edges(
        &self,
        ends: &mut Vec<[u32; 2]>,
        vertices: usize,
        count: usize,
        rng: &mut Rng,
    ) {
        if ends.len() == count {
            return;
        }
        let [left, right] = self.choose_sides(ends, vertices, count, rng);
        let room = self.room_between(left.len(), right.len());
        let mut seen = edge_set(ends, count.max(room.min(2 * count)));
        if room <= 2 * count {
            // Random tries would mostly hit edges that are there already.
            let mut unused = Vec::new();
            for &from in &left {
                for &to in &right {
                    unused.extend([[from, to], [to, from]].map(|edge| self.oriented(edge)));
                }
            }
            unused.retain(|&edge| seen.insert(edge_key(edge)));
            rng.shuffle(&mut unused);
            ends.extend(&unused[..count - ends.len()]);
        }
        while ends.len() < count {
            let mut edge = [&left, &right].map(|side| side[rng.index(side.len())]);
            rng.shuffle(&mut edge);
            let edge = self.oriented(edge);
            if self.multi || seen.insert(edge_key(edge)) {
                ends.push(edge);
            }
        }
    }

    /// Sides with room for `count` edges. A skeleton whose sides are too unequal is replaced.
    fn choose_sides(
        &self,
        ends: &mut Vec<[u32; 2]>,
        vertices: usize,
        count: usize,
        rng: &mut Rng,
    ) -> Sides {
        let half = vertices / 2;
        if ends.is_empty() {
            let mut left = 1 + rng.index(half);
            if rng.one_in(2) || self.room_between(left, vertices - left) < count {
                left = half;
            }
            let mut all: Vec<_> = (0..vertices as u32).collect();
            rng.shuffle(&mut all);
            let right = all.split_off(left);
            return [all, right];
        }
        let sides = sides_of_tree(ends, vertices);
        if self.room_between(sides[0].len(), sides[1].len()) >= count {
            return sides;
        }
        // An odd distance between the numbers puts the even vertices on one side.
        ends.clear();
        for child in 1..vertices {
            let parent = child - 1 - 2 * rng.index(child.div_ceil(2));
            ends.push([parent as u32, child as u32]);
        }
        sides_of_tree(ends, vertices)
    }
}

fn sides_of_tree(ends: &[[u32; 2]], vertices: usize) -> Sides {
    let mut copies = Components::new(2 * vertices);
    for &edge in ends {
        join_opposite(&mut copies, edge);
    }
    let mut sides = Sides::default();
    for vertex in 0..vertices {
        let is_with_root = copies.root(2 * vertex) == copies.root(0);
        sides[usize::from(is_with_root)].push(vertex as u32);
    }
    sides
}
