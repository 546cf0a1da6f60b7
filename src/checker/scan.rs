//! Finds the first difference that counts.
//!
//! Every comparison skips equal bytes at the speed of `memcmp`, and applies its own rules only
//! where the bytes differ. These loops run over every output, so they must stay fast.

use std::io;

use super::comparison::{Comparison, KattisFlags};
use super::spacing;
use super::stream::Stream;
use super::tolerance::Tolerance;

/// A longer token is compared as text, which keeps memory bounded.
const LONGEST_NUMBER: usize = 16 << 10;

/// An offset into each stream.
pub(super) struct Difference {
    pub answer: u64,
    pub output: u64,
}

pub(super) fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r')
}

fn is_in_blank_lines(byte: u8) -> bool {
    is_blank(byte) || byte == b'\n'
}

/// White space as C's `isspace` defines it.
pub(super) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// `None` is the end of the stream.
#[inline]
pub(super) fn is_in_token(byte: Option<u8>) -> bool {
    byte.is_some_and(|byte| !is_space(byte))
}

pub(super) fn first_difference(
    comparison: &Comparison,
    answer: Stream<'_>,
    output: Stream<'_>,
) -> io::Result<Option<Difference>> {
    let mut pair = StreamPair { answer, output };
    match *comparison {
        Comparison::Exact => pair.by_bytes(),
        Comparison::Lines => pair.by_lines(),
        Comparison::Spacing(rule) => spacing::first_difference(rule, &mut pair),
        Comparison::Tokens => pair.by_tokens(&TokenRules::default()),
        Comparison::Float(error) => pair.by_tokens(&TokenRules {
            tolerance: Some(Tolerance::Decimal(error)),
            ..TokenRules::default()
        }),
        Comparison::Kattis(flags) => pair.by_tokens(&TokenRules::kattis(flags)),
    }
}

#[derive(Default)]
struct TokenRules {
    ignore_case: bool,
    keep_spacing: bool,
    tolerance: Option<Tolerance>,
}

impl TokenRules {
    fn kattis(flags: KattisFlags) -> Self {
        let tolerance = match (flags.absolute_tolerance, flags.relative_tolerance) {
            (None, None) => None,
            (absolute, relative) => Some(Tolerance::Double { absolute, relative }),
        };
        Self {
            ignore_case: !flags.case_sensitive,
            keep_spacing: flags.space_change_sensitive,
            tolerance,
        }
    }
}

pub(super) struct StreamPair<'a, 'o> {
    pub answer: Stream<'a>,
    pub output: Stream<'o>,
}

impl StreamPair<'_, '_> {
    pub fn here(&self) -> Difference {
        Difference {
            answer: self.answer.offset(),
            output: self.output.offset(),
        }
    }

    pub fn consume(&mut self, count: usize) {
        self.answer.consume(count);
        self.output.consume(count);
    }

    /// Consumes the common prefix, passing it to `seen`, and peeks at the bytes that differ.
    #[inline]
    fn skip_equal(&mut self, mut seen: impl FnMut(&[u8])) -> io::Result<(Option<u8>, Option<u8>)> {
        loop {
            let answer = self.answer.chunk()?;
            let output = self.output.chunk()?;
            let count = common_prefix(answer, output);
            let next = (answer.get(count).copied(), output.get(count).copied());
            if count == 0 {
                return Ok(next);
            }
            seen(&answer[..count]);
            self.consume(count);
            if let (Some(_), Some(_)) = next {
                return Ok(next);
            }
        }
    }

    /// Returns no difference if both streams have ended, given the next byte of each.
    fn difference_unless_ended(&self, next: (Option<u8>, Option<u8>)) -> Option<Difference> {
        match next {
            (None, None) => None,
            _ => Some(self.here()),
        }
    }

    fn by_bytes(&mut self) -> io::Result<Option<Difference>> {
        let next = self.skip_equal(|_| {})?;
        Ok(self.difference_unless_ended(next))
    }

    /// If two lines differ only in trailing blanks, both hold only blanks from the difference on.
    fn by_lines(&mut self) -> io::Result<Option<Difference>> {
        loop {
            self.skip_equal(|_| {})?;
            let difference = self.here();
            match (self.answer.skip(is_blank)?, self.output.skip(is_blank)?) {
                (Some(b'\n'), Some(b'\n')) => self.consume(1),
                (None | Some(b'\n'), None | Some(b'\n')) => {
                    let answer = self.answer.skip(is_in_blank_lines)?;
                    let output = self.output.skip(is_in_blank_lines)?;
                    return Ok(self.difference_unless_ended((answer, output)));
                }
                _ => return Ok(Some(difference)),
            }
        }
    }

    fn by_tokens(&mut self, rules: &TokenRules) -> io::Result<Option<Difference>> {
        // This is the start of the current token, which is the same in both streams. Without a
        // tolerance only its presence matters, so one byte is kept.
        let mut token = Vec::new();
        let kept = if rules.tolerance.is_some() {
            LONGEST_NUMBER + 1
        } else {
            1
        };
        let mut output_token = Vec::new();

        loop {
            let (answer, output) =
                self.skip_equal(|equal| follow_token(&mut token, equal, kept))?;
            let difference = self.here();
            let between_tokens = match (is_in_token(answer), is_in_token(output)) {
                (true, true) => false,
                (false, false) => true,
                _ => token.is_empty(),
            };
            if between_tokens {
                token.clear();
                if rules.keep_spacing {
                    if (answer, output) == (None, None) {
                        return Ok(None);
                    }
                    if !self.skip_answers_carriage_return()? {
                        return Ok(Some(difference));
                    }
                    continue;
                }
                match (self.answer.skip(is_space)?, self.output.skip(is_space)?) {
                    (None, None) => return Ok(None),
                    (Some(_), Some(_)) => {}
                    _ => return Ok(Some(self.here())),
                }
            } else if rules.ignore_case
                && let Some(answer) = answer
                && let Some(output) = output
                && answer.eq_ignore_ascii_case(&output)
            {
                follow_token(&mut token, &[answer], kept);
                self.consume(1);
            } else {
                let Some(tolerance) = rules.tolerance else {
                    return Ok(Some(difference));
                };
                output_token.clone_from(&token);
                self.answer.take(&mut token, kept, |byte| !is_space(byte))?;
                self.output
                    .take(&mut output_token, kept, |byte| !is_space(byte))?;
                if token.len().max(output_token.len()) > LONGEST_NUMBER
                    || !tolerance.accepts(&token, &output_token)
                {
                    return Ok(Some(difference));
                }
                token.clear();
            }
        }
    }

    /// An answer saved with CRLF accepts an output with LF, even when spacing is compared.
    fn skip_answers_carriage_return(&mut self) -> io::Result<bool> {
        if self.answer.peek()? != Some(b'\r') {
            return Ok(false);
        }
        self.answer.consume(1);
        Ok(self.answer.peek()? == Some(b'\n'))
    }
}

/// Updates `token` to the token that is unfinished after `bytes`. Once it holds `kept` bytes, only
/// its length has meaning.
#[inline]
fn follow_token(token: &mut Vec<u8>, bytes: &[u8], kept: usize) {
    let length = bytes
        .iter()
        .rev()
        .take(kept)
        .take_while(|&&byte| !is_space(byte))
        .count();
    if length < bytes.len() {
        token.clear();
    }
    let added = length.min(kept - token.len());
    token.extend_from_slice(&bytes[bytes.len() - added..]);
}

/// Differences are either frequent or very rare, so this compares words first and then blocks.
#[inline]
fn common_prefix(left: &[u8], right: &[u8]) -> usize {
    const BLOCK: usize = 256;
    let length = left.len().min(right.len());
    let mut at = 0;
    while let Some(a) = left[at..].first_chunk()
        && let Some(b) = right[at..].first_chunk()
    {
        let differing = u64::from_le_bytes(*a) ^ u64::from_le_bytes(*b);
        if differing != 0 {
            return at + differing.trailing_zeros() as usize / 8;
        }
        at += 8;
        if at == BLOCK {
            while at + BLOCK <= length && left[at..at + BLOCK] == right[at..at + BLOCK] {
                at += BLOCK;
            }
        }
    }
    let rest = left[at..].iter().zip(&right[at..]);
    at + rest.take_while(|(a, b)| a == b).count()
}
