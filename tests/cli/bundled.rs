//! The bundled problems and their committed data.

use std::collections::{BTreeSet, HashMap, VecDeque};

use crate::harness::{Folder, items};

const PUZZLES: [&str; 3] = ["letter-slide", "nine-grid", "sliding-puzzle"];
const OTHERS: [&str; 4] = [
    "nine-grid-moves",
    "guess-number",
    "max-subarray",
    "shortest-path",
];

/// The input and the answer of each committed test.
fn tests_of(problem: &str) -> Vec<(String, String)> {
    let folder = Folder::bundled(&[problem]);
    let manifest = folder.read(format!("testdata/{problem}/manifest.json"));
    let manifest: serde_json::Value = serde_json::from_str(&manifest).unwrap();
    let mut tests = Vec::new();
    for test in items(&manifest["tests"]) {
        let name = test["name"].as_str().unwrap();
        let input = folder.read(format!("testdata/{problem}/{name}.in"));
        let answer = folder.read(format!("testdata/{problem}/{name}.ans"));
        tests.push((input, answer));
    }
    tests
}

/// A plain search on strings, which shares nothing with the solver.
fn distances(goal: &str, width: usize, blank: u8) -> HashMap<Vec<u8>, i32> {
    let mut seen = HashMap::from([(goal.as_bytes().to_vec(), 0)]);
    let mut queue = VecDeque::from([goal.as_bytes().to_vec()]);
    while let Some(board) = queue.pop_front() {
        let at = board.iter().position(|&tile| tile == blank).unwrap();
        let depth = seen[&board];
        for to in (0..board.len())
            .filter(|to| (to / width).abs_diff(at / width) + (to % width).abs_diff(at % width) == 1)
        {
            let mut next = board.clone();
            next.swap(at, to);
            seen.entry(next.clone()).or_insert_with(|| {
                queue.push_back(next);
                depth + 1
            });
        }
    }
    seen
}

#[test]
fn the_committed_puzzle_data_is_what_the_generator_makes() {
    Folder::bundled(&PUZZLES).judge("generate --check").exits(0);
}

#[test]
fn the_other_committed_data_is_what_the_generator_makes() {
    needs!("g++", "python3");
    Folder::bundled(&OTHERS).judge("generate --check").exits(0);
}

#[test]
fn every_solution_gets_its_declared_verdict() {
    needs!("g++", "python3");
    let folder = Folder::bundled(&[&PUZZLES[..], &OTHERS].concat());
    let report = folder.judge("validate --json").exits(0).json();
    let solutions: Vec<_> = report["problems"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|problem| problem["solutions"].as_array().unwrap())
        .collect();
    assert!(solutions.len() > 30);
    assert!(
        solutions
            .iter()
            .all(|solution| solution["verdict"] != "SKIP")
    );
}

#[test]
fn letter_slide_holds_every_board_with_its_right_answer() {
    let reachable = distances("ABCDE*", 3, b'*');
    let mut boards = BTreeSet::new();
    assert_eq!(reachable.len(), 360);
    for (input, answer) in tests_of("letter-slide") {
        let right = input
            .lines()
            .skip(1)
            .map(|board| format!("{}\n", u8::from(reachable.contains_key(board.as_bytes()))));
        assert_eq!(answer, right.collect::<String>());
        boards.extend(input.lines().skip(1).map(str::to_owned));
    }
    assert_eq!(boards.len(), 720);
}

/// Names each tile after its cell in `goal`, so that one search serves all goals that have the
/// blank in the same cell.
fn relabel(goal: &str, board: &str) -> String {
    let mut labels = String::new();
    for tile in board.chars() {
        if tile == '.' {
            labels.push('.');
        } else {
            labels.push(char::from(b'a' + goal.find(tile).unwrap() as u8));
        }
    }
    labels
}

#[test]
fn nine_grid_holds_the_edge_cases_with_their_right_answers() {
    let mut answers = BTreeSet::new();
    let mut tables = HashMap::new();
    for (input, answer) in tests_of("nine-grid") {
        let (start, goal) = input.trim_end().split_once('\n').unwrap();

        let table = tables
            .entry(goal.find('.'))
            .or_insert_with(|| distances(&relabel(goal, goal), 3, b'.'));
        let right = table
            .get(relabel(goal, start).as_bytes())
            .copied()
            .unwrap_or(-1);
        assert_eq!(answer, format!("{right}\n"), "{input}");
        answers.insert(right);
    }
    assert!(answers.is_superset(&[-1, 0, 1, 31].into()));
    assert_eq!(tables.len(), 9);
}

#[test]
fn the_search_that_never_returns_passes_the_sample() {
    needs!("g++");
    let result = Folder::bundled(&["letter-slide"])
        .grade("letter-slide problems/letter-slide/solutions/blank-never-returns.cpp");
    assert_eq!(result["groups"][0]["verdict"], "AC");
    assert_eq!(result["verdict"], "WA");
}
