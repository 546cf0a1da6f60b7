//! Finds the tests for a source that is given alone: its problem, or the samples that lie near it.

use std::path::{Path, PathBuf};

use super::folder;
use super::opening::open_for;
use super::read::polygon;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::natural;
use crate::base::score::Score;
use crate::context::Context;
use crate::fs::naming::{self, Pairing, Role};
use crate::fs::walk::{self, Links};
use crate::problem::{
    self, Group, MOST_TESTS, Problem, Recipe, RecipeKind, SAMPLES, Scoring, StoredTest,
    TaskOverrides,
};

const SAMPLE_FOLDERS: [&str; 8] = [
    "test", "tests", "sample", "samples", "in", "out", "input", "output",
];
const DEEPEST_SAMPLE: usize = 3;
/// A Kattis package has its solutions in `submissions/accepted/NAME/`.
const FOLDERS_ABOVE: usize = 3;

/// The problem's own settings come first if the source is in its top folder. Otherwise the samples
/// do. With neither, the result has no groups.
pub(crate) fn open_near(
    context: &Context,
    source: &Path,
    overrides: &TaskOverrides,
) -> Result<Problem, Failure> {
    let home = folder::parent(source);
    let mut samples = Vec::new();
    if !is_problem(&home) {
        samples = samples_for(context, &home, Some(source))?;
    }
    if samples.is_empty()
        && let Some(enclosing) = enclosing_problem(source)
    {
        return open_for(context, &enclosing, overrides);
    }
    let mut problem = Problem::new(&folder::stem(source), &home, &context.config.limits);
    if !samples.is_empty() {
        let recipes = vec![Recipe::new("", RecipeKind::Files(samples))];
        problem.groups.push(Group::new(
            SAMPLES,
            Score::whole(100),
            Scoring::Sum,
            recipes,
        ));
    }
    Ok(problem)
}

fn is_problem(folder: &Path) -> bool {
    [problem::FILE_NAME, polygon::DESCRIPTOR]
        .iter()
        .any(|name| folder.join(name).is_file())
}

pub(crate) fn enclosing_problem(source: &Path) -> Option<PathBuf> {
    let home = folder::parent(source).canonicalize().ok()?;
    let mut folders = home.ancestors().take(FOLDERS_ABOVE + 1);
    folders
        .find(|folder| is_problem(folder))
        .map(Path::to_owned)
}

/// The tests in `home` and in its folders for samples. An input may have no answer. Where several
/// problems share `home`, only those of `source` are taken.
pub(crate) fn samples_for(
    context: &Context,
    home: &Path,
    source: Option<&Path>,
) -> Result<Vec<StoredTest>, Diagnostic> {
    let (sources, mut files): (Vec<_>, Vec<_>) = files_near(home)?
        .into_iter()
        .partition(|path| context.languages.by_path(path).is_some());
    files.retain(|path| !naming::is_compiled_program(path));
    let Pairing { pairs, unpaired } = naming::pair(home, files);
    let has_named = pairs.iter().any(|pair| !pair.is_unnamed);
    let mut tests = Vec::new();
    for mut pair in pairs {
        // Beside named tests, `output.txt` is what the program last wrote.
        let is_trial_run = pair.is_unnamed && has_named && folder::parent(&pair.inputs[0]) == home;
        let answer = Some(pair.answers.swap_remove(0)).filter(|_| !is_trial_run);
        tests.push(StoredTest {
            name: pair.name,
            input: pair.inputs.swap_remove(0),
            answer,
        });
    }
    for input in unpaired {
        if naming::role(home, &input) == Some(Role::Input) {
            let name = input
                .strip_prefix(home)
                .unwrap_or(&input)
                .to_string_lossy()
                .into_owned();
            tests.push(StoredTest {
                name,
                input,
                answer: None,
            });
        }
    }
    if let Some(source) = source {
        if tests.iter().any(|test| is_named_after(test, source)) {
            tests.retain(|test| is_named_after(test, source));
        } else {
            tests.retain(|test| !sources.iter().any(|other| is_named_after(test, other)));
        }
    }
    tests.sort_by(|a, b| natural::compare(&a.name, &b.name));
    Ok(tests)
}

/// `a.in`, `a1.in`, `A_2.in` and `a/3.in` are named after `a.cpp`, and `ab.in` is not.
fn is_named_after(test: &StoredTest, source: &Path) -> bool {
    let own = folder::stem(source).to_lowercase();
    let is_generic = SAMPLE_FOLDERS.contains(&own.as_str()) || !own.contains(char::is_alphabetic);
    let name = test.name.to_lowercase();
    let mut rests = name.split('/').filter_map(|part| part.strip_prefix(&own));
    !is_generic && rests.any(|rest| !rest.starts_with(char::is_alphabetic))
}

fn files_near(home: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(home)
        .map_err(|error| Diagnostic::io("read", home, &error))?
        .flatten()
    {
        let is_for_samples = SAMPLE_FOLDERS
            .iter()
            .any(|name| entry.file_name().eq_ignore_ascii_case(name));
        if walk::is_ignored(entry.file_name()) {
            continue;
        }
        let below = walk::entries(
            &entry.path(),
            Links::Follow,
            if is_for_samples { DEEPEST_SAMPLE } else { 0 },
        );
        let own_files = below.flatten().filter(|entry| entry.file_type().is_file());
        files.extend(own_files.take(MOST_TESTS).map(|entry| entry.into_path()));
        if files.len() > MOST_TESTS {
            let message = format!(
                "{} has more than {MOST_TESTS} files, which is the limit",
                home.display()
            );
            return Err(Diagnostic::new(message)
                .help("move the source and its samples to a folder of their own"));
        }
    }
    Ok(files)
}
