//! Decides which language a source is in.

use std::path::Path;

use super::executable;
use super::language::{EXECUTABLE, Language, Languages};
use super::source::Source;
use crate::base::diagnostic::Diagnostic;
use crate::base::printable;

pub(crate) fn language_of<'a>(
    languages: &'a Languages,
    source: &Source,
) -> Result<&'a Language, Diagnostic> {
    if let Some(name) = &source.language {
        return languages.by_name(name).ok_or_else(|| {
            let shown = printable::line(name.as_bytes());
            Diagnostic::new(format!("unknown language `{shown}`")).suggest(name, &languages.names())
        });
    }
    by_main_file(languages, source).ok_or_else(|| {
        let main = printable::line(source.main.as_bytes());
        let names = languages.names().join(", ");
        Diagnostic::new(format!("{main} is not in a known language")).help(format!(
            "give it its language's extension, or pass --language with one of {names}"
        ))
    })
}

fn by_main_file<'a>(languages: &'a Languages, source: &Source) -> Option<&'a Language> {
    let bytes = source
        .files
        .get(&source.main)
        .map_or(&[][..], Vec::as_slice);
    if executable::is_elf(bytes) {
        return languages.by_name(EXECUTABLE);
    }
    if let Some(language) = languages.by_path(Path::new(&source.main)) {
        return Some(language);
    }
    let interpreter = executable::interpreter(bytes)?.file_name()?.to_str()?;
    languages
        .iter()
        .find(|language| is_run_by(language, interpreter))
        .or_else(|| languages.by_name(EXECUTABLE))
}

fn is_run_by(language: &Language, interpreter: &str) -> bool {
    let Some(tool) = language.run.tool() else {
        return false;
    };
    tool.split('|').any(|name| name == interpreter)
}
