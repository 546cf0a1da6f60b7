//! Draws boards on a terminal.

use unicode_width::UnicodeWidthStr;

use super::style::{self, paint};
use crate::base::printable;
use crate::solver::{Board, Move};

/// Columns between boards that stand side by side.
const GAP: usize = 2;

/// The tiles' labels, all padded to one width.
struct Labels {
    by_tile: Vec<String>,
    /// The width of a whole drawing, with its frame.
    width: usize,
}

impl Labels {
    fn new(board: &Board, label: &dyn Fn(u32) -> String) -> Labels {
        // The blank has an empty label.
        let mut labels = vec![String::new()];
        for tile in 1..board.size().cells() as u32 {
            labels.push(printable::line(label(tile).as_bytes()));
        }
        let widths = labels.iter().map(|label| label.width());
        let widest = widths.max().unwrap_or(0).max(1);
        let by_tile = labels
            .iter()
            .map(|label| " ".repeat(widest - label.width()) + label)
            .collect();
        Labels {
            by_tile,
            width: board.size().cols() * (widest + 1) + 3,
        }
    }

    /// The lines of a framed board, with the tile in the cell `moved` standing out.
    fn draw(&self, board: &Board, moved: Option<usize>) -> Vec<String> {
        let edge = "─".repeat(self.width - 2);
        let side = paint(style::DIM, "│");
        let mut cells = Vec::new();
        for (cell, &tile) in board.tiles().iter().enumerate() {
            let style = if moved == Some(cell) {
                style::GOOD
            } else {
                style::PLAIN
            };
            cells.push(paint(style, &self.by_tile[tile as usize]));
        }
        let mut lines = vec![paint(style::DIM, format!("┌{edge}┐"))];
        for row in cells.chunks(board.size().cols()) {
            lines.push(format!("{side} {} {side}", row.join(" ")));
        }
        lines.push(paint(style::DIM, format!("└{edge}┘")));
        lines
    }
}

/// A drawn board under its caption.
struct Panel {
    caption: String,
    lines: Vec<String>,
}

/// One board. `label` gives the text of each tile but the blank.
pub(super) fn board(board: &Board, label: &dyn Fn(u32) -> String) -> String {
    Labels::new(board, label).draw(board, None).join("\n") + "\n"
}

/// The start and the board after each move, side by side as far as `width` columns allow.
pub(super) fn steps(
    start: &Board,
    moves: &[Move],
    label: &dyn Fn(u32) -> String,
    width: usize,
) -> String {
    let labels = Labels::new(start, label);
    let mut board = start.clone();
    let mut panels = vec![Panel {
        caption: "start".to_owned(),
        lines: labels.draw(start, None),
    }];
    for (step, &direction) in (1..).zip(moves) {
        let Some(next) = board.apply(direction) else {
            break;
        };
        panels.push(Panel {
            caption: format!("{step}: {direction}"),
            lines: labels.draw(&next, Some(board.blank())),
        });
        board = next;
    }
    let gap = " ".repeat(GAP);
    let panel_width = labels.width + GAP;
    let panels_per_row = ((width + GAP) / panel_width).max(1);
    let mut text = String::new();
    for row in panels.chunks(panels_per_row) {
        let captions: String = row
            .iter()
            .map(|panel| format!("{:panel_width$}", panel.caption))
            .collect();
        text += captions.trim_end();
        text.push('\n');
        for line in 0..start.size().rows() + 2 {
            let pieces: Vec<_> = row.iter().map(|panel| panel.lines[line].as_str()).collect();
            text += &pieces.join(&gap);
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
