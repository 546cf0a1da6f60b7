//! A sheet saved as text, in which single cells can be replaced and every other byte kept.

use std::ops::Range;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::edit::{Edit, replaced};
use crate::base::diagnostic::Diagnostic;

pub(super) struct Delimited {
    /// It keeps any BOM.
    text: String,
    encoding: &'static Encoding,
    delimiter: u8,
    /// Each row's bytes in `text`, without its line end.
    spans: Vec<Range<usize>>,
}

impl Delimited {
    /// `other_encoding` is that of a file which is not Unicode.
    pub fn read(
        path: &Path,
        bytes: &[u8],
        other_encoding: Option<&'static Encoding>,
    ) -> Result<(Self, Vec<Vec<String>>), Diagnostic> {
        let encoding = match Encoding::for_bom(bytes) {
            Some((encoding, _)) => encoding,
            None if str::from_utf8(bytes).is_ok() => UTF_8,
            None => other_encoding.unwrap_or(UTF_8),
        };
        let Some(text) = encoding.decode_without_bom_handling_and_without_replacement(bytes) else {
            let message = format!("{} is not {} text", path.display(), encoding.name());
            return Err(Diagnostic::new(message).help(
                "save it as CSV UTF-8, or name its encoding, \
                 as in --encoding gbk or --encoding windows-1252",
            ));
        };
        let start = text.len() - text.trim_start_matches('\u{FEFF}').len();
        let mut sheet = Self {
            delimiter: delimiter_of(&text),
            text: text.into_owned(),
            encoding,
            spans: Vec::new(),
        };
        let rows = sheet
            .read_rows(start)
            .map_err(|error| Diagnostic::new(format!("{}: {error}", path.display())))?;
        Ok((sheet, rows))
    }

    fn read_rows(&mut self, start: usize) -> csv::Result<Vec<Vec<String>>> {
        let text = &self.text[start..];
        let mut builder = csv::ReaderBuilder::new();
        builder
            .has_headers(false)
            .flexible(true)
            .delimiter(self.delimiter);
        let mut reader = builder.from_reader(text.as_bytes());
        let mut record = csv::StringRecord::new();
        let mut rows = Vec::new();
        let mut from = 0;
        while reader.read_record(&mut record)? {
            let to = reader.position().byte() as usize;
            let line = text[from..to].trim_start_matches(['\r', '\n']);
            let first = start + to - line.len();
            self.spans
                .push(first..first + line.trim_end_matches(['\r', '\n']).len());
            rows.push(record.iter().map(str::to_owned).collect());
            from = to;
        }
        Ok(rows)
    }

    /// The file with `edits`, of which each row has at most one.
    pub fn edited(&self, edits: &[Edit]) -> Vec<u8> {
        let delimiter = char::from(self.delimiter);
        let mut changes = Vec::new();
        for Edit {
            row, column, text, ..
        } in edits
        {
            let span = &self.spans[*row];
            let cells = self.cell_spans(span);
            let is_quoted = |cell: &Range<usize>| self.text[cell.clone()].starts_with('"');
            let needs_quotes =
                text.contains([delimiter, '"']) || cells.get(*column).is_some_and(is_quoted);
            let value = if needs_quotes {
                format!("\"{}\"", text.replace('"', "\"\""))
            } else {
                text.clone()
            };
            changes.push(match cells.get(*column) {
                Some(cell) => (cell.clone(), value),
                None => (
                    span.end..span.end,
                    delimiter.to_string().repeat(column + 1 - cells.len()) + &value,
                ),
            });
        }
        let text = replaced(&self.text, changes);
        // The library reads UTF-16, but does not write it.
        if self.encoding == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.encoding == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            self.encoding.encode(&text).0.into_owned()
        }
    }

    fn cell_spans(&self, row: &Range<usize>) -> Vec<Range<usize>> {
        let bytes = self.text.as_bytes();
        let mut cells = Vec::new();
        let mut start = row.start;
        let mut is_in_quotes = false;
        for at in row.clone() {
            if bytes[at] == b'"' && bytes[start] == b'"' {
                is_in_quotes = !is_in_quotes;
            } else if bytes[at] == self.delimiter && !is_in_quotes {
                cells.push(start..at);
                start = at + 1;
            }
        }
        cells.push(start..row.end);
        cells
    }
}

/// Blackboard uses tabs, and Excel uses semicolons in much of Europe.
fn delimiter_of(text: &str) -> u8 {
    let first_line = text
        .lines()
        .find(|line| !line.trim().is_empty())
        .unwrap_or_default();
    let count = |delimiter: &u8| first_line.bytes().filter(|byte| byte == delimiter).count();
    b";\t,".iter().copied().max_by_key(count).unwrap_or(b',')
}
