//! Reads the keys that name the setter's programs: the reference, checkers and validators.

use std::path::{Path, PathBuf};

use super::values;
use crate::base::diagnostic::Diagnostic;
use crate::base::units;
use crate::checker::Protocol;
use crate::input::Format;
use crate::problem::{
    Answer, CheckerProgram, Compare, HomeJudge, Problem, Question, Scores, Validator,
};
use crate::yaml::{Node, Shape};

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
        let program = node.fields(&["program"])?.require("program")?;
        return Ok(Answer::Program(values::path(program, dir)?));
    }
    let fields = node.fields(&["solver", "board", "program"])?;
    let solver = fields.require("solver")?;
    let board = fields.require("board")?;
    let question = match solver.text()?.to_ascii_lowercase().as_str() {
        "reachable" => Question::Reachable,
        "min-moves" => Question::MinMoves,
        other => {
            return Err(solver
                .error(format!("unknown solver `{other}`"))
                .suggest(other, &["reachable", "min-moves"]));
        }
    };
    let Some(format) = format else {
        return Err(node
            .error("a solver needs a description of the input")
            .help("add `input`"));
    };
    board.parsed(|name| format.check_board_variable(name, question == Question::MinMoves))?;
    Ok(Answer::Solver {
        question,
        board: board.text()?.trim().to_owned(),
    })
}

pub(super) fn compare(node: &Node, dir: &Path) -> Result<Compare, Diagnostic> {
    match node.shape() {
        Shape::Map(_) => checker(node, dir).map(Compare::Program),
        _ => node.parsed(str::parse).map(Compare::Builtin),
    }
}

pub(super) fn interactor(node: &Node, dir: &Path) -> Result<CheckerProgram, Diagnostic> {
    if let Some(protocol) = node.get("protocol") {
        testlib_or_kattis(protocol)?;
    }
    checker(node, dir)
}

fn checker(node: &Node, dir: &Path) -> Result<CheckerProgram, Diagnostic> {
    if matches!(node.shape(), Shape::Text(_)) {
        return Err(missing_protocol(node));
    }
    let keys = [
        "program", "protocol", "args", "scores", "partial", "as_in", "time", "memory",
    ];
    let fields = node.fields(&keys)?;
    let program = values::path(fields.require("program")?, dir)?;
    let protocol = fields
        .get("protocol")
        .ok_or_else(|| missing_protocol(node))?;
    let protocol = protocol.parsed(str::parse)?;
    let scores = fields.optional("scores", |node| scores(node, protocol))?;
    let partial = fields.optional("partial", |node| {
        values::choice(node, "value", &["accepted", "rejected"], |name| name)
    })?;
    let as_in = fields.optional("as_in", |node| {
        values::choice(
            node,
            "judge",
            &[HomeJudge::Hydro, HomeJudge::Lemon],
            HomeJudge::name,
        )
    })?;
    if let Some(node) = fields.get("as_in")
        && matches!(scores, Some(Scores::Percent | Scores::Points))
    {
        return Err(node
            .error("that judge has its own meaning for a `quitp` value")
            .help("remove `as_in`, or write `scores: true`"));
    }
    Ok(CheckerProgram {
        program,
        protocol,
        args: values::args(fields)?,
        scores: scores.unwrap_or_default(),
        accepts_partial: partial == Some("accepted"),
        as_in,
        time: fields.optional("time", |node| node.parsed(units::parse_time))?,
        memory: fields.optional("memory", |node| node.parsed(units::parse_size))?,
    })
}

fn scores(node: &Node, protocol: Protocol) -> Result<Scores, Diagnostic> {
    if let Ok(gives_scores) = node.flag() {
        return Ok(if gives_scores {
            Scores::Usual
        } else {
            Scores::None
        });
    }
    let choices = [Scores::Usual, Scores::None, Scores::Percent, Scores::Points];
    let scores = values::choice(node, "value", &choices, Scores::name)?;
    if protocol != Protocol::Testlib {
        return Err(node
            .error(format!(
                "the {protocol} protocol already says what a score means"
            ))
            .help("write `scores: true`"));
    }
    Ok(scores)
}

/// The protocols give the same exit codes opposite meanings, so there is no default.
fn missing_protocol(node: &Node) -> Diagnostic {
    node.error("the protocol is missing")
        .help("write `{program: FILE, protocol: testlib}`, or `kattis`")
}

pub(super) fn repair(node: &Node, problem: &Problem) -> Result<PathBuf, Diagnostic> {
    if problem.format.is_none() {
        return Err(node
            .error("`repair` needs a description of the input to draw from")
            .help("add `lines` and `vars` under `input`"));
    }
    values::path(node, &problem.dir)
}

pub(super) fn validators(node: Option<&Node>, dir: &Path) -> Result<Vec<Validator>, Diagnostic> {
    let items = values::items(node);
    items.iter().map(|item| validator(item, dir)).collect()
}

fn validator(node: &Node, dir: &Path) -> Result<Validator, Diagnostic> {
    if !matches!(node.shape(), Shape::Map(_)) {
        return Ok(Validator {
            program: values::path(node, dir)?,
            protocol: None,
            args: Vec::new(),
        });
    }
    let fields = node.fields(&["program", "protocol", "args"])?;
    Ok(Validator {
        program: values::path(fields.require("program")?, dir)?,
        protocol: fields.optional("protocol", testlib_or_kattis)?,
        args: values::args(fields)?,
    })
}

/// Reads the protocol of a validator or an interactor.
fn testlib_or_kattis(node: &Node) -> Result<Protocol, Diagnostic> {
    match node.parsed(str::parse)? {
        Protocol::Lemon => Err(node
            .error("the Lemon protocol is for checkers only")
            .help("use `testlib` or `kattis`")),
        protocol @ (Protocol::Testlib | Protocol::Kattis) => Ok(protocol),
    }
}
