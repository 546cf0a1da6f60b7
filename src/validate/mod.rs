//! Checks a problem's data, checker and solutions, and reports errors and weaknesses.

mod alterations;
mod altered_answers;
mod checker;
mod examples;
mod histogram;
mod inputs;
mod memory;
mod provenance;
mod sanitized;
mod solutions;
mod test_files;
mod timing;

use serde::{Deserialize, Serialize};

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
use memory::Memory;
use provenance::AuditedData;

#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    /// A warning fails the problem too.
    pub strict: bool,
    /// Nothing from an earlier validation is reused.
    pub rejudge: bool,
    pub sanitize: bool,
    /// Only the solutions that these words name are run. With none, all are.
    pub solutions: &'a [String],
}

#[derive(Default, Serialize)]
pub(crate) struct Audit {
    pub problem: String,
    pub ok: bool,
    pub tests: usize,
    #[serde(skip)]
    pub checked_tests: Vec<Test>,
    /// Errors come first.
    pub findings: Vec<Finding>,
    pub solutions: Vec<SolutionCheck>,
    pub answers: Vec<Bar>,
    /// Some answers are common, so their histogram is worth showing.
    #[serde(skip)]
    pub answers_repeat: bool,
    /// The findings on the data and the checker come from an earlier validation.
    pub data_reused: bool,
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

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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
    request: Request<'_>,
) -> Result<Audit, Failure> {
    graded.choose_solutions(&mut graded.solutions.clone(), request.solutions)?;
    let mut audit = Audit {
        problem: stored.name.clone(),
        ..Audit::default()
    };
    let outcome = run_checks(context, stored, graded, request, &mut audit);
    context.progress.send(Event::Idle);
    match outcome {
        Err(Failure::Author(mistake)) => audit.add_mistake(context.shown_paths.in_mistake(mistake)),
        other => other?,
    }
    audit.findings.sort_by_key(|finding| finding.level);
    let worst_allowed = if request.strict {
        Level::Note
    } else {
        Level::Warning
    };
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
    request: Request<'_>,
    audit: &mut Audit,
) -> Result<(), Failure> {
    let memory = Memory::open(context, graded, request.rejudge)?;
    let tools = Tools::new(context, stored)?;
    let data = provenance::load_data(context, stored, audit)?;
    let tests = &data.generated.tests;
    audit.tests = tests.len();
    audit.checked_tests.clone_from(tests);
    let snapshot = Snapshot::take(tests)?;
    let grader = Grader::new(context, graded, tests);
    let checked = check_data(&tools, &grader, &data, &memory, audit)
        .and_then(|()| check_solutions(&grader, &memory, request, audit));
    // No finding can be trusted if the tests changed in the meantime.
    snapshot.check()?;
    checked
}

fn check_data(
    tools: &Tools<'_>,
    grader: &Grader<'_>,
    data: &AuditedData,
    memory: &Memory,
    audit: &mut Audit,
) -> Result<(), Failure> {
    let key = memory::data_key(tools, grader)?;
    audit.data_reused = memory.recall_data_checks(&key, audit);
    if audit.data_reused {
        return Ok(());
    }
    let earlier_findings = audit.findings.len();
    inputs::check_tests(tools, grader.tests, audit)?;
    histogram::of_answers(tools.problem, grader.tests, audit)?;
    if let Some(fault) = grader.fault() {
        audit.add(Level::Error, fault);
    } else {
        checker::probe(grader, audit)?;
        examples::check(tools, grader, audit)?;
    }
    provenance::check_reproducible(tools, data, audit)?;
    memory.keep_data_checks(key, &audit.findings[earlier_findings..], audit);
    Ok(())
}

fn check_solutions(
    grader: &Grader<'_>,
    memory: &Memory,
    request: Request<'_>,
    audit: &mut Audit,
) -> Result<(), Failure> {
    let problem = grader.problem;
    let mut chosen = problem.solutions.clone();
    problem.choose_solutions(&mut chosen, request.solutions)?;
    solutions::check(grader, &chosen, memory, audit)?;
    // A limit that is suggested from a part of the solutions could be too low.
    if request.solutions.is_empty() {
        solutions::note_unlisted(grader.context, problem, audit);
        timing::suggest(grader, memory, audit)?;
    }
    if request.sanitize {
        if request.solutions.is_empty() {
            chosen = problem.solutions_and_reference();
        }
        sanitized::check(grader, &chosen, audit)?;
    }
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
