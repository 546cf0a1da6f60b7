//! Drops items from everything that has one size, and repairs the rest of the input to match.

use std::ops::Range;

use super::visit::rows_mut;
use super::{boards, graphs};
use crate::input::bounds::interval::Interval;
use crate::input::bounds::propagate::End;
use crate::input::domain::range::Count;
use crate::input::expr::ast::VarId;
use crate::input::spec::block::Block;
use crate::input::spec::kind::Kind;
use crate::input::spec::model::Format;
use crate::input::values::value::{Env, Input, Value};

/// A description does not say whether `k: 1..n` is a place or an amount, so each reading is tried.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Manner {
    /// Numbers that the size bounds are renumbered. A vertex merges into a neighbour; a permutation loses values.
    Merge,
    /// They are renumbered too. A vertex takes its edges with it; a permutation loses places.
    Plain,
    /// As `Plain`, but they stay as they are where they still fit.
    Leave,
}

#[derive(Clone)]
pub(super) struct Cut {
    size: VarId,
    before: usize,
    /// In order. Only the edges that go with a vertex make more than one run.
    gone: Vec<Range<usize>>,
    manner: Manner,
    /// Where a graph has merged its vertices, the new number of each.
    merged: Option<Vec<u32>>,
}

impl Cut {
    pub fn new(size: VarId, before: usize, run: Range<usize>, manner: Manner) -> Self {
        Self {
            size,
            before,
            gone: vec![run],
            manner,
            merged: None,
        }
    }

    fn after(&self) -> usize {
        self.before - self.gone.iter().map(Range::len).sum::<usize>()
    }

    /// The new place of the item at `place`, or of the nearest one before it that stays.
    fn renumber(&self, place: usize) -> usize {
        let merged = self
            .merged
            .as_ref()
            .and_then(|merged| merged.get(place))
            .map(|&new| new as usize);
        let gone_so_far = || {
            self.gone
                .iter()
                .map(|run| (run.start..run.end.min(place + 1)).len())
                .sum()
        };
        merged.unwrap_or_else(|| place.saturating_sub(gone_so_far()))
    }
}

/// Which of `length` items stay when `count` says how many should. `None` if all do.
fn kept(count: &Count, length: usize, cuts: &[Cut], env: &Env) -> Option<Vec<bool>> {
    let surplus = length
        .checked_sub(count.get(&env.numbers).ok()?)
        .filter(|surplus| *surplus > 0)?;
    let mut keep = vec![true; length];
    match cuts
        .iter()
        .find(|cut| count.expr.vars().contains(&cut.size))
    {
        Some(cut) if cut.before == length && cut.after() + surplus == length => {
            cut.gone
                .iter()
                .for_each(|run| keep[run.clone()].fill(false));
        }
        // A size such as `n-1` or `2*n` loses the items at the same relative place.
        cut => {
            let start = cut.and_then(|cut| {
                Some(cut.gone.first()?.start as u128 * length as u128 / cut.before as u128)
            });
            keep[start
                .map_or(length, |start| start as usize)
                .min(length - surplus)..][..surplus]
                .fill(false);
        }
    }
    Some(keep)
}

/// Keeps each run of `width` items that `keep` marks.
pub(super) fn retain<T>(items: &mut Vec<T>, keep: &[bool], width: usize) {
    let mut marks = keep
        .iter()
        .flat_map(|mark| std::iter::repeat_n(*mark, width));
    items.retain(|_| marks.next().unwrap_or(true));
}

/// Keeps the marked rows and columns of cells that are in reading order, and gives the new height and width.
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
        *number =
            T::try_from(base + sorted.partition_point(|other| other < number)).unwrap_or(*number);
    }
}

/// `input` after `cut`, which is made in the row that `path` leads to.
pub(super) fn cut(format: &Format, input: &Input, path: &[(VarId, usize)], cut: Cut) -> Input {
    let (mut input, mut env) = (input.clone(), format.new_env());
    let (mut block, mut form, mut values) = (&format.root, 0, &mut input.values[..]);
    for &(rows, at) in path {
        env.enter(&block.vars, values);
        block = format.block(Some(rows));
        (form, values) = rows_mut(&mut values[format.vars[rows].slot])
            .nth(at)
            .expect("the path is the input's own");
    }
    values[format.vars[cut.size].slot] = Value::Int(cut.after() as i64);
    settle(format, block, form, values, &mut env, &[cut]);
    input
}

/// Brings each number within its bounds, and shortens what is then too long.
pub(super) fn repair(format: &Format, input: &mut Input) {
    settle(
        format,
        &format.root,
        0,
        &mut input.values,
        &mut format.new_env(),
        &[],
    );
}

fn settle(
    format: &Format,
    block: &Block,
    form: usize,
    values: &mut [Value],
    env: &mut Env,
    cuts: &[Cut],
) {
    env.enter(&block.vars, values);
    let (vars, mut cuts) = (&block.forms[form].vars, std::borrow::Cow::from(cuts));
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
        let value = &mut values[format.vars[id].slot];
        shorten(format, id, value, env, &cuts);
        bound(format, id, value, env, &cuts);
        env.set(id, value);
        if let Some(rows) = format.rows(id) {
            rows_mut(value)
                .for_each(|(form, row)| settle(format, &rows.block, form, row, env, &cuts));
        }
    }
}

/// Returns the cut that this makes in the variable that counts the edges.
fn drop_vertices(
    format: &Format,
    id: VarId,
    value: &mut Value,
    env: &Env,
    cuts: &mut std::borrow::Cow<'_, [Cut]>,
) -> Option<Cut> {
    let Value::Graph(graph) = value else {
        return None;
    };
    let (counts, before) = (format.vars[id].kind.counts(), graph.ends.len());
    let keep = kept(counts.first()?, graph.vertices, cuts, env)?;
    let cut = cuts
        .to_mut()
        .iter_mut()
        .find(|cut| counts[0].expr.as_var() == Some(cut.size));
    let manner = cut.as_ref().map_or(Manner::Merge, |cut| cut.manner);
    let merges = manner == Manner::Merge || matches!(format.vars[id].kind, Kind::Tree(_));
    let (numbers, kept_edges) = graphs::drop_vertices(graph, &keep, merges);
    cut.into_iter()
        .for_each(|cut| cut.merged = Some(numbers.clone()));
    let gone = (0..before)
        .filter(|&edge| !kept_edges[edge])
        .map(|edge| edge..edge + 1)
        .collect();
    Some(Cut {
        size: counts.get(1)?.expr.as_var()?,
        before,
        gone,
        manner: Manner::Leave,
        merged: None,
    })
}

fn shorten(format: &Format, id: VarId, value: &mut Value, env: &Env, cuts: &[Cut]) {
    let kind = &format.vars[id].kind;
    let counts = kind.counts();
    let kept = |side: usize, length| kept(counts.get(side)?, length, cuts, env);
    let sides = |lengths: [usize; 2]| {
        [0, 1].map(|side| kept(side, lengths[side]).unwrap_or_else(|| vec![true; lengths[side]]))
    };
    let merges = cuts.first().is_some_and(|cut| cut.manner == Manner::Merge);
    let keep = kept(0, value.length());
    match value {
        Value::Absent | Value::Int(_) => {}
        Value::Text(text) => {
            if let Some(keep) = keep {
                retain(text, &keep, 1);
            }
        }
        Value::Numbers(numbers) => match keep {
            Some(keep) if matches!(kind, Kind::Permutation(_)) => {
                shorten_permutation(numbers, keep, merges)
            }
            Some(keep) => retain(numbers, &keep, 1),
            None => {}
        },
        Value::Rows(table) => {
            if let Some(keep) = keep {
                retain(&mut table.forms, &keep, 1);
                retain(&mut table.cells, &keep, table.width);
            }
        }
        Value::Grid(grid) => {
            let keep = sides([grid.height, grid.width]);
            [grid.height, grid.width] = retain_cells(&mut grid.cells, &keep);
        }
        Value::Board(board) => {
            let keep = sides([board.size().rows(), board.size().cols()]);
            if let Some(cropped) = boards::crop(board, &keep, merges) {
                **board = cropped;
            }
        }
        Value::Graph(graph) => {
            if let Some(keep) = kept(1, graph.ends.len()) {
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

fn bound(format: &Format, id: VarId, value: &mut Value, env: &Env, cuts: &[Cut]) {
    let numbers = match value {
        Value::Int(_) if cuts.iter().any(|cut| cut.size == id) => return,
        Value::Int(number) => std::slice::from_mut(number),
        Value::Numbers(numbers) => numbers,
        Value::Grid(grid) => &mut grid.cells,
        Value::Graph(graph) => &mut graph.weights,
        Value::Absent | Value::Text(_) | Value::Board(_) | Value::Rows(_) => return,
    };
    let allowed = allowed(format, id, env);
    let renumbers = |cut: &&Cut| {
        cut.manner != Manner::Leave && is_bounded_by(format, id, cut.size, 2) && !format.is_size(id)
    };
    let cut = cuts.iter().find(renumbers);
    let base = i64::from(allowed.lo > 0);
    for number in numbers {
        let place = cut.and_then(|cut| {
            Some(cut.renumber(usize::try_from(number.checked_sub(base)?).ok()?) as i64 + base)
        });
        *number = allowed.nearest(place.unwrap_or(*number).into()) as i64;
    }
}

/// Whether the upper bound of `id` names `size`, or within `depth` steps a variable whose bound does.
fn is_bounded_by(format: &Format, id: VarId, size: VarId, depth: u32) -> bool {
    let bounds = format.vars[id]
        .kind
        .range()
        .into_iter()
        .flat_map(|range| range.bounds(End::Max));
    bounds.flat_map(|bound| bound.vars()).any(|other| {
        other == size
            || (depth > 0
                && !format.is_size(other)
                && is_bounded_by(format, other, size, depth - 1))
    })
}

/// The numbers that the variable `id` may hold.
pub(super) fn allowed(format: &Format, id: VarId, env: &Env) -> Interval {
    let allowed = format.vars[id]
        .kind
        .range()
        .map(|range| range.interval(&env.numbers));
    allowed
        .filter(|allowed| !allowed.is_empty())
        .unwrap_or(Interval::WORD)
}
