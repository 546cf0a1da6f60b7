//! The candidates that a type offers when every value is to be listed.

use crate::input::bounds::interval::Interval;
use crate::input::values::value::Value;

/// The candidates for a value: one for each way to choose a digit below every radix.
pub(crate) struct Listing<'a> {
    pub radices: Vec<i128>,
    pub decode: Decoder<'a>,
}

type Decoder<'a> = Box<dyn Fn(&[usize]) -> Option<Value> + 'a>;

impl<'a> Listing<'a> {
    /// Every list of `count` numbers of `allowed`.
    pub fn numbers(
        allowed: Interval,
        count: usize,
        make: impl Fn(Vec<i64>) -> Option<Value> + 'a,
    ) -> Self {
        let decode = move |digits: &[usize]| {
            make(
                digits
                    .iter()
                    .map(|&digit| (allowed.lo + digit as i128) as i64)
                    .collect(),
            )
        };
        Self {
            radices: vec![allowed.count(); count],
            decode: Box::new(decode),
        }
    }

    /// Every order of `0..count`.
    pub fn orders(count: usize, make: impl Fn(Vec<u32>) -> Option<Value> + 'a) -> Self {
        let decode = move |digits: &[usize]| {
            let mut left: Vec<_> = (0..count as u32).collect();
            make(digits.iter().map(|&digit| left.remove(digit)).collect())
        };
        Self {
            radices: (1..=count as i128).rev().collect(),
            decode: Box::new(decode),
        }
    }
}
