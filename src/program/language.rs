//! The table of languages: `languages.toml`, with the changes of `judge.toml` on top.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::file_name::extension;
use super::template::Words;
use crate::base::diagnostic::Diagnostic;
use crate::base::units;

/// The language of ready executables and `#!` scripts.
pub(super) const EXECUTABLE: &str = "executable";

const ALIASES: [(&str, &str); 11] = [
    ("c++", "cpp"),
    ("cxx", "cpp"),
    ("rs", "rust"),
    ("py", "python"),
    ("python3", "python"),
    ("cpython", "python"),
    ("pypy3", "pypy"),
    ("js", "javascript"),
    ("node", "javascript"),
    ("golang", "go"),
    ("pas", "pascal"),
];

/// The tables of `languages.toml`. Where two languages have the same extension, the earlier wins.
const BUILT_IN_NAMES: [&str; 10] = [
    "c",
    "cpp",
    "rust",
    "python",
    "pypy",
    "java",
    "javascript",
    "go",
    "pascal",
    EXECUTABLE,
];

static BUILT_IN: LazyLock<Vec<Language>> = LazyLock::new(|| {
    let mut tables = built_in_tables();
    let mut languages = Vec::new();
    for name in BUILT_IN_NAMES {
        let table = tables.remove(name).unwrap_or_default();
        let language = Language::with_defaults(name).with_override(table);
        languages.push(language.expect("the built-in table is tested"));
    }
    languages
});

fn built_in_tables() -> BTreeMap<String, LanguageOverride> {
    toml::from_str(include_str!("languages.toml")).expect("the built-in table is tested")
}

/// One `[languages.NAME]` table of `judge.toml`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LanguageOverride {
    extensions: Option<Vec<String>>,
    time_factor: Option<f64>,
    compile: Option<Words>,
    run: Option<Words>,
    flags: Option<Words>,
    compile_time: Option<String>,
    headroom: Option<String>,
    forks: Option<bool>,
    utf8: Option<bool>,
    env: Option<BTreeMap<String, String>>,
    readable: Option<Vec<String>>,
    out_of_memory: Option<Vec<String>>,
    needs: Option<Vec<String>>,
    locate: Option<Words>,
    version: Option<Words>,
    sample: Option<String>,
    warm_up: Option<String>,
    install: Option<String>,
}

/// The fields are the keys in docs/languages.md.
#[derive(Debug, Clone, Default)]
pub(crate) struct Language {
    pub name: String,
    /// These are in lower case and have no dot.
    pub extensions: Vec<String>,
    pub time_factor: f64,
    pub(super) compile: Words,
    pub(super) run: Words,
    pub(super) flags: Words,
    pub(super) compile_time: Duration,
    pub(super) headroom: u64,
    pub(super) forks: bool,
    pub(super) utf8: bool,
    pub(super) env: BTreeMap<String, String>,
    pub(super) readable: Vec<String>,
    pub(super) out_of_memory: Vec<String>,
    pub(super) needs: Vec<String>,
    pub(super) locate: Words,
    pub(super) version: Words,
    pub(super) sample: Option<String>,
    pub(super) warm_up: Option<String>,
    pub(super) install: Option<String>,
}

impl Language {
    fn with_defaults(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            time_factor: 1.0,
            compile_time: Duration::from_secs(30),
            version: Words::from("--version"),
            ..Self::default()
        }
    }

    /// `env` and `readable` are added to. Every other key of `table` replaces the old value.
    fn with_override(mut self, table: LanguageOverride) -> Result<Self, String> {
        if let Some(extensions) = table.extensions {
            self.extensions = extensions
                .iter()
                .map(|extension| extension.trim_start_matches('.').to_lowercase())
                .collect();
        }
        if let Some(time) = table.compile_time {
            self.compile_time = units::parse_time(&time)?;
        }
        if let Some(size) = table.headroom {
            self.headroom = units::parse_size(&size)?;
        }
        self.env.extend(table.env.unwrap_or_default());
        self.readable.extend(table.readable.unwrap_or_default());
        let language = Self {
            name: self.name,
            extensions: self.extensions,
            time_factor: table.time_factor.unwrap_or(self.time_factor),
            compile: table.compile.unwrap_or(self.compile),
            run: table.run.unwrap_or(self.run),
            flags: table.flags.unwrap_or(self.flags),
            compile_time: self.compile_time,
            headroom: self.headroom,
            forks: table.forks.unwrap_or(self.forks),
            utf8: table.utf8.unwrap_or(self.utf8),
            env: self.env,
            readable: self.readable,
            out_of_memory: table.out_of_memory.unwrap_or(self.out_of_memory),
            needs: table.needs.unwrap_or(self.needs),
            locate: table.locate.unwrap_or(self.locate),
            version: table.version.unwrap_or(self.version),
            sample: table.sample.or(self.sample),
            warm_up: table.warm_up.or(self.warm_up),
            install: table.install.or(self.install),
        };
        language.check()?;
        Ok(language)
    }

    fn check(&self) -> Result<(), String> {
        self.compile.check("compile")?;
        self.run.check("run")?;
        if !(0.01..=100.0).contains(&self.time_factor) {
            return Err("`time_factor` must be from 0.01 to 100".to_owned());
        }
        if self.run.is_empty() {
            let mistake = "`run` is missing; write the command that starts a program, \
                           such as run = \"ruby {main}\"";
            return Err(mistake.to_owned());
        }
        if self.name == EXECUTABLE {
            return Ok(());
        }
        let has_bad_extension = self
            .extensions
            .iter()
            .any(|extension| extension.is_empty() || extension.contains(['/', '.']));
        if self.extensions.is_empty() || has_bad_extension {
            let mistake =
                "`extensions` must list the extensions of its files, such as extensions = [\"rb\"]";
            return Err(mistake.to_owned());
        }
        if self.run.mentions("{program}") && !self.compile.mentions("{program}") {
            let mistake = "`run` starts {program}, so `compile` must make it, as with -o {program}";
            return Err(mistake.to_owned());
        }
        let uses_flags = self.compile.mentions("{flags}") || self.run.mentions("{flags}");
        if !self.flags.is_empty() && !uses_flags {
            return Err(
                "`flags` has no effect unless `compile` or `run` contains {flags}".to_owned(),
            );
        }
        Ok(())
    }

    /// Whether a file of this name is one of its sources.
    pub(super) fn owns(&self, name: &str) -> bool {
        self.extensions.contains(&extension(name))
    }
}

pub(super) fn is_built_in_source(name: &str) -> bool {
    BUILT_IN.iter().any(|language| language.owns(name))
}

#[derive(Debug, Clone)]
pub(crate) struct Languages {
    all: Vec<Language>,
    /// Each extension that `judge.toml` gave to a language, with that language's index in `all`.
    claimed: BTreeMap<String, usize>,
}

impl Languages {
    pub fn new(overrides: &BTreeMap<String, LanguageOverride>) -> Result<Self, Diagnostic> {
        let mut languages = Self {
            all: BUILT_IN.clone(),
            claimed: BTreeMap::new(),
        };
        for (name, table) in overrides {
            languages.apply(name, table)?;
        }
        Ok(languages)
    }

    /// Changes the language `name`, or adds it if there is none.
    fn apply(&mut self, name: &str, table: &LanguageOverride) -> Result<(), Diagnostic> {
        let index = self.index_of(name).unwrap_or(self.all.len());
        if index == self.all.len() {
            self.all.push(Language::with_defaults(&name.to_lowercase()));
        }
        match self.all[index].clone().with_override(table.clone()) {
            Ok(language) => self.all[index] = language,
            Err(fault) => {
                let mut mistake =
                    Diagnostic::new(format!("[languages.{name}] in judge.toml: {fault}"));
                // A new language with no `run` is probably a misspelt built-in one.
                if index >= BUILT_IN_NAMES.len() && table.run.is_none() {
                    mistake = mistake.suggest(name, &BUILT_IN_NAMES);
                }
                return Err(mistake);
            }
        }
        if table.extensions.is_some() {
            for extension in &self.all[index].extensions {
                self.claimed.insert(extension.clone(), index);
            }
        }
        Ok(())
    }

    fn index_of(&self, name_or_alias: &str) -> Option<usize> {
        if let Some(index) = self.index_of_name(name_or_alias) {
            return Some(index);
        }
        let (_, name) = ALIASES
            .iter()
            .find(|(alias, _)| alias.eq_ignore_ascii_case(name_or_alias))?;
        self.index_of_name(name)
    }

    fn index_of_name(&self, name: &str) -> Option<usize> {
        self.iter()
            .position(|language| language.name.eq_ignore_ascii_case(name))
    }

    pub(super) fn names(&self) -> Vec<&str> {
        self.iter().map(|language| language.name.as_str()).collect()
    }

    pub fn by_name(&self, name: &str) -> Option<&Language> {
        self.index_of(name).map(|index| &self.all[index])
    }

    pub fn by_path(&self, path: &Path) -> Option<&Language> {
        let extension = extension(path);
        if let Some(&index) = self.claimed.get(&extension) {
            return Some(&self.all[index]);
        }
        self.iter()
            .find(|language| language.extensions.contains(&extension))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Language> {
        self.all.iter()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(text: &str) -> Result<Languages, Diagnostic> {
        Languages::new(&toml::from_str(text).unwrap())
    }

    #[test]
    fn every_built_in_table_is_listed() {
        let mut listed = BUILT_IN_NAMES;
        listed.sort_unstable();
        let tables: Vec<String> = built_in_tables().into_keys().collect();
        assert_eq!(tables, listed);
    }

    #[test]
    fn a_table_changes_only_what_it_names() {
        let languages = with("[Python]\ntime_factor = 3\n[pypy]\nextensions = ['.PY']").unwrap();
        let python = languages.by_name("py").unwrap();
        assert_eq!(python.time_factor, 3.0);
        assert!(python.run.mentions("{main}"));
        assert_eq!(languages.by_path(Path::new("A.PY")).unwrap().name, "pypy");
        assert_eq!(
            with("").unwrap().by_path(Path::new("a.py")).unwrap().name,
            "python"
        );
    }

    #[test]
    fn mistakes_name_the_table_and_the_key() {
        for (text, expected) in [
            (
                "[pyton]\ntime_factor = 2",
                "[languages.pyton] in judge.toml: `run` is missing",
            ),
            ("[ruby]\nrun = 'ruby {main}'", "`extensions` must list"),
            ("[c]\ntime_factor = nan", "`time_factor` must be"),
            ("[c]\ncompile = 'tcc {sources}'", "`compile` must make it"),
            ("[c]\ncompile = 'tcc {source} -o {program}'", "{source}"),
            ("[java]\nheadroom = '64'", "not a size"),
        ] {
            let message = with(text).unwrap_err().message;
            assert!(message.contains(expected), "{message}");
        }
    }
}
