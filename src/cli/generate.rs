//! `judge generate`.

use std::path::{Path, PathBuf};

use anstyle::Style;
use serde::Serialize;

use super::style::{self, paint};
use super::{Shell, Status, arguments};
use crate::base::error::Failure;
use crate::base::units::counted;
use crate::context::Context;
use crate::generator;

use crate::problem::{Origin, Problem, TaskOverrides};

const DIFFERENCES_SHOWN: usize = 10;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Problems or rounds [default: all of the workspace's problems]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// Use this seed instead of the problem's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write to this folder instead of testdata/
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Compare the stored data with what would be made, and write nothing
    #[arg(long)]
    check: bool,
}

#[derive(Serialize)]
struct Document {
    ok: bool,
    problems: Vec<ProblemJson>,
}

#[derive(Serialize)]
struct ProblemJson {
    problem: String,
    ok: bool,
    /// `None` for tests that are read in place.
    dir: Option<String>,
    #[serde(flatten)]
    work: WorkJson,
}

#[derive(Serialize)]
#[serde(untagged)]
enum WorkJson {
    InPlace {
        tests: usize,
        made: usize,
    },
    Generated {
        seed: u64,
        tests: usize,
        made: usize,
    },
    Checked {
        seed: u64,
        differences: Vec<String>,
    },
}

/// The command's work on one problem.
struct Generation<'a> {
    shell: &'a Shell,
    context: &'a Context,
    problem: &'a Problem,
    seed: u64,
}

pub(super) fn run(args: Args, shell: &Shell) -> Result<Status, Failure> {
    let context = &shell.context(&args.problems, &[])?;
    let mut problems = Vec::new();
    for problem in &arguments::problems(context, &args.problems, &TaskOverrides::default())? {
        let dir = match (&args.out, &problem.origin) {
            (Some(out), _) => Some(out.join(&problem.name)),
            (None, Origin::Native { data_dir }) => Some(data_dir.clone()),
            (None, Origin::Package) => None,
        };
        let generation = Generation {
            shell,
            context,
            problem,
            seed: args.seed.unwrap_or(problem.seed),
        };
        let work = match &dir {
            None => generation.count_in_place()?,
            Some(dir) if args.check => generation.check(dir)?,
            Some(dir) => generation.write(dir)?,
        };
        problems.push(ProblemJson {
            problem: problem.name.clone(),
            ok: work.is_ok(),
            dir: dir.map(|dir| dir.display().to_string()),
            work,
        });
    }
    let ok = problems.iter().all(|problem| problem.ok);
    shell.json(Document { ok, problems });
    Ok(if ok { Status::Passed } else { Status::Failed })
}

impl WorkJson {
    fn is_ok(&self) -> bool {
        match self {
            Self::InPlace { .. } | Self::Generated { .. } => true,
            Self::Checked { differences, .. } => differences.is_empty(),
        }
    }
}

impl Generation<'_> {
    fn count_in_place(&self) -> Result<WorkJson, Failure> {
        let tests = generator::ensure(self.context, self.problem)?.tests.len();
        let details = format!("{} in its own files", counted(tests, "test"));
        self.print_status(style::PLAIN, "in place", &details);
        Ok(WorkJson::InPlace { tests, made: 0 })
    }

    fn write(&self, dir: &Path) -> Result<WorkJson, Failure> {
        let seed = self.seed;
        let generated = generator::generate(self.context, self.problem, dir, seed)?;
        let tests = generated.tests.len();
        let made = generated.made;
        let mut details = format!("{} in {}", counted(tests, "test"), dir.display());
        if made > 0 && made < tests {
            details += &format!(", {made} of them new");
        }
        let status = if made == 0 { "fresh" } else { "generated" };
        self.print_status(style::GOOD, status, &details);
        Ok(WorkJson::Generated { seed, tests, made })
    }

    fn check(&self, dir: &Path) -> Result<WorkJson, Failure> {
        let seed = self.seed;
        let differences = generator::differences(self.context, self.problem, dir, seed)?;
        let dir = dir.display();
        if differences.is_empty() {
            let details = format!("{dir} matches what the generator makes");
            self.print_status(style::GOOD, "same", &details);
        } else {
            let details = format!("{} in {dir}", counted(differences.len(), "difference"));
            self.print_status(style::BAD, "differs", &details);
        }
        for difference in differences.iter().take(DIFFERENCES_SHOWN) {
            self.shell.say(style::indent(difference, 10));
        }
        Ok(WorkJson::Checked { seed, differences })
    }

    fn print_status(&self, colour: Style, status: &str, details: &str) {
        let status = paint(colour, format_args!("{status:>9}"));
        let name = paint(style::BOLD, &self.problem.name);
        let details = paint(style::PLAIN, details);
        self.shell.say(format_args!("{status} {name}: {details}"));
    }
}
