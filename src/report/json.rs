//! `results.json`, which is also what `contest --json` prints.

use serde::Serialize;

use crate::base::score::Score;
use crate::base::verdict::Verdict;
use crate::contest::{ProblemEntry, Row, Standings};
use crate::grader::{SCHEMA, SubmissionResult};
use crate::problem::Problem;

#[derive(Serialize)]
pub(crate) struct Document<'a> {
    title: &'a str,
    problems: Vec<&'a str>,
    max_score: Score,
    judged: usize,
    notes: &'a [String],
    standings: Vec<Standing<'a>>,
    results: Vec<Owned<'a>>,
}

#[derive(Serialize)]
struct Versioned<'a> {
    schema: u32,
    #[serde(flatten)]
    document: &'a Document<'a>,
}

#[derive(Serialize)]
struct Standing<'a> {
    rank: usize,
    contestant: &'a str,
    /// `None` while any problem's score is unknown.
    score: Option<&'a Score>,
    known_score: &'a Score,
    problems: Vec<Attempt<'a>>,
    notes: &'a [String],
}

#[derive(Serialize)]
struct Attempt<'a> {
    problem: &'a str,
    status: &'static str,
    verdict: Option<Verdict>,
    score: Option<Score>,
    notes: &'a [String],
}

#[derive(Serialize)]
struct Owned<'a> {
    contestant: &'a str,
    #[serde(flatten)]
    result: &'a SubmissionResult,
}

impl<'a> Document<'a> {
    /// With the version that the command line puts on all that it prints.
    pub(super) fn to_file(&self) -> serde_json::Result<Vec<u8>> {
        serde_json::to_vec(&Versioned {
            schema: SCHEMA,
            document: self,
        })
    }

    pub fn new(standings: &'a Standings<'a>) -> Self {
        let attempt = |(problem, entry): (&'a Problem, &'a ProblemEntry)| Attempt {
            problem: &problem.name,
            status: entry.status(),
            verdict: entry.result().map(|result| result.verdict),
            score: entry.score(),
            notes: &entry.notes,
        };
        let standing = |row: &'a Row| Standing {
            rank: row.rank,
            contestant: &row.contestant,
            score: row.is_complete().then_some(&row.points),
            known_score: &row.points,
            problems: standings
                .problems
                .iter()
                .zip(&row.entries)
                .map(attempt)
                .collect(),
            notes: &row.notes,
        };
        let results = |row: &'a Row| {
            row.entries
                .iter()
                .filter_map(ProblemEntry::result)
                .map(|result| Owned {
                    contestant: &row.contestant,
                    result,
                })
        };
        Self {
            title: &standings.title,
            problems: standings
                .problems
                .iter()
                .map(|problem| problem.name.as_str())
                .collect(),
            max_score: standings.max_score(),
            judged: standings.judged,
            notes: &standings.notes,
            standings: standings.rows.iter().map(standing).collect(),
            results: standings.rows.iter().flat_map(results).collect(),
        }
    }
}
