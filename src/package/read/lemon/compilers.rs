//! Turns a task's `compilerConfiguration` into the languages of its exam rules.
//!
//! A contest stores only the name of a configuration for each compiler. The flags are on the
//! teacher's machine, so they are worked out from the names that LemonLime's wizard gives.

use std::collections::BTreeMap;
use std::path::Path;

use crate::problem::ExamLanguage;
use crate::program::Languages;

/// The wizard's compilers, in the order in which Lemon tries them, each with a file that it takes.
const STANDARD: [(&str, &str); 6] = [
    ("gcc", "a.c"),
    ("g++", "a.cpp"),
    ("fpc", "a.pas"),
    ("fbc", "a.bas"),
    ("jdk", "a.java"),
    ("python", "a.py"),
];
/// Names that teachers give to compilers that they add.
const ADDED: [(&str, &str); 5] = [
    ("clang", "a.c"),
    ("clang++", "a.cpp"),
    ("javac", "a.java"),
    ("rustc", "a.rs"),
    ("pypy3", "a.py"),
];
const DISABLED: &str = "disable";
const DEFAULT: &str = "default";

/// `configurations` has a name for each compiler. Lemon gives the default to one that has none.
pub(super) fn languages(
    known: &Languages,
    configurations: &BTreeMap<String, String>,
    warnings: &mut Vec<String>,
) -> Vec<ExamLanguage> {
    let mut compilers: Vec<&str> = STANDARD.iter().map(|(name, _)| *name).collect();
    for name in configurations.keys() {
        if !compilers.contains(&name.as_str()) {
            compilers.push(name);
        }
    }
    // A compiler that the contest names was really there, so its flags win over a default.
    let mut languages: Vec<ExamLanguage> = Vec::new();
    let mut stated = Vec::new();
    for compiler in compilers {
        let configuration = configurations.get(compiler);
        let is_disabled = configuration.is_some_and(|name| name == DISABLED);
        let Some(name) = language_of(known, compiler) else {
            if configuration.is_some() && !is_disabled {
                warnings.push(format!(
                    "the compiler `{compiler}` is not known, so its language is not allowed"
                ));
            }
            continue;
        };
        if stated.contains(&name) {
            continue;
        }
        languages.retain(|language| language.name != name);
        if is_disabled {
            continue;
        }
        let flags = flags(configuration.map_or(DEFAULT, String::as_str), warnings);
        if configuration.is_some() {
            stated.push(name);
        }
        let name = name.to_owned();
        languages.push(ExamLanguage { name, flags });
    }
    languages
}

fn language_of<'a>(known: &'a Languages, compiler: &str) -> Option<&'a str> {
    let mut named = STANDARD.iter().chain(&ADDED);
    let language = match named.find(|(name, _)| name.eq_ignore_ascii_case(compiler)) {
        Some((_, file)) => known.by_path(Path::new(file)),
        None => known.by_name(compiler),
    };
    Some(&language?.name)
}

/// `C++14 O2` gives `-std=c++14 -O2`. The default has no flags, so it is not optimised.
fn flags(configuration: &str, warnings: &mut Vec<String>) -> Vec<String> {
    let lower = configuration.to_lowercase().replace("ub catching", "ub");
    let mut flags = Vec::new();
    let mut is_understood = true;
    for word in lower.split([' ', '-', '_', ',', '(', ')']) {
        match word.trim_start_matches("std=") {
            "" | DEFAULT => {}
            "ub" => flags.push("-fsanitize=undefined".to_owned()),
            "o0" | "o1" | "o2" | "o3" => flags.push(format!("-{}", word.to_uppercase())),
            standard if is_standard(standard) => flags.push(format!("-std={standard}")),
            _ => is_understood = false,
        }
    }
    if !is_understood {
        warnings.push(format!(
            "the name `{configuration}` may not show all the flags of that configuration; \
             give the real ones with --rules FILE"
        ));
    }
    flags
}

fn is_standard(word: &str) -> bool {
    let mut years = ["c++", "gnu++", "c", "gnu"]
        .iter()
        .filter_map(|family| word.strip_prefix(family));
    years.any(|year| year.len() == 2 && year.bytes().all(|byte| byte.is_ascii_digit()))
}
