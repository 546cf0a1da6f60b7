//! Answers the sampler's questions by following one idea.

use super::idea::{Idea, NumberMaker};
use super::landmarks::Landmarks;
use super::model::{Model, numbers_in_mut};
use super::scene::{Place, Scene};
use super::sizes::Sizes;
use super::survey::{Role, Survey};
use super::{graphs, letters, lists};
use crate::base::rng::Rng;
use crate::input::bounds::interval::Interval;
use crate::input::codec::check::check_value;
use crate::input::expr::ast::VarId;
use crate::input::generate::guide::Guide;
use crate::input::spec::kind::Kind;
use crate::input::spec::rows::Rows;
use crate::input::types::brackets;
use crate::input::values::value::{Env, Value};

pub(super) struct Steering<'a> {
    survey: &'a Survey<'a>,
    idea: &'a Idea,
    /// An input to follow instead of the idea.
    model: Option<&'a Model>,
    sizes: Sizes<'a>,
    scene: Scene<'a>,
    /// It draws nothing but styles, so that they do not depend on the sizes.
    styles: Rng,
    /// For each `rows` variable, the index of its current row and the number of its rows.
    rows: Vec<(usize, usize)>,
    /// Whether some value has taken the idea's shape.
    pub has_shaped: bool,
}

impl<'a> Steering<'a> {
    pub fn new(
        survey: &'a Survey<'a>,
        idea: &'a Idea,
        packs: bool,
        model: Option<&'a Model>,
        seed: u64,
    ) -> Self {
        let mut scene = Scene::new(survey, seed);
        Self {
            survey,
            idea,
            model,
            sizes: Sizes::new(survey, idea, packs, &mut scene.rng),
            scene,
            styles: Rng::new(seed, &["styles"]),
            rows: vec![(0, 1); survey.roles.len()],
            has_shaped: false,
        }
    }

    /// The place of a variable that has one value in each row or case.
    fn place(&self, id: VarId, allowed: Interval) -> Place {
        let mut place = Place {
            id,
            allowed,
            index: 0,
            count: 1,
            needed: 1,
        };
        let format = self.survey.format;
        if let Some(parent) = format.vars[id].parent
            && let Some(rows) = format.rows(parent)
            && self.survey.is_field(id)
        {
            (place.index, place.count) = self.rows[parent];
            place.needed = values_needed(rows, format.vars[id].slot, place.count);
        }
        place
    }

    fn size(&mut self, id: VarId, allowed: Interval) -> i128 {
        let place = self.place(id, allowed);
        let wanted = match self.model.and_then(|model| model.size(place)) {
            Some(size) => size,
            None => self.sizes.size(&mut self.scene, id, allowed),
        };
        let size = allowed.nearest(wanted);
        self.scene.size = self.scene.size.max(size);
        self.scene.history[id].push(size);
        size
    }

    /// How the numbers of `id` are made. `None` leaves them uniformly random.
    fn maker(&self, id: VarId) -> Option<NumberMaker> {
        let idea = self.idea;
        if self.survey.roles[id] != Role::Position {
            return idea.number;
        }
        if self.survey.is_single(id) {
            return Some(single_position);
        }
        // Positions that all crowd into one corner leave most of a structure untested.
        let follows_values = self.scene.style("positions as values", 3);
        if self.survey.format.is_integer(id) {
            idea.position
                .or(idea.number.filter(|_| follows_values == 0))
        } else {
            idea.number.filter(|_| follows_values != 1)
        }
    }

    fn number(&mut self, place: Place) -> i128 {
        let modelled = self.model.and_then(|model| model.number(place));
        let number = match (modelled, self.maker(place.id)) {
            (Some(number), _) => number,
            (None, Some(maker)) => maker(&mut self.scene, place),
            (None, None) => self.scene.anywhere(place),
        };
        if self.survey.roles[place.id] == Role::Position {
            self.scene.positions_in_row += 1;
        }
        self.scene.record(place, number)
    }

    /// The value that the idea gives `id`, and whether it has the idea's shape. It may be invalid.
    fn propose(&mut self, id: VarId, sampled: &Value, env: &Env) -> Option<(Value, bool)> {
        let idea = self.idea;
        let var = &self.survey.format.vars[id];
        let allowed = var.kind.range().map(|range| range.interval(&env.numbers));
        let place = self.place(id, allowed.unwrap_or(Interval::point(1)));
        if place.allowed.is_empty() {
            return None;
        }
        if let Some(model) = self.model
            && !matches!(sampled, Value::Int(_))
        {
            return Some((model.value(var, place, sampled)?, false));
        }
        let maker = self.maker(id);
        let scene = &mut self.scene;
        match sampled {
            Value::Int(_) => Some((Value::Int(self.number(place) as i64), false)),
            Value::Numbers(numbers) => {
                let numbers = lists::array(scene, place, numbers, maker, idea.order);
                Some((Value::Numbers(numbers), idea.order.is_some()))
            }
            Value::Text(text) => {
                let mut text = letters::text(scene, idea, &var.kind, text)?;
                if matches!(&var.kind, Kind::String(string) if string.balanced) {
                    brackets::rebalance(&mut text);
                }
                Some((Value::Text(text), idea.text.is_some()))
            }
            Value::Grid(grid) => {
                let grid = match allowed {
                    Some(_) => lists::grid(scene, place, grid, maker, idea.grid)?,
                    None => letters::grid(scene, idea, &var.kind, grid)?,
                };
                Some((Value::Grid(Box::new(grid)), idea.grid.is_some()))
            }
            Value::Graph(graph) => {
                let graph = graphs::graph(scene, idea, place, graph, env)?;
                Some((Value::Graph(Box::new(graph)), idea.graph.is_some()))
            }
            Value::Absent | Value::Board(_) | Value::Rows(_) => None,
        }
    }
}

impl Guide for Steering<'_> {
    fn begin_input(&mut self) {
        self.has_shaped = false;
        self.scene.begin_case(self.styles.below(u64::MAX));
    }

    fn begin_row(
        &mut self,
        rows: VarId,
        index: usize,
        count: usize,
        forms: usize,
    ) -> Option<usize> {
        self.rows[rows] = (index, count);
        self.scene.positions_in_row = 0;
        if self.survey.format.cases == Some(rows) {
            self.scene.begin_case(self.styles.below(u64::MAX));
        }
        if forms == 1 {
            return None;
        }
        let form = match self.model {
            Some(model) => model.form(rows, index, count)?,
            None => self.idea.form?(&mut self.scene, index, count, forms),
        };
        Some(form % forms)
    }

    fn integer(&mut self, id: VarId, allowed: Interval, relaxed: bool) -> Option<i128> {
        let is_part = self.idea.part.is_some_and(|(part, _)| part == id);
        let role = self.survey.roles[id];
        if role == Role::Cases {
            return Some(self.sizes.cases(allowed));
        }
        if role == Role::Size || is_part {
            let size = self.size(id, allowed);
            if !relaxed {
                return Some(size);
            }
            // The size may be the obstacle, but a small test should stay small.
            let most = allowed.nearest(2 * size + 2);
            return Some(self.scene.rng.between(allowed.lo, most));
        }
        if relaxed {
            return None;
        }
        Some(self.number(self.place(id, allowed)))
    }

    fn replace(&mut self, id: VarId, sampled: &Value, env: &Env) -> Option<Value> {
        let format = self.survey.format;
        let mut replacement = None;
        if let Some((mut value, is_shaped)) = self.propose(id, sampled, env) {
            move_into_list(&format.vars[id].kind, &mut value, env);
            if let Some(domain) = format.vars[id].kind.leaf() {
                domain.mend(&mut value, env);
            }
            if check_value(format, &format.vars[id], &value, env).is_ok() {
                self.has_shaped |= is_shaped;
                replacement = Some(value);
            }
        }
        if let Value::Graph(graph) = replacement.as_ref().unwrap_or(sampled)
            && self.idea.position.is_some()
        {
            let base = graphs::base(&format.vars[id].kind);
            self.scene.landmarks = Some(Landmarks::new(id, graph, base));
        }
        replacement
    }
}

/// Strategies see only the ends of a list such as `[-1, 1..n]`, so they may propose what lies in a
/// gap.
fn move_into_list(kind: &Kind, value: &mut Value, env: &Env) {
    let Some(range) = kind.range().filter(|range| range.has_list()) else {
        return;
    };
    let allowed = range.set(&env.numbers);
    if allowed.has_gaps() {
        for number in numbers_in_mut(value) {
            *number = allowed.nearest((*number).into()) as i64;
        }
    }
}

/// A position that stands alone, such as `k: 1..n`, is often special at its ends and its middle.
fn single_position(scene: &mut Scene, place: Place) -> i128 {
    let Interval { lo, hi } = place.allowed;
    if scene.rng.one_in(2) {
        return scene.anywhere(place);
    }
    scene.any(&[lo, lo + 1, lo + 2, (lo + hi) / 2, hi - 1, hi])
}

/// How many different values the field at `slot` needs for `count` rows to be allowed.
fn values_needed(rows: &Rows, slot: usize, count: usize) -> i128 {
    let mut uniques = rows.unique.iter();
    let needed = match uniques.find(|unique| unique.slots.contains(&slot)) {
        Some(unique) => count * unique.slots.len(),
        None if rows.distinct && rows.block.vars.len() == 1 => count,
        None if rows.distinct => count.isqrt() + 1,
        None => 1,
    };
    needed as i128
}
