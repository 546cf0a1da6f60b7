//! Drops items from everything that has one size, and repairs the rest of the input to match.

use std::ops::Range;

use super::{boards, graphs, rows_mut};
use crate::input::bounds::propagate::End;
use crate::input::codec::value::{Env, Input, Value};
use crate::input::spec::model::{Block, Format, VarId};
use crate::input::spec::range::Count;
use crate::input::types::Kind;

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

impl Format {
    /// `input` after `cut`, which is made in the row that `path` leads to.
    pub(super) fn cut(&self, input: &Input, path: &[(VarId, usize)], cut: Cut) -> Input {
        let (mut input, mut env) = (input.clone(), Env::new(self));
        let (mut block, mut form, mut values) = (&self.root, 0, &mut input.values[..]);
        for &(rows, at) in path {
            env.enter(block, values);
            block = self.block(Some(rows));
            (form, values) = rows_mut(&mut values[self.vars[rows].slot])
                .nth(at)
                .expect("the path is the input's own");
        }
        values[self.vars[cut.size].slot] = Value::Int(cut.after() as i64);
        self.settle(block, form, values, &mut env, &[cut]);
        input
    }

    /// Brings each number within its bounds, and shortens what is then too long.
    pub(super) fn repair(&self, input: &mut Input) {
        self.settle(&self.root, 0, &mut input.values, &mut Env::new(self), &[]);
    }

    fn settle(
        &self,
        block: &Block,
        form: usize,
        values: &mut [Value],
        env: &mut Env,
        cuts: &[Cut],
    ) {
        env.enter(block, values);
        let (vars, mut cuts) = (&block.forms[form].vars, std::borrow::Cow::from(cuts));
        // Graphs go first, since the number of their edges is read before them and must follow.
        for &id in vars {
            if let Some(lost_edges) =
                self.drop_vertices(id, &mut values[self.vars[id].slot], env, &mut cuts)
                && vars.contains(&lost_edges.size)
            {
                values[self.vars[lost_edges.size].slot] = Value::Int(lost_edges.after() as i64);
                env.enter(block, values);
                cuts.to_mut().push(lost_edges);
            }
        }
        for &id in vars {
            let value = &mut values[self.vars[id].slot];
            self.shorten(id, value, env, &cuts);
            self.bound(id, value, env, &cuts);
            env.set(id, value);
            if let Some(rows) = self.rows(id) {
                rows_mut(value)
                    .for_each(|(form, row)| self.settle(&rows.block, form, row, env, &cuts));
            }
        }
    }

    /// Returns the cut that this makes in the variable that counts the edges.
    fn drop_vertices(
        &self,
        id: VarId,
        value: &mut Value,
        env: &Env,
        cuts: &mut std::borrow::Cow<'_, [Cut]>,
    ) -> Option<Cut> {
        let Value::Graph(graph) = value else {
            return None;
        };
        let (counts, before) = (self.vars[id].kind.counts(), graph.ends.len());
        let keep = kept(counts.first()?, graph.vertices, cuts, env)?;
        let cut = cuts
            .to_mut()
            .iter_mut()
            .find(|cut| counts[0].expr.as_var() == Some(cut.size));
        let manner = cut.as_ref().map_or(Manner::Merge, |cut| cut.manner);
        let merges = manner == Manner::Merge || matches!(self.vars[id].kind, Kind::Tree(_));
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

    fn shorten(&self, id: VarId, value: &mut Value, env: &Env, cuts: &[Cut]) {
        let kind = &self.vars[id].kind;
        let counts = kind.counts();
        let kept = |side: usize, length| kept(counts.get(side)?, length, cuts, env);
        let sides = |lengths: [usize; 2]| {
            [0, 1]
                .map(|side| kept(side, lengths[side]).unwrap_or_else(|| vec![true; lengths[side]]))
        };
        let merges = cuts.first().is_some_and(|cut| cut.manner == Manner::Merge);
        match (kept(0, value.length()), value) {
            (Some(keep), Value::Text(text)) => retain(text, &keep, 1),
            (Some(keep), Value::Numbers(numbers)) if matches!(kind, Kind::Permutation(_)) => {
                let base = numbers.iter().copied().min().unwrap_or(0);
                let by_value = || {
                    numbers
                        .iter()
                        .map(|number| keep[(number - base) as usize])
                        .collect()
                };
                let keep = if merges { by_value() } else { keep };
                retain(numbers, &keep, 1);
                rerank(numbers, 0);
                numbers.iter_mut().for_each(|number| *number += base);
            }
            (Some(keep), Value::Numbers(numbers)) => retain(numbers, &keep, 1),
            (Some(keep), Value::Rows(table)) => {
                retain(&mut table.forms, &keep, 1);
                retain(&mut table.cells, &keep, table.width);
            }
            (_, Value::Grid(grid)) => {
                let keep = sides([grid.height, grid.width]);
                [grid.height, grid.width] = retain_cells(&mut grid.cells, &keep);
            }
            (_, Value::Board(board)) => {
                let keep = sides([board.size().rows(), board.size().cols()]);
                boards::crop(board, &keep, merges)
                    .into_iter()
                    .for_each(|cropped| **board = cropped);
            }
            (_, Value::Graph(graph)) => kept(1, graph.ends.len())
                .iter()
                .for_each(|keep| graphs::drop_edges(graph, keep)),
            _ => {}
        }
    }

    fn bound(&self, id: VarId, value: &mut Value, env: &Env, cuts: &[Cut]) {
        let numbers = match value {
            Value::Int(_) if cuts.iter().any(|cut| cut.size == id) => return,
            Value::Int(number) => std::slice::from_mut(number),
            Value::Numbers(numbers) => numbers,
            Value::Grid(grid) => &mut grid.cells,
            Value::Graph(graph) => &mut graph.weights,
            _ => return,
        };
        let allowed = self.allowed(id, env);
        let renumbers = |cut: &&Cut| {
            cut.manner != Manner::Leave && self.is_bounded_by(id, cut.size, 2) && !self.is_size(id)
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
    fn is_bounded_by(&self, id: VarId, size: VarId, depth: u32) -> bool {
        let bounds = self.vars[id]
            .kind
            .range()
            .into_iter()
            .flat_map(|range| range.bounds(End::Max));
        bounds.flat_map(|bound| bound.vars()).any(|other| {
            other == size
                || (depth > 0 && !self.is_size(other) && self.is_bounded_by(other, size, depth - 1))
        })
    }
}
