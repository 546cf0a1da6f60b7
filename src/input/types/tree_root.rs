//! Trees that have a root: the direction of their edges, and the most children of a vertex.

use super::edge_list;
use super::tree::Tree;
use crate::input::domain::draw::Pick;
use crate::input::domain::interface::Implied;
use crate::input::domain::range::last_label;
use crate::input::domain::shape::Shape;
use crate::input::expr::ast::Op;
use crate::input::values::fault::Fault;
use crate::input::values::value::{Edges, Env};

impl Tree {
    /// Whether an option gives the root a meaning.
    pub(in crate::input) fn is_rooted(&self) -> bool {
        self.parents || self.directed || self.root.is_some() || !self.children.is_empty()
    }

    /// The root, counted from 0. It is out of range if `root` is no vertex.
    pub(in crate::input) fn root_vertex(&self, env: &Env) -> usize {
        let Some(root) = &self.root else {
            return 0;
        };
        let label = root.eval(&env.numbers);
        let vertex = label.and_then(|label| usize::try_from(label - i128::from(self.base)).ok());
        vertex.unwrap_or(usize::MAX)
    }

    pub(super) fn most_children(&self, env: &Env) -> Option<i128> {
        let limits = self.children.iter();
        limits
            .map(|most| most.eval(&env.numbers).unwrap_or(-1))
            .min()
    }

    pub(super) fn implied_by_root(&self, shape: Option<Shape>) -> Vec<Implied> {
        let n = &self.vertices.expr;
        let mut rules = Vec::new();
        if let Some(root) = &self.root {
            let why = "`root` must be a vertex";
            rules.push((root.at_least(i128::from(self.base)), why));
            rules.push((root.at_most(last_label(n, self.base)), why));
        }
        for most in &self.children {
            let fewest = n.with(Op::Subtract, 1).with(Op::Min, 1);
            rules.push((most.at_least(fewest), "`children` must allow a child"));
            if shape == Some(Shape::Star) {
                let why = "`children` limits the centre of a star";
                rules.push((n.at_most(most.with(Op::Add, 2)), why));
            }
        }
        rules
    }

    /// `tree` is known to be a tree.
    pub(super) fn check_root(&self, tree: &Edges, env: &Env) -> Result<(), Fault> {
        let root = self.root_vertex(env);
        if root >= tree.vertices {
            return Err(Fault::new("has a `root` that is not one of its vertices"));
        }
        if self.directed {
            let mut downward = tree.ends.clone();
            point_away_from(root, &mut downward);
            if let Some(index) = (0..downward.len()).find(|&at| downward[at] != tree.ends[at]) {
                let complaint = "has an edge toward its root, which breaks `directed: true`";
                return Err(self.fault(index, complaint));
            }
        }
        let Some(most) = self.most_children(env) else {
            return Ok(());
        };
        let degrees = edge_list::degrees(tree.vertices, &tree.ends);
        for (vertex, degree) in degrees.into_iter().enumerate() {
            let children = i128::from(degree) - i128::from(vertex != root);
            if children > most {
                let mut edges = tree.ends.iter();
                let last_edge = edges.rposition(|ends| ends.contains(&(vertex as u32)));
                let label = self.base + vertex as i64;
                let complaint = format!(
                    "gives vertex {label} a child count of {children}, \
                     which breaks `children: {most}`"
                );
                return Err(self.fault(last_edge.unwrap_or(0), &complaint));
            }
        }
        Ok(())
    }
}

/// Turns each edge of a tree so that it goes from the parent to the child.
pub(super) fn point_away_from(root: usize, ends: &mut [[u32; 2]]) {
    let vertices = ends.len() + 1;
    let mut degrees = edge_list::degrees(vertices, ends);
    // The XOR of the indices of a vertex's edges. For a leaf, that is its only edge.
    let mut edges_of = vec![0; vertices];
    for (index, edge) in ends.iter().enumerate() {
        for &end in edge {
            edges_of[end as usize] ^= index;
        }
    }
    for start in 0..vertices {
        let mut leaf = start;
        while leaf != root && degrees[leaf] == 1 {
            let index = edges_of[leaf];
            let parent = ends[index][0] ^ ends[index][1] ^ leaf as u32;
            ends[index] = [parent, leaf as u32];
            degrees[leaf] = 0;
            leaf = parent as usize;
            degrees[leaf] -= 1;
            edges_of[leaf] ^= index;
        }
    }
}

/// Gives no vertex more than `most` children, and keeps the `shape`. `ends` is a tree under the
/// root 0, whose edges go from the top down or from the bottom up.
pub(super) fn limit_children(ends: &mut [[u32; 2]], most: u32, shape: Option<Shape>, pick: Pick) {
    if let Some(parent_of) = fixed_parents(ends.len() as u32, most, shape, pick) {
        for (edge, child) in ends.iter_mut().zip(1..) {
            *edge = [parent_of(child), child];
        }
        return;
    }
    if !is_top_down(ends) {
        ends.reverse();
    }
    let mut children = vec![0; ends.len() + 1];
    // The latest vertex has no child yet.
    let mut latest = 0;
    for [parent, child] in ends {
        if children[*parent as usize] == most {
            *parent = latest;
        }
        children[*parent as usize] += 1;
        latest = *child;
    }
}

/// The parent of each vertex, where moving single children would not give the wanted tree.
fn fixed_parents(
    edges: u32,
    most: u32,
    shape: Option<Shape>,
    pick: Pick,
) -> Option<Box<dyn Fn(u32) -> u32>> {
    if most <= 1 {
        return Some(Box::new(|child| child - 1));
    }
    match shape {
        // The root is a leaf of the star.
        Some(Shape::Star) if edges > most => Some(Box::new(|child| child.min(2) - 1)),
        // Each vertex of the spine has one leaf.
        Some(Shape::Caterpillar) => Some(Box::new(|child| (child - 1) / 2 * 2)),
        // Every vertex has all the children that it may have.
        None if pick == Pick::Max => Some(Box::new(move |child| (child - 1) / most)),
        _ => None,
    }
}

fn is_top_down(ends: &[[u32; 2]]) -> bool {
    let mut is_placed = vec![false; ends.len() + 1];
    is_placed[0] = true;
    ends.iter().all(|&[parent, child]| {
        is_placed[child as usize] = true;
        is_placed[parent as usize]
    })
}
