//! The arguments of `judge stress`, in each of the forms that people write them.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::{printable, units};
use crate::cli::Shell;
use crate::cli::arguments::{self, RuleArgs};
use crate::context::Context;
use crate::grader::{Submission, Work};
use crate::problem::Problem;
use crate::program::Languages;

pub(super) const USAGE: &str =
    "write `judge stress a.cpp brute.cpp`, or `judge stress PROBLEM a.cpp`";

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// PROBLEM and SUBMISSION, or else a source and its brute force, with samples beside them
    #[arg(required = true, num_args = 1..=4, value_name = "PATH")]
    pub(super) paths: Vec<PathBuf>,
    #[arg(skip)]
    pub(super) has_problem: bool,
    /// Take the inputs from this generator, which gets a seed as its argument
    #[arg(long = "gen", value_name = "FILE", conflicts_with_all = ["group", "from", "save"])]
    pub(super) generator: Option<PathBuf>,
    /// The same seed gives the same inputs [default: the problem's]
    #[arg(long, value_name = "N")]
    pub(super) seed: Option<u64>,
    /// How long to look for a failing input
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = units::parse_time)]
    pub(super) duration: Duration,
    /// Stop after making this many inputs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub(super) tries: Option<u64>,
    /// Use only the inputs of one group
    #[arg(long, value_name = "NAME")]
    pub(super) group: Option<String>,
    /// Take the answers from this brute force, not from the problem's reference
    #[arg(long, value_name = "FILE")]
    pub(super) against: Option<PathBuf>,
    /// Shrink this failing test (GROUP/TEST) or input file instead of searching
    #[arg(long, value_name = "TEST", conflicts_with_all = ["seed", "tries"])]
    pub(super) from: Option<String>,
    /// Add the failing input to the problem's tests
    #[arg(long)]
    pub(super) save: bool,
    /// Write the failing input to a file
    #[arg(long, value_name = "FILE")]
    pub(super) out: Option<PathBuf>,
    /// The submission's language, if its file name does not show it
    #[arg(long, value_name = "NAME")]
    pub(super) language: Option<String>,
    #[command(flatten)]
    pub(super) rules: RuleArgs,
}

impl Args {
    /// Returns the problem, if one is given. If not, the paths are `SOURCE [BRUTE [GENERATOR]]`,
    /// and the last two move to their flags.
    pub(super) fn sort_paths(&mut self, shell: &Shell) -> Result<Option<PathBuf>, Diagnostic> {
        let config = shell.config()?;
        let first = self.paths[0].clone();
        let is_program = first.extension().is_none()
            || Languages::new(&config.languages)?.by_path(&first).is_some();
        let has_problem = !is_program
            || config.has_problem(&first.to_string_lossy())
            || !(first.is_file() || first.extension().is_some());
        self.has_problem = has_problem;
        let others = self
            .paths
            .split_off(self.paths.len().min(1 + usize::from(has_problem)));
        for path in others {
            let mut free = [&mut self.against, &mut self.generator]
                .into_iter()
                .filter(|flag| flag.is_none());
            let unexpected =
                || Diagnostic::new(format!("{} is one path too many", path.display())).help(USAGE);
            *free.next().ok_or_else(unexpected)? = Some(path.clone());
        }
        if has_problem && self.paths.len() == 1 {
            return Err(Diagnostic::new("there is no program to test").help(USAGE));
        }
        Ok(has_problem.then_some(first))
    }

    pub(super) fn program(&self) -> &Path {
        &self.paths[usize::from(self.has_problem)]
    }

    /// Someone's own source may use the headers beside it, which a submission to a problem may not.
    pub(super) fn read_submission(
        &self,
        context: &Context,
        problem: &Problem,
    ) -> Result<Submission, Failure> {
        let mut submission = Submission::read(problem, self.program())?;
        if let Work::Source(source) = &mut submission.work {
            if !self.has_problem {
                *source = context.setter_source(self.program())?;
            }
            arguments::set_language(context, source, self.language.as_deref())?;
        }
        Ok(submission)
    }

    pub(super) fn command_to_reproduce(&self, seed: u64, searched: Duration) -> String {
        let mut words: Vec<String> = self
            .paths
            .iter()
            .map(|path| path.display().to_string())
            .collect();
        if self.from.is_none() {
            words.extend(["--seed".to_owned(), seed.to_string()]);
        }
        // A busier machine needs longer to reach the same input.
        let time = self
            .duration
            .max(Duration::from_secs(3 * searched.as_secs()));
        if time > Duration::from_secs(10) {
            words.extend(["--duration".to_owned(), units::show_time(time)]);
        }
        let against = self.against.as_ref().map(|path| path.display().to_string());
        let generator = self
            .generator
            .as_ref()
            .map(|path| path.display().to_string());
        for (flag, value) in [
            ("--group", &self.group),
            ("--against", &against),
            ("--gen", &generator),
            ("--from", &self.from),
            ("--language", &self.language),
        ] {
            if let Some(value) = value {
                words.extend([flag.to_owned(), value.clone()]);
            }
        }
        words.extend(self.rules.words());
        let quoted: Vec<_> = words
            .iter()
            .map(|word| printable::shell_word(word))
            .collect();
        format!("judge stress {}", quoted.join(" "))
    }
}
