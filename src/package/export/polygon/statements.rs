//! The statements, in each of the forms that readers of Polygon packages take.

use std::path::Path;

use serde_json::{Value, json};

use super::sections::{self, SECTIONS, Section};
use super::xml::Element;
use crate::base::dialogue::Speaker;
use crate::base::error::Failure;
use crate::base::text;
use crate::base::units::MIB;
use crate::context::LARGEST_TEST;
use crate::package::export::exporter::Exporter;
use crate::package::export::groups::ExportedGroup;
use crate::package::export::latex;
use crate::package::export::statements::{self, Translation};
use crate::package::export::{page, samples};
use crate::package::statement;

/// Polygon names a language in English.
const LANGUAGES: [(&str, &str); 16] = [
    ("ar", "arabic"),
    ("de", "german"),
    ("en", "english"),
    ("es", "spanish"),
    ("fa", "persian"),
    ("fr", "french"),
    ("it", "italian"),
    ("ja", "japanese"),
    ("ko", "korean"),
    ("pl", "polish"),
    ("pt", "portuguese"),
    ("ru", "russian"),
    ("sv", "swedish"),
    ("uk", "ukrainian"),
    ("vi", "vietnamese"),
    ("zh", "chinese"),
];

#[derive(Default)]
pub(super) struct Statements {
    pub names: Vec<Element>,
    pub files: Vec<Element>,
}

pub(super) fn add(
    export: &mut Exporter<'_>,
    groups: &[ExportedGroup<'_>],
) -> Result<Statements, Failure> {
    let samples = &shown_samples(export, groups)?;
    let sources = statement::markdown(export.problem)?;
    let mut added = Statements::default();
    for (translation, source) in statements::translations(export)?.iter().zip(sources) {
        translation.add_markdown(export, "statement");
        let known = polygon_language(&translation.language);
        let Some(language) = known.filter(|name| !export.tree.has(&format!("statements/{name}")))
        else {
            export.warn(format!(
                "the statement in `{}` is only in Markdown, which Polygon does not read",
                translation.language
            ));
            continue;
        };
        added.add_latex(export, translation, language, samples);
        match page::render(export, &source.path, &source.read()?, &source.language) {
            Ok(html) => {
                let path = format!("statements/.html/{language}/problem.html");
                added
                    .files
                    .push(statement_element(language, &path, "text/html"));
                export.tree.add(path, html);
            }
            Err(error) => export.warn(format!("the statement has no HTML form: {error}")),
        }
    }
    if added.names.is_empty() {
        let empty = Translation::empty(export);
        added.add_latex(export, &empty, "english", samples);
    }
    Ok(added)
}

fn polygon_language(code: &str) -> Option<&'static str> {
    let base = code.split('-').next()?;
    let (_, name) = LANGUAGES
        .iter()
        .find(|(known, _)| base.eq_ignore_ascii_case(known))?;
    Some(name)
}

fn statement_element(language: &str, path: &str, media_type: &str) -> Element {
    Element::new("statement")
        .attribute("charset", "UTF-8")
        .attribute("language", language)
        .attribute("mathjax", true)
        .attribute("path", path)
        .attribute("type", media_type)
}

impl Statements {
    fn add_latex(
        &mut self,
        export: &mut Exporter<'_>,
        translation: &Translation,
        language: &str,
        samples: &[[Vec<u8>; 2]],
    ) {
        let folder = format!("statements/{language}");
        let sections_folder = format!("statement-sections/{language}");
        let mut properties = properties(export, translation, language);
        for (section, text) in sections::split(export, translation) {
            export.tree.add(
                format!("{sections_folder}/{}.tex", section.name),
                text.clone(),
            );
            properties[section.name] = text.into();
        }
        export.tree.add(
            format!("{sections_folder}/name.tex"),
            latex::escape(&translation.title),
        );
        let mut examples = Vec::new();
        for (index, [input, output]) in samples.iter().enumerate() {
            let name = format!("example.{:02}", index + 1);
            for folder in [&folder, &sections_folder] {
                export.tree.add(format!("{folder}/{name}"), input.clone());
                export
                    .tree
                    .add(format!("{folder}/{name}.a"), output.clone());
            }
            examples.push(json!({
                "input": String::from_utf8_lossy(input),
                "output": String::from_utf8_lossy(output),
                "inputFile": name,
                "outputFile": format!("{name}.a"),
            }));
        }
        properties["sampleTests"] = examples.into();
        translation.add_pictures(export, &folder);
        translation.add_pictures(export, &sections_folder);
        let path = format!("{folder}/problem.tex");
        export.tree.add(&path, whole_statement(export, &properties));
        export.tree.add(
            format!("{folder}/problem-properties.json"),
            properties.to_string(),
        );
        self.files
            .push(statement_element(language, &path, "application/x-tex"));
        let name = Element::new("name").attribute("language", language);
        self.names.push(name.attribute("value", &translation.title));
    }
}

/// `problem-properties.json`, with every section empty.
fn properties(export: &Exporter<'_>, translation: &Translation, language: &str) -> Value {
    let limits = export.problem.limits_of(0);
    let named = export.problem.task.submission_files();
    json!({
        "name": translation.title,
        "language": language,
        "timeLimit": limits.time.as_micros().div_ceil(1000) as u64,
        "memoryLimit": limits.memory,
        "inputFile": named.input.as_deref().unwrap_or("stdin"),
        "outputFile": named.output.as_deref().unwrap_or("stdout"),
        "legend": "",
        "input": "",
        "output": "",
        "interaction": null,
        "scoring": null,
        "notes": "",
        "tutorial": "",
    })
}

/// The input and the output of each sample, or what each side says in an interactive task.
fn shown_samples(
    export: &mut Exporter<'_>,
    groups: &[ExportedGroup<'_>],
) -> Result<Vec<[Vec<u8>; 2]>, Failure> {
    let mut shown = Vec::new();
    if export.problem.task.is_interactive() {
        for sample in samples::dialogues(export)? {
            shown.push(
                [Speaker::Judge, Speaker::Solution].map(|side| sample.dialogue.said_by(side)),
            );
        }
    } else if groups[0].is_samples() {
        for test in &groups[0].tests {
            let answer = test.answer.as_deref().map(read_test_file).transpose()?;
            shown.push([read_test_file(&test.input)?, answer.unwrap_or_default()]);
        }
    }
    Ok(shown)
}

fn read_test_file(path: &Path) -> Result<Vec<u8>, Failure> {
    Ok(text::normalise(&text::read_bytes(path, LARGEST_TEST)?).into_owned())
}

/// The statement for the style `olymp`.
fn whole_statement(export: &Exporter<'_>, properties: &Value) -> String {
    let limits = export.problem.limits_of(0);
    let named = export.problem.task.submission_files();
    let mut tex = format!(
        "\\begin{{problem}}{{{}}}{{{}}}{{{}}}{{{} s}}{{{} MB}}\n\n",
        latex::escape(properties["name"].as_str().unwrap_or_default()),
        latex::escape(named.input.as_deref().unwrap_or("standard input")),
        latex::escape(named.output.as_deref().unwrap_or("standard output")),
        limits.time.as_secs_f64(),
        limits.memory.div_ceil(MIB),
    );
    for Section { name, command, .. } in SECTIONS {
        if name == sections::NOTES {
            tex += &examples(&properties["sampleTests"]);
        }
        if let Some(text) = properties[name].as_str()
            && !text.is_empty()
        {
            tex += &format!("{command}{text}\n");
        }
    }
    tex + "\\end{problem}\n"
}

fn examples(samples: &Value) -> String {
    let mut lines = String::new();
    for number in 1..=samples.as_array().map_or(0, Vec::len) {
        lines += &format!("\\exmpfile{{example.{number:02}}}{{example.{number:02}.a}}%\n");
    }
    if lines.is_empty() {
        return lines;
    }
    format!("\\Examples\n\n\\begin{{example}}\n{lines}\\end{{example}}\n\n")
}
