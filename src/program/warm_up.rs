//! A compiler's own cache, filled once from a trusted program. Go would otherwise compile its standard library for
//! each source. Every build gets a copy, so none can spoil it for another.

use std::path::Path;

use super::compiler::{Compiler, Inputs};
use super::template::PROGRAM;
use crate::sandbox::Data;

/// Where compilers keep their caches, under a home that is the working folder.
const CACHE: &str = ".cache";

impl Compiler<'_> {
    /// The files to put in the working folder, by name. Any that are missing cost only time.
    pub(super) fn warm_files(&self) -> Vec<(String, Vec<u8>)> {
        let Some(text) = &self.language.warm_up else {
            return Vec::new();
        };
        let main = format!("warm.{}", self.language.extensions[0]);
        let files = vec![(main.as_str(), Data::Bytes(text.as_bytes()))];
        let inputs = Inputs {
            files,
            sources: vec![main.clone()],
            main: main.clone(),
            product: PROGRAM,
            readable: None,
        };
        let key = self.keys().of(text);
        let _pin = self.cache.pin(&key);
        let _ = self.cache.obtain(&key, |folder| {
            self.invoke(&inputs, |name| name.starts_with(CACHE), folder)
        });
        let folder = self.cache.files(&key);
        let read = |path: &Path| {
            Some((
                path.strip_prefix(&folder).ok()?.to_str()?.to_owned(),
                std::fs::read(path).ok()?,
            ))
        };
        walkdir::WalkDir::new(&folder)
            .into_iter()
            .flatten()
            .filter_map(|entry| read(entry.path()))
            .collect()
    }
}
