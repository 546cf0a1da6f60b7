//! `results.json`, which is also what `contest --json` prints.

use serde::Serialize;

use crate::base::locale::Locale;
use crate::base::score::Score;
use crate::base::verdict::Verdict;
use crate::contest::{ProblemEntry, Row, Standings};
use crate::grader::{SCHEMA, SubmissionResult};
use crate::problem::Problem;

#[derive(Serialize)]
pub(crate) struct ContestDocument<'a> {
    title: &'a str,
    problems: Vec<&'a str>,
    max_score: Score,
    judged: usize,
    notes: &'a [String],
    warnings: Vec<String>,
    standings: Vec<Standing<'a>>,
    results: Vec<ContestantResult<'a>>,
    /// The highest score comes first.
    similar: Vec<SimilarPair<'a>>,
}

#[derive(Serialize)]
struct SimilarPair<'a> {
    problem: &'a str,
    contestants: [&'a str; 2],
    score: f64,
}

#[derive(Serialize)]
struct Versioned<'a> {
    schema: u32,
    #[serde(flatten)]
    document: &'a ContestDocument<'a>,
}

#[derive(Serialize)]
struct Standing<'a> {
    rank: usize,
    contestant: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a str>,
    /// This is `None` while the score on any problem is unknown.
    score: Option<&'a Score>,
    known_score: &'a Score,
    problems: Vec<ProblemStanding<'a>>,
    notes: &'a [String],
    /// Lateness, extensions, overrides and comments.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    remarks: Vec<String>,
}

#[derive(Serialize)]
struct ProblemStanding<'a> {
    problem: &'a str,
    status: &'static str,
    verdict: Option<Verdict>,
    score: Option<Score>,
    notes: &'a [String],
}

#[derive(Serialize)]
struct ContestantResult<'a> {
    contestant: &'a str,
    #[serde(flatten)]
    result: &'a SubmissionResult,
}

impl<'a> ContestDocument<'a> {
    pub fn new(standings: &'a Standings<'a>) -> Self {
        let mut rows = Vec::new();
        let mut results = Vec::new();
        for row in &standings.rows {
            rows.push(Standing::new(row, standings));
            for result in row.entries.iter().filter_map(ProblemEntry::result) {
                results.push(ContestantResult {
                    contestant: &row.contestant,
                    result,
                });
            }
        }
        let names = standings.problems.iter().map(|problem| &*problem.name);
        Self {
            title: &standings.title,
            problems: names.collect(),
            max_score: standings.max_score(),
            judged: standings.judged,
            notes: &standings.notes,
            warnings: standings.problem_warnings(),
            standings: rows,
            results,
            similar: similar_pairs(standings),
        }
    }

    /// Adds the `schema` field, as the command line does to all JSON that it prints.
    pub(super) fn to_file(&self) -> serde_json::Result<Vec<u8>> {
        serde_json::to_vec(&Versioned {
            schema: SCHEMA,
            document: self,
        })
    }
}

fn similar_pairs<'a>(standings: &'a Standings<'a>) -> Vec<SimilarPair<'a>> {
    let mut pairs = Vec::new();
    for (problem, similar) in standings.problems.iter().zip(&standings.similar) {
        for pair in &similar.comparison.pairs {
            pairs.push(SimilarPair {
                problem: &problem.name,
                contestants: pair
                    .programs
                    .map(|program| &*standings.rows[similar.rows[program]].contestant),
                score: (pair.score * 1e4).round() / 1e4,
            });
        }
    }
    pairs.sort_by(|a, b| b.score.total_cmp(&a.score));
    pairs
}

impl<'a> Standing<'a> {
    fn new(row: &'a Row, standings: &'a Standings<'a>) -> Self {
        let score = if row.is_complete() {
            Some(&row.points)
        } else {
            None
        };
        let entries = standings.problems.iter().zip(&row.entries);
        let problems = entries.map(|(problem, entry)| ProblemStanding::new(problem, entry));
        Self {
            rank: row.rank,
            contestant: &row.contestant,
            id: row.identity.id.as_deref(),
            score,
            known_score: &row.points,
            problems: problems.collect(),
            notes: &row.notes,
            remarks: standings.remarks_on(row, Locale::English),
        }
    }
}

impl<'a> ProblemStanding<'a> {
    fn new(problem: &'a Problem, entry: &'a ProblemEntry) -> Self {
        Self {
            problem: &problem.name,
            status: entry.status(),
            verdict: entry.result().map(|result| result.verdict),
            score: entry.score(),
            notes: &entry.notes,
        }
    }
}
