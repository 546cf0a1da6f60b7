//! Reads the keys of `problem.yaml` that give limits, programs, the reference and named files.

use std::path::{Path, PathBuf};

use super::{Answer, CheckerProgram, Compare, Files, Limits, Question, Validator};
use crate::base::diagnostic::Diagnostic;
use crate::base::units;
use crate::checker::Protocol;
use crate::input::Format;
use crate::yaml::{Fields, Node, Shape};

pub(super) fn limits(node: &Node, defaults: Limits) -> Result<Limits, Diagnostic> {
    let fields = node.fields(&["time", "memory", "output"])?;
    let size = |key| fields.optional(key, |node| node.parsed(units::parse_size));
    Ok(Limits {
        time: fields
            .optional("time", |node| node.parsed(units::parse_time))?
            .unwrap_or(defaults.time),
        memory: size("memory")?.unwrap_or(defaults.memory),
        output: size("output")?.unwrap_or(defaults.output),
    })
}

/// A file or folder that must exist, named from the problem's folder.
pub(super) fn path(node: &Node, dir: &Path) -> Result<PathBuf, Diagnostic> {
    let written = node.text()?.trim();
    let path = dir.join(written);
    if !written.is_empty() && path.exists() {
        return Ok(path);
    }
    let beside: Vec<String> = std::fs::read_dir(path.parent().unwrap_or(dir))
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| {
            Path::new(written)
                .with_file_name(entry.file_name())
                .display()
                .to_string()
        })
        .collect();
    let missing = node.error(format!("there is no file `{written}` in {}", dir.display()));
    Err(match Diagnostic::nearest(written, &beside) {
        Some(near) => missing.help(format!("did you mean `{near}`?")),
        None => missing
            .help("create it, or give its path from the problem's folder with / between the names"),
    })
}

pub(super) fn args(fields: Fields<'_>) -> Result<Vec<String>, Diagnostic> {
    let arg = |node: &Node| match node.shape() {
        Shape::Map(_) => Err(node
            .error("expected an argument")
            .help("quote it: \"{seed}\"")),
        _ => node.text().map(str::to_owned),
    };
    fields
        .get("args")
        .map_or(&[][..], Node::items)
        .iter()
        .map(arg)
        .collect()
}

pub(super) fn answer(
    node: &Node,
    dir: &Path,
    format: Option<&Format>,
) -> Result<Answer, Diagnostic> {
    if let Shape::Text(text) = node.shape() {
        return Err(node
            .error("expected a program or a solver")
            .help(format!("write `{{program: {}}}`", text.trim())));
    }
    if node.get("program").is_some() {
        return Ok(Answer::Program(path(
            node.fields(&["program"])?.require("program")?,
            dir,
        )?));
    }
    let fields = node.fields(&["solver", "board", "program"])?;
    let (solver, board) = (fields.require("solver")?, fields.require("board")?);
    let question = match solver.text()?.to_ascii_lowercase().as_str() {
        "reachable" => Question::Reachable,
        "min-moves" => Question::MinMoves,
        other => {
            return Err(solver
                .error(format!("unknown solver `{other}`"))
                .suggest(other, &["reachable", "min-moves"]));
        }
    };
    let format = format.ok_or_else(|| {
        node.error("a solver needs the input described")
            .help("add `input`")
    })?;
    board.parsed(|name| format.check_board_variable(name, question == Question::MinMoves))?;
    Ok(Answer::Solver {
        question,
        board: board.text()?.trim().to_owned(),
    })
}

pub(super) fn compare(node: &Node, dir: &Path) -> Result<Compare, Diagnostic> {
    match node.shape() {
        Shape::Map(_) => judge(node, dir).map(Compare::Program),
        _ => node.parsed(str::parse).map(Compare::Builtin),
    }
}

pub(super) fn judge(node: &Node, dir: &Path) -> Result<CheckerProgram, Diagnostic> {
    // The protocols give the same exit codes opposite meanings, so none is assumed.
    let no_protocol = || {
        node.error("the protocol is missing")
            .help("write `{program: FILE, protocol: testlib}`, or `kattis`")
    };
    if matches!(node.shape(), Shape::Text(_)) {
        return Err(no_protocol());
    }
    let fields = node.fields(&["program", "protocol", "args"])?;
    Ok(CheckerProgram {
        program: path(fields.require("program")?, dir)?,
        protocol: fields
            .get("protocol")
            .ok_or_else(no_protocol)?
            .parsed(str::parse)?,
        args: args(fields)?,
    })
}

pub(super) fn validators(node: Option<&Node>, dir: &Path) -> Result<Vec<Validator>, Diagnostic> {
    let validator = |node: &Node| {
        if !matches!(node.shape(), Shape::Map(_)) {
            return Ok(Validator {
                program: path(node, dir)?,
                protocol: None,
                args: Vec::new(),
            });
        }
        let fields = node.fields(&["program", "protocol", "args"])?;
        Ok(Validator {
            program: path(fields.require("program")?, dir)?,
            protocol: fields.optional("protocol", testlib_or_kattis)?,
            args: args(fields)?,
        })
    };
    node.map_or(&[][..], Node::items)
        .iter()
        .map(validator)
        .collect()
}

/// The protocol of a validator or an interactor.
pub(super) fn testlib_or_kattis(node: &Node) -> Result<Protocol, Diagnostic> {
    match node.parsed(str::parse)? {
        Protocol::Lemon => Err(node
            .error("the Lemon protocol is for checkers only")
            .help("use `testlib` or `kattis`")),
        protocol => Ok(protocol),
    }
}

pub(super) fn files(node: &Node) -> Result<Files, Diagnostic> {
    let fields = node.fields(&["input", "output"])?;
    let name = |node: &Node| {
        node.parsed(|name| match name {
            _ if name.is_empty()
                || name.starts_with('.')
                || name.contains(['/', '\\', '\0'])
                || name.len() > 200 =>
            {
                Err(format!(
                    "`{name}` is not a plain file name; write one such as task.in"
                ))
            }
            _ => Ok(name.to_owned()),
        })
    };
    let files = Files {
        input: fields.optional("input", name)?,
        output: fields.optional("output", name)?,
        stdio: false,
    };
    if files.input == files.output {
        return Err(node
            .error("the input and output need names of their own")
            .help("write `{input: a.in, output: a.out}`"));
    }
    Ok(files)
}
