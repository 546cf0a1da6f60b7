//! The histogram, the mean and the median of a set of scores.

use num_traits::ToPrimitive;

use super::display::percent;
use crate::base::score::Score;

/// The scores below the maximum fall into this many equal ranges. The maximum has its own bar.
const RANGES: usize = 10;

pub(super) struct Distribution {
    pub max_score: Score,
    pub bars: Vec<HistogramBar>,
    pub count: usize,
    pub mean: String,
    pub median: String,
}

pub(super) struct HistogramBar {
    pub range: String,
    pub count: usize,
    /// The height, as a percentage of the tallest bar.
    pub percent: u32,
}

impl Distribution {
    pub fn new<'a>(scores: impl Iterator<Item = &'a Score>, max_score: Score) -> Self {
        let mut scores: Vec<_> = scores.collect();
        scores.sort();
        Self {
            bars: histogram(&scores, &max_score),
            count: scores.len(),
            mean: mean_text(&scores),
            median: mean_text(middle(&scores)),
            max_score,
        }
    }

    pub fn full_scores(&self) -> usize {
        self.bars[RANGES].count
    }
}

fn histogram(scores: &[&Score], max_score: &Score) -> Vec<HistogramBar> {
    let width = max_score / RANGES;
    let mut counts = [0; RANGES + 1];
    for &score in scores {
        let index = if score >= max_score {
            RANGES
        } else {
            let ranges_below = (&score.0 / &width.0).to_integer();
            ranges_below.to_usize().unwrap_or(RANGES)
        };
        counts[index] += 1;
    }
    let tallest = counts.into_iter().max().unwrap_or_default();
    let mut bars = Vec::new();
    for (index, count) in counts.into_iter().enumerate() {
        let range = if index == RANGES {
            max_score.to_string()
        } else {
            let start = &width * &Score::whole(index);
            let end = &width * &Score::whole(index + 1);
            format!("{start} to under {end}")
        };
        bars.push(HistogramBar {
            range,
            count,
            percent: percent(count as f64, tallest as f64),
        });
    }
    bars
}

fn mean_text(scores: &[&Score]) -> String {
    if scores.is_empty() {
        return "–".to_owned();
    }
    let total: Score = scores.iter().copied().sum();
    let mean = &total / scores.len();
    mean.rounded(1).to_string()
}

/// The middle item, or the middle two if their number is even.
fn middle<T>(sorted: &[T]) -> &[T] {
    if sorted.is_empty() {
        return sorted;
    }
    let first = (sorted.len() - 1) / 2;
    let last = sorted.len() / 2;
    &sorted[first..=last]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn distribution(scores: &[&str], max_score: &str) -> Distribution {
        let scores: Vec<Score> = scores.iter().map(|score| score.parse().unwrap()).collect();
        Distribution::new(scores.iter(), max_score.parse().unwrap())
    }

    #[test]
    fn a_score_on_an_edge_belongs_to_the_range_that_starts_there() {
        let distribution = distribution(&["100", "0", "9.99", "10", "30", "99.99"], "100");
        let counts: Vec<usize> = distribution.bars.iter().map(|bar| bar.count).collect();
        assert_eq!(counts, [2, 1, 0, 1, 0, 0, 0, 0, 0, 1, 1]);
        assert_eq!(distribution.mean, "41.7");
        assert_eq!(distribution.median, "20");
    }

    #[test]
    fn there_may_be_no_scores_or_no_points() {
        assert_eq!(distribution(&[], "100").mean, "–");
        assert_eq!(distribution(&["0"], "0").median, "0");
    }
}
