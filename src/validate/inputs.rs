//! Checks that the inputs are valid, that they reach their bounds, and that none occurs twice.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use super::{Audit, Level, first_few};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::progress::Event;
use crate::base::{parallel, text};
use crate::context::LARGEST_TEST;
use crate::generator::Tools;
use crate::input::{Coverage, Reading};
use crate::problem::{Problem, RecipeKind};
use crate::testdata::{self, Test};

const MISTAKES_SHOWN: usize = 5;

pub(crate) struct FileCheck {
    pub mistake: Option<Diagnostic>,
    /// The values are valid, and the mistake is only in spaces, line ends or a BOM.
    pub only_layout: bool,
}

/// Checks an input file that is not one of the problem's tests.
pub(crate) fn check_file(
    tools: &Tools<'_>,
    group: Option<usize>,
    path: &Path,
) -> Result<FileCheck, Failure> {
    if !tools.can_validate(group) {
        let nothing = Diagnostic::new(format!(
            "{} neither describes its input nor has a validator",
            tools.problem.name
        ));
        return Err(nothing.help("add `input` to its problem.yaml").into());
    }
    tools.build_validators(group)?;
    let bytes = text::read_bytes(path, LARGEST_TEST)?;
    let name = path.display().to_string();
    let Some(strictly) = mistake_in(tools.admit(group, &bytes, &name))? else {
        return Ok(FileCheck {
            mistake: answer_mistake(tools, group, &bytes, &name)?,
            only_layout: false,
        });
    };
    let leniently = match tools.admit_typed(group, &bytes, &name) {
        Ok(clean) => answer_mistake(tools, group, &clean, &name)?,
        Err(failure) => mistake_in(Err(failure))?,
    };
    Ok(FileCheck {
        only_layout: leniently.is_none(),
        mistake: leniently.or(Some(strictly)),
    })
}

fn answer_mistake(
    tools: &Tools<'_>,
    group: Option<usize>,
    input: &[u8],
    name: &str,
) -> Result<Option<Diagnostic>, Failure> {
    match group {
        Some(group) => mistake_in(tools.admit_answer(group, input, name)),
        None => Ok(None),
    }
}

pub(super) fn mistake_in(outcome: Result<(), Failure>) -> Result<Option<Diagnostic>, Failure> {
    match outcome {
        Err(Failure::Author(mistake)) => Ok(Some(mistake)),
        other => other.map(|()| None),
    }
}

pub(super) fn check_tests(
    tools: &Tools<'_>,
    tests: &[Test],
    audit: &mut Audit,
) -> Result<(), Failure> {
    let context = tools.context;
    let problem = tools.problem;
    let mut can_validate = false;
    let mut coverages = Vec::new();
    for group in 0..problem.groups.len() {
        tools.build_validators(Some(group))?;
        can_validate |= tools.can_validate(Some(group));
        let format = tools.format(Some(group));
        coverages.push(format.map(|format| Mutex::new(format.coverage())));
    }
    if !can_validate {
        audit.add(
            Level::Note,
            "the inputs were not checked: there is no `input` description and no validator",
        );
    }
    context.progress.send(Event::Stage {
        label: &format!("{}: checking inputs", problem.name),
        total: tests.len() as u64,
    });
    let checked = parallel::try_map(tests, context.jobs, |test| {
        check_test(tools, test, coverages[test.group].as_ref())
    })?;
    let (hashes, mistakes): (Vec<_>, Vec<_>) = checked.into_iter().unzip();
    let mut mistakes = mistakes.into_iter().flatten();
    for mistake in mistakes.by_ref().take(MISTAKES_SHOWN) {
        audit.add_mistake(mistake);
    }
    let more = mistakes.count();
    if more > 0 {
        audit.add(Level::Error, format!("{more} more inputs are invalid"));
    }
    for (group, coverage) in problem.groups.iter().zip(coverages) {
        if !group.is_samples()
            && let Some(coverage) = coverage
        {
            let coverage = coverage
                .into_inner()
                .unwrap_or_else(PoisonError::into_inner);
            for bound in coverage.unreached() {
                audit.add(Level::Warning, format!("group {}: {bound}", group.name));
            }
        }
    }
    find_duplicates(problem, tests, &hashes, audit);
    Ok(())
}

/// Returns the hash of the test's input, and the mistake in it if there is one.
fn check_test(
    tools: &Tools<'_>,
    test: &Test,
    coverage: Option<&Mutex<Coverage>>,
) -> Result<(String, Option<Diagnostic>), Failure> {
    let saved = text::read_bytes(&test.input, LARGEST_TEST)?;
    let bytes = if test.as_saved && !tools.problem.compare_of(test.group).keeps_bytes() {
        text::normalise(&saved)
    } else {
        Cow::from(&saved)
    };
    let mistake = mistake_in(validate_input(tools, test, &bytes, coverage))?;
    tools.context.progress.send(Event::Advance(1));
    Ok((testdata::hash(&bytes), mistake))
}

fn validate_input(
    tools: &Tools<'_>,
    test: &Test,
    bytes: &[u8],
    coverage: Option<&Mutex<Coverage>>,
) -> Result<(), Failure> {
    let name = test.input.display().to_string();
    if let Some(format) = tools.format(Some(test.group))
        && let Some(coverage) = coverage
    {
        let input = format.read(bytes, &name, Reading::Strict)?;
        let mut coverage = coverage.lock().unwrap_or_else(PoisonError::into_inner);
        coverage.add(&input);
    }
    tools.run_validators(Some(test.group), bytes, &name)
}

/// Groups may share tests, and in a small domain the built-in recipes cannot avoid repeats. Such
/// duplicates get a note, and all others a warning.
fn find_duplicates(problem: &Problem, tests: &[Test], hashes: &[String], audit: &mut Audit) {
    let mut latest: HashMap<&str, &Test> = HashMap::new();
    let mut avoidable = Vec::new();
    let mut expected = Vec::new();
    for (test, hash) in tests.iter().zip(hashes) {
        let Some(earlier) = latest.insert(hash, test) else {
            continue;
        };
        let pair = format!("{} = {}", test.name, earlier.name);
        if earlier.group != test.group
            || (is_sampled(problem, earlier) && is_sampled(problem, test))
        {
            expected.push(pair);
        } else {
            avoidable.push(pair);
        }
    }
    for (level, pairs) in [(Level::Warning, avoidable), (Level::Note, expected)] {
        if !pairs.is_empty() {
            audit.add(level, format!("duplicate tests: {}", first_few(&pairs)));
        }
    }
}

/// Whether `test` comes from a built-in recipe, whose tests are called `RECIPE-...`.
fn is_sampled(problem: &Problem, test: &Test) -> bool {
    problem.groups[test.group].recipes.iter().any(|recipe| {
        let is_built_in = matches!(
            recipe.kind,
            RecipeKind::Edge
                | RecipeKind::Exhaustive
                | RecipeKind::Tricky(_)
                | RecipeKind::Random(_)
        );
        let suffix = test.short_name().strip_prefix(&recipe.name);
        is_built_in && suffix.is_some_and(|suffix| suffix.starts_with('-'))
    })
}
