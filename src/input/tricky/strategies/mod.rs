//! The table of strategies. Each has one file, and offers the ideas that suit a description.

mod coincidences;
mod copies;
mod dense;
mod digits;
mod divisibility;
mod earlier_rows;
mod grids;
mod hash_tables;
mod index_arrays;
mod intervals;
mod latin_squares;
mod letter_counts;
mod mixed;
mod modulus;
mod orders;
mod points;
mod polynomial_hashes;
mod progressions;
mod proportion;
mod queries;
mod quicksort;
mod ramps;
mod reachable;
mod shortest_paths;
mod special_numbers;
mod strings;
mod sums;
mod trees;
mod union_find;

use super::idea::{Idea, Size};
use super::survey::Survey;

/// It lists its most useful ideas first.
type Strategy = fn(&Survey) -> Vec<Idea>;

/// The strategies take turns in this order, so that a budget drops only the last ideas of each. The
/// number is how many small ideas, and how many large ones, a strategy gives in one turn.
const STRATEGIES: &[(Strategy, usize)] = &[
    (trees::ideas, 4),
    (reachable::ideas, 3),
    (shortest_paths::ideas, 3),
    (dense::ideas, 2),
    (coincidences::ideas, 2),
    (strings::ideas, 4),
    (grids::ideas, 3),
    (latin_squares::ideas, 2),
    (earlier_rows::ideas, 2),
    (queries::ideas, 2),
    (proportion::ideas, 2),
    (intervals::ideas, 2),
    (sums::ideas, 2),
    (copies::ideas, 2),
    (index_arrays::ideas, 2),
    (special_numbers::ideas, 2),
    (mixed::ideas, 1),
    (union_find::ideas, 2),
    (polynomial_hashes::ideas, 1),
    (hash_tables::ideas, 2),
    (ramps::ideas, 1),
    (points::ideas, 2),
    (orders::ideas, 1),
    (modulus::ideas, 1),
    (quicksort::ideas, 1),
    (divisibility::ideas, 2),
    (progressions::ideas, 2),
    (letter_counts::ideas, 1),
    (digits::ideas, 1),
];

/// The ideas of all the strategies, the most useful first.
pub(super) fn ideas(survey: &Survey) -> Vec<Idea> {
    let mut by_turn = Vec::new();
    for &(strategy, per_turn) in STRATEGIES {
        let mut small = 0;
        let mut large = 0;
        for idea in strategy(survey) {
            let earlier = if idea.size == Size::Large {
                &mut large
            } else {
                &mut small
            };
            let mut turn = *earlier / per_turn;
            // Where no input is large, most large ideas only repeat the small ones.
            if idea.size == Size::Large && !survey.can_be_large() {
                turn = 2 * turn + 2;
            }
            by_turn.push((turn, idea));
            *earlier += 1;
        }
    }
    by_turn.sort_by_key(|(turn, _)| *turn);
    by_turn.into_iter().map(|(_, idea)| idea).collect()
}
