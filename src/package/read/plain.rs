//! A folder of `NAME.in` files, each with its `NAME.ans` or `NAME.out`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::base::diagnostic::Diagnostic;
use crate::base::natural;
use crate::base::score::Score;
use crate::base::units::counted;
use crate::config::DefaultLimits;
use crate::fs::walk::{self, Links};
use crate::problem::{
    Group, MOST_TESTS, Problem, Recipe, RecipeKind, SAMPLES, Scoring, StoredTest,
};

const DEEPEST: usize = 8;
const MOST_ENTRIES: usize = 5 * MOST_TESTS;
/// The group of the tests that lie in no subfolder.
const LOOSE: &str = "main";

/// Each subfolder is a group that is won whole. Loose tests each earn their own part. The groups share 100 equally.
pub(crate) fn load(
    name: &str,
    dir: &Path,
    defaults: &DefaultLimits,
) -> Result<Problem, Diagnostic> {
    let mut problem = Problem::new(name, dir, defaults);
    let mut folders: BTreeMap<Option<String>, Vec<StoredTest>> = BTreeMap::new();
    for mut test in pairs(dir, &mut problem.warnings)? {
        let folder = test
            .name
            .split_once('/')
            .map(|(folder, _)| folder.to_owned());
        test.name
            .drain(..folder.as_ref().map_or(0, |folder| folder.len() + 1));
        folders.entry(folder).or_default().push(test);
    }
    let mut has_samples = false;
    let loose_name = if folders.contains_key(&Some(LOOSE.to_owned())) {
        "loose tests"
    } else {
        LOOSE
    };
    for (folder, tests) in folders {
        let is_samples = folder
            .as_ref()
            .is_some_and(|name| [SAMPLES, "samples"].contains(&&*name.to_lowercase()));
        let (name, scoring) = match &folder {
            Some(_) if is_samples && !std::mem::replace(&mut has_samples, true) => {
                (SAMPLES, Scoring::Sum)
            }
            Some(folder) => (folder.as_str(), Scoring::All),
            None => (loose_name, Scoring::Sum),
        };
        problem.groups.push(Group::new(
            name,
            Score::zero(),
            scoring,
            vec![Recipe::new("", RecipeKind::Files(tests))],
        ));
    }
    problem.groups.sort_by(|a, b| {
        b.is_samples()
            .cmp(&a.is_samples())
            .then_with(|| natural::compare(&a.name, &b.name))
    });
    let unscored = usize::from(has_samples && problem.groups.len() > 1);
    let share = &Score::whole(100) / (problem.groups.len() - unscored);
    problem.groups[unscored..]
        .iter_mut()
        .for_each(|group| group.points = share.clone());
    Ok(problem)
}

/// The tests under `dir` in natural order, named by their paths in it.
fn pairs(dir: &Path, warnings: &mut Vec<String>) -> Result<Vec<StoredTest>, Diagnostic> {
    let mut stems: BTreeMap<String, [Option<PathBuf>; 3]> = BTreeMap::new();
    for (count, entry) in walk::entries(dir, Links::Follow, DEEPEST).enumerate() {
        if count == MOST_ENTRIES {
            return Err(Diagnostic::new(format!(
                "{} holds more than {MOST_ENTRIES} files, which is the limit",
                dir.display()
            )));
        }
        let entry = entry
            .map_err(|error| Diagnostic::new(format!("cannot read {}: {error}", dir.display())))?;
        let path = entry.path();
        let ending = path.extension().unwrap_or_default();
        if let Some(kind) = ["in", "ans", "out"]
            .iter()
            .position(|known| ending.eq_ignore_ascii_case(known))
            && entry.file_type().is_file()
            && entry.depth() > 0
        {
            let stem = path
                .strip_prefix(dir)
                .unwrap_or(path)
                .with_extension("")
                .to_string_lossy()
                .to_lowercase();
            if let Some(twin) = stems.entry(stem).or_default()[kind].replace(path.to_owned()) {
                let twins = format!(
                    "{} and {} differ only in letter case",
                    twin.display(),
                    path.display()
                );
                return Err(Diagnostic::new(twins).help("rename one of them"));
            }
        }
    }
    let (mut tests, mut orphans) = (Vec::new(), Vec::new());
    // Where there are both, `.out` is usually what someone's program last printed.
    for (input, answer) in stems
        .into_values()
        .map(|[input, ans, out]| (input, ans.or(out)))
    {
        match (input, answer) {
            (Some(input), None) => {
                let cure = format!(
                    "put {} or .out beside it, or remove it",
                    input.with_extension("ans").display()
                );
                return Err(
                    Diagnostic::new(format!("{} has no answer", input.display())).help(cure),
                );
            }
            (Some(input), answer) => {
                let name = input
                    .strip_prefix(dir)
                    .unwrap_or(&input)
                    .with_extension("")
                    .display()
                    .to_string();
                tests.push(StoredTest {
                    name,
                    input,
                    answer,
                });
            }
            (None, answer) => orphans.extend(answer),
        }
    }
    if tests.is_empty() {
        return Err(Diagnostic::new(format!("{} is not a problem", dir.display()))
            .help("a problem is a folder with problem.yaml, or with NAME.in and NAME.ans files, or a package"));
    }
    if let Some(first) = orphans.first() {
        warnings.push(format!(
            "left out {} with no input, such as {}",
            counted(orphans.len(), "answer"),
            first.display()
        ));
    }
    tests.sort_by(|a, b| natural::compare(&a.name, &b.name));
    Ok(tests)
}
