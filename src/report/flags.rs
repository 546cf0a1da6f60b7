//! The compiler flags with which a class was graded.

use std::collections::BTreeMap;

use crate::contest::Standings;

/// A line for each language, such as `cpp: -O2`. If its flags differ between problems, it has
/// several lines, and they name the problems.
pub(crate) fn compiler_flags(standings: &Standings<'_>) -> Vec<String> {
    let mut by_language: BTreeMap<&str, BTreeMap<&str, Vec<&str>>> = BTreeMap::new();
    for result in standings.entries().filter_map(|entry| entry.result()) {
        if result.flags.is_empty() {
            continue;
        }
        let by_flags = by_language.entry(&result.language).or_default();
        let problems = by_flags.entry(&result.flags).or_default();
        if !problems.contains(&result.problem.as_str()) {
            problems.push(&result.problem);
        }
    }
    let mut lines = Vec::new();
    for (language, by_flags) in &by_language {
        for (flags, problems) in by_flags {
            if by_flags.len() == 1 {
                lines.push(format!("{language}: {flags}"));
            } else {
                lines.push(format!("{language} on {}: {flags}", problems.join(", ")));
            }
        }
    }
    lines
}
