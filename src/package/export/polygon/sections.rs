//! Splits a statement at its headings into the sections that Polygon has.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag};

use crate::package::export::exporter::Exporter;
use crate::package::export::statements::Translation;

pub(super) const NOTES: &str = "notes";
const INPUT: usize = 1;

#[derive(Clone, Copy)]
pub(super) struct Section {
    pub name: &'static str,
    /// What starts it in the whole statement.
    pub command: &'static str,
    /// What Markdown statements call it, in lower case.
    headings: &'static [&'static str],
}

pub(super) const SECTIONS: [Section; 6] = [
    Section {
        name: "legend",
        command: "",
        headings: &[],
    },
    Section {
        name: "input",
        command: "\\InputFile\n",
        headings: &["input", "input format", "输入", "输入格式"],
    },
    Section {
        name: "output",
        command: "\\OutputFile\n",
        headings: &["output", "output format", "输出", "输出格式"],
    },
    Section {
        name: "interaction",
        command: "\\Interaction\n",
        headings: &["interaction", "交互", "交互格式", "交互方式"],
    },
    Section {
        name: "scoring",
        command: "\\Scoring\n",
        headings: &["scoring", "groups", "subtasks", "子任务"],
    },
    Section {
        name: NOTES,
        command: "\\Note\n",
        headings: &["note", "notes", "explanation", "说明", "提示", "样例解释"],
    },
];

/// The sections that are not empty, in LaTeX. Text under another heading stays in the section
/// before it.
pub(super) fn split(
    export: &mut Exporter<'_>,
    translation: &Translation,
) -> Vec<(Section, String)> {
    let mut texts = vec![String::new(); SECTIONS.len()];
    distribute(&translation.body, 0, &mut texts);
    let constraints = translation.constraints(export);
    distribute(&constraints, INPUT, &mut texts);
    let shared = definitions(&translation.body);
    let mut sections = Vec::new();
    for (section, markdown) in SECTIONS.into_iter().zip(texts) {
        if !markdown.trim().is_empty() {
            let latex = translation.latex(export, &format!("{markdown}\n\n{shared}"));
            // Polygon's sections have no headings inside them.
            let latex = latex.replace("\\section*{", "\\textbf{");
            sections.push((section, latex.replace("\\subsection*{", "\\textbf{")));
        }
    }
    sections
}

/// Adds each part of `markdown` to the text of its section. It starts in the section `current`.
fn distribute(markdown: &str, mut current: usize, texts: &mut [String]) {
    let mut start = 0;
    for (event, span) in Parser::new(markdown).into_offset_iter() {
        if let Event::Start(Tag::Heading { level, .. }) = event
            && level <= HeadingLevel::H3
            && let Some(next) = section_of(&markdown[span.clone()])
        {
            texts[current] += &format!("{}\n\n", &markdown[start..span.start]);
            current = next;
            start = span.end;
        }
    }
    texts[current] += &format!("{}\n\n", &markdown[start..]);
}

fn section_of(heading: &str) -> Option<usize> {
    let words = heading.trim_matches(|c: char| c.is_whitespace() || "#=-*:".contains(c));
    let words = words.to_lowercase();
    SECTIONS
        .iter()
        .position(|section| section.headings.contains(&words.as_str()))
}

/// The definitions of links and footnotes, which any section may use.
fn definitions(markdown: &str) -> String {
    let parser = Parser::new_ext(markdown, Options::ENABLE_FOOTNOTES);
    let links = parser.reference_definitions().iter();
    let mut spans: Vec<_> = links.map(|(_, link)| link.span.clone()).collect();
    for (event, span) in parser.into_offset_iter() {
        if let Event::Start(Tag::FootnoteDefinition(_)) = event {
            spans.push(span);
        }
    }
    spans.sort_by_key(|span| span.start);
    let texts: Vec<&str> = spans.into_iter().map(|span| &markdown[span]).collect();
    texts.join("\n\n")
}
