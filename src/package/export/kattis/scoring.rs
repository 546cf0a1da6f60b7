//! The settings that give each folder under `data/` its points.

use serde_json::{Value, json};

use crate::base::diagnostic::Diagnostic;
use crate::base::score::Score;

use crate::package::export::exporter::Exporter;
use crate::package::export::groups::{self, ExportedGroup};
use crate::problem::Scoring;

/// The legacy grader's flags for a folder that keeps the points of whatever passes in it.
const LEGACY_SUM: &str = "first_error accept_if_any_accepted";

pub(super) struct Scores {
    /// The folders above the groups, each with its settings.
    pub parent_folders: Vec<(&'static str, Value)>,
    pub by_group: Vec<Value>,
}

/// `folders` has each group's folder. The legacy format has no dependencies, so there the groups
/// get copies of the tests that they need.
pub(super) fn settings(
    export: &mut Exporter<'_>,
    groups: &mut [ExportedGroup<'_>],
    folders: &[String],
    has_partial_scores: bool,
) -> Result<Scores, Diagnostic> {
    if export.pass_fail {
        return Ok(Scores {
            parent_folders: Vec::new(),
            by_group: vec![json!({}); groups.len()],
        });
    }
    if export.is_legacy_kattis() {
        groups::inline_needs(export, groups)?;
        return Ok(legacy_scores(export, groups));
    }
    scores(export, groups, folders, has_partial_scores)
}

fn scores(
    export: &mut Exporter<'_>,
    groups: &[ExportedGroup<'_>],
    folders: &[String],
    has_partial_scores: bool,
) -> Result<Scores, Diagnostic> {
    let points = groups::whole_points(export, groups.iter().map(|group| &group.points));
    let total: usize = points.iter().sum();

    let mut by_group = Vec::new();
    for (group, points) in groups.iter().zip(points) {
        if group.is_samples() {
            by_group.push(json!({}));
            continue;
        }
        if group.scoring == Scoring::Max {
            return Err(export.refusal("a group scored `max`", "export it as kattis-legacy"));
        }
        let aggregation = if is_pass_fail(group, has_partial_scores) {
            "pass-fail"
        } else {
            group.scoring.name()
        };
        let mut required = Vec::new();
        for &index in &group.needs {
            let needed = &groups[index];
            if !needed.is_samples() && !is_pass_fail(needed, has_partial_scores) {
                let what = format!(
                    "that `{}` needs `{}`, which can earn part of its points",
                    group.name, needed.name
                );
                return Err(export.refusal(&what, "score it `all`, or add --pass-fail"));
            }
            required.push(folders[index].as_str());
        }
        let mut settings = json!({"max_score": points, "score_aggregation": aggregation});
        if !required.is_empty() {
            settings["require_pass"] = required.into();
        }
        by_group.push(settings);
    }
    let secret = json!({"max_score": total, "score_aggregation": "sum"});
    Ok(Scores {
        parent_folders: vec![("data/secret", secret)],
        by_group,
    })
}

/// Whether a submission gets either all of the group's points or none.
fn is_pass_fail(group: &ExportedGroup<'_>, has_partial_scores: bool) -> bool {
    match group.scoring {
        Scoring::All => true,
        Scoring::Min => !has_partial_scores,
        Scoring::Sum => !has_partial_scores && group.tests.len() == 1,
        Scoring::Max | Scoring::Average => false,
    }
}

fn legacy_scores(export: &mut Exporter<'_>, groups: &[ExportedGroup<'_>]) -> Scores {
    let range = legacy_range(groups);
    let data = json!({"on_reject": "continue", "range": range, "grader_flags": "ignore_sample"});
    let secret = json!({"on_reject": "continue", "range": range, "grader_flags": LEGACY_SUM});
    let mut by_group = Vec::new();
    for (index, group) in groups.iter().enumerate() {
        let (mut on_reject, flags) = match group.scoring {
            _ if group.is_samples() => ("continue", "first_error"),
            Scoring::All | Scoring::Min => ("break", "min"),
            Scoring::Sum => ("continue", LEGACY_SUM),
            Scoring::Average => ("continue", "first_error accept_if_any_accepted avg"),
            Scoring::Max => ("continue", "first_error accept_if_any_accepted max"),
        };
        if export.problem.groups[index].rules.stop {
            on_reject = "break";
        }
        by_group.push(json!({ "on_reject": on_reject,
            "accept_score": groups::decimal_points(export, &group.test_worth()),
            "range": legacy_range(std::slice::from_ref(group)),
            "grader_flags": flags,
        }));
    }
    Scores {
        parent_folders: vec![("data", data), ("data/secret", secret)],
        by_group,
    }
}

/// The scores that `groups` can give together.
fn legacy_range(groups: &[ExportedGroup<'_>]) -> String {
    let total: Score = groups.iter().map(|group| &group.points).sum();
    // Where a test's worth is rounded, the sum may pass the exact total by a little.
    let is_exact = groups
        .iter()
        .all(|group| groups::is_exact_decimal(&group.test_worth()));
    let margin = if is_exact { 0.0 } else { 0.1 };
    format!("0 {}", total.rounded(6) + margin)
}
