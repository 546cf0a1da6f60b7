//! Reads values and paths from `problem.xml`, with mistakes marked where they stand.

use std::path::PathBuf;
use std::str::FromStr;

use crate::base::diagnostic::Diagnostic;
use crate::base::score::Score;
use crate::package::folder;

pub(super) type Element<'a> = roxmltree::Node<'a, 'a>;

/// The elements that are reached from `element` through the tags in `path`.
pub(super) fn find_all<'a>(element: Element<'a>, path: &[&str]) -> Vec<Element<'a>> {
    let mut found = vec![element];
    for tag in path {
        found = found
            .iter()
            .flat_map(Element::children)
            .filter(|child| child.has_tag_name(*tag))
            .collect();
    }
    found
}

pub(super) struct XmlReader {
    /// The file as messages call it.
    pub file: String,
    /// The folder from which its paths start.
    pub dir: PathBuf,
}

impl XmlReader {
    pub fn error(&self, element: Element<'_>, message: impl Into<String>) -> Diagnostic {
        let text = element.document().input_text().as_bytes();
        let length = "<".len() + element.tag_name().name().len();
        Diagnostic::new(message).at(&self.file, text, element.range().start, length)
    }

    pub fn child<'a>(&self, element: Element<'a>, tag: &str) -> Result<Element<'a>, Diagnostic> {
        find_all(element, &[tag])
            .pop()
            .ok_or_else(|| self.error(element, format!("<{tag}> is missing")))
    }

    /// The text of the child `tag`.
    pub fn number<T: FromStr>(&self, element: Element<'_>, tag: &str) -> Result<T, Diagnostic> {
        let child = self.child(element, tag)?;
        let text = child.text().unwrap_or_default().trim();
        text.parse()
            .map_err(|_| self.error(child, "expected a whole number above 0"))
    }

    pub fn path(&self, element: Element<'_>) -> Result<PathBuf, Diagnostic> {
        let written = element.attribute("path").unwrap_or_default();
        folder::find(&self.dir, written).map_err(|fault| self.error(element, fault))
    }

    pub fn source(&self, element: Element<'_>) -> Result<PathBuf, Diagnostic> {
        self.path(self.child(element, "source")?)
    }

    pub fn points(&self, element: Element<'_>) -> Result<Option<Score>, Diagnostic> {
        let Some(text) = element.attribute("points") else {
            return Ok(None);
        };
        let points = text
            .parse::<Score>()
            .map_err(|fault| self.error(element, fault))?;
        Ok(Some(points))
    }
}
