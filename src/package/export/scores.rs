//! Decides which ways of scoring a format can carry, and what becomes of partial scores.

use super::exporter::Exporter;
use super::groups::ExportedGroup;
use super::target::Target;
use crate::base::diagnostic::Diagnostic;
use crate::base::score::Score;
use crate::package::checkers;
use crate::problem::{Scoring, SpecialScoring};

/// Refuses a way of scoring that the format lacks.
pub(super) fn refuse_special(export: &Exporter<'_>) -> Result<(), Diagnostic> {
    for special in export.problem.special_scoring() {
        if is_carried(export, special) {
            continue;
        }
        let help = if decides_verdicts(special) {
            "change it in problem.yaml, or choose another format"
        } else {
            "change it in problem.yaml, or add --pass-fail to leave out the points"
        };
        return Err(export.refusal(special.describe(), help));
    }
    Ok(())
}

fn is_carried(export: &Exporter<'_>, special: SpecialScoring) -> bool {
    if export.pass_fail || export.target == Target::Domjudge {
        return !decides_verdicts(special);
    }
    match special {
        // An adapter converts the numbers.
        SpecialScoring::ScoreUnit => true,
        SpecialScoring::AcceptedPartial => {
            matches!(export.target, Target::Kattis | Target::Polygon)
        }
        SpecialScoring::Scale => export.target == Target::Polygon,
        SpecialScoring::Stop | SpecialScoring::Average => export.target == Target::KattisLegacy,
        SpecialScoring::Total
        | SpecialScoring::Accept
        | SpecialScoring::LemonScale
        | SpecialScoring::CheckerWorth => false,
    }
}

/// Whether it matters to the verdict of a test, and not only to the points.
fn decides_verdicts(special: SpecialScoring) -> bool {
    matches!(
        special,
        SpecialScoring::AcceptedPartial | SpecialScoring::CheckerWorth
    )
}

/// Whether one group has all 100 points, is won whole, and needs the other secret groups. Other
/// judges call that a pass-fail problem.
pub(super) fn is_won_whole(groups: &[ExportedGroup<'_>]) -> bool {
    let Some((last, others)) = groups.split_last() else {
        return false;
    };
    let others_are_only_needed = others.iter().enumerate().all(|(index, group)| {
        group.points.is_zero() && (group.is_samples() || last.needs.contains(&index))
    });
    last.scoring == Scoring::All && last.points == Score::whole(100) && others_are_only_needed
}

/// Whether a partial score could give other points than a rejection would.
pub(super) fn partial_scores_count(export: &Exporter<'_>) -> bool {
    let groups = &export.problem.groups;
    let any_takes_a_part = groups
        .iter()
        .any(|group| !group.points.is_zero() && group.scoring != Scoring::All);
    !export.pass_fail && any_takes_a_part && checkers::may_give_partial_scores(export.problem)
}

/// Whether the package is to keep partial scores. `obstacle` says why the format would count them
/// differently, if it would, and completes "partial scores".
pub(super) fn keeps_partial_scores(
    export: &mut Exporter<'_>,
    obstacle: Option<&str>,
    help: &str,
) -> Result<bool, Diagnostic> {
    if !partial_scores_count(export) {
        return Ok(false);
    }
    let Some(obstacle) = obstacle else {
        return Ok(true);
    };
    if checkers::declares_partial_scores(export.problem) {
        return Err(export.refusal(&format!("partial scores {obstacle}"), help));
    }
    warn_of_unstated_scores(export);
    Ok(false)
}

pub(super) fn warn_of_unstated_scores(export: &mut Exporter<'_>) {
    export.warn(
        "the checker or interactor is taken to give no partial scores; \
         say so with `scores: false` in problem.yaml, or else add `scores: true`",
    );
}

/// Whether some group with points is all or nothing.
pub(super) fn any_group_is_won_whole(export: &Exporter<'_>) -> bool {
    let mut groups = export.problem.groups.iter();
    groups.any(|group| group.scoring == Scoring::All && !group.is_samples())
}
