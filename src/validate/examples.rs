//! Checks the inputs and outputs that the setter says must be accepted or rejected, and the typed
//! dialogues.

use super::inputs::mistake_in;
use super::test_files::{TestFiles, has_full_points};
use super::{Audit, Level};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::verdict::Verdict;
use crate::generator::Tools;
use crate::grader::{Grader, TestCase};
use crate::problem::Example;
use crate::sandbox::Data;

pub(super) fn check(
    tools: &Tools<'_>,
    grader: &Grader<'_>,
    audit: &mut Audit,
) -> Result<(), Failure> {
    for example in &tools.problem.examples {
        let surprise = match &example.output {
            Some(output) => surprise_of_output(tools, grader, example, output)?,
            None => surprise_of_input(tools, example)?,
        };
        if let Some(message) = surprise {
            audit.add_mistake(example.node.error(message));
        }
    }
    check_dialogues(grader, audit)
}

/// YAML leaves off the last line end of a one-line text.
fn as_file(text: &str) -> Vec<u8> {
    format!("{}\n", text.strip_suffix('\n').unwrap_or(text)).into_bytes()
}

fn surprise_of_input(tools: &Tools<'_>, example: &Example) -> Result<Option<String>, Failure> {
    let input = as_file(&example.input);
    let rejection = mistake_in(tools.admit(example.group, &input, "the input"))?;
    Ok(match rejection {
        Some(mistake) if example.must_be_accepted => Some(format!(
            "this input must be accepted, but is rejected: {}",
            mistake.message
        )),
        None if !example.must_be_accepted => {
            Some("this input must be rejected, but is accepted".to_owned())
        }
        Some(_) | None => None,
    })
}

fn surprise_of_output(
    tools: &Tools<'_>,
    grader: &Grader<'_>,
    example: &Example,
    output: &str,
) -> Result<Option<String>, Failure> {
    let name = "the example's input";
    let input = match tools.admit_typed(example.group, example.input.as_bytes(), name) {
        Err(Failure::Author(Diagnostic { message, .. })) => {
            return Ok(Some(format!(
                "the input for this output is invalid: {message}"
            )));
        }
        admitted => admitted?,
    };
    let answer = match &example.answer {
        Some(answer) => as_file(answer),
        None => tools.answer(&input, name)?.unwrap_or_default(),
    };
    let group = example.group.unwrap_or(grader.problem.groups.len() - 1);
    let case = TestCase {
        group,
        worth: grader.worth(group),
        input: Data::Bytes(&input),
        answer: Data::Bytes(&answer),
    };
    Ok(
        match grader
            .judge
            .judge_output(case, Data::Bytes(&as_file(output)))
        {
            Err(error) => Some(format!("this output cannot be judged: {error}")),
            Ok(result) if example.must_be_accepted && result.verdict != Verdict::Ac => {
                Some(format!(
                    "this output must be accepted, but is rejected: {}",
                    result.reason
                ))
            }
            Ok(result) if !example.must_be_accepted && has_full_points(&result) => {
                Some("this output must be rejected, but is accepted".to_owned())
            }
            Ok(_) => None,
        },
    )
}

/// A sample's dialogue need not be one that the interactor would have, so this only warns.
fn check_dialogues(grader: &Grader<'_>, audit: &mut Audit) -> Result<(), Failure> {
    let problem = grader.problem;
    let Some(interactor) = problem
        .task
        .interactor()
        .filter(|_| problem.task.passes() == 1)
    else {
        return Ok(());
    };
    for test in grader.tests {
        if problem.groups[test.group].is_samples()
            && let Some(dialogue) = problem.publication.dialogue_of(test.short_name())
        {
            let files = TestFiles::read(test)?;
            let difference = grader
                .judge
                .check_dialogue(interactor, files.case(grader), dialogue);
            if let Some(why) = difference.unwrap_or_else(|error| Some(error.to_string())) {
                audit.add(
                    Level::Warning,
                    format!("the dialogue of {} is not a true one: {why}", test.name),
                );
            }
        }
    }
    Ok(())
}
