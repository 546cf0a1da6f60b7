//! The tests of a problem that the most contestants failed.

use super::heat_map::HeatMap;
use crate::base::verdict::Verdict;

const MOST_LISTED: usize = 5;

pub(super) struct HardTest<'a> {
    pub index: usize,
    pub name: &'a str,
    pub failed: usize,
    /// How many did not get as far as this test.
    pub not_run: usize,
}

pub(super) fn hardest_tests<'a>(map: &HeatMap<'a>) -> Vec<HardTest<'a>> {
    let Some(first) = map.rows.first() else {
        return Vec::new();
    };
    let mut tests = Vec::new();
    for (index, test) in first.result.tests.iter().enumerate() {
        let verdicts = || map.rows.iter().map(|row| row.result.tests[index].verdict);
        tests.push(HardTest {
            index,
            name: &test.name,
            failed: verdicts()
                .filter(|&verdict| verdict.is_failure() && verdict != Verdict::Je)
                .count(),
            not_run: verdicts()
                .filter(|&verdict| verdict == Verdict::Skip)
                .count(),
        });
    }
    tests.retain(|test| test.failed > 0);
    tests.sort_by_key(|test| std::cmp::Reverse(test.failed));
    tests.truncate(MOST_LISTED);
    tests
}
