//! A mistake in something that a person wrote: what, where, and how to mend it.

use std::fmt;
use std::path::Path;

use crate::base::printable;

/// Characters of a long line that are kept on each side of the caret.
const CONTEXT: usize = 60;
/// The most choices that a suggestion lists.
const LISTED: usize = 24;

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
    /// The line, cut to a window round the mistake and made printable.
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
        match found {
            0 => Err(Self::new("there is no format 0").help(format!("use {newest}"))),
            _ if found <= newest => Ok(()),
            _ => Err(Self::new(format!(
                "format {found} is newer than this judge reads, which is {newest}"
            ))
            .help("upgrade gridjudge")),
        }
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
        match Self::nearest(word, known) {
            Some(name) => self.help(format!("did you mean `{name}`?")),
            None if known.is_empty() => self,
            None => {
                let names: Vec<_> = known
                    .iter()
                    .take(LISTED)
                    .map(|name| format!("`{}`", name.as_ref()))
                    .collect();
                self.help(format!(
                    "use one of {}{}",
                    names.join(", "),
                    if known.len() > LISTED { ", …" } else { "" }
                ))
            }
        }
    }

    /// The one of `known` that `word` is most likely a slip for.
    pub fn nearest<'a>(word: &str, known: &'a [impl AsRef<str>]) -> Option<&'a str> {
        let word: String = word.to_lowercase().chars().take(200).collect();
        let most_slips = word
            .len()
            .div_ceil(3)
            .min(word.len().saturating_sub(1))
            .min(3);
        known
            .iter()
            .map(|name| {
                (
                    strsim::damerau_levenshtein(&word, &name.as_ref().to_lowercase()),
                    name.as_ref(),
                )
            })
            .filter(|(slips, _)| *slips <= most_slips)
            .min_by_key(|(slips, _)| *slips)
            .map(|(_, name)| name)
    }
}

impl Location {
    fn locate(file: &str, text: &[u8], offset: usize, length: usize) -> Self {
        let offset = offset.min(text.len());
        let start = memchr::memrchr(b'\n', &text[..offset]).map_or(0, |at| at + 1);
        let end = memchr::memchr(b'\n', &text[offset..]).map_or(text.len(), |at| offset + at);
        let marked_end = offset.saturating_add(length.min(CONTEXT)).min(end);
        let from = start.max(offset.saturating_sub(CONTEXT));
        let to = end.min(marked_end + CONTEXT);
        let mut excerpt = String::from(if from > start { "…" } else { "" });
        excerpt += &printable::line(&text[from..offset]);
        let mark_start = excerpt.len();
        excerpt += &printable::line(&text[offset..marked_end]);
        let mark = mark_start..excerpt.len();
        excerpt += &printable::line(&text[marked_end..to]);
        excerpt += if to < end { "…" } else { "" };
        Self {
            file: file.to_owned(),
            line: memchr::memchr_iter(b'\n', &text[..start]).count() + 1,
            column: text[start..offset]
                .iter()
                .filter(|&&byte| byte & 0xC0 != 0x80)
                .count()
                + 1,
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
    fn a_long_line_is_cut_round_the_caret() {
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
        let help = |word| {
            Diagnostic::new("")
                .suggest(word, &["limits", "title"])
                .help
                .unwrap()
        };
        assert_eq!(help("Limit"), "did you mean `limits`?");
        assert_eq!(help("author"), "use one of `limits`, `title`");
    }
}
