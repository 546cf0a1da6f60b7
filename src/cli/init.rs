//! `judge init`.

use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};
use serde::Serialize;

use super::{Shell, Status};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::printable;
use crate::base::units::counted;
use crate::config;
use crate::fs::atomic;
use crate::fs::tree::FileTree;

static PROBLEMS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/problems");
/// It lists the bundled problems.
const ROUND: &str = include_str!("template/round.yaml");
const ROUND_FILE: &str = "round.yaml";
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

#[derive(Serialize)]
struct Document {
    workspace: String,
    added: Vec<String>,
    kept: Vec<String>,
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
    let mut added = Vec::new();
    let mut kept = Vec::new();
    let bundled = if empty {
        Vec::new()
    } else {
        PROBLEMS.dirs().collect()
    };
    for problem in bundled {
        let name = problem.path().display().to_string();
        let target = folders.problems.join(problem.path());
        if target.exists() {
            kept.push(name);
        } else {
            let mut files = FileTree::default();
            add_files(problem, problem.path(), &mut files);
            files.write_folder(&target)?;
            added.push(name);
        }
    }
    let round = dir.join(ROUND_FILE);
    if !empty && !round.exists() {
        atomic::write(&round, ROUND.as_bytes())
            .map_err(|error| Diagnostic::io("write", &round, &error))?;
    }
    let shown = printable::shell_word(&printable::line(dir.as_os_str().as_encoded_bytes()));
    shell.say(format_args!(
        "{shown} is a workspace; added {}",
        counted(added.len(), "problem")
    ));
    if !kept.is_empty() {
        shell.say(format_args!("not changed: {}", kept.join(", ")));
    }
    let enter = if dir == Path::new(".") {
        String::new()
    } else {
        format!("cd {shown} && ")
    };
    let command = if empty {
        "new NAME"
    } else {
        "validate nine-grid"
    };
    shell.say(format_args!("next: {enter}judge {command}"));
    shell.json(Document {
        workspace: dir.display().to_string(),
        added,
        kept,
    });
    Ok(Status::Passed)
}

/// Adds the files below `folder`, named from `root`.
fn add_files(folder: &Dir<'_>, root: &Path, files: &mut FileTree) {
    for file in folder.files() {
        let name = file.path().strip_prefix(root).unwrap_or(file.path());
        files.add(name.to_string_lossy(), file.contents());
    }
    for inner in folder.dirs() {
        add_files(inner, root, files);
    }
}
