//! The constraints, for the statement.

use super::latex::code;
use crate::input::spec::model::{Block, Format, VarId};
use crate::input::types::{Kind, Rows};

impl Format {
    /// A line of Markdown with `$maths$` for each constraint.
    pub fn constraints(&self) -> Vec<String> {
        let mut lines = Vec::new();
        self.describe_block(&self.root, &mut lines);
        lines
    }

    /// As [`Self::constraints`], for what `where` has added.
    pub fn narrowing(&self) -> Vec<String> {
        let Some(before) = self.unnarrowed.as_ref().map(|format| format.constraints()) else {
            return Vec::new();
        };
        self.constraints()
            .into_iter()
            .filter(|line| !before.contains(line))
            .collect()
    }

    fn describe_block(&self, block: &Block, lines: &mut Vec<String>) {
        let mut described = Vec::new();
        for &id in block.forms.iter().flat_map(|form| &form.vars) {
            if described.contains(&id) {
                continue;
            }
            described.push(id);
            let (var, symbol) = (&self.vars[id], self.symbol(id));
            match &var.kind {
                Kind::Integer(range) => lines.push(self.between(range, &symbol)),
                Kind::Rows(rows) => self.describe_rows(id, rows, lines),
                kind => lines.extend(kind.domain().describe(&symbol, self)),
            }
            lines.extend(
                var.shape
                    .and_then(|shape| shape.promise())
                    .map(|promise| format!("${symbol}$ {promise}")),
            );
        }
        lines.extend(
            block
                .require
                .iter()
                .map(|rule| self.condition_latex(&rule.condition)),
        );
    }

    fn describe_rows(&self, id: VarId, rows: &Rows, lines: &mut Vec<String>) {
        self.describe_block(&rows.block, lines);
        let all = if self.cases == Some(id) {
            "cases".to_owned()
        } else {
            format!("rows of ${}$", self.symbol(id))
        };
        for total in &rows.totals {
            let tighter = |other: &crate::input::types::Total| {
                other.of == total.of
                    && other
                        .most
                        .constant()
                        .zip(total.most.constant())
                        .is_some_and(|(a, b)| a < b)
            };
            if !rows.totals.iter().any(tighter) {
                lines.push(format!(
                    "The sum of ${}$ over all {all} is at most ${}$",
                    self.latex(&total.of),
                    self.latex(&total.most)
                ));
            }
        }
        if rows.distinct {
            lines.push(format!("The {all} are distinct"));
        }
        for unique in &rows.unique {
            let fields: Vec<_> = unique
                .slots
                .iter()
                .map(|&slot| format!("${}$", self.symbol(rows.block.vars[slot])))
                .collect();
            lines.push(format!(
                "No value of {} occurs twice in the {all}",
                fields.join(" or ")
            ));
        }
        if rows.only.is_some() {
            let tags: Vec<_> = rows
                .allowed_forms()
                .iter()
                .filter_map(|&form| rows.block.forms[form].tag())
                .map(code)
                .collect();
            lines.push(format!("All {all} start with {}", tags.join(" or ")));
        }
    }
}
