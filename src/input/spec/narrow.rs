//! Applies `where`.

use std::sync::Arc;

use super::kind::Kind;
use super::model::Format;
use super::{declare, derive, list, options, require};
use crate::base::diagnostic::Diagnostic;
use crate::input::bounds::propagate::End;
use crate::input::domain::limit::Limit;
use crate::input::domain::options::{Handler, Setting};
use crate::input::domain::range;
use crate::input::expr::ast::{Expr, VarId};
use crate::input::expr::source::Source;
use crate::yaml::{self, Node};

/// A description while a `where` is applied to it.
struct Narrower {
    format: Format,
    /// These are worked out once the plain bounds are in.
    extremes: Vec<Extreme>,
    touched: Vec<VarId>,
}

/// An integer that is set to `min` or `max`.
struct Extreme {
    id: VarId,
    end: End,
    node: Node,
}

/// Applies a `where` node, and ignores its `answer` key.
pub(crate) fn narrow(original: &Format, narrowing: &Node) -> Result<Format, Diagnostic> {
    let mut format = original.clone();
    format
        .unnarrowed
        .get_or_insert_with(|| Arc::new(original.clone()));
    let mut narrower = Narrower {
        format,
        extremes: Vec::new(),
        touched: Vec::new(),
    };
    for array in 0..original.vars.len() {
        let declared = declare::declare_summaries(&mut narrower.format, array, narrowing)?;
        narrower.touched.extend(declared);
        declare::place_summaries(&mut narrower.format, array);
    }
    for (key, value) in narrowing.entries()? {
        narrower.narrow_entry(key, value)?;
    }
    narrower
        .finish()
        .map_err(|refusal| locate_in(narrowing, refusal))
}

/// Moves a refusal to the `where`, since the description without it was sound.
fn locate_in(narrowing: &Node, mut refusal: Diagnostic) -> Diagnostic {
    if let Some(own) = narrowing.error("").location
        && let Some(found) = &mut refusal.location
        && found.line < own.line
    {
        *found = own;
    }
    refusal
}

impl Narrower {
    fn finish(mut self) -> Result<Format, Diagnostic> {
        derive::derive(&mut self.format)?;
        let unpinned = self.format.clone();
        for (index, extreme) in self.extremes.iter().enumerate() {
            let number = extreme.value(&self.format)?;
            if index > 0 && extreme.value(&unpinned).ok() != Some(number) {
                self.format.depends_on_key_order = true;
            }
            extreme.pin(&mut self.format, number)?;
            derive::derive(&mut self.format)?;
        }
        for id in self.touched {
            derive::check_feasible(&self.format, id)?;
        }
        Ok(self.format)
    }

    fn narrow_entry(&mut self, key: &Node, value: &Node) -> Result<(), Diagnostic> {
        let cases = self.format.cases;
        match key.text()? {
            "answer" => Ok(()),
            "require" => require::add_requirements(&mut self.format, cases, value),
            "total" if self.format.named("total", None).is_empty() => {
                let cases = cases.ok_or_else(|| key.error("`total` needs `cases` in the input"))?;
                options::add_totals(&mut self.format, cases, value)
            }
            _ => self.narrow_named(key, value, None),
        }
    }

    /// Narrows each variable that `key` names inside the rows `within`, or in the whole input.
    fn narrow_named(
        &mut self,
        key: &Node,
        value: &Node,
        within: Option<VarId>,
    ) -> Result<(), Diagnostic> {
        let name = key.text()?;
        let found = self.format.named(name, within);
        if found.is_empty() {
            let names = self.format.vars.iter().map(|var| &var.name);
            let known: Vec<_> = names
                .filter(|name| !self.format.named(name, within).is_empty())
                .collect();
            return Err(key
                .error(format!("unknown variable `{name}`"))
                .suggest(name, &known));
        }
        for id in found {
            self.narrow_var(id, value)?;
        }
        Ok(())
    }

    fn narrow_var(&mut self, id: VarId, value: &Node) -> Result<(), Diagnostic> {
        let scope = self.format.scope(self.format.vars[id].parent);
        self.touched.push(id);
        let var = &mut self.format.vars[id];
        let name = var.name.clone();
        let whole = Setting {
            key: &name,
            value,
            scope: &scope,
            narrowed: Some(&name),
        };
        let Some(info) = var.kind.info() else {
            if let Some(end) = range::named_end(value) {
                self.extremes.push(Extreme {
                    id,
                    end,
                    node: value.clone(),
                });
                return Ok(());
            }
            return var.kind.set(&whole);
        };
        let yaml::Shape::Map(entries) = value.shape() else {
            // Where the type's own key can be narrowed, as a real's can, it may be left out.
            let keys = info.narrowable_keys();
            if keys.contains(&info.name) {
                return var.kind.set(&Setting {
                    key: info.name,
                    ..whole
                });
            }
            let message = format!(
                "`{name}` is a `{}`, so say which of its options to narrow",
                info.name
            );
            let help = format!(
                "write `{{ OPTION: VALUE }}` with one of `{}`",
                keys.join("`, `")
            );
            return Err(value.error(message).help(help));
        };
        for (key_node, value) in entries {
            let key = key_node.text()?;
            let length = self.format.vars[id].kind.length_mut();
            let length = length.and_then(|count| count.expr.as_var());
            if key == info.name
                && let Some(length) = length
            {
                self.narrow_var(length, value)?;
            } else if let Some(option) = info.narrowable().find(|option| option.key == key) {
                if option.handler == Handler::Element {
                    self.narrow_var(list::element(&self.format, id), value)?;
                }
                let setting = Setting {
                    key,
                    value,
                    ..whole
                };
                options::apply(&mut self.format, id, option.handler, &setting)?;
            } else if !self.format.named(key, Some(id)).is_empty() {
                self.narrow_named(key_node, value, Some(id))?;
            } else {
                let refusal = key_node.error(format!("`where` cannot set `{key}` on `{name}`"));
                return Err(refusal.suggest(key, &info.narrowable_keys()));
            }
        }
        Ok(())
    }
}

impl Extreme {
    /// The furthest value that the rules of `format` allow.
    fn value(&self, format: &Format) -> Result<i128, Diagnostic> {
        derive::extreme(format, self.id, self.end)
    }

    /// Limits the integer to `number`.
    fn pin(&self, format: &mut Format, number: i128) -> Result<(), Diagnostic> {
        let var = &mut format.vars[self.id];
        let word = self.node.text()?.trim();
        let text = format!("`{}: {word}` (which is {number})", var.name);
        let source = Source::new(&text, &self.node);
        if let Kind::Integer(range) = &mut var.kind {
            // A statement shows the bound as it was written, such as `2*10^5`.
            let written = range
                .bounds(self.end)
                .find(|bound| bound.constant() == Some(number));
            let bound = written.cloned().unwrap_or(Expr::Number(number));
            range.add(Limit::between(bound.clone(), bound, source))?;
        }
        Ok(())
    }
}
