//! The register of types, and what a description needs to know of each.

use super::list::{self, List};
use super::rows::Rows;
use crate::base::diagnostic::Diagnostic;
use crate::input::domain::interface::Domain;
use crate::input::domain::options::{Setting, TypeInfo, apply};
use crate::input::domain::range::{Count, Range};
use crate::input::expr::ast::{Expr, VarId};
use crate::input::types::{
    Array, Choice, Convex, Goal, Graph, Grid, GridContent, Permutation, Puzzle, Real, Text, Tiles,
    Tree,
};

/// Defines [`Kind`] from the types that implement [`Declared`] and [`Domain`]. The parser, the
/// schema and `where` reach every type through the methods that it writes.
macro_rules! register_types {
    ($($variant:ident($options:ty)),* $(,)?) => {
        /// A variable's type, with its options.
        #[derive(Debug, Clone)]
        pub(crate) enum Kind {
            Integer(Range),
            $($variant($options),)*
            Rows(Rows),
        }

        impl Kind {
            /// Each type that is chosen by a key, with no option given yet.
            pub fn defaults() -> Vec<Self> {
                vec![$(Self::$variant(<$options>::default()),)* Self::Rows(Rows::default())]
            }

            /// It is `None` for an integer, which is written as just a range.
            pub fn info(&self) -> Option<TypeInfo> {
                match self {
                    Self::Integer(_) => None,
                    $(Self::$variant(_) => Some(TypeInfo::of::<$options>()),)*
                    Self::Rows(rows) if rows.list.is_some() => Some(TypeInfo::of::<List>()),
                    Self::Rows(_) => Some(TypeInfo::of::<Rows>()),
                }
            }

            pub(super) fn set(&mut self, setting: &Setting) -> Result<(), Diagnostic> {
                match self {
                    Self::Integer(range) => setting.narrow_range(range),
                    $(Self::$variant(options) => apply(options, setting),)*
                    Self::Rows(rows) if rows.list.is_some() => list::set(rows, setting),
                    Self::Rows(rows) => apply(rows, setting),
                }
            }

            #[inline]
            pub fn class(&self) -> Class<'_> {
                match self {
                    Self::Integer(range) => Class::Integer(range),
                    $(Self::$variant(domain) => Class::Leaf(domain),)*
                    Self::Rows(rows) => Class::Rows(rows),
                }
            }
        }
    };
}

register_types!(
    Real(Real),
    String(Text),
    Word(Choice),
    Array(Array),
    Permutation(Permutation),
    Grid(Grid),
    Tree(Tree),
    Graph(Graph),
    Convex(Convex),
    Board(Puzzle),
);

/// A [`Kind`] as a block sees it. A block handles its integers and rows itself.
pub(crate) enum Class<'a> {
    Integer(&'a Range),
    Rows(&'a Rows),
    Leaf(&'a dyn Domain),
}

/// Every type that is chosen by a key.
pub(crate) fn all_types() -> Vec<TypeInfo> {
    Kind::defaults().iter().filter_map(Kind::info).collect()
}

impl Kind {
    pub fn leaf(&self) -> Option<&dyn Domain> {
        match self.class() {
            Class::Leaf(domain) => Some(domain),
            Class::Integer(_) | Class::Rows(_) => None,
        }
    }

    /// Whether a value is whole lines, rather than words on a line that it may share.
    #[inline]
    pub fn takes_lines(&self) -> bool {
        match self {
            Self::Integer(_)
            | Self::Real(_)
            | Self::String(_)
            | Self::Word(_)
            | Self::Array(_)
            | Self::Permutation(_) => false,
            Self::Grid(_) | Self::Graph(_) | Self::Convex(_) => true,
            Self::Rows(rows) => rows.list.is_none(),
            Self::Tree(tree) => !tree.parents,
            Self::Board(puzzle) => puzzle.tiles == Tiles::Numbers,
        }
    }

    pub fn counts(&self) -> Vec<&Count> {
        match self {
            Self::Integer(_) | Self::Real(_) | Self::Word(_) => Vec::new(),
            Self::Convex(convex) => convex.sides.iter().collect(),
            Self::String(text) => vec![&text.length],
            Self::Array(array) => vec![&array.length],
            Self::Permutation(permutation) => vec![&permutation.length],
            Self::Grid(grid) => grid.sides.iter().collect(),
            Self::Tree(tree) => vec![&tree.vertices],
            Self::Graph(graph) => vec![&graph.vertices, &graph.edges],
            Self::Board(puzzle) => puzzle.sides.iter().collect(),
            Self::Rows(rows) => vec![&rows.count],
        }
    }

    /// The size, if it is one that the input may leave unwritten.
    pub fn length(&self) -> Option<&Count> {
        let can_be_unwritten = matches!(self, Self::String(_) | Self::Array(_) | Self::Rows(_));
        can_be_unwritten.then(|| self.counts()[0])
    }

    /// As [`Self::length`], for changing it.
    pub(super) fn length_mut(&mut self) -> Option<&mut Count> {
        match self {
            Self::String(text) => Some(&mut text.length),
            Self::Array(array) => Some(&mut array.length),
            Self::Rows(rows) => Some(&mut rows.count),
            Self::Integer(_)
            | Self::Real(_)
            | Self::Permutation(_)
            | Self::Grid(_)
            | Self::Tree(_)
            | Self::Graph(_)
            | Self::Word(_)
            | Self::Convex(_)
            | Self::Board(_) => None,
        }
    }

    /// The range of a number, of the numbers in an array or a grid, or of the weights.
    pub fn range(&self) -> Option<&Range> {
        match self {
            Self::Integer(range) => Some(range),
            Self::Real(real) => Some(&real.range),
            Self::Array(array) => Some(&array.of),
            Self::Grid(grid) => match &grid.of {
                GridContent::Numbers(range) => Some(range),
                GridContent::Letters(_) => None,
            },
            Self::Tree(tree) => tree.weight.as_ref(),
            Self::Graph(graph) => graph.weight.as_ref(),
            Self::Convex(convex) => Some(&convex.of),
            Self::String(_)
            | Self::Word(_)
            | Self::Permutation(_)
            | Self::Board(_)
            | Self::Rows(_) => None,
        }
    }

    pub fn board(&self) -> Option<&Puzzle> {
        if let Self::Board(puzzle) = self {
            Some(puzzle)
        } else {
            None
        }
    }

    /// The board variable that is this board's goal.
    pub fn toward(&self) -> Option<VarId> {
        if let Goal::Toward(id) = self.board()?.goal {
            Some(id)
        } else {
            None
        }
    }

    /// Every expression in the options, but not those of the fields of rows.
    pub fn exprs(&self) -> Vec<&Expr> {
        let mut exprs: Vec<_> = self.counts().into_iter().map(|count| &count.expr).collect();
        if let Some(range) = self.range() {
            exprs.extend(range.exprs());
        }
        match self {
            Self::Integer(_)
            | Self::Real(_)
            | Self::Array(_)
            | Self::Permutation(_)
            | Self::Word(_)
            | Self::Convex(_) => {}
            Self::Tree(tree) => exprs.extend(tree.root.iter().chain(&tree.children)),
            Self::String(text) => exprs.extend(text.letters.exprs()),
            Self::Grid(grid) => {
                exprs.extend(grid.fixed.exprs());
                if let GridContent::Letters(letters) = &grid.of {
                    exprs.extend(letters.exprs());
                }
            }
            Self::Graph(graph) => exprs.extend(&graph.from),
            Self::Board(puzzle) => exprs.extend(puzzle.distance.iter().flat_map(Range::exprs)),
            Self::Rows(rows) => exprs.extend(rows.totals.iter().map(|total| &total.most)),
        }
        exprs
    }
}
