//! Colours and aligned columns. The streams drop the colours when piped or under `NO_COLOR`.

use std::fmt::{self, Display};

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::base::printable;
use crate::base::verdict::Verdict;

pub(super) const PLAIN: Style = Style::new();
pub(super) const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();
pub(super) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(super) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(super) const WARNING: Style = AnsiColor::Yellow.on_default().bold();

/// `text` on one line in `style`, with any escape codes of its own made harmless.
pub(super) fn paint(style: Style, text: impl Display) -> String {
    format!(
        "{style}{}{style:#}",
        printable::line(text.to_string().as_bytes())
    )
}

pub(super) fn of_verdict(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Ac => GOOD,
        Verdict::Skip => DIM,
        Verdict::Tle | Verdict::Mle | Verdict::Ole => WARNING,
        Verdict::Je => AnsiColor::Magenta.on_default().bold(),
        Verdict::Wa | Verdict::Re | Verdict::Ce => BAD,
    }
}

pub(super) fn verdict(verdict: Verdict) -> String {
    paint(of_verdict(verdict), verdict)
}

pub(super) fn seconds(millis: f64) -> String {
    format!("{:.3}s", millis / 1e3)
}

/// Each line of `text` moved right by `depth` blanks, and made printable.
pub(super) fn indent(text: &str, depth: usize) -> String {
    let text = printable::text(text.trim_end().as_bytes());
    text.lines()
        .map(|line| format!("{:depth$}{line}", ""))
        .collect::<Vec<_>>()
        .join("\n")
}

/// Rows in aligned columns. Users' text in a cell must have been through [`paint`].
pub(super) struct Table {
    /// `<` or `>` for each column; those past the end are `<`.
    alignment: &'static str,
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(alignment: &'static str) -> Self {
        Self {
            alignment,
            rows: Vec::new(),
        }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(cells.into_iter().collect());
    }

    pub fn header<T: Display>(&mut self, titles: impl IntoIterator<Item = T>) {
        self.row(titles.into_iter().map(|title| paint(DIM, title)));
    }

    fn line(&self, row: &[String], widths: &[usize]) -> String {
        let mut line = String::new();
        for (column, cell) in row.iter().enumerate() {
            let padding = " ".repeat(widths[column] - visible_width(cell));
            if self.alignment.as_bytes().get(column) == Some(&b'>') {
                line += &format!("  {padding}{cell}");
            } else {
                line += &format!("  {cell}{padding}");
            }
        }
        line.trim_end().to_owned()
    }
}

impl Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let column_count = self.rows.iter().map(Vec::len).max().unwrap_or(0);
        let mut widths = vec![0; column_count];
        for row in &self.rows {
            for (column, cell) in row.iter().enumerate() {
                widths[column] = widths[column].max(visible_width(cell));
            }
        }
        let lines: Vec<_> = self
            .rows
            .iter()
            .map(|row| self.line(row, &widths))
            .collect();
        f.write_str(&lines.join("\n"))
    }
}

/// The columns that `text` fills in a terminal. Colour codes fill none.
fn visible_width(text: &str) -> usize {
    anstream::adapter::strip_str(text).map(str::width).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_whatever_the_colour_or_script() {
        let mut table = Table::new("<>");
        table.row([paint(GOOD, "九宫"), "1".into()]);
        table.row([paint(PLAIN, "a\x1b"), "100".into()]);
        assert_eq!(
            anstream::adapter::strip_str(&table.to_string()).to_string(),
            "  九宫     1\n  a\\x1B  100"
        );
    }
}
