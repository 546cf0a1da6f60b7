//! Times things side by side, and prints each figure beside its target.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Instant;

/// The binary to measure: the one that `JUDGE_BENCH_BINARY` names, or else this build's.
pub fn judge_binary() -> PathBuf {
    match std::env::var_os("JUDGE_BENCH_BINARY") {
        // The commands run in a scratch folder, where a relative path would name nothing.
        Some(path) => std::fs::canonicalize(path).expect("JUDGE_BENCH_BINARY names a file"),
        None => PathBuf::from(env!("CARGO_BIN_EXE_judge")),
    }
}

/// A scratch folder with a cache of its own.
pub struct Bench(tempfile::TempDir);

impl Bench {
    pub fn new() -> Self {
        Self(tempfile::tempdir().expect("a scratch folder"))
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().expect("a file has a folder"))
            .expect("a writable folder");
        std::fs::write(path, content).expect("a writable folder");
    }

    /// `program` with the blank-separated `words`, in the folder.
    pub fn command(&self, program: impl AsRef<Path>, words: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .args(words.split_whitespace())
            .current_dir(self.0.path())
            .env("JUDGE_CACHE_DIR", self.path("cache"));
        command
    }

    pub fn judge(&self, words: &str) -> Command {
        self.command(judge_binary(), words)
    }
}

/// Runs `command`, which must succeed: a failure is quick, and would pass for speed.
pub fn succeed(command: &mut Command) -> Output {
    let output = command
        .output()
        .unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(
        output.status.success(),
        "{command:?}: {}\n{}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    output
}

pub fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// A size in KiB from `/proc/PID/status`, such as `VmRSS`. A process that has ended has none.
pub fn status_kib(pid: u32, field: &str) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let (_, rest) = status.split_once(&format!("\n{field}:"))?;
    rest.split_whitespace().next()?.parse().ok()
}

/// The number in the environment variable `name`, if it is set.
pub fn setting(name: &str, default: usize) -> usize {
    match std::env::var(name) {
        Ok(text) => text
            .parse()
            .unwrap_or_else(|_| panic!("{name} must be a whole number")),
        Err(_) => default,
    }
}

/// The median seconds of each of `contenders`. They take turns, so that a change in the load
/// affects them all.
pub fn side_by_side<const N: usize>(
    rounds: usize,
    mut contenders: [&mut dyn FnMut(); N],
) -> [f64; N] {
    let rounds: Vec<[f64; N]> = (0..rounds)
        .map(|_| contenders.each_mut().map(seconds))
        .collect();
    std::array::from_fn(|index| median(rounds.iter().map(|round| round[index]).collect()))
}

#[derive(Clone, Copy)]
pub enum Target {
    AtMost(f64),
    AtLeast(f64),
    /// A figure for comparison only.
    None,
}

fn outcome_word(is_met: bool) -> &'static str {
    if is_met { "met" } else { "MISSED" }
}

pub fn report(measure: &str, value: f64, unit: &str, target: Target) {
    let outcome = match target {
        Target::AtMost(bound) => format!("{}: at most {bound}{unit}", outcome_word(value <= bound)),
        Target::AtLeast(bound) => {
            format!("{}: at least {bound}{unit}", outcome_word(value >= bound))
        }
        Target::None => String::new(),
    };
    println!("{measure:<72} {value:>10.2}{unit:<6} {outcome}");
}
