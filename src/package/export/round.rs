//! Writes every problem of a round, and the files that describe the contest.

use std::collections::HashSet;
use std::time::Duration;

use serde_json::{Value, json};

use super::{Request, Target};
use crate::base::error::{Doing, Failure};
use crate::base::locale::DEFAULT_CODE;
use crate::base::progress::Event;
use crate::context::Context;
use crate::fs::temporary::TemporaryFolder;
use crate::fs::tree::FileTree;
use crate::package::{Round, names};
use crate::problem::Problem;
use crate::report::statement::{self, Cover, Part};
use crate::testdata::Test;
use crate::yaml;

const USUAL_DURATION: Duration = Duration::from_secs(5 * 3600);

/// Shows the warnings, and returns them too. `problems` are in the round's order.
pub(crate) fn export_round(
    context: &Context,
    round: &Round,
    problems: &[(Problem, Vec<Test>)],
    request: &Request<'_>,
) -> Result<Vec<String>, Failure> {
    let zips = TemporaryFolder::new().doing(|| "make a scratch folder")?;
    let target = request.target;
    let mut tree = FileTree::default();
    let mut warnings = Vec::new();
    let mut listed = Vec::new();
    let mut taken = HashSet::new();
    for (problem, tests) in problems {
        let id = names::unique(&identifier(&problem.name, target), &mut taken);
        let zip = zips.path().join(format!("{id}.zip"));
        let own_request = Request {
            out: &zip,
            ..*request
        };
        let (package, own_warnings) = super::gather(context, problem, tests, &own_request)?;
        warnings.extend(
            own_warnings
                .iter()
                .map(|warning| format!("{}: {warning}", problem.name)),
        );
        // DOMjudge's web page takes zips, and its script `import-contest` takes folders.
        if !has_contest_files(target) || target == Target::Domjudge {
            package.write_zip(&zip)?;
            tree.copy(format!("{id}.zip"), &zip);
        }
        if has_contest_files(target) {
            tree.add_folder(&id, package);
        }
        listed.push(json!({"id": id, "label": problem.publication.label, "name": problem.title}));
    }
    if has_contest_files(target) {
        tree.add("problems.yaml", quoted_list(&listed));
        tree.add("contest.yaml", contest_file(round, &mut warnings));
    }
    if matches!(target, Target::Domjudge | Target::Kit) {
        let shown = problems
            .iter()
            .map(|(problem, _)| super::page::as_judged(problem, target == Target::Domjudge));
        match booklet(context, round, &shown.collect::<Vec<_>>()) {
            Ok(pdf) => tree.add("problemset.pdf", pdf),
            Err(why) => warnings.push(format!("there is no problemset.pdf: {why}")),
        }
    }
    request.write(&tree)?;
    for warning in &warnings {
        context.progress.send(Event::Warning(warning));
    }
    Ok(warnings)
}

fn has_contest_files(target: Target) -> bool {
    matches!(
        target,
        Target::Domjudge | Target::Kattis | Target::KattisLegacy
    )
}

/// Kattis allows only small letters and digits in a package's name.
fn identifier(name: &str, target: Target) -> String {
    let ascii = names::ascii(name, "problem");
    if matches!(target, Target::Kattis | Target::KattisLegacy) {
        ascii.to_lowercase().replace(['-', '_'], "")
    } else {
        ascii
    }
}

fn booklet(context: &Context, round: &Round, problems: &[Problem]) -> Result<Vec<u8>, Failure> {
    let cover = Cover {
        title: round.title.get(DEFAULT_CODE).to_owned(),
        date: round.date,
    };
    let document = statement::gather(
        context,
        problems,
        Some(cover),
        Part::Statement,
        DEFAULT_CODE,
    )?;
    document.pdf()
}

fn contest_file(round: &Round, warnings: &mut Vec<String>) -> String {
    if round.start.is_none() || round.duration.is_none() {
        warnings.push(
            "the round has no `start` or no `duration`, so check them in contest.yaml".to_owned(),
        );
    }
    let start = match &round.start {
        Some(start) => start.strftime("%Y-%m-%dT%H:%M:%S%:z").to_string(),
        None => {
            let date = round
                .date
                .unwrap_or_else(|| jiff::ZonedDateTime::now().date());
            format!("{date}T10:00:00+00:00")
        }
    };
    let seconds = round.duration.unwrap_or(USUAL_DURATION).as_secs();
    let duration = format!(
        "{}:{:02}:{:02}",
        seconds / 3600,
        seconds / 60 % 60,
        seconds % 60
    );
    let fields = json!({
        "id": names::ascii(&round.name, "round"),
        "name": round.title.get(DEFAULT_CODE),
        "start_time": start,
        "duration": duration,
    });
    quoted_fields(&fields).join("\n") + "\n"
}

/// Other readers of YAML take an unquoted `5:00:00` or `N` for a number or a flag.
fn quoted_fields(fields: &Value) -> Vec<String> {
    let mut lines = Vec::new();
    for (key, value) in fields.as_object().into_iter().flatten() {
        lines.push(format!(
            "{key}: {}",
            yaml::quote(value.as_str().unwrap_or_default())
        ));
    }
    lines
}

fn quoted_list(items: &[Value]) -> String {
    let lines = items
        .iter()
        .map(|item| format!("- {}\n", quoted_fields(item).join("\n  ")));
    lines.collect()
}
