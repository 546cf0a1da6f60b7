//! `string`: one word.

use super::brackets;
use super::letters::Letters;
use crate::base::diagnostic::Diagnostic;
use crate::input::bounds::interval::Interval;
use crate::input::domain::candidates::Candidates;
use crate::input::domain::digits::Restriction;
use crate::input::domain::draw::{Draw, Pick, SampleError, distinct_numbers, log_uniform};
use crate::input::domain::factor::Factor;
use crate::input::domain::interface::{Domain, Implied};
use crate::input::domain::latex::Latex;
use crate::input::domain::options::{Declared, Schema, TypeOption, option_table};
use crate::input::domain::range::Count;
use crate::input::domain::shape::Shape;
use crate::input::expr::ast::{Expr, Op};
use crate::input::values::cursor::Cursor;
use crate::input::values::fault::Fault;
use crate::input::values::seen::first_repeat;
use crate::input::values::value::{Env, Value};
use crate::input::values::writer::Writer;
use crate::solver::Solver;

#[derive(Debug, Clone, Default)]
pub(crate) struct Text {
    pub length: Count,
    pub letters: Letters,
    /// Each bracket is closed by one of its own kind, and the pairs do not cross.
    pub balanced: bool,
    /// No character occurs twice.
    pub distinct: bool,
}

fn repeat_to(length: usize, unit: &[u8]) -> Vec<u8> {
    unit.iter().copied().cycle().take(length).collect()
}

/// The shortest shift under which `text` matches itself.
fn period(text: &[u8]) -> usize {
    let mut borders = vec![0; text.len() + 1];
    for index in 1..text.len() {
        let mut border = borders[index];
        while border > 0 && text[border] != text[index] {
            border = borders[border];
        }
        borders[index + 1] = border + usize::from(text[border] == text[index]);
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
                    .add_counts(setting)),
                TypeOption::narrowable("includes", Schema::INCLUDES, |text: &mut Self, setting| {
                    text.letters.add_included(setting)
                })
            ],
            distinct: [TypeOption::narrowable(
                "distinct",
                Schema::DISTINCT,
                |text: &mut Self, setting| setting.set_restriction(&mut text.distinct)
            )],
            balanced: [TypeOption::narrowable(
                "balanced",
                Schema::Flag("The brackets (), [], {} and <> are properly nested"),
                |text: &mut Self, setting| setting.set_restriction(&mut text.balanced)
            )],
        })
    }
}

impl Text {
    /// The option that `distinct` cannot go with, if there is one.
    fn rival_of_distinct(&self, shape: Option<Shape>) -> Option<&'static str> {
        if shape.is_some() {
            Some("shape")
        } else if self.balanced {
            Some("balanced")
        } else if !self.letters.exactly.is_empty() {
            Some("exactly")
        } else {
            None
        }
    }

    fn random_distinct(&self, length: usize, draw: &mut Draw) -> Result<Vec<u8>, SampleError> {
        let alphabet = &self.letters.alphabet;
        let window = draw.window(Interval::new(0, alphabet.len() as i128 - 1), length, true)?;
        let indices = distinct_numbers(window, length, draw.rng).into_iter();
        Ok(indices.map(|index| alphabet[index as usize]).collect())
    }

    /// Writes the first unused characters over those that repeat.
    fn replace_repeats(&self, text: &mut [u8]) {
        let mut unused = self.letters.alphabet.clone();
        unused.retain(|letter| !text.contains(letter));
        let mut unused = unused.into_iter();
        let mut seen = [false; 256];
        for letter in text {
            if seen[usize::from(*letter)] {
                *letter = unused.next().unwrap_or(*letter);
            }
            seen[usize::from(*letter)] = true;
        }
    }
}

impl Domain for Text {
    fn clash(&self, shape: Option<Shape>) -> Option<String> {
        if self.distinct
            && let Some(rival) = self.rival_of_distinct(shape)
        {
            return Some(format!("`{rival}` cannot go with `distinct` in a string"));
        }
        if self.balanced && !self.letters.includes.is_empty() {
            return Some("`includes` cannot go with `balanced`".to_owned());
        }
        if let Some(clash) = self.letters.clash(shape) {
            return Some(clash);
        }
        if self.balanced {
            let with_shape =
                shape.map(|shape| format!("`shape: {}` cannot go with `balanced`", shape.name()));
            return brackets::clash(&self.letters).or(with_shape);
        }
        if self.letters.exactly.is_empty() {
            return None;
        }
        Some(format!(
            "`shape: {}` cannot go with `exactly`",
            shape?.name()
        ))
    }

    fn implied(&self, _: Option<Shape>) -> Vec<Implied> {
        let mut rules = self.letters.implied(&self.length.expr);
        if self.distinct {
            let fits = self
                .length
                .expr
                .at_most(self.letters.alphabet.len() as i128);
            rules.push((
                fits,
                "`distinct: true` needs as many characters in `of` as the length",
            ));
        }
        if self.balanced && brackets::fillers(&self.letters).is_empty() {
            let is_even = self.length.expr.with(Op::Remainder, 2).equals(0);
            rules.push((is_even, "`balanced: true` needs an even length"));
        }
        rules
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
        if is_empty {
            return Ok(Value::Text(Vec::new()));
        }
        Ok(Value::Text(cursor.word("a string")?.to_vec()))
    }

    fn write(&self, value: &Value, out: &mut Writer) {
        out.word(value.text());
    }

    fn check(&self, value: &Value, env: &Env, _: &Solver) -> Result<(), Fault> {
        self.letters
            .check(value.text().iter().copied(), usize::MAX, env)?;
        self.length
            .check(value.length(), "characters", &env.numbers)?;
        if self.balanced {
            brackets::check(value.text())?;
        }
        if self.distinct
            && let Some(index) = first_repeat(value.text().iter().map(|&letter| letter.into()))
        {
            return Err(Fault {
                byte: Some(index),
                ..Fault::new("repeats a character, which breaks `distinct: true`")
            });
        }
        Ok(())
    }

    fn has_shape(&self, value: &Value, shape: Shape, _: &Env) -> bool {
        let text = value.text();
        if shape == Shape::OneLetter {
            self.letters.follows_pattern(text.iter().copied(), |_| 0)
        } else if shape == Shape::Alternating {
            self.letters
                .follows_pattern(text.iter().copied(), |index| index % 2)
        } else if shape == Shape::Palindrome {
            text.iter().eq(text.iter().rev())
        } else {
            period(text) <= (text.len() / 2).max(1)
        }
    }

    fn sample(&self, draw: &mut Draw) -> Result<Value, SampleError> {
        let length = self.length.get(&draw.env.numbers)?;
        let mut text = match draw.shape {
            None if self.balanced => brackets::sample(&self.letters, length, draw),
            None if self.distinct => self.random_distinct(length, draw)?,
            None => self.letters.random(length, draw)?,
            Some(Shape::OneLetter) => repeat_to(length, &self.letters.random(1, draw)?),
            Some(Shape::Alternating) => repeat_to(length, &self.letters.random_pair(draw)),
            Some(Shape::Palindrome) => {
                let half = self.letters.random(length.div_ceil(2), draw)?;
                let mirrored = half[..length / 2].iter().rev();
                half.iter().chain(mirrored).copied().collect()
            }
            Some(_) => {
                let longest = (length as i128 / 2).max(1);
                let period = log_uniform(Interval::new(longest.min(3), longest), draw.rng);
                repeat_to(length, &self.letters.random(period as usize, draw)?)
            }
        };
        self.letters.insert_counted(&mut text, draw);
        let open = self.letters.cells_from_anywhere(length, draw.rng);
        self.letters.insert_included(&mut text, open);
        Ok(Value::Text(text))
    }

    fn mend(&self, value: &mut Value, _: &Env) {
        let Value::Text(text) = value else {
            return;
        };
        if self.distinct {
            self.replace_repeats(text);
        }
        let open = (0..text.len()).rev();
        self.letters.insert_included(text, open);
    }

    fn factors(&self, _: &[Interval]) -> Vec<Factor> {
        if self.balanced {
            return vec![
                Factor::pick("nested", Pick::Max).large(),
                Factor::pick("flat", Pick::Min).large(),
            ];
        }
        let mut factors = self.letters.fills();
        for shape in [Shape::Alternating, Shape::Palindrome, Shape::Periodic] {
            factors.push(Factor::shape(shape).large());
        }
        factors
    }

    fn candidates<'a>(&'a self, env: &Env) -> Result<Candidates<'a>, Fault> {
        let length = self.length.get(&env.numbers)?;
        let all = self.letters.candidates(length, env, Value::Text);
        if self.distinct {
            return Ok(all.restricted(length, Restriction::Distinct));
        }
        Ok(all)
    }

    fn candidates_of_shape<'a>(&'a self, shape: Shape, env: &Env) -> Result<Candidates<'a>, Fault> {
        let length = self.length.get(&env.numbers)?;
        if shape == Shape::Palindrome {
            let halves = self
                .letters
                .candidates(length.div_ceil(2), env, move |half| {
                    let mirrored = half[..length / 2].iter().rev();
                    Value::Text(half.iter().chain(mirrored).copied().collect())
                });
            return Ok(halves);
        }
        let period = if shape == Shape::OneLetter {
            1
        } else if shape == Shape::Alternating {
            2
        } else {
            length
        };
        let repeated = move |unit: Vec<u8>| Value::Text(repeat_to(length, &unit));
        Ok(self.letters.candidates(period.min(length), env, repeated))
    }

    fn describe(&self, symbol: &str, latex: &Latex) -> Vec<String> {
        let it = latex.subject(symbol);
        let Self {
            length,
            letters,
            balanced,
            distinct,
        } = self;
        let length = latex.expr(&length.expr);
        let mut lines = Vec::new();
        // A length that is given as a range is a variable, and has a line of its own.
        if length != format!("|{symbol}|") {
            lines.push(format!("$|{symbol}| = {length}$"));
        }
        lines.extend(letters.describe(symbol, latex));
        if *distinct {
            lines.push(latex.say(
                format!("The characters of {it} are distinct"),
                format!("{it} 的字符互不相同"),
            ));
        }
        if *balanced {
            lines.push(latex.say(
                format!("The brackets in {it} are balanced"),
                format!("{it} 中的括号是匹配的"),
            ));
        }
        lines
    }
}
