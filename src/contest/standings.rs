//! A graded class: who got what, and in which order.

use crate::base::score::Score;
use crate::base::verdict::Verdict;
use crate::grader::{Submission, SubmissionResult};
use crate::problem::Problem;

pub(crate) struct Standings<'a> {
    pub title: String,
    pub problems: &'a [Problem],
    /// Best first, and in natural order within a tie.
    pub rows: Vec<Row>,
    /// Notes on files that belong to no contestant.
    pub notes: Vec<String>,
    /// How many submissions needed judging in this run. The others' results were stored.
    pub judged: usize,
}

pub(crate) struct Row {
    pub rank: usize,
    pub contestant: String,
    /// The points that are known: a lower bound unless the row is complete.
    pub points: Score,
    /// One for each problem.
    pub entries: Vec<ProblemEntry>,
    pub notes: Vec<String>,
}

/// One contestant's result on one problem.
pub(crate) struct ProblemEntry {
    pub outcome: EntryOutcome,
    pub notes: Vec<String>,
}

pub(crate) enum EntryOutcome {
    Graded(Box<(Submission, SubmissionResult)>),
    Missing,
    /// Several files could be the submission.
    Ambiguous,
    Unreadable,
}

impl ProblemEntry {
    pub fn result(&self) -> Option<&SubmissionResult> {
        match &self.outcome {
            EntryOutcome::Graded(graded) => Some(&graded.1),
            EntryOutcome::Missing | EntryOutcome::Ambiguous | EntryOutcome::Unreadable => None,
        }
    }

    /// `None` if the score is not known. That must never be shown as a zero.
    pub fn score(&self) -> Option<Score> {
        match &self.outcome {
            EntryOutcome::Graded(graded) => graded.1.score.clone(),
            EntryOutcome::Missing => Some(Score::zero()),
            EntryOutcome::Ambiguous | EntryOutcome::Unreadable => None,
        }
    }

    pub fn status(&self) -> &'static str {
        match self.outcome {
            EntryOutcome::Graded(_) => "graded",
            EntryOutcome::Missing => "missing",
            EntryOutcome::Ambiguous => "ambiguous",
            EntryOutcome::Unreadable => "unreadable",
        }
    }

    /// The verdict, or why there is none.
    pub fn verdict_or_status(&self) -> &'static str {
        self.result()
            .map_or(self.status(), |result| result.verdict.code())
    }

    /// The points earned by a submission that was judged to the end.
    pub fn earned(&self) -> Option<&Score> {
        self.result()?.score.as_ref()
    }
}

impl Row {
    pub fn new(contestant: String, entries: Vec<ProblemEntry>, notes: Vec<String>) -> Self {
        Self {
            rank: 0,
            contestant,
            points: entries.iter().filter_map(ProblemEntry::earned).sum(),
            entries,
            notes,
        }
    }

    pub fn is_complete(&self) -> bool {
        self.entries.iter().all(|entry| entry.score().is_some())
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

    pub fn entries(&self) -> impl Iterator<Item = &ProblemEntry> {
        self.rows.iter().flat_map(|row| &row.entries)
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
