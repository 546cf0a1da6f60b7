//! Makes and checks the names of files, tests and groups.

use std::collections::HashSet;

/// In bytes.
const LONGEST_NAME: usize = 80;

/// `name` with a `-` for each run of characters that `keep` refuses, and with no `-`, `_` or `.` at
/// either end.
pub(super) fn tidy(name: &str, keep: fn(char) -> bool) -> String {
    let words: Vec<&str> = name
        .split(|c| !keep(c) && !"-_.".contains(c))
        .filter(|word| !word.is_empty())
        .collect();
    let mut tidied = words.join("-").trim_matches(['-', '_', '.']).to_owned();
    while tidied.len() > LONGEST_NAME {
        tidied.pop();
    }
    tidied
}

/// `name` in ASCII and without dots, or `fallback` if nothing is left of it.
pub(super) fn ascii(name: &str, fallback: &str) -> String {
    let name = tidy(name, |c| c.is_ascii_alphanumeric()).replace('.', "_");
    if name.is_empty() {
        fallback.to_owned()
    } else {
        name
    }
}

/// `index`, counted from 1, with as many digits as `count` has and at least two.
pub(super) fn padded_number(index: usize, count: usize) -> String {
    let width = count.to_string().len().max(2);
    format!("{:0width$}", index + 1)
}

/// `name`, with a number after it if it is among those `taken` in any letter case.
pub(super) fn unique(name: &str, taken: &mut HashSet<String>) -> String {
    let mut candidate = name.to_owned();
    let mut number = taken.len();
    while !taken.insert(candidate.to_lowercase()) {
        number += 1;
        candidate = format!("{name}-{number}");
    }
    candidate
}

/// Checks the name of a file that submissions read or write.
pub(crate) fn submission_file(name: &str) -> Result<String, String> {
    if name.is_empty() || name.starts_with('.') || name.contains(['/', '\\', '\0']) {
        return Err(format!(
            "`{name}` is not a valid name for a submission's file; use a plain name such as task.in"
        ));
    }
    Ok(name.to_owned())
}
