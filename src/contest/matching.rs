//! Decides which of a contestant's files is the submission to which problem. A file that does not
//! clearly match is named in a note, and is never judged on a guess.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::folder::{ContestantFile, ContestantFolder, stem};
use super::{exam_files, program_choice};
use crate::base::diagnostic::Diagnostic;
use crate::base::units;
use crate::problem::Problem;
use crate::program::Languages;
use crate::testdata;

/// The most file names in one note.
const MOST_NAMED: usize = 8;
/// A file with one of these extensions is test data, whatever its name.
const DATA_EXTENSIONS: [&str; 3] = [".in", ".out", ".ans"];

pub(super) enum Choice {
    /// `name` is the printable path from the contestant's folder.
    One {
        path: PathBuf,
        name: String,
        /// The folder in which the other files of its program may lie.
        within: Option<PathBuf>,
    },
    Missing,
    /// Something was handed in, but nothing that can be judged.
    Unjudged,
    Ambiguous,
}

pub(super) struct Matched {
    /// For each problem, the choice and what the teacher should know about it.
    pub choices: Vec<(Choice, Vec<String>)>,
    pub notes: Vec<String>,
}

/// With `strict_names`, a source must be `PROBLEM.ext` or `PROBLEM/PROBLEM.ext`, as in an exam.
pub(super) fn match_files(
    folder: &ContestantFolder,
    problems: &[Problem],
    languages: &Languages,
    strict_names: bool,
) -> Matched {
    let is_strict = |problem: &Problem| {
        strict_names || !problem.rules.is_none() || problem.task.is_output_only()
    };
    let mut named = exactly_named(folder, problems);
    let mut rest: Vec<&ContestantFile> = folder.files.iter().collect();
    let exact: HashSet<&PathBuf> = named.iter().flatten().map(|file| &file.path).collect();
    rest.retain(|file| !exact.contains(&file.path));
    let for_others: Vec<_> = rest
        .extract_if(.., |file| file.is_for_other_problem)
        .collect();
    for (problem, named) in problems.iter().zip(&mut named) {
        if named.is_empty() && !is_strict(problem) {
            *named = loosely_named(&mut rest, problem, problems.len() == 1, languages);
        }
    }
    let mut choices = Vec::new();
    for (problem, named) in problems.iter().zip(named) {
        let mut notes = Vec::new();
        let has_files = !named.is_empty();
        let mut choice = choose(folder, problem, named, languages, &mut notes);
        if let Choice::One { path, within, .. } = &mut choice
            && !is_strict(problem)
        {
            *within = take_rest_of_program(
                folder,
                path,
                &mut rest,
                problem,
                problems.len() == 1,
                languages,
            );
        }
        if matches!(choice, Choice::Missing) && has_files && problem.rules.is_none() {
            choice = Choice::Unjudged;
        }
        choices.push((choice, notes));
    }
    let mut notes = folder.notes.clone();
    notes.extend(folder.read_error.clone());
    notes.extend(account_for_rest(rest, problems, &mut choices));
    if !for_others.is_empty()
        && choices
            .iter()
            .any(|(choice, _)| matches!(choice, Choice::Missing))
    {
        notes.push(format!(
            "not judged, because no problem has such a name: {}",
            list(&for_others)
        ));
    }
    Matched { choices, notes }
}

/// For each problem, the files that have its name and are in its place.
fn exactly_named<'a>(
    folder: &'a ContestantFolder,
    problems: &[Problem],
) -> Vec<Vec<&'a ContestantFile>> {
    let mut named = vec![Vec::new(); problems.len()];
    let by_name: HashMap<_, _> = problems
        .iter()
        .enumerate()
        .map(|(index, problem)| (problem.name.to_lowercase(), index))
        .collect();
    for file in &folder.files {
        for name in file.possible_problems() {
            if let Some(&index) = by_name.get(&name)
                && is_named_for(file, &problems[index])
            {
                named[index].push(file);
            }
        }
    }
    named
}

/// Takes from `rest` the sources with the problem's name, or else the programs in a folder of that
/// name. If there is no other problem, any program will do.
fn loosely_named<'a>(
    rest: &mut Vec<&'a ContestantFile>,
    problem: &Problem,
    is_only_problem: bool,
    languages: &Languages,
) -> Vec<&'a ContestantFile> {
    let sources = || {
        rest.iter()
            .copied()
            .filter(|file| file.is_source && !file.is_link)
    };
    let mut found: Vec<_> = sources()
        .filter(|file| program_choice::has_name_of(file, problem))
        .collect();
    if found.is_empty() {
        found.extend(
            sources().filter(|file| program_choice::problem_folder(file, problem).is_some()),
        );
        if found.is_empty() && is_only_problem {
            found.extend(sources());
        }
        found = program_choice::starting_files(found, problem, is_only_problem, languages);
    }
    rest.retain(|file| found.iter().all(|own| own.path != file.path));
    found
}

/// If the program at `path` has more files, takes them from `rest` and returns their folder.
fn take_rest_of_program(
    folder: &ContestantFolder,
    path: &Path,
    rest: &mut Vec<&ContestantFile>,
    problem: &Problem,
    is_only_problem: bool,
    languages: &Languages,
) -> Option<PathBuf> {
    let file = folder.files.iter().find(|file| file.path == path)?;
    let within = program_choice::folder_of_program(file, problem, is_only_problem);
    if !rest.iter().any(|other| other.path.starts_with(&within)) {
        return None;
    }
    let program = program_choice::read_program(&within, path, languages).ok()?;
    if program.files.len() == 1 {
        return None;
    }
    rest.retain(|other| {
        program
            .files
            .keys()
            .all(|name| within.join(name) != other.path)
    });
    Some(within)
}

/// Names the files that were not judged. A problem that they may be meant for is not missing.
fn account_for_rest(
    rest: Vec<&ContestantFile>,
    problems: &[Problem],
    choices: &mut [(Choice, Vec<String>)],
) -> Option<String> {
    let has_nothing_else = choices
        .iter()
        .all(|(choice, _)| matches!(choice, Choice::Missing));
    let mut misnamed: Vec<Vec<&ContestantFile>> = vec![Vec::new(); problems.len()];
    let mut unmatched = Vec::new();
    for file in rest {
        match likely_problem(file, problems) {
            Some(problem) => misnamed[problem].push(file),
            None if file.is_source || file.is_other_archive() || has_nothing_else => {
                unmatched.push(file);
            }
            None => {}
        }
    }
    for ((problem, misnamed), (choice, notes)) in problems.iter().zip(misnamed).zip(choices) {
        let may_be_meant = !misnamed.is_empty() || !unmatched.is_empty();
        notes.extend(note_on_misnamed(problem, choice, misnamed));
        // An exam's own judge gives 0 for a file that it does not find.
        if matches!(choice, Choice::Missing) && may_be_meant && problem.rules.is_none() {
            *choice = Choice::Unjudged;
        }
    }
    let why = if unmatched.iter().any(|file| file.is_source) {
        "not judged, because no problem has such a name"
    } else {
        "not judged, because there is no source that can be read"
    };
    (!unmatched.is_empty()).then(|| format!("{why}: {}", list(&unmatched)))
}

fn is_named_for(file: &ContestantFile, problem: &Problem) -> bool {
    if problem.task.is_output_only() {
        file.is_output_for(&problem.name)
    } else {
        file.is_source_for(&problem.name)
    }
}

/// `named` are the files that are named for `problem`.
fn choose(
    folder: &ContestantFolder,
    problem: &Problem,
    named: Vec<&ContestantFile>,
    languages: &Languages,
    notes: &mut Vec<String>,
) -> Choice {
    // A link could lead to the setter's solution, or to another contestant's.
    let (links, mut files): (Vec<_>, Vec<_>) = named.into_iter().partition(|file| file.is_link);
    if !links.is_empty() {
        notes.push(format!("links are not followed: {}", list(&links)));
    }
    files = without_misplaced(files, problem, notes);
    if problem.rules.languages.is_some() && !problem.task.is_output_only() {
        let others = exam_files::keep_preferred(&mut files, problem, languages);
        if !others.is_empty() {
            notes.push(format!("also found, and not judged: {}", list(&others)));
        }
    }
    let Some((first, others)) = files.split_first() else {
        return Choice::Missing;
    };
    if problem.task.is_output_only() {
        let top = first.top_folder();
        let is_shared = others.iter().all(|file| file.top_folder() == top);
        let name = if is_shared { top } else { "" };
        return Choice::One {
            path: folder.path.join(name),
            name: name.to_owned(),
            within: None,
        };
    }
    if !others.iter().all(|other| is_copy(first, other)) {
        notes.push(format!(
            "{}, so none was judged: {}; keep one",
            units::counted(files.len(), "candidate"),
            list(&files)
        ));
        return Choice::Ambiguous;
    }
    if !others.is_empty() {
        notes.push(format!("copies of one file, judged once: {}", list(&files)));
    }
    notes.extend(exam_files::note_on_letter_case(first, problem));
    Choice::One {
        path: first.path.clone(),
        name: first.name.clone(),
        within: None,
    }
}

fn without_misplaced<'a>(
    files: Vec<&'a ContestantFile>,
    problem: &Problem,
    notes: &mut Vec<String>,
) -> Vec<&'a ContestantFile> {
    let (in_place, misplaced): (Vec<_>, Vec<_>) = files
        .into_iter()
        .partition(|file| exam_files::is_in_place(file, problem));
    if !misplaced.is_empty() {
        notes.push(format!(
            "not judged: {}; the exam rules want {}",
            list(&misplaced),
            expected_name(problem, &misplaced)
        ));
    }
    in_place
}

fn note_on_misnamed(
    problem: &Problem,
    choice: &Choice,
    mut files: Vec<&ContestantFile>,
) -> Option<String> {
    if matches!(choice, Choice::Missing) && !files.is_empty() {
        let wanted = expected_name(problem, &files);
        return Some(format!("not judged: {}; expected {wanted}", list(&files)));
    }
    // Beside a real submission only another source matters. An IDE leaves the other files.
    files.retain(|file| file.is_source);
    if files.is_empty() || problem.task.is_output_only() {
        return None;
    }
    Some(format!("also found, and not judged: {}", list(&files)))
}

/// The name that one of the `misnamed` files should have had.
fn expected_name(problem: &Problem, misnamed: &[&ContestantFile]) -> String {
    let name = &problem.name;
    if problem.task.is_output_only() && problem.rules.subfolder == Some(false) {
        return "files outside any folder".to_owned();
    }
    if problem.task.is_output_only() {
        return format!("files in a folder {name}");
    }
    let source = misnamed.iter().find(|file| file.is_source);
    let parts = source.and_then(|file| file.name.rsplit_once('.'));
    let extension = parts.map_or("EXT", |(_, extension)| extension);
    match exam_files::wanted_stem(problem) {
        Some(stem) => format!("{stem}.{extension}"),
        None => format!("{name}.{extension} or {name}/{name}.{extension}"),
    }
}

fn is_copy(a: &ContestantFile, b: &ContestantFile) -> bool {
    let (Some(a_extension), Some(b_extension)) = (a.path.extension(), b.path.extension()) else {
        return false;
    };
    if !a_extension.eq_ignore_ascii_case(b_extension) {
        return false;
    }
    match (testdata::hash_file(&a.path), testdata::hash_file(&b.path)) {
        (Ok(a_hash), Ok(b_hash)) => a_hash == b_hash,
        _ => false,
    }
}

/// The index of the problem that a file with the wrong name or folder was most likely meant for.
fn likely_problem(file: &ContestantFile, problems: &[Problem]) -> Option<usize> {
    let path = file.name.to_lowercase();
    let (folders, file_name) = path.rsplit_once('/').unwrap_or(("", &path));
    if DATA_EXTENSIONS
        .iter()
        .any(|ending| file_name.ends_with(ending))
    {
        return None;
    }
    let names: Vec<_> = problems
        .iter()
        .map(|problem| problem.name.to_lowercase())
        .collect();
    let file_stem = stem(file_name);
    let stem_letters = letters(file_stem);

    let by_file_name = longest(&names, |name| {
        stem_letters == letters(name) || has_word(file_stem, name)
    });
    if by_file_name.is_some() || !file.is_source {
        return by_file_name;
    }
    let folders: Vec<_> = folders.split('/').map(letters).collect();
    let by_folder = longest(&names, |name| folders.contains(&letters(name)));
    if by_folder.is_some() {
        return by_folder;
    }
    let by_title = problems
        .iter()
        .position(|problem| letters(&problem.title.to_lowercase()) == stem_letters);
    if by_title.is_some() {
        return by_title;
    }
    let nearest = Diagnostic::nearest(file_stem, &names)?;
    longest(&names, |name| name == nearest)
}

/// The index of the longest of the `names` that fit.
fn longest(names: &[String], fits: impl Fn(&str) -> bool) -> Option<usize> {
    (0..names.len())
        .filter(|&index| fits(&names[index]))
        .max_by_key(|&index| names[index].len())
}

fn letters(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).collect()
}

/// Whether `text` holds `word` with no Latin letter next to it. `sum (2)` and `07_sum` hold `sum`,
/// but `summary` does not.
fn has_word(text: &str, word: &str) -> bool {
    text.match_indices(word).any(|(at, _)| {
        let before = &text[..at];
        let after = &text[at + word.len()..];
        !before.ends_with(is_latin_letter) && !after.starts_with(is_latin_letter)
    })
}

fn is_latin_letter(c: char) -> bool {
    c.is_ascii_alphabetic()
}

fn list(files: &[&ContestantFile]) -> String {
    let named = files.iter().take(MOST_NAMED);
    let names: Vec<_> = named.map(|file| file.name.as_str()).collect();
    let mut text = names.join(", ");
    if files.len() > MOST_NAMED {
        text += &format!(" and {} more", files.len() - MOST_NAMED);
    }
    text
}
