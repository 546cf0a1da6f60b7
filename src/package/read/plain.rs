//! A folder of inputs and answers, with no settings.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::base::diagnostic::Diagnostic;
use crate::base::natural;
use crate::base::score::Score;
use crate::fs::archive_name;
use crate::fs::naming::{self, Pair, Pairing, Role};
use crate::fs::walk::{self, Links};
use crate::package::unused::{self, Scope};
use crate::package::{folder, names};
use crate::problem::{
    Group, MOST_TESTS, Problem, Recipe, RecipeKind, SAMPLES, Scoring, StoredTest, TaskOverrides,
};

const DEEPEST: usize = 8;
const MOST_ENTRIES: usize = 5 * MOST_TESTS;
/// The group of the tests that lie in no subfolder.
const LOOSE: &str = "main";
/// CMS and Polygon keep copies of the samples in these.
const STATEMENT_FOLDERS: [&str; 5] = [
    "att",
    "statement",
    "statement-sections",
    "statements",
    "testo",
];

/// Each subfolder is a group that is won whole. Loose tests each earn their own part. The groups
/// share 100 equally.
pub(crate) fn load(mut problem: Problem, overrides: &TaskOverrides) -> Result<Problem, Diagnostic> {
    let tests = find_tests(&problem.dir, overrides)?;
    if tests.is_empty() {
        return Err(no_tests(&problem, overrides));
    }
    if let Some(descriptor) = unused::enclosing_package(&problem.dir) {
        problem.warnings.push(format!(
            "{} is read alone, so the limits, checker and points in {} are not applied \
         (give the path of the whole problem)",
            problem.dir.display(),
            descriptor.display()
        ));
    }
    let mut groups = groups(tests);
    groups.sort_by(|a, b| {
        let samples_first = b.is_samples().cmp(&a.is_samples());
        samples_first.then_with(|| natural::compare(&a.name, &b.name))
    });
    let unscored = usize::from(groups[0].is_samples() && groups.len() > 1);
    let share = &Score::whole(100) / (groups.len() - unscored);
    for group in &mut groups[unscored..] {
        group.points = share.clone();
    }
    problem.groups = groups;
    Ok(problem)
}

/// One group for each subfolder, and one for the loose tests. They are worth nothing yet.
fn groups(tests: Vec<StoredTest>) -> Vec<Group> {
    let mut by_folder: BTreeMap<Option<String>, Vec<StoredTest>> = BTreeMap::new();
    for mut test in tests {
        let mut folder = None;
        if let Some((first, rest)) = test.name.split_once('/') {
            folder = Some(first.to_owned());
            test.name = rest.to_owned();
        }
        by_folder.entry(folder).or_default().push(test);
    }
    let loose_name = if by_folder.contains_key(&Some(LOOSE.to_owned())) {
        "loose tests"
    } else {
        LOOSE
    };
    let mut has_samples = false;
    let mut groups = Vec::new();
    for (folder, tests) in by_folder {
        let (name, scoring) = match &folder {
            Some(folder) if !has_samples && is_samples_folder(folder) => {
                has_samples = true;
                (SAMPLES, Scoring::Sum)
            }
            Some(folder) => (folder.as_str(), Scoring::All),
            None => (loose_name, Scoring::Sum),
        };
        let recipes = vec![Recipe::new("", RecipeKind::Files(tests))];
        groups.push(Group::new(name, Score::zero(), scoring, recipes));
    }
    groups
}

fn is_samples_folder(name: &str) -> bool {
    [SAMPLES, "samples"].contains(&name.to_lowercase().as_str())
}

/// The tests under `dir` in natural order, named by their paths in it.
fn find_tests(dir: &Path, overrides: &TaskOverrides) -> Result<Vec<StoredTest>, Diagnostic> {
    let Pairing { pairs, unpaired } = naming::pair(dir, all_files(dir)?);
    let mut tests = Vec::new();
    let mut pairs_by_folder: HashMap<&Path, usize> = HashMap::new();
    for pair in &pairs {
        *pairs_by_folder.entry(folder_of(pair)).or_default() += 1;
    }
    for pair in &pairs {
        refuse_same_names(&pair.inputs)?;
        refuse_same_names(&pair.answers)?;
        let has_neighbours =
            pairs_by_folder[folder_of(pair)] > 1 || (folder_of(pair) == dir && pairs.len() > 1);
        // Among named tests, `input.txt` and `output.txt` are what someone's program last used.
        let is_trial_run = pair.is_unnamed && has_neighbours;
        if !is_trial_run && !is_for_statement(dir, pair) {
            tests.push(StoredTest {
                name: pair.name.clone(),
                input: pair.inputs[0].clone(),
                answer: Some(pair.answers[0].clone()),
            });
        }
    }
    // Where some tests have answers, a checker is likely to need them all.
    let needs_answers =
        overrides.interactor.is_none() && (overrides.checker.is_none() || !tests.is_empty());
    if needs_answers {
        refuse_missing_answer(&unpaired)?;
    } else {
        add_unanswered(dir, unpaired, &mut tests);
    }
    tests.sort_by(|a, b| natural::compare(&a.name, &b.name));
    Ok(tests)
}

fn all_files(dir: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let mut files = Vec::new();
    for (count, entry) in walk::entries(dir, Links::Follow, DEEPEST).enumerate() {
        if count == MOST_ENTRIES {
            return Err(Diagnostic::new(format!(
                "{} contains more than {MOST_ENTRIES} files, which is the limit",
                dir.display()
            )));
        }
        let entry = entry
            .map_err(|error| Diagnostic::new(format!("cannot read {}: {error}", dir.display())))?;
        if entry.file_type().is_file() && entry.depth() > 0 {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

fn folder_of(pair: &Pair) -> &Path {
    pair.inputs[0].parent().unwrap_or(Path::new(""))
}

/// Only a `NAME.in` in a statement's folder is taken for a test.
fn is_for_statement(dir: &Path, pair: &Pair) -> bool {
    let input = &pair.inputs[0];
    let mut folders = STATEMENT_FOLDERS.iter().map(|name| dir.join(name));
    !folder::has_extension(input, &["in"]) && folders.any(|folder| input.starts_with(folder))
}

/// The files may have been made on Windows, where only one of the two could exist.
fn refuse_same_names(candidates: &[PathBuf]) -> Result<(), Diagnostic> {
    for neighbours in candidates.windows(2) {
        let first = neighbours[0].to_string_lossy();
        let second = neighbours[1].to_string_lossy();
        if first.to_lowercase() == second.to_lowercase() {
            let message = format!("{first} and {second} differ only in letter case");
            return Err(Diagnostic::new(message).help("rename one of them"));
        }
    }
    Ok(())
}

/// A `NAME.in` is surely a test. Files with other names get a warning instead.
fn refuse_missing_answer(unpaired: &[PathBuf]) -> Result<(), Diagnostic> {
    let inputs = unpaired
        .iter()
        .filter(|path| folder::has_extension(path, &["in"]));
    let Some(input) = inputs.min() else {
        return Ok(());
    };
    let wanted = input.with_extension("ans");
    let help = format!(
        "put {} or .out beside it, or remove it; an interactive task needs --interactor",
        wanted.display()
    );
    Err(Diagnostic::new(format!("{} has no answer", input.display())).help(help))
}

/// Files that are only numbered count as inputs if no file is marked as one.
fn add_unanswered(dir: &Path, mut files: Vec<PathBuf>, tests: &mut Vec<StoredTest>) {
    files.retain(|path| naming::looks_like_test(dir, path) && !archive_name::has_ending(path));
    files.sort();
    let is_marked = files
        .iter()
        .any(|path| naming::role(dir, path) == Some(Role::Input));
    let wanted = (is_marked || !tests.is_empty()).then_some(Role::Input);
    let mut taken: HashSet<String> = tests.iter().map(|test| test.name.to_lowercase()).collect();
    for input in files {
        if naming::role(dir, &input) == wanted {
            tests.push(StoredTest {
                name: names::unique(&naming::name_without_answer(dir, &input), &mut taken),
                input,
                answer: None,
            });
        }
    }
}

/// Lists what the folder does hold, since that is likely to be the cause.
fn no_tests(problem: &Problem, overrides: &TaskOverrides) -> Diagnostic {
    let mut lines = vec![format!("{} is not a problem", problem.dir.display())];
    lines.extend(unused::warnings(problem, &Scope::Plain, overrides));
    let help = "a problem is a folder with problem.yaml, or with NAME.in and NAME.ans files, \
                or a package";
    Diagnostic::new(lines.join("\n")).help(help)
}
