//! Builds the tree of a document, with each scalar's text as it was typed.
//!
//! Asked for any value, serde_yaml turns `1e9` into a float. Asked for a string, it gives the text
//! but fails on a list. So a first pass learns the kind of each node, and the second pass, here,
//! asks for exactly that kind.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::mistakes;
use super::node::{Document, Node, Shape};
use super::outline::{self, NodeKind};
use crate::base::diagnostic::Diagnostic;
use crate::base::{text, units};

const LARGEST_FILE: u64 = 4 * units::MIB;

impl Node {
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let text = text::read(path, LARGEST_FILE)?;
        Self::parse(&path.display().to_string(), &text)
    }

    /// `name` is what messages call the file.
    pub fn parse(name: &str, text: &str) -> Result<Self, Diagnostic> {
        let document = Arc::new(Document {
            name: name.to_owned(),
            text: text.to_owned(),
        });
        mistakes::check_brackets(&document)?;
        let root = build(&document).map_err(|error| mistakes::explain(&document, &error))?;
        mistakes::check_tree(&root)?;
        Ok(root)
    }
}

fn build(document: &Arc<Document>) -> Result<Node, serde_yaml::Error> {
    let kinds = outline::kinds(&document.text)?;
    // An empty document has no scalar for the second pass to read.
    if kinds == [NodeKind::Null] {
        return Ok(Node::new(Shape::Null, String::new(), document.clone(), 0));
    }
    let mut builder = Builder {
        kinds: &kinds,
        next: 0,
        document,
    };
    builder.deserialize(serde_yaml::Deserializer::from_str(&document.text))
}

struct Builder<'a> {
    kinds: &'a [NodeKind],
    next: usize,
    document: &'a Arc<Document>,
}

impl<'de> DeserializeSeed<'de> for &mut Builder<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        let ordinal = self.next;
        let document = self.document.clone();
        self.next += 1;
        let mut spelling = String::new();
        let shape = match self.kinds[ordinal] {
            NodeKind::Null => {
                spelling = String::deserialize(deserializer)?;
                Shape::Null
            }
            NodeKind::Text => Shape::Text(String::deserialize(deserializer)?),
            NodeKind::List | NodeKind::Map => deserializer.deserialize_any(self)?,
        };
        Ok(Node::new(shape, spelling, document, ordinal))
    }
}

impl<'de> Visitor<'de> for &mut Builder<'_> {
    type Value = Shape;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list or a map")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Shape, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = access.next_element_seed(&mut *self)? {
            items.push(item);
        }
        Ok(Shape::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Shape, A::Error> {
        let mut entries = Vec::new();
        while let Some(key) = access.next_key_seed(&mut *self)? {
            entries.push((key, access.next_value_seed(&mut *self)?));
        }
        Ok(Shape::Map(entries))
    }
}
