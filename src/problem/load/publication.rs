//! Reads the keys that are for a problem's readers: titles, credits, attachments and wording.

use std::path::PathBuf;

use super::values;
use crate::base::diagnostic::Diagnostic;
use crate::base::dialogue::Dialogue;
use crate::base::locale::{self, Translated};
use crate::input::Format;
use crate::problem::{AddedConstraint, ConstraintEdits, Problem, Publication};
use crate::yaml::{Fields, Node, Shape};

/// The groups must have been read.
pub(super) fn read(fields: Fields<'_>, problem: &mut Problem) -> Result<(), Diagnostic> {
    let mut titles = Translated::default();
    if let Some(node) = fields.get("title") {
        let given = node.translated()?;
        problem.title = given.get(locale::DEFAULT_CODE).to_owned();
        if matches!(node.shape(), Shape::Map(_)) {
            titles = given;
        }
    }
    let edits = fields.optional("constraints", |node| constraint_edits(node, problem))?;
    problem.publication = Publication {
        label: None,
        titles,
        author: fields.optional("author", joined)?,
        source: fields.optional("source", joined)?,
        license: fields.optional("license", joined)?,
        attachments: attachments(fields.get("attachments"), problem)?,
        constraints: edits.unwrap_or_default(),
        hints: hints(fields.get("groups"))?,
        dialogues: dialogues(fields.get("samples"), problem)?,
    };
    Ok(())
}

/// One text, or a list of them.
fn joined(node: &Node) -> Result<String, Diagnostic> {
    let mut texts = Vec::new();
    for item in node.items() {
        texts.push(item.text()?.trim());
    }
    Ok(texts.join(", "))
}

fn hints(groups: Option<&Node>) -> Result<Vec<(String, Translated)>, Diagnostic> {
    let mut hints = Vec::new();
    for group in values::items(groups) {
        if let (Some(name), Some(hint)) = (group.get("name"), group.get("hint")) {
            hints.push((name.text()?.trim().to_owned(), hint.translated()?));
        }
    }
    Ok(hints)
}

fn attachments(node: Option<&Node>, problem: &Problem) -> Result<Vec<PathBuf>, Diagnostic> {
    let mut paths: Vec<PathBuf> = Vec::new();
    for item in values::items(node) {
        let path = values::path(item, &problem.dir)?;
        if !path.is_file() {
            return Err(item
                .error("an attachment must be a file")
                .help("list the files in this folder"));
        }
        if paths
            .iter()
            .any(|earlier| earlier.file_name() == path.file_name())
        {
            return Err(item
                .error("another attachment has the same file name")
                .help("contestants get them in one folder, so rename one"));
        }
        paths.push(path);
    }
    Ok(paths)
}

fn dialogues(
    samples: Option<&Node>,
    problem: &Problem,
) -> Result<Vec<(usize, Dialogue)>, Diagnostic> {
    let mut dialogues = Vec::new();
    for (index, sample) in values::items(samples).iter().enumerate() {
        let Some(node) = sample.get("interaction") else {
            continue;
        };
        if !problem.task.is_interactive() && problem.task.passes() == 1 {
            return Err(node
                .error("only an interactive task has a dialogue")
                .help("add `interactor`, or write the sample as `input` and `answer`"));
        }
        let dialogue = Dialogue::parse(node.text()?).map_err(|line| {
            node.error(format!("the line `{line}` has no speaker"))
                .help("start the judge's lines with `<`, and the solution's with `>`")
        })?;
        dialogues.push((index + 1, dialogue));
    }
    Ok(dialogues)
}

fn constraint_edits(node: &Node, problem: &Problem) -> Result<ConstraintEdits, Diagnostic> {
    let fields = node.fields(&["names", "reword", "hide", "add"])?;
    let mut edits = ConstraintEdits::default();
    if let Some(names) = fields.get("names") {
        let known = problem.format.as_ref().map(Format::variable_names);
        names.fields(&known.unwrap_or_default())?;
        edits.names = texts_by_key(names)?;
    }
    edits.rewordings = fields.optional("reword", texts_by_key)?.unwrap_or_default();
    for item in values::items(fields.get("hide")) {
        edits.hidden.push(item.text()?.trim().to_owned());
    }
    for item in values::items(fields.get("add")) {
        edits.additions.push(addition(item, problem)?);
    }
    Ok(edits)
}

fn texts_by_key(node: &Node) -> Result<Vec<(String, Translated)>, Diagnostic> {
    let mut texts = Vec::new();
    for (key, text) in node.entries()? {
        texts.push((key.text()?.trim().to_owned(), text.translated()?));
    }
    Ok(texts)
}

fn addition(node: &Node, problem: &Problem) -> Result<AddedConstraint, Diagnostic> {
    let mut text = node;
    let mut group = None;
    if node.get("text").is_some() || node.get("group").is_some() {
        let fields = node.fields(&["text", "group"])?;
        text = fields.require("text")?;
        group = fields.optional("group", |node| values::group(node, problem))?;
    }
    let group = group.map(|index| &problem.groups[index]);
    if problem.validators.is_empty() && group.is_none_or(|group| group.validators.is_empty()) {
        return Err(node
            .error("nothing checks that the tests obey this constraint")
            .help("add a `validator` that checks it, or write it under `require`"));
    }
    Ok(AddedConstraint {
        group: group.map(|group| group.name.clone()),
        text: text.translated()?,
    })
}
