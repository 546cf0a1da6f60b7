//! Languages, toolchains and the build cache.

mod entry;
mod includes;
mod source;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub(crate) use source::Source;

use crate::diagnostic::Diagnostic;
use crate::error::{Doing, Error, Failure};
use crate::sandbox::{self, Conversation, Data, Exit, Facts, Isolation, Limits, Run, Tier};

/// One `[languages.NAME]` table of `judge.toml`.
#[derive(Debug, Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LanguageOverride {
    time_factor: Option<f64>,
}

#[derive(Debug, Clone)]
pub(crate) struct Language {
    pub name: String,
    /// In lower case, with no dot.
    pub extensions: Vec<String>,
    pub time_factor: f64,
}

#[derive(Debug, Clone)]
pub(crate) struct Languages(Vec<Language>);

impl Languages {
    pub fn new(overrides: &BTreeMap<String, LanguageOverride>) -> Result<Self, Diagnostic> {
        let table = [("c", "c"), ("cpp", "cpp"), ("rust", "rs"), ("python", "py"), ("executable", "exe")];
        let language = |(name, extension): (&str, &str)| Language {
            name: name.into(),
            extensions: vec![extension.into()],
            time_factor: overrides.get(name).and_then(|table| table.time_factor).unwrap_or(1.0),
        };
        Ok(Self(table.map(language).into()))
    }

    pub fn by_name(&self, name: &str) -> Option<&Language> {
        self.iter().find(|language| language.name.eq_ignore_ascii_case(name))
    }

    pub fn by_path(&self, path: &Path) -> Option<&Language> {
        let extension = path.extension()?.to_str()?.to_lowercase();
        self.iter().find(|language| language.extensions.contains(&extension))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Language> {
        self.0.iter()
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Setup {
    pub isolation: Isolation,
    pub cache_dir: PathBuf,
    pub cache_cap: u64,
    /// Unreadable even under a toolchain's prefix.
    pub hidden: Vec<PathBuf>,
    pub languages: Languages,
}

#[derive(Debug, Clone)]
pub(crate) enum Build {
    Ready(Program),
    /// The compiler's message, short and printable.
    Failed(String),
    /// What is missing, and the cure.
    NoToolchain(String),
}

#[derive(Debug, Clone)]
pub(crate) struct Program {
    language: Language,
    key: String,
    command: Vec<String>,
}

impl Program {
    pub fn language(&self) -> &str {
        &self.language.name
    }

    pub fn time_factor(&self) -> f64 {
        self.language.time_factor
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    pub fn messages(&self) -> &str {
        ""
    }
}

pub(crate) struct Runner(Setup);

impl Runner {
    pub fn new(setup: Setup) -> Result<Self, Error> {
        Ok(Self(setup))
    }

    pub fn tier(&self) -> Tier {
        Tier::None
    }

    pub fn languages(&self) -> &Languages {
        &self.0.languages
    }

    pub fn language_of(&self, source: &Source) -> Result<&Language, Diagnostic> {
        match &source.language {
            Some(name) => self.languages().by_name(name),
            None if source.files[&source.main].starts_with(b"\x7fELF") => self.languages().by_name("executable"),
            None => self.languages().by_path(Path::new(&source.main)),
        }
        .ok_or_else(|| Diagnostic::new(format!("{} is in no known language", source.main)))
    }

    pub fn toolchain(&self, language: &str) -> Option<String> {
        self.languages().by_name(language).map(|language| language.name.clone())
    }

    pub fn expect_builds(&self, _: &[&Source]) {}

    pub fn build(&self, source: &Source) -> Result<Build, Failure> {
        let language = self.language_of(source)?.clone();
        let key = source.hash().to_hex().to_string();
        let folder = self.0.cache_dir.join("programs").join(&key);
        let path = |name: &str| folder.join(name).display().to_string();
        for (name, bytes) in &source.files {
            crate::atomic::write(&folder.join(name), bytes).doing(|| "write the cache")?;
        }
        let (main, product) = (path(&source.main), path("program"));
        let compile: &[&str] = match language.name.as_str() {
            "c" => &["gcc", "-O2", &main, "-o", &product, "-lm"],
            "cpp" => &["g++", "-O2", &main, "-o", &product],
            "rust" => &["rustc", "-O", "--edition=2021", "--crate-name=main", &main, "-o", &product],
            "python" => return Ok(Build::Ready(Program { language, key, command: vec!["python3".into(), main] })),
            _ => &["install", &main, &product],
        };
        if !Path::new(&product).exists() {
            let minute = Duration::from_secs(60);
            let limits = Limits { cpu: minute, wall: minute, memory: 1 << 31, output: 1 << 28 };
            let compile: Vec<String> = compile.iter().map(|&word| word.into()).collect();
            let run = Run { args: &[], stdin: Data::Bytes(b""), files: &[], collect: &[], limits };
            let facts = sandbox::run(&compile, &run).doing(|| "compile")?;
            if facts.exit != Exit::Code(0) {
                return Ok(Build::Failed(crate::printable::head(&facts.stderr_head, 4096)));
            }
        }
        Ok(Build::Ready(Program { language, key, command: vec![product] }))
    }

    pub fn run(&self, program: &Program, run: &Run) -> Result<Facts, Error> {
        sandbox::run(&program.command, run).doing(|| "run the program")
    }

    pub fn converse(&self, _solution: (&Program, &Run), _interactor: (&Program, &Run)) -> Result<Conversation, Error> {
        Err(Error::new("this build cannot run interactive tasks"))
    }
}
