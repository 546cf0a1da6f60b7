//! The types of variables.

mod array;
mod board;
mod board_sample;
mod board_tiles;
mod edge_list;
mod graph;
mod graph_sample;
mod graph_walks;
mod grid;
mod letters;
mod permutation;
mod real;
mod rows;
mod shape;
mod string;
mod tree;
mod tree_sample;

pub(crate) use array::Array;
pub(crate) use board::{Goal, Puzzle};
pub(crate) use board_tiles::Tiles;
pub(crate) use graph::Graph;
pub(crate) use grid::{Content, Grid};
pub(crate) use letters::Letters;
pub(crate) use permutation::Permutation;
pub(crate) use real::Real;
pub(crate) use rows::{Rows, Total, Unique};
pub(crate) use shape::Shape;
pub(crate) use string::Text;
pub(crate) use tree::Tree;

use super::spec::expr::Condition;
use super::spec::model::VarId;
use prelude::*;

/// What every type needs to be a [`Domain`].
mod prelude {
    pub(super) use super::{Domain, Implied, Kind, Shape, Type};
    pub(super) use crate::base::diagnostic::Diagnostic;
    pub(super) use crate::input::bounds::interval::Interval;
    pub(super) use crate::input::bounds::propagate::End;
    pub(super) use crate::input::codec::check::Fault;
    pub(super) use crate::input::codec::cursor::Cursor;
    pub(super) use crate::input::codec::value::{Env, Value};
    pub(super) use crate::input::codec::write::Writer;
    pub(super) use crate::input::generate::draw::{Draw, Pick, Spread, Stuck};
    pub(super) use crate::input::generate::edges::Factor;
    pub(super) use crate::input::generate::exhaustive::Listing;
    pub(super) use crate::input::spec::expr::{Expr, Op};
    pub(super) use crate::input::spec::model::Format;
    pub(super) use crate::input::spec::range::{Count, Range};
    pub(super) use crate::input::spec::syntax::Scope;
    pub(super) use crate::solver::Solver;
    pub(super) use crate::yaml::Node;
}

#[derive(Debug, Clone)]
pub(crate) enum Kind {
    Integer(Range),
    Real(Real),
    String(Text),
    Array(Array),
    Permutation(Permutation),
    Grid(Grid),
    Tree(Tree),
    Graph(Graph),
    Board(Puzzle),
    Rows(Rows),
}

/// How a type is written in `vars`.
pub(super) struct Type {
    pub name: &'static str,
    /// The options that settle how a value is written. They are read first.
    pub fixed: &'static [&'static str],
    /// The options that `where` may tighten.
    pub narrowable: &'static [&'static str],
    pub needs: &'static [&'static str],
    pub shapes: &'static [Shape],
    pub example: &'static str,
    pub blank: fn() -> Kind,
}

pub(super) static TYPES: [&Type; 9] = [
    &real::TYPE,
    &string::TYPE,
    &array::TYPE,
    &permutation::TYPE,
    &grid::TYPE,
    &tree::TYPE,
    &graph::TYPE,
    &board::TYPE,
    &rows::TYPE,
];

/// A rule that follows from a type's options, and the reason for it.
pub(super) type Implied = (Condition, &'static str);

/// A type whose value is made once the integers are chosen: any but an integer and rows.
pub(super) trait Domain {
    /// Takes one option, from `vars` or from `where`.
    fn set(&mut self, key: &str, value: &Node, scope: &Scope) -> Result<(), Diagnostic>;

    /// Why the options contradict each other, whatever the integers are.
    fn clash(&self, _shape: Option<Shape>, _format: &Format) -> Option<String> {
        None
    }

    /// Why the judge cannot handle any of the sizes in `known`.
    fn beyond_reach(&self, _known: &[Interval]) -> Option<String> {
        None
    }

    fn implied(&self, _shape: Option<Shape>) -> Vec<Implied> {
        Vec::new()
    }

    /// How many numbers or characters a value has.
    fn volume(&self) -> Expr;

    /// Reads only as much as is needed to make a value; [`Self::check`] does the rest.
    fn read(&self, cursor: &mut Cursor, env: &Env) -> Result<Value, Diagnostic>;

    fn write(&self, value: &Value, out: &mut Writer);

    fn check(&self, value: &Value, env: &Env, solver: &Solver) -> Result<(), Fault>;

    /// `value` has passed [`Self::check`].
    fn has_shape(&self, _value: &Value, _shape: Shape, _env: &Env) -> bool {
        true
    }

    fn sample(&self, draw: &mut Draw) -> Result<Value, Stuck>;

    /// Its edge cases, the most telling first.
    fn factors(&self, known: &[Interval]) -> Vec<Factor>;

    /// Candidates that include every value.
    fn listing<'a>(&'a self, env: &Env) -> Result<Listing<'a>, Fault>;

    /// `symbol` is the variable's name in LaTeX.
    fn describe(&self, symbol: &str, format: &Format) -> Vec<String>;

    fn bulk(&self, env: &Env) -> usize {
        self.volume()
            .eval(&env.numbers)
            .map_or(usize::MAX, |volume| {
                usize::try_from(volume.max(0)).unwrap_or(usize::MAX)
            })
    }
}

impl Type {
    /// In the order in which they are read.
    pub fn keys(&self) -> Vec<&'static str> {
        let name = (!self.narrowable.contains(&self.name)).then_some(self.name);
        name.into_iter()
            .chain(self.fixed.iter().copied())
            .chain(self.narrowing_keys())
            .collect()
    }

    pub fn narrowing_keys(&self) -> Vec<&'static str> {
        self.narrowable
            .iter()
            .copied()
            .chain((!self.shapes.is_empty()).then_some("shape"))
            .collect()
    }
}

macro_rules! as_domain {
    ($kind:expr) => {
        match $kind {
            Kind::Real(domain) => domain,
            Kind::String(domain) => domain,
            Kind::Array(domain) => domain,
            Kind::Permutation(domain) => domain,
            Kind::Grid(domain) => domain,
            Kind::Tree(domain) => domain,
            Kind::Graph(domain) => domain,
            Kind::Board(domain) => domain,
            Kind::Integer(_) | Kind::Rows(_) => {
                unreachable!("a block handles its integers and rows itself")
            }
        }
    };
}

impl Kind {
    pub(super) fn domain(&self) -> &dyn Domain {
        as_domain!(self)
    }

    pub(super) fn domain_mut(&mut self) -> &mut dyn Domain {
        as_domain!(self)
    }

    pub(super) fn leaf(&self) -> Option<&dyn Domain> {
        (!matches!(self, Self::Integer(_) | Self::Rows(_))).then(|| self.domain())
    }

    pub(super) fn about(&self) -> Option<&'static Type> {
        Some(match self {
            Self::Integer(_) => return None,
            Self::Real(_) => &real::TYPE,
            Self::String(_) => &string::TYPE,
            Self::Array(_) => &array::TYPE,
            Self::Permutation(_) => &permutation::TYPE,
            Self::Grid(_) => &grid::TYPE,
            Self::Tree(_) => &tree::TYPE,
            Self::Graph(_) => &graph::TYPE,
            Self::Board(_) => &board::TYPE,
            Self::Rows(_) => &rows::TYPE,
        })
    }

    /// Whether a value is any number of whole lines, rather than words on a line that it may share.
    #[inline]
    pub fn takes_lines(&self) -> bool {
        match self {
            Self::Grid(_) | Self::Graph(_) | Self::Rows(_) => true,
            Self::Tree(tree) => !tree.parents,
            Self::Board(puzzle) => puzzle.tiles == Tiles::Numbers,
            _ => false,
        }
    }

    pub fn counts(&self) -> Vec<&Count> {
        match self {
            Self::Integer(_) | Self::Real(_) => Vec::new(),
            Self::String(Text { length, .. }) | Self::Array(Array { length, .. }) => vec![length],
            Self::Permutation(Permutation { length, .. }) => vec![length],
            Self::Grid(Grid { sides, .. }) | Self::Board(Puzzle { sides, .. }) => {
                sides.iter().collect()
            }
            Self::Tree(tree) => vec![&tree.vertices],
            Self::Graph(graph) => vec![&graph.vertices, &graph.edges],
            Self::Rows(rows) => vec![&rows.count],
        }
    }

    /// The size, of a type whose size can be measured.
    pub(super) fn length_mut(&mut self) -> Option<&mut Count> {
        match self {
            Self::String(Text { length, .. }) | Self::Array(Array { length, .. }) => Some(length),
            Self::Rows(rows) => Some(&mut rows.count),
            _ => None,
        }
    }

    /// The range of a number, of the numbers in an array or a grid, or of the weights.
    pub fn range(&self) -> Option<&Range> {
        match self {
            Self::Integer(range)
            | Self::Real(Real { range, .. })
            | Self::Array(Array { of: range, .. }) => Some(range),
            Self::Grid(Grid {
                of: Content::Numbers(range),
                ..
            }) => Some(range),
            Self::Tree(Tree { list, .. }) | Self::Graph(Graph { list, .. }) => list.weight.as_ref(),
            _ => None,
        }
    }

    pub fn toward(&self) -> Option<VarId> {
        if let Self::Board(Puzzle {
            goal: Goal::Toward(id),
            ..
        }) = self
        {
            Some(*id)
        } else {
            None
        }
    }

    /// Every expression in the domain, but not those of the fields of rows.
    pub fn exprs(&self) -> Vec<&Expr> {
        let mut exprs: Vec<_> = self.counts().into_iter().map(|count| &count.expr).collect();
        exprs.extend(self.range().into_iter().flat_map(Range::exprs));
        match self {
            Self::String(Text { letters, .. })
            | Self::Grid(Grid {
                of: Content::Letters(letters),
                ..
            }) => {
                exprs.extend(letters.exactly.iter().map(|(_, count)| count));
            }
            Self::Board(puzzle) => exprs.extend(puzzle.distance.iter().flat_map(Range::exprs)),
            Self::Graph(graph) => exprs.extend(&graph.from),
            Self::Rows(rows) => exprs.extend(rows.totals.iter().map(|total| &total.most)),
            _ => {}
        }
        exprs
    }

    /// The value of the flag `key`, if to change it would let in more inputs.
    pub(super) fn restriction(&self, key: &str) -> Option<bool> {
        match (self, key) {
            (
                Self::Array(Array { distinct: true, .. }) | Self::Rows(Rows { distinct: true, .. }),
                "distinct",
            )
            | (Self::Array(Array { sorted: true, .. }), "sorted")
            | (Self::Tree(Tree { ordered: true, .. }), "ordered")
            | (
                Self::Graph(Graph {
                    connected: true, ..
                }),
                "connected",
            )
            | (Self::Graph(Graph { acyclic: true, .. }), "acyclic") => Some(true),
            (Self::Graph(Graph { loops: false, .. }), "loops")
            | (Self::Graph(Graph { multi: false, .. }), "multi") => Some(false),
            (Self::Board(puzzle), "solvable") => puzzle.solvable,
            _ => None,
        }
    }
}

/// Reads `base`, the number of the first vertex or element.
fn parse_base(value: &Node) -> Result<i64, Diagnostic> {
    value.number::<i32>().map(i64::from)
}

/// The last of `count` numbers that start at `base`.
fn last_label(count: &Expr, base: i64) -> Expr {
    match i128::from(base) - 1 {
        0 => count.clone(),
        shift @ 1.. => count.with(Op::Add, shift),
        shift => count.with(Op::Subtract, -shift),
    }
}
