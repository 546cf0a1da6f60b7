//! Random trees, each as `[parent, child]` edges under the root 0.

use crate::base::rng::Rng;
use crate::input::domain::draw::{Draw, Spread};
use crate::input::domain::shape::Shape;

/// The shape that was asked for. With none, a narrow spread gives `None`: a deep tree, which uniform ones never are.
pub(super) fn shape_for(draw: &Draw) -> Option<Shape> {
    draw.shape
        .or((draw.spread != Spread::Narrow).then_some(Shape::Uniform))
}

pub(super) fn shaped(vertices: usize, shape: Option<Shape>, rng: &mut Rng) -> Vec<[u32; 2]> {
    if shape != Some(Shape::Uniform) {
        return grown(vertices, shape, rng);
    }
    let code: Vec<_> = (2..vertices).map(|_| rng.index(vertices) as u32).collect();
    decode(vertices, &code)
}

/// A tree in which each parent comes before its child.
pub(super) fn grown(vertices: usize, shape: Option<Shape>, rng: &mut Rng) -> Vec<[u32; 2]> {
    let (spine, reach) = (vertices.div_ceil(2), 2 + rng.index(6));
    let mut parent = |child: usize| match shape {
        Some(Shape::Path) => child - 1,
        Some(Shape::Star) => 0,
        Some(Shape::Binary) => (child - 1) / 2,
        Some(Shape::Caterpillar) if child < spine => child - 1,
        Some(Shape::Caterpillar) => rng.index(spine),
        Some(_) => rng.index(child),
        None => child - 1 - rng.index(child.min(reach)),
    };
    (1..vertices)
        .map(|child| [parent(child) as u32, child as u32])
        .collect()
}

/// The tree of a Prüfer `code` of `vertices - 2` vertices, taking off the largest leaf each time so that 0 is left.
pub(super) fn decode(vertices: usize, code: &[u32]) -> Vec<[u32; 2]> {
    let mut children = vec![0u32; vertices];
    code.iter()
        .for_each(|&parent| children[parent as usize] += 1);
    let mut ends = Vec::with_capacity(vertices);
    let (mut scanned, mut freed) = (vertices, None);
    for &parent in code.iter().chain(&[0]).take(vertices.saturating_sub(1)) {
        let leaf = freed.take().unwrap_or_else(|| {
            scanned = children[..scanned]
                .iter()
                .rposition(|&count| count == 0)
                .unwrap_or(0);
            scanned as u32
        });
        ends.push([parent, leaf]);
        children[parent as usize] = children[parent as usize].saturating_sub(1);
        freed = (children[parent as usize] == 0 && parent as usize > scanned).then_some(parent);
    }
    ends
}
