//! `judge harden`.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Value, json};

use super::stress::{describe, merge, saved_line};
use super::style::{self, paint};
use super::{Shell, Status, results};
use crate::base::error::Failure;
use crate::base::units::{self, counted};
use crate::harden::{self, Diff, Fate, Options, Report, Suspect, What};
use crate::problem::Problem;
use crate::{package, stress};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A name in the workspace, or a path
    problem: PathBuf,
    /// Keep to the solutions whose names contain one of these [default: all]
    solutions: Vec<String>,
    /// The most time to take, once the test data is there
    #[arg(long, value_name = "TIME", default_value = "2m", value_parser = units::parse_time)]
    duration: Duration,
    /// How many inputs are made for a program that passes every test
    #[arg(long, value_name = "N", default_value = "1000", value_parser = clap::value_parser!(u64).range(1..))]
    tries: u64,
    /// The same seed gives the same inputs [default: the problem's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Check only the solutions that are declared wrong
    #[arg(long)]
    no_mutants: bool,
    /// List the mutants that the tests stop, too
    #[arg(long)]
    all: bool,
    /// Add the new tests to the problem
    #[arg(long)]
    save: bool,
}

pub(super) fn run(args: Args, shell: &Shell) -> Result<Status, Failure> {
    let context = &shell.context(std::slice::from_ref(&args.problem), &[])?;
    let problem = package::open(context, &args.problem)?;
    if args.save {
        stress::check_savable(&problem)?;
    }
    let options = Options {
        seed: args.seed.unwrap_or(problem.seed),
        duration: args.duration,
        tries: args.tries,
        mutants: !args.no_mutants,
        only: &args.solutions,
    };
    let report = harden::harden(context, &problem, &options)?;
    let (wrong, mutants): (Vec<_>, Vec<_>) = report
        .suspects
        .iter()
        .partition(|it| matches!(it.what, What::Wrong { .. }));
    show_suspects(shell, &problem, &wrong, &mutants, args.all);
    show_tests(shell, &problem, &report);
    shell.say(summary(&wrong, &mutants, report.not_compiled));

    let tests: Vec<_> = report.tests.iter().collect();
    let saved = if args.save && !tests.is_empty() {
        stress::save(context, &problem, "harden", &tests)?
    } else {
        Vec::new()
    };
    saved.iter().for_each(|saved| shell.say(saved_line(saved)));
    if !args.save && !tests.is_empty() {
        shell.say(format!(
            "--save adds {} to problem.yaml",
            counted(tests.len(), "test")
        ));
    }
    let at_large = wrong
        .iter()
        .any(|suspect| matches!(suspect.fate, Fate::Survived(_)));
    let ok = !at_large && report.upsets.is_empty() && saved.len() == tests.len();
    let test = |(place, finding)| {
        let mut test = describe(&problem, finding);
        merge(
            &mut test,
            [json!({"saved": saved.get(place).map(|saved: &stress::Saved| &saved.name)})],
        );
        test
    };
    let [stopped, caught, survived, untried] = tally(&mutants);
    shell.json(json!({
        "problem": problem.name, "ok": ok, "seed": options.seed,
        "counts": {"stopped": stopped, "caught": caught, "survived": survived, "untried": untried, "not_compiled": report.not_compiled},
        "wrong": wrong.iter().map(|suspect| suspect_json(&problem, suspect)).collect::<Vec<_>>(),
        "mutants": mutants.iter().map(|suspect| suspect_json(&problem, suspect)).collect::<Vec<_>>(),
        "tests": tests.into_iter().enumerate().map(test).collect::<Vec<_>>(),
        "upsets": report.upsets,
    }));
    Ok(if ok { Status::Passed } else { Status::Failed })
}

/// The place of each fate in a [`tally`], and its name.
fn rank(fate: Fate) -> (usize, &'static str) {
    match fate {
        Fate::Stopped => (0, "stopped"),
        Fate::Caught(_) => (1, "caught"),
        Fate::Survived(_) => (2, "survived"),
        Fate::Untried => (3, "untried"),
    }
}

fn tally(suspects: &[&Suspect]) -> [usize; 4] {
    std::array::from_fn(|place| {
        suspects
            .iter()
            .filter(|suspect| rank(suspect.fate).0 == place)
            .count()
    })
}

fn show_suspects(
    shell: &Shell,
    problem: &Problem,
    wrong: &[&Suspect],
    mutants: &[&Suspect],
    all: bool,
) {
    let of_rank = |place| {
        mutants
            .iter()
            .copied()
            .filter(|suspect| rank(suspect.fate).0 == place)
            .collect::<Vec<_>>()
    };
    let sections = [
        ("Solutions declared wrong", wrong.to_vec()),
        (
            "Mutants that the tests stop",
            if all { of_rank(0) } else { Vec::new() },
        ),
        ("Mutants with no known difference", of_rank(2)),
        ("Mutants that pass the tests and fail a new one", of_rank(1)),
    ];
    for (title, suspects) in sections
        .into_iter()
        .filter(|(_, suspects)| !suspects.is_empty())
    {
        let mut table = style::Table::new("");
        suspects
            .into_iter()
            .for_each(|suspect| table.row(row(problem, suspect)));
        shell.say(format_args!("{}\n{table}\n", paint(style::BOLD, title)));
    }
}

fn row(problem: &Problem, suspect: &Suspect) -> [String; 3] {
    let is_wrong = matches!(suspect.what, What::Wrong { .. });
    let fate = match suspect.fate {
        Fate::Caught(test) => paint(style::WARNING, format_args!("new test {}", test + 1)),
        Fate::Survived(runs) => paint(
            if is_wrong { style::BAD } else { style::DIM },
            format_args!("passes {}", counted(runs as usize, "more input")),
        ),
        Fate::Stopped => paint(style::GOOD, "stopped"),
        Fate::Untried => paint(style::DIM, "not reached"),
    };
    match &suspect.what {
        What::Wrong { group, verdicts } => {
            let declared = verdicts
                .iter()
                .map(|verdict| verdict.code())
                .collect::<Vec<_>>()
                .join(" or ");
            let place = group
                .map(|group| format!(" in {}", problem.groups[group].name))
                .unwrap_or_default();
            [
                fate,
                paint(style::PLAIN, &suspect.solution),
                paint(style::PLAIN, declared + &place),
            ]
        }
        What::Mutant { diff, .. } => [
            fate,
            paint(
                style::PLAIN,
                format_args!("{}:{}", suspect.solution, diff.line),
            ),
            one_line(diff),
        ],
    }
}

/// As `git diff --word-diff` marks a change, so that it reads without colour too.
fn one_line(diff: &Diff) -> String {
    let Diff {
        before,
        old,
        new,
        after,
        repeats,
        ..
    } = diff;
    let added = if new.is_empty() {
        String::new()
    } else {
        paint(style::GOOD, format_args!("{{+{new}+}}"))
    };
    let elsewhere = if *repeats == 0 {
        String::new()
    } else {
        format!("  (and in {})", counted(*repeats, "more place"))
    };
    let removed = paint(style::BAD, format_args!("[-{old}-]"));
    format!(
        "{}{removed}{added}{}{elsewhere}",
        paint(style::PLAIN, before),
        paint(style::PLAIN, after)
    )
}

fn show_tests(shell: &Shell, problem: &Problem, report: &Report) {
    for (place, test) in report.tests.iter().enumerate() {
        let title = paint(style::BOLD, format_args!("New test {}", place + 1));
        let about = format!("{} from {}", counted(test.input.len(), "byte"), test.origin);
        let group = Some(&problem.groups[test.group]).filter(|group| !group.is_samples());
        let group = group
            .map(|group| format!(", for the group {}", group.name))
            .unwrap_or_default();
        shell.say(format_args!(
            "{title}{}\n{}\n",
            paint(style::PLAIN, format_args!("{group}: {about}")),
            results::excerpt(&test.input)
        ));
    }
    for upset in &report.upsets {
        let (solution, verdict, test) = (&upset.solution, upset.verdict, upset.test + 1);
        shell.terminal.warn(&format!(
            "{solution} is declared to pass, but gets {verdict} on new test {test}"
        ));
    }
}

fn summary(wrong: &[&Suspect], mutants: &[&Suspect], not_compiled: usize) -> String {
    let line = |total: String, counts: [usize; 4], survived: &str| {
        let words = [
            "stopped",
            "with a new failing test",
            survived,
            "not reached within --duration",
        ];
        let shown = counts
            .iter()
            .zip(words)
            .enumerate()
            .filter(|(place, (count, _))| *place == 0 || **count > 0);
        format!(
            "{}: {}",
            paint(style::BOLD, total),
            shown
                .map(|(_, (count, word))| format!("{count} {word}"))
                .collect::<Vec<_>>()
                .join(", ")
        )
    };
    let mut lines = vec![line(
        counted(wrong.len(), "declared failure"),
        tally(wrong),
        "with no test found",
    )];
    if !mutants.is_empty() {
        let broken = if not_compiled == 0 {
            String::new()
        } else {
            format!(" ({not_compiled} more did not compile)")
        };
        lines.push(
            line(
                counted(mutants.len(), "mutant"),
                tally(mutants),
                "with no known difference",
            ) + &broken,
        );
    }
    lines.join("\n")
}

fn suspect_json(problem: &Problem, suspect: &Suspect) -> Value {
    let mut described = json!({"solution": suspect.solution, "fate": rank(suspect.fate).1});
    let what = match &suspect.what {
        What::Wrong { group, verdicts } => {
            json!({"group": group.map(|group| &problem.groups[group].name), "expected": verdicts})
        }
        What::Mutant { kind, diff } => {
            json!({"line": diff.line, "kind": kind, "diff": anstream::adapter::strip_str(&one_line(diff)).to_string()})
        }
    };
    let evidence = match suspect.fate {
        Fate::Caught(test) => json!({"test": test}),
        Fate::Survived(runs) => json!({"runs": runs}),
        Fate::Stopped | Fate::Untried => Value::Null,
    };
    merge(&mut described, [what, evidence]);
    described
}
