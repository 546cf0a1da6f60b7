//! The kernels for any processor.

use super::{Packed, Renaming, Slot, Twists, Vector};
use crate::solver::lehmer;

pub(super) fn gather(out: &mut [u8], block: &[u8], outcomes: &[Slot], twists: &Twists) {
    for (out, outcome) in out.chunks_exact_mut(twists.chunk_bytes).zip(outcomes) {
        let chunk = &block[outcome.chunk() * twists.chunk_bytes..][..16];
        let twist = &twists.list[outcome.lane()];
        for (out, &source) in out.iter_mut().zip(&twist.bytes) {
            let byte = usize::from(chunk[usize::from(source % 16)]);
            *out = twist.nibbles[0][byte % 16] | twist.nibbles[1][byte / 16];
        }
    }
}

pub(super) fn unite(into: &mut [Vector], from: &[Vector]) {
    for (into, from) in into.as_flattened_mut().iter_mut().zip(from.as_flattened()) {
        *into |= from;
    }
}

pub(super) fn settle(seen: &mut [Vector], reached: &mut [Vector]) -> bool {
    let mut any = 0;
    for (seen, reached) in seen
        .as_flattened_mut()
        .iter_mut()
        .zip(reached.as_flattened_mut())
    {
        *reached &= !*seen;
        *seen |= *reached;
        any |= *reached;
    }
    any != 0
}

pub(super) fn rank(renaming: &Renaming, start: &Packed, goal: &Packed) -> usize {
    let cells: [u8; 10] =
        std::array::from_fn(|at| renaming.cell(renaming.homes[6 + at], start, goal));
    lehmer::rank(
        &cells[renaming.homes[6..]
            .iter()
            .take_while(|&&home| home == Renaming::NONE)
            .count()..],
    )
}

#[inline(always)]
pub(super) fn run<R>(work: impl FnOnce() -> R) -> R {
    work()
}
