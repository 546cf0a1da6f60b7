//! Makes small changes to a right answer, each of which a checker should usually reject.

use std::ops::Range;

/// In an answer with more words, only this many are changed, from the first to the last.
const MOST_PLACES: usize = 5;
const HUGE: &str = "99999999999999999999";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Trailing,
    Added,
    Dropped,
    Swapped,
    Repeated,
    OffByOne,
    Huge,
    NotANumber,
}

pub(super) const KINDS: [Kind; 8] = [
    Kind::Trailing,
    Kind::Added,
    Kind::Dropped,
    Kind::Swapped,
    Kind::Repeated,
    Kind::OffByOne,
    Kind::Huge,
    Kind::NotANumber,
];

/// A part of the answer, and what takes its place.
pub(super) struct Alteration {
    span: Range<usize>,
    new: String,
    /// Such as "word 3 is `6` and not `5`".
    pub description: String,
}

impl Kind {
    /// It completes "the checker accepts".
    pub fn name(self) -> &'static str {
        match self {
            Self::Trailing => "a trailing word",
            Self::Added => "an added word",
            Self::Dropped => "a dropped word",
            Self::Swapped => "two swapped words",
            Self::Repeated => "a repeated value",
            Self::OffByOne => "a number that is off by one",
            Self::Huge => "a huge number",
            Self::NotANumber => "`nan` for a number",
        }
    }
}

impl Alteration {
    pub fn apply(&self, answer: &str) -> String {
        [
            &answer[..self.span.start],
            &self.new,
            &answer[self.span.end..],
        ]
        .concat()
    }
}

pub(super) struct Words<'a> {
    answer: &'a str,
    spans: Vec<Range<usize>>,
}

impl<'a> Words<'a> {
    pub fn new(answer: &'a str) -> Self {
        let mut spans = Vec::new();
        let mut start = 0;
        for word in answer.split(|c: char| c.is_ascii_whitespace()) {
            if !word.is_empty() {
                spans.push(start..start + word.len());
            }
            start += word.len() + 1;
        }
        Self { answer, spans }
    }

    pub fn alterations(&self, kind: Kind) -> Vec<Alteration> {
        let Some(last) = self.spans.len().checked_sub(1) else {
            return Vec::new();
        };
        let mut places: Vec<usize> = (0..MOST_PLACES)
            .map(|step| last * step / (MOST_PLACES - 1))
            .collect();
        places.dedup();
        places
            .into_iter()
            .flat_map(|index| self.at(index, kind))
            .collect()
    }

    fn word(&self, index: usize) -> &'a str {
        &self.answer[self.spans[index].clone()]
    }

    fn at(&self, index: usize, kind: Kind) -> Vec<Alteration> {
        let word = self.word(index);
        let number = index + 1;
        let is_last = number == self.spans.len();
        let is_number = word.parse::<f64>().is_ok_and(f64::is_finite);
        let edit = |new: String, description: String| Alteration {
            span: self.spans[index].clone(),
            new,
            description,
        };
        let replace = |new: String| {
            let description = format!(
                "word {number} is `{}` and not `{}`",
                short(&new),
                short(word)
            );
            edit(new, description)
        };
        match kind {
            Kind::Trailing if is_last => ["1", "extra"]
                .map(|more| {
                    edit(
                        format!("{word}\n{more}"),
                        format!("`{more}` follows the answer"),
                    )
                })
                .into(),
            Kind::Added if !is_last => vec![edit(
                format!("{word} {word}"),
                format!("word {number} comes twice"),
            )],
            Kind::Dropped if !is_last => {
                vec![edit(String::new(), format!("word {number} is missing"))]
            }
            Kind::Swapped if !is_last && word != self.word(number) => vec![self.swap(index)],
            Kind::Repeated => self.with_neighbours_equal(index, replace),
            Kind::OffByOne => match word.parse::<i64>().map(i128::from) {
                Ok(value) => [value + 1, value - 1]
                    .map(|near| replace(near.to_string()))
                    .into(),
                Err(_) => Vec::new(),
            },
            Kind::Huge if is_number => [HUGE, "2147483647", "-2147483648"]
                .map(|huge| replace(huge.into()))
                .into(),
            Kind::NotANumber if is_number => vec![replace("nan".to_owned())],
            _ => Vec::new(),
        }
    }

    fn swap(&self, index: usize) -> Alteration {
        let [first, second] = [&self.spans[index], &self.spans[index + 1]];
        let gap = &self.answer[first.end..second.start];
        Alteration {
            span: first.start..second.end,
            new: [self.word(index + 1), gap, self.word(index)].concat(),
            description: format!("words {} and {} have changed places", index + 1, index + 2),
        }
    }

    /// The word takes the value of the next one. A checker that tests only the sum would notice
    /// that, so two numbers also both become their mean.
    fn with_neighbours_equal(
        &self,
        index: usize,
        replace: impl Fn(String) -> Alteration,
    ) -> Vec<Alteration> {
        let mut alterations = Vec::new();
        if index + 1 < self.spans.len() && self.word(index) != self.word(index + 1) {
            alterations.push(replace(self.word(index + 1).to_owned()));
        }
        for other in (index + 1..self.spans.len()).take(2) {
            if let [Ok(first), Ok(second)] =
                [index, other].map(|at| self.word(at).parse::<i32>().map(i64::from))
                && first != second
                && (first + second) % 2 == 0
            {
                let mean = (first + second) / 2;
                let between = &self.answer[self.spans[index].end..self.spans[other].start];
                alterations.push(Alteration {
                    span: self.spans[index].start..self.spans[other].end,
                    new: format!("{mean}{between}{mean}"),
                    description: format!(
                        "words {} and {} are both {mean}, and not {first} and {second}",
                        index + 1,
                        other + 1
                    ),
                });
            }
        }
        alterations
    }
}

fn short(word: &str) -> String {
    crate::base::printable::head(word.as_bytes(), 30)
}
