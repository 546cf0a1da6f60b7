//! `board`: a position of a sliding puzzle.

use super::board_tiles::Tiles;
use crate::base::diagnostic::Diagnostic;
use crate::input::bounds::interval::Interval;
use crate::input::domain::candidates::Candidates;
use crate::input::domain::draw::{Draw, SampleError};
use crate::input::domain::factor::Factor;
use crate::input::domain::interface::{Domain, Implied};
use crate::input::domain::latex::{Latex, code};
use crate::input::domain::range::{Count, Range};
use crate::input::domain::shape::Shape;
use crate::input::expr::ast::{Expr, Op, VarId};
use crate::input::values::cursor::Cursor;
use crate::input::values::fault::Fault;
use crate::input::values::value::{Env, Value};
use crate::input::values::writer::Writer;
use crate::solver::{Board, Size, SolveError, Solver};

pub(super) const MOST_CELLS: i128 = 1_000_000;
/// Up to this many cells, the solver knows the distance of every board.
pub(super) const MOST_MAPPED_CELLS: usize = 12;

#[derive(Debug, Clone, Default)]
pub(crate) struct Puzzle {
    /// The rows and the columns.
    pub sides: [Count; 2],
    pub tiles: Tiles,
    pub goal: Goal,
    pub solvable: Option<bool>,
    /// The range of the fewest moves to the goal. If it is given, the board must be solvable.
    pub distance: Option<Range>,
    /// `distance: max`: no board within `distance` is further from the goal.
    pub farthest: bool,
}

#[derive(Debug, Clone, Default)]
pub(crate) enum Goal {
    /// The tiles in order, with the blank last.
    #[default]
    Ordered,
    Fixed(Board),
    Toward(VarId),
}

pub(super) fn board_size(rows: i128, columns: i128) -> Result<Size, Fault> {
    let rows = usize::try_from(rows).unwrap_or(0);
    let columns = usize::try_from(columns).unwrap_or(0);
    Size::new(rows, columns).map_err(|error| Fault::new(format!("is not a valid board: {error}")))
}

fn is_same_size(a: &Expr, b: &Expr) -> bool {
    a == b || (a.constant().is_some() && a.constant() == b.constant())
}

pub(super) fn solver_fault(error: SolveError) -> Fault {
    Fault::new(format!("has a `distance`, but {error}"))
}

impl Puzzle {
    pub(super) fn size(&self, env: &Env) -> Result<Size, Fault> {
        let rows = self.sides[0].get(&env.numbers)?;
        let columns = self.sides[1].get(&env.numbers)?;
        board_size(rows as i128, columns as i128)
    }

    pub fn smallest(&self, known: &[Interval]) -> Option<Size> {
        let rows = self.sides[0].expr.span(known).lo;
        let columns = self.sides[1].expr.span(known).lo;
        board_size(rows, columns).ok()
    }

    pub fn goal_of(&self, size: Size, env: &Env) -> Board {
        let given = match &self.goal {
            Goal::Ordered => None,
            Goal::Fixed(goal) => Some(goal.clone()),
            Goal::Toward(id) => env.boards[*id].clone(),
        };
        given.unwrap_or_else(|| Board::ordered(size))
    }

    /// The distances allowed from `goal`, if they are limited.
    pub(super) fn distances(
        &self,
        goal: &Board,
        env: &Env,
        solver: &Solver,
    ) -> Result<Option<Interval>, Fault> {
        let Some(range) = &self.distance else {
            return Ok(None);
        };
        let allowed = range.interval(&env.numbers);
        if !self.farthest {
            return Ok(Some(allowed));
        }
        let Some(diameter) = solver.diameter(goal).map_err(solver_fault)? else {
            return Err(Fault::new(format!(
                "has `distance: max`, which is unknown beyond {MOST_MAPPED_CELLS} cells"
            )));
        };
        let farthest = allowed.hi.min(diameter.into());
        Ok(Some(allowed.meet(Interval::point(farthest))))
    }

    /// Why the variable that `toward` names cannot be the goal. It is `None` if it is no board.
    pub fn goal_clash(&self, goal: Option<&Self>) -> Option<String> {
        let clash = match goal {
            Some(goal) if matches!(goal.goal, Goal::Toward(_)) => {
                "`toward` must name a board that has no `toward` itself"
            }
            Some(goal) if self.has_same_layout(goal) => return None,
            _ => "`toward` must name a board of the same size, tiles and blank",
        };
        Some(clash.to_owned())
    }

    fn has_same_layout(&self, other: &Self) -> bool {
        let mut sides = self.sides.iter().zip(&other.sides);
        self.tiles == other.tiles && sides.all(|(a, b)| is_same_size(&a.expr, &b.expr))
    }
}

impl Domain for Puzzle {
    fn clash(&self, _: Option<Shape>) -> Option<String> {
        if matches!(self.tiles, Tiles::Letters { blank: None, .. }) {
            return Some("lettered `tiles` need a `blank`, such as `blank: \"*\"`".to_owned());
        }
        if self.solvable == Some(false) && self.distance.is_some() {
            return Some("`solvable: false` clashes with `distance`".to_owned());
        }
        None
    }

    fn unsupported(&self, known: &[Interval]) -> Option<String> {
        // Only a distance needs the solver.
        self.distance.as_ref()?;
        let size = self.smallest(known)?;
        if self.farthest && size.cells() > MOST_MAPPED_CELLS {
            return Some(format!(
                "is {size}, and `distance: max` is known only up to {MOST_MAPPED_CELLS} cells; \
                 give a range"
            ));
        }
        if !Solver::supports(size) {
            return Some(solver_fault(SolveError::Unsupported(size)).complaint);
        }
        None
    }

    fn implied(&self, _: Option<Shape>) -> Vec<Implied> {
        let cells = self.volume();
        let mut rules = Vec::new();
        for side in &self.sides {
            rules.push((side.expr.at_least(1), "a board needs at least one cell"));
        }
        if let Tiles::Letters { tiles, blank: _ } = &self.tiles {
            let why = "a `board` has a cell for each of its `tiles`, and one for the blank";
            rules.push((cells.equals(tiles.len() as i128 + 1), why));
        } else {
            let why = "a board has at most a million cells";
            rules.push((cells.at_most(MOST_CELLS), why));
        }
        if self.solvable == Some(false) {
            rules.push((cells.at_least(3), "`solvable: false` needs two tiles"));
        }
        if let Some(range) = &self.distance {
            let [lo, hi] = range.ends();
            rules.push((lo.at_most(hi), "its ranges of `distance` must overlap"));
        }
        rules
    }

    fn volume(&self) -> Expr {
        self.sides[0].expr.with(Op::Multiply, &self.sides[1].expr)
    }

    fn read(&self, cursor: &mut Cursor, env: &Env) -> Result<Value, Diagnostic> {
        let size = self.size(env).map_err(|fault| cursor.here(fault))?;
        let start = cursor.position();
        let board = if self.tiles == Tiles::Numbers {
            let mut numbers = Vec::new();
            for _ in 0..size.rows() {
                cursor.integers(size.cols(), &mut numbers)?;
                cursor.end_line()?;
            }
            let tiles = numbers
                .into_iter()
                .map(|tile| u32::try_from(tile).unwrap_or(u32::MAX));
            self.tiles.board_of(tiles.collect(), size)
        } else {
            self.tiles.parse_word(cursor.word("a board")?, size)
        };
        let board = board.map_err(|fault| cursor.locate(cursor.subject, start, fault))?;
        Ok(Value::Board(Box::new(board)))
    }

    fn write(&self, value: &Value, out: &mut Writer) {
        let board = value.board();
        if self.tiles != Tiles::Numbers {
            out.word(self.tiles.word(board).as_bytes());
            return;
        }
        for row in board.tiles().chunks(board.size().cols()) {
            for &tile in row {
                out.number(tile.into());
            }
            out.end_line();
        }
    }

    fn check(&self, value: &Value, env: &Env, solver: &Solver) -> Result<(), Fault> {
        self.check_board(value.board(), env, solver)
    }

    fn sample(&self, draw: &mut Draw) -> Result<Value, SampleError> {
        let goal = self.goal_of(self.size(draw.env)?, draw.env);
        Ok(Value::Board(Box::new(self.random_board(&goal, draw)?)))
    }

    fn factors(&self, known: &[Interval]) -> Vec<Factor> {
        let mut factors = self.distance_factors(known);
        factors.extend(self.blank_factors(known));
        factors
    }

    fn candidates<'a>(&'a self, env: &Env) -> Result<Candidates<'a>, Fault> {
        let size = self.size(env)?;
        Ok(Candidates::orders(size.cells(), move |tiles| {
            Some(Value::Board(Box::new(Board::new(size, tiles).ok()?)))
        }))
    }

    fn describe(&self, symbol: &str, latex: &Latex) -> Vec<String> {
        let it = latex.subject(symbol);
        let Self {
            sides,
            tiles,
            goal,
            solvable,
            distance,
            farthest,
        } = self;
        let [rows, columns] = sides.each_ref().map(|side| latex.expr(&side.expr));
        let content = tiles.describe(latex);
        let goal = match goal {
            Goal::Ordered => latex.locale.pick("the goal", "目标状态").to_owned(),
            Goal::Fixed(goal) => code(&tiles.word(goal)),
            Goal::Toward(id) => latex.subject(&latex.symbol(*id)),
        };
        let mut lines = vec![latex.say(
            format!(r"{it} has ${rows} \times {columns}$ cells, with {content}"),
            format!(r"{it} 有 ${rows} \times {columns}$ 个格子，{content}"),
        )];
        match solvable {
            Some(true) => lines.push(latex.say(
                format!("{it} can reach {goal}"),
                format!("{it} 可以到达 {goal}"),
            )),
            Some(false) => lines.push(latex.say(
                format!("{it} cannot reach {goal}"),
                format!("{it} 无法到达 {goal}"),
            )),
            None => {}
        }
        // The first limit is implicit, so neither it nor its upper end is shown.
        if let Some(range) = distance
            && range.limits.len() > 1
        {
            let implicit_end = format!(r" \le {}", u32::MAX);
            let bounds = latex.between(range, "d").replace(&implicit_end, "");
            lines.push(latex.say(
                format!("{bounds}, where $d$ is the fewest moves from {it} to {goal}"),
                format!("从 {it} 到 {goal} 的最少步数 $d$ 满足 {bounds}"),
            ));
        }
        if *farthest {
            lines.push(latex.say(
                format!("{it} is as far from {goal} as it can be"),
                format!("从 {it} 到 {goal} 的最少步数达到最大可能值"),
            ));
        }
        lines
    }
}
