// IDA* with the Manhattan distance and linear conflicts, after a parity check.
use std::io;

struct Puzzle {
    rows: usize,
    columns: usize,
    tiles: Vec<usize>,
    /// The row and column of each cell. Tile t belongs in cell t - 1.
    places: Vec<[usize; 2]>,
}

impl Puzzle {
    fn steps(&self, from: usize, to: usize) -> usize {
        (0..2).map(|axis| self.places[from][axis].abs_diff(self.places[to][axis])).sum()
    }

    /// A move swaps two cells and takes the blank one step, so these two parities change together.
    fn is_solvable(&self, blank: usize) -> bool {
        let cells = self.tiles.len();
        let home = |cell: usize| (self.tiles[cell] + cells - 1) % cells;
        let inversions: usize = (0..cells).map(|i| (0..i).filter(|&j| home(j) > home(i)).count()).sum();
        inversions % 2 == self.steps(blank, cells - 1) % 2
    }

    /// Of the tiles that belong in a row (axis 0) or column, all but a rising sequence must step out and back.
    fn detours(&self, axis: usize, line: usize) -> usize {
        let (first, stride, length) =
            if axis == 0 { (line * self.columns, 1, self.columns) } else { (line, self.columns, self.rows) };
        let (mut at_home, mut rising) = (0, 0u32);
        for tile in (0..length).map(|i| self.tiles[first + i * stride]) {
            if tile != 0 && self.places[tile - 1][axis] == line {
                // Patience sorting, with the piles' tops as bits: the tile replaces the next larger one.
                let larger = rising >> tile << tile;
                rising = (rising ^ (larger & larger.wrapping_neg())) | 1 << tile;
                at_home += 1;
            }
        }
        2 * (at_home - rising.count_ones() as usize)
    }

    fn estimate(&self) -> usize {
        let tiles = self.tiles.iter().enumerate().filter(|&(_, &tile)| tile != 0);
        tiles.map(|(cell, &tile)| self.steps(cell, tile - 1)).sum::<usize>()
            + (0..self.rows).map(|row| self.detours(0, row)).sum::<usize>()
            + (0..self.columns).map(|column| self.detours(1, column)).sum::<usize>()
    }

    fn search(&mut self, blank: usize, previous: usize, estimate: usize, moves_left: usize) -> bool {
        if estimate == 0 || estimate > moves_left {
            return estimate == 0;
        }
        let [row, column] = self.places[blank];
        for (possible, axis, cell) in [
            (row > 0, 0, blank.wrapping_sub(self.columns)),
            (row + 1 < self.rows, 0, blank + self.columns),
            (column > 0, 1, blank.wrapping_sub(1)),
            (column + 1 < self.columns, 1, blank + 1),
        ] {
            if !possible || cell == previous {
                continue;
            }
            let home = self.tiles[cell] - 1;
            let line = self.places[home][axis];
            let before = self.steps(cell, home) + self.detours(axis, line);
            self.tiles.swap(blank, cell);
            let after = self.steps(blank, home) + self.detours(axis, line);
            if self.search(cell, blank, estimate + after - before, moves_left - 1) {
                return true;
            }
            self.tiles.swap(blank, cell);
        }
        false
    }
}

fn main() {
    let input = io::read_to_string(io::stdin()).unwrap();
    let numbers: Vec<usize> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let (rows, columns) = (numbers[0], numbers[1]);
    let places = (0..rows * columns).map(|cell| [cell / columns, cell % columns]).collect();
    let mut puzzle = Puzzle { rows, columns, tiles: numbers[2..].to_vec(), places };
    let blank = puzzle.tiles.iter().position(|&tile| tile == 0).unwrap();
    if !puzzle.is_solvable(blank) {
        println!("-1");
        return;
    }
    let estimate = puzzle.estimate();
    let mut moves = estimate;
    while !puzzle.search(blank, blank, estimate, moves) {
        moves += 2;
    }
    println!("{moves}");
}
