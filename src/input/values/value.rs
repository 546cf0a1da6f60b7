//! The values of one input. Each holds its own sizes, so it can be written with nothing else known.

use crate::input::expr::ast::VarId;
use crate::solver::Board;

/// The most numbers and characters in a generated input, and the largest size in any.
pub(crate) const LARGEST_INPUT: usize = 50_000_000;

/// The values of one whole input, by the slots of the root block.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Input {
    pub values: Vec<Value>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) enum Value {
    /// A field that this row's form does not have.
    #[default]
    Absent,
    /// An integer, or a real times 10 to the power of its `digits`.
    Int(i64),
    Text(Vec<u8>),
    /// An array or a permutation, as written.
    Numbers(Vec<i64>),
    Grid(Box<Cells>),
    /// A tree or a graph.
    Graph(Box<Edges>),
    Board(Box<Board>),
    Rows(Box<Table>),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Cells {
    pub height: usize,
    pub width: usize,
    /// In reading order. A character is its byte.
    pub cells: Vec<i64>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Edges {
    pub vertices: usize,
    /// Vertices count from 0, whatever the `base`. In a tree that is written as parents, edge `i`
    /// is `[parent, i + 1]`.
    pub ends: Vec<[u32; 2]>,
    /// One for each edge, or none.
    pub weights: Vec<i64>,
}

/// Rows, stored flat.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Table {
    /// The number of variables in the rows' block.
    pub width: usize,
    /// Each row's form, as an index into the block's.
    pub forms: Vec<u8>,
    pub cells: Vec<Value>,
}

impl Table {
    pub fn new(width: usize) -> Self {
        Self {
            width,
            forms: Vec::new(),
            cells: Vec::new(),
        }
    }

    pub fn count(&self) -> usize {
        self.forms.len()
    }

    /// Each row's form and values.
    pub fn rows(&self) -> impl Iterator<Item = (usize, &[Value])> {
        let forms = self.forms.iter().enumerate();
        forms.map(|(row, &form)| (form.into(), &self.cells[row * self.width..][..self.width]))
    }

    pub fn row(&self, index: usize) -> &[Value] {
        &self.cells[index * self.width..][..self.width]
    }

    /// Sorts rows of one form by their first value.
    pub fn sort(&mut self) {
        let mut rows: Vec<_> = self.cells.chunks(self.width).collect();
        rows.sort_by_key(|row| row[0].sort_key());
        self.cells = rows.concat();
    }

    /// Adds a row of absent values, to be filled in.
    pub fn push(&mut self, form: usize) -> &mut [Value] {
        let start = self.cells.len();
        self.forms.push(form as u8);
        self.cells.resize_with(start + self.width, Value::default);
        &mut self.cells[start..]
    }
}

macro_rules! accessor {
    ($name:ident, $variant:ident, $content:ty) => {
        pub fn $name(&self) -> &$content {
            let Self::$variant(content) = self else {
                unreachable!("a value has its variable's type")
            };
            content
        }
    };
}

impl Value {
    accessor!(int, Int, i64);
    accessor!(text, Text, [u8]);
    accessor!(numbers, Numbers, [i64]);
    accessor!(grid, Grid, Cells);
    accessor!(graph, Graph, Edges);
    accessor!(board, Board, Board);
    accessor!(table, Rows, Table);

    /// An array's element, or the code of a string's character.
    pub fn element(&self, position: usize) -> i64 {
        if let Self::Text(text) = self {
            text[position].into()
        } else {
            self.numbers()[position]
        }
    }

    /// What orders numbers among numbers, and text among text.
    pub fn sort_key(&self) -> (i64, &[u8]) {
        if let Self::Text(text) = self {
            (0, text)
        } else {
            (*self.int(), &[])
        }
    }

    /// The length of a string, an array or rows, which an input may leave unwritten.
    pub fn length(&self) -> usize {
        match self {
            Self::Text(text) => text.len(),
            Self::Numbers(numbers) => numbers.len(),
            Self::Rows(table) => table.count(),
            Self::Absent | Self::Int(_) | Self::Grid(_) | Self::Graph(_) | Self::Board(_) => 0,
        }
    }
}

/// The integers and boards that domains may depend on, by variable.
#[derive(Debug, Clone)]
pub(crate) struct Env {
    pub numbers: Vec<i64>,
    pub boards: Vec<Option<Board>>,
}

impl Env {
    pub fn new(variables: usize) -> Self {
        Self {
            numbers: vec![0; variables],
            boards: vec![None; variables],
        }
    }

    pub fn set(&mut self, id: VarId, value: &Value) {
        match value {
            Value::Int(number) => self.numbers[id] = *number,
            Value::Board(board) => self.boards[id] = Some(Board::clone(board)),
            Value::Absent
            | Value::Text(_)
            | Value::Numbers(_)
            | Value::Grid(_)
            | Value::Graph(_)
            | Value::Rows(_) => {}
        }
    }

    /// Sets the variables of a block to the `values` of one of its rows.
    pub fn enter(&mut self, vars: &[VarId], values: &[Value]) {
        for (&id, value) in vars.iter().zip(values) {
            self.set(id, value);
        }
    }
}
