//! Whether the stored data is what its manifest says, and what the generators make every time.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use super::{Audit, Level, some_of};
use crate::base::error::Failure;
use crate::context::Context;
use crate::generator::{self, Generated, Tools};
use crate::problem::Origin;
use crate::problem::{Compare, Problem, RecipeKind};
use crate::testdata::{FileState, Manifest, ManifestEntry};

/// A generator that seeds from `time(0)` repeats itself within one second.
const CLOCK_TICK: Duration = Duration::from_millis(1100);

pub(super) struct Data {
    pub generated: Generated,
    /// The manifest as it was found.
    found: Option<Manifest>,
    ready_at: Instant,
    _scratch: Option<tempfile::TempDir>,
}

/// Edited data is reported and left as it is; the checks then run on a copy.
pub(super) fn obtain(
    context: &Context,
    problem: &Problem,
    audit: &mut Audit,
) -> Result<Data, Failure> {
    let (mut found, mut edited, mut missing) = (None, Vec::new(), Vec::new());
    if let Origin::Native { data_dir: dir } = &problem.origin {
        found = Manifest::read(dir)?;
        for entry in found.iter().flat_map(|manifest| &manifest.tests) {
            for ((file, _), state) in entry.files().into_iter().zip(entry.states(dir)) {
                match state {
                    FileState::Edited => edited.push(dir.join(file).display().to_string()),
                    FileState::Missing => missing.push(file),
                    FileState::Intact => {}
                }
            }
        }
    }
    let (scratch, generated) = if edited.is_empty() {
        // Large data is committed as its manifest alone.
        if !missing.is_empty()
            && found
                .as_ref()
                .is_some_and(|found| missing.len() < 2 * found.tests.len())
        {
            audit.find(
                Level::Warning,
                format!(
                    "missing from the data, and made again: {}",
                    some_of(&missing)
                ),
            );
        }
        (None, generator::ensure(context, problem)?)
    } else {
        let cure = "`judge generate` makes it again and keeps the edit beside it";
        audit.find(
            Level::Error,
            format!(
                "the data does not match its manifest: {}; {cure}",
                some_of(&edited)
            ),
        );
        let (scratch, generated) = generator::afresh(
            context,
            problem,
            generator::stored_seed(problem, found.as_ref()),
        )?;
        (Some(scratch), generated)
    };
    Ok(Data {
        generated,
        found,
        ready_at: Instant::now(),
        _scratch: scratch,
    })
}

pub(super) fn make_again(tools: &Tools<'_>, data: &Data, audit: &mut Audit) -> Result<(), Failure> {
    let Tools {
        context, problem, ..
    } = *tools;
    let Some(manifest) = &data.generated.manifest else {
        return Ok(());
    };
    if check_seeds(tools, audit)? && data.generated.made > 0 {
        std::thread::sleep(CLOCK_TICK.saturating_sub(data.ready_at.elapsed()));
    }
    let again = generator::afresh(context, problem, manifest.seed)?.1;
    let earlier = data
        .found
        .iter()
        .chain([manifest])
        .flat_map(|manifest| &manifest.tests);
    let mut by_name: HashMap<&str, Vec<&ManifestEntry>> = HashMap::new();
    earlier.for_each(|entry| by_name.entry(&entry.name).or_default().push(entry));
    let (mut inputs, mut answers) = (Vec::new(), Vec::new());
    for (test, new) in again
        .tests
        .iter()
        .zip(again.manifest.iter().flat_map(|manifest| &manifest.tests))
    {
        let olds = || {
            by_name
                .get(&*new.name)
                .into_iter()
                .flatten()
                .filter(|old| old.input_key == new.input_key)
        };
        if olds().next().is_none() || olds().any(|old| old.input != new.input) {
            inputs.push(&new.name);
        } else if olds().any(|old| old.answer_key == new.answer_key && old.answer != new.answer) {
            answers.push((
                &new.name,
                matches!(problem.compare_of(test.group), Compare::Program(_)),
            ));
        }
    }
    if !inputs.is_empty() {
        let cure = "seed it from `{seed}` alone, never from the clock";
        audit.find(
            Level::Error,
            format!(
                "a generator is not deterministic: {} came out otherwise this time; {cure}",
                some_of(&inputs)
            ),
        );
    }
    if !answers.is_empty() {
        // A checker may allow many answers, but the data can then not be made again.
        let level = if answers.iter().all(|(_, has_checker)| *has_checker) {
            Level::Warning
        } else {
            Level::Error
        };
        let names: Vec<_> = answers.iter().map(|(name, _)| name).collect();
        audit.find(
            level,
            format!(
                "the reference does not give the stored answer to {}",
                some_of(&names)
            ),
        );
    }
    Ok(())
}

/// Returns whether the problem has an outside generator.
fn check_seeds(tools: &Tools<'_>, audit: &mut Audit) -> Result<bool, Failure> {
    let mut seen = HashSet::new();
    for recipe in tools.problem.groups.iter().flat_map(|group| &group.recipes) {
        let RecipeKind::Program {
            program,
            args,
            count,
        } = &recipe.kind
        else {
            continue;
        };
        if !seen.insert((program, args)) {
            continue;
        }
        let name = tools.problem.relative(program);
        if !args.iter().any(|arg| arg.contains("{seed}")) {
            if *count > 1 {
                audit.find(
                    Level::Warning,
                    format!(
                        "{name} runs {count} times but is given no seed; add \"{{seed}}\" to `args`"
                    ),
                );
            }
            continue;
        }
        // A generator with few possible outputs can repeat itself by chance.
        let (first, mut varies) = (tools.run_generator(program, args, 1)?, false);
        for seed in [2, 48_271, 1_000_003, 16_807_002, 2_000_000_011] {
            varies = varies || tools.run_generator(program, args, seed)? != first;
        }
        if !varies {
            audit.find(
                Level::Warning,
                format!("{name} ignores its seed: six seeds gave the same input"),
            );
        }
    }
    Ok(!seen.is_empty())
}
