//! Single rows and columns, where the order of the tiles never changes.

use std::ops::RangeInclusive;

use super::board::{Board, Move, reachable};

pub(super) fn distance(start: &Board, goal: &Board) -> Option<u32> {
    if !reachable(start, goal) {
        return None;
    }
    Some(start.blank().abs_diff(goal.blank()) as u32)
}

pub(super) fn moves(start: &Board, goal: &Board) -> Option<Vec<Move>> {
    let onward = if start.size().rows() == 1 {
        Move::Right
    } else {
        Move::Down
    };
    let direction = if start.blank() < goal.blank() {
        onward
    } else {
        onward.opposite()
    };
    Some(vec![direction; distance(start, goal)? as usize])
}

pub(super) fn counts(goal: &Board) -> Vec<u64> {
    let before = goal.blank();
    let after = goal.size().cells() - 1 - goal.blank();
    let mut counts = vec![1; before.max(after) + 1];
    // At these distances the blank can be on either side of its home.
    counts[1..=before.min(after)].fill(2);
    counts
}

pub(super) fn sample(
    goal: &Board,
    distance: &RangeInclusive<u32>,
    below: &mut dyn FnMut(u64) -> u64,
) -> Option<Board> {
    let mut blanks = (0..goal.size().cells())
        .filter(|cell| distance.contains(&(cell.abs_diff(goal.blank()) as u32)));
    let count = blanks.clone().count();
    if count == 0 {
        return None;
    }
    let blank = blanks.nth(below(count as u64) as usize)?;
    let mut tiles = goal.tiles().to_vec();
    tiles.remove(goal.blank());
    tiles.insert(blank, 0);
    Board::new(goal.size(), tiles).ok()
}
