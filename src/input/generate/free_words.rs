//! Keeps room for distinct strings whose lengths have a total.
//!
//! There are few short strings, so the later elements of an array cannot all be left the shortest
//! length.

use super::chain::Stuck;
use crate::input::bounds::interval::Interval;
use crate::input::bounds::propagate::Rule;
use crate::input::expr::ast::{Expr, Op, VarId};
use crate::input::expr::source::Source;
use crate::input::spec::kind::Kind;
use crate::input::spec::list;
use crate::input::spec::model::Format;

pub(super) struct FreeWords {
    /// The variable for the length of an element.
    length: VarId,
    /// Each length from the shortest up, with how many strings of that length are still unused.
    /// It ends where there are enough for the whole array.
    unused: Vec<(i128, i128)>,
    /// What is left of the total.
    room: i128,
    /// How many elements are still to be made.
    left: i128,
    source: Source,
}

impl FreeWords {
    /// It is `None` unless `id` is an array of `count` distinct strings with a total. `known` has
    /// the interval of their length.
    pub fn new(
        format: &Format,
        id: VarId,
        count: usize,
        known: &[Interval],
        numbers: &[i64],
    ) -> Option<Self> {
        let rows = format.rows(id)?;
        if rows.list.is_none() || !rows.distinct {
            return None;
        }
        let Kind::String(text) = &format.vars[list::element(format, id)].kind else {
            return None;
        };
        if !text.length.measured {
            return None;
        }
        let length = text.length.expr.as_var()?;
        let totals = rows.totals.iter();
        let limits = totals.filter_map(|total| Some((total.most.eval(numbers)?, total)));
        let (room, total) = limits.min_by_key(|(most, _)| *most)?;
        let left = count as i128;
        let mut unused = Vec::new();
        let mut enough = 0;
        for own in known[length].lo..=known[length].hi {
            let all = Op::Power.apply(text.letters.alphabet.len() as i128, own);
            let usable = all.unwrap_or(left).min(left);
            unused.push((own, usable));
            enough += usable;
            if enough >= left {
                break;
            }
        }
        Some(Self {
            length,
            unused,
            room,
            left,
            source: total.source.clone(),
        })
    }

    /// The least that the lengths of `count` more strings sum to.
    fn least_total(&self, mut count: i128) -> i128 {
        let mut total = 0;
        for &(length, unused) in &self.unused {
            if count == 0 {
                break;
            }
            total += length * unused.min(count);
            count -= unused.min(count);
        }
        total
    }

    /// Fails if the total is too small for so many strings.
    pub fn check_room(&self) -> Result<(), Stuck> {
        if self.least_total(self.left) <= self.room {
            return Ok(());
        }
        let mut room = self.room;
        let mut fits = 0;
        for &(length, unused) in &self.unused {
            let taken = unused.min(room / length);
            fits += taken as usize;
            room -= taken * length;
        }
        Err(Stuck {
            source: self.source.clone(),
            fits: Some(fits),
        })
    }

    /// The shortest length that has an unused string.
    pub fn shortest(&self) -> i128 {
        self.least_total(1)
    }

    /// The rule for the length of the next string.
    pub fn rule(&self) -> Rule {
        let longest = self.room - self.least_total(self.left - 1);
        let ends = [self.shortest(), longest].map(Expr::Number);
        Rule::new(
            Expr::Var(self.length).within_any([ends]),
            self.source.clone(),
        )
    }

    /// Counts the string that has just been made. `numbers` has its length.
    pub fn add(&mut self, numbers: &[i64]) {
        let length = i128::from(numbers[self.length]);
        self.room -= length;
        self.left -= 1;
        let index = usize::try_from(length - self.unused[0].0).unwrap_or(usize::MAX);
        if let Some((_, unused)) = self.unused.get_mut(index) {
            *unused -= 1;
        }
    }
}
