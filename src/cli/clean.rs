//! `judge clean`.

use serde_json::json;

use super::style::{GOOD, PLAIN, Table, paint};
use super::{Shell, Status};
use crate::base::error::Failure;
use crate::base::units;
use crate::{cache, config};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Show what would be removed, and remove nothing
    #[arg(long)]
    dry_run: bool,
}

pub(super) fn run(args: Args, shell: &Shell) -> Result<Status, Failure> {
    let folder = config::cache_dir();
    let parts = if args.dry_run {
        cache::survey(&folder)
    } else {
        cache::clean(&folder)?
    };
    let (bytes, place) = (
        parts.iter().map(|part| part.bytes).sum(),
        paint(PLAIN, folder.display()),
    );
    if parts.is_empty() {
        shell.say(format_args!("The cache in {place} is empty"));
    } else {
        let mut table = Table::new("><");
        parts.iter().for_each(|part| {
            table.row([units::show_rounded_size(part.bytes), part.holds.to_owned()])
        });
        let done = paint(
            GOOD,
            if args.dry_run {
                "Would remove"
            } else {
                "Removed"
            },
        );
        shell.say(format_args!(
            "{done} {} from {place}\n{table}",
            units::show_rounded_size(bytes)
        ));
    }
    shell.json(json!({"cache": folder.to_string_lossy(), "removed": !args.dry_run, "bytes": bytes, "parts": parts}));
    Ok(Status::Passed)
}
