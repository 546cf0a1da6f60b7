//! Turns a sanitizer's report into one line that names the bug and its place in the source.

mod address;
mod undefined;

use super::built::Program;
use crate::base::printable;
use crate::sandbox::Facts;

const UNDEFINED: &str = ": runtime error: ";
const ADDRESS: &str = "ERROR: AddressSanitizer";
const ADDRESS_PREFACES: [&str; 2] = ["AddressSanitizer:DEADLYSIGNAL", "=========="];
const RUST_PANIC: &str = " panicked at ";
const LONGEST: usize = 300;

pub(crate) struct Finding {
    /// Such as `a.cpp:6: writes past the end of an array of 4 ints`.
    pub text: String,
    /// What the program itself wrote to stderr before the report.
    pub own_stderr: String,
}

impl Program {
    /// The first bug that the run reports, if the program was built to report any.
    pub fn finding(&self, facts: &Facts) -> Option<Finding> {
        if !self.0.language.has_sanitizer() {
            return None;
        }
        let stderr = printable::text(&facts.stderr());
        let files: Vec<&str> = self.source().files.keys().map(String::as_str).collect();
        read(&stderr, &files)
    }
}

/// `files` are the names of the program's own sources.
fn read(stderr: &str, files: &[&str]) -> Option<Finding> {
    let lines: Vec<&str> = stderr.lines().collect();
    let signs = [UNDEFINED, ADDRESS, RUST_PANIC];
    let start = lines
        .iter()
        .position(|line| signs.iter().any(|sign| line.contains(sign)))?;
    let (mut before, report) = lines.split_at(start);
    while let [earlier @ .., last] = before
        && ADDRESS_PREFACES
            .iter()
            .any(|preface| last.starts_with(preface))
    {
        before = earlier;
    }
    let place = first_place(report, files);
    let what = if let Some((_, message)) = report[0].split_once(UNDEFINED) {
        undefined::describe(message, access_at(place.as_deref(), report, files))
    } else if report[0].contains(ADDRESS) {
        address::describe(report, before)
    } else {
        format!("panics: {}", report.get(1).unwrap_or(&""))
    };
    let what = printable::head(what.as_bytes(), LONGEST);
    Some(Finding {
        text: match place {
            Some(place) => format!("{place}: {what}"),
            None => what,
        },
        own_stderr: before.join("\n"),
    })
}

/// `reads` or `writes`, if a sanitizer went on to report an access at the same place.
fn access_at(place: Option<&str>, report: &[&str], files: &[&str]) -> Option<&'static str> {
    let is_at_place = |line: &&&str| first_place(&[line], files).as_deref() == place;
    for line in report.iter().filter(is_at_place) {
        match line
            .split_once(UNDEFINED)
            .and_then(|(_, message)| message.split_once(" address "))
        {
            Some(("store to", _)) => return Some("writes"),
            Some(("load of", _)) => return Some("reads"),
            _ => {}
        }
    }
    let start = report.iter().position(|line| line.contains(ADDRESS))?;
    let later = &report[start..];
    if first_place(later, files).as_deref() != place {
        return None;
    }
    address::access(later)
}

/// The first `FILE:LINE` of the program's own, which in a stack trace is the innermost.
fn first_place(report: &[&str], files: &[&str]) -> Option<String> {
    for line in report {
        let is_systems = line.contains(" /usr/") || line.contains("/libsanitizer/");
        if is_systems {
            continue;
        }
        for file in files {
            if let Some(number) = line_number(line, file) {
                return Some(format!("{file}:{number}"));
            }
        }
    }
    None
}

fn line_number<'a>(line: &'a str, file: &str) -> Option<&'a str> {
    let (before, after) = line.split_once(&format!("{file}:"))?;
    let number = after.split(|c: char| !c.is_ascii_digit()).next()?;
    let is_whole_name = before.is_empty() || before.ends_with(['/', ' ']);
    (is_whole_name && !number.is_empty()).then_some(number)
}

/// The text in `text` after `start` and before the next `end`.
fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    let (_, rest) = text.split_once(start)?;
    Some(rest.split_once(end)?.0)
}
