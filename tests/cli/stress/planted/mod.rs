//! Twenty planted bugs, each with the smallest input that shows it. `BUG` picks one in each source.

use std::collections::HashMap;

use super::found;
use crate::harness::{Folder, Transcript};

/// Stresses each bug of `source`, and gives its input and answer.
fn find_bugs(input: &str, answer: &str, source: &str, bugs: usize) -> Vec<(String, String)> {
    let folder = Folder::workspace();
    folder.write(
        "problems/p/problem.yaml",
        format!("input: {input}\nanswer: {answer}\ntests: [edge]\n"),
    );
    folder.write("problems/p/right.c", format!("#define BUG 0\n{source}"));
    let mut findings = Vec::new();
    for bug in 1..=bugs {
        folder.write("wrong.c", format!("#define BUG {bug}\n{source}"));
        let report = found(&folder, "p wrong.c");
        assert_eq!(report["verdict"], "WA");
        let [input, answer, output] =
            ["input", "answer", "output"].map(|key| report[key].as_str().unwrap().to_owned());
        assert_ne!(answer, output);
        findings.push((input, answer));
    }
    findings
}

fn shrinks_to(input: &str, source: &str, smallest: &[&str]) {
    let findings = find_bugs(input, "{ program: right.c }", source, smallest.len());
    for ((shrunk, _), smallest) in findings.iter().zip(smallest) {
        println!("{} bytes for {}: {shrunk:?}", shrunk.len(), smallest.len());
        assert!(
            (smallest.len()..=2 * smallest.len()).contains(&shrunk.len()),
            "{shrunk:?} for {smallest:?}"
        );
    }
}

#[test]
fn array_bugs() {
    needs!("gcc");
    let input = "{ lines: [n, a], vars: { n: 1..1000, a: { array: n, of: -10^9..10^9 } } }";
    let past_the_buffer = format!("21\n{}1\n", "0 ".repeat(20));
    let overflow = "3\n715827883 715827883 715827882\n";
    shrinks_to(
        input,
        include_str!("array.c"),
        &["1\n-1\n", overflow, "2\n0 0\n", &past_the_buffer],
    );
}

#[test]
fn string_bugs() {
    needs!("gcc");
    let input = "{ lines: [s], vars: { n: 1..1000, s: { string: n, of: a-z } } }";
    shrinks_to(input, include_str!("string.c"), &["aa\n", "ababa\n", "z\n"]);
}

#[test]
fn tree_bugs() {
    needs!("gcc");
    let input = "{ lines: [n, t], vars: { n: 1..200, t: { tree: n, weight: 1..1000 } } }";
    let star = "5\n1 2 1\n1 3 1\n1 4 1\n1 5 2\n";
    let path = "8\n1 2 1\n2 3 1\n3 4 1\n4 5 1\n5 6 1\n6 7 1\n7 8 1\n";
    shrinks_to(
        input,
        include_str!("tree.c"),
        &["3\n1 2 1\n1 3 1\n", "2\n2 1 1\n", star, path],
    );
}

#[test]
fn graph_bugs() {
    needs!("gcc");
    let input = "{ lines: [n m s t, g], require: [s != t], vars: { n: 2..100, m: 1..500, \
                 s: 1..n, t: 1..n, \
                 g: { graph: n, edges: m, multi: true, weight: 1..1000 } } }";
    let smallest = [
        "2 1 1 2\n2 1 1\n",
        "2 2 1 2\n1 2 1\n1 2 2\n",
        "3 3 1 2\n1 2 3\n1 3 1\n3 2 1\n",
    ];
    shrinks_to(input, include_str!("graph.c"), &smallest);
}

#[test]
fn grid_bugs() {
    needs!("gcc");
    let input =
        "{ lines: [h w, g], vars: { h: 1..50, w: 1..50, g: { grid: [h, w], of: \".#\" } } }";
    shrinks_to(
        input,
        include_str!("grid.c"),
        &[
            "2 2\n#.\n.#\n",
            "2 2\n.#\n#.\n",
            "2 2\n.#\n##\n",
            "1 2\n.#\n",
        ],
    );
}

#[test]
fn board_bugs() {
    needs!("gcc");
    let input = "{ lines: [b], vars: { b: { board: [3, 3], tiles: numbers } } }";
    let found = find_bugs(
        input,
        "{ solver: min-moves, board: b }",
        include_str!("board.c"),
        2,
    );
    assert_eq!(
        found
            .iter()
            .map(|(_, distance)| distance.trim())
            .collect::<Vec<_>>(),
        ["13", "4"]
    );
}

/// The distance of each board that `ABCDE*` can reach, and whether it can with the blank never
/// coming back to a cell.
fn letter_slide() -> HashMap<Vec<u8>, (usize, bool)> {
    let mut known = HashMap::from([(b"ABCDE*".to_vec(), (0, true))]);
    let mut walks = std::collections::VecDeque::from([(b"ABCDE*".to_vec(), vec![5usize], true)]);
    while let Some((board, cells, is_simple)) = walks.pop_front() {
        let blank = cells[cells.len() - 1];
        for cell in (0..6usize)
            .filter(|cell| (cell / 3).abs_diff(blank / 3) + (cell % 3).abs_diff(blank % 3) == 1)
        {
            let mut moved = board.clone();
            let is_simple = is_simple && !cells.contains(&cell);
            moved.swap(blank, cell);
            if is_simple || !known.contains_key(&moved) {
                known.entry(moved.clone()).or_insert((cells.len(), false)).1 |= is_simple;
                walks.push_back((moved, [&cells[..], &[cell]].concat(), is_simple));
            }
        }
    }
    known
}

#[test]
fn a_wrong_letter_slide_gives_one_board_at_the_least_distance() {
    needs!("g++");
    let mut transcript = Transcript::default();
    let boards = letter_slide();
    let least = boards
        .values()
        .filter(|(_, is_simple)| !is_simple)
        .map(|(distance, _)| *distance)
        .min()
        .unwrap();
    let folder = Folder::bundled(&["letter-slide"]);
    let words = "letter-slide problems/letter-slide/solutions/blank-never-returns.cpp";
    for start in ["--seed 1", "--seed 2", "--from exhaustive-1"] {
        let report = found(&folder, &format!("{words} {start}"));
        let input = report["input"].as_str().unwrap();
        let board = input.strip_prefix("1\n").unwrap().trim_end();
        assert_eq!(boards[board.as_bytes()], (least, false));
        assert_eq!(report["answer"], "1\n");
        assert_eq!(report["output"], "0\n");
        assert_eq!(report["shrinking"], "smallest");
    }
    folder
        .judge(&format!("stress {words}"))
        .exits(1)
        .record(&mut transcript);
}
