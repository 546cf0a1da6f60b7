//! Small changes to a source, of the kinds that people make by mistake.

mod rules;
mod tables;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::ops::Range;

use tree_sitter::Node;

use crate::base::printable;
use crate::program::Grammar;

/// A larger source is probably generated, and has more mutants than could be compiled.
pub(crate) const LARGEST_MUTATED: usize = 256 << 10;
/// How much of a line is shown on each side of the change, and of the change itself.
const SHOWN: usize = 60;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum MutationKind {
    Comparison,
    Arithmetic,
    Logic,
    Constant,
    NarrowerType,
    SmallerArray,
    MinMax,
    DroppedStatement,
}

#[derive(Debug, Clone)]
pub(crate) struct Mutation {
    pub kind: MutationKind,
    /// The ranges of bytes to replace, in order. Only a Rust type has several, because a change in
    /// one alone would not compile.
    ranges: Vec<Range<usize>>,
    replacement: String,
}

/// A mutation within its line: `before`, then `old` or `new`, then `after`. All are printable.
#[derive(Debug, Clone)]
pub(crate) struct Diff {
    pub line: usize,
    pub before: String,
    pub old: String,
    pub new: String,
    pub after: String,
    /// How many more locations have the same change.
    pub repeats: usize,
}

impl Mutation {
    pub fn apply(&self, source: &[u8]) -> Vec<u8> {
        let mut mutant = source.to_vec();
        for range in self.ranges.iter().rev() {
            mutant.splice(range.clone(), self.replacement.bytes());
        }
        mutant
    }

    /// The number of the first line that changes.
    pub fn line(&self, source: &[u8]) -> usize {
        1 + memchr::memchr_iter(b'\n', &source[..self.ranges[0].start]).count()
    }

    pub fn diff(&self, source: &[u8]) -> Diff {
        let Range { start, end } = self.ranges[0];

        let before = source[..start]
            .rsplit(is_line_end)
            .next()
            .unwrap_or_default();
        let after = source[end..].split(is_line_end).next().unwrap_or_default();

        Diff {
            line: self.line(source),
            before: printable::tail(before.trim_ascii_start(), SHOWN),
            old: on_one_line(&source[start..end]),
            new: if self.kind == MutationKind::DroppedStatement {
                String::new()
            } else {
                on_one_line(self.replacement.as_bytes())
            },
            after: printable::head(after.trim_ascii_end(), SHOWN),
            repeats: self.ranges.len() - 1,
        }
    }
}

fn is_line_end(byte: &u8) -> bool {
    b"\r\n".contains(byte)
}

fn on_one_line(bytes: &[u8]) -> String {
    let words = bytes.split(u8::is_ascii_whitespace);
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    printable::head(&words.join(&b' '), SHOWN)
}

/// Returns every mutation of `source`, in the order of the text. No two give the same result.
pub(crate) fn mutations(grammar: Grammar, source: &[u8]) -> Vec<Mutation> {
    let Some(tree) = grammar.parse(source) else {
        return Vec::new();
    };
    let mut rules = rules::Rules {
        grammar,
        source,
        found: Vec::new(),
    };
    let mut pending: Vec<Node<'_>> = vec![tree.root_node()];
    while let Some(node) = pending.pop() {
        if !rules.is_irrelevant(node) {
            rules.visit(node);
            let first_child = pending.len();
            pending.extend(node.children(&mut node.walk()));
            pending[first_child..].reverse();
        }
    }
    let mut results = HashSet::from([blake3::hash(source)]);
    rules
        .found
        .retain(|mutation| results.insert(blake3::hash(&mutation.apply(source))));
    rules.found
}
