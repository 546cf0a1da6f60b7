//! `permutation`: each of N consecutive integers once, on one line.

use crate::base::diagnostic::Diagnostic;
use crate::input::bounds::interval::Interval;
use crate::input::domain::draw::{Draw, Pick, Stuck};
use crate::input::domain::factor::Factor;
use crate::input::domain::interface::Domain;
use crate::input::domain::latex::Latex;
use crate::input::domain::listing::Listing;
use crate::input::domain::options::{Declared, Schema, TypeOption, option_table};
use crate::input::domain::range::{Count, last_label};
use crate::input::domain::shape::Shape;
use crate::input::expr::ast::Expr;
use crate::input::values::cursor::Cursor;
use crate::input::values::fault::Fault;
use crate::input::values::value::{Env, Value};
use crate::input::values::writer::Writer;
use crate::solver::Solver;

#[derive(Debug, Clone)]
pub(crate) struct Permutation {
    pub length: Count,
    pub base: i64,
}

impl Default for Permutation {
    fn default() -> Self {
        Self {
            length: Count::default(),
            base: 1,
        }
    }
}

impl Declared for Permutation {
    const NAME: &str = "permutation";
    const EXAMPLE: &str = "{ permutation: n }";
    const SHAPES: &[Shape] = &[Shape::Identity, Shape::Reverse, Shape::Cycle];

    fn options() -> Vec<TypeOption<Self>> {
        option_table!(Permutation {
            length: [TypeOption::fixed(
                "permutation",
                Schema::Scalar("The length"),
                |permutation: &mut Self, setting| setting.set_count(&mut permutation.length)
            )],
            base: [TypeOption::fixed(
                "base",
                Schema::BASE,
                |permutation: &mut Self, setting| setting.set_base(&mut permutation.base)
            )],
        })
    }
}

impl Domain for Permutation {
    fn volume(&self) -> Expr {
        self.length.expr.clone()
    }

    fn read(&self, cursor: &mut Cursor, env: &Env) -> Result<Value, Diagnostic> {
        let (length, mut numbers) = (
            self.length
                .get(&env.numbers)
                .map_err(|fault| cursor.here(fault))?,
            Vec::new(),
        );
        cursor
            .integers(length, &mut numbers)
            .map(|()| Value::Numbers(numbers))
    }

    fn write(&self, value: &Value, out: &mut Writer) {
        out.numbers(value.numbers());
    }

    fn check(&self, value: &Value, env: &Env, _: &Solver) -> Result<(), Fault> {
        self.length
            .check(value.length(), "elements", &env.numbers)?;
        let mut seen = vec![false; value.length()];
        for (at, &number) in value.numbers().iter().enumerate() {
            let verb = match usize::try_from(number.saturating_sub(self.base))
                .ok()
                .and_then(|index| seen.get_mut(index))
            {
                None => "holds",
                Some(true) => "repeats",
                Some(seen) => {
                    *seen = true;
                    continue;
                }
            };
            let last = self.base + value.length() as i64 - 1;
            return Err(Fault::at(
                at,
                format!(
                    "{verb} {number}, but is a `permutation` of {}..{last}",
                    self.base
                ),
            ));
        }
        Ok(())
    }

    fn has_shape(&self, value: &Value, shape: Shape, _: &Env) -> bool {
        let numbers = value.numbers();
        match shape {
            Shape::Identity => numbers.is_sorted(),
            Shape::Reverse => numbers.iter().rev().is_sorted(),
            _ => {
                let orbit = std::iter::successors(numbers.first(), |&&number| {
                    numbers.get((number - self.base) as usize)
                });
                orbit.take_while(|&&number| number != self.base).count() + 1 >= numbers.len()
            }
        }
    }

    fn sample(&self, draw: &mut Draw) -> Result<Value, Stuck> {
        let mut numbers: Vec<_> = (self.base..)
            .take(self.length.get(&draw.env.numbers)?)
            .collect();
        match (draw.shape, draw.pick) {
            (Some(Shape::Identity), _) | (None, Pick::Min) => {}
            (Some(Shape::Reverse), _) | (None, Pick::Max) => numbers.reverse(),
            // A shuffle in which nothing may stay in its place leaves one cycle.
            (Some(_), _) => (1..numbers.len())
                .rev()
                .for_each(|last| numbers.swap(last, draw.rng.index(last))),
            (None, _) => draw.rng.shuffle(&mut numbers),
        }
        Ok(Value::Numbers(numbers))
    }

    fn factors(&self, _: &[Interval]) -> Vec<Factor> {
        Self::SHAPES
            .iter()
            .map(|&shape| Factor::shape(shape).large())
            .collect()
    }

    fn listing<'a>(&'a self, env: &Env) -> Result<Listing<'a>, Fault> {
        let based = |order: Vec<u32>| {
            Some(Value::Numbers(
                order
                    .into_iter()
                    .map(|index| self.base + i64::from(index))
                    .collect(),
            ))
        };
        Ok(Listing::orders(self.length.get(&env.numbers)?, based))
    }

    fn describe(&self, symbol: &str, latex: &Latex) -> Vec<String> {
        let last = latex.expr(&last_label(&self.length.expr, self.base));
        vec![format!(
            r"${symbol}$ is a permutation of ${}, \ldots, {last}$",
            self.base
        )]
    }
}
