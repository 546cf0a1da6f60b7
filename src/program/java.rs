//! Java ties a file's name to its public class, and must be told which class to start.

use std::path::Path;

const PUBLIC_STATIC: u16 = 0x0009;

/// The public class, interface, enum or record at the top level of a source.
pub(super) fn public_type(text: &str) -> Option<&str> {
    let (mut depth, mut is_public, mut names_type) = (0i64, false, false);
    for token in Tokens(text) {
        match token {
            "{" | "(" => depth += 1,
            "}" | ")" => depth -= 1,
            _ if depth != 0 => {}
            name if names_type => return Some(name),
            "public" => is_public = true,
            "class" | "interface" | "enum" | "record" => names_type = is_public,
            _ => {}
        }
    }
    None
}

/// Words and single marks, without comments and literals.
struct Tokens<'a>(&'a str);

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
        loop {
            let text = self.0.trim_start();
            let enclosures = [
                ("//", "\n"),
                ("/*", "*/"),
                ("\"\"\"", "\"\"\""),
                ("\"", "\""),
                ("'", "'"),
            ];
            let Some((opener, closer)) = enclosures
                .into_iter()
                .find(|(opener, _)| text.starts_with(opener))
            else {
                let first = text.chars().next()?;
                let length = if is_word(first) {
                    text.find(|c| !is_word(c)).unwrap_or(text.len())
                } else {
                    first.len_utf8()
                };
                self.0 = &text[length..];
                return Some(&text[..length]);
            };
            let mut rest = text[opener.len()..].chars();
            while !rest.as_str().starts_with(closer) {
                if rest.next()? == '\\' && !opener.starts_with('/') {
                    rest.next();
                }
            }
            self.0 = &rest.as_str()[closer.len()..];
        }
    }
}

/// The class under `folder` that has `main`. Of several, the earliest in `preferred`, which holds simple names.
pub(super) fn main_class(folder: &Path, preferred: &[&str]) -> Option<String> {
    let files = walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .flatten();
    let classes = files.filter(|entry| entry.path().extension().is_some_and(|end| end == "class"));
    let startable = classes.filter(|entry| {
        std::fs::read(entry.path()).is_ok_and(|bytes| has_main(&bytes) == Some(true))
    });
    let names = startable.filter_map(|entry| {
        Some(
            entry
                .path()
                .strip_prefix(folder)
                .ok()?
                .with_extension("")
                .to_str()?
                .replace('/', "."),
        )
    });
    names.min_by_key(|name| {
        let simple = name.rsplit('.').next().unwrap_or(name);
        (
            preferred
                .iter()
                .position(|wanted| *wanted == simple)
                .unwrap_or(usize::MAX),
            name.contains('$'),
        )
    })
}

/// Whether a class file declares `public static void main(String[])`; `None` if it is malformed.
fn has_main(bytes: &[u8]) -> Option<bool> {
    let mut file = Cursor(bytes.get(8..)?);
    let (count, mut texts) = (file.number(2)?, vec![&[][..]]);
    while texts.len() < count {
        let tag = file.number(1)?;
        let length = match tag {
            1 => file.number(2)?,
            7 | 8 | 16 | 19 | 20 => 2,
            15 => 3,
            5 | 6 => 8,
            _ => 4,
        };
        let constant = file.take(length)?;
        // A long or a double takes two places.
        texts.extend(std::iter::repeat_n(
            constant,
            if matches!(tag, 5 | 6) { 2 } else { 1 },
        ));
    }
    file.take(6)?;
    let interfaces = file.number(2)?;
    file.take(2 * interfaces)?;
    // The fields come first, in the same form as the methods.
    for _ in 0..2 {
        for _ in 0..file.number(2)? {
            let (flags, name, kind) = (
                file.number(2)? as u16,
                *texts.get(file.number(2)?)?,
                *texts.get(file.number(2)?)?,
            );
            if flags & PUBLIC_STATIC == PUBLIC_STATIC
                && name == b"main"
                && kind == b"([Ljava/lang/String;)V"
            {
                return Some(true);
            }
            for _ in 0..file.number(2)? {
                let length = file.take(2).and_then(|_| file.number(4))?;
                file.take(length)?;
            }
        }
    }
    Some(false)
}

struct Cursor<'a>(&'a [u8]);

impl<'a> Cursor<'a> {
    fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    fn number(&mut self, length: usize) -> Option<usize> {
        Some(
            self.take(length)?
                .iter()
                .fold(0, |number, byte| number << 8 | usize::from(*byte)),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_public_type_at_the_top_level_counts() {
        let text = r#"// public class A
            /* public class B */ class C { char c = '}'; String s = "\"} public class D"; public class E {} }
            public @Tag(Main.class) final class 解答 {}"#;
        assert_eq!(public_type(text), Some("解答"));
        assert_eq!(
            public_type("class Main { public static class Reader {} } /* open"),
            None
        );
    }
}
