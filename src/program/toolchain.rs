//! Finds a language's compiler and interpreter, behind any shim, and the folders that they need.

use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use serde::{Deserialize, Serialize};

use super::language::Language;
use super::template::Words;
use crate::base::printable;
use crate::cache::key_text::KeyText;
use crate::cache::{Area, key};
use crate::fs::atomic;
use crate::sandbox::is_system_path;

const FORMAT: u32 = 1;
const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";
/// Under an installation's top folder, only these are readable: the top may be `~/.local`, or the home folder.
const INSTALLED: [&str; 5] = ["bin", "lib", "lib64", "libexec", "include"];
/// What version managers choose by.
const CHOOSING_VARIABLES: [&str; 5] = [
    "RUSTUP_TOOLCHAIN",
    "RUSTUP_HOME",
    "PYENV_VERSION",
    "PYENV_ROOT",
    "GOROOT",
];
const CHOOSING_FILES: [&str; 4] = [
    ".rustup/settings.toml",
    ".pyenv/version",
    ".tool-versions",
    ".config/mise/config.toml",
];

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Toolchain {
    pub version: String,
    /// The compiler, the interpreter and what they need, as far as the language has them.
    pub(super) tools: Vec<Tool>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Tool {
    /// As the language's table has it.
    pub word: String,
    /// Some programs act by the name that they are called by.
    pub called: PathBuf,
    pub real: PathBuf,
    pub stamp: String,
}

/// Everything that decides what a language's tools say when they are asked about themselves.
struct ToolchainKey<'a> {
    tools_on_path: &'a [Tool],
    locate: &'a Words,
    version: &'a Words,
    version_manager_state: Vec<String>,
}

impl<'a> ToolchainKey<'a> {
    fn new(language: &'a Language, tools_on_path: &'a [Tool]) -> Self {
        let Language {
            locate,
            version,
            // These name the tools, which are hashed.
            compile: _,
            run: _,
            needs: _,
            // The tools are asked without these.
            name: _,
            extensions: _,
            time_factor: _,
            flags: _,
            compile_time: _,
            headroom: _,
            forks: _,
            utf8: _,
            env: _,
            readable: _,
            out_of_memory: _,
            sample: _,
            warm_up: _,
            install: _,
        } = language;
        Self {
            tools_on_path,
            locate,
            version,
            version_manager_state: version_manager_state(),
        }
    }

    fn digest(&self) -> String {
        let Self {
            tools_on_path,
            locate,
            version,
            version_manager_state,
        } = self;
        key::digest(&[
            &FORMAT.key_text(),
            &tools_on_path.key_text(),
            &locate.key_text(),
            &version.key_text(),
            &version_manager_state.key_text(),
        ])
    }
}

fn version_manager_state() -> Vec<String> {
    let mut state = Vec::new();
    for name in CHOOSING_VARIABLES {
        if let Some(value) = std::env::var_os(name) {
            state.push(format!(
                "{name}={}",
                value.as_encoded_bytes().escape_ascii()
            ));
        }
    }
    let home = std::env::home_dir().unwrap_or_default();
    for name in CHOOSING_FILES {
        state.push(stamp(&home.join(name)));
    }
    state
}

impl Toolchain {
    /// The error says what is missing and how to get it. Asking the tools is slow, so their answers are kept.
    pub(super) fn find(language: &Language, cache_dir: &Path) -> Result<Self, String> {
        Self::look(language, cache_dir, true)
    }

    /// Asks the tools again, in case a version manager has changed its mind unnoticed.
    pub fn find_afresh(language: &Language, cache_dir: &Path) -> Result<Self, String> {
        Self::look(language, cache_dir, false)
    }

    fn look(language: &Language, cache_dir: &Path, trusts_kept: bool) -> Result<Self, String> {
        let missing = |what: String| match &language.install {
            Some(cure) => format!("{what}; {cure}"),
            None => format!(
                "{what}; install it, or correct [languages.{}] in judge.toml",
                language.name
            ),
        };
        let needs = language.needs.iter().map(String::as_str);
        let words = language
            .compile
            .tool()
            .into_iter()
            .chain(language.run.tool())
            .chain(needs);
        let find = |word| {
            Tool::on_path(word)
                .ok_or_else(|| missing(format!("`{}` was not found", first_name(word))))
        };
        let found = words.map(find).collect::<Result<Vec<_>, _>>()?;
        if found.is_empty() {
            return Ok(Self {
                version: "ready to run".to_owned(),
                tools: found,
            });
        }
        let key = ToolchainKey::new(language, &found).digest();
        let path = Area::Toolchains.path(cache_dir).join(key + ".json");
        let kept = std::fs::read(&path)
            .ok()
            .and_then(|bytes| serde_json::from_slice::<Self>(&bytes).ok());
        if let Some(kept) = kept.filter(|kept| {
            trusts_kept
                && kept
                    .tools
                    .iter()
                    .all(|tool| stamp(&tool.real) == tool.stamp)
        }) {
            return Ok(kept);
        }
        let toolchain = Self::ask(language, found).map_err(missing)?;
        // Where the cache cannot be written, the first build says so.
        let _ = serde_json::to_vec(&toolchain).map(|bytes| atomic::write(&path, &bytes));
        Ok(toolchain)
    }

    fn ask(language: &Language, mut tools: Vec<Tool>) -> Result<Self, String> {
        let located = tools[0].located(&language.locate);
        let is_unusable = located.is_none() && !language.locate.is_empty();
        tools[0] = located.unwrap_or_else(|| tools[0].clone());
        let version = tools[0].answer(&language.version);
        if let (true, Err(why)) = (is_unusable, &version) {
            return Err(format!(
                "{} does not work: {why}",
                tools[0].called.display()
            ));
        }
        // The interpreter must be the one that belongs to the compiler.
        if language.compile.tool().is_some() && language.run.tool().is_some() {
            let (first, second) = (&tools[0], &tools[1]);
            let same = (first.word == second.word).then(|| first.clone());
            let beside = || {
                Tool::at(
                    &second.word,
                    first.real.with_file_name(first_name(&second.word)),
                )
            };
            tools[1] = same
                .or_else(beside)
                .or_else(|| second.located(&language.locate))
                .unwrap_or_else(|| second.clone());
        }
        Ok(Self {
            version: version.unwrap_or_else(|_| first_name(&tools[0].word).to_owned()),
            tools,
        })
    }

    pub fn path(&self) -> Option<&Path> {
        self.tools.first().map(|tool| tool.real.as_path())
    }

    pub(super) fn tool(&self, word: &str) -> Option<&Tool> {
        self.tools.iter().find(|tool| tool.word == word)
    }

    /// The value of `PATH` in the sandbox.
    pub(super) fn search_path(&self) -> String {
        let folders = self
            .tools
            .iter()
            .filter_map(|tool| tool.called.parent())
            .filter(|folder| !is_system_path(folder));
        folders
            .map(|folder| format!("{}:", folder.display()))
            .collect::<String>()
            + SYSTEM_PATH
    }

    /// What must be readable, beside the system's software, for the tools to work.
    pub(super) fn readable(&self, language: &Language) -> Vec<PathBuf> {
        let (absolute, relative): (Vec<_>, Vec<_>) = language
            .readable
            .iter()
            .partition(|path| path.starts_with('/'));
        let mut paths: Vec<PathBuf> = absolute
            .into_iter()
            .flat_map(|path| matching(Path::new(path)))
            .collect();
        let targets = format!("{}-*", std::env::consts::ARCH);
        let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
        for tool in &self.tools {
            paths.extend([tool.called.clone(), tool.real.clone()]);
            let top = tool
                .real
                .parent()
                .filter(|folder| folder.ends_with("bin"))
                .and_then(Path::parent);
            if let Some(top) =
                top.filter(|top| !is_system_path(&tool.real) && home.as_deref() != Some(top))
            {
                let parts = INSTALLED
                    .into_iter()
                    .chain([targets.as_str()])
                    .chain(relative.iter().map(|part| part.as_str()));
                paths.extend(parts.flat_map(|part| matching(&top.join(part))));
            }
        }
        paths.sort();
        paths.dedup();
        paths
    }
}

impl Tool {
    fn at(word: &str, called: PathBuf) -> Option<Self> {
        let real = called.canonicalize().ok()?;
        let is_program = real
            .metadata()
            .is_ok_and(|about| about.is_file() && about.permissions().mode() & 0o111 != 0);
        // A compiler cache would want to write outside the sandbox, and the real compiler is further along the path.
        (is_program && !real.ends_with("ccache")).then(|| Self {
            word: word.to_owned(),
            stamp: stamp(&real),
            called,
            real,
        })
    }

    fn on_path(word: &str) -> Option<Self> {
        let search = std::env::var_os("PATH").unwrap_or_else(|| SYSTEM_PATH.into());
        word.split('|').find_map(|name| {
            if name.contains('/') {
                return Self::at(word, std::path::absolute(name).ok()?);
            }
            // A relative entry could find a program among the submissions.
            let mut folders = std::env::split_paths(&search).filter(|folder| folder.is_absolute());
            folders.find_map(|folder| Self::at(word, folder.join(name)))
        })
    }

    /// Asks a possible shim for the real program, or for the top folder of its installation.
    fn located(&self, question: &[String]) -> Option<Self> {
        let answer = PathBuf::from(
            self.answer(Some(question).filter(|words| !words.is_empty())?)
                .ok()?,
        );
        let path = if answer.is_dir() {
            answer.join("bin").join(self.called.file_name()?)
        } else {
            answer
        };
        Self::at(&self.word, path.canonicalize().ok()?)
    }

    /// The first line that it prints. It runs in `/`, where no submission's settings file can steer a shim.
    fn answer(&self, question: &[String]) -> Result<String, String> {
        let mut command = std::process::Command::new(&self.called);
        command
            .args(question)
            .current_dir("/")
            .env("RUSTUP_AUTO_INSTALL", "0")
            .stdin(Stdio::null());
        let output = command.output().map_err(|error| error.to_string())?;
        let said = if output.stdout.trim_ascii().is_empty() {
            output.stderr
        } else {
            output.stdout
        };
        let line = printable::head(
            said.trim_ascii()
                .split(|byte| *byte == b'\n')
                .next()
                .unwrap_or_default(),
            4096,
        );
        if output.status.success() && !line.is_empty() {
            Ok(line)
        } else {
            Err(line)
        }
    }
}

fn first_name(word: &str) -> &str {
    word.split('|').next().unwrap_or(word)
}

fn stamp(path: &Path) -> String {
    path.metadata()
        .map(|about| format!("{} {}.{}", about.len(), about.mtime(), about.mtime_nsec()))
        .unwrap_or_default()
}

/// The paths that exist and match `pattern`, which may end in `*`.
fn matching(pattern: &Path) -> Vec<PathBuf> {
    let start = pattern
        .file_name()
        .and_then(|name| name.to_str()?.strip_suffix('*'));
    let candidates = match (start, pattern.parent()) {
        (Some(start), Some(folder)) => {
            let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
            entries
                .filter(|entry| entry.file_name().to_string_lossy().starts_with(start))
                .map(|entry| entry.path())
                .collect()
        }
        _ => vec![pattern.to_owned()],
    };
    candidates
        .into_iter()
        .filter(|path| path.exists())
        .collect()
}
