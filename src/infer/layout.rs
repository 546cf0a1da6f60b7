//! How an input's words lie on its lines, whatever their types.

use std::collections::BTreeMap;

pub(super) type Line<'a> = Vec<&'a str>;

const MOST_FORMS: usize = 8;

/// A scalar is a word that occurs once in a record. It is given by its index among them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Size {
    Scalar(usize),
    OneLess(usize),
    OneMore(usize),
    Double(usize),
    PowerOfTwo(usize),
    Product(usize, usize),
    Fixed(usize),
    /// It runs to the end of the line or of the file.
    Unstated,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Row {
    Fields(usize),
    Array(Size),
    /// The last of these fields is the length of the array that follows on the same line.
    FieldsAndArray(usize),
    /// A line of fields, of which the one at `length` is the length of the next line.
    TwoLines {
        fields: usize,
        length: usize,
    },
    /// The first word decides how many follow.
    Forms,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Block {
    Line(Row),
    Rows(Size, Row),
}

/// One input, or one of its cases, as far as it has been read.
#[derive(Clone)]
pub(super) struct Record<'a> {
    pub scalars: Vec<&'a str>,
    /// The lines of each block.
    pub blocks: Vec<&'a [Line<'a>]>,
    pub unread: &'a [Line<'a>],
}

impl Size {
    pub fn of(self, scalars: &[&str]) -> Option<usize> {
        let value = |index: usize| scalars[index].parse::<usize>().ok();
        match self {
            Self::Scalar(index) => value(index),
            Self::OneLess(index) => value(index)?.checked_sub(1),
            Self::OneMore(index) => value(index)?.checked_add(1),
            Self::Double(index) => value(index)?.checked_mul(2),
            Self::PowerOfTwo(index) => 1_usize.checked_shl(value(index)?.try_into().ok()?),
            Self::Product(first, second) => value(first)?.checked_mul(value(second)?),
            Self::Fixed(count) => Some(count),
            Self::Unstated => None,
        }
    }

    pub fn scalars(self) -> Vec<usize> {
        match self {
            Self::Scalar(index)
            | Self::OneLess(index)
            | Self::OneMore(index)
            | Self::Double(index)
            | Self::PowerOfTwo(index) => vec![index],
            Self::Product(first, second) => vec![first, second],
            Self::Fixed(_) | Self::Unstated => Vec::new(),
        }
    }
}

impl Row {
    /// How many of the `lines` one such row takes, if they start with one.
    fn line_count(self, lines: &[Line<'_>], scalars: &[&str]) -> Option<usize> {
        // An empty array's line is blank, and blank lines have been dropped.
        let array = |lines: &[Line<'_>], length: usize| match length {
            0 => Some(0),
            _ => (lines.first()?.len() == length).then_some(1),
        };
        match self {
            Self::Array(Size::Unstated) | Self::Forms => lines.first().map(|_| 1),
            Self::Fields(count) => array(lines, count),
            Self::Array(size) => array(lines, size.of(scalars)?),
            Self::FieldsAndArray(fields) => {
                let length: usize = lines.first()?.get(fields - 1)?.parse().ok()?;
                array(lines, fields.checked_add(length)?)
            }
            Self::TwoLines { fields, length } => {
                array(lines, fields)?;
                Some(1 + array(&lines[1..], lines[0][length].parse().ok()?)?)
            }
        }
    }

    /// How many words at the start of the row are fields.
    pub fn field_count(self) -> usize {
        match self {
            Self::Fields(fields) | Self::FieldsAndArray(fields) | Self::TwoLines { fields, .. } => {
                fields
            }
            Self::Array(_) | Self::Forms => 0,
        }
    }

    /// The fields and the array of each row in `lines`, which must be such rows.
    pub fn split<'a>(self, mut lines: &'a [Line<'a>]) -> Vec<(&'a [&'a str], &'a [&'a str])> {
        let mut rows = Vec::new();
        while let [line, rest @ ..] = lines {
            let (fields, mut array) = line.split_at(self.field_count());
            if matches!(self, Self::TwoLines { .. }) && self.line_count(lines, &[]) == Some(2) {
                array = &rest[0];
                lines = &rest[1..];
            } else {
                lines = rest;
            }
            rows.push((fields, array));
        }
        rows
    }
}

impl Block {
    pub fn sizes(self) -> Vec<Size> {
        match self {
            Self::Rows(count, Row::Array(length)) => vec![count, length],
            Self::Rows(size, _) | Self::Line(Row::Array(size)) => vec![size],
            Self::Line(_) => Vec::new(),
        }
    }
}

impl<'a> Record<'a> {
    pub fn new(unread: &'a [Line<'a>]) -> Self {
        Self {
            scalars: Vec::new(),
            blocks: Vec::new(),
            unread,
        }
    }

    /// Returns `None` if the unread lines do not start with `block`.
    pub fn read(mut self, block: Block) -> Option<Self> {
        let (count, row) = match block {
            Block::Line(row) => (1, row),
            Block::Rows(Size::Unstated, row) => (self.unread.len(), row),
            Block::Rows(size, row) => (size.of(&self.scalars)?, row),
        };
        if count > self.unread.len().max(1) {
            return None;
        }
        let mut taken = 0;
        for _ in 0..count {
            taken += row.line_count(&self.unread[taken..], &self.scalars)?;
        }
        let (own, unread) = self.unread.split_at(taken);
        if let (Block::Line(row), [line]) = (block, own) {
            self.scalars.extend(&line[..row.field_count()]);
        }
        self.blocks.push(own);
        self.unread = unread;
        Some(self)
    }
}

/// The lines of the block at `index` by their first word, if that word decides a line's length.
pub(super) fn forms<'a>(
    records: &[Record<'a>],
    index: usize,
) -> Option<BTreeMap<&'a str, Vec<(usize, &'a Line<'a>)>>> {
    let mut forms: BTreeMap<_, Vec<(usize, &Line<'_>)>> = BTreeMap::new();
    for (number, record) in records.iter().enumerate() {
        for line in record.blocks[index] {
            let is_tag =
                line[0].len() == 1 || line[0].bytes().all(|byte| byte.is_ascii_alphabetic());
            let same = forms.entry(line[0]).or_default();
            if !is_tag
                || same
                    .first()
                    .is_some_and(|(_, first)| first.len() != line.len())
            {
                return None;
            }
            same.push((number, line));
        }
    }
    (forms.len() <= MOST_FORMS).then_some(forms)
}
