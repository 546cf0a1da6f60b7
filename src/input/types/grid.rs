//! `grid`: lines of characters, or of integers.

use super::grid_cells::FixedCells;
use super::letters::{self, Letters};
use crate::base::diagnostic::Diagnostic;
use crate::input::bounds::interval::Interval;
use crate::input::domain::candidates::Candidates;
use crate::input::domain::draw::{Draw, SampleError};
use crate::input::domain::factor::Factor;
use crate::input::domain::interface::{Domain, Implied};
use crate::input::domain::latex::Latex;
use crate::input::domain::options::{Declared, Schema, Setting, TypeOption, option_table};
use crate::input::domain::range::{Count, Range};
use crate::input::domain::set::NumberSet;
use crate::input::domain::shape::Shape;
use crate::input::expr::ast::{Condition, Expr, Op};
use crate::input::values::cursor::Cursor;
use crate::input::values::fault::Fault;
use crate::input::values::value::{Cells, Env, Value};
use crate::input::values::writer::Writer;
use crate::solver::Solver;
use crate::yaml;

#[derive(Debug, Clone)]
pub(crate) struct Grid {
    /// The height and the width.
    pub sides: [Count; 2],
    pub of: GridContent,
    pub fixed: FixedCells,
}

#[derive(Debug, Clone)]
pub(crate) enum GridContent {
    /// A row is one word.
    Letters(Letters),
    Numbers(Range),
}

impl Grid {
    /// The rule that the shorthand `name` stands for.
    pub fn shorthand_rule(&self, name: &str) -> Option<Condition> {
        let [height, width] = &self.sides;
        match name {
            "one-row" => Some(height.expr.equals(1)),
            "one-column" => Some(width.expr.equals(1)),
            _ => None,
        }
    }

    /// Applies `of`. The first one settles whether the grid holds numbers or characters.
    fn narrow_content(&mut self, setting: &Setting) -> Result<(), Diagnostic> {
        let is_first =
            matches!(&self.of, GridContent::Letters(letters) if letters.alphabet.is_empty());
        let is_list = matches!(setting.value.shape(), yaml::Shape::List(_));
        if is_first && (is_list || letters::is_range(setting.value.text()?)) {
            self.of = GridContent::Numbers(Range::default());
        }
        match &mut self.of {
            GridContent::Letters(letters) => letters.narrow_alphabet(setting),
            GridContent::Numbers(range) => setting.narrow_range(range),
        }
    }

    /// The characters, for an option that only a grid of characters has.
    fn letters_for(&mut self, setting: &Setting) -> Result<&mut Letters, Diagnostic> {
        match &mut self.of {
            GridContent::Letters(letters) => Ok(letters),
            GridContent::Numbers(_) => {
                let message = format!("`{}` is for a grid of characters", setting.key);
                Err(setting.value.error(message))
            }
        }
    }

    fn add_counts(&mut self, setting: &Setting) -> Result<(), Diagnostic> {
        self.letters_for(setting)?.add_counts(setting)
    }

    fn add_included(&mut self, setting: &Setting) -> Result<(), Diagnostic> {
        self.letters_for(setting)?.add_included(setting)
    }

    fn add_cells(&mut self, setting: &Setting) -> Result<(), Diagnostic> {
        self.letters_for(setting)?;
        self.fixed.add_listed(setting)
    }

    fn set_border(&mut self, setting: &Setting) -> Result<(), Diagnostic> {
        self.letters_for(setting)?;
        self.fixed.set_border(setting)
    }

    /// Writes the fixed cells, and then what `includes` lacks into the first of the cells `open`.
    fn complete(&self, value: &mut Value, open: impl Iterator<Item = usize>, env: &Env) {
        let (GridContent::Letters(letters), Value::Grid(grid)) = (&self.of, value) else {
            return;
        };
        let is_fixed = self.fixed.write(grid, letters, env);
        letters.insert_included(&mut grid.cells, open.filter(|&cell| !is_fixed[cell]));
    }

    /// Whether [`Self::complete`] has anything to do.
    fn needs_completing(&self) -> bool {
        let has_includes =
            matches!(&self.of, GridContent::Letters(letters) if !letters.includes.is_empty());
        has_includes || !self.fixed.is_empty()
    }

    fn size(&self, env: &Env) -> Result<(usize, usize), Fault> {
        let height = self.sides[0].get(&env.numbers)?;
        let width = self.sides[1].get(&env.numbers)?;
        Ok((height, width))
    }
}

fn grid_value(height: usize, width: usize, cells: Vec<impl Into<i64>>) -> Value {
    let cells = cells.into_iter().map(Into::into).collect();
    Value::Grid(Box::new(Cells {
        height,
        width,
        cells,
    }))
}

/// The colour of a cell under `shape`, 0 or 1. Cells of one colour hold equal values.
fn colour(shape: Shape, width: usize, cell: usize) -> usize {
    if shape == Shape::Checkerboard {
        (cell / width + cell % width) % 2
    } else {
        0
    }
}

/// `count` cells, each with the one of `pair` that its colour chooses.
fn coloured<T: Copy>(shape: Shape, width: usize, count: usize, pair: [T; 2]) -> Vec<T> {
    (0..count)
        .map(|cell| pair[colour(shape, width, cell)])
        .collect()
}

/// Two numbers of `allowed`, which differ if they can.
fn random_pair(allowed: &NumberSet, draw: &mut Draw) -> Result<[i64; 2], SampleError> {
    let pair = draw.members(allowed, 2)?;
    if pair[0] != pair[1] {
        return Ok([pair[0], pair[1]]);
    }
    let Interval { lo, hi } = allowed.hull();
    let other = if lo == pair[0].into() { hi } else { lo };
    Ok([pair[0], other as i64])
}

impl Default for Grid {
    fn default() -> Self {
        Self {
            sides: Default::default(),
            of: GridContent::Letters(Letters::default()),
            fixed: FixedCells::default(),
        }
    }
}

impl Declared for Grid {
    const NAME: &str = "grid";
    const EXAMPLE: &str = "{ grid: [n, m], of: \".#\" }";
    const SHAPES: &[Shape] = &[Shape::Equal, Shape::Checkerboard];
    const SHORTHANDS: &[&str] = &["one-row", "one-column"];

    fn options() -> Vec<TypeOption<Self>> {
        option_table!(Grid {
            sides: [TypeOption::fixed(
                "grid",
                Schema::SIDES,
                |grid: &mut Self, setting| setting.set_sides(&mut grid.sides)
            )],
            of: [
                TypeOption::narrowable("of", Schema::OF, Self::narrow_content).required(),
                TypeOption::narrowable("exactly", Schema::EXACTLY, Self::add_counts),
                TypeOption::narrowable("includes", Schema::INCLUDES, Self::add_included)
            ],
            fixed: [
                TypeOption::narrowable(
                    "cells",
                    Schema::List("Cells with a fixed character: [[1, 1, S], [n, m, T]]"),
                    Self::add_cells
                ),
                TypeOption::narrowable(
                    "border",
                    Schema::Scalar("The character of the first and last rows and columns"),
                    Self::set_border
                )
            ],
        })
    }
}

impl Grid {
    /// Every list of `count` cells.
    fn cell_candidates<'a>(
        &'a self,
        count: usize,
        env: &Env,
        make: impl Fn(Vec<i64>) -> Value + 'a,
    ) -> Candidates<'a> {
        match &self.of {
            GridContent::Letters(letters) => letters.candidates(count, env, move |cells| {
                make(cells.into_iter().map(i64::from).collect())
            }),
            GridContent::Numbers(range) => {
                let allowed = range.set(&env.numbers);
                Candidates::members(allowed, count, move |cells| Some(make(cells)))
            }
        }
    }
}

impl Domain for Grid {
    fn clash(&self, shape: Option<Shape>) -> Option<String> {
        let GridContent::Letters(letters) = &self.of else {
            return None;
        };
        if let Some(shape) = shape
            && !self.fixed.is_empty()
        {
            return Some(format!(
                "`shape: {}` cannot go with `cells` or `border`",
                shape.name()
            ));
        }
        letters.clash(shape).or_else(|| self.fixed.clash(letters))
    }

    fn implied(&self, _: Option<Shape>) -> Vec<Implied> {
        let mut rules = self.fixed.implied(&self.sides);
        if let GridContent::Letters(letters) = &self.of {
            rules.extend(letters.implied(&self.volume()));
        }
        rules
    }

    fn volume(&self) -> Expr {
        self.sides[0].expr.with(Op::Multiply, &self.sides[1].expr)
    }

    fn read(&self, cursor: &mut Cursor, env: &Env) -> Result<Value, Diagnostic> {
        let (height, width) = self.size(env).map_err(|fault| cursor.here(fault))?;
        let mut cells = Vec::new();
        for _ in 0..height {
            if matches!(self.of, GridContent::Numbers(_)) {
                cursor.integers(width, &mut cells)?;
            } else if width > 0 {
                let row = cursor.word("a row")?;
                if row.len() != width {
                    return Err(cursor.bad_word(&format!(
                        "has a row of {} characters where {width} are needed",
                        row.len()
                    )));
                }
                cells.extend(row.iter().map(|&letter| i64::from(letter)));
            }
            cursor.end_line()?;
        }
        Ok(Value::Grid(Box::new(Cells {
            height,
            width,
            cells,
        })))
    }

    fn write(&self, value: &Value, out: &mut Writer) {
        let Cells {
            height,
            width,
            cells,
        } = value.grid();
        for row in 0..*height {
            let row = &cells[row * width..][..*width];
            match self.of {
                GridContent::Numbers(_) => out.numbers(row),
                GridContent::Letters(_) => {
                    let word: Vec<_> = row.iter().map(|&letter| letter as u8).collect();
                    out.word(&word);
                }
            }
            out.end_line();
        }
    }

    fn check(&self, value: &Value, env: &Env, _: &Solver) -> Result<(), Fault> {
        let Cells {
            height,
            width,
            cells,
        } = value.grid();
        self.sides[0].check(*height, "rows", &env.numbers)?;
        self.sides[1].check(*width, "columns", &env.numbers)?;
        match &self.of {
            GridContent::Numbers(range) => range.check_all(cells, &env.numbers),
            GridContent::Letters(letters) => {
                letters.check(cells.iter().map(|&letter| letter as u8), *width, env)?;
                self.fixed.check(value.grid(), env)
            }
        }
    }

    fn has_shape(&self, value: &Value, shape: Shape, _: &Env) -> bool {
        let Cells { width, cells, .. } = value.grid();
        match &self.of {
            GridContent::Letters(letters) => {
                let cells = cells.iter().map(|&letter| letter as u8);
                letters.follows_pattern(cells, |cell| colour(shape, *width, cell))
            }
            // The second cell in reading order has the second colour, even in a single column.
            GridContent::Numbers(_) => {
                (0..cells.len()).all(|cell| cells[cell] == cells[colour(shape, *width, cell)])
            }
        }
    }

    fn sample(&self, draw: &mut Draw) -> Result<Value, SampleError> {
        let (height, width) = self.size(draw.env)?;
        let count = height * width;
        let shape = if count > 0 { draw.shape } else { None };
        match &self.of {
            GridContent::Numbers(range) => {
                let allowed = range.set(&draw.env.numbers);
                let cells = match shape {
                    None => draw.members(&allowed, count)?,
                    Some(shape) => coloured(shape, width, count, random_pair(&allowed, draw)?),
                };
                Ok(grid_value(height, width, cells))
            }
            GridContent::Letters(letters) => {
                let mut cells = match shape {
                    None => letters.random(count, draw)?,
                    Some(Shape::Equal) => letters.random(1, draw)?.repeat(count),
                    Some(shape) => coloured(shape, width, count, letters.random_pair(draw)),
                };
                letters.insert_counted(&mut cells, draw);
                let mut value = grid_value(height, width, cells);
                if self.needs_completing() {
                    self.complete(
                        &mut value,
                        letters.cells_from_anywhere(count, draw.rng),
                        draw.env,
                    );
                    // The fixed cells may contradict each other, or leave too little room.
                    self.check(&value, draw.env, draw.solver)?;
                }
                Ok(value)
            }
        }
    }

    fn mend(&self, value: &mut Value, env: &Env) {
        if self.needs_completing() {
            let count = value.grid().cells.len();
            self.complete(value, (0..count).rev(), env);
        }
    }

    fn factors(&self, known: &[Interval]) -> Vec<Factor> {
        let mut factors = match &self.of {
            GridContent::Letters(letters) => letters.fills(),
            GridContent::Numbers(range) => Factor::of_values(range.hull(known)),
        };
        factors.push(Factor::shape(Shape::Checkerboard).large());
        factors
    }

    fn candidates<'a>(&'a self, env: &Env) -> Result<Candidates<'a>, Fault> {
        let (height, width) = self.size(env)?;
        Ok(self.cell_candidates(height * width, env, move |cells| {
            grid_value(height, width, cells)
        }))
    }

    fn candidates_of_shape<'a>(&'a self, shape: Shape, env: &Env) -> Result<Candidates<'a>, Fault> {
        let (height, width) = self.size(env)?;
        let count = height * width;
        let has_counts =
            matches!(&self.of, GridContent::Letters(letters) if !letters.exactly.is_empty());
        if has_counts || count < 2 {
            return self.candidates(env);
        }
        let colours = if shape == Shape::Checkerboard { 2 } else { 1 };
        Ok(self.cell_candidates(colours, env, move |first| {
            let pair = [first[0], first[colours - 1]];
            grid_value(height, width, coloured(shape, width, count, pair))
        }))
    }

    /// A row with no cells still takes a line.
    fn element_count(&self, env: &Env) -> usize {
        let [height, width] = self.sides.each_ref().map(|side| {
            let length = side.expr.eval(&env.numbers).unwrap_or(i128::MAX);
            usize::try_from(length.max(0)).unwrap_or(usize::MAX)
        });
        height.saturating_mul(width.max(1))
    }

    fn describe(&self, symbol: &str, latex: &Latex) -> Vec<String> {
        let Self {
            sides: _,
            of,
            fixed,
        } = self;
        let mut lines = match of {
            GridContent::Letters(letters) => letters.describe(symbol, latex),
            GridContent::Numbers(range) => vec![latex.between(range, &format!("{symbol}_{{i,j}}"))],
        };
        lines.extend(fixed.describe(symbol, latex));
        lines
    }
}
