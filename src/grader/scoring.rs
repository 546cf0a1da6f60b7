//! Computes the results of groups from those of their tests. Nothing here runs a program.

use std::ops::Range;

use super::total::{self, Excess, Findings, PartResult};
use super::{GroupResult, Options, TestResult, worth};
use crate::base::score::Score;
use crate::base::verdict::Verdict;
use crate::problem::{Accept, Dependency, Group, Problem, Scoring, Total};
use crate::testdata::Test;

/// Lemon keeps a share as a whole number of these parts.
const LEMON_PARTS: usize = 1_000_000;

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

/// Whether no later test can change the group's score, or whether it passes.
pub(super) fn decides_result(group: &Group, result: &TestResult) -> bool {
    if !result.verdict.is_failure() {
        return false;
    }
    let decides_score = match group.scoring {
        Scoring::All => true,
        Scoring::Min => result.share.is_zero(),
        Scoring::Sum | Scoring::Max | Scoring::Average => false,
    };
    group.rules.stop || (decides_score && group.rules.accept != Accept::Any)
}

/// What later groups and the total need to know of a group.
struct ScoredGroup {
    result: GroupResult,
    passed: bool,
    /// The highest share that it allows the groups that scale by it.
    cap: Score,
    /// Why its score is not known, if the checker gave too many points.
    excess: Option<String>,
}

/// Scores the groups and the submission. Tests that a run in order would not have reached become
/// SKIP, so that the result does not depend on what other threads had started.
pub(super) fn score(
    problem: &Problem,
    ranges: &[Range<usize>],
    tests: &mut [TestResult],
    options: &Options<'_>,
) -> (Vec<GroupResult>, Option<Score>) {
    let mut scored: Vec<ScoredGroup> = Vec::with_capacity(ranges.len());
    for (group, range) in problem.groups.iter().zip(ranges) {
        scored.push(score_group(group, range, tests, &scored, options));
    }
    let mut score = match &problem.total {
        Some(total) => apply_total(total, &mut scored, tests, options),
        None => scored.iter().map(|own| own.result.score.as_ref()).sum(),
    };
    let mut results = Vec::with_capacity(scored.len());
    for ScoredGroup {
        mut result, excess, ..
    } in scored
    {
        // Where only some tests were run, their lowest or mean score says nothing.
        if let Some(reason) = excess
            && options.only.is_none()
        {
            fail_last_test(&mut result, tests, reason);
            score = None;
        }
        results.push(result);
    }
    (results, score)
}

fn score_group(
    group: &Group,
    range: &Range<usize>,
    tests: &mut [TestResult],
    earlier: &[ScoredGroup],
    options: &Options<'_>,
) -> ScoredGroup {
    let tests = &mut tests[range.clone()];
    let needed: Vec<&ScoredGroup> = group.needs.iter().map(|&index| &earlier[index]).collect();
    let mut cap = Score::one();
    let mut failed_need = None;
    for need in &needed {
        cap = cap.min(cap_from(need, group.rules.dependency));
        if cap.is_zero() && failed_need.is_none() {
            failed_need = Some(&need.result.name);
        }
    }
    let deciding = tests.iter().position(|test| decides_result(group, test));
    let count = deciding.map_or(tests.len(), |index| index + 1);
    if !options.all {
        match failed_need {
            Some(name) if !options.every_group => skip(tests, &format!("needs the group {name}")),
            _ => skip(&mut tests[count..], ""),
        }
    }
    let earned = points_earned(group, &tests[..count], tests.len(), &cap);
    let excess = total::describe_excess(&earned, &group.points);
    let verdict = verdict_of(tests);
    let is_unknown = verdict == Verdict::Je || needed.iter().any(|own| own.result.score.is_none());
    let counted = tests[..count].iter();
    let run = counted.filter(|test| test.verdict != Verdict::Skip);
    let passes: Vec<bool> = run.clone().map(|test| !test.verdict.is_failure()).collect();
    let lowest_share = run.map(|test| share_in(group, test)).min();
    ScoredGroup {
        result: GroupResult {
            name: group.name.clone(),
            verdict,
            score: (!is_unknown).then(|| earned.min(group.points.clone())),
            max_score: group.points.clone(),
            failed_need: failed_need.cloned(),
            tests: range.clone(),
        },
        passed: group.rules.accept.is_met(&passes) && failed_need.is_none(),
        cap: lowest_share.unwrap_or_else(Score::one).min(cap),
        excess,
    }
}

fn cap_from(needed: &ScoredGroup, dependency: Dependency) -> Score {
    match dependency {
        Dependency::Pass if needed.passed => Score::one(),
        Dependency::Pass => Score::zero(),
        Dependency::Scale | Dependency::Lemon => needed.cap.clone(),
    }
}

/// In a group that is all or nothing, a failed test's partial score is nothing.
fn share_in(group: &Group, test: &TestResult) -> Score {
    if group.scoring == Scoring::All && test.verdict != Verdict::Ac {
        Score::zero()
    } else {
        test.share.clone()
    }
}

/// `counted` are the tests that count, out of `count` in the group.
fn points_earned(group: &Group, counted: &[TestResult], count: usize, cap: &Score) -> Score {
    let worth = worth::test_worth(group, count);
    let most = match group.rules.dependency {
        Dependency::Pass | Dependency::Scale => cap * &worth,
        Dependency::Lemon => rounded_as_lemon(cap, &worth),
    };
    let mut scores = Vec::with_capacity(counted.len());
    for test in counted {
        let mut score = &share_in(group, test) * &worth;
        if *cap < Score::one() {
            score = score.min(most.clone());
        }
        scores.push(score);
    }
    group.scoring.combine(scores)
}

fn rounded_as_lemon(share: &Score, points: &Score) -> Score {
    let parts = Score::whole(LEMON_PARTS).0;
    let share = (&share.0 * &parts).floor() / parts;
    Score((share * &points.0).floor())
}

fn fail_last_test(group: &mut GroupResult, tests: &mut [TestResult], reason: String) {
    let mut own_tests = tests[group.tests.clone()].iter_mut();
    if let Some(test) = own_tests.rfind(|test| test.verdict != Verdict::Skip) {
        test.verdict = Verdict::Je;
        test.reason = reason;
    }
    group.verdict = Verdict::Je;
    group.score = None;
}

/// A submission whose total is rejected has no points.
fn apply_total(
    total: &Total,
    groups: &mut [ScoredGroup],
    tests: &mut [TestResult],
    options: &Options<'_>,
) -> Option<Score> {
    let mut parts = Vec::with_capacity(groups.len());
    for group in groups.iter() {
        parts.push(PartResult {
            passed: group.passed,
            score: group.result.score.clone().unwrap_or_default(),
        });
    }
    let mut findings = Findings::default();
    let outcome = total::evaluate(total, &parts, &mut findings);
    for index in findings.cut_off {
        groups[index].excess = None;
        let result = &mut groups[index].result;
        if !options.all && !options.every_group {
            skip(&mut tests[result.tests.clone()], "an earlier group failed");
            result.verdict = Verdict::Skip;
        }
        if result.verdict != Verdict::Je {
            result.score = Some(Score::zero());
        }
    }
    if let Some(Excess { group, reason }) = findings.excess {
        groups[group].excess.get_or_insert(reason);
    }
    if groups.iter().any(|group| group.result.score.is_none()) {
        return None;
    }
    if outcome.passed {
        return Some(outcome.score);
    }
    for group in groups {
        group.result.score = Some(Score::zero());
    }
    Some(Score::zero())
}

fn skip(tests: &mut [TestResult], reason: &str) {
    for test in tests {
        *test = TestResult {
            name: std::mem::take(&mut test.name),
            ..TestResult::new(Verdict::Skip, reason)
        };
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
    use std::path::Path;

    use super::*;
    use crate::config::DefaultLimits;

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
        let problem = Problem {
            groups,
            ..Problem::new("p", Path::new(""), &DefaultLimits::default())
        };
        let (results, _) = score(&problem, &ranges, &mut tests, &options);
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
