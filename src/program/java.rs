//! Java ties a file's name to its public class, and must be told which class to start.

use std::path::Path;

/// The access flags `ACC_PUBLIC` and `ACC_STATIC` of a class file.
const PUBLIC_STATIC: usize = 0x0009;
/// The texts that open and close a comment or a literal.
const DELIMITERS: [(&str, &str); 5] = [
    ("//", "\n"),
    ("/*", "*/"),
    ("\"\"\"", "\"\"\""),
    ("\"", "\""),
    ("'", "'"),
];

/// Returns the public class, interface, enum or record at the top level of a source.
pub(super) fn public_type(text: &str) -> Option<&str> {
    let mut depth = 0i64;
    let mut is_public = false;
    let mut name_is_next = false;
    for token in Tokens(text) {
        match token {
            "{" | "(" => depth += 1,
            "}" | ")" => depth -= 1,
            _ if depth != 0 => {}
            name if name_is_next => return Some(name),
            "public" => is_public = true,
            "class" | "interface" | "enum" | "record" => name_is_next = is_public,
            _ => {}
        }
    }
    None
}

/// Gives words and single punctuation marks, and skips comments and literals.
struct Tokens<'a>(&'a str);

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let text = skip_ignored(self.0)?;
        let first = text.chars().next()?;
        let length = if is_word_character(first) {
            text.find(|c| !is_word_character(c)).unwrap_or(text.len())
        } else {
            first.len_utf8()
        };
        let (token, rest) = text.split_at(length);
        self.0 = rest;
        Some(token)
    }
}

fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// Skips white space, comments and literals. It returns `None` if one of them is never closed.
fn skip_ignored(text: &str) -> Option<&str> {
    let mut text = text.trim_start();
    while let Some((opener, closer)) = DELIMITERS
        .iter()
        .find(|(opener, _)| text.starts_with(opener))
    {
        let is_literal = !opener.starts_with('/');
        let mut rest = text[opener.len()..].chars();
        while !rest.as_str().starts_with(closer) {
            if rest.next()? == '\\' && is_literal {
                rest.next();
            }
        }
        text = rest.as_str()[closer.len()..].trim_start();
    }
    Some(text)
}

/// Returns the class under `folder` that has `main`. If several do, it takes the earliest in
/// `preferred`, which holds names without their packages.
pub(super) fn main_class(folder: &Path, preferred: &[&str]) -> Option<String> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name();
    let mut names = Vec::new();
    for entry in entries.into_iter().flatten() {
        if is_class_with_main(entry.path()) {
            names.extend(qualified_name(entry.path(), folder));
        }
    }
    names.into_iter().min_by_key(|name| {
        let simple_name = name.rsplit('.').next().unwrap_or(name);
        let preference = preferred.iter().position(|wanted| *wanted == simple_name);
        let is_nested = name.contains('$');
        (preference.unwrap_or(usize::MAX), is_nested)
    })
}

fn is_class_with_main(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension == "class")
        && std::fs::read(path).is_ok_and(|bytes| has_main(&bytes) == Some(true))
}

fn qualified_name(class_file: &Path, folder: &Path) -> Option<String> {
    let relative = class_file.strip_prefix(folder).ok()?.with_extension("");
    Some(relative.to_str()?.replace('/', "."))
}

/// Whether a class file declares `public static void main(String[])`. It returns `None` for a
/// malformed file.
fn has_main(bytes: &[u8]) -> Option<bool> {
    let mut reader = ClassReader(bytes);
    let _magic_and_version = reader.take(8)?;
    let constants = reader.constant_pool()?;
    let _flags_class_and_superclass = reader.take(6)?;
    let interface_count = reader.number(2)?;
    reader.take(2 * interface_count)?;
    // The fields come first, in the same form as the methods.
    for _ in 0..2 {
        let member_count = reader.number(2)?;
        for _ in 0..member_count {
            let flags = reader.number(2)?;
            let name = *constants.get(reader.number(2)?)?;
            let descriptor = *constants.get(reader.number(2)?)?;
            if flags & PUBLIC_STATIC == PUBLIC_STATIC
                && name == b"main"
                && descriptor == b"([Ljava/lang/String;)V"
            {
                return Some(true);
            }
            reader.skip_attributes()?;
        }
    }
    Some(false)
}

struct ClassReader<'a>(&'a [u8]);

impl<'a> ClassReader<'a> {
    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    /// Reads a big-endian number of `length` bytes.
    fn number(&mut self, length: usize) -> Option<usize> {
        let mut number = 0;
        for byte in self.take(length)? {
            number = number << 8 | usize::from(*byte);
        }
        Some(number)
    }

    /// Returns the bytes of each constant by its index, which counts from 1.
    fn constant_pool(&mut self) -> Option<Vec<&'a [u8]>> {
        let count = self.number(2)?;
        let mut constants = vec![&[][..]];
        while constants.len() < count {
            let tag = self.number(1)?;
            let length = match tag {
                1 => self.number(2)?,
                7 | 8 | 16 | 19 | 20 => 2,
                15 => 3,
                5 | 6 => 8,
                _ => 4,
            };
            let constant = self.take(length)?;
            constants.push(constant);
            // A long or a double takes two indices.
            if matches!(tag, 5 | 6) {
                constants.push(constant);
            }
        }
        Some(constants)
    }

    fn skip_attributes(&mut self) -> Option<()> {
        let count = self.number(2)?;
        for _ in 0..count {
            let _name = self.take(2)?;
            let length = self.number(4)?;
            self.take(length)?;
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_public_type_at_the_top_level_counts() {
        let text = r#"// public class A
            /* public class B */ class C { char c = '}';
            String s = "\"} public class D"; public class E {} }
            public @Tag(Main.class) final class 解答 {}"#;
        assert_eq!(public_type(text), Some("解答"));
        assert_eq!(
            public_type("class Main { public static class Reader {} } /* open"),
            None
        );
    }
}
