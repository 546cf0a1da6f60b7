//! A folder of `NAME.in` files, each with its `NAME.ans` or `NAME.out`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::base::diagnostic::Diagnostic;
use crate::base::natural;
use crate::base::score::Score;
use crate::base::units::counted;

use crate::fs::walk::{self, Links};
use crate::package::folder;
use crate::problem::{
    Group, MOST_TESTS, Problem, Recipe, RecipeKind, SAMPLES, Scoring, StoredTest, TaskOverrides,
};

const DEEPEST: usize = 8;
const MOST_ENTRIES: usize = 5 * MOST_TESTS;
/// The group of the tests that lie in no subfolder.
const LOOSE: &str = "main";

/// Each subfolder is a group that is won whole. Loose tests each earn their own part. The groups
/// share 100 equally.
pub(crate) fn load(mut problem: Problem, overrides: &TaskOverrides) -> Result<Problem, Diagnostic> {
    let tests = find_tests(&problem.dir, overrides, &mut problem.warnings)?;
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

/// The files whose names differ only in their extension.
#[derive(Default)]
struct TestFiles {
    input: Option<PathBuf>,
    ans: Option<PathBuf>,
    out: Option<PathBuf>,
}

/// The tests under `dir` in natural order, named by their paths in it.
fn find_tests(
    dir: &Path,
    overrides: &TaskOverrides,
    warnings: &mut Vec<String>,
) -> Result<Vec<StoredTest>, Diagnostic> {
    let mut tests = Vec::new();
    let mut unused_answers = Vec::new();
    for files in files_by_stem(dir)?.into_values() {
        // Where there are both, `.out` is usually what someone's program last printed.
        let answer = files.ans.or(files.out);
        let Some(input) = files.input else {
            unused_answers.extend(answer);
            continue;
        };
        if answer.is_none() && overrides.interactor.is_none() {
            let wanted = input.with_extension("ans");
            let help = format!("put {} or .out beside it, or remove it", wanted.display());
            return Err(Diagnostic::new(format!("{} has no answer", input.display())).help(help));
        }
        let name = stem_below(dir, &input);
        tests.push(StoredTest {
            name,
            input,
            answer,
        });
    }
    if tests.is_empty() {
        let help = "a problem is a folder with problem.yaml, or with NAME.in and NAME.ans files, \
                    or a package";
        return Err(Diagnostic::new(format!("{} is not a problem", dir.display())).help(help));
    }
    if let Some(first) = unused_answers.first() {
        warnings.push(format!(
            "left out {} with no input, such as {}",
            counted(unused_answers.len(), "answer"),
            first.display()
        ));
    }
    tests.sort_by(|a, b| natural::compare(&a.name, &b.name));
    Ok(tests)
}

/// The keys are in lower case, since the files may have been made on Windows.
fn files_by_stem(dir: &Path) -> Result<BTreeMap<String, TestFiles>, Diagnostic> {
    let mut by_stem: BTreeMap<String, TestFiles> = BTreeMap::new();
    for (count, entry) in walk::entries(dir, Links::Follow, DEEPEST).enumerate() {
        if count == MOST_ENTRIES {
            return Err(Diagnostic::new(format!(
                "{} contains more than {MOST_ENTRIES} files, which is the limit",
                dir.display()
            )));
        }
        let entry = entry
            .map_err(|error| Diagnostic::new(format!("cannot read {}: {error}", dir.display())))?;
        let path = entry.path();
        let is_file = entry.file_type().is_file() && entry.depth() > 0;
        if !is_file || !folder::has_extension(path, &["in", "ans", "out"]) {
            continue;
        }
        let files = by_stem
            .entry(stem_below(dir, path).to_lowercase())
            .or_default();
        let slot = if folder::has_extension(path, &["in"]) {
            &mut files.input
        } else if folder::has_extension(path, &["ans"]) {
            &mut files.ans
        } else {
            &mut files.out
        };
        if let Some(other) = slot.replace(path.to_owned()) {
            let message = format!(
                "{} and {} differ only in letter case",
                other.display(),
                path.display()
            );
            return Err(Diagnostic::new(message).help("rename one of them"));
        }
    }
    Ok(by_stem)
}

/// The path from `dir`, without its extension.
fn stem_below(dir: &Path, path: &Path) -> String {
    let relative = path.strip_prefix(dir).unwrap_or(path);
    relative.with_extension("").to_string_lossy().into_owned()
}
