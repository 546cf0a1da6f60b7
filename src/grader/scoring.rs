//! Computes the results of groups from those of their tests. Nothing here runs a program.

use std::ops::Range;

use super::{GroupResult, Options, TestResult};
use crate::base::score::Score;
use crate::base::verdict::Verdict;
use crate::problem::{Group, Scoring};
use crate::testdata::Test;

/// Returns the indices of each group's tests in `tests`.
pub(super) fn ranges(groups: &[Group], tests: &[Test]) -> Vec<Range<usize>> {
    let mut ranges = Vec::with_capacity(groups.len());
    let mut start = 0;
    for group in 0..groups.len() {
        let end = tests.partition_point(|test| test.group <= group);
        ranges.push(start..end);
        start = end;
    }
    ranges
}

/// Whether no later test of the group can change its score.
pub(super) fn decides_score(scoring: Scoring, result: &TestResult) -> bool {
    match scoring {
        Scoring::All => result.verdict.is_failure(),
        Scoring::Min => result.verdict.is_failure() && result.share.is_zero(),
        Scoring::Sum | Scoring::Max => false,
    }
}

/// Scores the groups. Tests that a run in order would not have reached become SKIP, so that
/// the result does not depend on what other threads had started.
pub(super) fn score(
    groups: &[Group],
    ranges: &[Range<usize>],
    tests: &mut [TestResult],
    options: &Options<'_>,
) -> Vec<GroupResult> {
    let mut results: Vec<GroupResult> = Vec::with_capacity(groups.len());
    let mut passed: Vec<bool> = Vec::with_capacity(groups.len());
    for (group, range) in groups.iter().zip(ranges) {
        let failed_need = group.needs.iter().find(|&&needed| !passed[needed]);
        let tests = &mut tests[range.clone()];
        if !options.all {
            match failed_need {
                Some(&needed) if !options.every_group => {
                    skip(tests, &format!("needs the group {}", groups[needed].name));
                }
                _ => skip_once_decided(group.scoring, tests),
            }
        }
        let verdict = verdict_of(tests);
        let need_is_unknown = group
            .needs
            .iter()
            .any(|&needed| results[needed].score.is_none());
        let score = if verdict == Verdict::Je || need_is_unknown {
            None
        } else if failed_need.is_some() {
            Some(Score::zero())
        } else {
            Some(&group_share(group.scoring, tests) * &group.points)
        };
        passed.push(!verdict.is_failure() && failed_need.is_none());
        results.push(GroupResult {
            name: group.name.clone(),
            verdict,
            score,
            max_score: group.points.clone(),
            tests: range.clone(),
        });
    }
    results
}

fn skip_once_decided(scoring: Scoring, tests: &mut [TestResult]) {
    if let Some(index) = tests.iter().position(|test| decides_score(scoring, test)) {
        skip(&mut tests[index + 1..], "");
    }
}

fn skip(tests: &mut [TestResult], reason: &str) {
    for test in tests {
        *test = TestResult {
            name: std::mem::take(&mut test.name),
            ..TestResult::new(Verdict::Skip, reason)
        };
    }
}

/// The fraction of its points that a group earns.
fn group_share(scoring: Scoring, tests: &[TestResult]) -> Score {
    if tests.is_empty() {
        return Score::zero();
    }
    let shares = tests.iter().map(|test| &test.share);
    match scoring {
        Scoring::All if tests.iter().all(|test| test.verdict == Verdict::Ac) => Score::one(),
        Scoring::All => Score::zero(),
        Scoring::Min => shares.min().cloned().unwrap_or_default(),
        Scoring::Max => shares.max().cloned().unwrap_or_default(),
        Scoring::Sum => &shares.sum::<Score>() / tests.len(),
    }
}

/// Returns the first failure. A JE anywhere comes first, because it leaves the score unknown.
pub(super) fn verdict_of(tests: &[TestResult]) -> Verdict {
    let mut overall = Verdict::Skip;
    for test in tests {
        if test.verdict == Verdict::Je {
            return Verdict::Je;
        }
        if !overall.is_failure() && test.verdict != Verdict::Skip {
            overall = test.verdict;
        }
    }
    overall
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each group is its points, scoring, needs and its tests' shares, with `?` for a JE.
    fn scored(
        spec: &[(&str, Scoring, &[usize], &[&str])],
        all: bool,
    ) -> (Vec<String>, Vec<Verdict>) {
        let mut groups = Vec::new();
        let mut ranges = Vec::new();
        let mut tests = Vec::new();
        for (points, scoring, needs, shares) in spec {
            groups.push(Group {
                needs: needs.to_vec(),
                ..Group::new("g", points.parse().unwrap(), *scoring, vec![])
            });
            ranges.push(tests.len()..tests.len() + shares.len());
            tests.extend(shares.iter().map(|share| match *share {
                "?" => TestResult::new(Verdict::Je, ""),
                "1" => TestResult::new(Verdict::Ac, ""),
                _ => TestResult {
                    share: share.parse().unwrap(),
                    ..TestResult::new(Verdict::Wa, "")
                },
            }));
        }
        let options = Options {
            all,
            ..Options::default()
        };
        let results = score(&groups, &ranges, &mut tests, &options);
        let scores = results
            .iter()
            .map(|group| group.score.as_ref().map_or("?".into(), Score::exact))
            .collect();
        (scores, tests.iter().map(|test| test.verdict).collect())
    }

    #[test]
    fn each_scoring_gives_its_own_share() {
        let shares: &[&str] = &["0.5", "1"];
        let spec = [Scoring::All, Scoring::Min, Scoring::Sum, Scoring::Max]
            .map(|scoring| ("40", scoring, &[][..], shares));
        assert_eq!(scored(&spec, false).0, ["0", "20", "30", "40"]);
    }

    #[test]
    fn needs_carry_through_and_all_changes_no_score() {
        use Verdict::*;
        let spec: [(_, _, &[usize], &[&str]); 4] = [
            ("0", Scoring::All, &[], &["0", "1"]),
            ("10", Scoring::All, &[0], &["1"]),
            ("20", Scoring::Sum, &[1], &["1"]),
            ("70", Scoring::All, &[], &["1"]),
        ];
        assert_eq!(
            scored(&spec, false),
            (
                ["0", "0", "0", "70"].map(String::from).into(),
                vec![Wa, Skip, Skip, Skip, Ac]
            )
        );
        assert_eq!(
            scored(&spec, true),
            (
                ["0", "0", "0", "70"].map(String::from).into(),
                vec![Wa, Ac, Ac, Ac, Ac]
            )
        );
    }

    #[test]
    fn a_judge_error_is_never_a_zero() {
        let spec: [(_, _, &[usize], &[&str]); 3] = [
            ("30", Scoring::Sum, &[], &["0", "?"]),
            ("30", Scoring::All, &[0], &["1"]),
            ("40", Scoring::All, &[], &["1"]),
        ];
        assert_eq!(scored(&spec, false).0, ["?", "?", "40"]);
    }
}
