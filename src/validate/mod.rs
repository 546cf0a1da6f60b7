//! Checks a problem's data, checker and solutions, and reports errors and weaknesses.

mod checker;
mod histogram;
mod inputs;
mod provenance;
mod solutions;
mod timing;

use serde::Serialize;

pub(crate) use histogram::Bar;
pub(crate) use inputs::check_file;
pub(crate) use solutions::SolutionCheck;

use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::progress::Event;
use crate::base::verdict::Verdict;
use crate::context::Context;
use crate::generator::Tools;
use crate::grader::Grader;
use crate::problem::Problem;
use crate::testdata::{Snapshot, Test};

#[derive(Default, Serialize)]
pub(crate) struct Audit {
    pub problem: String,
    pub ok: bool,
    pub tests: usize,
    /// Errors come first.
    pub findings: Vec<Finding>,
    pub solutions: Vec<SolutionCheck>,
    pub answers: Vec<Bar>,
    pub suggested_time_limit_ms: Option<u64>,
}

#[derive(Serialize)]
pub(crate) struct Finding {
    pub level: Level,
    pub message: String,
    /// The same finding as a diagnostic, which can show a location in a file.
    #[serde(skip)]
    pub mistake: Option<Diagnostic>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Level {
    Error,
    Warning,
    Note,
}

impl Audit {
    pub fn has_judge_error(&self) -> bool {
        self.solutions
            .iter()
            .any(|solution| solution.verdict == Verdict::Je)
    }

    fn add(&mut self, level: Level, message: impl Into<String>) {
        self.findings.push(Finding {
            level,
            message: message.into(),
            mistake: None,
        });
    }

    fn add_mistake(&mut self, mistake: Diagnostic) {
        self.findings.push(Finding {
            level: Level::Error,
            message: mistake.to_string(),
            mistake: Some(mistake),
        });
    }
}

/// The data comes from `stored`. `graded` is the same problem with the command line's settings.
pub(crate) fn audit(
    context: &Context,
    stored: &Problem,
    graded: &Problem,
    strict: bool,
) -> Result<Audit, Failure> {
    let mut audit = Audit {
        problem: stored.name.clone(),
        ..Audit::default()
    };
    let outcome = run_checks(context, stored, graded, &mut audit);
    context.progress.send(Event::Idle);
    match outcome {
        Err(Failure::Author(mistake)) => audit.add_mistake(context.shown_paths.in_mistake(mistake)),
        other => other?,
    }
    audit.findings.sort_by_key(|finding| finding.level);
    let worst_allowed = if strict { Level::Note } else { Level::Warning };
    audit.ok = audit
        .findings
        .iter()
        .all(|finding| finding.level >= worst_allowed);
    Ok(audit)
}

fn run_checks(
    context: &Context,
    stored: &Problem,
    graded: &Problem,
    audit: &mut Audit,
) -> Result<(), Failure> {
    let tools = Tools::new(context, stored)?;
    let data = provenance::load_data(context, stored, audit)?;
    let tests = &data.generated.tests;
    audit.tests = tests.len();
    let snapshot = Snapshot::take(tests)?;
    let checked = check_tests(&tools, graded, tests, audit)
        .and_then(|()| provenance::check_reproducible(&tools, &data, audit));
    // No finding can be trusted if the tests changed in the meantime.
    snapshot.check()?;
    checked
}

fn check_tests(
    tools: &Tools<'_>,
    graded: &Problem,
    tests: &[Test],
    audit: &mut Audit,
) -> Result<(), Failure> {
    inputs::check_tests(tools, tests, audit)?;
    histogram::of_answers(tools.problem, tests, audit)?;

    let grader = Grader::new(tools.context, graded, tests);
    match grader.fault() {
        Some(fault) => audit.add(Level::Error, fault),
        None => checker::probe(&grader, audit)?,
    }
    solutions::check(&grader, audit)?;
    timing::suggest(&grader, audit);
    Ok(())
}

/// Lists the first few of `names`, and says how many more there are.
fn first_few(names: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 3;
    let shown: Vec<_> = names.iter().take(SHOWN).map(AsRef::as_ref).collect();
    let shown = shown.join(", ");
    if names.len() > SHOWN {
        format!("{shown} and {} more", names.len() - SHOWN)
    } else {
        shown
    }
}
