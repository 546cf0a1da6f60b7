//! Numbers the *blocks* of a pattern: the cells that its tiles cover, with the free region that
//! holds the blank.

use super::board::{Move, Size};

/// A set of cells, a bit each.
pub(super) type Cells = u16;

pub(super) fn cells_in(mut cells: Cells) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let cell = (cells != 0).then_some(cells.trailing_zeros() as usize);
        cells &= cells.wrapping_sub(1);
        cell
    })
}

pub(super) fn set_of(cells: impl Iterator<Item = usize>) -> Cells {
    cells.fold(0, |set, cell| set | 1 << cell)
}

#[derive(Clone, Copy)]
pub(super) struct Block {
    pub covered: Cells,
    pub region: Cells,
}

/// A move of one of the pattern's tiles.
#[derive(Clone, Copy)]
pub(super) struct Slide {
    pub from: usize,
    pub to: usize,
    /// The direction in which the blank moves.
    pub direction: Move,
}

pub(super) struct Blocks {
    /// Every slide changes the parity of the covered cells' colours on a chessboard. The even
    /// blocks come first.
    pub list: Vec<Block>,
    /// How many blocks are even.
    pub even: usize,
    /// For each set of covered cells, ascending: its first block in the top 16 bits, and below that
    /// 3 bits a cell for the cell's region.
    index: Vec<u64>,
    /// A set's position in `index` is the sum of these for its low and its high byte.
    offsets: [[u16; 256]; 2],
    neighbours: [Cells; 16],
    cols: usize,
}

impl Blocks {
    pub fn new(size: Size, tiles: usize) -> Blocks {
        let all = set_of(0..size.cells());
        let dark = set_of(cells_in(all).filter(|&cell| size.manhattan(0, cell) % 2 == 1));
        let neighbours = std::array::from_fn(|cell| {
            set_of(cells_in(all).filter(|&other| size.manhattan(cell, other) == 1))
        });
        let covers: Vec<Cells> = (0..=all)
            .filter(|covered| covered.count_ones() as usize == tiles)
            .collect();
        let mut blocks = Blocks {
            list: Vec::new(),
            even: 0,
            index: vec![0; covers.len()],
            offsets: byte_offsets(&covers),
            neighbours,
            cols: size.cols(),
        };
        for parity in 0..2 {
            blocks.even = blocks.list.len();
            for (position, &covered) in covers.iter().enumerate() {
                if (covered & dark).count_ones() % 2 == parity {
                    blocks.index[position] = blocks.add_regions(covered, all & !covered);
                }
            }
        }
        blocks
    }

    /// Adds a block for each connected region of `free`, and returns the entry of `index` for
    /// `covered`.
    fn add_regions(&mut self, covered: Cells, mut free: Cells) -> u64 {
        let first = self.list.len();
        let mut entry = (first as u64) << 48;
        while free != 0 {
            let number = (self.list.len() - first) as u64;
            let mut region = 0;
            // A flood fill starts from the lowest free cell.
            let mut frontier = free & free.wrapping_neg();
            while frontier != 0 {
                let cell = frontier.trailing_zeros() as usize;
                region |= 1 << cell;
                entry |= number << (3 * cell);
                frontier = (frontier | self.neighbours[cell] & free) & !region;
            }
            self.list.push(Block { covered, region });
            free ^= region;
        }
        entry
    }

    #[inline(always)]
    pub fn find(&self, covered: Cells, blank: usize) -> usize {
        let low = self.offsets[0][usize::from(covered % 256)];
        let high = self.offsets[1][usize::from(covered >> 8)];
        let entry = self.index[usize::from(low + high)];
        ((entry >> 48) + (entry >> (3 * blank) & 7)) as usize
    }

    /// The slides into each cell of the blank's region. Those into one cell are in the order of
    /// [`Move::ALL`].
    pub fn slides(&self, block: usize) -> impl Iterator<Item = Slide> {
        let Block { covered, region } = self.list[block];
        cells_in(region).flat_map(move |to| {
            let tiles = u32::from(self.neighbours[to] & covered);
            let around = [
                to.wrapping_sub(self.cols),
                to + self.cols,
                to.wrapping_sub(1),
                to + 1,
            ];
            let slides = Move::ALL.into_iter().map(move |direction| Slide {
                from: around[direction as usize],
                to,
                direction,
            });
            slides.filter(move |slide| slide.from < 16 && tiles >> slide.from & 1 == 1)
        })
    }
}

/// The `offsets` for `covers`, which must be ascending.
fn byte_offsets(covers: &[Cells]) -> [[u16; 256]; 2] {
    let mut low = [0; 256];
    let mut high = [0; 256];
    for run in covers.chunk_by(|a, b| a >> 8 == b >> 8) {
        let start = covers.partition_point(|&covered| covered < run[0]);
        high[usize::from(run[0] >> 8)] = start as u16;
        for (offset, &covered) in (0..).zip(run) {
            low[usize::from(covered % 256)] = offset;
        }
    }
    [low, high]
}
