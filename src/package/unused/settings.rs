//! Finds settings that are not read, and knows the judges that they are for.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::{Contents, Scope};
use crate::package::folder;
use crate::package::read::lemon;

/// How much of a file is searched for its [`OtherJudge::content`].
const HEAD_BYTES: u64 = 64 << 10;

/// The settings of a judge whose format is not read.
struct OtherJudge {
    name: &'static str,
    /// In lower case. A name that starts with `.` is an extension.
    file: &'static str,
    /// Where the file's name is a common one, the file must also hold this.
    content: &'static str,
    not_applied: &'static str,
}

const OTHER_JUDGES: [OtherJudge; 7] = [
    OtherJudge {
        name: "UOJ",
        file: "problem.conf",
        content: "",
        not_applied: "limits, checker, subtasks and points",
    },
    OtherJudge {
        name: "DMOJ",
        file: "init.yml",
        content: "",
        not_applied: "points, batches, checker and interactor",
    },
    OtherJudge {
        name: "SYZOJ",
        file: "data.yml",
        content: "",
        not_applied: "subtasks, points and special judge",
    },
    OtherJudge {
        name: "QDUOJ",
        file: "info",
        content: "\"test_cases\"",
        not_applied: "list of tests and choice of a special judge",
    },
    OtherJudge {
        name: "QDUOJ",
        file: "problem.json",
        content: "\"display_id\"",
        not_applied: "limits, points and special judge",
    },
    OtherJudge {
        name: "CMS",
        file: "task.yaml",
        content: "",
        not_applied: "limits, file names and points, and the subtasks in gen/GEN,",
    },
    OtherJudge {
        name: "FPS (HUSTOJ)",
        file: ".xml",
        content: "<fps",
        not_applied: "tests, limits and special judge",
    },
];

/// A file with one of these stems and one of these extensions holds settings.
const SETTINGS_STEMS: [&str; 13] = [
    "conf",
    "config",
    "data",
    "domjudge-problem",
    "init",
    "limits",
    "problem",
    "settings",
    "subtask",
    "subtasks",
    "task",
    "test_group",
    "testdata",
];
const SETTINGS_EXTENSIONS: [&str; 8] = ["cfg", "conf", "ini", "json", "toml", "xml", "yaml", "yml"];
/// These hold settings as plain text.
const SETTINGS_TEXTS: [&str; 6] = [
    "config",
    "limits",
    "points",
    "scores",
    "subtasks",
    "timelimit",
];

/// The folders in which packages keep their tests, and the files that describe such packages.
const TEST_FOLDERS: [&str; 4] = ["data", "tests", "testdata", "testcase"];
const DESCRIPTORS: [&str; 3] = ["problem.yaml", "problem.xml", "problem.json"];

pub(super) fn warnings(contents: &Contents<'_>) -> Vec<String> {
    let mut warnings = Vec::new();
    let mut unknown = Vec::new();
    for path in contents.unused() {
        if contents
            .scope
            .reads_settings(contents.dir, contents.relative(path))
        {
            continue;
        }
        if let Some(sentence) = other_judge(path) {
            warnings.push(sentence);
        } else if looks_like_settings(path) {
            unknown.push(path);
        }
    }
    // A walk leaves out hidden files.
    let time_limit = contents.dir.join(".timelimit");
    if matches!(contents.scope, Scope::Plain) && time_limit.is_file() {
        unknown.push(&time_limit);
    }
    warnings.sort();
    warnings.extend(contents.warning("these settings are not read", &unknown));
    warnings
}

/// A sentence about the file, if it holds the settings of a judge whose format is not read.
pub(crate) fn other_judge(path: &Path) -> Option<String> {
    let name = folder::name(path).to_lowercase();
    let judge = OTHER_JUDGES.iter().find(|judge| {
        let has_extension = judge.file.starts_with('.') && name.ends_with(judge.file);
        (name == judge.file || has_extension) && head_contains(path, judge.content)
    })?;
    Some(format!(
        "{} is for {} and is not read, so its {} are not applied",
        path.display(),
        judge.name,
        judge.not_applied
    ))
}

fn head_contains(path: &Path, text: &str) -> bool {
    let mut head = Vec::new();
    let read = File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head));
    read.is_ok() && memchr::memmem::find(&head, text.as_bytes()).is_some()
}

fn looks_like_settings(path: &Path) -> bool {
    let name = folder::name(path).to_lowercase();
    // Notepad adds `.txt` to a name without showing it.
    let name = name.strip_suffix(".txt").unwrap_or(&name);
    match name.rsplit_once('.') {
        Some((_, "cdf")) => true,
        Some((stem, extension)) => {
            SETTINGS_STEMS.contains(&stem) && SETTINGS_EXTENSIONS.contains(&extension)
        }
        None => SETTINGS_TEXTS.contains(&name),
    }
}

/// The file that describes the package whose tests the folder `dir` holds, or a part of them.
pub(crate) fn enclosing_package(dir: &Path) -> Option<PathBuf> {
    let real = dir.canonicalize().ok()?;
    let mut package = dir.to_owned();
    for part in real.ancestors().take(3) {
        package = folder::parent(&package);
        if !TEST_FOLDERS.contains(&folder::name(part).to_lowercase().as_str()) {
            continue;
        }
        let mut descriptors = DESCRIPTORS.iter().map(|name| package.join(name));
        let contest_file = lemon::contest_file(&package).ok().flatten();
        if let Some(file) = descriptors.find(|file| file.is_file()).or(contest_file) {
            return Some(file);
        }
    }
    None
}
