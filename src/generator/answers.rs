//! A test's answer: the reference's, checked against any that the setter gave.

use std::path::Path;
use std::sync::OnceLock;

use super::Tools;
use super::plan::Step;
use super::tools::with_line_end;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::{printable, text};
use crate::context::LARGEST_TEST;
use crate::grader::{CaseJudge, TestCase};
use crate::problem::RecipeKind;
use crate::sandbox::Data;

pub(super) struct Answerer<'a> {
    tools: &'a Tools<'a>,
    judge: OnceLock<CaseJudge<'a>>,
}

impl<'a> Answerer<'a> {
    pub fn new(tools: &'a Tools<'a>) -> Self {
        Self {
            tools,
            judge: OnceLock::new(),
        }
    }

    pub fn answer(&self, step: &Step<'_>, name: &str, input: &Path) -> Result<Vec<u8>, Failure> {
        let Tools {
            context, problem, ..
        } = *self.tools;
        let given = self.given(step)?;
        let input = if problem.answer.is_some() {
            text::read_bytes(input, LARGEST_TEST)?
        } else {
            Vec::new()
        };
        let Some(reference) = self.tools.answer(&input, name)? else {
            return Ok(given.unwrap_or_default());
        };
        // In an interactive task a sample's answer only illustrates the talk.
        let is_one_output = !problem.task.is_interactive() && problem.task.passes() == 1;
        if let Some(given) = given.filter(|given| is_one_output && *given != reference) {
            let judge = self.judge.get_or_init(|| CaseJudge::new(context, problem));
            // The tests are not counted yet. Only a score of zero matters here, so the points of the
            // whole group can stand for the worth of one test.
            let case = TestCase {
                group: step.group,
                worth: &self.tools.problem.groups[step.group].points,
                input: Data::Bytes(&input),
                answer: Data::Bytes(&reference),
            };
            let result = judge.judge_output(case, Data::Bytes(&given))?;
            if result.share.is_zero() {
                let (given, reference) = (
                    printable::head(given.trim_ascii(), 40),
                    printable::head(reference.trim_ascii(), 40),
                );
                return Err(Diagnostic::new(format!(
                    "the answer given for {name} disagrees with the reference: {}",
                    result.message()
                ))
                .help(format!(
                    "{given:?} is given and the reference says {reference:?}; one of them is wrong"
                ))
                .into());
            }
        }
        Ok(reference)
    }

    fn given(&self, step: &Step<'_>) -> Result<Option<Vec<u8>>, Diagnostic> {
        match &step.recipe.kind {
            RecipeKind::Input { answer, .. } => Ok(answer
                .clone()
                .map(|answer| with_line_end(answer.into_bytes()))),
            RecipeKind::Files(tests) => {
                let saved = tests[step.index]
                    .answer
                    .as_deref()
                    .map(|path| text::read_bytes(path, LARGEST_TEST))
                    .transpose()?;
                let verbatim = self.tools.problem.compare_of(step.group).keeps_bytes();
                Ok(saved.map(|saved| {
                    if verbatim {
                        saved
                    } else {
                        text::normalise(&saved).into_owned()
                    }
                }))
            }
            _ => Ok(None),
        }
    }
}
