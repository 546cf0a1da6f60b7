//! Grades a class: finds each contestant's submissions, judges those that have no stored result,
//! and ranks the contestants.

mod exam_files;
mod folder;
mod hand_in;

mod matching;
mod roster;
mod search;
mod standings;

pub(crate) use roster::Roster;
pub(crate) use search::{Search, UnpackedZip};
pub(crate) use standings::{EntryOutcome, ProblemEntry, Row, Standings};

use crate::base::error::Failure;
use crate::base::parallel;
use crate::context::Context;
use crate::grader::{Grader, Options};
use crate::problem::Problem;
use crate::reuse::{self, Judging, ResultStore, Results, SubmissionId, keys};
use crate::testdata::Test;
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
            HandIn::read(folder, self.problems, &submission_keys, &context.languages)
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
            .map(|hand_in| row(hand_in, &results))
            .collect();
        standings::rank(&mut rows);
        Ok(Standings {
            title: self.title,
            problems: self.problems,
            rows,
            notes: self.roster.notes.clone(),
            judged,
        })
    }
}

fn row(hand_in: HandIn, results: &Results) -> Row {
    let mut entries = Vec::new();
    for (problem, Slot { submission, notes }) in hand_in.slots.into_iter().enumerate() {
        let outcome = match submission {
            Ok((submission, key)) => {
                let result = results.of(&SubmissionId { problem, key }, &submission);
                EntryOutcome::Graded(Box::new((submission, result)))
            }
            Err(outcome) => outcome,
        };
        entries.push(ProblemEntry { outcome, notes });
    }
    Row::new(hand_in.contestant, entries, hand_in.notes)
}
