//! Runs a failed case again with sanitizers, to find the line at fault.

use std::time::Duration;

use super::case::{CaseJudge, TestCase};
use super::result::TestResult;
use super::submission::BuildFailure;
use crate::base::progress::Event;
use crate::base::verdict::Verdict;
use crate::program::Source;

/// An optimised endless recursion is often a TLE, and needs this long to overflow without that.
const TIME_TO_FILL_STACK: Duration = Duration::from_secs(2);

impl CaseJudge<'_> {
    /// Gives a failed `result` its finding, if there is one. The verdict stays as it is.
    pub fn add_cause(&self, result: &mut TestResult, source: &Source, case: TestCase<'_>) {
        let is_runs_own_fault = result.verdict.is_failure() && result.verdict != Verdict::Je;
        if !is_runs_own_fault
            || !result.finding.is_empty()
            || !source.can_be_sanitized(&self.context.languages)
        {
            return;
        }
        match self.sanitized_finding(source, case, result.verdict) {
            Ok(finding) if finding.is_empty() => {}
            Ok(finding) => {
                result.finding = finding;
                result.hint.clear();
            }
            Err(why) => {
                let warning = format!("the sanitizers, which look for a cause, cannot run: {why}");
                self.context.progress.send(Event::Warning(&warning));
            }
        }
    }

    fn sanitized_finding(
        &self,
        source: &Source,
        case: TestCase<'_>,
        verdict: Verdict,
    ) -> Result<String, String> {
        let mut problem = self.problem.with_room_for_sanitizers();
        if verdict == Verdict::Tle {
            // A program that is only slow would use up all the extra time.
            let mut limits = problem.limits_of(case.group);
            limits.time = self.problem.limits_of(case.group).time + TIME_TO_FILL_STACK;
            problem.groups[case.group].limits = Some(limits);
        }
        let judge = CaseJudge::new(self.context, &problem);
        let program = judge
            .build(&source.clone().sanitized())
            .map_err(BuildFailure::into_message)?;
        let run = judge
            .judge_program(&program, case)
            .map_err(|error| error.to_string())?;
        Ok(run.result.finding)
    }
}
