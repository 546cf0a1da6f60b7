//! A page of cards. It shows one submission, one contestant's handout, or the results of `grade`
//! or `validate`.

use std::io;

use askama::Template;

use super::card::Card;
use super::display::score_text;
use super::failure::TestInputs;
use super::render_page;
use crate::base::units::counted;
use crate::base::verdict::Verdict;
use crate::report::Style;
use crate::report::review::{Review, ReviewedSubmission, describe_finding};
use crate::validate::Audit;

#[derive(Template)]
#[template(path = "html/templates/card_page.html")]
pub(super) struct CardPage {
    pub style: Style,
    pub title: String,
    pub subtitle: String,
    pub links: Vec<Link>,
    pub notes: Vec<String>,
    pub sections: Vec<PageSection>,
}

pub(super) struct Link {
    pub url: String,
    pub text: String,
}

/// A heading with its content, and its row in the table of contents.
#[derive(Default)]
pub(super) struct PageSection {
    pub heading: String,
    /// A verdict's code, or another word for the status.
    pub badge: &'static str,
    /// The CSS class that colours the badge.
    pub badge_class: &'static str,
    pub score: String,
    pub remark: String,
    pub notes: Vec<String>,
    pub card_html: String,
    /// The page that has the card, if this one does not.
    pub url: Option<String>,
}

impl CardPage {
    fn has_links_to_cards(&self) -> bool {
        self.sections.iter().any(|section| section.url.is_some())
    }
}

impl PageSection {
    pub fn of_card(heading: String, card: &Card<'_>) -> io::Result<Self> {
        let result = card.result;
        let score = score_text(result.score.as_ref());
        Ok(Self {
            heading,
            badge: result.verdict.code(),
            badge_class: result.verdict.code(),
            score: format!("{score} / {}", result.max_score),
            card_html: card.render()?,
            ..Self::default()
        })
    }

    fn of_audit(audit: &Audit) -> Self {
        let (badge, colour) = if audit.ok {
            ("sound", Verdict::Ac)
        } else {
            ("faulty", Verdict::Wa)
        };
        let tests = counted(audit.tests, "test");
        let findings = counted(audit.findings.len(), "finding");
        Self {
            heading: audit.problem.clone(),
            badge,
            badge_class: colour.code(),
            remark: format!("{tests}, {findings}"),
            notes: audit.findings.iter().map(describe_finding).collect(),
            ..Self::default()
        }
    }

    fn of_submission(
        review: &Review<'_>,
        inputs: &TestInputs<'_>,
        reviewed: &ReviewedSubmission<'_>,
        id_prefix: &str,
    ) -> io::Result<Self> {
        let result = reviewed.result;
        let card = Card {
            problem: review.problem,
            result,
            source: reviewed.submission.source(),
            id_prefix,
            style: Style::default(),
            inputs,
            reveal: true,
            small_input: None,
        };
        let Some(expected) = reviewed.expected else {
            return Self::of_card(result.submission.clone(), &card);
        };
        let heading = format!("{}/{}", result.problem, result.submission);
        let mut section = Self::of_card(heading, &card)?;
        section.remark = if result.not_run {
            "not run".to_owned()
        } else if reviewed.passed {
            "✓ as declared".to_owned()
        } else {
            format!("✗ expected {expected}")
        };
        Ok(section)
    }
}

/// Renders the page that `--html` writes.
pub(crate) fn render_reviews(reviews: &[Review<'_>]) -> io::Result<Vec<u8>> {
    let mut sections = Vec::new();
    for review in reviews {
        if let Some(audit) = review.audit {
            sections.push(PageSection::of_audit(audit));
        }
        let inputs = TestInputs::new(review.tests);
        for reviewed in &review.submissions {
            let id_prefix = format!("p{}", sections.len());
            sections.push(PageSection::of_submission(
                review, &inputs, reviewed, &id_prefix,
            )?);
        }
    }
    let title = match reviews {
        [only] => only.problem.title.clone(),
        _ => counted(reviews.len(), "problem"),
    };
    render_page(&CardPage {
        style: Style::default(),
        title,
        subtitle: pass_summary(reviews),
        links: Vec::new(),
        notes: Vec::new(),
        sections,
    })
}

fn pass_summary(reviews: &[Review<'_>]) -> String {
    let mut total = 0;
    let mut run = 0;
    let mut passed = 0;
    for reviewed in reviews.iter().flat_map(|review| &review.submissions) {
        total += 1;
        if reviewed.result.not_run {
            continue;
        }
        run += 1;
        if reviewed.passed {
            passed += 1;
        }
    }
    if reviews.iter().any(|review| review.audit.is_some()) {
        format!("{passed} of {} as declared", counted(run, "solution"))
    } else {
        format!("{passed} of {} accepted", counted(total, "submission"))
    }
}
