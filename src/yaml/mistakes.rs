//! Finds and explains the mistakes that people make in YAML.

use std::collections::HashSet;

use super::node::{Document, Node, Shape};
use super::outline::error_offset;
use crate::base::diagnostic::Diagnostic;
use crate::base::text;

/// The scanner slows down with each open bracket, and it runs before the depth can be checked.
const MAX_OPEN_BRACKETS: usize = 1000;

pub(super) fn check_brackets(document: &Document) -> Result<(), Diagnostic> {
    let mut open = 0usize;
    for (offset, byte) in document.text.bytes().enumerate() {
        match byte {
            b'[' | b'{' => open += 1,
            b']' | b'}' => open = open.saturating_sub(1),
            _ => {}
        }
        if open > MAX_OPEN_BRACKETS {
            let message =
                format!("more than {MAX_OPEN_BRACKETS} brackets are open, which is the limit");
            let help = "if this is test data, put it in a file and list the file under `files`";
            return Err(document.error_at(message, offset, 1).help(help));
        }
    }
    Ok(())
}

/// Turns a syntax error into a diagnostic with a suggested fix.
pub(super) fn explain(document: &Document, error: &serde_yaml::Error) -> Diagnostic {
    let full = error.to_string();
    let message = full.split(" at line ").next().unwrap_or(&full);
    let offset = error_offset(&document.text, error);
    let help = match text::help_for_invisible_mistake(&document.text, offset) {
        Some(help) => help,
        None => suggested_fix(message, &document.text[offset..]),
    };
    document
        .error_at(format!("bad YAML: {message}"), offset, 1)
        .help(help)
}

/// `rest` is the document from the error on.
fn suggested_fix(message: &str, rest: &str) -> &'static str {
    if message.contains("limit") {
        "make the file smaller, or use fewer aliases"
    } else if message.contains("more than one document") {
        "keep one document, with no `---` in the middle"
    } else if message.contains("tab") || rest.starts_with('\t') {
        "indent with spaces, not tabs"
    } else if message.contains("expected ',' or") {
        "close the bracket, or quote text that contains , [ ] { or }"
    } else if message.contains("expected key") || message.contains("'-' indicator") {
        "indent this line like the other entries at its level"
    } else if message.contains("expected ':'") {
        "write `key: value`, with a space after the colon"
    } else {
        "if this is text, quote it: * & ! % @ [ { and `: ` have special meanings in YAML"
    }
}

/// Refuses valid YAML that cannot be what was meant: a repeated key, or `min(a,b)` split in two.
pub(super) fn check_tree(node: &Node) -> Result<(), Diagnostic> {
    match node.shape() {
        Shape::Null | Shape::Text(_) => Ok(()),
        Shape::List(items) => check_list(items),
        Shape::Map(entries) => check_map(entries),
    }
}

fn check_list(items: &[Node]) -> Result<(), Diagnostic> {
    // The last item has no comma after it, so it cannot have been split.
    if let Some((_, before_last)) = items.split_last() {
        for item in before_last {
            check_not_split(item)?;
        }
    }
    for item in items {
        check_tree(item)?;
    }
    Ok(())
}

fn check_map(entries: &[(Node, Node)]) -> Result<(), Diagnostic> {
    // The second half of a split value becomes a key with no value.
    for ((_, value), (_, next_value)) in entries.iter().zip(entries.iter().skip(1)) {
        if matches!(next_value.shape(), Shape::Null) {
            check_not_split(value)?;
        }
    }
    let mut seen = HashSet::new();
    for (key, value) in entries {
        if let Shape::Text(name) = key.shape()
            && !seen.insert(name)
        {
            let repeated = key.error(format!("`{name}` appears twice"));
            return Err(repeated.help("keep one of them"));
        }
        check_tree(value)?;
    }
    Ok(())
}

fn check_not_split(node: &Node) -> Result<(), Diagnostic> {
    match node.shape() {
        Shape::Text(text) if is_unfinished_call(text) => {
            let help = "inside { } or [ ] a comma ends the value, so quote the whole expression";
            Err(node.error(format!("`{text}` is cut off")).help(help))
        }
        _ => Ok(()),
    }
}

fn is_unfinished_call(text: &str) -> bool {
    let has_call = ["min(", "max(", "gcd("]
        .iter()
        .any(|call| text.contains(call));
    has_call && !text.contains('\n') && text.matches('(').count() > text.matches(')').count()
}
