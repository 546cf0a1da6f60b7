//! Works out what part each variable plays, so that a strategy can tell whether it applies.

use crate::input::bounds::interval::Interval;
use crate::input::bounds::propagate::End;
use crate::input::codec::check::check_block;
use crate::input::expr::ast::VarId;
use crate::input::spec::derive;
use crate::input::spec::kind::Kind;
use crate::input::spec::model::Format;
use crate::input::types::{GridContent, Letters};
use crate::input::values::value::Input;

/// An input with more numbers and characters than this is large.
const LARGE_VOLUME: i128 = 500;
/// With more than this, an algorithm that takes quadratic time is slow.
const HUGE_VOLUME: i128 = 15_000;
/// A bound on many values counts as a size up to here, because a solution can have an array of it.
const LARGEST_IMPLIED_SIZE: i128 = 2_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// The number of cases.
    Cases,
    Size,
    /// Its numbers are bounded by a size, as those of vertices and indices are.
    Position,
    /// Its numbers are anything else.
    Value,
    /// It has no numbers, or they follow from those of an array.
    Other,
}

/// Each list has one entry for each variable.
pub(super) struct Survey<'a> {
    pub format: &'a Format,
    pub roles: Vec<Role>,
    /// What the variable's numbers can be. It is empty if there are none.
    pub hulls: Vec<Interval>,
    /// The earlier field of the same row that is the start of a span that this one ends.
    pub span_starts: Vec<Option<VarId>>,
}

impl<'a> Survey<'a> {
    pub fn new(format: &'a Format) -> Self {
        let ids = 0..format.vars.len();
        let hulls: Vec<_> = ids.clone().map(|id| hull(format, id)).collect();
        let is_size: Vec<_> = ids
            .clone()
            .map(|id| format.is_size(id) || is_implied_size(format, id, hulls[id]))
            .collect();
        Self {
            format,
            roles: ids.clone().map(|id| role(format, id, &is_size)).collect(),
            hulls,
            span_starts: ids.map(|id| span_start(format, id)).collect(),
        }
    }

    /// The variables of this role that have more than one possible number.
    pub fn with_role(&self, role: Role) -> Vec<VarId> {
        let ids = 0..self.roles.len();
        ids.filter(|&id| self.roles[id] == role && self.hulls[id].count() > 1)
            .collect()
    }

    pub fn has_sizes(&self) -> bool {
        !self.with_role(Role::Size).is_empty()
    }

    pub fn has_numbers(&self) -> bool {
        !self.with_role(Role::Value).is_empty() || !self.with_role(Role::Position).is_empty()
    }

    /// Whether some value, as opposed to a size or a position, can reach `least`.
    pub fn has_values_from(&self, least: i128) -> bool {
        let values = self.with_role(Role::Value);
        values.iter().any(|&id| self.hulls[id].hi >= least)
    }

    pub fn has_kind(&self, is_wanted: impl Fn(&Kind) -> bool) -> bool {
        self.format.vars.iter().any(|var| is_wanted(&var.kind))
    }

    pub fn has_letters(&self) -> bool {
        self.has_kind(|kind| letters_of(kind).is_some())
    }

    pub fn has_strings(&self) -> bool {
        self.has_kind(|kind| matches!(kind, Kind::String(_)))
    }

    pub fn has_tree(&self) -> bool {
        self.has_kind(|kind| matches!(kind, Kind::Tree(_)))
    }

    pub fn has_graph(&self) -> bool {
        self.has_kind(|kind| matches!(kind, Kind::Graph(_)))
    }

    /// Whether there is an array or a permutation whose order is free.
    pub fn has_free_order(&self) -> bool {
        self.has_kind(|kind| {
            matches!(kind, Kind::Permutation(_))
                || matches!(kind, Kind::Array(array) if !array.sorted)
        })
    }

    /// Whether `id` is a field of rows other than the cases.
    pub fn is_field(&self, id: VarId) -> bool {
        is_field(self.format, id)
    }

    /// Whether a case has just one number for `id`.
    pub fn is_single(&self, id: VarId) -> bool {
        is_single(self.format, id)
    }

    /// The variables of this role that have many numbers in a case.
    pub fn lists(&self, role: Role) -> Vec<VarId> {
        let mut ids = self.with_role(role);
        ids.retain(|&id| !self.is_single(id));
        ids
    }

    /// The fields of rows that have this role.
    pub fn fields(&self, role: Role) -> Vec<VarId> {
        let mut ids = self.with_role(role);
        ids.retain(|&id| self.is_field(id) && self.format.is_integer(id));
        ids
    }

    /// Whether `id` is bounded by the number of vertices of `graph`.
    pub fn is_vertex_of(&self, id: VarId, graph: VarId) -> bool {
        let counts = self.format.vars[graph].kind.counts();
        let sizes = counts.first().map_or(Vec::new(), |count| count.expr.vars());
        let bounds = upper_bound_vars(self.format, id);
        self.roles[id] == Role::Position && sizes.iter().any(|size| bounds.contains(size))
    }

    /// The first variable whose numbers have the same range as those of `id`.
    pub fn first_alike(&self, id: VarId) -> VarId {
        let alike = self.hulls.iter().position(|hull| *hull == self.hulls[id]);
        alike.unwrap_or(id)
    }

    pub fn can_be_large(&self) -> bool {
        self.volume(Interval::WORD.hi) > LARGE_VOLUME
    }

    pub fn can_be_huge(&self) -> bool {
        self.volume(Interval::WORD.hi) > HUGE_VOLUME
    }

    /// About the most numbers and characters in one case whose sizes are at most `most`.
    pub fn volume(&self, most: i128) -> i128 {
        let format = self.format;
        let known = self.with_sizes_upto(most);
        let mut total = 0_i128;
        for (id, var) in format.vars.iter().enumerate() {
            let mut volume = match var.kind.leaf() {
                Some(domain) => domain.volume().span(&known).hi.max(0),
                None => 1,
            };
            for outer in format.ancestors(id) {
                if let Some(rows) = format.rows(outer)
                    && format.cases != Some(outer)
                {
                    volume = volume.saturating_mul(rows.count.expr.span(&known).hi.max(0));
                }
            }
            total = total.saturating_add(volume);
        }
        total
    }

    /// The hulls, with each size cut off at `most` or as near to it as the size can be.
    pub fn with_sizes_upto(&self, most: i128) -> Vec<Interval> {
        let mut known = self.hulls.clone();
        for (interval, role) in known.iter_mut().zip(&self.roles) {
            if interval.is_empty() {
                *interval = Interval::point(0);
            } else if *role == Role::Size {
                interval.hi = interval.nearest(most);
            }
        }
        known
    }

    /// Whether `input` keeps every rule of the description.
    pub fn allows(&self, input: &Input) -> bool {
        let format = self.format;
        check_block(
            format,
            &format.root,
            0,
            &input.values,
            &mut format.new_env(),
        )
        .is_ok()
    }

    /// The variable's name, fit for a file name.
    pub fn name(&self, id: VarId) -> String {
        self.format.file_label(id)
    }
}

pub(super) fn letters_of(kind: &Kind) -> Option<&Letters> {
    if let Kind::String(text) = kind {
        return Some(&text.letters);
    }
    if let Kind::Grid(grid) = kind
        && let GridContent::Letters(letters) = &grid.of
    {
        return Some(letters);
    }
    None
}

fn hull(format: &Format, id: VarId) -> Interval {
    let range = format.vars[id].kind.range();
    match (range, derive::intervals_with(format, id)) {
        (Some(_), Ok(known)) if format.is_integer(id) => known[id],
        (Some(range), Ok(known)) => range.hull(&known),
        _ => Interval::new(1, 0),
    }
}

fn is_field(format: &Format, id: VarId) -> bool {
    let parent = format.vars[id].parent;
    parent.is_some() && parent != format.cases
}

fn is_single(format: &Format, id: VarId) -> bool {
    format.vars[id].kind.counts().is_empty() && !is_field(format, id)
}

fn upper_bound_vars(format: &Format, id: VarId) -> Vec<VarId> {
    let Some(range) = format.vars[id].kind.range() else {
        return Vec::new();
    };
    let bounds = range.bounds(End::Max);
    bounds.flat_map(|bound| bound.vars()).collect()
}

/// In `n` followed by rows of `u: 1..n`, nothing has the size `n`, but it is one.
fn is_implied_size(format: &Format, id: VarId, hull: Interval) -> bool {
    let mut lists = (0..format.vars.len()).filter(|&other| !is_single(format, other));
    is_single(format, id)
        && hull.hi <= LARGEST_IMPLIED_SIZE
        && lists.any(|list| upper_bound_vars(format, list).contains(&id))
}

fn role(format: &Format, id: VarId, is_size: &[bool]) -> Role {
    let cases = format.cases.and_then(|cases| format.rows(cases));
    if cases.is_some_and(|cases| cases.count.expr.as_var() == Some(id)) {
        return Role::Cases;
    }
    if is_size[id] {
        return Role::Size;
    }
    if format.vars[id].kind.range().is_none() || format.vars[id].summary.is_some() {
        return Role::Other;
    }
    // In `l: 1..r, r: 1..n`, the size is one step further away.
    let mut bounds = upper_bound_vars(format, id);
    for bound in bounds.clone() {
        bounds.extend(upper_bound_vars(format, bound));
    }
    if bounds.iter().any(|&bound| is_size[bound]) {
        Role::Position
    } else {
        Role::Value
    }
}

/// A span is written as `r: l..n`, as `l: 1..r`, or with a `require` on just the two fields.
fn span_start(format: &Format, id: VarId) -> Option<VarId> {
    let Kind::Integer(range) = &format.vars[id].kind else {
        return None;
    };
    let block = format.block(format.vars[id].parent);
    for &start in block.vars.iter().filter(|&&start| start < id) {
        let is_required = block.require.iter().any(|rule| {
            let vars = rule.condition.vars();
            vars.len() == 2 && vars.contains(&start) && vars.contains(&id)
        });
        let is_bound = range.starts_at(start) || upper_bound_vars(format, start).contains(&id);
        if is_field(format, id) && (is_bound || is_required) {
            return Some(start);
        }
    }
    None
}
