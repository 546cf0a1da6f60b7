//! Reads `lines` and `forms`.

use super::block::{Form, Item};
use super::kind::Kind;
use super::model::{Format, Var};
use super::separators;
use crate::base::diagnostic::Diagnostic;
use crate::input::expr::ast::VarId;
use crate::input::expr::syntax;
use crate::yaml::Node;

const MOST_FORMS: usize = 64;

/// The block whose lines are being read.
#[derive(Clone, Copy)]
struct Layout<'a> {
    format: &'a Format,
    parent: Option<VarId>,
    /// Whether a word such as `a/b` holds variables, and is not fixed text.
    has_separators: bool,
}

/// Reads the forms of the block of `parent`, whose variables are declared already.
pub(super) fn lay_out(
    format: &mut Format,
    node: &Node,
    parent: Option<VarId>,
) -> Result<(), Diagnostic> {
    let layout = Layout {
        format,
        parent,
        has_separators: separators::are_needed(format, parent, &unquoted_words(node)),
    };
    let mut forms = match (node.get("lines"), node.get("forms")) {
        (Some(lines), None) => vec![parse_form(layout, lines, false)?],
        (None, Some(choices)) => parse_tagged_forms(layout, choices)?,
        (Some(_), Some(choices)) => {
            return Err(choices
                .error("`forms` and `lines` cannot be used together")
                .help("remove one of them"));
        }
        (None, None) => {
            return Err(node
                .error("`lines` is missing")
                .help("list the lines, as in `lines: [n, a]`"));
        }
    };
    let written: Vec<_> = forms.iter().flat_map(|form| form.vars.clone()).collect();
    for form in &mut forms {
        measure_lengths(format, form, parent, &written)?;
    }
    for &id in &format.block(parent).vars {
        let is_missing = forms.iter().all(|form| !form.vars.contains(&id));
        if is_missing && format.vars[id].summary.is_none() {
            let help = "add it to `lines`; \
                        only the length of a string, an array or the last rows can be left out";
            return Err(format.vars[id]
                .error("does not appear in `lines`")
                .help(help));
        }
    }
    format.block_mut(parent).forms = forms;
    Ok(())
}

/// The words of the `lines` or `forms` of `node` that are not in quotes.
fn unquoted_words(node: &Node) -> Vec<&str> {
    let forms = node.get("forms").map_or(&[][..], Node::items);
    let lines = node
        .get("lines")
        .into_iter()
        .chain(forms)
        .flat_map(Node::items);
    let texts = lines.filter_map(|line| line.text().ok());
    let words = texts.flat_map(str::split_whitespace);
    words.filter(|word| unquote(word) == *word).collect()
}

fn parse_tagged_forms(layout: Layout, choices: &Node) -> Result<Vec<Form>, Diagnostic> {
    if !(1..=MOST_FORMS).contains(&choices.items().len()) {
        return Err(choices.error(format!("expected from 1 to {MOST_FORMS} forms")));
    }
    let mut forms: Vec<Form> = Vec::new();
    for lines in choices.items() {
        let form = parse_form(layout, lines, true)?;
        if form.tag().is_none() || forms.iter().any(|other| other.tag() == form.tag()) {
            let help = "for example: `forms: [1 k u, 2 a b]`";
            return Err(lines
                .error("each form must start with a fixed word of its own")
                .help(help));
        }
        forms.push(form);
    }
    Ok(forms)
}

/// The first word of a form that is `tagged` may look like a name and yet be a fixed word.
fn parse_form(layout: Layout, lines: &Node, tagged: bool) -> Result<Form, Diagnostic> {
    let mut form = Form::default();
    for line in lines.items() {
        let mut items = Vec::new();
        for word in line.text()?.split_whitespace() {
            let is_tag = tagged && form.lines.is_empty() && items.is_empty();
            items.extend(parse_word(layout, word, is_tag, line)?);
        }
        for item in &items {
            let Item::Var { id, .. } = *item else {
                continue;
            };
            let var = &layout.format.vars[id];
            let name = &var.name;
            if form.vars.contains(&id) {
                return Err(line
                    .error(format!("`{name}` is in the lines twice"))
                    .help("give each value its own name"));
            }
            if items.len() > 1 && var.kind.takes_lines() {
                return Err(line
                    .error(format!("`{name}` cannot share a line with other values"))
                    .help("put a comma on each side of it"));
            }
            form.vars.push(id);
        }
        form.lines.push(items);
    }
    if form.lines.iter().all(Vec::is_empty) {
        return Err(lines
            .error("there is nothing on these lines")
            .help("list them, as in `lines: [n, a]`"));
    }
    Ok(form)
}

/// The items of one `word` of `line`.
fn parse_word(
    layout: Layout,
    word: &str,
    is_tag: bool,
    line: &Node,
) -> Result<Vec<Item>, Diagnostic> {
    let Layout { format, parent, .. } = layout;
    if let Some(id) = format.field(parent, word) {
        return Ok(vec![Item::Var { id, measures: None }]);
    }
    let is_fixed = is_tag || unquote(word) != word;
    if !is_fixed && syntax::is_name(word) {
        let fields = &format.block(parent).vars;
        let known: Vec<_> = fields.iter().map(|&id| &format.vars[id].name).collect();
        let refusal = line.error(format!("`{word}` is not in `vars`"));
        return Err(refusal.suggest(word, &known));
    }
    if !is_fixed && layout.has_separators && separators::names_field(format, parent, word) {
        return separators::split(format, parent, word, line);
    }
    Ok(vec![Item::Word(unquote(word).to_owned())])
}

fn unquote(word: &str) -> &str {
    for mark in ['\'', '"'] {
        if let Some(rest) = word.strip_prefix(mark)
            && let Some(inner) = rest.strip_suffix(mark)
            && !inner.is_empty()
        {
            return inner;
        }
    }
    word
}

/// Lets each length that is not `written` come from the first variable that has it.
fn measure_lengths(
    format: &mut Format,
    form: &mut Form,
    parent: Option<VarId>,
    written: &[VarId],
) -> Result<(), Diagnostic> {
    let line_count = form.lines.len();
    for (line, items) in form.lines.iter_mut().enumerate() {
        let ends_input = parent.is_none() && line + 1 == line_count;
        let item_count = items.len();
        for (index, item) in items.iter_mut().enumerate() {
            let Item::Var { id, measures } = item else {
                continue;
            };
            let count = format.vars[*id].kind.length_mut();
            let Some(length) = count.and_then(|count| count.expr.as_var()) else {
                continue;
            };
            let is_known = format.vars[length].parent != parent
                || written.contains(&length)
                || form.vars.contains(&length);
            if is_known {
                continue;
            }
            let var = &mut format.vars[*id];
            check_has_end(var, index + 1 == item_count, ends_input)?;
            if let Some(count) = var.kind.length_mut() {
                count.measured = true;
            }
            *measures = Some(length);
            let position = form.vars.iter().position(|other| other == id);
            form.vars.insert(position.unwrap_or_default(), length);
        }
    }
    Ok(())
}

/// Refuses a variable whose length is not written, unless something else shows where it ends.
fn check_has_end(var: &Var, ends_line: bool, ends_input: bool) -> Result<(), Diagnostic> {
    let is_rows = matches!(var.kind, Kind::Rows(_));
    let is_array = matches!(var.kind, Kind::Array(_)) || (is_rows && !var.kind.takes_lines());
    let message = if is_array && !ends_line {
        "an array whose length is not written must end its line"
    } else if is_rows && !is_array && !ends_input {
        "rows whose number is not written must end the input"
    } else {
        return Ok(());
    };
    Err(var
        .node
        .error(message)
        .help("put its size in `lines`, before it"))
}
