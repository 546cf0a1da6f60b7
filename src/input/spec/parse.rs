//! Builds a [`Format`] from the `input` node.

use std::sync::Arc;

use super::expr::Expr;
use super::model::{Block, Form, Format, Item, Requirement, Source, Var, VarId};
use super::range::{Count, Range};
use super::syntax::{self, Scope};
use crate::base::diagnostic::Diagnostic;
use crate::input::types::{Kind, Rows, TYPES, Total, Type};
use crate::solver::Solver;
use crate::yaml::{self, Node};

const MOST_VARIABLES: usize = 200;
const DEEPEST_ROWS: usize = 4;
pub(crate) const INPUT_KEYS: [&str; 5] = ["lines", "vars", "cases", "require", "validator"];

impl Format {
    /// Reads the `input` node, passing over its `validator` key.
    pub fn parse(input: &Node, solver: Arc<Solver>) -> Result<Self, Diagnostic> {
        let fields = input.fields(&INPUT_KEYS)?;
        let mut format = Self {
            vars: Vec::new(),
            root: Block::default(),
            cases: None,
            solver,
            unnarrowed: None,
            depends_on_key_order: false,
        };
        match fields.get("cases") {
            Some(cases) => format.parse_cases(cases, input)?,
            None => format.parse_block(input, None)?,
        }
        format.derive()?;
        (0..format.vars.len()).try_for_each(|id| format.vet(id))?;
        Ok(format)
    }

    fn parse_cases(&mut self, cases: &Node, input: &Node) -> Result<(), Diagnostic> {
        let counts: Vec<_> = cases
            .entries()?
            .iter()
            .filter(|(key, _)| key.text().ok() != Some("total"))
            .collect();
        let [(name, range)] = counts[..] else {
            let help =
                "write `cases: { t: 1..100 }`, and optionally `total: { n: 10^5 }` inside it";
            return Err(cases
                .error("`cases` needs exactly one variable, their number")
                .help(help));
        };
        let count = self.declare_named(name, Kind::Integer(Range::default()), range, None)?;
        self.define(count)?;
        let rows = Rows {
            count: Count {
                expr: Expr::Var(count),
                measured: false,
            },
            ..Rows::default()
        };
        let id = self.declare("cases".to_owned(), Kind::Rows(rows), cases, None)?;
        self.cases = Some(id);
        let lines = [count, id]
            .map(|id| vec![Item::Var { id, measures: None }])
            .to_vec();
        self.root.forms = vec![Form {
            lines,
            vars: vec![count, id],
            ..Form::default()
        }];
        self.parse_block(input, Some(id))?;
        cases
            .get("total")
            .map_or(Ok(()), |totals| self.add_totals(id, totals))
    }

    fn parse_block(&mut self, node: &Node, parent: Option<VarId>) -> Result<(), Diagnostic> {
        let missing = || {
            node.error("`vars` is missing")
                .help("add `vars`, with a domain for each name in the lines")
        };
        let mut declared = Vec::new();
        for (key, domain) in node.get("vars").ok_or_else(missing)?.entries()? {
            let kind = type_of(domain)?
                .map_or_else(|| Kind::Integer(Range::default()), |found| (found.blank)());
            let id = self.declare_named(key, kind, domain, parent)?;
            declared.push(id);
            if let Some(length) = self.ranged_length(id) {
                let name = format!("len({})", self.vars[id].name);
                let measured =
                    self.declare(name, Kind::Integer(Range::default()), &length, parent)?;
                declared.push(measured);
                if let Some(count) = self.vars[id].kind.length_mut() {
                    count.expr = Expr::Var(measured);
                }
            }
        }
        declared.into_iter().try_for_each(|id| self.define(id))?;
        node.get("require")
            .map_or(Ok(()), |rules| self.add_requirements(parent, rules))?;
        self.lay_out(node, parent)
    }

    /// The length of `id`, if it is given as a range.
    fn ranged_length(&mut self, id: VarId) -> Option<Node> {
        let var = &mut self.vars[id];
        var.kind.length_mut()?;
        var.node
            .get(var.kind.about()?.name)
            .filter(|length| length.text().is_ok_and(|text| text.contains("..")))
            .cloned()
    }

    fn declare_named(
        &mut self,
        key: &Node,
        kind: Kind,
        node: &Node,
        parent: Option<VarId>,
    ) -> Result<VarId, Diagnostic> {
        let name = key.text()?;
        if !syntax::is_name(name)
            || ["min", "max", "and", "or", "answer", "require"].contains(&name)
        {
            let help = "use letters, digits and `_`, and none of `min`, `max`, `and`, `or`, `answer` and `require`";
            return Err(key
                .error(format!("`{name}` cannot be a variable's name"))
                .help(help));
        }
        let scope = self.scope(parent);
        if scope
            .integers
            .iter()
            .chain(&scope.others)
            .any(|(known, _)| known == name)
        {
            return Err(key
                .error(format!("`{name}` is already a variable outside these rows"))
                .help("rename one"));
        }
        self.declare(name.to_owned(), kind, node, parent)
    }

    fn declare(
        &mut self,
        name: String,
        kind: Kind,
        node: &Node,
        parent: Option<VarId>,
    ) -> Result<VarId, Diagnostic> {
        let id = self.vars.len();
        if id == MOST_VARIABLES {
            return Err(node.error(format!(
                "this is over the limit of {MOST_VARIABLES} variables"
            )));
        }
        let slot = self.block(parent).vars.len();
        self.block_mut(parent).vars.push(id);
        self.vars.push(Var {
            name,
            kind,
            shape: None,
            parent,
            slot,
            node: node.clone(),
        });
        Ok(id)
    }

    /// Fills in the domain of `id`, once every name that it may use is declared.
    fn define(&mut self, id: VarId) -> Result<(), Diagnostic> {
        let scope = self.scope(self.vars[id].parent);
        let has_own_length = self.ranged_length(id).is_some();
        // A measured length is declared just after its owner, under whose key it was written.
        let owner = self.vars[id]
            .name
            .starts_with("len(")
            .then(|| self.vars[id - 1].kind.about())
            .flatten();
        let Var {
            name, kind, node, ..
        } = &mut self.vars[id];
        let node = node.clone();
        if let Kind::Integer(range) = kind {
            return range.narrow(owner.map_or(name, |about| about.name), &node, &scope);
        }
        let Some(about) = kind.about() else {
            return Ok(());
        };
        node.fields(&about.keys())?;
        if self.rows(id).is_some() {
            if self.ancestors(id).count() >= DEEPEST_ROWS {
                return Err(node.error(format!(
                    "rows and cases are nested beyond the limit of {DEEPEST_ROWS}"
                )));
            }
            self.parse_block(&node, Some(id))?;
        }
        for key in about.keys() {
            match node.get(key) {
                Some(_) if key == about.name && has_own_length => {}
                Some(_) if ["lines", "vars", "forms", "require"].contains(&key) => {}
                Some(value) => self.set_option(id, key, value, &scope)?,
                None if about.needs.contains(&key) => {
                    let missing = node.error(format!("this `{}` needs `{key}`", about.name));
                    return Err(missing.help(format!("for example: `{}`", about.example)));
                }
                None => {}
            }
        }
        Ok(())
    }

    pub(crate) fn set_option(
        &mut self,
        id: VarId,
        key: &str,
        value: &Node,
        scope: &Scope,
    ) -> Result<(), Diagnostic> {
        let inner = (key == "unique").then(|| self.scope(Some(id)));
        match (key, &mut self.vars[id].kind) {
            ("shape", _) => self.set_shape(id, value),
            ("total", _) => self.add_totals(id, value),
            ("require", _) => self.add_requirements(Some(id), value),
            (_, Kind::Rows(rows)) => rows.set(key, value, inner.as_ref().unwrap_or(scope)),
            (_, kind) => kind.domain_mut().set(key, value, scope),
        }
    }

    pub(crate) fn add_requirements(
        &mut self,
        parent: Option<VarId>,
        rules: &Node,
    ) -> Result<(), Diagnostic> {
        let scope = self.scope(parent);
        for rule in rules.items() {
            let source = Source::written("require", rule.text()?.trim(), rule);
            let condition = scope.condition(rule)?;
            self.block_mut(parent)
                .require
                .push(Requirement { condition, source });
        }
        Ok(())
    }

    fn add_totals(&mut self, id: VarId, totals: &Node) -> Result<(), Diagnostic> {
        let (inner, outer) = (self.scope(Some(id)), self.scope(self.vars[id].parent));
        for (key, most) in totals.entries()? {
            let text = key.text()?.trim();
            let length = format!("len({text})");
            let summed = if inner.integers.iter().any(|(name, _)| *name == length) {
                &length
            } else {
                text
            };
            let total = Total {
                of: inner.expr(summed, key)?,
                most: outer.expr(most.text()?.trim().trim_start_matches(".."), most)?,
                source: Source::written(
                    "total",
                    &format!("{{{text}: {}}}", most.text()?.trim()),
                    most,
                ),
            };
            if let Kind::Rows(rows) = &mut self.vars[id].kind {
                rows.totals.push(total);
            }
        }
        Ok(())
    }
}

/// `None` for an integer, whose domain is just a range.
fn type_of(domain: &Node) -> Result<Option<&'static Type>, Diagnostic> {
    let yaml::Shape::Map(entries) = domain.shape() else {
        return Ok(None);
    };
    if let Some(found) = TYPES.iter().find(|found| domain.get(found.name).is_some()) {
        return Ok(Some(found));
    }
    let names = TYPES.map(|found| found.name);
    let first = entries.first().map_or(domain, |(key, _)| key);
    Err(first
        .error("this variable has no type")
        .suggest(first.text().unwrap_or_default(), &names))
}
