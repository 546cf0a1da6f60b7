//! `judge.toml`: the workspace and its defaults.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Deserializer, de::Error as _};
use toml::Spanned;

use crate::base::diagnostic::Diagnostic;
use crate::base::units::{self, GIB, MIB};
use crate::base::{natural, text};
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
    /// For checkers and interactors.
    #[serde(deserialize_with = "time")]
    pub checker_time: Duration,
    /// For generators, validators and the reference solution.
    #[serde(deserialize_with = "time")]
    pub generator_time: Duration,
    /// For all the setter's programs.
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
    /// The workspace round the current folder, or the defaults where there is none.
    pub fn find() -> Result<Self, Diagnostic> {
        let here = std::env::current_dir()
            .map_err(|error| Diagnostic::io("find", Path::new("."), &error))?;
        // Relative paths keep messages short and free of this machine's names.
        let depth = here
            .ancestors()
            .position(|folder| folder.join(FILE_NAME).is_file());
        depth.map_or_else(
            || Ok(Self::default()),
            |depth| Self::read(&PathBuf::from_iter(vec![".."; depth])),
        )
    }

    pub fn read(root: &Path) -> Result<Self, Diagnostic> {
        let path = root.join(FILE_NAME);
        let mut config = Self::parse(&path.display().to_string(), &text::read(&path, MIB)?)?;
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
        let place = |diagnostic: Diagnostic, span: std::ops::Range<usize>| {
            diagnostic.at(name, text.as_bytes(), span.start, span.len())
        };
        // A newer file may have keys that this release would only call unknown.
        if let Ok(Version { format }) = toml::from_str(text) {
            Diagnostic::check_format(*format.get_ref(), FORMAT)
                .map_err(|newer| place(newer, format.span()))?;
        }
        toml::from_str(text).map_err(|error| {
            let (mistake, span) = (explain(error.message()), error.span().unwrap_or(0..0));
            let help = text::help_for_invisible_mistake(text, span.start)
                .map(str::to_owned)
                .or(mistake.help);
            place(Diagnostic { help, ..mistake }, span)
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

    /// The workspace's problems, in natural order.
    pub fn problem_names(&self) -> Result<Vec<String>, Diagnostic> {
        self.require_workspace()?;
        let folder = &self.folders.problems;
        let entries = match std::fs::read_dir(folder) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.map_err(|error| Diagnostic::io("read", folder, &error))?,
        };
        let is_problem = |path: &Path| {
            path.is_dir()
                || path
                    .extension()
                    .is_some_and(|end| end.eq_ignore_ascii_case("zip"))
        };
        let mut names: Vec<String> = entries
            .flatten()
            .filter(|entry| is_problem(&entry.path()))
            .filter_map(|entry| entry.file_name().into_string().ok())
            .filter(|name| !name.starts_with(['.', '_']))
            .collect();
        names.sort_by(|a, b| natural::compare(a, b));
        Ok(names)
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

/// `JUDGE_CACHE_DIR`, or the user's cache folder.
pub(crate) fn cache_dir() -> PathBuf {
    let variable = |name| {
        std::env::var_os(name)
            .filter(|value| !value.is_empty())
            .map(PathBuf::from)
    };
    let folder = variable("JUDGE_CACHE_DIR")
        .or_else(|| variable("XDG_CACHE_HOME").map(|cache| cache.join("gridjudge")))
        .or_else(|| std::env::home_dir().map(|home| home.join(".cache/gridjudge")))
        .unwrap_or_else(|| PathBuf::from(".gridjudge-cache"));
    std::path::absolute(&folder).unwrap_or(folder)
}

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
    let refusal = || D::Error::custom("the margin is out of range; use 1.0 to 10.0");
    (1.0..=10.0)
        .contains(&margin)
        .then_some(margin)
        .ok_or_else(refusal)
}

fn jobs<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<usize>, D::Error> {
    parse_jobs(&i64::deserialize(deserializer)?.to_string())
        .map(Some)
        .map_err(D::Error::custom)
}

pub(crate) fn parse_jobs(text: &str) -> Result<usize, String> {
    let jobs = text
        .parse()
        .ok()
        .filter(|jobs| (1..=MOST_JOBS).contains(jobs));
    jobs.ok_or_else(|| format!("`{text}` is not a number of jobs; use 1 to {MOST_JOBS}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn complaint(text: &str) -> String {
        Config::parse("judge.toml", text).unwrap_err().to_string()
    }

    #[test]
    fn values_replace_only_their_own_defaults() {
        let config = Config::parse("judge.toml", "jobs = 3\n[limits]\ntime = \"500ms\"\n").unwrap();
        assert_eq!(
            (config.jobs, config.limits.time, config.limits.memory),
            (Some(3), Duration::from_millis(500), 256 * MIB)
        );
    }

    #[test]
    fn mistakes_are_placed_and_cured() {
        assert_eq!(
            complaint("[limits]\ntme = \"1s\""),
            "judge.toml:2:1: unknown key `tme` (did you mean `time`?)"
        );
        assert!(
            complaint("[limits]\ntime = \"fast\"")
                .starts_with("judge.toml:2:8: `fast` is not a time")
        );
        assert!(complaint("[limits]\ntime = 1s").contains("in quotes"));
        assert!(complaint("jobs\u{A0}= 1").contains("no-break"));
        assert!(complaint("jobs = 0").contains("use 1 to"));
        assert!(complaint("format = 2\nnovelty = 1").contains("newer"));
    }
}
