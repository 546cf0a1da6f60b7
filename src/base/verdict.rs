//! The verdict of a test, a group or a submission.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::base::locale::Locale;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(crate) enum Verdict {
    Ac,
    Wa,
    Tle,
    Mle,
    Ole,
    Re,
    Ce,
    /// The judge's or the problem's fault, never the contestant's.
    Je,
    Skip,
}

impl Verdict {
    /// The verdicts that a solution can be declared to get.
    pub const DECLARABLE: [Self; 7] = [
        Self::Ac,
        Self::Wa,
        Self::Tle,
        Self::Mle,
        Self::Ole,
        Self::Re,
        Self::Ce,
    ];

    pub fn code(self) -> &'static str {
        match self {
            Self::Ac => "AC",
            Self::Wa => "WA",
            Self::Tle => "TLE",
            Self::Mle => "MLE",
            Self::Ole => "OLE",
            Self::Re => "RE",
            Self::Ce => "CE",
            Self::Je => "JE",
            Self::Skip => "SKIP",
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Ac => "accepted",
            Self::Wa => "wrong answer",
            Self::Tle => "time limit exceeded",
            Self::Mle => "memory limit exceeded",
            Self::Ole => "output limit exceeded",
            Self::Re => "runtime error",
            Self::Ce => "compile error",
            Self::Je => "judge error",
            Self::Skip => "not run",
        }
    }

    pub fn meaning_in(self, locale: Locale) -> &'static str {
        let chinese = match self {
            Self::Ac => "正确",
            Self::Wa => "答案错误",
            Self::Tle => "超出时间限制",
            Self::Mle => "超出内存限制",
            Self::Ole => "超出输出限制",
            Self::Re => "运行时错误",
            Self::Ce => "编译错误",
            Self::Je => "评测出错",
            Self::Skip => "未运行",
        };
        locale.pick(self.meaning(), chinese)
    }

    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Ac | Self::Skip)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}

impl FromStr for Verdict {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        for verdict in Self::DECLARABLE {
            if verdict.code().eq_ignore_ascii_case(text) {
                return Ok(verdict);
            }
        }
        let known = Self::DECLARABLE.map(Self::code).join(", ");
        Err(format!("`{text}` is not a verdict; use {known}"))
    }
}
