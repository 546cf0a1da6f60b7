//! A set of numbers, several times quicker than the standard one, for a million edges or distinct values.

pub(super) struct Seen {
    /// Open addressing. 0 marks a free slot, so the key 0 is kept apart.
    slots: Vec<u64>,
    has_zero: bool,
}

impl Seen {
    /// At most `keys` may be inserted.
    pub fn with_room(keys: usize) -> Self {
        Self { slots: vec![0; keys + keys / 2 + 1], has_zero: false }
    }

    /// Whether `key` is new.
    #[inline]
    pub fn insert(&mut self, key: u64) -> bool {
        if key == 0 {
            return !std::mem::replace(&mut self.has_zero, true);
        }
        let mixed = key.wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let mixed = (mixed ^ (mixed >> 32)).wrapping_mul(0xD6E8_FEB8_6659_FD93);
        let mut at = ((u128::from(mixed) * self.slots.len() as u128) >> 64) as usize;
        while self.slots[at] != 0 {
            if self.slots[at] == key {
                return false;
            }
            at = if at + 1 == self.slots.len() { 0 } else { at + 1 };
        }
        self.slots[at] = key;
        true
    }
}

/// The index of the first key that has come before.
pub(super) fn first_repeat(mut keys: impl ExactSizeIterator<Item = u64>) -> Option<usize> {
    let mut seen = Seen::with_room(keys.len());
    keys.position(|key| !seen.insert(key))
}
