//! Stores the results of tests by content, so that only what has changed is judged again.

mod journal;
mod journal_hooks;
mod judging;
pub(crate) mod keys;
mod watch;

pub(crate) use journal::{FOLDER, ResultStore};
pub(crate) use judging::{Judging, Results, SubmissionId};
pub(crate) use watch::problem_programs;
