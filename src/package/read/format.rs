//! Tells from a folder's files which format it is in.

use std::path::{Path, PathBuf};

use super::{hydro, kattis, lemon, luogu, polygon};
use crate::base::diagnostic::Diagnostic;
use crate::problem;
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
pub(crate) fn detect(dir: &Path) -> Result<PackageFormat, Diagnostic> {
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
        None if luogu::has_programs(dir) => PackageFormat::Luogu { config: None },
        None => PackageFormat::Plain,
    })
}

/// Kattis and Hydro have a `problem.yaml` too, beside a folder of tests.
fn detect_by_problem_yaml(dir: &Path) -> Result<PackageFormat, Diagnostic> {
    if !dir.join("data").is_dir() && !dir.join(hydro::TEST_DATA).is_dir() {
        return Ok(PackageFormat::Native);
    }
    let metadata = Node::read(&dir.join(problem::FILE_NAME))?;
    if kattis::is_package(dir, Some(&metadata)) {
        return Ok(PackageFormat::Kattis);
    }
    if hydro::is_problem(dir, &metadata) {
        return Ok(PackageFormat::HydroProblem { metadata });
    }
    Ok(PackageFormat::Native)
}
