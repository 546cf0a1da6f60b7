//! The pages about a class, and the links between them.

use std::collections::BTreeMap;
use std::io;

use askama::Template;

use super::card::Card;
use super::card_page::{CardPage, Link, PageSection};
use super::display::{limits_text, score_percent, score_text, verdict_symbol};
use super::distribution::Distribution;
use super::heat_map::HeatMap;
use super::render_page;
use crate::base::units::counted;
use crate::base::verdict::Verdict;
use crate::contest::{EntryOutcome, ProblemEntry, Standings};
use crate::problem::Problem;
use crate::report::names;

/// The folder of the pages for the teacher.
pub(in crate::report) const PAGES: &str = "pages";
/// The folder that has one page for each contestant. These pages link to no other file.
pub(in crate::report) const HANDOUTS: &str = "handouts";
/// A longer list of notes starts collapsed, so that the standings stay in view.
const MAX_EXPANDED_NOTES: usize = 4;
/// A submission's page links to those for this many problems on either side. With links to all, the
/// reports would grow with the square of the number of problems.
const NEIGHBOURS_LINKED: usize = 25;

/// Rows and problems are given by their indices in the standings.
#[derive(Clone, Copy)]
pub(in crate::report) enum Page {
    Problem(usize),
    Submission { row: usize, problem: usize },
    Handout(usize),
}

pub(in crate::report) struct Site<'a> {
    standings: &'a Standings<'a>,
    /// Whether the handouts may quote the secret tests.
    reveal: bool,
    contestant_stems: Vec<String>,
    problem_stems: Vec<String>,
    summaries: Vec<ProblemSummary<'a>>,
    /// One for each contestant.
    subtitles: Vec<String>,
}

/// How the class did on one problem.
struct ProblemSummary<'a> {
    problem: &'a Problem,
    scores: Distribution,
    heat_map: HeatMap<'a>,
    verdict_counts: BTreeMap<Verdict, usize>,
}

#[derive(Template)]
#[template(path = "html/templates/index.html")]
struct IndexPage<'a> {
    site: &'a Site<'a>,
    standings: &'a Standings<'a>,
    totals: Distribution,
    /// Each note comes with the contestant that it is about, if any.
    notes: Vec<(Option<&'a str>, String)>,
}

#[derive(Template)]
#[template(path = "html/templates/problem.html")]
struct ProblemPage<'a> {
    site: &'a Site<'a>,
    problem_index: usize,
    summary: &'a ProblemSummary<'a>,
}

impl<'a> ProblemSummary<'a> {
    fn new(standings: &'a Standings<'a>, index: usize) -> Self {
        let problem = &standings.problems[index];
        let heat_map = HeatMap::new(standings, index);
        let mut verdict_counts = BTreeMap::new();
        for row in &heat_map.rows {
            *verdict_counts.entry(row.result.verdict).or_default() += 1;
        }
        let rows = heat_map.rows.iter();
        let known_scores = rows.filter_map(|row| row.result.score.as_ref());
        Self {
            problem,
            scores: Distribution::new(known_scores, problem.max_score()),
            heat_map,
            verdict_counts,
        }
    }
}

impl<'a> Site<'a> {
    pub fn new(standings: &'a Standings<'a>, reveal: bool) -> Self {
        let contestants: Vec<&str> = standings.rows.iter().map(|row| &*row.contestant).collect();
        let mut problem_names = Vec::new();
        let mut summaries = Vec::new();
        for (index, problem) in standings.problems.iter().enumerate() {
            problem_names.push(problem.name.as_str());
            summaries.push(ProblemSummary::new(standings, index));
        }
        let title = &standings.title;
        let max_score = standings.max_score();
        let subtitles = standings
            .rows
            .iter()
            .map(|row| format!("{title} · total {} / {max_score}", row.total()));
        Self {
            standings,
            reveal,
            subtitles: subtitles.collect(),
            contestant_stems: names::file_stems(&contestants),
            problem_stems: names::file_stems(&problem_names),
            summaries,
        }
    }

    /// Lists every page except the index.
    pub fn pages(&self) -> Vec<Page> {
        let mut pages: Vec<_> = (0..self.standings.rows.len()).map(Page::Handout).collect();
        for (problem, summary) in self.summaries.iter().enumerate() {
            pages.push(Page::Problem(problem));
            for heat_map_row in &summary.heat_map.rows {
                let row = heat_map_row.contestant;
                pages.push(Page::Submission { row, problem });
            }
        }
        pages
    }

    /// The path is relative to the folder of reports.
    pub fn path_of(&self, page: Page) -> String {
        match page {
            Page::Problem(problem) => format!("{PAGES}/{}.html", self.problem_stems[problem]),
            Page::Submission { row, problem } => {
                let folder = &self.problem_stems[problem];
                format!("{PAGES}/{folder}/{}.html", self.contestant_stems[row])
            }
            Page::Handout(row) => format!("{HANDOUTS}/{}.html", self.contestant_stems[row]),
        }
    }

    fn url(&self, page: Page) -> String {
        let Ok(url) = askama::filters::urlencode(self.path_of(page));
        url.to_string()
    }

    // These three take references, because that is how the templates pass arguments.
    fn problem_url(&self, problem: &usize) -> String {
        self.url(Page::Problem(*problem))
    }

    fn submission_url(&self, row: &usize, problem: &usize) -> String {
        self.url(Page::Submission {
            row: *row,
            problem: *problem,
        })
    }

    fn handout_url(&self, row: &usize) -> String {
        self.url(Page::Handout(*row))
    }

    pub fn render_index(&self) -> io::Result<Vec<u8>> {
        let standings = self.standings;
        let complete_rows = standings.rows.iter().filter(|row| row.is_complete());
        let totals = complete_rows.map(|row| &row.points);
        render_page(&IndexPage {
            site: self,
            standings,
            totals: Distribution::new(totals, standings.max_score()),
            notes: notes_for_teacher(standings),
        })
    }

    pub fn render(&self, page: Page) -> io::Result<Vec<u8>> {
        match page {
            Page::Problem(problem_index) => render_page(&ProblemPage {
                site: self,
                problem_index,
                summary: &self.summaries[problem_index],
            }),
            Page::Submission { row, problem } => render_page(&self.submission_page(row, problem)?),
            Page::Handout(row) => render_page(&self.handout_page(row)?),
        }
    }

    /// The page shows no rank, so that it changes only when this contestant's results do.
    fn submission_page(&self, row_index: usize, problem_index: usize) -> io::Result<CardPage> {
        let row = &self.standings.rows[row_index];
        let problem = &self.standings.problems[problem_index];
        let section = entry_section(problem, &row.entries[problem_index], "", true)?;
        Ok(CardPage {
            title: row.contestant.clone(),
            subtitle: self.subtitles[row_index].clone(),
            links: self.submission_links(row_index, problem_index),
            notes: Vec::new(),
            sections: vec![section],
        })
    }

    fn submission_links(&self, row: usize, problem: usize) -> Vec<Link> {
        let problems = self.standings.problems;
        let everyone = format!("Everyone on {}", problems[problem].name);
        let mut links = vec![
            link_from_submission("index.html", "← Standings".to_owned()),
            link_from_submission(&self.problem_url(&problem), everyone),
        ];
        let entries = &self.standings.rows[row].entries;
        let first = problem.saturating_sub(NEIGHBOURS_LINKED);
        let end = entries.len().min(problem + NEIGHBOURS_LINKED + 1);
        for other in first..end {
            if other != problem && entries[other].result().is_some() {
                let text = format!("Their {}", problems[other].name);
                links.push(link_from_submission(
                    &self.submission_url(&row, &other),
                    text,
                ));
            }
        }
        links
    }

    fn handout_page(&self, row_index: usize) -> io::Result<CardPage> {
        let row = &self.standings.rows[row_index];
        let mut sections = Vec::new();
        for (index, problem) in self.standings.problems.iter().enumerate() {
            let entry = &row.entries[index];
            let id_prefix = format!("p{index}");
            sections.push(entry_section(problem, entry, &id_prefix, self.reveal)?);
        }
        let mut subtitle = self.subtitles[row_index].clone();
        if !self.reveal {
            subtitle += " · the data of secret tests is left out";
        }
        Ok(CardPage {
            title: row.contestant.clone(),
            subtitle,
            links: Vec::new(),
            notes: row.notes.clone(),
            sections,
        })
    }
}

/// A submission's page lies two folders below the folder of reports, where `url` starts.
fn link_from_submission(url: &str, text: String) -> Link {
    Link {
        url: format!("../../{url}"),
        text,
    }
}

fn entry_section(
    problem: &Problem,
    entry: &ProblemEntry,
    id_prefix: &str,
    reveal: bool,
) -> io::Result<PageSection> {
    let EntryOutcome::Graded(graded) = &entry.outcome else {
        return Ok(ungraded_section(problem, entry));
    };
    let (submission, full_result) = &**graded;
    let result = if reveal {
        full_result
    } else {
        &full_result.without_secrets()
    };
    let card = Card {
        problem,
        result,
        source: submission.source(),
        id_prefix,
    };
    let mut section = PageSection::of_card(heading(problem), &card)?;
    section.notes = entry.notes.clone();
    Ok(section)
}

fn ungraded_section(problem: &Problem, entry: &ProblemEntry) -> PageSection {
    let remark = if matches!(entry.outcome, EntryOutcome::Missing) {
        "no submission was found"
    } else {
        "not judged"
    };
    let score = score_text(entry.score().as_ref());
    PageSection {
        heading: heading(problem),
        badge: entry.verdict_or_status(),
        badge_class: css_class(entry),
        score: format!("{score} / {}", problem.max_score()),
        remark: remark.to_owned(),
        notes: entry.notes.clone(),
        card_html: String::new(),
    }
}

fn heading(problem: &Problem) -> String {
    if problem.title == problem.name {
        problem.name.clone()
    } else {
        format!("{} ({})", problem.title, problem.name)
    }
}

/// Any entry whose score is unknown is coloured like a judge error.
fn css_class(entry: &ProblemEntry) -> &'static str {
    match entry.outcome {
        EntryOutcome::Graded(_) => entry.verdict_or_status(),
        EntryOutcome::Missing => Verdict::Skip.code(),
        EntryOutcome::Ambiguous | EntryOutcome::Unreadable => Verdict::Je.code(),
    }
}

/// An entry without a score sorts below a zero.
fn sort_key(entry: &ProblemEntry) -> f64 {
    entry.earned().map_or(-1.0, |score| score.rounded(6))
}

/// The warnings about the problems come first, since they concern every score.
fn notes_for_teacher<'a>(standings: &'a Standings<'_>) -> Vec<(Option<&'a str>, String)> {
    let mut notes = Vec::new();
    for warning in standings.problem_warnings() {
        notes.push((None, warning));
    }
    notes.extend(standings.all_notes());
    notes
}
