//! Numbers the permutations of up to 12 items in lexicographic order.

pub(super) type Permutation = [u8; 16];

pub(super) fn factorial(n: usize) -> usize {
    (1..=n).product()
}

/// Holds, a nibble for each value, how many smaller values are still unused.
pub(super) struct Unused(u64);

impl Unused {
    pub const ALL: Unused = Unused(0xFEDC_BA98_7654_3210);

    /// Uses `value` up and gives its Lehmer digit.
    #[inline(always)]
    pub fn take(&mut self, value: u8) -> usize {
        let shift = value % 16 * 4;
        let digit = self.0 >> shift & 15;
        self.0 -= 0x1111_1111_1111_1110 << shift;
        digit as usize
    }
}

#[inline]
pub(super) fn rank(items: &[u8]) -> usize {
    let (mut unused, mut rank, mut radix) = (Unused::ALL, 0, items.len());
    for &item in items {
        rank = rank * radix + unused.take(item);
        radix -= 1;
    }
    rank
}

pub(super) fn unrank(mut rank: usize, len: usize) -> Permutation {
    let mut items = [0; 16];
    for at in (0..len).rev() {
        let digit = (rank % (len - at)) as u8;
        rank /= len - at;
        items[at] = digit;
        for later in &mut items[at + 1..len] {
            *later += u8::from(*later >= digit);
        }
    }
    items
}
