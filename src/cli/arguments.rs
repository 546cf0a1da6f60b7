//! Arguments that several commands share.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::task_arguments::TaskArgs;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::progress::Event;
use crate::base::units;
use crate::checker::Comparison;
use crate::context::Context;
use crate::generator::Tools;
use crate::grader::{Submission, Work};
use crate::package;
use crate::problem::{ExamRules, Overrides, Problem, TaskOverrides};
use crate::program::Source;
use crate::yaml::Node;

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Options that override the problem's settings")]
pub(super) struct RuleArgs {
    /// CPU time for one test, such as 500ms
    #[arg(long, value_name = "TIME", value_parser = units::parse_time)]
    time_limit: Option<Duration>,
    /// Resident memory, such as 64MiB
    #[arg(long, value_name = "SIZE", value_parser = units::parse_size)]
    memory_limit: Option<u64>,
    /// The most output, such as 8MiB
    #[arg(long, value_name = "SIZE", value_parser = units::parse_size)]
    output_limit: Option<u64>,
    /// lines, tokens, exact, float:1e-6 or kattis
    #[arg(long, value_name = "HOW", conflicts_with_all = ["checker", "interactor"])]
    compare: Option<Comparison>,
    /// Use stdin and stdout where the problem names files
    #[arg(long, conflicts_with = "file_io")]
    stdio: bool,
    /// Exam rules: noi, none, or a YAML file of them
    #[arg(long, value_name = "RULES")]
    rules: Option<String>,
    #[command(flatten)]
    pub task: TaskArgs,
}

impl RuleArgs {
    /// Opens a problem to which these flags will be [applied](Self::applied).
    pub fn open(&self, context: &Context, argument: &Path) -> Result<Problem, Failure> {
        package::open_for(context, argument, &self.overrides()?)
    }

    /// What opening a problem needs to know of these flags.
    pub fn overrides(&self) -> Result<TaskOverrides, Diagnostic> {
        Ok(TaskOverrides {
            has_time_limit: self.time_limit.is_some(),
            ..self.task.overrides()?
        })
    }

    /// The problem with these flags applied. Use it for grading only. Data is generated from the
    /// problem as it was opened, because the flags must not change what is stored.
    pub fn applied(&self, problem: &Problem) -> Result<Problem, Diagnostic> {
        if self.compare.is_some() && (problem.task.is_interactive() || problem.task.passes() > 1) {
            let no_output =
                Diagnostic::new(format!("{} has no single output to compare", problem.name));
            return Err(no_output.help("leave out --compare"));
        }
        let Self {
            time_limit: time,
            memory_limit: memory,
            output_limit: output,
            compare,
            stdio,
            rules,
            task,
        } = self.clone();
        let mut problem = problem.clone();
        if let Some(rules) = rules {
            problem.rules = exam_rules(&rules)?;
        }
        task.overrides()?.apply(&mut problem)?;
        problem.apply(&Overrides {
            time,
            memory,
            output,
            compare,
            stdio,
        });
        Ok(problem)
    }

    /// The flags as they would be typed again.
    pub fn words(&self) -> Vec<String> {
        let values = [
            ("--time-limit", self.time_limit.map(units::show_time)),
            ("--memory-limit", self.memory_limit.map(units::show_size)),
            ("--output-limit", self.output_limit.map(units::show_size)),
            ("--rules", self.rules.clone()),
            (
                "--compare",
                self.compare.as_ref().map(Comparison::to_string),
            ),
        ];
        let mut words = Vec::new();
        for (flag, value) in values {
            if let Some(value) = value {
                words.extend([flag.to_owned(), value]);
            }
        }
        if self.stdio {
            words.push("--stdio".to_owned());
        }
        words.extend(self.task.words());
        words
    }
}

fn exam_rules(name_or_file: &str) -> Result<ExamRules, Diagnostic> {
    if let Some(rules) = ExamRules::named(name_or_file) {
        return Ok(rules);
    }
    let file = Path::new(name_or_file);
    if !file.is_file() {
        let unknown = Diagnostic::new(format!("there are no rules called `{name_or_file}`"));
        return Err(unknown.help("use noi, none, or the path of a YAML file of rules"));
    }
    ExamRules::read(&Node::read(file)?)
}

/// Reads a submission, in `language` if one is named. A file in no known language is a usage error.
pub(super) fn submission(
    context: &Context,
    problem: &Problem,
    path: &Path,
    language: Option<&str>,
) -> Result<Submission, Failure> {
    let mut submission = Submission::read(problem, path)?;
    if let Work::Source(source) = &mut submission.work {
        set_language(context, source, language)?;
    }
    Ok(submission)
}

pub(super) fn set_language(
    context: &Context,
    source: &mut Source,
    name: Option<&str>,
) -> Result<(), Diagnostic> {
    let Some(name) = name else {
        return Ok(());
    };
    let Some(language) = context.languages.by_name(name) else {
        let languages = context.languages.iter();
        let known: Vec<_> = languages.map(|language| &language.name).collect();
        let unknown = Diagnostic::new(format!("unknown language `{name}`"));
        return Err(unknown.suggest(name, &known));
    };
    source.language = Some(language.name.clone());
    Ok(())
}

/// Opens the problems and rounds that are named. With none named, opens every problem of the
/// workspace whose own programs can run on this machine.
pub(super) fn problems(
    context: &Context,
    named: &[PathBuf],
    overrides: &TaskOverrides,
) -> Result<Vec<Problem>, Failure> {
    if !named.is_empty() {
        let mut problems = Vec::new();
        for name in named {
            problems.extend(package::open_each(context, name, overrides)?);
        }
        return Ok(problems);
    }
    let names = context.config.problem_names()?;
    if names.is_empty() {
        return Err(Diagnostic::new("the workspace has no problems")
            .help("create one with `judge new NAME`")
            .into());
    }
    let all: Vec<Problem> = names
        .iter()
        .map(|name| package::open_for(context, Path::new(name), overrides))
        .collect::<Result<_, _>>()?;
    let mut usable = Vec::new();
    for problem in all {
        match Tools::new(context, &problem)?.missing_language()? {
            Some(language) => {
                let why = format!(
                    "{} is left out: its own programs need {language} (see `judge doctor`)",
                    problem.name
                );
                context.progress.send(Event::Warning(&why));
            }
            None => usable.push(problem),
        }
    }
    Ok(usable)
}
