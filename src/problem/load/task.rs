//! Reads the keys that say how a submission is run and judged, and refuses those that conflict.

use std::path::Path;

use super::{programs, values};
use crate::base::diagnostic::Diagnostic;
use crate::checker::Protocol;
use crate::problem::{
    CheckerProgram, Compare, Files, IncludedFile, Problem, RUNS_NO_SUBMISSION, Task,
};
use crate::yaml::{Fields, Node};

const MOST_PASSES: u32 = 1000;
const LONGEST_FILE_NAME: usize = 200;

pub(super) fn read(fields: Fields<'_>, problem: &mut Problem) -> Result<(), Diagnostic> {
    let dir = &problem.dir;
    if let Some(compare) = fields.get("compare") {
        problem.compare = programs::compare(compare, dir)?;
    }
    let interactor = fields.optional("interactor", |node| programs::interactor(node, dir))?;
    let files = fields.optional("files", named_files)?.unwrap_or_default();
    for file in values::items(fields.get("extra")) {
        problem.extra.push(values::path(file, dir)?);
    }
    if let Some(node) = fields.get("include") {
        problem.included = included_files(node, dir)?;
    }
    let output_only = fields.optional("output_only", Node::flag)?.unwrap_or(false);
    let passes = match fields.get("passes") {
        Some(node) => passes(node, interactor.as_ref(), &problem.compare)?,
        None => 1,
    };

    if let Some(interactor) = &interactor {
        forbid_beside_interactor(fields, interactor, &problem.compare)?;
    }
    if output_only {
        forbid(fields, "interactor", RUNS_NO_SUBMISSION)?;
        forbid(fields, "passes", RUNS_NO_SUBMISSION)?;
    }
    problem.task = match interactor {
        Some(interactor) => Task::Interactive { interactor, passes },
        None if output_only => Task::OutputOnly { files },
        None => Task::Batch { files, passes },
    };
    Ok(())
}

fn included_files(node: &Node, dir: &Path) -> Result<Vec<IncludedFile>, Diagnostic> {
    let mut files = Vec::new();
    for (language, folder) in node.entries()? {
        let path = values::path(folder, dir)?;
        if !path.is_dir() {
            return Err(folder
                .error("expected a folder")
                .help("name the folder that holds this language's files"));
        }
        let language = language.text()?.trim().to_lowercase();
        files.extend(IncludedFile::all_in(&path, &language)?);
    }
    Ok(files)
}

fn passes(
    node: &Node,
    interactor: Option<&CheckerProgram>,
    compare: &Compare,
) -> Result<u32, Diagnostic> {
    let count = node.number()?;
    if !(1..=MOST_PASSES).contains(&count) {
        return Err(node
            .error("the number of passes is out of range")
            .help(format!("use 1 to {MOST_PASSES}")));
    }
    let has_checker =
        matches!(compare, Compare::Program(checker) if checker.protocol != Protocol::Lemon);
    if count > 1 && interactor.is_none() && !has_checker {
        return Err(node
            .error("nothing can ask for another pass")
            .help("add a `kattis` or `testlib` checker or interactor"));
    }
    Ok(count)
}

fn forbid_beside_interactor(
    fields: Fields<'_>,
    interactor: &CheckerProgram,
    compare: &Compare,
) -> Result<(), Diagnostic> {
    forbid(
        fields,
        "files",
        "an interactive task must use stdin and stdout",
    )?;
    if interactor.protocol == Protocol::Kattis {
        forbid(
            fields,
            "compare",
            "a Kattis interactor gives the verdict itself",
        )?;
    }
    if matches!(compare, Compare::Builtin(_)) {
        forbid(
            fields,
            "compare",
            "an interactor's output goes only to a checker program",
        )?;
    }
    Ok(())
}

fn forbid(fields: Fields<'_>, key: &str, reason: &str) -> Result<(), Diagnostic> {
    match fields.get(key) {
        Some(node) => Err(node.error(reason).help(format!("remove `{key}`"))),
        None => Ok(()),
    }
}

fn named_files(node: &Node) -> Result<Files, Diagnostic> {
    let fields = node.fields(&["input", "output"])?;
    let files = Files {
        input: fields.optional("input", |node| node.parsed(plain_file_name))?,
        output: fields.optional("output", |node| node.parsed(plain_file_name))?,
        stdio: false,
    };
    if files.input == files.output {
        return Err(node
            .error("the input and output files need different names")
            .help("write `{input: a.in, output: a.out}`"));
    }
    Ok(files)
}

fn plain_file_name(name: &str) -> Result<String, String> {
    if name.is_empty()
        || name.starts_with('.')
        || name.contains(['/', '\\', '\0'])
        || name.len() > LONGEST_FILE_NAME
    {
        return Err(format!(
            "`{name}` is not a plain file name; write one such as task.in"
        ));
    }
    Ok(name.to_owned())
}
