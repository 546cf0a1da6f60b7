//! Reads the submissions of one contestant.

use std::path::Path;

use super::folder::ContestantFolder;

use super::matching::{self, Choice};
use super::program_choice;
use super::roster::Roster;
use super::standings::EntryOutcome;
use crate::base::diagnostic::Diagnostic;
use crate::base::printable;
use crate::grader::{Submission, Work};
use crate::problem::Problem;
use crate::program::Languages;
use crate::reuse::{SubmissionId, keys};

/// Everything that one contestant handed in.
pub(super) struct HandIn {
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
        strict_names: bool,
    ) -> Self {
        let matched = matching::match_files(folder, problems, languages, strict_names);
        let mut slots = Vec::new();
        for (index, (choice, mut notes)) in matched.choices.into_iter().enumerate() {
            let submission = match choice {
                Choice::One { path, name, within } => {
                    let name = format!("{}/{name}", folder.name);
                    let read = read_submission(
                        &problems[index],
                        &path,
                        within.as_deref(),
                        name,
                        languages,
                    );
                    let read = read.and_then(|submission| {
                        keys[index].of(&submission).map(|key| (submission, key))
                    });
                    if let Err(error) = &read {
                        notes.push(printable::line(error.to_string().as_bytes()));
                    }
                    read.or(Err(EntryOutcome::Unreadable))
                }
                Choice::Missing | Choice::Unjudged if folder.read_error.is_some() => {
                    Err(EntryOutcome::Unreadable)
                }
                Choice::Missing => Err(EntryOutcome::Missing),
                Choice::Unjudged => Err(EntryOutcome::Unjudged),
                Choice::Ambiguous => Err(EntryOutcome::Ambiguous),
            };
            slots.push(Slot { submission, notes });
        }
        Self {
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
            let matched =
                matching::match_files(folder, std::slice::from_ref(problem), languages, false);
            for (choice, reasons) in matched.choices {
                let Choice::One { path, name, within } = choice else {
                    notes.extend(reasons.iter().map(|why| format!("{}: {why}", folder.name)));
                    continue;
                };
                let name = format!("{}/{name}", folder.name);
                match read_submission(problem, &path, within.as_deref(), name, languages) {
                    Ok(submission) => submissions.push(submission),
                    Err(error) => notes.push(error.to_string()),
                }
            }
        }
        submissions
    }
}

/// `within` is the folder of a program of several files.
fn read_submission(
    problem: &Problem,
    path: &Path,
    within: Option<&Path>,
    name: String,
    languages: &Languages,
) -> Result<Submission, Diagnostic> {
    let work = match within {
        Some(folder) => Work::Source(program_choice::read_program(folder, path, languages)?),
        None => Submission::read(problem, path)?.work,
    };
    Ok(Submission { name, work })
}
