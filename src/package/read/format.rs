//! Tells from a folder's files which format it is in.

use std::path::{Path, PathBuf};

use super::{hydro, kattis, lemon, luogu, polygon};
use crate::base::diagnostic::Diagnostic;
use crate::problem::{self, TaskOverrides};
use crate::yaml::Node;

/// Each format holds what had to be read to recognise it.
pub(crate) enum PackageFormat {
    /// This judge's own `problem.yaml`.
    Native,
    Kattis,
    Polygon,
    /// Hydro's `problem.yaml`, with `testdata/` beside it.
    HydroProblem {
        metadata: Node,
    },
    HydroTestData {
        config: Node,
    },
    Luogu {
        config: Option<Node>,
    },
    Lemon {
        contest_file: PathBuf,
    },
    Plain,
}

/// The order matters, since several formats use the same file names. `dir` may also be the file of
/// a Lemon contest.
pub(crate) fn detect(dir: &Path, overrides: &TaskOverrides) -> Result<PackageFormat, Diagnostic> {
    if dir.join(problem::FILE_NAME).is_file() {
        return detect_by_problem_yaml(dir);
    }
    if let Some(contest_file) = lemon::contest_file(dir)? {
        return Ok(PackageFormat::Lemon { contest_file });
    }
    if kattis::is_package(dir, None) {
        return Ok(PackageFormat::Kattis);
    }
    if polygon::is_package(dir) {
        return Ok(PackageFormat::Polygon);
    }
    Ok(match hydro::read_config(dir)? {
        Some(config) if luogu::is_config(&config) => PackageFormat::Luogu {
            config: Some(config),
        },
        Some(config) => PackageFormat::HydroTestData { config },
        None if luogu::has_programs(dir) && !replaces_luogu_programs(dir, overrides) => {
            PackageFormat::Luogu { config: None }
        }
        None => PackageFormat::Plain,
    })
}

/// With a program from the command line, a `checker.cpp` no longer says how the tests are judged.
fn replaces_luogu_programs(dir: &Path, overrides: &TaskOverrides) -> bool {
    let has_program = overrides.checker.is_some() || overrides.interactor.is_some();
    has_program && !dir.join(luogu::LIBRARY).exists()
}

/// Kattis and Hydro have a `problem.yaml` too.
fn detect_by_problem_yaml(dir: &Path) -> Result<PackageFormat, Diagnostic> {
    let metadata = Node::read(&dir.join(problem::FILE_NAME))?;
    let is_hydro = hydro::is_problem(dir, &metadata);
    if kattis::is_package(dir, Some(&metadata)) && (dir.join("data").is_dir() || !is_hydro) {
        return Ok(PackageFormat::Kattis);
    }
    if is_hydro {
        return Ok(PackageFormat::HydroProblem { metadata });
    }
    Ok(PackageFormat::Native)
}
