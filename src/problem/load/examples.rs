//! Reads `accepts` and `rejects`.

use super::values;
use crate::base::diagnostic::Diagnostic;
use crate::problem::{Example, Problem};
use crate::yaml::{Fields, Node};

pub(super) fn read(fields: Fields<'_>, problem: &Problem) -> Result<Vec<Example>, Diagnostic> {
    let mut examples = Vec::new();
    for (key, must_be_accepted) in [("accepts", true), ("rejects", false)] {
        for node in values::items(fields.get(key)) {
            examples.push(example(node, must_be_accepted, problem)?);
        }
    }
    Ok(examples)
}

fn example(node: &Node, must_be_accepted: bool, problem: &Problem) -> Result<Example, Diagnostic> {
    let fields = node.fields(&["input", "output", "answer", "group"])?;
    if let Some(output) = fields.get("output")
        && (problem.task.is_interactive() || problem.task.passes() > 1)
    {
        return Err(output
            .error("this kind of task has no single output")
            .help("list a solution that prints it under `solutions`"));
    }
    if let Some(answer) = fields.get("answer")
        && fields.get("output").is_none()
    {
        return Err(answer
            .error("an answer is only for judging an output")
            .help("add `output`, or rename `answer` to that"));
    }
    Ok(Example {
        must_be_accepted,
        group: fields.optional("group", |node| values::group(node, problem))?,
        input: fields.require("input")?.text()?.to_owned(),
        output: fields.optional("output", Node::text)?.map(str::to_owned),
        answer: fields.optional("answer", Node::text)?.map(str::to_owned),
        node: node.clone(),
    })
}
