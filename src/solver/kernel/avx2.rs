//! The kernels for x86-64 processors with AVX2.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{LaneShuffles, Packed, Renaming, Slot, Vector};

/// Proof that this processor can run the module.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::solver) struct Detected(());

impl Detected {
    pub(super) fn new() -> Option<Detected> {
        let supported = is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt")
            && is_x86_feature_detected!("avx2");
        supported.then_some(Detected(()))
    }
}

/// Converts between a vector and an array of as many bytes.
macro_rules! cast {
    ($value:expr, $from:ty => $to:ty) => {
        // SAFETY: the sizes are checked at compile time, and both types allow every bit pattern.
        unsafe { transmute::<$from, $to>($value) }
    };
}

#[target_feature(enable = "avx2")]
pub(super) fn gather(out: &mut [u8], block: &[u8], transitions: &[Slot], shuffles: &LaneShuffles) {
    let low_bits = _mm_set1_epi8(15);
    let mut offset = 0;
    for transition in transitions {
        let shuffle = &shuffles.list[transition.lane()];
        let from = transition.chunk() * shuffles.chunk_bytes;
        let chunk = block[from..from + 16]
            .first_chunk()
            .expect("the slice is that long");
        let bytes = _mm_shuffle_epi8(
            cast!(*chunk, [u8; 16] => __m128i),
            cast!(shuffle.bytes, [u8; 16] => __m128i),
        );
        let [low, high] = cast!(shuffle.nibbles, [[u8; 16]; 2] => [__m128i; 2]);
        let low = _mm_shuffle_epi8(low, _mm_and_si128(bytes, low_bits));
        let high = _mm_shuffle_epi8(high, _mm_and_si128(_mm_srli_epi16::<4>(bytes), low_bits));
        out[offset..offset + 16]
            .copy_from_slice(&cast!(_mm_or_si128(low, high), __m128i => [u8; 16]));
        offset += shuffles.chunk_bytes;
    }
}

#[target_feature(enable = "avx2")]
pub(super) fn union(into: &mut [Vector], from: &[Vector]) {
    for (into, from) in into.iter_mut().zip(from) {
        let both = _mm256_or_si256(
            cast!(*into, Vector => __m256i),
            cast!(*from, Vector => __m256i),
        );
        *into = cast!(both, __m256i => Vector);
    }
}

#[target_feature(enable = "avx2")]
pub(super) fn keep_new(seen: &mut [Vector], reached: &mut [Vector]) -> bool {
    let mut any = _mm256_setzero_si256();
    for (seen, reached) in seen.iter_mut().zip(reached) {
        let old = cast!(*seen, Vector => __m256i);
        let new = _mm256_andnot_si256(old, cast!(*reached, Vector => __m256i));
        *seen = cast!(_mm256_or_si256(old, new), __m256i => Vector);
        *reached = cast!(new, __m256i => Vector);
        any = _mm256_or_si256(any, new);
    }
    _mm256_testz_si256(any, any) == 0
}

#[target_feature(enable = "avx2")]
pub(super) fn rank(renaming: &Renaming, start: &Packed, goal: &Packed) -> usize {
    let arrays = [renaming.homes, goal.tiles, start.cells, renaming.inward];
    let [homes, tiles, cells, inward] = cast!(arrays, [[u8; 16]; 4] => [__m128i; 4]);
    let goal_tiles = _mm_shuffle_epi8(tiles, homes);
    let start_cells = _mm_shuffle_epi8(cells, goal_tiles);
    let cells = _mm_shuffle_epi8(inward, start_cells);
    // A digit counts the smaller cells after its own. With the order reversed, the zeros that shift
    // in never count.
    let reversed = _mm_sub_epi8(_mm_set1_epi8(16), cells);
    let mut digits = _mm_setzero_si128();
    macro_rules! count {
        ($($by:literal)*) => {
            $(
                let later = _mm_bsrli_si128::<$by>(reversed);
                digits = _mm_sub_epi8(digits, _mm_cmpgt_epi8(later, reversed));
            )*
        };
    }
    count!(1 2 3 4 5 6 7 8 9);
    let digits = _mm_blendv_epi8(digits, _mm_setzero_si128(), homes);
    // The radixes fall from 10 to 1. Digits are combined in pairs, and the pairs in fours.
    let twos = _mm_maddubs_epi16(
        digits,
        _mm_setr_epi8(0, 0, 0, 0, 0, 0, 9, 1, 7, 1, 5, 1, 3, 1, 1, 1),
    );
    let fours = _mm_madd_epi16(twos, _mm_setr_epi16(0, 0, 0, 1, 30 * 24, 24, 2, 1));
    let [_, high, middle, low] = cast!(fours, __m128i => [u32; 4]);
    (high * 40_320 + middle + low) as usize
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
pub(super) fn run<R>(work: impl FnOnce() -> R) -> R {
    work()
}
