//! `results.csv`, as Excel reads it.

use std::io;

use super::table::{Cell, Table};

pub(super) fn render(table: &Table) -> io::Result<Vec<u8>> {
    // Without the BOM, Excel reads the file in the machine's old code page.
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::from("\u{FEFF}"));
    writer.write_record(table.header.iter().map(|text| inert(text)))?;
    for row in &table.rows {
        writer.write_record(row.iter().map(|cell| match cell {
            Cell::Text(text) => inert(text),
            Cell::Number(number) => number.to_string(),
        }))?;
    }
    writer.into_inner().map_err(|error| error.into_error())
}

/// Puts an apostrophe before what a spreadsheet would take for a formula.
fn inert(text: &str) -> String {
    let is_formula = text
        .trim_start()
        .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    format!("{}{text}", if is_formula { "'" } else { "" })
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
