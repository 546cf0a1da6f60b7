//! The words and lines of an input file.

use super::fault::Fault;
use crate::base::diagnostic::Diagnostic;
use crate::base::printable;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reading {
    /// One blank between words, a line feed after every line, and nothing else.
    Strict,
    /// As a person types it.
    Lenient,
}

pub(crate) struct Cursor<'a> {
    text: &'a [u8],
    file: &'a str,
    lenient: bool,
    at: usize,
    /// Whether a word of this line has been read.
    begun: bool,
    /// Where the last word started.
    word_start: usize,
    /// The variable being read, for messages.
    pub subject: &'a str,
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r')
}

fn ends_word(byte: u8) -> bool {
    is_blank(byte) || byte == b'\n'
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a [u8], file: &'a str, reading: Reading) -> Self {
        Self {
            text,
            file,
            lenient: reading == Reading::Lenient,
            at: 0,
            begun: false,
            word_start: 0,
            subject: "",
        }
    }

    pub fn position(&self) -> usize {
        self.at
    }

    pub fn is_lenient(&self) -> bool {
        self.lenient
    }

    /// `count`, or fewer if the rest of the file cannot hold so many words. A false size must not cost memory.
    pub fn room_for(&self, count: usize) -> usize {
        count.min((self.text.len() - self.at) / 2 + 1)
    }

    fn after(&self, from: usize, skipped: impl Fn(u8) -> bool) -> usize {
        self.text[from..]
            .iter()
            .position(|&byte| !skipped(byte))
            .map_or(self.text.len(), |length| from + length)
    }

    pub fn at_line_end(&self) -> bool {
        self.text
            .get(self.after(self.at, is_blank))
            .is_none_or(|&byte| byte == b'\n')
    }

    pub fn at_file_end(&self) -> bool {
        self.after(self.at, ends_word) == self.text.len()
            && (self.lenient || self.at == self.text.len())
    }

    /// Passes over the blank lines that a person may have left before a line that cannot be empty.
    pub fn skip_blank_lines(&mut self) {
        if self.lenient && !self.begun {
            self.at = self.after(self.at, ends_word);
        }
    }

    /// `what` is the kind of word that is expected, such as "an integer".
    pub fn word(&mut self, what: impl std::fmt::Display) -> Result<&'a [u8], Diagnostic> {
        self.skip_blank_lines();
        let start = match self.text.get(self.at) {
            _ if self.lenient => self.after(self.at, is_blank),
            Some(b' ') if self.begun => self.at + 1,
            _ => self.at,
        };
        let end = self.after(start, |byte| !ends_word(byte));
        if end == start {
            let of = if self.subject.is_empty() {
                String::new()
            } else {
                format!(" for `{}`", self.subject)
            };
            return Err(self.unexpected(start, &format!("{what}{of}")));
        }
        (self.at, self.word_start, self.begun) = (end, start, true);
        Ok(&self.text[start..end])
    }

    #[inline]
    pub fn integer(&mut self) -> Result<i64, Diagnostic> {
        match self.plain_integer() {
            Some(number) => Ok(number),
            None => self.unusual_integer(),
        }
    }

    /// Up to 18 digits, written and spaced just as they should be.
    #[inline]
    fn plain_integer(&mut self) -> Option<i64> {
        let text = self.text;
        if self.begun && *text.get(self.at)? != b' ' {
            return None;
        }
        let start = self.at + usize::from(self.begun);
        let negative = *text.get(start)? == b'-';
        let first = start + usize::from(negative);
        let (mut end, mut number) = (first, 0i64);
        while let digit @ 0..=9 = text.get(end)?.wrapping_sub(b'0') {
            number = number.wrapping_mul(10).wrapping_add(digit.into());
            end += 1;
        }
        let padded = text[first] == b'0' && (negative || end > first + 1);
        if end == first || end > first + 18 || padded || !matches!(text[end], b' ' | b'\n') {
            return None;
        }
        (self.at, self.word_start, self.begun) = (end, start, true);
        Some(if negative { -number } else { number })
    }

    #[cold]
    fn unusual_integer(&mut self) -> Result<i64, Diagnostic> {
        let word = self.word("an integer")?;
        let text = String::from_utf8_lossy(word);
        match text.parse::<i64>() {
            Ok(number) if self.lenient || number.to_string() == text => Ok(number),
            Ok(number) => {
                Err(self.bad_word(&format!("has `{text}`, which must be written `{number}`")))
            }
            Err(_)
                if text
                    .strip_prefix('-')
                    .unwrap_or(&text)
                    .parse::<u128>()
                    .is_ok() =>
            {
                Err(self.bad_word(&format!("has {text}, which does not fit in 64 bits")))
            }
            Err(_) => Err(self.unexpected(
                self.word_start,
                &format!("an integer for `{}`", self.subject),
            )),
        }
    }

    pub fn integers(&mut self, count: usize, into: &mut Vec<i64>) -> Result<(), Diagnostic> {
        into.reserve(self.room_for(count));
        for read in 0..count {
            let short = |cut: Diagnostic| {
                cut.help(format!(
                    "this line needs {count} numbers for it, and has {read}"
                ))
            };
            match self.integer() {
                Ok(number) => into.push(number),
                Err(refusal)
                    if read > 0 && self.at_line_end() && refusal.message.contains("the end of") =>
                {
                    return Err(short(refusal));
                }
                Err(refusal) => return Err(refusal),
            }
        }
        Ok(())
    }

    #[inline]
    pub fn end_line(&mut self) -> Result<(), Diagnostic> {
        let end = if self.lenient {
            self.after(self.at, is_blank)
        } else {
            self.at
        };
        match self.text.get(end) {
            Some(b'\n') => self.at = end + 1,
            // An empty line looks like none, so a person may leave it out.
            Some(_) if self.lenient && !self.begun => {}
            None if self.lenient => self.at = end,
            _ => return Err(self.surplus(end, "the end of the line")),
        }
        self.begun = false;
        Ok(())
    }

    pub fn end_file(&self) -> Result<(), Diagnostic> {
        if self.at_file_end() {
            Ok(())
        } else {
            Err(self.surplus(self.at, "the end of the file"))
        }
    }

    #[cold]
    fn surplus(&self, at: usize, expected: &str) -> Diagnostic {
        let next = self.after(at, if self.lenient { ends_word } else { is_blank });
        let is_word = self.text.get(next).is_some_and(|&byte| byte != b'\n');
        self.unexpected(if is_word { next } else { at }, expected)
    }

    pub fn unexpected_word(&self, expected: &str) -> Diagnostic {
        self.unexpected(self.word_start, expected)
    }

    #[cold]
    fn unexpected(&self, at: usize, expected: &str) -> Diagnostic {
        let end = self.after(at, |byte| !ends_word(byte));
        let found = match self.text.get(at) {
            None => "the end of the file".to_owned(),
            Some(b'\n') if at == 0 || self.text[at - 1] == b'\n' => "an empty line".to_owned(),
            Some(b'\n') => "the end of the line".to_owned(),
            Some(b' ') => "an extra blank".to_owned(),
            Some(b'\t') => "a tab".to_owned(),
            Some(b'\r') => "a carriage return (Windows line ends)".to_owned(),
            Some(_) => format!("`{}`", printable::head(&self.text[at..end], 40)),
        };
        Diagnostic::new(format!("expected {expected}, found {found}")).at(
            self.file,
            self.text,
            at,
            (end - at).max(1),
        )
    }

    /// `complaint` goes on from the subject's name.
    pub fn bad_word(&self, complaint: &str) -> Diagnostic {
        self.blame(self.subject, self.word_start, Fault::new(complaint))
    }

    /// A fault in what is about to be read.
    pub fn here(&self, fault: Fault) -> Diagnostic {
        self.blame(self.subject, self.at, fault)
    }

    /// Places `fault` in the value of `name`, which starts at the byte `start`.
    pub fn blame(&self, name: &str, start: usize, fault: Fault) -> Diagnostic {
        let mut at = self.after(start, ends_word);
        for _ in 0..fault.word {
            at = self.after(self.after(at, |byte| !ends_word(byte)), ends_word);
        }
        let whole = self.after(at, |byte| !ends_word(byte)) - at;
        let (offset, length) = fault.byte.map_or((0, whole.max(1)), |byte| (byte, 1));
        Diagnostic::new(fault.about(name)).at(self.file, self.text, at + offset, length)
    }
}
