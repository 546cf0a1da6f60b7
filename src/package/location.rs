//! Works out which file or folder a command's argument names.

use std::path::{Path, PathBuf};

use super::read::format::{self, PackageFormat};
use super::read::{hydro, lemon, luogu, polygon};
use super::round::Round;
use super::{archive, folder};
use crate::base::diagnostic::Diagnostic;
use crate::config::Config;
use crate::problem::{self, TaskOverrides};

/// The path of one of these files stands for the folder that holds it.
const SETTINGS_FILES: [&str; 4] = [
    problem::FILE_NAME,
    polygon::DESCRIPTOR,
    hydro::CONFIG,
    luogu::CONFIG,
];

/// Where a problem is kept.
pub(super) struct ProblemLocation {
    pub path: PathBuf,
    /// The problem's name in the Lemon contest at `path`.
    pub task: Option<String>,
}

/// The round that `argument` names, if it is a YAML file and not some problem's settings.
pub(crate) fn round_at(config: &Config, argument: &Path) -> Result<Option<Round>, Diagnostic> {
    if !is_round(argument) {
        return Ok(None);
    }
    Round::read(config, argument).map(Some)
}

fn is_round(argument: &Path) -> bool {
    folder::has_extension(argument, &["yaml", "yml"])
        && !SETTINGS_FILES.contains(&folder::name(argument).as_str())
        && argument.is_file()
}

/// The arguments that stand for a round's problems, with their labels, or else `argument` itself.
pub(super) fn expand_round(
    config: &Config,
    argument: &Path,
) -> Result<Vec<(PathBuf, Option<String>)>, Diagnostic> {
    let Some(round) = round_at(config, argument)? else {
        return Ok(vec![(argument.to_owned(), None)]);
    };
    Ok(round
        .problems
        .into_iter()
        .map(|problem| (problem.argument, Some(problem.label)))
        .collect())
}

/// What to hide from sandboxed programs for the problem that `argument` names. An archive is
/// unpacked in the temporary folder, which is always hidden. An argument that names nothing is
/// reported later, when the problem is opened.
pub(crate) fn secret_paths(config: &Config, argument: &Path) -> Vec<PathBuf> {
    let arguments = expand_round(config, argument).unwrap_or_default();
    arguments
        .iter()
        .flat_map(|(argument, _)| paths_of_problem(config, argument))
        .collect()
}

fn paths_of_problem(config: &Config, argument: &Path) -> Vec<PathBuf> {
    let Ok(ProblemLocation { path, .. }) = locate(config, argument) else {
        return Vec::new();
    };
    let lemon_data = lemon::data_folder(&path);
    let kattis_package = kattis_package_around(&path);
    let mut paths = vec![path];
    paths.extend(lemon_data);
    paths.extend(kattis_package);
    paths
}

/// The Kattis package whose folder `data` is at `path`, if it is that.
pub(super) fn kattis_package_around(path: &Path) -> Option<PathBuf> {
    let is_data = path.is_dir() && path.canonicalize().ok()?.ends_with("data");
    let package = folder::parent(path);
    if !is_data || !package.join(problem::FILE_NAME).is_file() {
        return None;
    }
    let format = format::detect(&package, &TaskOverrides::default()).ok()?;
    matches!(format, PackageFormat::Kattis).then_some(package)
}

pub(super) fn locate(config: &Config, argument: &Path) -> Result<ProblemLocation, Diagnostic> {
    if let Some(name) = argument.to_str().map(|text| text.trim_end_matches('/'))
        && config.has_problem(name)
    {
        return Ok(ProblemLocation {
            path: config.folders.problems.join(name),
            task: None,
        });
    }
    if is_round(argument) {
        let message = format!("{} is not a problem", argument.display());
        let help =
            "if it is a round, name one of its problems; a problem's own file is problem.yaml";
        return Err(Diagnostic::new(message).help(help));
    }
    let name = folder::name(argument);
    let parent = Path::new(".").join(argument.parent().unwrap_or(argument));
    if argument.exists() {
        let path = if SETTINGS_FILES.contains(&name.as_str()) {
            parent
        } else {
            argument.to_owned()
        };
        return Ok(ProblemLocation { path, task: None });
    }
    if archive::is_archive(&parent) || lemon::contest_file(&parent)?.is_some() {
        return Ok(ProblemLocation {
            path: parent,
            task: Some(name),
        });
    }
    let shown = argument.display().to_string();
    let missing = Diagnostic::new(format!("there is no problem `{shown}`"));
    if config.root.is_none() {
        let help = "give the path of a problem, or work in a folder made by `judge init`";
        return Err(missing.help(help));
    }
    if !config.folders.problems.is_dir()
        && let Some(missing_folder) = config.missing_folders().into_iter().next()
    {
        return Err(missing.help(missing_folder));
    }
    Err(missing
        .help("create one with `judge new NAME`")
        .suggest(&shown, &config.problem_names()?))
}
