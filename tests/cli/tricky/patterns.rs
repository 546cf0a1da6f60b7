//! `tricky` makes the patterns that random inputs lack. The reference here prints nothing, so the
//! strategies get no help from its answers.

use std::collections::BTreeSet;

use super::{Test, generate, problem};

/// Asserts that `tricky` makes a test with the pattern, and that `edge` and `random` make none.
fn only_tricky_makes(input: &str, has_pattern: impl Fn(&Test) -> bool) {
    let reference = ["a.c", "int main(void) {}"];
    let recipes = "[edge, random: 10, tricky]";
    let mut tests = generate(&problem(input, reference, recipes), "");
    tests.retain(|_, test| has_pattern(test));
    let names: Vec<_> = tests.keys().collect();
    assert!(!names.is_empty(), "no test has the pattern");
    let is_tricky = |name: &&String| name.starts_with("tricky");
    assert!(names.iter().all(is_tricky), "{names:?}");
}

fn gcd(first: i64, second: i64) -> i64 {
    if second == 0 {
        first.abs()
    } else {
        gcd(second, first % second)
    }
}

fn different<T: Ord>(items: &[T]) -> usize {
    items.iter().collect::<BTreeSet<_>>().len()
}

#[test]
fn distinct_values_share_a_remainder() {
    needs!("gcc");
    let input = "{lines: [n, a], vars: {n: 30..900, a: {array: n, of: 1..10^9, distinct: true}}}";
    only_tricky_makes(input, |test| {
        let array = &test.numbers()[1..];
        let gaps: Vec<_> = array.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let step = gaps.iter().copied().fold(0, gcd);
        step > 1 && array[0] % step != 0 && different(&gaps) > 2
    });
}

#[test]
fn many_different_values_divide_a_parameter() {
    needs!("gcc");
    let input = "{lines: [n m, a], vars: {n: 1..900, m: 1..10^16, a: {array: n, of: 1..10^16}}}";
    only_tricky_makes(input, |test| {
        let numbers = test.numbers();
        let mut divisors = numbers[2..].to_vec();
        divisors.retain(|number| numbers[1] % number == 0);
        different(&divisors) >= 4 && 4 * divisors.len() >= 3 * (numbers.len() - 2)
    });
}

#[test]
fn long_numbers_have_patterns_in_their_digits() {
    needs!("gcc");
    let input = "{lines: [a], vars: {a: {array: 50, of: 1..10^18}}}";
    only_tricky_makes(input, |test| {
        let mut numbers = test.numbers();
        numbers.retain(|&number| {
            let is_sparse = (2..=4).contains(&number.count_ones());
            let digits = number.to_string().into_bytes();
            let is_mirrored = digits.iter().eq(digits.iter().rev());
            number > 1 << 20 && (is_sparse || is_mirrored)
        });
        different(&numbers) >= 10
    });
}

#[test]
fn an_array_of_indices_has_swapped_pairs_and_a_long_chain() {
    needs!("gcc");
    let input = "{lines: [n, a], vars: {n: 1..900, a: {array: n, of: 1..n}}}";
    only_tricky_makes(input, |test| {
        let next = test.numbers();
        let target = |index: usize| next[index] as usize;
        let fixed = (1..next.len()).filter(|&index| target(index) == index);
        let returning = (1..next.len()).filter(|&index| target(target(index)) == index);
        let fixed = fixed.count();
        fixed > 450 && returning.count() > fixed
    });
    only_tricky_makes(input, |test| {
        let next = test.numbers();
        let walk = std::iter::successors(Some(1_usize), |&index| Some(next[index] as usize));
        different(&walk.take(900).collect::<Vec<_>>()) == 900
    });
}

#[test]
fn a_permutation_is_made_of_sorted_runs() {
    needs!("gcc");
    let input = "{lines: [p], vars: {p: {permutation: 200}}}";
    only_tricky_makes(input, |test| {
        let numbers = test.numbers();
        let steps: Vec<_> = numbers.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let turns = steps.windows(2).filter(|pair| pair[0] * pair[1] < 0);
        different(&steps) > 8 && turns.count() < 20
    });
}

#[test]
fn many_letters_occur_equally_often_in_no_order() {
    needs!("gcc");
    let input = "{lines: [s], vars: {s: {string: 77, of: a-z}}}";
    only_tricky_makes(input, |test| {
        let text = test.input.trim();
        let counts: Vec<_> = text.chars().map(|c| text.matches(c).count()).collect();
        let is_periodic = (1..39).any(|period| text.starts_with(&text[period..]));
        counts[0] <= 11 && different(&counts) == 1 && !is_periodic
    });
}

#[test]
fn a_string_holds_the_reverse_of_a_piece_that_is_no_palindrome() {
    needs!("gcc");
    let input = "{lines: [s], vars: {s: {string: 100, of: a-z}}}";
    only_tricky_makes(input, |test| {
        let text = test.input.trim();
        let reversed: String = text.chars().rev().collect();
        let is_mirrored = |piece: &str| reversed.contains(piece);
        let has_piece = (0..=92).any(|start| {
            let piece = &text[start..start + 8];
            different(piece.as_bytes()) > 2 && is_mirrored(piece)
        });
        has_piece && text[..50] != reversed[..50] && different(text.as_bytes()) > 5
    });
}

#[test]
fn later_strings_spell_the_first_one() {
    needs!("gcc");
    let input = "{lines: [s, w], vars: {s: {string: 20..30, of: a-z}, \
                 w: {array: 30, of: {string: 1..5, of: a-z}}}}";
    only_tricky_makes(input, |test| {
        let words: Vec<_> = test.input.split_whitespace().collect();
        different(words[0].as_bytes()) > 5 && words[1..].concat().starts_with(words[0])
    });
}

#[test]
fn values_double_up_to_the_top_of_their_range() {
    needs!("gcc");
    let input = "{lines: [n, a], vars: {n: 1..600, a: {array: n, of: 1..10^15}}}";
    only_tricky_makes(input, |test| {
        let numbers = test.numbers();
        let pairs = numbers[1..].windows(2);
        pairs.filter(|pair| pair[1] == 2 * pair[0]).count() >= 40
    });
}
