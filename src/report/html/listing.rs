//! A program's files as highlighted lines.

use super::highlight::{self, Span};
use crate::base::{printable, text};
use crate::program::Source;
use crate::report::Style;

/// At most this much is shown of all the files of a submission together.
const MAX_SOURCE_BYTES: usize = 256 << 10;
const ELF_MAGIC: &[u8] = b"\x7fELF";

pub(super) struct SourceListing<'a> {
    pub name: &'a str,
    pub lines: Vec<Vec<Span>>,
    /// The lines to mark, counted from 0.
    pub marked: Vec<usize>,
    /// This says why the lines are not the whole file, if they are not.
    pub remark: &'static str,
}

/// The main file comes first.
pub(super) fn listings<'a>(
    source: &'a Source,
    language: &str,
    style: Style,
) -> Vec<SourceListing<'a>> {
    let mut files: Vec<_> = source.files.iter().collect();
    files.sort_by_key(|(name, _)| **name != source.main);
    let mut bytes_left = MAX_SOURCE_BYTES;
    let mut listings = Vec::new();
    for (name, bytes) in files {
        let mut listing = SourceListing {
            name,
            lines: Vec::new(),
            marked: Vec::new(),
            remark: "",
        };
        if bytes.starts_with(ELF_MAGIC) {
            listing.remark = style.say("This is a built program.", "这是编译好的程序。");
        } else {
            let bytes = text::normalise(bytes);
            if bytes.len() > bytes_left {
                listing.remark =
                    style.say("The rest is too long to show.", "其余部分太长，不再显示。");
            }
            let shown = printable::head(&style.decoded(&bytes), bytes_left);
            bytes_left = bytes_left.saturating_sub(bytes.len());
            listing.lines = highlight::lines(&shown, language);
        }
        listings.push(listing);
    }
    listings
}

impl SourceListing<'_> {
    pub fn is_marked(&self, line: &usize) -> bool {
        self.marked.binary_search(line).is_ok()
    }
}
