//! Whether values are in their domains.

use super::value::{Env, Value};
use crate::input::spec::model::{Block, Format, Requirement, Var};
use crate::input::types::{Kind, Rows};

/// What is wrong with one variable's value, and where in it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Fault {
    /// It goes on from the variable's name.
    pub complaint: String,
    /// The word of the value as it is written, from 0.
    pub word: usize,
    /// The byte in that word, unless all of it is at fault.
    pub byte: Option<usize>,
}

impl Fault {
    pub(crate) fn new(complaint: impl Into<String>) -> Self {
        Self::at(0, complaint)
    }

    pub(crate) fn at(word: usize, complaint: impl Into<String>) -> Self {
        Self {
            complaint: complaint.into(),
            word,
            byte: None,
        }
    }

    pub(crate) fn about(&self, name: &str) -> String {
        if name.is_empty() {
            self.complaint.clone()
        } else {
            format!("`{name}` {}", self.complaint)
        }
    }
}

/// Checks what rows must satisfy together, one row at a time.
pub(crate) struct Tally<'a> {
    rows: &'a Rows,
    pub sums: Vec<i128>,
}

impl<'a> Tally<'a> {
    pub fn new(rows: &'a Rows) -> Self {
        Self {
            rows,
            sums: vec![0; rows.totals.len()],
        }
    }

    /// Counts the row whose values are in `env`.
    pub fn add(&mut self, form: usize, env: &Env) -> Result<(), Fault> {
        let block = &self.rows.block;
        if let Some((_, source)) = self
            .rows
            .only
            .as_ref()
            .filter(|(allowed, _)| !allowed.contains(&form))
        {
            let tag = block.forms[form].tag().unwrap_or_default();
            return Err(Fault::new(format!(
                "has a row of the form `{tag}`, which breaks {}",
                source.text
            )));
        }
        for (total, sum) in self.rows.totals.iter().zip(&mut self.sums) {
            if total.counts_in(&block.forms[form], block) {
                *sum = sum.saturating_add(total.of.eval(&env.numbers).unwrap_or(i128::MAX));
                if total.most.eval(&env.numbers).is_none_or(|most| *sum > most) {
                    return Err(Fault::new(format!(
                        "reach a sum of {sum} here, which breaks {}",
                        total.source.text
                    )));
                }
            }
        }
        Ok(())
    }
}

impl Format {
    /// Whether `input`, whose values have the right types, would be read back once written. If not, why.
    #[cfg(test)]
    pub fn check(&self, input: &crate::input::Input) -> Result<(), String> {
        self.check_block(&self.root, 0, &input.values, &mut Env::new(self))
    }

    pub(crate) fn check_block(
        &self,
        block: &Block,
        form: usize,
        values: &[Value],
        env: &mut Env,
    ) -> Result<(), String> {
        env.enter(block, values);
        let form = &block.forms[form];
        for &id in &form.vars {
            let (var, value) = (&self.vars[id], &values[self.vars[id].slot]);
            self.check_value(var, value, env)
                .map_err(|fault| fault.about(&var.name))?;
            if let Kind::Rows(rows) = &var.kind {
                let (mut tally, mut repeats) = (Tally::new(rows), rows.repeats());
                for (form, row) in value.table().rows() {
                    self.check_block(&rows.block, form, row, env)?;
                    tally
                        .add(form, env)
                        .and_then(|()| repeats.add(form, row))
                        .map_err(|fault| fault.about(&var.name))?;
                }
            }
        }
        form.require
            .iter()
            .try_for_each(|&rule| self.check_requirement(&block.require[rule], env))
            .map_err(|it| it.complaint)
    }

    /// Of rows it checks only their number.
    pub(crate) fn check_value(&self, var: &Var, value: &Value, env: &Env) -> Result<(), Fault> {
        match &var.kind {
            Kind::Integer(range) => match range.broken_by(*value.int(), &env.numbers) {
                Some(broken) => Err(Fault::new(format!(
                    "is {}, which breaks {broken}",
                    value.int()
                ))),
                None => Ok(()),
            },
            Kind::Rows(rows) => rows.count.check(value.length(), "rows", &env.numbers),
            kind => {
                kind.domain().check(value, env, &self.solver)?;
                match var
                    .shape
                    .filter(|&shape| !kind.domain().has_shape(value, shape, env))
                {
                    Some(shape) => Err(Fault::new(format!("breaks `shape: {}`", shape.name()))),
                    None => Ok(()),
                }
            }
        }
    }

    pub(crate) fn check_requirement(&self, rule: &Requirement, env: &Env) -> Result<(), Fault> {
        if rule.condition.holds(&env.numbers) {
            return Ok(());
        }
        let shown = |id: usize| format!("{} = {}", self.vars[id].name, env.numbers[id]);
        let values: Vec<_> = rule.condition.vars().into_iter().map(shown).collect();
        Err(Fault::new(format!(
            "{} breaks {}",
            values.join(", "),
            rule.source.text
        )))
    }
}
