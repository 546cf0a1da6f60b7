//! Integer expressions over variables, and comparisons between them.

use super::primes;

/// A variable, by its index in the description's list.
pub(crate) type VarId = usize;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Expr {
    Number(i128),
    Var(VarId),
    Negate(Box<Expr>),
    Abs(Box<Expr>),
    Binary(Op, Box<Expr>, Box<Expr>),
    /// 1 for a prime, and otherwise 0. `prime(x)` is the condition that this equals 1.
    IsPrime(Box<Expr>),
    /// A character in quotes, which stands for its code.
    Letter(u8),
    Term(Term),
}

/// A part of a condition on elements that has another value at each position.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Term {
    /// `i`, which counts from 1.
    Index,
    /// `var[i + offset]`.
    Element { var: VarId, offset: i32 },
}

/// `Divide` rounds down, and `Remainder` has the sign of the divisor, as in Python.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Op {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    Gcd,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Relation {
    Less,
    AtMost,
    Equal,
    Unequal,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Comparison {
    pub left: Expr,
    pub relation: Relation,
    pub right: Expr,
}

/// Holds when every comparison of some alternative does.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Condition {
    pub alternatives: Vec<Vec<Comparison>>,
}

impl Default for Expr {
    fn default() -> Self {
        Self::Number(0)
    }
}

impl Op {
    /// `None` on overflow, division by zero or a negative power.
    pub fn apply(self, a: i128, b: i128) -> Option<i128> {
        match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Divide => {
                let truncated = a.checked_div(b)?;
                let was_rounded_up = a % b != 0 && (a < 0) != (b < 0);
                Some(truncated - i128::from(was_rounded_up))
            }
            Self::Remainder => {
                let rest = a.checked_rem(b)?;
                let has_wrong_sign = rest != 0 && (rest < 0) != (b < 0);
                Some(if has_wrong_sign { rest + b } else { rest })
            }
            Self::Power => a.checked_pow(u32::try_from(b).ok()?),
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
            Self::Gcd => primes::gcd(a, b),
        }
    }
}

impl Expr {
    /// `numbers` holds each integer variable's value, by its id.
    pub fn eval(&self, numbers: &[i64]) -> Option<i128> {
        self.eval_with(numbers, &no_terms)
    }

    fn eval_with(&self, numbers: &[i64], terms: &impl Fn(Term) -> Option<i64>) -> Option<i128> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Var(id) => numbers.get(*id).map(|&number| number.into()),
            Self::Negate(inner) => inner.eval_with(numbers, terms)?.checked_neg(),
            Self::Abs(inner) => inner.eval_with(numbers, terms)?.checked_abs(),
            Self::Binary(op, a, b) => {
                op.apply(a.eval_with(numbers, terms)?, b.eval_with(numbers, terms)?)
            }
            Self::IsPrime(inner) => Some(primes::is_prime(inner.eval_with(numbers, terms)?).into()),
            Self::Letter(code) => Some((*code).into()),
            Self::Term(term) => terms(*term).map(i128::from),
        }
    }

    pub fn constant(&self) -> Option<i128> {
        self.eval(&[])
    }

    /// The variable, if this is nothing more.
    pub fn as_var(&self) -> Option<VarId> {
        if let Self::Var(id) = self {
            Some(*id)
        } else {
            None
        }
    }

    /// The numbers, variables and terms, from left to right.
    pub fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::Number(_) | Self::Var(_) | Self::Letter(_) | Self::Term(_) => vec![self],
            Self::Negate(inner) | Self::Abs(inner) | Self::IsPrime(inner) => inner.leaves(),
            Self::Binary(_, a, b) => [a.leaves(), b.leaves()].concat(),
        }
    }

    /// A copy in which each leaf is replaced, if `new` gives a replacement.
    fn replaced(&self, new: &dyn Fn(&Self) -> Option<Self>) -> Self {
        match self {
            Self::Number(_) | Self::Var(_) | Self::Letter(_) | Self::Term(_) => {
                new(self).unwrap_or_else(|| self.clone())
            }
            Self::Negate(inner) => Self::Negate(Box::new(inner.replaced(new))),
            Self::Abs(inner) => Self::Abs(Box::new(inner.replaced(new))),
            Self::IsPrime(inner) => Self::IsPrime(Box::new(inner.replaced(new))),
            Self::Binary(op, a, b) => {
                Self::Binary(*op, Box::new(a.replaced(new)), Box::new(b.replaced(new)))
            }
        }
    }

    pub fn vars(&self) -> Vec<VarId> {
        match self {
            Self::Number(_) | Self::Letter(_) | Self::Term(_) => Vec::new(),
            Self::Var(id) => vec![*id],
            Self::Negate(inner) | Self::Abs(inner) | Self::IsPrime(inner) => inner.vars(),
            Self::Binary(_, a, b) => [a.vars(), b.vars()].concat(),
        }
    }

    pub fn with(&self, op: Op, other: impl Into<Expr>) -> Self {
        Self::Binary(op, Box::new(self.clone()), Box::new(other.into()))
    }

    pub fn compared(&self, relation: Relation, right: impl Into<Expr>) -> Condition {
        Condition {
            alternatives: vec![vec![Comparison {
                left: self.clone(),
                relation,
                right: right.into(),
            }]],
        }
    }

    pub fn at_most(&self, right: impl Into<Expr>) -> Condition {
        self.compared(Relation::AtMost, right)
    }

    pub fn at_least(&self, left: impl Into<Expr>) -> Condition {
        left.into().at_most(self)
    }

    pub fn equals(&self, right: impl Into<Expr>) -> Condition {
        self.compared(Relation::Equal, right)
    }

    /// The condition that this lies between the two ends of one of `ranges`.
    pub fn within_any(&self, ranges: impl IntoIterator<Item = [Expr; 2]>) -> Condition {
        let mut alternatives = Vec::new();
        for [lo, hi] in ranges {
            let sides = [self.at_least(lo), self.at_most(hi)];
            alternatives.push(
                sides
                    .into_iter()
                    .flat_map(|side| side.alternatives)
                    .flatten()
                    .collect(),
            );
        }
        Condition { alternatives }
    }
}

fn no_terms(_: Term) -> Option<i64> {
    None
}

impl From<i128> for Expr {
    fn from(number: i128) -> Self {
        Self::Number(number)
    }
}

impl From<&Expr> for Expr {
    fn from(expr: &Expr) -> Self {
        expr.clone()
    }
}

impl Comparison {
    /// A comparison that cannot be computed does not hold.
    fn holds(&self, numbers: &[i64], terms: &impl Fn(Term) -> Option<i64>) -> bool {
        let Some(left) = self.left.eval_with(numbers, terms) else {
            return false;
        };
        let Some(right) = self.right.eval_with(numbers, terms) else {
            return false;
        };
        match self.relation {
            Relation::Less => left < right,
            Relation::AtMost => left <= right,
            Relation::Equal => left == right,
            Relation::Unequal => left != right,
        }
    }
}

impl Condition {
    pub fn holds(&self, numbers: &[i64]) -> bool {
        self.holds_with(numbers, &no_terms)
    }

    pub fn holds_with(&self, numbers: &[i64], terms: &impl Fn(Term) -> Option<i64>) -> bool {
        let mut alternatives = self.alternatives.iter();
        alternatives.any(|all| {
            all.iter()
                .all(|comparison| comparison.holds(numbers, terms))
        })
    }

    fn sides(&self) -> impl Iterator<Item = &Expr> {
        let comparisons = self.alternatives.iter().flatten();
        comparisons.flat_map(|comparison| [&comparison.left, &comparison.right])
    }

    pub fn terms(&self) -> Vec<Term> {
        let mut terms = Vec::new();
        for leaf in self.sides().flat_map(Expr::leaves) {
            if let Expr::Term(term) = leaf {
                terms.push(*term);
            }
        }
        terms
    }

    /// A copy in which each leaf is replaced, if `new` gives a replacement.
    pub fn replaced(&self, new: &dyn Fn(&Expr) -> Option<Expr>) -> Self {
        let replace = |comparison: &Comparison| Comparison {
            left: comparison.left.replaced(new),
            relation: comparison.relation,
            right: comparison.right.replaced(new),
        };
        let alternatives = self.alternatives.iter();
        Self {
            alternatives: alternatives
                .map(|all| all.iter().map(replace).collect())
                .collect(),
        }
    }

    /// Whether it holds only if the variable `id`, or each of its elements, is prime.
    pub fn needs_prime(&self, id: VarId) -> bool {
        let is_subject = |number: &Expr| {
            number.as_var() == Some(id)
                || matches!(number, Expr::Term(Term::Element { var, .. }) if *var == id)
        };
        self.alternatives.iter().all(|all| {
            let mut sides = all.iter().map(|comparison| &comparison.left);
            sides.any(|side| matches!(side, Expr::IsPrime(number) if is_subject(number)))
        })
    }

    /// A copy in which each of `fields` has the index `i`.
    pub fn with_index(&self, fields: &[VarId]) -> Self {
        self.replaced(&|leaf| {
            let var = leaf.as_var().filter(|id| fields.contains(id))?;
            Some(Expr::Term(Term::Element { var, offset: 0 }))
        })
    }

    pub fn or(mut self, other: Condition) -> Self {
        self.alternatives.extend(other.alternatives);
        self
    }

    /// Each variable once, in the order of declaration.
    pub fn vars(&self) -> Vec<VarId> {
        let mut vars: Vec<_> = self.sides().flat_map(Expr::vars).collect();
        vars.sort_unstable();
        vars.dedup();
        vars
    }
}
