//! Gives a name and a type to each part of a layout.

use super::column::{self, Column, Known};
use super::layout::{self, Block, Record, Row, Size};
use super::scope::{Names, Scope};
use super::structures;
use crate::yaml;

/// An order between two fields must hold this often before it is believed.
const ROWS_FOR_ORDER: usize = 3;

/// The fields or the elements of one row, with the index of its record.
type Words<'a> = (usize, &'a [&'a str]);

pub(super) struct Typing<'a> {
    records: &'a [Record<'a>],
    names: Names,
    /// The indices of the scalars that are sizes.
    sizes: Vec<usize>,
    scalar_names: Vec<String>,
    pub known: Vec<Known>,
    pub top: Scope,
    /// Whether an array or a string has come, which later pairs of numbers may point into.
    has_sequence: bool,
}

impl<'a> Typing<'a> {
    /// `top.lines` gets one line for each of the `blocks`.
    pub fn new(blocks: &[Block], records: &'a [Record<'a>], names: Names) -> Self {
        let mut typing = Self {
            records,
            names,
            sizes: blocks
                .iter()
                .flat_map(|block| block.sizes())
                .flat_map(Size::scalars)
                .collect(),
            scalar_names: Vec::new(),
            known: Vec::new(),
            top: Scope::default(),
            has_sequence: false,
        };
        typing.add_string_lengths(blocks);
        for (index, &block) in blocks.iter().enumerate() {
            match block {
                Block::Line(row) => typing.add_line(index, row),
                Block::Rows(count, row) => typing.add_rows(index, count, row),
            }
        }
        typing
    }

    /// A scalar that gives the length of later strings is a size too.
    fn add_string_lengths(&mut self, blocks: &[Block]) {
        let mut earlier = Vec::new();
        let mut indices = Vec::new();
        let mut scalar = 0;
        for (index, &block) in blocks.iter().enumerate() {
            let (Block::Line(row) | Block::Rows(_, row)) = block;
            let (fields, _) = self.split(index, row);
            for words in (0..row.field_count()).map(|field| column_at(&fields, field)) {
                if let Some(length) = words.stated_length(&earlier)
                    && (words.integers().is_none() || words.is_digit_string(&earlier))
                {
                    let position = earlier
                        .iter()
                        .position(|known: &Known| std::ptr::eq(known, length));
                    self.sizes
                        .extend(position.map(|position| indices[position]));
                }
                if matches!(block, Block::Line(_)) {
                    if let Some(values) = words.integers() {
                        earlier.push(Known {
                            name: String::new(),
                            values,
                            is_size: self.sizes.contains(&scalar),
                        });
                        indices.push(scalar);
                    }
                    scalar += 1;
                }
            }
        }
    }

    /// The fields and the arrays of all rows of the block at `index`.
    fn split(&self, index: usize, row: Row) -> (Vec<Words<'a>>, Vec<Words<'a>>) {
        let mut rows = Vec::new();
        for (number, record) in self.records.iter().enumerate() {
            let own = row.split(record.blocks[index]).into_iter();
            rows.extend(own.map(|(fields, array)| ((number, fields), (number, array))));
        }
        rows.into_iter().unzip()
    }

    /// `lengths` are those in the samples, for a size that the input does not state.
    fn size_text(&self, size: Size, lengths: impl Iterator<Item = usize>) -> String {
        let name = |index: usize| &self.scalar_names[index];
        match size {
            Size::Scalar(index) => name(index).clone(),
            Size::OneLess(index) => format!("{}-1", name(index)),
            Size::OneMore(index) => format!("{}+1", name(index)),
            Size::Double(index) => format!("2*{}", name(index)),
            Size::PowerOfTwo(index) => format!("2^{}", name(index)),
            Size::Product(first, second) => format!("{}*{}", name(first), name(second)),
            Size::Fixed(count) => count.to_string(),
            Size::Unstated => {
                column::size_range(&lengths.map(|length| length as i64).collect::<Vec<_>>())
            }
        }
    }

    fn add_line(&mut self, index: usize, row: Row) {
        let (fields, arrays) = self.split(index, row);
        let first_scalar = self.scalar_names.len();
        let length = match row {
            Row::Array(size) => Some(size),
            Row::FieldsAndArray(count) => Some(Size::Scalar(first_scalar + count - 1)),
            _ => None,
        };
        self.sizes
            .extend(length.into_iter().flat_map(Size::scalars));
        let mut line = Vec::new();
        for field in 0..row.field_count() {
            line.push(self.add_scalar(&column_at(&fields, field)));
        }
        let is_free = |field: usize| !self.sizes.contains(&(first_scalar + field));
        self.top.require.extend(orders(&fields, &line, is_free));
        if let Some(size) = length {
            let name = self.names.take("a b c d");
            self.top
                .vars
                .push((name.clone(), self.array_spec(&arrays, size, None)));
            self.has_sequence = true;
            line.push(name);
        }
        self.top.lines.push(line.join(" "));
    }

    fn add_scalar(&mut self, words: &Column<'_>) -> String {
        let is_size = self.sizes.contains(&self.scalar_names.len());
        let values = words
            .integers()
            .filter(|_| is_size || !words.is_digit_string(&self.known));
        let (wanted, spec) = match &values {
            Some(values) if is_size => ("n m k q", column::size_range(values)),
            Some(_) if self.scalar_names.is_empty() => ("n", words.spec(&self.known)),
            Some(_) => ("x y z", words.spec(&self.known)),
            None => ("s p", words.spec(&self.known)),
        };
        let name = self.names.take(wanted);
        self.has_sequence |= values.is_none();
        self.known.extend(values.map(|values| Known {
            name: name.clone(),
            values,
            is_size,
        }));
        self.scalar_names.push(name.clone());
        self.top.vars.push((name.clone(), spec));
        name
    }

    /// `length_field` replaces `size` in rows that state their own length.
    fn array_spec(&self, arrays: &[Words<'_>], size: Size, length_field: Option<&str>) -> String {
        let lengths = arrays.iter().map(|(_, array)| array.len());
        let length = length_field.map_or_else(|| self.size_text(size, lengths), str::to_owned);
        let elements = all_words(arrays);
        let spec = elements.spec(&self.known);
        let numbers = arrays.iter().map(|&array| all_words(&[array]).integers());
        let Some(numbers) = numbers
            .collect::<Option<Vec<_>>>()
            .filter(|_| !spec.starts_with('{'))
        else {
            return format!("{{ array: {length}, of: {spec} }}");
        };
        if let Some(spec) = structures::permutation(&numbers, &length) {
            return spec;
        }
        if let Size::OneLess(vertices) = size
            && structures::are_parents(&numbers)
        {
            return format!(
                "{{ tree: {}, write: parents, ordered: true }}",
                self.scalar_names[vertices]
            );
        }
        format!(
            "{{ array: {length}, of: {spec}{} }}",
            structures::order_options(&numbers)
        )
    }

    fn add_rows(&mut self, index: usize, size: Size, row: Row) {
        let count = self.size_text(
            size,
            self.records.iter().map(|record| record.blocks[index].len()),
        );
        let (fields, arrays) = self.split(index, row);
        let is_stated = size != Size::Unstated;
        let structure = match row {
            Row::Fields(1) if is_stated => self.grid_spec(index, &fields, &count),
            Row::Fields(2 | 3) if is_stated => self.graph_spec(&fields, size, &count),
            _ => None,
        };
        let (wanted, spec) = match (structure, row) {
            (Some(spec), _) => ("g h", spec),
            (None, Row::Forms) => ("queries", self.forms(index).as_rows(&count, "forms")),
            (None, _) => (
                "items",
                self.row_scope(row, &fields, &arrays)
                    .as_rows(&count, "lines"),
            ),
        };
        self.top.add_line(self.names.take(wanted), spec);
    }

    fn grid_spec(&self, index: usize, fields: &[Words<'_>], height: &str) -> Option<String> {
        let words = column_at(fields, 0);
        if words.integers().is_some() && !words.is_digit_string(&self.known) {
            return None;
        }
        // Where the samples are square, the width is rather another variable than the height.
        let others = self
            .known
            .iter()
            .position(|known| known.name == height)
            .map_or(0, |at| at + 1);
        let stated = words
            .stated_length(&self.known[others..])
            .or(words.stated_length(&self.known));
        let width = stated.map_or_else(|| words.length_range(), |known| known.name.clone());
        let grids: Vec<_> = self
            .records
            .iter()
            .map(|record| record.blocks[index])
            .collect();
        let marks = structures::marked_cells(&grids);
        (!width.contains("..")).then(|| {
            format!(
                "{{ grid: [{height}, {width}], of: {}{marks} }}",
                words.alphabet()
            )
        })
    }

    fn graph_spec(&self, rows: &[Words<'_>], size: Size, count: &str) -> Option<String> {
        let mut lists = vec![Vec::new(); self.records.len()];
        for &(record, fields) in rows {
            lists[record].push([fields[0].parse().ok()?, fields[1].parse().ok()?]);
        }
        let vertices = match size {
            Size::OneLess(scalar) => self
                .known
                .iter()
                .find(|known| known.name == self.scalar_names[scalar])?,
            _ => self.known.first().filter(|known| known.name != count)?,
        };
        let mut spec = structures::graph(&lists, vertices, count)?;
        let are_ranges =
            self.has_sequence && spec.contains("smaller_first") && !spec.contains("tree");
        if rows.first()?.1.len() == 3 {
            let weights = column_at(rows, 2);
            weights.integers()?;
            spec += &format!(", weight: {}", weights.spec(&[]));
        }
        (!are_ranges).then(|| spec + " }")
    }

    fn row_scope(&mut self, row: Row, fields: &[Words<'_>], arrays: &[Words<'_>]) -> Scope {
        let mut scope = Scope::default();
        let length_field = match row {
            Row::FieldsAndArray(count) => Some(count - 1),
            Row::TwoLines { length, .. } => Some(length),
            _ => None,
        };
        let line = self.add_fields(&mut scope, fields, row.field_count(), length_field);
        if !line.is_empty() {
            scope.lines.push(line.join(" "));
        }
        let spec = match (row, length_field) {
            (Row::Array(size), _) => self.array_spec(arrays, size, None),
            (_, Some(field)) => self.array_spec(arrays, Size::Unstated, Some(&line[field])),
            _ => return scope,
        };
        scope.add_line(self.names.take("a b c d"), spec);
        if matches!(row, Row::FieldsAndArray(_)) {
            scope.lines = vec![scope.lines.join(" ")];
        }
        scope
    }

    /// Returns the names of the fields.
    fn add_fields(
        &mut self,
        scope: &mut Scope,
        rows: &[Words<'_>],
        count: usize,
        length_field: Option<usize>,
    ) -> Vec<String> {
        let mut names = Vec::new();
        for field in 0..count {
            let words = column_at(rows, field);
            let (wanted, spec) = match words.integers() {
                Some(lengths) if length_field == Some(field) => ("k", column::size_range(&lengths)),
                _ => ("u v w x y z", words.spec(&self.known)),
            };
            let name = self.names.take(wanted);
            scope.vars.push((name.clone(), spec));
            names.push(name);
        }
        scope
            .require
            .extend(orders(rows, &names, |field| Some(field) != length_field));
        names
    }

    fn forms(&mut self, index: usize) -> Scope {
        let mut scope = Scope::default();
        for (tag, lines) in layout::forms(self.records, index).unwrap_or_default() {
            let rows: Vec<Words<'_>> = lines
                .iter()
                .map(|&(record, line)| (record, &line[1..]))
                .collect();
            let names = self.add_fields(&mut scope, &rows, rows[0].1.len(), None);
            let form = format!("'{tag}' {}", names.join(" "));
            scope.lines.push(yaml::quote(form.trim_end()));
        }
        scope
    }
}

fn column_at<'a>(rows: &[Words<'a>], field: usize) -> Column<'a> {
    Column(
        rows.iter()
            .map(|&(record, fields)| (record, fields[field]))
            .collect(),
    )
}

fn all_words<'a>(rows: &[Words<'a>]) -> Column<'a> {
    Column(
        rows.iter()
            .flat_map(|&(record, words)| words.iter().map(move |&word| (record, word)))
            .collect(),
    )
}

/// The conditions such as `l <= r` that neighbouring fields meet in every row.
fn orders(rows: &[Words<'_>], names: &[String], is_free: impl Fn(usize) -> bool) -> Vec<String> {
    let mut conditions = Vec::new();
    for field in (1..names.len()).filter(|&field| is_free(field - 1) && is_free(field)) {
        let (Some(left), Some(right)) = (
            column_at(rows, field - 1).integers(),
            column_at(rows, field).integers(),
        ) else {
            continue;
        };
        let pairs = || left.iter().zip(&right);
        let rising = pairs().filter(|(left, right)| left < right).count();
        if rising >= ROWS_FOR_ORDER && pairs().all(|(left, right)| left <= right) {
            let sign = if rising == rows.len() { "<" } else { "<=" };
            conditions.push(format!("{} {sign} {}", names[field - 1], names[field]));
        }
    }
    conditions
}
