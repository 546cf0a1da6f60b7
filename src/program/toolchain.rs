//! Finds a language's compiler and interpreter, behind any shim, and the folders that they need.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::language::Language;
use super::template::Words;
use super::tool::{SYSTEM_PATH, Tool, file_fingerprint, first_name};
use crate::cache::key_text::KeyText;
use crate::cache::{Area, key};
use crate::fs::atomic;
use crate::sandbox::is_system_path;

/// Entries of format 1 may hold what a tool said while the machine was failing.
const FORMAT: u32 = 2;
/// Only these parts of an installation are readable, because its top folder may be `~/.local`.
const INSTALLATION_FOLDERS: [&str; 5] = ["bin", "lib", "lib64", "libexec", "include"];
/// Version managers choose a toolchain by these variables, and by these files in the home folder.
const VERSION_MANAGER_VARIABLES: [&str; 5] = [
    "RUSTUP_TOOLCHAIN",
    "RUSTUP_HOME",
    "PYENV_VERSION",
    "PYENV_ROOT",
    "GOROOT",
];
const VERSION_MANAGER_FILES: [&str; 4] = [
    ".rustup/settings.toml",
    ".pyenv/version",
    ".tool-versions",
    ".config/mise/config.toml",
];

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Toolchain {
    pub version: String,
    /// The compiler, the interpreter and the tools that they need, in that order. Any may be
    /// absent.
    pub(super) tools: Vec<Tool>,
}

impl Toolchain {
    /// An error says what is missing and how to get it. Asking the tools is slow, so their answers
    /// are cached.
    pub(super) fn find(language: &Language, cache_dir: &Path) -> Result<Self, String> {
        Self::search(language, cache_dir, true)
    }

    /// Asks the tools again, in case a version manager has switched toolchains unnoticed.
    pub fn find_afresh(language: &Language, cache_dir: &Path) -> Result<Self, String> {
        Self::search(language, cache_dir, false)
    }

    fn search(language: &Language, cache_dir: &Path, reads_cache: bool) -> Result<Self, String> {
        let tools = tools_on_path(language).map_err(|fault| with_advice(&fault, language))?;
        if tools.is_empty() {
            return Ok(Self {
                version: "ready to run".to_owned(),
                tools,
            });
        }
        let name = &language.name;
        let key = ToolchainKey::new(language, &tools).digest();
        let path = Area::Toolchains.path(cache_dir).join(key + ".json");
        if reads_cache {
            match Self::read_cached(&path) {
                Ok(toolchain) => {
                    log::debug!("toolchain cache hit for {name}: {}", toolchain.version);
                    return Ok(toolchain);
                }
                Err(miss) => log::debug!("toolchain cache miss for {name}: {miss}"),
            }
        }
        let (toolchain, has_answered) =
            Self::ask(language, tools).map_err(|fault| with_advice(&fault, language))?;
        // A tool that did not answer may do so next time.
        if has_answered && let Ok(bytes) = serde_json::to_vec(&toolchain) {
            // If the cache cannot be written, the first build reports that.
            let _ = atomic::write(&path, &bytes);
        }
        Ok(toolchain)
    }

    /// An error is the reason for the miss.
    fn read_cached(path: &Path) -> Result<Self, String> {
        let bytes = std::fs::read(path).map_err(|_| "there is no entry for these tools")?;
        let cached: Self = serde_json::from_slice(&bytes).map_err(|_| "the entry is damaged")?;
        for tool in &cached.tools {
            if !tool.is_unchanged() {
                return Err(format!("{} has changed", tool.real.display()));
            }
        }
        Ok(cached)
    }

    /// Also returns whether the tools answered every question.
    fn ask(language: &Language, mut tools: Vec<Tool>) -> Result<(Self, bool), String> {
        let resolved = tools[0].resolve_shim(&language.locate);
        let failed_to_locate = resolved.is_none() && !language.locate.is_empty();
        if let Some(resolved) = resolved {
            tools[0] = resolved;
        }
        let answer = tools[0].ask(&language.version);
        let has_answered = answer.is_ok() && !failed_to_locate;
        let version = match answer {
            Ok(version) => version,
            Err(why) if failed_to_locate => {
                return Err(format!(
                    "{} does not work: {why}",
                    tools[0].called.display()
                ));
            }
            Err(_) => first_name(&tools[0].word).to_owned(),
        };
        if language.compile.tool().is_some() && language.run.tool().is_some() {
            tools[1] = matching_interpreter(&tools[0], &tools[1], language);
        }
        Ok((Self { version, tools }, has_answered))
    }

    pub fn path(&self) -> Option<&Path> {
        self.tools.first().map(|tool| tool.real.as_path())
    }

    pub(super) fn tool(&self, word: &str) -> Option<&Tool> {
        self.tools.iter().find(|tool| tool.word == word)
    }

    /// Returns the value of `PATH` in the sandbox.
    pub(super) fn search_path(&self) -> String {
        let mut search_path = String::new();
        for tool in &self.tools {
            if let Some(folder) = tool.called.parent()
                && !is_system_path(folder)
            {
                search_path += &format!("{}:", folder.display());
            }
        }
        search_path + SYSTEM_PATH
    }

    /// Lists what must be readable, besides the system's software, for the tools to work.
    pub(super) fn readable(&self, language: &Language) -> Vec<PathBuf> {
        let target_folders = format!("{}-*", std::env::consts::ARCH);
        let mut installation_parts = INSTALLATION_FOLDERS.to_vec();
        installation_parts.push(&target_folders);
        let mut paths = Vec::new();
        for pattern in &language.readable {
            if pattern.starts_with('/') {
                paths.extend(existing_matches(Path::new(pattern)));
            } else {
                installation_parts.push(pattern);
            }
        }
        let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
        for tool in &self.tools {
            paths.push(tool.called.clone());
            paths.push(tool.real.clone());
            if let Some(top) = installation_of(tool, home.as_deref()) {
                for part in &installation_parts {
                    paths.extend(existing_matches(&top.join(part)));
                }
            }
        }
        paths.sort();
        paths.dedup();
        paths
    }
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
    for name in VERSION_MANAGER_VARIABLES {
        if let Some(value) = std::env::var_os(name) {
            state.push(format!(
                "{name}={}",
                value.as_encoded_bytes().escape_ascii()
            ));
        }
    }
    let home = std::env::home_dir().unwrap_or_default();
    for name in VERSION_MANAGER_FILES {
        state.push(file_fingerprint(&home.join(name)));
    }
    state
}

fn tools_on_path(language: &Language) -> Result<Vec<Tool>, String> {
    let mut words = Vec::new();
    words.extend(language.compile.tool());
    words.extend(language.run.tool());
    words.extend(language.needs.iter().map(String::as_str));
    let mut tools = Vec::new();
    for word in words {
        let Some(tool) = Tool::on_path(word) else {
            return Err(format!("`{}` was not found", first_name(word)));
        };
        tools.push(tool);
    }
    Ok(tools)
}

fn with_advice(fault: &str, language: &Language) -> String {
    match &language.install {
        Some(advice) => format!("{fault}; {advice}"),
        None => format!(
            "{fault}; install it, or correct [languages.{}] in judge.toml",
            language.name
        ),
    }
}

/// The interpreter must belong to the same installation as the compiler, whatever `PATH` says.
fn matching_interpreter(compiler: &Tool, on_path: &Tool, language: &Language) -> Tool {
    if compiler.word == on_path.word {
        return compiler.clone();
    }
    let beside_compiler = compiler.real.with_file_name(first_name(&on_path.word));
    Tool::at(&on_path.word, beside_compiler)
        .or_else(|| on_path.resolve_shim(&language.locate))
        .unwrap_or_else(|| on_path.clone())
}

/// Returns the folder above the tool's `bin`, unless that is the system's or the home folder.
fn installation_of<'a>(tool: &'a Tool, home: Option<&Path>) -> Option<&'a Path> {
    let bin = tool.real.parent()?;
    let top = bin.parent()?;
    if !bin.ends_with("bin") || is_system_path(&tool.real) || home == Some(top) {
        return None;
    }
    Some(top)
}

/// Lists the paths that exist and match `pattern`, which may end in `*`.
fn existing_matches(pattern: &Path) -> Vec<PathBuf> {
    let prefix = pattern
        .file_name()
        .and_then(|name| name.to_str()?.strip_suffix('*'));
    let mut paths = match (prefix, pattern.parent()) {
        (Some(prefix), Some(folder)) => entries_starting_with(folder, prefix),
        _ => vec![pattern.to_owned()],
    };
    paths.retain(|path| path.exists());
    paths
}

fn entries_starting_with(folder: &Path, prefix: &str) -> Vec<PathBuf> {
    let Ok(listing) = std::fs::read_dir(folder) else {
        return Vec::new();
    };
    listing
        .flatten()
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(prefix))
        .map(|entry| entry.path())
        .collect()
}
