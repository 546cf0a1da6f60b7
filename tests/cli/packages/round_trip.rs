//! Random problems keep every submission's score through an export and reading it back.
//!
//! `JUDGE_TEST_ROUND_TRIPS=500` sets the number of problems, and `--nocapture` shows the counts.

use std::collections::BTreeMap;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::harness::{Folder, items};

const FORMATS: [&str; 7] = [
    "kattis",
    "kattis-legacy",
    "domjudge",
    "polygon",
    "hydro",
    "luogu",
    "plain",
];
const CHANGED: &str = "changed without notice";
const SUBMISSIONS: &str = "s0.c s1.c s2.c";

/// An input has a percentage for each submission, which prints its own. It crashes on -1.
fn submission(index: usize) -> String {
    format!(
        "#include <stdio.h>\nint main() {{ int p[3]; scanf(\"%d %d %d\", p, p + 1, p + 2);
        printf(\"%d\\n\", p[{index}]); return p[{index}] < 0; }}\n"
    )
}

/// These give the output the percentage that it names.
const PROGRAMS: [(&str, &str); 6] = [
    (
        "share.cpp",
        r#"#include <cstdio>
int main(int, char **v) { int p = 0; fscanf(fopen(v[2], "r"), "%d", &p);
  if (p % 100) return fprintf(stderr, "points %g\n", p / 100.0), 7;
  return fputs(p ? "ok \n" : "wrong answer \n", stderr), !p; }"#,
    ),
    (
        "percent.cpp",
        r#"#include <cstdio>
int main(int, char **v) { int p = 0; fscanf(fopen(v[2], "r"), "%d", &p);
  return fprintf(stderr, "points %d\n", p), 7; }"#,
    ),
    (
        "whole.cpp",
        r#"#include <cstdio>
int main() { int p = 0; scanf("%d", &p); return p == 100 ? 42 : 43; }"#,
    ),
    (
        "multiplier.cpp",
        r#"#include <cstdio>
int main(int, char **v) { int p = 0; scanf("%d", &p); char name[999];
  sprintf(name, "%s/score_multiplier.txt", v[3]);
  if (p % 100) fprintf(fopen(name, "w"), "%g\n", p / 100.0);
  return p ? 42 : 43; }"#,
    ),
    (
        "talk.cpp",
        r#"#include <cstdio>
int main(int, char **v) { char line[99]; int p = 0;
  fputs(fgets(line, 99, fopen(v[1], "r")), stdout);
  fflush(stdout); scanf("%d", &p); while (getchar() != EOF) {} return p == 100 ? 42 : 43; }"#,
    ),
    (
        "pc.py",
        "import sys\np = int(open(sys.argv[2]).read())\n\
      print(f'partially correct ({p}) x', file=sys.stderr)\nsys.exit(p)\n",
    ),
];

const JUDGING: [&str; 12] = [
    "compare: lines",
    "compare: tokens",
    "compare: float:1e-6",
    "compare: exact",
    "compare: {program: share.cpp, protocol: testlib, scores: true}",
    "compare: {program: share.cpp, protocol: testlib, scores: true}",
    "compare: {program: percent.cpp, protocol: testlib, scores: percent}",
    "compare: {program: whole.cpp, protocol: kattis, scores: false}",
    "compare: {program: multiplier.cpp, protocol: kattis, scores: true}",
    "compare: {program: multiplier.cpp, protocol: kattis, scores: true, partial: accepted}",
    "compare: {program: pc.py, protocol: testlib, scores: true}",
    "interactor: {program: talk.cpp, protocol: kattis, scores: false}",
];

struct Dice(ChaCha8Rng);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0.next_u32() as usize % bound
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn tests(&mut self, count: usize) -> String {
        let mut tests = Vec::new();
        for _ in 0..count {
            let percentages = [100, 100, 100, 100, 100, 100, 100, 50, 25, 0, -1];
            let [a, b, c] = [(); 3].map(|()| self.pick(&percentages));
            // The last number makes the tests differ.
            let serial = self.below(1 << 30);
            tests.push(format!(
                r#"{{input: "{a} {b} {c} {serial}\n", answer: "100\n"}}"#
            ));
        }
        format!("[{}]", tests.join(", "))
    }

    fn problem(&mut self) -> String {
        let judging = self.pick(&JUDGING);
        let mut yaml = format!("{judging}\n");
        if self.below(2) == 0 {
            yaml += &format!("samples: {}\n", self.tests(1));
        }
        let scorings: &[&str] = match self.below(4) {
            0 if !judging.contains("accepted") => &["all"],
            1 if !judging.contains("accepted") => &["all", "sum", "min", "max"],
            2 => &["sum", "sum", "sum", "min", "min", "max", "average"],
            _ => &["sum", "min"],
        };
        let points: &[&[&str]] = &[
            &["100"],
            &["40", "60"],
            &["50", "50"],
            &["0", "100"],
            &["12", "24", "64"],
            &["12.5", "37.5", "50"],
            &["6", "0", "18", "76"],
            &["30", "120"],
            &["6", "12"],
        ];
        yaml += "groups:\n";
        for (index, points) in self.pick(points).iter().enumerate() {
            let scoring = self.pick(scorings);
            let mut rules = String::new();
            if index > 0 && self.below(3) == 0 {
                rules += &format!("needs: [g{}], ", self.below(index));
                rules += self.pick(&["", "", "dependency: scale, "]);
            }
            if self.below(25) == 0 {
                rules += self.pick(&["stop: true, ", "accept: any, ", "limits: {time: 3s}, "]);
            }
            let count = self.pick(&[1, 2, 2, 3]);
            let tests = self.tests(count);
            let keys = format!("name: g{index}, points: {points}, scoring: {scoring}");
            yaml += &format!("  - {{{keys}, {rules}tests: {tests}}}\n");
        }
        yaml
    }
}

#[derive(Debug)]
struct Graded {
    score: f64,
    passes_every_test: bool,
    test_count: usize,
    partial_tests: usize,
}

fn grade(folder: &Folder, problem: &str, yaml: &str) -> Vec<Graded> {
    let ran = folder.judge(&format!("grade --json --all {problem} {SUBMISSIONS}"));
    let mut all = Vec::new();
    let document = ran.json();
    assert!(document["results"].is_array(), "{yaml}\n{ran:#?}");
    for result in items(&document["results"]) {
        let Some(score) = result["score"].as_f64() else {
            panic!("{problem} gives no score\n{yaml}\n{result:#}");
        };
        let passes_every_test = items(&result["tests"])
            .iter()
            .all(|test| test["verdict"] == "AC");
        let tests = items(&result["tests"]).iter();
        let partial = tests.filter(|test| test["share"] != "0" && test["share"] != "1");
        all.push(Graded {
            score,
            partial_tests: partial.count(),
            passes_every_test,
            test_count: items(&result["tests"]).len(),
        });
    }
    all
}

/// What became of the scores, or `None` if they changed in a way that the export did not announce.
fn outcome(
    before: &[Graded],
    after: &[Graded],
    warnings: &str,
    is_pass_fail: bool,
) -> Option<&'static str> {
    let pairs = || before.iter().zip(after);
    let differ_by_at_most = |most: f64| pairs().all(|(a, b)| (a.score - b.score).abs() <= most);
    let whole_score = |graded: &Graded| if graded.passes_every_test { 100.0 } else { 0.0 };
    let is_rounded_down =
        warnings.contains("down to whole points") && pairs().all(|(a, b)| lost_to_rounding(a, b));
    if differ_by_at_most(1e-4) {
        Some("kept")
    } else if differ_by_at_most(rounding_error(warnings, before[0].test_count)) || is_rounded_down {
        Some("rounded")
    } else if is_pass_fail && pairs().all(|(a, b)| b.score == whole_score(a)) {
        Some("pass-fail")
    } else if warnings.contains("the scoring is left out")
        && pairs().all(|(a, b)| a.passes_every_test == b.passes_every_test)
    {
        Some("points left out")
    } else {
        None
    }
}

/// The most by which the rounding that the export warned of can change a score.
fn rounding_error(warnings: &str, test_count: usize) -> f64 {
    if warnings.contains("partial score down to whole points") {
        test_count as f64
    } else if warnings.contains("rounded to whole numbers") {
        2.0
    } else if warnings.contains("rounded to two decimals") {
        0.05
    } else {
        0.0
    }
}

/// Each test with a partial score may lose less than one point.
fn lost_to_rounding(before: &Graded, after: &Graded) -> bool {
    let lost = before.score - after.score;
    (-1e-4..before.partial_tests as f64 + 1e-4).contains(&lost)
}

/// A pass-fail package also wants the samples to pass.
fn is_pass_fail(folder: &Folder, format: &str) -> bool {
    match format {
        "kattis" | "kattis-legacy" | "domjudge" => folder
            .read(format!("{format}/problem.yaml"))
            .contains("pass-fail"),
        "polygon" => !folder.read("polygon/problem.xml").contains(" points="),
        _ => false,
    }
}

fn round_trips(seed: u64, counts: &mut BTreeMap<(&'static str, &'static str), usize>) {
    let yaml = Dice(ChaCha8Rng::seed_from_u64(seed)).problem();
    let folder = Folder::workspace();
    folder.write("problems/p/problem.yaml", &yaml);
    for (name, code) in PROGRAMS {
        folder.write(format!("problems/p/{name}"), code);
    }
    for index in 0..3 {
        folder.write(format!("s{index}.c"), submission(index));
    }
    let before = grade(&folder, "p", &yaml);
    for format in FORMATS {
        let ran = folder.judge(&format!("export p --format {format} --out {format}"));
        let case = format!("seed {seed}, {format}\n{yaml}\n{}", ran.stderr);
        let outcome = if ran.code == Some(0) {
            let after = grade(&folder, &format!("./{format}"), &case);
            let outcome = outcome(&before, &after, &ran.stderr, is_pass_fail(&folder, format));
            outcome.unwrap_or_else(|| {
                println!("{case}\n{before:?} became\n{after:?}");
                CHANGED
            })
        } else {
            assert!(ran.stderr.contains("format does not support"), "{case}");
            assert!(!folder.path(format).exists(), "{case}");
            "refused"
        };
        *counts.entry((format, outcome)).or_default() += 1;
    }
}

#[test]
fn random_problems_keep_their_scores_or_are_refused() {
    needs!("gcc", "g++", "python3");
    let count = std::env::var("JUDGE_TEST_ROUND_TRIPS").map_or(12, |text| text.parse().unwrap());
    let mut counts = BTreeMap::new();
    for seed in 0..count {
        round_trips(seed, &mut counts);
    }
    for ((format, outcome), count) in &counts {
        println!("{format}: {outcome} {count}");
    }
    for format in FORMATS {
        assert_eq!(counts.get(&(format, CHANGED)), None, "{format}");
        // Refusing everything would change no score either.
        let refused = counts.get(&(format, "refused")).unwrap_or(&0);
        assert!(*refused as u64 <= count * 3 / 4, "{format}: {counts:?}");
    }
}
