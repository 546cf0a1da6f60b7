//! The characters of a string or a grid.

use crate::base::diagnostic::Diagnostic;
use crate::base::printable;
use crate::input::bounds::interval::Interval;
use crate::input::domain::draw::{Draw, Pick, Spread, Stuck, distinct_numbers};
use crate::input::domain::factor::Factor;
use crate::input::domain::interface::Implied;
use crate::input::domain::latex::{Latex, code};
use crate::input::domain::listing::Listing;
use crate::input::domain::options::Setting;
use crate::input::expr::ast::{Expr, Op};
use crate::input::expr::source::Source;
use crate::input::values::fault::Fault;
use crate::input::values::value::{Env, Value};

#[derive(Debug, Clone, Default)]
pub(crate) struct Letters {
    /// Printable ASCII without the blank, in the order in which it was written.
    pub alphabet: Vec<u8>,
    /// The characters that occur a fixed number of times.
    pub exactly: Vec<(u8, Expr)>,
    /// Each `of` with its own alphabet.
    pub written: Vec<(Vec<u8>, Source)>,
}

/// `a-z` is a run when both ends are digits, or letters of one case. Any other `-` is itself.
fn expand(text: &str) -> Result<Vec<u8>, String> {
    let (mut rest, mut alphabet) = (text.as_bytes(), Vec::new());
    if rest.is_empty() || !rest.iter().all(u8::is_ascii_graphic) {
        return Err(
            "expected printable ASCII characters with no blanks, such as `a-z` or \"01\""
                .to_owned(),
        );
    }
    let classes = [
        u8::is_ascii_digit,
        u8::is_ascii_lowercase,
        u8::is_ascii_uppercase,
    ];
    while let Some(&first) = rest.first() {
        let (last, length) = match rest {
            [_, b'-', last, ..] if classes.iter().any(|class| class(&first) && class(last)) => {
                (*last, 3)
            }
            _ => (first, 1),
        };
        if last < first {
            return Err(format!(
                "`{}-{}` runs backwards",
                first as char, last as char
            ));
        }
        let fresh: Vec<_> = (first..=last)
            .filter(|letter| !alphabet.contains(letter))
            .collect();
        alphabet.extend(fresh);
        rest = &rest[length..];
    }
    Ok(alphabet)
}

/// Whether `text` is a range of numbers, and not some characters that happen to hold two full stops.
pub(super) fn is_range(text: &str) -> bool {
    text.contains("..") && text.chars().any(char::is_alphanumeric)
}

impl Letters {
    /// Applies `exactly`.
    pub(super) fn add_counts(&mut self, setting: &Setting) -> Result<(), Diagnostic> {
        for (key, count) in setting.value.entries()? {
            let letter = match *key.text()?.as_bytes() {
                [letter] if self.is_counted(letter) => {
                    return Err(key.error("this character already has its count"));
                }
                [letter] if self.alphabet.contains(&letter) => letter,
                _ => return Err(key.error("expected one of the characters in `of`")),
            };
            let count = setting.scope.expr(count.text()?, count)?;
            self.exactly.push((letter, count));
        }
        Ok(())
    }

    /// Applies `of`. A character that `exactly` counts stays in the alphabet.
    pub(super) fn narrow_alphabet(&mut self, setting: &Setting) -> Result<(), Diagnostic> {
        let value = setting.value;
        if is_range(value.text()?) {
            return Err(value
                .error("expected characters, found a range")
                .help("write a run as `a-z` or `0-9`"));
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

    fn is_counted(&self, letter: u8) -> bool {
        self.exactly.iter().any(|(counted, _)| *counted == letter)
    }

    /// The counts of `exactly`.
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> + Clone {
        self.exactly.iter().map(|(_, count)| count)
    }

    /// The characters that may occur any number of times.
    pub(super) fn free(&self) -> Vec<u8> {
        self.alphabet
            .iter()
            .copied()
            .filter(|letter| self.exactly.iter().all(|(held, _)| held != letter))
            .collect()
    }

    pub(super) fn implied(&self, cells: &Expr) -> Vec<Implied> {
        let counts = self.exactly.iter().map(|(_, count)| count);
        let Some(sum) = counts
            .clone()
            .cloned()
            .reduce(|sum, count| sum.with(Op::Add, count))
        else {
            return Vec::new();
        };
        let fits = if self.free().is_empty() {
            sum.equals(cells)
        } else {
            sum.at_most(cells)
        };
        counts
            .map(|count| count.at_least(0))
            .chain([fits])
            .map(|rule| (rule, "the counts of `exactly` must fit"))
            .collect()
    }

    /// The fault's word and byte are the row and column, in rows of `width`.
    pub(super) fn check(
        &self,
        cells: impl Iterator<Item = u8> + Clone,
        width: usize,
        env: &Env,
    ) -> Result<(), Fault> {
        let mut allowed = [false; 256];
        self.alphabet
            .iter()
            .for_each(|&letter| allowed[usize::from(letter)] = true);
        if let Some((at, letter)) = cells
            .clone()
            .enumerate()
            .find(|&(_, letter)| !allowed[usize::from(letter)])
        {
            let broken = self
                .written
                .iter()
                .find(|(alphabet, _)| !alphabet.contains(&letter));
            let broken = broken.map_or("`of`", |(_, source)| &source.text);
            let complaint = format!(
                "holds `{}`, which breaks {broken}",
                printable::line(&[letter])
            );
            return Err(Fault {
                complaint,
                word: at / width,
                byte: Some(at % width),
            });
        }
        for (letter, count) in &self.exactly {
            let (found, needed) = (
                cells.clone().filter(|cell| cell == letter).count(),
                count.eval(&env.numbers).unwrap_or(-1),
            );
            if found as i128 != needed {
                let letter = *letter as char;
                return Err(Fault::new(format!(
                    "has {found} of `{letter}`, which breaks `exactly: {{{letter}: {needed}}}`"
                )));
            }
        }
        Ok(())
    }

    /// `count` free characters. A narrow spread favours one of them, as walls that are rare or everywhere.
    pub(super) fn random(&self, count: usize, draw: &mut Draw) -> Result<Vec<u8>, Stuck> {
        let free = Some(self.free())
            .filter(|free| !free.is_empty())
            .unwrap_or_else(|| self.alphabet.clone());
        let all = Interval::new(0, free.len() as i128 - 1);
        if draw.pick == Pick::Free && draw.spread == Spread::Narrow && draw.rng.one_in(2) {
            let (usual, odds) = (free[draw.rng.index(free.len())], 2 << draw.rng.below(4));
            return Ok((0..count)
                .map(|_| {
                    if draw.rng.one_in(odds) {
                        free[draw.rng.index(free.len())]
                    } else {
                        usual
                    }
                })
                .collect());
        }
        if draw.spread != Spread::Wide {
            draw.spread = Spread::Small(2 + draw.rng.below(2));
        }
        let Interval { lo, hi } = draw.window(all, count, false)?;
        Ok((0..count)
            .map(|_| free[draw.rng.between(lo, hi) as usize])
            .collect())
    }

    /// Two different free characters, if there are two.
    pub(super) fn pair(&self, draw: &mut Draw) -> [u8; 2] {
        let mut free = self.free();
        draw.rng.shuffle(&mut free);
        [free.first(), free.last()].map(|letter| *letter.unwrap_or(&self.alphabet[0]))
    }

    /// Writes the counted characters over random cells.
    pub(super) fn scatter(&self, cells: &mut [u8], draw: &mut Draw) {
        let times = |count: &Expr| count.eval(&draw.env.numbers).unwrap_or(0) as usize;
        let letters: Vec<_> = self
            .exactly
            .iter()
            .flat_map(|(letter, count)| std::iter::repeat_n(*letter, times(count)))
            .collect();
        let places = distinct_numbers(
            Interval::new(0, cells.len() as i128 - 1),
            letters.len(),
            draw.rng,
        );
        places
            .into_iter()
            .zip(letters)
            .for_each(|(place, letter)| cells[place as usize] = letter);
    }

    /// Whether each free character equals the others whose index has the same `class`, 0 or 1.
    pub(super) fn follows(
        &self,
        cells: impl Iterator<Item = u8>,
        class: impl Fn(usize) -> usize,
    ) -> bool {
        let (free, mut first) = (self.free(), [None; 2]);
        cells
            .enumerate()
            .filter(|(_, cell)| free.contains(cell))
            .all(|(at, cell)| *first[class(at)].get_or_insert(cell) == cell)
    }

    /// A fill with each free character, or with the first and last of many.
    pub(super) fn fills(&self) -> Vec<Factor> {
        let count = self.free().len();
        let shown = (0..count).filter(|&at| count <= 4 || at == 0 || at + 1 == count);
        let fill = |at: usize| Factor::pick(format!("fill-{}", at + 1), Pick::Exactly(at as i128));
        shown
            .map(|at| if at == 0 { fill(at).large() } else { fill(at) })
            .collect()
    }

    pub(super) fn listing<'a>(
        &'a self,
        count: usize,
        make: impl Fn(Vec<u8>) -> Value + 'a,
    ) -> Listing<'a> {
        let letters = move |indices: Vec<i64>| {
            Some(make(
                indices
                    .into_iter()
                    .map(|at| self.alphabet[at as usize])
                    .collect(),
            ))
        };
        Listing::numbers(
            Interval::new(0, self.alphabet.len() as i128 - 1),
            count,
            letters,
        )
    }

    pub(super) fn describe(&self, symbol: &str, latex: &Latex) -> Vec<String> {
        let shown = |letter: u8| code(&(letter as char).to_string());
        let mut parts = Vec::new();
        for run in self
            .alphabet
            .chunk_by(|a, b| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric() && a + 1 == *b)
        {
            match run {
                [first, _, _, .., last] => {
                    parts.push(format!("{} to {}", shown(*first), shown(*last)))
                }
                _ => parts.extend(run.iter().copied().map(shown)),
            }
        }
        let counted = |(letter, count): &(u8, Expr)| {
            format!(
                "${symbol}$ has exactly ${}$ of {}",
                latex.expr(count),
                shown(*letter)
            )
        };
        std::iter::once(format!("${symbol}$ consists of {}", parts.join(", ")))
            .chain(self.exactly.iter().map(counted))
            .collect()
    }
}
