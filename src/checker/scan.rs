//! Finds the first difference that counts. Every comparison runs over equal bytes at the speed of `memcmp`, and
//! applies its own rules only where they differ.

use std::io;

use super::comparison::Comparison;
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

/// White space as C knows it.
pub(super) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

pub(super) fn first_difference(
    comparison: &Comparison,
    answer: Stream<'_>,
    output: Stream<'_>,
) -> io::Result<Option<Difference>> {
    let mut pair = Pair { answer, output };
    let plain = TokenRules {
        ignore_case: false,
        keep_spacing: false,
        tolerance: None,
    };
    match *comparison {
        Comparison::Exact => Ok((pair.skip_equal(|_| {})? != (None, None)).then(|| pair.here())),
        Comparison::Lines => pair.by_lines(),
        Comparison::Tokens => pair.by_tokens(&plain),
        Comparison::Float(error) => pair.by_tokens(&TokenRules {
            tolerance: Some(Tolerance::Decimal(error)),
            ..plain
        }),
        Comparison::Kattis(flags) => {
            let (absolute, relative) = (flags.absolute_tolerance, flags.relative_tolerance);
            pair.by_tokens(&TokenRules {
                ignore_case: !flags.case_sensitive,
                keep_spacing: flags.space_change_sensitive,
                tolerance: absolute
                    .or(relative)
                    .map(|_| Tolerance::Double { absolute, relative }),
            })
        }
    }
}

struct TokenRules {
    ignore_case: bool,
    keep_spacing: bool,
    tolerance: Option<Tolerance>,
}

struct Pair<'a, 'o> {
    answer: Stream<'a>,
    output: Stream<'o>,
}

impl Pair<'_, '_> {
    fn here(&self) -> Difference {
        Difference {
            answer: self.answer.offset(),
            output: self.output.offset(),
        }
    }

    fn consume(&mut self, count: usize) {
        self.answer.consume(count);
        self.output.consume(count);
    }

    /// Consumes what both streams go on with, showing it to `seen`, and peeks at the bytes that differ.
    #[inline]
    fn skip_equal(&mut self, mut seen: impl FnMut(&[u8])) -> io::Result<(Option<u8>, Option<u8>)> {
        loop {
            let (answer, output) = (self.answer.chunk()?, self.output.chunk()?);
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

    /// Two lines that are equal but for trailing blanks hold only blanks from their first difference on.
    fn by_lines(&mut self) -> io::Result<Option<Difference>> {
        loop {
            self.skip_equal(|_| {})?;
            let difference = self.here();
            match (self.answer.skip(is_blank)?, self.output.skip(is_blank)?) {
                (Some(b'\n'), Some(b'\n')) => self.consume(1),
                (None | Some(b'\n'), None | Some(b'\n')) => {
                    let in_blank_lines = |byte| is_blank(byte) || byte == b'\n';
                    let rest = (
                        self.answer.skip(in_blank_lines)?,
                        self.output.skip(in_blank_lines)?,
                    );
                    return Ok((rest != (None, None)).then(|| self.here()));
                }
                _ => return Ok(Some(difference)),
            }
        }
    }

    fn by_tokens(&mut self, rules: &TokenRules) -> io::Result<Option<Difference>> {
        // How the current token begins in both streams. Without numbers, it matters only whether it has begun.
        let mut begun = Vec::new();
        let kept = if rules.tolerance.is_some() {
            LONGEST_NUMBER + 1
        } else {
            1
        };
        let mut actual = Vec::new();
        let in_token = |byte: Option<u8>| byte.is_some_and(|byte| !is_space(byte));
        loop {
            let (answer, output) =
                self.skip_equal(|equal| follow_token(&mut begun, equal, kept))?;
            let difference = self.here();
            let between_tokens = match (in_token(answer), in_token(output)) {
                (true, true) => false,
                (false, false) => true,
                _ => begun.is_empty(),
            };
            if between_tokens {
                begun.clear();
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
            } else if let (true, Some(answer), Some(output)) = (rules.ignore_case, answer, output)
                && answer.eq_ignore_ascii_case(&output)
            {
                follow_token(&mut begun, &[answer], kept);
                self.consume(1);
            } else {
                let Some(tolerance) = rules.tolerance else {
                    return Ok(Some(difference));
                };
                actual.clone_from(&begun);
                self.answer.take(&mut begun, kept, |byte| !is_space(byte))?;
                self.output
                    .take(&mut actual, kept, |byte| !is_space(byte))?;
                if begun.len().max(actual.len()) > LONGEST_NUMBER
                    || !tolerance.accepts(&begun, &actual)
                {
                    return Ok(Some(difference));
                }
                begun.clear();
            }
        }
    }

    /// An answer saved with CRLF accepts an output with LF, however strict the comparison is about spacing.
    fn skip_answers_carriage_return(&mut self) -> io::Result<bool> {
        if self.answer.peek()? != Some(b'\r') {
            return Ok(false);
        }
        self.answer.consume(1);
        Ok(self.answer.peek()? == Some(b'\n'))
    }
}

/// Updates `begun`, the token that is open after `bytes`. Once it holds `kept` bytes, only its length has meaning.
#[inline]
fn follow_token(begun: &mut Vec<u8>, bytes: &[u8], kept: usize) {
    let length = bytes
        .iter()
        .rev()
        .take(kept)
        .take_while(|&&byte| !is_space(byte))
        .count();
    if length < bytes.len() {
        begun.clear();
    }
    begun.extend_from_slice(&bytes[bytes.len() - length.min(kept - begun.len())..]);
}

/// Differences come either every few bytes or hardly ever, so this tries words first and then whole blocks.
#[inline]
fn common_prefix(left: &[u8], right: &[u8]) -> usize {
    const BLOCK: usize = 256;
    let length = left.len().min(right.len());
    let mut at = 0;
    while let (Some(a), Some(b)) = (left[at..].first_chunk(), right[at..].first_chunk()) {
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
    at + left[at..]
        .iter()
        .zip(&right[at..])
        .take_while(|(a, b)| a == b)
        .count()
}
