//! `grid`: lines of characters, or of integers.

use super::letters::{self, Letters};
use crate::base::diagnostic::Diagnostic;
use crate::input::bounds::interval::Interval;
use crate::input::domain::draw::{Draw, Stuck};
use crate::input::domain::factor::Factor;
use crate::input::domain::interface::{Domain, Implied};
use crate::input::domain::latex::Latex;
use crate::input::domain::listing::Listing;
use crate::input::domain::options::{Declared, Schema, Setting, TypeOption, option_table};
use crate::input::domain::range::{Count, Range};
use crate::input::domain::shape::Shape;
use crate::input::expr::ast::{Condition, Expr, Op};
use crate::input::values::cursor::Cursor;
use crate::input::values::fault::Fault;
use crate::input::values::value::{Cells, Env, Value};
use crate::input::values::writer::Writer;
use crate::solver::Solver;

#[derive(Debug, Clone)]
pub(crate) struct Grid {
    /// The height and the width.
    pub sides: [Count; 2],
    pub of: Content,
}

#[derive(Debug, Clone)]
pub(crate) enum Content {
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
        let is_first = matches!(&self.of, Content::Letters(letters) if letters.alphabet.is_empty());
        if is_first && letters::is_range(setting.value.text()?) {
            self.of = Content::Numbers(Range::default());
        }
        match &mut self.of {
            Content::Letters(letters) => letters.narrow_alphabet(setting),
            Content::Numbers(range) => setting.narrow_range(range),
        }
    }

    fn add_counts(&mut self, setting: &Setting) -> Result<(), Diagnostic> {
        match &mut self.of {
            Content::Letters(letters) => letters.add_counts(setting),
            Content::Numbers(_) => {
                Err(setting.value.error("`exactly` is for a grid of characters"))
            }
        }
    }

    fn size(&self, env: &Env) -> Result<(usize, usize), Fault> {
        Ok((
            self.sides[0].get(&env.numbers)?,
            self.sides[1].get(&env.numbers)?,
        ))
    }
}

fn value(height: usize, width: usize, cells: impl IntoIterator<Item = impl Into<i64>>) -> Value {
    Value::Grid(Box::new(Cells {
        height,
        width,
        cells: cells.into_iter().map(Into::into).collect(),
    }))
}

/// The colour of the cell `at`, where equal colours hold equal values.
fn colour(shape: Shape, width: usize, at: usize) -> usize {
    if shape == Shape::Checkerboard {
        (at / width + at % width) % 2
    } else {
        0
    }
}

impl Default for Grid {
    fn default() -> Self {
        Self {
            sides: Default::default(),
            of: Content::Letters(Letters::default()),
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
                TypeOption::narrowable("exactly", Schema::EXACTLY, Self::add_counts)
            ],
        })
    }
}

impl Domain for Grid {
    fn implied(&self, _: Option<Shape>) -> Vec<Implied> {
        if let Content::Letters(letters) = &self.of {
            letters.implied(&self.volume())
        } else {
            Vec::new()
        }
    }

    fn volume(&self) -> Expr {
        self.sides[0].expr.with(Op::Multiply, &self.sides[1].expr)
    }

    fn read(&self, cursor: &mut Cursor, env: &Env) -> Result<Value, Diagnostic> {
        let (height, width) = self.size(env).map_err(|fault| cursor.here(fault))?;
        let mut cells = Vec::new();
        for _ in 0..height {
            if matches!(self.of, Content::Numbers(_)) {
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
        for row in (0..*height).map(|row| &cells[row * width..][..*width]) {
            match self.of {
                Content::Numbers(_) => out.numbers(row),
                Content::Letters(_) => {
                    out.word(&row.iter().map(|&letter| letter as u8).collect::<Vec<_>>())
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
            Content::Numbers(range) => range.check_all(cells, &env.numbers),
            Content::Letters(letters) => {
                letters.check(cells.iter().map(|&letter| letter as u8), *width, env)
            }
        }
    }

    fn has_shape(&self, value: &Value, shape: Shape, _: &Env) -> bool {
        let Cells { width, cells, .. } = value.grid();
        match &self.of {
            Content::Letters(letters) => letters.follows(cells.iter().map(|&it| it as u8), |at| {
                colour(shape, *width, at)
            }),
            // The second cell in reading order has the second colour, even in a single column.
            Content::Numbers(_) => {
                (0..cells.len()).all(|at| cells[at] == cells[colour(shape, *width, at)])
            }
        }
    }

    fn sample(&self, draw: &mut Draw) -> Result<Value, Stuck> {
        let (height, width) = self.size(draw.env)?;
        let count = height * width;
        let colours = |shape| (0..count).map(move |at| colour(shape, width, at));
        match (&self.of, draw.shape.filter(|_| count > 0)) {
            (Content::Numbers(range), None) => Ok(value(
                height,
                width,
                draw.numbers(range.interval(&draw.env.numbers), count)?,
            )),
            (Content::Numbers(range), Some(shape)) => {
                let allowed = range.interval(&draw.env.numbers);
                let mut pair = draw.numbers(allowed, 2)?;
                if pair[0] == pair[1] {
                    pair[1] = if allowed.lo == pair[0].into() {
                        allowed.hi
                    } else {
                        allowed.lo
                    } as i64;
                }
                Ok(value(
                    height,
                    width,
                    colours(shape).map(|colour| pair[colour]),
                ))
            }
            (Content::Letters(letters), shape) => {
                let mut cells = match shape {
                    None => letters.random(count, draw)?,
                    Some(Shape::Equal) => letters.random(1, draw)?.repeat(count),
                    Some(shape) => {
                        let pair = letters.pair(draw);
                        colours(shape).map(|colour| pair[colour]).collect()
                    }
                };
                letters.scatter(&mut cells, draw);
                Ok(value(height, width, cells))
            }
        }
    }

    fn factors(&self, known: &[Interval]) -> Vec<Factor> {
        let fills = match &self.of {
            Content::Letters(letters) => letters.fills(),
            Content::Numbers(range) => Factor::of_values(range.hull(known)),
        };
        fills
            .into_iter()
            .chain([Factor::shape(Shape::Checkerboard).large()])
            .collect()
    }

    fn listing<'a>(&'a self, env: &Env) -> Result<Listing<'a>, Fault> {
        let (height, width) = self.size(env)?;
        Ok(match &self.of {
            Content::Letters(letters) => {
                letters.listing(height * width, move |cells| value(height, width, cells))
            }
            Content::Numbers(range) => {
                Listing::numbers(range.interval(&env.numbers), height * width, move |cells| {
                    Some(value(height, width, cells))
                })
            }
        })
    }

    fn describe(&self, symbol: &str, latex: &Latex) -> Vec<String> {
        match &self.of {
            Content::Letters(letters) => letters.describe(symbol, latex),
            Content::Numbers(range) => vec![latex.between(range, &format!("{symbol}_{{i,j}}"))],
        }
    }
}
