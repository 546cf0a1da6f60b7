//! Numbers the permutations of up to 12 items in lexicographic order.

pub(super) type Permutation = [u8; 16];

pub(super) fn factorial(n: usize) -> usize {
    (1..=n).product()
}

#[inline(always)]
pub(super) fn rank(items: &[u8]) -> usize {
    // A nibble for each value: how many smaller values have not come yet.
    let (mut smaller, mut rank) = (0xFEDC_BA98_7654_3210_u64, 0);
    for (at, &item) in items.iter().enumerate() {
        let shift = item % 16 * 4;
        rank = rank * (items.len() - at) + (smaller >> shift) as usize % 16;
        smaller -= 0x1111_1111_1111_1110 << shift;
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
