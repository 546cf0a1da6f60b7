//! The kernels for x86-64 processors with AVX2.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{Slot, Twists, Vector};

/// Proof that this processor can run the module.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::solver) struct Detected(());

impl Detected {
    pub(super) fn new() -> Option<Detected> {
        let bit_tricks = is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("bmi2");
        (bit_tricks && is_x86_feature_detected!("popcnt") && is_x86_feature_detected!("avx2")).then_some(Detected(()))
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
pub(super) fn gather(out: &mut [u8], block: &[u8], outcomes: &[Slot], twists: &Twists) {
    let (low_bits, mut at) = (_mm_set1_epi8(15), 0);
    for outcome in outcomes {
        let twist = &twists.list[outcome.lane()];
        let from = outcome.chunk() * twists.chunk_bytes;
        let chunk = block[from..from + 16].first_chunk().expect("the slice is that long");
        let bytes = _mm_shuffle_epi8(cast!(*chunk, [u8; 16] => __m128i), cast!(twist.bytes, [u8; 16] => __m128i));
        let [low, high] = cast!(twist.nibbles, [[u8; 16]; 2] => [__m128i; 2]);
        let low = _mm_shuffle_epi8(low, _mm_and_si128(bytes, low_bits));
        let high = _mm_shuffle_epi8(high, _mm_and_si128(_mm_srli_epi16::<4>(bytes), low_bits));
        out[at..at + 16].copy_from_slice(&cast!(_mm_or_si128(low, high), __m128i => [u8; 16]));
        at += twists.chunk_bytes;
    }
}

#[target_feature(enable = "avx2")]
pub(super) fn unite(into: &mut [Vector], from: &[Vector]) {
    for (into, from) in into.iter_mut().zip(from) {
        let both = _mm256_or_si256(cast!(*into, Vector => __m256i), cast!(*from, Vector => __m256i));
        *into = cast!(both, __m256i => Vector);
    }
}

#[target_feature(enable = "avx2")]
pub(super) fn settle(seen: &mut [Vector], reached: &mut [Vector]) -> bool {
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

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
pub(super) fn run<R>(work: impl FnOnce() -> R) -> R {
    work()
}
