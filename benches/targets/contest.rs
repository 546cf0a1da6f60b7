//! Grading a class: against a shell loop, again with nothing changed, and at ten times the size.
//!
//! `JUDGE_BENCH_CONTESTANTS` sets the size of the class, which is 100.

use std::process::Stdio;
use std::time::Duration;

use crate::measure::{Bench, Target, report, seconds, setting, status_kib, succeed};

const TESTS: i64 = 10;
const CONTEST: &str = "contest class --out out";

/// Each problem's name, and C++ that turns the numbers `v` into `answer`.
const PROBLEMS: [(&str, &str); 3] = [
    ("sum", "answer = accumulate(v.begin(), v.end(), 0LL);"),
    ("median", "sort(v.begin(), v.end()); answer = v[n / 2];"),
    (
        "distinct",
        "answer = set<long long>(v.begin(), v.end()).size();",
    ),
];

/// One source's share of the shell loop. It prints a line for each test passed.
const SHELL_STEP: &str = r#"problem=$(basename "$1" .cpp); program=built/$(echo "$1" | tr / -)
g++ -O2 -std=gnu++2a "$1" -o "$program" || exit
for input in class/problems/$problem/*.in; do
    timeout 1 "$program" < "$input" | cmp -s - "${input%.in}.ans" && echo AC
done
"#;

/// Times the page's own load, a sort and a search, each until it is laid out.
const PAGE_PROBE: &str = r#"<script>
const lap = (step) => {
  const start = performance.now();
  step();
  document.body.offsetHeight;
  return performance.now() - start;
};
const sortRows = () => document.querySelectorAll("th button")[1].click();
const searchRows = () => {
  const field = document.querySelector("input");
  field.value = "7";
  field.dispatchEvent(new Event("input"));
};
const laps = [performance.now() + lap(() => {}), lap(sortRows), lap(searchRows)];
document.body.textContent = "<laps " + laps.join(" ") + " laps>";
</script>"#;

pub fn run() {
    let size = setting("JUDGE_BENCH_CONTESTANTS", 100);
    against_a_shell_loop(size);
    at_ten_times_the_size(size);
}

/// Of ten contestants, five start with the catch-all header, two have a directive before it, and
/// three list ordinary headers, in one of twelve ways.
fn preamble(contestant: usize) -> String {
    let before = match contestant % 10 {
        0..5 => "",
        5 => "#pragma GCC optimize(\"O3\")\n",
        6 => "#define _CRT_SECURE_NO_WARNINGS\n",
        _ => {
            let mut headers = vec!["algorithm", "numeric", "set", "vector"];
            headers.rotate_left(contestant % 4);
            headers.insert(0, "iostream");
            headers.extend(["cstdio", "string"].iter().take(contestant % 3));
            return headers
                .iter()
                .map(|header| format!("#include <{header}>\n"))
                .collect();
        }
    };
    format!("{before}#include <bits/stdc++.h>\n")
}

fn against_a_shell_loop(size: usize) {
    let bench = class(size, "cpp", |contestant, problem| {
        let (_, body) = PROBLEMS[problem];
        let includes = preamble(contestant);
        format!(
            "{includes}using namespace std;\nint owner = {contestant};\n\
             int main() {{\n    int n; cin >> n;\n    \
             vector<long long> v(n);\n    for (auto& x : v) cin >> x;\n    long long \
             answer;\n    {body}\n    \
             cout << answer << endl;\n}}\n"
        )
    });
    bench.write("step.sh", SHELL_STEP);
    bench.write(
        "loop.sh",
        "mkdir built; ls class/*/*.cpp | xargs -P \"$1\" -n 1 sh step.sh\n",
    );
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let shell = seconds(|| {
        let passed = succeed(&mut bench.command("sh", &format!("loop.sh {cores}"))).stdout;
        assert_eq!(
            passed.len(),
            "AC\n".len() * size * PROBLEMS.len() * TESTS as usize
        );
    });
    let (first, _) = grade(&bench, size);
    let (again, _) = grade(&bench, size);
    report(
        &format!("{size} contestants, 3 C++ sources each: a shell loop on {cores} cores"),
        shell,
        " s",
        Target::None,
    );
    report(
        "  judge contest, from an empty cache",
        first,
        " s",
        Target::None,
    );
    report("  faster by", shell / first, "x", Target::AtLeast(3.0));
    report(
        "  an unchanged rerun, as a part of the first run",
        100.0 * again / first,
        "%",
        Target::AtMost(2.0),
    );
}

fn c_source(contestant: usize, problem: usize) -> String {
    let bodies = [
        "for (int i = 0; i < n; i++) answer += v[i];",
        "answer = v[n / 2];",
        "for (int i = 0; i < n; i++) answer += !i || v[i] != v[i - 1];",
    ];
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\nint owner = {contestant}, n;\n\
             long v[9999], answer;\n\
             int order(const void *a, const void *b) {{ return *(long *)a - *(long *)b; }}\n\
             int main() {{\n    \
             scanf(\"%d\", &n);\n    for (int i = 0; i < n; i++) scanf(\"%ld\", v + i);\n    \
             qsort(v, n, sizeof *v, order);\n    {}\n    printf(\"%ld\\n\", answer);\n}}\n",
        bodies[problem]
    )
}

/// In C, whose quick compiles hide less of the judge's own work.
fn at_ten_times_the_size(size: usize) {
    let large = class(10 * size, "c", c_source);
    let (small_time, small_memory) = grade(&class(size, "c", c_source), size);
    let (time, memory) = grade(&large, 10 * size);
    report(
        &format!("{} contestants, 3 C sources each", 10 * size),
        time,
        " s",
        Target::None,
    );
    report(
        &format!("  time, against {size} contestants (linear, with a tenth for noise)"),
        time / small_time,
        "x",
        Target::AtMost(11.0),
    );
    report("  the judge's peak memory", memory, " MiB", Target::None);
    report(
        &format!("  memory, against {size} contestants"),
        memory / small_memory,
        "x",
        Target::AtMost(10.0),
    );
    report(
        "  an unchanged rerun",
        grade(&large, 10 * size).0,
        " s",
        Target::None,
    );
    standings_page(&large);
}

/// No two of its sources are the same.
fn class(size: usize, ending: &str, source: impl Fn(usize, usize) -> String) -> Bench {
    let bench = Bench::new();
    for test in 1..=TESTS {
        let mut numbers: Vec<i64> = (0..100 * test)
            .map(|at| (at * at * 7919 + test) % 1009)
            .collect();
        let words: Vec<_> = numbers.iter().map(i64::to_string).collect();
        let input = format!("{}\n{}\n", numbers.len(), words.join(" "));
        numbers.sort_unstable();
        let answers = [
            numbers.iter().sum(),
            numbers[numbers.len() / 2],
            numbers.chunk_by(|a, b| a == b).count() as i64,
        ];
        for ((name, ..), answer) in PROBLEMS.iter().zip(answers) {
            bench.write(format!("class/problems/{name}/{test}.in"), &input);
            bench.write(
                format!("class/problems/{name}/{test}.ans"),
                format!("{answer}\n"),
            );
        }
    }
    for contestant in 0..size {
        for (problem, (name, ..)) in PROBLEMS.iter().enumerate() {
            bench.write(
                format!("class/s{contestant}/{name}.{ending}"),
                source(contestant, problem),
            );
        }
    }
    bench
}

/// The seconds taken and the peak MiB of `judge` itself, which `wait4` would hide behind the
/// compiler's.
fn grade(bench: &Bench, size: usize) -> (f64, f64) {
    let mut peak_kib = 0.0;
    let time = seconds(|| {
        let mut judge = bench
            .judge(CONTEST)
            .stdout(Stdio::null())
            .spawn()
            .expect("judge starts");
        while judge.try_wait().expect("judge can be waited for").is_none() {
            peak_kib = status_kib(judge.id(), "VmHWM").unwrap_or(peak_kib);
            std::thread::sleep(Duration::from_millis(10));
        }
        assert!(judge.wait().expect("judge has ended").success());
    });
    let standings = std::fs::read_to_string(bench.path("out/results.csv")).expect("the standings");
    assert_eq!(
        standings.matches(",300,100,100,100,AC,AC,AC,").count(),
        size
    );
    (time, peak_kib / 1024.0)
}

fn standings_page(bench: &Bench) {
    let page = std::fs::read_to_string(bench.path("out/index.html")).expect("the standings page");
    report(
        "  the standings page",
        page.len() as f64 / 1024.0,
        " KiB",
        Target::None,
    );
    bench.write("probe.html", page + PAGE_PROBE);
    let flags = "--headless --disable-gpu --disable-quic --no-first-run \
                 --disable-background-networking --disable-component-update --disable-sync \
                 --user-data-dir=profile --dump-dom";
    let mut chromium = bench.command("chromium", flags);
    if rustix::process::geteuid().is_root() {
        chromium.arg("--no-sandbox");
    }
    chromium.arg(bench.path("probe.html"));
    let Ok(output) = chromium.output() else {
        return println!("  its speed is not measured: chromium is not installed");
    };
    let shown = String::from_utf8_lossy(&output.stdout);
    let laps = shown
        .split_once("&lt;laps ")
        .expect("the probe ran")
        .1
        .split(' ');
    for ((step, most), lap) in [("loads", 1000.0), ("sorts", 500.0), ("searches", 200.0)]
        .into_iter()
        .zip(laps)
    {
        report(
            &format!("    {step} in"),
            lap.parse().expect("milliseconds"),
            " ms",
            Target::AtMost(most),
        );
    }
}
