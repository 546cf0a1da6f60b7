//! The log that `JUDGE_LOG` turns on. It goes to stderr, so it never mixes with results or JSON.

use std::io::{self, Write};

use log::{LevelFilter, Record};

use crate::base::diagnostic::Diagnostic;
use crate::base::printable;

const VARIABLE: &str = "JUDGE_LOG";
const CRATE: &str = env!("CARGO_CRATE_NAME");

pub(super) fn start() -> Result<(), Diagnostic> {
    let value = std::env::var_os(VARIABLE).unwrap_or_default();
    let value = value.to_string_lossy();
    if value.trim().is_empty() {
        return Ok(());
    }
    let Ok(level) = value.trim().parse::<LevelFilter>() else {
        let unknown = Diagnostic::new(format!("{VARIABLE} is `{value}`, which is not a log level"));
        return Err(unknown.help("use off, error, warn, info, debug or trace"));
    };
    // This fails only where a program that calls `gridjudge::main` has a logger, which then stays.
    let _ = env_logger::Builder::new()
        .filter_module(CRATE, level)
        .format(write_line)
        .try_init();
    Ok(())
}

/// A message may hold file names and arguments, so it is made printable.
fn write_line(out: &mut env_logger::fmt::Formatter, record: &Record<'_>) -> io::Result<()> {
    let level = record.level().as_str().to_ascii_lowercase();
    let module = record.target().split("::").nth(1).unwrap_or(CRATE);
    let message = printable::line(record.args().to_string().as_bytes());
    writeln!(out, "{level} {module}: {message}")
}
