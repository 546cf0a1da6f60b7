//! Finds the unused files that look like inputs or answers.

use std::path::PathBuf;

use super::scope::{self, Scope};
use super::{Contents, have_same_bytes};
use crate::base::units::counted;
use crate::fs::naming::{self, Pair, Pairing, Role};
use crate::package::folder;
use crate::problem::Problem;

/// Tests in such a file are not read unless it is the problem itself.
const PACKED: [&str; 9] = ["zip", "gz", "tgz", "tar", "7z", "rar", "xz", "bz2", "zst"];

pub(super) fn warnings(contents: &Contents<'_>, problem: &Problem) -> Vec<String> {
    if !contents.unused().any(|path| is_reported(contents, path)) {
        return Vec::new();
    }
    let Pairing { pairs, unpaired } = naming::pair(contents.dir, contents.files.to_vec());
    let mut warnings = pair_warnings(contents, &pairs);
    let test_folders = scope::test_folders(problem);
    let mut single_files = Vec::new();
    for path in &unpaired {
        // Elsewhere in a package, a single file may be a generator's material or a note.
        let is_among_tests = contents.scope.holds_only_tests()
            || test_folders.contains(naming::folder_of_test(path));
        if is_among_tests && is_reported(contents, path) {
            single_files.push(path);
        }
    }
    warnings.extend(single_file_warnings(contents, &single_files));
    warnings
}

fn is_reported(contents: &Contents<'_>, path: &PathBuf) -> bool {
    !contents.is_used(path) && !contents.scope.explains_test_file(contents.relative(path))
}

fn pair_warnings(contents: &Contents<'_>, pairs: &[Pair]) -> Vec<String> {
    let mut whole_tests = 0;
    let mut of_whole_tests = Vec::new();
    let mut rivals = Vec::new();
    let mut unread_answers = Vec::new();
    for pair in pairs {
        let files = pair.inputs.iter().chain(&pair.answers);
        if !files.clone().any(|path| contents.is_used(path)) {
            let reported: Vec<_> = files.filter(|path| is_reported(contents, path)).collect();
            whole_tests += usize::from(!reported.is_empty());
            of_whole_tests.extend(reported);
            continue;
        }
        for candidates in [&pair.inputs, &pair.answers] {
            let chosen = candidates.iter().find(|path| contents.is_used(path));
            for path in candidates.iter().filter(|path| is_reported(contents, path)) {
                match chosen {
                    Some(chosen) if have_same_bytes(chosen, path) => {}
                    Some(chosen) => rivals.push(format!(
                        "{} (for {})",
                        contents.relative(path).display(),
                        contents.relative(chosen).display()
                    )),
                    None => unread_answers.push(path),
                }
            }
        }
    }
    let what = format!(
        "left out {}{}",
        counted(whole_tests, "test"),
        reason(contents.scope)
    );
    let mut warnings = Vec::new();
    warnings.extend(contents.warning(&what, &of_whole_tests));
    if !rivals.is_empty() {
        warnings.push(format!(
            "{}: where two different files could be a test's input or answer, one is left out: {}",
            contents.dir.display(),
            super::listed(rivals)
        ));
    }
    let what = "these files are not used, although the rest of their tests is";
    warnings.extend(contents.warning(what, &unread_answers));
    warnings
}

fn reason(scope: &Scope) -> &'static str {
    match scope {
        Scope::Native { .. } => " that no `files` recipe matches",
        Scope::Kattis => " (a Kattis test is NAME.in with NAME.ans, in data/sample or data/secret)",
        Scope::Polygon => " that problem.xml does not list",
        Scope::Flat { .. } => {
            " (only the listed tests count, or else those that are in no subfolder)"
        }
        Scope::Lemon { .. } => " that the contest does not list",
        Scope::Plain => " (unnamed beside other tests, in a statement's folder, or too deep)",
    }
}

fn single_file_warnings(contents: &Contents<'_>, files: &[&PathBuf]) -> Vec<String> {
    let mut inputs = Vec::new();
    let mut answers = Vec::new();
    let mut others = Vec::new();
    let mut packed = Vec::new();
    for &path in files {
        let is_beside_settings =
            path.parent() == Some(contents.dir) && !contents.scope.holds_only_tests();
        if folder::has_extension(path, &PACKED) {
            if !is_beside_settings {
                packed.push(path);
            }
        } else if naming::looks_like_test(contents.dir, path) {
            match naming::role(contents.dir, path) {
                Some(Role::Input) => inputs.push(path),
                Some(Role::Answer) => answers.push(path),
                None => others.push(path),
            }
        }
    }
    let no_answer = if contents.scope.holds_only_tests() {
        " with no answer"
    } else {
        ""
    };
    let lists = [
        ("input", no_answer, inputs),
        ("answer", " with no input", answers),
        ("numbered file", " that could not be paired", others),
        ("archive", " without unpacking", packed),
    ];
    let mut warnings = Vec::new();
    for (noun, why, paths) in lists {
        let what = format!("left out {}{why}", counted(paths.len(), noun));
        warnings.extend(contents.warning(&what, &paths));
    }
    warnings
}
