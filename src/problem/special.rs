//! Finds the ways of scoring that a problem uses and that most judges lack.

use super::{Accept, Dependency, Group, Problem, Scores, Scoring, Worth};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum SpecialScoring {
    Total,
    Stop,
    Accept,
    Scale,
    LemonScale,
    CheckerWorth,
    Average,
    AcceptedPartial,
    /// A testlib checker's numbers are always a percentage, or always points.
    ScoreUnit,
}

impl SpecialScoring {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Total => "a `total` that is not the sum of the groups",
            Self::Stop => "a group that stops at its first failure and keeps its points",
            Self::Accept => "a group that passes although a test in it fails",
            Self::Scale => "`dependency: scale` with partial scores",
            Self::LemonScale => "`dependency: lemon` with partial scores",
            Self::CheckerWorth => "tests whose worth only the checker knows",
            Self::Average => "a group scored `average`",
            Self::AcceptedPartial => "a test that passes with a part of its points",
            Self::ScoreUnit => "a testlib checker with `scores: percent` or `scores: points`",
        }
    }
}

impl Problem {
    /// Lists each once, and leaves out a setting that can change no score.
    pub fn special_scoring(&self) -> Vec<SpecialScoring> {
        let mut found = Vec::new();
        if self.total.is_some() {
            found.push(SpecialScoring::Total);
        }
        let mut may_give_scores = false;
        for checker in self.checker_programs() {
            if checker.scores == Scores::None {
                continue;
            }
            may_give_scores = true;
            if checker.accepts_partial {
                found.push(SpecialScoring::AcceptedPartial);
            }
            if matches!(checker.scores, Scores::Percent | Scores::Points) {
                found.push(SpecialScoring::ScoreUnit);
            }
        }
        for group in &self.groups {
            self.add_special_of(group, may_give_scores, &mut found);
        }
        found.sort();
        found.dedup();
        found
    }

    fn add_special_of(
        &self,
        group: &Group,
        may_give_scores: bool,
        found: &mut Vec<SpecialScoring>,
    ) {
        let rules = &group.rules;
        let is_decided_by_a_failure = match group.scoring {
            Scoring::All => true,
            Scoring::Min => !may_give_scores,
            Scoring::Sum | Scoring::Max | Scoring::Average => false,
        };
        if rules.stop && !is_decided_by_a_failure {
            found.push(SpecialScoring::Stop);
        }
        if rules.worth != Worth::Equal {
            found.push(SpecialScoring::CheckerWorth);
        }
        if group.scoring == Scoring::Average {
            found.push(SpecialScoring::Average);
        }
        for &needed in &group.needs {
            match rules.dependency {
                Dependency::Pass if self.groups[needed].rules.accept != Accept::All => {
                    found.push(SpecialScoring::Accept);
                }
                Dependency::Scale if may_give_scores => found.push(SpecialScoring::Scale),
                Dependency::Lemon if may_give_scores => found.push(SpecialScoring::LemonScale),
                Dependency::Pass | Dependency::Scale | Dependency::Lemon => {}
            }
        }
    }
}
