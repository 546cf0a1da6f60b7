//! Makes a problem's test data: recipes give inputs, and the reference gives their answers.

mod answers;
mod differences;
mod drawn;
mod existing;
mod inputs;
mod keys;
mod plan;
mod reference;
mod tools;
mod tricky;
mod update;
mod validation;
mod wanted;

use std::path::Path;

pub(crate) use inputs::program_seed;
pub(crate) use tools::Tools;

use crate::base::error::{Doing, Failure};
use crate::base::progress::Event;
use crate::context::Context;
use crate::fs::temporary::TemporaryFolder;
use crate::problem::{Origin, Problem, RecipeKind};
use crate::testdata::{Lock, Manifest, Test, TestVersion};
use existing::{ExistingData, GroupedEntry};
use update::Update;

/// A problem's tests, ready on disk.
pub(crate) struct Generated {
    pub tests: Vec<Test>,
    /// Tests that are read in place have none.
    pub manifest: Option<Manifest>,
    /// The number of tests whose input or answer was made anew.
    pub made: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Freshness {
    Fresh,
    /// The problem or one of the files has changed since the data was made.
    Stale,
    Missing,
}

/// Returns the problem's tests, and first generates any that are missing or stale. Data that was
/// made with `--seed` is kept.
pub(crate) fn ensure(context: &Context, problem: &Problem) -> Result<Generated, Failure> {
    match &problem.origin {
        Origin::Native { data_dir } => {
            let seed = stored_seed(problem, Manifest::read(data_dir)?.as_ref());
            generate(context, problem, data_dir, seed)
        }
        Origin::Package => Ok(Generated {
            tests: package_tests(problem),
            manifest: None,
            made: 0,
        }),
    }
}

/// Says whether [`ensure`] would have work to do, and how many tests there are. It runs no program.
pub(crate) fn freshness(
    context: &Context,
    problem: &Problem,
) -> Result<(Freshness, usize), Failure> {
    let Origin::Native { data_dir } = &problem.origin else {
        return Ok((Freshness::Fresh, package_tests(problem).len()));
    };
    let Some(manifest) = Manifest::read(data_dir)? else {
        return Ok((Freshness::Missing, 0));
    };
    let tools = Tools::new(context, problem)?;
    let steps = plan::steps(&tools, stored_seed(problem, Some(&manifest)))?;
    let existing = ExistingData::scan(context, data_dir, Some(&manifest));
    let freshness = if existing.all_fresh(&steps).is_some() {
        Freshness::Fresh
    } else if existing.has_no_files() {
        Freshness::Missing
    } else {
        Freshness::Stale
    };
    Ok((freshness, manifest.tests.len()))
}

/// The seed that made the data stays in use until the problem's own seed changes.
pub(crate) fn stored_seed(problem: &Problem, manifest: Option<&Manifest>) -> u64 {
    match manifest {
        Some(manifest) if manifest.problem_seed == problem.seed => manifest.seed,
        _ => problem.seed,
    }
}

/// Brings `dir` up to date, redoing only what has changed.
pub(crate) fn generate(
    context: &Context,
    problem: &Problem,
    dir: &Path,
    seed: u64,
) -> Result<Generated, Failure> {
    let tools = Tools::new(context, problem)?;
    let steps = plan::steps(&tools, seed)?;

    // Fresh data needs no lock and no write, so grading works in a read-only workspace.
    let old_manifest = Manifest::read(dir)?;
    let old_entries = old_manifest.iter().flat_map(|manifest| &manifest.tests);
    let versions: Vec<_> = old_entries
        .map(|entry| entry.version(dir).stamped())
        .collect();
    let existing = ExistingData::scan(context, dir, old_manifest.as_ref());
    if let Some(entries) = existing.all_fresh(&steps) {
        let mut fresh = Generated::new(problem, dir, seed, entries, 0);
        if fresh.manifest == old_manifest {
            for (test, version) in fresh.tests.iter_mut().zip(versions) {
                test.version = version;
            }
            return Ok(fresh);
        }
    }

    // Another process may change the folder until the lock is held, so it is read again.
    let lock = Lock::take(dir)?;
    let old_manifest = Manifest::read(dir)?;
    let existing = ExistingData::scan(context, dir, old_manifest.as_ref());
    let staging = lock.stage()?;
    let update = Update {
        tools: &tools,
        existing: &existing,
        staging: &staging,
    };
    let updated = update.run(&steps);
    context.progress.send(Event::Idle);
    let updated = updated?;

    let generated = Generated::new(problem, dir, seed, updated.entries, updated.made);
    if let Some(manifest) = &generated.manifest {
        for copy in staging.commit(manifest, old_manifest.as_ref())? {
            let warning = format!(
                "a generated file had been edited; the edit is kept as {}",
                dir.join(copy).display()
            );
            context.progress.send(Event::Warning(&warning));
        }
    }
    Ok(generated)
}

/// Makes all the data again in a temporary folder, which is removed when the first value is
/// dropped.
pub(crate) fn afresh(
    context: &Context,
    problem: &Problem,
    seed: u64,
) -> Result<(TemporaryFolder, Generated), Failure> {
    let scratch = TemporaryFolder::new().doing(|| "make a scratch folder")?;
    let generated = generate(context, problem, &scratch.path().join("data"), seed)?;
    Ok((scratch, generated))
}

/// Says how `dir` differs from what the generator makes.
pub(crate) fn differences(
    context: &Context,
    problem: &Problem,
    dir: &Path,
    seed: u64,
) -> Result<Vec<String>, Failure> {
    let Some(manifest) = Manifest::read(dir)? else {
        return Ok(vec![format!("{} has no manifest", dir.display())]);
    };
    let (_scratch, generated) = afresh(context, problem, seed)?;
    let expected = generated.manifest.map_or(Vec::new(), |new| new.tests);
    let existing = ExistingData::scan(context, dir, Some(&manifest));
    Ok(differences::list(&existing, &manifest.tests, &expected))
}

impl Generated {
    fn new(
        problem: &Problem,
        dir: &Path,
        seed: u64,
        entries: Vec<GroupedEntry>,
        made: usize,
    ) -> Self {
        let mut tests = Vec::new();
        let mut manifest_entries = Vec::new();
        for GroupedEntry { group, entry } in entries {
            tests.push(Test {
                name: entry.name.clone(),
                group,
                input: dir.join(entry.input_file()),
                answer: Some(dir.join(entry.answer_file())),
                as_saved: false,
                version: entry.version(dir),
            });
            manifest_entries.push(entry);
        }
        Self {
            tests,
            manifest: Some(Manifest::new(seed, problem.seed, manifest_entries)),
            made,
        }
    }
}

/// The tests of another judge's package are read where they lie.
fn package_tests(problem: &Problem) -> Vec<Test> {
    let mut tests = Vec::new();
    for (index, group) in problem.groups.iter().enumerate() {
        for recipe in &group.recipes {
            let RecipeKind::Files(stored) = &recipe.kind else {
                continue;
            };
            tests.extend(stored.iter().map(|test| Test {
                name: format!("{}/{}", group.name, test.name),
                group: index,
                input: test.input.clone(),
                answer: test.answer.clone(),
                as_saved: true,
                version: TestVersion::of_files(test.answer.iter().chain([&test.input]).cloned()),
            }));
        }
    }
    tests
}
