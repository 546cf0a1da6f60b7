//! `results.xlsx`. Its cells have types, so `007` and `=1+1` stay the text that they are.

use rust_xlsxwriter::{Format, FormatBorder, Workbook, XlsxError};

use super::table::{Cell, Table};
use crate::base::printable;

/// In bytes; a cell holds at most 32,767 characters.
const LONGEST_TEXT: usize = 30_000;
const WIDEST_COLUMN_PIXELS: u32 = 420;

pub(super) fn render(sheets: &[(&str, &Table)]) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    let heading = Format::new()
        .set_bold()
        .set_background_color(0xE8ECF4)
        .set_border_bottom(FormatBorder::Thin);
    for (name, table) in sheets {
        let sheet = workbook.add_worksheet().set_name(*name)?;
        sheet.write_row_with_format(0, 0, &table.header, &heading)?;
        for (row, cells) in (1..).zip(&table.rows) {
            for (column, cell) in (0..).zip(cells) {
                match cell {
                    Cell::Text(text) => sheet.write_string(
                        row,
                        column,
                        printable::head(text.as_bytes(), LONGEST_TEXT),
                    )?,
                    Cell::Number(number) => sheet.write_number(row, column, *number)?,
                };
            }
        }
        sheet.set_freeze_panes(1, 2)?.autofilter(
            0,
            0,
            table.rows.len() as u32,
            table.header.len() as u16 - 1,
        )?;
        sheet.set_autofit_max_width(WIDEST_COLUMN_PIXELS).autofit();
    }
    workbook.save_to_buffer()
}
