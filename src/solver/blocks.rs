//! Numbers the *blocks* of a pattern: the cells that its tiles cover, with the free region that holds the blank.

use super::board::{Move, Size};

/// A set of cells, a bit each.
pub(super) type Cells = u16;

pub(super) fn each(mut cells: Cells) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let cell = (cells != 0).then_some(cells.trailing_zeros() as usize);
        cells &= cells.wrapping_sub(1);
        cell
    })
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
    /// The way the blank goes.
    pub way: Move,
}

pub(super) struct Blocks {
    /// Every slide changes the parity of the covered cells' colours on a chessboard. The even blocks come first.
    pub list: Vec<Block>,
    pub even: usize,
    /// For each set of covered cells, ascending: its first block in the top 16 bits, and below that 3 bits a cell for
    /// the cell's region.
    index: Vec<u64>,
    /// A set's place in `index` is the sum of these for its low and its high byte.
    places: [[u16; 256]; 2],
    neighbours: [Cells; 16],
    cols: usize,
}

impl Blocks {
    pub fn new(size: Size, tiles: usize) -> Blocks {
        let cells = |keep: &dyn Fn(usize) -> bool| {
            (0..size.cells())
                .filter(|&c| keep(c))
                .fold(0, |set, c| set | 1 << c)
        };
        let (all, dark): (Cells, Cells) = (
            cells(&|_| true),
            cells(&|cell| size.taxicab(0, cell) % 2 == 1),
        );
        let neighbours = std::array::from_fn(|cell| cells(&|other| size.taxicab(cell, other) == 1));
        let (mut list, mut even) = (Vec::new(), 0);
        let covers: Vec<Cells> = (0..=all)
            .filter(|covered| covered.count_ones() as usize == tiles)
            .collect();
        let (mut index, mut places) = (vec![0; covers.len()], [[0; 256]; 2]);
        for run in covers.chunk_by(|a, b| a >> 8 == b >> 8) {
            places[1][usize::from(run[0] >> 8)] =
                covers.partition_point(|&covered| covered < run[0]) as u16;
            (0..)
                .zip(run)
                .for_each(|(place, &covered)| places[0][usize::from(covered % 256)] = place);
        }
        for parity in 0..2 {
            even = list.len();
            let sets = covers.iter().zip(&mut index);
            for (&covered, entry) in sets.filter(|set| (set.0 & dark).count_ones() % 2 == parity) {
                let (first, mut free) = (list.len(), all & !covered);
                *entry = (first as u64) << 48;
                while free != 0 {
                    let (mut region, mut edge) = (0, free & free.wrapping_neg());
                    while edge != 0 {
                        let cell = edge.trailing_zeros() as usize;
                        region |= 1 << cell;
                        *entry |= ((list.len() - first) as u64) << (3 * cell);
                        edge = (edge | neighbours[cell] & free) & !region;
                    }
                    list.push(Block { covered, region });
                    free ^= region;
                }
            }
        }
        Blocks {
            list,
            even,
            index,
            places,
            neighbours,
            cols: size.cols(),
        }
    }

    #[inline(always)]
    pub fn find(&self, covered: Cells, blank: usize) -> usize {
        let place =
            self.places[0][usize::from(covered % 256)] + self.places[1][usize::from(covered >> 8)];
        let entry = self.index[usize::from(place)];
        ((entry >> 48) + (entry >> (3 * blank) & 7)) as usize
    }

    /// The slides into each cell of the blank's region, a cell's in the order of [`Move::ALL`].
    pub fn slides(&self, block: usize) -> impl Iterator<Item = Slide> {
        let Block { covered, region } = self.list[block];
        each(region).flat_map(move |to| {
            let tiles = u32::from(self.neighbours[to] & covered);
            let around = [
                to.wrapping_sub(self.cols),
                to + self.cols,
                to.wrapping_sub(1),
                to + 1,
            ];
            let slides = Move::ALL.into_iter().map(move |way| Slide {
                from: around[way as usize],
                to,
                way,
            });
            slides.filter(move |slide| slide.from < 16 && tiles >> slide.from & 1 == 1)
        })
    }
}
