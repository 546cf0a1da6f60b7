//! Pairs the inputs of a flat folder with their answers.

use std::path::{Path, PathBuf};

use crate::base::diagnostic::Diagnostic;
use crate::base::natural;
use crate::fs::naming;
use crate::package::folder;

/// The pairs in natural order. Hydro and Luogu take `A.out` where there is also an `A.ans`.
pub(super) fn inputs_with_answers(dir: &Path) -> Result<Vec<(PathBuf, PathBuf)>, Diagnostic> {
    let mut pairs = Vec::new();
    for pair in naming::pair(dir, folder::files(dir)?).pairs {
        let answer = pair.answers.iter().find(|path| is_output(path));
        let answer = answer.unwrap_or(&pair.answers[0]);
        pairs.push((pair.inputs[0].clone(), answer.clone()));
    }
    pairs.sort_by(|(a, _), (b, _)| natural::compare(&folder::name(a), &folder::name(b)));
    Ok(pairs)
}

fn is_output(path: &Path) -> bool {
    let name = folder::name(path).to_lowercase();
    name.ends_with(".out") || (name.contains("output") && name.ends_with(".txt"))
}
