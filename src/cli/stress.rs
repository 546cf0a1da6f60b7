//! `judge stress`.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Value, json};

use super::arguments::{self, RuleArgs};
use super::style::{self, paint};
use super::{Shell, Status, drawing, results};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::units::counted;
use crate::base::verdict::Verdict;
use crate::base::{printable, units};
use crate::context::Context;
use crate::fs::atomic;
use crate::input::{Drawing, Reading};
use crate::package;
use crate::problem::Problem;
use crate::stress::{self, Extent, Finding, Options, Reduced, Report, Saved, Shrinking};

/// An input with more boards than this is left undrawn.
const MOST_DRAWN: usize = 4;
const MOST_CELLS_DRAWN: usize = 100;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A name in the workspace, or a path
    problem: PathBuf,
    /// A source file, a folder of sources, or an executable
    submission: PathBuf,
    /// The same seed gives the same inputs [default: the problem's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How long to look for a failing input
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = units::parse_time)]
    duration: Duration,
    /// Stop after making this many inputs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    tries: Option<u64>,
    /// Keep to the inputs of one group
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
    /// Take the answers from this brute force, not from the problem's reference
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// Shrink this failing test (GROUP/TEST) or input file, in place of searching
    #[arg(long, value_name = "TEST", conflicts_with_all = ["seed", "tries"])]
    from: Option<String>,
    /// Add the failing input to the problem's tests
    #[arg(long)]
    save: bool,
    /// Write the failing input to a file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The submission's language, where its name does not say
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    #[command(flatten)]
    rules: RuleArgs,
}

pub(super) fn run(args: Args, shell: &Shell) -> Result<Status, Failure> {
    let mut programs = vec![args.submission.clone()];
    programs.extend(args.against.clone());
    let context = &shell.context(std::slice::from_ref(&args.problem), &programs)?;
    let opened = package::open(context, &args.problem)?;
    let problem = args.rules.applied(&opened)?;
    if args.save {
        stress::check_savable(&opened)?;
    }
    let submission = arguments::submission(
        context,
        &problem,
        &args.submission,
        args.language.as_deref(),
    )?;
    let options = Options {
        seed: args.seed.unwrap_or(problem.seed),
        duration: args.duration,
        tries: args.tries,
        group: args.group.as_deref(),
        against: args.against.as_deref(),
        from: args
            .from
            .as_deref()
            .map(|test| stress::stored(context, &opened, test))
            .transpose()?,
    };
    let report = stress::stress(context, &problem, &submission, &options)?;
    if let Some((count, why)) = &report.unanswered {
        let inputs = counted(*count as usize, "input");
        shell.terminal.warn(&format!(
            "the brute force left {inputs} unanswered; on the first: {why}"
        ));
    }
    let mut document = json!({
        "problem": problem.name, "submission": submission.name, "seed": options.seed, "isolation": context.runner()?.tier(),
        "found": report.found.is_some(), "runs": report.runs, "seconds": report.searched.as_secs_f64(),
        "exhausted": matches!(report.exhausted, Some((Extent::Whole, _))),
        "listed": report.exhausted.map(|(_, count)| count),
        "verdict": Verdict::Ac, "input": null, "answer": null, "output": null,
    });
    let Some(Reduced {
        finding,
        shrinking,
        flaky,
        ..
    }) = &report.found
    else {
        shell.say(passed(&args, &report));
        shell.json(document);
        return Ok(Status::Passed);
    };
    let again = args.again(options.seed, &report);
    shell.say(failed(context, &problem, &report, &again));
    if let Some(path) = &args.out {
        atomic::write(path, &finding.input)
            .map_err(|error| Diagnostic::io("write", path, &error))?;
    }
    let saved = if args.save {
        stress::save(context, &opened, "stress", &[finding])?.pop()
    } else {
        None
    };
    saved.iter().for_each(|saved| shell.say(saved_line(saved)));
    let more = json!({"shrinking": shrinking, "flaky": flaky, "reproduce": again, "saved": saved.map(|saved| saved.name)});
    merge(&mut document, [describe(&problem, finding), more]);
    shell.json(document);
    Ok(Status::Failed)
}

impl Args {
    /// The command that finds the same input.
    fn again(&self, seed: u64, report: &Report) -> String {
        let path = |path: &PathBuf| path.display().to_string();
        // A busier machine needs longer to reach the same input.
        let time = self
            .duration
            .max(Duration::from_secs(3 * report.searched.as_secs()));
        let flags = [
            ("--seed", self.from.is_none().then(|| seed.to_string())),
            (
                "--duration",
                (time > Duration::from_secs(10)).then(|| units::show_time(time)),
            ),
            ("--group", self.group.clone()),
            ("--against", self.against.as_ref().map(path)),
            ("--from", self.from.clone()),
            ("--language", self.language.clone()),
        ];
        let flags = flags
            .into_iter()
            .filter_map(|(flag, value)| Some([flag.to_owned(), value?]))
            .flatten();
        let words = [path(&self.problem), path(&self.submission)]
            .into_iter()
            .chain(flags)
            .chain(self.rules.words());
        format!(
            "judge stress {}",
            words
                .map(|word| printable::shell_word(&word))
                .collect::<Vec<_>>()
                .join(" ")
        )
    }
}

pub(super) fn merge(document: &mut Value, parts: impl IntoIterator<Item = Value>) {
    for part in parts {
        if let (Some(all), Value::Object(fields)) = (document.as_object_mut(), part) {
            all.extend(fields);
        }
    }
}

pub(super) fn describe(problem: &Problem, finding: &Finding) -> Value {
    json!({
        "verdict": finding.result.verdict,
        "input": String::from_utf8_lossy(&finding.input),
        "answer": finding.answer.as_deref().map(String::from_utf8_lossy),
        "output": finding.output.as_deref().map(String::from_utf8_lossy),
        "message": finding.result.message,
        "group": problem.groups[finding.group].name,
    })
}

pub(super) fn saved_line(saved: &Saved) -> String {
    format!(
        "{} {}",
        if saved.was_there {
            "It is already the test"
        } else {
            "Saved as"
        },
        paint(style::BOLD, &saved.name)
    )
}

fn passed(args: &Args, report: &Report) -> String {
    let tried = format!(
        "{} in {:.1}s",
        counted(report.runs as usize, "input"),
        report.searched.as_secs_f64()
    );
    let scope = args
        .group
        .as_ref()
        .map(|group| format!(" of the group {group}"))
        .unwrap_or_default();
    let line = match (&args.from, report.exhausted) {
        (Some(test), _) => format!("the submission passes {test}, so there is nothing to shrink"),
        (_, Some((Extent::Whole, _))) => {
            format!("right on all possible inputs{scope}: the domain is exhausted ({tried})")
        }
        (_, Some((Extent::SingleRows, count))) => {
            format!(
                "right on all {count} possible rows or cases{scope}, and on every mix of them that was tried ({tried})"
            )
        }
        (_, None) => format!("no failing input found: {tried}"),
    };
    format!(
        "{}  {}",
        style::verdict(Verdict::Ac),
        paint(style::PLAIN, line)
    )
}

fn failed(context: &Context, problem: &Problem, report: &Report, again: &str) -> String {
    let Some(Reduced {
        finding,
        shrinking,
        first_length,
        flaky,
    }) = &report.found
    else {
        return String::new();
    };
    let (result, size) = (&finding.result, |bytes: usize| counted(bytes, "byte"));
    let shrunk = if finding.input.len() < *first_length {
        format!(
            "shrunk from {} to {}",
            size(*first_length),
            size(finding.input.len())
        )
    } else {
        size(finding.input.len())
    };
    let standing = match shrinking {
        Shrinking::Smallest => "; no smaller input fails",
        Shrinking::Done => "",
        Shrinking::OutOfTime => "; shrinking ran out of time",
        Shrinking::TooSlow => "; a TLE is not shrunk",
        Shrinking::Undescribed => "; describe `input` or add a validator to have it shrunk",
    };
    let headline = format!(
        "on input {}, {} ({shrunk}{standing})",
        report.runs, finding.origin
    );
    let mut parts = vec![format!(
        "{}  {}",
        style::verdict(result.verdict),
        paint(style::PLAIN, headline)
    )];
    parts.push(style::indent(&result.message, 2));
    if *flaky {
        parts.push(format!(
            "  {}",
            paint(
                style::WARNING,
                "It passed when run again: look for uninitialised memory or randomness."
            )
        ));
    }
    let output = finding
        .output
        .as_ref()
        .filter(|output| !output.is_empty() || result.verdict == Verdict::Wa);
    for (title, bytes) in [
        ("input", Some(&finding.input)),
        ("expected", finding.answer.as_ref()),
        ("printed", output),
    ] {
        let shown = |bytes: &Vec<u8>| {
            if bytes.is_empty() {
                format!("    {}", paint(style::DIM, "(nothing)"))
            } else {
                results::excerpt(bytes)
            }
        };
        parts.extend(bytes.map(|bytes| {
            format!(
                "  {}\n{}",
                paint(style::DIM, format_args!("{title}:")),
                shown(bytes)
            )
        }));
    }
    if finding
        .output
        .as_deref()
        .is_some_and(|output| results::excerpt(output).contains('…'))
    {
        parts.push(results::diff(&result.diff));
    }
    parts.extend(boards(context, problem, finding));
    parts.push(format!(
        "  {} {}",
        paint(style::DIM, "reproduce:"),
        paint(style::PLAIN, again)
    ));
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

/// Each board with a shortest way to its goal.
fn boards(context: &Context, problem: &Problem, finding: &Finding) -> Vec<String> {
    let Some(format) = &problem.format else {
        return Vec::new();
    };
    let Ok(input) = format.read(&finding.input, "", Reading::Strict) else {
        return Vec::new();
    };
    let mut drawings = format.drawings(&input);
    drawings.retain(|it| {
        !format
            .vars
            .iter()
            .enumerate()
            .any(|(id, var)| var.name == it.variable && format.is_goal(id))
    });
    if drawings.len() > MOST_DRAWN
        || drawings
            .iter()
            .any(|it| it.board.size().cells() > MOST_CELLS_DRAWN)
    {
        return Vec::new();
    }
    let width = terminal_size::terminal_size()
        .map_or(80, |(width, _)| usize::from(width.0))
        .saturating_sub(4);
    let draw = |Drawing {
                    variable,
                    board,
                    goal,
                    labels,
                }: &Drawing| {
        let label = |tile: u32| labels[tile as usize].clone();
        let (about, picture) = match context.solver.moves(board, goal) {
            Ok(Some(moves)) if moves.is_empty() => {
                ("is at its goal:".to_owned(), drawing::board(board, &label))
            }
            Ok(Some(moves)) => {
                let letters: String = moves.iter().map(|way| way.letter()).collect();
                (
                    format!(
                        "is {} from its goal: {letters}",
                        counted(moves.len(), "move")
                    ),
                    drawing::steps(board, &moves, &label, width),
                )
            }
            Ok(None) => (
                "cannot reach its goal:".to_owned(),
                drawing::board(board, &label),
            ),
            Err(_) => ("is:".to_owned(), drawing::board(board, &label)),
        };
        let picture: String = picture
            .lines()
            .map(|line| format!("\n    {line}"))
            .collect();
        format!(
            "  {}{picture}",
            paint(style::DIM, format_args!("{variable} {about}"))
        )
    };
    drawings.iter().map(draw).collect()
}
