//! `board`: a position of a sliding puzzle.

use super::board_tiles::Tiles;
use crate::base::diagnostic::Diagnostic;
use crate::input::bounds::interval::Interval;
use crate::input::bounds::propagate::End;
use crate::input::domain::draw::{Draw, Pick, Stuck};
use crate::input::domain::factor::Factor;
use crate::input::domain::interface::{Domain, Implied};
use crate::input::domain::latex::{Latex, code};
use crate::input::domain::listing::Listing;
use crate::input::domain::options::{Declared, Schema, Setting, TypeOption, option_table};
use crate::input::domain::range::{Count, Limit, Range, named_end};
use crate::input::domain::shape::Shape;
use crate::input::expr::ast::{Expr, Op, VarId};
use crate::input::expr::source::Source;
use crate::input::values::cursor::Cursor;
use crate::input::values::fault::Fault;
use crate::input::values::value::{Env, Value};
use crate::input::values::writer::Writer;
use crate::solver::{self, Board, Size, SolveError, Solver};
use crate::yaml::Node;

/// The most cells for which the farthest board is known.
pub(super) const MAPPED_CELLS: usize = 12;

#[derive(Debug, Clone, Default)]
pub(crate) struct Puzzle {
    /// The rows and the columns.
    pub sides: [Count; 2],
    pub tiles: Tiles,
    pub goal: Goal,
    pub solvable: Option<bool>,
    /// The fewest moves to the goal, which must then be within reach.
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

fn size_of(rows: i128, columns: i128) -> Result<Size, Fault> {
    let side = |side: i128| usize::try_from(side).unwrap_or(0);
    Size::new(side(rows), side(columns))
        .map_err(|error| Fault::new(format!("is no board: {error}")))
}

fn is_same_size(a: &Expr, b: &Expr) -> bool {
    a == b || (a.constant().is_some() && a.constant() == b.constant())
}

pub(super) fn unanswered(error: SolveError) -> Fault {
    Fault::new(format!("has a `distance`, but {error}"))
}

impl Puzzle {
    pub(super) fn size(&self, env: &Env) -> Result<Size, Fault> {
        size_of(
            self.sides[0].get(&env.numbers)? as i128,
            self.sides[1].get(&env.numbers)? as i128,
        )
    }

    pub fn smallest(&self, known: &[Interval]) -> Option<Size> {
        size_of(
            self.sides[0].expr.span(known).lo,
            self.sides[1].expr.span(known).lo,
        )
        .ok()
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
        let diameter = solver.diameter(goal).map_err(unanswered)?;
        let diameter = diameter.ok_or_else(|| {
            Fault::new(format!(
                "has `distance: max`, which is unknown beyond {MAPPED_CELLS} cells"
            ))
        })?;
        Ok(Some(
            allowed.meet(Interval::point(allowed.hi.min(diameter.into()))),
        ))
    }

    fn parse_goal(&self, value: &Node) -> Result<Board, Diagnostic> {
        let [Some(rows), Some(columns)] = [0, 1].map(|side| self.sides[side].expr.constant())
        else {
            return Err(value.error("a written `goal` needs a board of a fixed size"));
        };
        let texts = value
            .items()
            .iter()
            .flat_map(Node::items)
            .map(Node::text)
            .collect::<Result<Vec<_>, _>>()?;
        let words = texts.iter().flat_map(|text| text.split_whitespace());
        let board = size_of(rows, columns).and_then(|size| match self.tiles {
            Tiles::Numbers => self.tiles.numbered(
                words.map(|word| word.parse().unwrap_or(u32::MAX)).collect(),
                size,
            ),
            Tiles::Letters { .. } => self.tiles.spelt(words.collect::<String>().as_bytes(), size),
        });
        board.map_err(|fault| value.error(fault.about("goal")))
    }

    fn set_tiles(&mut self, setting: &Setting) -> Result<(), Diagnostic> {
        self.tiles = Tiles::parse(setting.value)?;
        Ok(())
    }

    fn set_goal(&mut self, setting: &Setting) -> Result<(), Diagnostic> {
        self.goal = Goal::Fixed(self.parse_goal(setting.value)?);
        Ok(())
    }

    fn set_toward(&mut self, setting: &Setting) -> Result<(), Diagnostic> {
        let value = setting.value;
        if matches!(self.goal, Goal::Fixed(_)) {
            return Err(value.error("give either `goal` or `toward`"));
        }
        let name = value.text()?.trim();
        let others = &setting.scope.others;
        let Some((_, id)) = others.iter().find(|(known, _)| known == name) else {
            let known: Vec<_> = others.iter().map(|(name, _)| name).collect();
            return Err(value
                .error(format!("there is no board `{name}`"))
                .suggest(name, &known));
        };
        self.goal = Goal::Toward(*id);
        Ok(())
    }

    fn set_solvable(&mut self, setting: &Setting) -> Result<(), Diagnostic> {
        if let Some(current) = self.solvable {
            setting.refuse_widening(current)?;
        }
        self.solvable = Some(setting.value.flag()?);
        Ok(())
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

    fn set_distance(&mut self, setting: &Setting) -> Result<(), Diagnostic> {
        let value = setting.value;
        let any = Limit {
            lo: Some(0.into()),
            hi: Some(i128::from(u32::MAX).into()),
            source: Source::written("distance", "0..", value),
        };
        let range = self
            .distance
            .get_or_insert_with(|| Range { limits: vec![any] });
        if named_end(value) == Some(End::Max) {
            self.farthest = true;
            return Ok(());
        }
        setting.narrow_range(range)
    }
}

impl Declared for Puzzle {
    const NAME: &str = "board";
    const EXAMPLE: &str = "{ board: [3, 3], tiles: numbers }";

    fn options() -> Vec<TypeOption<Self>> {
        option_table!(Puzzle {
            sides: [TypeOption::fixed(
                "board",
                Schema::SIDES,
                |puzzle: &mut Self, setting| setting.set_sides(&mut puzzle.sides)
            )],
            tiles: [
                TypeOption::fixed(
                    "tiles",
                    Schema::Scalar("The tiles' characters in the order of the goal, or numbers"),
                    Self::set_tiles
                )
                .required(),
                TypeOption::fixed(
                    "blank",
                    Schema::Scalar("The blank's character"),
                    |puzzle: &mut Self, setting| puzzle.tiles.set_blank(setting.value)
                )
            ],
            goal: [
                TypeOption::fixed(
                    "goal",
                    Schema::List("The goal, written as the input would"),
                    Self::set_goal
                ),
                TypeOption::fixed(
                    "toward",
                    Schema::Scalar("The board variable that is the goal"),
                    Self::set_toward
                )
            ],
            solvable: [TypeOption::narrowable(
                "solvable",
                Schema::Flag("Whether the goal can be reached"),
                Self::set_solvable
            )],
            distance: [TypeOption::narrowable(
                "distance",
                Schema::Scalar("The range of the fewest moves to the goal, or max"),
                Self::set_distance
            )],
            // `distance: max` sets this.
            farthest: [],
        })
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
        let size = self.smallest(known).filter(|_| self.distance.is_some())?;
        if self.farthest && size.cells() > MAPPED_CELLS {
            return Some(format!(
                "is {size}, and `distance: max` is known only up to {MAPPED_CELLS} cells; give a range"
            ));
        }
        (!Solver::supports(size)).then(|| unanswered(SolveError::Unsupported(size)).complaint)
    }

    fn implied(&self, _: Option<Shape>) -> Vec<Implied> {
        let cells = self.volume();
        let mut rules: Vec<_> = self
            .sides
            .iter()
            .map(|side| (side.expr.at_least(1), "a board has a cell"))
            .collect();
        rules.push(match &self.tiles {
            Tiles::Letters { tiles, .. } => (
                cells.equals(tiles.len() as i128 + 1),
                "a `board` has a cell for each of its `tiles`, and one for the blank",
            ),
            Tiles::Numbers => (
                cells.at_most(1_000_000),
                "a board has at most a million cells",
            ),
        });
        rules.extend(
            (self.solvable == Some(false))
                .then(|| (cells.at_least(3), "`solvable: false` needs two tiles")),
        );
        if let Some([Some(lo), Some(hi)]) = self
            .distance
            .as_ref()
            .map(|range| [End::Min, End::Max].map(|end| range.end(end)))
        {
            rules.push((lo.at_most(hi), "its ranges of `distance` must overlap"));
        }
        rules
    }

    fn volume(&self) -> Expr {
        self.sides[0].expr.with(Op::Multiply, &self.sides[1].expr)
    }

    fn read(&self, cursor: &mut Cursor, env: &Env) -> Result<Value, Diagnostic> {
        let (size, start) = (
            self.size(env).map_err(|fault| cursor.here(fault))?,
            cursor.position(),
        );
        let board = if self.tiles == Tiles::Numbers {
            let mut numbers = Vec::new();
            for _ in 0..size.rows() {
                cursor.integers(size.cols(), &mut numbers)?;
                cursor.end_line()?;
            }
            self.tiles.numbered(
                numbers
                    .into_iter()
                    .map(|tile| u32::try_from(tile).unwrap_or(u32::MAX))
                    .collect(),
                size,
            )
        } else {
            self.tiles.spelt(cursor.word("a board")?, size)
        };
        board
            .map(|board| Value::Board(Box::new(board)))
            .map_err(|fault| cursor.blame(cursor.subject, start, fault))
    }

    fn write(&self, value: &Value, out: &mut Writer) {
        if self.tiles != Tiles::Numbers {
            return out.word(self.tiles.word(value.board()).as_bytes());
        }
        for row in value.board().tiles().chunks(value.board().size().cols()) {
            row.iter().for_each(|&tile| out.number(tile.into()));
            out.end_line();
        }
    }

    fn check(&self, value: &Value, env: &Env, solver: &Solver) -> Result<(), Fault> {
        let (board, size) = (value.board(), self.size(env)?);
        if board.size() != size {
            return Err(Fault::new(format!(
                "is {} where {size} is needed",
                board.size()
            )));
        }
        if self.solvable.is_none() && self.distance.is_none() {
            return Ok(());
        }
        let goal = self.goal_of(size, env);
        match (solver::reachable(board, &goal), self.solvable) {
            (true, Some(false)) => {
                return Err(Fault::new(
                    "can reach its goal, which breaks `solvable: false`",
                ));
            }
            (false, Some(true)) => {
                return Err(Fault::new(
                    "cannot reach its goal, which breaks `solvable: true`",
                ));
            }
            _ => {}
        }
        let (Some(range), Some(allowed)) = (&self.distance, self.distances(&goal, env, solver)?)
        else {
            return Ok(());
        };
        let (found, broken) = match solver.distance(board, &goal).map_err(unanswered)? {
            Some(moves) if allowed.contains(moves.into()) => return Ok(()),
            Some(moves) => (
                format!(
                    "is {} from",
                    crate::base::units::counted(moves as usize, "move")
                ),
                range.broken_by(moves.into(), &env.numbers),
            ),
            None => (
                "cannot reach".to_owned(),
                range.limits[1..]
                    .first()
                    .map(|limit| limit.source.text.to_string()),
            ),
        };
        Err(Fault::new(format!(
            "{found} its goal, which breaks {}",
            broken.as_deref().unwrap_or("`distance: max`")
        )))
    }

    fn sample(&self, draw: &mut Draw) -> Result<Value, Stuck> {
        let goal = self.goal_of(self.size(draw.env)?, draw.env);
        Ok(Value::Board(Box::new(self.random_board(&goal, draw)?)))
    }

    fn factors(&self, known: &[Interval]) -> Vec<Factor> {
        let named = [
            ("solved", Pick::Min),
            ("one-move", Pick::AboveMin),
            ("farthest", Pick::Max),
            ("unsolvable", Pick::Unsolvable),
        ];
        let nearest = self
            .distance
            .as_ref()
            .map_or(0, |range| range.hull(known).lo);
        let mapped = self
            .smallest(known)
            .is_some_and(|size| size.cells() <= MAPPED_CELLS)
            || self.distance.is_some();
        let named = named.into_iter().filter(|(_, pick)| match pick {
            Pick::Unsolvable => self.distance.is_none() && self.solvable != Some(true),
            _ if self.solvable == Some(false) => false,
            Pick::Max => mapped,
            _ => nearest == 0 && !self.farthest,
        });
        let cells = self.volume().span(known).hi.clamp(1, 1_000_000) as usize;
        // Each try at a given blank would be a search of its own.
        let shown = if self.distance.is_some() && cells > MAPPED_CELLS {
            0
        } else {
            cells.min(16)
        };
        let blanks = (0..shown).map(|at| at * (cells - 1) / (shown - 1).max(1));
        let blanks =
            blanks.map(|cell| Factor::pick(format!("blank-{}", cell + 1), Pick::BlankAt(cell)));
        named
            .map(|(label, pick)| Factor::pick(label, pick))
            .chain(blanks)
            .collect()
    }

    fn listing<'a>(&'a self, env: &Env) -> Result<Listing<'a>, Fault> {
        let size = self.size(env)?;
        Ok(Listing::orders(size.cells(), move |tiles| {
            Some(Value::Board(Box::new(Board::new(size, tiles).ok()?)))
        }))
    }

    fn describe(&self, symbol: &str, latex: &Latex) -> Vec<String> {
        let [rows, columns] = [0, 1].map(|side| latex.expr(&self.sides[side].expr));
        let content = match &self.tiles {
            Tiles::Numbers => "each number from $0$ up once, $0$ being the blank".to_owned(),
            Tiles::Letters { tiles, .. } => {
                format!(
                    "each of {} once, and the blank {}",
                    code(&tiles.iter().collect::<String>()),
                    code(&self.tiles.label(0))
                )
            }
        };
        let goal = match &self.goal {
            Goal::Ordered => "the goal".to_owned(),
            Goal::Fixed(goal) => code(&self.tiles.word(goal)),
            Goal::Toward(id) => format!("${}$", latex.symbol(*id)),
        };
        let mut lines = vec![format!(
            r"${symbol}$ is a ${rows} \times {columns}$ board with {content}"
        )];
        lines.extend(self.solvable.map(|can| {
            format!(
                "${symbol}$ {} reach {goal}",
                if can { "can" } else { "cannot" }
            )
        }));
        if let Some(range) = self
            .distance
            .as_ref()
            .filter(|range| range.limits.len() > 1)
        {
            let bounds = latex
                .between(range, "d")
                .replace(&format!(r" \le {}", u32::MAX), "");
            lines.push(format!(
                "{bounds}, where $d$ is the fewest moves from ${symbol}$ to {goal}"
            ));
        }
        lines.extend(
            self.farthest
                .then(|| format!("${symbol}$ is as far from {goal} as it can be")),
        );
        lines
    }
}
