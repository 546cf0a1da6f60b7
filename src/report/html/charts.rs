//! How a set of scores is spread.

use num_traits::ToPrimitive;

use super::percent;
use crate::base::score::Score;

/// The scores below the full one fall into this many equal ranges. The full score has a bar of its own.
const RANGES: usize = 10;

pub(super) struct Spread {
    pub most: Score,
    pub bars: Vec<Bar>,
    pub count: usize,
    pub mean: String,
    pub median: String,
}

pub(super) struct Bar {
    pub range: String,
    pub count: usize,
    /// Of the tallest bar.
    pub percent: u32,
}

impl Spread {
    pub fn new<'a>(scores: impl Iterator<Item = &'a Score>, most: Score) -> Self {
        let mut scores: Vec<_> = scores.collect();
        scores.sort();
        let step = &most / RANGES;
        let mut counts = [0; RANGES + 1];
        for score in &scores {
            let place = if **score >= most {
                None
            } else {
                (&score.0 / &step.0).to_integer().to_usize()
            };
            counts[place.unwrap_or(RANGES)] += 1;
        }
        let tallest = counts.into_iter().max().unwrap_or_default();
        let edge = |place| &step * &Score::whole(place);
        let bar = |(place, count): (usize, usize)| Bar {
            range: if place == RANGES {
                most.to_string()
            } else {
                format!("{} to under {}", edge(place), edge(place + 1))
            },
            count,
            percent: percent(count as f64, tallest as f64),
        };
        let count = scores.len();
        let mean = |scores: &[&Score]| match scores.len() {
            0 => "–".to_owned(),
            count => (&scores.iter().copied().sum::<Score>() / count)
                .rounded(1)
                .to_string(),
        };
        let middle = &scores[count.saturating_sub(1) / 2..(count / 2 + 1).min(count)];
        Self {
            bars: counts.into_iter().enumerate().map(bar).collect(),
            count,
            mean: mean(&scores),
            median: mean(middle),
            most,
        }
    }

    pub fn full(&self) -> usize {
        self.bars[RANGES].count
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spread(scores: &[&str], most: &str) -> (Vec<usize>, String, String) {
        let scores: Vec<Score> = scores.iter().map(|score| score.parse().unwrap()).collect();
        let spread = Spread::new(scores.iter(), most.parse().unwrap());
        (
            spread.bars.iter().map(|bar| bar.count).collect(),
            spread.mean,
            spread.median,
        )
    }

    #[test]
    fn a_score_on_an_edge_belongs_to_the_range_that_starts_there() {
        let (counts, mean, median) = spread(&["100", "0", "9.99", "10", "30", "99.99"], "100");
        assert_eq!(
            (counts, &*mean, &*median),
            (vec![2, 1, 0, 1, 0, 0, 0, 0, 0, 1, 1], "41.7", "20")
        );
    }

    #[test]
    fn no_scores_and_no_points_are_no_trouble() {
        assert_eq!(spread(&[], "100").1, "–");
        assert_eq!(spread(&["0"], "0").2, "0");
    }
}
