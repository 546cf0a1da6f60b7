//! `string`: one word.

use super::letters::Letters;
use crate::base::diagnostic::Diagnostic;
use crate::input::bounds::interval::Interval;
use crate::input::domain::draw::{Draw, Stuck, log_uniform};
use crate::input::domain::factor::Factor;
use crate::input::domain::interface::{Domain, Implied};
use crate::input::domain::latex::Latex;
use crate::input::domain::listing::Listing;
use crate::input::domain::options::{Declared, Schema, TypeOption, option_table};
use crate::input::domain::range::Count;
use crate::input::domain::shape::Shape;
use crate::input::expr::ast::Expr;
use crate::input::values::cursor::Cursor;
use crate::input::values::fault::Fault;
use crate::input::values::value::{Env, Value};
use crate::input::values::writer::Writer;
use crate::solver::Solver;

#[derive(Debug, Clone, Default)]
pub(crate) struct Text {
    pub length: Count,
    pub letters: Letters,
}

/// The shortest shift under which `text` matches itself.
fn period(text: &[u8]) -> usize {
    let mut borders = vec![0; text.len() + 1];
    for at in 1..text.len() {
        let mut border = borders[at];
        while border > 0 && text[border] != text[at] {
            border = borders[border];
        }
        borders[at + 1] = border + usize::from(text[border] == text[at]);
    }
    text.len() - borders[text.len()]
}

impl Declared for Text {
    const NAME: &str = "string";
    const EXAMPLE: &str = "{ string: 1..10^6, of: a-z }";
    const SHAPES: &[Shape] = &[
        Shape::OneLetter,
        Shape::Alternating,
        Shape::Palindrome,
        Shape::Periodic,
    ];

    fn options() -> Vec<TypeOption<Self>> {
        option_table!(Text {
            length: [TypeOption::fixed(
                "string",
                Schema::LENGTH,
                |text: &mut Self, setting| setting.set_count(&mut text.length)
            )],
            letters: [
                TypeOption::narrowable("of", Schema::OF, |text: &mut Self, setting| text
                    .letters
                    .narrow_alphabet(setting))
                .required(),
                TypeOption::narrowable("exactly", Schema::EXACTLY, |text: &mut Self, setting| text
                    .letters
                    .add_counts(setting))
            ],
        })
    }
}

impl Domain for Text {
    fn clash(&self, shape: Option<Shape>) -> Option<String> {
        let shape = shape.filter(|_| !self.letters.exactly.is_empty())?;
        Some(format!(
            "`shape: {}` cannot go with `exactly`",
            shape.name()
        ))
    }

    fn implied(&self, _: Option<Shape>) -> Vec<Implied> {
        self.letters.implied(&self.length.expr)
    }

    fn volume(&self) -> Expr {
        self.length.expr.clone()
    }

    fn read(&self, cursor: &mut Cursor, env: &Env) -> Result<Value, Diagnostic> {
        let is_empty = if self.length.measured {
            cursor.at_line_end()
        } else {
            self.length.get(&env.numbers) == Ok(0)
        };
        Ok(Value::Text(if is_empty {
            Vec::new()
        } else {
            cursor.word("a string")?.to_vec()
        }))
    }

    fn write(&self, value: &Value, out: &mut Writer) {
        out.word(value.text());
    }

    fn check(&self, value: &Value, env: &Env, _: &Solver) -> Result<(), Fault> {
        self.letters
            .check(value.text().iter().copied(), usize::MAX, env)?;
        self.length
            .check(value.length(), "characters", &env.numbers)
    }

    fn has_shape(&self, value: &Value, shape: Shape, _: &Env) -> bool {
        let text = value.text();
        match shape {
            Shape::OneLetter => self.letters.follows(text.iter().copied(), |_| 0),
            Shape::Alternating => self.letters.follows(text.iter().copied(), |at| at % 2),
            Shape::Palindrome => text.iter().eq(text.iter().rev()),
            _ => period(text) <= (text.len() / 2).max(1),
        }
    }

    fn sample(&self, draw: &mut Draw) -> Result<Value, Stuck> {
        let length = self.length.get(&draw.env.numbers)?;
        let repeated = |unit: &[u8]| unit.iter().copied().cycle().take(length).collect();
        let mut text: Vec<u8> = match draw.shape {
            None => self.letters.random(length, draw)?,
            Some(Shape::OneLetter) => repeated(&self.letters.random(1, draw)?),
            Some(Shape::Alternating) => repeated(&self.letters.pair(draw)),
            Some(Shape::Palindrome) => {
                let half = self.letters.random(length.div_ceil(2), draw)?;
                half.iter()
                    .chain(half[..length / 2].iter().rev())
                    .copied()
                    .collect()
            }
            Some(_) => {
                let most = (length as i128 / 2).max(1);
                let period = log_uniform(Interval::new(most.min(3), most), draw.rng);
                repeated(&self.letters.random(period as usize, draw)?)
            }
        };
        self.letters.scatter(&mut text, draw);
        Ok(Value::Text(text))
    }

    fn factors(&self, _: &[Interval]) -> Vec<Factor> {
        let shapes = [Shape::Alternating, Shape::Palindrome, Shape::Periodic]
            .map(|shape| Factor::shape(shape).large());
        self.letters.fills().into_iter().chain(shapes).collect()
    }

    fn listing<'a>(&'a self, env: &Env) -> Result<Listing<'a>, Fault> {
        Ok(self
            .letters
            .listing(self.length.get(&env.numbers)?, Value::Text))
    }

    fn describe(&self, symbol: &str, latex: &Latex) -> Vec<String> {
        let (length, own) = (latex.expr(&self.length.expr), format!("|{symbol}|"));
        (length != own)
            .then(|| format!("${own} = {length}$"))
            .into_iter()
            .chain(self.letters.describe(symbol, latex))
            .collect()
    }
}
