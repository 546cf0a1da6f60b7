//! The statement as one page that needs no other file.

pub(crate) mod constants;
mod markdown;
mod maths;
mod picture;
mod samples;
mod wording;

use std::path::{Path, PathBuf};

use askama::Template;

use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Doing, Failure};
use crate::base::{text, units};
use crate::generator::Tools;
use crate::input::Format;
use crate::problem::{Group, Problem};
use samples::Sample;
use wording::Wording;

const MAX_STATEMENT_BYTES: u64 = 4 * units::MIB;
const DEFAULT_LANGUAGE: &str = "en";

pub(crate) struct Statement {
    pub html: String,
    /// These say what had to be left out of the page.
    pub warnings: Vec<String>,
}

/// The fields that end in `_html` hold markup that is already safe, so they are not escaped.
#[derive(Template)]
#[template(path = "statement/page.html")]
struct StatementPage<'a> {
    language: &'a str,
    words: &'a Wording,
    title: String,
    /// Each limit's label and value.
    limits: Vec<(&'a str, String)>,
    body_html: String,
    notes_html: String,
    constraints_html: Vec<String>,
    groups: Vec<GroupRow>,
    samples: Vec<Sample>,
}

struct GroupRow {
    name: String,
    points: String,
    constraints_html: Vec<String>,
    remarks: Vec<String>,
}

/// Renders `statement.md`, or `statement.LANGUAGE.md`.
pub(crate) fn render(tools: &Tools<'_>, language: Option<&str>) -> Result<Statement, Failure> {
    let problem = tools.problem;
    let path = statement_path(problem, language);
    if !path.is_file() {
        let missing = Diagnostic::new(format!("there is no {}", path.display()))
            .help("write the statement there in Markdown, with $maths$");
        return Err(missing.into());
    }
    let source = text::read(&path, MAX_STATEMENT_BYTES)?;
    let language = language.unwrap_or(DEFAULT_LANGUAGE);
    render_text(tools, problem, &path, &source, language)
}

/// Renders `source`, which is the text of the file `path`, with the limits and groups of `problem`.
pub(crate) fn render_text(
    tools: &Tools<'_>,
    problem: &Problem,
    path: &Path,
    source: &str,
    language: &str,
) -> Result<Statement, Failure> {
    let mut warnings = Vec::new();
    let source = constants::fill(problem, path, source, &mut warnings);
    let rendered = markdown::render(path, &source)?;
    warnings.extend(rendered.warnings);
    let words = wording::of(language);
    let constraints = problem.format.iter().flat_map(Format::constraints);
    let page = StatementPage {
        language,
        words,
        title: rendered.title.unwrap_or_else(|| problem.title.clone()),
        limits: limits(problem, words),
        body_html: rendered.body_html,
        notes_html: rendered.notes_html,
        constraints_html: render_lines(constraints),
        groups: group_rows(problem, words),
        samples: samples::collect(tools)?,
    };
    Ok(Statement {
        html: page.render().doing(|| "render the statement")?,
        warnings,
    })
}

/// Only the default language falls back to `statement.md`.
fn statement_path(problem: &Problem, language: Option<&str>) -> PathBuf {
    if let Some(language) = language {
        let path = problem.dir.join(format!("statement.{language}.md"));
        if path.exists() || language != DEFAULT_LANGUAGE {
            return path;
        }
    }
    problem.dir.join("statement.md")
}

fn render_lines(lines: impl Iterator<Item = String>) -> Vec<String> {
    lines.map(|line| markdown::render_inline(&line)).collect()
}

fn limits<'a>(problem: &Problem, words: &'a Wording) -> Vec<(&'a str, String)> {
    let mut limits = vec![
        (words.time, units::show_time(problem.limits.time)),
        (words.memory, units::show_size(problem.limits.memory)),
    ];
    let files = problem.task.named_files();
    if let Some(name) = &files.input {
        limits.push((words.input_file, name.clone()));
    }
    if let Some(name) = &files.output {
        limits.push((words.output_file, name.clone()));
    }
    limits
}

fn group_rows(problem: &Problem, words: &Wording) -> Vec<GroupRow> {
    let mut rows = Vec::new();
    for group in &problem.groups {
        if group.is_samples() {
            continue;
        }
        let constraints = group.constraints(words.answer).into_iter();
        rows.push(GroupRow {
            name: group.name.clone(),
            points: group.points.to_string(),
            constraints_html: render_lines(constraints),
            remarks: remarks(problem, group, words),
        });
    }
    // A table of one group without constraints or remarks would tell the reader nothing.
    if let [only] = rows.as_slice()
        && only.constraints_html.is_empty()
        && only.remarks.is_empty()
    {
        return Vec::new();
    }
    rows
}

fn remarks(problem: &Problem, group: &Group, words: &Wording) -> Vec<String> {
    let mut remarks = Vec::new();
    if !group.needs.is_empty() {
        let needed = group
            .needs
            .iter()
            .map(|&index| &*problem.groups[index].name);
        let needed: Vec<&str> = needed.collect();
        remarks.push(format!("{} {}", words.needs, needed.join(", ")));
    }
    if let Some(limits) = group.limits {
        let time = units::show_time(limits.time);
        let memory = units::show_size(limits.memory);
        remarks.push(format!("{time}, {memory}"));
    }
    if let Some(scoring) = words.scoring(group.scoring) {
        remarks.push(scoring.to_owned());
    }
    remarks
}
