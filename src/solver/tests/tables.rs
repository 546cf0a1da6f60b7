//! The pattern tables themselves, and the search on each kind of them.

use super::*;
use crate::solver::build::Builder;
use crate::solver::kernel::Kernel;
use crate::solver::kernel::memory::Table;
use crate::solver::transform::{SOLVED, Transform};

use crate::solver::search::{PatternTable, Search};
use crate::solver::tiers::Tiers;

fn build(pattern: &Pattern, kernel: Kernel, threads: usize) -> Table {
    Builder { kernel, threads }.build(pattern, &|_| (), &|_| ())
}

#[test]
fn values_count_the_moves_of_the_patterns_own_tiles() {
    for (rows, cols, homes) in [
        (4, 4, 0xE000),
        (4, 3, 0x0036),
        (3, 3, 0x01F0),
        (3, 3, 0x007E),
        (4, 2, 0x00FE),
    ] {
        let pattern = pattern(rows, cols, homes);
        let table = build(&pattern, Kernel::best(), 1);
        let goal: Vec<_> = (0..(rows * cols) as u32)
            .map(|home| {
                if home == 0 || homes >> home & 1 == 1 {
                    home
                } else {
                    oracle::FREE
                }
            })
            .collect();
        for (tiles, value) in oracle::breadth_first(&goal, cols) {
            let mut locations = SOLVED;
            for (cell, &tile) in (0..).zip(&tiles) {
                if tile != oracle::FREE {
                    locations[tile as usize] = cell;
                }
            }
            assert_eq!(
                pattern.descend(&table, &locations).len() as u32,
                value,
                "{tiles:?}"
            );
        }
    }
}

/// If this hash changes, so must the version of the cache's files.
#[test]
fn every_kernel_and_number_of_threads_builds_the_same_bytes() {
    let mut all = blake3::Hasher::new();
    let patterns = [
        (4, 4, 0xE000),
        (4, 3, 0x003E),
        (4, 4, 0x1332),
        (4, 3, 0x00FE),
        (5, 2, 0x01FE),
        (5, 2, 0x03FE),
    ];
    for (rows, cols, homes) in patterns {
        let pattern = pattern(rows, cols, homes);
        let table = build(&pattern, Kernel::Portable, 1);
        assert!(
            table[..] == build(&pattern, Kernel::best(), 3)[..],
            "{rows}x{cols} {homes:x}"
        );
        all.update(&table);
    }
    assert_eq!(&all.finalize().to_hex()[..16], "deb664b3079263b4");
}

/// Eight tiles are numbered in a way of their own, and their 4x4 table is too slow to build in a
/// test.
#[test]
fn any_partition_and_kernel_find_the_same_moves() {
    let mut rng = Rng::new(6, &[]);
    let goal = shuffled(4, 3, 0, &mut rng);
    let transform = Transform::of(&goal);
    for (partition, kernel) in [
        (&[0x0FF0, 0x000E][..], Kernel::best()),
        (&[0x001E, 0x01E0, 0x0E00], Kernel::Portable),
    ] {
        let tables = partition.iter().map(|&homes| {
            let pattern = pattern(4, 3, homes);
            let table = build(&pattern, kernel, 1);
            PatternTable::new(pattern, table)
        });
        let search = Search::new(transform.class, tables.collect(), kernel);
        for steps in 200..240 {
            let start = walked(&goal, steps, &mut rng);
            let expected = SHARED.moves(&start, &goal).unwrap().unwrap();
            let (length, first) = search
                .solve(&transform.locations(&start, &goal), 0, &|_| true)
                .ok()
                .unwrap();
            assert_eq!(usize::from(length), expected.len());
            assert_eq!(first, expected[..expected.len().min(32)]);
        }
    }
}

#[test]
fn changing_tiers_in_mid_search_changes_no_answer() {
    let folder = tempfile::tempdir().unwrap();
    let mut rng = Rng::new(7, &[]);
    let solver = Solver::new().cache_dir(folder.path().into());
    let goal = shuffled(4, 4, 0, &mut rng);
    let transform = Transform::of(&goal);
    let store = &solver.store;
    let tiers = Tiers::new(transform.class);
    tiers.distance(
        &transform.locations(&walked(&goal, 30, &mut rng), &goal),
        store,
    );
    assert!(tiers.is_cached(0, store));
    assert!(
        !tiers.is_cached(1, store),
        "an easy board needs only the first tier"
    );

    let mut solved = Vec::new();
    while !tiers.is_cached(1, store) {
        let locations = transform.locations(&walked(&goal, 300, &mut rng), &goal);
        solved.push((locations, tiers.moves(&locations, store)));
    }
    for (locations, moves) in &solved {
        assert_eq!(&tiers.moves(locations, store), moves);
    }
    let (interrupted, moves) = solved.pop().unwrap();
    assert_eq!(
        SHARED.moves(&transform.board(&interrupted, &goal), &goal),
        Ok(Some(moves))
    );
}
