//! `judge contest`.

mod class;
mod course;
mod problems;

use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use super::arguments::RuleArgs;
use super::style::{self, Table, paint};
use super::{Shell, Status};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::locale::Locale;
use crate::base::units::counted;
use crate::base::verdict::Verdict;
use crate::contest::{self, Contest, EntryOutcome, ProblemEntry, Standings};
use crate::program::Source;
use crate::report::Style;
use crate::reuse::ResultStore;
use crate::{generator, report};
pub(super) use class::Class;
use course::CourseArgs;

/// The most warnings printed; the reports hold them all.
const WARNINGS_SHOWN: usize = 50;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A course platform's download, a folder or archive of CONTESTANT/PROBLEM.ext, or a Lemon
    /// contest
    #[arg(value_name = "DIR")]
    class: PathBuf,
    /// The folder for the reports, and for the results that a later run reuses
    #[arg(long, short, value_name = "DIR")]
    out: PathBuf,
    /// Names, paths or a round [default: those in the class's folder, or the workspace's that have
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
    /// Judge only sources that have exactly their problem's name
    #[arg(long)]
    strict_names: bool,
    /// Put a small failing input, which is no secret test, in each handout
    #[arg(long)]
    explain: bool,
    /// Starter code, which does not count as similar; may be repeated
    #[arg(long, value_name = "FILE")]
    template: Vec<PathBuf>,
    /// Do not look for similar programs
    #[arg(long, conflicts_with = "template")]
    no_similarity: bool,
    /// The language of the reports
    #[arg(long, value_name = "CODE", default_value = "en", value_parser = ["en", "zh"], ignore_case = true)]
    lang: String,
    /// How to read text that is not UTF-8, such as gbk
    #[arg(long, value_name = "NAME", value_parser = parse_encoding)]
    encoding: Option<&'static Encoding>,
    #[command(flatten)]
    course: CourseArgs,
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
    let mut class = Class::open(context, &args.class, &args.problems, &overrides)?;
    let style = Style {
        locale: Locale::of_code(&args.lang),
        encoding: args.encoding,
    };
    let sheet = args.course.open_roster(&mut class, &args.out, style)?;
    let adjustments = args.course.adjustments(&class)?;
    let templates: Vec<Source> = args
        .template
        .iter()
        .map(|path| Source::submission(path))
        .collect::<Result<_, _>>()?;
    for platform in class.roster.platforms() {
        shell
            .terminal
            .note(format!("reading a {} download", platform.name()));
    }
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
        title: args.title.clone().unwrap_or_else(|| class.title.clone()),
        problems: &problems,
        tests: &tests,
        roster: &class.roster,
        store: &store,
        all: args.all,
        rejudge: args.rejudge,
        strict_names: args.strict_names,
        adjustments: &adjustments,
    };
    let mut standings = contest.grade(context)?;
    if args.explain {
        contest::add_small_inputs(context, &mut standings, &class.problems)?;
    }
    if !args.no_similarity {
        standings.similar =
            contest::compare_programs(&standings.rows, problems.len(), &templates, context.jobs);
    }
    report::write_folder(context, &standings, &args.out, args.reveal, style)?;
    let filled = sheet
        .as_ref()
        .map(|sheet| sheet.write(&standings, style))
        .transpose()?;

    shell.say(table(&standings));
    print_notes(shell, &standings);
    print_exam_flags(shell, &standings);
    shell.say(format_args!("\n{}", summary(&standings)));
    print_files(shell, &standings, &args.out, filled);
    shell.json(report::ContestDocument::new(&standings));
    let unfinished = standings.rows.iter().filter(|row| !row.is_complete());
    let worst = unfinished.flat_map(|row| &row.entries).map(status).max();
    let lacks_scores = sheet.is_some() && class.roster.has_unlisted();
    Ok(worst.unwrap_or(if lacks_scores {
        Status::Failed
    } else {
        Status::Passed
    }))
}

fn parse_encoding(name: &str) -> Result<&'static Encoding, String> {
    Encoding::for_label_no_replacement(name.as_bytes())
        .ok_or_else(|| "use a name such as gbk, big5, shift_jis or windows-1252".to_owned())
}

/// `filled` says what became of the roster.
fn print_files(shell: &Shell, standings: &Standings<'_>, out: &Path, filled: Option<String>) {
    let pairs: usize = standings
        .similar
        .iter()
        .map(|similar| similar.comparison.pairs.len())
        .sum();
    if pairs > 0 {
        shell.say(format_args!(
            "{} of programs, which is not proof of copying",
            counted(pairs, "similar pair")
        ));
    }
    if let Some(line) = filled {
        shell.say(paint(style::PLAIN, line));
    }
    if standings.has_feedback() {
        let zip = out.join(report::FEEDBACK_ZIP);
        shell.say(format_args!(
            "wrote {}, to upload as feedback files",
            paint(style::PLAIN, zip.display())
        ));
    }
    shell.say(format_args!(
        "open {}",
        paint(style::BOLD, out.join("index.html").display())
    ));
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
    let has_ids = standings.rows.iter().any(|row| row.identity.id.is_some());
    let mut titles = vec![
        "rank",
        if has_ids {
            "contestant, id"
        } else {
            "contestant"
        },
        "total",
    ];
    titles.extend(standings.problems.iter().map(|problem| &*problem.name));
    let mut table = Table::new("><>");
    table.header(titles);
    for row in &standings.rows {
        let mut cells = vec![
            row.rank.to_string(),
            match &row.identity.id {
                Some(id) if !row.contestant.contains(id) => format!(
                    "{}  {}",
                    paint(style::PLAIN, &row.contestant),
                    paint(style::DIM, id)
                ),
                _ => paint(style::PLAIN, &row.contestant),
            },
            paint(style::BOLD, row.total()),
        ];
        cells.extend(row.entries.iter().map(cell));
        cells.extend(
            standings
                .remarks_on(row, Locale::English)
                .iter()
                .map(|remark| paint(style::DIM, remark)),
        );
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
fn count_unjudged(standings: &Standings<'_>) -> [(usize, &'static str); 5] {
    let mut missing = 0;
    let mut unjudged = 0;
    let mut ambiguous = 0;
    let mut unreadable = 0;
    let mut judge_errors = 0;
    for entry in standings.entries() {
        match &entry.outcome {
            EntryOutcome::Missing => missing += 1,
            EntryOutcome::Unjudged => unjudged += 1,
            EntryOutcome::Ambiguous => ambiguous += 1,
            EntryOutcome::Unreadable => unreadable += 1,
            EntryOutcome::Graded(graded) if graded.1.verdict == Verdict::Je => judge_errors += 1,
            EntryOutcome::Graded(_) => {}
        }
    }
    [
        (missing, "missing"),
        (unjudged, "unjudged"),
        (ambiguous, "ambiguous"),
        (unreadable, "unreadable"),
        (judge_errors, Verdict::Je.code()),
    ]
}
