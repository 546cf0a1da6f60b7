//! Runs one step of a recipe, and validates the inputs that it gives.

use std::collections::HashSet;
use std::path::Path;

use super::plan::Step;
use super::tools::Tools;
use super::tricky;

use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::rng::Rng;
use crate::base::text;
use crate::context::LARGEST_TEST;
use crate::input::{Format, Input, Reading, Scale};
use crate::problem::RecipeKind;

/// The most inputs that are tried to find one with the answer that `where` asks for.
const TRIES: u64 = 1000;
/// The most inputs for one random test that a validator or a repair may turn down.
const MOST_REJECTED: u64 = 100;
/// A random test keeps its size for this many rejections, or else all tests would end up small.
const REJECTED_PER_SIZE: u64 = 4;
/// How often the edge cases are drawn, if some are turned down.
const EDGE_ROUNDS: usize = 3;

/// Receives a test's name, its input, and the reference's answer if that is known already.
type SaveTest<'a> = dyn FnMut(&str, &[u8], Option<&[u8]>) -> Result<(), Failure> + 'a;

struct InputMaker<'a> {
    tools: &'a Tools<'a>,
    step: &'a Step<'a>,
    rng: Rng,
    save: &'a mut SaveTest<'a>,
    has_saved: bool,
    /// The inputs that were turned down, and those that a repair has made.
    rejected: HashSet<blake3::Hash>,
    repaired: HashSet<blake3::Hash>,
    last_rejection: Option<Diagnostic>,
}

/// Draws a seed that fits the `int` of any language.
pub(crate) fn program_seed(rng: &mut Rng) -> u64 {
    1 + rng.below((1 << 31) - 1)
}

/// Gives each of the step's tests to `save`.
pub(super) fn make(
    tools: &Tools<'_>,
    step: &Step<'_>,
    save: &mut SaveTest<'_>,
) -> Result<(), Failure> {
    let mut maker = InputMaker {
        tools,
        step,
        rng: step.rng(),
        save,
        has_saved: false,
        rejected: HashSet::new(),
        repaired: HashSet::new(),
        last_rejection: None,
    };
    match &step.recipe.kind {
        RecipeKind::Edge => maker.edge_cases()?,
        RecipeKind::Exhaustive => maker.exhaustive()?,
        RecipeKind::Random(_) => maker.random()?,
        RecipeKind::Tricky(budget) => maker.tricky(*budget)?,
        RecipeKind::Program { program, args, .. } => maker.run_program(program, args)?,
        RecipeKind::Input { input, .. } => maker.typed_input(input)?,
        RecipeKind::Files(tests) => maker.stored_file(&tests[step.index].input)?,
    }
    if maker.has_saved {
        return Ok(());
    }
    Err(nothing_made(tools, step, maker.last_rejection).into())
}

fn nothing_made(tools: &Tools<'_>, step: &Step<'_>, rejection: Option<Diagnostic>) -> Diagnostic {
    let name = &step.name;
    let range = tools.problem.groups[step.group].answer_range.as_ref();
    let wanted = step
        .recipe
        .answer
        .as_ref()
        .or(range.map(|range| &range.text));
    if let Some(wanted) = wanted
        && rejection.is_none()
    {
        let message = format!("no input that was tried for {name} has the answer `{wanted}`");
        let help = format!(
            "up to {TRIES} are tried; use `where` to choose inputs for which that answer is common"
        );
        return Diagnostic::new(message).help(help);
    }
    let reason =
        rejection.unwrap_or_else(|| Diagnostic::new("a validator or the repair turned each down"));
    reason
        .within(format!("no valid input was drawn for {name}"))
        .help(
            "describe more of the rules, \
             or add `repair: FILE` to turn a drawn input into a valid one",
        )
}

impl<'a> InputMaker<'a> {
    fn edge_cases(&mut self) -> Result<(), Failure> {
        let mut rejected = Vec::new();
        for round in 0..EDGE_ROUNDS {
            let missing = std::mem::take(&mut rejected);
            let mut cases = self.format()?.edges(&mut self.rng)?;
            if round > 0 {
                cases.retain(|(label, _)| missing.contains(label));
                rejected = missing;
            }
            for (label, input) in cases {
                rejected.retain(|other| *other != label);
                if !self.save_generated(&format!("{}-{label}", self.step.name), &input)? {
                    rejected.push(label);
                }
            }
            if rejected.is_empty() {
                break;
            }
        }
        for label in rejected {
            let name = format!("{}-{label}", self.step.name);
            self.tools.rejections.add_dropped_case(name);
        }
        Ok(())
    }

    fn exhaustive(&mut self) -> Result<(), Failure> {
        for (index, input) in self.format()?.exhaustive()?.iter().enumerate() {
            let name = format!("{}-{}", self.step.name, index + 1);
            if !self.save_generated(&name, input)? {
                self.tools.rejections.add_dropped_case(name);
            }
        }
        Ok(())
    }

    fn random(&mut self) -> Result<(), Failure> {
        let step = self.step;
        let mut unwanted = 0;
        let mut rejected = 0;
        while !self.has_saved && unwanted < TRIES && rejected < MOST_REJECTED {
            let turn = step.repetition as u64 + unwanted + rejected / REJECTED_PER_SIZE;
            let input = self.format()?.sample(&mut self.rng, Scale::Mixed(turn))?;
            if self.save_generated(&step.name, &input)? {
                unwanted += 1;
            } else {
                rejected += 1;
            }
        }
        Ok(())
    }

    fn tricky(&mut self, budget: usize) -> Result<(), Failure> {
        let format = self.format()?;
        tricky::make(self.tools, self.step, format, budget, &mut |name, test| {
            self.has_saved = true;
            (self.save)(name, &test.bytes, test.answer.as_deref())
        })
    }

    fn run_program(&mut self, program: &Path, args: &[String]) -> Result<(), Failure> {
        let step = self.step;
        let shown_name = format!(
            "{} (from {})",
            step.name,
            self.tools.problem.relative(program)
        );
        // Without a seed, the program prints the same input each time.
        let takes_seed = args.iter().any(|arg| arg.contains("{seed}"));
        let tries = if takes_seed { TRIES } else { 1 };
        for _ in 0..tries {
            let seed = program_seed(&mut self.rng);
            let bytes = self.tools.run_generator(program, args, seed)?;
            self.tools.admit(Some(step.group), &bytes, &shown_name)?;
            self.check_recipe_where(&bytes, &shown_name)?;
            self.save_if_wanted(&step.name, &bytes)?;
            if self.has_saved {
                break;
            }
        }
        Ok(())
    }

    fn typed_input(&mut self, input: &str) -> Result<(), Failure> {
        let step = self.step;
        let bytes = self
            .tools
            .admit_typed(Some(step.group), input.as_bytes(), &step.name)
            .map_err(|failure| move_location_into_message(failure, &step.name))?;
        self.check_recipe_where(&bytes, &step.name)?;
        self.tools.admit_answer(step.group, &bytes, &step.name)?;
        self.save_if_wanted(&step.name, &bytes)
    }

    fn stored_file(&mut self, path: &Path) -> Result<(), Failure> {
        let step = self.step;
        let group = Some(step.group);
        let shown_name = path.display().to_string();
        let mut bytes = text::read_bytes(path, LARGEST_TEST)?;
        if self.tools.format(group).is_some() {
            bytes = self.tools.admit_typed(group, &bytes, &shown_name)?;
        } else {
            if !self.tools.problem.compare_of(step.group).keeps_bytes() {
                bytes = text::normalise(&bytes).into_owned();
            }
            self.tools.run_validators(group, &bytes, &shown_name)?;
        }
        self.check_recipe_where(&bytes, &shown_name)?;
        self.tools.admit_answer(step.group, &bytes, &shown_name)?;
        self.save_if_wanted(&step.name, &bytes)
    }

    fn format(&self) -> Result<&'a Format, Diagnostic> {
        self.step
            .format
            .ok_or_else(|| Diagnostic::new("the input is not described"))
    }

    /// Returns false if a validator or the repair turned the input down.
    fn save_generated(&mut self, name: &str, input: &Input) -> Result<bool, Failure> {
        let format = self.format()?;
        let drawn = format.write(input);
        let hash = blake3::hash(&drawn);
        if self.rejected.contains(&hash) {
            return Ok(false);
        }
        let group = self.step.group;
        let bytes = match self.tools.admit_drawn(group, format, drawn, name)? {
            Ok(bytes) => bytes,
            Err(rejection) => {
                self.tools.rejections.add(&rejection);
                self.rejected.insert(hash);
                self.last_rejection = Some(rejection);
                return Ok(false);
            }
        };
        // A repair may make the same input of two different ones.
        let has_repair = self.tools.problem.groups[group].repair.is_some();
        if !has_repair || self.repaired.insert(blake3::hash(&bytes)) {
            self.save_if_wanted(name, &bytes)?;
        }
        Ok(true)
    }

    fn check_recipe_where(&self, bytes: &[u8], shown_name: &str) -> Result<(), Diagnostic> {
        if let Some(format) = &self.step.recipe.format {
            format.read(bytes, shown_name, Reading::Strict)?;
        }
        Ok(())
    }

    /// Saves the test unless a `where` asks for another answer.
    fn save_if_wanted(&mut self, name: &str, bytes: &[u8]) -> Result<(), Failure> {
        if self.tools.chooses_answers(self.step) {
            let answer = self.tools.answer(bytes, name)?;
            if !answer.is_some_and(|answer| self.tools.wants_answer(self.step, &answer)) {
                return Ok(());
            }
        }
        (self.save)(name, bytes, None)?;
        self.has_saved = true;
        Ok(())
    }
}

/// A typed input has no file of its own, so the message gives the line and the column, and the
/// caret is left free to point at the recipe.
fn move_location_into_message(failure: Failure, name: &str) -> Failure {
    let Failure::Author(mut mistake) = failure else {
        return failure;
    };
    if let Some(location) = mistake.location.take() {
        mistake = mistake.within(format!(
            "the input of {name}, line {}, column {}",
            location.line, location.column
        ));
    }
    mistake.into()
}
