//! `rows`: a block that is repeated.

use std::collections::HashSet;

use super::{Kind, Type};
use crate::base::diagnostic::Diagnostic;
use crate::input::codec::check::Fault;
use crate::input::codec::value::Value;
use crate::input::spec::expr::Expr;
use crate::input::spec::model::{Block, Form, Source};
use crate::input::spec::range::Count;
use crate::input::spec::syntax::Scope;
use crate::yaml::Node;

pub(super) static TYPE: Type = Type {
    name: "rows",
    fixed: &["lines", "forms", "vars"],
    narrowable: &["require", "total", "distinct", "unique", "only"],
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
    pub unique: Vec<Unique>,
    /// The forms that `where` has left, if it named any.
    pub only: Option<(Vec<usize>, Source)>,
}

/// No value occurs twice in these fields, whether in one row or in two.
#[derive(Debug, Clone)]
pub(crate) struct Unique {
    /// The fields' slots.
    pub slots: Vec<usize>,
    pub source: Source,
}

/// Finds what breaks `distinct` or `unique`, one row at a time.
pub(in crate::input) struct Repeats<'a> {
    rows: &'a Rows,
    whole: HashSet<(usize, Vec<Value>)>,
    values: Vec<HashSet<Value>>,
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
        block.forms.len() == 1
            || self
                .of
                .vars()
                .iter()
                .all(|id| form.vars.contains(id) || !block.vars.contains(id))
    }
}

impl Rows {
    pub(in crate::input) fn set(
        &mut self,
        key: &str,
        value: &Node,
        scope: &Scope,
    ) -> Result<(), Diagnostic> {
        match key {
            "rows" => self.count = Count::parse(value, scope)?,
            "distinct" => {
                self.distinct = value
                    .flag()
                    .map_err(|it| it.help("for the values of some fields, use `unique`"))?
            }
            "unique" => self.add_unique(value, scope)?,
            _ => {
                let tags: Vec<_> = self.block.forms.iter().filter_map(Form::tag).collect();
                let mut kept = Vec::new();
                for item in value.items() {
                    let tag = item.text()?.trim();
                    let form = tags
                        .iter()
                        .position(|known| *known == tag)
                        .filter(|form| self.allowed_forms().contains(form));
                    kept.push(form.ok_or_else(|| {
                        item.error(format!("no form starts with `{tag}`"))
                            .suggest(tag, &tags)
                    })?);
                }
                if kept.is_empty() {
                    return Err(value
                        .error("`only` leaves no form")
                        .help("name the first word of at least one"));
                }
                let names: Vec<_> = kept.iter().map(|&form| tags[form]).collect();
                self.only = Some((kept, Source::written(key, &names.join(", "), value)));
            }
        }
        Ok(())
    }

    pub fn allowed_forms(&self) -> Vec<usize> {
        (0..self.block.forms.len())
            .filter(|form| {
                self.only
                    .as_ref()
                    .is_none_or(|(kept, _)| kept.contains(form))
            })
            .collect()
    }

    /// `scope` is the one inside the rows.
    fn add_unique(&mut self, value: &Node, scope: &Scope) -> Result<(), Diagnostic> {
        let visible = scope.integers.iter().chain(&scope.others);
        let fields: Vec<_> = visible
            .filter_map(|(name, id)| Some((name, self.block.vars.iter().position(|it| it == id)?)))
            .collect();
        let (mut names, mut slots) = (Vec::new(), Vec::new());
        for item in value.items() {
            for name in item.text()?.split_whitespace() {
                let known: Vec<_> = fields.iter().map(|(name, _)| name).collect();
                let found = fields
                    .iter()
                    .find(|(field, slot)| *field == name && !slots.contains(slot));
                slots.push(
                    found
                        .ok_or_else(|| {
                            item.error(format!("expected a field, once, and found `{name}`"))
                                .suggest(name, &known)
                        })?
                        .1,
                );
                names.push(name);
            }
        }
        self.unique.push(Unique {
            slots,
            source: Source::written("unique", &format!("[{}]", names.join(", ")), value),
        });
        Ok(())
    }

    pub(in crate::input) fn repeats(&self) -> Repeats<'_> {
        Repeats {
            rows: self,
            whole: HashSet::new(),
            values: vec![HashSet::new(); self.unique.len()],
        }
    }
}

impl Repeats<'_> {
    /// Remembers the row, unless it is refused.
    pub fn add(&mut self, form: usize, row: &[Value]) -> Result<(), Fault> {
        for (unique, seen) in self.rows.unique.iter().zip(&self.values) {
            let repeats = |(at, &slot): (usize, &usize)| {
                seen.contains(&row[slot])
                    || unique.slots[..at]
                        .iter()
                        .any(|&earlier| row[earlier] == row[slot])
            };
            if unique
                .slots
                .iter()
                .enumerate()
                .filter(|(_, slot)| row[**slot] != Value::Absent)
                .any(repeats)
            {
                return Err(Fault::new(format!(
                    "repeats a value, which breaks {}",
                    unique.source.text
                )));
            }
        }
        if self.rows.distinct && !self.whole.insert((form, row.to_vec())) {
            return Err(Fault::new("repeats a row, which breaks `distinct: true`"));
        }
        for (unique, seen) in self.rows.unique.iter().zip(&mut self.values) {
            seen.extend(unique.slots.iter().map(|&slot| row[slot].clone()));
        }
        Ok(())
    }
}
