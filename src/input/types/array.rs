//! `array`: integers on one line.

use crate::base::diagnostic::Diagnostic;
use crate::input::bounds::interval::Interval;
use crate::input::bounds::propagate::End;
use crate::input::domain::candidates::Candidates;
use crate::input::domain::digits::Restriction;
use crate::input::domain::draw::{Draw, SampleError, distinct_numbers};
use crate::input::domain::factor::Factor;
use crate::input::domain::interface::{Domain, Implied};
use crate::input::domain::latex::Latex;
use crate::input::domain::options::{Declared, Schema, TypeOption, option_table};
use crate::input::domain::range::{Count, Range};
use crate::input::domain::shape::Shape;
use crate::input::expr::ast::Expr;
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

impl Array {
    /// The arrays that never fall, or those that never rise.
    fn ordered_candidates(&self, rises: bool, env: &Env) -> Result<Candidates<'_>, Fault> {
        let length = self.length.get(&env.numbers)?;
        let members = self.of.set(&env.numbers);
        let mut allowed = members.ranks();
        // Distinct numbers are listed as numbers that may be equal, with a step added between them.
        let step = i64::from(self.distinct);
        allowed.hi -= i128::from(step) * length.saturating_sub(1) as i128;
        let all = Candidates::numbers(allowed, length, move |mut numbers| {
            for (index, number) in numbers.iter_mut().enumerate() {
                let smaller = if rises { index } else { length - 1 - index };
                *number += step * smaller as i64;
            }
            members.unrank(&mut numbers);
            Some(Value::Numbers(numbers))
        });
        let order = if rises {
            Restriction::Rising
        } else {
            Restriction::Falling
        };
        Ok(all.restricted(length, order))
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
                Schema::SORTED,
                |array: &mut Self, setting| setting.set_restriction(&mut array.sorted)
            )],
        })
    }
}

impl Domain for Array {
    fn clash(&self, shape: Option<Shape>) -> Option<String> {
        let shape = shape?;
        let option = if self.distinct && shape == Shape::Equal {
            "distinct"
        } else if self.sorted && matches!(shape, Shape::Falling | Shape::Zigzag) {
            "sorted"
        } else {
            return None;
        };
        Some(format!(
            "`shape: {}` clashes with `{option}: true`",
            shape.name()
        ))
    }

    fn implied(&self, _: Option<Shape>) -> Vec<Implied> {
        if !self.distinct {
            return Vec::new();
        }
        let values = self.of.count();
        let why = "`distinct: true` needs as many values in `of` as the length";
        vec![(self.length.expr.at_most(values), why)]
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
            let length = self.length.get(&env.numbers);
            let length = length.map_err(|fault| cursor.here(fault))?;
            cursor.integers(length, &mut numbers)?;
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
        if self.sorted
            && let Some(index) = numbers.windows(2).position(|pair| pair[0] > pair[1])
        {
            let complaint = format!(
                "has {} after {}, which breaks `sorted: true`",
                numbers[index + 1],
                numbers[index]
            );
            return Err(Fault::at(index + 1, complaint));
        }
        if self.distinct
            && let Some(index) = first_repeat(numbers.iter().map(|&number| number as u64))
        {
            let complaint = format!("repeats {}, which breaks `distinct: true`", numbers[index]);
            return Err(Fault::at(index, complaint));
        }
        Ok(())
    }

    fn has_shape(&self, value: &Value, shape: Shape, _: &Env) -> bool {
        let mut pairs = value.numbers().windows(2);
        if shape == Shape::Equal {
            return pairs.all(|pair| pair[0] == pair[1]);
        }
        pairs.enumerate().all(|(index, pair)| {
            let rises = shape == Shape::Rising || (shape == Shape::Zigzag && index % 2 == 0);
            if rises {
                pair[0] <= pair[1]
            } else {
                pair[0] >= pair[1]
            }
        })
    }

    fn sample(&self, draw: &mut Draw) -> Result<Value, SampleError> {
        let length = self.length.get(&draw.env.numbers)?;
        let allowed = self.of.set(&draw.env.numbers);
        let mut numbers = if length == 0 {
            Vec::new()
        } else if self.distinct {
            let window = draw.window(allowed.ranks(), length, true)?;
            let mut ranks = distinct_numbers(window, length, draw.rng);
            allowed.unrank(&mut ranks);
            ranks
        } else if draw.shape == Some(Shape::Equal) {
            draw.members(&allowed, 1)?.repeat(length)
        } else {
            draw.members(&allowed, length)?
        };
        if self.sorted || draw.shape.is_some() {
            numbers.sort_unstable();
        }
        Ok(Value::Numbers(arranged(numbers, draw.shape)))
    }

    fn factors(&self, known: &[Interval]) -> Vec<Factor> {
        let mut factors = Factor::of_values(self.of.hull(known));
        factors.extend([
            Factor::shape(Shape::Equal),
            Factor::shape(Shape::Rising).large(),
            Factor::shape(Shape::Falling).large(),
            Factor::shape(Shape::Zigzag),
        ]);
        factors
    }

    fn candidates<'a>(&'a self, env: &Env) -> Result<Candidates<'a>, Fault> {
        if self.sorted {
            return self.ordered_candidates(true, env);
        }
        let length = self.length.get(&env.numbers)?;
        let allowed = self.of.set(&env.numbers);
        let all = Candidates::members(allowed, length, |numbers| Some(Value::Numbers(numbers)));
        if self.distinct {
            return Ok(all.restricted(length, Restriction::Distinct));
        }
        Ok(all)
    }

    fn candidates_of_shape<'a>(&'a self, shape: Shape, env: &Env) -> Result<Candidates<'a>, Fault> {
        let length = self.length.get(&env.numbers)?;
        if shape == Shape::Equal {
            let allowed = self.of.set(&env.numbers);
            Ok(Candidates::members(allowed, length.min(1), move |first| {
                Some(Value::Numbers(first.repeat(length)))
            }))
        } else if shape == Shape::Rising || shape == Shape::Falling {
            self.ordered_candidates(shape == Shape::Rising, env)
        } else if shape == Shape::Zigzag && !self.distinct {
            let all = self.candidates(env)?;
            Ok(all.restricted(length, Restriction::Zigzag))
        } else {
            self.candidates(env)
        }
    }

    fn describe(&self, symbol: &str, latex: &Latex) -> Vec<String> {
        let it = latex.subject(symbol);
        let Self {
            length: _,
            of,
            distinct,
            sorted,
        } = self;
        let mut lines = vec![latex.between(of, &format!("{symbol}_i"))];
        match (sorted, distinct) {
            (true, true) => lines.push(latex.say(
                format!("{it} is strictly increasing"),
                format!("{it} 严格递增"),
            )),
            (true, false) => {
                lines.push(latex.say(format!("{it} never decreases"), format!("{it} 单调不降")));
            }
            (false, true) => lines.push(latex.say(
                format!("The elements of {it} are distinct"),
                format!("{it} 的元素互不相同"),
            )),
            (false, false) => {}
        }
        lines
    }
}

/// Puts the `sorted` numbers in the order of `shape`.
pub(super) fn arranged(mut sorted: Vec<i64>, shape: Option<Shape>) -> Vec<i64> {
    match shape {
        Some(Shape::Falling) => sorted.reverse(),
        Some(Shape::Zigzag) => return zigzag(&sorted),
        _ => {}
    }
    sorted
}

/// Takes the `sorted` numbers from the low end and the high end in turn.
fn zigzag(sorted: &[i64]) -> Vec<i64> {
    let mut numbers = Vec::with_capacity(sorted.len());
    for index in 0..sorted.len() {
        let taken = index / 2;
        let source = if index % 2 == 0 {
            taken
        } else {
            sorted.len() - 1 - taken
        };
        numbers.push(sorted[source]);
    }
    numbers
}
