//! The characters of a string or a grid.

use crate::base::diagnostic::Diagnostic;
use crate::base::printable;
use crate::base::rng::Rng;
use crate::input::bounds::interval::Interval;
use crate::input::domain::candidates::Candidates;
use crate::input::domain::digits::Restriction;
use crate::input::domain::draw::{Draw, Pick, SampleError, Spread, distinct_numbers};
use crate::input::domain::factor::Factor;
use crate::input::domain::interface::Implied;
use crate::input::domain::latex::{Latex, letter_code};
use crate::input::domain::options::Setting;
use crate::input::domain::shape::Shape;
use crate::input::expr::ast::{Expr, Op};
use crate::input::expr::source::Source;
use crate::input::values::fault::Fault;
use crate::input::values::value::{Env, Value};

#[derive(Debug, Clone, Default)]
pub(crate) struct Letters {
    /// Printable ASCII characters other than the space, in the order in which they were written.
    pub alphabet: Vec<u8>,
    /// The characters that occur a fixed number of times.
    pub exactly: Vec<(u8, Expr)>,
    /// The characters that occur at least once.
    pub includes: Vec<u8>,
    /// Each `of` with the alphabet that it left, so that a message can name the one that is broken.
    pub written: Vec<(Vec<u8>, Source)>,
}

/// `a-z` is a run when both ends are digits, or letters of one case. Any other `-` is itself.
fn expand(text: &str) -> Result<Vec<u8>, String> {
    let mut rest = text.as_bytes();
    if rest.is_empty() || !rest.iter().all(u8::is_ascii_graphic) {
        let message = "expected printable ASCII characters with no spaces, such as `a-z` or \"01\"";
        return Err(message.to_owned());
    }
    let mut alphabet = Vec::new();
    while let Some(&first) = rest.first() {
        let (last, length) = match *rest {
            [_, b'-', last, ..] if is_same_class(first, last) => (last, 3),
            _ => (first, 1),
        };
        if last < first {
            return Err(format!(
                "`{}-{}` is in the wrong order",
                first as char, last as char
            ));
        }
        for letter in first..=last {
            if !alphabet.contains(&letter) {
                alphabet.push(letter);
            }
        }
        rest = &rest[length..];
    }
    Ok(alphabet)
}

fn is_same_class(first: u8, last: u8) -> bool {
    let classes = [
        u8::is_ascii_digit,
        u8::is_ascii_lowercase,
        u8::is_ascii_uppercase,
    ];
    classes.iter().any(|class| class(&first) && class(&last))
}

/// Whether `text` is a range of numbers, and not some characters that include two full stops.
pub(super) fn is_range(text: &str) -> bool {
    text.contains("..") && text.chars().any(char::is_alphanumeric)
}

impl Letters {
    /// Applies `exactly`.
    pub(super) fn add_counts(&mut self, setting: &Setting) -> Result<(), Diagnostic> {
        for (key, count) in setting.value.entries()? {
            let letter = match *key.text()?.as_bytes() {
                [letter] if self.is_counted(letter) => {
                    return Err(key.error("this character already has a count in `exactly`"));
                }
                [letter] if self.alphabet.contains(&letter) => letter,
                _ => return Err(key.error("expected one of the characters in `of`")),
            };
            let count = setting.scope.expr(count.text()?, count)?;
            self.exactly.push((letter, count));
        }
        Ok(())
    }

    /// Applies `includes`.
    pub(super) fn add_included(&mut self, setting: &Setting) -> Result<(), Diagnostic> {
        for item in setting.value.items() {
            for letter in item.parsed(expand)? {
                if !self.includes.contains(&letter) {
                    self.includes.push(letter);
                }
            }
        }
        Ok(())
    }

    /// Why `includes` contradicts the other options.
    pub(super) fn clash(&self, shape: Option<Shape>) -> Option<String> {
        let free = self.free();
        if let Some(&stray) = self.includes.iter().find(|letter| !free.contains(letter)) {
            return Some(format!(
                "`includes` has `{}`, which must be in `of` and not in `exactly`",
                stray as char
            ));
        }
        let shape = shape.filter(|_| !self.includes.is_empty())?;
        Some(format!(
            "`shape: {}` cannot go with `includes`",
            shape.name()
        ))
    }

    /// Writes each missing character of `includes` over one that can be spared. It tries the cells
    /// of `open` in order.
    pub(super) fn insert_included<T: Copy + From<u8> + Into<i64>>(
        &self,
        cells: &mut [T],
        mut open: impl Iterator<Item = usize>,
    ) {
        if self.includes.is_empty() {
            return;
        }
        let code = |cell: T| cell.into() as u8;
        let mut counts = [0usize; 256];
        for &cell in cells.iter() {
            counts[usize::from(code(cell))] += 1;
        }
        for &letter in &self.includes {
            if counts[usize::from(letter)] > 0 {
                continue;
            }
            let can_spare = |old: u8| {
                let is_needed = self.includes.contains(&old) && counts[usize::from(old)] == 1;
                !is_needed && !self.is_counted(old)
            };
            let Some(index) = open.find(|&index| can_spare(code(cells[index]))) else {
                return;
            };
            counts[usize::from(code(cells[index]))] -= 1;
            counts[usize::from(letter)] = 1;
            cells[index] = letter.into();
        }
    }

    /// The indices of `count` cells from a random one onwards, for [`Self::insert_included`].
    pub(super) fn cells_from_anywhere(
        &self,
        count: usize,
        rng: &mut Rng,
    ) -> impl Iterator<Item = usize> + use<> {
        let start = if self.includes.is_empty() || count == 0 {
            0
        } else {
            rng.index(count)
        };
        (start..count).chain(0..start)
    }

    /// Applies `of`. A character that `exactly` counts stays in the alphabet.
    pub(super) fn narrow_alphabet(&mut self, setting: &Setting) -> Result<(), Diagnostic> {
        let value = setting.value;
        if is_range(value.text()?) {
            return Err(value
                .error("expected characters, found a range")
                .help("write a range of characters as `a-z` or `0-9`"));
        }
        let given = value.parsed(expand)?;
        let mut alphabet = if self.written.is_empty() {
            given.clone()
        } else {
            self.alphabet.clone()
        };
        alphabet.retain(|letter| given.contains(letter) || self.is_counted(*letter));
        if alphabet.is_empty() {
            return Err(value.error("none of these characters is allowed by the earlier `of`"));
        }
        let source = Source::written(setting.key, value.text()?.trim(), value);
        self.written.push((alphabet.clone(), source));
        self.alphabet = alphabet;
        Ok(())
    }

    pub fn is_counted(&self, letter: u8) -> bool {
        self.exactly.iter().any(|(counted, _)| *counted == letter)
    }

    /// The counts of `exactly`.
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        self.exactly.iter().map(|(_, count)| count)
    }

    /// The characters that may occur any number of times.
    pub fn free(&self) -> Vec<u8> {
        let mut free = self.alphabet.clone();
        free.retain(|&letter| !self.is_counted(letter));
        free
    }

    pub(super) fn implied(&self, cells: &Expr) -> Vec<Implied> {
        let mut rules = Vec::new();
        let counts = self.exprs().cloned();
        let sum = counts.reduce(|sum, count| sum.with(Op::Add, count));
        if !self.includes.is_empty() {
            let needed = sum
                .clone()
                .unwrap_or_default()
                .with(Op::Add, self.includes.len() as i128);
            rules.push((
                needed.at_most(cells),
                "the characters of `includes` must fit",
            ));
        }
        let Some(sum) = sum else {
            return rules;
        };
        let why = "the counts of `exactly` must fit";
        rules.extend(self.exprs().map(|count| (count.at_least(0), why)));
        if self.free().is_empty() {
            rules.push((sum.equals(cells), why));
        } else {
            rules.push((sum.at_most(cells), why));
        }
        rules
    }

    /// The fault's word and byte are the row and column, in rows of `width`.
    pub(super) fn check(
        &self,
        cells: impl Iterator<Item = u8> + Clone,
        width: usize,
        env: &Env,
    ) -> Result<(), Fault> {
        let mut allowed = [false; 256];
        for &letter in &self.alphabet {
            allowed[usize::from(letter)] = true;
        }
        let mut indexed = cells.clone().enumerate();
        if let Some((index, letter)) = indexed.find(|&(_, letter)| !allowed[usize::from(letter)]) {
            let mut written = self.written.iter();
            let broken = written.find(|(alphabet, _)| !alphabet.contains(&letter));
            let broken = broken.map_or("`of`", |(_, source)| &source.text);
            let letter = printable::line(&[letter]);
            return Err(Fault {
                complaint: format!("holds `{letter}`, which breaks {broken}"),
                word: index / width,
                byte: Some(index % width),
            });
        }
        for &letter in &self.includes {
            if !cells.clone().any(|cell| cell == letter) {
                return Err(Fault::new(format!(
                    "has no `{}`, which breaks `includes`",
                    letter as char
                )));
            }
        }
        for (letter, count) in &self.exactly {
            let found = cells.clone().filter(|cell| cell == letter).count();
            let needed = count.eval(&env.numbers).unwrap_or(-1);
            if found as i128 != needed {
                let letter = *letter as char;
                return Err(Fault::new(format!(
                    "has {found} of `{letter}`, which breaks `exactly: {{{letter}: {needed}}}`"
                )));
            }
        }
        Ok(())
    }

    /// `count` free characters. A narrow spread may favour one of them, so that a maze has very few
    /// walls or very many.
    pub(super) fn random(&self, count: usize, draw: &mut Draw) -> Result<Vec<u8>, SampleError> {
        let mut free = self.free();
        if free.is_empty() {
            free.clone_from(&self.alphabet);
        }
        if draw.pick == Pick::Free && draw.spread == Spread::Narrow && draw.rng.one_in(2) {
            return Ok(mostly_one(&free, count, draw.rng));
        }
        if draw.spread != Spread::Wide {
            draw.spread = Spread::Small(2 + draw.rng.below(2));
        }
        let indices = Interval::new(0, free.len() as i128 - 1);
        let Interval { lo, hi } = draw.window(indices, count, false)?;
        let letters = (0..count).map(|_| free[draw.rng.between(lo, hi) as usize]);
        Ok(letters.collect())
    }

    /// Two different free characters, if there are two.
    pub(super) fn random_pair(&self, draw: &mut Draw) -> [u8; 2] {
        let mut free = self.free();
        draw.rng.shuffle(&mut free);
        [free.first(), free.last()].map(|letter| *letter.unwrap_or(&self.alphabet[0]))
    }

    /// Writes the counted characters over random cells.
    pub(super) fn insert_counted(&self, cells: &mut [u8], draw: &mut Draw) {
        let mut letters = Vec::new();
        for (letter, count) in &self.exactly {
            let count = count.eval(&draw.env.numbers).unwrap_or(0) as usize;
            letters.extend(std::iter::repeat_n(*letter, count));
        }
        let all_cells = Interval::new(0, cells.len() as i128 - 1);
        let indices = distinct_numbers(all_cells, letters.len(), draw.rng);
        for (index, letter) in indices.into_iter().zip(letters) {
            cells[index as usize] = letter;
        }
    }

    /// Whether each free character equals the others whose index has the same `class`, 0 or 1.
    pub(super) fn follows_pattern(
        &self,
        cells: impl Iterator<Item = u8>,
        class: impl Fn(usize) -> usize,
    ) -> bool {
        let free = self.free();
        let mut first = [None; 2];
        cells
            .enumerate()
            .filter(|(_, cell)| free.contains(cell))
            .all(|(index, cell)| *first[class(index)].get_or_insert(cell) == cell)
    }

    /// An edge case filled with each free character, or with the first and the last of many.
    pub(super) fn fills(&self) -> Vec<Factor> {
        let count = self.free().len();
        let mut factors = Vec::new();
        for index in 0..count {
            let fill = Factor::pick(format!("fill-{}", index + 1), Pick::Exactly(index as i128));
            if index == 0 {
                factors.push(fill.large());
            } else if count <= 4 || index + 1 == count {
                factors.push(fill);
            }
        }
        factors
    }

    pub(super) fn candidates<'a>(
        &'a self,
        count: usize,
        env: &Env,
        make: impl Fn(Vec<u8>) -> Value + 'a,
    ) -> Candidates<'a> {
        let allowed = Interval::new(0, self.alphabet.len() as i128 - 1);
        let all = Candidates::numbers(allowed, count, move |indices| {
            let letters = indices.iter().map(|&index| self.alphabet[index as usize]);
            Some(make(letters.collect()))
        });
        if self.exactly.is_empty() {
            return all;
        }
        let counts = self
            .alphabet
            .iter()
            .map(|&letter| self.count_of(letter, env));
        all.restricted(count, Restriction::Counts(counts.collect()))
    }

    /// How often `exactly` wants `letter`. An impossible count is given as the largest number.
    fn count_of(&self, letter: u8, env: &Env) -> Option<usize> {
        let (_, count) = self.exactly.iter().find(|(other, _)| *other == letter)?;
        let count = count.eval(&env.numbers).unwrap_or(-1);
        Some(usize::try_from(count).unwrap_or(usize::MAX))
    }

    pub(super) fn describe(&self, symbol: &str, latex: &Latex) -> Vec<String> {
        let it = latex.subject(symbol);
        let Self {
            alphabet,
            exactly,
            includes,
            written: _,
        } = self;
        let runs = alphabet
            .chunk_by(|a, b| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric() && a + 1 == *b);
        let mut parts = Vec::new();
        for run in runs {
            if let [first, _, _, .., last] = *run {
                let [first, last] = [first, last].map(letter_code);
                parts.push(latex.say(format!("{first} to {last}"), format!("{first} 到 {last}")));
            } else {
                parts.extend(run.iter().copied().map(letter_code));
            }
        }
        let parts = latex.locale.list(&parts);
        let mut lines = vec![latex.say(
            format!("{it} consists of {parts}"),
            format!("{it} 只含 {parts}"),
        )];
        for &letter in includes {
            let letter = letter_code(letter);
            lines.push(latex.say(
                format!("{it} has at least one {letter}"),
                format!("{it} 中至少有一个 {letter}"),
            ));
        }
        for (letter, count) in exactly {
            let count = latex.expr(count);
            let letter = letter_code(*letter);
            lines.push(latex.say(
                format!("{it} has exactly ${count}$ of {letter}"),
                format!("{it} 中恰有 ${count}$ 个 {letter}"),
            ));
        }
        lines
    }
}

/// `count` characters of `alphabet`, most of which are the same.
fn mostly_one(alphabet: &[u8], count: usize, rng: &mut Rng) -> Vec<u8> {
    let usual = alphabet[rng.index(alphabet.len())];
    let odds = 2 << rng.below(4);
    let mut letters = vec![usual; count];
    for letter in &mut letters {
        if rng.one_in(odds) {
            *letter = alphabet[rng.index(alphabet.len())];
        }
    }
    letters
}
