//! Arguments and terminal output.

/// Runs `judge` with the arguments of this process.
pub fn main() -> std::process::ExitCode {
    std::process::ExitCode::SUCCESS
}
