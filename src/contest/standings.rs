//! A graded class: who got what, and in which order.

use jiff::SignedDuration;

use super::download::Identity;
use crate::base::locale::Locale;
use crate::base::score::Score;
use crate::base::verdict::Verdict;
use crate::grader::{Submission, SubmissionResult};
use crate::problem::Problem;
use crate::program::Source;
use crate::similarity::Comparison;
use crate::stress::Counterexample;
use crate::testdata::Test;

pub(crate) struct Standings<'a> {
    pub title: String,
    pub problems: &'a [Problem],
    /// The tests of each problem.
    pub tests: &'a [Vec<Test>],
    /// One for each problem, or none if the programs were not compared.
    pub similar: Vec<SimilarPrograms>,
    /// Best first, and in natural order within a tie.
    pub rows: Vec<Row>,
    /// Notes on files that belong to no contestant.
    pub notes: Vec<String>,
    /// How many submissions needed judging in this run. The others' results were stored.
    pub judged: usize,
}

pub(crate) struct SimilarPrograms {
    /// The index of each compared program's row.
    pub rows: Vec<usize>,
    pub comparison: Comparison,
}

/// Something other than the tests that bears on a contestant's score.
pub(crate) enum Remark {
    /// `delay` is `None` if the platform says only that it is late.
    Late {
        delay: Option<SignedDuration>,
        percent: Score,
    },
    Extension(String),
    Override {
        score: Score,
    },
    Comment(String),
}

impl Remark {
    pub fn text(&self, locale: Locale) -> String {
        match self {
            Self::Late { delay, percent } => {
                let minutes = delay.map(|delay| delay.as_secs().unsigned_abs().div_ceil(60));
                let mut text = match minutes.map(|minutes| (minutes / 60, minutes % 60)) {
                    Some((hours, minutes)) => locale.pick(
                        format!("Handed in {hours} h {minutes} min late"),
                        format!("迟交 {hours} 小时 {minutes} 分钟"),
                    ),
                    None => locale.pick("Handed in late", "迟交").to_owned(),
                };
                if !percent.is_zero() {
                    text += &locale.pick(
                        format!(", which costs {percent}% of the score"),
                        format!("，扣除得分的 {percent}%"),
                    );
                }
                text
            }
            Self::Extension(text) => format!("{}{text}", locale.pick("Extension: ", "延期：")),
            Self::Override { score } => locale.pick(
                format!("The teacher set the total to {score}"),
                format!("教师将总分定为 {score}"),
            ),
            Self::Comment(text) => format!("{}{text}", locale.pick("Comment: ", "评语：")),
        }
    }
}

pub(crate) struct Row {
    pub rank: usize,
    pub contestant: String,
    pub identity: Identity,
    /// The rows of the teacher's sheet that get this score.
    pub gradebook_rows: Vec<usize>,
    pub remarks: Vec<Remark>,
    /// The points that are known: a lower bound unless the row is complete.
    pub points: Score,
    /// One for each problem.
    pub entries: Vec<ProblemEntry>,
    pub notes: Vec<String>,
}

/// One contestant's result on one problem.
pub(crate) struct ProblemEntry {
    pub outcome: EntryOutcome,
    /// The teacher's score, which replaces the judge's.
    pub overridden: Option<Score>,
    /// A small input that is no secret test, on which the program fails.
    pub small_input: Option<Counterexample>,
    pub notes: Vec<String>,
}

pub(crate) enum EntryOutcome {
    Graded(Box<(Submission, SubmissionResult)>),
    Missing,
    /// Something was handed in, but nothing that can be judged.
    Unjudged,
    /// Several files could be the submission.
    Ambiguous,
    Unreadable,
}

impl ProblemEntry {
    pub fn result(&self) -> Option<&SubmissionResult> {
        match &self.outcome {
            EntryOutcome::Graded(graded) => Some(&graded.1),
            _ => None,
        }
    }

    pub fn source(&self) -> Option<&Source> {
        match &self.outcome {
            EntryOutcome::Graded(graded) => graded.0.source(),
            _ => None,
        }
    }

    /// `None` if the score is not known. That must never be shown as a zero.
    pub fn score(&self) -> Option<Score> {
        let nothing = matches!(self.outcome, EntryOutcome::Missing).then(Score::zero);
        self.earned().cloned().or(nothing)
    }

    pub fn status(&self) -> &'static str {
        match self.outcome {
            EntryOutcome::Graded(_) => "graded",
            EntryOutcome::Missing => "missing",
            EntryOutcome::Unjudged => "unjudged",
            EntryOutcome::Ambiguous => "ambiguous",
            EntryOutcome::Unreadable => "unreadable",
        }
    }

    /// The verdict, or why there is none.
    pub fn verdict_or_status(&self) -> &'static str {
        self.result()
            .map_or(self.status(), |result| result.verdict.code())
    }

    /// The teacher's points, or those of a submission that was judged to the end.
    pub fn earned(&self) -> Option<&Score> {
        self.overridden
            .as_ref()
            .or_else(|| self.result()?.score.as_ref())
    }
}

impl Row {
    pub fn new(contestant: String, entries: Vec<ProblemEntry>, notes: Vec<String>) -> Self {
        Self {
            rank: 0,
            contestant,
            identity: Identity::default(),
            gradebook_rows: Vec::new(),
            remarks: Vec::new(),
            points: entries.iter().filter_map(ProblemEntry::earned).sum(),
            entries,
            notes,
        }
    }

    pub fn is_complete(&self) -> bool {
        self.has_fixed_total() || self.entries.iter().all(|entry| entry.score().is_some())
    }

    fn has_fixed_total(&self) -> bool {
        self.remarks
            .iter()
            .any(|remark| matches!(remark, Remark::Override { .. }))
    }

    pub fn is_overridden(&self) -> bool {
        self.has_fixed_total() || self.entries.iter().any(|entry| entry.overridden.is_some())
    }

    pub fn has_handed_in(&self) -> bool {
        self.entries
            .iter()
            .any(|entry| !matches!(entry.outcome, EntryOutcome::Missing))
    }

    pub(super) fn override_score(&mut self, problem: usize, score: Score) {
        self.entries[problem].overridden = Some(score);
        self.points = self.entries.iter().filter_map(ProblemEntry::earned).sum();
    }

    pub(super) fn override_total(&mut self, score: Score) {
        self.points = score.clone();
        self.remarks.push(Remark::Override { score });
    }

    pub(super) fn penalise(&mut self, delay: Option<SignedDuration>, percent: Score) {
        let lost = &(&self.points * &percent) / 100;
        self.points.0 -= lost.0;
        self.remarks.push(Remark::Late { delay, percent });
    }

    /// `130`, or `≥ 130` while a score is unknown.
    pub fn total(&self) -> String {
        if self.is_complete() {
            self.points.to_string()
        } else {
            format!("≥ {}", self.points)
        }
    }
}

impl Standings<'_> {
    pub fn max_score(&self) -> Score {
        self.problems.iter().fold(Score::zero(), |total, problem| {
            &total + &problem.max_score()
        })
    }

    /// Whether the students' platform takes the handouts back as a zip.
    pub fn has_feedback(&self) -> bool {
        self.rows
            .iter()
            .any(|row| row.identity.feedback_name.is_some())
    }

    pub fn entries(&self) -> impl Iterator<Item = &ProblemEntry> {
        self.rows.iter().flat_map(|row| &row.entries)
    }

    /// The remarks on `row`, with its problems whose scores the teacher has set.
    pub fn remarks_on(&self, row: &Row, locale: Locale) -> Vec<String> {
        let mut texts = Vec::new();
        for (problem, entry) in self.problems.iter().zip(&row.entries) {
            if let Some(score) = &entry.overridden {
                let name = &problem.name;
                texts.push(locale.pick(
                    format!("The teacher set the score on {name} to {score}"),
                    format!("教师将 {name} 的得分定为 {score}"),
                ));
            }
        }
        texts.extend(row.remarks.iter().map(|remark| remark.text(locale)));
        texts
    }

    /// What opening the problems had to leave out or assume.
    pub fn problem_warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for problem in self.problems {
            for warning in &problem.warnings {
                warnings.push(format!("{}: {warning}", problem.name));
            }
        }
        warnings
    }

    /// Every note, with the contestant that it is about.
    pub fn all_notes(&self) -> Vec<(Option<&str>, String)> {
        let mut notes = Vec::new();
        for row in &self.rows {
            for note in self.notes_on(row) {
                notes.push((Some(row.contestant.as_str()), note));
            }
        }
        for note in &self.notes {
            notes.push((None, note.clone()));
        }
        notes
    }

    /// All that the teacher should know about `row`, judge errors included.
    pub fn notes_on(&self, row: &Row) -> Vec<String> {
        let mut notes = Vec::new();
        for (problem, entry) in self.problems.iter().zip(&row.entries) {
            let name = &problem.name;
            if let Some(result) = entry.result()
                && result.verdict == Verdict::Je
            {
                let cause = result.message.lines().next().unwrap_or_default();
                notes.push(format!("{name}: judge error: {cause}"));
            }
            for note in &entry.notes {
                notes.push(format!("{name}: {note}"));
            }
        }
        notes.extend_from_slice(&row.notes);
        notes
    }
}

/// Orders by exact points. Ties share a rank, and the next ranks are left out: 1, 2, 2, 4.
pub(super) fn rank(rows: &mut [Row]) {
    rows.sort_by(|a, b| b.points.cmp(&a.points));
    let mut rank = 1;
    for tied in rows.chunk_by_mut(|a, b| a.points == b.points) {
        for row in tied.iter_mut() {
            row.rank = rank;
        }
        rank += tied.len();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row((name, points): (&str, &str)) -> Row {
        Row {
            points: points.parse().unwrap(),
            ..Row::new(name.into(), vec![], vec![])
        }
    }

    #[test]
    fn only_exact_ties_share_a_rank() {
        let mut rows = [
            ("a", "33.33"),
            ("b", "100/3"),
            ("c", "50"),
            ("d", "200/6"),
            ("e", "0"),
        ]
        .map(row);
        rank(&mut rows);
        let order = rows
            .each_ref()
            .map(|row| (row.rank, row.contestant.as_str()));
        assert_eq!(order, [(1, "c"), (2, "b"), (2, "d"), (4, "a"), (5, "e")]);
    }
}
