//! The pages about a class, and the links between them.

use std::collections::BTreeMap;
use std::io;

use askama::Template;

use super::card::Card;
use super::card_page::{CardPage, Link, PageSection};
use super::display::{limits_text, percent, score_percent, score_text, verdict_symbol};
use super::distribution::Distribution;
use super::failure::TestInputs;
use super::hardest::{self, HardTest};
use super::heat_map::HeatMap;
use super::pair_page::PairPage;
use super::render_page;
use crate::base::verdict::Verdict;
use crate::contest::{EntryOutcome, ProblemEntry, Row, Standings};
use crate::problem::Problem;
use crate::report::{Style, names};

/// The folder of the pages for the teacher.
pub(in crate::report) const PAGES: &str = "pages";
/// The folder that has one page for each contestant. These pages link to no other file.
pub(in crate::report) const HANDOUTS: &str = "handouts";
/// The folder of the teacher's page on each contestant.
pub(in crate::report) const STUDENTS: &str = "contestants";
pub(in crate::report) const SIMILAR: &str = "similar";
/// Only this many similar pairs of a problem get a page. `results.json` has the rest too.
const MAX_PAIRS_SHOWN: usize = 100;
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
    Contestant(usize),
    Pair { problem: usize, rank: usize },
}

pub(in crate::report) struct Site<'a> {
    standings: &'a Standings<'a>,
    /// Whether the handouts may quote the secret tests.
    reveal: bool,
    style: Style,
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
    inputs: TestInputs<'a>,
    hardest: Vec<HardTest<'a>>,
    /// The names in each similar pair, and its score as a percentage.
    pairs: Vec<([&'a str; 2], u32)>,
}

#[derive(Template)]
#[template(path = "html/templates/index.html")]
struct IndexPage<'a> {
    style: Style,
    site: &'a Site<'a>,
    standings: &'a Standings<'a>,
    totals: Distribution,
    /// Each note comes with the contestant that it is about, if any.
    notes: Vec<(Option<&'a str>, String)>,
}

#[derive(Template)]
#[template(path = "html/templates/problem.html")]
struct ProblemPage<'a> {
    style: Style,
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
        let mut pairs = Vec::new();
        if let Some(similar) = standings.similar.get(index) {
            for pair in similar.comparison.pairs.iter().take(MAX_PAIRS_SHOWN) {
                let names = pair
                    .programs
                    .map(|program| &*standings.rows[similar.rows[program]].contestant);
                pairs.push((names, percent(pair.score, 1.0)));
            }
        }
        Self {
            problem,
            inputs: TestInputs::new(&standings.tests[index]),
            hardest: hardest::hardest_tests(&heat_map),
            pairs,
            scores: Distribution::new(known_scores, problem.max_score()),
            heat_map,
            verdict_counts,
        }
    }
}

impl<'a> Site<'a> {
    pub fn new(standings: &'a Standings<'a>, reveal: bool, style: Style) -> Self {
        let contestants: Vec<&str> = standings.rows.iter().map(|row| &*row.contestant).collect();
        let mut problem_names = Vec::new();
        let mut summaries = Vec::new();
        for (index, problem) in standings.problems.iter().enumerate() {
            problem_names.push(problem.name.as_str());
            summaries.push(ProblemSummary::new(standings, index));
        }
        let title = &standings.title;
        let max_score = standings.max_score();
        let subtitles = standings.rows.iter().map(|row| {
            let id = row
                .identity
                .id
                .as_ref()
                .map(|id| format!(" · {id}"))
                .unwrap_or_default();
            format!(
                "{title}{id} · {} {} / {max_score}",
                style.say("total", "总分"),
                row.total()
            )
        });
        Self {
            standings,
            reveal,
            style,
            subtitles: subtitles.collect(),
            contestant_stems: names::file_stems(&contestants),
            problem_stems: names::file_stems(&problem_names),
            summaries,
        }
    }

    /// Lists every page except the index.
    pub fn pages(&self) -> Vec<Page> {
        let mut pages: Vec<_> = (0..self.standings.rows.len()).map(Page::Handout).collect();
        pages.extend((0..self.standings.rows.len()).map(Page::Contestant));
        for (problem, summary) in self.summaries.iter().enumerate() {
            pages.extend((0..summary.pairs.len()).map(|rank| Page::Pair { problem, rank }));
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
            Page::Contestant(row) => format!("{STUDENTS}/{}.html", self.contestant_stems[row]),
            Page::Pair { problem, rank } => format!(
                "{SIMILAR}/{}/{}.html",
                self.problem_stems[problem],
                rank + 1
            ),
            Page::Handout(row) => format!("{HANDOUTS}/{}.html", self.contestant_stems[row]),
        }
    }

    fn url(&self, page: Page) -> String {
        let Ok(url) = askama::filters::urlencode(self.path_of(page));
        url.to_string()
    }

    // These take references, because that is how the templates pass arguments.
    fn problem_url(&self, problem: &usize) -> String {
        self.url(Page::Problem(*problem))
    }

    fn submission_url(&self, row: &usize, problem: &usize) -> String {
        self.url(Page::Submission {
            row: *row,
            problem: *problem,
        })
    }

    fn contestant_url(&self, row: &usize) -> String {
        self.url(Page::Contestant(*row))
    }

    fn pair_url(&self, problem: &usize, rank: &usize) -> String {
        self.url(Page::Pair {
            problem: *problem,
            rank: *rank,
        })
    }

    pub fn render_index(&self) -> io::Result<Vec<u8>> {
        let standings = self.standings;
        let complete_rows = standings.rows.iter().filter(|row| row.is_complete());
        let totals = complete_rows.map(|row| &row.points);
        render_page(&IndexPage {
            style: self.style,
            site: self,
            standings,
            totals: Distribution::new(totals, standings.max_score()),
            notes: notes_for_teacher(standings),
        })
    }

    pub fn render(&self, page: Page) -> io::Result<Vec<u8>> {
        match page {
            Page::Problem(problem_index) => render_page(&ProblemPage {
                style: self.style,
                site: self,
                problem_index,
                summary: &self.summaries[problem_index],
            }),
            Page::Submission { row, problem } => render_page(&self.submission_page(row, problem)?),
            Page::Contestant(row) => render_page(&self.contestant_page(row)),
            Page::Pair { problem, rank } => {
                let problem_url = self.problem_url(&problem);
                render_page(&PairPage::new(
                    self.standings,
                    problem,
                    rank,
                    problem_url,
                    self.style,
                ))
            }
            Page::Handout(row) => render_page(&self.handout_page(row)?),
        }
    }

    /// The page shows no rank, so that it changes only when this contestant's results do.
    fn submission_page(&self, row_index: usize, problem_index: usize) -> io::Result<CardPage> {
        let row = &self.standings.rows[row_index];
        let section = self.entry_section(problem_index, &row.entries[problem_index], "", true)?;
        Ok(CardPage {
            style: self.style,
            title: row.contestant.clone(),
            subtitle: self.subtitles[row_index].clone(),
            links: self.submission_links(row_index, problem_index),
            notes: Vec::new(),
            sections: vec![section],
        })
    }

    fn submission_links(&self, row: usize, problem: usize) -> Vec<Link> {
        let problems = self.standings.problems;
        let everyone = format!(
            "{}{}",
            self.style.say("Everyone on ", "所有人的 "),
            problems[problem].name
        );
        let mut links = vec![
            link_from_submission(
                "index.html",
                self.style.say("← Standings", "← 排名").to_owned(),
            ),
            link_from_submission(&self.problem_url(&problem), everyone),
        ];
        let entries = &self.standings.rows[row].entries;
        let first = problem.saturating_sub(NEIGHBOURS_LINKED);
        let end = entries.len().min(problem + NEIGHBOURS_LINKED + 1);
        for other in first..end {
            if other != problem && entries[other].result().is_some() {
                let text = format!(
                    "{}{}",
                    self.style.say("Their ", "该选手的 "),
                    problems[other].name
                );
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
        for (index, entry) in row.entries.iter().enumerate() {
            let id_prefix = format!("p{index}");
            sections.push(self.entry_section(index, entry, &id_prefix, self.reveal)?);
        }
        let mut subtitle = self.subtitles[row_index].clone();
        if !self.reveal {
            subtitle += self.style.say(
                " · the data of secret tests is left out",
                " · 不含非公开测试点的数据",
            );
        }
        Ok(CardPage {
            style: self.style,
            title: row.contestant.clone(),
            subtitle,
            links: Vec::new(),
            notes: self.notes_on(row),
            sections,
        })
    }

    /// A handout links to nothing, so the teacher reaches it through this page.
    fn contestant_page(&self, row_index: usize) -> CardPage {
        let row = &self.standings.rows[row_index];
        let mut sections = Vec::new();
        for (index, (problem, entry)) in
            self.standings.problems.iter().zip(&row.entries).enumerate()
        {
            let mut section = summary_section(problem, entry, self.style);
            if entry.result().is_some() {
                section.url = Some(format!("../{}", self.submission_url(&row_index, &index)));
            }
            sections.push(section);
        }
        let link = |url: &str, text: &str| Link {
            url: format!("../{url}"),
            text: text.to_owned(),
        };
        CardPage {
            style: self.style,
            title: row.contestant.clone(),
            subtitle: self.subtitles[row_index].clone(),
            links: vec![
                link("index.html", self.style.say("← Standings", "← 排名")),
                link(
                    &self.url(Page::Handout(row_index)),
                    self.style.say("Their handout", "发给该选手的报告"),
                ),
            ],
            notes: self.notes_on(row),
            sections,
        }
    }

    fn notes_on(&self, row: &Row) -> Vec<String> {
        [
            self.standings.remarks_on(row, self.style.locale),
            row.notes.clone(),
        ]
        .concat()
    }

    fn entry_section(
        &self,
        problem_index: usize,
        entry: &ProblemEntry,
        id_prefix: &str,
        reveal: bool,
    ) -> io::Result<PageSection> {
        let summary = &self.summaries[problem_index];
        let mut section = summary_section(summary.problem, entry, self.style);
        let EntryOutcome::Graded(graded) = &entry.outcome else {
            return Ok(section);
        };
        let (submission, full_result) = &**graded;
        let result = if reveal {
            full_result
        } else {
            &full_result.without_secrets()
        };
        let card = Card {
            problem: summary.problem,
            result,
            source: submission.source(),
            id_prefix,
            style: self.style,
            inputs: &summary.inputs,
            reveal,
            small_input: entry.small_input.as_ref(),
        };
        section.card_html = card.render()?;
        Ok(section)
    }
}

/// A submission's page lies two folders below the folder of reports, where `url` starts.
fn link_from_submission(url: &str, text: String) -> Link {
    Link {
        url: format!("../../{url}"),
        text,
    }
}

/// A section with no card.
fn summary_section(problem: &Problem, entry: &ProblemEntry, style: Style) -> PageSection {
    let remark = match entry.outcome {
        EntryOutcome::Graded(_) => "",
        EntryOutcome::Missing => style.say("no submission was found", "没有找到提交"),
        _ => style.say("not judged", "未评测"),
    };
    let score = score_text(entry.score().as_ref());
    PageSection {
        heading: heading(problem, style),
        badge: style.status(entry.verdict_or_status()),
        badge_class: css_class(entry),
        score: format!("{score} / {}", problem.max_score()),
        remark: remark.to_owned(),
        notes: entry.notes.clone(),
        ..PageSection::default()
    }
}

/// The name and the id in plain letters, so that `ohara` finds O’Hara and `lukasz` finds Łukasz.
fn search_text(row: &Row) -> String {
    let id = row.identity.id.as_deref().unwrap_or_default();
    deunicode::deunicode(&format!("{} {id}", row.contestant))
}

fn heading(problem: &Problem, style: Style) -> String {
    let titles = &problem.publication.titles;
    let title = titles
        .exactly(style.say("en", "zh"))
        .unwrap_or(&problem.title);
    if title == problem.name {
        problem.name.clone()
    } else {
        format!("{title} ({})", problem.name)
    }
}

/// Any entry whose score is unknown is coloured like a judge error.
fn css_class(entry: &ProblemEntry) -> &'static str {
    match entry.outcome {
        EntryOutcome::Graded(_) => entry.verdict_or_status(),
        EntryOutcome::Missing => Verdict::Skip.code(),
        EntryOutcome::Unjudged | EntryOutcome::Ambiguous | EntryOutcome::Unreadable => {
            Verdict::Je.code()
        }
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
