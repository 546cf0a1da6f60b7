//! Draws boards on a terminal.

use unicode_width::UnicodeWidthStr;

use super::style::{self, paint};
use crate::base::printable;
use crate::solver::{Board, Move};

/// Columns between boards that stand side by side.
const GAP: usize = 2;

/// The tiles' labels, all padded to one width.
struct Faces {
    by_tile: Vec<String>,
    /// Of a whole drawing, with its frame.
    width: usize,
}

impl Faces {
    fn new(board: &Board, label: &dyn Fn(u32) -> String) -> Faces {
        let tiles = 1..board.size().cells() as u32;
        let labels = tiles.map(|tile| printable::line(label(tile).as_bytes()));
        let labels: Vec<_> = std::iter::once(String::new()).chain(labels).collect();
        let widest = labels
            .iter()
            .map(|label| label.width())
            .max()
            .unwrap_or(0)
            .max(1);
        let by_tile = labels
            .iter()
            .map(|label| " ".repeat(widest - label.width()) + label)
            .collect();
        Faces {
            by_tile,
            width: board.size().cols() * (widest + 1) + 3,
        }
    }

    /// The lines of a framed board, with the tile in the cell `moved` standing out.
    fn draw(&self, board: &Board, moved: Option<usize>) -> Vec<String> {
        let (edge, side) = ("─".repeat(self.width - 2), paint(style::DIM, "│"));
        let face = |(cell, &tile): (usize, &u32)| {
            paint(
                if moved == Some(cell) {
                    style::GOOD
                } else {
                    style::PLAIN
                },
                &self.by_tile[tile as usize],
            )
        };
        let faces: Vec<_> = board.tiles().iter().enumerate().map(face).collect();
        let mut lines = vec![paint(style::DIM, format!("┌{edge}┐"))];
        lines.extend(
            faces
                .chunks(board.size().cols())
                .map(|row| format!("{side} {} {side}", row.join(" "))),
        );
        lines.push(paint(style::DIM, format!("└{edge}┘")));
        lines
    }
}

/// One board. `label` gives the text of each tile but the blank.
pub(super) fn board(board: &Board, label: &dyn Fn(u32) -> String) -> String {
    Faces::new(board, label).draw(board, None).join("\n") + "\n"
}

/// The start and the board after each move, side by side as far as `width` columns allow.
pub(super) fn steps(
    start: &Board,
    moves: &[Move],
    label: &dyn Fn(u32) -> String,
    width: usize,
) -> String {
    let faces = Faces::new(start, label);
    let (mut board, mut panels) = (
        start.clone(),
        vec![("start".to_owned(), faces.draw(start, None))],
    );
    for (step, &way) in (1..).zip(moves) {
        let Some(next) = board.apply(way) else { break };
        panels.push((
            format!("{step}: {way}"),
            faces.draw(&next, Some(board.blank())),
        ));
        board = next;
    }
    let (gap, pitch) = (" ".repeat(GAP), faces.width + GAP);
    let mut text = String::new();
    for row in panels.chunks(((width + GAP) / pitch).max(1)) {
        text += row
            .iter()
            .map(|(caption, _)| format!("{caption:pitch$}"))
            .collect::<String>()
            .trim_end();
        text.push('\n');
        for line in 0..start.size().rows() + 2 {
            text += &row
                .iter()
                .map(|(_, lines)| lines[line].as_str())
                .collect::<Vec<_>>()
                .join(&gap);
            text.push('\n');
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solver::Size;

    fn plain(text: &str) -> String {
        anstream::adapter::strip_str(text).to_string()
    }

    #[test]
    fn steps_wrap_and_mark_the_tile_that_moved() {
        let start = Board::new(Size::new(2, 2).unwrap(), vec![0, 1, 3, 2]).unwrap();
        let drawn = steps(
            &start,
            &[Move::Right, Move::Down],
            &|tile| tile.to_string(),
            16,
        );
        let expected = "\
start    1: R
┌─────┐  ┌─────┐
│   1 │  │ 1   │
│ 3 2 │  │ 3 2 │
└─────┘  └─────┘
2: D
┌─────┐
│ 1 2 │
│ 3   │
└─────┘
";
        assert_eq!(plain(&drawn), expected);
        assert_eq!(
            [1, 2, 3].map(|tile| drawn.matches(&paint(style::GOOD, tile)).count()),
            [1, 1, 0]
        );
    }

    #[test]
    fn wide_and_hostile_labels_stay_in_their_cells() {
        let drawn = board(&Board::ordered(Size::new(2, 2).unwrap()), &|tile| {
            ["九", "\x1b", "c"][tile as usize - 1].into()
        });
        assert_eq!(
            plain(&drawn),
            "┌───────────┐\n│   九 \\x1B │\n│    c      │\n└───────────┘\n"
        );
    }
}
