//! The options of a `board`.

use super::board::{Goal, Puzzle, board_size};
use super::board_tiles::Tiles;
use crate::base::diagnostic::Diagnostic;
use crate::input::bounds::propagate::End;
use crate::input::domain::limit::Limit;
use crate::input::domain::options::{Declared, Schema, Setting, TypeOption, option_table};
use crate::input::domain::range::{Range, named_end};
use crate::input::expr::source::Source;
use crate::input::values::fault::Fault;
use crate::solver::{Board, Size};
use crate::yaml::Node;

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

impl Puzzle {
    fn set_tiles(&mut self, setting: &Setting) -> Result<(), Diagnostic> {
        self.tiles = Tiles::parse(setting.value)?;
        Ok(())
    }

    fn set_goal(&mut self, setting: &Setting) -> Result<(), Diagnostic> {
        let value = setting.value;
        let [Some(rows), Some(columns)] = self.sides.each_ref().map(|side| side.expr.constant())
        else {
            return Err(value.error("a written `goal` needs a board of a fixed size"));
        };
        let mut words = Vec::new();
        for item in value.items().iter().flat_map(Node::items) {
            words.extend(item.text()?.split_whitespace());
        }
        let goal = board_size(rows, columns).and_then(|size| self.parse_goal(&words, size));
        self.goal = Goal::Fixed(goal.map_err(|fault| value.error(fault.about("goal")))?);
        Ok(())
    }

    fn parse_goal(&self, words: &[&str], size: Size) -> Result<Board, Fault> {
        match self.tiles {
            Tiles::Numbers => {
                let tiles = words.iter().map(|word| word.parse().unwrap_or(u32::MAX));
                self.tiles.board_of(tiles.collect(), size)
            }
            Tiles::Letters { .. } => self.tiles.parse_word(words.concat().as_bytes(), size),
        }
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

    fn set_distance(&mut self, setting: &Setting) -> Result<(), Diagnostic> {
        let value = setting.value;
        setting.refuse_list()?;
        let source = Source::written("distance", "0..", value);
        let any = Limit::between(0.into(), i128::from(u32::MAX).into(), source);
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
