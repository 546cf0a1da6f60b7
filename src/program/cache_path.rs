//! The characters in the cache's path that keep a language's programs from starting.

use std::path::Path;

use super::language::Language;
use crate::base::error::Error;

/// Fails if a program whose main file is `main` cannot be started from the cache's folder.
pub(super) fn check(folder: &Path, language: &Language, main: &str) -> Result<(), Error> {
    let why = match folder.to_str() {
        None => "its path is not UTF-8",
        Some(path) if path.contains(':') && language.run.mentions("{class}") => {
            "a Java class path cannot contain `:`"
        }
        Some(path) if path.contains('\\') && main.ends_with("js") => {
            "the path of a JavaScript module cannot contain `\\`"
        }
        Some(_) => return Ok(()),
    };
    Err(Error::new(format!(
        "cannot run a program from the cache {}, because {why}; \
         set JUDGE_CACHE_DIR to use another folder",
        folder.display()
    )))
}
