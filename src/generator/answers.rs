//! Makes a test's answer with the reference, and checks any answer that the setter gave against it.

use std::path::Path;
use std::sync::OnceLock;

use super::plan::Step;
use super::tools::Tools;
use super::validation::with_line_end;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::{printable, text};
use crate::context::LARGEST_TEST;
use crate::grader::{CaseJudge, TestCase};
use crate::problem::RecipeKind;
use crate::sandbox::Data;

pub(super) struct Answerer<'a> {
    tools: &'a Tools<'a>,
    /// It builds the checkers, so it is made only when an answer must be checked.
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
        let problem = self.tools.problem;
        let given = self.given_answer(step)?;
        let input = if problem.answer.is_some() {
            text::read_bytes(input, LARGEST_TEST)?
        } else {
            Vec::new()
        };
        let Some(reference) = self.tools.answer(&input, name)? else {
            return Ok(given.unwrap_or_default());
        };
        // In an interactive or multi-pass task, a sample's answer is only an illustration.
        let has_one_output = !problem.task.is_interactive() && problem.task.passes() == 1;
        if let Some(given) = given
            && has_one_output
            && given != reference
        {
            self.check_given_answer(step, name, &input, &given, &reference)?;
        }
        Ok(reference)
    }

    fn check_given_answer(
        &self,
        step: &Step<'_>,
        name: &str,
        input: &[u8],
        given: &[u8],
        reference: &[u8],
    ) -> Result<(), Failure> {
        let problem = self.tools.problem;
        let judge = self
            .judge
            .get_or_init(|| CaseJudge::new(self.tools.context, problem));
        // The tests are not counted yet. Only a score of zero matters here, so the points of the
        // whole group can stand for the worth of one test.
        let case = TestCase {
            group: step.group,
            worth: &problem.groups[step.group].points,
            input: Data::Bytes(input),
            answer: Data::Bytes(reference),
        };
        let result = judge.judge_output(case, Data::Bytes(given))?;
        if !result.verdict.is_failure() || !result.share.is_zero() {
            return Ok(());
        }
        let given = printable::head(given.trim_ascii(), 40);
        let reference = printable::head(reference.trim_ascii(), 40);
        let message = format!(
            "the answer given for {name} disagrees with the reference: {}",
            result.message()
        );
        let help = format!(
            "{given:?} is given and the reference says {reference:?}; one of them is wrong"
        );
        Err(Diagnostic::new(message).help(help).into())
    }

    fn given_answer(&self, step: &Step<'_>) -> Result<Option<Vec<u8>>, Diagnostic> {
        match &step.recipe.kind {
            RecipeKind::Input {
                answer: Some(answer),
                ..
            } => Ok(Some(with_line_end(answer.clone().into_bytes()))),
            RecipeKind::Files(tests) => {
                let Some(path) = &tests[step.index].answer else {
                    return Ok(None);
                };
                let mut bytes = text::read_bytes(path, LARGEST_TEST)?;
                if !self.tools.problem.compare_of(step.group).keeps_bytes() {
                    bytes = text::normalise(&bytes).into_owned();
                }
                Ok(Some(bytes))
            }
            _ => Ok(None),
        }
    }
}
