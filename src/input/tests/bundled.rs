//! The bundled problems' descriptions.

use std::collections::BTreeSet;
use std::path::Path;

use super::*;
use crate::input::generate::exhaustive::singles;

fn bundled(name: &str) -> Format {
    let file = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("problems")
        .join(name)
        .join("problem.yaml");
    Format::parse(
        Node::read(&file).unwrap().get("input").unwrap(),
        SOLVER.clone(),
    )
    .unwrap()
}

/// The edge cases and three random tests.
fn data(format: &Format) -> Vec<String> {
    let mut inputs: Vec<_> = format
        .edges(&mut rng(0))
        .unwrap()
        .into_iter()
        .map(|(_, input)| input)
        .collect();
    inputs.extend((0..3).map(|seed| format.sample(&mut rng(seed), Scale::Mixed(seed)).unwrap()));
    inputs
        .iter()
        .map(|input| checked_text(format, input))
        .collect()
}

fn sorted(word: &str) -> String {
    let mut letters: Vec<_> = word.chars().collect();
    letters.sort_unstable();
    letters.into_iter().collect()
}

#[test]
fn letter_slide_has_all_720_boards_in_one_test() {
    let format = bundled("letter-slide");
    let all = format.exhaustive().unwrap();
    assert_eq!(all.len(), 1);
    let text = checked_text(&format, &all[0]);
    assert_eq!(text.lines().skip(1).collect::<BTreeSet<_>>().len(), 720);
    assert_eq!(singles(&format, 1_000).unwrap().len(), 720);
    for text in data(&format).into_iter().chain([text]) {
        let (count, boards) = text.split_once('\n').unwrap();
        assert_eq!(count.parse(), Ok(boards.lines().count()));
        assert!((1..=1000).contains(&boards.lines().count()));
        for board in boards.lines() {
            assert_eq!(sorted(board), "*ABCDE");
        }
    }
}

#[test]
fn nine_grid_edges_have_the_extreme_answers_and_every_goal_blank() {
    let format = bundled("nine-grid");
    let mut answers = BTreeSet::new();
    let mut blanks = BTreeSet::new();
    for (_, input) in format.edges(&mut rng(0)).unwrap() {
        let text = checked_text(&format, &input);
        assert_eq!(
            text.lines().map(sorted).collect::<Vec<_>>(),
            [".12345678"; 2]
        );
        blanks.insert(text.lines().nth(1).unwrap().find('.').unwrap());
        let (start, goal) = &format.boards(&input, "start")[0];
        answers.insert(SOLVER.distance(start, goal).unwrap());
    }
    assert_eq!(blanks.len(), 9);
    for answer in [None, Some(0), Some(1), Some(31)] {
        assert!(answers.contains(&answer), "{answers:?}");
    }
    assert!(data(&narrow(&format, "start: {distance: 0..10}")).len() > 15);
}

#[test]
fn sliding_puzzle_data_passes_an_independent_validator() {
    for text in data(&narrow(&bundled("sliding-puzzle"), "{r: ..3, c: ..3}")) {
        let rows = numbers(&text);
        let [r, c] = rows[0][..] else {
            panic!("{text}")
        };
        let mut tiles = rows[1..].concat();
        tiles.sort_unstable();
        assert!((2..=3).contains(&r));
        assert!((2..=3).contains(&c));
        assert!(rows[1..].iter().all(|row| row.len() as i64 == c));
        assert_eq!(tiles, (0..r * c).collect::<Vec<_>>());
    }
}

#[test]
fn max_subarray_data_passes_an_independent_validator_and_reaches_the_limits() {
    let mut overflows = false;
    let mut negative = false;
    let mut most_cases = 0;
    for text in data(&bundled("max-subarray")) {
        let rows = numbers(&text);
        let cases: Vec<_> = rows[1..].chunks(2).collect();
        assert!(rows[0] == [cases.len() as i64]);
        assert!((1..=10_000).contains(&cases.len()));
        assert!(cases.iter().map(|case| case[1].len()).sum::<usize>() <= 200_000);
        most_cases = most_cases.max(cases.len());
        for case in cases {
            assert!(case[0] == [case[1].len() as i64]);
            assert!(case[1].iter().all(|number| number.abs() <= 1_000_000_000));
            overflows |= case[1].iter().sum::<i64>() == 200_000 * 1_000_000_000;
            negative |= case[1].len() > 1 && case[1].iter().all(|&number| number < 0);
        }
    }
    assert!(overflows);
    assert!(negative);
    assert!(most_cases == 10_000);
}

#[test]
fn shortest_path_data_passes_an_independent_validator() {
    for text in data(&narrow(&bundled("shortest-path"), "{n: ..2000, m: ..4000}")) {
        let rows = numbers(&text);
        let [n, m, s, t] = rows[0][..] else {
            panic!("{text}")
        };
        let vertices = 1..=n;
        assert!((2..=2000).contains(&n));
        assert!((1..=4000).contains(&m));
        assert!(vertices.contains(&s));
        assert!(vertices.contains(&t));
        assert_ne!(s, t);
        let mut edges = BTreeSet::new();
        for row in &rows[1..] {
            let [from, to, 0..=1_000_000_000] = row[..] else {
                panic!("{row:?}")
            };
            assert!(vertices.contains(&from));
            assert!(vertices.contains(&to));
            assert_ne!(from, to);
            edges.insert((from, to));
        }
        assert_eq!([edges.len(), rows.len() - 1], [m as usize; 2]);
    }
}
