//! `permutation`: each of N consecutive integers once, on one line.

use crate::base::diagnostic::Diagnostic;
use crate::input::bounds::interval::Interval;
use crate::input::domain::candidates::Candidates;
use crate::input::domain::draw::{Draw, Pick, SampleError};
use crate::input::domain::factor::Factor;
use crate::input::domain::interface::Domain;
use crate::input::domain::latex::Latex;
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
        let length = self.length.get(&env.numbers);
        let length = length.map_err(|fault| cursor.here(fault))?;
        let mut numbers = Vec::new();
        cursor.integers(length, &mut numbers)?;
        Ok(Value::Numbers(numbers))
    }

    fn write(&self, value: &Value, out: &mut Writer) {
        out.numbers(value.numbers());
    }

    fn check(&self, value: &Value, env: &Env, _: &Solver) -> Result<(), Fault> {
        let numbers = value.numbers();
        self.length.check(numbers.len(), "elements", &env.numbers)?;
        let mut seen = vec![false; numbers.len()];
        for (index, &number) in numbers.iter().enumerate() {
            let offset = usize::try_from(number.saturating_sub(self.base)).ok();
            let verb = match offset.and_then(|offset| seen.get_mut(offset)) {
                None => "holds",
                Some(true) => "repeats",
                Some(seen) => {
                    *seen = true;
                    continue;
                }
            };
            let first = self.base;
            let last = first + numbers.len() as i64 - 1;
            let complaint = format!("{verb} {number}, but is a `permutation` of {first}..{last}");
            return Err(Fault::at(index, complaint));
        }
        Ok(())
    }

    fn has_shape(&self, value: &Value, shape: Shape, _: &Env) -> bool {
        let numbers = value.numbers();
        if shape == Shape::Identity {
            numbers.is_sorted()
        } else if shape == Shape::Reverse {
            numbers.iter().rev().is_sorted()
        } else {
            is_one_cycle(numbers, self.base)
        }
    }

    fn sample(&self, draw: &mut Draw) -> Result<Value, SampleError> {
        let length = self.length.get(&draw.env.numbers)?;
        let mut numbers: Vec<_> = (self.base..).take(length).collect();
        match (draw.shape, draw.pick) {
            (Some(Shape::Identity), _) | (None, Pick::Min) => {}
            (Some(Shape::Reverse), _) | (None, Pick::Max) => numbers.reverse(),
            // This is Sattolo's shuffle, which leaves one cycle.
            (Some(_), _) => {
                for last in (1..length).rev() {
                    numbers.swap(last, draw.rng.index(last));
                }
            }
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

    fn candidates<'a>(&'a self, env: &Env) -> Result<Candidates<'a>, Fault> {
        let length = self.length.get(&env.numbers)?;
        Ok(Candidates::orders(length, |order| {
            let numbers = order.into_iter().map(|index| self.base + i64::from(index));
            Some(Value::Numbers(numbers.collect()))
        }))
    }

    fn candidates_of_shape<'a>(&'a self, shape: Shape, env: &Env) -> Result<Candidates<'a>, Fault> {
        if shape != Shape::Identity && shape != Shape::Reverse {
            return self.candidates(env);
        }
        let length = self.length.get(&env.numbers)?;
        let mut numbers: Vec<_> = (self.base..).take(length).collect();
        if shape == Shape::Reverse {
            numbers.reverse();
        }
        Ok(Candidates::new(Vec::new(), move |_| {
            Some(Value::Numbers(numbers.clone()))
        }))
    }

    fn describe(&self, symbol: &str, latex: &Latex) -> Vec<String> {
        let it = latex.subject(symbol);
        let Self { length, base } = self;
        let last = latex.expr(&last_label(&length.expr, *base));
        vec![latex.say(
            format!(r"{it} is a permutation of ${base}, \ldots, {last}$"),
            format!(r"{it} 是 ${base}, \ldots, {last}$ 的一个排列"),
        )]
    }
}

/// `numbers` is a permutation that starts at `base`.
fn is_one_cycle(numbers: &[i64], base: i64) -> bool {
    let Some(mut number) = numbers.first().copied() else {
        return true;
    };
    let mut cycle_length = 1;
    while number != base {
        number = numbers[(number - base) as usize];
        cycle_length += 1;
    }
    cycle_length == numbers.len()
}
