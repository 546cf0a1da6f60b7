//! A checker, an interactor or file names that replace a problem's own for one command.

use std::path::PathBuf;

use super::{CheckerProgram, Compare, Files, Problem, Task};
use crate::base::diagnostic::Diagnostic;
use crate::checker::{Comparison, Protocol};

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct TaskOverrides {
    pub checker: Option<CheckerProgram>,
    pub interactor: Option<CheckerProgram>,
    pub file_io: Option<FileStem>,
    /// The command has a time limit of its own, so none needs to be measured.
    pub has_time_limit: bool,
    /// It gives the answers, so the problem needs neither a reference nor tests.
    pub brute_force: Option<PathBuf>,
}

/// The NAME of the files `NAME.in` and `NAME.out`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum FileStem {
    ProblemName,
    Given(String),
}

impl TaskOverrides {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Refuses a combination that `problem.yaml` would not allow either.
    pub fn apply(&self, problem: &mut Problem) -> Result<(), Diagnostic> {
        if let Some(interactor) = &self.interactor {
            use_interactor(interactor, problem)?;
        }
        if let Some(checker) = &self.checker {
            use_checker(checker, problem)?;
        }
        if let Some(stem) = &self.file_io {
            use_files(stem, problem)?;
        }
        Ok(())
    }
}

fn use_interactor(interactor: &CheckerProgram, problem: &mut Problem) -> Result<(), Diagnostic> {
    if problem.task.is_output_only() {
        return Err(conflict(problem, "is an output-only task", "--interactor"));
    }
    check_passes(interactor, problem)?;
    problem.task = Task::Interactive {
        interactor: interactor.clone(),
        passes: problem.task.passes(),
    };
    // A Kattis interactor gives the verdict itself, and leaves no output for a checker.
    if interactor.protocol == Protocol::Kattis {
        compare_all_with(Compare::Builtin(Comparison::default()), problem);
    }
    Ok(())
}

fn use_checker(checker: &CheckerProgram, problem: &mut Problem) -> Result<(), Diagnostic> {
    if let Some(interactor) = problem.task.interactor()
        && interactor.protocol == Protocol::Kattis
    {
        let reason = "has a Kattis interactor, which gives the verdict itself";
        return Err(conflict(problem, reason, "--checker"));
    }
    check_passes(checker, problem)?;
    compare_all_with(Compare::Program(checker.clone()), problem);
    Ok(())
}

fn check_passes(program: &CheckerProgram, problem: &Problem) -> Result<(), Diagnostic> {
    if problem.task.passes() > 1 && program.protocol != Protocol::Kattis {
        let message = format!("{} has several passes", problem.name);
        return Err(Diagnostic::new(message)
            .help("only a program with --protocol kattis can ask for another pass"));
    }
    Ok(())
}

fn compare_all_with(compare: Compare, problem: &mut Problem) {
    problem.compare = compare;
    for group in &mut problem.groups {
        group.compare = None;
    }
}

fn use_files(stem: &FileStem, problem: &mut Problem) -> Result<(), Diagnostic> {
    let stem = match stem {
        FileStem::ProblemName => &problem.name,
        FileStem::Given(stem) => stem,
    };
    let named = Files {
        input: Some(format!("{stem}.in")),
        output: Some(format!("{stem}.out")),
        stdio: false,
    };
    match &mut problem.task {
        Task::Batch { files, .. } => *files = named,
        Task::Interactive { .. } => return Err(conflict(problem, "is interactive", "--file-io")),
        Task::OutputOnly { .. } => {
            return Err(conflict(problem, "is an output-only task", "--file-io"));
        }
    }
    Ok(())
}

fn conflict(problem: &Problem, reason: &str, flag: &str) -> Diagnostic {
    Diagnostic::new(format!("{} {reason}", problem.name)).help(format!("leave out {flag}"))
}
