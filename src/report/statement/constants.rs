//! Puts the values of the input's constants into a statement, in place of `{{NAME}}`.

use std::ops::Range;
use std::path::Path;

use pulldown_cmark::{Event, Parser, Tag};

use super::markdown::OPTIONS;
use crate::base::diagnostic::Diagnostic;
use crate::input::{Constants, is_name, latex_number};
use crate::problem::Problem;

/// Finding the line of each warning takes a pass over the statement.
const MOST_WARNINGS: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Context {
    Text,
    Code,
    Maths,
}

/// `source` is the Markdown in the file `path`. Its lines keep their numbers.
pub(crate) fn fill(
    problem: &Problem,
    path: &Path,
    source: &str,
    warnings: &mut Vec<String>,
) -> String {
    let Some(format) = &problem.format else {
        return source.to_owned();
    };
    let constants = &format.constants;
    let spans = code_and_maths(source);
    let mut filled = String::new();
    let mut copied = 0;
    let mut unknown = Vec::new();
    for (place, name) in placeholders(source) {
        let context = context_at(&spans, place.start);
        let before = &source[..place.start];
        let Some(number) = constants.get(name) else {
            let is_new = unknown.len() < MOST_WARNINGS && !unknown.contains(&name);
            if is_new && is_meant_as_constant(name, context, constants) {
                unknown.push(name);
                warnings.push(warning(path, before, name, constants));
            }
            continue;
        };
        filled += &source[copied..place.start];
        if context == Context::Maths {
            filled += &in_maths(number, before, &source[place.end..]);
        } else {
            filled += &number.to_string();
        }
        copied = place.end;
    }
    filled + &source[copied..]
}

/// Each `{{NAME}}` in `source`, with its name.
fn placeholders(source: &str) -> Vec<(Range<usize>, &str)> {
    let mut found = Vec::new();
    let mut start = 0;
    for part in source.split_inclusive("}}") {
        let end = start + part.len();
        if let Some((before, name)) = part
            .strip_suffix("}}")
            .and_then(|rest| rest.rsplit_once("{{"))
            && is_name(name.trim_matches(' '))
        {
            found.push((start + before.len()..end, name.trim_matches(' ')));
        }
        start = end;
    }
    found
}

/// The parts of `source` that are not text, in order.
fn code_and_maths(source: &str) -> Vec<(Range<usize>, Context)> {
    let mut spans = Vec::new();
    for (event, span) in Parser::new_ext(source, OPTIONS).into_offset_iter() {
        match event {
            Event::InlineMath(_) | Event::DisplayMath(_) => spans.push((span, Context::Maths)),
            Event::Code(_) | Event::Start(Tag::CodeBlock(_)) => spans.push((span, Context::Code)),
            _ => {}
        }
    }
    spans
}

fn context_at(spans: &[(Range<usize>, Context)], offset: usize) -> Context {
    let next = spans.partition_point(|(span, _)| span.end <= offset);
    match spans.get(next) {
        Some((span, context)) if span.contains(&offset) => *context,
        _ => Context::Text,
    }
}

/// The number as one group, so that it can be an exponent or an argument. A power of ten would
/// change its meaning next to some operators, so there it is written in digits.
fn in_maths(number: i128, before: &str, after: &str) -> String {
    let is_base = after.trim_start().starts_with(['^', '!']);
    let before = before.trim_end();
    let is_divisor = ["/", r"\div", "mod", r"\%"]
        .iter()
        .any(|sign| before.ends_with(sign));
    if is_base && number < 0 {
        format!("{{({number})}}")
    } else if is_base || is_divisor {
        format!("{{{number}}}")
    } else {
        format!("{{{}}}", latex_number(number))
    }
}

/// LaTeX and programs have double braces of their own, as in `\frac{{n}}{2}`. So in those, the
/// name must look like a constant's.
fn is_meant_as_constant(name: &str, context: Context, constants: &Constants) -> bool {
    if context == Context::Text {
        return true;
    }
    let is_near = name.len() > 2 && Diagnostic::nearest(name, &constants.names()).is_some();
    let is_in_capitals = !name.contains(char::is_lowercase);
    let has_two_words = name
        .split_once('_')
        .is_some_and(|(first, _)| first.len() > 1);
    is_near || (is_in_capitals && has_two_words)
}

/// `before` is the statement up to the name.
fn warning(path: &Path, before: &str, name: &str, constants: &Constants) -> String {
    let line = before.matches('\n').count() + 1;
    let cure = match Diagnostic::nearest(name, &constants.names()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => "add it to the input's `constants`".to_owned(),
    };
    format!(
        "{}:{line}: `{name}` is not a constant, so `{{{{{name}}}}}` stays as it is; {cure}",
        path.display()
    )
}
