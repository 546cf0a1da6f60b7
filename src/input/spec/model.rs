//! The description of an input, as a tree.
//!
//! Variables live in one list and are named by their index in it.

use std::sync::Arc;

use super::block::Block;
use super::kind::Kind;
use super::list;
use super::rows::Rows;
use super::summary::{Statistic, Summary};
use crate::base::diagnostic::Diagnostic;
use crate::input::domain::shape::Shape;
use crate::input::expr::ast::VarId;
use crate::input::expr::constants::Constants;
use crate::input::expr::syntax::Scope;
use crate::input::values::value::{Env, Input, Value};
use crate::solver::Solver;
use crate::yaml::Node;

#[derive(Clone)]
pub(crate) struct Format {
    pub vars: Vec<Var>,
    pub constants: Constants,
    /// With `cases`, it holds just their number and a `rows` variable whose rows they are.
    pub root: Block,
    /// That `rows` variable.
    pub cases: Option<VarId>,
    pub solver: Arc<Solver>,
    /// The format before any `where`.
    pub unnarrowed: Option<Arc<Format>>,
    /// Whether a `min` or `max` in a `where` could have another value if the keys were reordered.
    pub depends_on_key_order: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Var {
    pub name: String,
    pub kind: Kind,
    pub shape: Option<Shape>,
    /// The `rows` variable that it is a field of.
    pub parent: Option<VarId>,
    /// Its index in its block's `vars`, and so among the values of a row.
    pub slot: usize,
    pub node: Node,
    /// What it stands for, if it is the `sum`, `min` or `max` of an array.
    pub summary: Option<Summary>,
    /// The variables that are its `sum`, `min` and `max`.
    pub summaries: Vec<VarId>,
}

impl Format {
    pub fn rows(&self, id: VarId) -> Option<&Rows> {
        if let Kind::Rows(rows) = &self.vars[id].kind {
            Some(rows)
        } else {
            None
        }
    }

    /// The block of the rows `parent`, or the root.
    pub fn block(&self, parent: Option<VarId>) -> &Block {
        parent
            .and_then(|id| self.rows(id))
            .map_or(&self.root, |rows| &rows.block)
    }

    pub(super) fn block_mut(&mut self, parent: Option<VarId>) -> &mut Block {
        if let Some(id) = parent
            && let Kind::Rows(rows) = &mut self.vars[id].kind
        {
            &mut rows.block
        } else {
            &mut self.root
        }
    }

    /// The `rows` variables that enclose `id`, from the inside out.
    pub fn ancestors(&self, id: VarId) -> impl Iterator<Item = VarId> {
        std::iter::successors(self.vars[id].parent, |&parent| self.vars[parent].parent)
    }

    pub fn is_integer(&self, id: VarId) -> bool {
        matches!(self.vars[id].kind, Kind::Integer(_))
    }

    /// The name of `id`, fit for a file name.
    pub fn file_label(&self, id: VarId) -> String {
        let name = self.vars[id].name.replace(list::ELEMENT, "-each");
        let name = name.trim_end_matches(')').replace('(', "-");
        if name.is_ascii() {
            name
        } else {
            format!("v{}", id + 1)
        }
    }

    /// The variable of the block of `parent` that is called `name`.
    pub(super) fn field(&self, parent: Option<VarId>, name: &str) -> Option<VarId> {
        let mut fields = self.block(parent).vars.iter().copied();
        fields.find(|&id| self.vars[id].name == name && self.vars[id].summary.is_none())
    }

    /// Whether `id` is the element of an array of reals, strings or words.
    pub fn is_element(&self, id: VarId) -> bool {
        self.block(self.vars[id].parent).shares_line
    }

    /// The variable that is this `statistic` of `array`, if the description mentions it.
    pub fn summary(&self, array: VarId, statistic: Statistic) -> Option<VarId> {
        let mut summaries = self.vars[array].summaries.iter().copied();
        summaries.find(|&id| {
            self.vars[id]
                .summary
                .is_some_and(|own| own.statistic == statistic)
        })
    }

    /// The value that the summary `id` has among the `values` of its block.
    pub fn summarise(&self, id: VarId, values: &[Value]) -> i64 {
        let Summary { statistic, array } = self.vars[id].summary.expect("it is a summary");
        statistic.of(values[self.vars[array].slot].numbers())
    }

    /// Whether a condition has an index on `id`.
    pub fn is_indexed(&self, id: VarId) -> bool {
        let block = self.block(self.vars[id].parent);
        let mut rules = block.element_rules.iter().chain(&block.row_rules);
        rules.any(|rule| rule.sequences().any(|other| other == id))
    }

    /// Whether the size of something depends on `id`.
    pub fn is_size(&self, id: VarId) -> bool {
        self.vars
            .iter()
            .flat_map(|var| var.kind.counts())
            .any(|count| count.expr.vars().contains(&id))
    }

    /// Whether `id` is what another board goes `toward`.
    pub fn is_goal(&self, id: VarId) -> bool {
        self.vars.iter().any(|var| var.kind.toward() == Some(id))
    }

    /// What the fields of the rows `parent`, or the root's variables, may name.
    pub(super) fn scope(&self, parent: Option<VarId>) -> Scope {
        let mut visible_blocks = vec![None, parent];
        if let Some(rows) = parent {
            visible_blocks.extend(self.ancestors(rows).map(Some));
        }
        let mut scope = Scope {
            constants: self.constants.clone(),
            ..Scope::default()
        };
        for (id, var) in self.vars.iter().enumerate() {
            if !visible_blocks.contains(&var.parent) {
                continue;
            }
            if self.is_integer(id) {
                scope.integers.push((var.name.clone(), id));
            } else {
                scope.others.push((var.name.clone(), id));
            }
        }
        scope
    }

    /// The variables called `name`, at any depth inside the rows `within` or the whole input.
    pub(super) fn named(&self, name: &str, within: Option<VarId>) -> Vec<VarId> {
        (0..self.vars.len())
            .filter(|&id| self.vars[id].name == name)
            .filter(|&id| within.is_none_or(|rows| self.ancestors(id).any(|outer| outer == rows)))
            .collect()
    }

    /// An [`Env`] in which no value is known yet.
    pub fn new_env(&self) -> Env {
        Env::new(self.vars.len())
    }

    /// Calls `visit` on each value in reading order. The [`Env`] holds all the values of its block
    /// and of the enclosing blocks.
    pub fn visit(&self, input: &Input, visit: &mut dyn FnMut(VarId, &Value, &Env)) {
        self.visit_block(&self.root, 0, &input.values, &mut self.new_env(), visit);
    }

    fn visit_block(
        &self,
        block: &Block,
        form: usize,
        values: &[Value],
        env: &mut Env,
        visit: &mut dyn FnMut(VarId, &Value, &Env),
    ) {
        env.enter(&block.vars, values);
        for &id in &block.forms[form].vars {
            let value = &values[self.vars[id].slot];
            visit(id, value, env);
            if let Some(rows) = self.rows(id) {
                for (form, row) in value.table().rows() {
                    self.visit_block(&rows.block, form, row, env, visit);
                }
            }
        }
    }
}

impl Var {
    /// A refusal at the place where the variable is declared. `complaint` follows its name.
    pub(super) fn error(&self, complaint: &str) -> Diagnostic {
        self.node.error(format!("`{}` {complaint}", self.name))
    }
}
