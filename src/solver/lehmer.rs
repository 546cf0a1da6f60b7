//! Numbers the permutations of up to 12 items in lexicographic order.

pub(super) type Permutation = [u8; 16];

pub(super) fn factorial(n: usize) -> usize {
    (1..=n).product()
}

#[inline(always)]
pub(super) fn rank(items: &[u8]) -> usize {
    // A nibble for each value: how many smaller values have not come yet.
    let mut smaller = 0xFEDC_BA98_7654_3210_u64;
    let mut rank = 0;
    for (index, &item) in items.iter().enumerate() {
        let shift = item % 16 * 4;
        rank = rank * (items.len() - index) + (smaller >> shift) as usize % 16;
        smaller -= 0x1111_1111_1111_1110 << shift;
    }
    rank
}

pub(super) fn unrank(mut rank: usize, len: usize) -> Permutation {
    let mut items = [0; 16];
    for index in (0..len).rev() {
        let digit = (rank % (len - index)) as u8;
        rank /= len - index;
        items[index] = digit;
        for later in &mut items[index + 1..len] {
            *later += u8::from(*later >= digit);
        }
    }
    items
}
