//! Makes other people's bytes safe to show: no escape codes, no invalid UTF-8, no reordered text.

use std::fmt::Write;

/// `bytes` on one line: line feeds and tabs are escaped too.
pub(crate) fn line(bytes: &[u8]) -> String {
    escape(bytes, &[])
}

/// `bytes` with its line feeds and tabs kept.
pub(crate) fn text(bytes: &[u8]) -> String {
    escape(bytes, &['\n', '\t'])
}

/// At most `limit` bytes from the start, as [`text`], with `…` where the rest was cut.
pub(crate) fn head(bytes: &[u8], limit: usize) -> String {
    if bytes.len() <= limit {
        return text(bytes);
    }
    let cut = (limit.saturating_sub(3)..=limit)
        .rev()
        .find(|&at| starts_character(bytes[at]));
    text(&bytes[..cut.unwrap_or(limit)]) + "…"
}

/// At most `limit` bytes from the end, as [`text`], with `…` where the rest was cut.
pub(crate) fn tail(bytes: &[u8], limit: usize) -> String {
    if bytes.len() <= limit {
        return text(bytes);
    }
    let from = bytes.len() - limit;
    let cut = (from..bytes.len().min(from + 4)).find(|&at| starts_character(bytes[at]));
    format!("…{}", text(&bytes[cut.unwrap_or(from)..]))
}

/// The bytes that [`text`] showed as `shown`, as far as those above ASCII go.
pub(crate) fn original_bytes(shown: &str) -> Vec<u8> {
    let mut parts = shown.split('\\');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for part in parts {
        let byte = part
            .strip_prefix('x')
            .and_then(|digits| u8::from_str_radix(digits.get(..2)?, 16).ok());
        let character = part.strip_prefix("u{").and_then(|rest| {
            let (digits, after) = rest.split_once('}')?;
            Some((
                char::from_u32(u32::from_str_radix(digits, 16).ok()?)?,
                after,
            ))
        });
        if let Some(byte @ 0x80..) = byte {
            bytes.push(byte);
            bytes.extend(part["xFF".len()..].bytes());
        } else if let Some((character, after)) = character {
            bytes.extend(format!("{character}{after}").bytes());
        } else {
            bytes.extend(format!("\\{part}").bytes());
        }
    }
    bytes
}

pub(crate) fn starts_character(byte: u8) -> bool {
    byte & 0xC0 != 0x80
}

/// `word`, quoted if a shell would otherwise not read it as one argument.
pub(crate) fn shell_word(word: &str) -> String {
    if !word.is_empty() && word.chars().all(is_safe_in_shell) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

fn is_safe_in_shell(c: char) -> bool {
    c.is_alphanumeric() || "_-+./:=,@%".contains(c)
}

/// Whole pages pass through here, so the text between two escapes is copied in one piece.
fn escape(bytes: &[u8], kept: &[char]) -> String {
    let mut shown = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        let mut rest = chunk.valid();
        while let Some((start, c)) = rest.char_indices().find(|&(_, c)| needs_escape(c, kept)) {
            shown.push_str(&rest[..start]);
            push_escaped(&mut shown, c);
            rest = &rest[start + c.len_utf8()..];
        }
        shown.push_str(rest);
        for byte in chunk.invalid() {
            let _ = write!(shown, "\\x{byte:02X}");
        }
    }
    shown
}

fn needs_escape(c: char, kept: &[char]) -> bool {
    if matches!(c, ' '..='~') {
        return false;
    }
    (c.is_control() || is_invisible(c)) && !kept.contains(&c)
}

fn push_escaped(shown: &mut String, c: char) {
    // Writing to a string cannot fail.
    let _ = match c {
        '\n' => shown.write_str("\\n"),
        '\r' => shown.write_str("\\r"),
        '\t' => shown.write_str("\\t"),
        _ if c.is_ascii_control() => write!(shown, "\\x{:02X}", u32::from(c)),
        _ => write!(shown, "\\u{{{:X}}}", u32::from(c)),
    };
}

/// No-break and zero-width spaces, direction marks, the BOM, and two characters that XML forbids.
fn is_invisible(c: char) -> bool {
    matches!(
        c,
        '\u{A0}'
            | '\u{200B}'..='\u{200F}'
            | '\u{2028}'..='\u{202E}'
            | '\u{2060}'..='\u{2069}'
            | '\u{FEFF}'
            | '\u{FFFE}'
            | '\u{FFFF}'
    )
}

/// The first `count` lines, each cut as [`head`] cuts it. A last line says if there are more.
pub(crate) fn first_lines(bytes: &[u8], count: usize, width: usize) -> Vec<String> {
    let mut lines = bytes.split(|&byte| byte == b'\n');
    let mut shown: Vec<String> = lines
        .by_ref()
        .take(count)
        .map(|line| head(line, width))
        .collect();
    if lines.next().is_some() {
        shown.push("…".to_owned());
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_and_invalid_bytes_become_text() {
        assert_eq!(text(b"ok\n\0\xFE\x1b[31m\r"), "ok\n\\x00\\xFE\\x1B[31m\\r");
        assert_eq!(line("a\n\u{202E}九".as_bytes()), "a\\n\\u{202E}九");
    }

    #[test]
    fn cuts_fall_between_characters() {
        assert_eq!(head("九宫格".as_bytes(), 4), "九…");
        assert_eq!(tail("九宫格".as_bytes(), 4), "…格");
    }

    #[test]
    fn shell_words_are_quoted_only_when_needed() {
        assert_eq!(shell_word("a/b.cpp"), "a/b.cpp");
        assert_eq!(shell_word("it's $x"), r"'it'\''s $x'");
    }
}
