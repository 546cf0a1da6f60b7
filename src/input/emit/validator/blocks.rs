//! The C++ that reads an input's lines and rows in order.

use super::checks::Check;
use super::translator::{Translator, literal};
use crate::input::expr::ast::VarId;
use crate::input::spec::block::{Block, Form, Item};
use crate::input::spec::kind::Kind;
use crate::input::spec::model::Format;
use crate::input::spec::rows::Rows;

/// A function that reads all that `format` describes, and exits at the first fault.
pub(super) fn function(name: &str, format: &Format) -> String {
    let mut writer = Writer {
        format,
        cpp: Translator(format),
        code: String::new(),
        depth: 0,
    };
    writer.open(format!("void {name}()"));
    for id in 0..format.vars.len() {
        writer.line(writer.cpp.declaration(id));
    }
    writer.form(&format.root, &format.root.forms[0]);
    writer.close();
    format!("\n{}", writer.code)
}

struct Writer<'a> {
    format: &'a Format,
    cpp: Translator<'a>,
    code: String,
    depth: usize,
}

impl Writer<'_> {
    fn line(&mut self, line: impl AsRef<str>) {
        self.code += &format!("{}{}\n", "    ".repeat(self.depth), line.as_ref());
    }

    fn open(&mut self, head: impl AsRef<str>) {
        self.line(format!("{} {{", head.as_ref()));
        self.depth += 1;
    }

    fn close(&mut self) {
        self.depth -= 1;
        self.line("}");
    }

    fn require(&mut self, condition: &str, what: &str) {
        self.line(format!(
            "require({condition}, {});",
            literal(what.as_bytes())
        ));
    }

    fn subject(&mut self, id: VarId) {
        self.line(format!(
            "subject = {};",
            literal(self.format.vars[id].name.as_bytes())
        ));
    }

    /// With several forms, the first word has been read already.
    fn form(&mut self, block: &Block, form: &Form) {
        for (index, line) in form.lines.iter().enumerate() {
            let mut is_ended = false;
            let already_read = usize::from(index == 0 && block.forms.len() > 1);
            for item in &line[already_read..] {
                match *item {
                    Item::Word(ref word) => self.require(
                        &format!("read_word() == {}", literal(word.as_bytes())),
                        word,
                    ),
                    Item::Var { id, measures } => {
                        self.value(id, measures);
                        is_ended = self.format.vars[id].kind.takes_lines();
                        for id in measures.into_iter().chain([id]) {
                            if !form.late.contains(&id) {
                                self.check(id);
                            }
                        }
                    }
                }
            }
            if !is_ended {
                self.line("end_line();");
            }
        }
        for &id in &form.late {
            self.subject(id);
            self.check(id);
        }
        for rule in form.require.iter().map(|&rule| &block.require[rule]) {
            self.require(&self.cpp.condition(&rule.condition), &rule.source.text);
        }
    }

    fn value(&mut self, id: VarId, measures: Option<VarId>) {
        self.subject(id);
        let name = self.cpp.name(id);
        let unique_checks = self.unique_checks(id);
        if !unique_checks.is_empty() {
            self.line(format!("size_t from_{name} = record.size();"));
        }
        let length = if let Some(rows) = self.format.rows(id) {
            self.rows(id, rows);
            name
        } else {
            if let Some(value) = self.cpp.reading(id) {
                self.line(format!("{name} = {value};"));
            }
            format!("{name}.size()")
        };
        for check in unique_checks {
            self.require(&check.condition, &check.expected);
        }
        if let Some(measured) = measures {
            self.line(format!("{} = {length};", self.cpp.name(measured)));
        }
    }

    /// The checks of each `unique` that names the field `id`.
    fn unique_checks(&self, id: VarId) -> Vec<Check> {
        let var = &self.format.vars[id];
        let mut checks = Vec::new();
        let Some(parent) = var.parent else {
            return checks;
        };
        let Some(rows) = self.format.rows(parent) else {
            return checks;
        };
        let name = self.cpp.name(id);
        // The mark keeps a word apart from the number that it spells.
        let mark = if matches!(var.kind, Kind::String(_)) {
            "'\"' + "
        } else {
            ""
        };
        for (index, rule) in rows.unique.iter().enumerate() {
            if rule.slots.contains(&var.slot) {
                let seen = format!("unique{index}_{}", self.cpp.name(parent));
                checks.push(Check {
                    condition: format!("{seen}.insert({mark}record.substr(from_{name})).second"),
                    expected: rule.source.text.to_string(),
                });
            }
        }
        checks
    }

    fn check(&mut self, id: VarId) {
        for check in self.cpp.checks(id) {
            self.require(&check.condition, &check.expected);
        }
    }

    /// In C++ the variable of the rows is the counter of their loop.
    fn rows(&mut self, id: VarId, rows: &Rows) {
        // `allowed_forms` applies `only`.
        let Rows {
            count,
            block,
            totals,
            distinct,
            unique,
            only: _,
        } = rows;
        let name = self.cpp.name(id);
        self.line("{");
        self.depth += 1;
        for index in 0..totals.len() {
            self.line(format!("Num sum{index}_{name};"));
        }
        for index in 0..unique.len() {
            self.line(format!("std::set<std::string> unique{index}_{name};"));
        }
        let records = *distinct || !unique.is_empty();
        if records {
            self.line(format!("std::set<std::string> seen_{name};"));
            self.line("++recording;");
        }
        let condition = if count.measured {
            "at < text.size()".to_owned()
        } else {
            format!("{name} < {}", self.cpp.size(count))
        };
        self.open(format!("for ({name} = 0; {condition}; ++{name})"));
        if *distinct {
            self.line(format!("size_t start_{name} = record.size();"));
        }
        if let [form] = &block.forms[..] {
            self.row(id, rows, form);
        } else {
            self.line(format!("std::string tag_{name} = read_word();"));
            for (index, allowed) in rows.allowed_forms().into_iter().enumerate() {
                let form = &block.forms[allowed];
                let tag = literal(form.tag().unwrap_or_default().as_bytes());
                self.open(format!(
                    "{}if (tag_{name} == {tag})",
                    if index == 0 { "" } else { "else " }
                ));
                self.row(id, rows, form);
                self.close();
            }
            self.line("else require(false, \"a row of a form that is allowed\");");
        }
        if *distinct {
            self.require(
                &format!("seen_{name}.insert(record.substr(start_{name})).second"),
                "no row twice",
            );
        }
        self.close();
        if records {
            self.line("--recording;");
        }
        self.close();
    }

    fn row(&mut self, id: VarId, rows: &Rows, form: &Form) {
        self.form(&rows.block, form);
        for (index, total) in rows.totals.iter().enumerate() {
            if !total.counts_in(form, &rows.block) {
                continue;
            }
            let sum = format!("sum{index}_{}", self.cpp.name(id));
            self.line(format!("{sum} = {sum} + {};", self.cpp.expr(&total.of)));
            self.require(
                &format!("{sum} <= {}", self.cpp.expr(&total.most)),
                &total.source.text,
            );
        }
    }
}
