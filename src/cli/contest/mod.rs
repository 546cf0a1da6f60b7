//! `judge contest`.

mod class;

use std::path::PathBuf;

use super::arguments::RuleArgs;
use super::style::{self, Table, paint};
use super::{Shell, Status};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::units::counted;
use crate::base::verdict::Verdict;
use crate::contest::{Contest, EntryOutcome, ProblemEntry, Standings, Store};
use crate::{generator, report};
use class::Class;

/// The most warnings printed; the reports hold them all.
const WARNINGS_SHOWN: usize = 50;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A folder or zip of CONTESTANT/PROBLEM.ext, or a Lemon contest
    #[arg(value_name = "DIR")]
    class: PathBuf,
    /// Where the reports go, and the results that a later run carries on from
    #[arg(long, short, value_name = "DIR")]
    out: PathBuf,
    /// Names or paths [default: the class's own, or those of the workspace that anyone answered]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    problems: Vec<PathBuf>,
    /// Run on after a group has failed
    #[arg(long)]
    all: bool,
    /// Forget the stored results and judge everything again
    #[arg(long)]
    rejudge: bool,
    /// Let the handouts quote the secret tests
    #[arg(long)]
    reveal: bool,
    /// The heading of the reports [default: the name of the class's folder]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    #[command(flatten)]
    rules: RuleArgs,
}

pub(super) fn run(args: Args, shell: &Shell) -> Result<Status, Failure> {
    let context = &shell.context(
        &Class::problem_arguments(&args.class, &args.problems),
        &[args.class.clone(), args.out.clone()],
    )?;
    if args
        .out
        .canonicalize()
        .is_ok_and(|out| args.class.canonicalize().is_ok_and(|class| class == out))
    {
        let cure = format!(
            "give them a folder of their own, as in --out {}",
            args.out.join("report").display()
        );
        return Err(
            Diagnostic::new("the reports would lie among the contestants")
                .help(cure)
                .into(),
        );
    }
    let class = Class::open(context, &args.class, &args.problems)?;
    let problems = class
        .problems
        .iter()
        .map(|problem| args.rules.applied(problem))
        .collect::<Result<Vec<_>, _>>()?;
    let store = Store::open(&args.out)?;
    let tests = class
        .problems
        .iter()
        .map(|problem| Ok(generator::ensure(context, problem)?.tests));
    let contest = Contest {
        title: args.title.unwrap_or_else(|| class.title.clone()),
        problems: &problems,
        tests: &tests.collect::<Result<Vec<_>, Failure>>()?,
        roster: &class.roster,
        store: &store,
        all: args.all,
        rejudge: args.rejudge,
    };
    let standings = contest.grade(context)?;
    report::write_folder(context, &standings, &args.out, args.reveal)?;

    shell.say(table(&standings));
    let notes = standings.all_notes();
    for (contestant, note) in notes.iter().take(WARNINGS_SHOWN) {
        shell
            .terminal
            .warn(&contestant.map_or(note.clone(), |contestant| format!("{contestant}: {note}")));
    }
    if notes.len() > WARNINGS_SHOWN {
        shell.terminal.warn(&format!(
            "the reports list {} more",
            notes.len() - WARNINGS_SHOWN
        ));
    }
    shell.say(format_args!("\n{}", summary(&standings)));
    shell.say(format_args!(
        "open {}",
        paint(style::BOLD, args.out.join("index.html").display())
    ));
    shell.json(report::Document::new(&standings));
    Ok(standings
        .entries()
        .map(status)
        .max()
        .unwrap_or(Status::Passed))
}

fn status(entry: &ProblemEntry) -> Status {
    match entry.outcome {
        _ if entry.score().is_some() => Status::Passed,
        EntryOutcome::Graded(_) => Status::JudgeFailed,
        _ => Status::Failed,
    }
}

fn table(standings: &Standings<'_>) -> Table {
    let cell = |entry: &ProblemEntry| match (entry.result(), entry.earned()) {
        (Some(result), Some(score)) => {
            format!(
                "{} {score}",
                paint(
                    style::of_verdict(result.verdict),
                    format!("{:3}", result.verdict)
                )
            )
        }
        _ if entry.score().is_some() => paint(style::DIM, entry.verdict_or_status()),
        _ => paint(style::of_verdict(Verdict::Je), entry.verdict_or_status()),
    };
    let mut table = Table::new("><>");
    table.header(
        ["rank", "contestant", "total"]
            .into_iter()
            .chain(standings.problems.iter().map(|problem| &*problem.name)),
    );
    for row in &standings.rows {
        let start = [
            row.rank.to_string(),
            paint(style::PLAIN, &row.contestant),
            paint(style::BOLD, row.total()),
        ];
        table.row(start.into_iter().chain(row.entries.iter().map(cell)));
    }
    table
}

fn summary(standings: &Standings<'_>) -> String {
    let count = |word: &str| {
        standings
            .entries()
            .filter(|entry| entry.verdict_or_status() == word)
            .count()
    };
    let graded = standings.entries().filter_map(ProblemEntry::result).count();
    let mut line = format!(
        "{}, {}",
        counted(standings.rows.len(), "contestant"),
        counted(graded, "submission")
    );
    if standings.judged < graded {
        line += &format!(
            " ({} judged now, {} unchanged)",
            standings.judged,
            graded - standings.judged
        );
    }
    for word in ["missing", "ambiguous", "unreadable", Verdict::Je.code()]
        .into_iter()
        .filter(|word| count(word) > 0)
    {
        line += &format!(", {} {word}", count(word));
    }
    line
}
