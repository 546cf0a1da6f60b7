//! The exact text in which a value is hashed into a key.
//!
//! Manifests and a contest's results store keys, so this text is a stored format. It looks like the
//! output of `Debug`, but each type spells it out, so that renaming a field changes no key.
//!
//! Keys are filled by destructuring with no `..`. A new field therefore fails to compile until it
//! is either hashed or ignored by name. Hash a new field only where it differs from its default,
//! so that the keys that users have stored stay valid.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Duration;

pub(crate) trait KeyText {
    fn key_text(&self) -> String;
}

/// Writes `(a, b)`.
pub(crate) fn tuple(parts: &[String]) -> String {
    format!("({})", parts.join(", "))
}

/// Writes `[a, b]`.
pub(crate) fn list(items: &[String]) -> String {
    format!("[{}]", items.join(", "))
}

/// Writes `Name { field: value }`.
pub(crate) fn record(name: &str, fields: &[(&str, &dyn KeyText)]) -> String {
    let fields: Vec<String> = fields
        .iter()
        .map(|(field, value)| format!("{field}: {}", value.key_text()))
        .collect();
    format!("{name} {{ {} }}", fields.join(", "))
}

/// Writes `Some(text)` or `None`.
pub(crate) fn optional(text: Option<String>) -> String {
    match text {
        Some(text) => format!("Some({text})"),
        None => "None".to_owned(),
    }
}

/// The standard library formats these single values, and the test below pins its output.
macro_rules! standard_key_text {
    ($($type:ty),+) => {
        $(impl KeyText for $type {
            fn key_text(&self) -> String {
                format!("{self:?}")
            }
        })+
    };
}

standard_key_text!(bool, u32, u64, usize, f64, str, String, PathBuf, Duration);

impl<T: KeyText + ?Sized> KeyText for &T {
    fn key_text(&self) -> String {
        T::key_text(self)
    }
}

impl<T: KeyText> KeyText for Option<T> {
    fn key_text(&self) -> String {
        optional(self.as_ref().map(T::key_text))
    }
}

impl<T: KeyText> KeyText for [T] {
    fn key_text(&self) -> String {
        let items: Vec<String> = self.iter().map(T::key_text).collect();
        list(&items)
    }
}

impl<T: KeyText> KeyText for Vec<T> {
    fn key_text(&self) -> String {
        self.as_slice().key_text()
    }
}

impl<T: KeyText> KeyText for BTreeSet<T> {
    fn key_text(&self) -> String {
        let items: Vec<String> = self.iter().map(T::key_text).collect();
        format!("{{{}}}", items.join(", "))
    }
}

impl<K: KeyText, V: KeyText> KeyText for BTreeMap<K, V> {
    fn key_text(&self) -> String {
        let entries: Vec<String> = self
            .iter()
            .map(|(key, value)| format!("{}: {}", key.key_text(), value.key_text()))
            .collect();
        format!("{{{}}}", entries.join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn single_values_keep_their_stored_text() {
        assert_eq!("a \"b\" 'c'\\\n九".key_text(), r#""a \"b\" 'c'\\\n九""#);
        assert_eq!(PathBuf::from("/usr/bin/g++").key_text(), "\"/usr/bin/g++\"");
        assert_eq!([1.0, 1.2].key_text(), "[1.0, 1.2]");
        let times = [500, 1000, 2500].map(Duration::from_millis);
        assert_eq!(times.key_text(), "[500ms, 1s, 2.5s]");
    }

    #[test]
    fn compound_values_keep_their_stored_text() {
        assert_eq!([Some("a"), None].key_text(), r#"[Some("a"), None]"#);
        assert_eq!(BTreeSet::from(["b", "a"]).key_text(), r#"{"a", "b"}"#);
        assert_eq!(BTreeMap::from([("a", true)]).key_text(), r#"{"a": true}"#);
        assert_eq!(tuple(&["1".into(), "2".into()]), "(1, 2)");
        assert_eq!(
            record("Name", &[("a", &1u32), ("b", &"x")]),
            r#"Name { a: 1, b: "x" }"#
        );
    }
}
