//! `judge init`.

use std::path::{Path, PathBuf};

use include_dir::{Dir, DirEntry, include_dir};
use serde_json::json;

use super::{Shell, Status};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::printable;
use crate::base::units::counted;
use crate::config;
use crate::fs::atomic;

static PROBLEMS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/problems");
const SETTINGS: &str = include_str!("../../judge.toml");

#[derive(clap::Args)]
pub(super) struct Args {
    /// The workspace's folder
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Leave out the bundled problems
    #[arg(long)]
    empty: bool,
}

/// Nothing that is there is replaced, so this also completes a workspace.
pub(super) fn run(Args { dir, empty }: Args, shell: &Shell) -> Result<Status, Failure> {
    let settings = dir.join(config::FILE_NAME);
    if !settings.exists() {
        atomic::write(&settings, SETTINGS.as_bytes())
            .map_err(|error| Diagnostic::io("write", &settings, &error))?;
    }
    let folders = config::Config::read(&dir)?.folders;
    for folder in [&folders.problems, &folders.testdata] {
        std::fs::create_dir_all(folder)
            .map_err(|error| Diagnostic::io("create", folder, &error))?;
    }
    let (mut added, mut kept) = (Vec::new(), Vec::new());
    for problem in PROBLEMS.dirs().filter(|_| !empty) {
        let (name, target) = (
            problem.path().display().to_string(),
            folders.problems.join(problem.path()),
        );
        if target.exists() {
            kept.push(name);
        } else {
            atomic::create_folder(&target, &files(problem, problem.path()))
                .map_err(|error| Diagnostic::io("write", &target, &error))?;
            added.push(name);
        }
    }
    let shown = printable::shell_word(&printable::line(dir.as_os_str().as_encoded_bytes()));
    shell.say(format_args!(
        "{shown} is a workspace; added {}",
        counted(added.len(), "problem")
    ));
    if !kept.is_empty() {
        shell.say(format_args!("left as they were: {}", kept.join(", ")));
    }
    let enter = if dir == Path::new(".") {
        String::new()
    } else {
        format!("cd {shown} && ")
    };
    shell.say(format_args!(
        "next: {enter}judge {}",
        if empty {
            "new NAME"
        } else {
            "validate nine-grid"
        }
    ));
    shell.json(json!({"workspace": dir.display().to_string(), "added": added, "kept": kept}));
    Ok(Status::Passed)
}

fn files<'a>(folder: &'a Dir<'a>, root: &Path) -> Vec<(&'a Path, &'a [u8])> {
    let below = |entry: &'a DirEntry<'a>| match entry {
        DirEntry::Dir(folder) => files(folder, root),
        DirEntry::File(file) => vec![(
            file.path().strip_prefix(root).unwrap_or(file.path()),
            file.contents(),
        )],
    };
    folder.entries().iter().flat_map(below).collect()
}
