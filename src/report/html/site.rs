//! The pages about a class, and the links between them.

use std::collections::BTreeMap;
use std::io;

use askama::Template;

use super::card::{Card, limits_text};
use super::charts::Spread;
use super::heat::Heat;
use super::sheet::{Part, Sheet};
use super::{finish, share, shown, sign};
use crate::base::units::counted;
use crate::base::verdict::Verdict;
use crate::contest::{EntryOutcome, ProblemEntry, Row, Standings};
use crate::problem::Problem;
use crate::report::names;

/// For the teacher.
pub(in crate::report) const PAGES: &str = "pages";
/// One file for each contestant, which links to no other.
pub(in crate::report) const HANDOUTS: &str = "handouts";
/// More notes than this start folded, so that the standings stay in sight.
const NOTES_UNFOLDED: usize = 4;

/// Rows and problems are known by their places in the standings.
#[derive(Clone, Copy)]
pub(in crate::report) enum Page {
    Problem(usize),
    Submission { row: usize, problem: usize },
    Handout(usize),
}

pub(in crate::report) struct Site<'a> {
    standings: &'a Standings<'a>,
    reveal: bool,
    contestant_files: Vec<String>,
    problem_files: Vec<String>,
    summaries: Vec<Summary<'a>>,
}

/// How the class did on one problem.
struct Summary<'a> {
    problem: &'a Problem,
    spread: Spread,
    heat: Heat<'a>,
    verdicts: BTreeMap<Verdict, usize>,
}

#[derive(Template)]
#[template(path = "html/templates/index.html")]
struct Index<'a> {
    site: &'a Site<'a>,
    standings: &'a Standings<'a>,
    totals: Spread,
    /// Whom each is about, and what it says.
    notes: Vec<(Option<&'a str>, String)>,
}

#[derive(Template)]
#[template(path = "html/templates/problem.html")]
struct ProblemPage<'a> {
    site: &'a Site<'a>,
    place: usize,
    summary: &'a Summary<'a>,
}

impl<'a> Site<'a> {
    pub fn new(standings: &'a Standings<'a>, reveal: bool) -> Self {
        let summary = |(place, problem): (usize, &'a Problem)| {
            let heat = Heat::new(standings, place);
            let mut verdicts = BTreeMap::new();
            heat.lines
                .iter()
                .for_each(|line| *verdicts.entry(line.result.verdict).or_default() += 1);
            let scores = heat
                .lines
                .iter()
                .filter_map(|line| line.result.score.as_ref());
            Summary {
                problem,
                spread: Spread::new(scores, problem.max_score()),
                heat,
                verdicts,
            }
        };
        Self {
            standings,
            reveal,
            contestant_files: names::file_stems(
                standings.rows.iter().map(|row| row.contestant.as_str()),
            ),
            problem_files: names::file_stems(
                standings
                    .problems
                    .iter()
                    .map(|problem| problem.name.as_str()),
            ),
            summaries: standings.problems.iter().enumerate().map(summary).collect(),
        }
    }

    /// All but the index.
    pub fn pages(&self) -> Vec<Page> {
        let mut pages: Vec<_> = (0..self.standings.rows.len()).map(Page::Handout).collect();
        for (problem, summary) in self.summaries.iter().enumerate() {
            pages.push(Page::Problem(problem));
            pages.extend(summary.heat.lines.iter().map(|line| Page::Submission {
                row: line.row,
                problem,
            }));
        }
        pages
    }

    /// From the folder of reports.
    pub fn path_of(&self, page: Page) -> String {
        match page {
            Page::Problem(problem) => format!("{PAGES}/{}.html", self.problem_files[problem]),
            Page::Submission { row, problem } => {
                format!(
                    "{PAGES}/{}/{}.html",
                    self.problem_files[problem], self.contestant_files[row]
                )
            }
            Page::Handout(row) => format!("{HANDOUTS}/{}.html", self.contestant_files[row]),
        }
    }

    fn address(&self, page: Page) -> String {
        let Ok(address) = askama::filters::urlencode(self.path_of(page));
        address.to_string()
    }

    fn problem_address(&self, problem: &usize) -> String {
        self.address(Page::Problem(*problem))
    }

    fn submission_address(&self, row: &usize, problem: &usize) -> String {
        self.address(Page::Submission {
            row: *row,
            problem: *problem,
        })
    }

    fn handout_address(&self, row: &usize) -> String {
        self.address(Page::Handout(*row))
    }

    pub fn index(&self) -> io::Result<Vec<u8>> {
        let standings = self.standings;
        let totals = standings
            .rows
            .iter()
            .filter(|row| row.is_complete())
            .map(|row| &row.points);
        finish(&Index {
            site: self,
            standings,
            totals: Spread::new(totals, standings.max_score()),
            notes: standings.all_notes(),
        })
    }

    pub fn render(&self, page: Page) -> io::Result<Vec<u8>> {
        match page {
            Page::Problem(place) => finish(&ProblemPage {
                site: self,
                place,
                summary: &self.summaries[place],
            }),
            Page::Submission { row, problem } => finish(&self.submission(row, problem)?),
            Page::Handout(row) => finish(&self.handout(&self.standings.rows[row])?),
        }
    }

    /// Holds no rank, so that the page changes only when this contestant's results do.
    fn submission(&self, place: usize, problem: usize) -> io::Result<Sheet> {
        let (row, problems) = (&self.standings.rows[place], self.standings.problems);
        let link = |page, words: String| (format!("../../{}", self.address(page)), words);
        let mut links = vec![("../../index.html".to_owned(), "← Standings".to_owned())];
        links.push(link(
            Page::Problem(problem),
            format!("Everyone on {}", problems[problem].name),
        ));
        let others = (0..problems.len())
            .filter(|&other| other != problem && row.entries[other].result().is_some());
        links.extend(others.map(|other| {
            link(
                Page::Submission {
                    row: place,
                    problem: other,
                },
                format!("Their {}", problems[other].name),
            )
        }));
        Ok(Sheet {
            title: row.contestant.clone(),
            subtitle: self.subtitle(row),
            links,
            notes: Vec::new(),
            parts: vec![part(&problems[problem], &row.entries[problem], "", true)?],
        })
    }

    fn handout(&self, row: &Row) -> io::Result<Sheet> {
        let entries = self.standings.problems.iter().zip(&row.entries).enumerate();
        let parts = entries.map(|(place, (problem, entry))| {
            part(problem, entry, &format!("p{place}"), self.reveal)
        });
        Ok(Sheet {
            title: row.contestant.clone(),
            subtitle: self.subtitle(row)
                + if self.reveal {
                    ""
                } else {
                    " · the data of secret tests is left out"
                },
            links: Vec::new(),
            notes: row.notes.clone(),
            parts: parts.collect::<Result<_, _>>()?,
        })
    }

    fn subtitle(&self, row: &Row) -> String {
        format!(
            "{} · total {} / {}",
            self.standings.title,
            row.total(),
            self.standings.max_score()
        )
    }
}

fn part(problem: &Problem, entry: &ProblemEntry, anchor: &str, reveal: bool) -> io::Result<Part> {
    let Problem { name, title, .. } = problem;
    let (heading, notes) = (
        if title == name {
            name.clone()
        } else {
            format!("{title} ({name})")
        },
        entry.notes.clone(),
    );
    let EntryOutcome::Graded(graded) = &entry.outcome else {
        let score = format!(
            "{} / {}",
            shown(entry.score().as_ref()),
            problem.max_score()
        );
        let remark = if entry.score().is_some() {
            "no submission was found"
        } else {
            "not judged"
        }
        .to_owned();
        return Ok(Part {
            heading,
            word: entry.verdict_or_status(),
            class: class_of(entry),
            score,
            remark,
            notes,
            card: String::new(),
        });
    };
    let (submission, result) = &**graded;
    let public = (!reveal).then(|| result.without_secrets());
    let card = Card {
        problem,
        result: public.as_ref().unwrap_or(result),
        source: submission.source(),
        anchor,
    };
    Ok(Part {
        notes,
        ..Part::of_card(heading, &card)?
    })
}

/// Whatever leaves a score unknown looks like a judge error.
fn class_of(entry: &ProblemEntry) -> &'static str {
    match entry.outcome {
        EntryOutcome::Graded(_) => entry.verdict_or_status(),
        EntryOutcome::Missing => Verdict::Skip.code(),
        EntryOutcome::Ambiguous | EntryOutcome::Unreadable => Verdict::Je.code(),
    }
}

/// What a column is sorted by: an entry with no score comes below a zero.
fn order_of(entry: &ProblemEntry) -> f64 {
    entry.earned().map_or(-1.0, |score| score.rounded(6))
}
