//! Adds one recipe to the text of `problem.yaml` by insertions alone, so that nothing the setter wrote changes.

use crate::yaml::{Node, Shape};

const BOM: &str = "\u{feff}";

/// Text to put in front of the byte at an offset.
type Insertion = (usize, String);

/// `saved` with `recipe`, a one-line flow map, at the end of the tests of the `group`th entry of `groups`, or of
/// the top-level tests. `None` if the layout defeats that, as when an alias shares the list.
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
    for (offset, addition) in insertions(&text, owner(&before, group)?, recipe)?
        .into_iter()
        .rev()
    {
        edited.insert_str(
            offset_as_saved(&saved, &text, offset),
            &addition.replace('\n', line_end),
        );
    }
    let (rest, mut tests) = split(&before, group)?;
    tests.push(Node::parse("", recipe).ok()?.canonical());
    (split(&Node::parse("", &plain(&edited)).ok()?, group)? == (rest, tests)).then_some(edited)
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
    group.map_or(Some(root), |place| root.get("groups")?.items().get(place))
}

/// All of the document but the list of tests, and that list.
fn split(root: &Node, group: Option<usize>) -> Option<(Vec<String>, Vec<String>)> {
    let without = |map: &Node, key: &str| -> Option<Vec<String>> {
        let kept = map
            .entries()
            .ok()?
            .iter()
            .filter(|(name, _)| name.text().ok() != Some(key));
        Some(
            kept.flat_map(|(name, value)| [name.canonical(), value.canonical()])
                .collect(),
        )
    };
    let owner = owner(root, group)?;
    let mut rest = without(owner, "tests")?;
    if let Some(place) = group {
        rest.extend(without(root, "groups")?);
        let others = root
            .get("groups")?
            .items()
            .iter()
            .enumerate()
            .filter(|(other, _)| *other != place);
        rest.extend(others.map(|(_, other)| other.canonical()));
    }
    Some((
        rest,
        owner
            .get("tests")
            .map_or(&[][..], Node::items)
            .iter()
            .map(Node::canonical)
            .collect(),
    ))
}

/// In the order of their offsets.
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
            let inside = |line: &str| {
                line.strip_prefix(&indent)
                    .is_some_and(|rest| rest.starts_with([' ', '-']))
            };
            vec![(
                block_end(text, start, inside),
                format!("{indent}- {recipe}\n"),
            )]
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
            vec![
                (start, "[".into()),
                (flow_end(text, start)?.1 + 1, format!(", {recipe}]")),
            ]
        }
        Shape::Map(_) => {
            let indent = " ".repeat(column(text, start));
            let end = block_end(text, start, |line| line.starts_with(&indent));
            let later_lines = text[start..end - 1]
                .match_indices('\n')
                .map(|(at, _)| (start + at + 1, "  ".into()));
            [(start, "- ".into())]
                .into_iter()
                .chain(later_lines)
                .chain([(end, format!("{indent}- {recipe}\n"))])
                .collect()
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

/// Passes over blanks, comments and an anchor.
fn value_start(text: &str, from: usize) -> usize {
    let mut rest = text[from..].trim_start();
    while rest.starts_with(['#', '&']) {
        let ends = |c: char| {
            if rest.starts_with('#') {
                c == '\n'
            } else {
                c.is_whitespace()
            }
        };
        rest = rest[rest.find(ends).unwrap_or(rest.len())..].trim_start();
    }
    text.len() - rest.len()
}

/// The end of the last line that is `inside` the block at `start`. Blank lines and comments do not end a block.
fn block_end(text: &str, start: usize, inside: impl Fn(&str) -> bool) -> usize {
    let (mut at, mut end) = (start, start);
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
    let is_empty = content_end == open + 1;
    let has_comma = text[..content_end].ends_with(',');
    let (before, after) = (
        if is_empty || has_comma { "" } else { "," },
        if has_comma { "," } else { "" },
    );
    if is_empty || !text[content_end..close].contains('\n') {
        return Some(vec![(
            content_end,
            format!("{before}{}{item}", if is_empty { "" } else { " " }),
        )]);
    }
    let last_line = &text[content_end - column(text, content_end)..];
    let indent =
        " ".repeat((last_line.len() - last_line.trim_start().len()).max(column(text, close)));
    Some(vec![
        (content_end, before.into()),
        (
            close - column(text, close),
            format!("{indent}{item}{after}\n"),
        ),
    ])
}

/// Where the content of the brackets at `open` ends, comments aside, and where they close.
fn flow_end(text: &str, open: usize) -> Option<(usize, usize)> {
    let bytes = text.as_bytes();
    let (mut at, mut content_end, mut depth) = (open + 1, open + 1, 1);
    loop {
        match *bytes.get(at)? {
            b'#' if bytes[at - 1].is_ascii_whitespace() => at += text[at..].find('\n')?,
            quote @ (b'"' | b'\'') if b"[{,:'".contains(&bytes[content_end - 1]) => {
                at += 1;
                while *bytes.get(at)? != quote {
                    at += if quote == b'"' && bytes[at] == b'\\' {
                        2
                    } else {
                        1
                    };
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

    /// `«` and `»` mark what is added.
    fn check(group: Option<usize>, marked: &str) {
        let before: String = marked.split(['«', '»']).step_by(2).collect();
        let after = marked.replace(['«', '»'], "");
        assert_eq!(
            add_recipe(&before, group, "{ a: b }").as_ref(),
            Some(&after)
        );
        let windows = |text: &str| format!("{BOM}{}", text.replace('\n', "\r\n"));
        assert_eq!(
            add_recipe(&windows(&before), group, "{ a: b }"),
            Some(windows(&after))
        );
    }

    #[test]
    fn block_lists_keep_their_comments() {
        check(
            None,
            "title: é\ntests: # all\n  - edge # why\n\n  # next\n  - random: 5\n«  - { a: b }\n»\n# end\nx: 1\n",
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
            "groups:\n  - { name: a, tests: [edge] }\n  - { name: 漢, tests: [edge«, { a: b }»], x: 1 }\n",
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
