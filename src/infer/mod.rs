//! Infers the description of an input from samples: first the layout, and then the types.

mod column;
mod layout;
mod scope;
mod search;
mod structures;
#[cfg(test)]
mod tests;
mod typing;

use std::sync::Arc;

use crate::base::diagnostic::Diagnostic;
use crate::base::text;
use crate::input::{Format, Reading};
use crate::solver::Solver;
use crate::yaml::Node;
use layout::{Line, Size};
use scope::{Names, Scope};
use search::Found;
use typing::Typing;

const SHOWN_NAME: &str = "the inferred description";

pub(crate) struct Sample {
    pub name: String,
    pub input: Vec<u8>,
    pub answer_lines: Option<usize>,
}

pub(crate) struct Inferred {
    pub format: Format,
    /// The same without sizes of 1 that no sample has, since many statements forbid those.
    pub cautious: Option<Format>,
    pub doubts: Vec<String>,
    /// The range of the number of cases.
    cases: Option<String>,
    top: Scope,
}

impl Inferred {
    /// The `input` key of a `problem.yaml`. `mark` ends each line that has a guess.
    pub fn yaml(&self, mark: &str) -> String {
        format!("input:\n{}", body(self.cases.as_deref(), &self.top, mark))
    }
}

fn body(cases: Option<&str>, top: &Scope, mark: &str) -> String {
    let cases = cases.map(|range| format!("  cases: {{ t: {range} }}{mark}\n"));
    cases.unwrap_or_default() + &top.as_input(mark)
}

/// Every one of the `samples` is valid under the result.
pub(crate) fn describe(samples: &[Sample], solver: &Arc<Solver>) -> Result<Inferred, Diagnostic> {
    if let Some(sample) = samples
        .iter()
        .find(|sample| text::has_cr_line_ends(&sample.input))
    {
        return Err(Diagnostic::new(format!(
            "{}: {}",
            sample.name,
            text::CR_HELP
        )));
    }
    let texts: Vec<String> = samples
        .iter()
        .map(|sample| String::from_utf8_lossy(&text::normalise(&sample.input)).into_owned())
        .collect();
    let lines: Vec<Vec<Line<'_>>> = texts.iter().map(|text| words_by_line(text)).collect();
    if lines.iter().all(Vec::is_empty) {
        return Err(Diagnostic::new("there is no sample input"));
    }
    let case_counts: Option<Vec<i64>> = samples
        .iter()
        .zip(&lines)
        .map(|(sample, lines)| case_count(sample, lines))
        .collect();
    let found = search::best(&lines, case_counts.is_some())
        .ok_or_else(|| Diagnostic::new("no layout fits all the samples"))?;
    let cases = case_counts
        .filter(|_| found.layout.has_cases)
        .map(|counts| column::size_range(&counts));
    let mut names = Names::default();
    names.take("t");
    let typing = Typing::new(&found.layout.blocks, &found.records, names);

    let node = Node::parse(SHOWN_NAME, &body(cases.as_deref(), &typing.top, ""))?;
    let format = Format::parse(&node, solver.clone())?;
    for sample in samples {
        format.read(&sample.input, &sample.name, Reading::Lenient)?;
    }
    Ok(Inferred {
        cautious: cautious(&format, &typing)?,
        doubts: doubts(&found, &typing.top),
        format,
        cases,
        top: typing.top,
    })
}

fn words_by_line(text: &str) -> Vec<Line<'_>> {
    let lines = text
        .lines()
        .map(|line| line.split_ascii_whitespace().collect());
    lines.filter(|line: &Line<'_>| !line.is_empty()).collect()
}

/// Each case has at least one line in the answer.
fn case_count(sample: &Sample, lines: &[Line<'_>]) -> Option<i64> {
    let count = search::case_count(lines)?;
    sample
        .answer_lines
        .is_none_or(|answer_lines| answer_lines >= count)
        .then_some(count as i64)
}

fn cautious(format: &Format, typing: &Typing<'_>) -> Result<Option<Format>, Diagnostic> {
    let mut bounds = String::new();
    for (index, known) in typing.known.iter().enumerate() {
        if (known.is_size || index == 0) && known.values.iter().all(|&value| value > 1) {
            bounds += &format!("{}: 2..\n", known.name);
        }
    }
    if bounds.is_empty() {
        return Ok(None);
    }
    format.narrow(&Node::parse(SHOWN_NAME, &bounds)?).map(Some)
}

fn doubts(found: &Found<'_>, top: &Scope) -> Vec<String> {
    let mut doubts = Vec::new();
    if found.records.len() == 1 {
        doubts.push(
            "one sample shows little, so check the description against the statement".to_owned(),
        );
    }
    if let Some(block) = found.doubtful_block {
        doubts.push(format!(
            "the samples allow another reading of `{}`; add a sample with other sizes",
            top.lines[block]
        ));
    }
    for (name, _) in top.vars.iter().filter(|(_, spec)| spec.contains("sorted")) {
        doubts.push(format!(
            "`{name}` is sorted in every sample, so no input has it in another order"
        ));
    }
    for (block, line) in found.layout.blocks.iter().zip(&top.lines) {
        if block.sizes().contains(&Size::Unstated) {
            doubts.push(format!(
                "nothing in the samples seems to give the size of `{line}`"
            ));
        }
    }
    doubts
}
