//! `results.csv`, as Excel reads it.

use std::io;

use super::table::{Cell, Table};

const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

pub(super) fn render(table: &Table) -> io::Result<Vec<u8>> {
    // Without the BOM, Excel reads the file in the machine's legacy code page.
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::from("\u{FEFF}"));
    writer.write_record(table.header.iter().map(|text| escape_formula(text)))?;
    for row in &table.rows {
        writer.write_record(row.iter().map(field))?;
    }
    writer.into_inner().map_err(|error| error.into_error())
}

fn field(cell: &Cell) -> String {
    match cell {
        Cell::Text(text) => escape_formula(text),
        Cell::Number(number) => number.to_string(),
    }
}

/// Puts an apostrophe before text that a spreadsheet would run as a formula.
fn escape_formula(text: &str) -> String {
    if text.trim_start().starts_with(FORMULA_STARTS) {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_stay_text_and_numbers_stay_numbers() {
        let row = vec![
            Cell::Text(" =1+1".into()),
            Cell::Text("张,\"三\"".into()),
            Cell::Number(12.5),
        ];
        let table = Table {
            header: ["@a", "b", "c"].map(String::from).into(),
            rows: vec![row],
        };
        assert_eq!(
            render(&table).unwrap(),
            "\u{FEFF}'@a,b,c\r\n' =1+1,\"张,\"\"三\"\"\",12.5\r\n".as_bytes()
        );
    }
}
