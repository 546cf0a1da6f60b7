//! `judge validate`.

use std::path::PathBuf;

use serde::Serialize;

use super::arguments::{self, RuleArgs};
use super::reports::ReportArgs;
use super::style::{self, paint};
use super::{Shell, Status, audit, shell, terminal};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::units;
use crate::generator::Tools;

use crate::validate::{self, Audit, Request};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Problems or rounds [default: all of the workspace's problems]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// Check only these input files
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["html", "junit"])]
    input: Vec<PathBuf>,
    /// With --input: check them against this group's constraints
    #[arg(long, value_name = "NAME", requires = "input")]
    group: Option<String>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Reuse nothing from the last validation
    #[arg(long)]
    rejudge: bool,
    /// Run only the solutions with this in their names; may be repeated
    #[arg(long = "solution", value_name = "WORD", conflicts_with = "input")]
    solutions: Vec<String>,
    /// Also run the accepted solutions and the checker with sanitizers
    #[arg(long, conflicts_with = "input")]
    sanitize: bool,
    #[command(flatten)]
    reports: ReportArgs,
    #[command(flatten)]
    rules: RuleArgs,
}

#[derive(Serialize)]
struct AuditsJson<'a> {
    ok: bool,
    problems: Vec<AuditJson<'a>>,
}

#[derive(Serialize)]
struct AuditJson<'a> {
    #[serde(flatten)]
    audit: &'a Audit,
    /// What opening the problem had to leave out or assume.
    warnings: &'a [String],
}

#[derive(Serialize)]
struct InputsJson<'a, M> {
    ok: bool,
    problem: &'a str,
    inputs: Vec<InputJson<M>>,
}

#[derive(Serialize)]
struct InputJson<M> {
    file: String,
    ok: bool,
    #[serde(flatten)]
    mistake: MistakeJson<M>,
}

/// A valid file has the key `warning`, which may be null. An invalid one has the key `error`.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum MistakeJson<M> {
    Warning(M),
    Error(M),
}

pub(super) fn run(args: Args, shell: &Shell) -> Result<Status, Failure> {
    if !args.input.is_empty() {
        return check_inputs(&args, shell);
    }
    let context = &shell.context(&args.problems, &args.rules.task.secret_paths())?;
    let overrides = args.rules.overrides()?;
    let request = Request {
        strict: args.strict,
        rejudge: args.rejudge,
        sanitize: args.sanitize,
        solutions: &args.solutions,
    };
    let mut audits = Vec::new();
    for opened in arguments::problems(context, &args.problems, &overrides)? {
        let problem = args.rules.applied(&opened)?;
        let audit = validate::audit(context, &opened, &problem, request)?;
        let gap = if audits.is_empty() { "" } else { "\n" };
        shell.say(format_args!("{gap}{}", audit::show(&problem, &audit)));
        audits.push((problem, audit));
    }
    let all: Vec<&Audit> = audits.iter().map(|(_, audit)| audit).collect();
    let passed = all.iter().filter(|audit| audit.ok).count();
    if all.len() > 1 {
        let total = units::counted(all.len(), "problem");
        shell.say(format_args!("\n{passed} of {total} passed"));
    }
    let ok = passed == all.len();
    let mut problems = Vec::new();
    for (problem, audit) in &audits {
        let warnings = &problem.warnings;
        problems.push(AuditJson { audit, warnings });
    }
    shell.json(AuditsJson { ok, problems });
    args.reports.write_audits(&audits)?;
    Ok(if ok {
        Status::Passed
    } else if all.iter().any(|audit| audit.has_judge_error()) {
        Status::JudgeFailed
    } else {
        Status::Failed
    })
}

fn check_inputs(args: &Args, shell: &Shell) -> Result<Status, Failure> {
    let context = &shell.context(&args.problems, &[])?;
    let [name] = &args.problems[..] else {
        return Err(Diagnostic::new("--input needs one problem")
            .help("write `judge validate PROBLEM --input FILE...`")
            .into());
    };
    let problem = args.rules.open(context, name)?;
    let group = match &args.group {
        Some(name) => Some(problem.group_named(name)?),
        None => None,
    };
    let tools = Tools::new(context, &problem)?;
    let mut inputs = Vec::new();
    for path in &args.input {
        let file = path.display().to_string();
        let checked = validate::check_file(&tools, group, path)?;
        let valid = checked.mistake.is_none() || (checked.only_layout && !args.strict);
        let word = if valid {
            paint(style::GOOD, "  valid")
        } else {
            paint(style::BAD, "invalid")
        };
        shell.say(format_args!("{word} {}", paint(style::PLAIN, &file)));
        match &checked.mistake {
            Some(mistake) if valid => shell
                .terminal
                .warn(&format!("only its layout differs from a test's: {mistake}")),
            Some(mistake) => shell.terminal.note(terminal::render(mistake)),
            None => {}
        }
        let mistake = checked
            .mistake
            .map(|mistake| shell::describe(&mistake.into()));
        let mistake = if valid {
            MistakeJson::Warning(mistake)
        } else {
            MistakeJson::Error(mistake)
        };
        inputs.push(InputJson {
            file,
            ok: valid,
            mistake,
        });
    }
    let ok = inputs.iter().all(|input| input.ok);
    shell.json(InputsJson {
        ok,
        problem: &problem.name,
        inputs,
    });
    Ok(if ok { Status::Passed } else { Status::Failed })
}
