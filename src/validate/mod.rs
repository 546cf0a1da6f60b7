//! Proves a problem sound, and says where it is weak.

mod checker;
mod histogram;
mod inputs;
mod provenance;
mod solutions;
mod timing;

use serde::Serialize;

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

#[derive(Default, Serialize)]
pub(crate) struct Audit {
    pub problem: String,
    pub ok: bool,
    pub tests: usize,
    /// Errors first.
    pub findings: Vec<Finding>,
    pub solutions: Vec<SolutionCheck>,
    pub answers: Vec<histogram::Bar>,
    pub suggested_time_limit_ms: Option<u64>,
}

#[derive(Serialize)]
pub(crate) struct Finding {
    pub level: Level,
    pub message: String,
    /// The same, where it has a place in a file.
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

    fn find(&mut self, level: Level, message: impl Into<String>) {
        self.findings.push(Finding {
            level,
            message: message.into(),
            mistake: None,
        });
    }

    fn reject(&mut self, mistake: Diagnostic) {
        self.findings.push(Finding {
            level: Level::Error,
            message: mistake.to_string(),
            mistake: Some(mistake),
        });
    }
}

/// The data comes from `stored`; `graded` is the same problem with the command line's settings.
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
    let outcome = examine(context, stored, graded, &mut audit);
    context.progress.send(Event::Idle);
    match outcome {
        Err(Failure::Author(mistake)) => audit.reject(mistake),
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

fn examine(
    context: &Context,
    stored: &Problem,
    graded: &Problem,
    audit: &mut Audit,
) -> Result<(), Failure> {
    let tools = Tools::new(context, stored)?;
    let data = provenance::obtain(context, stored, audit)?;
    let tests = &data.generated.tests;
    audit.tests = tests.len();
    inputs::check_tests(&tools, tests, audit)?;
    histogram::of_answers(stored, tests, audit)?;

    let grader = Grader::new(context, graded, tests);
    match grader.fault() {
        Some(fault) => audit.find(Level::Error, fault),
        None => checker::probe(&grader, audit)?,
    }
    solutions::check(&grader, audit)?;
    timing::suggest(&grader, audit);
    provenance::make_again(&tools, &data, audit)
}

/// The first few of `names`, and how many more there are.
fn some_of(names: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 3;
    let shown = names
        .iter()
        .take(SHOWN)
        .map(AsRef::as_ref)
        .collect::<Vec<_>>()
        .join(", ");
    if names.len() > SHOWN {
        format!("{shown} and {} more", names.len() - SHOWN)
    } else {
        shown
    }
}
