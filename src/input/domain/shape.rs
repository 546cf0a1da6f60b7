//! The named special cases of each type.

use crate::base::locale::Locale;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    OneLetter,
    Alternating,
    Palindrome,
    Periodic,
    Equal,
    Rising,
    Falling,
    Zigzag,
    Identity,
    Reverse,
    Cycle,
    Checkerboard,
    Path,
    Star,
    Binary,
    Caterpillar,
    Uniform,
    Empty,
    Tree,
    Dense,
}

impl Shape {
    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// What a statement can say of a value of this shape.
    pub fn promise(self, locale: Locale) -> Option<&'static str> {
        let (_, english, chinese) = self.words();
        if english.is_empty() {
            None
        } else {
            Some(locale.pick(english, chinese))
        }
    }

    /// Its name, and what a statement says of it in English and in Chinese.
    fn words(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::OneLetter => ("one-letter", "is one character repeated", "只含一种字符"),
            Self::Alternating => (
                "alternating",
                "has two characters in turn",
                "由两种字符交替组成",
            ),
            Self::Palindrome => ("palindrome", "is a palindrome", "是回文串"),
            Self::Periodic => (
                "periodic",
                "has a period of at most half its length",
                "有不超过其长度一半的周期",
            ),
            Self::Equal => ("equal", "has the same value throughout", "的所有值都相同"),
            Self::Rising => ("rising", "never decreases", "单调不降"),
            Self::Falling => ("falling", "never increases", "单调不增"),
            Self::Zigzag => ("zigzag", "goes up and down in turn", "交替上升和下降"),
            Self::Identity => ("identity", "is in increasing order", "按升序排列"),
            Self::Reverse => ("reverse", "is in decreasing order", "按降序排列"),
            Self::Cycle => ("cycle", "is a single cycle", "恰好构成一个置换环"),
            Self::Checkerboard => ("checkerboard", "is a checkerboard", "黑白相间"),
            Self::Path => ("path", "is a path", "是一条链"),
            Self::Star => ("star", "is a star", "是菊花图"),
            Self::Binary => ("binary", "is a binary tree", "是二叉树"),
            Self::Caterpillar => (
                "caterpillar",
                "is a path with leaves attached",
                "是一条挂着若干叶子的链",
            ),
            Self::Uniform => ("uniform", "", ""),
            Self::Empty => ("empty", "has no edges", "没有边"),
            Self::Tree => ("tree", "is a tree", "是一棵树"),
            Self::Dense => (
                "dense",
                "has at least half of all possible edges",
                "的边数至少是最大可能边数的一半",
            ),
        }
    }
}
