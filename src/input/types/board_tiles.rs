//! How a board's tiles are written.

use crate::base::diagnostic::Diagnostic;
use crate::base::printable;
use crate::input::values::fault::Fault;
use crate::input::values::seen::first_repeat;
use crate::solver::{Board, BoardError, Size};
use crate::yaml::Node;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) enum Tiles {
    /// A line of numbers for each row, 0 being the blank.
    #[default]
    Numbers,
    /// One word in reading order. Tile 1 is the first of `tiles`.
    Letters {
        tiles: Vec<char>,
        blank: Option<char>,
    },
}

impl Tiles {
    pub(super) fn parse(value: &Node) -> Result<Self, Diagnostic> {
        let text = value.text()?.trim();
        let tiles: Vec<_> = text.chars().collect();
        if text.eq_ignore_ascii_case("numbers") {
            return Ok(Self::Numbers);
        }
        let mut sorted = tiles.clone();
        sorted.sort_unstable();
        match sorted.windows(2).find(|pair| pair[0] == pair[1]) {
            _ if text.contains(char::is_whitespace) => {
                Err(value.error("write the tiles as one word, or `numbers`"))
            }
            Some(pair) => Err(value
                .error(format!("tile `{}` is repeated", pair[0]))
                .help("tiles are distinct")),
            None => Ok(Self::Letters { tiles, blank: None }),
        }
    }

    pub(super) fn set_blank(&mut self, value: &Node) -> Result<(), Diagnostic> {
        match (self, &value.text()?.chars().collect::<Vec<_>>()[..]) {
            (Self::Numbers, ['0']) => Ok(()),
            (Self::Numbers, _) => Err(value.error("with `tiles: numbers` the blank is 0")),
            (Self::Letters { tiles, blank }, &[letter])
                if !tiles.contains(&letter) && !letter.is_whitespace() =>
            {
                *blank = Some(letter);
                Ok(())
            }
            _ => {
                Err(value
                    .error("the blank must be one visible character that is not among the tiles"))
            }
        }
    }

    pub fn label(&self, tile: u32) -> String {
        match self {
            Self::Numbers => tile.to_string(),
            Self::Letters { tiles, blank } => tile
                .checked_sub(1)
                .map_or(*blank, |at| tiles.get(at as usize).copied())
                .into_iter()
                .collect(),
        }
    }

    pub(super) fn word(&self, board: &Board) -> String {
        let labels: Vec<_> = board.tiles().iter().map(|&tile| self.label(tile)).collect();
        labels.join(if *self == Self::Numbers { " " } else { "" })
    }

    /// The board that `word` spells, for lettered tiles.
    pub(super) fn spelt(&self, word: &[u8], size: Size) -> Result<Board, Fault> {
        let Self::Letters { tiles, blank } = self else {
            return Err(Fault::new("has no lettered tiles"));
        };
        let word = String::from_utf8_lossy(word);
        let place = |cell: usize| word.char_indices().nth(cell).map(|(byte, _)| byte);
        let number = |letter: char| {
            tiles
                .iter()
                .position(|&tile| tile == letter)
                .map(|at| at as u32 + 1)
        };
        let numbers: Vec<_> = word
            .chars()
            .map(|letter| {
                if Some(letter) == *blank {
                    Some(0)
                } else {
                    number(letter)
                }
            })
            .collect();
        match numbers
            .iter()
            .position(Option::is_none)
            .filter(|_| numbers.len() == size.cells())
        {
            Some(cell) => {
                let letter = printable::line(
                    word.chars()
                        .skip(cell)
                        .take(1)
                        .collect::<String>()
                        .as_bytes(),
                );
                let (tiles, blank) = (tiles.iter().collect::<String>(), self.label(0));
                let lacks = if numbers.contains(&Some(0)) {
                    ""
                } else {
                    "has no blank, and "
                };
                let complaint = format!(
                    "{lacks}holds `{letter}`, which is neither in `tiles: {tiles}` nor the blank `{blank}`"
                );
                Err(Fault {
                    complaint,
                    word: 0,
                    byte: place(cell),
                })
            }
            None => self
                .numbered(
                    numbers.into_iter().map(Option::unwrap_or_default).collect(),
                    size,
                )
                .map_err(|fault| Fault {
                    word: 0,
                    byte: place(fault.word).filter(|_| fault.word > 0),
                    ..fault
                }),
        }
    }

    /// The fault's word is the cell.
    pub(super) fn numbered(&self, tiles: Vec<u32>, size: Size) -> Result<Board, Fault> {
        let repeat =
            first_repeat(tiles.iter().map(|&tile| tile.into())).map(|cell| (cell, tiles[cell]));
        Board::new(size, tiles).map_err(|error| match (error, repeat) {
            (BoardError::Length { expected, found }, _) => Fault::new(format!(
                "has the wrong length: {found} cells where a {size} board has {expected}"
            )),
            (BoardError::NoBlank, Some((cell, tile))) => Fault::at(
                cell,
                format!(
                    "has no blank `{}`, and tile `{}` is repeated",
                    self.label(0),
                    self.label(tile)
                ),
            ),
            (BoardError::NoBlank, None) => Fault::new(format!("has no blank `{}`", self.label(0))),
            (BoardError::Repeated { tile: 0, cell }, _) => {
                Fault::at(cell, format!("has a repeated blank `{}`", self.label(0)))
            }
            (BoardError::Repeated { tile, cell }, _) => {
                Fault::at(cell, format!("has a repeated tile `{}`", self.label(tile)))
            }
            (BoardError::OutOfRange { cell, largest, .. }, _) => {
                Fault::at(cell, format!("has a tile outside 0..{largest}"))
            }
            (other, _) => Fault::new(format!("is no board: {other}")),
        })
    }
}
