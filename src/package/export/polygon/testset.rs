//! The `<testset>`: the limits, the tests, and the groups with their points.

use super::xml::Element;
use crate::base::diagnostic::Diagnostic;
use crate::base::score::Score;
use crate::base::units::MIB;
use crate::package::export::exporter::Exporter;
use crate::package::export::groups::ExportedGroup;
use crate::problem::{Limits, Scoring};

pub(super) fn add(
    export: &mut Exporter<'_>,
    groups: &[ExportedGroup<'_>],
) -> Result<Element, Diagnostic> {
    let limits = export.single_limits()?;
    warn_of_limits(export, limits);
    let mut tests = Vec::new();
    let mut group_elements = Vec::new();
    let mut rounding = Rounding::default();
    for group in groups {
        if group.scoring == Scoring::Max && !export.pass_fail {
            return Err(export.refusal("a group scored `max`", "export it as hydro"));
        }
        let cents = rounding.cents_of_tests(group);
        for (test, &cents) in group.tests.iter().zip(&cents) {
            export.add_test_as(&format!("tests/{:02}", tests.len() + 1), ["", ".a"], test);
            let mut element = Element::new("test")
                .attribute("description", test.short_name())
                .attribute("group", &group.name)
                .attribute("method", "manual");
            if !export.pass_fail {
                element = element.attribute("points", points(cents));
            }
            if group.is_samples() {
                element = element.attribute("sample", true);
            }
            tests.push(element);
        }
        group_elements.push(group_element(export, groups, group, cents.iter().sum()));
    }
    if rounding.is_inexact && !export.pass_fail {
        export.warn("points were rounded to two decimals, so partial scores may differ");
    }
    Ok(Element::new("testset")
        .attribute("name", "tests")
        .children([
            Element::with_text("time-limit", limits.time.as_micros().div_ceil(1000)),
            Element::with_text("memory-limit", limits.memory),
            Element::with_text("test-count", tests.len()),
            Element::with_text("input-path-pattern", "tests/%02d"),
            Element::with_text("answer-path-pattern", "tests/%02d.a"),
        ])
        .list("tests", tests)
        .list("groups", group_elements))
}

/// Other readers of the package take any limits.
fn warn_of_limits(export: &mut Exporter<'_>, limits: Limits) {
    let milliseconds = limits.time.as_millis();
    let takes_time = (250..=15_000).contains(&milliseconds) && milliseconds.is_multiple_of(50);
    if !takes_time || !(4 * MIB..=1024 * MIB).contains(&limits.memory) {
        export.warn(
            "Polygon itself takes only limits from 250ms to 15s in steps of 50ms, \
             and from 4MiB to 1GiB",
        );
    }
}

/// Rounds points to hundredths so that they keep their total.
#[derive(Default)]
struct Rounding {
    exact_total: Score,
    rounded_total: u64,
    is_inexact: bool,
}

impl Rounding {
    fn cents(&mut self, points: &Score) -> u64 {
        let cents = points * &Score::whole(100);
        self.is_inexact |= !cents.0.is_integer();
        self.exact_total = &self.exact_total + &cents;
        let before = self.rounded_total;
        self.rounded_total = self.exact_total.rounded(0) as u64;
        self.rounded_total - before
    }

    /// Some judges add up the tests' points and some read the group's. So a group that is scored
    /// together has its points on its last test too.
    fn cents_of_tests(&mut self, group: &ExportedGroup<'_>) -> Vec<u64> {
        let mut all = Vec::new();
        for number in 1..=group.tests.len() {
            if group.scoring == Scoring::Sum || number == group.tests.len() {
                all.push(self.cents(&group.test_worth()));
            } else {
                all.push(0);
            }
        }
        all
    }
}

fn points(cents: u64) -> String {
    format!("{}.{:02}", cents / 100, cents % 100)
}

/// A pass-fail problem keeps its groups, since the validators are told their names.
fn group_element(
    export: &Exporter<'_>,
    groups: &[ExportedGroup<'_>],
    group: &ExportedGroup<'_>,
    cents: u64,
) -> Element {
    let is_sum = group.scoring == Scoring::Sum && !export.pass_fail;
    let feedback = if group.is_samples() {
        "complete"
    } else if is_sum {
        "points"
    } else {
        "icpc"
    };
    let policy = if is_sum {
        "each-test"
    } else {
        "complete-group"
    };
    let element = Element::new("group")
        .attribute("feedback-policy", feedback)
        .attribute("name", &group.name)
        .attribute("points-policy", policy);
    if export.pass_fail {
        return element;
    }
    let mut dependencies = Vec::new();
    for &needed in &group.needs {
        dependencies.push(Element::new("dependency").attribute("group", &groups[needed].name));
    }
    element
        .attribute("points", points(cents))
        .list("dependencies", dependencies)
}
