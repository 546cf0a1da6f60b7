//! `grid`: lines of characters, or of integers.

use super::letters::{self, Letters};
use super::prelude::*;
use crate::input::codec::value::Cells;

pub(super) static TYPE: Type = Type {
    name: "grid",
    fixed: &[],
    narrowable: &["of", "exactly"],
    needs: &["of"],
    shapes: &[Shape::Equal, Shape::Checkerboard],
    example: "{ grid: [n, m], of: \".#\" }",
    blank: || {
        Kind::Grid(Grid {
            sides: Default::default(),
            of: Content::Letters(Letters::default()),
        })
    },
};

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

impl Domain for Grid {
    fn set(&mut self, key: &str, value: &Node, scope: &Scope) -> Result<(), Diagnostic> {
        if key == "grid" {
            return Count::parse_sides(value, scope).map(|sides| self.sides = sides);
        }
        if matches!(&self.of, Content::Letters(it) if it.alphabet.is_empty())
            && letters::is_range(value.text()?)
        {
            self.of = Content::Numbers(Range::default());
        }
        match &mut self.of {
            Content::Letters(letters) => letters.set(key, value, scope),
            Content::Numbers(range) if key == "of" => range.narrow(key, value, scope),
            Content::Numbers(_) => Err(value.error("`exactly` is for a grid of characters")),
        }
    }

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

    fn describe(&self, symbol: &str, format: &Format) -> Vec<String> {
        match &self.of {
            Content::Letters(letters) => letters.describe(symbol, format),
            Content::Numbers(range) => vec![format.between(range, &format!("{symbol}_{{i,j}}"))],
        }
    }
}
