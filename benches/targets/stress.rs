//! Inputs a second: `judge stress` against the shell loop that setters write.

use crate::measure::{Bench, Target, report, side_by_side, succeed};

const INPUTS: u32 = 2000;

const PROBLEM: &str = "\
input:
  lines: [n, a]
  vars:
    n: 1..20
    a: { array: n, of: 0..10^9 }
answer: { program: right.c }
tests: [edge]
";

const SUM: &str = r#"#include <stdio.h>
int main(void) {
    long long n, x, sum = 0;
    if (scanf("%lld", &n) != 1) return 1;
    while (n-- && scanf("%lld", &x) == 1) sum += x;
    printf("%lld\n", sum);
}
"#;

const GENERATOR: &str = r#"#include <stdio.h>
#include <stdlib.h>
int main(int count, char **arguments) {
    srand(atoi(arguments[count - 1]));
    int n = 1 + rand() % 20;
    printf("%d\n", n);
    while (n--) printf(n ? "%d " : "%d\n", rand() % 1000000001);
}
"#;

const LOOP: &str = r#"for ((i = 1; i <= $1; i++)); do
    ./generator $i > in
    ./right < in > expected
    ./mine < in > printed
    diff expected printed || exit 1
done
"#;

/// Returns how many inputs were run. That is fewer than `tries` if some came up twice.
fn stress(bench: &Bench, tries: u32) -> f64 {
    let words = format!("stress sum mine.c --jobs 1 --tries {tries} --duration 10m --json");
    let output = succeed(&mut bench.judge(&words));
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).expect("a JSON report");
    assert_ne!(
        report["isolation"], "none",
        "the target is for sandboxed runs"
    );
    report["runs"].as_f64().expect("a count of runs")
}

fn shell_loop(bench: &Bench) {
    succeed(&mut bench.command("bash", &format!("loop.sh {INPUTS}")));
}

pub fn run() {
    let bench = Bench::new();
    let mine = format!("// Another program, with the same answers.\n{SUM}");
    let files = [
        ("sum/problem.yaml", PROBLEM),
        ("sum/right.c", SUM),
        ("mine.c", &mine),
        ("generator.c", GENERATOR),
        ("loop.sh", LOOP),
    ];
    for (name, content) in files {
        bench.write(name, content);
    }
    for words in [
        "generator.c -o generator",
        "sum/right.c -o right",
        "mine.c -o mine",
    ] {
        succeed(&mut bench.command("gcc", &format!("-O2 {words}")));
    }

    let mut runs = stress(&bench, 1);
    let [our_time, shell_time] = side_by_side(
        5,
        [&mut || runs = stress(&bench, INPUTS), &mut || {
            shell_loop(&bench);
        }],
    );
    let ours = runs / our_time;
    let shell = f64::from(INPUTS) / shell_time;
    report(
        "stress: inputs a second, sandboxed, one job",
        ours,
        "",
        Target::None,
    );
    report(
        "stress: inputs a second in a shell loop",
        shell,
        "",
        Target::None,
    );
    report(
        "stress: inputs a second, against the shell loop",
        ours / shell,
        "x",
        Target::AtLeast(2.0),
    );
}
