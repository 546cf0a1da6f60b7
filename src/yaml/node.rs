//! A node of a parsed document, and the ways to read it as a given type.

use std::str::FromStr;
use std::sync::Arc;

use super::outline;
use super::write::quote;
use crate::base::diagnostic::Diagnostic;
use crate::base::locale::{self, Translated};

#[derive(Debug, Clone)]
pub(crate) struct Node(Arc<NodeData>);

#[derive(Debug)]
struct NodeData {
    shape: Shape,
    /// How a null was spelt, since `null` is also a word that a sample may hold.
    spelling: String,
    document: Arc<Document>,
    /// The node's index in reading order. Its location is computed from this only when needed.
    ordinal: usize,
}

#[derive(Debug)]
pub(super) struct Document {
    pub name: String,
    pub text: String,
}

impl Document {
    pub fn error_at(&self, message: impl Into<String>, offset: usize, length: usize) -> Diagnostic {
        Diagnostic::new(message).at(&self.name, self.text.as_bytes(), offset, length)
    }
}

#[derive(Debug)]
pub(crate) enum Shape {
    Null,
    Text(String),
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

impl Node {
    pub(super) fn new(
        shape: Shape,
        spelling: String,
        document: Arc<Document>,
        ordinal: usize,
    ) -> Self {
        Self(Arc::new(NodeData {
            shape,
            spelling,
            document,
            ordinal,
        }))
    }

    pub fn shape(&self) -> &Shape {
        &self.0.shape
    }

    /// The byte of the document at which this node starts.
    pub fn offset(&self) -> usize {
        outline::offset_of(&self.0.document.text, self.0.ordinal)
    }

    /// An error at this node. It parses the document again, so call it only when failing.
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        let offset = self.offset();
        let source = &self.0.document.text[offset..];
        let length = match self.shape() {
            Shape::Text(value) if source.starts_with(value.as_str()) => value.len(),
            Shape::Text(value) if source.starts_with(['"', '\'']) => value.len() + 2,
            _ => 1,
        };
        self.0.document.error_at(message, offset, length)
    }

    pub fn text(&self) -> Result<&str, Diagnostic> {
        match self.shape() {
            Shape::Text(text) => Ok(text),
            Shape::Null if !self.0.spelling.is_empty() => Ok(&self.0.spelling),
            Shape::Null => Err(self
                .error("a value is missing here")
                .help("add a value; if it starts with `#`, quote it, or YAML reads a comment")),
            Shape::List(_) => Err(self
                .error("expected text, found a list")
                .help("if it is text, quote it")),
            Shape::Map(_) => Err(self
                .error("expected text, found keys and values")
                .help("if it is text, quote it")),
        }
    }

    pub fn list(&self) -> Result<&[Node], Diagnostic> {
        match self.shape() {
            Shape::List(items) => Ok(items),
            _ => Err(self
                .error("expected a list")
                .help("write `[a, b]`, or each item on a line after `- `")),
        }
    }

    /// The items of a list, or a lone value as a list of one.
    pub fn items(&self) -> &[Node] {
        match self.shape() {
            Shape::List(items) => items,
            Shape::Null => &[],
            _ => std::slice::from_ref(self),
        }
    }

    pub fn entries(&self) -> Result<&[(Node, Node)], Diagnostic> {
        match self.shape() {
            Shape::Map(entries) => Ok(entries),
            _ => Err(self
                .error("expected keys and values")
                .help("write `key: value`, with a space after the colon")),
        }
    }

    /// The value under `key`, if this is a map that has it.
    pub fn get(&self, key: &str) -> Option<&Node> {
        let Shape::Map(entries) = self.shape() else {
            return None;
        };
        let (_, value) = entries.iter().find(|(name, _)| name.is_text(key))?;
        Some(value)
    }

    fn is_text(&self, wanted: &str) -> bool {
        matches!(self.shape(), Shape::Text(text) if text == wanted)
    }

    /// Checks that this is a map with only `allowed` keys.
    pub fn fields(&self, allowed: &[&str]) -> Result<Fields<'_>, Diagnostic> {
        for (key, _) in self.entries()? {
            let name = key.text()?;
            if allowed.contains(&name) {
                continue;
            }
            let unknown = key.error(format!("unknown key `{name}`"));
            if name.contains(':') {
                return Err(unknown.help("put a space after the colon"));
            }
            return Err(unknown.suggest(name, allowed));
        }
        Ok(Fields(self))
    }

    pub fn flag(&self) -> Result<bool, Diagnostic> {
        match self.text()?.to_ascii_lowercase().as_str() {
            "true" | "yes" => Ok(true),
            "false" | "no" => Ok(false),
            other => Err(self.error(format!("expected `true` or `false`, found `{other}`"))),
        }
    }

    pub fn number<T: FromStr>(&self) -> Result<T, Diagnostic> {
        self.parsed(|text| {
            text.parse()
                .map_err(|_| format!("expected a number in the allowed range, found `{text}`"))
        })
    }

    /// Reads the text with `parse`, and reports its error at this node.
    pub fn parsed<T>(
        &self,
        parse: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<T, Diagnostic> {
        parse(self.text()?.trim()).map_err(|message| self.error(message))
    }

    /// One text, which is taken to be English, or a text under each language's code.
    pub fn translated(&self) -> Result<Translated, Diagnostic> {
        let Shape::Map(entries) = self.shape() else {
            let text = self.text()?.trim().to_owned();
            return Ok(Translated(vec![(locale::DEFAULT_CODE.to_owned(), text)]));
        };
        let mut texts = Vec::new();
        for (key, text) in entries {
            let code = key.text()?;
            let language = locale::main_part(code);
            if !(2..=3).contains(&language.len())
                || !language.bytes().all(|byte| byte.is_ascii_alphabetic())
            {
                return Err(key
                    .error(format!("`{code}` is not the code of a language"))
                    .help(
                        "write `{en: TEXT, zh: TEXT}`; if this is one text with a colon, quote it",
                    ));
            }
            texts.push((code.to_owned(), text.text()?.trim().to_owned()));
        }
        if texts.is_empty() {
            return Err(self
                .error("the text is missing")
                .help("write `{en: TEXT, zh: TEXT}`"));
        }
        Ok(Translated(texts))
    }

    /// Refuses a document whose `format` is above `newest`. This comes before any other check,
    /// because a newer file may have keys that this release would only call unknown.
    pub fn check_format(&self, newest: u32) -> Result<(), Diagnostic> {
        let Some(format) = self.get("format") else {
            return Ok(());
        };
        Diagnostic::check_format(format.number()?, newest).map_err(|newer| Diagnostic {
            location: format.error("").location,
            ..newer
        })
    }

    /// The content without comments or layout, for hashing.
    pub fn canonical(&self) -> String {
        match self.shape() {
            Shape::Null => self.0.spelling.clone(),
            Shape::Text(text) => quote(text),
            Shape::List(items) => {
                let items: Vec<_> = items.iter().map(Node::canonical).collect();
                format!("[{}]", items.join(", "))
            }
            Shape::Map(entries) => {
                let mut entries: Vec<_> = entries
                    .iter()
                    .map(|(key, value)| format!("{}: {}", key.canonical(), value.canonical()))
                    .collect();
                entries.sort();
                format!("{{{}}}", entries.join(", "))
            }
        }
    }
}

/// A map whose keys are all known.
#[derive(Clone, Copy)]
pub(crate) struct Fields<'a>(&'a Node);

impl<'a> Fields<'a> {
    pub fn get(&self, key: &str) -> Option<&'a Node> {
        self.0.get(key)
    }

    pub fn require(&self, key: &str) -> Result<&'a Node, Diagnostic> {
        self.get(key).ok_or_else(|| {
            self.0
                .error(format!("`{key}` is missing"))
                .help(format!("add `{key}: ...` here"))
        })
    }

    /// The value under `key` as `read` reads it, if there is one.
    pub fn optional<T>(
        &self,
        key: &str,
        read: impl FnOnce(&'a Node) -> Result<T, Diagnostic>,
    ) -> Result<Option<T>, Diagnostic> {
        self.get(key).map(read).transpose()
    }
}
