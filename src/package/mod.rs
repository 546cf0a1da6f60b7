//! Opens a problem in whatever form it is kept, and converts between the forms.

pub(crate) mod archive;
mod checkers;
pub(crate) mod export;
mod folder;
mod import;
mod location;
mod names;
mod nearby;
mod opening;
mod pictures;
mod read;
pub(crate) mod round;
mod sources;
mod standalone;
mod statement;
mod unused;

pub(crate) use import::import;
pub(crate) use location::{round_at, secret_paths};
pub(crate) use names::submission_file;
pub(crate) use nearby::{enclosing_problem, open_near, samples_for};
pub(crate) use opening::{lemon_contest, open, open_each, open_for};
pub(crate) use round::Round;
