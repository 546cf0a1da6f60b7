//! A set of numbers for a million edges or distinct values.
//!
//! It is several times quicker than the standard one.

/// How many keys to [`Seen::prefetch`] at once.
pub(crate) const BATCH: usize = 64;

pub(crate) struct Seen {
    /// Open addressing. 0 marks a free slot, so the key 0 is kept apart.
    slots: Vec<u64>,
    has_zero: bool,
}

impl Seen {
    /// At most `keys` may be inserted.
    pub fn with_room(keys: usize) -> Self {
        let mut slots = vec![0; keys + keys / 2 + 1];
        // A fresh page that is read before it is written faults twice.
        std::hint::black_box(&mut slots).fill(0);
        Self {
            slots,
            has_zero: false,
        }
    }

    /// Reads the slots of keys that are about to be inserted, so that their cache misses overlap.
    pub fn prefetch(&self, keys: impl Iterator<Item = u64>) {
        std::hint::black_box(keys.fold(0, |any, key| any | self.slots[self.first_slot(key)]));
    }

    #[inline]
    fn first_slot(&self, key: u64) -> usize {
        let mixed = key.wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let mixed = (mixed ^ (mixed >> 32)).wrapping_mul(0xD6E8_FEB8_6659_FD93);
        ((u128::from(mixed) * self.slots.len() as u128) >> 64) as usize
    }

    /// Whether `key` is new.
    #[inline]
    pub fn insert(&mut self, key: u64) -> bool {
        if key == 0 {
            return !std::mem::replace(&mut self.has_zero, true);
        }
        let mut slot = self.first_slot(key);
        while self.slots[slot] != 0 {
            if self.slots[slot] == key {
                return false;
            }
            slot = if slot + 1 == self.slots.len() {
                0
            } else {
                slot + 1
            };
        }
        self.slots[slot] = key;
        true
    }
}

/// The index of the first key that has come before.
pub(crate) fn first_repeat(mut keys: impl ExactSizeIterator<Item = u64>) -> Option<usize> {
    let mut seen = Seen::with_room(keys.len());
    let mut batch = Vec::with_capacity(BATCH);
    for start in (0..keys.len()).step_by(BATCH) {
        batch.clear();
        batch.extend(keys.by_ref().take(BATCH));
        seen.prefetch(batch.iter().copied());
        if let Some(offset) = batch.iter().position(|&key| !seen.insert(key)) {
            return Some(start + offset);
        }
    }
    None
}
