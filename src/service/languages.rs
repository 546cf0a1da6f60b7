//! The languages in which the service accepts jobs.

use crate::program::Languages;

/// Replaces the language in a job whose files are the outputs of an output-only task.
pub(super) const OUTPUTS: &str = "outputs";

/// JSON carries only text, so an executable cannot be submitted.
pub(super) fn source_languages(languages: &Languages) -> Vec<String> {
    languages
        .iter()
        .map(|language| language.name.clone())
        .filter(|name| name != "executable")
        .collect()
}

/// The languages that each have a queue on the broker.
pub(super) fn queue_languages(languages: &Languages) -> Vec<String> {
    let mut names = source_languages(languages);
    names.push(OUTPUTS.to_owned());
    names
}
