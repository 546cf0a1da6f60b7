//! Turns what a checker decided into a test's verdict and its share of the test's worth.

use num_rational::BigRational;
use num_traits::Signed;

use super::home_judge;
use crate::base::score::Score;
use crate::base::verdict::Verdict;
use crate::checker::{CheckerVerdict, Protocol};
use crate::problem::{CheckerProgram, Group, HomeJudge, Scores, Scoring, Worth};

/// A Lemon checker reads only a whole number of points. It is told this one in place of any other.
const NOMINAL_POINTS: usize = 100;
/// A score that differs from the full one by less than one part in so many is a rounded double.
const DOUBLE_PRECISION: usize = 1_000_000_000_000;

/// Everything that gives a checker's number its meaning on one test.
#[derive(Clone, Copy)]
pub(super) struct ShareRules<'a> {
    pub checker: &'a CheckerProgram,
    pub group: &'a Group,
    pub worth: &'a Score,
}

impl ShareRules<'_> {
    /// The points that the checker must give for a right output.
    pub fn full_points(&self) -> Score {
        // Its own judge tells a checker even a worth of 0.
        let hides_zero = self.worth.is_zero() && self.checker.as_in.is_none();
        let lemon_can_read = !hides_zero && self.worth.0.is_integer();
        if self.checker.scores == Scores::Percent {
            Score::whole(100)
        } else if self.checker.protocol == Protocol::Lemon && !lemon_can_read {
            Score::whole(NOMINAL_POINTS)
        } else {
            self.worth.clone()
        }
    }

    /// Whether testlib's `quitp` value has another meaning than the usual one.
    pub fn reads_raw_points(&self) -> bool {
        matches!(self.checker.scores, Scores::Percent | Scores::Points)
            || self.checker.as_in == Some(HomeJudge::Lemon)
    }

    /// An error completes "the checker ..." or "the interactor ...".
    pub fn judge(&self, mut outcome: CheckerVerdict) -> Result<(Verdict, Score), String> {
        if let Some(judge) = self.checker.as_in {
            outcome =
                home_judge::verdict_in(judge, self.checker.protocol, outcome, &self.full_points());
        }
        if outcome == CheckerVerdict::Wrong {
            return Ok((Verdict::Wa, Score::zero()));
        }
        if let Worth::Checker { default } = &self.group.rules.worth {
            let share = self.share_of_group(outcome, default.as_ref())?;
            return Ok((self.verdict_of_partial(&share), share));
        }
        let share = self.share(outcome)?;
        if share == Score::one() {
            return Ok((Verdict::Ac, share));
        }
        let verdict = if self.checker.accepts_partial {
            self.verdict_of_partial(&share)
        } else {
            Verdict::Wa
        };
        if self.checker.scores == Scores::None {
            return Err("gave a score, but the problem says that it gives none".to_owned());
        }
        if verdict == Verdict::Ac && self.group.scoring == Scoring::All {
            let name = &self.group.name;
            return Err(format!(
                "accepted a test with a part of its points, but `{name}` is all or nothing"
            ));
        }
        Ok((verdict, share))
    }

    /// Only the Kattis protocol tells an accepted output that earns nothing from a wrong one.
    fn verdict_of_partial(&self, share: &Score) -> Verdict {
        if share.is_zero() && self.checker.protocol != Protocol::Kattis {
            Verdict::Wa
        } else {
            Verdict::Ac
        }
    }

    fn share(&self, outcome: CheckerVerdict) -> Result<Score, String> {
        let points = match outcome {
            CheckerVerdict::Accepted => return Ok(Score::one()),
            CheckerVerdict::Wrong => return Ok(Score::zero()),
            CheckerVerdict::Fraction(share) => return Ok(Score(share)),
            CheckerVerdict::Points(points) => Score(points),
        };
        let full = self.full_points();
        if full.is_zero() {
            return Ok(Score::one());
        }
        // A problem that says nothing about scores keeps its verdicts to the last digit.
        let allows_rounding =
            self.checker.accepts_partial || self.checker.scores != Scores::Unstated;
        if allows_rounding && is_rounding_of(&points, &full) {
            return Ok(Score::one());
        }
        if points > full {
            return Err(format!(
                "gave {} points to a test worth {}",
                points.exact(),
                full.exact()
            ));
        }
        Ok(Score(points.0 / full.0))
    }

    /// The share may be over 1, since only the group's score has a bound.
    fn share_of_group(
        &self,
        outcome: CheckerVerdict,
        default: Option<&Score>,
    ) -> Result<Score, String> {
        let points = match (outcome, default) {
            (CheckerVerdict::Points(points), _) => points,
            (CheckerVerdict::Wrong, _) => BigRational::default(),
            (CheckerVerdict::Accepted, Some(default)) => default.0.clone(),
            (CheckerVerdict::Fraction(share), Some(default)) => share * &default.0,
            (CheckerVerdict::Accepted | CheckerVerdict::Fraction(_), None) => {
                return Err("gave no points, and the group has no `default_points`".to_owned());
            }
        };
        if !self.worth.is_zero() {
            return Ok(Score(points / self.full_points().0));
        }
        let points = Score(points);
        if points.is_zero() {
            Ok(Score::one())
        } else {
            Err(format!("gave {} points in a group worth 0", points.exact()))
        }
    }
}

/// Whether a checker that meant `full` may have printed `points`.
fn is_rounding_of(points: &Score, full: &Score) -> bool {
    if points >= full {
        return !points.exceeds(full);
    }
    (&points.0 - &full.0).abs() < (full / DOUBLE_PRECISION).0
}
