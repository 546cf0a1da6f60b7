//! A Polygon `<testset>`: its limits, tests, groups and points.

use std::num::{NonZeroU32, NonZeroU64};
use std::path::PathBuf;
use std::time::Duration;

use super::xml::{Element, XmlReader, find_all};
use crate::base::diagnostic::Diagnostic;
use crate::base::score::Score;
use crate::package::read::subtask::{Subtask, SubtaskTest};
use crate::package::{checkers, folder};
use crate::problem::{Compare, Dependency, Problem, SAMPLES, Scores, Scoring, Task};

/// The name of the subtask for tests that are in no group.
const UNGROUPED: &str = "tests";

/// A test as the testset lists it.
struct ListedTest<'a> {
    test: SubtaskTest,
    group: Option<&'a str>,
    is_sample: bool,
}

pub(super) fn read(
    xml: &XmlReader,
    testset: Element<'_>,
    problem: &mut Problem,
) -> Result<Vec<Subtask>, Diagnostic> {
    let milliseconds = xml.number::<NonZeroU32>(testset, "time-limit")?.get();
    problem.limits.time = Duration::from_millis(milliseconds.into());
    problem.limits.memory = xml.number::<NonZeroU64>(testset, "memory-limit")?.get();
    let elements = find_all(testset, &["tests", "test"]);
    let tests = read_tests(xml, testset, &elements, problem)?;
    let groups = find_all(testset, &["groups", "group"]);
    let is_scored = elements
        .iter()
        .chain(&groups)
        .any(|&element| has_points(xml, element));
    if !is_scored {
        declare_scores(problem, Scores::None);
        return Ok(pass_fail_subtasks(tests));
    }
    let judging = testset.parent_element().unwrap_or(testset);
    // Packages that were edited by hand may have it on the testset.
    let is_percent = [judging, testset]
        .iter()
        .any(|element| element.attribute("treat-points-from-checker-as-percent") == Some("true"));
    let scores = if is_percent {
        Scores::Percent
    } else {
        Scores::Points
    };
    declare_scores(problem, scores);
    let takes_percent = is_percent && checkers::may_give_partial_scores(problem);
    scored_subtasks(xml, &tests, &groups, takes_percent)
}

fn has_points(xml: &XmlReader, element: Element<'_>) -> bool {
    matches!(xml.points(element), Ok(Some(points)) if !points.is_zero())
}

/// The problem's validators move to the tests, since they are told each test's group.
fn read_tests<'a>(
    xml: &XmlReader,
    testset: Element<'a>,
    elements: &[Element<'a>],
    problem: &mut Problem,
) -> Result<Vec<ListedTest<'a>>, Diagnostic> {
    let count = if elements.is_empty() {
        xml.number(testset, "test-count")?
    } else {
        elements.len()
    };
    let validators = std::mem::take(&mut problem.validators);
    let mut tests = Vec::new();
    for index in 0..count {
        let input = test_file(xml, testset, "input-path-pattern", index + 1)?;
        let answer = test_file(xml, testset, "answer-path-pattern", index + 1)?;
        let element = elements.get(index).copied().unwrap_or(testset);
        let group = element.attribute("group");
        let mut test = SubtaskTest::new(input, Some(answer), problem.limits);
        test.points = xml.points(element)?.unwrap_or_default();
        test.rules.validators = validators.clone();
        if let Some(group) = group {
            for validator in &mut test.rules.validators {
                validator.args = ["--testset", "tests", "--group", group]
                    .map(String::from)
                    .into();
            }
        }
        tests.push(ListedTest {
            test,
            group,
            is_sample: element.attribute("sample") == Some("true"),
        });
    }
    Ok(tests)
}

/// The file of test `number`, by the pattern in the child `tag`.
fn test_file(
    xml: &XmlReader,
    testset: Element<'_>,
    tag: &str,
    number: usize,
) -> Result<PathBuf, Diagnostic> {
    let element = xml.child(testset, tag)?;
    let Some(name) = fill_pattern(element.text().unwrap_or_default(), number) else {
        return Err(xml.error(element, "expected a pattern such as tests/%02d"));
    };
    folder::find(&xml.dir, &name).map_err(|fault| {
        xml.error(element, fault)
            .help("only a full package holds every test: download that, or run its doall.sh")
    })
}

/// Puts `number` into a pattern such as `tests/%02d.a`.
fn fill_pattern(pattern: &str, number: usize) -> Option<String> {
    let (front, rest) = pattern.trim().split_once('%')?;
    let (width, back) = rest.split_once('d')?;
    let width = match width {
        "" => 0,
        digits => usize::from(digits.parse::<u8>().ok()?),
    };
    Some(format!("{front}{number:0width$}{back}"))
}

/// Says how the checker's and the interactor's scores are read, unless they are known to give none.
fn declare_scores(problem: &mut Problem, scores: Scores) {
    let mut programs = Vec::new();
    if let Compare::Program(checker) = &mut problem.compare {
        programs.push(checker);
    }
    if let Task::Interactive { interactor, .. } = &mut problem.task {
        programs.push(interactor);
    }
    for program in programs {
        if program.scores == Scores::Unstated {
            program.scores = scores;
            program.accepts_partial = scores != Scores::None;
        }
    }
}

fn pass_fail_subtasks(listed: Vec<ListedTest<'_>>) -> Vec<Subtask> {
    let leading_samples = listed.iter().take_while(|test| test.is_sample).count();
    // At least one test must be left to earn the points.
    let sample_count = leading_samples.min(listed.len().saturating_sub(1));
    let mut samples: Vec<SubtaskTest> = listed.into_iter().map(|listed| listed.test).collect();
    let secret_tests = samples.split_off(sample_count);
    let mut secret = Subtask::new(UNGROUPED, Scoring::All, Score::whole(100), secret_tests);
    secret.needs.push(SAMPLES.to_owned());
    vec![
        Subtask::new(SAMPLES, Scoring::Sum, Score::zero(), samples),
        secret,
    ]
}

/// With percentages from the checker, the lowest one counts for a `complete-group`, and caps each
/// test of the groups that depend on it.
fn scored_subtasks(
    xml: &XmlReader,
    tests: &[ListedTest<'_>],
    groups: &[Element<'_>],
    takes_percent: bool,
) -> Result<Vec<Subtask>, Diagnostic> {
    let sample_count = tests
        .iter()
        .take_while(|listed| listed.is_sample && listed.test.points.is_zero())
        .count();
    let (samples, secret) = tests.split_at(sample_count);
    let samples_group = public_group(samples, secret);
    let ungrouped_samples = samples
        .iter()
        .take_while(|test| test.group.is_none())
        .count();
    let mut subtasks: Vec<Subtask> = Vec::new();
    for (index, listed) in tests.iter().enumerate() {
        let name = if index < ungrouped_samples {
            SAMPLES.to_owned()
        } else {
            subtask_name(listed.group, samples_group)
        };
        let test = listed.test.clone();
        match subtasks.iter_mut().rfind(|subtask| subtask.name == name) {
            Some(subtask) => subtask.tests.push(test),
            None => subtasks.push(Subtask::new(&name, Scoring::Sum, Score::zero(), vec![test])),
        }
    }
    for &group in groups {
        let name = subtask_name(group.attribute("name"), samples_group);
        let Some(subtask) = subtasks.iter_mut().find(|subtask| subtask.name == name) else {
            continue;
        };
        subtask.needs = find_all(group, &["dependencies", "dependency"])
            .iter()
            .map(|needed| subtask_name(needed.attribute("group"), samples_group))
            .collect();
        if takes_percent {
            subtask.rules.dependency = Dependency::Scale;
        }
        if group.attribute("points-policy") == Some("complete-group") {
            subtask.points = xml.points(group)?.unwrap_or_else(|| subtask.worth());
            subtask.scoring = if takes_percent {
                Scoring::Min
            } else {
                Scoring::All
            };
        }
    }
    Ok(subtasks)
}

/// The group of the first sample, unless it has a secret test too.
fn public_group<'a>(samples: &[ListedTest<'a>], secret: &[ListedTest<'a>]) -> Option<&'a str> {
    let group = samples.first()?.group?;
    if secret.iter().any(|test| test.group == Some(group)) {
        return None;
    }
    Some(group)
}

fn subtask_name(group: Option<&str>, samples_group: Option<&str>) -> String {
    let Some(name) = group else {
        return UNGROUPED.to_owned();
    };
    if group == samples_group {
        SAMPLES.to_owned()
    } else if name.starts_with(char::is_alphabetic) && ![SAMPLES, UNGROUPED].contains(&name) {
        name.to_owned()
    } else {
        format!("group{name}")
    }
}
