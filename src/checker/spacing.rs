//! Other judges' comparisons, which differ only in the white space that they ignore.

use std::fmt;
use std::io;

use super::scan::{Difference, StreamPair, is_space};
use super::stream::Stream;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spacing {
    /// The same words on the same lines. This is Lemon's default.
    Words,
    /// Every blank counts, but CR before LF and the last line feed do not, as in Hydro.
    Strict,
    /// Every blank counts. The output may end with more line feeds than the answer, but not fewer.
    LemonLines,
    /// `diff -b`, or `diff -w` with `all_space`. `blank_lines` adds `-B`.
    Diff { all_space: bool, blank_lines: bool },
}

impl Spacing {
    /// `flags` are those of `diff`. `None` if they do not make it one of these comparisons.
    pub fn of_diff(flags: &str) -> Option<Self> {
        let mut letters = String::new();
        for word in flags.split_whitespace() {
            letters += match word {
                "--ignore-space-change" => "b",
                "--ignore-all-space" => "w",
                "--ignore-blank-lines" => "B",
                "--text" | "--brief" | "--strip-trailing-cr" => "",
                _ => word.strip_prefix('-')?,
            };
        }
        if !letters.chars().all(|letter| "bwBaq".contains(letter)) {
            return None;
        }
        let all_space = letters.contains('w');
        let blank_lines = letters.contains('B');
        if all_space || letters.contains('b') {
            return Some(Self::Diff {
                all_space,
                blank_lines,
            });
        }
        if blank_lines {
            None
        } else {
            Some(Self::Strict)
        }
    }

    pub(super) fn counts_every_blank(self) -> bool {
        matches!(self, Self::Strict | Self::LemonLines)
    }
}

impl fmt::Display for Spacing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Words => f.write_str("words"),
            Self::Strict => f.write_str("strict"),
            Self::LemonLines => f.write_str("lemon-lines"),
            Self::Diff {
                all_space,
                blank_lines,
            } => {
                let space = if all_space { "w" } else { "b" };
                let lines = if blank_lines { "B" } else { "" };
                write!(f, "diff:-{space}{lines}")
            }
        }
    }
}

/// A run of white space.
#[derive(Default)]
struct Gap {
    line_feeds: u64,
    /// Whether blanks follow its last line feed.
    has_blanks: bool,
    /// The byte after it.
    next: Option<u8>,
}

impl Gap {
    /// Consumes the bytes that are `in_gap`.
    fn read(stream: &mut Stream<'_>, in_gap: impl Fn(u8) -> bool) -> io::Result<Self> {
        let mut gap = Self::default();
        loop {
            gap.next = stream.peek()?;
            match gap.next {
                Some(b'\n') => {
                    gap.line_feeds += 1;
                    gap.has_blanks = false;
                }
                Some(byte) if in_gap(byte) => gap.has_blanks = true,
                _ => return Ok(gap),
            }
            stream.consume(1);
        }
    }

    /// How many lines end in a gap at the end of the text, where the last needs no line feed.
    fn last_lines(&self, is_first: bool) -> u64 {
        let has_open_line = self.has_blanks || (self.line_feeds == 0 && !is_first);
        self.line_feeds + u64::from(has_open_line)
    }
}

pub(super) fn first_difference(
    spacing: Spacing,
    pair: &mut StreamPair<'_, '_>,
) -> io::Result<Option<Difference>> {
    let in_gap = |byte: u8| {
        if spacing.counts_every_blank() {
            matches!(byte, b'\r' | b'\n')
        } else {
            is_space(byte)
        }
    };
    let mut is_first = true;
    loop {
        let before = pair.here();
        let answer = Gap::read(&mut pair.answer, in_gap)?;
        let output = Gap::read(&mut pair.output, in_gap)?;
        let have_ended = answer.next.is_none() && output.next.is_none();
        if have_ended && ends_agree(spacing, &answer, &output, is_first) {
            return Ok(None);
        }
        if have_ended || !gaps_agree(spacing, &answer, &output, is_first) {
            return Ok(Some(before));
        }
        if answer.next != output.next {
            return Ok(Some(pair.here()));
        }
        skip_equal_word(pair, in_gap)?;
        is_first = false;
    }
}

fn skip_equal_word(pair: &mut StreamPair<'_, '_>, in_gap: impl Fn(u8) -> bool) -> io::Result<()> {
    let bytes = pair.answer.chunk()?.iter().zip(pair.output.chunk()?);
    let count = bytes.take_while(|(a, b)| a == b && !in_gap(**a)).count();
    pair.consume(count);
    Ok(())
}

/// Compares two gaps that have text after them.
fn gaps_agree(spacing: Spacing, answer: &Gap, output: &Gap, is_first: bool) -> bool {
    let line_feeds = |gap: &Gap| match spacing {
        // Lemon skips one line feed at the start.
        Spacing::LemonLines if is_first => gap.line_feeds.saturating_sub(1),
        Spacing::Diff {
            blank_lines: true, ..
        } => u64::from(gap.line_feeds > 0 && !is_first),
        _ => gap.line_feeds,
    };
    let blanks_count = match spacing {
        Spacing::Words => answer.line_feeds == 0 && !is_first,
        Spacing::Diff { all_space, .. } => !all_space,
        Spacing::Strict | Spacing::LemonLines => true,
    };
    line_feeds(answer) == line_feeds(output)
        && (!blanks_count || answer.has_blanks == output.has_blanks)
}

/// Compares the gaps at the ends of the two texts.
fn ends_agree(spacing: Spacing, answer: &Gap, output: &Gap, is_first: bool) -> bool {
    match spacing {
        Spacing::Words
        | Spacing::Diff {
            blank_lines: true, ..
        } => true,
        Spacing::LemonLines if is_first => output.line_feeds.max(1) >= answer.line_feeds,
        Spacing::LemonLines => output.line_feeds >= answer.line_feeds,
        Spacing::Strict | Spacing::Diff { .. } => {
            answer.last_lines(is_first) == output.last_lines(is_first)
        }
    }
}
