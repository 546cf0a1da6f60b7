//! `results.json`, which is also what `contest --json` prints.

use serde::Serialize;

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
    /// This is `None` while the score on any problem is unknown.
    score: Option<&'a Score>,
    known_score: &'a Score,
    problems: Vec<ProblemStanding<'a>>,
    notes: &'a [String],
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
            rows.push(Standing::new(row, standings.problems));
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

impl<'a> Standing<'a> {
    fn new(row: &'a Row, problems: &'a [Problem]) -> Self {
        let score = if row.is_complete() {
            Some(&row.points)
        } else {
            None
        };
        let entries = problems.iter().zip(&row.entries);
        let problems = entries.map(|(problem, entry)| ProblemStanding::new(problem, entry));
        Self {
            rank: row.rank,
            contestant: &row.contestant,
            score,
            known_score: &row.points,
            problems: problems.collect(),
            notes: &row.notes,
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
