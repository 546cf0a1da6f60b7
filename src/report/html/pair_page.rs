//! Two similar programs side by side, with the lines that they share marked.

use askama::Template;

use super::display::percent;
use super::listing::{self, SourceListing};
use crate::contest::Standings;
use crate::report::Style;

#[derive(Template)]
#[template(path = "html/templates/pair.html")]
pub(super) struct PairPage<'a> {
    style: Style,
    problem: &'a str,
    problem_url: String,
    percent: u32,
    /// Each contestant's name and files.
    sides: Vec<(&'a str, Vec<SourceListing<'a>>)>,
}

impl<'a> PairPage<'a> {
    /// `rank` is the pair's index among those of the problem.
    pub fn new(
        standings: &'a Standings<'a>,
        problem: usize,
        rank: usize,
        problem_url: String,
        style: Style,
    ) -> Self {
        let similar = &standings.similar[problem];
        let pair = similar.comparison.pairs[rank];
        let mut sides = Vec::new();
        for program in pair.programs {
            let row = &standings.rows[similar.rows[program]];
            let entry = &row.entries[problem];
            let (Some(source), Some(result)) = (entry.source(), entry.result()) else {
                continue;
            };
            let shared = similar.comparison.shared_lines(pair, source);
            let mut listings = listing::listings(source, &result.language, style);
            for listing in &mut listings {
                let own = shared.iter().filter(|(name, _)| *name == listing.name);
                listing.marked = own.map(|(_, line)| *line).collect();
            }
            sides.push((row.contestant.as_str(), listings));
        }
        Self {
            style,
            problem: &standings.problems[problem].name,
            problem_url,
            percent: percent(pair.score, 1.0),
            sides,
        }
    }
}
