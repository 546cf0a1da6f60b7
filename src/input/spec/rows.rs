//! `rows`: a block that is repeated.

use super::block::{Block, Form};
use super::list::List;
use crate::base::diagnostic::Diagnostic;
use crate::input::domain::options::{
    Declared, Handler, Schema, Setting, TypeOption, no_setter, option_table,
};
use crate::input::domain::range::Count;
use crate::input::expr::ast::Expr;
use crate::input::expr::source::Source;
use crate::yaml::Shape;

#[derive(Debug, Clone, Default)]
pub(crate) struct Rows {
    pub count: Count,
    pub block: Block,
    pub totals: Vec<Total>,
    pub distinct: bool,
    /// In each of these lists of fields, no value occurs twice, whether in one row or in two.
    pub unique: Vec<Fields>,
    /// For each of these lists of integer fields, no two rows agree in all of them.
    pub keys: Vec<Fields>,
    /// The forms that must occur.
    pub includes: Vec<usize>,
    /// The forms that `where` has left, if it named any.
    pub only: Option<(Vec<usize>, Source)>,
    /// How often each form is generated. It is empty if they are equally common.
    pub weights: Vec<u64>,
    /// It is set if these rows are the elements of an array.
    pub list: Option<List>,
}

/// The fields that an option names.
#[derive(Debug, Clone)]
pub(crate) struct Fields {
    /// The fields' slots.
    pub slots: Vec<usize>,
    pub source: Source,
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

impl Declared for Rows {
    const NAME: &str = "rows";
    const EXAMPLE: &str = "{ rows: q, lines: [l r], vars: { l: 1..n, r: l..n } }";

    fn options() -> Vec<TypeOption<Self>> {
        option_table!(Rows {
            count: [TypeOption::fixed(
                "rows",
                Schema::Values("The number of rows"),
                |rows: &mut Self, setting| setting.set_count(&mut rows.count)
            )],
            block: [
                TypeOption::fixed(
                    "lines",
                    Schema::List("The lines in order, each as the names on it: [n m, edges]"),
                    no_setter
                )
                .handled_by(Handler::Layout),
                TypeOption::fixed(
                    "forms",
                    Schema::List(
                        "The kinds of row, each starting with its own word: [1 k u, 2 a b]"
                    ),
                    no_setter
                )
                .handled_by(Handler::Layout),
                TypeOption::fixed("vars", Schema::Vars, no_setter).handled_by(Handler::Layout),
                TypeOption::narrowable(
                    "require",
                    Schema::List("Comparisons that must hold: [s != t]"),
                    no_setter
                )
                .handled_by(Handler::Require)
            ],
            totals: [TypeOption::narrowable(
                "total",
                Schema::Map("The most that a field may sum to: { n: 2*10^5 }"),
                no_setter
            )
            .handled_by(Handler::Total)],
            distinct: [TypeOption::narrowable(
                "distinct",
                Schema::FlagOrList("No two are equal. For rows, it may list the fields: [x, y]"),
                Self::set_distinct
            )
            .handled_by(Handler::SetterInRows)],
            // `distinct` sets them.
            keys: [],
            includes: [TypeOption::narrowable(
                "includes",
                Schema::INCLUDES,
                Self::add_included
            )],
            unique: [TypeOption::narrowable(
                "unique",
                Schema::List("Fields among which no value occurs twice, in any rows"),
                Self::add_unique
            )
            .handled_by(Handler::SetterInRows)],
            only: [TypeOption::narrowable(
                "only",
                Schema::List("The first words of the forms that may occur"),
                Self::narrow_forms
            )],
            weights: [TypeOption::narrowable(
                "weights",
                Schema::Map("How often each form is generated, by its first word: { add: 9 }"),
                Self::set_weights
            )],
            // An array has a table of its own.
            list: [],
        })
    }
}

impl Rows {
    fn set_distinct(&mut self, setting: &Setting) -> Result<(), Diagnostic> {
        if matches!(setting.value.shape(), Shape::List(_)) {
            return self.add_key(setting);
        }
        if self.distinct {
            setting.refuse_widening(true)?;
        }
        let set = setting.set_flag(&mut self.distinct);
        set.map_err(|refusal| refusal.help("write `true`, or a list of fields such as `[x, y]`"))
    }

    /// Applies `distinct` with a list of fields. The setting's scope is the one inside the rows.
    fn add_key(&mut self, setting: &Setting) -> Result<(), Diagnostic> {
        let key = self.listed_fields(setting)?;
        let fields = key.slots.iter().map(|&slot| self.block.vars[slot]);
        let is_integer = |field| setting.scope.integers.iter().any(|(_, id)| *id == field);
        if key.slots.is_empty() || !fields.clone().all(is_integer) {
            let refusal = setting
                .value
                .error("`distinct` takes a list of integer fields");
            return Err(refusal.help("for a field of another type, use `unique`"));
        }
        if !self
            .block
            .forms
            .iter()
            .any(|form| form.has_all(fields.clone()))
        {
            return Err(setting.value.error("no form has all of these fields"));
        }
        self.keys.push(key);
        Ok(())
    }

    /// Applies `includes`.
    fn add_included(&mut self, setting: &Setting) -> Result<(), Diagnostic> {
        let tags: Vec<_> = self.block.forms.iter().filter_map(Form::tag).collect();
        if tags.len() < 2 {
            return Err(setting
                .value
                .error("`includes` is for rows that have several `forms`"));
        }
        for item in setting.value.items() {
            let tag = item.text()?.trim();
            let Some(form) = tags.iter().position(|known| *known == tag) else {
                let refusal = item.error(format!("no form starts with `{tag}`"));
                return Err(refusal.suggest(tag, &tags));
            };
            if !self.includes.contains(&form) {
                self.includes.push(form);
            }
        }
        Ok(())
    }

    /// Why `includes` and `only` contradict each other.
    pub(super) fn clash(&self) -> Option<String> {
        let allowed = self.allowed_forms();
        let lost = self.includes.iter().find(|form| !allowed.contains(form))?;
        let tag = self.block.forms[*lost].tag()?;
        Some(format!(
            "`includes` needs the form `{tag}`, which `only` leaves out"
        ))
    }

    /// Applies `only`.
    fn narrow_forms(&mut self, setting: &Setting) -> Result<(), Diagnostic> {
        let tags: Vec<_> = self.block.forms.iter().filter_map(Form::tag).collect();
        let allowed = self.allowed_forms();
        let mut kept = Vec::new();
        for item in setting.value.items() {
            let tag = item.text()?.trim();
            match tags.iter().position(|known| *known == tag) {
                Some(form) if allowed.contains(&form) => kept.push(form),
                _ => {
                    return Err(item
                        .error(format!("no form starts with `{tag}`"))
                        .suggest(tag, &tags));
                }
            }
        }
        if kept.is_empty() {
            let refusal = setting.value.error("`only` leaves no form");
            return Err(refusal.help("give the first word of at least one form"));
        }
        let names: Vec<_> = kept.iter().map(|&form| tags[form]).collect();
        let source = Source::written(setting.key, &names.join(", "), setting.value);
        self.only = Some((kept, source));
        Ok(())
    }

    /// Applies `weights`. A form that is not named keeps its weight, which is 1 at first.
    fn set_weights(&mut self, setting: &Setting) -> Result<(), Diagnostic> {
        let tags: Vec<_> = self.block.forms.iter().filter_map(Form::tag).collect();
        if tags.len() < 2 {
            return Err(setting
                .value
                .error("`weights` is for rows that have several `forms`"));
        }
        self.weights.resize(tags.len(), 1);
        for (key, weight) in setting.value.entries()? {
            let tag = key.text()?.trim();
            let Some(form) = tags.iter().position(|known| *known == tag) else {
                let refusal = key.error(format!("no form starts with `{tag}`"));
                return Err(refusal.suggest(tag, &tags));
            };
            let number = weight.number::<u32>();
            let help = "write a whole number, such as 0, 1 or 20";
            self.weights[form] = number.map_err(|refusal| refusal.help(help))?.into();
        }
        if self.weights.iter().all(|&weight| weight == 0) {
            let refusal = setting.value.error("every form has the weight 0");
            return Err(refusal.help("give at least one form a larger weight"));
        }
        Ok(())
    }

    pub fn is_sorted(&self) -> bool {
        self.list.as_ref().is_some_and(|list| list.sorted)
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

    /// The setting's scope is the one inside the rows.
    fn add_unique(&mut self, setting: &Setting) -> Result<(), Diagnostic> {
        self.unique.push(self.listed_fields(setting)?);
        Ok(())
    }

    fn listed_fields(&self, setting: &Setting) -> Result<Fields, Diagnostic> {
        let mut fields = Vec::new();
        for (name, id) in setting.scope.integers.iter().chain(&setting.scope.others) {
            if let Some(slot) = self.block.vars.iter().position(|field| field == id) {
                fields.push((name, slot));
            }
        }
        let mut names = Vec::new();
        let mut slots = Vec::new();
        for item in setting.value.items() {
            for name in item.text()?.split_whitespace() {
                let found = fields
                    .iter()
                    .find(|(field, slot)| *field == name && !slots.contains(slot));
                let Some(&(_, slot)) = found else {
                    let known: Vec<_> = fields.iter().map(|(name, _)| name).collect();
                    let refusal = item.error(format!(
                        "expected a field that is not listed yet, and found `{name}`"
                    ));
                    return Err(refusal.suggest(name, &known));
                };
                slots.push(slot);
                names.push(name);
            }
        }
        let source = Source::written(
            setting.key,
            &format!("[{}]", names.join(", ")),
            setting.value,
        );
        Ok(Fields { slots, source })
    }
}
