//! The table of languages: `languages.toml`, with the changes of `judge.toml` on top.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Source;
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

/// Where two languages claim an extension, the earlier has it.
static BUILT_IN: LazyLock<Vec<Language>> = LazyLock::new(|| {
    let mut tables: BTreeMap<String, LanguageOverride> =
        toml::from_str(include_str!("languages.toml")).expect("the built-in table is tested");
    let order = [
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
    let language = |name| Language::blank(name).changed(tables.remove(name).unwrap_or_default());
    order
        .map(language)
        .into_iter()
        .collect::<Result<_, _>>()
        .expect("the built-in table is tested")
});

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
    /// In lower case, with no dot.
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
    fn blank(name: &str) -> Self {
        let (compile_time, version) = (Duration::from_secs(30), Words::from("--version"));
        Self {
            name: name.to_owned(),
            time_factor: 1.0,
            compile_time,
            version,
            ..Self::default()
        }
    }

    fn changed(mut self, table: LanguageOverride) -> Result<Self, String> {
        let tidy = |extension: &String| extension.trim_start_matches('.').to_lowercase();
        self.env.extend(table.env.unwrap_or_default());
        self.readable.extend(table.readable.unwrap_or_default());
        let language = Self {
            extensions: table
                .extensions
                .map_or(self.extensions, |list| list.iter().map(tidy).collect()),
            time_factor: table.time_factor.unwrap_or(self.time_factor),
            compile: table.compile.unwrap_or(self.compile),
            run: table.run.unwrap_or(self.run),
            flags: table.flags.unwrap_or(self.flags),
            compile_time: table
                .compile_time
                .as_deref()
                .map_or(Ok(self.compile_time), units::parse_time)?,
            headroom: table
                .headroom
                .as_deref()
                .map_or(Ok(self.headroom), units::parse_size)?,
            forks: table.forks.unwrap_or(self.forks),
            utf8: table.utf8.unwrap_or(self.utf8),
            out_of_memory: table.out_of_memory.unwrap_or(self.out_of_memory),
            needs: table.needs.unwrap_or(self.needs),
            locate: table.locate.unwrap_or(self.locate),
            version: table.version.unwrap_or(self.version),
            sample: table.sample.or(self.sample),
            warm_up: table.warm_up.or(self.warm_up),
            install: table.install.or(self.install),
            ..self
        };
        language.check().map(|()| language)
    }

    fn check(&self) -> Result<(), String> {
        self.compile.check("compile")?;
        self.run.check("run")?;
        let fault = if !(0.01..=100.0).contains(&self.time_factor) {
            "`time_factor` must be from 0.01 to 100"
        } else if self.run.is_empty() {
            "`run` is missing; write the command that starts a program, such as run = \"ruby {main}\""
        } else if self.name == EXECUTABLE {
            return Ok(());
        } else if self.extensions.is_empty()
            || self
                .extensions
                .iter()
                .any(|end| end.is_empty() || end.contains(['/', '.']))
        {
            "`extensions` must list the endings of its files, such as extensions = [\"rb\"]"
        } else if self.run.mentions("{program}") && !self.compile.mentions("{program}") {
            "`run` starts {program}, so `compile` must make it, as with -o {program}"
        } else if !self.flags.is_empty()
            && !self.compile.mentions("{flags}")
            && !self.run.mentions("{flags}")
        {
            "`flags` has no effect unless `compile` or `run` holds {flags}"
        } else {
            return Ok(());
        };
        Err(fault.to_owned())
    }

    /// A correct program that prints `ok`.
    pub fn sample(&self) -> Option<Source> {
        let file = Source::from_bytes(
            &format!("sample.{}", self.extensions.first()?),
            self.sample.clone()?.into_bytes(),
        );
        Some(Source {
            language: Some(self.name.clone()),
            ..file
        })
    }

    /// Whether a file of this name is one of its sources.
    pub(super) fn owns(&self, name: &str) -> bool {
        self.extensions.contains(&extension(name))
    }
}

/// In lower case; empty when there is none.
pub(super) fn extension(name: impl AsRef<Path>) -> String {
    name.as_ref()
        .extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

pub(super) fn is_built_in_source(name: &str) -> bool {
    BUILT_IN.iter().any(|language| language.owns(name))
}

#[derive(Debug, Clone)]
pub(crate) struct Languages {
    all: Vec<Language>,
    /// Extensions that `judge.toml` gave to a language, with that language's place in `all`.
    claimed: BTreeMap<String, usize>,
}

impl Languages {
    pub fn new(overrides: &BTreeMap<String, LanguageOverride>) -> Result<Self, Diagnostic> {
        let mut languages = Self {
            all: BUILT_IN.clone(),
            claimed: BTreeMap::new(),
        };
        for (name, table) in overrides {
            let place = languages.place_of(name).unwrap_or(languages.all.len());
            if place == languages.all.len() {
                languages.all.push(Language::blank(&name.to_lowercase()));
            }
            languages.all[place] = languages.all[place]
                .clone()
                .changed(table.clone())
                .map_err(|fault| {
                    let mistake =
                        Diagnostic::new(format!("[languages.{name}] in judge.toml: {fault}"));
                    let built_in: Vec<&str> = BUILT_IN
                        .iter()
                        .map(|language| language.name.as_str())
                        .collect();
                    if place >= built_in.len() && table.run.is_none() {
                        mistake.suggest(name, &built_in)
                    } else {
                        mistake
                    }
                })?;
            if table.extensions.is_some() {
                languages.claimed.extend(
                    languages.all[place]
                        .extensions
                        .iter()
                        .map(|end| (end.clone(), place)),
                );
            }
        }
        Ok(languages)
    }

    fn place_of(&self, name: &str) -> Option<usize> {
        let named = |name: &str| {
            self.iter()
                .position(|language| language.name.eq_ignore_ascii_case(name))
        };
        named(name).or_else(|| {
            named(
                ALIASES
                    .iter()
                    .find(|(alias, _)| alias.eq_ignore_ascii_case(name))?
                    .1,
            )
        })
    }

    pub fn by_name(&self, name: &str) -> Option<&Language> {
        self.place_of(name).map(|place| &self.all[place])
    }

    pub fn by_path(&self, path: &Path) -> Option<&Language> {
        let extension = extension(path);
        let claimed = self.claimed.get(&extension).map(|place| &self.all[*place]);
        claimed.or_else(|| {
            self.iter()
                .find(|language| language.extensions.contains(&extension))
        })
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
    fn a_table_changes_only_what_it_names() {
        let languages = with("[Python]\ntime_factor = 3\n[pypy]\nextensions = ['.PY']").unwrap();
        let python = languages.by_name("py").unwrap();
        assert_eq!(
            (python.time_factor, python.run.mentions("{main}")),
            (3.0, true)
        );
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
