//! Runs a solution against an interactor, and decides whose fault the ending was.

use super::checking::{Decision, Feedback, Hearing};
use super::{Case, Grader, TestResult, running};
use crate::base::error::Error;
use crate::base::verdict::Verdict;
use crate::checker::Outcome;
use crate::problem::{CheckerProgram, Compare};
use crate::program::Program;
use crate::sandbox::{Conversation, Data, Limit, Run};

impl Grader<'_> {
    /// The solution's figures go into `peak`.
    pub(super) fn interact(
        &self,
        program: &Program,
        interactor: &CheckerProgram,
        case: Case<'_>,
        feedback: Feedback<'_>,
        peak: &mut TestResult,
    ) -> Result<Decision, Error> {
        let (allowed, limits) = self.limits(program, case.group);
        let mut roomy = self
            .context
            .setter_limits(self.context.config.limits.checker_time + allowed.time);
        // When each waits for the other, the solution must be the one that runs out of time.
        roomy.wall += limits.wall;
        let hearing = Hearing::new(
            "interactor",
            interactor,
            interactor.protocol.interactor_call(),
            case,
            feedback,
            roomy,
        );
        let (built, runner) = (self.program_of(interactor)?, self.context.runner()?);
        let run = Run {
            args: &[],
            stdin: Data::Bytes(b""),
            files: &[],
            collect: &[],
            limits,
        };
        let talk = || runner.converse((program, &run), (built, &hearing.run()));
        let Conversation {
            solution,
            interactor,
            solution_ended_first,
        } = self.repeat_if_doubtful(allowed.time, talk, |conversation| &conversation.solution)?;
        peak.measure(&solution);

        let ruling = hearing.ruling(&interactor);
        // Whichever side ends first takes the other's input away, so what the other does next means nothing.
        let interactor_ended_it = !solution_ended_first
            && !ruling
                .as_ref()
                .is_ok_and(|ruling| ruling.outcome != Outcome::Wrong);
        if let Some(mut failure) =
            running::failure(&solution, allowed).filter(|_| !interactor_ended_it)
        {
            if failure.verdict == Verdict::Tle
                && solution.limit == Some(Limit::Wall)
                && solution_ended_first
            {
                failure.message += "; flush the output after each query";
            }
            return Ok(failure.into());
        }
        let mut ruling = ruling?;
        if ruling.outcome == Outcome::Accepted
            && matches!(self.problem.compare_of(case.group), Compare::Program(_))
        {
            return self.check(
                case,
                Data::Bytes(&ruling.interactor_output.take().unwrap_or_default()),
                &[],
            );
        }
        self.decide(&hearing, ruling, interactor, case.group)
    }
}
