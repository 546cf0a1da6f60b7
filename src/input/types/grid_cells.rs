//! The cells of a grid that hold a fixed character: `cells` and `border`.

use super::letters::Letters;
use crate::base::diagnostic::Diagnostic;
use crate::input::domain::interface::Implied;
use crate::input::domain::latex::{Latex, letter_code};
use crate::input::domain::options::Setting;
use crate::input::domain::range::Count;
use crate::input::expr::ast::Expr;
use crate::input::values::fault::Fault;
use crate::input::values::value::{Cells, Env};
use crate::yaml::Node;

const MOST_CELLS: usize = 64;

#[derive(Debug, Clone, Default)]
pub(crate) struct FixedCells {
    /// Each has its row and its column, which count from 1, and its character.
    pub listed: Vec<([Expr; 2], u8)>,
    /// The character of the first and last rows and columns.
    pub border: Option<u8>,
}

fn one_letter(node: &Node) -> Result<u8, Diagnostic> {
    let help = "put one character in quotes, such as \"#\"";
    match *node.text().map_err(|other| other.help(help))?.as_bytes() {
        [letter] => Ok(letter),
        _ => Err(node.error("expected one character").help(help)),
    }
}

impl FixedCells {
    /// Applies `cells`.
    pub(super) fn add_listed(&mut self, setting: &Setting) -> Result<(), Diagnostic> {
        for item in setting.value.items() {
            let [row, column, letter] = item.items() else {
                let refusal = item.error("expected a row, a column and a character");
                return Err(refusal.help("write `cells: [[1, 1, \".\"], [n, m, \".\"]]`"));
            };
            if self.listed.len() == MOST_CELLS {
                return Err(item.error(format!("this is over the limit of {MOST_CELLS} cells")));
            }
            let row = setting.scope.expr(row.text()?, row)?;
            let column = setting.scope.expr(column.text()?, column)?;
            self.listed.push(([row, column], one_letter(letter)?));
        }
        Ok(())
    }

    /// Applies `border`.
    pub(super) fn set_border(&mut self, setting: &Setting) -> Result<(), Diagnostic> {
        if self.border.is_some() {
            return Err(setting.value.error("this grid already has a `border`"));
        }
        self.border = Some(one_letter(setting.value)?);
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.listed.is_empty() && self.border.is_none()
    }

    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        self.listed.iter().flat_map(|(place, _)| place)
    }

    pub(super) fn clash(&self, letters: &Letters) -> Option<String> {
        let listed = self.listed.iter().map(|(_, letter)| *letter);
        let stray = listed
            .chain(self.border)
            .find(|letter| !letters.free().contains(letter))?;
        Some(format!(
            "a cell is fixed to `{}`, which must be in `of` and not in `exactly`",
            stray as char
        ))
    }

    pub(super) fn implied(&self, sides: &[Count; 2]) -> Vec<Implied> {
        let why = "each of `cells` must be inside the grid";
        let mut rules = Vec::new();
        for (place, _) in &self.listed {
            for (index, side) in place.iter().zip(sides) {
                rules.push((index.at_least(1), why));
                rules.push((index.at_most(&side.expr), why));
            }
        }
        rules
    }

    /// Each fixed cell by its index in reading order, with its character. It is `None` if one lies
    /// outside the grid.
    fn places(&self, grid: &Cells, env: &Env) -> Option<Vec<(usize, u8)>> {
        let Cells { height, width, .. } = *grid;
        let mut places = Vec::new();
        if let Some(letter) = self.border
            && !grid.cells.is_empty()
        {
            for column in 0..width {
                places.extend([column, (height - 1) * width + column].map(|cell| (cell, letter)));
            }
            for row in 0..height {
                places.extend([row * width, (row + 1) * width - 1].map(|cell| (cell, letter)));
            }
        }
        let index_below = |index: &Expr, side: usize| {
            let index = usize::try_from(index.eval(&env.numbers)? - 1).ok()?;
            (index < side).then_some(index)
        };
        for ([row, column], letter) in &self.listed {
            let cell = index_below(row, height)? * width + index_below(column, width)?;
            places.push((cell, *letter));
        }
        Some(places)
    }

    pub(super) fn check(&self, grid: &Cells, env: &Env) -> Result<(), Fault> {
        let Some(places) = self.places(grid, env) else {
            return Err(Fault::new("is too small for one of its `cells`"));
        };
        for (cell, letter) in places {
            if grid.cells[cell] != i64::from(letter) {
                let found = grid.cells[cell] as u8 as char;
                return Err(Fault {
                    complaint: format!(
                        "holds `{found}` in a cell that must be `{}`",
                        letter as char
                    ),
                    word: cell / grid.width,
                    byte: Some(cell % grid.width),
                });
            }
        }
        Ok(())
    }

    /// Writes the fixed characters, and returns which cells are fixed. A character that `exactly`
    /// counts moves on to the next cell that can take it.
    pub(super) fn write(&self, grid: &mut Cells, letters: &Letters, env: &Env) -> Vec<bool> {
        let places = self.places(grid, env).unwrap_or_default();
        let cells = &mut grid.cells;
        let mut is_fixed = vec![false; cells.len()];
        for &(cell, _) in &places {
            is_fixed[cell] = true;
        }
        let mut moving = Vec::new();
        for (cell, letter) in places {
            if letters.is_counted(cells[cell] as u8) {
                moving.push(cells[cell]);
            }
            cells[cell] = letter.into();
        }
        for (cell, &is_fixed) in cells.iter_mut().zip(&is_fixed) {
            if moving.is_empty() {
                break;
            }
            if !is_fixed && !letters.is_counted(*cell as u8) {
                *cell = moving.swap_remove(0);
            }
        }
        is_fixed
    }

    pub(super) fn describe(&self, symbol: &str, latex: &Latex) -> Vec<String> {
        let it = latex.subject(symbol);
        let Self { listed, border } = self;
        let mut lines = Vec::new();
        for ([row, column], letter) in listed {
            let [row, column] = [row, column].map(|index| latex.expr(index));
            let letter = letter_code(*letter);
            lines.push(match latex.words(symbol) {
                Some(_) => latex.say(
                    format!("Cell $({row}, {column})$ of {it} is {letter}"),
                    format!("{it} 的格子 $({row}, {column})$ 是 {letter}"),
                ),
                None => format!("${symbol}_{{{row},{column}}} =$ {letter}"),
            });
        }
        if let Some(letter) = border {
            let letter = letter_code(*letter);
            lines.push(latex.say(
                format!("Each cell on the border of {it} is {letter}"),
                format!("{it} 边界上的格子都是 {letter}"),
            ));
        }
        lines
    }
}
