//! What the shrinker needs to know of each type's options.

use crate::input::spec::kind::Kind;
use crate::input::spec::rows::Rows;
use crate::input::types::{
    Array, Choice, Convex, Graph, Grid, GridContent, Letters, Permutation, Puzzle, Real, Text, Tree,
};

/// How the numbers in a value stand for what is written.
#[derive(Clone, Copy, Default)]
pub(super) struct Encoding<'a> {
    /// The allowed characters, simplest first, if the value holds characters.
    pub alphabet: Option<&'a [u8]>,
    /// The allowed words, simplest first, if the value is one of them.
    pub words: Option<&'a [String]>,
    /// A real is scaled by 10 to this power.
    pub digits: u32,
}

/// Every option is named here, so that a new one does not compile until it has been considered.
/// One that only restricts the values needs no step, since each candidate is validated. One that
/// most candidates would break needs a repair in `cut`, or in its type's `mend`.
pub(super) fn encoding(kind: &Kind) -> Encoding<'_> {
    match kind {
        Kind::Real(real) => of_real(real),
        Kind::Word(choice) => of_word(choice),
        Kind::String(text) => of_text(text),
        Kind::Grid(Grid {
            sides: _,
            fixed: _,
            of: GridContent::Letters(letters),
        }) => of_letters(letters),
        Kind::Integer(_)
        | Kind::Array(Array {
            length: _,
            of: _,
            distinct: _,
            sorted: _,
        })
        | Kind::Permutation(Permutation { length: _, base: _ })
        | Kind::Grid(Grid {
            sides: _,
            fixed: _,
            of: GridContent::Numbers(_),
        })
        | Kind::Tree(Tree {
            vertices: _,
            base: _,
            weight: _,
            smaller_first: _,
            distinct_weights: _,
            parents: _,
            ordered: _,
            root: _,
            directed: _,
            children: _,
        })
        | Kind::Convex(Convex {
            sides: _,
            of: _,
            clockwise: _,
            collinear: _,
        })
        | Kind::Graph(Graph {
            vertices: _,
            edges: _,
            base: _,
            weight: _,
            smaller_first: _,
            distinct_weights: _,
            directed: _,
            connected: _,
            acyclic: _,
            loops: _,
            multi: _,
            bipartite: _,
            from: _,
        })
        | Kind::Board(Puzzle {
            sides: _,
            tiles: _,
            goal: _,
            solvable: _,
            distance: _,
            farthest: _,
        })
        | Kind::Rows(Rows {
            count: _,
            block: _,
            totals: _,
            distinct: _,
            unique: _,
            keys: _,
            includes: _,
            only: _,
            weights: _,
            list: _,
        }) => Encoding::default(),
    }
}

fn of_real(real: &Real) -> Encoding<'_> {
    let Real { range: _, digits } = real;
    Encoding {
        digits: *digits,
        ..Encoding::default()
    }
}

fn of_word(choice: &Choice) -> Encoding<'_> {
    let Choice { words } = choice;
    Encoding {
        words: Some(words),
        ..Encoding::default()
    }
}

fn of_text(text: &Text) -> Encoding<'_> {
    let Text {
        length: _,
        letters,
        balanced: _,
        distinct: _,
    } = text;
    of_letters(letters)
}

fn of_letters(letters: &Letters) -> Encoding<'_> {
    let Letters {
        alphabet,
        exactly: _,
        includes: _,
        written: _,
    } = letters;
    Encoding {
        alphabet: Some(alphabet),
        ..Encoding::default()
    }
}
