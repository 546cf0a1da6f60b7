//! The first pass over a document, which records the kind of each node and enforces size limits.
//!
//! It also finds a node's location. serde_yaml gives locations only in errors, so the pass is run
//! again and made to fail at that node.

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

/// These limits apply after aliases are expanded.
const MAX_NODES: usize = 500_000;
const MAX_TEXT: usize = 32 << 20;
const MAX_DEPTH: usize = 40;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum NodeKind {
    Null,
    Text,
    List,
    Map,
}

/// The kind of each node, in reading order.
pub(super) fn kinds(text: &str) -> Result<Vec<NodeKind>, serde_yaml::Error> {
    let mut outline = Outline::default();
    outline.deserialize(serde_yaml::Deserializer::from_str(text))?;
    Ok(outline.kinds)
}

/// The byte at which a node starts, given its index in reading order.
pub(super) fn offset_of(text: &str, ordinal: usize) -> usize {
    let mut outline = Outline {
        stop_at: Some(ordinal),
        ..Outline::default()
    };
    match outline.deserialize(serde_yaml::Deserializer::from_str(text)) {
        Err(stopped) => error_offset(text, &stopped),
        Ok(()) => 0,
    }
}

/// The byte of `text` that `error` points at, moved back to a character boundary.
pub(super) fn error_offset(text: &str, error: &serde_yaml::Error) -> usize {
    let Some(location) = error.location() else {
        return 0;
    };
    let mut offset = location.index().min(text.len());
    while !text.is_char_boundary(offset) {
        offset -= 1;
    }
    offset
}

#[derive(Default)]
struct Outline {
    kinds: Vec<NodeKind>,
    depth: usize,
    text_len: usize,
    stop_at: Option<usize>,
}

impl Outline {
    fn record<E: de::Error>(&mut self, kind: NodeKind) -> Result<(), E> {
        if self.stop_at == Some(self.kinds.len()) {
            return Err(E::custom("found"));
        }
        if self.kinds.len() == MAX_NODES || self.text_len > MAX_TEXT {
            return Err(E::custom(format!(
                "over the limit of {MAX_NODES} values or {} MiB",
                MAX_TEXT >> 20
            )));
        }
        if self.depth > MAX_DEPTH {
            return Err(E::custom(format!(
                "nested deeper than the limit of {MAX_DEPTH} levels"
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
            self.record(NodeKind::Text)
        })*
    };
}

impl<'de> Visitor<'de> for &mut Outline {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value with no ! tag")
    }

    scalars!(visit_bool: bool, visit_f64: f64);
    scalars!(visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128);

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        self.text_len += text.len();
        self.record(NodeKind::Text)
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        self.record(NodeKind::Null)
    }

    fn visit_none<E: de::Error>(self) -> Result<(), E> {
        self.record(NodeKind::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        self.record(NodeKind::List)?;
        self.depth += 1;
        while items.next_element_seed(&mut *self)?.is_some() {}
        self.depth -= 1;
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        self.record(NodeKind::Map)?;
        self.depth += 1;
        while entries.next_key_seed(&mut *self)?.is_some() {
            entries.next_value_seed(&mut *self)?;
        }
        self.depth -= 1;
        Ok(())
    }
}
