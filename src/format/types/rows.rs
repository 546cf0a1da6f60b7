//! `rows`: a block that is repeated.

use std::collections::HashSet;

use super::{Kind, Type};
use crate::diagnostic::Diagnostic;
use crate::format::expr::Expr;
use crate::format::model::{Block, Form, Source};
use crate::format::range::Count;
use crate::format::syntax::Scope;
use crate::format::value::Table;
use crate::yaml::Node;

pub(super) static TYPE: Type = Type {
    name: "rows",
    fixed: &["lines", "forms", "vars"],
    narrowable: &["require", "total", "distinct", "only"],
    needs: &[],
    shapes: &[],
    example: "{ rows: q, lines: [l r], vars: { l: 1..n, r: l..n } }",
    blank: || Kind::Rows(Rows::default()),
};

#[derive(Debug, Clone, Default)]
pub(crate) struct Rows {
    pub count: Count,
    pub block: Block,
    pub totals: Vec<Total>,
    pub distinct: bool,
    /// The forms that `where` has left, if it named any.
    pub only: Option<(Vec<usize>, Source)>,
}

/// `of`, summed over the rows, is at most `most`.
#[derive(Debug, Clone)]
pub(crate) struct Total {
    pub of: Expr,
    pub most: Expr,
    pub source: Source,
}

impl Total {
    /// A row whose form lacks what is summed adds nothing.
    pub fn counts_in(&self, form: &Form, block: &Block) -> bool {
        block.forms.len() == 1 || self.of.vars().iter().all(|id| form.vars.contains(id) || !block.vars.contains(id))
    }
}

impl Rows {
    pub(in crate::format) fn set(&mut self, key: &str, value: &Node, scope: &Scope) -> Result<(), Diagnostic> {
        match key {
            "rows" => self.count = Count::parse(value, scope)?,
            "distinct" => self.distinct = value.flag()?,
            _ => {
                let tags: Vec<_> = self.block.forms.iter().filter_map(Form::tag).collect();
                let mut kept = Vec::new();
                for item in value.items() {
                    let tag = item.text()?.trim();
                    let form =
                        tags.iter().position(|known| *known == tag).filter(|form| self.allowed_forms().contains(form));
                    kept.push(
                        form.ok_or_else(|| item.error(format!("no form starts with `{tag}`")).suggest(tag, &tags))?,
                    );
                }
                if kept.is_empty() {
                    return Err(value.error("`only` leaves no form").help("name the first word of at least one"));
                }
                let names: Vec<_> = kept.iter().map(|&form| tags[form]).collect();
                self.only = Some((kept, Source::written(key, &names.join(", "), value)));
            }
        }
        Ok(())
    }

    pub fn allowed_forms(&self) -> Vec<usize> {
        (0..self.block.forms.len())
            .filter(|form| self.only.as_ref().is_none_or(|(kept, _)| kept.contains(form)))
            .collect()
    }

    /// The first row that breaks `distinct`.
    pub(in crate::format) fn repeated_row(&self, table: &Table) -> Option<usize> {
        let mut seen = HashSet::new();
        self.distinct.then(|| table.rows().position(|row| !seen.insert(row)))?
    }
}
