//! The inner loops, in a portable form and in vector instructions that are chosen at run time. Both
//! give the same bits.

#[cfg(target_arch = "x86_64")]
mod avx2;
pub(super) mod memory;
mod portable;

use super::board::Packed;
use super::orders::{LANES, Orders, Slot};

/// Brings a chunk's bits back to the lanes that they had before a move.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct LaneShuffle {
    /// The source of each byte. 0x80 stands for none.
    bytes: [u8; 16],
    /// What the low and the high nibble of a byte become.
    nibbles: [[u8; 16]; 2],
}

impl LaneShuffle {
    /// `lanes` says where each lane goes.
    fn new(orders: &Orders, lanes: &[u8; LANES]) -> LaneShuffle {
        let mut bytes = [0x80; 16];
        for (byte, source) in bytes[..orders.chunk_bytes].iter_mut().enumerate() {
            *source = lanes[byte * 8] / 8;
        }
        let byte_lanes = &lanes[..orders.lanes.min(8)];
        let low = std::array::from_fn(|nibble| permute_bits(nibble as u8, byte_lanes));
        let high = std::array::from_fn(|nibble| permute_bits((nibble as u8) << 4, byte_lanes));
        LaneShuffle {
            bytes,
            nibbles: [low, high],
        }
    }
}

/// Bit `i` of the result is bit `lanes[i] % 8` of `byte`.
fn permute_bits(byte: u8, lanes: &[u8]) -> u8 {
    let mut permuted = 0;
    for (bit, lane) in lanes.iter().enumerate() {
        permuted |= (byte >> (lane % 8) & 1) << bit;
    }
    permuted
}

/// All the lane shuffles of some [`Orders`].
pub(super) struct LaneShuffles {
    chunk_bytes: usize,
    list: [LaneShuffle; LANES],
}

impl LaneShuffles {
    pub fn new(orders: &Orders) -> LaneShuffles {
        let list = orders
            .shuffled_lanes
            .map(|lanes| LaneShuffle::new(orders, &lanes));
        LaneShuffles {
            chunk_bytes: orders.chunk_bytes,
            list,
        }
    }
}

/// Turns a pair of boards into one permutation: where the start has the blank and each tile of the
/// goal.
#[derive(Debug, Clone, Copy)]
pub(super) struct Renaming {
    /// The number that each cell gets.
    pub inward: [u8; 16],
    /// The goal's cells in the permutation's order, after enough of [`NONE`](Renaming::NONE) to
    /// fill the array.
    pub homes: [u8; 16],
}

impl Renaming {
    pub const NONE: u8 = 0x80;

    /// The cell in `start` of the tile that `goal` has in the cell `home`.
    #[inline(always)]
    pub fn cell(&self, home: u8, start: &Packed, goal: &Packed) -> u8 {
        let tile = goal.tiles[usize::from(home % 16)];
        let cell = start.cells[usize::from(tile % 16)];
        self.inward[usize::from(cell % 16)]
    }
}

/// The unit in which the kernels work on bitsets.
pub(super) type Vector = [u8; 32];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kernel {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Detected),
}

/// Calls the function of that name in the kernel's module.
macro_rules! dispatch {
    ($kernel:expr, $name:ident($($argument:expr),*)) => {
        match $kernel {
            Kernel::Portable => portable::$name($($argument),*),
            // SAFETY: a `Detected` exists only where the processor has the features that the module
            // enables.
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx2(_) => unsafe { avx2::$name($($argument),*) },
        }
    };
}

impl Kernel {
    pub fn best() -> Kernel {
        #[cfg(target_arch = "x86_64")]
        if let Some(detected) = avx2::Detected::new() {
            return Kernel::Avx2(detected);
        }
        Kernel::Portable
    }

    /// Fills `out` with a chunk of `block` for each of `transitions`, with its lanes shuffled back.
    /// It may zero 15 more bytes, and both slices must have room for 16 bytes at their last chunk.
    #[inline]
    pub fn gather(
        self,
        out: &mut [u8],
        block: &[u8],
        transitions: &[Slot],
        shuffles: &LaneShuffles,
    ) {
        dispatch!(self, gather(out, block, transitions, shuffles));
    }

    #[inline]
    pub fn union(self, into: &mut [Vector], from: &[Vector]) {
        dispatch!(self, union(into, from));
    }

    /// Adds `reached` to `seen`, leaves in `reached` only what is new, and says whether anything
    /// is.
    #[inline]
    pub fn keep_new(self, seen: &mut [Vector], reached: &mut [Vector]) -> bool {
        dispatch!(self, keep_new(seen, reached))
    }

    /// The Lehmer rank of the permutation of two boards of up to 10 cells.
    #[inline]
    pub fn rank(self, renaming: &Renaming, start: &Packed, goal: &Packed) -> usize {
        dispatch!(self, rank(renaming, start, goal))
    }

    /// Runs `work`, compiled with the kernel's instructions as far as it is inlined.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        dispatch!(self, run(work))
    }
}

/// Starts to bring a byte into the processor's cache.
#[inline(always)]
pub(super) fn prefetch(byte: &u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch changes nothing that a program can see.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(
            std::ptr::from_ref(byte).cast(),
        );
    }
    // A load that nothing waits for has nearly the same effect.
    #[cfg(not(target_arch = "x86_64"))]
    std::hint::black_box(*byte);
}
