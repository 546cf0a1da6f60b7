//! Lists of digits in dictionary order, without visiting those that break a restriction.

use std::ops::{ControlFlow, Range};

/// What the first digits of a list must obey. They all have the same radix.
pub(crate) enum Restriction {
    /// Each is at least the one before.
    Rising,
    /// Each is at most the one before.
    Falling,
    /// They rise and fall in turn.
    Zigzag,
    Distinct,
    /// How often each digit occurs. `None` allows any number of times.
    Counts(Vec<Option<usize>>),
}

/// Every way to choose a digit below each radix, or those that obey a restriction.
pub(crate) struct Digits {
    radices: Vec<usize>,
    restriction: Restriction,
    /// How many digits the restriction applies to.
    restricted: usize,
}

/// The first digits of a list, as it is being built.
struct Prefix<'a> {
    of: &'a Digits,
    digits: Vec<usize>,
    /// How often each digit occurs among the restricted ones.
    uses: Vec<usize>,
    /// How many more digits [`Restriction::Counts`] needs.
    missing: usize,
}

impl Digits {
    pub fn new(radices: Vec<i128>) -> Self {
        let radices = radices
            .into_iter()
            .map(|radix| usize::try_from(radix.max(0)).unwrap_or(usize::MAX));
        Self {
            radices: radices.collect(),
            restriction: Restriction::Rising,
            restricted: 0,
        }
    }

    pub fn restrict(&mut self, count: usize, restriction: Restriction) {
        self.restricted = count;
        self.restriction = restriction;
    }

    /// The number of digits in each list.
    pub fn length(&self) -> usize {
        self.radices.len()
    }

    /// The number of lists, unless it is more than `most`.
    pub fn count(&self, most: usize) -> Option<usize> {
        if self.is_impossible() {
            return Some(0);
        }
        let free = &self.radices[self.restricted..];
        let endings = free
            .iter()
            .try_fold(1usize, |product, &radix| product.checked_mul(radix))?;
        // This keeps `Prefix::uses` small.
        if self.restricted > 0 && self.radices[0] > most.max(u8::MAX.into()) {
            return None;
        }
        let length = self.restricted;
        if matches!(self.restriction, Restriction::Distinct) && factorial_exceeds(length, most) {
            return None;
        }
        let mut count = 0usize;
        let counted = self.walk(self.restricted, &mut |_| {
            count = count.saturating_add(endings);
            if count > most {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        counted.is_continue().then_some(count)
    }

    /// Visits each list. Call [`Self::count`] first, since there may be too many.
    pub fn visit(&self, mut visit: impl FnMut(&[usize])) {
        if self.is_impossible() {
            return;
        }
        let _ = self.walk(self.length(), &mut |digits| {
            visit(digits);
            ControlFlow::Continue(())
        });
    }

    /// If this is false, every prefix that obeys the restriction can be completed. So the work of
    /// a walk is in proportion to the lists that it finds.
    fn is_impossible(&self) -> bool {
        if self.radices.contains(&0) {
            return true;
        }
        match &self.restriction {
            Restriction::Distinct => self.restricted > 0 && self.restricted > self.radices[0],
            Restriction::Counts(counts) => {
                let counted = total(counts);
                counted > self.restricted || (counted < self.restricted && !counts.contains(&None))
            }
            Restriction::Rising | Restriction::Falling | Restriction::Zigzag => false,
        }
    }

    /// Visits each allowed prefix of `length` digits.
    fn walk(
        &self,
        length: usize,
        visit: &mut dyn FnMut(&[usize]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut prefix = Prefix::new(self);
        let mut least = 0;
        loop {
            if prefix.digits.len() == length {
                visit(&prefix.digits)?;
            } else if let Some(digit) = prefix.next_digit(least) {
                prefix.push(digit);
                least = 0;
                continue;
            }
            let Some(last) = prefix.pop() else {
                return ControlFlow::Continue(());
            };
            least = last + 1;
        }
    }
}

fn factorial_exceeds(number: usize, most: usize) -> bool {
    let factorial = (1..=number).try_fold(1usize, usize::checked_mul);
    factorial.is_none_or(|factorial| factorial > most)
}

fn total(counts: &[Option<usize>]) -> usize {
    let counts = counts.iter().flatten();
    counts.fold(0, |sum, &count| sum.saturating_add(count))
}

impl<'a> Prefix<'a> {
    fn new(of: &'a Digits) -> Self {
        let radix = if of.restricted > 0 { of.radices[0] } else { 0 };
        let missing = if let Restriction::Counts(counts) = &of.restriction {
            total(counts)
        } else {
            0
        };
        Self {
            of,
            digits: Vec::new(),
            uses: vec![0; radix],
            missing,
        }
    }

    /// The smallest digit from `least` upward that may come next.
    fn next_digit(&self, least: usize) -> Option<usize> {
        let position = self.digits.len();
        let mut choices = least..self.of.radices[position];
        if position >= self.of.restricted {
            return choices.next();
        }
        match &self.of.restriction {
            Restriction::Rising => self.in_order(choices, true),
            Restriction::Falling => self.in_order(choices, false),
            Restriction::Zigzag => self.in_order(choices, position % 2 == 1),
            Restriction::Distinct => choices.find(|&digit| self.uses[digit] == 0),
            Restriction::Counts(counts) => choices.find(|&digit| match counts[digit] {
                Some(count) => self.uses[digit] < count,
                None => self.missing < self.of.restricted - position,
            }),
        }
    }

    fn in_order(&self, choices: Range<usize>, rises: bool) -> Option<usize> {
        let Range { mut start, mut end } = choices;
        match self.digits.last() {
            Some(&last) if rises => start = start.max(last),
            Some(&last) => end = end.min(last + 1),
            None => {}
        }
        (start..end).next()
    }

    fn push(&mut self, digit: usize) {
        if self.digits.len() < self.of.restricted {
            self.uses[digit] += 1;
            self.missing -= usize::from(self.is_counted(digit));
        }
        self.digits.push(digit);
    }

    fn pop(&mut self) -> Option<usize> {
        let digit = self.digits.pop()?;
        if self.digits.len() < self.of.restricted {
            self.uses[digit] -= 1;
            self.missing += usize::from(self.is_counted(digit));
        }
        Some(digit)
    }

    fn is_counted(&self, digit: usize) -> bool {
        matches!(&self.of.restriction, Restriction::Counts(counts) if counts[digit].is_some())
    }
}
