//! The kernels for any processor.

use super::{LaneShuffles, Packed, Renaming, Slot, Vector};
use crate::solver::lehmer;

pub(super) fn gather(out: &mut [u8], block: &[u8], transitions: &[Slot], shuffles: &LaneShuffles) {
    for (out, transition) in out.chunks_exact_mut(shuffles.chunk_bytes).zip(transitions) {
        let chunk = &block[transition.chunk() * shuffles.chunk_bytes..][..16];
        let shuffle = &shuffles.list[transition.lane()];
        for (out, &source) in out.iter_mut().zip(&shuffle.bytes) {
            let byte = usize::from(chunk[usize::from(source % 16)]);
            *out = shuffle.nibbles[0][byte % 16] | shuffle.nibbles[1][byte / 16];
        }
    }
}

pub(super) fn union(into: &mut [Vector], from: &[Vector]) {
    for (into, from) in into.as_flattened_mut().iter_mut().zip(from.as_flattened()) {
        *into |= from;
    }
}

pub(super) fn keep_new(seen: &mut [Vector], reached: &mut [Vector]) -> bool {
    let mut any = 0;
    let seen = seen.as_flattened_mut();
    for (seen, reached) in seen.iter_mut().zip(reached.as_flattened_mut()) {
        *reached &= !*seen;
        *seen |= *reached;
        any |= *reached;
    }
    any != 0
}

pub(super) fn rank(renaming: &Renaming, start: &Packed, goal: &Packed) -> usize {
    let homes = &renaming.homes[6..];
    let cells: [u8; 10] = std::array::from_fn(|index| renaming.cell(homes[index], start, goal));
    let unused = homes
        .iter()
        .take_while(|&&home| home == Renaming::NONE)
        .count();
    lehmer::rank(&cells[unused..])
}

#[inline(always)]
pub(super) fn run<R>(work: impl FnOnce() -> R) -> R {
    work()
}
