//! How the pages show scores, verdicts, limits and the names of tests.

use crate::base::score::Score;
use crate::base::units;
use crate::base::verdict::Verdict;
use crate::grader::TestResult;
use crate::problem::Limits;

/// How far a bar is filled, from 0 to 100.
pub(super) fn percent(part: f64, whole: f64) -> u32 {
    (100.0 * part / whole).round().clamp(0.0, 100.0) as u32
}

pub(super) fn score_percent(score: &Score, max_score: &Score) -> u32 {
    percent(score.rounded(6), max_score.rounded(6))
}

/// An unknown score must not look like a zero.
pub(super) fn score_text(score: Option<&Score>) -> String {
    match score {
        Some(score) => score.to_string(),
        None => "?".to_owned(),
    }
}

/// One character for a cell that has no room for a code. Not every reader can see its colour.
pub(super) fn verdict_symbol(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Ac => "✓",
        Verdict::Skip => "·",
        Verdict::Je => "?",
        _ => &verdict.code()[..1],
    }
}

/// Whether a test with this verdict says anything about the submission.
pub(super) fn was_judged(verdict: Verdict) -> bool {
    !matches!(verdict, Verdict::Skip | Verdict::Je)
}

pub(super) fn limits_text(limits: &Limits) -> String {
    let time = units::show_time(limits.time);
    let memory = units::show_size(limits.memory);
    format!("{time} · {memory}")
}

/// The test's name without its group.
pub(super) fn short_name(test: &TestResult) -> &str {
    match test.name.split_once('/') {
        Some((_group, name)) => name,
        None => &test.name,
    }
}
