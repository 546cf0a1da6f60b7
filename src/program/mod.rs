//! Languages, toolchains and the build cache.

mod built;
mod cache;
mod cache_path;
mod command;
mod compiler;
mod compiler_fault;
mod compiling;
mod contents;
mod crash;
mod detection;
mod executable;
mod file_name;
mod flags;
mod includes;
mod java;
mod keys;
mod language;
mod layout;
mod main_file;
mod older_standard;
mod precompiled;
mod references;
mod runner;
mod running;
mod source;
mod template;
mod tool;
mod toolchain;
mod warm_up;

pub(crate) use built::Program;
pub(crate) use detection::language_of;
pub(crate) use language::{Language, LanguageOverride, Languages};
pub(crate) use layout::encoding_note;
pub(crate) use runner::{Build, Runner, Setup};
pub(crate) use source::Source;
pub(crate) use toolchain::Toolchain;
