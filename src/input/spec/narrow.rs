//! Applies `where`.

use std::sync::Arc;

use super::expr::Expr;
use super::model::{Format, Source, VarId};
use super::range::{self, Limit};
use crate::base::diagnostic::Diagnostic;
use crate::input::bounds::propagate::End;
use crate::input::types::Kind;
use crate::yaml::{Node, Shape};

/// What is left to do once the plain bounds are in.
#[derive(Default)]
struct Pending {
    extremes: Vec<(VarId, End, Node)>,
    touched: Vec<VarId>,
}

impl Format {
    /// Applies a `where` node, passing over its `answer` key.
    pub fn narrow(&self, narrowing: &Node) -> Result<Self, Diagnostic> {
        let mut format = self.clone();
        format
            .unnarrowed
            .get_or_insert_with(|| Arc::new(self.clone()));
        let mut pending = Pending::default();
        for (key, value) in narrowing.entries()? {
            match key.text()? {
                "answer" => {}
                "require" => format.add_requirements(self.cases, value)?,
                "total" if self.named("total", None).is_empty() => {
                    let cases = self
                        .cases
                        .ok_or_else(|| key.error("`total` needs `cases` in the input"))?;
                    format.set_option(cases, "total", value, &self.scope(None))?;
                }
                _ => format.narrow_named(key, value, None, &mut pending)?,
            }
        }
        // A refusal belongs at the `where`, since the description without it was sound.
        let placed = |refusal: Diagnostic| {
            let own = narrowing.error("").location;
            let earlier = refusal
                .location
                .as_ref()
                .zip(own.as_ref())
                .is_some_and(|(found, own)| found.line < own.line);
            if earlier {
                Diagnostic {
                    location: own,
                    ..refusal
                }
            } else {
                refusal
            }
        };
        format.derive().map_err(placed)?;
        let unpinned = format.clone();
        for (index, (id, end, node)) in pending.extremes.into_iter().enumerate() {
            let extreme = format.extreme(id, end).map_err(placed)?;
            if index > 0 && unpinned.extreme(id, end).ok() != Some(extreme) {
                format.depends_on_key_order = true;
            }
            let var = &mut format.vars[id];
            let source = Source::new(
                &format!(
                    "`{}: {}` (which is {extreme})",
                    var.name,
                    node.text()?.trim()
                ),
                &node,
            );
            if let Kind::Integer(range) = &mut var.kind {
                let written = range
                    .bounds(end)
                    .find(|bound| bound.constant() == Some(extreme))
                    .cloned();
                let bound = Some(written.unwrap_or(Expr::Number(extreme)));
                range.add(Limit {
                    lo: bound.clone(),
                    hi: bound,
                    source,
                })?;
            }
            format.derive().map_err(placed)?;
        }
        pending
            .touched
            .into_iter()
            .try_for_each(|id| format.vet(id))
            .map_err(placed)?;
        Ok(format)
    }

    /// The variables called `name`, at any depth inside the rows `within` or the whole input.
    pub(crate) fn named(&self, name: &str, within: Option<VarId>) -> Vec<VarId> {
        let inside = |id| within.is_none_or(|rows| self.ancestors(id).any(|outer| outer == rows));
        (0..self.vars.len())
            .filter(|&id| self.vars[id].name == name && inside(id))
            .collect()
    }

    fn narrow_named(
        &mut self,
        key: &Node,
        value: &Node,
        within: Option<VarId>,
        pending: &mut Pending,
    ) -> Result<(), Diagnostic> {
        let name = key.text()?;
        let found = self.named(name, within);
        if found.is_empty() {
            let known: Vec<_> = self
                .vars
                .iter()
                .map(|var| &var.name)
                .filter(|it| !self.named(it, within).is_empty())
                .collect();
            return Err(key
                .error(format!("unknown variable `{name}`"))
                .suggest(name, &known));
        }
        found
            .into_iter()
            .try_for_each(|id| self.narrow_var(id, value, pending))
    }

    fn narrow_var(
        &mut self,
        id: VarId,
        value: &Node,
        pending: &mut Pending,
    ) -> Result<(), Diagnostic> {
        let scope = self.scope(self.vars[id].parent);
        pending.touched.push(id);
        let var = &mut self.vars[id];
        if let Kind::Integer(range) = &mut var.kind {
            return match range::named_end(value) {
                Some(end) => {
                    pending.extremes.push((id, end, value.clone()));
                    Ok(())
                }
                None => range.narrow(&var.name, value, &scope),
            };
        }
        let Some(about) = var.kind.about() else {
            return Ok(());
        };
        let Shape::Map(options) = value.shape() else {
            if let Kind::Real(_) = var.kind {
                return self.set_option(id, "real", value, &scope);
            }
            let keys = about.narrowing_keys().join("`, `");
            let message = format!(
                "`{}` is a `{}`, so say which of its options to narrow",
                var.name, about.name
            );
            return Err(value
                .error(message)
                .help(format!("write `{{ OPTION: VALUE }}` with one of `{keys}`")));
        };
        for (key, option) in options {
            let name = key.text()?;
            let length = self.vars[id]
                .kind
                .length_mut()
                .and_then(|count| count.expr.as_var());
            match length {
                Some(length) if name == about.name => self.narrow_var(length, option, pending)?,
                _ if about.narrowing_keys().contains(&name) => {
                    self.refuse_widening(id, name, option)?;
                    self.set_option(id, name, option, &scope)?;
                }
                _ if !self.named(name, Some(id)).is_empty() => {
                    self.narrow_named(key, option, Some(id), pending)?
                }
                _ => {
                    let refusal = key.error(format!(
                        "`where` cannot set `{name}` on `{}`",
                        self.vars[id].name
                    ));
                    return Err(refusal.suggest(name, &about.narrowing_keys()));
                }
            }
        }
        Ok(())
    }

    fn refuse_widening(&self, id: VarId, key: &str, value: &Node) -> Result<(), Diagnostic> {
        if key == "weight" && self.vars[id].kind.range().is_none() {
            return Err(value.error(format!("`{}` has no weights to narrow", self.vars[id].name)));
        }
        match self.vars[id].kind.restriction(key) {
            Some(held) if value.flag()? != held => {
                let message = format!(
                    "`{}` already has `{key}: {held}`, and `where` can only narrow",
                    self.vars[id].name
                );
                Err(value.error(message))
            }
            _ => Ok(()),
        }
    }
}
