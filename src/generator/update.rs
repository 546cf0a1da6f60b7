//! Fills the next data folder: first every input, then every answer. What is up to date is reused.

use std::collections::HashSet;

use super::answers::Answerer;
use super::existing::{ExistingData, GroupedEntry};
use super::inputs;
use super::plan::{self, Step};
use super::tools::Tools;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::parallel;
use crate::base::progress::Event;
use crate::problem::MOST_TESTS;
use crate::testdata::{self, ManifestEntry, Staging};

pub(super) struct Update<'a> {
    pub tools: &'a Tools<'a>,
    pub existing: &'a ExistingData<'a>,
    pub staging: &'a Staging<'a>,
}

pub(super) struct UpdatedTests {
    pub entries: Vec<GroupedEntry>,
    /// The number of tests whose input or answer was made anew.
    pub made: usize,
}

/// An input in the staging folder that still needs its answer.
struct StagedInput<'a> {
    step: &'a Step<'a>,
    name: String,
    hash: String,
    is_new: bool,
    /// The hash of its answer, if the step has staged that too.
    answer: Option<String>,
}

struct StagedAnswer {
    hash: String,
    is_new: bool,
}

impl Update<'_> {
    pub fn run(&self, steps: &[Step<'_>]) -> Result<UpdatedTests, Failure> {
        let inputs = self.stage_inputs(steps)?;
        self.tools.report_rejections();
        check_count_and_names(&inputs)?;
        let answers = self.stage_answers(&inputs)?;

        let mut entries = Vec::new();
        let mut made = 0;
        for (input, answer) in inputs.into_iter().zip(answers) {
            if input.is_new || answer.is_new {
                made += 1;
            }
            entries.push(GroupedEntry {
                group: input.step.group,
                entry: ManifestEntry {
                    name: input.name,
                    input: input.hash,
                    answer: answer.hash,
                    input_key: input.step.keys.input.clone(),
                    answer_key: input.step.keys.answer.clone(),
                },
            });
        }
        Ok(UpdatedTests { entries, made })
    }

    fn stage_inputs<'s>(&self, steps: &'s [Step<'s>]) -> Result<Vec<StagedInput<'s>>, Failure> {
        let context = self.tools.context;
        self.begin_progress("inputs", steps.len());
        let steps: Vec<&Step<'_>> = steps.iter().collect();
        let inputs = parallel::try_map(&steps, context.jobs, |step| {
            let staged = self.stage_step(step)?;
            context.progress.send(Event::Advance(1));
            Ok::<_, Failure>(staged)
        })?;
        Ok(inputs.into_iter().flatten().collect())
    }

    fn stage_step<'s>(&self, step: &'s Step<'s>) -> Result<Vec<StagedInput<'s>>, Failure> {
        match self.existing.inputs_of(step) {
            Ok(entries) => {
                log::debug!("reusing the input of {} and its validation", step.name);
                self.keep_inputs(step, entries)
            }
            Err(miss) => {
                log::debug!("making and validating the input of {}: {miss}", step.name);
                self.make_inputs(step)
                    .map_err(|failure| step.locate(failure))
            }
        }
    }

    fn keep_inputs<'s>(
        &self,
        step: &'s Step<'s>,
        entries: &[&ManifestEntry],
    ) -> Result<Vec<StagedInput<'s>>, Failure> {
        let mut staged = Vec::new();
        for entry in entries {
            self.staging.keep(&entry.input_file())?;
            staged.push(StagedInput {
                step,
                name: entry.name.clone(),
                hash: entry.input.clone(),
                is_new: false,
                answer: None,
            });
        }
        Ok(staged)
    }

    fn make_inputs<'s>(&self, step: &'s Step<'s>) -> Result<Vec<StagedInput<'s>>, Failure> {
        let mut staged = Vec::new();
        inputs::make(self.tools, step, &mut |name, bytes, answer| {
            self.staging.write(&format!("{name}.in"), bytes)?;
            if let Some(answer) = answer {
                self.staging.write(&format!("{name}.ans"), answer)?;
            }
            staged.push(StagedInput {
                step,
                name: name.to_owned(),
                hash: testdata::hash(bytes),
                is_new: true,
                answer: answer.map(testdata::hash),
            });
            Ok(())
        })?;
        Ok(staged)
    }

    fn stage_answers(&self, inputs: &[StagedInput<'_>]) -> Result<Vec<StagedAnswer>, Failure> {
        let context = self.tools.context;
        self.begin_progress("answers", inputs.len());
        let answerer = Answerer::new(self.tools);
        parallel::try_map(inputs, context.jobs, |input| {
            let answer = self.stage_answer(&answerer, input)?;
            context.progress.send(Event::Advance(1));
            Ok(answer)
        })
    }

    fn stage_answer(
        &self,
        answerer: &Answerer<'_>,
        input: &StagedInput<'_>,
    ) -> Result<StagedAnswer, Failure> {
        if let Some(hash) = &input.answer {
            return Ok(StagedAnswer {
                hash: hash.clone(),
                is_new: true,
            });
        }
        let name = &input.name;
        let file = format!("{name}.ans");
        match self.existing.answer_of(input.step, name, &input.hash) {
            Ok(hash) => {
                log::debug!("reusing the answer of {name}");
                self.staging.keep(&file)?;
                Ok(StagedAnswer {
                    hash: hash.to_owned(),
                    is_new: false,
                })
            }
            Err(miss) => {
                log::debug!("making the answer of {name}: {miss}");
                let input_path = self.staging.path_of(&format!("{name}.in"));
                let answer = answerer
                    .answer(input.step, name, &input_path)
                    .map_err(|failure| input.step.locate(failure))?;
                self.staging.write(&file, &answer)?;
                Ok(StagedAnswer {
                    hash: testdata::hash(&answer),
                    is_new: true,
                })
            }
        }
    }

    fn begin_progress(&self, what: &str, total: usize) {
        self.tools.context.progress.send(Event::Stage {
            label: &format!("{}: {what}", self.tools.problem.name),
            total: total as u64,
        });
    }
}

/// How many tests some recipes make, and their names, are known only once they have run.
fn check_count_and_names(inputs: &[StagedInput<'_>]) -> Result<(), Diagnostic> {
    if let Some(extra) = inputs.get(MOST_TESTS) {
        let too_many = Diagnostic::new(format!(
            "the problem has more than {MOST_TESTS} tests, which is the limit"
        ));
        return Err(extra.step.recipe.locate(too_many));
    }
    let mut names = HashSet::new();
    for input in inputs {
        if !names.insert(input.name.to_lowercase()) {
            return Err(plan::duplicate_name(input.step.recipe, &input.name));
        }
    }
    Ok(())
}
