//! `judge list`.

use std::path::Path;

use serde_json::json;

use super::style::{self, Table, paint};
use super::{Shell, Status, shell};
use crate::base::error::Failure;
use crate::base::units;
use crate::generator::{self, Freshness};
use crate::package;

/// A broken problem is listed as such, and does not hide the others.
pub(super) fn run(shell: &Shell) -> Result<Status, Failure> {
    let context = &shell.context(&[], &[])?;
    let (mut table, mut listed, mut status) = (Table::new("<<>>>><"), Vec::new(), Status::Passed);
    table.header([
        "problem", "title", "time", "memory", "points", "tests", "data",
    ]);
    for name in context.config.problem_names()? {
        let opened = package::open(context, Path::new(&name));
        match opened.and_then(|problem| Ok((generator::freshness(context, &problem)?, problem))) {
            Ok(((freshness, tests), problem)) => {
                let (data, look) = match freshness {
                    Freshness::Fresh => ("fresh", style::GOOD),
                    Freshness::Stale => ("stale", style::WARNING),
                    Freshness::Missing => ("missing", style::WARNING),
                };
                let (limits, points) = (problem.limits, problem.max_score());
                let figures = [
                    units::show_time(limits.time),
                    units::show_size(limits.memory),
                    points.to_string(),
                    tests.to_string(),
                ];
                table.row(
                    [
                        paint(style::BOLD, &name),
                        paint(style::PLAIN, &problem.title),
                    ]
                    .into_iter()
                    .chain(figures)
                    .chain([paint(look, data)]),
                );
                listed.push(json!({
                    "problem": name, "title": problem.title, "time_limit_ms": limits.time.as_millis(),
                    "memory_limit_kib": limits.memory / units::KIB, "max_score": points, "tests": tests, "data": data,
                }));
            }
            Err(failure) => {
                shell.terminal.error(&failure);
                status = status.max(Status::from(&failure));
                table.row(
                    [paint(style::BOLD, &name)]
                        .into_iter()
                        .chain(vec![String::new(); 5])
                        .chain([paint(style::BAD, "broken")]),
                );
                listed.push(
                    json!({"problem": name, "data": "broken", "error": shell::describe(&failure)}),
                );
            }
        }
    }
    shell.say(if listed.is_empty() {
        "no problems yet; `judge new NAME` starts one".to_owned()
    } else {
        table.to_string()
    });
    shell.json(json!({"problems": listed}));
    Ok(status)
}
