//! How a board's tiles are written.

use crate::base::diagnostic::Diagnostic;
use crate::base::printable;
use crate::input::domain::latex::{Latex, code};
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
        if text.eq_ignore_ascii_case("numbers") {
            return Ok(Self::Numbers);
        }
        if text.contains(char::is_whitespace) {
            return Err(value.error("write the tiles as one word, or `numbers`"));
        }
        let tiles: Vec<_> = text.chars().collect();
        let mut sorted = tiles.clone();
        sorted.sort_unstable();
        if let Some(pair) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(value
                .error(format!("tile `{}` is repeated", pair[0]))
                .help("each tile must be a different character"));
        }
        Ok(Self::Letters { tiles, blank: None })
    }

    pub(super) fn set_blank(&mut self, value: &Node) -> Result<(), Diagnostic> {
        let text = value.text()?;
        let Self::Letters { tiles, blank } = self else {
            if text != "0" {
                return Err(value.error("with `tiles: numbers` the blank is 0"));
            }
            return Ok(());
        };
        match text.parse::<char>() {
            Ok(letter) if !tiles.contains(&letter) && !letter.is_whitespace() => {
                *blank = Some(letter);
                Ok(())
            }
            _ => {
                let message = "the blank must be one visible character that is not among the tiles";
                Err(value.error(message))
            }
        }
    }

    pub fn label(&self, tile: u32) -> String {
        let Self::Letters { tiles, blank } = self else {
            return tile.to_string();
        };
        let letter = match tile {
            0 => *blank,
            _ => tiles.get(tile as usize - 1).copied(),
        };
        letter.map(String::from).unwrap_or_default()
    }

    /// What a board holds, for the statement.
    pub(super) fn describe(&self, latex: &Latex) -> String {
        match self {
            Self::Numbers => latex.say(
                "each number from $0$ up once, $0$ being the blank".to_owned(),
                "从 $0$ 起的每个数恰好出现一次，$0$ 表示空格".to_owned(),
            ),
            Self::Letters { tiles, blank: _ } => {
                let tiles = code(&tiles.iter().collect::<String>());
                let blank = code(&self.label(0));
                latex.say(
                    format!("each of {tiles} once, and the blank {blank}"),
                    format!("{tiles} 各出现一次，另有一个空格 {blank}"),
                )
            }
        }
    }

    pub(super) fn word(&self, board: &Board) -> String {
        let labels: Vec<_> = board.tiles().iter().map(|&tile| self.label(tile)).collect();
        labels.join(if *self == Self::Numbers { " " } else { "" })
    }

    /// The board that `word` spells, for lettered tiles.
    pub(super) fn parse_word(&self, word: &[u8], size: Size) -> Result<Board, Fault> {
        let Self::Letters { tiles, blank } = self else {
            return Err(Fault::new("has no lettered tiles"));
        };
        let word = String::from_utf8_lossy(word);
        let numbers: Vec<_> = word
            .chars()
            .map(|letter| tile_number(tiles, *blank, letter))
            .collect();
        // A wrong length is reported first, by `board_of`.
        if numbers.len() == size.cells()
            && let Some(cell) = numbers.iter().position(Option::is_none)
            && let Some((byte, letter)) = word.char_indices().nth(cell)
        {
            let letter = printable::line(letter.to_string().as_bytes());
            let tiles: String = tiles.iter().collect();
            let blank = self.label(0);
            let lacks = if numbers.contains(&Some(0)) {
                ""
            } else {
                "has no blank, and "
            };
            let complaint = format!(
                "{lacks}holds `{letter}`, \
                 which is neither in `tiles: {tiles}` nor the blank `{blank}`"
            );
            return Err(Fault {
                complaint,
                word: 0,
                byte: Some(byte),
            });
        }
        let numbers = numbers.into_iter().map(Option::unwrap_or_default).collect();
        self.board_of(numbers, size).map_err(|fault| {
            let byte = match fault.word {
                0 => None,
                cell => word.char_indices().nth(cell).map(|(byte, _)| byte),
            };
            Fault {
                complaint: fault.complaint,
                word: 0,
                byte,
            }
        })
    }

    /// The board with these tile numbers. The fault's word is the cell.
    pub(super) fn board_of(&self, tiles: Vec<u32>, size: Size) -> Result<Board, Fault> {
        let repeated_cell = first_repeat(tiles.iter().map(|&tile| tile.into()));
        let repeat = repeated_cell.map(|cell| (cell, tiles[cell]));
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
            (other, _) => Fault::new(format!("is not a valid board: {other}")),
        })
    }
}

fn tile_number(tiles: &[char], blank: Option<char>, letter: char) -> Option<u32> {
    if blank == Some(letter) {
        return Some(0);
    }
    let index = tiles.iter().position(|&tile| tile == letter)?;
    Some(index as u32 + 1)
}
