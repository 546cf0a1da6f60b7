//! A card shows one submission in full: its verdict, its first failure, its tests and its source.

use askama::Template;

use super::display::{limits_text, percent, score_percent, score_text, short_name, was_judged};
use super::highlight::{self, Span};
use crate::base::units::{self, KIB};
use crate::base::verdict::Verdict;
use crate::base::{printable, text};
use crate::checker::Side;
use crate::grader::{GroupResult, SubmissionResult, TestResult};
use crate::problem::{Limits, Problem};
use crate::program::Source;

/// At most this much is shown of all the files of a submission together.
const MAX_SOURCE_BYTES: usize = 256 << 10;
const ELF_MAGIC: &[u8] = b"\x7fELF";

#[derive(Template)]
#[template(path = "html/templates/card.html")]
pub(super) struct Card<'a> {
    pub problem: &'a Problem,
    pub result: &'a SubmissionResult,
    pub source: Option<&'a Source>,
    /// Each `id` starts with this, because a page may hold several cards.
    pub id_prefix: &'a str,
}

struct GroupSection<'a> {
    group: &'a GroupResult,
    limits: Option<Limits>,
    /// Each test comes with its index among all the submission's tests.
    tests: Vec<(usize, &'a TestResult)>,
}

/// How much of one limit a test used.
struct UsageBar {
    text: String,
    percent: u32,
}

struct SourceListing<'a> {
    name: &'a str,
    lines: Vec<Vec<Span>>,
    /// This says why the lines are not the whole file, if they are not.
    remark: &'static str,
}

impl<'a> Card<'a> {
    /// There are no sections if every test was skipped.
    fn sections(&self) -> Vec<GroupSection<'a>> {
        let tests = &self.result.tests;
        if tests.iter().all(|test| test.verdict == Verdict::Skip) {
            return Vec::new();
        }
        let mut sections = Vec::new();
        for (index, group) in self.result.groups.iter().enumerate() {
            let own_tests = group.tests.clone().map(|test| (test, &tests[test]));
            sections.push(GroupSection {
                group,
                limits: self.applied_limits(index),
                tests: own_tests.collect(),
            });
        }
        sections
    }

    /// The group's limits for the submission's language. An output-only task has none.
    fn applied_limits(&self, group: usize) -> Option<Limits> {
        if self.problem.task.is_output_only() {
            return None;
        }
        let mut limits = self.problem.limits_of(group);
        limits.time = limits.time.mul_f64(self.result.time_factor);
        Some(limits)
    }

    fn passed_tests(&self) -> usize {
        let tests = self.result.tests.iter();
        tests.filter(|test| test.verdict == Verdict::Ac).count()
    }

    fn score_percent(&self) -> u32 {
        match &self.result.score {
            Some(score) => score_percent(score, &self.result.max_score),
            None => 0,
        }
    }

    fn listings(&self) -> Vec<SourceListing<'a>> {
        let Some(source) = self.source else {
            return Vec::new();
        };
        let mut files: Vec<_> = source.files.iter().collect();
        // The main file comes first.
        files.sort_by_key(|(name, _)| **name != source.main);
        let mut bytes_left = MAX_SOURCE_BYTES;
        let mut listings = Vec::new();
        for (name, bytes) in files {
            listings.push(self.listing(name, bytes, &mut bytes_left));
        }
        listings
    }

    fn listing(&self, name: &'a str, bytes: &[u8], bytes_left: &mut usize) -> SourceListing<'a> {
        if bytes.starts_with(ELF_MAGIC) {
            return SourceListing {
                name,
                lines: Vec::new(),
                remark: "This is a built program.",
            };
        }
        let bytes = text::normalise(bytes);
        let remark = if bytes.len() > *bytes_left {
            "The rest is too long to show."
        } else {
            ""
        };
        let shown = printable::head(&bytes, *bytes_left);
        *bytes_left = bytes_left.saturating_sub(bytes.len());
        SourceListing {
            name,
            lines: highlight::lines(&shown, &self.result.language),
            remark,
        }
    }
}

impl GroupSection<'_> {
    fn limits_text(&self) -> String {
        self.limits.as_ref().map(limits_text).unwrap_or_default()
    }

    /// The bars for time and memory, if the test was run.
    fn usage_bars(&self, test: &TestResult) -> Option<[UsageBar; 2]> {
        if !was_judged(test.verdict) {
            return None;
        }
        let limits = self.limits.as_ref()?;
        Some([time_bar(test, limits), memory_bar(test, limits)])
    }
}

fn time_bar(test: &TestResult, limits: &Limits) -> UsageBar {
    let decimals = if test.cpu_ms < 100.0 { 1 } else { 0 };
    UsageBar {
        text: format!("{:.decimals$} ms", test.cpu_ms),
        percent: percent(test.cpu_ms, limits.time.as_secs_f64() * 1e3),
    }
}

fn memory_bar(test: &TestResult, limits: &Limits) -> UsageBar {
    let bytes = test.memory_kib * KIB;
    // A refused allocation gives MLE, although that memory was never resident.
    let percent = if test.verdict == Verdict::Mle {
        100
    } else {
        percent(bytes as f64, limits.memory as f64)
    };
    UsageBar {
        text: units::show_rounded_size(bytes),
        percent,
    }
}
