//! What `judge harden` shows on the terminal.

use super::tally::{Sorted, Tally};
use crate::base::units::counted;
use crate::cli::style::{self, paint};
use crate::cli::{Shell, results};
use crate::harden::{Candidate, CandidateKind, CandidateStatus, Diff, Report};
use crate::problem::Problem;

/// With `all`, the mutants that the tests stop are listed too.
pub(super) fn show(shell: &Shell, problem: &Problem, report: &Report, all: bool) {
    let sorted = Sorted::of(report);
    show_candidates(shell, problem, &sorted, all);
    show_tests(shell, problem, report);
    shell.say(summary(&sorted, report.not_compiled));
}

fn show_candidates(shell: &Shell, problem: &Problem, sorted: &Sorted<'_>, all: bool) {
    let mut stopped = Vec::new();
    let mut survived = Vec::new();
    let mut caught = Vec::new();
    for &mutant in &sorted.mutants {
        match mutant.status {
            CandidateStatus::Stopped if all => stopped.push(mutant),
            CandidateStatus::Survived(_) => survived.push(mutant),
            CandidateStatus::Caught(_) => caught.push(mutant),
            CandidateStatus::Stopped | CandidateStatus::Untried => {}
        }
    }
    for (title, candidates) in [
        ("Solutions declared wrong", &sorted.wrong),
        ("Mutants that the tests catch", &stopped),
        ("Mutants with no known difference", &survived),
        ("Mutants that pass the tests and fail a new one", &caught),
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
                CandidateKind::Mutant { .. } => style::DIM,
            };
            let inputs = counted(runs as usize, "more input");
            paint(look, format_args!("passes {inputs}"))
        }
        CandidateStatus::Stopped => paint(style::GOOD, "stopped"),
        CandidateStatus::Untried => paint(style::DIM, "not reached"),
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

fn summary(sorted: &Sorted<'_>, not_compiled: usize) -> String {
    let mut summary = summary_line(&sorted.wrong, "declared failure", "with no test found");
    if !sorted.mutants.is_empty() {
        summary += "\n";
        summary += &summary_line(&sorted.mutants, "mutant", "with no known difference");
        if not_compiled > 0 {
            summary += &format!(" ({not_compiled} more did not compile)");
        }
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
