//! Compares the contestants' programs for each problem.

use super::standings::{Row, SimilarPrograms};
use crate::program::Source;
use crate::similarity::Comparison;

/// Returns one for each of the `problem_count` problems.
pub(crate) fn compare_programs(
    rows: &[Row],
    problem_count: usize,
    templates: &[Source],
    jobs: usize,
) -> Vec<SimilarPrograms> {
    let mut all = Vec::new();
    for problem in 0..problem_count {
        let mut owners = Vec::new();
        let mut programs = Vec::new();
        for (index, row) in rows.iter().enumerate() {
            if let Some(source) = row.entries[problem].source() {
                owners.push(index);
                programs.push(source);
            }
        }
        let comparison = Comparison::new(&programs, templates, jobs);
        all.push(SimilarPrograms {
            rows: owners,
            comparison,
        });
    }
    all
}
