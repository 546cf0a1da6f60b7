//! Fills a compiler's own cache once, from a trusted program.
//!
//! Go would otherwise compile its standard library for each source. Every build gets its own copy
//! of that cache, so that no build can corrupt it for another.

use std::path::Path;

use super::compiler::{Compiler, Invocation};
use super::template::PROGRAM;
use crate::sandbox::Data;

/// Compilers keep their caches here, since their home is the working folder.
const COMPILER_CACHE: &str = ".cache";

impl Compiler<'_> {
    /// Returns the files to put in the working folder, by name. A missing one costs only time.
    pub fn warm_up_files(&self) -> Vec<(String, Vec<u8>)> {
        let Some(text) = &self.language.warm_up else {
            return Vec::new();
        };
        let main = format!("warm.{}", self.language.extensions[0]);
        let invocation = Invocation {
            files: vec![(main.as_str(), Data::Bytes(text.as_bytes()))],
            sources: vec![main.clone()],
            main: main.clone(),
            output: PROGRAM,
            readable: None,
        };
        let key = self.keys().of(text);
        let _pin = self.cache.pin(&key);
        let built = self
            .cache
            .get_or_build(&key, "the warm-up program", |folder| {
                self.invoke(&invocation, |name| name.starts_with(COMPILER_CACHE), folder)
            });
        if built.is_err() {
            return Vec::new();
        }
        let folder = self.cache.files(&key);
        let entries = walkdir::WalkDir::new(&folder).into_iter().flatten();
        entries
            .filter_map(|entry| read_with_name(entry.path(), &folder))
            .collect()
    }
}

fn read_with_name(path: &Path, folder: &Path) -> Option<(String, Vec<u8>)> {
    let name = path.strip_prefix(folder).ok()?.to_str()?;
    let bytes = std::fs::read(path).ok()?;
    Some((name.to_owned(), bytes))
}
