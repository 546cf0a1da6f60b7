//! Java ties a file's name to its public class, and must be told which class to start.

use std::io;
use std::path::Path;

/// The access flags `ACC_PUBLIC` and `ACC_STATIC` of a class file.
const PUBLIC_STATIC: usize = 0x0009;
const PRIVATE: usize = 0x0002;
/// From this version of class files on, `main` may be any method of that name that is not private.
const JAVA_25: usize = 69;
/// The minor version of a class that uses preview features. Java 21 to 24 had that rule as one.
const PREVIEW: usize = 0xFFFF;
const WITH_ARGUMENTS: &[u8] = b"([Ljava/lang/String;)V";
const WITHOUT_ARGUMENTS: &[u8] = b"()V";
const TYPE_KEYWORDS: [&str; 4] = ["class", "interface", "enum", "record"];
/// The texts that open and close a comment or a literal.
const DELIMITERS: [(&str, &str); 5] = [
    ("//", "\n"),
    ("/*", "*/"),
    ("\"\"\"", "\"\"\""),
    ("\"", "\""),
    ("'", "'"),
];

/// The forms of `main`, with the preferred one first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum MainForm {
    Classic,
    /// It has no arguments, or is not both public and static.
    Short,
}

/// Returns the public class, interface, enum or record at the top level of a source. A compact
/// source, whose `main` is at the top level, has none: its types are members of an implicit class.
pub(super) fn public_type(text: &str) -> Option<&str> {
    let mut depth = 0i64;
    let mut is_public = false;
    let mut previous = "";
    let mut name = None;
    for token in Tokens(text) {
        match token {
            "{" | "(" => depth += 1,
            "}" | ")" => depth -= 1,
            _ if depth != 0 => {}
            "main" if previous == "void" => return None,
            "public" => is_public = true,
            _ if is_public && TYPE_KEYWORDS.contains(&previous) => name = name.or(Some(token)),
            _ => {}
        }
        previous = token;
    }
    name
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
pub(super) fn main_class(folder: &Path, preferred: &[&str]) -> io::Result<Option<String>> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name();
    let mut classes = Vec::new();
    for entry in entries {
        let entry = entry?;
        if let Some(form) = main_in_file(entry.path())?
            && let Some(name) = qualified_name(entry.path(), folder)
        {
            classes.push((name, form));
        }
    }
    let best = classes.into_iter().min_by_key(|(name, form)| {
        let simple_name = name.rsplit('.').next().unwrap_or(name);
        let preference = preferred.iter().position(|wanted| *wanted == simple_name);
        let is_nested = name.contains('$');
        (*form, preference.unwrap_or(usize::MAX), is_nested)
    });
    Ok(best.map(|(name, _)| name))
}

fn main_in_file(path: &Path) -> io::Result<Option<MainForm>> {
    if path.extension().is_none_or(|end| end != "class") || path.is_dir() {
        return Ok(None);
    }
    Ok(main_in_class(&std::fs::read(path)?))
}

fn qualified_name(class_file: &Path, folder: &Path) -> Option<String> {
    let relative = class_file.strip_prefix(folder).ok()?.with_extension("");
    Some(relative.to_str()?.replace('/', "."))
}

/// Returns the form of `main` that a class file declares, if its version of Java can start it.
fn main_in_class(bytes: &[u8]) -> Option<MainForm> {
    let mut reader = ClassReader(bytes);
    let _magic = reader.take(4)?;
    let minor_version = reader.number(2)?;
    let major_version = reader.number(2)?;
    let allows_short_form = major_version >= JAVA_25 || minor_version == PREVIEW;
    let constants = reader.constant_pool()?;
    let _flags_class_and_superclass = reader.take(6)?;
    let interface_count = reader.number(2)?;
    reader.take(2 * interface_count)?;
    let mut found = None;
    // The fields come first, in the same form as the methods.
    for _ in 0..2 {
        let member_count = reader.number(2)?;
        for _ in 0..member_count {
            let flags = reader.number(2)?;
            let name = *constants.get(reader.number(2)?)?;
            let descriptor = *constants.get(reader.number(2)?)?;
            reader.skip_attributes()?;
            if name != b"main" || flags & PRIVATE != 0 {
                continue;
            }
            if flags & PUBLIC_STATIC == PUBLIC_STATIC && descriptor == WITH_ARGUMENTS {
                return Some(MainForm::Classic);
            }
            if allows_short_form && [WITH_ARGUMENTS, WITHOUT_ARGUMENTS].contains(&descriptor) {
                found = Some(MainForm::Short);
            }
        }
    }
    found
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

    /// A class file with one method, called `main`.
    fn class_with_main(major_version: u8, flags: u8, descriptor: &[u8]) -> Vec<u8> {
        let header = [0xCA, 0xFE, 0xBA, 0xBE, 0, 0, 0, major_version];
        let constants = [
            b"\0\x03\x01\0\x04main\x01\0",
            &[descriptor.len() as u8][..],
            descriptor,
        ];
        let up_to_methods = [0; 10];
        let method = [0, 1, 0, flags, 0, 1, 0, 2, 0, 0];
        [&header[..], &constants.concat(), &up_to_methods, &method].concat()
    }

    #[test]
    fn a_short_main_counts_from_java_25_on() {
        for (version, flags, descriptor, expected) in [
            (61, 0x9, WITH_ARGUMENTS, Some(MainForm::Classic)),
            (69, 0x9, WITH_ARGUMENTS, Some(MainForm::Classic)),
            (68, 0x0, WITHOUT_ARGUMENTS, None),
            (69, 0x0, WITHOUT_ARGUMENTS, Some(MainForm::Short)),
            (69, 0x8, WITH_ARGUMENTS, Some(MainForm::Short)),
            (69, 0x2, WITHOUT_ARGUMENTS, None),
            (69, 0x0, b"()I", None),
        ] {
            let class = class_with_main(version, flags, descriptor);
            assert_eq!(main_in_class(&class), expected, "{version} {flags}");
        }
    }

    #[test]
    fn a_compact_source_is_not_named_after_its_member() {
        assert_eq!(
            public_type("public record P(int x) {} void main() {}"),
            None
        );
    }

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
