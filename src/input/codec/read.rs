//! Reads an input file, checking each value as soon as what it depends on is known.

use super::tally::{Repeats, Tally};
use super::{check, elements};
use crate::base::diagnostic::Diagnostic;
use crate::base::text;
use crate::input::expr::ast::VarId;
use crate::input::spec::block::{Block, Form, Item, Requirement, Separator};
use crate::input::spec::kind::Class;
use crate::input::spec::model::Format;
use crate::input::spec::rows::Rows;
use crate::input::values::cursor::{Cursor, Found, Reading};
use crate::input::values::fault::Fault;
use crate::input::values::value::{Env, Input, LARGEST_INPUT, Table, Value};

struct Reader<'a> {
    format: &'a Format,
    cursor: Cursor<'a>,
    env: Env,
    /// Where each variable's latest value starts.
    starts: Vec<usize>,
    /// Where each case starts, if that is asked for.
    case_starts: Option<Vec<usize>>,
}

/// `file` is what messages call `text`.
pub(crate) fn read(
    format: &Format,
    text: &[u8],
    file: &str,
    reading: Reading,
) -> Result<Input, Diagnostic> {
    let text = if reading == Reading::Lenient {
        text::normalise(text)
    } else {
        text.into()
    };
    if text.starts_with("\u{feff}".as_bytes()) {
        let mark = Diagnostic::new("the file starts with a byte order mark").at(file, &text, 0, 3);
        return Err(mark.help("save it as UTF-8 without BOM"));
    }
    Reader::new(format, Cursor::new(&text, file, reading)).input()
}

/// It is empty if the format has no cases, or `text` does not fit it.
pub(crate) fn case_starts(format: &Format, text: &[u8]) -> Vec<usize> {
    let mut reader = Reader::new(format, Cursor::new(text, "", Reading::Lenient));
    reader.case_starts = Some(Vec::new());
    reader
        .input()
        .ok()
        .and(reader.case_starts)
        .unwrap_or_default()
}

impl<'a> Reader<'a> {
    fn new(format: &'a Format, cursor: Cursor<'a>) -> Self {
        Self {
            format,
            cursor,
            env: format.new_env(),
            starts: vec![0; format.vars.len()],
            case_starts: None,
        }
    }

    fn input(&mut self) -> Result<Input, Diagnostic> {
        let root = &self.format.root;
        let mut values = vec![Value::Absent; root.vars.len()];
        self.block(root, 0, &mut values)?;
        self.cursor.end_file()?;
        Ok(Input { values })
    }

    /// With several forms, the first word has been read already.
    fn block(
        &mut self,
        block: &'a Block,
        form: usize,
        values: &mut [Value],
    ) -> Result<(), Diagnostic> {
        let format = self.format;
        let start = self.cursor.position();
        let form = &block.forms[form];
        let mut words_read = usize::from(block.forms.len() > 1);
        for line in &form.lines {
            let mut is_ended = false;
            for index in words_read..line.len() {
                match line[index] {
                    Item::Word(ref word) => self.fixed_word(word)?,
                    Item::Separator(Separator {
                        ref text,
                        joins_previous,
                        joins_next,
                    }) => self.cursor.separator(text, joins_previous, joins_next)?,
                    Item::Var { id, measures } => {
                        self.cursor.stop = Item::stop_after(line, index);
                        self.variable(id, measures, &form.late, values)?;
                        is_ended = format.vars[id].kind.takes_lines();
                    }
                }
            }
            words_read = 0;
            if !is_ended && !block.shares_line {
                self.cursor.end_line()?;
            }
        }
        for &id in &form.late {
            self.check(id, values)?;
        }
        for &rule in &form.require {
            self.check_requirement(&block.require[rule], start)?;
        }
        for rule in &form.element_rules {
            elements::check_elements(format, rule, values, &self.env)
                .map_err(|(id, fault)| self.cursor.locate("", self.starts[id], fault))?;
        }
        for rule in &form.differences {
            let later = self.starts[rule.vars[0]].max(self.starts[rule.vars[1]]);
            check::check_difference(format, rule, values)
                .map_err(|fault| self.cursor.locate("", later, fault))?;
        }
        Ok(())
    }

    /// Reads `id`, and works out the integers that the input does not write.
    fn variable(
        &mut self,
        id: VarId,
        measures: Option<VarId>,
        late: &[VarId],
        values: &mut [Value],
    ) -> Result<(), Diagnostic> {
        let format = self.format;
        let var = &format.vars[id];
        values[var.slot] = self.value(id, measures)?;
        if let Some(length) = measures {
            let measured = values[var.slot].length() as i64;
            values[format.vars[length].slot] = Value::Int(measured);
            self.starts[length] = self.starts[id];
            self.accept(length, late, values)?;
        }
        self.accept(id, late, values)?;
        for &summary in &var.summaries {
            values[format.vars[summary].slot] = Value::Int(format.summarise(summary, values));
            self.starts[summary] = self.starts[id];
            self.accept(summary, late, values)?;
        }
        Ok(())
    }

    /// A refusal points at the last of the rule's variables, or else at the start of the block.
    fn check_requirement(&self, rule: &Requirement, block_start: usize) -> Result<(), Diagnostic> {
        check::check_requirement(self.format, rule, &self.env).map_err(|fault| {
            let starts = rule.condition.vars().into_iter().map(|id| self.starts[id]);
            self.cursor
                .locate("", starts.max().unwrap_or(block_start), fault)
        })
    }

    fn fixed_word(&mut self, word: &str) -> Result<(), Diagnostic> {
        self.cursor.subject = "";
        let found = self.cursor.word(format_args!("`{word}`"))?;
        if found == word.as_bytes() {
            Ok(())
        } else {
            Err(self.cursor.unexpected_word(&format!("`{word}`")))
        }
    }

    /// Records the value of `id`, and checks it unless that must wait for the end of the block.
    fn accept(&mut self, id: VarId, late: &[VarId], values: &[Value]) -> Result<(), Diagnostic> {
        self.env.set(id, &values[self.format.vars[id].slot]);
        if late.contains(&id) {
            Ok(())
        } else {
            self.check(id, values)
        }
    }

    fn check(&self, id: VarId, values: &[Value]) -> Result<(), Diagnostic> {
        let var = &self.format.vars[id];
        let checked = check::check_value(self.format, var, &values[var.slot], &self.env);
        checked.map_err(|fault| self.cursor.locate(&var.name, self.starts[id], fault))
    }

    fn value(&mut self, id: VarId, measures: Option<VarId>) -> Result<Value, Diagnostic> {
        let var = &self.format.vars[id];
        self.cursor.subject = &var.name;
        self.starts[id] = self.cursor.position();
        if self.cursor.is_lenient()
            && let Some(length) = measures
            && let Some(range) = self.format.vars[length].kind.range()
            && !range.interval(&self.env.numbers).contains(0)
        {
            self.cursor.skip_blank_lines();
        }
        match var.kind.class() {
            Class::Integer(_) => self.cursor.integer().map(Value::Int),
            Class::Rows(rows) => Ok(Value::Rows(Box::new(self.rows(&var.name, rows)?))),
            Class::Leaf(domain) => domain.read(&mut self.cursor, &self.env),
        }
    }

    fn rows(&mut self, name: &'a str, rows: &'a Rows) -> Result<Table, Diagnostic> {
        let measured = rows.count.measured;
        let count = if measured {
            LARGEST_INPUT
        } else {
            let count = rows.count.get(&self.env.numbers);
            count.map_err(|fault| self.cursor.here(fault))?
        };
        let first = self.cursor.position();
        let mut table = Table::new(rows.block.vars.len());
        let mut tally = Tally::new(rows);
        let mut repeats = Repeats::new(rows);
        for done in 0..count {
            let is_list = rows.list.is_some();
            let is_at_end = if is_list {
                self.cursor.at_line_end()
            } else {
                measured && self.cursor.at_file_end()
            };
            if is_at_end && measured {
                break;
            }
            if is_at_end && done > 0 {
                let complaint = format!("has only {done} of its {count} elements");
                return Err(self
                    .cursor
                    .locate(name, first, Fault::at(done - 1, complaint)));
            }
            if is_list {
                self.cursor.skip_blank_lines();
            }
            let start = self.cursor.position();
            if let Some(starts) = &mut self.case_starts
                && self
                    .format
                    .cases
                    .is_some_and(|cases| self.format.vars[cases].name == name)
            {
                starts.push(start);
            }
            let form = if rows.block.forms.len() > 1 {
                self.form(name, &rows.block)?
            } else {
                0
            };
            let row = table.push(form);
            if let Err(refusal) = self.block(&rows.block, form, row) {
                let is_missing = self.cursor.mismatch() == Some(Found::EndOfFile)
                    && self.cursor.position() == start;
                if is_missing && !measured && refusal.help.is_none() {
                    return Err(
                        refusal.help(format!("`{name}` needs {count} rows, and has {done}"))
                    );
                }
                return Err(refusal);
            }
            let added = tally
                .add(form, &self.env)
                .and_then(|()| repeats.add(form, row));
            added.map_err(|fault| self.cursor.locate(name, start, fault))?;
            elements::check_row(self.format, rows, &table, done, &self.env)
                .map_err(|fault| self.cursor.locate("", start, fault))?;
        }
        Ok(table)
    }

    /// Reads the first word of a row, and returns the index of the form that it starts.
    fn form(&mut self, name: &'a str, block: &Block) -> Result<usize, Diagnostic> {
        self.cursor.subject = name;
        let word = self.cursor.word("a row")?;
        for (index, form) in block.forms.iter().enumerate() {
            if form.tag().map(str::as_bytes) == Some(word) {
                return Ok(index);
            }
        }
        let tags: Vec<_> = block.forms.iter().filter_map(Form::tag).collect();
        let expected = format!("a row of `{name}` to start with `{}`", tags.join("` or `"));
        Err(self.cursor.unexpected_word(&expected))
    }
}
