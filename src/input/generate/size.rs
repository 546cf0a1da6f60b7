//! Keeps a generated input within the limits on its size, and refuses one that is too large before
//! it takes the memory.

use crate::base::diagnostic::Diagnostic;
use crate::base::units::{self, GIB};
use crate::input::expr::ast::VarId;
use crate::input::spec::block::{Form, Item};
use crate::input::spec::model::Format;
use crate::input::spec::rows::Rows;
use crate::input::values::value::{Input, LARGEST_INPUT};

/// The most bytes that fixed words and line ends may take in one input.
const LARGEST_FIXED_TEXT: usize = GIB as usize;
/// An input is refused on its first row only if it is expected to exceed a limit this many times.
const CERTAIN_EXCESS: f64 = 100.0;
/// An input is refused after some rows when the odds that it fits are less than one in this.
const CERTAIN_ODDS: f64 = 1e12;

/// What a part of an input takes.
#[derive(Clone, Copy, Default)]
pub(super) struct Size {
    /// Numbers and characters.
    pub items: usize,
    /// The bytes of fixed words and line ends.
    pub fixed_text: usize,
}

/// Predicts the size of a table from its first rows.
pub(super) struct Forecast {
    /// The number of rows. It is 0 under a total, where the first rows say nothing of the others.
    count: usize,
    /// For each form, the bytes of fixed words beyond those that [`Size::of_rows`] has counted.
    extra_words: Vec<usize>,
    smallest_row: Size,
    rows_seen: i32,
}

impl Size {
    pub fn of_items(items: usize) -> Self {
        Self {
            items,
            fixed_text: 0,
        }
    }

    /// The least that `count` of these rows take, without the values inside their fields.
    pub fn of_rows(rows: &Rows, count: usize) -> Self {
        Self {
            items: count.saturating_mul(rows.block.vars.len().max(1)),
            fixed_text: count.saturating_mul(least_fixed_text(rows)),
        }
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            items: self.items.saturating_add(other.items),
            fixed_text: self.fixed_text.saturating_add(other.fixed_text),
        }
    }

    pub fn minus(self, other: Self) -> Self {
        Self {
            items: self.items - other.items,
            fixed_text: self.fixed_text - other.fixed_text,
        }
    }

    fn times(self, count: usize) -> Self {
        Self {
            items: self.items.saturating_mul(count),
            fixed_text: self.fixed_text.saturating_mul(count),
        }
    }

    /// The larger of its two parts, each as a multiple of its limit.
    fn excess(self) -> f64 {
        let items = self.items as f64 / LARGEST_INPUT as f64;
        items.max(self.fixed_text as f64 / LARGEST_FIXED_TEXT as f64)
    }

    /// Refuses an input of this size. `id` is the variable that is being made.
    pub fn check(self, format: &Format, id: VarId) -> Result<(), Diagnostic> {
        let (limit, help) = if self.items > LARGEST_INPUT {
            (
                format!("{LARGEST_INPUT} numbers and characters"),
                "bound the sizes together, as in `total: { n: 10^6 }` or `require: [n*m <= 10^6]`",
            )
        } else if self.fixed_text > LARGEST_FIXED_TEXT {
            let size = units::show_size(LARGEST_FIXED_TEXT as u64);
            (
                format!("{size} of fixed words"),
                "shorten the words in `lines` or `forms`, or allow fewer rows",
            )
        } else {
            return Ok(());
        };
        let var = &format.vars[id];
        let name = &var.name;
        let message = format!("with `{name}` an input can exceed the limit of {limit}");
        Err(var.node.error(message).help(help))
    }

    /// Refuses a part of which about `copies` will be made, if they would be far too large.
    pub fn check_copies(self, copies: usize, format: &Format, id: VarId) -> Result<(), Diagnostic> {
        let expected = self.times(copies);
        if expected.excess() > CERTAIN_EXCESS {
            expected.check(format, id)?;
        }
        Ok(())
    }
}

impl Forecast {
    pub fn new(rows: &Rows, count: usize) -> Self {
        let least = least_fixed_text(rows);
        let forms = rows.block.forms.iter();
        Self {
            count: if rows.totals.is_empty() { count } else { 0 },
            extra_words: forms
                .map(|form| fixed_text(form).saturating_sub(least))
                .collect(),
            smallest_row: Size {
                items: usize::MAX,
                fixed_text: usize::MAX,
            },
            rows_seen: 0,
        }
    }

    pub fn extra_words(&self, form: usize) -> Size {
        Size {
            items: 0,
            fixed_text: self.extra_words[form],
        }
    }

    /// Notes one more row. Returns the expected size of all rows once that is certainly too large.
    ///
    /// If the rows fit on average, at most one in `f` is `f` times larger than its share of the
    /// limit (Markov's inequality). So `r` such rows in succession have odds of one in `f^r`.
    pub fn add_row(&mut self, row: Size) -> Option<Size> {
        let smallest = &mut self.smallest_row;
        smallest.items = smallest.items.min(row.items);
        smallest.fixed_text = smallest.fixed_text.min(row.fixed_text);
        self.rows_seen += 1;
        let expected = smallest.times(self.count);
        let excess = expected.excess();
        (excess > 1.0 && excess.powi(self.rows_seen) > CERTAIN_ODDS).then_some(expected)
    }
}

/// The bytes of the fixed words and line ends in one row of this form.
fn fixed_text(form: &Form) -> usize {
    let mut bytes = form.lines.len();
    for item in form.lines.iter().flatten() {
        if let Item::Word(word) = item {
            bytes += word.len();
        } else if let Item::Separator(separator) = item {
            bytes += separator.text.len();
        }
    }
    bytes
}

fn least_fixed_text(rows: &Rows) -> usize {
    let forms = rows.allowed_forms().into_iter();
    let sizes = forms.map(|form| fixed_text(&rows.block.forms[form]));
    sizes.min().unwrap_or(0)
}

/// Refuses a finished input whose fixed words would take too much room when it is written.
pub(super) fn check_fixed_text(format: &Format, input: &Input) -> Result<(), Diagnostic> {
    let mut size = Size::default();
    let mut checked = Ok(());
    format.visit(input, &mut |id, value, _| {
        if let Some(rows) = format.rows(id)
            && checked.is_ok()
        {
            for (form, _) in value.table().rows() {
                size.fixed_text += fixed_text(&rows.block.forms[form]);
            }
            checked = size.check(format, id);
        }
    });
    checked
}
