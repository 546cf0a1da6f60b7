//! Comparing a class's programs: against copydetect, and at ten times the size.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::measure::{Bench, Target, report, seconds, side_by_side, succeed};

const SOURCES: u64 = 2000;
const CONTEST: &str = "contest class --out out --problems ./p";

pub fn run() {
    let bench = class(SOURCES);
    let time = comparing(&bench);
    report(
        &format!("comparing {SOURCES} Python sources"),
        time,
        " s",
        Target::None,
    );
    let larger = comparing(&class(10 * SOURCES));
    report(
        "  ten times as many, against that",
        larger / time,
        "x",
        Target::AtMost(15.0),
    );
    if bench.command("copydetect", "--version").output().is_err() {
        return println!("  copydetect is not installed");
    }
    let mut copydetect = bench.command("copydetect", "-t class -e py -d 0.9 --disable-autoopen");
    let baseline = seconds(|| drop(succeed(&mut copydetect)));
    report("  copydetect", baseline, " s", Target::None);
    report(
        "  our time, as a part of that",
        100.0 * time / baseline,
        "%",
        Target::AtMost(25.0),
    );
}

/// The time that the comparison adds to a run whose results are all stored.
fn comparing(bench: &Bench) -> f64 {
    let said = succeed(&mut bench.judge(CONTEST)).stdout;
    assert!(String::from_utf8_lossy(&said).contains("similar pairs"));
    let without_flag = format!("{CONTEST} --no-similarity");
    let [without, with] = side_by_side(
        3,
        [
            &mut || drop(succeed(&mut bench.judge(&without_flag))),
            &mut || drop(succeed(&mut bench.judge(CONTEST))),
        ],
    );
    with - without
}

/// One contestant in fifty has copied a neighbour's program.
fn class(size: u64) -> Bench {
    let bench = Bench::new();
    bench.write(
        "judge.toml",
        "[languages.python]\ncompile = []\nrun = 'true {main}'\n",
    );
    bench.write("p/1.in", "\n");
    bench.write("p/1.ans", "\n");
    for contestant in 0..size {
        let author = contestant - u64::from(contestant % 50 == 1);
        bench.write(
            format!("class/s{contestant}/p.py"),
            format!("# {contestant}\n{}", source(author)),
        );
    }
    bench
}

/// A program of 80 lines.
fn source(seed: u64) -> String {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut pick = |words: &[&'static str]| words[rng.next_u32() as usize % words.len()];
    let mut text = "n = int(input())\na = list(map(int, input().split()))\n".to_owned();
    for _ in 0..39 {
        text += pick(&[
            "for i in range(n):",
            "if x < n:",
            "while x > y:",
            "if a[i] == y:",
        ]);
        text += "\n    x = y";
        for _ in 0..3 {
            text += pick(&[" + ", " - ", " * ", " // ", " % ", " ^ "]);
            text += pick(&["x", "a[i]", "a[i - 1]", "1", "2", "min(x, y)", "len(a)"]);
        }
        text += "\n";
    }
    text
}
