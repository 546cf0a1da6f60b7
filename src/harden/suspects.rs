//! Gathers the programs that the tests ought to stop, and grades them.

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use super::grading::{Gauntlet, Showing};
use super::hunt::Survivor;
use super::mutation::{self, Grammar, LARGEST_MUTATED, Mutation};
use super::{Fate, Suspect, What};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Error, Failure};
use crate::base::progress::Event;
use crate::base::rng::Rng;
use crate::base::verdict::Verdict;
use crate::base::{parallel, text, units};
use crate::grader::{Grader, Refusal};
use crate::problem::{Answer, Expectation, Problem, Solution};
use crate::program::{Program, Source};
use crate::stress;

/// The declared solutions and the reference, or those of them whose names contain one of `only`.
pub(super) fn chosen(problem: &Problem, only: &[String]) -> Result<Vec<Solution>, Diagnostic> {
    let mut solutions = problem.solutions.clone();
    if let Some(Answer::Program(path)) = &problem.answer
        && !solutions.iter().any(|solution| solution.path == *path)
    {
        solutions.push(Solution {
            path: path.clone(),
            expected: Expectation::Overall(vec![Verdict::Ac]),
        });
    }
    if solutions.is_empty() {
        return Err(Diagnostic::new(format!("{} has no solutions to measure its tests with", problem.name))
            .help("list some in problem.yaml: `solutions: {solutions/right.cpp: AC, solutions/greedy.cpp: WA}`"));
    }
    let names: Vec<_> = solutions
        .iter()
        .map(|solution| problem.relative(&solution.path))
        .collect();
    let matches = |name: &str, part: &str| name.contains(part) || Path::new(part).ends_with(name);
    if let Some(part) = only
        .iter()
        .find(|part| !names.iter().any(|name| matches(name, part)))
    {
        return Err(
            Diagnostic::new(format!("{} has no solution `{part}`", problem.name))
                .suggest(part, &names),
        );
    }
    solutions.retain(|solution| {
        only.is_empty()
            || only
                .iter()
                .any(|part| matches(&problem.relative(&solution.path), part))
    });
    Ok(solutions)
}

/// An accepted solution.
struct Original {
    source: Source,
    /// It passes every test. `None` if the time ran out before that was known.
    program: Option<Program>,
}

struct Ungraded {
    suspect: usize,
    original: usize,
    mutation: Mutation,
    /// A slow mutant's grading is broken off when it is the survivors' turn, and taken up again after.
    passed: Mutex<HashSet<usize>>,
}

enum Graded {
    OutOfTime,
    NotCompiled,
    Stopped,
    Passed(Program),
}

#[derive(Default)]
pub(super) struct Cast {
    /// `None` in place of a mutant that does not compile.
    suspects: Vec<Option<Suspect>>,
    originals: Vec<Original>,
    ungraded: Vec<Ungraded>,
    pub survivors: Vec<Survivor>,
}

impl Cast {
    pub fn add_wrong(
        &mut self,
        gauntlet: &Gauntlet<'_>,
        solutions: &[Solution],
    ) -> Result<(), Failure> {
        let Grader {
            context, problem, ..
        } = *gauntlet.grader;
        let wrong: Vec<_> = solutions
            .iter()
            .filter(|solution| !failures(problem, solution).is_empty())
            .collect();
        context.progress.send(Event::Stage {
            label: "Grading wrong solutions",
            total: wrong.len() as u64,
        });
        let graded = parallel::try_map(&wrong, context.jobs, |solution| {
            let mut graded = Vec::new();
            let is_late = gauntlet.is_late();
            let program = if is_late {
                None
            } else {
                build(gauntlet.grader, solution)?
            };
            for (group, verdicts) in failures(problem, solution)
                .into_iter()
                .filter(|_| is_late || program.is_some())
            {
                let showing = program
                    .as_ref()
                    .map(|program| gauntlet.run(program, group))
                    .transpose()?;
                let fate = if matches!(showing, Some(Showing::Failed(_))) {
                    Fate::Stopped
                } else {
                    Fate::Untried
                };
                let passed = program
                    .clone()
                    .filter(|_| matches!(showing, Some(Showing::Passed)));
                graded.push((
                    Suspect {
                        solution: problem.relative(&solution.path),
                        what: What::Wrong { group, verdicts },
                        fate,
                    },
                    passed,
                ));
            }
            context.progress.send(Event::Advance(1));
            Ok::<_, Failure>(graded)
        })?;
        for (suspect, passed) in graded.into_iter().flatten() {
            self.survivors.extend(
                passed.map(|program| Survivor::new(self.suspects.len(), &suspect, program, None)),
            );
            self.suspects.push(Some(suspect));
        }
        Ok(())
    }

    pub fn add_mutants(
        &mut self,
        gauntlet: &Gauntlet<'_>,
        solutions: &[Solution],
        seed: u64,
    ) -> Result<(), Failure> {
        let Grader {
            context, problem, ..
        } = *gauntlet.grader;
        let accepted: Vec<_> = solutions
            .iter()
            .filter(|solution| solution.expected.is_accepted())
            .collect();
        context.progress.send(Event::Stage {
            label: "Grading accepted solutions",
            total: accepted.len() as u64,
        });
        let originals = parallel::try_map(&accepted, context.jobs, |solution| {
            original(gauntlet, solution).inspect(|_| context.progress.send(Event::Advance(1)))
        })?;
        for (solution, (grammar, original)) in accepted
            .iter()
            .zip(originals)
            .filter_map(|(it, made)| Some((it, made?)))
        {
            let main = &original.source.files[&original.source.main];
            for mutation in mutation::mutations(grammar, main) {
                let what = What::Mutant {
                    kind: mutation.kind,
                    diff: mutation.diff(main),
                };
                self.ungraded.push(Ungraded {
                    suspect: self.suspects.len(),
                    original: self.originals.len(),
                    mutation,
                    passed: Mutex::default(),
                });
                self.suspects.push(Some(Suspect {
                    solution: problem.relative(&solution.path),
                    what,
                    fate: Fate::Untried,
                }));
            }
            self.originals.push(original);
        }
        // If the time runs out, those that were graded are then a fair sample.
        let mut rng = Rng::new(seed, &["harden"]);
        self.ungraded.sort_by_cached_key(|_| rng.below(u64::MAX));
        let expected: Vec<_> = self
            .ungraded
            .iter()
            .map(|mutant| &self.originals[mutant.original].source)
            .collect();
        context.runner()?.expect_builds(&expected);
        Ok(())
    }

    pub fn has_ungraded(&self) -> bool {
        !self.ungraded.is_empty()
    }

    pub fn grade_mutants(
        &mut self,
        gauntlet: &Gauntlet<'_>,
        deadline: Instant,
    ) -> Result<(), Failure> {
        let context = gauntlet.grader.context;
        context.progress.send(Event::Stage {
            label: "Grading mutants",
            total: self.ungraded.len() as u64,
        });
        let results = parallel::try_map(&self.ungraded, context.jobs, |mutant| {
            if Instant::now() < deadline {
                self.grade(gauntlet, mutant, deadline)
            } else {
                Ok(Graded::OutOfTime)
            }
        })?;
        for (mutant, result) in std::mem::take(&mut self.ungraded).into_iter().zip(results) {
            match (result, &mut self.suspects[mutant.suspect]) {
                (Graded::OutOfTime, _) => self.ungraded.push(mutant),
                (Graded::Stopped, Some(suspect)) => suspect.fate = Fate::Stopped,
                (Graded::Passed(program), Some(suspect)) => {
                    let original = self.originals[mutant.original].program.clone();
                    self.survivors
                        .push(Survivor::new(mutant.suspect, suspect, program, original));
                }
                (_, suspect) => *suspect = None,
            }
        }
        Ok(())
    }

    fn grade(
        &self,
        gauntlet: &Gauntlet<'_>,
        mutant: &Ungraded,
        until: Instant,
    ) -> Result<Graded, Error> {
        let mut source = self.originals[mutant.original].source.clone();
        let text = mutant.mutation.apply(&source.files[&source.main]);
        source.files.insert(source.main.clone(), text);
        let passed = &mut mutant.passed.lock().unwrap_or_else(PoisonError::into_inner);
        let graded = match gauntlet.grader.build(&source) {
            Ok(program) => match gauntlet.resume(&program, None, passed, until) {
                Ok(Showing::Passed) => Graded::Passed(program),
                Ok(Showing::OutOfTime) => Graded::OutOfTime,
                Ok(Showing::Failed(_)) => Graded::Stopped,
                Err(error) => {
                    let line = mutant
                        .mutation
                        .diff(&self.originals[mutant.original].source.files[&source.main])
                        .line;
                    return Err(Error::new(format!(
                        "a mutant of line {line} of {} could not be judged: {error}",
                        source.main
                    )));
                }
            },
            Err(Refusal::Compile(_)) => Graded::NotCompiled,
            Err(Refusal::NoToolchain(why) | Refusal::Judge(why)) => return Err(Error::new(why)),
        };
        gauntlet.grader.context.progress.send(Event::Advance(1));
        Ok(graded)
    }

    /// Every suspect with its fate, and how many mutants did not compile.
    pub fn conclude(mut self) -> (Vec<Suspect>, usize) {
        for survivor in &self.survivors {
            self.suspects[survivor.suspect]
                .iter_mut()
                .for_each(|suspect| suspect.fate = survivor.fate());
        }
        let not_compiled = self
            .suspects
            .iter()
            .filter(|suspect| suspect.is_none())
            .count();
        (self.suspects.into_iter().flatten().collect(), not_compiled)
    }
}

/// Where `solution` is declared to fail on a test, and how.
fn failures(problem: &Problem, solution: &Solution) -> Vec<(Option<usize>, Vec<Verdict>)> {
    let mut declared = match &solution.expected {
        Expectation::Overall(verdicts) => vec![(None, verdicts.clone())],
        per_group => {
            let groups = problem
                .groups
                .iter()
                .enumerate()
                .filter(|(_, group)| !group.is_samples());
            groups
                .filter_map(|(place, group)| {
                    Some((Some(place), per_group.of_group(&group.name)?.to_vec()))
                })
                .collect()
        }
    };
    declared.retain(|(_, verdicts)| {
        !verdicts.contains(&Verdict::Ac) && !verdicts.contains(&Verdict::Ce)
    });
    declared
}

fn leave_out<T>(grader: &Grader<'_>, solution: &Solution, why: &str) -> Result<Option<T>, Failure> {
    let warning = format!(
        "{} is left out: {why}",
        grader.problem.relative(&solution.path)
    );
    grader.context.progress.send(Event::Warning(&warning));
    Ok(None)
}

/// `None`, after a warning, if this machine lacks its language.
pub(super) fn build(grader: &Grader<'_>, solution: &Solution) -> Result<Option<Program>, Failure> {
    match grader.build(&grader.context.setter_source(&solution.path)?) {
        Ok(program) => Ok(Some(program)),
        Err(Refusal::NoToolchain(cure)) => leave_out(grader, solution, &cure),
        Err(refusal) => Err(stress::refused(
            &grader.problem.relative(&solution.path),
            refusal,
        )),
    }
}

fn original(
    gauntlet: &Gauntlet<'_>,
    solution: &Solution,
) -> Result<Option<(Grammar, Original)>, Failure> {
    let grader = gauntlet.grader;
    let mut source = grader.context.setter_source(&solution.path)?;
    let Some(grammar) = source
        .main
        .rsplit_once('.')
        .and_then(|(_, extension)| Grammar::of_extension(extension))
    else {
        return leave_out(grader, solution, "only C, C++, Rust and Python are mutated");
    };
    let main = text::normalise(&source.files[&source.main]).into_owned();
    if main.len() > LARGEST_MUTATED {
        return leave_out(
            grader,
            solution,
            &format!(
                "only sources up to {} are mutated",
                units::show_size(LARGEST_MUTATED as u64)
            ),
        );
    }
    source.files.insert(source.main.clone(), main);
    let mut original = Original {
        source,
        program: None,
    };
    if !gauntlet.is_late() {
        let Some(program) = build(grader, solution)? else {
            return Ok(None);
        };
        match gauntlet.run(&program, None)? {
            Showing::Failed(test) => {
                let why = format!(
                    "it is declared AC, but gets {} on {}; see `judge validate`",
                    test.verdict, test.name
                );
                return leave_out(grader, solution, &why);
            }
            Showing::Passed => original.program = Some(program),
            Showing::OutOfTime => {}
        }
    }
    Ok(Some((grammar, original)))
}
