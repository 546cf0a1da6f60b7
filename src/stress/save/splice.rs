//! Adds one recipe to the text of `problem.yaml`.
//!
//! It only inserts, so nothing that the setter wrote changes.

use crate::yaml::{Node, Shape};

const BOM: &str = "\u{feff}";

/// Text to put in front of the byte at an offset.
type Insertion = (usize, String);

/// Appends `recipe`, a one-line flow map, to the tests of the group at index `group`, or to the
/// top-level tests. Returns `None` if the layout prevents that, as when an alias shares the list.
pub(super) fn add_recipe(saved: &str, group: Option<usize>, recipe: &str) -> Option<String> {
    let line_end = if saved.contains("\r\n") { "\r\n" } else { "\n" };
    let saved = if saved.ends_with('\n') {
        saved.to_owned()
    } else {
        format!("{saved}{line_end}")
    };
    let text = plain(&saved);
    let before = Node::parse("", &text).ok()?;
    let mut edited = saved.clone();
    let insertions = insertions(&text, owner(&before, group)?, recipe)?;
    for (offset, addition) in insertions.into_iter().rev() {
        let offset = offset_as_saved(&saved, &text, offset);
        edited.insert_str(offset, &addition.replace('\n', line_end));
    }
    // The edit is used only if it adds the recipe and changes nothing else.
    let mut expected = Document::of(&before, group)?;
    expected
        .tests
        .push(Node::parse("", recipe).ok()?.canonical());
    let after = Node::parse("", &plain(&edited)).ok()?;
    if Document::of(&after, group)? != expected {
        return None;
    }
    Some(edited)
}

/// The text as the loader reads it.
pub(super) fn plain(saved: &str) -> String {
    saved.trim_start_matches(BOM).replace("\r\n", "\n")
}

fn offset_as_saved(saved: &str, text: &str, offset: usize) -> usize {
    let lines_before = text[..offset].matches('\n').count();
    let body = saved.trim_start_matches(BOM);
    let line_start: usize = body
        .split_inclusive('\n')
        .take(lines_before)
        .map(str::len)
        .sum();
    saved.len() - body.len() + line_start + column(text, offset)
}

fn column(text: &str, offset: usize) -> usize {
    offset - text[..offset].rfind('\n').map_or(0, |end| end + 1)
}

/// The map that has the `tests` key.
fn owner(root: &Node, group: Option<usize>) -> Option<&Node> {
    group.map_or(Some(root), |index| root.get("groups")?.items().get(index))
}

/// A document's content without its layout, with one list of tests apart from the rest.
#[derive(PartialEq)]
struct Document {
    tests: Vec<String>,
    rest: Vec<String>,
}

impl Document {
    fn of(root: &Node, group: Option<usize>) -> Option<Self> {
        let owner = owner(root, group)?;
        let mut rest = entries_without(owner, "tests")?;
        if let Some(group) = group {
            rest.extend(entries_without(root, "groups")?);
            for (index, other) in root.get("groups")?.items().iter().enumerate() {
                if index != group {
                    rest.push(other.canonical());
                }
            }
        }
        let tests = owner.get("tests").map_or(&[][..], Node::items);
        let tests = tests.iter().map(Node::canonical).collect();
        Some(Self { tests, rest })
    }
}

fn entries_without(map: &Node, left_out: &str) -> Option<Vec<String>> {
    let mut kept = Vec::new();
    for (key, value) in map.entries().ok()? {
        if key.text().ok() != Some(left_out) {
            kept.extend([key.canonical(), value.canonical()]);
        }
    }
    Some(kept)
}

/// Returns the insertions in the order of their offsets.
fn insertions(text: &str, owner: &Node, recipe: &str) -> Option<Vec<Insertion>> {
    let entries = owner.entries().ok()?;
    let Some((key, tests)) = entries
        .iter()
        .find(|(key, _)| key.text().ok() == Some("tests"))
    else {
        return add_key(text, owner, recipe);
    };
    let after_colon = key.offset() + text[key.offset()..].find(':')? + 1;
    let start = value_start(text, after_colon);
    Some(match tests.shape() {
        Shape::Null => vec![(after_colon, format!(" [{recipe}]"))],
        Shape::List(_) if text[start..].starts_with('[') => add_to_flow(text, start, recipe)?,
        Shape::List(_) => {
            let indent = " ".repeat(column(text, start));
            let end = block_end(text, start, |line| {
                line.strip_prefix(&indent)
                    .is_some_and(|rest| rest.starts_with([' ', '-']))
            });
            vec![(end, format!("{indent}- {recipe}\n"))]
        }
        Shape::Text(word) => {
            let quotes = if text[start..].starts_with(['"', '\'']) {
                2
            } else {
                0
            };
            vec![
                (start, "[".into()),
                (start + word.len() + quotes, format!(", {recipe}]")),
            ]
        }
        Shape::Map(_) if text[start..].starts_with('{') => {
            let (_, close) = flow_end(text, start)?;
            vec![(start, "[".into()), (close + 1, format!(", {recipe}]"))]
        }
        Shape::Map(_) => {
            let indent = " ".repeat(column(text, start));
            let end = block_end(text, start, |line| line.starts_with(&indent));
            let mut insertions = vec![(start, "- ".into())];
            for (line_end, _) in text[start..end - 1].match_indices('\n') {
                insertions.push((start + line_end + 1, "  ".into()));
            }
            insertions.push((end, format!("{indent}- {recipe}\n")));
            insertions
        }
    })
}

fn add_key(text: &str, owner: &Node, recipe: &str) -> Option<Vec<Insertion>> {
    let start = owner.offset();
    if text[start..].starts_with('{') {
        return add_to_flow(text, start, &format!("tests: [{recipe}]"));
    }
    let indent = " ".repeat(column(text, start));
    let end = block_end(text, start, |line| {
        line.starts_with(&indent) && !line.starts_with("...")
    });
    Some(vec![(
        end,
        format!("{indent}tests:\n{indent}  - {recipe}\n"),
    )])
}

/// Skips white space, comments and an anchor.
fn value_start(text: &str, from: usize) -> usize {
    let mut rest = text[from..].trim_start();
    while rest.starts_with(['#', '&']) {
        let end = if rest.starts_with('#') {
            rest.find('\n')
        } else {
            rest.find(char::is_whitespace)
        };
        rest = rest[end.unwrap_or(rest.len())..].trim_start();
    }
    text.len() - rest.len()
}

/// Returns the end of the last line that is `inside` the block at `start`. Blank lines and comments
/// do not end a block.
fn block_end(text: &str, start: usize, inside: impl Fn(&str) -> bool) -> usize {
    let mut at = start;
    let mut end = start;
    for line in text[start..].split_inclusive('\n') {
        let is_first = at == start;
        at += line.len();
        if is_first || (!line.trim().is_empty() && inside(line)) {
            end = at;
        } else if !line.trim().is_empty() && !line.trim_start().starts_with('#') {
            break;
        }
    }
    end
}

fn add_to_flow(text: &str, open: usize, item: &str) -> Option<Vec<Insertion>> {
    let (content_end, close) = flow_end(text, open)?;
    if content_end == open + 1 {
        return Some(vec![(content_end, item.to_owned())]);
    }
    let has_trailing_comma = text[..content_end].ends_with(',');
    let comma_before = if has_trailing_comma { "" } else { "," };
    if !text[content_end..close].contains('\n') {
        return Some(vec![(content_end, format!("{comma_before} {item}"))]);
    }
    let comma_after = if has_trailing_comma { "," } else { "" };
    let last_line = &text[content_end - column(text, content_end)..];
    let last_indent = last_line.len() - last_line.trim_start().len();
    let indent = " ".repeat(last_indent.max(column(text, close)));
    let closing_line = close - column(text, close);
    Some(vec![
        (content_end, comma_before.into()),
        (closing_line, format!("{indent}{item}{comma_after}\n")),
    ])
}

/// Returns where the content of the brackets at `open` ends, ignoring comments, and
/// where they close.
fn flow_end(text: &str, open: usize) -> Option<(usize, usize)> {
    let bytes = text.as_bytes();
    let mut at = open + 1;
    let mut content_end = at;
    let mut depth = 1;
    loop {
        match *bytes.get(at)? {
            b'#' if bytes[at - 1].is_ascii_whitespace() => at += text[at..].find('\n')?,
            quote @ (b'"' | b'\'') if b"[{,:'".contains(&bytes[content_end - 1]) => {
                at += 1;
                while *bytes.get(at)? != quote {
                    let is_escape = quote == b'"' && bytes[at] == b'\\';
                    at += if is_escape { 2 } else { 1 };
                }
            }
            b'[' | b'{' => depth += 1,
            b']' | b'}' if depth == 1 => return Some((content_end, at)),
            b']' | b'}' => depth -= 1,
            _ => {}
        }
        at += 1;
        if !bytes[at - 1].is_ascii_whitespace() {
            content_end = at;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn windows(text: &str) -> String {
        format!("{BOM}{}", text.replace('\n', "\r\n"))
    }

    /// `«` and `»` mark what is added.
    fn check(group: Option<usize>, marked: &str) {
        let before: String = marked.split(['«', '»']).step_by(2).collect();
        let after = marked.replace(['«', '»'], "");
        assert_eq!(
            add_recipe(&before, group, "{ a: b }").as_ref(),
            Some(&after)
        );

        assert_eq!(
            add_recipe(&windows(&before), group, "{ a: b }"),
            Some(windows(&after))
        );
    }

    #[test]
    fn block_lists_keep_their_comments() {
        check(
            None,
            "title: é\ntests: # all\n  - edge # why\n\n  # next\n  - random: 5\n\
             «  - { a: b }\n»\n# end\nx: 1\n",
        );
        check(
            None,
            "tests:\n- input: |\n    # .\n\n    - 1\n«- { a: b }\n»x: 1\n",
        );
        check(
            Some(0),
            "groups:\n  - name: a\n    tests: &t\n    - edge\n«    - { a: b }\n»  - name: b\n",
        );
    }

    #[test]
    fn flow_lists_keep_their_layout() {
        check(None, "tests: [edge, random: 5«, { a: b }»] # ]\n");
        check(None, "tests: [«{ a: b }»]\n");
        check(
            None,
            "tests: [ {input: \"]\\\" #\"}, {input: 'it''s ]'}, it's«, { a: b }» ]\n",
        );
        check(
            None,
            "tests: [\n  edge, # one ]\n  random: 5«,» # two\n«  { a: b }\n»]\n",
        );
        check(None, "tests: [\n  edge,\n«  { a: b },\n»]\n");
        check(
            Some(1),
            "groups:\n  - { name: a, tests: [edge] }\n  \
             - { name: 漢, tests: [edge«, { a: b }»], x: 1 }\n",
        );
    }

    #[test]
    fn a_lone_recipe_or_none_becomes_a_list() {
        check(None, "tests: «[»edge«, { a: b }]» # only\n");
        check(None, "tests: «[»{ random: 5 }«, { a: b }]»\n");
        check(
            None,
            "tests:\n  «- »random: 5\n«  »  name: x\n«  - { a: b }\n»y: 1\n",
        );
        check(None, "tests:« [{ a: b }]» # none\nx: 1\n");
        check(
            None,
            "title: x\nsamples:\n  - input: 1\n«tests:\n  - { a: b }\n»",
        );
        check(
            Some(0),
            "groups:\n  - name: a\n«    tests:\n      - { a: b }\n»  - name: b\n",
        );
        check(Some(0), "groups: [{ name: a«, tests: [{ a: b }]» }]\n");
    }

    #[test]
    fn a_list_that_two_groups_share_is_left_alone() {
        let shared = "groups:\n  - { name: a, tests: &t [edge] }\n  - { name: b, tests: *t }\n";
        assert_eq!(
            [0, 1].map(|group| add_recipe(shared, Some(group), "{ a: b }")),
            [None, None]
        );
    }
}
