//! What an expression can be when each variable is known only to lie between two numbers.

use crate::input::expr::ast::{Comparison, Condition, Expr, Op, Relation};
use crate::input::expr::primes;

/// Below 2^64, no two neighbouring primes are this far apart.
const PRIME_GAP: i128 = 1_600;

/// Both ends are included. Arithmetic saturates, far beyond any value of a variable.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Interval {
    pub lo: i128,
    pub hi: i128,
}

impl Interval {
    /// Every value that a variable can hold.
    pub const WORD: Self = Self::new(i64::MIN as i128, i64::MAX as i128);
    const ANY: Self = Self::new(-i128::MAX, i128::MAX);

    pub const fn new(lo: i128, hi: i128) -> Self {
        Self { lo, hi }
    }

    pub const fn point(number: i128) -> Self {
        Self::new(number, number)
    }

    pub fn is_empty(self) -> bool {
        self.lo > self.hi
    }

    pub fn is_point(self) -> bool {
        self.lo == self.hi
    }

    pub fn count(self) -> i128 {
        self.hi.saturating_sub(self.lo).saturating_add(1).max(0)
    }

    pub fn contains(self, number: i128) -> bool {
        self.lo <= number && number <= self.hi
    }

    pub fn nearest(self, number: i128) -> i128 {
        number.min(self.hi).max(self.lo)
    }

    pub fn meet(self, other: Self) -> Self {
        Self::new(self.lo.max(other.lo), self.hi.min(other.hi))
    }

    fn negated(self) -> Self {
        Self::new(self.hi.saturating_neg(), self.lo.saturating_neg())
    }

    fn magnitude(self) -> i128 {
        self.hi.max(self.lo.saturating_neg())
    }

    /// The range of `apply` over the four pairs of ends, which is exact for a monotonic function.
    fn corners(self, other: Self, apply: impl Fn(i128, i128) -> i128) -> Self {
        let [a, b, c, d] = [
            apply(self.lo, other.lo),
            apply(self.lo, other.hi),
            apply(self.hi, other.lo),
            apply(self.hi, other.hi),
        ];
        Self::new(a.min(b).min(c).min(d), a.max(b).max(c).max(d))
    }

    fn combine(self, op: Op, other: Self) -> Self {
        match op {
            Op::Add => Self::new(
                self.lo.saturating_add(other.lo),
                self.hi.saturating_add(other.hi),
            ),
            Op::Subtract => self.combine(Op::Add, other.negated()),
            Op::Multiply => self.corners(other, i128::saturating_mul),
            Op::Min => Self::new(self.lo.min(other.lo), self.hi.min(other.hi)),
            Op::Max => Self::new(self.lo.max(other.lo), self.hi.max(other.hi)),
            Op::Divide if other.contains(0) => Self::new(-self.magnitude(), self.magnitude()),
            Op::Divide => self.corners(other, |a, b| op.apply(a, b).unwrap_or(i128::MAX)),
            Op::Remainder => self.remainder(other),
            Op::Power => self.power(other),
            Op::Gcd => self.gcd(other),
        }
    }

    fn gcd(self, other: Self) -> Self {
        if self.is_point() && other.is_point() {
            return primes::gcd(self.lo, other.lo).map_or(Self::ANY, Self::point);
        }
        let nonzero = [self, other].into_iter().filter(|side| !side.contains(0));
        match nonzero.map(Self::magnitude).min() {
            Some(most) => Self::new(1, most),
            None => Self::new(0, self.magnitude().max(other.magnitude())),
        }
    }

    /// The span of [`Expr::IsPrime`] over these numbers.
    fn primality(self) -> Self {
        let candidates = self.meet(Self::new(2, u64::MAX.into()));
        if candidates.count() < PRIME_GAP && primes::first_prime(self.lo, self.hi).is_none() {
            Self::point(0)
        } else {
            Self::new(self.is_point().into(), 1)
        }
    }

    /// From its first prime to its last. It is empty if it has none.
    pub fn between_primes(self) -> Self {
        match primes::first_prime(self.lo, self.hi) {
            Some(first) if first == self.hi => Self::point(first),
            Some(first) => Self::new(first, primes::last_prime(first, self.hi).unwrap_or(first)),
            None => Self::new(1, 0),
        }
    }

    fn remainder(self, divisor: Self) -> Self {
        let in_one_period = divisor.is_point() && self.combine(Op::Divide, divisor).is_point();
        if in_one_period
            && let Some(lo) = Op::Remainder.apply(self.lo, divisor.lo)
            && let Some(hi) = Op::Remainder.apply(self.hi, divisor.lo)
        {
            return Self::new(lo, hi);
        }
        let lo = divisor.lo.saturating_add(1).min(0);
        let hi = divisor.hi.saturating_sub(1).max(0);
        Self::new(lo, hi)
    }

    fn power(self, exponent: Self) -> Self {
        if exponent.hi < 0 {
            Self::ANY
        } else if self.lo >= 0 || (self.is_point() && exponent.is_point()) {
            self.corners(Self::new(exponent.lo.max(0), exponent.hi), saturating_power)
        } else {
            let most = saturating_power(self.magnitude(), exponent.hi);
            Self::new(-most, most)
        }
    }
}

fn saturating_power(base: i128, exponent: i128) -> i128 {
    base.saturating_pow(u32::try_from(exponent).unwrap_or(u32::MAX))
}

impl Expr {
    pub(crate) fn span(&self, known: &[Interval]) -> Interval {
        match self {
            Self::Number(number) => Interval::point(*number),
            Self::Var(id) => known[*id],
            Self::Negate(inner) => inner.span(known).negated(),
            Self::Abs(inner) => {
                let inner = inner.span(known);
                Interval::new(inner.nearest(0).saturating_abs(), inner.magnitude())
            }
            Self::Binary(op, a, b) => a.span(known).combine(*op, b.span(known)),
            Self::IsPrime(inner) => inner.span(known).primality(),
            Self::Letter(code) => Interval::point((*code).into()),
            Self::Term(_) => Interval::WORD,
        }
    }

    /// Whether some values in `known` may divide by zero or take a negative power.
    fn may_fail(&self, known: &[Interval]) -> bool {
        match self {
            Self::Number(_) | Self::Var(_) | Self::Letter(_) | Self::Term(_) => false,
            Self::Negate(inner) | Self::Abs(inner) | Self::IsPrime(inner) => inner.may_fail(known),
            Self::Binary(Op::Divide | Op::Remainder, _, b) if b.span(known).contains(0) => true,
            Self::Binary(Op::Power, _, b) if b.span(known).lo < 0 => true,
            Self::Binary(_, a, b) => {
                a.may_fail(known) || b.may_fail(known) || self.span(known).magnitude() == i128::MAX
            }
        }
    }
}

impl Comparison {
    /// Whether it holds, if that is the same for all values in `known`.
    fn truth_value(&self, known: &[Interval]) -> Option<bool> {
        let left = self.left.span(known);
        let right = self.right.span(known);
        let same = left.is_point() && left == right;
        let apart = left.meet(right).is_empty();
        let (always, never) = match self.relation {
            Relation::Less => (left.hi < right.lo, left.lo >= right.hi),
            Relation::AtMost => (left.hi <= right.lo, left.lo > right.hi),
            Relation::Equal => (same, apart),
            Relation::Unequal => (apart, same),
        };
        if always {
            Some(true)
        } else if never {
            Some(false)
        } else {
            None
        }
    }

    fn always_holds(&self, known: &[Interval]) -> bool {
        self.truth_value(known) == Some(true)
            && !self.left.may_fail(known)
            && !self.right.may_fail(known)
    }
}

impl Condition {
    pub(crate) fn never_holds(&self, known: &[Interval]) -> bool {
        self.alternatives.iter().all(|conjunction| {
            conjunction
                .iter()
                .any(|comparison| comparison.truth_value(known) == Some(false))
        })
    }

    pub(crate) fn always_holds(&self, known: &[Interval]) -> bool {
        self.alternatives.iter().any(|conjunction| {
            conjunction
                .iter()
                .all(|comparison| comparison.always_holds(known))
        })
    }
}
