//! `judge.toml`: the workspace and its defaults.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Deserializer, de::Error as _};
use toml::Spanned;

use crate::base::diagnostic::Diagnostic;
use crate::base::units::{self, GIB, MIB};
use crate::base::{natural, text};
use crate::fs::archive_name;
use crate::program::LanguageOverride;
use crate::sandbox::Isolation;

pub(crate) const FILE_NAME: &str = "judge.toml";
pub(crate) const MOST_JOBS: usize = 1024;
const FORMAT: u32 = 1;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Config {
    /// The folder that holds `judge.toml`; `None` outside a workspace.
    #[serde(skip)]
    pub root: Option<PathBuf>,
    format: Option<u32>,
    #[serde(deserialize_with = "jobs")]
    pub jobs: Option<usize>,
    pub isolation: Option<Isolation>,
    pub folders: Folders,
    pub limits: DefaultLimits,
    pub cache: Cache,
    pub languages: BTreeMap<String, LanguageOverride>,
}

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Folders {
    pub problems: PathBuf,
    pub testdata: PathBuf,
    /// Where the setter's programs find headers such as `testlib.h`.
    pub include: Vec<PathBuf>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct DefaultLimits {
    #[serde(deserialize_with = "time")]
    pub time: Duration,
    #[serde(deserialize_with = "size")]
    pub memory: u64,
    #[serde(deserialize_with = "size")]
    pub output: u64,
    /// A run is killed at this multiple of its time limit.
    #[serde(deserialize_with = "margin")]
    pub margin: f64,
    /// The time limit of checkers and interactors.
    #[serde(deserialize_with = "time")]
    pub checker_time: Duration,
    /// The time limit of generators, validators and the reference solution.
    #[serde(deserialize_with = "time")]
    pub generator_time: Duration,
    /// The memory limit of all the setter's programs.
    #[serde(deserialize_with = "size")]
    pub setter_memory: u64,
}

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Cache {
    #[serde(deserialize_with = "size")]
    pub size: u64,
}

impl Default for Folders {
    fn default() -> Self {
        Self {
            problems: "problems".into(),
            testdata: "testdata".into(),
            include: Vec::new(),
        }
    }
}

impl Default for DefaultLimits {
    fn default() -> Self {
        Self {
            time: Duration::from_secs(1),
            memory: 256 * MIB,
            output: 64 * MIB,
            margin: 1.2,
            checker_time: Duration::from_secs(10),
            generator_time: Duration::from_secs(30),
            setter_memory: 2 * GIB,
        }
    }
}

impl Default for Cache {
    fn default() -> Self {
        Self { size: 2 * GIB }
    }
}

impl Config {
    /// Reads the workspace that holds the current folder, or returns the defaults if there is none.
    pub fn find() -> Result<Self, Diagnostic> {
        let here = std::env::current_dir()
            .map_err(|error| Diagnostic::io("find", Path::new("."), &error))?;
        // Relative paths keep messages short and free of this machine's names.
        let depth = here
            .ancestors()
            .position(|folder| folder.join(FILE_NAME).is_file());
        match depth {
            Some(depth) => Self::read(&std::iter::repeat_n("..", depth).collect::<PathBuf>()),
            None => Ok(Self::default()),
        }
    }

    pub fn read(root: &Path) -> Result<Self, Diagnostic> {
        let path = root.join(FILE_NAME);
        let text = text::read(&path, MIB)?;
        let mut config = Self::parse(&path.display().to_string(), &text)?;
        let Folders {
            problems,
            testdata,
            include,
        } = &mut config.folders;
        for folder in [problems, testdata].into_iter().chain(include) {
            *folder = root.join(&*folder);
        }
        config.root = Some(root.to_owned());
        Ok(config)
    }

    fn parse(name: &str, text: &str) -> Result<Self, Diagnostic> {
        #[derive(Deserialize)]
        struct Version {
            format: Spanned<u32>,
        }

        // A newer file may have keys that this release would only call unknown.
        if let Ok(Version { format }) = toml::from_str(text) {
            Diagnostic::check_format(*format.get_ref(), FORMAT)
                .map_err(|newer| locate(newer, name, text, format.span()))?;
        }
        toml::from_str(text).map_err(|error| {
            let mut mistake = explain(error.message());
            let span = error.span().unwrap_or(0..0);
            if let Some(help) = text::help_for_invisible_mistake(text, span.start) {
                mistake.help = Some(help.to_owned());
            }
            locate(mistake, name, text, span)
        })
    }

    /// Where the workspace keeps its problems and tests. A problem that is a link to some other
    /// place is listed too. Outside a workspace there are none.
    pub fn workspace_paths(&self) -> Vec<PathBuf> {
        let Some(root) = &self.root else {
            return Vec::new();
        };
        let problems = &self.folders.problems;
        let mut paths = vec![
            root.join("."),
            problems.join("."),
            self.folders.testdata.join("."),
        ];
        for entry in std::fs::read_dir(problems).into_iter().flatten().flatten() {
            if entry.file_type().is_ok_and(|kind| kind.is_symlink()) {
                paths.push(entry.path());
            }
        }
        paths
    }

    /// A sentence for each folder that `judge.toml` names for reading and that is not there.
    pub fn missing_folders(&self) -> Vec<String> {
        let Some(root) = &self.root else {
            return Vec::new();
        };
        let mut named = Vec::new();
        // A new workspace has no folder of problems yet.
        if self.folders.problems != root.join(Folders::default().problems) {
            named.push(("problems", &self.folders.problems));
        }
        for folder in &self.folders.include {
            named.push(("include", folder));
        }
        let mut sentences = Vec::new();
        for (key, folder) in named {
            if !folder.is_dir() {
                sentences.push(format!(
                    "the folder {}, which `{key}` names in {}, does not exist",
                    folder.display(),
                    root.join(FILE_NAME).display()
                ));
            }
        }
        sentences
    }

    /// The workspace's problems, in natural order.
    pub fn problem_names(&self) -> Result<Vec<String>, Diagnostic> {
        self.require_workspace()?;
        let folder = &self.folders.problems;
        let entries = match std::fs::read_dir(folder) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.map_err(|error| Diagnostic::io("read", folder, &error))?,
        };
        let mut names = Vec::new();
        for entry in entries.flatten() {
            if let Ok(name) = entry.file_name().into_string()
                && self.has_problem(&name)
            {
                names.push(name);
            }
        }
        names.sort_by(|a, b| natural::compare(a, b));
        Ok(names)
    }

    /// Whether [`Self::problem_names`] has `name`. It does not list the folder, which may be large.
    pub fn has_problem(&self, name: &str) -> bool {
        let is_plain = !name.is_empty() && !name.starts_with(['.', '_']) && !name.contains('/');
        let path = self.folders.problems.join(name);
        self.root.is_some()
            && is_plain
            && path.symlink_metadata().is_ok()
            && is_folder_or_archive(&path)
    }

    pub fn require_workspace(&self) -> Result<&Path, Diagnostic> {
        self.root.as_deref().ok_or_else(|| {
            Diagnostic::new(format!(
                "there is no {FILE_NAME} in this folder or above it"
            ))
            .help("run `judge init` to make a workspace, or give the path of a problem")
        })
    }
}

/// Returns `JUDGE_CACHE_DIR`, or else a folder in the user's cache folder.
pub(crate) fn cache_dir() -> PathBuf {
    let folder = if let Some(folder) = path_variable("JUDGE_CACHE_DIR") {
        folder
    } else if let Some(cache) = path_variable("XDG_CACHE_HOME") {
        cache.join("gridjudge")
    } else if let Some(home) = std::env::home_dir() {
        home.join(".cache/gridjudge")
    } else {
        PathBuf::from(".gridjudge-cache")
    };
    std::path::absolute(&folder).unwrap_or(folder)
}

/// An empty variable counts as unset.
fn path_variable(name: &str) -> Option<PathBuf> {
    let value = std::env::var_os(name).filter(|value| !value.is_empty())?;
    Some(PathBuf::from(value))
}

fn is_folder_or_archive(path: &Path) -> bool {
    path.is_dir() || archive_name::has_ending(path)
}

fn locate(mistake: Diagnostic, file: &str, text: &str, span: Range<usize>) -> Diagnostic {
    mistake.at(file, text.as_bytes(), span.start, span.len())
}

/// Rewords a message of the TOML parser, and adds a suggested fix.
fn explain(message: &str) -> Diagnostic {
    let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    match quoted.split_first() {
        Some((word, known)) if message.starts_with("unknown field") => {
            Diagnostic::new(format!("unknown key `{word}`")).suggest(word, known)
        }
        Some((word, known)) if message.starts_with("unknown variant") => {
            Diagnostic::new(format!("unknown choice `{word}`")).suggest(word, known)
        }
        _ if message.contains("duplicate") => Diagnostic::new(message).help("keep one of them"),
        _ if message.starts_with("invalid type: string") => {
            Diagnostic::new(message).help("write it without quotes")
        }
        // The judge's own messages already end in a suggested fix.
        _ if message.contains(';') => Diagnostic::new(message),
        _ => Diagnostic::new(message)
            .help("write `key = value`, with text, times and sizes in quotes: time = \"1s\""),
    }
}

fn time<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
    units::parse_time(&String::deserialize(deserializer)?).map_err(D::Error::custom)
}

fn size<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    units::parse_size(&String::deserialize(deserializer)?).map_err(D::Error::custom)
}

fn margin<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    let margin = f64::deserialize(deserializer)?;
    if !(1.0..=10.0).contains(&margin) {
        return Err(D::Error::custom(
            "the margin is out of range; use 1.0 to 10.0",
        ));
    }
    Ok(margin)
}

fn jobs<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<usize>, D::Error> {
    let number = i64::deserialize(deserializer)?;
    let jobs = parse_jobs(&number.to_string()).map_err(D::Error::custom)?;
    Ok(Some(jobs))
}

pub(crate) fn parse_jobs(text: &str) -> Result<usize, String> {
    match text.parse() {
        Ok(jobs @ 1..=MOST_JOBS) => Ok(jobs),
        _ => Err(format!(
            "`{text}` is not a number of jobs; use 1 to {MOST_JOBS}"
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn error_of(text: &str) -> String {
        Config::parse("judge.toml", text).unwrap_err().to_string()
    }

    #[test]
    fn values_replace_only_their_own_defaults() {
        let config = Config::parse("judge.toml", "jobs = 3\n[limits]\ntime = \"500ms\"\n").unwrap();
        assert_eq!(config.jobs, Some(3));
        assert_eq!(config.limits.time, Duration::from_millis(500));
        assert_eq!(config.limits.memory, 256 * MIB);
    }

    #[test]
    fn mistakes_get_a_location_and_a_suggested_fix() {
        assert_eq!(
            error_of("[limits]\ntme = \"1s\""),
            "judge.toml:2:1: unknown key `tme` (did you mean `time`?)"
        );
        assert!(
            error_of("[limits]\ntime = \"fast\"")
                .starts_with("judge.toml:2:8: `fast` is not a time")
        );
        assert!(error_of("[limits]\ntime = 1s").contains("in quotes"));
        assert!(error_of("jobs\u{A0}= 1").contains("no-break"));
        assert!(error_of("jobs = 0").contains("use 1 to"));
        assert!(error_of("format = 2\nnovelty = 1").contains("too new"));
    }
}
