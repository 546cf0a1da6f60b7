//! The plainest solvers, on lists of tiles.

use std::collections::{HashMap, VecDeque};

const DIRECTIONS: [(char, isize, isize); 4] =
    [('U', -1, 0), ('D', 1, 0), ('L', 0, -1), ('R', 0, 1)];

fn blank(tiles: &[u32]) -> usize {
    tiles.iter().position(|&tile| tile == 0).unwrap()
}

fn neighbours(cell: usize, cells: usize, cols: usize) -> impl Iterator<Item = (char, usize)> {
    DIRECTIONS
        .into_iter()
        .filter_map(move |(letter, down, right)| {
            let row = (cell / cols).checked_add_signed(down)?;
            let col = (cell % cols).checked_add_signed(right)?;
            (row < cells / cols && col < cols).then_some((letter, row * cols + col))
        })
}

pub fn replay(start: &[u32], cols: usize, letters: &str) -> Vec<u32> {
    let mut tiles = start.to_vec();
    for letter in letters.chars() {
        let from = blank(&tiles);
        let (_, to) = neighbours(from, tiles.len(), cols)
            .find(|&(found, _)| found == letter)
            .expect("a legal move");
        tiles.swap(from, to);
    }
    tiles
}

/// A tile that moves at no cost.
pub const FREE: u32 = u32::MAX;

/// Every board that can reach `goal`, with the fewest moves.
pub fn breadth_first(goal: &[u32], cols: usize) -> HashMap<Vec<u32>, u32> {
    let mut found = HashMap::new();
    let mut queue = VecDeque::from([(goal.to_vec(), 0)]);
    while let Some((tiles, depth)) = queue.pop_front() {
        if found.contains_key(&tiles) {
            continue;
        }
        let from = blank(&tiles);
        for (_, to) in neighbours(from, tiles.len(), cols) {
            let mut next = tiles.clone();
            next.swap(from, to);
            if tiles[to] == FREE {
                queue.push_front((next, depth));
            } else {
                queue.push_back((next, depth + 1));
            }
        }
        found.insert(tiles, depth);
    }
    found
}

/// IDA* on the Manhattan distance. `goal` must be reachable.
pub fn ida_star(start: &[u32], goal: &[u32], cols: usize) -> u32 {
    let mut distances = vec![vec![0; goal.len()]; goal.len()];
    for (home, &tile) in goal.iter().enumerate() {
        if tile == 0 {
            continue;
        }
        for (cell, distance) in distances[tile as usize].iter_mut().enumerate() {
            let vertical = (cell / cols).abs_diff(home / cols);
            let horizontal = (cell % cols).abs_diff(home % cols);
            *distance = (vertical + horizontal) as i32;
        }
    }
    let sum = start
        .iter()
        .enumerate()
        .map(|(cell, &tile)| distances[tile as usize][cell])
        .sum();
    let mut search = DepthFirst {
        tiles: start.to_vec(),
        distances,
        cols,
    };
    let mut limit = sum;
    while !search.solves(blank(start), None, sum, limit) {
        limit += 2;
    }
    limit as u32
}

struct DepthFirst {
    tiles: Vec<u32>,
    /// The Manhattan distance from home, indexed by tile and cell.
    distances: Vec<Vec<i32>>,
    cols: usize,
}

impl DepthFirst {
    /// Whether `limit` moves are enough. `sum` is the sum of the tiles' distances.
    fn solves(&mut self, blank: usize, previous: Option<usize>, sum: i32, limit: i32) -> bool {
        if sum == 0 {
            return true;
        }
        if sum > limit {
            return false;
        }
        for (_, to) in neighbours(blank, self.tiles.len(), self.cols) {
            if Some(to) == previous {
                continue;
            }
            let distances = &self.distances[self.tiles[to] as usize];
            let next_sum = sum + distances[blank] - distances[to];
            self.tiles.swap(blank, to);
            let found = self.solves(to, Some(blank), next_sum, limit - 1);
            self.tiles.swap(blank, to);
            if found {
                return true;
            }
        }
        false
    }
}
