//! The plainest solvers, on lists of tiles.

use std::collections::{HashMap, VecDeque};

const WAYS: [(char, isize, isize); 4] = [('U', -1, 0), ('D', 1, 0), ('L', 0, -1), ('R', 0, 1)];

fn blank(tiles: &[u32]) -> usize {
    tiles.iter().position(|&tile| tile == 0).unwrap()
}

fn neighbours(cell: usize, cells: usize, cols: usize) -> impl Iterator<Item = (char, usize)> {
    WAYS.into_iter().filter_map(move |(letter, down, right)| {
        let (row, col) = (
            (cell / cols).checked_add_signed(down)?,
            (cell % cols).checked_add_signed(right)?,
        );
        (row < cells / cols && col < cols).then_some((letter, row * cols + col))
    })
}

pub fn replay(start: &[u32], cols: usize, letters: &str) -> Vec<u32> {
    let mut tiles = start.to_vec();
    for letter in letters.chars() {
        let from = blank(&tiles);
        let to = neighbours(from, tiles.len(), cols)
            .find(|way| way.0 == letter)
            .expect("a legal move")
            .1;
        tiles.swap(from, to);
    }
    tiles
}

/// A tile that moves for nothing.
pub const FREE: u32 = u32::MAX;

/// Every board that can reach `goal`, with the fewest moves.
pub fn flood(goal: &[u32], cols: usize) -> HashMap<Vec<u32>, u32> {
    let (mut found, mut queue) = (HashMap::new(), VecDeque::from([(goal.to_vec(), 0)]));
    while let Some((tiles, depth)) = queue.pop_front() {
        if found.contains_key(&tiles) {
            continue;
        }
        let from = blank(&tiles);
        for (_, to) in neighbours(from, tiles.len(), cols) {
            let mut next = tiles.clone();
            next.swap(from, to);
            if tiles[to] == FREE {
                queue.push_front((next, depth))
            } else {
                queue.push_back((next, depth + 1))
            }
        }
        found.insert(tiles, depth);
    }
    found
}

/// IDA* on the Manhattan distance. `goal` must be reachable.
pub fn deepening(start: &[u32], goal: &[u32], cols: usize) -> u32 {
    fn within(
        tiles: &mut [u32],
        away: &[Vec<i32>],
        cols: usize,
        [at, last]: [usize; 2],
        sum: i32,
        left: i32,
    ) -> bool {
        sum == 0
            || sum <= left
                && neighbours(at, tiles.len(), cols).any(|(_, to)| {
                    let tile = &away[tiles[to] as usize];
                    tiles.swap(at, to);
                    let found = to != last
                        && within(
                            tiles,
                            away,
                            cols,
                            [to, at],
                            sum + tile[at] - tile[to],
                            left - 1,
                        );
                    tiles.swap(at, to);
                    found
                })
    }
    let mut away = vec![Vec::new(); goal.len()];
    for (home, &tile) in goal.iter().enumerate() {
        let steps =
            |cell: usize| (cell / cols).abs_diff(home / cols) + (cell % cols).abs_diff(home % cols);
        away[tile as usize] = (0..goal.len())
            .map(|cell| if tile == 0 { 0 } else { steps(cell) as i32 })
            .collect();
    }
    let sum = start
        .iter()
        .enumerate()
        .map(|(cell, &tile)| away[tile as usize][cell])
        .sum();
    let solved = |&limit: &i32| {
        within(
            &mut start.to_vec(),
            &away,
            cols,
            [blank(start), usize::MAX],
            sum,
            limit,
        )
    };
    (sum..).step_by(2).find(solved).unwrap() as u32
}
