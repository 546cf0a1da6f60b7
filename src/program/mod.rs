//! Languages, toolchains and the build cache.

mod cache;
mod compiler;
mod entry;
mod executable;
mod includes;
mod java;
mod keys;
mod language;
mod layout;
mod precompiled;
mod references;
mod running;
mod source;
mod template;
mod toolchain;
mod warm_up;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use cache::{Cache, Record};
use compiler::Compiler;
use language::EXECUTABLE;
pub(crate) use language::{Language, LanguageOverride, Languages};
use layout::Layout;
use running::Built;
pub(crate) use running::Program;
pub(crate) use source::Source;
pub(crate) use toolchain::Toolchain;

use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Error, Failure};
use crate::base::printable;
use crate::sandbox::{Isolation, Profile, Sandbox, Tier};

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

/// Builds and runs programs, for any number of threads at once.
pub(crate) struct Runner {
    sandbox: Sandbox,
    cache: Cache,
    cache_dir: PathBuf,
    languages: Languages,
    toolchains: BTreeMap<String, OnceLock<Result<Toolchain, String>>>,
    /// The sources still to come that could use a precompiled header.
    expected: AtomicU64,
}

impl Runner {
    pub fn new(setup: Setup) -> Result<Self, Error> {
        let Setup {
            isolation,
            cache_dir,
            cache_cap,
            mut hidden,
            languages,
        } = setup;
        // Where it cannot be made, the first build says so.
        let cache_dir = std::fs::create_dir_all(&cache_dir)
            .and_then(|()| cache_dir.canonicalize())
            .unwrap_or(cache_dir);
        hidden.push(cache_dir.clone());
        Ok(Self {
            sandbox: Sandbox::new(isolation, &hidden)?,
            cache: Cache::new(&cache_dir, cache_cap),
            cache_dir,
            toolchains: languages
                .iter()
                .map(|language| (language.name.clone(), OnceLock::new()))
                .collect(),
            languages,
            expected: AtomicU64::new(0),
        })
    }

    pub fn tier(&self) -> Tier {
        self.sandbox.tier()
    }

    pub fn language_of(&self, source: &Source) -> Result<&Language, Diagnostic> {
        let names = || {
            self.languages
                .iter()
                .map(|language| language.name.as_str())
                .collect::<Vec<_>>()
        };
        if let Some(name) = &source.language {
            let unknown = || {
                Diagnostic::new(format!(
                    "unknown language `{}`",
                    printable::line(name.as_bytes())
                ))
                .suggest(name, &names())
            };
            return self.languages.by_name(name).ok_or_else(unknown);
        }
        let (bytes, ready) = (
            source
                .files
                .get(&source.main)
                .map_or(&[][..], Vec::as_slice),
            self.languages.by_name(EXECUTABLE),
        );
        let by_first_line = || {
            let interpreter = executable::interpreter(bytes)?.file_name()?.to_str()?;
            let runs = |language: &&Language| {
                language
                    .run
                    .tool()
                    .is_some_and(|tool| tool.split('|').any(|name| name == interpreter))
            };
            self.languages.iter().find(runs).or(ready)
        };
        let found = if executable::is_elf(bytes) {
            ready
        } else {
            self.languages
                .by_path(Path::new(&source.main))
                .or_else(by_first_line)
        };
        found.ok_or_else(|| {
            Diagnostic::new(format!(
                "{} is in no known language",
                printable::line(source.main.as_bytes())
            ))
            .help(format!(
                "give it its language's extension, or pass --language with one of {}",
                names().join(", ")
            ))
        })
    }

    /// The version of a language's toolchain, if it has one here.
    pub fn toolchain(&self, language: &str) -> Option<String> {
        Some(
            self.compiler(self.languages.by_name(language)?)
                .ok()?
                .toolchain
                .version
                .clone(),
        )
    }

    fn compiler<'a>(&'a self, language: &'a Language) -> Result<Compiler<'a>, String> {
        let found = self.toolchains[&language.name]
            .get_or_init(|| Toolchain::find(language, &self.cache_dir));
        Ok(Compiler {
            language,
            toolchain: found.as_ref().map_err(String::clone)?,
            sandbox: &self.sandbox,
            cache: &self.cache,
        })
    }

    /// Tells what is about to be built, so that work which pays only over several builds is done before the first.
    pub fn expect_builds(&self, sources: &[&Source]) {
        let new_key = |source: &&Source| {
            let language = self
                .language_of(source)
                .ok()
                .filter(|language| language.name == "cpp" && source.check().is_ok())?;
            let (compiler, layout) = (self.compiler(language).ok()?, Layout::new(source, language));
            Some(compiler.key(&layout))
                .filter(|key| compiler.can_use_header(&layout) && self.cache.stamp(key).is_none())
        };
        if sources.len() > 1 {
            self.expected.store(
                sources
                    .iter()
                    .filter_map(new_key)
                    .collect::<BTreeSet<_>>()
                    .len() as u64,
                Relaxed,
            );
        }
    }

    pub fn build(&self, source: &Source) -> Result<Build, Failure> {
        source.check()?;
        let language = self.language_of(source)?;
        let compiler = match self.compiler(language) {
            Ok(compiler) => compiler,
            Err(cure) => return Ok(Build::NoToolchain(cure)),
        };
        let (layout, main) = (Layout::new(source, language), &source.files[&source.main]);
        if let Some(refusal) = (language.name == EXECUTABLE)
            .then(|| executable::refusal(main))
            .flatten()
        {
            return Ok(refusal);
        }
        let key = compiler.key(&layout);
        let pin = self.cache.pin(&key);
        let record = self.obtain(&compiler, &key, &layout)?;
        let messages = layout.renamed.restore(&record.messages, "");
        if !record.is_built {
            return Ok(self
                .breakage(&compiler)?
                .map_or(Build::Failed(messages), Build::NoToolchain));
        }
        let mut readable = if language.run.tool().is_some() {
            compiler.toolchain.readable(language)
        } else {
            Vec::new()
        };
        readable.extend(
            language
                .readable
                .iter()
                .map(PathBuf::from)
                .filter(|path| path.is_absolute() && path.exists()),
        );
        readable.push(self.cache.files(&key));
        let forks = language.forks || (language.name == EXECUTABLE && !executable::is_elf(main));
        Ok(Build::Ready(Program(Arc::new(Built {
            language: language.clone(),
            toolchain: compiler.toolchain.clone(),
            folder: format!("{}/", self.cache.files(&key).display()),
            key,
            messages,
            main: layout.main,
            class: record.class,
            renamed: layout.renamed,
            view: self.sandbox.view(readable),
            profile: if forks {
                Profile::Forking
            } else {
                Profile::Single
            },
            source: source.clone(),
            _pin: pin,
        }))))
    }

    fn obtain(&self, compiler: &Compiler, key: &str, layout: &Layout) -> Result<Record, Error> {
        self.cache.obtain(key, |folder| {
            let one_fewer = || {
                self.expected
                    .fetch_update(Relaxed, Relaxed, |count| count.checked_sub(1))
                    .map_or(0, |count| count - 1)
            };
            let mut record = compiler.compile(
                layout,
                if compiler.can_use_header(layout) {
                    one_fewer()
                } else {
                    0
                },
                folder,
            )?;
            // A failure that the toolchain caused must not outlast its repair.
            let is_sample = compiler.language.sample().is_some_and(|sample| {
                compiler.key(&Layout::new(&sample, compiler.language)) == key
            });
            record.is_transient |=
                !record.is_built && (is_sample || self.breakage(compiler)?.is_some());
            Ok(record)
        })
    }

    /// What is wrong with a toolchain that cannot build its language's sample, and so fails through no fault of a source.
    fn breakage(&self, compiler: &Compiler) -> Result<Option<String>, Error> {
        let Some(sample) = compiler.language.sample() else {
            return Ok(None);
        };
        let layout = Layout::new(&sample, compiler.language);
        let key = compiler.key(&layout);
        let _pin = self.cache.pin(&key);
        let record = self.obtain(compiler, &key, &layout)?;
        let name = &compiler.language.name;
        Ok((!record.is_built).then(|| {
            format!("the {name} toolchain cannot build a correct program; repair it, or [languages.{name}] in judge.toml:\n{}", record.messages)
        }))
    }
}
