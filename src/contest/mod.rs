//! Grades a class: finds each contestant's submissions, judges those that have no stored result,
//! and ranks the contestants.

mod adjustments;
mod download;
mod exam_files;
mod explanation;
mod folder;
mod gradebook;
mod hand_in;
mod lateness;
mod matching;
mod nesting;
mod person_index;
mod program_choice;
mod roster;
mod search;
mod similar;
mod standings;

pub(crate) use adjustments::Adjustments;
pub(crate) use explanation::add_small_inputs;
pub(crate) use gradebook::{Gradebook, GradebookRequest};
pub(crate) use lateness::Penalty;
pub(crate) use roster::Roster;
pub(crate) use search::{Search, UnpackedZip};
pub(crate) use similar::compare_programs;
pub(crate) use standings::{EntryOutcome, ProblemEntry, Row, Standings};

use crate::base::error::Failure;
use crate::base::{parallel, units};
use crate::context::Context;
use crate::grader::{Grader, Options, TestResult};
use crate::problem::Problem;
use crate::reuse::{self, Judging, ResultStore, Results, SubmissionId, keys};
use crate::testdata::Test;
use folder::ContestantFolder;
use hand_in::{HandIn, Slot};

pub(crate) struct Contest<'a> {
    pub title: String,
    pub problems: &'a [Problem],
    /// The tests of each problem.
    pub tests: &'a [Vec<Test>],
    pub roster: &'a Roster,
    pub store: &'a ResultStore,
    /// Whether tests still run after their group has failed.
    pub all: bool,
    /// Whether the stored results are discarded first.
    pub rejudge: bool,
    /// Whether a source must have exactly its problem's name.
    pub strict_names: bool,
    pub adjustments: &'a Adjustments,
}

impl<'a> Contest<'a> {
    pub fn grade(self, context: &Context) -> Result<Standings<'a>, Failure> {
        let programs: Vec<_> = self.problems.iter().map(reuse::problem_programs).collect();
        let mut graders = Vec::new();
        let mut submission_keys = Vec::new();
        for (problem, tests) in self.problems.iter().zip(self.tests) {
            graders.push(Grader::new(context, problem, tests).with_transcripts());
            submission_keys.push(keys::Submissions::new(context, problem)?);
        }
        let hand_ins = parallel::map(&self.roster.folders, context.jobs, |folder| {
            HandIn::read(
                folder,
                self.problems,
                &submission_keys,
                &context.languages,
                self.strict_names,
            )
        });
        let judging = Judging {
            context,
            graders: &graders,
            programs: &programs,
            store: self.store,
            options: Options {
                all: self.all,
                ..Options::default()
            },
            rejudge: self.rejudge,
        };
        let submissions: Vec<_> = hand_ins.iter().flat_map(HandIn::submissions).collect();
        let results = judging.run(&submissions)?;
        let judged = submissions
            .iter()
            .filter(|(id, _)| !results.is_reused(id))
            .count();

        let mut rows: Vec<_> = hand_ins
            .into_iter()
            .zip(&self.roster.folders)
            .map(|(hand_in, folder)| row(hand_in, folder, &results))
            .collect();
        let mut notes = self.roster.notes.clone();
        notes.extend(notes_on_written_files(self.problems, &rows));
        notes.extend(self.adjustments.apply(&mut rows));
        standings::rank(&mut rows);
        Ok(Standings {
            title: self.title,
            problems: self.problems,
            rows,
            tests: self.tests,
            similar: Vec::new(),
            notes,
            judged,
        })
    }
}

fn notes_on_written_files(problems: &[Problem], rows: &[Row]) -> Vec<String> {
    let mut notes = Vec::new();
    for (index, problem) in problems.iter().enumerate() {
        let results = rows.iter().filter_map(|row| row.entries[index].result());
        let count = results
            .filter(|result| result.tests.iter().any(TestResult::wrote_file_for_stdout))
            .count();
        if count > 0 {
            notes.push(format!(
                "{}: {} wrote a file, but stdout is judged; \
                 if the task is to use {0}.in and {0}.out, add --file-io",
                problem.name,
                units::counted(count, "program")
            ));
        }
    }
    notes
}

fn row(hand_in: HandIn, folder: &ContestantFolder, results: &Results) -> Row {
    let mut entries = Vec::new();
    for (problem, Slot { submission, notes }) in hand_in.slots.into_iter().enumerate() {
        let outcome = match submission {
            Ok((submission, key)) => {
                let result = results.of(&SubmissionId { problem, key }, &submission);
                EntryOutcome::Graded(Box::new((submission, result)))
            }
            Err(outcome) => outcome,
        };
        entries.push(ProblemEntry {
            outcome,
            notes,
            overridden: None,
            small_input: None,
        });
    }
    Row {
        identity: folder.identity.clone(),
        gradebook_rows: folder.gradebook_rows.clone(),
        ..Row::new(folder.name.clone(), entries, hand_in.notes)
    }
}
