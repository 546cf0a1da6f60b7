//! The candidates that a type offers when every value is to be listed.

use super::digits::{Digits, Restriction};
use super::set::NumberSet;
use crate::input::bounds::interval::Interval;
use crate::input::values::value::Value;

/// The candidates for a value: one for each list of digits that `digits` allows.
pub(crate) struct Candidates<'a> {
    pub digits: Digits,
    pub decode: Decoder<'a>,
}

type Decoder<'a> = Box<dyn Fn(&[usize]) -> Option<Value> + 'a>;

impl<'a> Candidates<'a> {
    /// One candidate for each way to choose a digit below every radix.
    pub fn new(radices: Vec<i128>, decode: impl Fn(&[usize]) -> Option<Value> + 'a) -> Self {
        Self {
            digits: Digits::new(radices),
            decode: Box::new(decode),
        }
    }

    /// Keeps the candidates whose first `count` digits obey `restriction`. Their order stays.
    pub fn restricted(mut self, count: usize, restriction: Restriction) -> Self {
        self.digits.restrict(count, restriction);
        self
    }

    /// Every list of `count` numbers of `allowed`.
    pub fn numbers(
        allowed: Interval,
        count: usize,
        make: impl Fn(Vec<i64>) -> Option<Value> + 'a,
    ) -> Self {
        Self::new(vec![allowed.count(); count], move |digits| {
            let numbers = digits.iter().map(|&digit| allowed.lo + digit as i128);
            make(numbers.map(|number| number as i64).collect())
        })
    }

    /// As [`Self::numbers`], for a set that may have gaps.
    pub fn members(
        allowed: NumberSet,
        count: usize,
        make: impl Fn(Vec<i64>) -> Option<Value> + 'a,
    ) -> Self {
        Self::numbers(allowed.ranks(), count, move |mut numbers| {
            allowed.unrank(&mut numbers);
            make(numbers)
        })
    }

    /// Every order of `0..count`.
    pub fn orders(count: usize, make: impl Fn(Vec<u32>) -> Option<Value> + 'a) -> Self {
        let radices = (1..=count as i128).rev().collect();
        Self::new(radices, move |digits| {
            let mut unused: Vec<_> = (0..count as u32).collect();
            make(digits.iter().map(|&digit| unused.remove(digit)).collect())
        })
    }
}
