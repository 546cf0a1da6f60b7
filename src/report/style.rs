//! The language of the reports, and how they show text that is not UTF-8.

use std::borrow::Cow;

use encoding_rs::Encoding;

use crate::base::locale::Locale;
use crate::base::verdict::Verdict;
use crate::base::{printable, units};

#[derive(Clone, Copy, Default)]
pub(crate) struct Style {
    pub locale: Locale,
    /// Text that is not UTF-8 is shown as this. With `None`, its bytes are shown as `\xB2`.
    pub encoding: Option<&'static Encoding>,
}

impl Style {
    pub fn say<'a>(&self, english: &'a str, chinese: &'a str) -> &'a str {
        self.locale.pick(english, chinese)
    }

    /// `3 tests`, or `3 个测试点`.
    pub fn counted(&self, count: usize, noun: &str, chinese: &str) -> String {
        self.locale
            .pick(units::counted(count, noun), format!("{count} {chinese}"))
    }

    pub fn meaning(&self, verdict: &Verdict) -> &'static str {
        verdict.meaning_in(self.locale)
    }

    /// A verdict's code, or why there is none.
    pub fn status(&self, status: &'static str) -> &'static str {
        let chinese = match status {
            "missing" => "未提交",
            "unjudged" => "未评测",
            "ambiguous" => "有多个文件",
            "unreadable" => "无法读取",
            code => code,
        };
        self.locale.pick(status, chinese)
    }

    pub fn decoded<'a>(&self, bytes: &'a [u8]) -> Cow<'a, [u8]> {
        match self.encoding {
            Some(encoding) if str::from_utf8(bytes).is_err() => Cow::Owned(
                encoding
                    .decode_without_bom_handling(bytes)
                    .0
                    .into_owned()
                    .into_bytes(),
            ),
            _ => Cow::Borrowed(bytes),
        }
    }

    /// Decodes text that was made printable earlier, as the messages of stored results were.
    pub fn text(&self, shown: &str) -> String {
        if self.encoding.is_none() || !shown.contains(r"\x") {
            return shown.to_owned();
        }
        // The mark of a cut is the judge's, and is in no other encoding.
        let parts = shown
            .split('…')
            .map(|part| printable::text(&self.decoded(&printable::original_bytes(part))));
        parts.collect::<Vec<_>>().join("…")
    }
}
