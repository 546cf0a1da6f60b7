//! Checks inputs: that each is valid, that they reach their bounds, and that none is there twice.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use super::{Audit, Level, some_of};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::progress::Event;
use crate::base::{parallel, text};
use crate::context::LARGEST_TEST;
use crate::generator::Tools;
use crate::input::Reading;
use crate::problem::{Problem, RecipeKind};
use crate::testdata::{self, Test};

const MISTAKES_SHOWN: usize = 5;

pub(crate) struct FileCheck {
    pub mistake: Option<Diagnostic>,
    /// The values are valid, and the mistake is only in blanks, line ends or a BOM.
    pub only_layout: bool,
}

/// Checks an input from elsewhere.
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
    let (bytes, name) = (
        text::read_bytes(path, LARGEST_TEST)?,
        path.display().to_string(),
    );
    let Some(strictly) = mistake_in(tools.admit(group, &bytes, &name))? else {
        return Ok(FileCheck {
            mistake: None,
            only_layout: false,
        });
    };
    let leniently = mistake_in(tools.admit_typed(group, &bytes, &name).map(drop))?;
    Ok(FileCheck {
        only_layout: leniently.is_none(),
        mistake: leniently.or(Some(strictly)),
    })
}

fn mistake_in(outcome: Result<(), Failure>) -> Result<Option<Diagnostic>, Failure> {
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
    let Tools {
        context, problem, ..
    } = *tools;
    let groups = 0..problem.groups.len();
    groups
        .clone()
        .try_for_each(|group| tools.build_validators(Some(group)))?;
    if !groups.clone().any(|group| tools.can_validate(Some(group))) {
        audit.find(
            Level::Note,
            "the inputs were not checked: there is no `input` description and no validator",
        );
    }
    let coverages: Vec<_> = groups
        .map(|group| {
            tools
                .format(Some(group))
                .map(|format| Mutex::new(format.coverage()))
        })
        .collect();
    context.progress.send(Event::Stage {
        label: &format!("{}: checking inputs", problem.name),
        total: tests.len() as u64,
    });
    let checked = parallel::try_map(tests, context.jobs, |test| {
        let (saved, name) = (
            text::read_bytes(&test.input, LARGEST_TEST)?,
            test.input.display().to_string(),
        );
        let is_normalised = test.as_saved && !problem.compare_of(test.group).keeps_bytes();
        let bytes = if is_normalised {
            text::normalise(&saved)
        } else {
            (&saved).into()
        };
        let check = || {
            if let Some((format, coverage)) = tools
                .format(Some(test.group))
                .zip(coverages[test.group].as_ref())
            {
                let input = format.read(&bytes, &name, Reading::Strict)?;
                coverage
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .add(&input);
            }
            tools.run_validators(Some(test.group), &bytes, &name)
        };
        let mistake = mistake_in(check())?;
        context.progress.send(Event::Advance(1));
        Ok::<_, Failure>((testdata::hash(&bytes), mistake))
    })?;
    let (hashes, mistakes): (Vec<_>, Vec<_>) = checked.into_iter().unzip();
    let mut mistakes = mistakes.into_iter().flatten();
    mistakes
        .by_ref()
        .take(MISTAKES_SHOWN)
        .for_each(|mistake| audit.reject(mistake));
    if let more @ 1.. = mistakes.count() {
        audit.find(Level::Error, format!("{more} more inputs are invalid"));
    }
    for (group, coverage) in problem
        .groups
        .iter()
        .zip(coverages)
        .filter(|(group, _)| !group.is_samples())
    {
        let unreached = coverage.map(|coverage| {
            coverage
                .into_inner()
                .unwrap_or_else(PoisonError::into_inner)
                .unreached()
        });
        unreached
            .into_iter()
            .flatten()
            .for_each(|bound| audit.find(Level::Warning, format!("group {}: {bound}", group.name)));
    }
    find_duplicates(problem, tests, &hashes, audit);
    Ok(())
}

/// Groups may share tests, and in a small domain the built-in recipes cannot help meeting: those are only noted.
fn find_duplicates(problem: &Problem, tests: &[Test], hashes: &[String], audit: &mut Audit) {
    let is_sampled = |test: &Test| {
        problem.groups[test.group].recipes.iter().any(|recipe| {
            matches!(
                recipe.kind,
                RecipeKind::Edge | RecipeKind::Exhaustive | RecipeKind::Random(_)
            ) && test
                .short_name()
                .strip_prefix(&recipe.name)
                .is_some_and(|rest| rest.starts_with('-'))
        })
    };
    let mut latest: HashMap<&str, &Test> = HashMap::new();
    let (mut avoidable, mut natural) = (Vec::new(), Vec::new());
    for (test, hash) in tests.iter().zip(hashes) {
        if let Some(twin) = latest.insert(hash, test) {
            let is_avoidable = twin.group == test.group && !(is_sampled(twin) && is_sampled(test));
            if is_avoidable {
                &mut avoidable
            } else {
                &mut natural
            }
            .push(format!("{} = {}", test.name, twin.name));
        }
    }
    for (level, pairs) in [(Level::Warning, avoidable), (Level::Note, natural)] {
        if !pairs.is_empty() {
            audit.find(level, format!("duplicate tests: {}", some_of(&pairs)));
        }
    }
}
