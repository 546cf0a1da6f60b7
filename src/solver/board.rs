//! Boards and moves, and whether one board can become another.

use std::fmt;

/// This is enough for 1000x1000.
const MAX_CELLS: usize = 1_000_000;

/// Why some numbers do not make a size or a board.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// A side is 0, or there are over a million cells.
    #[error("a board cannot be {rows}x{cols}: it needs from 1 to {MAX_CELLS} cells")]
    Size {
        /// The rows asked for.
        rows: usize,
        /// The columns asked for.
        cols: usize,
    },
    /// There is not one tile for each cell.
    #[error("the board has the wrong length: {found} cells where {expected} are needed")]
    Length {
        /// The cells of the size.
        expected: usize,
        /// The tiles given, the blank included.
        found: usize,
    },
    /// A tile, or the blank (0), is there twice.
    #[error("{} is repeated", tile_name(*.tile))]
    Repeated {
        /// The tile.
        tile: u32,
        /// Its second cell, in reading order from 0.
        cell: usize,
    },
    /// No tile is 0.
    #[error("the board has no blank")]
    NoBlank,
    /// A tile is not below the number of cells.
    #[error("tile {tile} is out of range: the largest on this board is {largest}")]
    OutOfRange {
        /// The tile.
        tile: u32,
        /// Its cell, in reading order from 0.
        cell: usize,
        /// The largest tile of the size.
        largest: u32,
    },
}

fn tile_name(tile: u32) -> String {
    if tile == 0 {
        "the blank".to_owned()
    } else {
        format!("tile {tile}")
    }
}

/// The rows and columns of a board. It is displayed as `3x4`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Size {
    rows: u32,
    cols: u32,
}

impl Size {
    /// Any size of 1 to 1,000,000 cells.
    pub fn new(rows: usize, cols: usize) -> Result<Size, BoardError> {
        match rows.checked_mul(cols) {
            Some(1..=MAX_CELLS) => Ok(Size {
                rows: rows as u32,
                cols: cols as u32,
            }),
            _ => Err(BoardError::Size { rows, cols }),
        }
    }

    /// The height.
    pub fn rows(self) -> usize {
        self.rows as usize
    }

    /// The width.
    pub fn cols(self) -> usize {
        self.cols as usize
    }

    /// Rows times columns.
    pub fn cells(self) -> usize {
        self.rows() * self.cols()
    }

    /// On a single row or column no tile can pass another.
    pub(super) fn is_line(self) -> bool {
        self.rows == 1 || self.cols == 1
    }

    pub(super) fn transposed(self) -> Size {
        Size {
            rows: self.cols,
            cols: self.rows,
        }
    }

    /// Where the blank goes from `cell`, unless that is off the board.
    pub(super) fn step(self, cell: usize, direction: Move) -> Option<usize> {
        let cols = self.cols();
        match direction {
            Move::Up => cell.checked_sub(cols),
            Move::Down if cell + cols < self.cells() => Some(cell + cols),
            Move::Left if !cell.is_multiple_of(cols) => Some(cell - 1),
            Move::Right if !(cell + 1).is_multiple_of(cols) => Some(cell + 1),
            Move::Down | Move::Left | Move::Right => None,
        }
    }

    pub(super) fn manhattan(self, a: usize, b: usize) -> usize {
        let cols = self.cols();
        (a / cols).abs_diff(b / cols) + (a % cols).abs_diff(b % cols)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.cols)
    }
}

/// The direction in which the blank moves. It is displayed as its [letter](Move::letter).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Move {
    /// The tile above the blank slides down.
    Up,
    /// The tile below the blank slides up.
    Down,
    /// The tile left of the blank slides right.
    Left,
    /// The tile right of the blank slides left.
    Right,
}

impl Move {
    /// The four moves, in their order.
    pub const ALL: [Move; 4] = [Move::Up, Move::Down, Move::Left, Move::Right];

    /// `U`, `D`, `L` or `R`.
    pub fn letter(self) -> char {
        ['U', 'D', 'L', 'R'][self as usize]
    }

    /// The move that undoes this one.
    pub fn opposite(self) -> Move {
        Move::ALL[self as usize ^ 1]
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.letter().fmt(f)
    }
}

/// The tiles 1, 2, ... and one blank, each in a cell.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Board {
    size: Size,
    tiles: Vec<u32>,
    blank: usize,
    pub(super) packed: Packed,
}

/// A board of up to 16 cells in the form that look-ups take. It means nothing for a larger board.
#[derive(Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Packed {
    /// The tile in each cell.
    pub tiles: [u8; 16],
    /// The cell of each tile.
    pub cells: [u8; 16],
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Board({}, {:?})", self.size, self.tiles)
    }
}

impl Board {
    fn new_unchecked(size: Size, tiles: Vec<u32>, blank: usize) -> Board {
        let mut packed = Packed::default();
        for (cell, &tile) in (0..16).zip(&tiles) {
            packed.tiles[usize::from(cell)] = tile as u8;
            packed.cells[tile as usize % 16] = cell;
        }
        Board {
            size,
            tiles,
            blank,
            packed,
        }
    }

    /// `tiles` holds each number below `size.cells()` once, in reading order. 0 is the blank.
    pub fn new(size: Size, tiles: Vec<u32>) -> Result<Board, BoardError> {
        if tiles.len() != size.cells() {
            return Err(BoardError::Length {
                expected: size.cells(),
                found: tiles.len(),
            });
        }
        let blank = tiles
            .iter()
            .position(|&tile| tile == 0)
            .ok_or(BoardError::NoBlank)?;
        let mut seen = vec![false; tiles.len()];
        for (cell, &tile) in tiles.iter().enumerate() {
            match seen.get_mut(tile as usize) {
                None => {
                    return Err(BoardError::OutOfRange {
                        tile,
                        cell,
                        largest: tiles.len() as u32 - 1,
                    });
                }
                Some(true) => return Err(BoardError::Repeated { tile, cell }),
                Some(seen) => *seen = true,
            }
        }
        Ok(Board::new_unchecked(size, tiles, blank))
    }

    /// The usual goal: 1, 2, ... with the blank last.
    pub fn ordered(size: Size) -> Board {
        let tiles = (1..size.cells() as u32).chain([0]).collect();
        Board::new_unchecked(size, tiles, size.cells() - 1)
    }

    /// The rows and columns.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The tiles in reading order, 0 being the blank.
    pub fn tiles(&self) -> &[u32] {
        &self.tiles
    }

    /// The blank's index in [`tiles`](Board::tiles).
    pub fn blank(&self) -> usize {
        self.blank
    }

    fn tiles_without_blank(&self) -> impl Iterator<Item = &u32> {
        self.tiles.iter().filter(|&&tile| tile != 0)
    }

    /// The board after one move, unless the blank would leave it.
    pub fn apply(&self, direction: Move) -> Option<Board> {
        let to = self.size.step(self.blank, direction)?;
        let mut tiles = self.tiles.clone();
        tiles.swap(self.blank, to);
        Some(Board::new_unchecked(self.size, tiles, to))
    }
}

/// Whether some moves turn `start` into `goal`, at any size and in linear time. Boards of different
/// sizes never do.
pub fn reachable(start: &Board, goal: &Board) -> bool {
    if start.size != goal.size {
        return false;
    }
    if start.size.is_line() {
        return start.tiles_without_blank().eq(goal.tiles_without_blank());
    }
    let mut home = vec![0; goal.tiles.len()];
    for (cell, &tile) in (0u32..).zip(&goal.tiles) {
        home[tile as usize] = cell;
    }
    // A move is one exchange and one step of the blank, so the two parities stay equal.
    let mut destinations: Vec<u32> = start
        .tiles
        .iter()
        .map(|&tile| home[tile as usize])
        .collect();
    let mut exchanges = 0;
    for cell in 0..destinations.len() {
        while destinations[cell] as usize != cell {
            let other = destinations[cell] as usize;
            destinations.swap(cell, other);
            exchanges += 1;
        }
    }
    (exchanges + start.size.manhattan(start.blank, goal.blank)).is_multiple_of(2)
}
