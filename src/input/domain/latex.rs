//! Expressions as a statement prints them.

use super::range::Range;
use crate::input::bounds::propagate::End;
use crate::input::expr::ast::{Condition, Expr, Op, Relation, VarId};

/// How tightly an expression holds together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Sum,
    Product,
    Power,
    Atom,
}

/// Writes expressions over the variables of one description.
pub(crate) struct Latex {
    /// Each variable's symbol, by its id.
    symbols: Vec<String>,
}

impl Latex {
    pub fn new<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        Self {
            symbols: names.map(variable_symbol).collect(),
        }
    }

    pub fn symbol(&self, id: VarId) -> String {
        self.symbols[id].clone()
    }

    pub(crate) fn expr(&self, expr: &Expr) -> String {
        self.bound_as(expr, Binding::Sum)
    }

    fn bound_as(&self, expr: &Expr, needed: Binding) -> String {
        let infix = |a, left, sign: &str, b, right| {
            format!(
                "{} {sign} {}",
                self.bound_as(a, left),
                self.bound_as(b, right)
            )
        };
        let (text, binding) = match expr {
            Expr::Number(number) => number_latex(*number),
            Expr::Var(id) => (self.symbol(*id), Binding::Atom),
            Expr::Negate(inner) => (
                format!("-{}", self.bound_as(inner, Binding::Product)),
                Binding::Sum,
            ),
            Expr::Abs(inner) => (format!("|{}|", self.expr(inner)), Binding::Atom),
            Expr::Binary(op, a, b) => match op {
                Op::Add => (
                    infix(a, Binding::Sum, "+", b, Binding::Product),
                    Binding::Sum,
                ),
                Op::Subtract => (
                    infix(a, Binding::Sum, "-", b, Binding::Product),
                    Binding::Sum,
                ),
                Op::Multiply => (
                    infix(a, Binding::Product, r"\cdot", b, Binding::Power),
                    Binding::Product,
                ),
                Op::Remainder => (
                    infix(a, Binding::Product, r"\bmod", b, Binding::Power),
                    Binding::Product,
                ),
                Op::Divide => (
                    format!(
                        r"\lfloor {} \rfloor",
                        infix(a, Binding::Product, "/", b, Binding::Power)
                    ),
                    Binding::Atom,
                ),
                Op::Power => (
                    format!("{}^{{{}}}", self.bound_as(a, Binding::Atom), self.expr(b)),
                    Binding::Power,
                ),
                Op::Min => (
                    format!(r"\min({}, {})", self.expr(a), self.expr(b)),
                    Binding::Atom,
                ),
                Op::Max => (
                    format!(r"\max({}, {})", self.expr(a), self.expr(b)),
                    Binding::Atom,
                ),
            },
        };
        if binding < needed {
            format!("({text})")
        } else {
            text
        }
    }

    /// Such as `$1 \le a_i \le n$`, where `subject` is `a_i`.
    pub(crate) fn between(&self, range: &Range, subject: &str) -> String {
        let [lo, hi] = [End::Min, End::Max].map(|end| range.end(end).unwrap_or_default());
        let pinned = range
            .limits
            .iter()
            .rev()
            .find(|limit| limit.lo == limit.hi)
            .and_then(|limit| limit.lo.as_ref());
        match pinned {
            Some(only) if only.constant().is_some() || range.limits.len() == 1 => {
                format!("${subject} = {}$", self.expr(only))
            }
            Some(only) => format!(
                r"${subject} = {} \le {}$",
                self.expr(only),
                self.expr(&without(&hi, only))
            ),
            None => format!(r"${} \le {subject} \le {}$", self.expr(&lo), self.expr(&hi)),
        }
    }

    pub(crate) fn condition(&self, condition: &Condition) -> String {
        let mut text = String::new();
        for all in &condition.alternatives {
            for (at, comparison) in all.iter().enumerate() {
                if at == 0 || all[at - 1].right != comparison.left {
                    text += if text.is_empty() {
                        "$"
                    } else if at == 0 {
                        "$ or $"
                    } else {
                        "$ and $"
                    };
                    text += &self.expr(&comparison.left);
                }
                text += match comparison.relation {
                    Relation::Less => " < ",
                    Relation::AtMost => r" \le ",
                    Relation::Equal => " = ",
                    Relation::Unequal => r" \ne ",
                };
                text += &self.expr(&comparison.right);
            }
        }
        text + "$"
    }
}

/// `bound`, a minimum of several, less the term `known`.
fn without(bound: &Expr, known: &Expr) -> Expr {
    if let Expr::Binary(Op::Min, a, b) = bound {
        if **a == *known {
            return (**b).clone();
        }
        if **b == *known {
            return (**a).clone();
        }
    }
    bound.clone()
}

fn variable_symbol(name: &str) -> String {
    let measured = name
        .strip_prefix("len(")
        .and_then(|rest| rest.strip_suffix(')'));
    match measured {
        Some(inner) => format!("|{}|", symbol(inner)),
        None => symbol(name),
    }
}

fn symbol(name: &str) -> String {
    let mut letters = name.chars();
    match (letters.next(), letters.as_str().trim_start_matches('_')) {
        (Some(first), "") if first != '_' => name.to_owned(),
        (Some(first), index) if first != '_' && index.bytes().all(|byte| byte.is_ascii_digit()) => {
            format!("{{{first}_{{{index}}}}}")
        }
        _ => format!(r"\mathit{{{}}}", name.replace('_', r"\_")),
    }
}

/// Round numbers from 10^4 up are written as powers of ten.
fn number_latex(number: i128) -> (String, Binding) {
    let digits = number.to_string();
    let lead = digits.trim_end_matches('0');
    match (lead, digits.len() - lead.len()) {
        _ if number < 0 => (format!("-{}", number_latex(-number).0), Binding::Sum),
        ("1", zeros @ 4..) => (format!("10^{{{zeros}}}"), Binding::Power),
        (_, zeros @ 4..) if lead.len() == 1 => {
            (format!(r"{lead} \cdot 10^{{{zeros}}}"), Binding::Product)
        }
        _ => (digits, Binding::Atom),
    }
}

/// `text` as a Markdown code span, whatever it holds.
pub(crate) fn code(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, pad) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{pad}{text}{pad}{fence}")
}
