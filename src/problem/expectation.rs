//! The setter's solutions and the verdicts declared for them.

use std::fmt;
use std::path::PathBuf;

use crate::base::score::Score;
use crate::base::verdict::Verdict;

#[derive(Debug, Clone)]
pub(crate) struct Solution {
    pub path: PathBuf,
    pub expected: Expectation,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Expectation {
    /// The submission's verdict is one of these.
    Overall(Vec<Verdict>),
    /// Each named group's verdict is one of those given for it.
    PerGroup(Vec<(String, Vec<Verdict>)>),
    /// The submission's score is in this range, ends included.
    Score { low: Score, high: Score },
}

/// What `rejected` stands for: any failure of a program that compiles.
pub(super) const REJECTED: [Verdict; 5] = [
    Verdict::Wa,
    Verdict::Tle,
    Verdict::Mle,
    Verdict::Ole,
    Verdict::Re,
];

impl Expectation {
    pub fn is_accepted(&self) -> bool {
        *self == Self::Overall(vec![Verdict::Ac])
    }

    /// Whether the setter chose `verdict`, and did not just allow any failure.
    pub fn names(&self, verdict: Verdict) -> bool {
        let is_named_in =
            |verdicts: &[Verdict]| verdicts != REJECTED && verdicts.contains(&verdict);
        match self {
            Self::Overall(verdicts) => is_named_in(verdicts),
            Self::PerGroup(groups) => groups.iter().any(|(_, verdicts)| is_named_in(verdicts)),
            Self::Score { .. } => false,
        }
    }

    /// The verdicts that are declared for `group`, if any are.
    pub fn of_group(&self, group: &str) -> Option<&[Verdict]> {
        match self {
            // An overall AC is the only overall verdict that fixes the verdict of every group.
            Self::Overall(verdicts) if self.is_accepted() => Some(verdicts),
            Self::Overall(_) | Self::Score { .. } => None,
            Self::PerGroup(groups) => groups
                .iter()
                .find(|(name, _)| name == group)
                .map(|(_, verdicts)| &verdicts[..]),
        }
    }

    /// Whether a submission did as declared. `of_group` gives its verdict in each group.
    pub fn is_met(
        &self,
        verdict: Verdict,
        score: &Score,
        of_group: impl Fn(&str) -> Verdict,
    ) -> bool {
        match self {
            // A score may be declared as it is shown, with two decimals.
            Self::Score { low, high } => {
                verdict != Verdict::Ce
                    && (low.rounded(2)..=high.rounded(2)).contains(&score.rounded(2))
            }
            Self::Overall(verdicts) => verdicts.contains(&verdict),
            Self::PerGroup(groups) => groups
                .iter()
                .all(|(name, verdicts)| verdicts.contains(&of_group(name))),
        }
    }
}

impl fmt::Display for Expectation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Score { low, high } if low == high => write!(f, "{low} points"),
            Self::Score { low, high } => write!(f, "{low} to {high} points"),
            Self::Overall(verdicts) => f.write_str(&show_choice(verdicts)),
            Self::PerGroup(groups) => {
                let parts: Vec<_> = groups
                    .iter()
                    .map(|(name, verdicts)| format!("{name}: {}", show_choice(verdicts)))
                    .collect();
                f.write_str(&parts.join(", "))
            }
        }
    }
}

fn show_choice(verdicts: &[Verdict]) -> String {
    if verdicts == REJECTED {
        return "rejected".to_owned();
    }
    let codes: Vec<_> = verdicts.iter().map(|verdict| verdict.code()).collect();
    codes.join(" or ")
}
