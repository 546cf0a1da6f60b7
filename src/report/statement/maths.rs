//! Renders a LaTeX formula as MathML.

use pulldown_latex::config::{DisplayMode, RenderConfig};
use pulldown_latex::event::{Content, Event};
use pulldown_latex::{Parser, ParserError, Storage};

use crate::base::diagnostic::Diagnostic;

const MAX_BYTES: usize = 10_000;
/// The parser recurses into braces, so deep nesting could overflow the stack.
const MAX_DEPTH: i32 = 50;

pub(super) fn to_mathml(latex: &str, display_mode: DisplayMode) -> Result<String, Diagnostic> {
    if latex.len() > MAX_BYTES || brace_depth(latex) > MAX_DEPTH {
        return Err(bad_maths(&format!(
            "a formula may have at most {MAX_BYTES} bytes and {MAX_DEPTH} levels of braces"
        )));
    }
    let storage = Storage::new();
    let mut events = Vec::new();
    for event in Parser::new(latex, &storage) {
        let event = event.map_err(|error| parse_error(&error))?;
        events.push(escape_function_name(event));
    }
    let config = RenderConfig {
        display_mode,
        ..RenderConfig::default()
    };
    let mut mathml = String::new();
    let events = events.into_iter().map(Ok::<_, ParserError>);
    pulldown_latex::push_mathml(&mut mathml, events, config)
        .map_err(|error| bad_maths(&error.to_string()))?;
    // The renderer does not escape a lone `<`.
    Ok(mathml.replace("<</", "&lt;</"))
}

fn brace_depth(latex: &str) -> i32 {
    let mut depth = 0;
    let mut max_depth = 0;
    for byte in latex.bytes() {
        match byte {
            b'{' => depth += 1,
            b'}' => depth -= 1,
            _ => {}
        }
        max_depth = max_depth.max(depth);
    }
    max_depth
}

/// The renderer escapes text, but not the name of a function.
fn escape_function_name(event: Event<'_>) -> Event<'_> {
    match event {
        Event::Content(Content::Function(name)) if name.contains(['<', '&']) => {
            Event::Content(Content::Text(name))
        }
        other => other,
    }
}

fn parse_error(error: &ParserError) -> Diagnostic {
    let message = error.to_string();
    bad_maths(message.lines().next().unwrap_or_default())
}

fn bad_maths(reason: &str) -> Diagnostic {
    Diagnostic::new(format!("invalid formula: {reason}"))
        .help("fix the LaTeX; to show a dollar sign, write \\$")
}
