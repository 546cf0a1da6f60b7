//! The words and lines of an input file.

use super::fault::Fault;
use crate::base::diagnostic::Diagnostic;
use crate::base::printable;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reading {
    /// One blank between words, a line feed after every line, and nothing else.
    Strict,
    /// Extra blanks and blank lines are allowed, as a person might type them.
    Lenient,
}

pub(crate) struct Cursor<'a> {
    text: &'a [u8],
    file: &'a str,
    lenient: bool,
    position: usize,
    /// Whether a word of this line has been read.
    line_has_word: bool,
    /// Where the last word started.
    word_start: usize,
    /// The variable being read, for messages.
    pub subject: &'a str,
    /// The first byte of the separator that ends the next word, if one does.
    pub stop: Option<u8>,
    mismatch: Option<Found>,
}

/// What stood where something else was expected.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Found {
    EndOfFile,
    EndOfLine,
    Other,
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
            position: 0,
            line_has_word: false,
            word_start: 0,
            subject: "",
            stop: None,
            mismatch: None,
        }
    }

    pub fn position(&self) -> usize {
        self.position
    }

    /// What was found, if reading has failed with "expected this, found that".
    pub fn mismatch(&self) -> Option<Found> {
        self.mismatch
    }

    pub fn is_lenient(&self) -> bool {
        self.lenient
    }

    /// `count`, or fewer if the rest of the file cannot hold so many words. A false size must not
    /// cost memory.
    pub fn room_for(&self, count: usize) -> usize {
        count.min((self.text.len() - self.position) / 2 + 1)
    }

    /// The position of the first byte at or after `from` that is not `skipped`.
    fn after(&self, from: usize, skipped: impl Fn(u8) -> bool) -> usize {
        self.text[from..]
            .iter()
            .position(|&byte| !skipped(byte))
            .map_or(self.text.len(), |length| from + length)
    }

    fn word_end(&self, start: usize) -> usize {
        self.after(start, |byte| !ends_word(byte))
    }

    #[inline]
    fn take_word(&mut self, start: usize, end: usize) {
        self.word_start = start;
        self.position = end;
        self.line_has_word = true;
    }

    pub fn at_line_end(&self) -> bool {
        self.text
            .get(self.after(self.position, is_blank))
            .is_none_or(|&byte| byte == b'\n')
    }

    pub fn at_file_end(&self) -> bool {
        self.after(self.position, ends_word) == self.text.len()
            && (self.lenient || self.position == self.text.len())
    }

    /// Skips the blank lines that a person may have left before a line that cannot be empty.
    pub fn skip_blank_lines(&mut self) {
        if self.lenient && !self.line_has_word {
            self.position = self.after(self.position, ends_word);
        }
    }

    fn next_word_start(&mut self) -> usize {
        self.skip_blank_lines();
        match self.text.get(self.position) {
            _ if self.lenient => self.after(self.position, is_blank),
            Some(b' ') if self.line_has_word => self.position + 1,
            _ => self.position,
        }
    }

    /// Reads fixed `text` that shares a word with the value before it, after it, or both.
    pub fn separator(
        &mut self,
        text: &str,
        joins_previous: bool,
        joins_next: bool,
    ) -> Result<(), Diagnostic> {
        self.stop = None;
        let start = if joins_previous {
            self.position
        } else {
            self.next_word_start()
        };
        if !self.text[start..].starts_with(text.as_bytes()) {
            return Err(self.unexpected(start, &format!("`{text}`")));
        }
        let end = start + text.len();
        let word_goes_on = self.word_end(end) > end;
        if word_goes_on != joins_next {
            let expected = if joins_next {
                "a value"
            } else {
                "the end of the word"
            };
            return Err(self.unexpected(end, &format!("{expected} right after `{text}`")));
        }
        self.take_word(start, end);
        self.line_has_word = !joins_next;
        Ok(())
    }

    /// `what` is the kind of word that is expected, such as "an integer".
    pub fn word(&mut self, what: impl std::fmt::Display) -> Result<&'a [u8], Diagnostic> {
        let start = self.next_word_start();
        let mut end = self.word_end(start);
        // The first byte is never a separator, since it may be a minus sign.
        if let Some(stop) = self.stop
            && let Some(found) = (start + 1..end).find(|&at| self.text[at] == stop)
        {
            end = found;
        }
        if end == start {
            let of = if self.subject.is_empty() {
                String::new()
            } else {
                format!(" for `{}`", self.subject)
            };
            return Err(self.unexpected(start, &format!("{what}{of}")));
        }
        self.take_word(start, end);
        Ok(&self.text[start..end])
    }

    #[inline]
    pub fn integer(&mut self) -> Result<i64, Diagnostic> {
        match self.plain_integer() {
            Some(number) => Ok(number),
            None => self.unusual_integer(),
        }
    }

    /// The fast path: up to 18 digits, written and spaced just as they should be.
    #[inline]
    fn plain_integer(&mut self) -> Option<i64> {
        let text = self.text;
        if self.line_has_word && *text.get(self.position)? != b' ' {
            return None;
        }
        let start = self.position + usize::from(self.line_has_word);
        let negative = *text.get(start)? == b'-';
        let first = start + usize::from(negative);
        let mut end = first;
        let mut number = 0i64;
        while let digit @ 0..=9 = text.get(end)?.wrapping_sub(b'0') {
            number = number.wrapping_mul(10).wrapping_add(digit.into());
            end += 1;
        }
        let padded = text[first] == b'0' && (negative || end > first + 1);
        if end == first || end > first + 18 || padded || !matches!(text[end], b' ' | b'\n') {
            return None;
        }
        self.take_word(start, end);
        Some(if negative { -number } else { number })
    }

    #[cold]
    fn unusual_integer(&mut self) -> Result<i64, Diagnostic> {
        let word = self.word("an integer")?;
        let text = String::from_utf8_lossy(word);
        let digits = text.strip_prefix('-').unwrap_or(&text);
        match text.parse::<i64>() {
            Ok(number) if self.lenient || number.to_string() == text => Ok(number),
            Ok(number) => {
                Err(self.bad_word(&format!("has `{text}`, which must be written `{number}`")))
            }
            Err(_) if digits.parse::<u128>().is_ok() => {
                Err(self.bad_word(&format!("has {text}, which does not fit in 64 bits")))
            }
            Err(_) => Err(self.unexpected_word(&format!("an integer for `{}`", self.subject))),
        }
    }

    pub fn integers(&mut self, count: usize, into: &mut Vec<i64>) -> Result<(), Diagnostic> {
        into.reserve(self.room_for(count));
        for read in 0..count {
            match self.integer() {
                Ok(number) => into.push(number),
                Err(refusal) => return Err(self.explain_short_line(refusal, read, count)),
            }
        }
        Ok(())
    }

    /// Adds help if the line ended after only `read` of `count` numbers.
    #[cold]
    fn explain_short_line(&self, refusal: Diagnostic, read: usize, count: usize) -> Diagnostic {
        if read > 0 && matches!(self.mismatch, Some(Found::EndOfFile | Found::EndOfLine)) {
            return refusal.help(format!(
                "this line needs {count} numbers for this variable, and has {read}"
            ));
        }
        refusal
    }

    #[inline]
    pub fn end_line(&mut self) -> Result<(), Diagnostic> {
        let end = if self.lenient {
            self.after(self.position, is_blank)
        } else {
            self.position
        };
        match self.text.get(end) {
            Some(b'\n') => self.position = end + 1,
            // An empty line looks like none, so a person may leave it out.
            Some(_) if self.lenient && !self.line_has_word => {}
            None if self.lenient => self.position = end,
            _ => return Err(self.unexpected_extra(end, "the end of the line")),
        }
        self.line_has_word = false;
        Ok(())
    }

    pub fn end_file(&mut self) -> Result<(), Diagnostic> {
        if self.at_file_end() {
            Ok(())
        } else {
            Err(self.unexpected_extra(self.position, "the end of the file"))
        }
    }

    #[cold]
    fn unexpected_extra(&mut self, start: usize, expected: &str) -> Diagnostic {
        let next = self.after(start, if self.lenient { ends_word } else { is_blank });
        let is_word = self.text.get(next).is_some_and(|&byte| byte != b'\n');
        self.unexpected(if is_word { next } else { start }, expected)
    }

    pub fn unexpected_word(&mut self, expected: &str) -> Diagnostic {
        self.unexpected(self.word_start, expected)
    }

    #[cold]
    fn unexpected(&mut self, start: usize, expected: &str) -> Diagnostic {
        let end = self.word_end(start);
        let word = format!("`{}`", printable::head(&self.text[start..end], 40));
        let starts_line = start == 0 || self.text[start - 1] == b'\n';
        let (found, description) = match self.text.get(start) {
            None => (Found::EndOfFile, "the end of the file"),
            Some(b'\n') if starts_line => (Found::Other, "an empty line"),
            Some(b'\n') => (Found::EndOfLine, "the end of the line"),
            Some(b' ') => (Found::Other, "an extra space"),
            Some(b'\t') => (Found::Other, "a tab"),
            Some(b'\r') => (Found::Other, "a carriage return (Windows line ends)"),
            Some(_) => (Found::Other, word.as_str()),
        };
        self.mismatch = Some(found);
        let refusal = Diagnostic::new(format!("expected {expected}, found {description}"));
        refusal.at(self.file, self.text, start, (end - start).max(1))
    }

    /// A fault in the last word. In the message, `complaint` follows the subject's name.
    pub fn bad_word(&self, complaint: &str) -> Diagnostic {
        self.locate(self.subject, self.word_start, Fault::new(complaint))
    }

    /// A fault in what is about to be read.
    pub fn here(&self, fault: Fault) -> Diagnostic {
        self.locate(self.subject, self.position, fault)
    }

    /// Points at `fault` in the value of `name`, which starts at the byte `start`.
    pub fn locate(&self, name: &str, start: usize, fault: Fault) -> Diagnostic {
        let mut word_start = self.after(start, ends_word);
        for _ in 0..fault.word {
            word_start = self.after(self.word_end(word_start), ends_word);
        }
        let word_length = self.word_end(word_start) - word_start;
        let refusal = Diagnostic::new(fault.about(name));
        match fault.byte {
            Some(byte) => refusal.at(self.file, self.text, word_start + byte, 1),
            None => refusal.at(self.file, self.text, word_start, word_length.max(1)),
        }
    }
}
