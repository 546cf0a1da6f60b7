//! Precompiles a shared preamble, which is most of the work of compiling a contest program.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

use super::build_mode::BuildMode;
use super::cache::{BuildRecord, Pin};
use super::compiler::{Compiler, Invocation};
use super::contents::EntryFiles;
use super::layout::Layout;
use super::preamble::{self, HEADER, PRAGMAS_HEADER, Preamble};
use super::source::Source;
use crate::base::error::Error;
use crate::base::units::MIB;
use crate::sandbox::Data;

/// Building a header costs about as much time as it saves on this many sources.
const BREAK_EVEN_BUILDS: u64 = 4;
/// A header that nobody waits for is built once this many sources have had its preamble.
const BUILDS_BEFORE_BACKGROUND: u64 = 2;
/// In a smaller cache, a header would leave too little space for programs.
const SMALLEST_CACHE: u64 = 512 * MIB;

pub(super) struct PrecompiledHeader {
    pub key: String,
    pub folder: PathBuf,
    pub files: EntryFiles,
    /// The unit that it is for, and the part of that unit which it replaces.
    pub unit: String,
    pub preamble: Preamble,
    _pin: Pin,
}

/// All that another process needs to know to build a header.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct HeaderRequest {
    pub(super) language: String,
    pub(super) exam_flags: Option<Vec<String>>,
    pub(super) mode: BuildMode,
    pub(super) text: String,
}

/// What is known of the headers that this process could use.
#[derive(Default)]
pub(super) struct HeaderDemand {
    /// By a header's key, how many announced builds could use it.
    pub expected: HashMap<String, u64>,
    /// The headers that are left to another process, or `None` if this one builds them all.
    pub deferred: Option<Vec<HeaderRequest>>,
}

pub(super) fn lock(demand: &Mutex<HeaderDemand>) -> MutexGuard<'_, HeaderDemand> {
    demand.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Compiler<'_> {
    /// The unit that could use a header, and its preambles from the longest to the shortest.
    pub fn preambles<'a>(&self, layout: &'a Layout) -> Option<(&'a str, Vec<Preamble>)> {
        let takes_sources = self.language.compile.iter().any(|word| word == "{sources}");
        if !self.is_gcc() || self.cache.capacity < SMALLEST_CACHE || !takes_sources {
            return None;
        }
        Preamble::all_of(layout)
    }

    fn is_gcc(&self) -> bool {
        let name = self
            .toolchain
            .path()
            .and_then(|path| path.file_name()?.to_str());
        name.is_some_and(|name| name.contains("g++") && !name.contains("clang"))
    }

    pub fn header_key(&self, text: &str) -> String {
        self.keys().of(format!("{HEADER}\n{text}"))
    }

    /// The longest header that is built or is worth building now. It is not yet verified.
    pub fn precompiled_header(
        &self,
        layout: &Layout,
        source: &Source,
        demand: &Mutex<HeaderDemand>,
    ) -> Option<PrecompiledHeader> {
        let (unit, preambles) = self.preambles(layout)?;
        for preamble in preambles {
            let key = self.header_key(&preamble.text);
            let pin = self.cache.pin(&key);
            let record = match self.cache.get_unverified(&key) {
                Ok(record) => record,
                Err(_) if self.is_worth_waiting_for(&preamble, source, demand) => {
                    self.build_header(&preamble.text).ok()?
                }
                Err(miss) => {
                    log::debug!("build cache miss for the precompiled header ({key}): {miss}");
                    continue;
                }
            };
            if !record.is_built {
                log::debug!("the header cannot be precompiled: {}", record.messages);
                return None;
            }
            return Some(PrecompiledHeader {
                folder: self.cache.files(&key),
                files: record.files,
                key,
                unit: unit.to_owned(),
                preamble,
                _pin: pin,
            });
        }
        None
    }

    /// Counts one more source with this preamble. It may leave the header to another process.
    fn is_worth_waiting_for(
        &self,
        preamble: &Preamble,
        source: &Source,
        demand: &Mutex<HeaderDemand>,
    ) -> bool {
        let key = self.header_key(&preamble.text);
        let mut demand = lock(demand);

        if demand
            .expected
            .get(&key)
            .is_some_and(|&expected| expected >= BREAK_EVEN_BUILDS)
        {
            return true;
        }
        let users = self.cache.count_use(&key);
        let Some(deferred) = &mut demand.deferred else {
            return users >= BREAK_EVEN_BUILDS;
        };
        let request = HeaderRequest {
            language: self.language.name.clone(),
            exam_flags: source.exam_flags.clone(),
            mode: source.mode,
            text: preamble.text.clone(),
        };
        let has_longer = deferred
            .iter()
            .any(|other| other.mode == request.mode && other.text.starts_with(&request.text));
        if users >= BUILDS_BEFORE_BACKGROUND && !has_longer {
            deferred.push(request);
        }
        false
    }

    pub fn build_header(&self, text: &str) -> Result<BuildRecord, Error> {
        let build = |folder: &Path| self.precompile(text, folder);
        self.cache
            .get_or_build(&self.header_key(text), "the precompiled header", build)
    }

    /// The header's text is kept too, which the compiler reads if it cannot use the precompiled
    /// file.
    fn precompile(&self, text: &str, folder: &Path) -> Result<BuildRecord, Error> {
        let output = format!("{HEADER}.gch");
        let [header, pragmas] = preamble::header_texts(text);
        let invocation = Invocation {
            files: vec![
                (HEADER, Data::Bytes(header.as_bytes())),
                (PRAGMAS_HEADER, Data::Bytes(pragmas.as_bytes())),
            ],
            sources: ["-c", "-x", "c++-header", HEADER].map(str::to_owned).into(),
            main: HEADER.to_owned(),
            output: &output,
            readable: None,
        };
        self.invoke(
            &invocation,
            |name| name.to_string_lossy().starts_with(HEADER),
            folder,
        )
    }
}
