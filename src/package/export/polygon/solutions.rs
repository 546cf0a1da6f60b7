//! `solutions/`: each solution with the tag of its verdict.

use std::collections::HashSet;

use super::files::{self, file_element};
use super::xml::Element;
use crate::base::diagnostic::Diagnostic;
use crate::base::verdict::Verdict::{self, Ac, Ce, Mle, Tle, Wa};
use crate::package::export::exporter::Exporter;
use crate::package::export::solutions;
use crate::package::{folder, names};
use crate::problem::Answer;

const ACCEPTED: &str = "accepted";
const TAGS: [(&str, &[Verdict]); 6] = [
    (ACCEPTED, &[Ac]),
    ("wrong-answer", &[Wa]),
    ("time-limit-exceeded", &[Tle]),
    ("memory-limit-exceeded", &[Mle]),
    ("time-limit-exceeded-or-accepted", &[Tle, Ac]),
    ("time-limit-exceeded-or-memory-limit-exceeded", &[Tle, Mle]),
];

pub(super) fn add(export: &mut Exporter<'_>) -> Result<Vec<Element>, Diagnostic> {
    let problem = export.problem;
    let mut all = solutions::all(export);
    // The first accepted solution becomes the main one, from which Polygon makes the answers.
    all.sort_by_key(|solution| problem.answer != Some(Answer::Program(solution.path.clone())));
    let mut elements = Vec::new();
    let mut taken_stems = HashSet::new();
    let mut has_main = false;
    for solution in all {
        let name = problem.relative(&solution.path);
        let Some(mut tag) = tag(&solutions::overall_verdicts(problem, &solution.expected)) else {
            export.warn(format!(
                "{name} is left out: Polygon has no tag for its verdict"
            ));
            continue;
        };
        let mut source = export.context.setter_source(&solution.path)?;
        solutions::remove_extras(problem, &mut source);
        let file_type = files::source_type(&source.main);
        let (Some(file_type), 1) = (file_type, source.files.len()) else {
            export.warn(format!(
                "{name} is left out: a solution must be one file in a language that Polygon has"
            ));
            continue;
        };
        if tag == ACCEPTED && !has_main {
            tag = "main";
            has_main = true;
        }
        let stem = names::ascii(&folder::stem(&solution.path), "solution");
        let stem = names::unique(&stem, &mut taken_stems);
        let path = format!("solutions/{}", files::file_name(&stem, &source.main));
        export.tree.add(&path, source.files[&source.main].clone());
        let element = Element::new("solution").attribute("tag", tag);
        elements.push(element.child(file_element("source", &path, file_type)));
    }
    if !has_main {
        export.warn("the package has no accepted solution, which Polygon needs to build it again");
    }
    Ok(elements)
}

fn tag(verdicts: &[Verdict]) -> Option<&'static str> {
    for (tag, meanings) in TAGS {
        let is_same = verdicts.iter().all(|verdict| meanings.contains(verdict))
            && meanings.iter().all(|verdict| verdicts.contains(verdict));
        if is_same {
            return Some(tag);
        }
    }
    let always_fails = !verdicts.contains(&Ac) && !verdicts.contains(&Ce);
    always_fails.then_some("rejected")
}
