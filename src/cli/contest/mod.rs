//! `judge contest`.

mod class;
mod problems;

use std::path::PathBuf;

use super::arguments::RuleArgs;
use super::style::{self, Table, paint};
use super::{Shell, Status};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::units::counted;
use crate::base::verdict::Verdict;
use crate::contest::{Contest, EntryOutcome, ProblemEntry, Standings};
use crate::reuse::ResultStore;
use crate::{generator, report};
pub(super) use class::Class;

/// The most warnings printed; the reports hold them all.
const WARNINGS_SHOWN: usize = 50;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A folder or archive of CONTESTANT/PROBLEM.ext, or a Lemon contest
    #[arg(value_name = "DIR")]
    class: PathBuf,
    /// The folder for the reports, and for the results that a later run reuses
    #[arg(long, short, value_name = "DIR")]
    out: PathBuf,
    /// Names or paths [default: those in the class's folder, or the workspace's that have
    /// submissions]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    problems: Vec<PathBuf>,
    /// Run every test, even after its group has failed
    #[arg(long)]
    all: bool,
    /// Forget the stored results and judge everything again
    #[arg(long)]
    rejudge: bool,
    /// Show the secret tests in the handouts
    #[arg(long)]
    reveal: bool,
    /// The heading of the reports [default: the name of the class's folder]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    #[command(flatten)]
    rules: RuleArgs,
}

pub(super) fn run(args: Args, shell: &Shell) -> Result<Status, Failure> {
    let problem_arguments = Class::problem_arguments(&args.class, &args.problems);
    let mut secrets = vec![args.class.clone(), args.out.clone()];
    secrets.extend(args.rules.task.secret_paths());
    let context = &shell.context(&problem_arguments, &secrets)?;
    check_out_folder(&args)?;
    let overrides = args.rules.overrides()?;
    let class = Class::open(context, &args.class, &args.problems, &overrides)?;
    problems::check_overrides(&class.problems, &overrides)?;
    let mut problems = Vec::new();
    for problem in &class.problems {
        problems.push(args.rules.applied(problem)?);
    }
    let store = ResultStore::open(&args.out)?;
    let mut tests = Vec::new();
    for problem in &class.problems {
        tests.push(generator::ensure(context, problem)?.tests);
    }
    let contest = Contest {
        title: args.title.unwrap_or_else(|| class.title.clone()),
        problems: &problems,
        tests: &tests,
        roster: &class.roster,
        store: &store,
        all: args.all,
        rejudge: args.rejudge,
    };
    let standings = contest.grade(context)?;
    report::write_folder(context, &standings, &args.out, args.reveal)?;

    shell.say(table(&standings));
    print_notes(shell, &standings);
    print_exam_flags(shell, &standings);
    shell.say(format_args!("\n{}", summary(&standings)));
    let index = args.out.join("index.html");
    shell.say(format_args!("open {}", paint(style::BOLD, index.display())));
    shell.json(report::ContestDocument::new(&standings));
    let worst = standings.entries().map(status).max();
    Ok(worst.unwrap_or(Status::Passed))
}

fn check_out_folder(args: &Args) -> Result<(), Diagnostic> {
    if let Ok(out) = args.out.canonicalize()
        && let Ok(class) = args.class.canonicalize()
        && out == class
    {
        let help = format!(
            "give them a folder of their own, as in --out {}",
            args.out.join("report").display()
        );
        return Err(
            Diagnostic::new("the reports would be inside the contestants' folder").help(help),
        );
    }
    Ok(())
}

fn print_notes(shell: &Shell, standings: &Standings<'_>) {
    let notes = standings.all_notes();
    for (contestant, note) in notes.iter().take(WARNINGS_SHOWN) {
        match contestant {
            Some(contestant) => shell.terminal.warn(&format!("{contestant}: {note}")),
            None => shell.terminal.warn(note),
        }
    }
    if notes.len() > WARNINGS_SHOWN {
        let more = notes.len() - WARNINGS_SHOWN;
        shell
            .terminal
            .warn(&format!("the reports list {more} more"));
    }
}

/// Without exam rules the flags are the configured ones, which only the reports list.
fn print_exam_flags(shell: &Shell, standings: &Standings<'_>) {
    let mut problems = standings.problems.iter();
    if !problems.any(|problem| problem.rules.languages.is_some()) {
        return;
    }
    shell.say("");
    for line in report::compiler_flags(standings) {
        shell.say(paint(style::DIM, format_args!("compiler flags for {line}")));
    }
}

fn status(entry: &ProblemEntry) -> Status {
    if entry.score().is_some() {
        Status::Passed
    } else if entry.result().is_some() {
        Status::JudgeFailed
    } else {
        Status::Failed
    }
}

fn table(standings: &Standings<'_>) -> Table {
    let mut titles = vec!["rank", "contestant", "total"];
    titles.extend(standings.problems.iter().map(|problem| &*problem.name));
    let mut table = Table::new("><>");
    table.header(titles);
    for row in &standings.rows {
        let mut cells = vec![
            row.rank.to_string(),
            paint(style::PLAIN, &row.contestant),
            paint(style::BOLD, row.total()),
        ];
        cells.extend(row.entries.iter().map(cell));
        table.row(cells);
    }
    table
}

fn cell(entry: &ProblemEntry) -> String {
    if let Some(result) = entry.result()
        && let Some(score) = &result.score
    {
        let verdict = format!("{:3}", result.verdict);
        let verdict = paint(style::of_verdict(result.verdict), verdict);
        return format!("{verdict} {score}");
    }
    let colour = if entry.score().is_some() {
        style::DIM
    } else {
        style::of_verdict(Verdict::Je)
    };
    paint(colour, entry.verdict_or_status())
}

fn summary(standings: &Standings<'_>) -> String {
    let graded = standings.entries().filter_map(ProblemEntry::result).count();
    let mut line = format!(
        "{}, {}",
        counted(standings.rows.len(), "contestant"),
        counted(graded, "submission")
    );
    let judged = standings.judged;
    if judged < graded {
        line += &format!(" ({judged} judged now, {} unchanged)", graded - judged);
    }
    for (count, label) in count_unjudged(standings) {
        if count > 0 {
            line += &format!(", {count} {label}");
        }
    }
    line
}

/// How many entries have no verdict of their own, for each of the reasons.
fn count_unjudged(standings: &Standings<'_>) -> [(usize, &'static str); 4] {
    let mut missing = 0;
    let mut ambiguous = 0;
    let mut unreadable = 0;
    let mut judge_errors = 0;
    for entry in standings.entries() {
        match &entry.outcome {
            EntryOutcome::Missing => missing += 1,
            EntryOutcome::Ambiguous => ambiguous += 1,
            EntryOutcome::Unreadable => unreadable += 1,
            EntryOutcome::Graded(graded) if graded.1.verdict == Verdict::Je => judge_errors += 1,
            EntryOutcome::Graded(_) => {}
        }
    }
    [
        (missing, "missing"),
        (ambiguous, "ambiguous"),
        (unreadable, "unreadable"),
        (judge_errors, Verdict::Je.code()),
    ]
}
