//! What `judge harden` shows on the terminal.

use std::collections::BTreeMap;

use super::tally::{Sorted, Tally};
use crate::base::units::counted;
use crate::cli::style::{self, paint};
use crate::cli::{Shell, results};
use crate::harden::{Candidate, CandidateKind, CandidateStatus, Diff, Report};
use crate::problem::Problem;

/// Fewer submissions than this can share a mistake by chance.
const FEWEST_SHARING: usize = 3;

/// With `all`, the mutants that the tests stop are listed too.
pub(super) fn show(shell: &Shell, problem: &Problem, report: &Report, all: bool) {
    let sorted = Sorted::of(report);
    if report.out_of_time {
        shell.say(out_of_time(report));
    }
    show_candidates(shell, problem, &sorted, all);
    show_tests(shell, problem, report);
    warn_of_shared_failures(shell, &sorted);
    shell.say(summary(&sorted, report.not_compiled));
}

fn out_of_time(report: &Report) -> String {
    let candidates: Vec<_> = report.candidates.iter().collect();
    let what = match Tally::of(&candidates).untried {
        0 => "not every program got its --tries".to_owned(),
        untried => format!(
            "{untried} of {} got no new input",
            counted(candidates.len(), "program")
        ),
    };
    let heading = paint(
        style::WARNING,
        "The time ran out, so this result is incomplete",
    );
    format!("{heading}: {what}. Give a longer --duration.\n")
}

fn show_candidates(shell: &Shell, problem: &Problem, sorted: &Sorted<'_>, all: bool) {
    let mut stopped = Vec::new();
    let mut survived = Vec::new();
    let mut unsearched = Vec::new();
    let mut caught = Vec::new();
    for &mutant in &sorted.mutants {
        match mutant.status {
            CandidateStatus::Stopped if all => stopped.push(mutant),
            CandidateStatus::Survived(_) => survived.push(mutant),
            CandidateStatus::Unsearched => unsearched.push(mutant),
            CandidateStatus::Caught(_) => caught.push(mutant),
            CandidateStatus::Stopped | CandidateStatus::Untried => {}
        }
    }
    let mut wrong_submissions = sorted.submissions.clone();
    wrong_submissions.retain(|submission| caught_by(submission).is_some());
    for (title, candidates) in [
        ("Solutions declared wrong", &sorted.wrong),
        ("Mutants that the tests catch", &stopped),
        ("Mutants with no known difference", &survived),
        (
            "Mutants that pass the tests and got no new input",
            &unsearched,
        ),
        ("Mutants that pass the tests and fail a new one", &caught),
        (
            "Accepted submissions that fail a new test",
            &wrong_submissions,
        ),
    ] {
        if candidates.is_empty() {
            continue;
        }
        let mut table = style::Table::new("");
        for candidate in candidates {
            table.row(row(problem, candidate));
        }
        shell.say(format_args!("{}\n{table}\n", paint(style::BOLD, title)));
    }
}

fn row(problem: &Problem, candidate: &Candidate) -> [String; 3] {
    let status = status_cell(candidate);
    match &candidate.kind {
        CandidateKind::DeclaredWrong { group, verdicts } => {
            let codes: Vec<_> = verdicts.iter().map(|verdict| verdict.code()).collect();
            let mut declared = codes.join(" or ");
            if let Some(group) = group {
                declared += &format!(" in {}", problem.groups[*group].name);
            }
            let name = paint(style::PLAIN, &candidate.solution);
            [status, name, paint(style::PLAIN, declared)]
        }
        CandidateKind::Mutant { diff, .. } => {
            let location = format!("{}:{}", candidate.solution, diff.line);
            [status, paint(style::PLAIN, location), word_diff(diff)]
        }
        CandidateKind::Submission => [
            status,
            paint(style::PLAIN, &candidate.solution),
            String::new(),
        ],
    }
}

fn status_cell(candidate: &Candidate) -> String {
    match candidate.status {
        CandidateStatus::Caught(test) => {
            paint(style::WARNING, format_args!("new test {}", test + 1))
        }
        CandidateStatus::Survived(runs) => {
            let look = match candidate.kind {
                CandidateKind::DeclaredWrong { .. } => style::BAD,
                CandidateKind::Mutant { .. } | CandidateKind::Submission => style::DIM,
            };
            let inputs = counted(runs as usize, "more input");
            paint(look, format_args!("passes {inputs}"))
        }
        CandidateStatus::Stopped => paint(style::GOOD, "stopped"),
        CandidateStatus::Untried | CandidateStatus::Unsearched => paint(style::DIM, "not reached"),
    }
}

/// Marks a change as `git diff --word-diff` does, so that it is clear without colour too.
pub(super) fn word_diff(diff: &Diff) -> String {
    let mut line = paint(style::PLAIN, &diff.before);
    line += &paint(style::BAD, format_args!("[-{}-]", diff.old));
    if !diff.new.is_empty() {
        line += &paint(style::GOOD, format_args!("{{+{}+}}", diff.new));
    }
    line += &paint(style::PLAIN, &diff.after);
    if diff.repeats > 0 {
        line += &format!("  (and in {})", counted(diff.repeats, "more place"));
    }
    line
}

fn show_tests(shell: &Shell, problem: &Problem, report: &Report) {
    for (index, test) in report.tests.iter().enumerate() {
        let title = paint(style::BOLD, format_args!("New test {}", index + 1));
        let group = &problem.groups[test.group];
        let for_group = if group.is_samples() {
            String::new()
        } else {
            format!(", for the group {}", group.name)
        };
        let size = counted(test.input.len(), "byte");
        let origin = test.origin.name();
        let about = paint(
            style::PLAIN,
            format_args!("{for_group}: {size} from {origin}"),
        );
        let input = results::excerpt(&test.input);
        shell.say(format_args!("{title}{about}\n{input}\n"));
    }
    for regression in &report.regressions {
        shell.terminal.warn(&format!(
            "{} is declared to pass, but gets {} on new test {}",
            regression.solution,
            regression.verdict,
            regression.test + 1
        ));
    }
}

fn caught_by(candidate: &Candidate) -> Option<usize> {
    match candidate.status {
        CandidateStatus::Caught(test) => Some(test),
        _ => None,
    }
}

/// When most of a class fails one input, the mistake is more likely the setter's.
fn warn_of_shared_failures(shell: &Shell, sorted: &Sorted<'_>) {
    let tally = Tally::of(&sorted.submissions);
    let accepted = tally.caught + tally.survived;
    let mut failures: BTreeMap<usize, usize> = BTreeMap::new();
    for test in sorted
        .submissions
        .iter()
        .filter_map(|submission| caught_by(submission))
    {
        *failures.entry(test).or_default() += 1;
    }
    for (test, count) in failures {
        if count >= FEWEST_SHARING && 2 * count > accepted {
            shell.terminal.warn(&format!(
                "{count} of {accepted} accepted submissions fail new test {}; \
                 check that the statement allows its input, and that the reference is right",
                test + 1
            ));
        }
    }
}

fn summary(sorted: &Sorted<'_>, not_compiled: usize) -> String {
    let mut lines = Vec::new();
    let has_only_solutions = sorted.submissions.is_empty();
    if has_only_solutions {
        lines.push(summary_line(
            &sorted.wrong,
            "declared failure",
            "with no test found",
        ));
    }
    for (candidates, noun) in [
        (&sorted.mutants, "mutant"),
        (&sorted.submissions, "submission"),
    ] {
        if !candidates.is_empty() {
            lines.push(summary_line(candidates, noun, "with no known difference"));
        }
    }
    let mut summary = lines.join("\n");
    if not_compiled > 0 {
        summary += &format!(" ({not_compiled} more did not compile)");
    }
    summary
}

/// `survived` describes the candidates for which no failing input was found.
fn summary_line(candidates: &[&Candidate], noun: &str, survived: &str) -> String {
    let total = paint(style::BOLD, counted(candidates.len(), noun));
    let tally = Tally::of(candidates);
    let mut line = format!("{total}: {} stopped", tally.stopped);
    for (count, words) in [
        (tally.caught, "with a new failing test"),
        (tally.survived, survived),
        (tally.untried, "not reached within --duration"),
    ] {
        if count > 0 {
            line += &format!(", {count} {words}");
        }
    }
    line
}
