//! Combines the scores of the groups as a problem's `total` says.

use crate::base::score::Score;
use crate::problem::{Accept, Part, Total};

/// What a group or a nested total gives to the total above it.
#[derive(Clone)]
pub(super) struct PartResult {
    pub passed: bool,
    pub score: Score,
}

/// What the evaluation of a total finds besides its score.
#[derive(Default)]
pub(super) struct Findings {
    /// The groups that come after a stop, and so do not count.
    pub cut_off: Vec<usize>,
    /// The first nested total that got more than its `points`.
    pub excess: Option<Excess>,
}

pub(super) struct Excess {
    /// The last group that counts in the total.
    pub group: usize,
    pub reason: String,
}

/// Says that the checker gave too many points, if it did.
pub(super) fn describe_excess(score: &Score, most: &Score) -> Option<String> {
    if !score.exceeds(most) {
        return None;
    }
    Some(format!(
        "the points come to {} with this test, but at most {} are allowed",
        score.rounded(6),
        most.exact()
    ))
}

/// A nested total that fails still gives its score, as a group does.
pub(super) fn evaluate(
    total: &Total,
    groups: &[PartResult],
    findings: &mut Findings,
) -> PartResult {
    let mut scores = Vec::new();
    let mut passes = Vec::new();
    for part in &total.parts {
        if total.stop && passes.last() == Some(&false) {
            findings.cut_off.extend(part.groups());
            continue;
        }
        let result = match part {
            Part::Group(index) => groups[*index].clone(),
            Part::Nested(nested) => evaluate(nested, groups, findings),
        };
        scores.push(result.score);
        passes.push(result.passed);
    }
    let mut score = total.scoring.combine(scores);
    if let Some(points) = &total.points {
        if let Some(reason) = describe_excess(&score, points)
            && findings.excess.is_none()
        {
            let counted = total.parts.iter().flat_map(Part::groups);
            let last = counted.filter(|group| !findings.cut_off.contains(group));
            findings.excess = last.max().map(|group| Excess { group, reason });
        }
        score = score.min(points.clone());
    }
    PartResult {
        passed: total.accept.is_met(&passes),
        score,
    }
}

/// Marks the groups that will not count, whatever the tests that are still to run give. Returns
/// whether `total` is sure to fail. `failed` has the groups that are sure to fail.
pub(super) fn mark_cut_off(total: &Total, failed: &[bool], cut_off: &mut [bool]) -> bool {
    let mut any_fails = false;
    for part in &total.parts {
        if total.stop && any_fails {
            for group in part.groups() {
                cut_off[group] = true;
            }
            continue;
        }
        any_fails |= match part {
            Part::Group(index) => failed[*index],
            Part::Nested(nested) => mark_cut_off(nested, failed, cut_off),
        };
    }
    any_fails && total.accept == Accept::All
}
