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
    files
        .into_iter()
        .for_each(|(name, content)| bench.write(name, content));
    for words in [
        "generator.c -o generator",
        "sum/right.c -o right",
        "mine.c -o mine",
    ] {
        succeed(&mut bench.command("gcc", &format!("-O2 {words}")));
    }
    // Inputs that come up twice are run once, so only those that were run are counted.
    let stress = |tries: u32| {
        let output = succeed(&mut bench.judge(&format!(
            "stress sum mine.c --jobs 1 --tries {tries} --duration 10m --json"
        )));
        let report: serde_json::Value =
            serde_json::from_slice(&output.stdout).expect("a JSON report");
        assert_ne!(
            report["isolation"], "none",
            "the target is for sandboxed runs"
        );
        report["runs"].as_f64().expect("a count of runs")
    };
    let mut runs = stress(1);
    let [ours, shell] = side_by_side(
        5,
        [&mut || runs = stress(INPUTS), &mut || {
            drop(succeed(
                &mut bench.command("bash", &format!("loop.sh {INPUTS}")),
            ))
        }],
    );
    let (ours, shell) = (runs / ours, f64::from(INPUTS) / shell);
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
