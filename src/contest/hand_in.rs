//! Reads the submissions of one contestant.

use std::path::Path;

use super::folder::ContestantFolder;

use super::matching::{self, Choice};
use super::roster::Roster;
use super::standings::EntryOutcome;
use crate::base::diagnostic::Diagnostic;
use crate::base::printable;
use crate::grader::Submission;
use crate::problem::Problem;
use crate::program::Languages;
use crate::reuse::{SubmissionId, keys};

/// Everything that one contestant handed in.
pub(super) struct HandIn {
    pub contestant: String,
    /// One for each problem.
    pub slots: Vec<Slot>,
    /// The notes that belong to no problem.
    pub notes: Vec<String>,
}

/// What one contestant handed in for one problem.
pub(super) struct Slot {
    /// The submission and its key, or the reason why there is none.
    pub submission: Result<(Submission, String), EntryOutcome>,
    pub notes: Vec<String>,
}

impl HandIn {
    pub fn submissions(&self) -> Vec<(SubmissionId, &Submission)> {
        let mut submissions = Vec::new();
        for (problem, slot) in self.slots.iter().enumerate() {
            if let Ok((submission, key)) = &slot.submission {
                submissions.push((
                    SubmissionId {
                        problem,
                        key: key.clone(),
                    },
                    submission,
                ));
            }
        }
        submissions
    }

    /// `keys` has one item for each problem.
    pub fn read(
        folder: &ContestantFolder,
        problems: &[Problem],
        keys: &[keys::Submissions<'_>],
        languages: &Languages,
    ) -> Self {
        let matched = matching::match_files(folder, problems, languages);
        let mut slots = Vec::new();
        for (index, (choice, mut notes)) in matched.choices.into_iter().enumerate() {
            let submission = match choice {
                Choice::One { path, name } => {
                    let name = format!("{}/{name}", folder.name);
                    let read = read_submission(&problems[index], &keys[index], &path, name);
                    if let Err(error) = &read {
                        notes.push(printable::line(error.to_string().as_bytes()));
                    }
                    read.or(Err(EntryOutcome::Unreadable))
                }
                Choice::Missing if folder.read_error.is_some() => Err(EntryOutcome::Unreadable),
                Choice::Missing => Err(EntryOutcome::Missing),
                Choice::Ambiguous => Err(EntryOutcome::Ambiguous),
            };
            slots.push(Slot { submission, notes });
        }
        Self {
            contestant: folder.name.clone(),
            slots,
            notes: matched.notes,
        }
    }
}

impl Roster {
    /// Returns everyone's program for `problem`. What cannot be used is added to `notes`.
    pub fn submissions(
        &self,
        problem: &Problem,
        languages: &Languages,
        notes: &mut Vec<String>,
    ) -> Vec<Submission> {
        notes.extend_from_slice(&self.notes);
        let mut submissions = Vec::new();
        for folder in &self.folders {
            let matched = matching::match_files(folder, std::slice::from_ref(problem), languages);
            for (choice, reasons) in matched.choices {
                let Choice::One { path, name } = choice else {
                    notes.extend(reasons.iter().map(|why| format!("{}: {why}", folder.name)));
                    continue;
                };
                match Submission::read(problem, &path) {
                    Ok(submission) => submissions.push(Submission {
                        name: format!("{}/{name}", folder.name),
                        ..submission
                    }),
                    Err(error) => notes.push(error.to_string()),
                }
            }
        }
        submissions
    }
}

fn read_submission(
    problem: &Problem,
    keys: &keys::Submissions<'_>,
    path: &Path,
    name: String,
) -> Result<(Submission, String), Diagnostic> {
    let mut submission = Submission::read(problem, path)?;
    let key = keys.of(&submission)?;
    submission.name = name;
    Ok((submission, key))
}
