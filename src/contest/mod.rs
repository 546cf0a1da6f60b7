//! Grades a class: finds who handed in what, judges what is not already known, and ranks the results.

mod journal;
mod keys;
mod ledger;
mod matching;
mod roster;
mod standings;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::OnceLock;

pub(crate) use journal::Store;
pub(crate) use roster::{Roster, Search, Unpacked};
pub(crate) use standings::{EntryOutcome, ProblemEntry, Row, Standings};

use crate::base::error::{Error, Failure};
use crate::base::progress::Event;
use crate::base::{parallel, printable};
use crate::context::Context;
use crate::grader::{self, Grader, Job, Options, Submission, SubmissionResult};
use crate::problem::Problem;
use crate::testdata::Test;
use journal::{Journal, Record};
use ledger::Account;
use matching::Choice;

pub(crate) struct Contest<'a> {
    pub title: String,
    pub problems: &'a [Problem],
    /// For each problem.
    pub tests: &'a [Vec<Test>],
    pub roster: &'a Roster,
    pub store: &'a Store,
    /// Runs on after a group has failed.
    pub all: bool,
    /// Forgets the stored results first.
    pub rejudge: bool,
}

/// What one contestant handed in for one problem: a submission and its key, or what stands in its place.
struct Slot {
    handed: Result<(Submission, String), EntryOutcome>,
    notes: Vec<String>,
}

/// A contestant's slots, one for each problem, and the notes that belong to none.
type Desk = (Vec<Slot>, Vec<String>);

/// A problem's place and a submission's key.
type Identity = (usize, String);

impl<'a> Contest<'a> {
    pub fn grade(self, context: &Context) -> Result<Standings<'a>, Failure> {
        let graders: Vec<_> = self
            .problems
            .iter()
            .zip(self.tests)
            .map(|(problem, tests)| Grader::new(context, problem, tests))
            .collect();
        let keys = self
            .problems
            .iter()
            .map(|problem| keys::Submissions::new(context, problem));
        let keys = keys.collect::<Result<Vec<_>, _>>()?;
        let desks = parallel::map(&self.roster.folders, context.jobs, |folder| {
            self.collect(folder, &keys)
        });
        let (results, judged) = self.judge(context, &graders, &desks)?;

        let row = |(folder, (slots, notes)): (&roster::Folder, Desk)| {
            let entry = |(problem, Slot { handed, notes }): (usize, Slot)| {
                let graded = |(submission, key): (Submission, String)| {
                    let result = SubmissionResult {
                        submission: submission.name.clone(),
                        ..results[&(problem, key)].clone()
                    };
                    EntryOutcome::Graded(Box::new((submission, result)))
                };
                ProblemEntry {
                    outcome: handed.map_or_else(|outcome| outcome, graded),
                    notes,
                }
            };
            Row::new(
                folder.name.clone(),
                slots.into_iter().enumerate().map(entry).collect(),
                notes,
            )
        };
        let mut rows: Vec<_> = self.roster.folders.iter().zip(desks).map(row).collect();
        standings::rank(&mut rows);
        Ok(Standings {
            title: self.title,
            problems: self.problems,
            rows,
            notes: self.roster.strays.clone(),
            judged,
        })
    }

    fn collect(&self, folder: &roster::Folder, keys: &[keys::Submissions<'_>]) -> Desk {
        let matched = matching::match_files(folder, self.problems);
        let slot = |(problem, (choice, mut notes)): (usize, (Choice, Vec<String>))| {
            let mut read = |path: PathBuf, name: String| {
                let read =
                    Submission::read(&self.problems[problem], &path).and_then(|submission| {
                        let key = keys[problem].of(&submission)?;
                        Ok((
                            Submission {
                                name: format!("{}/{name}", folder.name),
                                ..submission
                            },
                            key,
                        ))
                    });
                read.map_err(|why| {
                    notes.push(printable::line(why.to_string().as_bytes()));
                    EntryOutcome::Unreadable
                })
            };
            let handed = match choice {
                Choice::One { path, name } => read(path, name),
                Choice::Missing if folder.trouble.is_some() => Err(EntryOutcome::Unreadable),
                Choice::Missing => Err(EntryOutcome::Missing),
                Choice::Ambiguous => Err(EntryOutcome::Ambiguous),
            };
            Slot { handed, notes }
        };
        (
            matched.choices.into_iter().enumerate().map(slot).collect(),
            matched.notes,
        )
    }

    /// Every distinct submission's result, and the number of submissions that needed judging. Copies of one file are
    /// judged once, so that they cannot get different verdicts.
    fn judge(
        &self,
        context: &Context,
        graders: &[Grader<'_>],
        desks: &[Desk],
    ) -> Result<(HashMap<Identity, SubmissionResult>, usize), Failure> {
        let mut copies: HashMap<Identity, usize> = HashMap::new();
        let mut distinct: Vec<(Identity, &Submission)> = Vec::new();
        for (problem, slot) in desks.iter().flat_map(|(slots, _)| slots.iter().enumerate()) {
            let Ok((submission, key)) = &slot.handed else {
                continue;
            };
            let count = copies.entry((problem, key.clone())).or_default();
            *count += 1;
            if *count == 1 {
                distinct.push(((problem, key.clone()), submission));
            }
        }
        let tests = graders
            .iter()
            .map(keys::of_tests)
            .collect::<Result<Vec<_>, _>>()?;
        let journals =
            (0..graders.len()).map(|problem| self.journal(problem, &tests[problem], &copies));
        let journals = journals.collect::<Result<Vec<_>, _>>()?;

        let failed_write = OnceLock::new();
        let (mut results, mut pending) = (HashMap::new(), Vec::new());
        for (identity @ (problem, key), submission) in &distinct {
            let account = Account::new(&journals[*problem], key, &tests[*problem], &failed_write);
            match account.replay(&graders[*problem], submission, self.all) {
                Some(result) => drop(results.insert(identity.clone(), result)),
                None => pending.push((identity, *submission, account)),
            }
        }
        let jobs: Vec<_> = pending
            .iter()
            .map(|((problem, _), submission, account)| {
                let options = Options {
                    all: self.all,
                    hooks: Some(account),
                    ..Options::default()
                };
                Job {
                    grader: &graders[*problem],
                    submission,
                    options,
                }
            })
            .collect();
        let fresh = run(context, &jobs);
        if let Some(error) = failed_write.get() {
            return Err(Error::new(format!(
                "{error}; once that is mended, the same command carries on"
            ))
            .into());
        }
        let mut judged = 0;
        for ((identity, _, account), result) in pending.iter().zip(fresh) {
            judged += if account.fails_as_before(&result) {
                0
            } else {
                copies[*identity]
            };
            results.insert((*identity).clone(), account.with_warnings(result));
        }
        Ok((results, judged))
    }

    fn journal(
        &self,
        problem: usize,
        tests: &[String],
        present: &HashMap<Identity, usize>,
    ) -> Result<Journal, Error> {
        let name = &self.problems[problem].name;
        if self.rejudge {
            self.store.forget(name)?;
        }
        let tests: std::collections::HashSet<_> = tests.iter().collect();
        let is_present = |submission: &String| present.contains_key(&(problem, submission.clone()));
        self.store.journal(name, |record| match record {
            Record::Build { submission, .. } => is_present(submission),
            Record::Test {
                submission, test, ..
            } => is_present(submission) && tests.contains(test),
        })
    }
}

fn run(context: &Context, jobs: &[Job<'_>]) -> Vec<SubmissionResult> {
    let sources: Vec<_> = jobs
        .iter()
        .filter_map(|job| job.submission.source())
        .collect();
    if let Some(runner) = sources.first().and_then(|_| context.runner().ok()) {
        runner.expect_builds(&sources);
    }
    let total = jobs.iter().map(|job| job.grader.tests.len() as u64).sum();
    let label = format!(
        "judging {}",
        crate::base::units::counted(jobs.len(), "submission")
    );
    context.progress.send(Event::Stage {
        label: &label,
        total,
    });
    let results = grader::grade_all(context, jobs, &*context.progress);
    context.progress.send(Event::Idle);
    results
}
