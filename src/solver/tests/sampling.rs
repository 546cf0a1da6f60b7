//! Random boards at an exact distance.

use std::collections::HashSet;

use super::*;

#[test]
fn small_sizes_and_lines_give_every_board_in_the_range_and_no_other() {
    let mut rng = Rng::new(8, &[]);
    for (rows, cols, blank, range) in [
        (1, 7, 2, 2..=3),
        (5, 1, 4, 0..=9),
        (2, 3, 4, 19..=99),
        (3, 3, 5, 31..=31),
    ] {
        let goal = shuffled(rows, cols, blank, &mut rng);
        let boards = oracle::breadth_first(goal.tiles(), cols).into_iter();
        let expected: HashSet<_> = boards
            .filter(|(_, depth)| range.contains(depth))
            .map(|(tiles, _)| tiles)
            .collect();
        let drawn = (0..600).map(|_| {
            sample(&SHARED, &goal, range.clone(), &mut rng)
                .unwrap()
                .tiles()
                .to_vec()
        });
        assert_eq!(drawn.collect::<HashSet<_>>(), expected);
    }
}

#[test]
fn searched_sizes_give_the_exact_distance() {
    let mut rng = Rng::new(9, &[]);
    for (rows, cols) in [(3, 4), (4, 3), (2, 6), (6, 2), (4, 4)] {
        for distance in [0, 1, 2, 9, 20, 27, 33] {
            let goal = random(rows, cols, &mut rng);
            let start = sample(&SHARED, &goal, distance..=distance, &mut rng).unwrap();
            assert_eq!(
                oracle::ida_star(start.tiles(), goal.tiles(), cols),
                distance
            );
            assert_solves(&SHARED, &start, &goal, Some(distance));
        }
    }
}

#[test]
fn far_fifteen_puzzle_boards_are_found() {
    let goal = ordered(4, 4);
    let mut rng = Rng::new(10, &[]);
    for distance in [48, 55, 60] {
        let start = sample(&SHARED, &goal, distance..=distance, &mut rng).unwrap();
        assert_solves(&SHARED, &start, &goal, Some(distance));
    }
}

#[test]
fn a_range_with_no_board_gives_none() {
    let mut rng = Rng::new(11, &[]);
    for (rows, cols, low, high) in [
        (1, 3, 3, 9),
        (3, 3, 32, 40),
        (3, 3, 5, 4),
        (3, 4, 5, 4),
        (4, 4, 81, u32::MAX),
    ] {
        assert_eq!(
            sample(&SHARED, &ordered(rows, cols), low..=high, &mut rng),
            None
        );
    }
}

/// Generated test data depends on these.
#[test]
fn a_stream_always_gives_the_same_boards() {
    let drawn = [(3, 3, 20..=25), (3, 4, 25..=40), (4, 4, 30..=45)].map(|(rows, cols, range)| {
        let goal = ordered(rows, cols);
        let [fresh, used] = [&Solver::new(), &SHARED]
            .map(|solver| sample(solver, &goal, range.clone(), &mut Rng::new(12, &[])));
        assert_eq!(fresh, used);
        fresh
            .unwrap()
            .tiles()
            .iter()
            .map(|tile| format!("{tile:x}"))
            .collect::<String>()
    });
    assert_eq!(drawn, ["082463571", "1923508b6a74", "a13250649c78defb"]);
}
