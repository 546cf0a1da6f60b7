//! Gets typed text and places out of serde_yaml, which offers neither directly.
//!
//! Asked for "anything", it turns `1e9` into a float; asked for a string, it gives the text but fails on a list. So
//! one pass learns the outline and a second asks for exactly what is there. A place comes from failing at the node.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::{Document, Inner, Node, Shape};
use crate::base::diagnostic::Diagnostic;

/// These count what aliases expand to.
const MOST_NODES: usize = 500_000;
const MOST_TEXT: usize = 32 << 20;
const DEEPEST: usize = 40;
/// The scanner takes time in proportion to the open brackets, before any depth can be checked.
const MOST_OPEN_BRACKETS: usize = 1000;

const QUOTE_IT: &str =
    "if this is text, quote it: YAML gives * & ! % @ [ { and `: ` meanings of their own";

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Null,
    Text,
    List,
    Map,
}

pub(super) fn build(document: Arc<Document>) -> Result<Node, Diagnostic> {
    check_brackets(&document)?;
    let reader = || serde_yaml::Deserializer::from_str(&document.text);
    let mut outline = Outline::default();
    outline
        .deserialize(reader())
        .map_err(|error| explain(&document, &error))?;
    let root = if outline.kinds == [Kind::Null] {
        Node(Arc::new(Inner {
            shape: Shape::Null,
            spelling: String::new(),
            document: document.clone(),
            ordinal: 0,
        }))
    } else {
        let mut builder = Builder {
            kinds: &outline.kinds,
            next: 0,
            document: &document,
        };
        builder
            .deserialize(reader())
            .map_err(|error| explain(&document, &error))?
    };
    check_meaning(&root)?;
    Ok(root)
}

pub(super) fn offset_of(text: &str, ordinal: usize) -> usize {
    let mut outline = Outline {
        stop_at: Some(ordinal),
        ..Outline::default()
    };
    let stopped = outline
        .deserialize(serde_yaml::Deserializer::from_str(text))
        .err();
    stopped
        .and_then(|error| error.location())
        .map_or(0, |at| byte_at(text, &at))
}

fn byte_at(text: &str, at: &serde_yaml::Location) -> usize {
    (0..=at.index().min(text.len()))
        .rev()
        .find(|&index| text.is_char_boundary(index))
        .unwrap_or(0)
}

fn check_brackets(document: &Document) -> Result<(), Diagnostic> {
    let mut open = 0usize;
    for (offset, byte) in document.text.bytes().enumerate() {
        open = (open + usize::from(b"[{".contains(&byte)))
            .saturating_sub(usize::from(b"]}".contains(&byte)));
        if open > MOST_OPEN_BRACKETS {
            return Err(Diagnostic::new(format!(
                "more than {MOST_OPEN_BRACKETS} brackets are open, which is the limit"
            ))
            .at(&document.name, document.text.as_bytes(), offset, 1)
            .help("if this is test data, keep it in a file and name that under `files`"));
        }
    }
    Ok(())
}

fn explain(document: &Document, error: &serde_yaml::Error) -> Diagnostic {
    let full = error.to_string();
    let message = full.split(" at line ").next().unwrap_or(&full);
    let offset = error
        .location()
        .map_or(0, |at| byte_at(&document.text, &at));
    let help = match document.text[offset..].chars().next() {
        _ if message.contains("limit") => "make the file smaller, or use fewer aliases",
        _ if message.contains("more than one document") => {
            "keep one document, with no `---` in the middle"
        }
        _ if message.contains("tab") => "indent with blanks, not tabs",
        Some('\t') => "indent with blanks, not tabs",
        _ if message.contains("expected ',' or") => {
            "close the bracket, or quote text that holds , [ ] { or }"
        }
        _ if message.contains("expected key") || message.contains("'-' indicator") => {
            "line this up with the entries beside it"
        }
        _ if message.contains("expected ':'") => "write `key: value`, with a blank after the colon",
        _ => QUOTE_IT,
    };
    let help =
        crate::base::text::help_for_invisible_mistake(&document.text, offset).unwrap_or(help);
    Diagnostic::new(format!("bad YAML: {message}"))
        .at(&document.name, document.text.as_bytes(), offset, 1)
        .help(help)
}

/// Refuses what parses but is not what was meant: a repeated key, or `min(a,b)` split at its comma.
fn check_meaning(node: &Node) -> Result<(), Diagnostic> {
    let split = |piece: &Node| match piece.shape() {
        Shape::Text(text)
            if (text.contains("min(") || text.contains("max("))
                && !text.contains('\n')
                && text.matches('(').count() > text.matches(')').count() =>
        {
            Err(piece
                .error(format!("`{text}` is cut off"))
                .help("inside { } or [ ] a comma ends the value, so quote the whole expression"))
        }
        _ => Ok(()),
    };
    match node.shape() {
        Shape::Null | Shape::Text(_) => Ok(()),
        Shape::List(items) => {
            items.windows(2).try_for_each(|pair| split(&pair[0]))?;
            items.iter().try_for_each(check_meaning)
        }
        Shape::Map(entries) => {
            for pair in entries
                .windows(2)
                .filter(|pair| matches!(pair[1].1.shape(), Shape::Null))
            {
                split(&pair[0].1)?;
            }
            let mut seen = HashSet::new();
            for (key, value) in entries {
                if let Shape::Text(name) = key.shape()
                    && !seen.insert(name)
                {
                    return Err(key
                        .error(format!("`{name}` appears twice"))
                        .help("keep one of them"));
                }
                check_meaning(value)?;
            }
            Ok(())
        }
    }
}

/// The kind of each node, in reading order.
#[derive(Default)]
struct Outline {
    kinds: Vec<Kind>,
    depth: usize,
    text: usize,
    stop_at: Option<usize>,
}

impl Outline {
    fn note<E: de::Error>(&mut self, kind: Kind) -> Result<(), E> {
        if self.stop_at == Some(self.kinds.len()) {
            return Err(E::custom("found"));
        }
        if self.kinds.len() == MOST_NODES || self.text > MOST_TEXT {
            return Err(E::custom(format!(
                "past the limit of {MOST_NODES} values or {} MiB",
                MOST_TEXT >> 20
            )));
        }
        if self.depth > DEEPEST {
            return Err(E::custom(format!(
                "nested past the limit of {DEEPEST} levels"
            )));
        }
        self.kinds.push(kind);
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for &mut Outline {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! scalars {
    ($($visit:ident: $type:ty),*) => {
        $(fn $visit<E: de::Error>(self, _: $type) -> Result<(), E> {
            self.note(Kind::Text)
        })*
    };
}

impl<'de> Visitor<'de> for &mut Outline {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value with no ! tag")
    }

    scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128, visit_f64: f64);

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        self.text += text.len();
        self.note(Kind::Text)
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        self.note(Kind::Null)
    }

    fn visit_none<E: de::Error>(self) -> Result<(), E> {
        self.note(Kind::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        self.note(Kind::List)?;
        self.depth += 1;
        while items.next_element_seed(&mut *self)?.is_some() {}
        self.depth -= 1;
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        self.note(Kind::Map)?;
        self.depth += 1;
        while entries.next_key_seed(&mut *self)?.is_some() {
            entries.next_value_seed(&mut *self)?;
        }
        self.depth -= 1;
        Ok(())
    }
}

struct Builder<'a> {
    kinds: &'a [Kind],
    next: usize,
    document: &'a Arc<Document>,
}

impl<'de> DeserializeSeed<'de> for &mut Builder<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        let (ordinal, document) = (self.next, self.document.clone());
        self.next += 1;
        let (shape, spelling) = match self.kinds[ordinal] {
            Kind::Null => (Shape::Null, String::deserialize(deserializer)?),
            Kind::Text => (
                Shape::Text(String::deserialize(deserializer)?),
                String::new(),
            ),
            Kind::List | Kind::Map => (deserializer.deserialize_any(self)?, String::new()),
        };
        Ok(Node(Arc::new(Inner {
            shape,
            spelling,
            document,
            ordinal,
        })))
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
