//! The range that a group's `where` puts on the numbers in its answers.

use crate::base::diagnostic::Diagnostic;
use crate::input::expr::constants::Constants;
use crate::yaml::Node;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct AnswerRange {
    low: Option<i128>,
    high: Option<i128>,
    /// The range as the setter wrote it, but with numbers in place of constants.
    pub text: String,
}

impl AnswerRange {
    pub fn parse(node: &Node, constants: &Constants) -> Result<Self, Diagnostic> {
        let text = node.text()?.trim();
        let Some((low, high)) = text.split_once("..").filter(|_| text != "..") else {
            return Err(node
                .error("a group's `answer` must be a range, such as `..45`")
                .help("to choose tests with one answer, move this to a recipe's `where`"));
        };
        let range = Self {
            low: end(low, node, constants)?,
            high: end(high, node, constants)?,
            text: constants.resolve(node)?,
        };
        if range
            .low
            .zip(range.high)
            .is_some_and(|(low, high)| low > high)
        {
            return Err(node
                .error(format!("the range `{text}` is empty"))
                .help("write the smaller end first"));
        }
        Ok(range)
    }

    /// Returns the first number in `answer` that is outside the range. Other words are ignored.
    pub fn first_outside<'a>(&self, answer: &'a [u8]) -> Option<&'a str> {
        let words = answer.split(u8::is_ascii_whitespace);
        let mut words = words.filter_map(|word| str::from_utf8(word).ok());
        words.find(|word| self.excludes(word))
    }

    fn excludes(&self, word: &str) -> bool {
        if let Ok(number) = word.parse::<i128>() {
            return self.low.is_some_and(|low| number < low)
                || self.high.is_some_and(|high| number > high);
        }
        // `Infinity` is a word, although Rust reads it as a number.
        let has_digit = word.contains(|c: char| c.is_ascii_digit());
        word.parse::<f64>().is_ok_and(|number| {
            has_digit
                && (self.low.is_some_and(|low| number < low as f64)
                    || self.high.is_some_and(|high| number > high as f64))
        })
    }

    /// A line of Markdown with `$maths$`, in which the answer is called `name`.
    pub fn constraint(&self, name: &str) -> String {
        match (self.low, self.high) {
            (Some(low), Some(high)) => format!("${low} \\le$ {name} $\\le {high}$"),
            (Some(low), None) => format!("{name} $\\ge {low}$"),
            (None, high) => format!("{name} $\\le {}$", high.unwrap_or_default()),
        }
    }
}

fn end(text: &str, node: &Node, constants: &Constants) -> Result<Option<i128>, Diagnostic> {
    if text.trim().is_empty() {
        return Ok(None);
    }
    constants.eval(text, node).map(Some)
}
