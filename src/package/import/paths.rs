//! Finds the paths in a `problem.yaml`, and changes them without touching its comments or layout.

use std::ops::Range;

use crate::base::diagnostic::Diagnostic;
use crate::yaml::{self, Node, Shape};

/// The values that name a file, a folder or a pattern of tests. An import loads its copy of the
/// problem, so a key that is missing here leads to a refusal and not to a broken problem.
pub(super) fn find(root: &Node) -> Vec<&Node> {
    let mut paths = Vec::new();
    add_programs_and_tests(root, &mut paths);
    if let Some(input) = root.get("input") {
        add_input_programs(input, &mut paths);
    }
    for group in items(root, "groups") {
        add_programs_and_tests(group, &mut paths);
        add_input_programs(group, &mut paths);
    }
    paths.extend(items(root, "extra"));
    if let Some(Shape::Map(solutions)) = root.get("solutions").map(Node::shape) {
        paths.extend(solutions.iter().map(|(path, _)| path));
    }
    paths
}

fn add_programs_and_tests<'a>(owner: &'a Node, paths: &mut Vec<&'a Node>) {
    for key in ["answer", "compare", "interactor", "samples", "tests"] {
        for item in items(owner, key) {
            paths.extend(item.get("program"));
            paths.extend(items(item, "files"));
        }
    }
}

fn add_input_programs<'a>(owner: &'a Node, paths: &mut Vec<&'a Node>) {
    paths.extend(owner.get("repair"));
    for validator in items(owner, "validator") {
        paths.push(validator.get("program").unwrap_or(validator));
    }
}

fn items<'a>(owner: &'a Node, key: &str) -> &'a [Node] {
    owner.get(key).map_or(&[], Node::items)
}

/// `text` with each node, which must come from it, changed to its new value.
pub(super) fn replace(text: &str, changes: &[(&Node, String)]) -> Result<String, Diagnostic> {
    let mut edits = Vec::new();
    for (node, new_value) in changes {
        edits.push((span_of(text, node)?, new_value));
    }
    edits.sort_by_key(|(span, _)| span.start);
    // An alias is found where its anchor is.
    edits.dedup();
    let mut edited = text.to_owned();
    for (span, new_value) in edits.into_iter().rev() {
        edited.replace_range(span, &spelling(new_value));
    }
    Ok(edited)
}

/// The bytes of the node's value in `text`, with any quotes around it.
fn span_of(text: &str, node: &Node) -> Result<Range<usize>, Diagnostic> {
    let value = node.text()?.trim();
    let offset = node.offset();
    let rest_of_line = text[offset..].lines().next().unwrap_or_default();
    let Some(column) = rest_of_line.find(value) else {
        return Err(node
            .error(format!("the path `{value}` cannot be changed to its copy"))
            .help("write the path on one line, with no `\\` in it"));
    };
    let start = offset + column;
    let end = start + value.len();
    let is_quoted = ['"', '\'']
        .into_iter()
        .any(|quote| text[..start].ends_with(quote) && text[end..].starts_with(quote));
    Ok(if is_quoted {
        start - 1..end + 1
    } else {
        start..end
    })
}

fn spelling(path: &str) -> String {
    let needs_no_quotes = path
        .chars()
        .all(|c| c.is_alphanumeric() || "-_./".contains(c));
    if needs_no_quotes {
        path.to_owned()
    } else {
        yaml::quote(path)
    }
}
