//! Reads the kinds of value that occur under several keys: limits, paths, arguments and names.

use std::path::{Path, PathBuf};

use crate::base::diagnostic::Diagnostic;
use crate::base::units;
use crate::problem::{Limits, Problem};
use crate::yaml::{Fields, Node, Shape};

pub(super) fn limits(node: &Node, defaults: Limits) -> Result<Limits, Diagnostic> {
    let fields = node.fields(&["time", "memory", "output"])?;
    let time = fields.optional("time", |node| node.parsed(units::parse_time))?;
    let memory = fields.optional("memory", |node| node.parsed(units::parse_size))?;
    let output = fields.optional("output", |node| node.parsed(units::parse_size))?;
    Ok(Limits {
        time: time.unwrap_or(defaults.time),
        memory: memory.unwrap_or(defaults.memory),
        output: output.unwrap_or(defaults.output),
    })
}

/// Reads the path of a file or folder that must exist. It is relative to the problem's folder
/// `dir`.
pub(super) fn path(node: &Node, dir: &Path) -> Result<PathBuf, Diagnostic> {
    let written = node.text()?.trim();
    let path = dir.join(written);
    if !written.is_empty() && path.exists() {
        return Ok(path);
    }
    let mut siblings = Vec::new();
    if let Ok(listing) = std::fs::read_dir(path.parent().unwrap_or(dir)) {
        for entry in listing.flatten() {
            let sibling = Path::new(written).with_file_name(entry.file_name());
            siblings.push(sibling.display().to_string());
        }
    }
    let missing = node.error(format!("there is no file `{written}` in {}", dir.display()));
    Err(match Diagnostic::nearest(written, &siblings) {
        Some(near) => missing.help(format!("did you mean `{near}`?")),
        None => missing
            .help("create it, or give its path from the problem's folder with / between the names"),
    })
}

pub(super) fn args(fields: Fields<'_>) -> Result<Vec<String>, Diagnostic> {
    let mut args = Vec::new();
    for node in items(fields.get("args")) {
        // YAML reads an unquoted `{seed}` as a map.
        if matches!(node.shape(), Shape::Map(_)) {
            return Err(node
                .error("expected an argument")
                .help("quote it: \"{seed}\""));
        }
        args.push(node.text()?.to_owned());
    }
    Ok(args)
}

/// Returns the index of the group that `node` names.
pub(super) fn group(node: &Node, problem: &Problem) -> Result<usize, Diagnostic> {
    problem
        .group_named(node.text()?.trim())
        .map_err(|unknown| Diagnostic {
            location: node.error("").location,
            ..unknown
        })
}

/// Returns the items of a key that may hold one value or a list, or be absent.
pub(super) fn items(node: Option<&Node>) -> &[Node] {
    node.map_or(&[], Node::items)
}

pub(super) fn has_key_besides(map: &Node, key: &str) -> Result<bool, Diagnostic> {
    Ok(map.entries()?.len() > usize::from(map.get(key).is_some()))
}

/// The names of problems, groups and recipes become file names.
pub(crate) fn check_name(name: &str) -> Result<(), String> {
    let has_allowed_characters = name
        .chars()
        .all(|c| c.is_alphanumeric() || "-_.".contains(c));
    if has_allowed_characters
        && name.starts_with(char::is_alphanumeric)
        && name.len() <= 100
        && name != "manifest.json"
    {
        return Ok(());
    }
    Err(format!(
        "`{name}` cannot be a name; \
         start with a letter or digit, and use up to 100 of them or - _ ."
    ))
}

/// Reads the one of `choices` whose name is given, in any letter case.
pub(super) fn choice<T: Copy>(
    node: &Node,
    what: &str,
    choices: &[T],
    name_of: fn(T) -> &'static str,
) -> Result<T, Diagnostic> {
    let text = node.text()?;
    let names: Vec<&str> = choices.iter().copied().map(name_of).collect();
    match names
        .iter()
        .position(|name| name.eq_ignore_ascii_case(text))
    {
        Some(index) => Ok(choices[index]),
        None => Err(node
            .error(format!("unknown {what} `{text}`"))
            .suggest(text, &names)),
    }
}
