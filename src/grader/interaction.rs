//! Runs a solution against an interactor, and decides which of the two caused a failure.

use super::case::{CaseJudge, TestCase};
use super::checking::{CheckerRun, Feedback, PassResult};
use super::hints;
use super::running::{self, PeakUsage};
use crate::base::error::Error;
use crate::checker::CheckerVerdict;
use crate::problem::{CheckerProgram, Compare};
use crate::program::Program;
use crate::sandbox::{Data, InteractiveFacts, Limit, Run};

impl CaseJudge<'_> {
    /// Runs one pass, and adds the solution's time and memory to `usage`.
    pub(super) fn interact(
        &self,
        program: &Program,
        interactor: &CheckerProgram,
        case: TestCase<'_>,
        feedback: Feedback<'_>,
        usage: &mut PeakUsage,
    ) -> Result<PassResult, Error> {
        let (allowed, limits) = self.limits(program, case.group);
        let mut interactor_limits = self.checker_limits(interactor, allowed.time);
        // When each waits for the other, the solution must be the one that runs out of time.
        interactor_limits.wall += limits.wall;
        let call = interactor.protocol.interactor_call();
        let call = interactor
            .protocol
            .in_passes(call, self.problem.task.passes());
        let interactor_run = CheckerRun::new(
            "interactor",
            self.share_rules(interactor, case),
            call,
            case,
            feedback,
            interactor_limits,
        );
        let built = self.program_of(interactor)?;
        let runner = self.context.runner()?;
        let solution_run = Run {
            args: &[],
            stdin: Data::Bytes(b""),
            files: &[],
            collect: &[],
            limits,
        };
        let InteractiveFacts {
            solution,
            interactor,
            solution_ended_first,
            interactor_slept,
        } = self.repeat_if_doubtful(
            allowed.time,
            || runner.run_interactive((program, &solution_run), (built, &interactor_run.run())),
            |facts| &facts.solution,
        )?;
        if interactor_slept {
            return Err(Error::new(
                "the interactor was sleeping while the solution waited for it",
            ));
        }
        usage.add(&solution);

        let checked = interactor_run.interpret(&interactor);
        let is_rejected = match &checked {
            Ok(checked) => checked.verdict == CheckerVerdict::Wrong,
            Err(_) => true,
        };
        // The side that ends first closes the other's input, so the other's failure is no evidence.
        let interactor_ended_it = is_rejected && !solution_ended_first;
        if !interactor_ended_it && let Some(mut failure) = running::failure(&solution, allowed) {
            runner.check_crash(program, &solution, limits.memory)?;
            if solution.limit == Some(Limit::Wall) && solution_ended_first {
                failure.reason += "; flush the output after each query";
            }
            hints::explain_run(&mut failure, program, &solution, allowed.memory);
            return Ok(failure.into());
        }
        let checked = checked?;
        let has_checker = matches!(self.problem.compare_of(case.group), Compare::Program(_));
        let is_last_pass = checked.next_pass.is_none();
        let mut pass = if has_checker && is_last_pass && checked.verdict == CheckerVerdict::Accepted
        {
            let output = checked.interactor_output.unwrap_or_default();
            self.check(case, Data::Bytes(&output), &[])?
        } else {
            interactor_run.result(checked, interactor)?
        };
        hints::explain_run(&mut pass.result, program, &solution, allowed.memory);
        Ok(pass)
    }
}
