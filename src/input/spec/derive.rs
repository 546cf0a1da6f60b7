//! Gathers the rules that a description implies, and refuses one that no input fits.

use super::expr::{Condition, Expr, Op};
use super::model::{Form, Format, Source, VarId};
use super::range::Range;
use crate::base::diagnostic::Diagnostic;
use crate::input::bounds::interval::Interval;
use crate::input::bounds::propagate::{self, End, Rule};
use crate::input::types::{Kind, Rows, Unique};

impl Format {
    /// Brings every form up to date with the variables' domains.
    pub(crate) fn derive(&mut self) -> Result<(), Diagnostic> {
        // Rows are declared after the rows round them, whose rules include theirs.
        let inside_out: Vec<_> = (0..self.vars.len())
            .rev()
            .filter(|&id| self.rows(id).is_some())
            .collect();
        for parent in inside_out.into_iter().map(Some).chain([None]) {
            let mut forms = self.block(parent).forms.clone();
            for form in &mut forms {
                self.schedule(form, parent)?;
                form.rules = self.rules_of(parent, &[form]);
            }
            let require = &self.block(parent).require;
            if let Some(at) =
                (0..require.len()).find(|at| forms.iter().all(|form| !form.require.contains(at)))
            {
                return Err(require[at]
                    .source
                    .node
                    .error("no form has all of this rule's variables"));
            }
            self.block_mut(parent).forms = forms;
        }
        for var in &self.vars {
            if let Some(clash) = var
                .kind
                .leaf()
                .and_then(|domain| domain.clash(var.shape, self))
            {
                return Err(var
                    .node
                    .error(format!("`{}` is impossible: {clash}", var.name)));
            }
        }
        self.intervals().map(drop)
    }

    /// What the root's integers can be.
    pub(crate) fn intervals(&self) -> Result<Vec<Interval>, Diagnostic> {
        propagate::solve(&self.root.forms[0].rules, self.vars.len())
    }

    /// The rules of an input in which `id` occurs.
    pub(crate) fn rules_round(&self, id: VarId) -> Vec<Rule> {
        let mut rules = Vec::new();
        for inner in std::iter::once(id).chain(self.ancestors(id)) {
            let parent = self.vars[inner].parent;
            let forms: Vec<_> = self
                .block(parent)
                .forms
                .iter()
                .filter(|form| form.vars.contains(&inner))
                .collect();
            rules.splice(..0, self.rules_of(parent, &forms));
            if let Some(rows) = parent.and_then(|parent| self.rows(parent)) {
                let source = Source::new(
                    &format!("a row that holds `{}`", self.vars[id].name),
                    &self.vars[id].node,
                );
                rules.push(Rule::new(rows.count.expr.at_least(1), source));
            }
        }
        rules
    }

    /// What the integers can be in an input in which `id` occurs.
    pub(crate) fn intervals_round(&self, id: VarId) -> Result<Vec<Interval>, Diagnostic> {
        propagate::solve(&self.rules_round(id), self.vars.len())
    }

    /// The feasible extreme of the integer `id`, were it the same in every row.
    pub(crate) fn extreme(&self, id: VarId, end: End) -> Result<i128, Diagnostic> {
        Ok(propagate::extreme(
            &self.rules_round(id),
            &self.intervals_round(id)?,
            id,
            end,
        ))
    }

    /// Refuses a variable that can have no value, or whose bounds can overflow.
    pub(crate) fn vet(&self, id: VarId) -> Result<(), Diagnostic> {
        let (var, known) = (&self.vars[id], self.intervals_round(id)?);
        if let Some(range) = var
            .kind
            .range()
            .filter(|range| range.exprs().any(|bound| !bound.vars().is_empty()))
        {
            let hull = range.hull(&known);
            let open = |end: End| {
                end.of(hull) == end.of(Interval::WORD)
                    && range.bounds(end).any(|bound| bound.constant().is_none())
            };
            if open(End::Min) || open(End::Max) {
                let message = format!(
                    "the bounds of `{}` can overflow 64 bits, or only lead back to it",
                    var.name
                );
                return Err(var
                    .node
                    .error(message)
                    .help("cap the bound, as in `1..min(n*n, 10^18)`, in quotes"));
            }
        }
        for total in var
            .parent
            .and_then(|parent| self.rows(parent))
            .iter()
            .flat_map(|rows| &rows.totals)
        {
            if total.of.vars().contains(&id) && total.of.span(&known).lo < 0 {
                return Err(total
                    .source
                    .node
                    .error(format!("{} sums what can be negative", total.source.text)));
            }
        }
        match var
            .kind
            .leaf()
            .and_then(|domain| domain.beyond_reach(&known))
        {
            Some(why) => Err(var.node.error(format!("`{}` {why}", var.name))),
            None => Ok(()),
        }
    }

    /// The rules that all of `forms` share, those of the rows in them included.
    fn rules_of(&self, parent: Option<VarId>, forms: &[&Form]) -> Vec<Rule> {
        let block = self.block(parent);
        let mut rules = Vec::new();
        for &id in block
            .vars
            .iter()
            .filter(|id| forms.iter().all(|form| form.vars.contains(id)))
        {
            let var = &self.vars[id];
            let implied = |condition: Condition, why: &str| {
                Rule::new(
                    condition,
                    Source::new(&format!("`{}` ({why})", var.name), &var.node),
                )
            };
            for count in var.kind.counts() {
                rules.push(implied(count.expr.at_least(0), "a size is at least 0"));
            }
            match &var.kind {
                Kind::Integer(range) => rules.extend(bounds(id, range)),
                Kind::Rows(rows) => {
                    rules.extend(self.rules_in(id, rows));
                    rules.extend(self.room_for_unique(id, rows));
                    let room = self.different_rows(id, rows).filter(|_| rows.distinct);
                    rules.extend(room.map(|room| {
                        implied(
                            rows.count.expr.at_most(room),
                            "distinct rows need enough values",
                        )
                    }));
                }
                kind => {
                    rules.extend(
                        kind.domain()
                            .implied(var.shape)
                            .into_iter()
                            .map(|(it, why)| implied(it, why)),
                    );
                    rules.extend(
                        kind.range()
                            .into_iter()
                            .flat_map(|range| not_empty(range, kind.domain().volume())),
                    );
                }
            }
        }
        for (at, rule) in block.require.iter().enumerate() {
            if forms.iter().all(|form| form.require.contains(&at)) {
                rules.push(Rule::new(rule.condition.clone(), rule.source.clone()));
            }
        }
        rules
    }

    /// What `rows` ask of the block that they are in.
    fn rules_in(&self, id: VarId, rows: &Rows) -> Vec<Rule> {
        let forms: Vec<_> = rows
            .allowed_forms()
            .into_iter()
            .map(|form| &rows.block.forms[form])
            .collect();
        let mut rules = self.rules_of(Some(id), &forms);
        for total in rows
            .totals
            .iter()
            .filter(|total| forms.iter().all(|form| total.counts_in(form, &rows.block)))
        {
            // The smallest row is at most the mean. That bounds the count, but no row in particular.
            let mut mean = Rule::new(
                rows.count
                    .expr
                    .with(Op::Multiply, &total.of)
                    .at_most(&total.most),
                total.source.clone(),
            );
            mean.vars.retain(|var| !rows.block.vars.contains(var));
            rules.push(mean);
            let alone = total.of.at_most(&total.most);
            rules.push(Rule::new(alone, total.source.clone()));
        }
        rules
            .iter_mut()
            .for_each(|rule| rule.guards.push(rows.count.expr.clone()));
        rules
    }

    /// The bounds of an integer field of the rows `id`, if they come from outside the rows.
    fn outer_bounds(&self, id: VarId, field: VarId) -> Option<[Expr; 2]> {
        let Kind::Integer(range) = &self.vars[field].kind else {
            return None;
        };
        let is_outer = |bound: &Expr| {
            bound
                .vars()
                .iter()
                .all(|&var| self.vars[var].parent != Some(id))
        };
        Some([
            range.end(End::Min).filter(is_outer)?,
            range.end(End::Max).filter(is_outer)?,
        ])
    }

    /// How many different rows there can be at most, if they hold only such integers.
    fn different_rows(&self, id: VarId, rows: &Rows) -> Option<Expr> {
        rows.block.vars.iter().try_fold(
            Expr::Number(rows.block.forms.len() as i128),
            |product, &field| {
                let values = values_between(self.outer_bounds(id, field)?).with(Op::Max, 1);
                Some(
                    product
                        .with(Op::Multiply, values)
                        .with(Op::Min, i128::from(u32::MAX)),
                )
            },
        )
    }

    fn room_for_unique(&self, id: VarId, rows: &Rows) -> Vec<Rule> {
        let room = |unique: &Unique| {
            let bounds = unique
                .slots
                .iter()
                .map(|&slot| self.outer_bounds(id, rows.block.vars[slot]));
            let bounds = bounds.collect::<Option<Vec<_>>>()?.into_iter();
            let values = values_between(
                bounds.reduce(|[a, b], [c, d]| [a.with(Op::Min, c), b.with(Op::Max, d)])?,
            );
            let needed = rows
                .count
                .expr
                .with(Op::Multiply, unique.slots.len() as i128);
            Some(Rule::new(
                needed.at_most(values.with(Op::Max, 0)),
                unique.source.clone(),
            ))
        };
        rows.unique
            .iter()
            .filter(|_| rows.block.forms.len() == 1)
            .filter_map(room)
            .collect()
    }
}

fn values_between([lo, hi]: [Expr; 2]) -> Expr {
    hi.with(Op::Subtract, lo).with(Op::Add, 1)
}

fn bounds(id: VarId, range: &Range) -> Vec<Rule> {
    let var = Expr::Var(id);
    let mut rules = Vec::new();
    for limit in &range.limits {
        let conditions = limit
            .lo
            .iter()
            .map(|lo| var.at_least(lo))
            .chain(limit.hi.iter().map(|hi| var.at_most(hi)));
        rules.extend(conditions.map(|condition| Rule::new(condition, limit.source.clone())));
    }
    rules
}

/// `range` holds a number, unless `needed` is 0.
fn not_empty(range: &Range, needed: Expr) -> Vec<Rule> {
    let mut rules = Vec::new();
    for (at, low) in range.limits.iter().enumerate() {
        for (other, high) in range.limits.iter().enumerate() {
            let (Some(lo), Some(hi)) = (&low.lo, &high.hi) else {
                continue;
            };
            let both = format!("{} with {}", low.source.text, high.source.text);
            let source = if at == other {
                low.source.clone()
            } else {
                Source::new(&both, &range.limits[at.max(other)].source.node)
            };
            rules.push(Rule::new(lo.at_most(hi).or(needed.at_most(0)), source));
        }
    }
    rules
}
