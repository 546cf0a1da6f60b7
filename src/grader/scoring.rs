//! From the results of tests to those of groups. Nothing here runs anything.

use std::ops::Range;

use super::{GroupResult, Options, TestResult};
use crate::base::score::Score;
use crate::base::verdict::Verdict;
use crate::problem::{Group, Scoring};
use crate::testdata::Test;

/// Where each group's tests lie in `tests`.
pub(super) fn ranges(groups: &[Group], tests: &[Test]) -> Vec<Range<usize>> {
    let start = |group| tests.partition_point(|test| test.group < group);
    (0..groups.len())
        .map(|group| start(group)..start(group + 1))
        .collect()
}

/// Whether no later test of the group can change its score.
pub(super) fn settles(scoring: Scoring, result: &TestResult) -> bool {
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
        let unmet = group.needs.iter().copied().find(|&needed| !passed[needed]);
        let tests = &mut tests[range.clone()];
        if !options.all {
            let unmet = unmet.filter(|_| !options.every_group);
            let reached = tests
                .iter()
                .position(|test| settles(group.scoring, test))
                .map_or(tests.len(), |at| at + 1);
            let reason = unmet
                .map(|needed| format!("needs the group {}", groups[needed].name))
                .unwrap_or_default();
            for test in &mut tests[if unmet.is_some() { 0 } else { reached }..] {
                *test = TestResult {
                    name: std::mem::take(&mut test.name),
                    ..TestResult::new(Verdict::Skip, &reason)
                };
            }
        }
        let verdict = verdict_of(tests.iter().map(|test| test.verdict));
        let share = match group.scoring {
            _ if tests.is_empty() || unmet.is_some() => Score::zero(),
            Scoring::All if tests.iter().all(|test| test.verdict == Verdict::Ac) => Score::one(),
            Scoring::All => Score::zero(),
            Scoring::Min => tests
                .iter()
                .map(|test| &test.share)
                .min()
                .cloned()
                .unwrap_or_default(),
            Scoring::Max => tests
                .iter()
                .map(|test| &test.share)
                .max()
                .cloned()
                .unwrap_or_default(),
            Scoring::Sum => &tests.iter().map(|test| &test.share).sum::<Score>() / tests.len(),
        };
        let unknown = verdict == Verdict::Je
            || group
                .needs
                .iter()
                .any(|&needed| results[needed].score.is_none());
        passed.push(!verdict.is_failure() && unmet.is_none());
        results.push(GroupResult {
            name: group.name.clone(),
            verdict,
            score: (!unknown).then(|| &share * &group.points),
            max_score: group.points.clone(),
            tests: range.clone(),
        });
    }
    results
}

/// The first failure. A JE anywhere comes first, since it leaves the score unknown.
pub(super) fn verdict_of(verdicts: impl Iterator<Item = Verdict> + Clone) -> Verdict {
    let first = |wanted: fn(Verdict) -> bool| verdicts.clone().find(|verdict| wanted(*verdict));
    first(|verdict| verdict == Verdict::Je)
        .or_else(|| first(Verdict::is_failure))
        .or_else(|| first(|verdict| verdict == Verdict::Ac))
        .unwrap_or(Verdict::Skip)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each group is its points, scoring, needs and its tests' shares, with `?` for a JE.
    fn scored(
        spec: &[(&str, Scoring, &[usize], &[&str])],
        all: bool,
    ) -> (Vec<String>, Vec<Verdict>) {
        let (mut groups, mut ranges, mut tests) = (Vec::new(), Vec::new(), Vec::new());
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
        let results = score(
            &groups,
            &ranges,
            &mut tests,
            &Options {
                all,
                ..Options::default()
            },
        );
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
