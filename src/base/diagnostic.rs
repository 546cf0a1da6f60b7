//! A mistake in something that a person wrote: a message, a location and a suggested fix.

use std::fmt;
use std::path::Path;

use crate::base::printable;

/// Characters of a long line that are kept on each side of the caret.
const CONTEXT: usize = 60;
/// The most choices that a suggestion lists.
const MOST_LISTED: usize = 24;
/// A longer word is cut before it is compared, since comparing takes quadratic time.
const LONGEST_COMPARED: usize = 200;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Diagnostic {
    pub message: String,
    pub location: Option<Box<Location>>,
    pub help: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Location {
    pub file: String,
    /// Line and column count from 1; the column counts characters.
    pub line: usize,
    pub column: usize,
    /// The line, cut to the part around the mistake and made printable.
    pub excerpt: String,
    /// The bytes of `excerpt` that the caret marks.
    pub mark: std::ops::Range<usize>,
}

impl Diagnostic {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            location: None,
            help: None,
        }
    }

    /// A file that the user named could not be read or written.
    pub fn io(verb: &str, path: &Path, error: &std::io::Error) -> Self {
        Self::new(format!("cannot {verb} {}: {error}", path.display()))
    }

    /// Refuses a stored format that this release does not know.
    pub fn check_format(found: u32, newest: u32) -> Result<(), Self> {
        if found == 0 {
            return Err(Self::new("there is no format 0").help(format!("use {newest}")));
        }
        if found > newest {
            let message =
                format!("format {found} is too new; this judge reads formats up to {newest}");
            return Err(Self::new(message).help("upgrade gridjudge"));
        }
        Ok(())
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Puts `context` in front of the message.
    pub fn within(mut self, context: impl fmt::Display) -> Self {
        self.message = format!("{context}: {}", self.message);
        self
    }

    /// Marks `length` bytes at `offset` in `text`, the content of `file`.
    pub fn at(mut self, file: &str, text: &[u8], offset: usize, length: usize) -> Self {
        self.location = Some(Box::new(Location::locate(file, text, offset, length)));
        self
    }

    /// Suggests the nearest of `known` for a misspelt `word`, or lists them all.
    pub fn suggest(self, word: &str, known: &[impl AsRef<str>]) -> Self {
        if let Some(name) = Self::nearest(word, known) {
            return self.help(format!("did you mean `{name}`?"));
        }
        if known.is_empty() {
            return self;
        }
        let mut names: Vec<_> = known
            .iter()
            .take(MOST_LISTED)
            .map(|name| format!("`{}`", name.as_ref()))
            .collect();
        if known.len() > MOST_LISTED {
            names.push("…".to_owned());
        }
        self.help(format!("use one of {}", names.join(", ")))
    }

    /// The name in `known` of which `word` is most likely a misspelling.
    pub fn nearest<'a>(word: &str, known: &'a [impl AsRef<str>]) -> Option<&'a str> {
        let word: String = word.to_lowercase().chars().take(LONGEST_COMPARED).collect();
        // One edit is allowed for every three letters, but never so many that nothing is left.
        let most_edits = word.len().div_ceil(3).min(3);
        let most_edits = most_edits.min(word.len().saturating_sub(1));
        let mut nearest = None;
        let mut edits_to_beat = most_edits + 1;
        for name in known {
            let edits = strsim::damerau_levenshtein(&word, &name.as_ref().to_lowercase());
            if edits < edits_to_beat {
                nearest = Some(name.as_ref());
                edits_to_beat = edits;
            }
        }
        nearest
    }
}

impl Location {
    fn locate(file: &str, text: &[u8], offset: usize, length: usize) -> Self {
        let offset = offset.min(text.len());
        let line_start = memchr::memrchr(b'\n', &text[..offset]).map_or(0, |at| at + 1);
        let line_end = memchr::memchr(b'\n', &text[offset..]).map_or(text.len(), |at| offset + at);
        let marked_end = offset.saturating_add(length.min(CONTEXT)).min(line_end);
        let shown_start = line_start.max(offset.saturating_sub(CONTEXT));
        let shown_end = line_end.min(marked_end + CONTEXT);

        let mut excerpt = String::new();
        if shown_start > line_start {
            excerpt.push('…');
        }
        excerpt += &printable::line(&text[shown_start..offset]);
        let mark_start = excerpt.len();
        excerpt += &printable::line(&text[offset..marked_end]);
        let mark = mark_start..excerpt.len();
        excerpt += &printable::line(&text[marked_end..shown_end]);
        if shown_end < line_end {
            excerpt.push('…');
        }

        let lines_before = memchr::memchr_iter(b'\n', &text[..line_start]).count();
        let characters_before = text[line_start..offset]
            .iter()
            .filter(|&&byte| printable::starts_character(byte))
            .count();
        Self {
            file: file.to_owned(),
            line: lines_before + 1,
            column: characters_before + 1,
            excerpt,
            mark,
        }
    }
}

/// One line, for JSON and reports; the terminal draws the caret itself.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(
                f,
                "{}:{}:{}: ",
                location.file, location.line, location.column
            )?;
        }
        f.write_str(&self.message)?;
        match &self.help {
            Some(help) => write!(f, " ({help})"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Diagnostic {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters() {
        let found = Diagnostic::new("bad").at("f", "a\n九宫 x\n".as_bytes(), 9, 1);
        assert_eq!(found.to_string(), "f:2:4: bad");
        let location = found.location.unwrap();
        assert_eq!(&location.excerpt[location.mark], "x");
    }

    #[test]
    fn a_long_line_is_cut_around_the_caret() {
        let text = format!("{}X{}", "1".repeat(10_000), "2".repeat(10_000));
        let location = Diagnostic::new("bad")
            .at("f", text.as_bytes(), 10_000, 1)
            .location
            .unwrap();
        assert!(location.excerpt.len() < 200);
        assert_eq!(
            (location.column, &location.excerpt[location.mark]),
            (10_001, "X")
        );
    }

    #[test]
    fn suggests_only_near_names() {
        let known = ["limits", "title"];
        let near = Diagnostic::new("").suggest("Limit", &known);
        assert_eq!(near.help.unwrap(), "did you mean `limits`?");
        let far = Diagnostic::new("").suggest("author", &known);
        assert_eq!(far.help.unwrap(), "use one of `limits`, `title`");
    }
}
