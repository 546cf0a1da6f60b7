//! The named special cases of each type.

use super::{Kind, Type};
use crate::base::diagnostic::Diagnostic;
use crate::input::bounds::propagate::End;
use crate::input::spec::model::{Format, Requirement, Source, VarId};
use crate::input::spec::range::Limit;
use crate::yaml::Node;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    OneLetter,
    Alternating,
    Palindrome,
    Periodic,
    Equal,
    Rising,
    Falling,
    Zigzag,
    Identity,
    Reverse,
    Cycle,
    Checkerboard,
    Path,
    Star,
    Binary,
    Caterpillar,
    Uniform,
    Empty,
    Tree,
    Dense,
}

impl Shape {
    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// What a statement can say of a value of this shape.
    pub(in crate::input) fn promise(self) -> Option<&'static str> {
        Some(self.words().1).filter(|promise| !promise.is_empty())
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::OneLetter => ("one-letter", "is one character repeated"),
            Self::Alternating => ("alternating", "has two characters in turn"),
            Self::Palindrome => ("palindrome", "is a palindrome"),
            Self::Periodic => ("periodic", "has a period of at most half its length"),
            Self::Equal => ("equal", "has the same value throughout"),
            Self::Rising => ("rising", "never decreases"),
            Self::Falling => ("falling", "never increases"),
            Self::Zigzag => ("zigzag", "goes up and down in turn"),
            Self::Identity => ("identity", "is in increasing order"),
            Self::Reverse => ("reverse", "is in decreasing order"),
            Self::Cycle => ("cycle", "is a single cycle"),
            Self::Checkerboard => ("checkerboard", "is a checkerboard"),
            Self::Path => ("path", "is a path"),
            Self::Star => ("star", "is a star"),
            Self::Binary => ("binary", "is a binary tree"),
            Self::Caterpillar => ("caterpillar", "is a path with leaves attached"),
            Self::Uniform => ("uniform", ""),
            Self::Empty => ("empty", "has no edges"),
            Self::Tree => ("tree", "is a tree"),
            Self::Dense => ("dense", "has at least half of all possible edges"),
        }
    }
}

impl Type {
    /// Its shapes, and those that are short for a bound.
    pub fn shape_names(&self) -> Vec<&'static str> {
        let shorthands: &[_] = match self.name {
            "array" => &["all-min", "all-max"],
            "grid" => &["one-row", "one-column"],
            _ => &[],
        };
        shorthands
            .iter()
            .copied()
            .chain(self.shapes.iter().map(|shape| shape.name()))
            .collect()
    }
}

impl Format {
    pub(in crate::input) fn set_shape(
        &mut self,
        id: VarId,
        value: &Node,
    ) -> Result<(), Diagnostic> {
        let name = value.text()?.trim().to_lowercase().replace([' ', '_'], "-");
        let (var, source) = (&mut self.vars[id], Source::written("shape", &name, value));
        match (&mut var.kind, name.as_str()) {
            (Kind::Array(array), "all-min" | "all-max") => {
                let bound = array.of.end(if name == "all-min" {
                    End::Min
                } else {
                    End::Max
                });
                return array.of.add(Limit {
                    lo: bound.clone(),
                    hi: bound,
                    source,
                });
            }
            (Kind::Grid(grid), "one-row" | "one-column") => {
                let (condition, parent) = (
                    grid.sides[usize::from(name == "one-column")].expr.equals(1),
                    var.parent,
                );
                self.block_mut(parent)
                    .require
                    .push(Requirement { condition, source });
                return Ok(());
            }
            _ => {}
        }
        let Some(about) = var.kind.about() else {
            return Ok(());
        };
        let Some(&shape) = about.shapes.iter().find(|shape| shape.name() == name) else {
            return Err(value
                .error(format!("`{}` has no shape `{name}`", var.name))
                .suggest(&name, &about.shape_names()));
        };
        match var
            .shape
            .replace(shape)
            .filter(|&held| held != shape && held != Shape::Uniform)
        {
            Some(held) => Err(value.error(format!(
                "`{}` already has `shape: {}`",
                var.name,
                held.name()
            ))),
            None => Ok(()),
        }
    }
}
