//! A card shows one submission in full: its verdict, its first failure, its tests and its source.

use askama::Template;

use super::display::{limits_text, percent, score_percent, score_text, short_name, was_judged};
use super::failure::{Failure, TestInputs};
use super::listing::{self, SourceListing};
use crate::base::printable;
use crate::base::score::Score;
use crate::base::units::{self, KIB};
use crate::base::verdict::Verdict;
use crate::checker::Side;
use crate::grader::{GroupResult, SubmissionResult, TestResult};
use crate::problem::{Limits, Problem};
use crate::program::Source;
use crate::report::Style;
use crate::stress::Counterexample;

#[derive(Template)]
#[template(path = "html/templates/card.html")]
pub(super) struct Card<'a> {
    pub problem: &'a Problem,
    pub result: &'a SubmissionResult,
    pub source: Option<&'a Source>,
    /// Each `id` starts with this, because a page may hold several cards.
    pub id_prefix: &'a str,
    pub style: Style,
    pub inputs: &'a TestInputs<'a>,
    /// Whether the inputs of secret tests may be shown.
    pub reveal: bool,
    pub small_input: Option<&'a Counterexample>,
}

struct GroupSection<'a> {
    group: &'a GroupResult,
    limits: Option<Limits>,
    /// Why the group lost its points, and the setter's hint.
    remarks: Vec<String>,
    /// The failed tests, and then the others, which are folded under a summary.
    tables: Vec<(Option<String>, Vec<NumberedTest<'a>>)>,
}

/// A test with its index among all the submission's tests.
type NumberedTest<'a> = (usize, &'a TestResult);

/// How much of one limit a test used.
struct UsageBar {
    text: String,
    percent: u32,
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
                remarks: self.remarks(group),
                tables: self.tables(own_tests.collect()),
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

    fn remarks(&self, group: &GroupResult) -> Vec<String> {
        let locale = self.style.locale;
        let mut remarks = Vec::new();
        if let Some(needed) = &group.failed_need {
            remarks.push(locale.pick(
                format!("This group earns no points until the group {needed} passes."),
                format!("必须先通过子任务 {needed}，本子任务才能得分。"),
            ));
        }
        let hint = self
            .problem
            .publication
            .hint_of(&group.name, self.style.say("en", "zh"));
        if let Some(hint) = hint
            && group.verdict.is_failure()
            && group.verdict != Verdict::Je
        {
            remarks.push(format!("{}{hint}", self.style.say("Hint: ", "提示：")));
        }
        remarks
    }

    fn tables(&self, tests: Vec<NumberedTest<'a>>) -> Vec<(Option<String>, Vec<NumberedTest<'a>>)> {
        let mut failed = Vec::new();
        let mut passed = Vec::new();
        let mut skipped = Vec::new();
        for (index, test) in tests {
            match test.verdict {
                Verdict::Skip => skipped.push((index, test)),
                Verdict::Ac if test.share >= Score::one() => passed.push((index, test)),
                _ => failed.push((index, test)),
            }
        }
        let style = self.style;
        let passed_text =
            style.counted(passed.len(), "test", "个测试点") + style.say(" passed", "通过");
        let why_skipped = style.say(
            " not run (SKIP), since an earlier failure had decided the score",
            "未运行（SKIP），因为之前的错误已经决定了得分",
        );
        let skipped_text = style.counted(skipped.len(), "test", "个测试点") + why_skipped;
        let mut tables = vec![
            (None, failed),
            (Some(passed_text), passed),
            (Some(skipped_text), skipped),
        ];
        tables.retain(|(_, tests)| !tests.is_empty());
        tables
    }

    fn passed_text(&self) -> String {
        let tests = &self.result.tests;
        let passed = tests
            .iter()
            .filter(|test| test.verdict == Verdict::Ac)
            .count();
        let total = tests.len();
        self.style.locale.pick(
            format!("{passed} of {total} tests passed"),
            format!("通过 {passed} / {total} 个测试点"),
        )
    }

    fn fails_with_full_score(&self) -> bool {
        let result = self.result;
        result.first_failure().is_some() && result.score.as_ref() == Some(&result.max_score)
    }

    /// It is empty unless the test earned a part of its points.
    fn share_text(&self, test: &TestResult) -> String {
        if test.share.is_zero() || test.share == Score::one() {
            return String::new();
        }
        let percent = &test.share * &Score::whole(100);
        self.style.locale.pick(
            format!("{percent}% of its points. "),
            format!("得到 {percent}% 的分数。"),
        )
    }

    fn failure(&self, &index: &usize) -> Failure {
        let test = &self.result.tests[index];
        let is_shown = test.verdict.is_failure() && (self.reveal || test.is_sample());
        let input = if is_shown {
            self.inputs.excerpt(index)
        } else {
            None
        };
        Failure::new(test, input, self.style)
    }

    fn small_failure(&self) -> Option<Failure> {
        let example = self.small_input?;
        Some(Failure::new(
            &example.result,
            Some(&printable::text(example.input.trim_ascii_end())),
            self.style,
        ))
    }

    fn score_percent(&self) -> u32 {
        match &self.result.score {
            Some(score) => score_percent(score, &self.result.max_score),
            None => 0,
        }
    }

    fn listings(&self) -> Vec<SourceListing<'a>> {
        match self.source {
            Some(source) => listing::listings(source, &self.result.language, self.style),
            None => Vec::new(),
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
