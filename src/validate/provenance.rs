//! Checks that the stored data matches its manifest, and that the generators make it every time.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::time::{Duration, Instant};

use super::{Audit, Level, first_few};
use crate::base::error::Failure;
use crate::context::Context;
use crate::fs::temporary::TemporaryFolder;
use crate::generator::{self, Generated, Tools};
use crate::problem::{Compare, Origin, Problem, RecipeKind};
use crate::testdata::{FileState, Manifest, ManifestEntry};

/// A generator that seeds from `time(0)` repeats itself within one second.
const CLOCK_TICK: Duration = Duration::from_millis(1100);

/// The tests that the checks run on.
pub(super) struct AuditedData {
    pub generated: Generated,
    /// The manifest as it was before anything was generated.
    stored_manifest: Option<Manifest>,
    ready_at: Instant,
    _scratch: Option<TemporaryFolder>,
}

/// Edited data is reported and left as it is. The checks then run on a fresh copy.
pub(super) fn load_data(
    context: &Context,
    problem: &Problem,
    audit: &mut Audit,
) -> Result<AuditedData, Failure> {
    let mut stored_manifest = None;
    let mut is_edited = false;
    if let Origin::Native { data_dir } = &problem.origin {
        stored_manifest = Manifest::read(data_dir)?;
        if let Some(manifest) = &stored_manifest {
            is_edited = check_files(manifest, data_dir, audit);
        }
    }
    let mut scratch = None;
    let generated = if is_edited {
        let seed = generator::stored_seed(problem, stored_manifest.as_ref());
        let (folder, generated) = generator::afresh(context, problem, seed)?;
        scratch = Some(folder);
        generated
    } else {
        generator::ensure(context, problem)?
    };
    Ok(AuditedData {
        generated,
        stored_manifest,
        ready_at: Instant::now(),
        _scratch: scratch,
    })
}

/// Reports the files that differ from `manifest`, and returns whether any was edited.
fn check_files(manifest: &Manifest, dir: &Path, audit: &mut Audit) -> bool {
    let mut edited = Vec::new();
    let mut missing = Vec::new();
    for entry in &manifest.tests {
        for ((file, _), state) in entry.files().into_iter().zip(entry.states(dir)) {
            match state {
                FileState::Edited => edited.push(dir.join(file).display().to_string()),
                FileState::Missing => missing.push(file),
                FileState::Intact => {}
            }
        }
    }
    if !edited.is_empty() {
        let files = first_few(&edited);
        let fix = "`judge generate` restores the data, and keeps a copy of each edited file";
        audit.add(
            Level::Error,
            format!("the data does not match its manifest: {files}; {fix}"),
        );
        return true;
    }
    // Large data is committed as its manifest alone, so it is normal for every file to be missing.
    if !missing.is_empty() && missing.len() < 2 * manifest.tests.len() {
        let files = first_few(&missing);
        audit.add(
            Level::Warning,
            format!("these files were missing, and were generated again: {files}"),
        );
    }
    false
}

/// Generates the data once more, and reports what comes out differently.
pub(super) fn check_reproducible(
    tools: &Tools<'_>,
    data: &AuditedData,
    audit: &mut Audit,
) -> Result<(), Failure> {
    let problem = tools.problem;
    let Some(manifest) = &data.generated.manifest else {
        return Ok(());
    };
    let has_generators = check_seeds(tools, audit)?;
    if has_generators && data.generated.made > 0 {
        std::thread::sleep(CLOCK_TICK.saturating_sub(data.ready_at.elapsed()));
    }
    let (_, again) = generator::afresh(tools.context, problem, manifest.seed)?;
    let mut earlier: HashMap<(&str, &str), Vec<&ManifestEntry>> = HashMap::new();
    for manifest in data.stored_manifest.iter().chain([manifest]) {
        for entry in &manifest.tests {
            earlier
                .entry((&entry.name, &entry.input_key))
                .or_default()
                .push(entry);
        }
    }
    let mut changed_inputs = Vec::new();
    let mut changed_answers = Vec::new();
    // A checker may allow many answers. Then grading is sound, though the data is not reproducible.
    let mut answers_level = Level::Warning;
    let entries = again.manifest.iter().flat_map(|manifest| &manifest.tests);
    for (test, new) in again.tests.iter().zip(entries) {
        let olds = earlier
            .get(&(&new.name, &new.input_key))
            .map_or(&[][..], Vec::as_slice);
        if olds.is_empty() || olds.iter().any(|old| old.input != new.input) {
            changed_inputs.push(&new.name);
        } else if olds
            .iter()
            .any(|old| old.answer_key == new.answer_key && old.answer != new.answer)
        {
            changed_answers.push(&new.name);
            if matches!(problem.compare_of(test.group), Compare::Builtin(_)) {
                answers_level = Level::Error;
            }
        }
    }
    if !changed_inputs.is_empty() {
        let names = first_few(&changed_inputs);
        let fix = "seed it from `{seed}` alone, never from the clock";
        let message = format!(
            "a generator is not deterministic: {names} came out differently this time; {fix}"
        );
        audit.add(Level::Error, message);
    }
    if !changed_answers.is_empty() {
        let names = first_few(&changed_answers);
        let message = format!("the reference does not give the stored answer to {names}");
        audit.add(answers_level, message);
    }
    Ok(())
}

/// Reports generators that get no seed or ignore it. Returns whether the problem has any generator.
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
        let is_seeded = args.iter().any(|arg| arg.contains("{seed}"));
        if !is_seeded && *count > 1 {
            let fix = "add \"{seed}\" to `args`";
            audit.add(
                Level::Warning,
                format!("{name} runs {count} times but is given no seed; {fix}"),
            );
        }
        if is_seeded && !uses_its_seed(tools, program, args)? {
            audit.add(
                Level::Warning,
                format!("{name} ignores its seed: six seeds gave the same input"),
            );
        }
    }
    Ok(!seen.is_empty())
}

/// Tries several seeds, because a generator with few possible outputs can repeat one by chance.
fn uses_its_seed(tools: &Tools<'_>, program: &Path, args: &[String]) -> Result<bool, Failure> {
    let first = tools.run_generator(program, args, 1)?;
    for seed in [2, 48_271, 1_000_003, 16_807_002, 2_000_000_011] {
        if tools.run_generator(program, args, seed)? != first {
            return Ok(true);
        }
    }
    Ok(false)
}
