//! Chooses the sizes of a test, and its number of cases.

use super::idea::{Idea, Share, Size};
use super::scene::Scene;
use super::survey::{Role, Survey};
use crate::base::rng::Rng;
use crate::input::bounds::interval::Interval;
use crate::input::bounds::propagate::propagate;
use crate::input::expr::ast::VarId;
use crate::input::spec::derive;
use crate::input::spec::kind::Kind;

/// The limits on the sizes of a small test. The seed chooses one.
const SMALL_LIMITS: [i128; 10] = [4, 5, 6, 8, 10, 12, 20, 30, 60, 200];
/// The most numbers and characters in a small case, and in a test of small cases.
const SMALL_VOLUME: i128 = 3000;
const PACKED_VOLUME: i128 = 30_000;
const MOST_PACKED_CASES: i128 = 3000;
/// How many times more queries than elements some small tests have.
const QUERY_FACTOR: i128 = 20;

pub(super) struct Sizes<'a> {
    survey: &'a Survey<'a>,
    idea: &'a Idea,
    /// What no size aims to exceed.
    limit: i128,
    /// Whether small cases share the test.
    packs: bool,
    /// The variables that count the vertices and the edges of the first graph.
    graph: Option<[VarId; 2]>,
}

/// The size that the others must make room for.
pub(super) fn chosen_first(survey: &Survey, idea: &Idea) -> Option<VarId> {
    match idea.part {
        Some((id, _)) => Some(id),
        None => graph_sizes(survey).map(|[vertices, _]| vertices),
    }
}

fn graph_sizes(survey: &Survey) -> Option<[VarId; 2]> {
    survey.format.vars.iter().find_map(|var| {
        let Kind::Graph(graph) = &var.kind else {
            return None;
        };
        Some([graph.vertices.expr.as_var()?, graph.edges.expr.as_var()?])
    })
}

impl<'a> Sizes<'a> {
    pub fn new(survey: &'a Survey<'a>, idea: &'a Idea, packs: bool, rng: &mut Rng) -> Self {
        let small_limit = SMALL_LIMITS[rng.index(SMALL_LIMITS.len())];
        let limit = match idea.size {
            Size::Upto(most) => within_small_volume(survey, most),
            Size::Small => within_small_volume(survey, small_limit),
            Size::Large if idea.part.is_some() || idea.density.is_some() => Interval::WORD.hi,
            Size::Large => balanced_limit(survey),
        };
        Self {
            survey,
            idea,
            limit,
            packs,
            graph: graph_sizes(survey),
        }
    }

    pub fn cases(&self, allowed: Interval) -> i128 {
        let is_large = self.idea.size == Size::Large && self.survey.can_be_large();
        if !self.packs || is_large {
            return allowed.nearest(1);
        }
        let mut count =
            MOST_PACKED_CASES.min(PACKED_VOLUME / self.survey.volume(self.limit).max(1));
        let format = self.survey.format;
        let known = self.survey.with_sizes_upto(self.limit);
        if let Some(cases) = format.cases.and_then(|cases| format.rows(cases)) {
            for total in &cases.totals {
                count = count.min(total.most.span(&known).hi / total.of.span(&known).hi.max(1));
            }
        }
        allowed.nearest(count.max(1))
    }

    /// The value of the size `id`, which may lie outside `allowed`.
    pub fn size(&self, scene: &mut Scene, id: VarId, allowed: Interval) -> i128 {
        if let Some((part, share)) = self.idea.part
            && part == id
        {
            return share_of(allowed.hi.min(self.limit), share, &mut scene.rng);
        }
        if let Some([vertices, edges]) = self.graph
            && edges == id
            && let Some(vertices) = scene.last(vertices)
            && let Some(count) = self.edges(scene, vertices)
        {
            return count;
        }
        let mut limit = self.limit;
        if let Some([vertices, edges]) = self.graph
            && vertices == id
            && let Some(density) = self.idea.density
        {
            limit = limit.min(self.survey.hulls[edges].hi * 100 / density + 1);
        }
        if self.idea.size == Size::Large {
            return limit;
        }
        if self.counts_queries(id) && scene.style("many queries", 2) == 0 {
            return (limit * QUERY_FACTOR).min(SMALL_VOLUME / 4);
        }
        small_size(scene, allowed, limit)
    }

    fn edges(&self, scene: &mut Scene, vertices: i128) -> Option<i128> {
        match self.idea.density {
            Some(100) => Some(vertices - 1),
            Some(density) => Some(vertices * density / 100),
            None if self.idea.size == Size::Large => None,
            None => Some(vertices * scene.any(&[1, 2, 2, 3, 4, 6]) / 2 + scene.off_by_one()),
        }
    }

    /// Whether `id` counts rows of positions, and is not the size that those positions are in.
    fn counts_queries(&self, id: VarId) -> bool {
        let format = self.survey.format;
        let mut counted = format.vars.iter().filter(|var| {
            let counts = var.kind.counts();
            counts.iter().any(|count| count.expr.vars().contains(&id))
        });
        let (Some(var), None) = (counted.next(), counted.next()) else {
            return false;
        };
        let Kind::Rows(rows) = &var.kind else {
            return false;
        };
        let mut fields = rows.block.vars.iter();
        let has_position = fields.any(|&field| self.survey.roles[field] == Role::Position);
        !rows.distinct && (has_position || rows.block.forms.len() > 1)
    }
}

fn small_size(scene: &mut Scene, allowed: Interval, limit: i128) -> i128 {
    // Two sizes that are equal, or nearly, are a special case of many problems.
    if scene.size > 1 && scene.size <= limit && scene.rng.one_in(4) {
        return scene.size + scene.off_by_one();
    }
    let most = allowed.nearest(limit.max(allowed.lo + limit / 2));
    let is_first = scene.size == 1;
    let least = if is_first && limit > 4 { most / 2 } else { 1 };
    scene.rng.between(allowed.nearest(least).min(most), most)
}

fn share_of(most: i128, share: Share, rng: &mut Rng) -> i128 {
    match share {
        Share::Half => most / 2,
        Share::Tenth => most / 10,
        Share::Root => most.max(0).isqrt(),
        Share::Few => rng.between(2, 5),
    }
}

/// A grid, or an array of `2^n`, needs a lower limit to stay small.
fn within_small_volume(survey: &Survey, mut limit: i128) -> i128 {
    while limit > 3 && survey.volume(limit) > SMALL_VOLUME {
        limit = limit * 3 / 4;
    }
    limit
}

/// The most that all the sizes can reach together. Under `n*m <= 10^6`, it is 1000.
fn balanced_limit(survey: &Survey) -> i128 {
    let Ok(known) = derive::intervals(survey.format) else {
        return Interval::WORD.hi;
    };
    let sizes = survey.with_role(Role::Size);
    let all_reach = |least: i128| {
        let mut trial = known.clone();
        for &id in &sizes {
            trial[id] = trial[id].meet(survey.hulls[id]);
            trial[id].lo = trial[id].nearest(least);
        }
        propagate(&survey.format.root.forms[0].rules, &mut trial).is_ok()
    };
    let mut reached = 0;
    let mut unreached = Interval::WORD.hi;
    if all_reach(unreached) {
        return unreached;
    }
    while unreached - reached > 1 {
        let middle = (reached + unreached) / 2;
        if all_reach(middle) {
            reached = middle;
        } else {
            unreached = middle;
        }
    }
    reached
}
