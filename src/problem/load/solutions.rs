//! Reads `solutions`: the setter's solutions and the verdicts that each must get.

use std::path::Path;

use super::values;
use crate::base::diagnostic::Diagnostic;
use crate::base::score::Score;
use crate::base::verdict::Verdict;
use crate::problem::expectation::REJECTED;
use crate::problem::{Expectation, Group, Solution};
use crate::yaml::{Node, Shape};

pub(super) fn read(node: &Node, dir: &Path, groups: &[Group]) -> Result<Vec<Solution>, Diagnostic> {
    let group_names: Vec<&str> = groups.iter().map(|group| group.name.as_str()).collect();
    let mut solutions = Vec::new();
    for (file, declared) in node.entries()? {
        let expected = expectation(declared, &group_names)?;
        let path = values::path(file, dir)?;
        solutions.push(Solution { path, expected });
    }
    Ok(solutions)
}

fn expectation(node: &Node, group_names: &[&str]) -> Result<Expectation, Diagnostic> {
    if let Some(score) = node.get("score")
        && !group_names.contains(&"score")
    {
        node.fields(&["score"])?;
        return score.parsed(score_range);
    }
    match node.shape() {
        Shape::Text(text) if text.starts_with(|c: char| c.is_ascii_digit()) => {
            node.parsed(score_range)
        }
        Shape::Map(entries) if !entries.is_empty() => {
            node.fields(group_names)?;
            let mut groups = Vec::new();
            for (group, choice) in entries {
                groups.push((group.text()?.to_owned(), verdicts(choice)?));
            }
            Ok(Expectation::PerGroup(groups))
        }
        _ => Ok(Expectation::Overall(verdicts(node)?)),
    }
}

/// Reads `30` or `30..60`.
fn score_range(text: &str) -> Result<Expectation, String> {
    let (low, high) = text.split_once("..").unwrap_or((text, text));
    let [low, high]: [Score; 2] = [low.parse()?, high.parse()?];
    if low > high {
        return Err(format!(
            "the range `{text}` is empty; write the smaller end first"
        ));
    }
    Ok(Expectation::Score { low, high })
}

fn verdicts(node: &Node) -> Result<Vec<Verdict>, Diagnostic> {
    if matches!(node.shape(), Shape::Text(text) if text.eq_ignore_ascii_case("rejected")) {
        return Ok(REJECTED.to_vec());
    }
    let items = node.items();
    if items.is_empty() {
        return Err(node
            .error("the verdict is missing")
            .help("write one such as AC, or a choice such as [WA, TLE]"));
    }
    items.iter().map(|item| item.parsed(str::parse)).collect()
}
