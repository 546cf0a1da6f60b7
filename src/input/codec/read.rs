//! Reads an input file, checking each value as soon as what it depends on is known.

use super::check;
use super::tally::{Repeats, Tally};
use crate::base::diagnostic::Diagnostic;
use crate::base::text;
use crate::input::expr::ast::VarId;
use crate::input::spec::block::{Block, Item};
use crate::input::spec::kind::Class;
use crate::input::spec::model::Format;
use crate::input::spec::rows::Rows;
use crate::input::values::cursor::{Cursor, Reading};
use crate::input::values::value::{Env, Input, LARGEST_INPUT, Table, Value};

struct Reader<'a> {
    format: &'a Format,
    cursor: Cursor<'a>,
    env: Env,
    /// Where each variable's latest value starts.
    starts: Vec<usize>,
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
    let cursor = Cursor::new(&text, file, reading);
    let mut reader = Reader {
        format,
        cursor,
        env: format.new_env(),
        starts: vec![0; format.vars.len()],
    };
    let mut values = vec![Value::Absent; format.root.vars.len()];
    reader.block(&format.root, 0, &mut values)?;
    reader.cursor.end_file()?;
    Ok(Input { values })
}

impl<'a> Reader<'a> {
    /// With several forms, the first word has been read already.
    fn block(
        &mut self,
        block: &'a Block,
        form: usize,
        values: &mut [Value],
    ) -> Result<(), Diagnostic> {
        let (format, start) = (self.format, self.cursor.position());
        let mut skipped = usize::from(block.forms.len() > 1);
        let form = &block.forms[form];
        for line in &form.lines {
            let mut ended = false;
            for item in &line[std::mem::take(&mut skipped)..] {
                match *item {
                    Item::Word(ref word) => self.fixed_word(word)?,
                    Item::Var { id, measures } => {
                        let var = &format.vars[id];
                        values[var.slot] = self.value(id, measures)?;
                        ended = var.kind.takes_lines();
                        if let Some(length) = measures {
                            values[format.vars[length].slot] =
                                Value::Int(values[var.slot].length() as i64);
                            self.starts[length] = self.starts[id];
                            self.accept(length, &form.late, values)?;
                        }
                        self.accept(id, &form.late, values)?;
                    }
                }
            }
            if !ended {
                self.cursor.end_line()?;
            }
        }
        form.late
            .iter()
            .try_for_each(|&id| self.check(id, values))?;
        for &rule in &form.require {
            check::check_requirement(format, &block.require[rule], &self.env).map_err(|fault| {
                let named = block.require[rule]
                    .condition
                    .vars()
                    .into_iter()
                    .map(|id| self.starts[id]);
                self.cursor.blame("", named.max().unwrap_or(start), fault)
            })?;
        }
        Ok(())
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
        checked.map_err(|fault| self.cursor.blame(&var.name, self.starts[id], fault))
    }

    fn value(&mut self, id: VarId, measures: Option<VarId>) -> Result<Value, Diagnostic> {
        let var = &self.format.vars[id];
        self.cursor.subject = &var.name;
        self.starts[id] = self.cursor.position();
        let length = measures.and_then(|length| self.format.vars[length].kind.range());
        if self.cursor.is_lenient()
            && length.is_some_and(|range| !range.interval(&self.env.numbers).contains(0))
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
            rows.count
                .get(&self.env.numbers)
                .map_err(|it| self.cursor.here(it))?
        };
        let mut table = Table::new(rows.block.vars.len());
        let (mut tally, mut repeats) = (Tally::new(rows), Repeats::new(rows));
        while table.count() < count && !(measured && self.cursor.at_file_end()) {
            let start = self.cursor.position();

            let form = if rows.block.forms.len() > 1 {
                self.form(name, &rows.block)?
            } else {
                0
            };
            let (done, row) = (table.count(), table.push(form));
            self.block(&rows.block, form, row)
                .map_err(|refusal| match refusal.help {
                    None if !measured
                        && refusal.message.ends_with("the end of the file")
                        && self.cursor.position() == start =>
                    {
                        refusal.help(format!("`{name}` needs {count} rows, and has {done}"))
                    }
                    _ => refusal,
                })?;
            tally
                .add(form, &self.env)
                .and_then(|()| repeats.add(form, row))
                .map_err(|fault| self.cursor.blame(name, start, fault))?;
        }
        Ok(table)
    }

    fn form(&mut self, name: &'a str, block: &Block) -> Result<usize, Diagnostic> {
        self.cursor.subject = name;
        let word = self.cursor.word("a row")?;
        block
            .forms
            .iter()
            .position(|form| form.tag().map(str::as_bytes) == Some(word))
            .ok_or_else(|| {
                let tags: Vec<_> = block.forms.iter().filter_map(|form| form.tag()).collect();
                self.cursor.unexpected_word(&format!(
                    "a row of `{name}` to start with `{}`",
                    tags.join("` or `")
                ))
            })
    }
}
