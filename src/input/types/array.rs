//! `array`: integers on one line.

use crate::base::diagnostic::Diagnostic;
use crate::input::bounds::interval::Interval;
use crate::input::bounds::propagate::End;
use crate::input::domain::draw::{Draw, Stuck, distinct_numbers};
use crate::input::domain::factor::Factor;
use crate::input::domain::interface::{Domain, Implied};
use crate::input::domain::latex::Latex;
use crate::input::domain::listing::Listing;
use crate::input::domain::options::{Declared, Schema, TypeOption, option_table};
use crate::input::domain::range::{Count, Range};
use crate::input::domain::shape::Shape;
use crate::input::expr::ast::{Expr, Op};
use crate::input::values::cursor::Cursor;
use crate::input::values::fault::Fault;
use crate::input::values::seen::first_repeat;
use crate::input::values::value::{Env, Value};
use crate::input::values::writer::Writer;
use crate::solver::Solver;

#[derive(Debug, Clone, Default)]
pub(crate) struct Array {
    pub length: Count,
    pub of: Range,
    pub distinct: bool,
    /// Each is at least the one before.
    pub sorted: bool,
}

impl Array {
    /// The end of `of` to which the shorthand `name` pins every element.
    pub fn shorthand_end(name: &str) -> Option<End> {
        match name {
            "all-min" => Some(End::Min),
            "all-max" => Some(End::Max),
            _ => None,
        }
    }
}

impl Declared for Array {
    const NAME: &str = "array";
    const EXAMPLE: &str = "{ array: n, of: 1..10^9 }";
    const SHAPES: &[Shape] = &[Shape::Equal, Shape::Rising, Shape::Falling, Shape::Zigzag];
    const SHORTHANDS: &[&str] = &["all-min", "all-max"];

    fn options() -> Vec<TypeOption<Self>> {
        option_table!(Array {
            length: [TypeOption::fixed(
                "array",
                Schema::LENGTH,
                |array: &mut Self, setting| setting.set_count(&mut array.length)
            )],
            of: [
                TypeOption::narrowable("of", Schema::OF, |array: &mut Self, setting| setting
                    .narrow_range(&mut array.of))
                .required()
            ],
            distinct: [TypeOption::narrowable(
                "distinct",
                Schema::DISTINCT,
                |array: &mut Self, setting| setting.set_restriction(&mut array.distinct)
            )],
            sorted: [TypeOption::narrowable(
                "sorted",
                Schema::Flag("Each is at least the one before"),
                |array: &mut Self, setting| setting.set_restriction(&mut array.sorted)
            )],
        })
    }
}

impl Domain for Array {
    fn clash(&self, shape: Option<Shape>) -> Option<String> {
        let option = match shape? {
            Shape::Equal if self.distinct => "distinct",
            Shape::Falling | Shape::Zigzag if self.sorted => "sorted",
            _ => return None,
        };
        Some(format!(
            "`shape: {}` clashes with `{option}: true`",
            shape?.name()
        ))
    }

    fn implied(&self, _: Option<Shape>) -> Vec<Implied> {
        let [lo, hi] = [End::Min, End::Max].map(|end| self.of.end(end).unwrap_or_default());
        let values = hi.with(Op::Subtract, lo).with(Op::Add, 1).with(Op::Max, 0);
        let room = (
            self.length.expr.at_most(values),
            "`distinct: true` needs as many values in `of` as the length",
        );
        self.distinct.then_some(room).into_iter().collect()
    }

    fn volume(&self) -> Expr {
        self.length.expr.clone()
    }

    fn read(&self, cursor: &mut Cursor, env: &Env) -> Result<Value, Diagnostic> {
        let mut numbers = Vec::new();
        if self.length.measured {
            while !cursor.at_line_end() {
                numbers.push(cursor.integer()?);
            }
        } else {
            cursor.integers(
                self.length
                    .get(&env.numbers)
                    .map_err(|fault| cursor.here(fault))?,
                &mut numbers,
            )?;
        }
        Ok(Value::Numbers(numbers))
    }

    fn write(&self, value: &Value, out: &mut Writer) {
        out.numbers(value.numbers());
    }

    fn check(&self, value: &Value, env: &Env, _: &Solver) -> Result<(), Fault> {
        let numbers = value.numbers();
        self.length.check(numbers.len(), "elements", &env.numbers)?;
        self.of.check_all(numbers, &env.numbers)?;
        if let Some(at) = self
            .sorted
            .then(|| numbers.windows(2).position(|pair| pair[0] > pair[1]))
            .flatten()
        {
            return Err(Fault::at(
                at + 1,
                format!(
                    "has {} after {}, which breaks `sorted: true`",
                    numbers[at + 1],
                    numbers[at]
                ),
            ));
        }
        match self
            .distinct
            .then(|| first_repeat(numbers.iter().map(|&number| number as u64)))
            .flatten()
        {
            Some(at) => Err(Fault::at(
                at,
                format!("repeats {}, which breaks `distinct: true`", numbers[at]),
            )),
            None => Ok(()),
        }
    }

    fn has_shape(&self, value: &Value, shape: Shape, _: &Env) -> bool {
        value
            .numbers()
            .windows(2)
            .enumerate()
            .all(|(at, pair)| match shape {
                Shape::Equal => pair[0] == pair[1],
                Shape::Rising => pair[0] <= pair[1],
                Shape::Zigzag if at % 2 == 0 => pair[0] <= pair[1],
                _ => pair[0] >= pair[1],
            })
    }

    fn sample(&self, draw: &mut Draw) -> Result<Value, Stuck> {
        let (length, allowed) = (
            self.length.get(&draw.env.numbers)?,
            self.of.interval(&draw.env.numbers),
        );
        let mut numbers = match draw.shape {
            _ if length == 0 => Vec::new(),
            _ if self.distinct => {
                distinct_numbers(draw.window(allowed, length, true)?, length, draw.rng)
            }
            Some(Shape::Equal) => draw.numbers(allowed, 1)?.repeat(length),
            _ => draw.numbers(allowed, length)?,
        };
        if self.sorted || draw.shape.is_some() {
            numbers.sort_unstable();
        }
        match draw.shape {
            Some(Shape::Falling) => numbers.reverse(),
            Some(Shape::Zigzag) => {
                numbers = (0..length)
                    .map(|at| {
                        numbers[if at % 2 == 0 {
                            at / 2
                        } else {
                            length - 1 - at / 2
                        }]
                    })
                    .collect();
            }
            _ => {}
        }
        Ok(Value::Numbers(numbers))
    }

    fn factors(&self, known: &[Interval]) -> Vec<Factor> {
        let [equal, rising, falling, zigzag] =
            [Shape::Equal, Shape::Rising, Shape::Falling, Shape::Zigzag].map(Factor::shape);
        Factor::of_values(self.of.hull(known))
            .into_iter()
            .chain([equal, rising.large(), falling.large(), zigzag])
            .collect()
    }

    fn listing<'a>(&'a self, env: &Env) -> Result<Listing<'a>, Fault> {
        let length = self.length.get(&env.numbers)?;
        Ok(Listing::numbers(
            self.of.interval(&env.numbers),
            length,
            |numbers| Some(Value::Numbers(numbers)),
        ))
    }

    fn describe(&self, symbol: &str, latex: &Latex) -> Vec<String> {
        let order = match (self.sorted, self.distinct) {
            (true, true) => Some(format!("${symbol}$ is strictly increasing")),
            (true, false) => Some(format!("${symbol}$ never decreases")),
            (false, true) => Some(format!("The elements of ${symbol}$ are distinct")),
            (false, false) => None,
        };
        std::iter::once(latex.between(&self.of, &format!("{symbol}_i")))
            .chain(order)
            .collect()
    }
}
