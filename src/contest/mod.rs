//! Grades a class: finds each contestant's submissions, judges those that have no stored result,
//! and ranks the contestants.

mod exam_files;
mod folder;
mod hand_in;
mod journal;
mod journal_hooks;
mod judging;
mod keys;
mod matching;
mod roster;
mod search;
mod standings;
mod watch;

pub(crate) use journal::ResultStore;
pub(crate) use roster::Roster;
pub(crate) use search::{Search, UnpackedZip};
pub(crate) use standings::{EntryOutcome, ProblemEntry, Row, Standings};

use crate::base::error::Failure;
use crate::base::parallel;
use crate::context::Context;
use crate::grader::Grader;
use crate::problem::Problem;
use crate::testdata::Test;
use hand_in::{HandIn, Slot};
use judging::{Judging, Results, SubmissionId};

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
        let programs: Vec<_> = self.problems.iter().map(watch::problem_programs).collect();
        let mut graders = Vec::new();
        let mut submission_keys = Vec::new();
        for (problem, tests) in self.problems.iter().zip(self.tests) {
            graders.push(Grader::new(context, problem, tests));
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
            all: self.all,
            rejudge: self.rejudge,
        };
        let results = judging.run(&hand_ins)?;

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
            judged: results.judged_now,
        })
    }
}

fn row(hand_in: HandIn, results: &Results) -> Row {
    let mut entries = Vec::new();
    for (problem, Slot { submission, notes }) in hand_in.slots.into_iter().enumerate() {
        let outcome = match submission {
            Ok((submission, key)) => {
                // Copies of a file share one result, but each has its own name.
                let mut result = results.by_id[&SubmissionId { problem, key }].clone();
                result.submission.clone_from(&submission.name);
                EntryOutcome::Graded(Box::new((submission, result)))
            }
            Err(outcome) => outcome,
        };
        entries.push(ProblemEntry { outcome, notes });
    }
    Row::new(hand_in.contestant, entries, hand_in.notes)
}
