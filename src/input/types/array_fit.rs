//! Changes a drawn array so that it has a given sum, smallest element and largest element.

use super::array::{self, Array};
use crate::base::rng::Rng;
use crate::input::bounds::interval::Interval;
use crate::input::domain::set::NumberSet;
use crate::input::domain::shape::Shape;
use crate::input::values::value::Env;

/// What an array should have. They are known to fit its length, its range and each other.
pub(crate) struct Totals {
    pub min: Option<i64>,
    pub max: Option<i64>,
    pub sum: Option<i64>,
    /// Whether the sum is met by moving few elements far, and not all of them in proportion.
    pub is_uneven: bool,
}

impl Array {
    /// An array like `drawn` that has `totals`. If `of` has gaps, the sum may be slightly off.
    pub fn fitted(
        &self,
        drawn: &[i64],
        totals: &Totals,
        shape: Option<Shape>,
        env: &Env,
        rng: &mut Rng,
    ) -> Vec<i64> {
        let length = drawn.len();
        if length == 0 {
            return Vec::new();
        }
        if shape == Some(Shape::Equal) {
            let mean = totals.sum.map(|sum| sum / length as i64);
            return vec![totals.min.or(totals.max).or(mean).unwrap_or(drawn[0]); length];
        }
        let allowed = self.of.set(&env.numbers);
        let mut sorted: Vec<_> = drawn.iter().map(|&number| i128::from(number)).collect();
        sorted.sort_unstable();
        let hull = allowed.hull();
        let window = Interval::new(
            totals.min.map_or(hull.lo, i128::from),
            totals.max.map_or(hull.hi, i128::from),
        );
        fit_sorted(&mut sorted, window, totals, self.distinct);
        if allowed.has_gaps() {
            move_into(&allowed.meet(&window.into()), &mut sorted);
        }
        let mut numbers: Vec<_> = sorted.into_iter().map(|number| number as i64).collect();
        if self.sorted || shape.is_some() {
            return array::arranged(numbers, shape);
        }
        rng.shuffle(&mut numbers);
        numbers
    }
}

/// Distinct numbers are handled as numbers that may be equal, with a step added between them.
fn fit_sorted(sorted: &mut [i128], mut window: Interval, totals: &Totals, distinct: bool) {
    let step = i128::from(distinct);
    let last = sorted.len() - 1;
    let steps = step * (last * sorted.len() / 2) as i128;
    for (index, number) in sorted.iter_mut().enumerate() {
        *number -= step * index as i128;
    }
    window.hi = window.lo.max(window.hi - step * last as i128);
    stretch(sorted, window, totals);
    if let Some(sum) = totals.sum {
        let change = i128::from(sum) - steps - sorted.iter().sum::<i128>();
        let start = usize::from(totals.min.is_some());
        let end = sorted.len() - usize::from(totals.max.is_some());
        if start < end {
            change_sum(&mut sorted[start..end], change, window, totals.is_uneven);
        }
    }
    for (index, number) in sorted.iter_mut().enumerate() {
        *number += step * index as i128;
    }
}

/// Scales the numbers into `window`, and makes them reach the ends that `totals` fixes.
fn stretch(sorted: &mut [i128], window: Interval, totals: &Totals) {
    let last = sorted.len() - 1;
    let from = Interval::new(sorted[0], sorted[last]);
    let mut to = window;
    if totals.min.is_none() && window.contains(from.lo) {
        to.lo = from.lo;
    }
    if totals.max.is_none() && window.contains(from.hi) {
        to.hi = from.hi;
    }
    for number in sorted.iter_mut() {
        *number = to.lo + scaled(*number - from.lo, to.hi - to.lo, from.hi - from.lo);
    }
    if totals.max.is_some() {
        sorted[last] = to.hi;
    }
}

/// About `number * numerator / denominator`, and never more. None is negative, and `number` has at
/// most 64 bits.
fn scaled(number: i128, numerator: i128, denominator: i128) -> i128 {
    if denominator == 0 {
        return 0;
    }
    let bits = 128 - numerator.max(denominator).leading_zeros();
    let shift = bits.saturating_sub(62);
    number * (numerator >> shift) / ((denominator >> shift) + i128::from(shift > 0))
}

/// Moves the numbers toward one end of `window` until their sum has changed by `change`.
fn change_sum(sorted: &mut [i128], change: i128, window: Interval, is_uneven: bool) {
    let end = if change < 0 { window.lo } else { window.hi };
    let mut distances: Vec<_> = sorted.iter().map(|number| (number - end).abs()).collect();
    distances.sort_unstable_by(|a, b| b.cmp(a));
    let before: i128 = distances.iter().sum();
    let after = (before - change.abs()).max(0);
    let mut left = after;
    for distance in &mut distances {
        *distance = if is_uneven {
            left.min(*distance)
        } else {
            scaled(*distance, after, before)
        };
        left -= *distance;
    }
    // What was lost by rounding goes to the furthest numbers.
    for index in 0..distances.len() {
        let sharers = (distances.len() - index) as i128;
        let room = window.hi - window.lo - distances[index];
        let share = ((left + sharers - 1) / sharers).min(room);
        distances[index] += share;
        left -= share;
    }
    let direction = if change < 0 { 1 } else { -1 };
    for (number, distance) in sorted.iter_mut().zip(distances) {
        *number = end + direction * distance;
    }
    sorted.sort_unstable();
}

/// Rounds each number to a member of `allowed`, and lets the next one make up for the difference.
fn move_into(allowed: &NumberSet, sorted: &mut [i128]) {
    let mut carried = 0;
    for number in sorted.iter_mut() {
        let wanted = *number + carried;
        *number = allowed.nearest(wanted);
        carried = wanted - *number;
    }
    sorted.sort_unstable();
}
