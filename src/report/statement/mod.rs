//! The statement as one page that needs no other file.

mod markdown;
mod wording;

use askama::Template;

use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Doing, Failure};
use crate::base::{printable, text, units};
use crate::context::LARGEST_TEST;
use crate::generator::Tools;
use crate::input::{Drawing, Format, Reading};
use crate::problem::{Problem, RecipeKind};
use markdown::Renderer;
use wording::Wording;

const LARGEST_STATEMENT: u64 = 4 * units::MIB;
const LONGEST_SAMPLE: usize = 20_000;
const MOST_BOARDS: usize = 8;
const MOST_CELLS: usize = 100;

pub(crate) struct Statement {
    pub html: String,
    /// What the page had to leave out.
    pub warnings: Vec<String>,
}

/// Fields that end in `_html` are markup of our own making.
#[derive(Template)]
#[template(path = "statement/page.html")]
struct Page<'a> {
    language: &'a str,
    words: &'a Wording,
    title: String,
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

struct Sample {
    input: String,
    answer: String,
    boards: Vec<DrawnBoard>,
}

struct DrawnBoard {
    caption: String,
    /// The blank is an empty text.
    rows: Vec<Vec<String>>,
}

/// Renders `statement.md`, or `statement.LANGUAGE.md`.
pub(crate) fn render(tools: &Tools<'_>, language: Option<&str>) -> Result<Statement, Failure> {
    let problem = tools.problem;
    let own_file = language.map(|language| problem.dir.join(format!("statement.{language}.md")));
    let path = own_file
        .filter(|path| path.exists() || language != Some("en"))
        .unwrap_or(problem.dir.join("statement.md"));
    if !path.is_file() {
        let missing = Diagnostic::new(format!("there is no {}", path.display()));
        return Err(missing
            .help("write the statement there in Markdown, with $maths$")
            .into());
    }
    let source = text::read(&path, LARGEST_STATEMENT)?;
    let (language, mut renderer) = (language.unwrap_or("en"), Renderer::new(&path, &source));
    let words = wording::of(language);
    let document = renderer.document()?;
    let page = Page {
        language,
        words,
        title: document.title.unwrap_or_else(|| problem.title.clone()),
        limits: limits(problem, words),
        body_html: document.body,
        notes_html: document.notes,
        constraints_html: problem
            .format
            .iter()
            .flat_map(Format::constraints)
            .map(|line| markdown::inline(&line))
            .collect(),
        groups: group_rows(problem, words),
        samples: samples(tools)?,
    };
    Ok(Statement {
        html: page.render().doing(|| "render the statement")?,
        warnings: renderer.warnings,
    })
}

fn limits<'a>(problem: &Problem, words: &'a Wording) -> Vec<(&'a str, String)> {
    let mut limits = vec![
        (words.time, units::show_time(problem.limits.time)),
        (words.memory, units::show_size(problem.limits.memory)),
    ];
    limits.extend(
        problem
            .task
            .named_files()
            .input
            .clone()
            .map(|name| (words.input_file, name)),
    );
    limits.extend(
        problem
            .task
            .named_files()
            .output
            .clone()
            .map(|name| (words.output_file, name)),
    );
    limits
}

/// A lone group with nothing of its own says nothing.
fn group_rows(problem: &Problem, words: &Wording) -> Vec<GroupRow> {
    let rows = problem
        .groups
        .iter()
        .filter(|group| !group.is_samples())
        .map(|group| {
            let needs: Vec<_> = group
                .needs
                .iter()
                .map(|&needed| problem.groups[needed].name.as_str())
                .collect();
            let needs =
                (!needs.is_empty()).then(|| format!("{} {}", words.needs, needs.join(", ")));
            let limits = group.limits.map(|own| {
                format!(
                    "{}, {}",
                    units::show_time(own.time),
                    units::show_size(own.memory)
                )
            });
            GroupRow {
                name: group.name.clone(),
                points: group.points.to_string(),
                constraints_html: group
                    .format
                    .iter()
                    .flat_map(Format::narrowing)
                    .map(|line| markdown::inline(&line))
                    .collect(),
                remarks: needs
                    .into_iter()
                    .chain(limits)
                    .chain(words.scoring(group.scoring).map(str::to_owned))
                    .collect(),
            }
        });
    let rows: Vec<_> = rows.collect();
    let says_nothing =
        matches!(&rows[..], [only] if only.constraints_html.is_empty() && only.remarks.is_empty());
    if says_nothing { Vec::new() } else { rows }
}

/// The samples as the setter gave them, so that no other test has to be generated.
fn samples(tools: &Tools<'_>) -> Result<Vec<Sample>, Failure> {
    let read = |path| {
        text::read_bytes(path, LARGEST_TEST).map(|bytes| text::normalise(&bytes).into_owned())
    };
    let mut given = Vec::new();
    for recipe in tools
        .problem
        .groups
        .iter()
        .filter(|group| group.is_samples())
        .flat_map(|group| &group.recipes)
    {
        match &recipe.kind {
            RecipeKind::Input { input, answer } => given.push((
                input.clone().into_bytes(),
                answer.clone().map(String::into_bytes),
            )),
            RecipeKind::Files(tests) => {
                for test in tests {
                    given.push((
                        read(&test.input)?,
                        test.answer.as_deref().map(read).transpose()?,
                    ));
                }
            }
            _ => {}
        }
    }
    let sample = |(place, (input, answer)): (usize, (Vec<u8>, Option<Vec<u8>>))| {
        let name = format!("sample {}", place + 1);
        let (mut input, mut boards) = (input, Vec::new());
        if let Some(format) = &tools.problem.format {
            let values = format.read(&input, &name, Reading::Lenient)?;
            input = format.write(&values);
            boards = format.drawings(&values);
        }
        let answer = match answer {
            Some(answer) => answer,
            None => tools.answer(&input, &name)?.unwrap_or_default(),
        };
        let shown = |bytes: &[u8]| printable::head(bytes.trim_ascii_end(), LONGEST_SAMPLE);
        let small = boards
            .iter()
            .filter(|drawing| drawing.board.size().cells() <= MOST_CELLS);
        Ok(Sample {
            input: shown(&input),
            answer: shown(&answer),
            boards: small.take(MOST_BOARDS).map(draw).collect(),
        })
    };
    given.into_iter().enumerate().map(sample).collect()
}

fn draw(
    Drawing {
        variable,
        board,
        labels,
        ..
    }: &Drawing,
) -> DrawnBoard {
    let label = |&tile: &u32| {
        if tile == 0 {
            String::new()
        } else {
            labels[tile as usize].clone()
        }
    };
    let rows = board
        .tiles()
        .chunks(board.size().cols())
        .map(|row| row.iter().map(label).collect());
    DrawnBoard {
        caption: variable.clone(),
        rows: rows.collect(),
    }
}
