//! `array`: integers on one line.

use super::prelude::*;
use crate::input::generate::draw::distinct_numbers;
use crate::input::generate::seen::first_repeat;

pub(super) static TYPE: Type = Type {
    name: "array",
    fixed: &[],
    narrowable: &["of", "distinct", "sorted"],
    needs: &["of"],
    shapes: &[Shape::Equal, Shape::Rising, Shape::Falling, Shape::Zigzag],
    example: "{ array: n, of: 1..10^9 }",
    blank: || Kind::Array(Array::default()),
};

#[derive(Debug, Clone, Default)]
pub(crate) struct Array {
    pub length: Count,
    pub of: Range,
    pub distinct: bool,
    /// Each is at least the one before.
    pub sorted: bool,
}

impl Domain for Array {
    fn set(&mut self, key: &str, value: &Node, scope: &Scope) -> Result<(), Diagnostic> {
        match key {
            "array" => self.length = Count::parse(value, scope)?,
            "of" => self.of.narrow(key, value, scope)?,
            "distinct" => self.distinct = value.flag()?,
            _ => self.sorted = value.flag()?,
        }
        Ok(())
    }

    fn clash(&self, shape: Option<Shape>, _: &Format) -> Option<String> {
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

    fn describe(&self, symbol: &str, format: &Format) -> Vec<String> {
        let order = match (self.sorted, self.distinct) {
            (true, true) => Some(format!("${symbol}$ is strictly increasing")),
            (true, false) => Some(format!("${symbol}$ never decreases")),
            (false, true) => Some(format!("The elements of ${symbol}$ are distinct")),
            (false, false) => None,
        };
        std::iter::once(format.between(&self.of, &format!("{symbol}_i")))
            .chain(order)
            .collect()
    }
}
