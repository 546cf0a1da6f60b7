//! One submission in full: its verdict, its first failure, every test against the limits, and its source.

use askama::Template;

use super::highlight::{self, Span};
use super::{percent, share, shown};
use crate::base::units::{self, KIB};
use crate::base::verdict::Verdict;
use crate::base::{printable, text};
use crate::checker::Side;
use crate::grader::{GroupResult, SubmissionResult, TestResult};
use crate::problem::{Limits, Problem};
use crate::program::Source;

/// The most of a submission's files that is shown.
const SOURCE_SHOWN: usize = 256 << 10;

#[derive(Template)]
#[template(path = "html/templates/card.html")]
pub(super) struct Card<'a> {
    pub problem: &'a Problem,
    pub result: &'a SubmissionResult,
    pub source: Option<&'a Source>,
    /// Starts each `id`, since a page may hold several cards.
    pub anchor: &'a str,
}

struct Section<'a> {
    group: &'a GroupResult,
    limits: Option<Limits>,
    /// Each with its place among all the tests.
    tests: Vec<(usize, &'a TestResult)>,
}

struct Gauge {
    text: String,
    percent: u32,
}

struct Listing<'a> {
    name: &'a str,
    lines: Vec<Vec<Span>>,
    /// Why the lines are not the whole file.
    remark: &'static str,
}

impl<'a> Card<'a> {
    /// Empty if no test was reached.
    fn sections(&self) -> Vec<Section<'a>> {
        let result = self.result;
        let section = |(place, group): (usize, &'a GroupResult)| {
            let limits =
                (!self.problem.task.is_output_only()).then(|| self.problem.limits_of(place));
            let limits = limits.map(|limits| Limits {
                time: limits.time.mul_f64(result.time_factor),
                ..limits
            });
            Section {
                group,
                limits,
                tests: group
                    .tests
                    .clone()
                    .zip(&result.tests[group.tests.clone()])
                    .collect(),
            }
        };
        let any_ran = result
            .tests
            .iter()
            .any(|test| test.verdict != Verdict::Skip);
        result
            .groups
            .iter()
            .enumerate()
            .filter(|_| any_ran)
            .map(section)
            .collect()
    }

    fn passed(&self) -> usize {
        self.result
            .tests
            .iter()
            .filter(|test| test.verdict == Verdict::Ac)
            .count()
    }

    fn filled(&self) -> u32 {
        self.result
            .score
            .as_ref()
            .map_or(0, |score| share(score, &self.result.max_score))
    }

    fn listings(&self) -> Vec<Listing<'a>> {
        let Some(source) = self.source else {
            return Vec::new();
        };
        let mut files: Vec<_> = source.files.iter().collect();
        files.sort_by_key(|(name, _)| **name != source.main);
        let mut room = SOURCE_SHOWN;
        let listing = |(name, bytes): (&'a String, &Vec<u8>)| {
            if bytes.starts_with(b"\x7fELF") {
                return Listing {
                    name,
                    lines: Vec::new(),
                    remark: "This is a built program.",
                };
            }
            let bytes = text::normalise(bytes);
            let remark = if bytes.len() > room {
                "The rest is too long to show."
            } else {
                ""
            };
            let lines = highlight::lines(&printable::head(&bytes, room), &self.result.language);
            room = room.saturating_sub(bytes.len());
            Listing {
                name,
                lines,
                remark,
            }
        };
        files.into_iter().map(listing).collect()
    }
}

impl Section<'_> {
    fn limits_text(&self) -> String {
        self.limits.as_ref().map(limits_text).unwrap_or_default()
    }

    /// Time and memory, for a test that ran.
    fn gauges(&self, test: &TestResult) -> Option<[Gauge; 2]> {
        let limits = self
            .limits
            .filter(|_| ![Verdict::Skip, Verdict::Je].contains(&test.verdict))?;
        let bytes = test.memory_kib * KIB;
        let decimals = usize::from(test.cpu_ms < 100.0);
        let time = percent(test.cpu_ms, limits.time.as_secs_f64() * 1e3);
        // A refused allocation is MLE without ever being resident.
        let memory = if test.verdict == Verdict::Mle {
            100
        } else {
            percent(bytes as f64, limits.memory as f64)
        };
        Some([
            Gauge {
                text: format!("{:.decimals$} ms", test.cpu_ms),
                percent: time,
            },
            Gauge {
                text: units::show_rounded_size(bytes),
                percent: memory,
            },
        ])
    }
}

pub(super) fn limits_text(limits: &Limits) -> String {
    format!(
        "{} · {}",
        units::show_time(limits.time),
        units::show_size(limits.memory)
    )
}

pub(super) fn short_name(test: &TestResult) -> &str {
    test.name
        .split_once('/')
        .map_or(&test.name, |(_, name)| name)
}
