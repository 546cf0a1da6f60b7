//! Steers each new row so that it fits the rows before it, and leaves room for those after it.

use super::chain::{Chain, Column, Stuck};
use super::prepared::PreparedForm;
use super::sample::Sampler;
use crate::input::bounds::interval::Interval;
use crate::input::bounds::propagate::{End, Rule};
use crate::input::domain::draw::Spread;
use crate::input::expr::ast::{Expr, Term, VarId};
use crate::input::expr::elements::ElementRule;
use crate::input::spec::block::Form;
use crate::input::spec::rows::Rows;
use crate::input::values::value::Table;

/// What is known in advance about rows that have conditions on their neighbours.
pub(super) struct RowGuide<'a> {
    rules: &'a [ElementRule],
    /// Its columns are the integer fields that every form has.
    chain: Chain,
    paces: Vec<Pace>,
}

/// A field that must advance in small steps, so that the range of `leader` lasts for all the rows.
struct Pace {
    column: usize,
    /// A column that only rises or only falls. It is `column` itself, or one that it pushes.
    leader: usize,
    start: End,
    /// How many fields use up the leader's range.
    sharers: usize,
}

impl<'a> Sampler<'_> {
    /// `forms` are the forms that can occur, and there are `count` rows.
    pub(super) fn row_guide(
        &self,
        rows: &'a Rows,
        forms: &[(usize, PreparedForm)],
        count: usize,
    ) -> Result<Option<RowGuide<'a>>, Stuck> {
        let block = &rows.block;
        if block.row_rules.is_empty() {
            return Ok(None);
        }
        let mut fields = block.vars.clone();
        fields.retain(|&id| {
            let mut all = forms.iter().map(|(form, _)| &block.forms[*form]);
            self.format.is_integer(id) && all.all(|form| form.vars.contains(&id))
        });
        let mut shared = block.row_rules.clone();
        shared.retain(|rule| rule.sequences().all(|id| fields.contains(&id)));
        let own_rules = own_rules(&forms[0].1.rules, &fields, &block.vars);
        let columns = fields.iter().map(|&id| Column {
            var: id,
            length: count,
            allowed: hull(forms.iter().map(|(_, prepared)| prepared.known[id])),
        });
        let chain = Chain::new(columns.collect(), &shared, &own_rules, &self.env.numbers)?;
        Ok(Some(RowGuide {
            rules: &block.row_rules,
            paces: paces(&chain),
            chain,
        }))
    }

    /// Adds the rules for the row after `table` to `prepared`, and sets its paces. Each further
    /// `attempt` may step a little further.
    pub(super) fn steer(
        &mut self,
        guide: &RowGuide,
        table: &Table,
        (form, prepared): (&Form, &mut PreparedForm),
        attempt: usize,
    ) {
        let position = table.count();
        let chain = &guide.chain;
        for rule in guide.rules {
            let positions = rule.positions(&self.env.numbers, |_| chain.length);
            if form.has_all(rule.sequences()) && positions.contains(&position) {
                prepared.rules.push(self.rule_for_next_row(rule, table));
            }
        }
        for (index, column) in chain.columns.iter().enumerate() {
            let bound = chain.bound(position, index);
            if bound != column.allowed {
                let ends = [bound.lo, bound.hi].map(Expr::Number);
                let condition = Expr::Var(column.var).within_any([ends]);
                let source = guide.rules[0].source.clone();
                prepared.rules.push(Rule::new(condition, source));
            }
        }
        for pace in &guide.paces {
            let slack = self.rng.index(attempt) as i128;
            let step = self.step(chain, pace, table) + slack;
            prepared.pace(chain.columns[pace.column].var, pace.start, step);
        }
    }

    /// `rule`, with the values of the earlier rows filled in.
    fn rule_for_next_row(&self, rule: &ElementRule, table: &Table) -> Rule {
        let position = table.count();
        let condition = rule.condition.replaced(&|leaf| {
            let Expr::Term(term) = *leaf else {
                return None;
            };
            Some(match term {
                Term::Index => Expr::Number(rule.index_at(position).into()),
                Term::Element { var, offset } if rule.lag(offset) == 0 => Expr::Var(var),
                Term::Element { var, offset } => {
                    Expr::Number(self.field(table, position - rule.lag(offset), var))
                }
            })
        });
        Rule::new(condition, rule.source.clone())
    }

    fn field(&self, table: &Table, row: usize, id: VarId) -> i128 {
        (*table.row(row)[self.format.vars[id].slot].int()).into()
    }

    /// A random step whose mean is an equal share of the room that is left.
    fn step(&mut self, chain: &Chain, pace: &Pace, table: &Table) -> i128 {
        let position = table.count();
        let mut left = chain.bound(position, pace.leader);
        if let Some(previous) = position.checked_sub(1) {
            let reached = left.nearest(self.field(table, previous, chain.columns[pace.leader].var));
            match pace.start {
                End::Min => left.lo = reached,
                End::Max => left.hi = reached,
            }
        }
        let shares = ((chain.length - position) * pace.sharers + 1) as i128;
        let mut room = left.hi - left.lo;
        if self.plan.spread != Spread::Wide {
            room = room.min(shares);
        }
        // The second term rounds at random, so that a step of less than 1 is sometimes taken.
        (2 * self.rng.between(0, room) + self.rng.between(0, shares - 1)) / shares
    }
}

fn hull(intervals: impl Iterator<Item = Interval>) -> Interval {
    let hull = intervals.reduce(|a, b| Interval::new(a.lo.min(b.lo), a.hi.max(b.hi)));
    hull.unwrap_or(Interval::WORD)
}

/// Those of a row's `rules` that name some of `fields`, and no other variable of the row.
fn own_rules(rules: &[Rule], fields: &[VarId], row_vars: &[VarId]) -> Vec<ElementRule> {
    let mut own = Vec::new();
    for rule in rules {
        let mut named = rule.condition.vars();
        named.retain(|id| row_vars.contains(id));
        if named.is_empty() || !rule.guards.is_empty() {
            continue;
        }
        if named.iter().all(|id| fields.contains(id)) {
            let condition = rule.condition.with_index(fields);
            own.push(ElementRule::new(condition, None, rule.source.clone()));
        }
    }
    own
}

fn paces(chain: &Chain) -> Vec<Pace> {
    let columns = 0..chain.columns.len();
    let trends: Vec<_> = columns.clone().map(|column| chain.trend(column)).collect();
    let mut paces: Vec<Pace> = Vec::new();
    for (leader, trend) in trends.iter().enumerate() {
        let Some(start) = *trend else {
            continue;
        };
        let mut pushers: Vec<_> = columns.clone().collect();
        pushers.retain(|&column| chain.pushes(column, leader, start));
        for &column in &pushers {
            let is_paced = paces.iter().any(|pace| pace.column == column);
            if column == leader || (trends[column].is_none() && !is_paced) {
                paces.push(Pace {
                    column,
                    leader,
                    start,
                    sharers: pushers.len(),
                });
            }
        }
    }
    paces
}
