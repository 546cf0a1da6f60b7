//! `board`: a position of a sliding puzzle.

use super::Tiles;
use super::prelude::*;
use crate::input::emit::latex::code;
use crate::input::spec::model::{Source, VarId};
use crate::input::spec::range::{Limit, named_end};
use crate::solver::{self, Board, Size, SolveError};

pub(super) static TYPE: Type = Type {
    name: "board",
    fixed: &["tiles", "blank", "goal", "toward"],
    narrowable: &["solvable", "distance"],
    needs: &["tiles"],
    shapes: &[],
    example: "{ board: [3, 3], tiles: numbers }",
    blank: || Kind::Board(Puzzle::default()),
};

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

    pub(in crate::input) fn smallest(&self, known: &[Interval]) -> Option<Size> {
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

    fn set_distance(&mut self, value: &Node, scope: &Scope) -> Result<(), Diagnostic> {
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
        range.narrow("distance", value, scope)
    }
}

impl Domain for Puzzle {
    fn set(&mut self, key: &str, value: &Node, scope: &Scope) -> Result<(), Diagnostic> {
        match key {
            "board" => self.sides = Count::parse_sides(value, scope)?,
            "tiles" => self.tiles = Tiles::parse(value)?,
            "blank" => self.tiles.set_blank(value)?,
            "goal" => self.goal = Goal::Fixed(self.parse_goal(value)?),
            "toward" if matches!(self.goal, Goal::Fixed(_)) => {
                return Err(value.error("give either `goal` or `toward`"));
            }
            "toward" => {
                let (name, known) = (
                    value.text()?.trim(),
                    scope
                        .others
                        .iter()
                        .map(|(name, _)| name)
                        .collect::<Vec<_>>(),
                );
                let found = scope.others.iter().find(|(known, _)| known == name);
                self.goal = Goal::Toward(
                    found
                        .ok_or_else(|| {
                            value
                                .error(format!("there is no board `{name}`"))
                                .suggest(name, &known)
                        })?
                        .1,
                );
            }
            "solvable" => self.solvable = Some(value.flag()?),
            _ => self.set_distance(value, scope)?,
        }
        Ok(())
    }

    fn clash(&self, _: Option<Shape>, format: &Format) -> Option<String> {
        let same_side = |a: &Count, b: &Count| {
            a.expr == b.expr
                || a.expr
                    .constant()
                    .is_some_and(|it| Some(it) == b.expr.constant())
        };
        let fits = |other: &Self| {
            other.tiles == self.tiles
                && self
                    .sides
                    .iter()
                    .zip(&other.sides)
                    .all(|(a, b)| same_side(a, b))
        };
        let clash = match (&self.goal, &self.tiles) {
            (_, Tiles::Letters { blank: None, .. }) => {
                "lettered `tiles` need a `blank`, such as `blank: \"*\"`"
            }
            _ if self.solvable == Some(false) && self.distance.is_some() => {
                "`solvable: false` clashes with `distance`"
            }
            (Goal::Toward(id), _) => match &format.vars[*id].kind {
                Kind::Board(Self {
                    goal: Goal::Toward(_),
                    ..
                }) => "`toward` must name a board that has no `toward` itself",
                Kind::Board(other) if fits(other) => return None,
                _ => "`toward` must name a board of the same size, tiles and blank",
            },
            _ => return None,
        };
        Some(clash.to_owned())
    }

    fn beyond_reach(&self, known: &[Interval]) -> Option<String> {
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

    fn describe(&self, symbol: &str, format: &Format) -> Vec<String> {
        let [rows, columns] = [0, 1].map(|side| format.latex(&self.sides[side].expr));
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
            Goal::Toward(id) => format!("${}$", format.symbol(*id)),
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
            let bounds = format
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
