//! Drops items from everything that has one size, and repairs the rest of the input to match.

use std::borrow::Cow;
use std::ops::Range;

use super::clamp::clamp_numbers;
use super::visit::rows_mut;
use super::{boards, graphs, summaries};
use crate::input::domain::range::Count;
use crate::input::expr::ast::VarId;
use crate::input::spec::block::Block;
use crate::input::spec::kind::Kind;
use crate::input::spec::model::Format;
use crate::input::types::brackets;
use crate::input::values::value::{Env, Input, Value};

/// A description does not say whether `k: 1..n` is an index or an amount, so each meaning is tried.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum CutMode {
    /// Numbers that the size bounds are renumbered. A vertex merges into a neighbour; a permutation
    /// loses values.
    Merge,
    /// Such numbers are renumbered. A vertex takes its edges with it; a permutation loses
    /// positions.
    Renumber,
    /// As `Renumber`, but numbers stay as they are where they still fit.
    KeepNumbers,
}

/// The removal of some of the items that the variable `size` counts.
#[derive(Clone)]
pub(super) struct Cut {
    pub size: VarId,
    /// The number of items before the cut.
    before: usize,
    /// The runs are in order. Only the edges that go with a vertex make more than one run.
    removed: Vec<Range<usize>>,
    pub mode: CutMode,
    /// Where a graph has merged its vertices, the new number of each.
    merged: Option<Vec<u32>>,
}

impl Cut {
    pub fn new(size: VarId, before: usize, run: Range<usize>, mode: CutMode) -> Self {
        Self {
            size,
            before,
            removed: vec![run],
            mode,
            merged: None,
        }
    }

    fn after(&self) -> usize {
        self.before - self.removed.iter().map(Range::len).sum::<usize>()
    }

    /// The new index of the item at `index`, or of the nearest one before it that stays.
    pub fn renumber(&self, index: usize) -> usize {
        if let Some(merged) = &self.merged
            && let Some(&new) = merged.get(index)
        {
            return new as usize;
        }
        let removed_so_far = self
            .removed
            .iter()
            .map(|run| (run.start..run.end.min(index + 1)).len())
            .sum();
        index.saturating_sub(removed_so_far)
    }
}

/// Which of `length` items stay when `count` says how many should. `None` if all do.
fn kept(count: &Count, length: usize, cuts: &[Cut], env: &Env) -> Option<Vec<bool>> {
    let wanted = count.get(&env.numbers).ok()?;
    if wanted >= length {
        return None;
    }
    let mut keep = vec![true; length];
    let cut = cuts
        .iter()
        .find(|cut| count.expr.vars().contains(&cut.size));
    if let Some(cut) = cut
        && cut.before == length
        && cut.after() == wanted
    {
        for run in &cut.removed {
            keep[run.clone()].fill(false);
        }
        return Some(keep);
    }
    // A size such as `n-1` or `2*n` loses the items at the same relative position.
    let mut start = wanted;
    if let Some(cut) = cut
        && let Some(run) = cut.removed.first()
    {
        let scaled = run.start as u128 * length as u128 / cut.before as u128;
        start = start.min(scaled as usize);
    }
    keep[start..][..length - wanted].fill(false);
    Some(keep)
}

/// As [`kept`], for the rows and the columns of a grid or a board.
fn kept_sides(counts: &[&Count], lengths: [usize; 2], cuts: &[Cut], env: &Env) -> [Vec<bool>; 2] {
    [0, 1].map(|side| {
        let keep = kept(counts[side], lengths[side], cuts, env);
        keep.unwrap_or_else(|| vec![true; lengths[side]])
    })
}

/// Keeps each run of `width` items that `keep` marks.
pub(super) fn retain<T>(items: &mut Vec<T>, keep: &[bool], width: usize) {
    let mut marks = keep
        .iter()
        .flat_map(|mark| std::iter::repeat_n(*mark, width));
    items.retain(|_| marks.next().unwrap_or(true));
}

/// Keeps the marked rows and columns of cells that are in reading order, and gives the new height
/// and width.
pub(super) fn retain_cells<T>(cells: &mut Vec<T>, [rows, columns]: &[Vec<bool>; 2]) -> [usize; 2] {
    let keep: Vec<_> = rows
        .iter()
        .flat_map(|row| columns.iter().map(move |column| *row && *column))
        .collect();
    retain(cells, &keep, 1);
    [rows, columns].map(|side| side.iter().filter(|kept| **kept).count())
}

/// Replaces distinct numbers by their ranks, counted from `base`.
pub(super) fn rerank<T: Copy + Ord + TryFrom<usize>>(numbers: &mut [T], base: usize) {
    let mut sorted = numbers.to_vec();
    sorted.sort_unstable();
    for number in numbers {
        let rank = sorted.partition_point(|other| other < number);
        *number = T::try_from(base + rank).unwrap_or(*number);
    }
}

/// `input` after `cut`, which is made in the row that `path` leads to.
pub(super) fn cut(format: &Format, input: &Input, path: &[(VarId, usize)], cut: Cut) -> Input {
    let mut input = input.clone();
    let mut env = format.new_env();
    let mut block = &format.root;
    let mut form = 0;
    let mut values = &mut input.values[..];
    for &(rows, index) in path {
        env.enter(&block.vars, values);
        block = format.block(Some(rows));
        (form, values) = rows_mut(&mut values[format.vars[rows].slot])
            .nth(index)
            .expect("the path is the input's own");
    }
    values[format.vars[cut.size].slot] = Value::Int(cut.after() as i64);
    repair_block(format, block, form, values, &mut env, &[cut]);
    input
}

/// Brings each number within its bounds, and shortens what is then too long.
pub(super) fn repair(format: &Format, input: &mut Input) {
    repair_block(
        format,
        &format.root,
        0,
        &mut input.values,
        &mut format.new_env(),
        &[],
    );
}

fn repair_block(
    format: &Format,
    block: &Block,
    form: usize,
    values: &mut [Value],
    env: &mut Env,
    cuts: &[Cut],
) {
    env.enter(&block.vars, values);
    let vars = &block.forms[form].vars;
    let mut cuts = Cow::from(cuts);
    // Graphs go first, since the number of their edges is read before them and must follow.
    for &id in vars {
        if let Some(lost_edges) = drop_vertices(
            format,
            id,
            &mut values[format.vars[id].slot],
            env,
            &mut cuts,
        ) && vars.contains(&lost_edges.size)
        {
            values[format.vars[lost_edges.size].slot] = Value::Int(lost_edges.after() as i64);
            env.enter(&block.vars, values);
            cuts.to_mut().push(lost_edges);
        }
    }
    for &id in vars {
        if let Some(summary) = format.vars[id].summary {
            summaries::repair(format, &block.forms[form], (id, summary), values, env);
            env.numbers[id] = format.summarise(id, values);
            values[format.vars[id].slot] = Value::Int(env.numbers[id]);
            continue;
        }
        let value = &mut values[format.vars[id].slot];
        shorten(format, id, value, env, &cuts);
        clamp_numbers(format, id, value, env, &cuts);
        if let Some(domain) = format.vars[id].kind.leaf() {
            domain.mend(value, env);
        }
        env.set(id, value);
        if let Some(rows) = format.rows(id) {
            for (form, row) in rows_mut(value) {
                repair_block(format, &rows.block, form, row, env, &cuts);
            }
        }
    }
}

/// Returns the cut that this makes in the variable that counts the edges.
fn drop_vertices(
    format: &Format,
    id: VarId,
    value: &mut Value,
    env: &Env,
    cuts: &mut Cow<'_, [Cut]>,
) -> Option<Cut> {
    let Value::Graph(graph) = value else {
        return None;
    };
    let counts = format.vars[id].kind.counts();
    let before = graph.ends.len();
    let keep = kept(counts.first()?, graph.vertices, cuts, env)?;
    let cut = cuts
        .to_mut()
        .iter_mut()
        .find(|cut| counts[0].expr.as_var() == Some(cut.size));
    let mode = cut.as_ref().map_or(CutMode::Merge, |cut| cut.mode);
    let merges = mode == CutMode::Merge || matches!(format.vars[id].kind, Kind::Tree(_));
    let (numbers, kept_edges) = graphs::drop_vertices(graph, &keep, merges);
    if let Some(cut) = cut {
        cut.merged = Some(numbers);
    }
    let removed = (0..before)
        .filter(|&edge| !kept_edges[edge])
        .map(|edge| edge..edge + 1)
        .collect();
    Some(Cut {
        size: counts.get(1)?.expr.as_var()?,
        before,
        removed,
        mode: CutMode::KeepNumbers,
        merged: None,
    })
}

fn shorten(format: &Format, id: VarId, value: &mut Value, env: &Env, cuts: &[Cut]) {
    let kind = &format.vars[id].kind;
    let counts = kind.counts();
    let merges = cuts.first().is_some_and(|cut| cut.mode == CutMode::Merge);
    match value {
        Value::Absent | Value::Int(_) => {}
        Value::Text(text) => {
            let is_balanced = matches!(kind, Kind::String(string) if string.balanced);
            // A word from a list has no length of its own.
            if let Some(length) = counts.first()
                && let Some(mut keep) = kept(length, text.len(), cuts, env)
            {
                if is_balanced && merges {
                    brackets::drop_in_pairs(text, &mut keep);
                }
                retain(text, &keep, 1);
            }
            if is_balanced {
                brackets::rebalance(text);
            }
        }
        Value::Numbers(numbers) => {
            let Some(keep) = kept(counts[0], numbers.len(), cuts, env) else {
                return;
            };
            if matches!(kind, Kind::Permutation(_)) {
                shorten_permutation(numbers, keep, merges);
            } else {
                retain(numbers, &keep, 1);
            }
        }
        Value::Rows(table) => {
            if let Some(keep) = kept(counts[0], table.count(), cuts, env) {
                retain(&mut table.forms, &keep, 1);
                retain(&mut table.cells, &keep, table.width);
            }
        }
        Value::Grid(grid) => {
            let keep = kept_sides(&counts, [grid.height, grid.width], cuts, env);
            [grid.height, grid.width] = retain_cells(&mut grid.cells, &keep);
        }
        Value::Board(board) => {
            let lengths = [board.size().rows(), board.size().cols()];
            let keep = kept_sides(&counts, lengths, cuts, env);
            if let Some(cropped) = boards::crop(board, &keep, merges) {
                **board = cropped;
            }
        }
        Value::Graph(graph) => {
            // A tree has no count of its edges.
            if let Some(edges) = counts.get(1)
                && let Some(keep) = kept(edges, graph.ends.len(), cuts, env)
            {
                graphs::drop_edges(graph, &keep);
            }
        }
    }
}

/// `keep` marks the positions that stay, or with `by_value` the values that stay.
fn shorten_permutation(numbers: &mut Vec<i64>, mut keep: Vec<bool>, by_value: bool) {
    let base = numbers.iter().copied().min().unwrap_or(0);
    if by_value {
        keep = numbers
            .iter()
            .map(|number| keep[(number - base) as usize])
            .collect();
    }
    retain(numbers, &keep, 1);
    rerank(numbers, 0);
    for number in numbers {
        *number += base;
    }
}
