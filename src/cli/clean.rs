//! `judge clean`.

use serde::Serialize;

use super::style::{GOOD, PLAIN, Table, paint};
use super::{Shell, Status};
use crate::base::error::Failure;
use crate::base::units;
use crate::cache::{self, AreaUsage};
use crate::config;
use crate::fs::temporary;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Show what would be removed, and remove nothing
    #[arg(long)]
    dry_run: bool,
}

#[derive(Serialize)]
struct Document {
    cache: String,
    removed: bool,
    bytes: u64,
    parts: Vec<AreaUsage>,
}

pub(super) fn run(args: Args, shell: &Shell) -> Result<Status, Failure> {
    let folder = config::cache_dir();
    let parts = if args.dry_run {
        cache::survey(&folder)
    } else {
        temporary::remove_abandoned();
        cache::clean(&folder)?
    };
    let bytes = parts.iter().map(|part| part.bytes).sum();
    let shown_folder = paint(PLAIN, folder.display());
    if parts.is_empty() {
        shell.say(format_args!("The cache in {shown_folder} is empty"));
    } else {
        let mut table = Table::new("><");
        for part in &parts {
            table.row([units::show_rounded_size(part.bytes), part.holds.to_owned()]);
        }
        let action = if args.dry_run {
            "Would remove"
        } else {
            "Removed"
        };
        let action = paint(GOOD, action);
        let size = units::show_rounded_size(bytes);
        shell.say(format_args!("{action} {size} from {shown_folder}\n{table}"));
    }
    shell.json(Document {
        cache: folder.to_string_lossy().into_owned(),
        removed: !args.dry_run,
        bytes,
        parts,
    });
    Ok(Status::Passed)
}
