//! Tells whether an answer is the one that a `where` asks for.

use std::ops::RangeInclusive;

use super::plan::Step;
use super::tools::Tools;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;

impl Tools<'_> {
    /// Refuses an `answer` outside the range of the group.
    pub fn check_answer(&self, group: usize, answer: &[u8], name: &str) -> Result<(), Diagnostic> {
        let group = &self.problem.groups[group];
        if let Some(range) = &group.answer_range
            && let Some(number) = range.first_outside(answer)
        {
            return Err(Diagnostic::new(format!(
                "the answer to {name} has {number}, which breaks `answer: {}` of the group {}",
                range.text, group.name
            )));
        }
        Ok(())
    }

    /// Runs the reference on `input` if the group has a range, and refuses an answer outside it.
    pub fn admit_answer(&self, group: usize, input: &[u8], name: &str) -> Result<(), Failure> {
        if self.problem.groups[group].answer_range.is_some() {
            let answer = self.answer(input, name)?.unwrap_or_default();
            self.check_answer(group, &answer, name)?;
        }
        Ok(())
    }

    /// Whether the step's recipe or its group chooses tests by their answers.
    pub(super) fn chooses_answers(&self, step: &Step<'_>) -> bool {
        step.recipe.answer.is_some() || self.problem.groups[step.group].answer_range.is_some()
    }

    pub(super) fn wants_answer(&self, step: &Step<'_>, answer: &[u8]) -> bool {
        let by_recipe = step.recipe.answer.as_ref();
        by_recipe.is_none_or(|wanted| is_wanted(wanted, answer))
            && self.check_answer(step.group, answer, &step.name).is_ok()
    }
}

/// `wanted` is the answer's text, or a range in which either end may be left out.
fn is_wanted(wanted: &str, answer: &[u8]) -> bool {
    let answer = String::from_utf8_lossy(answer);
    if let Some(range) = parse_range(wanted)
        && let Ok(value) = answer.trim().parse()
        && range.contains(&value)
    {
        return true;
    }
    wanted.split_whitespace().eq(answer.split_whitespace())
}

fn parse_range(text: &str) -> Option<RangeInclusive<f64>> {
    let (low, high) = text.split_once("..")?;
    Some(parse_bound(low, f64::MIN)?..=parse_bound(high, f64::MAX)?)
}

fn parse_bound(text: &str, default: f64) -> Option<f64> {
    match text.trim() {
        "" => Some(default),
        number => number.parse().ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::is_wanted;

    #[test]
    fn an_answer_is_picked_by_text_or_range() {
        assert!(is_wanted("-1", b"-1\n"));
        assert!(is_wanted("YES 2", b"YES\n2\n"));
        assert!(is_wanted("..#", b"..#\n"));
        assert!(is_wanted("3..5", b"5\n"));
        assert!(is_wanted("..-1", b"-7\n"));
        assert!(is_wanted("10..", b"11\n"));
        assert!(!is_wanted("1", b"-1\n"));
        assert!(!is_wanted("3..5", b"6\n"));
        assert!(!is_wanted("3..", b"NO\n"));
    }
}
