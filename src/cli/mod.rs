//! Arguments, one file per command, and terminal output. No other module prints.

mod arguments;
mod audit;
mod clean;
mod contest;
mod doctor;
mod drawing;
mod export;
mod generate;
mod grade;
mod harden;
mod import;
mod init;
mod list;
mod logging;
mod new;
mod precompile;
mod puzzle;
mod reports;
mod results;
mod serve;
mod shell;
mod solve;
mod statement;
mod stress;
mod style;
mod task_arguments;
mod terminal;
mod test;
mod validate;
mod worker;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::base::error::Failure;
use crate::{package, problem, sandbox};
use shell::{Shell, Status};

const AFTER_HELP: &str = "\
PROBLEM is a name in the workspace, or the path of a problem's folder, of a folder or archive of \
inputs and answers, or of another judge's package.

Exit codes: 0 all passed; 1 a submission or a check did not pass; 2 bad usage or a bad problem; \
3 the judge failed.";

/// Generates contest test data, and grades programs on it
#[derive(Parser)]
#[command(name = "judge", version, after_help = AFTER_HELP, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: shell::GlobalArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Create a workspace with the bundled problems
    Init(init::Args),
    /// Create a small working problem
    New(new::Args),
    /// List the problems, and whether their data is up to date
    List,
    /// Write test data
    Generate(generate::Args),
    /// Judge submissions
    Grade(grade::Args),
    /// Run your source on its samples, and show why it fails
    Test(test::Args),
    /// Check that inputs are valid, answers are right and solutions get their verdicts
    Validate(validate::Args),
    /// Validate one input and print its reference answer
    Solve(solve::Args),
    /// Solve sliding puzzles optimally
    Puzzle(puzzle::Args),
    /// Find an input that a submission fails on, and shrink it
    Stress(stress::Args),
    /// Find wrong programs that pass the tests, and new tests that they fail
    Harden(harden::Args),
    /// Grade a class and write the reports
    Contest(contest::Args),
    /// Turn another judge's package into a problem of the workspace
    Import(import::Args),
    /// Write a problem or a round as another judge's package
    Export(export::Args),
    /// Write a statement, a round's booklet or an editorial, as PDF or HTML
    Statement(statement::Args),
    /// Run an HTTP API that grades submissions
    Serve(serve::Args),
    /// Grade for a server on another machine
    Worker(worker::Args),
    /// Show the isolation and the toolchains that were found
    Doctor(doctor::Args),
    /// Empty the cache
    Clean(clean::Args),
    #[command(hide = true)]
    Precompile(precompile::Args),
    /// Print the JSON Schema of problem.yaml, or of a round
    Schema {
        #[arg(value_parser = ["problem", "round"], default_value = "problem")]
        of: String,
    },
    /// Print a shell's completion script
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// Runs `judge` on the arguments of this process.
///
/// The sandbox starts this process's own executable again, so call this first thing in `main`.
pub fn main() -> ExitCode {
    if let Some(code) = sandbox::spawner_main() {
        return code;
    }
    sandbox::raise_soft_limits();
    let Cli { command, global } = Cli::parse();
    let shell = Shell::new(global);
    shell.finish(run(command, &shell))
}

fn run(command: Command, shell: &Shell) -> Result<Status, Failure> {
    logging::start()?;
    match command {
        Command::Init(args) => init::run(args, shell),
        Command::New(args) => new::run(args, shell),
        Command::List => list::run(shell),
        Command::Generate(args) => generate::run(args, shell),
        Command::Grade(args) => grade::run(args, shell),
        Command::Test(args) => test::run(args, shell),
        Command::Precompile(args) => precompile::run(args, shell),
        Command::Validate(args) => validate::run(args, shell),
        Command::Solve(args) => solve::run(args, shell),
        Command::Puzzle(args) => puzzle::run(args, shell),
        Command::Stress(args) => stress::run(args, shell),
        Command::Harden(args) => harden::run(args, shell),
        Command::Contest(args) => contest::run(args, shell),
        Command::Import(args) => import::run(args, shell),
        Command::Export(args) => export::run(args, shell),
        Command::Statement(args) => statement::run(args, shell),
        Command::Serve(args) => serve::run(args, shell),
        Command::Worker(args) => worker::run(args, shell),
        Command::Doctor(args) => doctor::run(args, shell),
        Command::Clean(args) => clean::run(args, shell),
        Command::Schema { of } => {
            let schema = if of == "round" {
                package::round::schema()
            } else {
                problem::schema::schema()
            };
            shell.write(format!("{schema:#}\n").as_bytes());
            Ok(Status::Passed)
        }
        Command::Completions { shell: kind } => {
            let mut script = Vec::new();
            clap_complete::generate(kind, &mut Cli::command(), "judge", &mut script);
            shell.write(&script);
            Ok(Status::Passed)
        }
    }
}
