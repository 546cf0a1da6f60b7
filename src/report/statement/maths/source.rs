//! Parses a formula, after rewriting the commands that the parser lacks.

use pulldown_latex::event::Event;
use pulldown_latex::{Parser, Storage};

use crate::base::diagnostic::Diagnostic;

const MAX_BYTES: usize = 10_000;
/// The parser recurses into braces, so deep nesting could overflow the stack.
const MAX_DEPTH: usize = 50;

/// The parser has no event for a box or a long line. Each becomes one of these private characters,
/// set over or under its argument.
pub(super) const OVERLINE: char = '\u{E000}';
pub(super) const UNDERLINE: char = '\u{E001}';
pub(super) const BOX: char = '\u{E002}';

/// Gives the formula's events to `render`.
pub(super) fn with_events<T>(
    latex: &str,
    render: impl FnOnce(Vec<Event<'_>>) -> T,
) -> Result<T, Diagnostic> {
    let rewritten = rewrite(latex)?;
    let storage = Storage::new();
    let events: Result<Vec<_>, _> = Parser::new(&rewritten, &storage).collect();
    let events =
        events.map_err(|error| bad_maths(error.to_string().lines().next().unwrap_or_default()))?;
    Ok(render(events))
}

/// A pair of braces, or the whole formula.
#[derive(Default)]
struct Group {
    text: String,
    /// After `\choose` or `\over`, the end of the group also ends an argument.
    has_open_argument: bool,
}

impl Group {
    fn finish(self) -> String {
        self.text + if self.has_open_argument { "}" } else { "" }
    }
}

fn rewrite(latex: &str) -> Result<String, Diagnostic> {
    let mut outer = Vec::new();
    let mut group = Group::default();
    let mut rest = latex;
    while !rest.is_empty() {
        if latex.len() > MAX_BYTES || outer.len() > MAX_DEPTH {
            return Err(bad_maths(&format!(
                "a formula may have at most {MAX_BYTES} bytes and {MAX_DEPTH} levels of braces"
            )));
        }
        let (token, after) = rest.split_at(token_length(rest));
        rest = after;
        match token {
            "{" => outer.push(std::mem::take(&mut group)),
            "}" => {
                let enclosing = outer.pop().ok_or_else(|| bad_maths("a `}` has no `{`"))?;
                let inner = std::mem::replace(&mut group, enclosing).finish();
                group.text += &format!("{{{inner}}}");
            }
            r"\choose" | r"\over" if !group.has_open_argument => {
                let command = if token == r"\over" { "frac" } else { "binom" };
                group.text = format!(r"\{command}{{{}}}{{", group.text);
                group.has_open_argument = true;
            }
            r"\overline" => group.text += &format!(r"\overset {OVERLINE}"),
            r"\underline" => group.text += &format!(r"\underset {UNDERLINE}"),
            r"\boxed" => group.text += &format!(r"\overset {BOX}"),
            r"\mod" => group.text += r"\;\;\bmod\,",
            r"\mbox" | r"\textnormal" => group.text += r"\text",
            _ => group.text += token,
        }
    }
    if !outer.is_empty() {
        return Err(bad_maths("a `{` has no `}`"));
    }
    Ok(group.finish())
}

/// A token is a command or one character.
fn token_length(text: &str) -> usize {
    let first_length = |text: &str| text.chars().next().map_or(0, char::len_utf8);
    let Some(name) = text.strip_prefix('\\') else {
        return first_length(text);
    };
    let letters = name.bytes().take_while(u8::is_ascii_alphabetic).count();
    1 + letters.max(first_length(name))
}

/// The parser leaves the backslash of an escaped character in the text of `\text`.
pub(super) fn unescaped(text: &str) -> String {
    let mut plain = text.to_owned();
    for c in "_#%&${} ".chars() {
        plain = plain.replace(&format!(r"\{c}"), &c.to_string());
    }
    plain
}

pub(super) fn bad_maths(reason: &str) -> Diagnostic {
    Diagnostic::new(format!("invalid formula: {reason}"))
        .help("fix the LaTeX; to show a dollar sign, write \\$")
}
