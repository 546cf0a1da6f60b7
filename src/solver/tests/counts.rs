//! How many boards are at each distance, beside the OEIS sequence that lists them.

use super::*;
use crate::solver::kernel::Kernel;
use crate::solver::lehmer;

/// A cycle of 12 boards.
const TWO_BY_TWO: &[u64] = &[1, 2, 2, 2, 2, 2, 1];
/// A090034.
const TWO_BY_THREE: &[u64] = &[
    1, 2, 3, 5, 6, 7, 10, 12, 12, 16, 23, 25, 28, 39, 44, 40, 29, 21, 18, 12, 6, 1,
];
/// A090035.
const TWO_BY_FOUR: &[u64] = &[
    1, 2, 3, 6, 10, 14, 19, 28, 42, 61, 85, 119, 161, 215, 293, 396, 506, 632, 788, 985, 1194,
    1414, 1664, 1884, 1999, 1958, 1770, 1463, 1076, 667, 361, 190, 88, 39, 19, 7, 1,
];
/// A089473.
const CORNER: &[u64] = &[
    1, 2, 4, 8, 16, 20, 39, 62, 116, 152, 286, 396, 748, 1024, 1893, 2512, 4485, 5638, 9529, 10878,
    16993, 17110, 23952, 20224, 24047, 15578, 14560, 6274, 3910, 760, 221, 2,
];
/// A090036.
const TWO_BY_FIVE: &[u64] = &[
    1, 2, 3, 6, 11, 19, 30, 44, 68, 112, 176, 271, 411, 602, 851, 1232, 1783, 2530, 3567, 4996,
    6838, 9279, 12463, 16597, 21848, 28227, 35682, 44464, 54597, 65966, 78433, 91725, 104896,
    116966, 126335, 131998, 133107, 128720, 119332, 106335, 91545, 75742, 60119, 45840, 33422,
    23223, 15140, 9094, 5073, 2605, 1224, 528, 225, 75, 20, 2,
];
/// A090166.
const THREE_BY_FOUR: &[u64] = &[
    1, 2, 4, 9, 20, 37, 63, 122, 232, 431, 781, 1392, 2494, 4442, 7854, 13899, 24215, 41802, 71167,
    119888, 198363, 323206, 515778, 811000, 1248011, 1885279, 2782396, 4009722, 5621354, 7647872,
    10065800, 12760413, 15570786, 18171606, 20299876, 21587248, 21841159, 20906905, 18899357,
    16058335, 12772603, 9515217, 6583181, 4242753, 2503873, 1350268, 643245, 270303, 92311, 27116,
    5390, 1115, 86, 18,
];
/// A090167 up to 38 moves; the rest was counted by another program.
const TWO_BY_SIX: &[u64] = &[
    1, 2, 3, 6, 11, 20, 36, 60, 95, 155, 258, 426, 688, 1106, 1723, 2615, 3901, 5885, 8851, 13205,
    19508, 28593, 41179, 58899, 83582, 118109, 165136, 228596, 312542, 423797, 568233, 755727,
    994641, 1296097, 1667002, 2119476, 2660415, 3300586, 4038877, 4877286, 5804505, 6810858,
    7864146, 8929585, 9958080, 10902749, 11716813, 12356080, 12791679, 13002649, 12981651,
    12723430, 12245198, 11572814, 10738102, 9772472, 8720063, 7623133, 6526376, 5459196, 4457799,
    3546306, 2749552, 2068975, 1510134, 1064591, 720002, 464913, 284204, 165094, 89649, 45758,
    21471, 9583, 3829, 1427, 430, 129, 33, 12, 2,
];
/// A089483.
const EDGE: &[u64] = &[
    1, 3, 5, 10, 14, 28, 42, 80, 108, 202, 278, 524, 726, 1348, 1804, 3283, 4193, 7322, 8596,
    13930, 14713, 21721, 19827, 25132, 18197, 18978, 9929, 7359, 2081, 878, 126, 2,
];
/// A089474.
const CENTRE: &[u64] = &[
    1, 4, 8, 8, 16, 32, 60, 72, 136, 200, 376, 512, 964, 1296, 2368, 3084, 5482, 6736, 11132,
    12208, 18612, 18444, 24968, 19632, 22289, 13600, 11842, 4340, 2398, 472, 148,
];

/// Asks about every arrangement of the tiles.
fn count_by_distance(solver: &Solver, goal: &Board) -> Vec<u64> {
    let cells = goal.size().cells();
    let mut counts = Vec::new();
    for rank in 0..lehmer::factorial(cells) {
        let tiles = lehmer::unrank(rank, cells)[..cells]
            .iter()
            .map(|&tile| tile.into())
            .collect();
        let start = Board::new(goal.size(), tiles).unwrap();
        if let Some(distance) = solver.distance(&start, goal).unwrap() {
            counts.resize(counts.len().max(distance as usize + 1), 0);
            counts[distance as usize] += 1;
        }
    }
    counts
}

#[test]
fn small_sizes_have_the_published_counts() {
    let mut rng = Rng::new(1, &[]);
    let mut portable = Solver::new();
    portable.store.kernel = Kernel::Portable;
    let sizes = [
        (2, 2, 1, TWO_BY_TWO),
        (2, 3, 5, TWO_BY_THREE),
        (4, 2, 6, TWO_BY_FOUR),
        (2, 5, 4, TWO_BY_FIVE),
        (3, 3, 8, CORNER),
        (3, 3, 5, EDGE),
        (3, 3, 4, CENTRE),
    ];
    for (rows, cols, blank, expected) in sizes {
        let goal = shuffled(rows, cols, blank, &mut rng);
        for solver in [&SHARED, &portable] {
            assert_eq!(count_by_distance(solver, &goal), expected, "{goal:?}");
            assert_eq!(solver.counts(&goal).unwrap().unwrap(), expected, "{goal:?}");
            assert_eq!(solver.diameter(&goal), Ok(Some(expected.len() as u32 - 1)));
        }
    }
}

/// The complete table has the counts, survives the cache, and agrees with a search on the farthest
/// boards.
fn check_twelve(rows: usize, cols: usize, expected: &[u64]) {
    let folder = tempfile::tempdir().unwrap();
    let mut rng = Rng::new(2, &[]);
    let goal = shuffled(rows, cols, 11, &mut rng);
    let built = Solver::new().cache_dir(folder.path().into());
    let loaded = Solver::new().cache_dir(folder.path().into());
    assert_eq!(built.counts(&goal).unwrap().unwrap(), expected);
    assert_eq!(loaded.is_cached(&goal), Some(true));
    assert_eq!(loaded.counts(&goal).unwrap().unwrap(), expected);
    let searching = Solver::new();
    let farthest = expected.len() as u32 - 1;
    for distance in [7, 40, 41, farthest - 5, farthest] {
        let start = sample(&loaded, &goal, distance..=distance, &mut rng.clone()).unwrap();
        let other = if distance <= 40 { &searching } else { &built };
        let again = sample(other, &goal, distance..=distance, &mut rng.clone()).unwrap();
        assert_eq!(again, start);
        assert_solves(&searching, &start, &goal, Some(distance));
        assert_eq!(loaded.moves(&start, &goal), searching.moves(&start, &goal));
    }
    assert_eq!(
        loaded.sample(&goal, farthest + 1..=u32::MAX, &mut |_| 0),
        Ok(None)
    );
}

#[test]
fn three_by_four_has_the_published_counts() {
    check_twelve(3, 4, THREE_BY_FOUR);
}

#[test]
fn two_by_six_has_the_published_counts() {
    check_twelve(2, 6, TWO_BY_SIX);
}
