//! Makes the arrays that have a `sum`, `min` or `max`, or conditions on their elements.
//!
//! Such an array is drawn as any other, and is then changed until it fits.

use super::chain::{Chain, Column, Stuck};
use super::mend_elements::{self, Draft};
use super::prepared::{PreparedForm, Target};
use super::sample::Sampler;
use crate::input::bounds::interval::Interval;
use crate::input::bounds::propagate::End;
use crate::input::codec::{check, elements};
use crate::input::domain::draw::{Pick, SampleError, Spread, TargetSize};
use crate::input::domain::set::NumberSet;
use crate::input::domain::shape::Shape;
use crate::input::expr::ast::{Condition, Expr, Op, Term, VarId};
use crate::input::expr::elements::ElementRule;
use crate::input::expr::source::Source;
use crate::input::spec::kind::Kind;
use crate::input::spec::model::Var;
use crate::input::spec::summary::Statistic;
use crate::input::types::Totals;
use crate::input::values::value::Value;

impl Sampler<'_> {
    /// If the form's integer at `index` is a summary, this is its value in a freely drawn array, or
    /// another that the rules allow. It is `None` if the array cannot be drawn yet.
    pub(super) fn natural_summary(
        &mut self,
        prepared: &PreparedForm,
        index: usize,
        relaxed: bool,
        values: &mut [Value],
    ) -> Result<Option<i128>, SampleError> {
        let (id, target) = prepared.integers[index];
        let Some(summary) = self.format.vars[id].summary else {
            return Ok(None);
        };
        if self.pick(id, relaxed) != Pick::Free || matches!(target, Target::Size) {
            return Ok(None);
        }
        let array = &self.format.vars[summary.array];
        for needed in array.kind.exprs().into_iter().flat_map(Expr::vars) {
            if !prepared.working[needed].is_point() {
                return Ok(None);
            }
            self.env.numbers[needed] = prepared.working[needed].lo as i64;
        }
        if values[array.slot] == Value::Absent {
            values[array.slot] = self.make(summary.array, prepared, relaxed)?;
        }
        let natural = summary.statistic.of(values[array.slot].numbers()).into();
        let allowed = prepared.working[id];
        let aims_at_bound = self.plan.picks[summary.array] != Pick::Free
            || matches!(self.plan.size, TargetSize::NearMax | TargetSize::Max);
        if allowed.contains(natural) || (aims_at_bound && !relaxed) || self.rng.one_in(2) {
            return Ok(Some(allowed.nearest(natural)));
        }
        Ok(Some(self.rng.between(allowed.lo, allowed.hi)))
    }

    /// Makes the form's constrained arrays, once its integers are chosen.
    pub(super) fn constrained_arrays(
        &mut self,
        prepared: &mut PreparedForm,
        relaxed: bool,
        values: &mut [Value],
    ) -> Result<(), SampleError> {
        for &id in &prepared.arrays {
            let slot = self.format.vars[id].slot;
            if values[slot] == Value::Absent {
                values[slot] = self.make(id, prepared, relaxed)?;
            }
            self.fit_summaries(id, &mut values[slot]);
        }
        let fitted = self
            .mend_elements(&prepared.element_rules, values)
            .and_then(|()| self.check_arrays(prepared, values));
        fitted.map_err(|stuck| self.ask_for_less(&prepared.arrays, stuck))
    }

    fn fit_summaries(&mut self, id: VarId, value: &mut Value) {
        let var = &self.format.vars[id];
        let (Kind::Array(array), Value::Numbers(numbers)) = (&var.kind, value) else {
            return;
        };
        let wanted = Statistic::ALL.map(|statistic| {
            let summary = self.format.summary(id, statistic)?;
            Some(self.env.numbers[summary])
        });
        let mut pairs = Statistic::ALL.into_iter().zip(wanted);
        if pairs.all(|(statistic, wanted)| wanted.is_none_or(|own| own == statistic.of(numbers))) {
            return;
        }
        let [min, max, sum] = wanted;
        let totals = Totals {
            min,
            max,
            sum,
            is_uneven: self.plan.picks[id] != Pick::Free || self.rng.one_in(4),
        };
        *numbers = array.fitted(numbers, &totals, var.shape, &self.env, self.rng);
    }

    fn mend_elements(&mut self, rules: &[ElementRule], values: &mut [Value]) -> Result<(), Stuck> {
        let Some(first) = rules.first() else {
            return Ok(());
        };
        let format = self.format;
        let mut ids: Vec<_> = rules.iter().flat_map(ElementRule::sequences).collect();
        ids.sort_unstable();
        ids.dedup();
        let mut columns = Vec::new();
        let mut rules = rules.to_vec();
        for &id in &ids {
            let var = &format.vars[id];
            let length = values[var.slot].length();
            let allowed = allowed_elements(var, length, &self.env.numbers);
            rules.extend(rules_of_options(var, id, &allowed));
            columns.push(Column {
                var: id,
                length,
                allowed: allowed.hull(),
            });
        }
        let chain = Chain::new(columns, &rules, &[], &self.env.numbers)?;
        let mut drafts = Vec::new();
        for (column, &id) in ids.iter().enumerate() {
            drafts.push(self.draft(id, &values[format.vars[id].slot], chain.trend(column)));
        }
        mend_elements::mend(&chain, &mut drafts, &first.source, self.rng)?;
        for (&id, draft) in ids.iter().zip(drafts) {
            let value = &mut values[format.vars[id].slot];
            *value = if matches!(value, Value::Text(_)) {
                Value::Text(draft.values.iter().map(|&letter| letter as u8).collect())
            } else {
                Value::Numbers(draft.values)
            };
        }
        Ok(())
    }

    fn draft(&self, id: VarId, value: &Value, trend: Option<End>) -> Draft {
        let var = &self.format.vars[id];
        let mut numbers: Vec<_> = (0..value.length()).map(|at| value.element(at)).collect();
        if trend.is_some() {
            numbers.sort_unstable();
        }
        if trend == Some(End::Max) {
            numbers.reverse();
        }
        let distinct = matches!(&var.kind, Kind::Array(array) if array.distinct)
            || matches!(&var.kind, Kind::String(text) if text.distinct)
            || matches!(var.kind, Kind::Permutation(_));
        let mut draft = Draft::new(numbers, distinct);
        draft.is_counted =
            matches!(&var.kind, Kind::String(text) if !text.letters.exactly.is_empty());
        let has_sum = self.format.summary(id, Statistic::Sum).is_some();
        draft.shortfall = has_sum.then_some(0);
        draft.stays_near = trend.is_some()
            || !var.summaries.is_empty()
            || var.shape.is_some()
            || self.plan.spread != Spread::Wide
            || self.plan.picks[id] != Pick::Free;
        draft
    }

    /// Fitting is not always exact. So the summaries take the values that the arrays really have,
    /// and everything is checked.
    fn check_arrays(
        &mut self,
        prepared: &mut PreparedForm,
        values: &mut [Value],
    ) -> Result<(), Stuck> {
        let format = self.format;
        let stuck = |source| Stuck { source, fits: None };
        for &array in &prepared.arrays {
            for &id in &format.vars[array].summaries {
                let var = &format.vars[id];
                let number = format.summarise(id, values);
                if !prepared.known[id].contains(number.into()) {
                    let text = format!("the bounds of `{}`", var.name);
                    return Err(stuck(Source::new(&text, &var.node)));
                }
                self.env.numbers[id] = number;
                prepared.working[id] = Interval::point(number.into());
                values[var.slot] = Value::Int(number);
            }
        }
        if let Some(rule) = prepared.broken_rule(&self.env.numbers) {
            return Err(stuck(rule.source.clone()));
        }
        for &id in &prepared.arrays {
            let var = &format.vars[id];
            check::check_value(format, var, &values[var.slot], &self.env)
                .map_err(|fault| stuck(Source::new(&fault.about(&var.name), &var.node)))?;
        }
        for rule in &prepared.element_rules {
            elements::check_elements(format, rule, values, &self.env)
                .map_err(|_| stuck(rule.source.clone()))?;
        }
        Ok(())
    }
}

/// The numbers, or the codes of the characters, that `var` may hold.
fn allowed_elements(var: &Var, length: usize, numbers: &[i64]) -> NumberSet {
    if let Kind::String(text) = &var.kind {
        let letters = text.letters.alphabet.iter();
        NumberSet::union(letters.map(|&code| Interval::point(code.into())).collect())
    } else if let Kind::Permutation(permutation) = &var.kind {
        let first = i128::from(permutation.base);
        Interval::new(first, first + length as i128 - 1).into()
    } else if let Some(range) = var.kind.range() {
        range.set(numbers)
    } else {
        Interval::WORD.into()
    }
}

/// The options and the shape of `var`, as far as they are conditions on neighbouring elements.
fn rules_of_options(var: &Var, id: VarId, allowed: &NumberSet) -> Vec<ElementRule> {
    let [previous, current] = [-1, 0].map(|offset| Expr::Term(Term::Element { var: id, offset }));
    let rises = previous.at_most(&current);
    let falls = current.at_most(&previous);
    let mut conditions: Vec<Condition> = Vec::new();
    if allowed.has_gaps() {
        conditions.push(allowed.condition(&current));
    }
    if let Kind::Array(array) = &var.kind
        && (array.sorted || var.shape == Some(Shape::Rising))
    {
        let gap = i128::from(array.distinct);
        conditions.push(previous.with(Op::Add, gap).at_most(&current));
    }
    match var.shape {
        Some(Shape::Equal | Shape::OneLetter) => conditions.push(previous.equals(&current)),
        Some(Shape::Falling) => conditions.push(falls),
        Some(Shape::Zigzag) => {
            let parity = Expr::Term(Term::Index).with(Op::Remainder, 2);
            conditions.push(rises.or(parity.equals(1)));
            conditions.push(falls.or(parity.equals(0)));
        }
        _ => {}
    }
    let source = Source::new(&format!("the options of `{}`", var.name), &var.node);
    let rules = conditions.into_iter();
    rules
        .map(|condition| ElementRule::new(condition, None, source.clone()))
        .collect()
}
