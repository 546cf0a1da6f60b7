//! The sliding-puzzle solver beside a textbook one, and 3x3 queries beside a search for each.
//!
//! `JUDGE_BENCH_BOARDS` names a file of 4x4 boards to use in place of 100 seeded ones, and
//! `JUDGE_BENCH_HARD` one that is solved once with the largest tables. A line is a number, 16 tiles
//! and the optimal length, with tabs between the three. The goal is `0 1 ... 15`.

use std::collections::{HashSet, VecDeque};
use std::hint::black_box;
use std::process::{Command, Stdio};
use std::time::Duration;

use gridjudge::solver::{Board, Move, Size, Solver, reachable};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::measure::{Bench, Target, report, seconds, side_by_side, status_kib, succeed};

const PUZZLE: &str = "puzzle --size 4x4 --goal 0123456789abcdef";

pub fn run() {
    pair_queries();
    let bench = Bench::new();
    fifteen_puzzle(&bench);
    easy_board(&bench);
    two_threads(&bench);
    if let Some((boards, lengths)) = listed("JUDGE_BENCH_HARD") {
        bench.write("hard", boards);
        let time = seconds(|| {
            assert_eq!(
                printed(&mut bench.judge(&format!("{PUZZLE} hard"))),
                lengths
            );
        });
        report(
            &format!(
                "{} hard boards on all cores, all right",
                lengths.lines().count()
            ),
            time,
            " s",
            Target::None,
        );
    }
}

fn shuffles(side: usize) -> impl Iterator<Item = Board> {
    let size = Size::new(side, side).expect("a small size");
    let mut rng = ChaCha8Rng::from_seed([1; 32]);
    std::iter::repeat_with(move || {
        let mut tiles: Vec<_> = (0..size.cells() as u32).collect();
        for last in 1..tiles.len() {
            tiles.swap(last, rng.next_u32() as usize % (last + 1));
        }
        Board::new(size, tiles).expect("a permutation")
    })
}

fn line(board: Board) -> String {
    let tiles: String = board
        .tiles()
        .iter()
        .map(|tile| format!("{tile} "))
        .collect();
    tiles + "\n"
}

/// Solvable 4x4 boards, a line each.
fn seeded(count: usize) -> String {
    let goal = Board::new(Size::new(4, 4).expect("a small size"), (0..16).collect())
        .expect("a permutation");
    shuffles(4)
        .filter(|board| reachable(board, &goal))
        .take(count)
        .map(line)
        .collect()
}

fn column(table: &str, index: usize) -> String {
    let mut cells = String::new();
    for row in table.lines() {
        cells += row.split('\t').nth(index).expect("three columns");
        cells += "\n";
    }
    cells
}

/// The boards and the lengths in the file that `variable` names, a line each.
fn listed(variable: &str) -> Option<(String, String)> {
    let text = std::fs::read_to_string(std::env::var_os(variable)?)
        .unwrap_or_else(|error| panic!("{variable}: {error}"));
    Some((column(&text, 1), column(&text, 2)))
}

fn printed(command: &mut Command) -> String {
    String::from_utf8(succeed(command).stdout).expect("numbers")
}

/// The most resident memory, in MB, watched until the process ends.
fn peak_memory(command: &mut Command) -> f64 {
    let mut child = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .expect("judge starts");
    let mut peak = None;
    while let Some(kib) = status_kib(child.id(), "VmHWM") {
        peak = Some(kib);
        std::thread::sleep(Duration::from_millis(1));
    }
    let kib = peak.expect("judge runs long enough to be watched");
    assert!(child.wait().expect("judge ends").success());
    kib * 1024.0 / 1e6
}

fn on_one_thread(bench: &Bench, words: &str) -> Command {
    bench.judge(&format!("{PUZZLE} --jobs 1 {words}"))
}

fn printed_with_empty_cache(bench: &Bench, words: &str) -> String {
    let cache = tempfile::tempdir_in(bench.path("")).expect("a scratch folder");
    printed(on_one_thread(bench, words).env("JUDGE_CACHE_DIR", cache.path()))
}

/// The textbook solver. With no input it only builds its tables.
fn baseline(bench: &Bench) -> Command {
    bench.command(bench.path("pdb663"), "")
}

fn printed_by_baseline(bench: &Bench) -> String {
    let boards = std::fs::File::open(bench.path("boards")).expect("just written");
    printed(baseline(bench).stdin(boards))
}

fn fifteen_puzzle(bench: &Bench) {
    let (boards, published) = listed("JUDGE_BENCH_BOARDS").unzip();
    let boards = boards.unwrap_or_else(|| seeded(100));
    bench.write("boards", &boards);
    bench.write("pdb663.cpp", include_str!("../baselines/pdb663.cpp"));
    succeed(&mut bench.command("g++", "-O3 -march=native -o pdb663 pdb663.cpp"));

    let prepare_memory = peak_memory(&mut on_one_thread(bench, "--prepare"));
    let lengths = published.unwrap_or_else(|| printed(&mut on_one_thread(bench, "boards")));
    let [textbook, cold, warm, textbook_build, prepare] = side_by_side(
        3,
        [
            &mut || assert_eq!(printed_by_baseline(bench), lengths),
            &mut || assert_eq!(printed_with_empty_cache(bench, "boards"), lengths),
            &mut || assert_eq!(printed(&mut on_one_thread(bench, "boards")), lengths),
            &mut || drop(succeed(&mut baseline(bench))),
            &mut || drop(printed_with_empty_cache(bench, "--prepare")),
        ],
    );
    report(
        &format!(
            "pdb663 on {} boards, with which every answer agrees",
            boards.lines().count()
        ),
        textbook,
        " s",
        Target::None,
    );
    report(
        &format!("Speed with an empty cache ({cold:.2} s)"),
        textbook / cold,
        "x",
        Target::AtLeast(5.0),
    );
    report(
        &format!("Speed after --prepare ({warm:.2} s)"),
        textbook / warm,
        "x",
        Target::AtLeast(20.0),
    );
    report(
        "Memory after --prepare",
        peak_memory(&mut on_one_thread(bench, "boards")),
        " MB",
        Target::AtMost(300.0),
    );
    let measure =
        format!("--prepare ({prepare:.2} s) over pdb663's table build ({textbook_build:.2} s)");
    report(&measure, prepare / textbook_build, "x", Target::AtMost(1.5));
    report(
        "Memory of --prepare",
        prepare_memory,
        " MB",
        Target::AtMost(1000.0),
    );
}

fn easy_board(bench: &Bench) {
    bench.write("easy", "4 1 2 3 8 5 6 7 0 9 10 11 12 13 14 15");
    let [time] = side_by_side(
        5,
        [&mut || assert_eq!(printed_with_empty_cache(bench, "easy"), "2\n")],
    );
    report(
        "One easy board with an empty cache",
        time * 1e3,
        " ms",
        Target::None,
    );
}

fn solve_thousand(bench: &Bench, jobs: usize) -> String {
    printed(&mut bench.judge(&format!("{PUZZLE} --jobs {jobs} thousand")))
}

fn two_threads(bench: &Bench) {
    bench.write("thousand", seeded(1000));
    let lengths = solve_thousand(bench, 1);
    let [one, two] = side_by_side(
        5,
        [
            &mut || assert_eq!(solve_thousand(bench, 1), lengths),
            &mut || assert_eq!(solve_thousand(bench, 2), lengths),
        ],
    );
    report(
        &format!("Two threads on 1,000 boards ({two:.2} s) beside one"),
        one / two,
        "x",
        Target::AtLeast(1.7),
    );
}

/// The tiles, packed into four bits each.
fn key(board: &Board) -> u64 {
    board
        .tiles()
        .iter()
        .fold(0, |key, &tile| key << 4 | u64::from(tile))
}

fn breadth_first(start: &Board, goal: &Board) -> Option<u32> {
    let mut seen = HashSet::from([key(start)]);
    let mut queue = VecDeque::from([(start.clone(), 0)]);
    while let Some((board, depth)) = queue.pop_front() {
        if board == *goal {
            return Some(depth);
        }
        let neighbours = Move::ALL.into_iter().filter_map(|way| board.apply(way));
        queue.extend(
            neighbours
                .filter(|next| seen.insert(key(next)))
                .map(|next| (next, depth + 1)),
        );
    }
    None
}

fn ask_all(solver: &Solver, starts: &[Board], goals: &[Board]) {
    for start in starts {
        for goal in goals {
            let _ = black_box(solver.distance(start, goal));
        }
    }
}

fn pair_queries() {
    const SEARCHED: usize = 10;
    let boards: Vec<_> = shuffles(3).take(3000).collect();
    let solver = Solver::new().threads(1);
    let [tables, queries, searches] = side_by_side(
        5,
        [
            &mut || ask_all(&Solver::new().threads(1), &boards[..1], &boards),
            &mut || ask_all(&solver, &boards, &boards),
            &mut || {
                for pair in boards.windows(2).take(SEARCHED) {
                    assert_eq!(
                        Ok(breadth_first(&pair[0], &pair[1])),
                        solver.distance(&pair[0], &pair[1])
                    );
                }
            },
        ],
    );
    let rate = (boards.len() * boards.len()) as f64 / queries;
    report(
        "3x3 tables for every goal",
        tables * 1e3,
        " ms",
        Target::AtMost(25.0),
    );
    report(
        "3x3 pair queries a second",
        rate / 1e6,
        " M",
        Target::AtLeast(30.0),
    );
    report(
        "The same by a breadth-first search for each",
        SEARCHED as f64 / searches,
        "",
        Target::None,
    );
}
