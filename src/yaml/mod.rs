//! YAML as a tree of the text that was typed, in which every node can point at its own place.
//!
//! serde_yaml is archived upstream, so nothing outside this module names it.

mod tree;

use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use crate::base::diagnostic::Diagnostic;
use crate::base::{text, units};

const LARGEST_FILE: u64 = 4 * units::MIB;

#[derive(Debug, Clone)]
pub(crate) struct Node(Arc<Inner>);

#[derive(Debug)]
struct Inner {
    shape: Shape,
    /// How a null was spelt, since `null` is also a word that a sample may hold.
    spelling: String,
    document: Arc<Document>,
    /// The node's number in reading order, from which its place is found only when it is needed.
    ordinal: usize,
}

#[derive(Debug)]
struct Document {
    name: String,
    text: String,
}

#[derive(Debug)]
pub(crate) enum Shape {
    Null,
    Text(String),
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

impl Node {
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        Self::parse(
            &path.display().to_string(),
            &text::read(path, LARGEST_FILE)?,
        )
    }

    /// `name` is the file as messages should call it.
    pub fn parse(name: &str, text: &str) -> Result<Self, Diagnostic> {
        tree::build(Arc::new(Document {
            name: name.to_owned(),
            text: text.to_owned(),
        }))
    }

    pub fn shape(&self) -> &Shape {
        &self.0.shape
    }

    /// The byte of the document at which this node starts.
    pub fn offset(&self) -> usize {
        tree::offset_of(&self.0.document.text, self.0.ordinal)
    }

    /// A mistake at this node. Finding the place reads the document again, so call it only to fail.
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        let Document { name, text } = &*self.0.document;
        let offset = self.offset();
        let length = match self.shape() {
            Shape::Text(value) if text[offset..].starts_with(value.as_str()) => value.len(),
            Shape::Text(value) if text[offset..].starts_with(['"', '\'']) => value.len() + 2,
            _ => 1,
        };
        Diagnostic::new(message).at(name, text.as_bytes(), offset, length)
    }

    pub fn text(&self) -> Result<&str, Diagnostic> {
        match self.shape() {
            Shape::Text(text) => Ok(text),
            Shape::Null if !self.0.spelling.is_empty() => Ok(&self.0.spelling),
            Shape::Null => Err(self
                .error("a value is missing here")
                .help("write one; text that starts with `#` is a comment to YAML, so quote it")),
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
                .help("write `key: value`, with a blank after the colon")),
        }
    }

    /// The value under `key`, if this is a map that has it.
    pub fn get(&self, key: &str) -> Option<&Node> {
        let Shape::Map(entries) = self.shape() else {
            return None;
        };
        entries
            .iter()
            .find(|(name, _)| matches!(name.shape(), Shape::Text(name) if name == key))
            .map(|entry| &entry.1)
    }

    /// This map, checked to have no key but the `allowed` ones.
    pub fn fields(&self, allowed: &[&str]) -> Result<Fields<'_>, Diagnostic> {
        for (key, _) in self.entries()? {
            let name = key.text()?;
            if !allowed.contains(&name) {
                let unknown = key.error(format!("unknown key `{name}`"));
                return Err(if name.contains(':') {
                    unknown.help("put a blank after the colon")
                } else {
                    unknown.suggest(name, allowed)
                });
            }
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
                .map_err(|_| format!("expected a number in range, found `{text}`"))
        })
    }

    /// The text as `parse` reads it, with its complaint placed at this node.
    pub fn parsed<T>(
        &self,
        parse: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<T, Diagnostic> {
        parse(self.text()?.trim()).map_err(|message| self.error(message))
    }

    /// The content without comments or layout, for hashing.
    pub fn canonical(&self) -> String {
        match self.shape() {
            Shape::Null => self.0.spelling.clone(),
            Shape::Text(text) => quote(text),
            Shape::List(items) => format!(
                "[{}]",
                items
                    .iter()
                    .map(Node::canonical)
                    .collect::<Vec<_>>()
                    .join(", ")
            ),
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

/// `text` as a one-line YAML scalar that reads back as the same text.
pub(crate) fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// `value` as a YAML document.
pub(crate) fn write(value: &serde_json::Value) -> String {
    serde_yaml::to_string(value).expect("every JSON value is a YAML value")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn complaint(text: &str) -> String {
        Node::parse("p.yaml", text).unwrap_err().to_string()
    }

    #[test]
    fn scalars_stay_as_typed() {
        let root = Node::parse(
            "p",
            "[12345678., 1e9, 007, 0x10, null, True, 123456789012345678901234567890]",
        )
        .unwrap();
        let texts: Vec<_> = root
            .list()
            .unwrap()
            .iter()
            .map(|item| item.text().unwrap())
            .collect();
        assert_eq!(
            texts,
            [
                "12345678.",
                "1e9",
                "007",
                "0x10",
                "null",
                "True",
                "123456789012345678901234567890"
            ]
        );
    }

    #[test]
    fn nodes_know_their_place() {
        let root = Node::parse("p.yaml", "title: 九宫\nlimits: { time: [1, 九, x] }\n").unwrap();
        let item = &root
            .get("limits")
            .unwrap()
            .get("time")
            .unwrap()
            .list()
            .unwrap()[2];
        assert_eq!(item.error("bad").to_string(), "p.yaml:2:24: bad");
        let unknown = root.fields(&["title", "limit"]).err().unwrap();
        assert_eq!(
            unknown.to_string(),
            "p.yaml:2:1: unknown key `limits` (did you mean `limit`?)"
        );
    }

    #[test]
    fn lost_text_asks_for_quotes() {
        assert!(complaint("a: *ABCDE\n").contains("quote"));
        assert!(complaint("blank: *\n").contains("quote"));
        assert!(complaint("v: {x: 1..min(n,5)}\n").contains("quote"));
        assert!(complaint("grid: [min(n,5), 3]\n").contains("quote"));
        let comment = Node::parse("p", "input: #..#\n").unwrap();
        assert!(
            comment
                .get("input")
                .unwrap()
                .text()
                .unwrap_err()
                .to_string()
                .contains("quote")
        );
    }

    #[test]
    fn slips_of_pasting_and_typing_are_named() {
        assert!(complaint("```yaml\na: 1\n```\n").contains("Markdown"));
        assert!(complaint("a:\u{A0}1\nb: 2\n").contains("no-break"));
        assert!(complaint("a: 1\nb：2\nc: 3\n").contains("wide"));
    }

    #[test]
    fn a_repeated_key_is_refused_where_it_stands() {
        assert!(complaint("a: 1\nb: 2\na: 3\n").starts_with("p.yaml:3:1: `a` appears twice"));
    }

    #[test]
    fn alias_bombs_and_deep_nesting_are_refused() {
        let mut bomb = String::from("k0: &k0 [x, x, x, x, x, x, x, x]\n");
        for level in 1..12 {
            bomb += &format!(
                "k{level}: &k{level} [{}]\n",
                format!("*k{},", level - 1).repeat(8)
            );
        }
        assert!(complaint(&bomb).contains("limit"));
        assert!(complaint(&"[".repeat(1 << 20)).contains("limit"));
        assert!(complaint(&format!("{}{}", "[".repeat(100), "]".repeat(100))).contains("limit"));
    }
}
