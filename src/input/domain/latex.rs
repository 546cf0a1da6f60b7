//! Expressions as a statement prints them.

use super::range::Range;
use crate::input::expr::ast::{Condition, Expr, Op, Relation, VarId};

/// How tightly an expression's operator binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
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
        self.operand(expr, Precedence::Sum)
    }

    /// Puts `expr` in brackets if its precedence is below `needed`.
    fn operand(&self, expr: &Expr, needed: Precedence) -> String {
        let (text, precedence) = match expr {
            Expr::Number(number) => number_latex(*number),
            Expr::Var(id) => (self.symbol(*id), Precedence::Atom),
            Expr::Negate(inner) => {
                let inner = self.operand(inner, Precedence::Product);
                (format!("-{inner}"), Precedence::Sum)
            }
            Expr::Abs(inner) => (format!("|{}|", self.expr(inner)), Precedence::Atom),
            Expr::Binary(op, a, b) => self.binary(*op, a, b),
        };
        if precedence < needed {
            format!("({text})")
        } else {
            text
        }
    }

    fn binary(&self, op: Op, a: &Expr, b: &Expr) -> (String, Precedence) {
        use Precedence::{Atom, Power, Product, Sum};
        let (left, right) = match op {
            Op::Add | Op::Subtract => (Sum, Product),
            Op::Multiply | Op::Remainder | Op::Divide => (Product, Power),
            Op::Power => (Atom, Sum),
            Op::Min | Op::Max => (Sum, Sum),
        };
        let a = self.operand(a, left);
        let b = self.operand(b, right);
        match op {
            Op::Add => (format!("{a} + {b}"), Sum),
            Op::Subtract => (format!("{a} - {b}"), Sum),
            Op::Multiply => (format!(r"{a} \cdot {b}"), Product),
            Op::Remainder => (format!(r"{a} \bmod {b}"), Product),
            Op::Divide => (format!(r"\lfloor {a} / {b} \rfloor"), Atom),
            Op::Power => (format!("{a}^{{{b}}}"), Power),
            Op::Min => (format!(r"\min({a}, {b})"), Atom),
            Op::Max => (format!(r"\max({a}, {b})"), Atom),
        }
    }

    /// Such as `$1 \le a_i \le n$`, where `subject` is `a_i`.
    pub(crate) fn between(&self, range: &Range, subject: &str) -> String {
        let [lo, hi] = range.ends();
        let single_value = range.limits.iter().rfind(|limit| limit.lo == limit.hi);
        let pinned = single_value.and_then(|limit| limit.lo.as_ref());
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
            for (index, comparison) in all.iter().enumerate() {
                if index == 0 || all[index - 1].right != comparison.left {
                    text += if text.is_empty() {
                        "$"
                    } else if index == 0 {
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

/// If `bound` is the minimum of `known` and another term, this is the other term.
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
fn number_latex(number: i128) -> (String, Precedence) {
    let digits = number.to_string();
    let lead = digits.trim_end_matches('0');
    match (lead, digits.len() - lead.len()) {
        _ if number < 0 => (format!("-{}", number_latex(-number).0), Precedence::Sum),
        ("1", zeros @ 4..) => (format!("10^{{{zeros}}}"), Precedence::Power),
        (_, zeros @ 4..) if lead.len() == 1 => {
            (format!(r"{lead} \cdot 10^{{{zeros}}}"), Precedence::Product)
        }
        _ => (digits, Precedence::Atom),
    }
}

/// `text` as a Markdown code span, whatever it holds.
pub(crate) fn code(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest + 1);
    let pad = if longest > 0 { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}
