//! `word`: one of a list of words, such as `YES` and `NO`.

use crate::base::diagnostic::Diagnostic;
use crate::base::printable;
use crate::input::bounds::interval::Interval;
use crate::input::domain::candidates::Candidates;
use crate::input::domain::draw::{Draw, Pick, SampleError, Spread};
use crate::input::domain::factor::Factor;
use crate::input::domain::interface::Domain;
use crate::input::domain::latex::{Latex, code};
use crate::input::domain::limit::MOST_LISTED;
use crate::input::domain::options::{Declared, Schema, Setting, TypeOption, option_table};
use crate::input::expr::ast::Expr;
use crate::input::values::cursor::Cursor;
use crate::input::values::fault::Fault;
use crate::input::values::value::{Env, Value};
use crate::input::values::writer::Writer;
use crate::solver::Solver;

/// With more words than this, only the first and the last have an edge case.
const MOST_EDGE_WORDS: usize = 8;

#[derive(Debug, Clone, Default)]
pub(crate) struct Choice {
    /// They all differ, and are in the order in which they were written.
    pub words: Vec<String>,
}

impl Choice {
    fn narrow_words(&mut self, setting: &Setting) -> Result<(), Diagnostic> {
        let items = setting.value.items();
        if !(1..=MOST_LISTED).contains(&items.len()) {
            let message = format!("expected from 1 to {MOST_LISTED} words");
            return Err(setting.value.error(message).help("write `[YES, NO]`"));
        }
        let mut words: Vec<String> = Vec::new();
        for item in items {
            let word = item.text()?.trim();
            if word.is_empty() || word.contains(|c: char| c.is_whitespace() || c.is_control()) {
                let refusal = item.error("expected one word with no spaces");
                return Err(refusal.help("put commas between the words, as in `[YES, NO]`"));
            }
            if setting.narrowed.is_some() && !self.words.iter().any(|known| known == word) {
                let refusal = item.error(format!("`{word}` is not one of the allowed words"));
                return Err(refusal.suggest(word, &self.words));
            }
            if words.iter().any(|earlier| earlier == word) {
                return Err(item.error(format!("`{word}` is listed twice")));
            }
            words.push(word.to_owned());
        }
        self.words = words;
        Ok(())
    }

    fn indices(&self) -> Interval {
        Interval::new(0, self.words.len() as i128 - 1)
    }

    fn value(&self, index: i64) -> Value {
        Value::Text(self.words[index as usize].clone().into_bytes())
    }
}

impl Declared for Choice {
    const NAME: &str = "word";
    const EXAMPLE: &str = "{ word: [YES, NO] }";

    fn options() -> Vec<TypeOption<Self>> {
        option_table!(Choice {
            words: [TypeOption::narrowable(
                "word",
                Schema::List("The words that may stand here: [YES, NO]"),
                Self::narrow_words
            )],
        })
    }
}

impl Domain for Choice {
    fn volume(&self) -> Expr {
        let longest = self.words.iter().map(String::len).max();
        Expr::Number(longest.unwrap_or(0) as i128)
    }

    fn read(&self, cursor: &mut Cursor, _: &Env) -> Result<Value, Diagnostic> {
        Ok(Value::Text(cursor.word("a word")?.to_vec()))
    }

    fn write(&self, value: &Value, out: &mut Writer) {
        out.word(value.text());
    }

    fn check(&self, value: &Value, _: &Env, _: &Solver) -> Result<(), Fault> {
        let text = value.text();
        if self.words.iter().any(|word| word.as_bytes() == text) {
            return Ok(());
        }
        Err(Fault::new(format!(
            "is `{}`, which breaks `word: [{}]`",
            printable::head(text, 40),
            self.words.join(", ")
        )))
    }

    fn sample(&self, draw: &mut Draw) -> Result<Value, SampleError> {
        // The order of the words means nothing, so none is favoured in a small test.
        draw.spread = Spread::Wide;
        Ok(self.value(draw.numbers(self.indices(), 1)?[0]))
    }

    fn factors(&self, _: &[Interval]) -> Vec<Factor> {
        let count = self.words.len();
        let mut indices: Vec<_> = (0..count).collect();
        indices.retain(|&index| count <= MOST_EDGE_WORDS || index == 0 || index + 1 == count);
        let factor = |index: usize| {
            Factor::pick(format!("word-{}", index + 1), Pick::Exactly(index as i128))
        };
        indices.into_iter().map(factor).collect()
    }

    fn candidates<'a>(&'a self, _: &Env) -> Result<Candidates<'a>, Fault> {
        Ok(Candidates::numbers(self.indices(), 1, |indices| {
            Some(self.value(indices[0]))
        }))
    }

    fn describe(&self, symbol: &str, latex: &Latex) -> Vec<String> {
        let Self { words } = self;
        let words: Vec<_> = words.iter().map(|word| code(word)).collect();
        let it = latex.subject(symbol);
        let list = latex.locale.list(&words);
        if words.len() == 1 {
            return vec![latex.say(format!("{it} is {list}"), format!("{it} 为 {list}"))];
        }
        vec![latex.say(
            format!("{it} is one of {list}"),
            format!("{it} 为 {list} 之一"),
        )]
    }
}
