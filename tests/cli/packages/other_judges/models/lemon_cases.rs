//! Random Lemon contests, graded by `judge` and by the model.

use serde_json::{Value, json};

use super::{CRASH, Dice, SUBMISSIONS, lemon, our_scores, rounds, source_of, unescape};
use crate::harness::{Folder, items};

const ANSWERS: [&str; 3] = ["1_20|3|", "1_20<|3<|", "1_20|3||"];
const TEXTS: [&str; 15] = [
    "1_20|3",
    "1_20|3|",
    "1_20|3|||",
    "_1_20|3|",
    "1__20|3|",
    "1_20_|3|",
    "1_20|_3|_|",
    "1|20|3|",
    "|1_20|3|",
    "1_20||3|",
    "120|3|",
    "1_20.1|3|",
    "1.1_20|3|",
    "",
    CRASH,
];
/// The output is the percentage that the Lemon checker gives.
const PERCENTAGES: [&str; 7] = ["0", "10", "34", "50", "99", "150", CRASH];
/// The output is the exit code and the report of the testlib checker.
const REPORTS: [&str; 9] = [
    "1_wrong_answer_x|ok_x",
    "2_wrong_output_format_x",
    "33_partially_correct_(33)_x",
    "100_partially_correct_(100)_x",
    "7_points_0.29_x",
    "7_points_0.5_x|points_1",
    "7_points_1",
    "7_points_40",
    CRASH,
];

const LEMON_CHECKER: &str = r#"#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
    int percent = 0;
    fscanf(fopen(argv[2], "r"), "%d", &percent);
    fprintf(fopen(argv[5], "w"), "%.2f", atoi(argv[4]) * percent / 100.0);
}
"#;
const TESTLIB_CHECKER: &str = r#"#include <stdio.h>
int main(int argc, char **argv) {
    int code = 3;
    FILE *output = fopen(argv[2], "r");
    fscanf(output, "%d ", &code);
    for (int c; (c = getc(output)) != EOF;) putc(c, stderr);
    return code;
}
"#;

fn lemon_checker(output: &str, full: i64) -> String {
    let hundredths = full * output.parse::<i64>().unwrap();
    format!("{}.{:02}", hundredths / 100, hundredths % 100)
}

fn testlib_checker(output: &str, _full: i64) -> String {
    output.split_once(' ').unwrap().1.to_owned()
}

fn random_task(folder: &Folder, dice: &mut Dice, name: &str, mode: u8) -> Value {
    let mut cases = Vec::new();
    for case in 1..=2 + dice.below(4) {
        let mut inputs = Vec::new();
        let mut answers = Vec::new();
        for file in 0..dice.pick(&[1, 1, 2, 3]) {
            let answer = dice.pick(&ANSWERS);
            let input = match mode {
                4 => dice.input("100", &PERCENTAGES),
                5 => dice.input("0_ok_x", &REPORTS),
                _ => dice.input(answer, &TEXTS),
            };
            let stem = format!("{name}/{case}-{file}");
            folder.write(format!("e/data/{stem}.in"), input);
            folder.write(format!("e/data/{stem}.ans"), unescape(answer));
            inputs.push(format!("{stem}.in"));
            answers.push(format!("{stem}.ans"));
        }
        for earlier in 1..case {
            if dice.one_in(3) {
                inputs.push(format!("{earlier}_lemon_SUbtaskDEPENDENCE_fLAg"));
            }
        }
        cases.push(json!({
            "fullScore": dice.pick(&[0, 3, 10, 10, 21, 60, 100]),
            "timeLimit": 5000, "memoryLimit": 256, "inputFiles": inputs, "outputFiles": answers,
        }));
    }
    json!({
        "problemTitle": name, "sourceFileName": name, "subFolderCheck": false,
        "standardInputCheck": true, "standardOutputCheck": true, "testCases": cases,
        "comparisonMode": mode, "realPrecision": 2, "specialJudge": format!("spj{mode}.exe"),
    })
}

#[test]
fn random_contests_score_as_in_lemon() {
    needs!("gcc");
    for seed in rounds(4) {
        let mut dice = Dice::new(seed);
        let folder = Folder::workspace();
        folder
            .write("e/data/spj4.c", LEMON_CHECKER)
            .write("e/data/spj5.c", TESTLIB_CHECKER);
        let mut tasks = Vec::new();
        for mode in [0, 1, 3, 4, 5] {
            let name = format!("mode{mode}");
            tasks.push(random_task(&folder, &mut dice, &name, mode));
            for submission in 0..SUBMISSIONS {
                folder.write(
                    format!("e/source/{submission}/{name}.c"),
                    source_of(submission),
                );
            }
        }
        folder.write("e/e.cdf", json!({"tasks": tasks}).to_string());
        let document = folder.judge("contest e --out out --json").exits(0).json();
        folder.judge("import e").exits(0);
        for (index, task) in tasks.iter().enumerate() {
            let name = task["sourceFileName"].as_str().unwrap();
            let special = if name == "mode4" {
                lemon_checker
            } else {
                testlib_checker
            };
            let data = folder.path("e/data");
            let expected: Vec<f64> = (0..SUBMISSIONS)
                .map(|submission| lemon::score(task, &data, special, submission) as f64)
                .collect();
            let mut graded = vec![f64::NAN; SUBMISSIONS];
            for row in items(&document["standings"]) {
                let submission: usize = row["contestant"].as_str().unwrap().parse().unwrap();
                graded[submission] = row["problems"][index]["score"].as_f64().unwrap();
            }
            assert_eq!(graded, expected, "seed {seed}: {task:#}");
            assert_eq!(
                our_scores(&folder, name),
                expected,
                "seed {seed}, imported {name}"
            );
        }
    }
}
