//! Integer expressions over variables, and comparisons between them.

/// A variable, by its index in the description's list.
pub(crate) type VarId = usize;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Expr {
    Number(i128),
    Var(VarId),
    Negate(Box<Expr>),
    Abs(Box<Expr>),
    Binary(Op, Box<Expr>, Box<Expr>),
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
        }
    }
}

impl Expr {
    /// `numbers` holds each integer variable's value, by its id.
    pub fn eval(&self, numbers: &[i64]) -> Option<i128> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Var(id) => numbers.get(*id).map(|&number| number.into()),
            Self::Negate(inner) => inner.eval(numbers)?.checked_neg(),
            Self::Abs(inner) => inner.eval(numbers)?.checked_abs(),
            Self::Binary(op, a, b) => op.apply(a.eval(numbers)?, b.eval(numbers)?),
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

    pub fn vars(&self) -> Vec<VarId> {
        match self {
            Self::Number(_) => Vec::new(),
            Self::Var(id) => vec![*id],
            Self::Negate(inner) | Self::Abs(inner) => inner.vars(),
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
    fn holds(&self, numbers: &[i64]) -> bool {
        let Some(left) = self.left.eval(numbers) else {
            return false;
        };
        let Some(right) = self.right.eval(numbers) else {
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
        let mut alternatives = self.alternatives.iter();
        alternatives.any(|all| all.iter().all(|comparison| comparison.holds(numbers)))
    }

    pub fn or(mut self, other: Condition) -> Self {
        self.alternatives.extend(other.alternatives);
        self
    }

    /// Each variable once, in the order of declaration.
    pub fn vars(&self) -> Vec<VarId> {
        let sides = self
            .alternatives
            .iter()
            .flatten()
            .flat_map(|comparison| [&comparison.left, &comparison.right]);
        let mut vars: Vec<_> = sides.flat_map(Expr::vars).collect();
        vars.sort_unstable();
        vars.dedup();
        vars
    }
}
