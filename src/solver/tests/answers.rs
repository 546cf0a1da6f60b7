//! Distances and moves, for every size and every cell of the goal's blank.

use super::*;
use crate::solver::{BoardError, SolveError, reachable};

#[test]
fn small_sizes_and_lines_agree_with_a_breadth_first_search() {
    let mut rng = Rng::new(3, &[]);
    for (rows, cols) in [
        (1, 1),
        (1, 2),
        (1, 4),
        (4, 1),
        (2, 2),
        (2, 3),
        (3, 2),
        (2, 4),
        (4, 2),
        (3, 3),
    ] {
        for blank in 0..rows * cols {
            let goal = shuffled(rows, cols, blank, &mut rng);
            let distances = oracle::breadth_first(goal.tiles(), cols);
            assert_eq!(
                SHARED.diameter(&goal),
                Ok(distances.values().max().copied())
            );
            for _ in 0..200 {
                let start = random(rows, cols, &mut rng);
                assert_solves(
                    &SHARED,
                    &start,
                    &goal,
                    distances.get(start.tiles()).copied(),
                );
            }
        }
    }
}

#[test]
fn larger_sizes_agree_with_a_plain_search() {
    let mut rng = Rng::new(4, &[]);
    for (rows, cols) in [(2, 5), (5, 2), (3, 4), (4, 3), (2, 6), (6, 2), (4, 4)] {
        for blank in 0..rows * cols {
            let goal = shuffled(rows, cols, blank, &mut rng);
            for steps in [0, 1, 2, 13, 24, 31, 38] {
                let start = walked(&goal, steps, &mut rng);
                assert_solves(
                    &SHARED,
                    &start,
                    &goal,
                    Some(oracle::ida_star(start.tiles(), goal.tiles(), cols)),
                );
                // Exchanging the tiles 1 and 2 makes the goal unreachable.
                let swapped: Vec<_> = start
                    .tiles()
                    .iter()
                    .map(|&tile| match tile {
                        1 => 2,
                        2 => 1,
                        other => other,
                    })
                    .collect();
                assert_solves(&SHARED, &board(rows, cols, &swapped), &goal, None);
            }
        }
    }
}

/// The two directions mostly use different tables, as the blanks are in different cells.
#[test]
fn random_pairs_are_as_far_in_both_directions() {
    let mut rng = Rng::new(5, &[]);
    for (rows, cols, count) in [(3, 4, 60), (6, 2, 30), (4, 4, 6)] {
        let pairs = std::iter::repeat_with(|| [(); 2].map(|()| random(rows, cols, &mut rng)));
        for [start, goal] in pairs
            .filter(|[start, goal]| reachable(start, goal))
            .take(count)
        {
            assert_solves(
                &SHARED,
                &start,
                &goal,
                SHARED.distance(&goal, &start).unwrap(),
            );
        }
    }
}

#[test]
fn a_million_cells_are_handled_where_no_search_is_needed() {
    let goal = Board::ordered(Size::new(1000, 1000).unwrap());
    let mut tiles = goal.tiles().to_vec();
    // A cycle of 999,999 tiles is an even permutation.
    tiles[..999_999].rotate_left(1);
    assert!(reachable(&board(1000, 1000, &tiles), &goal));
    tiles.swap(0, 1);
    assert!(!reachable(&board(1000, 1000, &tiles), &goal));

    let row = Board::ordered(Size::new(1, 1_000_000).unwrap());
    let start = Board::new(row.size(), (0..1_000_000).collect()).unwrap();
    assert_eq!(
        SHARED.moves(&start, &row),
        Ok(Some(vec![Move::Right; 999_999]))
    );
}

fn error_on_2x2(tiles: &[u32]) -> BoardError {
    Board::new(Size::new(2, 2).unwrap(), tiles.to_vec()).unwrap_err()
}

#[test]
fn bad_sizes_and_boards_are_refused() {
    for goal in [ordered(2, 7), ordered(3, 5), ordered(8, 2), ordered(5, 5)] {
        assert_eq!(
            SHARED.distance(&goal, &goal),
            Err(SolveError::Unsupported(goal.size()))
        );
        assert_eq!(
            SHARED.prepare(goal.size()),
            Err(SolveError::Unsupported(goal.size()))
        );
        assert_eq!(SHARED.diameter(&goal), Ok(None));
    }
    let wide = ordered(2, 3);
    let high = ordered(3, 2);
    assert_eq!(
        SHARED.moves(&wide, &high),
        Err(SolveError::Mismatch(wide.size(), high.size()))
    );
    assert!(!reachable(&wide, &high));

    assert_eq!(
        error_on_2x2(&[1, 2, 0]),
        BoardError::Length {
            expected: 4,
            found: 3
        }
    );
    assert_eq!(
        error_on_2x2(&[1, 2, 1, 0]),
        BoardError::Repeated { tile: 1, cell: 2 }
    );
    assert_eq!(error_on_2x2(&[1, 2, 3, 4]), BoardError::NoBlank);
    assert_eq!(
        error_on_2x2(&[1, 4, 3, 0]),
        BoardError::OutOfRange {
            tile: 4,
            cell: 1,
            largest: 3
        }
    );
    for (rows, cols) in [(0, 3), (1001, 1000), (usize::MAX, 2)] {
        assert!(Size::new(rows, cols).is_err(), "{rows}x{cols}");
    }
}
