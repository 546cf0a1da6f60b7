//! Random trees, each as `[parent, child]` edges under the root 0.
//!
//! A shape of `None` means a deep tree, which a uniform one almost never is.

use crate::base::rng::Rng;
use crate::input::domain::draw::Spread;
use crate::input::domain::shape::Shape;

/// The shape of a tree when none is asked for.
pub(super) fn default_shape(spread: Spread) -> Option<Shape> {
    if spread == Spread::Narrow {
        None
    } else {
        Some(Shape::Uniform)
    }
}

pub(super) fn random_tree(vertices: usize, shape: Option<Shape>, rng: &mut Rng) -> Vec<[u32; 2]> {
    if shape != Some(Shape::Uniform) {
        return ordered_tree(vertices, shape, rng);
    }
    let code: Vec<_> = (2..vertices).map(|_| rng.index(vertices) as u32).collect();
    from_prufer_code(vertices, &code)
}

/// A tree in which each parent comes before its child.
pub(super) fn ordered_tree(vertices: usize, shape: Option<Shape>, rng: &mut Rng) -> Vec<[u32; 2]> {
    let spine_length = vertices.div_ceil(2);
    let longest_step = 2 + rng.index(6);
    let mut ends = Vec::with_capacity(vertices.saturating_sub(1));
    for child in 1..vertices {
        let parent = match shape {
            Some(Shape::Path) => child - 1,
            Some(Shape::Star) => 0,
            Some(Shape::Binary) => (child - 1) / 2,
            Some(Shape::Caterpillar) if child < spine_length => child - 1,
            Some(Shape::Caterpillar) => rng.index(spine_length),
            Some(_) => rng.index(child),
            None => child - 1 - rng.index(child.min(longest_step)),
        };
        ends.push([parent as u32, child as u32]);
    }
    ends
}

/// The tree of a Prüfer `code`, which has `vertices - 2` entries. The largest leaf is removed each
/// time, so that vertex 0 is left as the root.
pub(super) fn from_prufer_code(vertices: usize, code: &[u32]) -> Vec<[u32; 2]> {
    let mut children = vec![0u32; vertices];
    for &parent in code {
        children[parent as usize] += 1;
    }
    let mut ends = Vec::with_capacity(vertices);
    // The search for leaves goes downward, and has passed every vertex from this one up.
    let mut scanned = vertices;
    // A vertex that became a leaf after the search had passed it.
    let mut new_leaf = None;
    for &parent in code.iter().chain(&[0]).take(vertices.saturating_sub(1)) {
        let leaf = new_leaf.take().unwrap_or_else(|| {
            let next_leaf = children[..scanned].iter().rposition(|&count| count == 0);
            scanned = next_leaf.unwrap_or(0);
            scanned as u32
        });
        ends.push([parent, leaf]);
        children[parent as usize] = children[parent as usize].saturating_sub(1);
        if children[parent as usize] == 0 && parent as usize > scanned {
            new_leaf = Some(parent);
        }
    }
    ends
}
