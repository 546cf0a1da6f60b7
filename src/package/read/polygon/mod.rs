//! A Polygon package: `problem.xml`, with `tests/01` and `tests/01.a`.

mod testset;
mod xml;

use std::path::Path;

use roxmltree::Document;

use super::subtask;
use crate::base::diagnostic::Diagnostic;
use crate::base::text;
use crate::base::units::MIB;
use crate::base::verdict::Verdict::{self, Ac, Mle, Ole, Re, Tle, Wa};
use crate::checker::Protocol;
use crate::package::{checkers, names, standalone};
use crate::problem::{
    CheckerProgram, Expectation, Files, Problem, Scores, Solution, Task, Validator,
};
use xml::{Element, XmlReader, find_all};

pub(crate) const DESCRIPTOR: &str = "problem.xml";

pub(crate) fn is_package(dir: &Path) -> bool {
    dir.join(DESCRIPTOR).is_file()
}

pub(crate) fn load(mut problem: Problem) -> Result<Problem, Diagnostic> {
    let path = problem.dir.join(DESCRIPTOR);
    let text = text::read(&path, 64 * MIB)?;
    let document = Document::parse(&text)
        .map_err(|error| Diagnostic::new(format!("{}: {error}", path.display())))?;
    let xml = XmlReader {
        file: path.display().to_string(),
        dir: problem.dir.clone(),
    };
    let root = document.root_element();
    if let Some(title) = title(root) {
        problem.title = title.to_owned();
    }
    let judging = xml.child(root, "judging")?;
    read_programs(&xml, root, &mut problem)?;
    read_judging(&xml, judging, &mut problem)?;
    read_solutions(&xml, root, &mut problem)?;
    let testset = main_testset(&xml, judging, &mut problem.warnings)?;
    let subtasks = testset::read(&xml, testset, &mut problem)?;
    subtask::install(&mut problem, subtasks)?;
    Ok(problem)
}

/// In English, if the package has it.
fn title(root: Element<'_>) -> Option<&str> {
    let names = find_all(root, &["names", "name"]);
    let english = names
        .iter()
        .find(|name| name.attribute("language") == Some("english"));
    english.or(names.last())?.attribute("value")
}

fn main_testset<'a>(
    xml: &XmlReader,
    judging: Element<'a>,
    warnings: &mut Vec<String>,
) -> Result<Element<'a>, Diagnostic> {
    let testsets = find_all(judging, &["testset"]);
    let usual = testsets
        .iter()
        .find(|testset| testset.attribute("name") == Some("tests"));
    let Some(&main) = usual.or(testsets.first()) else {
        return Err(xml.error(judging, "there is no <testset>"));
    };
    for testset in testsets {
        if testset != main {
            let name = testset.attribute("name").unwrap_or_default();
            warnings.push(format!("the testset `{name}` is left out"));
        }
    }
    Ok(main)
}

fn read_programs(
    xml: &XmlReader,
    root: Element<'_>,
    problem: &mut Problem,
) -> Result<(), Diagnostic> {
    if let Some(interactor) = testlib_program(xml, root, "interactor")? {
        problem.task = Task::interactive(interactor);
    }
    if let Some(checker) = testlib_program(xml, root, "checker")? {
        problem.compare = standalone::recognise(checker);
    } else if !problem.task.is_interactive() {
        let warning = "the package has no checker, so output is compared line by line";
        problem.warnings.push(warning.to_owned());
    }
    let mut validators = find_all(root, &["assets", "validators", "validator"]);
    validators.extend(find_all(root, &["assets", "validator"]));
    for validator in validators {
        problem.validators.push(Validator {
            program: xml.source(validator)?,
            protocol: Some(Protocol::Testlib),
            args: Vec::new(),
        });
    }
    for resource in find_all(root, &["files", "resources", "file"]) {
        let is_for_solutions = find_all(resource, &["assets", "asset"])
            .iter()
            .any(|asset| asset.attribute("name") == Some("solution"));
        if is_for_solutions {
            problem.extra.push(xml.path(resource)?);
        }
    }
    Ok(())
}

fn testlib_program(
    xml: &XmlReader,
    root: Element<'_>,
    tag: &str,
) -> Result<Option<CheckerProgram>, Diagnostic> {
    let Some(element) = find_all(root, &["assets", tag]).pop() else {
        return Ok(None);
    };
    let program = xml.source(element)?;
    let mut checker = checkers::without_args(program, Protocol::Testlib);
    let standard_name = element
        .attribute("name")
        .and_then(|name| name.strip_prefix("std::"));
    // Of testlib's standard checkers, only `pointscmp` and `pointsinfo` give points.
    if standard_name.is_some_and(|name| !name.starts_with("points")) {
        checker.scores = Scores::None;
    }
    Ok(Some(checker))
}

fn read_judging(
    xml: &XmlReader,
    judging: Element<'_>,
    problem: &mut Problem,
) -> Result<(), Diagnostic> {
    if judging.attribute("run-count").unwrap_or("1") != "1" {
        let message = "problems that run a submission twice under testlib cannot be judged";
        return Err(xml.error(judging, message));
    }
    // A submission talks to an interactor on stdin and stdout, whatever files are named.
    if !problem.task.is_interactive() {
        problem.task = Task::batch(Files {
            input: named_file(xml, judging, "input-file")?,
            output: named_file(xml, judging, "output-file")?,
            stdio: false,
        });
    }
    Ok(())
}

fn named_file(
    xml: &XmlReader,
    judging: Element<'_>,
    attribute: &str,
) -> Result<Option<String>, Diagnostic> {
    match judging.attribute(attribute) {
        None | Some("" | "stdin" | "stdout") => Ok(None),
        Some(name) => names::submission_file(name)
            .map(Some)
            .map_err(|fault| xml.error(judging, fault)),
    }
}

fn read_solutions(
    xml: &XmlReader,
    root: Element<'_>,
    problem: &mut Problem,
) -> Result<(), Diagnostic> {
    for element in find_all(root, &["assets", "solutions", "solution"]) {
        let path = xml.source(element)?;
        let tag = element.attribute("tag").unwrap_or_default();
        let Some(verdicts) = verdicts_of_tag(tag) else {
            let name = problem.relative(&path);
            problem
                .warnings
                .push(format!("{name} is left out: its tag is `{tag}`"));
            continue;
        };
        let solution = Solution {
            path,
            expected: Expectation::Overall(verdicts),
        };
        if tag == "main" {
            problem.solutions.insert(0, solution);
        } else {
            problem.solutions.push(solution);
        }
    }
    Ok(())
}

fn verdicts_of_tag(tag: &str) -> Option<Vec<Verdict>> {
    Some(match tag {
        "main" | "accepted" => vec![Ac],
        "wrong-answer" | "presentation-error" => vec![Wa],
        "time-limit-exceeded" => vec![Tle],
        "memory-limit-exceeded" => vec![Mle],
        "time-limit-exceeded-or-accepted" => vec![Tle, Ac],
        "time-limit-exceeded-or-memory-limit-exceeded" => vec![Tle, Mle],
        "runtime-error" => vec![Re],
        "rejected" => vec![Wa, Tle, Mle, Ole, Re],
        _ => return None,
    })
}
