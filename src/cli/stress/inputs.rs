//! Chooses where the inputs come from: a generator, the problem's recipes, or its samples.

use std::path::Path;

use super::args::{Args, USAGE};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::text;
use crate::base::units::MIB;
use crate::base::verdict::Verdict;
use crate::cli::Shell;
use crate::cli::style::{self, paint};
use crate::generator;
use crate::grader::Grader;
use crate::infer::{self, Inferred, Sample};
use crate::problem::{Compare, Problem, RecipeKind};
use crate::stress::{self, Report, Undescribed};
use crate::testdata::Test;

const MOST_SAMPLES: usize = 20;
const LARGEST_SAMPLE: u64 = 4 * MIB;

/// Also returns the description, if one was inferred.
pub(super) fn search(
    args: &Args,
    shell: &Shell,
    run: &Undescribed<'_>,
    opened: &Problem,
) -> Result<(Report, Option<Inferred>), Failure> {
    let has_validators = !opened.validators.is_empty()
        || opened
            .groups
            .iter()
            .any(|group| !group.validators.is_empty());
    let can_shrink_as_words = args.from.is_some() && has_validators;
    let is_batch = !opened.task.is_interactive() && !opened.task.is_output_only();
    let has_answers = args.against.is_some()
        || opened.answer.is_some()
        || opened
            .solutions
            .iter()
            .any(|solution| solution.expected.is_accepted());
    if !args.has_problem
        && !has_answers
        && is_batch
        && matches!(run.problem.compare, Compare::Builtin(_))
    {
        return Err(Diagnostic::new("there is no brute force to compare with")
            .help(USAGE)
            .into());
    }
    if let Some(generator) = &args.generator {
        return from_generator(shell, run, generator);
    }
    let uses_groups = args.group.is_some() || args.save;
    let is_checked = has_answers || !matches!(run.problem.compare, Compare::Builtin(_));
    if has_only_files(opened) && is_batch && is_checked && !can_shrink_as_words && !uses_groups {
        let (report, inferred) = from_samples(shell, run, opened)?;
        return Ok((report, Some(inferred)));
    }
    Ok((
        stress::stress(
            run.context,
            opened,
            run.problem,
            run.submission,
            run.options,
        )?,
        None,
    ))
}

/// Whether `problem` has neither a description nor a generator.
fn has_only_files(problem: &Problem) -> bool {
    let mut recipes = problem.groups.iter().flat_map(|group| &group.recipes);
    problem.format.is_none()
        && !recipes.any(|recipe| matches!(recipe.kind, RecipeKind::Program { .. }))
}

/// `files` are inputs with their answers. Only the shortest are read.
pub(in crate::cli) fn read_samples(
    mut files: Vec<(&Path, Option<&Path>)>,
) -> Result<Vec<Sample>, Diagnostic> {
    let size = |path: &Path| path.metadata().map_or(0, |metadata| metadata.len());
    files.retain(|(input, _)| (1..=LARGEST_SAMPLE).contains(&size(input)));
    files.sort_by_cached_key(|(input, _)| size(input));
    let mut samples = Vec::new();
    for (input, answer) in files.into_iter().take(MOST_SAMPLES) {
        let answer = answer.and_then(|answer| text::read(answer, LARGEST_SAMPLE).ok());
        samples.push(Sample {
            name: input.display().to_string(),
            input: text::read_bytes(input, LARGEST_SAMPLE)?,
            answer_lines: answer.map(|answer| answer.lines().count()),
        });
    }
    Ok(samples)
}

fn from_samples(
    shell: &Shell,
    run: &Undescribed<'_>,
    opened: &Problem,
) -> Result<(Report, Inferred), Failure> {
    let tests = generator::ensure(run.context, opened)?.tests;
    let samples = read_samples(
        tests
            .iter()
            .map(|test| (test.input.as_path(), test.answer.as_deref()))
            .collect(),
    )?;
    let inferred = infer::describe(&samples, &run.context.solver).map_err(|mistake| {
        Diagnostic::new(format!(
            "cannot infer what the inputs look like: {}",
            mistake.message
        ))
        .help(
            "give a generator with --gen, or samples such as 1.in, \
             or describe `input` in a problem.yaml",
        )
    })?;
    show(shell, "the samples", &inferred);
    if let Some(brute_force) = run.options.against {
        check_brute_force(shell, run, brute_force, &tests, &samples)?;
    }
    let (report, needs_tiny) = run.with_description(&inferred)?;
    if needs_tiny {
        shell.terminal.warn(
            "the failing input has a size of 1, \
             as no sample does; check that the statement allows it",
        );
    }
    Ok((report, inferred))
}

fn from_generator(
    shell: &Shell,
    run: &Undescribed<'_>,
    generator: &Path,
) -> Result<(Report, Option<Inferred>), Failure> {
    let (report, inferred) = run.with_generator(generator)?;
    if let Some(inferred) = &inferred {
        show(
            shell,
            "the generator's outputs, to make a small input",
            inferred,
        );
    }
    Ok((report, inferred))
}

fn show(shell: &Shell, source: &str, inferred: &Inferred) {
    shell.say(paint(
        style::DIM,
        format_args!("inferred from {source}; the statement may allow less:"),
    ));
    shell.say(style::indent(&inferred.yaml(""), 2));
    for doubt in &inferred.doubts {
        shell.terminal.warn(doubt);
    }
}

/// A wrong brute force would make a right program fail.
fn check_brute_force(
    shell: &Shell,
    run: &Undescribed<'_>,
    path: &Path,
    tests: &[Test],
    samples: &[Sample],
) -> Result<(), Failure> {
    let grader = Grader::new(run.context, run.problem, tests);
    let name = path.display().to_string();
    let source = run.context.setter_source(path)?;
    let program = grader
        .judge
        .build(&source)
        .map_err(|failure| stress::not_built(&name, failure))?;
    for (index, test) in tests.iter().enumerate() {
        let input = test.input.display().to_string();
        if test.answer.is_none() || samples.iter().all(|sample| sample.name != input) {
            continue;
        }
        let result = grader.examine(&program, index)?.result;
        if result.verdict == Verdict::Wa {
            shell.terminal.warn(&format!(
                "{name} gives a wrong answer for {input}, \
                 so its other answers may be wrong too: {}",
                result.reason
            ));
        }
        if result.verdict != Verdict::Ac {
            break;
        }
    }
    Ok(())
}
