//! Pairs the inputs of a flat folder with their answers.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::base::diagnostic::Diagnostic;
use crate::base::units::counted;
use crate::package::folder;

/// Pairs `A.in` with `A.out` or `A.ans`, and `input1.txt` with `output1.txt`, in natural order.
pub(super) fn inputs_with_answers(
    dir: &Path,
    warnings: &mut Vec<String>,
) -> Result<Vec<(PathBuf, PathBuf)>, Diagnostic> {
    let files = folder::files(dir)?;
    let by_name: HashMap<String, &PathBuf> = files
        .iter()
        .map(|path| (folder::name(path).to_lowercase(), path))
        .collect();
    let mut pairs = Vec::new();
    let mut unanswered = Vec::new();
    for input in &files {
        let name = folder::name(input).to_lowercase();
        let answers = match name.strip_suffix(".in") {
            Some(stem) => vec![format!("{stem}.out"), format!("{stem}.ans")],
            None if name.contains("input") && name.ends_with(".txt") => {
                vec![name.replace("input", "output")]
            }
            None => continue,
        };
        match answers.iter().find_map(|name| by_name.get(name)) {
            Some(&answer) => pairs.push((input.clone(), answer.clone())),
            None => unanswered.push(input),
        }
    }
    if let Some(first) = unanswered.first() {
        warnings.push(format!(
            "left out {} with no answer, such as {}",
            counted(unanswered.len(), "input"),
            first.display()
        ));
    }
    Ok(pairs)
}
