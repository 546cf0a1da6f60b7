//! Makes a problem's test data: recipes give inputs, and the reference gives their answers.

mod answers;
mod inputs;
mod plan;
mod tools;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

pub(crate) use inputs::program_seed;
pub(crate) use tools::Tools;

use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Doing, Failure};
use crate::base::parallel;
use crate::base::progress::Event;
use crate::context::Context;
use crate::problem::Origin;
use crate::problem::{MOST_TESTS, Problem, RecipeKind};
use crate::testdata::{self, FileState, Lock, Manifest, ManifestEntry, Staging, Test};
use plan::Step;

/// A problem's tests, ready on disk.
pub(crate) struct Generated {
    pub tests: Vec<Test>,
    /// `None` for tests that are read in place.
    pub manifest: Option<Manifest>,
    /// How many tests had a file made afresh.
    pub made: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Freshness {
    Fresh,
    /// The problem has changed since, or a file has.
    Stale,
    Missing,
}

/// The problem's tests, generated first where they are missing or stale. Data made with `--seed` is kept.
pub(crate) fn ensure(context: &Context, problem: &Problem) -> Result<Generated, Failure> {
    match &problem.origin {
        Origin::Native { data_dir: dir } => generate(
            context,
            problem,
            dir,
            stored_seed(problem, Manifest::read(dir)?.as_ref()),
        ),
        Origin::Package => Ok(Generated {
            tests: in_place(problem),
            manifest: None,
            made: 0,
        }),
    }
}

/// Whether [`ensure`] would have work to do, and how many tests there are so far. It runs nothing.
pub(crate) fn freshness(
    context: &Context,
    problem: &Problem,
) -> Result<(Freshness, usize), Failure> {
    let Origin::Native { data_dir: dir } = &problem.origin else {
        return Ok((Freshness::Fresh, in_place(problem).len()));
    };
    let Some(manifest) = Manifest::read(dir)? else {
        return Ok((Freshness::Missing, 0));
    };
    let steps = plan::steps(
        &Tools::new(context, problem)?,
        stored_seed(problem, Some(&manifest)),
    )?;
    let stored = Stored::survey(context, dir, Some(&manifest));
    let freshness = match stored.all_fresh(&steps) {
        Some(_) => Freshness::Fresh,
        None if stored
            .states
            .values()
            .flatten()
            .all(|state| *state == FileState::Missing) =>
        {
            Freshness::Missing
        }
        None => Freshness::Stale,
    };
    Ok((freshness, manifest.tests.len()))
}

pub(crate) fn stored_seed(problem: &Problem, manifest: Option<&Manifest>) -> u64 {
    manifest
        .filter(|manifest| manifest.problem_seed == problem.seed)
        .map_or(problem.seed, |manifest| manifest.seed)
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
    let finish = |entries: Vec<(usize, ManifestEntry)>, made| {
        let test = |(group, entry): &(usize, ManifestEntry)| {
            let [input, answer] = entry.files().map(|(file, _)| dir.join(file));
            Test {
                name: entry.name.clone(),
                group: *group,
                input,
                answer: Some(answer),
                as_saved: false,
            }
        };
        let tests = entries.iter().map(test).collect();
        let manifest = Manifest::new(
            seed,
            problem.seed,
            entries.into_iter().map(|(_, entry)| entry).collect(),
        );
        Generated {
            tests,
            manifest: Some(manifest),
            made,
        }
    };
    // Fresh data takes no lock and no write, so a read-only workspace can be graded from.
    let old = Manifest::read(dir)?;
    let fresh = Stored::survey(context, dir, old.as_ref())
        .all_fresh(&steps)
        .map(|entries| finish(entries, 0));
    if let Some(fresh) = fresh.filter(|fresh| fresh.manifest == old) {
        return Ok(fresh);
    }

    let lock = Lock::take(dir)?;
    let old = Manifest::read(dir)?;
    let stored = Stored::survey(context, dir, old.as_ref());
    let staging = lock.stage()?;
    let staged = stage(&tools, &steps, &stored, &staging);
    context.progress.send(Event::Idle);
    let (entries, made) = staged?;
    let generated = finish(entries, made);
    if let Some(manifest) = &generated.manifest {
        for copy in staging.commit(manifest, old.as_ref())? {
            let warning = format!(
                "a generated file had been edited; the edit is kept as {}",
                dir.join(copy).display()
            );
            context.progress.send(Event::Warning(&warning));
        }
    }
    Ok(generated)
}

/// Makes the data again from nothing, in a scratch folder that lasts as long as the first value.
pub(crate) fn afresh(
    context: &Context,
    problem: &Problem,
    seed: u64,
) -> Result<(tempfile::TempDir, Generated), Failure> {
    let scratch = tempfile::tempdir().doing(|| "make a scratch folder")?;
    let generated = generate(context, problem, &scratch.path().join("data"), seed)?;
    Ok((scratch, generated))
}

/// How `dir` differs from what the generator makes. A manifest with none of its files is compared by its hashes.
pub(crate) fn differences(
    context: &Context,
    problem: &Problem,
    dir: &Path,
    seed: u64,
) -> Result<Vec<String>, Failure> {
    let Some(old) = Manifest::read(dir)? else {
        return Ok(vec![format!("{} has no manifest", dir.display())]);
    };
    let new = afresh(context, problem, seed)?
        .1
        .manifest
        .map(|manifest| manifest.tests)
        .unwrap_or_default();
    let stored = Stored::survey(context, dir, Some(&old));
    let manifest_only = stored
        .states
        .values()
        .flatten()
        .all(|state| *state == FileState::Missing);
    let mut found = Vec::new();
    for entry in &new {
        let Some(&old) = stored.by_name.get(entry.name.as_str()) else {
            found.push(format!("{} is missing", entry.name));
            continue;
        };
        for (((file, hash), (_, old_hash)), state) in entry
            .files()
            .into_iter()
            .zip(old.files())
            .zip(stored.states[&*old.name])
        {
            match state {
                _ if hash != old_hash => {
                    found.push(format!("{file} is not what the generator makes"))
                }
                FileState::Edited => found.push(format!("{file} was edited")),
                FileState::Missing if !manifest_only => found.push(format!("{file} is missing")),
                _ => {}
            }
        }
    }
    let names: HashSet<&str> = new.iter().map(|entry| entry.name.as_str()).collect();
    let left_over = old
        .tests
        .iter()
        .filter(|entry| !names.contains(entry.name.as_str()));
    found.extend(left_over.map(|entry| format!("{} is no longer a test", entry.name)));
    Ok(found)
}

fn in_place(problem: &Problem) -> Vec<Test> {
    let mut tests = Vec::new();
    for (place, group) in problem.groups.iter().enumerate() {
        for recipe in &group.recipes {
            let RecipeKind::Files(stored) = &recipe.kind else {
                continue;
            };
            tests.extend(stored.iter().map(|test| Test {
                name: format!("{}/{}", group.name, test.name),
                group: place,
                input: test.input.clone(),
                answer: test.answer.clone(),
                as_saved: true,
            }));
        }
    }
    tests
}

/// What an earlier run left.
struct Stored<'a> {
    by_name: HashMap<&'a str, &'a ManifestEntry>,
    by_step: HashMap<&'a str, Vec<&'a ManifestEntry>>,
    states: HashMap<&'a str, [FileState; 2]>,
}

impl<'a> Stored<'a> {
    fn survey(context: &Context, dir: &Path, manifest: Option<&'a Manifest>) -> Self {
        let entries = manifest.map_or(&[][..], |manifest| &manifest.tests);
        let states = parallel::map(entries, context.jobs, |entry| entry.states(dir));
        let mut by_step: HashMap<_, Vec<_>> = HashMap::new();
        for entry in entries {
            by_step
                .entry(entry.input_key.as_str())
                .or_default()
                .push(entry);
        }
        let names = || entries.iter().map(|entry| entry.name.as_str());
        Self {
            by_name: names().zip(entries).collect(),
            by_step,
            states: names().zip(states).collect(),
        }
    }

    fn inputs_of(&self, step: &Step<'_>) -> Option<&[&'a ManifestEntry]> {
        let entries = self.by_step.get(step.input_key.as_str())?;
        entries
            .iter()
            .all(|entry| self.states[&*entry.name][0] == FileState::Intact)
            .then_some(entries)
    }

    /// The hash of the stored answer, if it is still the answer to the input with the hash `input`.
    fn answer_of(&self, step: &Step<'_>, name: &str, input: &str) -> Option<&'a str> {
        let entry = self.by_name.get(name)?;
        let holds = entry.input == input
            && entry.answer_key == step.answer_key
            && self.states[name][1] == FileState::Intact;
        holds.then_some(&entry.answer)
    }

    fn all_fresh(&self, steps: &[Step<'_>]) -> Option<Vec<(usize, ManifestEntry)>> {
        let mut entries = Vec::new();
        for step in steps {
            for &entry in self.inputs_of(step)? {
                self.answer_of(step, &entry.name, &entry.input)?;
                entries.push((step.group, entry.clone()));
            }
        }
        (entries.len() == self.by_name.len()).then_some(entries)
    }
}

/// An input in the staging folder that still needs its answer.
struct Staged<'a> {
    step: &'a Step<'a>,
    name: String,
    hash: String,
    is_new: bool,
}

/// Fills `staging`, and returns each test's group and entry, with the number that were made afresh.
fn stage(
    tools: &Tools<'_>,
    steps: &[Step<'_>],
    stored: &Stored<'_>,
    staging: &Staging<'_>,
) -> Result<(Vec<(usize, ManifestEntry)>, usize), Failure> {
    let Tools {
        context, problem, ..
    } = *tools;
    let begin = |what, total: usize| {
        context.progress.send(Event::Stage {
            label: &format!("{}: {what}", problem.name),
            total: total as u64,
        });
    };
    begin("inputs", steps.len());
    let inputs = parallel::try_map(&steps.iter().collect::<Vec<_>>(), context.jobs, |&step| {
        let mut staged = Vec::new();
        if let Some(entries) = stored.inputs_of(step) {
            for entry in entries {
                staging.keep(&format!("{}.in", entry.name))?;
                staged.push(Staged {
                    step,
                    name: entry.name.clone(),
                    hash: entry.input.clone(),
                    is_new: false,
                });
            }
        } else {
            inputs::make(tools, step, &mut |name, bytes| {
                staging.write(&format!("{name}.in"), &bytes)?;
                staged.push(Staged {
                    step,
                    name,
                    hash: testdata::hash(&bytes),
                    is_new: true,
                });
                Ok(())
            })
            .map_err(|failure| step.blame(failure))?;
        }
        context.progress.send(Event::Advance(1));
        Ok::<_, Failure>(staged)
    })?;
    let inputs: Vec<Staged<'_>> = inputs.into_iter().flatten().collect();
    check_names(&inputs)?;

    begin("answers", inputs.len());
    let answerer = answers::Answerer::new(tools);
    let entries = parallel::try_map(
        &inputs,
        context.jobs,
        |Staged {
             step,
             name,
             hash,
             is_new,
         }| {
            let (file, kept) = (format!("{name}.ans"), stored.answer_of(step, name, hash));
            let answer = match kept {
                Some(hash) => staging.keep(&file).map(|()| hash.to_owned())?,
                None => {
                    let input: PathBuf = staging.path_of(&format!("{name}.in"));
                    let answer = answerer
                        .answer(step, name, &input)
                        .map_err(|failure| step.blame(failure))?;
                    staging.write(&file, &answer)?;
                    testdata::hash(&answer)
                }
            };
            context.progress.send(Event::Advance(1));
            let (input_key, answer_key) = (step.input_key.clone(), step.answer_key.clone());
            let entry = ManifestEntry {
                name: name.clone(),
                input: hash.clone(),
                answer,
                input_key,
                answer_key,
            };
            Ok::<_, Failure>(((step.group, entry), *is_new || kept.is_none()))
        },
    )?;
    let made = entries.iter().filter(|(_, made)| *made).count();
    Ok((entries.into_iter().map(|(entry, _)| entry).collect(), made))
}

fn check_names(inputs: &[Staged<'_>]) -> Result<(), Diagnostic> {
    if let Some(extra) = inputs.get(MOST_TESTS) {
        let too_many = Diagnostic::new(format!(
            "the problem has more than {MOST_TESTS} tests, which is the limit"
        ));
        return Err(extra.step.recipe.blame(too_many));
    }
    let mut seen = HashSet::new();
    match inputs
        .iter()
        .find(|input| !seen.insert(input.name.to_lowercase()))
    {
        Some(again) => Err(plan::named_twice(again.step.recipe, &again.name)),
        None => Ok(()),
    }
}
