//! What the rest of the crate can do with a [`Format`]. No module inside `input` calls these.

use std::sync::Arc;

use crate::base::diagnostic::Diagnostic;
use crate::base::rng::Rng;
use crate::input::codec::{read, write};
use crate::input::emit::describe::{self, Constraint};
use crate::input::emit::naming::Naming;
use crate::input::generate::coverage::{self, Coverage};
use crate::input::generate::plan::Scale;
use crate::input::generate::{edges, exhaustive, sample};
use crate::input::shrink::listing;
use crate::input::shrink::weight::{self, Weight};
use crate::input::spec::model::Format;
use crate::input::spec::{derive, narrow, parse};
use crate::input::values::cursor::Reading;
use crate::input::values::value::Input;
use crate::solver::{Board, SolveError, Solver};
use crate::yaml::Node;

/// A board in an input, for display.
pub(crate) struct Drawing {
    pub variable: String,
    pub board: Board,
    pub goal: Board,
    /// How each tile is written, by its number. The blank's is first.
    pub labels: Vec<String>,
}

impl Format {
    /// Reads the `input` node, and ignores its `validator` key.
    pub fn parse(input: &Node, solver: Arc<Solver>) -> Result<Self, Diagnostic> {
        parse::parse(input, solver)
    }

    /// Applies a `where` node, and ignores its `answer` key.
    pub fn narrow(&self, narrowing: &Node) -> Result<Self, Diagnostic> {
        narrow::narrow(self, narrowing)
    }

    /// Reads and validates an input. `file` is what messages call `text`.
    pub fn read(&self, text: &[u8], file: &str, reading: Reading) -> Result<Input, Diagnostic> {
        read::read(self, text, file, reading)
    }

    pub fn accepts(&self, text: &[u8]) -> bool {
        self.read(text, "", Reading::Lenient).is_ok()
    }

    /// The offset in `text` of each of its `cases`.
    pub fn case_starts(&self, text: &[u8]) -> Vec<usize> {
        read::case_starts(self, text)
    }

    pub fn write(&self, input: &Input) -> Vec<u8> {
        write::write(self, input)
    }

    /// Makes a random input.
    pub fn sample(&self, rng: &mut Rng, scale: Scale) -> Result<Input, Diagnostic> {
        sample::sample(self, rng, scale)
    }

    /// The edge cases, each with a label that is unique and can be a file name.
    pub fn edges(&self, rng: &mut Rng) -> Result<Vec<(String, Input)>, Diagnostic> {
        edges::edges(self, rng)
    }

    /// Every value, with rows or cases packed into as few inputs as they allow.
    pub fn exhaustive(&self) -> Result<Vec<Input>, Diagnostic> {
        exhaustive::exhaustive(self)
    }

    /// An empty record of the bounds that inputs have reached.
    pub fn coverage(&self) -> Coverage {
        coverage::coverage(self)
    }

    /// Offers `fails` smaller and smaller valid inputs. The last one that it accepts is the result.
    pub fn shrink<E>(
        &self,
        input: Input,
        fails: &mut dyn FnMut(&[u8]) -> Result<bool, E>,
    ) -> Result<(), E> {
        super::shrink::shrink(self, input, fails)
    }

    /// The key by which one input is smaller than another.
    pub fn weight(&self, input: &Input) -> Weight {
        weight::weight(self, input)
    }

    /// Every input, if there are few enough to try them all.
    pub fn listing(&self) -> Option<listing::Listing> {
        listing::listing(self)
    }

    pub fn constraints(&self, naming: &Naming) -> Vec<Constraint> {
        describe::constraints(self, naming)
    }

    /// Those of [`Self::constraints`] that `where` has added.
    pub fn narrowing(&self, naming: &Naming) -> Vec<Constraint> {
        describe::added_constraints(self, naming)
    }

    pub fn variable_names(&self) -> Vec<&str> {
        self.vars.iter().map(|var| var.name.as_str()).collect()
    }

    /// Checks that `name` is a board. With `needs_distance`, the solver must support its size.
    pub fn check_board_variable(&self, name: &str, needs_distance: bool) -> Result<(), String> {
        let mut other_boards = Vec::new();
        for (id, var) in self.vars.iter().enumerate() {
            let Some(puzzle) = var.kind.board() else {
                continue;
            };
            if var.name != name {
                other_boards.push(format!("`{}`", var.name));
                continue;
            }
            let known = derive::intervals_with(self, id).map_err(|refusal| refusal.message)?;
            if needs_distance
                && let Some(size) = puzzle.smallest(&known)
                && !Solver::supports(size)
            {
                return Err(SolveError::Unsupported(size).to_string());
            }
            return Ok(());
        }
        let boards = if other_boards.is_empty() {
            "none".to_owned()
        } else {
            other_boards.join(", ")
        };
        Err(format!(
            "`{name}` is not a board of the input; it has {boards}"
        ))
    }

    /// Each value of the board `name` with its goal, in input order.
    pub fn boards(&self, input: &Input, name: &str) -> Vec<(Board, Board)> {
        let mut boards = Vec::new();
        self.visit(input, &mut |id, value, env| {
            let var = &self.vars[id];
            if let Some(puzzle) = var.kind.board()
                && var.name == name
            {
                let board = value.board();
                boards.push((board.clone(), puzzle.goal_of(board.size(), env)));
            }
        });
        boards
    }

    /// Every board, in input order.
    pub fn drawings(&self, input: &Input) -> Vec<Drawing> {
        let mut drawings = Vec::new();
        self.visit(input, &mut |id, value, env| {
            let var = &self.vars[id];
            if let Some(puzzle) = var.kind.board() {
                let board = value.board().clone();
                let tiles = 0..board.tiles().len() as u32;
                drawings.push(Drawing {
                    variable: var.name.clone(),
                    goal: puzzle.goal_of(board.size(), env),
                    labels: tiles.map(|tile| puzzle.tiles.label(tile)).collect(),
                    board,
                });
            }
        });
        drawings
    }
}
