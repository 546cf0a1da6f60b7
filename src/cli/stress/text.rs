//! What `judge stress` shows on the terminal.

use super::boards;
use crate::base::units::counted;
use crate::base::verdict::Verdict;
use crate::cli::results::{self, titled_excerpt};
use crate::cli::style::{self, paint};
use crate::context::Context;
use crate::problem::Problem;
use crate::stress::{Extent, Report, SavedTest, ShrinkStatus, Shrunk};

pub(in crate::cli) fn saved_line(saved: &SavedTest) -> String {
    let words = if saved.was_there {
        "It is already the test"
    } else {
        "Saved as"
    };
    format!("{words} {}", paint(style::BOLD, &saved.name))
}

/// `group` and `from` are the values of the flags with those names.
pub(super) fn passed(
    report: &Report,
    group: Option<&str>,
    from: Option<&str>,
    counts_discarded: bool,
) -> String {
    let inputs = counted(report.runs as usize, "input");
    let mut tried = format!("{inputs} in {:.1}s", report.searched.as_secs_f64());
    if counts_discarded {
        tried += &discarded(report);
    }
    let scope = match group {
        Some(group) => format!(" of the group {group}"),
        None => String::new(),
    };
    let line = match (from, report.exhausted) {
        (Some(test), _) => format!("the submission passes {test}, so there is nothing to shrink"),
        (_, Some((Extent::Whole, _))) => {
            format!("right on all possible inputs{scope}: every one was tried ({tried})")
        }
        (_, Some((Extent::SingleRows, count))) => format!(
            "right on all {count} possible rows or cases{scope}, \
             and on every combination of them that was tried ({tried})"
        ),
        (_, None) => format!("no failing input found: {tried}"),
    };
    with_verdict(Verdict::Ac, &line)
}

fn discarded(report: &Report) -> String {
    let unanswered = report
        .unanswered
        .as_ref()
        .map_or(0, |unanswered| unanswered.count);
    let mut reasons = Vec::new();
    for (count, reason) in [
        (report.repeated, "repeated"),
        (report.invalid, "invalid"),
        (unanswered, "with no answer"),
    ] {
        if count > 0 {
            reasons.push(format!("{count} {reason}"));
        }
    }
    if reasons.is_empty() {
        return ", and none thrown away".to_owned();
    }
    format!(
        ", and {} thrown away ({})",
        report.discarded(),
        reasons.join(", ")
    )
}

/// `command` is the one that finds the same input again.
pub(super) fn failed(
    context: &Context,
    problem: &Problem,
    shrunk: &Shrunk,
    runs: u64,
    command: &str,
) -> String {
    let example = &shrunk.example;
    let result = &example.result;
    let mut parts = vec![headline(shrunk, runs), style::indent(&result.message(), 2)];
    if shrunk.flaky {
        let warning = "It passed when run again: look for uninitialised memory or randomness.";
        parts.push(format!("  {}", paint(style::WARNING, warning)));
    }
    parts.push(titled_excerpt("input", &example.input));
    if let Some(answer) = &example.answer {
        parts.push(titled_excerpt("expected", answer));
    }
    if let Some(output) = &example.output {
        if !output.is_empty() || result.verdict == Verdict::Wa {
            parts.push(titled_excerpt("printed", output));
        }
        if results::excerpt_is_cut(output) {
            parts.push(results::diff(&result.diff));
        }
    }
    parts.extend(boards::draw_all(context, problem, &example.input));
    let label = paint(style::DIM, "reproduce:");
    parts.push(format!("  {label} {}", paint(style::PLAIN, command)));
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

fn headline(shrunk: &Shrunk, runs: u64) -> String {
    let example = &shrunk.example;
    let mut size = counted(example.input.len(), "byte");
    if example.input.len() < shrunk.first_length {
        size = format!(
            "shrunk from {} to {size}",
            counted(shrunk.first_length, "byte")
        );
    }
    let status = match shrunk.status {
        ShrinkStatus::Smallest => "; no smaller input fails",
        ShrinkStatus::Done => "",
        ShrinkStatus::OutOfTime => "; shrinking ran out of time",
        ShrinkStatus::TooSlow => "; a TLE is not shrunk",
        ShrinkStatus::Undescribed => {
            "; describe `input` or add a validator, so that it can be shrunk"
        }
    };
    let line = format!(
        "on input {runs}, {} ({size}{status})",
        example.origin.name()
    );
    with_verdict(example.result.verdict, &line)
}

fn with_verdict(verdict: Verdict, line: &str) -> String {
    format!("{}  {}", style::verdict(verdict), paint(style::PLAIN, line))
}
