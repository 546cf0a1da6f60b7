//! Random numbers that are the same on every machine and in every release.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng as _, SeedableRng};

#[derive(Debug, Clone)]
pub(crate) struct Rng(ChaCha8Rng);

impl Rng {
    /// Each `seed` and list of `labels` gives a separate stream.
    pub fn new(seed: u64, labels: &[&str]) -> Self {
        let mut hasher = blake3::Hasher::new();
        hasher.update(&seed.to_le_bytes());
        for label in labels {
            hasher
                .update(&(label.len() as u64).to_le_bytes())
                .update(label.as_bytes());
        }
        Self(ChaCha8Rng::from_seed(hasher.finalize().into()))
    }

    /// Uniform in `0..bound`, which must not be empty.
    pub fn below(&mut self, bound: u64) -> u64 {
        // Lemire's method: the high half of the product is the result, and the low half tells
        // whether it must be drawn again to avoid bias.
        loop {
            let product = u128::from(self.0.next_u64()) * u128::from(bound);
            let low = product as u64;
            if low >= bound || low >= bound.wrapping_neg() % bound {
                return (product >> 64) as u64;
            }
        }
    }

    /// Uniform in `lo..=hi`, which must hold from 1 to 2^64 numbers.
    #[inline]
    pub fn between(&mut self, lo: i128, hi: i128) -> i128 {
        let offset = match u64::try_from(hi - lo + 1) {
            Ok(1) => 0,
            Ok(count) => self.below(count),
            Err(_) => self.0.next_u64(),
        };
        lo + i128::from(offset)
    }

    /// Uniform in `0..length`.
    #[inline]
    pub fn index(&mut self, length: usize) -> usize {
        self.below(length as u64) as usize
    }

    pub fn one_in(&mut self, times: u64) -> bool {
        self.below(times) == 0
    }

    /// Every order is as likely as any other.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.index(last + 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// If these change, so does everyone's test data.
    #[test]
    fn ranges_and_shuffles_are_pinned() {
        let mut rng = Rng::new(7, &["group", "recipe"]);
        let small: Vec<_> = (0..6).map(|_| rng.between(-3, 3)).collect();
        let wide = [
            rng.between(1, 1_000_000_000),
            rng.between(i64::MIN.into(), i64::MAX.into()),
            rng.between(5, 5),
        ];
        let mut order: Vec<_> = (0..8).collect();
        rng.shuffle(&mut order);
        assert_eq!(
            format!("{small:?} {wide:?} {order:?}"),
            "[3, -3, 2, 2, -3, -2] [376342653, 4142461214106998110, 5] [1, 0, 3, 6, 2, 4, 7, 5]"
        );
    }

    #[test]
    fn labels_do_not_run_together() {
        let first = Rng::new(0, &["ab", "c"]).below(u64::MAX);
        let second = Rng::new(0, &["a", "bc"]).below(u64::MAX);
        assert_ne!(first, second);
    }
}
