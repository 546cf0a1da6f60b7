//! Runs a solution against an interactor, and decides which of the two caused a failure.

use super::case::{CaseJudge, PassLog, TestCase};
use super::checking::{self, CheckerRun, Feedback, PassResult};
use super::hints;
use super::running;
use crate::base::dialogue::{Dialogue, Speaker};
use crate::base::error::{Doing, Error};
use crate::checker::{CheckerVerdict, Comparison};
use crate::problem::{CheckerProgram, Compare};
use crate::program::Program;
use crate::sandbox::{Data, InteractiveFacts, Limit, Run};

impl CaseJudge<'_> {
    /// Says how a typed dialogue of one pass differs from what the interactor does with its input.
    pub fn check_dialogue(
        &self,
        interactor: &CheckerProgram,
        case: TestCase<'_>,
        dialogue: &Dialogue,
    ) -> Result<Option<String>, Error> {
        let rules = self.share_rules(interactor, case);
        let call = interactor.protocol.interactor_call();
        let limits = self.checker_limits(interactor, self.problem.limits.time);
        let interactor_run = CheckerRun::new("interactor", rules, call, case, &[], limits);
        let queries = dialogue.said_by(Speaker::Solution);
        let run = Run {
            stdin: Data::Bytes(&queries),
            ..interactor_run.run()
        };
        let built = self.program_of(interactor)?;
        let facts = self.context.runner()?.run(built, &run)?;
        let checked = interactor_run.interpret(built, &facts)?;
        if checked.verdict == CheckerVerdict::Wrong {
            return Ok(Some(format!(
                "the interactor rejects it: {}",
                checked.message
            )));
        }
        let replies = facts
            .stdout
            .to_vec()
            .doing(|| "read the interactor's output")?;
        let typed = dialogue.said_by(Speaker::Judge);
        let compared = checking::compare(
            &Comparison::Tokens,
            Data::Bytes(&typed),
            Data::Bytes(&replies),
        )?;
        let differs = compared.verdict.is_failure();
        Ok(differs.then(|| format!("the interactor replies differently: {}", compared.reason)))
    }

    /// Runs one pass, and adds it to `log`.
    pub(super) fn interact(
        &self,
        program: &Program,
        interactor: &CheckerProgram,
        case: TestCase<'_>,
        feedback: Feedback<'_>,
        log: &mut PassLog,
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
        let sides = [(program, &solution_run), (built, &interactor_run.run())];
        let InteractiveFacts {
            solution,
            interactor,
            solution_ended_first,
            interactor_slept,
            dialogue,
        } = self.repeat_if_doubtful(
            allowed.time,
            || runner.run_interactive(sides[0], sides[1], log.dialogue.is_some()),
            |facts| &facts.solution,
        )?;
        if interactor_slept {
            return Err(Error::new(
                "the interactor was sleeping while the solution waited for it",
            ));
        }
        log.usage.add(&solution);
        if let Some(recorded) = &mut log.dialogue {
            recorded.add_pass(dialogue);
        }

        let checked = interactor_run.interpret(built, &interactor);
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
