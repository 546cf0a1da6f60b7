//! `results.xlsx`. Its cells have types, so text such as `007` or `=1+1` stays text.

use rust_xlsxwriter::{Format, FormatBorder, Workbook, Worksheet, XlsxError};

use super::table::{Cell, Table};
use crate::base::printable;

/// A cell holds at most 32,767 characters.
const MAX_TEXT_BYTES: usize = 30_000;
const MAX_COLUMN_PIXELS: u32 = 420;

pub(super) fn render(sheets: &[(&str, &Table)]) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    for (name, table) in sheets {
        let sheet = workbook.add_worksheet().set_name(*name)?;
        write_table(sheet, table)?;
    }
    workbook.save_to_buffer()
}

fn write_table(sheet: &mut Worksheet, table: &Table) -> Result<(), XlsxError> {
    let header_format = Format::new()
        .set_bold()
        .set_background_color(0xE8ECF4)
        .set_border_bottom(FormatBorder::Thin);
    sheet.write_row_with_format(0, 0, &table.header, &header_format)?;
    for (row, cells) in (1..).zip(&table.rows) {
        for (column, cell) in (0..).zip(cells) {
            match cell {
                Cell::Text(text) => {
                    let text = printable::head(text.as_bytes(), MAX_TEXT_BYTES);
                    sheet.write_string(row, column, text)?
                }
                Cell::Number(number) => sheet.write_number(row, column, *number)?,
            };
        }
    }
    // The header and the first two columns stay in view.
    sheet.set_freeze_panes(1, 2)?;
    let last_row = table.rows.len() as u32;
    let last_column = table.header.len() as u16 - 1;
    sheet.autofilter(0, 0, last_row, last_column)?;
    sheet.set_autofit_max_width(MAX_COLUMN_PIXELS).autofit();
    Ok(())
}
