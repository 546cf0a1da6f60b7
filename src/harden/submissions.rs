//! Grades a class's programs, to find those that the tests accept.

use super::candidates::{Candidates, Graded};
use super::runner::{RunResult, TestRunner};
use super::{Candidate, CandidateKind, CandidateStatus};
use crate::base::error::Failure;
use crate::base::parallel;
use crate::base::progress::Event;
use crate::grader::{BuildFailure, Submission};
use crate::stress;

pub(super) fn add(
    candidates: &mut Candidates,
    runner: &TestRunner<'_>,
    submissions: &[Submission],
) -> Result<(), Failure> {
    let context = runner.grader.context;
    context.progress.send(Event::Stage {
        label: "Grading submissions",
        total: submissions.len() as u64,
    });
    let sources: Vec<_> = submissions.iter().filter_map(Submission::source).collect();
    context.runner()?.expect_builds(&sources);
    let results = parallel::try_map(submissions, context.jobs, |submission| {
        grade(runner, submission).inspect(|_| context.progress.send(Event::Advance(1)))
    })?;
    for result in results {
        match result {
            Some(graded) => candidates.add(graded),
            None => candidates.add_not_compiled(),
        }
    }
    Ok(())
}

/// Returns `None` if the submission cannot be built.
fn grade(runner: &TestRunner<'_>, submission: &Submission) -> Result<Option<Graded>, Failure> {
    let name = &submission.name;
    let mut graded = Graded {
        candidate: Candidate {
            solution: name.clone(),
            kind: CandidateKind::Submission,
            status: CandidateStatus::Untried,
        },
        survivor: None,
        climb: None,
    };
    let Some(source) = submission.source() else {
        return Ok(None);
    };
    if runner.is_late() {
        return Ok(Some(graded));
    }
    let program = match runner.grader.judge.build(source) {
        Ok(program) => program,
        Err(BuildFailure::Compile(_)) => return Ok(None),
        Err(BuildFailure::NoToolchain(fix)) => {
            let warning = format!("{name} is left out: {fix}");
            runner
                .grader
                .context
                .progress
                .send(Event::Warning(&warning));
            return Ok(None);
        }
        Err(failure) => return Err(stress::not_built(name, failure)),
    };
    match runner.run(name, &program, None)? {
        RunResult::Failed(_) => graded.candidate.status = CandidateStatus::Stopped,
        RunResult::Passed(_) => graded.survivor = Some(program),
        RunResult::OutOfTime => {}
    }
    Ok(Some(graded))
}
