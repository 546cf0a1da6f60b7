//! The first sheet of an Excel workbook. Its cells are changed in the file's own XML, so that the
//! formats, the formulas and the other sheets stay as they are.

use std::error::Error;
use std::io::{Cursor, Read, Write};
use std::ops::Range;

use calamine::{Reader, Xlsx};
use roxmltree::{Document, Node};
use rust_xlsxwriter::utility::{column_name_to_number, column_number_to_name};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::edit::{Edit, replaced};
use crate::base::units::MIB;

const MOST_XML_BYTES: u64 = 256 * MIB;
const MOST_ROWS: u32 = 200_000;
const MOST_COLUMNS: u32 = 2000;

type Outcome<T> = Result<T, Box<dyn Error>>;

pub(super) fn read_rows(bytes: &[u8]) -> Outcome<Vec<Vec<String>>> {
    if ZipArchive::new(Cursor::new(bytes))?.decompressed_size() > Some(MOST_XML_BYTES.into()) {
        return Err("it holds more than 256MiB, which is the limit".into());
    }
    let mut workbook = Xlsx::new(Cursor::new(bytes))?;
    let name = workbook
        .sheet_names()
        .first()
        .cloned()
        .ok_or("it has no sheet")?;
    let mut cells = workbook.worksheet_cells_reader(&name)?;
    let mut rows: Vec<Vec<String>> = Vec::new();
    while let Some(cell) = cells.next_cell()? {
        let text = calamine::Data::from(cell.get_value().clone()).to_string();
        let (row, column) = cell.get_position();
        if text.is_empty() {
            continue;
        }
        if row >= MOST_ROWS || column >= MOST_COLUMNS {
            return Err(format!("the limit is {MOST_ROWS} rows and {MOST_COLUMNS} columns").into());
        }
        let (row, column) = (row as usize, column as usize);
        rows.resize(rows.len().max(row + 1), Vec::new());
        let cells = &mut rows[row];
        cells.resize(cells.len().max(column + 1), String::new());
        cells[column] = text;
    }
    Ok(rows)
}

/// The workbook with `edits`, of which each row has at most one.
pub(super) fn edited(bytes: &[u8], edits: &[Edit]) -> Outcome<Vec<u8>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    let sheet_name = first_sheet(&mut archive)?;
    let xml = read_entry(&mut archive, &sheet_name)?;
    let document = Document::parse(&xml)?;
    let rows = numbered(
        document
            .descendants()
            .filter(|node| node.tag_name().name() == "row"),
        |name| name.parse().ok(),
    );
    let mut changes = Vec::new();
    for edit in edits {
        let index = rows.binary_search_by_key(&(edit.row + 1), |(number, _)| *number);
        changes.push(change(
            &xml,
            rows[index.or(Err("its rows are out of order"))?].1,
            edit,
        ));
    }
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    let xml = replaced(&xml, changes);
    for index in 0..archive.len() {
        if archive.index_for_name(&sheet_name) == Some(index) {
            writer.start_file(&sheet_name, SimpleFileOptions::default())?;
            writer.write_all(xml.as_bytes())?;
        } else {
            writer.raw_copy_file(archive.by_index_raw(index)?)?;
        }
    }
    Ok(writer.finish()?.into_inner())
}

fn read_entry(archive: &mut ZipArchive<Cursor<&[u8]>>, name: &str) -> Outcome<String> {
    let mut text = String::new();
    archive
        .by_name(name)?
        .take(MOST_XML_BYTES)
        .read_to_string(&mut text)?;
    Ok(text)
}

/// The name of the entry that holds the first sheet.
fn first_sheet(archive: &mut ZipArchive<Cursor<&[u8]>>) -> Outcome<String> {
    let workbook = read_entry(archive, "xl/workbook.xml")?;
    let workbook = Document::parse(&workbook)?;
    let sheet = workbook
        .descendants()
        .find(|node| node.tag_name().name() == "sheet");
    let id = sheet.and_then(|sheet| {
        sheet
            .attributes()
            .find(|attribute| attribute.name() == "id")
    });
    let links = read_entry(archive, "xl/_rels/workbook.xml.rels")?;
    let links = Document::parse(&links)?;
    let link = links
        .descendants()
        .find(|node| id.is_some_and(|id| node.attribute("Id") == Some(id.value())));
    let target = link
        .and_then(|link| link.attribute("Target"))
        .ok_or("it has no sheet")?;
    Ok(target
        .strip_prefix('/')
        .map_or(format!("xl/{target}"), str::to_owned))
}

/// Rows or cells with their numbers from 1. One without the attribute `r` follows the one before.
fn numbered<'a, 'x>(
    nodes: impl Iterator<Item = Node<'a, 'x>>,
    number_of: fn(&str) -> Option<usize>,
) -> Vec<(usize, Node<'a, 'x>)> {
    let mut all: Vec<(usize, Node<'a, 'x>)> = Vec::new();
    for node in nodes {
        let next = all.last().map_or(1, |(number, _)| number + 1);
        all.push((
            node.attribute("r").and_then(number_of).unwrap_or(next),
            node,
        ));
    }
    all
}

fn column_of(cell: &str) -> Option<usize> {
    let letters = cell.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_valid =
        (1..=3).contains(&letters.len()) && letters.bytes().all(|byte| byte.is_ascii_uppercase());
    is_valid.then(|| usize::from(column_name_to_number(letters)) + 1)
}

/// The span of the XML that the edited cell takes, and the cell's new XML.
fn change(xml: &str, row: Node<'_, '_>, edit: &Edit) -> (Range<usize>, String) {
    let cells = numbered(row.children().filter(Node::is_element), column_of);
    let earlier = cells.iter().rfind(|(number, _)| *number <= edit.column + 1);
    let (span, style) = match earlier {
        Some((number, cell)) if *number == edit.column + 1 => (cell.range(), cell.attribute("s")),
        Some((_, cell)) => (cell.range().end..cell.range().end, None),
        None => {
            let start = cells
                .first()
                .map_or(row.range().end, |(_, cell)| cell.range().start);
            (start..start, None)
        }
    };
    // Some programs write every tag with a prefix, as in `<x:row>`.
    let tag = xml[row.range()][1..]
        .split([' ', '>'])
        .next()
        .unwrap_or_default();
    let x = tag.trim_end_matches("row");
    let place = format!(
        "r=\"{}{}\"",
        column_number_to_name(edit.column as u16),
        edit.row + 1
    );
    let style = style
        .map(|style| format!(" s=\"{style}\""))
        .unwrap_or_default();
    let cell = match edit.number {
        Some(number) => format!("<{x}c {place}{style}><{x}v>{number}</{x}v></{x}c>"),
        None => {
            let text = edit.text.replace('&', "&amp;").replace('<', "&lt;");
            format!(
                "<{x}c {place}{style} t=\"inlineStr\"><{x}is><{x}t>{text}</{x}t></{x}is></{x}c>"
            )
        }
    };
    (span, cell)
}
