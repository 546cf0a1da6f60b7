//! The named special cases of each type.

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
    pub fn promise(self) -> Option<&'static str> {
        let (_, promise) = self.words();
        if promise.is_empty() {
            None
        } else {
            Some(promise)
        }
    }

    /// Its name, and what a statement says of it.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::OneLetter => ("one-letter", "is one character repeated"),
            Self::Alternating => ("alternating", "has two characters in turn"),
            Self::Palindrome => ("palindrome", "is a palindrome"),
            Self::Periodic => ("periodic", "has a period of at most half its length"),
            Self::Equal => ("equal", "has the same value throughout"),
            Self::Rising => ("rising", "never decreases"),
            Self::Falling => ("falling", "never increases"),
            Self::Zigzag => ("zigzag", "goes up and down in turn"),
            Self::Identity => ("identity", "is in increasing order"),
            Self::Reverse => ("reverse", "is in decreasing order"),
            Self::Cycle => ("cycle", "is a single cycle"),
            Self::Checkerboard => ("checkerboard", "is a checkerboard"),
            Self::Path => ("path", "is a path"),
            Self::Star => ("star", "is a star"),
            Self::Binary => ("binary", "is a binary tree"),
            Self::Caterpillar => ("caterpillar", "is a path with leaves attached"),
            Self::Uniform => ("uniform", ""),
            Self::Empty => ("empty", "has no edges"),
            Self::Tree => ("tree", "is a tree"),
            Self::Dense => ("dense", "has at least half of all possible edges"),
        }
    }
}
