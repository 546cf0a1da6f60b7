//! `judge import`.

use super::{Shell, Status};
use crate::error::{Error, Failure};

#[derive(clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_: Args, _: &Shell) -> Result<Status, Failure> {
    Err(Error::new("this build has no `import` command").into())
}
