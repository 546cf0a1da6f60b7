//! Reads boards as people write them: `1 2 3 0`, `[[1,2],[3,0]]`, `123.`, `ABC*` or `12/3x`.

use std::collections::HashMap;

use crate::base::diagnostic::Diagnostic;
use crate::base::printable;
use crate::solver::{Board, BoardError, Size};

const BLANKS: [&str; 6] = ["0", ".", "*", "_", "-", "#"];

/// The tile that `x` stands for. On boards that have no such tile, `x` is a blank.
const LETTER_X: usize = 24;

pub(super) fn parse_size(text: &str) -> Result<Size, String> {
    let (rows, cols) = parse_sides(text).ok_or("write the rows and the columns, such as 3x4")?;
    Size::new(rows, cols).map_err(|error| error.to_string())
}

fn parse_sides(text: &str) -> Option<(usize, usize)> {
    let (rows, cols) = text.split_once(['x', 'X', '×', '*'])?;
    Some((rows.trim().parse().ok()?, cols.trim().parse().ok()?))
}

fn is_separator(c: char) -> bool {
    c.is_whitespace()
        || matches!(
            c,
            ',' | ';' | '/' | '|' | '[' | ']' | '(' | ')' | '{' | '}' | '"' | '\'' | '，'
        )
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(is_separator).filter(|word| !word.is_empty())
}

fn characters(word: &str) -> impl Iterator<Item = &str> {
    word.char_indices()
        .map(|(offset, c)| &word[offset..offset + c.len_utf8()])
}

/// The start of a symbol, in a form that is safe to print.
fn shown(symbol: &str) -> String {
    printable::head(symbol.as_bytes(), 20)
}

/// A text that holds boards, for showing where a mistake is.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub name: &'a str,
    pub text: &'a str,
}

impl<'a> Source<'a> {
    /// The lines that have something that could be a tile.
    pub fn board_lines(self) -> impl Iterator<Item = &'a str> {
        self.text
            .split(['\n', '\r'])
            .filter(|line| !line.chars().all(is_separator))
    }

    /// `part` must be a slice of the text.
    fn error(self, part: &str, message: impl Into<String>) -> Diagnostic {
        let offset = part.as_ptr().addr() - self.text.as_ptr().addr();
        Diagnostic::new(message).at(self.name, self.text.as_bytes(), offset, part.len())
    }
}

pub(super) struct Notation {
    size: Size,
    /// The tiles of a goal that is written in symbols of its own, in lower case.
    names: HashMap<String, u32>,
}

impl Notation {
    pub fn usual(size: Size) -> Notation {
        Notation {
            size,
            names: HashMap::new(),
        }
    }

    /// A goal in other symbols than the usual ones, such as `SLIDE*`, names the tiles for all the
    /// boards.
    pub fn of_goal(size: Size, goal: Source<'_>) -> Result<(Notation, Board), Diagnostic> {
        let mut notation = Notation::usual(size);
        let mut symbols = notation.symbols(goal.text, goal)?;
        symbols.retain(|symbol| !BLANKS.contains(symbol));
        let has_numbers = symbols
            .iter()
            .any(|symbol| symbol.bytes().all(|byte| byte.is_ascii_digit()));
        if !has_numbers
            && symbols.len() + 1 == size.cells()
            && notation.read(goal.text, goal).is_err()
        {
            notation.names = symbols
                .iter()
                .map(|symbol| symbol.to_lowercase())
                .zip(1..)
                .collect();
        }
        let board = notation.read(goal.text, goal)?;
        Ok((notation, board))
    }

    /// The text of each cell: the words of `line`, or its characters if it is one word or a word
    /// for each row.
    pub fn symbols<'a>(
        &self,
        line: &'a str,
        source: Source<'_>,
    ) -> Result<Vec<&'a str>, Diagnostic> {
        let rows = self.size.rows();
        let cols = self.size.cols();
        let cells = self.size.cells();
        let count = words(line).count();
        let by_character =
            count == 1 || count == rows && words(line).all(|word| word.chars().count() == cols);
        let found = if by_character {
            words(line).map(|word| word.chars().count()).sum()
        } else {
            count
        };
        if found == cells {
            return Ok(if by_character {
                words(line).flat_map(characters).collect()
            } else {
                words(line).collect()
            });
        }
        let help = if found == cols {
            "put all the rows of a board on one line".to_owned()
        } else if found + 1 == cells {
            "write the blank too, as `0` or `.`".to_owned()
        } else {
            format!(
                "a line holds one {} board, as numbers or as one word; --size sets the size",
                self.size
            )
        };
        let error = BoardError::Length {
            expected: cells,
            found,
        };
        Err(source.error(line.trim(), error.to_string()).help(help))
    }

    /// `line` must be a slice of the source's text.
    pub fn read(&self, line: &str, source: Source<'_>) -> Result<Board, Diagnostic> {
        let symbols = self.symbols(line, source)?;
        // Letters go on from 9 beside digits, and otherwise count from 1.
        let has_digits = symbols
            .iter()
            .any(|symbol| symbol.starts_with(|c| ('1'..='9').contains(&c)));
        let first_letter = if has_digits { 10 } else { 1 };
        let mut tiles = Vec::with_capacity(symbols.len());
        for symbol in &symbols {
            let Some(tile) = self.tile(symbol, first_letter) else {
                let message = format!("`{}` is not a tile", shown(symbol));
                return Err(source.error(symbol, message).help(self.tiles_help()));
            };
            tiles.push(tile);
        }
        Board::new(self.size, tiles).map_err(|error| self.diagnose(&error, line, &symbols, source))
    }

    /// Points at the symbol that `error` is about, and shows the tile as it was written.
    fn diagnose(
        &self,
        error: &BoardError,
        line: &str,
        symbols: &[&str],
        source: Source<'_>,
    ) -> Diagnostic {
        match *error {
            BoardError::Repeated { tile: 0, cell } => source
                .error(symbols[cell], error.to_string())
                .help("a board must have exactly one blank"),
            BoardError::Repeated { cell, .. } => {
                let message = format!("tile {} is repeated", shown(symbols[cell]));
                source
                    .error(symbols[cell], message)
                    .help("write each tile once")
            }
            BoardError::OutOfRange { cell, .. } => {
                let message = format!("tile {} is out of range", shown(symbols[cell]));
                source.error(symbols[cell], message).help(self.tiles_help())
            }
            _ => source
                .error(line.trim(), error.to_string())
                .help("write the blank as `0` or `.`"),
        }
    }

    fn tile(&self, symbol: &str, first_letter: u32) -> Option<u32> {
        match symbol.as_bytes() {
            _ if BLANKS.contains(&symbol) => Some(0),
            _ if !self.names.is_empty() => self.names.get(&symbol.to_lowercase()).copied(),
            b"x" | b"X" if self.size.cells() <= LETTER_X => Some(0),
            &[letter] if letter.is_ascii_alphabetic() => {
                Some(first_letter + u32::from(letter.to_ascii_lowercase() - b'a'))
            }
            _ => symbol.parse().ok(),
        }
    }

    fn tiles_help(&self) -> String {
        if !self.names.is_empty() {
            return "use the tiles of --goal".to_owned();
        }
        let last = self.size.cells() - 1;
        format!(
            "the tiles are 1 to {last}, or letters from A, and the blank is `0` or `.`; \
             use --goal to give the tiles other names"
        )
    }
}
