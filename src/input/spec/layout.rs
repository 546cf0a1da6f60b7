//! Reads `lines` and `forms`, and works out when each variable can be checked.

use super::expr::Expr;
use super::model::{Form, Format, Item, VarId};
use super::syntax;
use crate::base::diagnostic::Diagnostic;
use crate::input::types::Kind;
use crate::yaml::Node;

const MOST_FORMS: usize = 64;

impl Format {
    pub(crate) fn lay_out(&mut self, node: &Node, parent: Option<VarId>) -> Result<(), Diagnostic> {
        let mut forms: Vec<Form> = Vec::new();
        match (node.get("lines"), node.get("forms")) {
            (Some(lines), None) => forms.push(self.parse_form(lines, parent, false)?),
            (None, Some(choices)) if (1..=MOST_FORMS).contains(&choices.items().len()) => {
                for lines in choices.items() {
                    let form = self.parse_form(lines, parent, true)?;
                    if form.tag().is_none() || forms.iter().any(|other| other.tag() == form.tag()) {
                        let help = "for example: `forms: [1 k u, 2 a b]`";
                        return Err(lines
                            .error("each form must start with a fixed word of its own")
                            .help(help));
                    }
                    forms.push(form);
                }
            }
            (None, Some(choices)) => {
                return Err(choices.error(format!("expected from 1 to {MOST_FORMS} forms")));
            }
            (Some(_), Some(choices)) => {
                return Err(choices
                    .error("`forms` takes the place of `lines`")
                    .help("keep one"));
            }
            (None, None) => {
                return Err(node
                    .error("`lines` is missing")
                    .help("list the lines, as in `lines: [n, a]`"));
            }
        }
        let written: Vec<_> = forms.iter().flat_map(|form| form.vars.clone()).collect();
        for form in &mut forms {
            self.measure(form, parent, &written)?;
        }
        if let Some(&id) = self
            .block(parent)
            .vars
            .iter()
            .find(|id| forms.iter().all(|form| !form.vars.contains(id)))
        {
            let help = "add it to `lines`; only the length of a string, an array or the last rows may go unwritten";
            return Err(self.vars[id]
                .node
                .error(format!("`{}` is on no line", self.vars[id].name))
                .help(help));
        }
        self.block_mut(parent).forms = forms;
        Ok(())
    }

    fn parse_form(
        &self,
        lines: &Node,
        parent: Option<VarId>,
        tagged: bool,
    ) -> Result<Form, Diagnostic> {
        let fields = &self.block(parent).vars;
        let mut form = Form::default();
        for line in lines.items() {
            let words: Vec<_> = line.text()?.split_whitespace().collect();
            let mut items = Vec::new();
            for &word in &words {
                let Some(&id) = fields.iter().find(|&&id| self.vars[id].name == word) else {
                    if syntax::is_name(word)
                        && !(tagged && form.lines.is_empty() && items.is_empty())
                    {
                        let known: Vec<_> = fields.iter().map(|&id| &self.vars[id].name).collect();
                        return Err(line
                            .error(format!("`{word}` is not in `vars`"))
                            .suggest(word, &known));
                    }
                    let quoted = ['\'', '"']
                        .iter()
                        .find_map(|&mark| word.strip_prefix(mark)?.strip_suffix(mark));
                    items.push(Item::Word(
                        quoted
                            .filter(|inner| !inner.is_empty())
                            .unwrap_or(word)
                            .to_owned(),
                    ));
                    continue;
                };
                if form.vars.contains(&id) {
                    return Err(line
                        .error(format!("`{word}` is in the lines twice"))
                        .help("give each value a name"));
                }
                if words.len() > 1 && self.vars[id].kind.takes_lines() {
                    return Err(line
                        .error(format!("`{word}` takes whole lines"))
                        .help("put a comma on each side of it"));
                }
                form.vars.push(id);
                items.push(Item::Var { id, measures: None });
            }
            form.lines.push(items);
        }
        if form.lines.iter().all(Vec::is_empty) {
            return Err(lines
                .error("there is nothing on these lines")
                .help("list them, as in `lines: [n, a]`"));
        }
        Ok(form)
    }

    /// Lets each length that is not `written` come from the first variable that has it.
    fn measure(
        &mut self,
        form: &mut Form,
        parent: Option<VarId>,
        written: &[VarId],
    ) -> Result<(), Diagnostic> {
        let lines = form.lines.len();
        for (line, items) in form.lines.iter_mut().enumerate() {
            let last = items.len().saturating_sub(1);
            for (at, item) in items.iter_mut().enumerate() {
                let Item::Var { id, measures } = item else {
                    continue;
                };
                let Some(length) = self.vars[*id]
                    .kind
                    .length_mut()
                    .and_then(|count| count.expr.as_var())
                else {
                    continue;
                };
                if self.vars[length].parent != parent
                    || written.contains(&length)
                    || form.vars.contains(&length)
                {
                    continue;
                }
                let var = &mut self.vars[*id];
                let unbounded = match var.kind {
                    Kind::Array(_) if at != last => {
                        Some("an array whose length is not written must end its line")
                    }
                    Kind::Rows(_) if parent.is_some() || line + 1 != lines => {
                        Some("rows whose number is not written must end the input")
                    }
                    _ => None,
                };
                if let Some(message) = unbounded {
                    return Err(var
                        .node
                        .error(message)
                        .help("put its size in `lines`, before it"));
                }
                var.kind
                    .length_mut()
                    .into_iter()
                    .for_each(|count| count.measured = true);
                *measures = Some(length);
                let place = form
                    .vars
                    .iter()
                    .position(|other| other == id)
                    .unwrap_or_default();
                form.vars.insert(place, length);
            }
        }
        Ok(())
    }

    /// The variables that must be known before `id` can be checked.
    fn depends_on(&self, id: VarId) -> Vec<VarId> {
        let kind = &self.vars[id].kind;
        kind.exprs()
            .into_iter()
            .flat_map(Expr::vars)
            .chain(kind.toward())
            .collect()
    }

    /// The variables that must be known before `id` can be read. Rows check their fields as they go.
    fn needed_to_read(&self, id: VarId) -> Vec<VarId> {
        let kind = &self.vars[id].kind;
        let mut needed: Vec<_> = kind
            .counts()
            .into_iter()
            .flat_map(|count| count.expr.vars())
            .collect();
        if let Kind::Rows(rows) = kind {
            needed.extend(self.depends_on(id));
            needed.extend(
                rows.block
                    .require
                    .iter()
                    .flat_map(|rule| rule.condition.vars()),
            );
            for &field in &rows.block.vars {
                needed.extend(self.depends_on(field));
                needed.extend(self.needed_to_read(field));
            }
        }
        needed
    }

    /// Fills in the `late` and `require` of `form`, a form of the block of `parent`.
    pub(crate) fn schedule(
        &self,
        form: &mut Form,
        parent: Option<VarId>,
    ) -> Result<(), Diagnostic> {
        let local = |id: &VarId| self.vars[*id].parent == parent;
        form.late.clear();
        for (at, &id) in form.vars.iter().enumerate() {
            let var = &self.vars[id];
            let refuse = |other: VarId, why: &str, help: &str| {
                Err(var
                    .node
                    .error(format!(
                        "`{}` depends on `{}`, {why}",
                        var.name, self.vars[other].name
                    ))
                    .help(help))
            };
            let depends: Vec<_> = self.depends_on(id).into_iter().filter(local).collect();
            if depends.contains(&id) {
                return refuse(
                    id,
                    "which is itself",
                    "bound it by numbers and other variables",
                );
            }
            if let Some(&other) = depends.iter().find(|other| !form.vars.contains(other)) {
                return refuse(
                    other,
                    "which one of its forms lacks",
                    "use another name for it in that form",
                );
            }
            let unread = |other: &VarId| !form.vars[..at].contains(other);
            if let Some(other) = self
                .needed_to_read(id)
                .into_iter()
                .filter(local)
                .find(unread)
            {
                return refuse(
                    other,
                    "which comes after it",
                    "a size, and what rows depend on, must be read first",
                );
            }
            if depends.iter().any(unread) {
                form.late.push(id);
            }
        }
        let has_all = |vars: Vec<VarId>| {
            vars.into_iter()
                .filter(local)
                .all(|id| form.vars.contains(&id))
        };
        let require = self.block(parent).require.iter().enumerate();
        form.require = require
            .filter(|(_, rule)| has_all(rule.condition.vars()))
            .map(|(at, _)| at)
            .collect();
        Ok(())
    }
}
