//! `files/`: one flat folder with the setter's programs, their headers and the graders.

use std::collections::HashSet;
use std::path::Path;

use super::xml::Element;
use crate::base::diagnostic::Diagnostic;
use crate::package::export::exporter::Exporter;
use crate::package::export::{adapter, domjudge};
use crate::package::{folder, names};
use crate::program::Source;

const HEADER_TYPE: &str = "h.g++";
/// C++20 like this judge's, and with 64 bits, which the described validator needs.
const CPP_TYPE: &str = "cpp.gcc13-64-winlibs-g++20";

#[derive(Default)]
pub(super) struct Files {
    resources: Vec<Element>,
    executables: Vec<Element>,
    /// Polygon names each executable after its source.
    taken_stems: HashSet<String>,
}

/// Polygon's name for the language of the file `name`.
pub(super) fn source_type(name: &str) -> Option<&'static str> {
    let extension = Path::new(name).extension()?.to_ascii_lowercase();
    Some(match extension.to_str()? {
        _ if adapter::is_cpp(name) => CPP_TYPE,
        _ if adapter::is_python(name) => "python.3",
        "c" => "c.gcc",
        "go" => "go",
        "java" => "java21",
        "kt" => "kotlin",
        "pas" | "pp" => "pas.fpc",
        "rs" => "rust",
        _ => return None,
    })
}

pub(super) fn file_element(tag: &'static str, path: &str, file_type: &str) -> Element {
    Element::new(tag)
        .attribute("path", path)
        .attribute("type", file_type)
}

/// `stem` with the extension of `name`. Other judges know C++ only as `.cpp`.
pub(super) fn file_name(stem: &str, name: &str) -> String {
    let extension = Path::new(name).extension().unwrap_or_default();
    if adapter::is_cpp(name) {
        return format!("{stem}.cpp");
    }
    format!("{stem}.{}", extension.to_ascii_lowercase().display())
}

impl Files {
    /// Returns the program's path and type, or `None` if Polygon could not build it.
    pub fn add_program(
        &mut self,
        export: &mut Exporter<'_>,
        stem: &str,
        mut source: Source,
    ) -> Option<(String, &'static str)> {
        let file_type = source_type(&source.main)?;
        if !domjudge::is_one_file_with_headers(&source) {
            return None;
        }
        let code = source.files.remove(&source.main)?;
        for (name, header) in &source.files {
            let known = export.tree.added_bytes(&format!("files/{name}"));
            if known.is_some_and(|known| known != header) {
                return None;
            }
        }
        for (name, header) in source.files {
            let path = format!("files/{name}");
            if !export.tree.has(&path) {
                self.resources
                    .push(file_element("file", &path, HEADER_TYPE));
                export.tree.add(path, header);
            }
        }
        // Java needs the name of its class.
        let own_stem = folder::stem(Path::new(&source.main));
        let stem = if file_type.starts_with("java") {
            &own_stem
        } else {
            stem
        };
        let stem = names::unique(stem, &mut self.taken_stems);
        let path = format!("files/{}", file_name(&stem, &source.main));
        export.tree.add(&path, code);
        let source = file_element("source", &path, file_type);
        self.executables
            .push(Element::new("executable").child(source));
        Some((path, file_type))
    }

    /// Adds the files that are compiled with each submission.
    pub fn add_graders(&mut self, export: &mut Exporter<'_>) -> Result<(), Diagnostic> {
        let problem = export.problem;

        for extra in &problem.extra {
            let name = folder::name(extra);
            let file_type = if adapter::is_cpp(&name) {
                CPP_TYPE
            } else if folder::has_extension(extra, &["h", "hpp"]) {
                HEADER_TYPE
            } else {
                let what = format!("the compiled-in file {}", problem.relative(extra));
                return Err(export.refusal(&what, "keep only C++ and its headers in `extra`"));
            };
            let path = format!("files/{name}");
            for code in Source::submission(extra)?.files.into_values() {
                export.tree.add(&path, code);
            }
            self.taken_stems.insert(folder::stem(extra).to_lowercase());
            let stage = Element::new("stage").attribute("name", "compile");
            let asset = Element::new("asset").attribute("name", "solution");
            let resource = file_element("file", &path, file_type)
                .attribute("for-types", "cpp.*")
                .list("stages", vec![stage])
                .list("assets", vec![asset]);
            self.resources.push(resource);
        }
        Ok(())
    }

    pub fn into_element(self) -> Element {
        Element::new("files")
            .child(Element::new("resources").children(self.resources))
            .list("executables", self.executables)
    }
}
