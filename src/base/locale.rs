//! The human languages in which pages are written, and users' texts that have translations.

/// A language for which the judge has its own words.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Locale {
    #[default]
    English,
    Chinese,
}

pub(crate) const DEFAULT_CODE: &str = "en";

impl Locale {
    /// Any other language gets the judge's words in English.
    pub fn of_code(code: &str) -> Self {
        if main_part(code).eq_ignore_ascii_case("zh") {
            Self::Chinese
        } else {
            Self::English
        }
    }

    pub fn pick<T>(self, english: T, chinese: T) -> T {
        match self {
            Self::English => english,
            Self::Chinese => chinese,
        }
    }

    pub fn list(self, items: &[impl AsRef<str>]) -> String {
        let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
        items.join(self.pick(", ", "、"))
    }
}

/// `zh` of `zh-CN`.
pub(crate) fn main_part(code: &str) -> &str {
    code.split(['-', '_']).next().unwrap_or(code)
}

/// Whether `c` belongs to Chinese or Japanese text, which has no spaces between its words.
pub(crate) fn is_unspaced(c: char) -> bool {
    matches!(
        c,
        '\u{2E80}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{FF00}'..='\u{FFEF}'
            | '\u{20000}'..='\u{3FFFF}'
    )
}

/// A user's text in one or more languages, each under its code.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Translated(pub Vec<(String, String)>);

impl Translated {
    /// The text that was written for this language, if there is one.
    pub fn exactly(&self, code: &str) -> Option<&str> {
        for wanted in [code, main_part(code)] {
            for (own, text) in &self.0 {
                if own.eq_ignore_ascii_case(wanted) {
                    return Some(text);
                }
            }
        }
        None
    }

    /// The text in this language, or else in English, or else the first.
    pub fn get(&self, code: &str) -> &str {
        let first = self.0.first().map(|(_, text)| text.as_str());
        let text = self.exactly(code).or(self.exactly(DEFAULT_CODE));
        text.or(first).unwrap_or_default()
    }
}
