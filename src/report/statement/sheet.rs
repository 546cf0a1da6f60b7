//! Gathers all that one problem's pages show.

use std::path::Path;

use pulldown_cmark::{Event, Tag};

use super::constraints::{Constraints, Subtask};
use super::markdown::Text;
use super::picture::Pictures;
use super::samples::{self, Sample, Shown};
use super::sections::{Footnotes, Sections};
use super::wording::{self, Wording};
use super::{constants, maths};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::units;
use crate::generator::Tools;
use crate::problem::Problem;

const ALLOWED_LINK_PREFIXES: [&str; 4] = ["http://", "https://", "mailto:", "#"];
/// Finding the line of each warning takes a pass over the statement.
const MOST_LINK_WARNINGS: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    Statement,
    Editorial,
}

impl Part {
    pub fn name(self) -> &'static str {
        match self {
            Self::Statement => "statement",
            Self::Editorial => "editorial",
        }
    }
}

/// Every formula in it is valid, and every picture's address is an index into the [`Pictures`].
pub(super) struct Sheet {
    pub label: Option<String>,
    pub title: Text,
    /// Each limit's name and value.
    pub limits: Vec<(&'static str, String)>,
    /// What comes before the samples.
    pub body: Text,
    pub samples: Vec<Sample>,
    /// What comes after them.
    pub notes: Text,
    pub footnotes: Footnotes,
    /// The attachments, the author and the like, each with its name.
    pub credits: Vec<(&'static str, String)>,
}

pub(super) struct SheetReader<'a> {
    /// These give the samples.
    pub tools: &'a Tools<'a>,
    pub problem: &'a Problem,
    pub part: Part,
    pub language: &'a str,
    pub pictures: &'a mut Pictures,
    pub warnings: &'a mut Vec<String>,
}

impl SheetReader<'_> {
    /// `source` is the text of the file `path`.
    pub fn read(mut self, path: &Path, source: &str) -> Result<Sheet, Failure> {
        let problem = self.problem;
        let words = wording::of(self.language);
        let source = constants::fill(problem, path, source, self.warnings);
        let mut sections =
            Sections::split(self.checked(path, &source)?, self.part == Part::Statement);
        let title = match (
            problem.publication.titles.exactly(self.language),
            sections.title,
        ) {
            (Some(title), _) => Text::title(title),
            (None, Some(heading)) => heading,
            (None, None) => Text::title(&problem.title),
        };
        let mut limits = Vec::new();
        let mut samples = Vec::new();
        if self.part == Part::Statement {
            let constraints = Constraints::new(problem, &source, self.language, self.warnings);
            add_constraints(&mut sections.body, &constraints, words);
            limits = self::limits(problem, words);
            samples = samples::collect(self.tools, self.warnings)?;
            self.name_boards(&mut samples);
        }
        Ok(Sheet {
            label: problem.publication.label.clone(),
            title,
            limits,
            body: sections.body,
            samples,
            notes: sections.notes,
            footnotes: sections.footnotes,
            credits: credits(problem, self.part, words),
        })
    }

    /// Gives the drawings the setter's names for their variables.
    fn name_boards(&self, samples: &mut [Sample]) {
        let names = &self.problem.publication.constraints.names;
        for sample in samples {
            let Shown::Files { boards, .. } = &mut sample.shown else {
                continue;
            };
            for board in boards {
                if let Some((_, name)) = names
                    .iter()
                    .find(|(variable, _)| *variable == board.caption)
                {
                    board.caption = name.get(self.language).trim_matches('$').to_owned();
                }
            }
        }
    }

    /// Checks the formulas and the links, and loads the pictures.
    fn checked(&mut self, path: &Path, source: &str) -> Result<Text, Diagnostic> {
        let mut events = Vec::new();
        let mut bad_links = 0;
        for (mut event, span) in super::markdown::parse(source) {
            let locate = |mistake: Diagnostic| {
                let file = path.display().to_string();
                mistake.at(&file, source.as_bytes(), span.start, span.len())
            };
            match &mut event {
                Event::InlineMath(latex) | Event::DisplayMath(latex) => {
                    maths::check(latex).map_err(locate)?;
                }
                Event::Start(Tag::Image { dest_url, .. }) => {
                    let index = self.pictures.add(path, dest_url).map_err(locate)?;
                    *dest_url = index.to_string().into();
                }
                Event::Start(Tag::Link {
                    dest_url,
                    link_type,
                    ..
                }) if *link_type != pulldown_cmark::LinkType::Email
                    && !is_allowed_link(dest_url) =>
                {
                    bad_links += 1;
                    if bad_links <= MOST_LINK_WARNINGS {
                        let message = format!(
                            "the link to `{dest_url}` is left out; a page can link only to the web"
                        );
                        self.warnings
                            .push(locate(Diagnostic::new(message)).to_string());
                    }
                    *dest_url = "#".into();
                }
                _ => {}
            }
            events.push(event);
        }
        if bad_links > MOST_LINK_WARNINGS {
            self.warnings.push("more links are left out".to_owned());
        }
        Ok(Text(events))
    }
}

fn is_allowed_link(url: &str) -> bool {
    let url = url.to_lowercase();
    ALLOWED_LINK_PREFIXES
        .iter()
        .any(|prefix| url.starts_with(prefix))
}

fn add_constraints(body: &mut Text, constraints: &Constraints, words: &Wording) {
    if let Some(tolerance) = &constraints.tolerance {
        body.add_paragraph(Text::line(tolerance));
    }
    if !constraints.lines.is_empty() {
        body.add_heading(words.constraints);
        body.add_list(constraints.lines.iter().map(|line| Text::line(line)));
    }
    if !constraints.subtasks.is_empty() {
        body.add_heading(words.subtasks);
        let rows = constraints
            .subtasks
            .iter()
            .map(|subtask| subtask_row(subtask, words));
        let headings = [words.subtask, words.points, words.further];
        body.0.extend(Text::table(&headings, rows.collect()).0);
    }
}

fn subtask_row(subtask: &Subtask, words: &Wording) -> Vec<Text> {
    let mut further = Text::default();
    for line in &subtask.lines {
        if !further.0.is_empty() {
            further.0.push(Event::HardBreak);
        }
        further.0.extend(Text::line(line).0);
    }
    if subtask.lines.is_empty() {
        further = Text::literal(words.nothing_further);
    }
    let number = subtask.number.to_string();
    vec![
        Text::literal(&number),
        Text::literal(&subtask.points),
        further,
    ]
}

fn limits(problem: &Problem, words: &Wording) -> Vec<(&'static str, String)> {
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

fn credits(problem: &Problem, part: Part, words: &Wording) -> Vec<(&'static str, String)> {
    let publication = &problem.publication;
    let mut credits = Vec::new();
    if part == Part::Statement && !publication.attachments.is_empty() {
        let paths = publication.attachments.iter();
        let names: Vec<_> = paths
            .filter_map(|path| path.file_name()?.to_str())
            .collect();
        credits.push((words.attachments, names.join(", ")));
    }
    for (name, value) in [
        (words.author, &publication.author),
        (words.source, &publication.source),
        (words.license, &publication.license),
    ] {
        credits.extend(value.clone().map(|value| (name, value)));
    }
    credits
}
