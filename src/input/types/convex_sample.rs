//! Makes convex polygons with integer coordinates, in counterclockwise order.
//!
//! Edges that sum to zero and are sorted by their direction form a convex polygon. Each polygon
//! here is built in a square from 0 to `side`, and is then moved into its range.

use crate::base::rng::Rng;
use crate::input::bounds::interval::Interval;
use crate::input::domain::draw::{Draw, Pick, Spread};
use crate::input::expr::primes::gcd;

pub(super) type Point = [i128; 2];

/// Asks for a square with the other vertices on its edges.
pub(super) const SQUARE: Pick = Pick::Exactly(4);

/// It is positive if `b` points to the left of `a`.
pub(super) fn cross(a: Point, b: Point) -> i128 {
    a[0] * b[1] - a[1] * b[0]
}

/// A polygon of `count` vertices with coordinates in `allowed`, if one is found.
pub(super) fn sample(
    count: usize,
    allowed: Interval,
    collinear: bool,
    draw: &mut Draw,
) -> Option<Vec<Point>> {
    let whole_side = allowed.count() - 1;
    let is_free = draw.pick == Pick::Free;
    let is_tight = draw.pick == Pick::Min || (is_free && draw.spread != Spread::Wide);
    let mut side = whole_side;
    if is_tight {
        let needed = extent(&outline(short_edges(whole_side, count)));
        let slack = if is_free { draw.rng.index(4) } else { 0 };
        side = (needed + slack as i128).min(whole_side);
    }
    let is_crowded = most_corners(side, count) < count;
    let wants_flat = draw.pick == SQUARE || (is_free && draw.rng.one_in(2));
    let mut points = if collinear && count > 3 && (is_crowded || wants_flat) {
        let corners = if is_free {
            3 + draw.rng.index(count - 3)
        } else {
            4
        };
        with_flat_vertices(count, corners, side, draw.rng)
            .or_else(|| with_flat_vertices(count, 4, whole_side, draw.rng))?
    } else {
        strictly_convex(count, side, draw.rng)?
    };
    for axis in 0..2 {
        move_into(allowed, &mut points, axis, draw);
    }
    Some(points)
}

fn move_into(allowed: Interval, points: &mut [Point], axis: usize, draw: &mut Draw) {
    let own = span(points, axis);
    let shifts = Interval::new(allowed.lo - own.lo, allowed.hi - own.hi);
    let shift = if draw.pick == Pick::Min {
        shifts.lo
    } else if draw.pick == Pick::Max {
        shifts.hi
    } else if matches!(draw.spread, Spread::Small(_)) {
        shifts.nearest(-own.lo.midpoint(own.hi))
    } else {
        draw.rng.between(shifts.lo, shifts.hi)
    };
    for point in points {
        point[axis] += shift;
    }
}

fn span(points: &[Point], axis: usize) -> Interval {
    let coordinates = points.iter().map(|point| point[axis]);
    let lo = coordinates.clone().min().unwrap_or(0);
    Interval::new(lo, coordinates.max().unwrap_or(0))
}

/// The side of the smallest square around `points`.
fn extent(points: &[Point]) -> i128 {
    span(points, 0).count().max(span(points, 1).count()) - 1
}

/// How many corners can be made in a square, counted no further than a few beyond `wanted`.
pub(super) fn most_corners(side: i128, wanted: usize) -> usize {
    // The short edges need a side of less than `wanted` to the power 1.5.
    if side >= wanted as i128 * (wanted.isqrt() as i128 + 1) {
        return wanted;
    }
    short_edges(side, wanted).len()
}

/// The shortest edges in different directions whose polygon fits in a square. It stops at `wanted`.
fn short_edges(side: i128, wanted: usize) -> Vec<Point> {
    let mut edges = Vec::new();
    let mut room = side;
    for length in 1.. {
        // The edges nearest to the diagonal come last, since a pair of them needs the least room.
        let mut rises: Vec<i128> = (0..length).collect();
        rises.retain(|&rise| gcd(rise, length) == Some(1));
        rises.sort_by_key(|&rise| std::cmp::Reverse(rise.max(length - rise)));
        for &y in &rises {
            let x = length - y;
            if edges.len() >= wanted {
                return edges;
            }
            if length > room || edges.len() + 2 >= wanted.max(4) {
                let y = rises[rises.len() - 1];
                let x = length - y;
                if x.max(y) <= room {
                    edges.extend([[x, y], [-x, -y]]);
                }
                return edges;
            }
            edges.extend([[x, y], [-y, x], [-x, -y], [y, -x]]);
            room -= length;
        }
    }
    edges
}

/// The corners of the polygon that has `edges`. Edges in one direction become one.
fn outline(mut edges: Vec<Point>) -> Vec<Point> {
    edges.retain(|&edge| edge != [0, 0]);
    let is_backward = |edge: Point| edge < [0, 0];
    edges.sort_by(|&a, &b| {
        is_backward(a)
            .cmp(&is_backward(b))
            .then(0i128.cmp(&cross(a, b)))
    });
    let mut corners = Vec::new();
    let mut point = [0, 0];
    for run in edges.chunk_by(|&a, &b| is_backward(a) == is_backward(b) && cross(a, b) == 0) {
        corners.push(point);
        for edge in run {
            point = [point[0] + edge[0], point[1] + edge[1]];
        }
    }
    corners
}

fn strictly_convex(count: usize, side: i128, rng: &mut Rng) -> Option<Vec<Point>> {
    // Random edges can share a direction, so more than are needed may have to be drawn.
    for drawn in [count, count + count / 8 + 1, 2 * count] {
        let xs = closed_steps(drawn, side, rng);
        let mut ys = closed_steps(drawn, side, rng);
        rng.shuffle(&mut ys);
        let corners = outline(xs.into_iter().zip(ys).map(|(x, y)| [x, y]).collect());
        if corners.len() >= count {
            return Some(keep_some(corners, count, rng));
        }
    }
    let mut corners = outline(short_edges(side, count + rng.index(count)));
    if corners.len() < count {
        return None;
    }
    scale(side / extent(&corners), &mut corners);
    Some(keep_some(corners, count, rng))
}

/// `count` steps that go from 0 to `side` and back, as in Valtr's method.
fn closed_steps(count: usize, side: i128, rng: &mut Rng) -> Vec<i128> {
    let mut stops: Vec<_> = (2..count).map(|_| rng.between(0, side)).collect();
    stops.sort_unstable();
    let mut steps = Vec::with_capacity(count);
    let mut outward = 0;
    let mut homeward = 0;
    for stop in stops {
        if rng.one_in(2) {
            steps.push(stop - outward);
            outward = stop;
        } else {
            steps.push(homeward - stop);
            homeward = stop;
        }
    }
    steps.extend([side - outward, homeward - side]);
    steps
}

fn scale(factor: i128, points: &mut [Point]) {
    for coordinate in points.as_flattened_mut() {
        *coordinate *= factor;
    }
}

/// `count` random ones of `items`, in their order.
fn keep_some<T>(mut items: Vec<T>, count: usize, rng: &mut Rng) -> Vec<T> {
    let mut left = items.len();
    let mut needed = count;
    items.retain(|_| {
        let is_kept = rng.index(left) < needed;
        left -= 1;
        needed -= usize::from(is_kept);
        is_kept
    });
    items
}

/// A polygon with `corners` true corners, and the rest of its `count` vertices on its edges.
fn with_flat_vertices(
    count: usize,
    corners: usize,
    side: i128,
    rng: &mut Rng,
) -> Option<Vec<Point>> {
    // Each edge is cut into this many equal parts.
    let parts = count.div_ceil(corners);
    let small_side = side / parts as i128;
    if small_side < 1 {
        return None;
    }
    let small = if corners == 4 {
        let mut square = vec![[0, 0], [1, 0], [1, 1], [0, 1]];
        scale(small_side, &mut square);
        square
    } else {
        strictly_convex(corners, small_side, rng)?
    };
    let mut cuts: Vec<_> = (0..corners * parts).collect();
    cuts.retain(|cut| cut % parts != 0);
    let mut cuts = keep_some(cuts, count - corners, rng);
    cuts.extend((0..corners).map(|corner| corner * parts));
    cuts.sort_unstable();
    let point_at = |cut: usize| {
        let from = small[cut / parts];
        let to = small[(cut / parts + 1) % corners];
        let along = (cut % parts) as i128;
        [0, 1].map(|axis| from[axis] * parts as i128 + (to[axis] - from[axis]) * along)
    };
    Some(cuts.into_iter().map(point_at).collect())
}
