//! The statement in each language, with the constraints that the input's description gives.

use std::path::Path;

use pulldown_cmark::{Event, Parser, Tag};

use super::exporter::Exporter;
use super::latex;
use crate::base::diagnostic::Diagnostic;
use crate::package::pictures::{self, Picture};
use crate::package::{folder, statement};

use crate::report::statement::constraints::{Constraints, Subtask};
use crate::report::statement::{constants, wording};

const PDFLATEX_PICTURES: [&str; 4] = ["png", "jpg", "jpeg", "pdf"];

/// A statement whose pictures lie beside it.
pub(super) struct Translation {
    pub language: String,
    pub title: String,
    /// In Markdown, without the title and the constraints.
    pub body: String,
    pub pictures: Vec<Picture>,
}

/// One for each statement in Markdown.
pub(super) fn translations(export: &mut Exporter<'_>) -> Result<Vec<Translation>, Diagnostic> {
    let problem = export.problem;
    let mut translations = Vec::new();
    for statement in statement::markdown(problem)? {
        let text = statement.read()?;
        let mut warnings = Vec::new();
        let text = constants::fill(problem, &statement.path, &text, &mut warnings);
        for warning in warnings {
            export.warn(warning);
        }
        let (heading, body) = split_heading(&text);
        // Only a translation takes its title from its heading.
        let title = match (
            problem.publication.titles.exactly(&statement.language),
            heading,
        ) {
            (Some(title), _) => title,
            (None, Some(heading)) if !translations.is_empty() => heading,
            _ => &problem.title,
        };
        let pictures = pictures::find(problem, &statement.path, body, &mut export.warnings)?;
        translations.push(Translation {
            language: statement.language,
            title: title.to_owned(),
            body: pictures::point_at_copies(body, &pictures)?,
            pictures,
        });
    }
    Ok(translations)
}

impl Translation {
    /// The statement of a problem that has none in Markdown.
    pub fn empty(export: &mut Exporter<'_>) -> Self {
        export.warn(
            "there is no statement.md, \
             so the package's statement has only the title and the constraints",
        );
        Self {
            language: "en".to_owned(),
            title: export.problem.title.clone(),
            body: String::new(),
            pictures: Vec::new(),
        }
    }

    pub fn with_constraints(&self, export: &Exporter<'_>) -> String {
        format!("{}\n{}", self.body, self.constraints(export))
    }

    /// In Markdown. The subtasks are a list, since a table in LaTeX would not wrap its lines.
    pub fn constraints(&self, export: &Exporter<'_>) -> String {
        let words = wording::of(&self.language);
        // The page in HTML gives the same warnings.
        let constraints =
            Constraints::new(export.problem, &self.body, &self.language, &mut Vec::new());
        let mut text = String::new();
        if let Some(tolerance) = &constraints.tolerance {
            text += &format!("\n{tolerance}\n");
        }
        if !constraints.lines.is_empty() {
            text += &format!("\n## {}\n\n", words.constraints);
        }
        for line in &constraints.lines {
            text += &format!("- {line}\n");
        }
        if constraints.subtasks.len() > 1 && !export.pass_fail {
            text += &format!("\n## {}\n\n", words.subtasks);
            for Subtask {
                number,
                points,
                lines,
            } in &constraints.subtasks
            {
                let further = if lines.is_empty() {
                    words.nothing_further.to_owned()
                } else {
                    lines.join("; ")
                };
                let colon = words.colon;
                text += &format!(
                    "{number}. {}{colon}{points}. {}{colon}{further}\n",
                    words.points, words.further
                );
            }
        }
        text
    }

    /// Converts `markdown`, which is a part of this statement. A picture that would stop pdfLaTeX
    /// is left out.
    pub fn latex(&self, export: &mut Exporter<'_>, markdown: &str) -> String {
        let mut kept = String::new();
        let mut start = 0;
        for (event, span) in Parser::new(markdown).into_offset_iter() {
            if let Event::Start(Tag::Image { dest_url, .. }) = event
                && span.start >= start
                && !self.has_picture_for_latex(&dest_url)
            {
                export.warn(format!(
                    "the LaTeX statement leaves out the picture `{dest_url}`: \
                     pdfLaTeX needs a PNG, JPEG or PDF file in the problem's folder"
                ));
                kept += &markdown[start..span.start];
                start = span.end;
            }
        }
        latex::from_markdown(&(kept + &markdown[start..]))
    }

    fn has_picture_for_latex(&self, address: &str) -> bool {
        let name = address.trim_start_matches("./");
        let is_copied = self.pictures.iter().any(|picture| picture.name == name);
        is_copied && folder::has_extension(Path::new(name), &PDFLATEX_PICTURES)
    }

    /// Adds the Markdown with its pictures, which a later import reads.
    pub fn add_markdown(&self, export: &mut Exporter<'_>, folder: &str) {
        let markdown = format!("# {}\n\n{}", self.title, self.with_constraints(export));
        let name = format!("{folder}/statement.{}.md", self.language);
        export.tree.add(name, markdown);
        self.add_pictures(export, folder);
    }

    pub fn add_pictures(&self, export: &mut Exporter<'_>, folder: &str) {
        for picture in &self.pictures {
            let name = format!("{folder}/{}", picture.name);
            export.tree.copy(name, &picture.path);
        }
    }
}

/// The first-level heading that `text` starts with, if any, and the rest.
fn split_heading(text: &str) -> (Option<&str>, &str) {
    let Some(rest) = text.trim_start().strip_prefix("# ") else {
        return (None, text.trim());
    };
    let (heading, body) = rest.split_once('\n').unwrap_or((rest, ""));
    (Some(heading.trim()), body.trim())
}
