//! Finds the simplest layout that fits every sample.
//!
//! Each block has a cost, and a block that a size in the input explains costs less than one that
//! is taken to be fixed. Layouts are tried in the order of their cost.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::layout::{self, Block, Line, Record, Row, Size};

const MOST_BLOCKS: usize = 24;
/// Only the first scalars are tried as sizes.
const MOST_SIZES: usize = 10;
const MOST_FIELDS: usize = 12;
const MOST_LAYOUTS: usize = 3000;
const BLOCK_COST: usize = 10;
const CASES_COST: usize = 20;
/// Another layout that costs at most this much more leaves the best one in doubt.
const DOUBT: usize = 4;

/// The order of the fields makes the cheapest layout sort first.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Layout {
    cost: usize,
    /// The first line is a number of cases, and the blocks are those of one case.
    pub has_cases: bool,
    pub blocks: Vec<Block>,
}

pub(super) struct Found<'a> {
    pub layout: Layout,
    pub records: Vec<Record<'a>>,
    /// The first block for which the samples allow another reading.
    pub doubtful_block: Option<usize>,
}

pub(super) fn best<'a>(samples: &'a [Vec<Line<'a>>], may_have_cases: bool) -> Option<Found<'a>> {
    let mut queue = BinaryHeap::from([Reverse(Layout {
        cost: 0,
        has_cases: false,
        blocks: Vec::new(),
    })]);
    if may_have_cases {
        queue.push(Reverse(Layout {
            cost: CASES_COST,
            has_cases: true,
            blocks: Vec::new(),
        }));
    }
    let mut found: Option<Found<'a>> = None;
    for _ in 0..MOST_LAYOUTS {
        let Some(Reverse(layout)) = queue.pop() else {
            break;
        };
        if found
            .as_ref()
            .is_some_and(|best| layout.cost > best.layout.cost + DOUBT)
        {
            break;
        }
        match (layout.read_all(samples), &mut found) {
            (None, _) => queue.extend(layout.longer(samples).into_iter().map(Reverse)),
            (Some(records), None) => {
                found = Some(Found {
                    layout,
                    records,
                    doubtful_block: None,
                });
            }
            (Some(_), Some(best)) => {
                let mut pairs = best.layout.blocks.iter().zip(&layout.blocks);
                best.doubtful_block = pairs.position(|(own, other)| own != other);
                break;
            }
        }
    }
    found
}

/// The number on the first line, if that line has nothing else.
pub(super) fn case_count(sample: &[Line<'_>]) -> Option<usize> {
    match sample.first()?[..] {
        [only] => only
            .parse()
            .ok()
            .filter(|count| (1..sample.len()).contains(count)),
        _ => None,
    }
}

impl Layout {
    fn read_one<'a>(&self, lines: &'a [Line<'a>]) -> Option<Record<'a>> {
        self.blocks
            .iter()
            .try_fold(Record::new(lines), |record, &block| record.read(block))
    }

    /// Every record, if the layout accounts for all the lines.
    fn read_all<'a>(&self, samples: &'a [Vec<Line<'a>>]) -> Option<Vec<Record<'a>>> {
        let mut records = Vec::new();
        for sample in samples {
            let count = if self.has_cases {
                case_count(sample)?
            } else {
                1
            };
            let mut unread = &sample[usize::from(self.has_cases)..];
            for _ in 0..count {
                let record = self.read_one(unread)?;
                unread = record.unread;
                records.push(record);
            }
            if !unread.is_empty() {
                return None;
            }
        }
        for (index, block) in self.blocks.iter().enumerate() {
            if matches!(block, Block::Rows(_, Row::Forms))
                && layout::forms(&records, index)?.len() < 2
            {
                return None;
            }
        }
        Some(records)
    }

    /// The layouts with one more block that fit the first record of each sample.
    fn longer<'a>(&self, samples: &'a [Vec<Line<'a>>]) -> Vec<Self> {
        let starts = samples
            .iter()
            .map(|sample| self.read_one(sample.get(usize::from(self.has_cases)..)?));
        let Some(records) = starts
            .collect::<Option<Vec<_>>>()
            .filter(|_| self.blocks.len() < MOST_BLOCKS)
        else {
            return Vec::new();
        };
        let mut layouts = Vec::new();
        for block in candidates(&records) {
            let read = records.iter().map(|record| record.clone().read(block));
            if let Some(after) = read.collect::<Option<Vec<_>>>()
                && let Some(cost) = self.cost_of(block, &after)
            {
                let mut longer = self.clone();
                longer.cost += cost;
                longer.blocks.push(block);
                layouts.push(longer);
            }
        }
        layouts
    }

    /// The `records` end with `block`. It has no cost if it explains nothing.
    fn cost_of(&self, block: Block, records: &[Record<'_>]) -> Option<usize> {
        let index = self.blocks.len();
        if records.iter().all(|record| record.blocks[index].is_empty()) {
            return None;
        }
        let of_shape = match block {
            Block::Line(Row::Fields(count)) => 4 * count,
            Block::Line(Row::FieldsAndArray(fields)) => 4 * fields + 14,
            Block::Line(_) => 0,
            // The number of vertices usually comes before the number of edges.
            Block::Rows(Size::Scalar(0), Row::Fields(count @ (2 | 3))) => 2 * count + 1,
            Block::Rows(_, Row::Fields(count)) => 2 * count,
            Block::Rows(_, Row::Array(_)) => 2,
            Block::Rows(_, Row::FieldsAndArray(fields)) => 7 + 2 * fields,
            Block::Rows(_, Row::TwoLines { fields, .. }) => 20 + 2 * fields,
            Block::Rows(_, Row::Forms) => {
                let forms = layout::forms(records, index)?;
                let mut widths = forms.values().map(|lines| lines[0].1.len());
                let first = widths.next()?;
                let is_varied = widths.any(|width| width != first);
                (is_varied || self.has_cases).then_some(4 + 2 * forms.len().max(2))?
            }
        };
        let mut used: Vec<Size> = self.blocks.iter().flat_map(|block| block.sizes()).collect();
        let mut of_sizes = 0;
        for size in block.sizes() {
            let is_new =
                |scalar: &usize| used.iter().all(|known| !known.scalars().contains(scalar));
            of_sizes += formula_cost(size) + usize::from(used.contains(&size));
            // Later cases test a size further, and so has an earlier block that used it.
            if !self.has_cases && size.scalars().iter().any(is_new) {
                of_sizes += chance_cost(size, records);
            }
            used.push(size);
        }
        Some(BLOCK_COST + of_shape + of_sizes)
    }
}

fn formula_cost(size: Size) -> usize {
    match size {
        Size::Scalar(_) => 0,
        Size::OneLess(_) => 3,
        Size::OneMore(_) | Size::Double(_) => 5,
        Size::Product(..) | Size::PowerOfTwo(_) => 7,
        Size::Fixed(_) => 15,
        Size::Unstated => 60,
    }
}

/// A size that never changes may match by chance, above all if it is small.
fn chance_cost(size: Size, records: &[Record<'_>]) -> usize {
    let first = size.of(&records[0].scalars);
    if records
        .iter()
        .any(|record| size.of(&record.scalars) != first)
    {
        return 0;
    }
    let of_value = match first {
        Some(0 | 1) => 10,
        Some(2) => 3,
        _ => 0,
    };
    of_value + 3 * (records.len() - 1)
}

fn candidates(records: &[Record<'_>]) -> Vec<Block> {
    let Some(unread) = records
        .iter()
        .map(|record| record.unread)
        .find(|unread| !unread.is_empty())
    else {
        return Vec::new();
    };
    let width = unread[0].len();
    let sizes = stated_sizes(records[0].scalars.len().min(MOST_SIZES));
    let mut rows = vec![Row::Array(Size::Unstated)];
    if width <= MOST_FIELDS {
        rows.push(Row::Fields(width));
    }
    if width > 4 {
        rows.push(Row::Array(Size::Fixed(width)));
    }
    rows.extend((1..=width.min(3)).map(Row::FieldsAndArray));
    let fits = |row: &Row| {
        let mut open = records.iter().filter(|record| !record.unread.is_empty());
        open.any(|record| record.clone().read(Block::Line(*row)).is_some())
    };
    rows.extend(sizes.iter().map(|&size| Row::Array(size)).filter(fits));
    let mut blocks: Vec<Block> = rows.iter().map(|&row| Block::Line(row)).collect();

    rows.push(Row::Forms);
    if width <= 4 {
        rows.extend((0..width).map(|length| Row::TwoLines {
            fields: width,
            length,
        }));
    }
    let mut counts = sizes;
    counts.push(Size::Unstated);
    let alike = unread.iter().take_while(|line| line.len() == width).count();
    if alike > 3 {
        counts.push(Size::Fixed(alike));
    }
    for count in counts {
        blocks.extend(rows.iter().map(|&row| Block::Rows(count, row)));
    }
    blocks.retain(|block| {
        !matches!(
            block,
            Block::Rows(Size::Unstated, Row::Array(Size::Unstated))
        )
    });
    blocks
}

fn stated_sizes(scalar_count: usize) -> Vec<Size> {
    let mut sizes = Vec::new();
    for index in 0..scalar_count {
        sizes.extend(
            [
                Size::Scalar,
                Size::OneLess,
                Size::OneMore,
                Size::Double,
                Size::PowerOfTwo,
            ]
            .map(|size| size(index)),
        );
        sizes.extend((0..index).map(|earlier| Size::Product(earlier, index)));
    }
    sizes
}
