//! Single rows and columns, where only the blank's place can change.

use std::ops::RangeInclusive;

use super::board::{Board, Move, reachable};

pub(super) fn distance(start: &Board, goal: &Board) -> Option<u32> {
    reachable(start, goal).then(|| start.blank().abs_diff(goal.blank()) as u32)
}

pub(super) fn moves(start: &Board, goal: &Board) -> Option<Vec<Move>> {
    let onward = if start.size().rows() == 1 {
        Move::Right
    } else {
        Move::Down
    };
    let way = if start.blank() < goal.blank() {
        onward
    } else {
        onward.opposite()
    };
    Some(vec![way; distance(start, goal)? as usize])
}

pub(super) fn counts(goal: &Board) -> Vec<u64> {
    let (before, after) = (goal.blank(), goal.size().cells() - 1 - goal.blank());
    (0..=before.max(after))
        .map(|distance| {
            if (1..=before.min(after)).contains(&distance) {
                2
            } else {
                1
            }
        })
        .collect()
}

pub(super) fn sample(
    goal: &Board,
    distance: &RangeInclusive<u32>,
    below: &mut dyn FnMut(u64) -> u64,
) -> Option<Board> {
    let blanks = || {
        (0..goal.size().cells())
            .filter(|cell| distance.contains(&(cell.abs_diff(goal.blank()) as u32)))
    };
    let count = Some(blanks().count()).filter(|&count| count > 0)?;
    let mut tiles = goal.tiles().to_vec();
    tiles.remove(goal.blank());
    tiles.insert(blanks().nth(below(count as u64) as usize)?, 0);
    Board::new(goal.size(), tiles).ok()
}
