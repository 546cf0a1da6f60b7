//! A page of cards: one submission, one contestant's handout, or all that `grade` or `validate` did.

use std::io;

use askama::Template;

use super::card::Card;
use super::shown;
use crate::base::units::counted;
use crate::grader::SubmissionResult;
use crate::report::review::{Attempt, Review, describe};
use crate::validate::Audit;

#[derive(Template)]
#[template(path = "html/templates/sheet.html")]
pub(super) struct Sheet {
    pub title: String,
    pub subtitle: String,
    /// Addresses and their words.
    pub links: Vec<(String, String)>,
    pub notes: Vec<String>,
    pub parts: Vec<Part>,
}

/// A heading, its line in the table of contents, and what stands under it.
#[derive(Default)]
pub(super) struct Part {
    pub heading: String,
    /// A verdict's code or another word, and the class that colours it.
    pub word: &'static str,
    pub class: &'static str,
    pub score: String,
    pub remark: String,
    pub notes: Vec<String>,
    /// Markup.
    pub card: String,
}

impl Part {
    pub fn of_card(heading: String, card: &Card<'_>) -> io::Result<Self> {
        let SubmissionResult {
            verdict,
            score,
            max_score,
            ..
        } = card.result;
        let score = format!("{} / {max_score}", shown(score.as_ref()));
        Ok(Self {
            heading,
            word: verdict.code(),
            class: verdict.code(),
            score,
            card: card.render()?,
            ..Self::default()
        })
    }

    fn of_audit(audit: &Audit) -> Self {
        let (word, class) = if audit.ok {
            ("sound", "AC")
        } else {
            ("faulty", "WA")
        };
        let remark = format!(
            "{}, {}",
            counted(audit.tests, "test"),
            counted(audit.findings.len(), "finding")
        );
        let notes = audit.findings.iter().map(describe).collect();
        Self {
            heading: audit.problem.clone(),
            word,
            class,
            remark,
            notes,
            ..Self::default()
        }
    }

    fn of_attempt(review: &Review<'_>, attempt: &Attempt<'_>, anchor: &str) -> io::Result<Self> {
        let Attempt {
            submission,
            result,
            expected,
            passed,
        } = attempt;
        let card = Card {
            problem: review.problem,
            result,
            source: submission.source(),
            anchor,
        };
        let Some(expected) = expected else {
            return Self::of_card(result.submission.clone(), &card);
        };
        let remark = match passed {
            _ if result.not_run => "not run".to_owned(),
            true => "✓ as declared".to_owned(),
            false => format!("✗ expected {expected}"),
        };
        Ok(Self {
            remark,
            ..Self::of_card(format!("{}/{}", result.problem, result.submission), &card)?
        })
    }
}

/// The page of `--html`.
pub(crate) fn review(reviews: &[Review<'_>]) -> io::Result<Vec<u8>> {
    let mut parts = Vec::new();
    for review in reviews {
        parts.extend(review.audit.map(Part::of_audit));
        for attempt in &review.attempts {
            parts.push(Part::of_attempt(
                review,
                attempt,
                &format!("p{}", parts.len()),
            )?);
        }
    }
    let attempts = || {
        reviews
            .iter()
            .flat_map(|review| &review.attempts)
            .filter(|attempt| !attempt.result.not_run)
    };
    let passed = attempts().filter(|attempt| attempt.passed).count();
    let subtitle = if reviews.iter().any(|review| review.audit.is_some()) {
        format!(
            "{passed} of {} as declared",
            counted(attempts().count(), "solution")
        )
    } else {
        format!(
            "{passed} of {} accepted",
            counted(parts.len(), "submission")
        )
    };
    let title = match reviews {
        [only] => only.problem.title.clone(),
        _ => counted(reviews.len(), "problem"),
    };
    super::finish(&Sheet {
        title,
        subtitle,
        links: Vec::new(),
        notes: Vec::new(),
        parts,
    })
}
