//! Reads the text files that people save, whatever editor they used.

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;

use crate::base::diagnostic::Diagnostic;
use crate::base::units;

/// Removes a BOM, and every CR before an LF. UTF-16 with a BOM becomes UTF-8. Other bytes stay.
pub(crate) fn normalise(bytes: &[u8]) -> Cow<'_, [u8]> {
    let bytes = match encoding_rs::Encoding::for_bom(bytes) {
        Some((encoding, bom)) if encoding == encoding_rs::UTF_8 => Cow::Borrowed(&bytes[bom..]),
        Some((encoding, _)) => Cow::Owned(encoding.decode(bytes).0.into_owned().into_bytes()),
        None => Cow::Borrowed(bytes),
    };
    if memchr::memmem::find(&bytes, b"\r\n").is_none() {
        return bytes;
    }
    let mut clean = Vec::with_capacity(bytes.len());
    let mut from = 0;
    for at in memchr::memmem::find_iter(&bytes, b"\r\n") {
        clean.extend_from_slice(&bytes[from..at]);
        from = at + 1;
    }
    clean.extend_from_slice(&bytes[from..]);
    Cow::Owned(clean)
}

/// All of `reader`, which the user knows as `name`, unless it holds more than `limit` bytes.
pub(crate) fn read_bounded(
    reader: impl Read,
    name: &Path,
    limit: u64,
) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    reader
        .take(limit + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| Diagnostic::io("read", name, &error))?;
    if bytes.len() as u64 > limit {
        let limit = units::show_size(limit);
        return Err(Diagnostic::new(format!(
            "{} is larger than {limit}, the limit for such a file",
            name.display()
        )));
    }
    Ok(bytes)
}

pub(crate) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, Diagnostic> {
    let file = std::fs::File::open(path).map_err(|error| Diagnostic::io("read", path, &error))?;
    read_bounded(file, path, limit)
}

/// A file that must be text, normalised.
pub(crate) fn read(path: &Path, limit: u64) -> Result<String, Diagnostic> {
    let saved = read_bytes(path, limit)?;
    let normalised = normalise(&saved).into_owned();
    String::from_utf8(normalised).map_err(|error| {
        let offset = error.utf8_error().valid_up_to();
        Diagnostic::new("this is not UTF-8 text")
            .at(&path.display().to_string(), error.as_bytes(), offset, 1)
            .help("save the file as UTF-8")
    })
}

pub(crate) const CR_HELP: &str = "save the file with LF or CRLF line ends, not CR alone";

/// Whether lines end in CR alone, as on the first Macs. Most programs then see a single line.
pub(crate) fn has_cr_line_ends(bytes: &[u8]) -> bool {
    let lines = bytes.trim_ascii_end();
    lines.contains(&b'\r') && !lines.contains(&b'\n')
}

/// A suggested fix for a syntax error at `offset`, if a character that is hard to see caused it.
pub(crate) fn help_for_invisible_mistake(text: &str, offset: usize) -> Option<&'static str> {
    let rest = text.get(offset..)?;
    let line_end = offset + rest.find('\n').unwrap_or(rest.len());
    // A parser often notices a mistake only on the next line, so the line before is checked too.
    text[..line_end]
        .rsplit('\n')
        .take(2)
        .find_map(help_for_line)
}

fn help_for_line(line: &str) -> Option<&'static str> {
    if line.starts_with("```") {
        Some("remove the ``` lines, which belong to Markdown")
    } else if line.contains(['\u{A0}', '\u{3000}']) {
        Some("replace the no-break or wide space with an ordinary space")
    } else if line.contains(['：', '，', '“', '”']) {
        Some("replace the wide or curly punctuation with plain : , or \"")
    } else if line.contains('\r') {
        Some(CR_HELP)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn saved_forms_give_the_clean_bytes() {
        for saved in [
            &b"1\r\n2\r\n"[..],
            b"\xEF\xBB\xBF1\n2\n",
            b"\xFF\xFE1\0\r\0\n\x002\0\n\0",
            b"\xFE\xFF\x001\0\n\x002\0\n",
        ] {
            assert_eq!(&*normalise(saved), b"1\n2\n");
        }
    }

    #[test]
    fn other_bytes_are_left_alone() {
        assert!(matches!(
            normalise(b"\xD6\xD0\r1\n"),
            Cow::Borrowed(b"\xD6\xD0\r1\n")
        ));
    }
}
