//! `permutation`: each of N consecutive integers once, on one line.

use super::prelude::*;

pub(super) static TYPE: Type = Type {
    name: "permutation",
    fixed: &["base"],
    narrowable: &[],
    needs: &[],
    shapes: &[Shape::Identity, Shape::Reverse, Shape::Cycle],
    example: "{ permutation: n }",
    blank: || {
        Kind::Permutation(Permutation {
            length: Count::default(),
            base: 1,
        })
    },
};

#[derive(Debug, Clone)]
pub(crate) struct Permutation {
    pub length: Count,
    pub base: i64,
}

impl Domain for Permutation {
    fn set(&mut self, key: &str, value: &Node, scope: &Scope) -> Result<(), Diagnostic> {
        match key {
            "base" => self.base = super::parse_base(value)?,
            _ => self.length = Count::parse(value, scope)?,
        }
        Ok(())
    }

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
        TYPE.shapes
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

    fn describe(&self, symbol: &str, format: &Format) -> Vec<String> {
        let last = format.latex(&super::last_label(&self.length.expr, self.base));
        vec![format!(
            r"${symbol}$ is a permutation of ${}, \ldots, {last}$",
            self.base
        )]
    }
}
