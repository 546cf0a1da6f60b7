//! Builds programs, with the toolchain of their language and through the build cache.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use super::built::{BuiltProgram, Program};
use super::cache::{BuildCache, BuildRecord};
use super::compiler::Compiler;
use super::executable::{self, Unrunnable};
use super::language::{EXECUTABLE, Language, Languages};
use super::layout::Layout;
use super::source::Source;
use super::toolchain::Toolchain;
use super::{cache_path, detection};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Error, Failure};
use crate::sandbox::{Isolation, Profile, Sandbox, Tier};

#[derive(Debug, Clone)]
pub(crate) struct Setup {
    pub isolation: Isolation,
    pub cache_dir: PathBuf,
    pub cache_cap: u64,
    /// No program can read these, even where they lie inside a toolchain's folder.
    pub hidden: Vec<PathBuf>,
    pub languages: Languages,
}

#[derive(Debug, Clone)]
pub(crate) enum Build {
    Ready(Program),
    /// Holds the compiler's message, which is short and printable.
    Failed(String),
    /// Says what is missing and how to install it.
    NoToolchain(String),
}

/// Builds and runs programs, for any number of threads at once.
pub(crate) struct Runner {
    pub(super) sandbox: Sandbox,
    pub(super) cache: BuildCache,
    cache_dir: PathBuf,
    languages: Languages,
    toolchains: BTreeMap<String, OnceLock<Result<Toolchain, String>>>,
    /// The number of builds still to come that could use a precompiled header.
    expected_header_users: AtomicU64,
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
        // If the folder cannot be made, the first build reports that.
        let cache_dir = std::fs::create_dir_all(&cache_dir)
            .and_then(|()| cache_dir.canonicalize())
            .unwrap_or(cache_dir);
        hidden.push(cache_dir.clone());
        let toolchains = languages
            .iter()
            .map(|language| (language.name.clone(), OnceLock::new()))
            .collect();
        Ok(Self {
            sandbox: Sandbox::new(isolation, &hidden)?,
            cache: BuildCache::new(&cache_dir, cache_cap),
            cache_dir,
            toolchains,
            languages,
            expected_header_users: AtomicU64::new(0),
        })
    }

    pub fn tier(&self) -> Tier {
        self.sandbox.tier()
    }

    pub fn language_of(&self, source: &Source) -> Result<&Language, Diagnostic> {
        detection::language_of(&self.languages, source)
    }

    /// Returns the version of a language's toolchain, if this machine has one.
    pub fn toolchain(&self, language: &str) -> Option<String> {
        let language = self.languages.by_name(language)?;
        let compiler = self.compiler(language).ok()?;
        Some(compiler.toolchain.version.clone())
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

    /// Announces what is about to be built. A precompiled header saves time only over several
    /// builds, and this lets it be made before the first of them.
    pub fn expect_builds(&self, sources: &[&Source]) {
        if sources.len() <= 1 {
            return;
        }
        let keys: BTreeSet<String> = sources
            .iter()
            .filter_map(|source| self.key_of_header_user(source))
            .collect();
        self.expected_header_users.store(keys.len() as u64, Relaxed);
    }

    /// Returns the key of a source that is not built yet and could use a precompiled header.
    fn key_of_header_user(&self, source: &Source) -> Option<String> {
        let language = self.language_of(source).ok()?;
        if language.name != "cpp" || source.check().is_err() {
            return None;
        }
        let compiler = self.compiler(language).ok()?;
        let layout = Layout::new(source, language);
        if !compiler.can_use_header(&layout) {
            return None;
        }
        let key = compiler.key(&layout);
        if self.cache.contains(&key) {
            return None;
        }
        Some(key)
    }

    /// Counts off one expected build, and returns how many are left.
    fn count_off_header_user(&self) -> u64 {
        self.expected_header_users
            .fetch_update(Relaxed, Relaxed, |count| count.checked_sub(1))
            .map_or(0, |previous| previous - 1)
    }

    pub fn build(&self, source: &Source) -> Result<Build, Failure> {
        source.check()?;
        let configured = self.language_of(source)?;
        let language = &*configured.with_mode(source.exam_flags.as_deref(), source.mode);
        let compiler = match self.compiler(language) {
            Ok(compiler) => compiler,
            Err(advice) => return Ok(Build::NoToolchain(advice)),
        };
        let main_bytes = &source.files[&source.main];
        if language.name == EXECUTABLE {
            match executable::check(main_bytes) {
                Ok(()) => {}
                Err(Unrunnable::WrongFormat(why)) => return Ok(Build::Failed(why)),
                Err(Unrunnable::NoInterpreter(why)) => return Ok(Build::NoToolchain(why)),
            }
        }
        let layout = Layout::new(source, language);
        cache_path::check(&self.cache_dir, language, &layout.main)?;
        let key = compiler.key(&layout);
        let pin = self.cache.pin(&key);
        let record = self.get_or_compile(&compiler, &key, &layout, &source.main)?;
        let messages = layout.renamed.restore(&record.messages, "");
        if record.is_toolchain_fault {
            return Ok(Build::NoToolchain(record.messages));
        }
        if !record.is_built {
            return Ok(Build::Failed(
                self.with_standard_hint(&compiler, &layout, messages),
            ));
        }
        let folder = self.cache.files(&key);
        let mut readable = readable_at_run_time(&compiler);
        readable.push(folder.clone());
        let built = BuiltProgram {
            language: language.clone(),
            toolchain: compiler.toolchain.clone(),
            folder: format!("{}/", folder.display()),
            key,
            messages,
            main: layout.main,
            class: record.class,
            files: Mutex::new(Arc::new(record.files)),
            renamed: layout.renamed,
            view: self.sandbox.view(readable),
            profile: profile_of(language, main_bytes),
            source: source.clone(),
            _pin: pin,
        };
        Ok(Build::Ready(Program(Arc::new(built))))
    }

    /// The log calls the program `name`.
    pub(super) fn get_or_compile(
        &self,
        compiler: &Compiler,
        key: &str,
        layout: &Layout,
        name: &str,
    ) -> Result<BuildRecord, Error> {
        self.cache.get_or_build(key, name, |folder| {
            let coming = if compiler.can_use_header(layout) {
                self.count_off_header_user()
            } else {
                0
            };
            let record = compiler.compile(layout, coming, folder)?;
            if !record.is_built
                && let Some(fault) = compiler.toolchain_fault(folder)?
            {
                return Ok(BuildRecord {
                    // It must be forgotten once the toolchain is repaired.
                    is_transient: true,
                    is_toolchain_fault: true,
                    ..BuildRecord::failure(&fault)
                });
            }
            Ok(record)
        })
    }
}

/// Only a program that an installed tool starts needs to read the toolchain.
fn readable_at_run_time(compiler: &Compiler) -> Vec<PathBuf> {
    let language = compiler.language;
    let mut readable = Vec::new();
    if language.run.tool().is_some() {
        readable = compiler.toolchain.readable(language);
    }
    for path in language.readable.iter().map(PathBuf::from) {
        if path.is_absolute() && path.exists() {
            readable.push(path);
        }
    }
    readable
}

fn profile_of(language: &Language, main_bytes: &[u8]) -> Profile {
    let is_script = language.name == EXECUTABLE && !executable::is_elf(main_bytes);
    if language.forks || is_script {
        Profile::Forking
    } else {
        Profile::Single
    }
}
