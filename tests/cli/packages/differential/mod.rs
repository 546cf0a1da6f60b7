//! Random scored packages get the scores that problemtools gives them, also once imported.
//!
//! `DIFFERENTIAL_PACKAGES` sets how many are tried, and `DIFFERENTIAL_SEED` the first seed.

mod random_package;

use std::ops::Range;

use serde_json::Value;

use crate::harness::{self, Folder, Ran, items};
use random_package::REJECTION_PERCENTAGES;

const USUAL_COUNT: u64 = 36;
/// How many packages one process of problemtools judges.
const BATCH: u64 = 100;
/// problemtools rounds each group's score to six decimals.
const TOLERANCE: f64 = 1e-4;

#[derive(Debug, Default)]
struct Tally {
    packages: usize,
    /// Submissions whose score equals that of problemtools.
    equal: usize,
    /// Those of them that have some points, but not all.
    partial: usize,
    /// Submissions that get JE, where problemtools reports a score outside its range.
    out_of_range: usize,
    /// Packages whose imported copy has a `total`.
    nested: usize,
    faults: Vec<String>,
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

#[test]
fn random_packages_score_as_in_problemtools() {
    needs!("gcc", "verifyproblem");
    let first = setting("DIFFERENTIAL_SEED", 0);
    let end = first + setting("DIFFERENTIAL_PACKAGES", USUAL_COUNT);
    let mut tally = Tally::default();
    for start in (first..end).step_by(BATCH as usize) {
        compare_batch(start..end.min(start + BATCH), &mut tally);
        println!("{tally:?}");
    }
    assert!(tally.faults.is_empty(), "{}", tally.faults.join("\n"));
    if tally.packages as u64 >= USUAL_COUNT {
        assert!(tally.partial >= tally.packages / 2, "{tally:?}");
        assert!((1..tally.packages).contains(&tally.nested), "{tally:?}");
    }
}

fn compare_batch(seeds: Range<u64>, tally: &mut Tally) {
    let folder = Folder::workspace();
    folder.write("scores.c", random_package::VALIDATOR);
    let mut submissions = String::new();
    for index in 0..REJECTION_PERCENTAGES.len() {
        let path = format!("submissions/s{index}.c");
        folder.write(&path, random_package::submission(index));
        submissions += &format!(" {path}");
    }
    let mut names = Vec::new();
    for seed in seeds {
        let name = format!("seed{seed}");
        random_package::write(&folder, &name, seed);
        names.push(name);
    }
    for (name, theirs) in names.iter().zip(problemtools_outcomes(&folder, &names)) {
        tally.packages += 1;
        if let Err(fault) = compare_package(&folder, name, &submissions, &theirs, tally) {
            tally.faults.push(format!("{name}: {fault}"));
        }
    }
}

fn problemtools_outcomes(folder: &Folder, names: &[String]) -> Vec<Value> {
    // The command's first line names the Python that has the library.
    let command = std::fs::read_to_string(harness::find("verifyproblem").unwrap()).unwrap();
    let first_line = command.lines().next().unwrap();
    let mut words = first_line.trim_start_matches("#!").split_whitespace();
    folder.write("scores.py", include_str!("problemtools_scores.py"));
    let mut python = folder.program(words.next().unwrap());
    python.args(words).env("TMPDIR", folder.root());
    python
        .args(["scores.py", "scores.c", "submissions"])
        .args(names);
    let ran = Ran::of(&mut python).exits(0);
    let lines = ran.stdout.lines();
    let outcomes: Vec<Value> = lines
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(outcomes.len(), names.len());
    outcomes
}

fn compare_package(
    folder: &Folder,
    name: &str,
    submissions: &str,
    theirs: &Value,
    tally: &mut Tally,
) -> Result<(), String> {
    let ours = results(folder, &format!("./{name} {submissions} --jobs 2"))?;
    let imported = folder.judge(&format!("import ./{name} --name copy-{name}"));
    if imported.code != Some(0) {
        return Err(format!("not imported: {}", imported.stderr));
    }
    let description = folder.read(format!("problems/copy-{name}/problem.yaml"));
    tally.nested += usize::from(description.contains("\ntotal:"));
    // Running the tests that cannot count must not change a score either.
    let of_copy = results(folder, &format!("copy-{name} {submissions} --all --jobs 1"))?;
    for (index, theirs) in items(theirs).iter().enumerate() {
        assert_ne!(theirs["verdict"], "JE", "{name}");
        // On Kattis only an accepted submission has a score.
        let expected = if theirs["verdict"] == "AC" {
            theirs["score"].as_f64().unwrap()
        } else {
            0.0
        };
        let in_range = theirs["in_range"] == true;
        for result in [&ours[index], &of_copy[index]] {
            let agrees = match result["score"].as_f64() {
                Some(score) => (score - expected).abs() < TOLERANCE,
                None => !in_range,
            };
            if !agrees {
                return Err(format!(
                    "s{index} gets {} {} on {}, but {theirs} in problemtools",
                    result["score"], result["message"], result["problem"]
                ));
            }
        }
        count_agreement(&ours[index], tally);
    }
    Ok(())
}

fn count_agreement(result: &Value, tally: &mut Tally) {
    let Some(score) = result["score"].as_f64() else {
        tally.out_of_range += 1;
        return;
    };
    tally.equal += 1;
    tally.partial += usize::from(score > 0.0 && Some(score) < result["max_score"].as_f64());
}

fn results(folder: &Folder, words: &str) -> Result<Value, String> {
    let ran = folder.judge(&format!("grade --json {words}"));
    if ran.code == Some(2) {
        return Err(format!("refused: {}{}", ran.stdout, ran.stderr));
    }
    Ok(ran.json()["results"].take())
}
