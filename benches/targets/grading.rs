//! Benchmarks of grading: the cost of a sandboxed run, of compiling and of comparing, and the error
//! in measuring.

use std::io::{BufWriter, Write};
use std::process::Stdio;

use serde_json::Value;

use crate::measure::{Bench, Target, judge_binary, report, seconds, side_by_side, succeed};

const TESTS: usize = 2000;
const TIERS: [&str; 2] = ["namespaces", "landlock"];
const MB: f64 = 1e6;

const ADD: &str = "#include <stdio.h>\n\
                   int main() { int a, b; return scanf(\"%d %d\", &a, \
                   &b) != 2 || printf(\"%d\\n\", a + b) < 0; }";

/// Fills so many megabytes, and prints the peak that the kernel has for it, in KiB.
const FILL: &str = r#"#include <stdio.h>
#include <stdlib.h>
int main() {
    long bytes, peak = 0;
    char line[256];
    if (scanf("%ld", &bytes) != 1) return 1;
    volatile char *memory = malloc(bytes *= 1000000);
    for (long at = 0; at < bytes; at += 4096) memory[at] = 1;
    FILE *status = fopen("/proc/self/status", "r");
    while (status && fgets(line, sizeof line, status))
        sscanf(line, "VmHWM: %ld", &peak);
    fprintf(stderr, "%ld", peak);
}"#;

const PREAMBLES: [(&str, &str); 3] = [
    ("bits/stdc++.h first", "#include <bits/stdc++.h>\n"),
    (
        "bits/stdc++.h after a pragma",
        "#pragma GCC optimize(\"unroll-loops\")\n#include <bits/stdc++.h>\n",
    ),
    (
        "five ordinary headers",
        "#include <algorithm>\n#include <climits>\n#include <iostream>\n#include <queue>\n\
#include <vector>\n",
    ),
];

const CONTEST_PROGRAM: &str = r#"using namespace std;
int main() {
    int a, b;
    cin >> a >> b;
    vector<vector<pair<int, int>>> edges = {{{1, a}}, {{2, b}}, {}};
    vector<long long> best(edges.size(), LLONG_MAX);
    priority_queue<pair<long long, int>> open;
    for (open.push({best[0] = 0, 0}); !open.empty();) {
        int from = open.top().second;
        open.pop();
        for (auto [to, cost] : edges[from])
            if (best[from] + cost < best[to]) open.push({-(best[to] = best[from] + cost), to});
    }
    cout << best.back() << endl;
}"#;

fn is_available(bench: &Bench, tier: &str) -> bool {
    let output = bench
        .judge(&format!("grade one add --isolation {tier}"))
        .output();
    output.is_ok_and(|output| output.status.success())
}

pub fn run() {
    let bench = Bench::new();
    compile(&bench, "add", ADD);
    compile(
        &bench,
        "spawn_loop",
        include_str!("../baselines/spawn_loop.c"),
    );
    for (folder, count) in [("one", 1), ("small", TESTS), ("large", 10 * TESTS)] {
        for test in 0..count {
            bench.write(format!("{folder}/{test}.in"), format!("{test} 1\n"));
            bench.write(format!("{folder}/{test}.ans"), format!("{}\n", test + 1));
        }
    }
    for tier in TIERS {
        if is_available(&bench, tier) {
            trivial_tests(&bench, tier);
        }
    }
    bubblewrap(&bench);
    let [small, large] = side_by_side(
        3,
        [
            &mut grading(&bench, "small add --jobs 1"),
            &mut grading(&bench, "large add --jobs 1"),
        ],
    );
    report(
        "grade: 20,000 tests against 2,000",
        large / small,
        "x",
        Target::AtMost(11.0),
    );
    kill_point(&bench);
    peak_memory(&bench);
    large_output(&bench);
}

fn compile(bench: &Bench, name: &str, text: &str) {
    bench.write(format!("{name}.c"), text);
    succeed(&mut bench.command("gcc", &format!("-O2 {name}.c -o {name}")));
}

fn grading<'a>(bench: &'a Bench, words: &str) -> impl FnMut() + use<'a> {
    let words = format!("grade {words}");
    move || drop(succeed(&mut bench.judge(&words)))
}

fn running(bench: &Bench, program: &str, words: &str) -> impl FnMut() + use<> {
    let mut command = bench.command(program, words);
    move || drop(succeed(&mut command))
}

fn spawning<'a>(bench: &'a Bench, count: usize, command: &str) -> impl FnMut() + use<'a> {
    let words = format!("{count} small {command}");
    move || {
        drop(succeed(
            &mut bench.command(bench.path("spawn_loop"), &words),
        ));
    }
}

/// One field of each test's result.
fn figures(bench: &Bench, words: &str, verdict: &str, field: &str) -> Vec<f64> {
    let output = bench
        .judge(&format!("grade --json --all --jobs 1 {words}"))
        .output()
        .expect("judge starts");
    let document: Value = serde_json::from_slice(&output.stdout).expect("judge prints JSON");
    let tests = document["results"][0]["tests"]
        .as_array()
        .expect("a result with tests");
    assert!(!tests.is_empty(), "{document:#}");
    assert!(
        tests.iter().all(|test| test["verdict"] == verdict),
        "{document:#}"
    );
    tests
        .iter()
        .filter_map(|test| test[field].as_f64())
        .collect()
}

fn trivial_tests(bench: &Bench, tier: &str) {
    let words = format!("small add --isolation {tier}");
    let [bare, one, two] = side_by_side(
        7,
        [
            &mut spawning(bench, TESTS, "./add"),
            &mut grading(bench, &format!("{words} --jobs 1")),
            &mut grading(bench, &format!("{words} --jobs 2")),
        ],
    );
    report(
        &format!("grade, {tier}: one trivial test"),
        one / TESTS as f64 * 1e3,
        " ms",
        Target::None,
    );
    report(
        &format!("grade, {tier}: 2,000 trivial tests against a bare spawn loop"),
        one / bare,
        "x",
        Target::AtMost(1.75),
    );
    report(
        &format!("grade, {tier}: two jobs against one"),
        one / two,
        "x",
        Target::AtLeast(1.6),
    );
}

fn bubblewrap(bench: &Bench) {
    let confined = "/usr/bin/bwrap --unshare-all --ro-bind /usr /usr --ro-bind /lib /lib \
                    --ro-bind-try /lib64 /lib64 \
                    --ro-bind add /add --tmpfs /box --chdir /box /add";
    let mut trial = bench.command(bench.path("spawn_loop"), &format!("1 small {confined}"));
    if !trial
        .stderr(Stdio::null())
        .status()
        .is_ok_and(|status| status.success())
    {
        return println!("bubblewrap is left out: it does not run here");
    }
    let [bare, wrapped] = side_by_side(
        3,
        [
            &mut spawning(bench, 500, "./add"),
            &mut spawning(bench, 500, confined),
        ],
    );
    report(
        "bubblewrap, with no limits or comparison, against a bare spawn loop",
        wrapped / bare,
        "x",
        Target::None,
    );
}

/// Grades a source that differs from all before it. `sources` counts them.
fn grade_new_source(bench: &Bench, preamble: &str, sources: &mut u32) {
    *sources += 1;
    bench.write(
        "new.cpp",
        format!("{preamble}{CONTEST_PROGRAM} // {sources}"),
    );
    succeed(&mut bench.judge("grade one new.cpp"));
}

pub fn new_sources() {
    let bench = Bench::new();
    bench.write("one/1.in", "0 1\n");
    bench.write("one/1.ans", "1\n");
    for (name, preamble) in PREAMBLES {
        new_source(&bench, name, preamble);
    }
}

fn new_source(bench: &Bench, name: &str, preamble: &str) {
    let mut sources = 0;
    let first = seconds(|| grade_new_source(bench, preamble, &mut sources));
    let second = seconds(|| grade_new_source(bench, preamble, &mut sources));
    // The second source has started the header in the background.
    std::thread::sleep(std::time::Duration::from_secs(15));
    let [judged, compiled] = side_by_side(
        7,
        [
            &mut || grade_new_source(bench, preamble, &mut sources),
            &mut running(bench, "g++", "-O2 new.cpp -o new"),
        ],
    );
    report(
        &format!("plain g++ -O2 against grading a new source with {name}"),
        compiled / judged,
        "x",
        Target::AtLeast(2.5),
    );
    report("  the time of that grading", judged, " s", Target::None);
    report(
        "  the edit that starts the header, against the one before",
        second / first,
        "x",
        Target::AtMost(1.2),
    );
}

fn kill_point(bench: &Bench) {
    compile(
        bench,
        "spin",
        "int main() { for (volatile unsigned n = 0;; n++); }",
    );
    for test in 0..60 {
        bench.write(format!("spins/{test}.in"), "");
        bench.write(format!("spins/{test}.ans"), "");
    }
    // The kill point is 1.2 times the limit.
    let mut cpu = figures(bench, "spins spin --time-limit 50ms", "TLE", "cpu_ms");
    cpu.sort_by(f64::total_cmp);
    report(
        "CPU time used past the kill point, p95",
        cpu[cpu.len() * 95 / 100] - 60.0,
        " ms",
        Target::AtMost(5.0),
    );
}

/// Adds a test that fills `megabytes`, and returns the peak in KiB that the program itself reports
/// for it.
fn own_peak(bench: &Bench, megabytes: u32) -> f64 {
    let input = format!("fills/{megabytes}.in");
    bench.write(&input, megabytes.to_string());
    bench.write(format!("fills/{megabytes}.ans"), "");
    let input = std::fs::File::open(bench.path(input)).expect("it was just written");
    let printed = succeed(bench.command(bench.path("fill"), "").stdin(input)).stderr;
    String::from_utf8_lossy(&printed)
        .parse()
        .expect("a number of KiB")
}

fn peak_memory(bench: &Bench) {
    compile(bench, "fill", FILL);
    let truth = [0, 1, 10, 100, 200].map(|megabytes| own_peak(bench, megabytes));
    let measured = figures(bench, "fills fill", "AC", "memory_kib");
    let worst = truth
        .iter()
        .zip(measured)
        .map(|(truth, measured)| (measured - truth).abs())
        .fold(0.0, f64::max);
    report(
        "error in peak memory, the worst from 0 to 200 MB",
        worst * 1024.0 / MB,
        " MB",
        Target::AtMost(2.0),
    );
}

/// An output-only task runs no program, so that the comparison is all that is timed.
fn large_output(bench: &Bench) {
    bench.write(
        "wide/problem.yaml",
        "output_only: true\nlimits: { output: 256MiB }\n\
         groups: [{ name: all, tests: [files: '*.in'] }]",
    );
    bench.write("wide/1.in", "");
    bench.write("outputs/1.out", "");
    for name in ["wide/1.ans", "outputs/1.out"] {
        let mut file =
            BufWriter::new(std::fs::File::create(bench.path(name)).expect("a writable folder"));
        for line in 0..10_000_000u64 {
            writeln!(file, "{:09}", line * 7919 % 1_000_000_007).expect("room on disk");
        }
    }
    let mut cmp = running(bench, "cmp", "wide/1.ans outputs/1.out");
    grading(bench, "wide outputs")();
    let [judged, compared] = side_by_side(9, [&mut grading(bench, "wide outputs"), &mut cmp]);
    report(
        "comparing a 100 MB output, against cmp",
        judged / compared,
        "x",
        Target::AtMost(2.0),
    );

    compile(bench, "peak", PEAK);
    compile(
        bench,
        "copy",
        "#include <unistd.h>\nchar b[1 << 16]; int main() { for (long n; (n = read(0, b, \
         sizeof b)) > 0;) if (write(1, b, n) < n) return 1; }",
    );
    bench.write("echo/1.in", "");
    for name in ["echo/1.in", "echo/1.ans"] {
        std::fs::copy(bench.path("wide/1.ans"), bench.path(name)).expect("room on disk");
    }
    let words = format!(
        "{} grade echo copy --output-limit 256MiB --time-limit 10s",
        judge_binary().display()
    );
    let peak =
        String::from_utf8_lossy(&succeed(&mut bench.command(bench.path("peak"), &words)).stderr)
            .parse::<f64>();
    report(
        "the judge's peak memory while grading a 100 MB output",
        peak.expect("a number of KiB") * 1024.0 / MB,
        " MB",
        Target::AtMost(64.0),
    );
}

/// Runs a command, and prints the peak memory of its largest process, in KiB.
const PEAK: &str = r#"#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
int main(int argc, char **argv) {
    struct rusage used;
    int status;
    if (fork() == 0) _exit(execv(argv[1], argv + 1));
    wait4(-1, &status, 0, &used);
    fprintf(stderr, "%ld", used.ru_maxrss);
    return status != 0;
}"#;
