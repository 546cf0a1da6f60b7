//! Measures `judge` beside its baselines. `cargo bench -- NAME...` runs only those named.
//!
//! `JUDGE_BENCH_BINARY` names another `judge` to measure, so that two builds can be compared. The
//! 3x3 queries call the library, so they always measure this build.

mod contest;
mod format;
mod grading;
mod measure;
mod service;
mod similarity;
mod solver;
mod stress;
mod validate;

const BENCHMARKS: [(&str, fn()); 9] = [
    ("grading", grading::run),
    ("compiling", grading::new_sources),
    ("solver", solver::run),
    ("format", format::run),
    ("stress", stress::run),
    ("contest", contest::run),
    ("validate", validate::run),
    ("similarity", similarity::run),
    ("service", service::run),
];

fn main() {
    let named: Vec<String> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with("--"))
        .collect();
    let known = BENCHMARKS.map(|(name, _)| name);
    if let Some(unknown) = named.iter().find(|name| !known.contains(&name.as_str())) {
        eprintln!(
            "there is no benchmark `{unknown}`; use {}",
            known.join(", ")
        );
        std::process::exit(2);
    }
    for (name, run) in BENCHMARKS {
        if named.is_empty() || named.iter().any(|wanted| wanted == name) {
            println!("\n# {name}");
            run();
        }
    }
}
