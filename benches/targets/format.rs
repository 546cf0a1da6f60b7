//! Writing and validating large inputs: against plain C++ with `printf` and `scanf`, and at ten
//! times the size.

use crate::measure::{Bench, Target, report, side_by_side, succeed};

const ROUNDS: usize = 7;
const SIZE: usize = 1_000_000;

/// Makes the test in `plain.in` if it is given a size, and in any case reads it back and checks it.
const PLAIN: &str = r#"#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <random>
#include <unordered_set>
#include <vector>
using namespace std;
mt19937_64 rng(1);
void ensure(bool holds) { if (!holds) exit(1); }
#ifdef ARRAY
void make(int n) {
    printf("%d\n", n);
    uniform_int_distribution<int> value(-1000000000, 1000000000);
    for (int i = 0; i < n; i++) printf("%d%c", value(rng), i + 1 < n ? ' ' : '\n');
}
void check() {
    int n, x;
    ensure(scanf("%d", &n) == 1 && n >= 1);
    while (n--) ensure(scanf("%d", &x) == 1 && abs(x) <= 1000000000);
}
#else
void make(int m) {
    int n = m / 2;
    vector<int> label(n);
    iota(label.begin(), label.end(), 1);
    shuffle(label.begin(), label.end(), rng);
    vector<pair<int, int>> edges;
    unordered_set<long long> seen(m);
    auto add = [&](int a, int b) {
        if (a != b && seen.insert(1LL * min(a, b) * n + max(a, b)).second)
            edges.push_back({label[a], label[b]});
    };
    for (int v = 1; v < n; v++) add(rng() % v, v);
    while ((int)edges.size() < m) add(rng() % n, rng() % n);
    shuffle(edges.begin(), edges.end(), rng);
    printf("%d %d\n", n, m);
    for (auto [a, b] : edges) printf("%d %d\n", a, b);
}
void check() {
    int n, m, a, b;
    ensure(scanf("%d %d", &n, &m) == 2 && n >= 1);
    vector<int> up(n + 1);
    iota(up.begin(), up.end(), 0);
    auto root = [&](int v) { while (up[v] != v) v = up[v] = up[up[v]]; return v; };
    vector<long long> keys;
    int parts = n;
    while (m--) {
        ensure(scanf("%d %d", &a, &b) == 2 && min(a, b) >= 1 && max(a, b) <= n && a != b);
        keys.push_back(1LL * min(a, b) * n + max(a, b));
        if ((a = root(a)) != (b = root(b))) up[a] = b, parts--;
    }
    sort(keys.begin(), keys.end());
    ensure(parts == 1 && adjacent_find(keys.begin(), keys.end()) == keys.end());
}
#endif
int main(int count, char **words) {
    if (count > 1) {
        ensure(freopen("plain.in", "w", stdout));
        make(atoi(words[1]));
        fflush(stdout);
    }
    ensure(freopen("plain.in", "r", stdin));
    check();
}
"#;

pub fn run() {
    compare("an array of 10^6 numbers", "ARRAY", |n| {
        format!("{{ lines: [n, a], vars: {{ n: {n}, a: {{ array: n, of: -10^9..10^9 }} }} }}")
    });
    compare("a connected graph of 10^6 edges", "GRAPH", |m| {
        format!(
            "{{ lines: [n m, g], vars: {{ n: m/2, m: {m}, g: {{ graph: n, edges: m, \
             connected: true }} }} }}"
        )
    });
}

fn plain(bench: &Bench, words: &str) {
    succeed(&mut bench.command(bench.path("plain"), words));
}

/// `judge generate` reads back and validates what it writes. Its output is removed, so that the
/// next run has nothing to reuse.
fn generate(bench: &Bench, name: &str) {
    succeed(&mut bench.judge(&format!("generate {name} --jobs 1 --out out")));
    std::fs::remove_dir_all(bench.path("out")).expect("the generated data");
}

fn validate(bench: &Bench) {
    succeed(&mut bench.judge("validate whole --strict --input plain.in"));
}

fn compare(title: &str, kind: &str, input: fn(usize) -> String) {
    let bench = Bench::new();
    bench.write("judge.toml", "");
    for (name, size) in [
        ("tenth", SIZE / 10),
        ("whole", SIZE),
        ("tenfold", SIZE * 10),
    ] {
        // With a checker there is no reference to run, so only the input costs time.
        let rest = "compare: { program: any.py, protocol: kattis }\ntests: [random: 1]\n";
        bench.write(
            format!("problems/{name}/problem.yaml"),
            format!("input: {}\n{rest}", input(size)),
        );
        bench.write(format!("problems/{name}/any.py"), "raise SystemExit(42)\n");
    }
    bench.write("plain.cpp", PLAIN);
    succeed(&mut bench.command(
        "g++",
        &format!("-O2 -std=c++17 -D{kind} plain.cpp -o plain"),
    ));

    let [by_hand, tenth, whole, tenfold] = side_by_side(
        ROUNDS,
        [
            &mut || plain(&bench, &SIZE.to_string()),
            &mut || generate(&bench, "tenth"),
            &mut || generate(&bench, "whole"),
            &mut || generate(&bench, "tenfold"),
        ],
    );
    let [scanned, validated] = side_by_side(
        ROUNDS,
        [&mut || plain(&bench, ""), &mut || validate(&bench)],
    );
    report(
        &format!("Write and validate {title}: C++"),
        1e3 * by_hand,
        " ms",
        Target::None,
    );
    report("  judge generate", 1e3 * whole, " ms", Target::None);
    report("  faster by", by_hand / whole, "x", Target::AtLeast(1.0));
    report(
        "  the cost of 10^6 against 10^5",
        whole / tenth,
        "x",
        Target::AtMost(12.0),
    );
    report(
        "  the cost of 10^7 against 10^6",
        tenfold / whole,
        "x",
        Target::AtMost(12.0),
    );
    report("Validate only: C++", 1e3 * scanned, " ms", Target::None);
    report(
        "  judge validate --input",
        1e3 * validated,
        " ms",
        Target::None,
    );
    report(
        "  faster by",
        scanned / validated,
        "x",
        Target::AtLeast(1.0),
    );
}
