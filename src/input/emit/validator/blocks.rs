//! The C++ that reads an input's lines and rows in order.

use super::checks::Check;
use super::translator::{Translator, literal};
use crate::input::expr::ast::VarId;
use crate::input::spec::block::{Block, Form, Item, Separator};
use crate::input::spec::kind::Kind;
use crate::input::spec::list;
use crate::input::spec::model::Format;
use crate::input::spec::rows::Rows;
use crate::input::spec::summary::Statistic;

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
            for position in already_read..line.len() {
                match line[position] {
                    Item::Word(ref word) => self.require(
                        &format!("read_word() == {}", literal(word.as_bytes())),
                        word,
                    ),
                    Item::Separator(ref separator) => self.separator(separator),
                    Item::Var { id, measures } => {
                        if let Some(stop) = Item::stop_after(line, position) {
                            self.line(format!("stop_at = {stop};"));
                        }
                        self.value(id, measures);
                        let var = &self.format.vars[id];
                        is_ended = var.kind.takes_lines();
                        for id in measures
                            .into_iter()
                            .chain([id])
                            .chain(var.summaries.clone())
                        {
                            if !form.late.contains(&id) {
                                self.check(id);
                            }
                        }
                    }
                }
            }
            if !is_ended && !block.shares_line {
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
        for rule in &form.element_rules {
            self.line(self.cpp.element_loop(rule));
        }
        for rule in &form.differences {
            let [first, second] = rule.vars.map(|id| self.cpp.name(id));
            self.require(&format!("{first} != {second}"), &rule.source.text);
        }
    }

    fn separator(&mut self, separator: &Separator) {
        let Separator {
            text,
            joins_previous,
            joins_next,
        } = separator;
        let text = literal(text.as_bytes());
        self.line(format!(
            "read_separator({text}, {joins_previous}, {joins_next});"
        ));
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
        for statistic in Statistic::ALL {
            if let Some(summary) = self.format.summary(id, statistic) {
                let function = statistic.name();
                let array = self.cpp.name(id);
                self.line(format!(
                    "{} = {function}_of({array});",
                    self.cpp.name(summary)
                ));
            }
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
        let mark = if matches!(var.kind, Kind::String(_) | Kind::Word(_)) {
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
        // The weights allow and forbid nothing. Other methods apply the other options left out
        // here.
        let Rows {
            count,
            block,
            totals,
            distinct,
            unique,
            keys: _,
            includes: _,
            only: _,
            weights: _,
            list,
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
        self.declare_sets(id, rows);
        let records = *distinct || !unique.is_empty();
        if records {
            self.line(format!("std::set<std::string> seen_{name};"));
            self.line("++recording;");
        }
        for field in self.remembered(rows) {
            self.line(format!("Ints {};", self.cpp.sequence(field)));
        }
        if rows.is_sorted() {
            let element = self.cpp.name(list::element(self.format, id));
            self.line(format!("auto last_{element} = {element};"));
        }
        let condition = if count.measured && list.is_some() {
            "!at_line_end()".to_owned()
        } else if count.measured {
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
        self.check_included(id, rows);
        if records {
            self.line("--recording;");
        }
        self.close();
    }

    /// The sets for the fields of `distinct`, and for the forms that have occurred.
    fn declare_sets(&mut self, id: VarId, rows: &Rows) {
        let name = self.cpp.name(id);
        for index in 0..rows.keys.len() {
            self.line(format!("std::set<Ints> key{index}_{name};"));
        }
        if !rows.includes.is_empty() {
            self.line(format!("std::set<std::string> tags_{name};"));
        }
    }

    /// Adds the row that has just been read to those sets.
    fn add_to_sets(&mut self, id: VarId, rows: &Rows, form: &Form) {
        let name = self.cpp.name(id);
        for (index, key) in rows.keys.iter().enumerate() {
            let fields = key.slots.iter().map(|&slot| rows.block.vars[slot]);
            if form.has_all(fields.clone()) {
                let fields: Vec<_> = fields.map(|field| self.cpp.name(field)).collect();
                let fields = fields.join(", ");
                self.require(
                    &format!("key{index}_{name}.insert(Ints{{{fields}}}).second"),
                    &key.source.text,
                );
            }
        }
        if !rows.includes.is_empty() {
            self.line(format!("tags_{name}.insert(tag_{name});"));
        }
    }

    fn check_included(&mut self, id: VarId, rows: &Rows) {
        let name = self.cpp.name(id);
        for &form in &rows.includes {
            let tag = rows.block.forms[form].tag().unwrap_or_default();
            let condition = format!("tags_{name}.count({})", literal(tag.as_bytes()));
            self.require(&condition, &format!("a row of the form `{tag}`"));
        }
    }

    /// The fields whose values in earlier rows a condition may need.
    fn remembered(&self, rows: &Rows) -> Vec<VarId> {
        let mut fields = rows.block.vars.clone();
        fields.retain(|&field| self.format.is_integer(field) && self.format.is_indexed(field));
        fields
    }

    /// Checks the row that has just been read against the earlier ones.
    fn compare_rows(&mut self, id: VarId, rows: &Rows, form: &Form) {
        let counter = self.cpp.name(id);
        for field in self.remembered(rows) {
            let all = self.cpp.sequence(field);
            self.line(format!("{all}.push_back({});", self.cpp.name(field)));
        }
        for rule in &rows.block.row_rules {
            if form.has_all(rule.sequences()) {
                self.line(self.cpp.row_check(rule, &counter));
            }
        }
        if rows.is_sorted() {
            let element = self.cpp.name(list::element(self.format, id));
            let condition = format!("{counter} == 0 || last_{element} <= {element}");
            self.require(&condition, "sorted elements");
            self.line(format!("last_{element} = {element};"));
        }
    }

    fn row(&mut self, id: VarId, rows: &Rows, form: &Form) {
        self.form(&rows.block, form);
        self.compare_rows(id, rows, form);
        self.add_to_sets(id, rows, form);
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
