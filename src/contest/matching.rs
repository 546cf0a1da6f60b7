//! Decides which of a contestant's files answers which problem. What is not certain is named, never guessed.

use std::path::PathBuf;

use super::roster::{File, Folder, stem};
use crate::base::diagnostic::Diagnostic;
use crate::base::units;
use crate::problem::Problem;
use crate::testdata;

/// The most file names in one note.
const NAMED: usize = 8;

pub(super) enum Choice {
    /// `name` is the printable path from the contestant's folder.
    One {
        path: PathBuf,
        name: String,
    },
    Missing,
    Ambiguous,
}

pub(super) struct Matched {
    /// For each problem, the choice and what the teacher should know about it.
    pub choices: Vec<(Choice, Vec<String>)>,
    pub notes: Vec<String>,
}

pub(super) fn match_files(folder: &Folder, problems: &[Problem]) -> Matched {
    let mut near: Vec<Vec<&File>> = vec![Vec::new(); problems.len()];
    let mut unplaced = Vec::new();
    for file in folder
        .files
        .iter()
        .filter(|file| !problems.iter().any(|problem| answers(file, problem)))
    {
        match resembled(file, problems) {
            Some(problem) => near[problem].push(file),
            None if file.is_source => unplaced.push(file),
            None => {}
        }
    }
    let choices = problems.iter().zip(near).map(|(problem, mut near)| {
        let (choice, mut notes) = choose(folder, problem);
        let name = &problem.name;
        if matches!(choice, Choice::Missing) && !near.is_empty() {
            let wanted = if problem.task.is_output_only() {
                format!("files in a folder {name}")
            } else {
                let source = near
                    .iter()
                    .find(|file| file.is_source)
                    .and_then(|file| file.name.rsplit_once('.'));
                let ending = source.map_or("EXT", |(_, ending)| ending);
                format!("{name}.{ending} or {name}/{name}.{ending}")
            };
            notes.push(format!("not judged: {}; expected {wanted}", list(&near)));
        } else {
            // Beside a real submission, only another source is worth a word; the rest is what an IDE leaves.
            near.retain(|file| file.is_source && !problem.task.is_output_only());
            notes.extend(
                (!near.is_empty()).then(|| format!("also found, and not judged: {}", list(&near))),
            );
        }
        (choice, notes)
    });
    let note = (!unplaced.is_empty())
        .then(|| format!("named for no problem, and not judged: {}", list(&unplaced)));
    Matched {
        choices: choices.collect(),
        notes: folder.trouble.iter().cloned().chain(note).collect(),
    }
}

fn answers(file: &File, problem: &Problem) -> bool {
    if problem.task.is_output_only() {
        file.is_output_for(&problem.name)
    } else {
        file.is_source_for(&problem.name)
    }
}

fn choose(folder: &Folder, problem: &Problem) -> (Choice, Vec<String>) {
    // A link could lead to the setter's solution, or to another contestant's.
    let (links, files): (Vec<_>, Vec<_>) = folder
        .files
        .iter()
        .filter(|file| answers(file, problem))
        .partition(|file| file.is_link);
    let mut notes = Vec::from_iter(
        (!links.is_empty()).then(|| format!("links are not followed: {}", list(&links))),
    );
    let Some(first) = files.first() else {
        return (Choice::Missing, notes);
    };
    if problem.task.is_output_only() {
        let top = |file: &File| {
            file.name
                .split_once('/')
                .map_or("", |(top, _)| top)
                .to_owned()
        };
        let name = if files.iter().all(|file| top(file) == top(first)) {
            top(first)
        } else {
            String::new()
        };
        return (
            Choice::One {
                path: folder.path.join(&name),
                name,
            },
            notes,
        );
    }
    if !files[1..].iter().all(|other| is_copy(first, other)) {
        notes.push(format!(
            "{}, so none was judged: {}; keep one",
            units::counted(files.len(), "candidate"),
            list(&files)
        ));
        return (Choice::Ambiguous, notes);
    }
    notes.extend(
        (files.len() > 1).then(|| format!("copies of one file, judged once: {}", list(&files))),
    );
    (
        Choice::One {
            path: first.path.clone(),
            name: first.name.clone(),
        },
        notes,
    )
}

fn is_copy(a: &File, b: &File) -> bool {
    let identity = |file: &File| {
        Some((
            file.path.extension()?.to_ascii_lowercase(),
            testdata::hash_file(&file.path).ok()?,
        ))
    };
    identity(a).is_some_and(|own| Some(own) == identity(b))
}

/// The problem that a file with the wrong name or place was most likely meant for.
fn resembled(file: &File, problems: &[Problem]) -> Option<usize> {
    let path = file.name.to_lowercase();
    let (folders, own_name) = path.rsplit_once('/').unwrap_or(("", &path));
    if [".in", ".out", ".ans"]
        .iter()
        .any(|ending| own_name.ends_with(ending))
    {
        return None;
    }
    let names: Vec<_> = problems
        .iter()
        .map(|problem| problem.name.to_lowercase())
        .collect();
    let longest = |fits: &dyn Fn(&str) -> bool| {
        (0..names.len())
            .filter(|&at| fits(&names[at]))
            .max_by_key(|&at| names[at].len())
    };
    let own_stem = letters(stem(own_name));
    let by_name = longest(&|name| own_stem == letters(name) || has_word(stem(own_name), name));
    if by_name.is_some() || !file.is_source {
        return by_name;
    }
    longest(&|name| {
        folders
            .split('/')
            .any(|folder| letters(folder) == letters(name))
    })
    .or_else(|| {
        problems
            .iter()
            .position(|problem| letters(&problem.title.to_lowercase()) == own_stem)
    })
    .or_else(|| {
        Diagnostic::nearest(stem(own_name), &names).and_then(|near| longest(&|name| name == near))
    })
}

fn letters(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).collect()
}

/// Whether `word` stands in `text` with no Latin letter next to it: `sum (2)` and `07_sum`, but not `summary`.
fn has_word(text: &str, word: &str) -> bool {
    let is_letter = |c: char| c.is_ascii_alphabetic();
    text.match_indices(word).any(|(at, _)| {
        !text[..at].ends_with(is_letter) && !text[at + word.len()..].starts_with(is_letter)
    })
}

fn list(files: &[&File]) -> String {
    let names: Vec<_> = files
        .iter()
        .take(NAMED)
        .map(|file| file.name.as_str())
        .collect();
    let more = if files.len() > NAMED {
        format!(" and {} more", files.len() - NAMED)
    } else {
        String::new()
    };
    names.join(", ") + &more
}
