//! Random problems exported to Hydro, and random test data of Hydro's, against the model.

use serde_json::{Value, json};

use super::hydro::Hydro;
use super::{CRASH, Dice, SUBMISSIONS, our_scores, rounds, unescape};
use crate::harness::Folder;

/// An output starts with the percentage that a checker gives it. The checkers quote the rest.
const OUTPUTS: [&str; 10] = [
    "0",
    "0_score(500)_status(1)",
    "0_x|score(500)|ok_x",
    "0_x\u{2028}score(500)",
    "29",
    "50_x|points_1",
    "100_|",
    "_100",
    "100|||",
    CRASH,
];

const READING: &str = r#"#include <stdio.h>
#include <stdlib.h>
static int percent;
static char rest[200];
static void read_output(FILE *output) {
    fscanf(output, "%d", &percent);
    fread(rest, 1, sizeof rest - 1, output);
}
"#;
const TESTLIB: &str = r#"int main(int argc, char **argv) {
    read_output(fopen(argv[2], "r"));
    if (percent == 100) return fputs("ok fine", stderr), 0;
    if (percent == 0) return fprintf(stderr, "wrong answer %s", rest), 1;
    return fprintf(stderr, "points %g %s", percent / 100.0, rest), 7;
}
"#;
const KATTIS: &str = r#"int main(int argc, char **argv) {
    read_output(stdin);
    return percent == 100 ? 42 : 43;
}
"#;
const LEMON: &str = r#"int main(int argc, char **argv) {
    read_output(fopen(argv[2], "r"));
    fprintf(fopen(argv[5], "w"), "%d", atoi(argv[4]) * percent / 100);
}
"#;
const SILENT: &str = "import sys\nsys.exit(open(sys.argv[2]).read().split()[0] != '100')\n";

const MULTIPLIER: &str = "import re, sys
percent, rest = re.match(r'(?s)\\s*(\\d+)(.*)', sys.stdin.read()).groups()
open(sys.argv[3] + 'judgemessage.txt', 'w').write(rest)
open(sys.argv[3] + 'score_multiplier.txt', 'w').write(str(int(percent) / 100))
sys.exit(43 if percent == '0' else 42)
";

/// Writes a checker if the `kind` has one, and returns the value of `compare`.
fn add_compare(folder: &Folder, kind: u64) -> Value {
    let (file, main, protocol, scores) = match kind % 8 {
        0 => return json!("lines"),
        1 => return json!("words"),
        2 => return json!("lemon-lines"),
        3 => ("check.cpp", TESTLIB, "testlib", true),
        4 => ("check.py", MULTIPLIER, "kattis", true),
        5 => ("check.py", SILENT, "testlib", false),
        6 => ("check.cpp", KATTIS, "kattis", false),
        _ => ("check.c", LEMON, "lemon", true),
    };
    let start = if file == "check.py" { "" } else { READING };
    folder.write(format!("p/{file}"), format!("{start}{main}"));
    json!({"program": file, "protocol": protocol, "scores": scores})
}

/// Each test is worth a multiple of 100, because Hydro rounds partial scores down.
/// Hydro cannot tell a Lemon checker's verdict on a test worth 0, so it gets no such tests.
fn random_groups(dice: &mut Dice, compare: &Value) -> Vec<Value> {
    let is_lemon = compare["protocol"] == "lemon";
    // A Kattis checker's scores are refused if the tests with points differ in worth.
    let highest = if compare["protocol"] == "kattis" && compare["scores"] == true {
        100
    } else {
        200
    };
    let mut groups: Vec<Value> = Vec::new();
    let count = 2 + dice.below(4);
    for index in 0..count {
        let mut tests = Vec::new();
        for number in 0..=dice.below(3) {
            // The last line keeps the inputs of a group apart.
            let input = format!("{}{number}\n", dice.input("100|", &OUTPUTS));
            tests.push(json!({"input": input, "answer": unescape("100|")}));
        }
        let scoring = dice.pick(&["max", "all", "all", "sum", "min"][usize::from(is_lemon)..]);
        let worth = if index + 1 < count && !is_lemon {
            dice.pick(&[0, 100, highest])
        } else {
            100
        };
        let points = if scoring == "sum" {
            worth * tests.len()
        } else {
            worth
        };
        let mut needs = Vec::new();
        for earlier in &groups {
            if dice.one_in(2) {
                needs.push(earlier["name"].clone());
            }
        }
        groups.push(json!({
            "name": format!("g{index}"), "points": points, "scoring": scoring,
            "needs": needs, "tests": tests,
        }));
    }
    groups
}

fn model_scores(hydro: &mut Hydro, folder: &Folder) -> Vec<f64> {
    let scores = (0..SUBMISSIONS).map(|submission| hydro.score(&folder.path("h"), submission));
    scores.collect()
}

#[test]

fn random_exports_score_on_hydro_as_they_do_here() {
    needs!("gcc", "g++", "python3");
    let mut hydro = Hydro::new();
    for seed in rounds(8) {
        let mut dice = Dice::new(seed);
        let folder = Folder::empty();
        let compare = add_compare(&folder, seed);
        let groups = random_groups(&mut dice, &compare);
        let problem = json!({"compare": compare, "groups": groups});
        folder.write("p/problem.yaml", problem.to_string());
        let ours = our_scores(&folder, "p");
        folder.judge("export p --format hydro --out h").exits(0);
        let context = format!("seed {seed}: {problem:#}\n{}", folder.read("h/config.yaml"));
        assert_eq!(model_scores(&mut hydro, &folder), ours, "{context}");
        assert_eq!(our_scores(&folder, "h"), ours, "read back, {context}");
    }
}

/// Scores are often left unset, and do not divide evenly.
fn random_subtasks(folder: &Folder, dice: &mut Dice) -> Vec<Value> {
    let mut subtasks: Vec<Value> = Vec::new();
    for id in 1..=2 + dice.below(4) {
        let mut cases = Vec::new();
        for number in 0..=dice.below(3) {
            let stem = format!("{id}-{number}");
            let input = dice.input("100|", &["0", "29", "50", "_100", CRASH]);
            folder.write(format!("h/{stem}.in"), input);
            folder.write(format!("h/{stem}.out"), "100\n");
            cases.push(json!({"input": format!("{stem}.in"), "output": format!("{stem}.out")}));
        }
        let mut needs = Vec::new();
        for earlier in &subtasks {
            // Which cases of a `max` subtask Hydro runs depends on timing.
            if earlier["type"] != "max" && dice.one_in(2) {
                needs.push(earlier["id"].clone());
            }
        }
        if dice.one_in(6) {
            needs.push(id.into());
        }
        let kinds = if needs.contains(&id.into()) { 2 } else { 3 };
        subtasks.push(json!({
            "id": id, "type": dice.pick(&["min", "sum", "max"][..kinds]),
            "score": dice.pick(&[0, 0, 7, 25, 100]), "if": needs, "cases": cases,
        }));
    }
    subtasks
}

#[test]
fn random_test_data_of_hydros_scores_here_as_it_does_there() {
    needs!("gcc");
    let mut hydro = Hydro::new();
    for seed in rounds(8) {
        let mut dice = Dice::new(seed);
        let folder = Folder::workspace();
        let mut config = json!({"time": "5s", "subtasks": random_subtasks(&folder, &mut dice)});
        let checkers = [("testlib", TESTLIB), ("lemon", LEMON), ("kattis", KATTIS)];
        if let Some((kind, main)) = checkers.get(seed as usize % 4) {
            folder.write("h/check.c", format!("{READING}{main}"));
            config["checker_type"] = json!(kind);
            config["checker"] = json!("check.c");
        }
        folder.write("h/config.yaml", config.to_string());
        let expected = model_scores(&mut hydro, &folder);
        assert_eq!(
            our_scores(&folder, "h"),
            expected,
            "seed {seed}: {config:#}"
        );
        folder.judge("import h --name kept").exits(0);
        assert_eq!(
            our_scores(&folder, "kept"),
            expected,
            "seed {seed}, imported"
        );
    }
}
