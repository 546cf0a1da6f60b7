//! Builds programs, with the toolchain of their language and through the build cache.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

use std::sync::{Arc, Mutex, OnceLock};

use super::built::{BuiltProgram, Program};
use super::cache::{BuildCache, BuildRecord};
use super::compiler::Compiler;
use super::executable::{self, Unrunnable};
use super::language::{EXECUTABLE, Language, Languages};
use super::layout::Layout;
use super::precompiled::{self, HeaderDemand, HeaderRequest};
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
    header_demand: Mutex<HeaderDemand>,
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
            header_demand: Mutex::default(),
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
        let unbuilt: HashSet<_> = sources
            .iter()
            .filter_map(|source| self.header_keys(source))
            .collect();
        let mut expected = HashMap::new();
        for key in unbuilt.into_iter().flat_map(|(_, header_keys)| header_keys) {
            *expected.entry(key).or_default() += 1;
        }
        precompiled::lock(&self.header_demand).expected = expected;
    }

    /// The key of a source that is not built yet, and those of the headers that it could use.
    fn header_keys(&self, source: &Source) -> Option<(String, Vec<String>)> {
        let configured = self.language_of(source).ok()?;
        if configured.name != "cpp" || source.check().is_err() {
            return None;
        }
        let language = &*configured.with_mode(source.exam_flags.as_deref(), source.mode);
        let compiler = self.compiler(language).ok()?;
        let layout = Layout::new(source, language);
        let (_, preambles) = compiler.preambles(&layout)?;
        let key = compiler.key(&layout);
        let header_keys = preambles
            .iter()
            .map(|preamble| compiler.header_key(&preamble.text));
        (!self.cache.contains(&key)).then(|| (key, header_keys.collect()))
    }

    /// From now on a build waits for a header only if enough announced builds need it.
    pub fn defer_headers(&self) {
        precompiled::lock(&self.header_demand).deferred = Some(Vec::new());
    }

    pub fn take_deferred_headers(&self) -> Vec<HeaderRequest> {
        precompiled::lock(&self.header_demand)
            .deferred
            .take()
            .unwrap_or_default()
    }

    pub fn build_header(&self, request: &HeaderRequest) -> Result<(), Error> {
        let unknown = || Error::new(format!("unknown language `{}`", request.language));
        let configured = self
            .languages
            .by_name(&request.language)
            .ok_or_else(unknown)?;
        let language = configured.with_mode(request.exam_flags.as_deref(), request.mode);
        self.compiler(&language)
            .map_err(Error::new)?
            .build_header(&request.text)?;
        Ok(())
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
        let record = self.get_or_compile(&compiler, &key, &layout, source)?;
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

    /// `layout` is that of `source`.
    fn get_or_compile(
        &self,
        compiler: &Compiler,
        key: &str,
        layout: &Layout,
        source: &Source,
    ) -> Result<BuildRecord, Error> {
        self.cache.get_or_build(key, &source.main, |folder| {
            let header = compiler.precompiled_header(layout, source, &self.header_demand);
            let record = compiler.compile(layout, header, folder)?;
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
