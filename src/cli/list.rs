//! `judge list`.

use std::path::Path;

use serde::Serialize;

use super::shell::{self, FailureJson};
use super::style::{self, Table, paint};
use super::{Shell, Status};
use crate::base::error::Failure;
use crate::base::score::Score;
use crate::base::units;
use crate::context::Context;
use crate::generator::{self, Freshness};
use crate::package;
use crate::problem::Problem;

const TITLES: [&str; 7] = [
    "problem", "title", "time", "memory", "points", "tests", "data",
];
const BROKEN: &str = "broken";

#[derive(Serialize)]
struct Document {
    problems: Vec<ProblemJson>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum ProblemJson {
    Opened {
        problem: String,
        title: String,
        time_limit_ms: u64,
        memory_limit_kib: u64,
        max_score: Score,
        tests: usize,
        data: &'static str,
    },
    Broken {
        problem: String,
        data: &'static str,
        error: FailureJson,
    },
}

struct Listing {
    name: String,
    problem: Problem,
    freshness: Freshness,
    tests: usize,
}

/// A broken problem is listed as broken, and the others are still listed.
pub(super) fn run(shell: &Shell) -> Result<Status, Failure> {
    let context = &shell.context(&[], &[])?;
    let mut table = Table::new("<<>>>><");
    table.header(TITLES);
    let mut problems = Vec::new();
    let mut status = Status::Passed;
    for name in context.config.problem_names()? {
        match Listing::read(context, &name) {
            Ok(listing) => {
                table.row(listing.row());
                problems.push(listing.into_json());
            }
            Err(failure) => {
                shell.terminal.error(&failure);
                status = status.max(Status::from(&failure));
                table.row(broken_row(&name));
                problems.push(ProblemJson::Broken {
                    problem: name,
                    data: BROKEN,
                    error: shell::describe(&failure),
                });
            }
        }
    }
    if problems.is_empty() {
        shell.say("no problems yet; create one with `judge new NAME`");
    } else {
        shell.say(table);
    }
    shell.json(Document { problems });
    Ok(status)
}

impl Listing {
    fn read(context: &Context, name: &str) -> Result<Self, Failure> {
        let problem = package::open(context, Path::new(name))?;
        let (freshness, tests) = generator::freshness(context, &problem)?;
        Ok(Self {
            name: name.to_owned(),
            problem,
            freshness,
            tests,
        })
    }

    fn data_status(&self) -> &'static str {
        match self.freshness {
            Freshness::Fresh => "fresh",
            Freshness::Stale => "stale",
            Freshness::Missing => "missing",
        }
    }

    fn row(&self) -> [String; TITLES.len()] {
        let colour = match self.freshness {
            Freshness::Fresh => style::GOOD,
            Freshness::Stale | Freshness::Missing => style::WARNING,
        };
        [
            paint(style::BOLD, &self.name),
            paint(style::PLAIN, &self.problem.title),
            units::show_time(self.problem.limits.time),
            units::show_size(self.problem.limits.memory),
            self.problem.max_score().to_string(),
            self.tests.to_string(),
            paint(colour, self.data_status()),
        ]
    }

    fn into_json(self) -> ProblemJson {
        let limits = self.problem.limits;
        ProblemJson::Opened {
            time_limit_ms: limits.time.as_millis() as u64,
            memory_limit_kib: limits.memory / units::KIB,
            max_score: self.problem.max_score(),
            tests: self.tests,
            data: self.data_status(),
            problem: self.name,
            title: self.problem.title,
        }
    }
}

fn broken_row(name: &str) -> Vec<String> {
    let mut row = vec![paint(style::BOLD, name)];
    row.resize(TITLES.len() - 1, String::new());
    row.push(paint(style::BAD, BROKEN));
    row
}
