//! Finds the case at which a program first goes wrong, in an input that has many.

use crate::base::error::Error;
use crate::base::text;
use crate::base::verdict::Verdict;
use crate::checker::Side;
use crate::context::LARGEST_TEST;
use crate::grader::{Grader, TestCase, TestResult};
use crate::infer::{self, Sample};
use crate::program::Program;
use crate::sandbox::Data;

#[derive(serde::Serialize)]
pub(crate) struct FailingCase {
    /// It counts from 1.
    pub number: usize,
    pub count: usize,
    pub input: String,
}

/// `failed` is the result of `program` on the test at `index`.
pub(crate) fn failing_case(
    grader: &Grader<'_>,
    program: &Program,
    index: usize,
    failed: &TestResult,
) -> Result<Option<FailingCase>, Error> {
    let test = &grader.tests[index];
    let read = |path| {
        text::read_bytes(path, LARGEST_TEST)
            .ok()
            .map(|bytes| text::normalise(&bytes).into_owned())
    };
    let Some((input, answer)) = read(&test.input).zip(test.answer.as_deref().and_then(read)) else {
        return Ok(None);
    };
    let answer_lines = line_count(&answer);
    let starts = case_starts(grader, &input, answer_lines);
    let count = starts.len();
    let wrong_line = failed
        .diff
        .iter()
        .find(|line| line.side != Side::Same)
        .map(|line| line.line as usize);
    let is_located =
        failed.verdict == Verdict::Re || (failed.verdict == Verdict::Wa && wrong_line.is_some());
    if count < 2 || !is_located {
        return Ok(None);
    }
    let end_of = |number: usize| starts.get(number).copied().unwrap_or(input.len());
    let fails_within = |number: usize| {
        let first_cases = [
            format!("{number}\n").as_bytes(),
            &input[starts[0]..end_of(number)],
        ]
        .concat();
        let case = TestCase {
            group: test.group,
            worth: grader.worth(test.group),
            input: Data::Bytes(&first_cases),
            answer: Data::Bytes(&answer),
        };
        let run = grader.examine_case(program, case)?;
        Ok(match wrong_line {
            Some(line) => line_count(&run.output) >= line,
            None => run.result.verdict == Verdict::Re,
        })
    };
    let number = match wrong_line {
        Some(line) if answer_lines == count => Some(line.min(count)),
        _ => first_number(count, fails_within)?,
    };
    Ok(number.map(|number| FailingCase {
        number,
        count,
        input: String::from_utf8_lossy(input[starts[number - 1]..end_of(number)].trim_ascii())
            .into_owned(),
    }))
}

fn line_count(text: &[u8]) -> usize {
    text.trim_ascii_end()
        .split_inclusive(|&byte| byte == b'\n')
        .count()
}

/// Where each case starts. Without a description, the input's layout is inferred.
fn case_starts(grader: &Grader<'_>, input: &[u8], answer_lines: usize) -> Vec<usize> {
    if let Some(format) = &grader.problem.format {
        return format.case_starts(input);
    }
    let line_starts: Vec<usize> = memchr::memchr_iter(b'\n', input.trim_ascii_end())
        .map(|at| at + 1)
        .collect();
    let first_line = &input[..line_starts.first().copied().unwrap_or(0)];
    if first_line.trim_ascii() == answer_lines.to_string().as_bytes()
        && line_starts.len() == answer_lines
    {
        return line_starts;
    }
    let sample = Sample {
        name: String::new(),
        input: input.to_vec(),
        answer_lines: Some(answer_lines),
    };
    let inferred = infer::describe(&[sample], &grader.context.solver);
    inferred
        .map(|inferred| inferred.format.case_starts(input))
        .unwrap_or_default()
}

/// The first number up to `last` from which `holds` is true.
fn first_number(
    last: usize,
    holds: impl Fn(usize) -> Result<bool, Error>,
) -> Result<Option<usize>, Error> {
    let mut low = 1;
    let mut high = last + 1;
    while low < high {
        let middle = low.midpoint(high);
        if holds(middle)? {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    Ok((low <= last).then_some(low))
}
