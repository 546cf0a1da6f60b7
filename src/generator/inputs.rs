//! Runs one step of a recipe, and validates what it gives.

use super::Tools;
use super::plan::Step;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::rng::Rng;
use crate::base::text;
use crate::context::LARGEST_TEST;
use crate::input::{Format, Input, Reading, Scale};
use crate::problem::RecipeKind;

/// How many inputs are tried for one with the answer that `where` asks for.
const TRIES: u64 = 1000;

/// A seed that fits the `int` of any language.
pub(crate) fn program_seed(rng: &mut Rng) -> u64 {
    1 + rng.below((1 << 31) - 1)
}

/// Gives each of the step's tests to `keep`, as its name and its input.
pub(super) fn make(
    tools: &Tools<'_>,
    step: &Step<'_>,
    keep: &mut dyn FnMut(String, Vec<u8>) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let (group, name, mut rng) = (Some(step.group), &step.name, step.rng());
    let own_format = step.recipe.format.as_ref();
    let format = || {
        own_format
            .or(tools.format(group))
            .ok_or_else(|| Diagnostic::new("the input is not described"))
    };
    // Reading back what was just written costs little, and keeps a fault in sampling from reaching the data.
    let written = |format: &Format, input: &Input, name: &str| {
        let bytes = format.write(input);
        tools.admit(group, &bytes, name).map(|()| bytes)
    };
    let narrowed = |bytes: Vec<u8>, name: &str| {
        own_format
            .map(|format| format.read(&bytes, name, Reading::Strict))
            .transpose()?;
        Ok::<_, Failure>(bytes)
    };
    let mut offer = |name: String, bytes: Vec<u8>| -> Result<bool, Failure> {
        let wanted = match &step.recipe.answer {
            Some(wanted) => tools
                .answer(&bytes, &name)?
                .is_some_and(|answer| is_wanted(wanted, &answer)),
            None => true,
        };
        if wanted {
            keep(name, bytes)?;
        }
        Ok(wanted)
    };
    let mut found = false;
    match &step.recipe.kind {
        RecipeKind::Edge => {
            for (label, input) in format()?.edges(&mut rng)? {
                let name = format!("{name}-{label}");
                found |= offer(name.clone(), written(format()?, &input, &name)?)?;
            }
        }
        RecipeKind::Exhaustive => {
            for (index, input) in format()?.exhaustive()?.iter().enumerate() {
                let name = format!("{name}-{}", index + 1);
                found |= offer(name.clone(), written(format()?, input, &name)?)?;
            }
        }
        RecipeKind::Random(_) => {
            for attempt in 0..TRIES {
                let input =
                    format()?.sample(&mut rng, Scale::Mixed(step.repetition as u64 + attempt))?;
                if offer(name.clone(), written(format()?, &input, name)?)? {
                    return Ok(());
                }
            }
        }
        RecipeKind::Program { program, args, .. } => {
            let shown = format!("{name} (from {})", tools.problem.relative(program));
            for _ in 0..if args.iter().any(|arg| arg.contains("{seed}")) {
                TRIES
            } else {
                1
            } {
                let bytes = tools.run_generator(program, args, program_seed(&mut rng))?;
                tools.admit(group, &bytes, &shown)?;
                if offer(name.clone(), narrowed(bytes, &shown)?)? {
                    return Ok(());
                }
            }
        }
        RecipeKind::Input { input, .. } => {
            let bytes = tools
                .admit_typed(group, input.as_bytes(), name)
                .map_err(|failure| in_yaml(failure, name))?;
            found = offer(name.clone(), narrowed(bytes, name)?)?;
        }
        RecipeKind::Files(tests) => {
            let path = &tests[step.index].input;
            let (mut bytes, shown) = (
                text::read_bytes(path, LARGEST_TEST)?,
                path.display().to_string(),
            );
            if tools.format(group).is_some() {
                bytes = tools.admit_typed(group, &bytes, &shown)?;
            } else {
                if !tools.problem.compare_of(step.group).keeps_bytes() {
                    bytes = text::normalise(&bytes).into_owned();
                }
                tools.run_validators(group, &bytes, &shown)?;
            }
            found = offer(name.clone(), narrowed(bytes, &shown)?)?;
        }
    }
    match &step.recipe.answer {
        Some(wanted) if !found => Err(Diagnostic::new(format!(
            "no input that was tried for {name} has the answer `{wanted}`"
        ))
        .help(format!(
            "up to {TRIES} are tried; narrow `where` to where that answer is common"
        ))
        .into()),
        _ => Ok(()),
    }
}

/// Typed text has no file of its own, so its place goes into the message and the caret goes to the recipe.
fn in_yaml(failure: Failure, name: &str) -> Failure {
    let Failure::Author(mut mistake) = failure else {
        return failure;
    };
    match mistake.location.take() {
        Some(place) => mistake
            .within(format!(
                "the input of {name}, line {}, column {}",
                place.line, place.column
            ))
            .into(),
        None => mistake.into(),
    }
}

/// `wanted` is the answer's text, or a range with either end open.
fn is_wanted(wanted: &str, answer: &[u8]) -> bool {
    let answer = String::from_utf8_lossy(answer);
    let end = |text: &str, open: f64| {
        if text.trim().is_empty() {
            Some(open)
        } else {
            text.trim().parse().ok()
        }
    };
    let range = wanted
        .split_once("..")
        .and_then(|(low, high)| Some(end(low, f64::MIN)?..=end(high, f64::MAX)?));
    let in_range = range
        .zip(answer.trim().parse::<f64>().ok())
        .is_some_and(|(range, value)| range.contains(&value));
    in_range || wanted.split_whitespace().eq(answer.split_whitespace())
}

#[cfg(test)]
mod tests {
    use super::is_wanted;

    #[test]
    fn an_answer_is_picked_by_text_or_range() {
        assert!(
            is_wanted("-1", b"-1\n")
                && is_wanted("YES 2", b"YES\n2\n")
                && is_wanted("..#", b"..#\n")
        );
        assert!(
            is_wanted("3..5", b"5\n") && is_wanted("..-1", b"-7\n") && is_wanted("10..", b"11\n")
        );
        assert!(
            !is_wanted("1", b"-1\n") && !is_wanted("3..5", b"6\n") && !is_wanted("3..", b"NO\n")
        );
    }
}
