//! Expressions as a statement prints them.

use super::limit::Limit;
use super::range::Range;
use crate::base::locale::Locale;
use crate::input::expr::ast::{Comparison, Condition, Expr, Op, Relation, Term, VarId};
use crate::input::expr::elements::ElementRule;

/// How tightly an expression's operator binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Sum,
    Product,
    Power,
    Atom,
}

/// Writes expressions over the variables of one description.
#[derive(Clone)]
pub(crate) struct Latex {
    pub locale: Locale,
    /// Each variable's symbol, by its id.
    symbols: Vec<String>,
    /// The words that sentences use in place of some symbols.
    subjects: Vec<(String, String)>,
    /// What stands for `i` in the index of an element.
    index: String,
}

impl Latex {
    /// `given` has the setter's own names for some of the variables.
    pub fn new<'a>(
        names: impl Iterator<Item = &'a str>,
        given: &[(String, String)],
        locale: Locale,
    ) -> Self {
        Self {
            locale,
            symbols: names.map(|name| variable_symbol(name, given)).collect(),
            subjects: Vec::new(),
            index: "i".to_owned(),
        }
    }

    /// Makes sentences call a variable by `words`.
    pub fn call(&mut self, id: VarId, words: String) {
        self.subjects.push((self.symbol(id), words));
    }

    /// The words for the variable with this symbol, if it has any.
    pub fn words(&self, symbol: &str) -> Option<&str> {
        let (_, words) = self.subjects.iter().find(|(own, _)| own == symbol)?;
        Some(words)
    }

    /// What a sentence calls the variable with this symbol.
    pub fn subject(&self, symbol: &str) -> String {
        self.words(symbol)
            .map_or_else(|| format!("${symbol}$"), str::to_owned)
    }

    pub fn say(&self, english: String, chinese: String) -> String {
        self.locale.pick(english, chinese)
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
            Expr::Var(id) if self.symbols[*id].starts_with(r"\sum") => {
                (self.symbol(*id), Precedence::Sum)
            }
            Expr::Var(id) => (self.symbol(*id), Precedence::Atom),
            Expr::Term(term) => (self.term(*term), Precedence::Atom),
            // `condition` puts these two in words.
            Expr::Letter(code) => (code.to_string(), Precedence::Atom),
            Expr::IsPrime(inner) => (self.expr(inner), Precedence::Sum),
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

    fn term(&self, term: Term) -> String {
        let Term::Element { var, offset } = term else {
            return self.index.clone();
        };
        let symbol = self.symbol(var);
        match offset {
            0 => format!("{symbol}_{{{}}}", self.index),
            _ => format!("{symbol}_{{{}{offset:+}}}", self.index),
        }
    }

    fn binary(&self, op: Op, a: &Expr, b: &Expr) -> (String, Precedence) {
        use Precedence::{Atom, Power, Product, Sum};
        let (left, right) = match op {
            Op::Add | Op::Subtract => (Sum, Product),
            Op::Multiply | Op::Remainder | Op::Divide => (Product, Power),
            Op::Power => (Atom, Sum),
            Op::Min | Op::Max | Op::Gcd => (Sum, Sum),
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
            Op::Gcd => (format!(r"\gcd({a}, {b})"), Atom),
        }
    }

    /// Such as `$1 \le a_i \le n$`, where `subject` is `a_i`.
    pub(crate) fn between(&self, range: &Range, subject: &str) -> String {
        if range.has_list() {
            return self.each_limit(&range.limits, subject, &|end| self.expr(end));
        }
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

    /// What each of `limits` says of `subject`. `show` writes a bound.
    pub(crate) fn each_limit(
        &self,
        limits: &[Limit],
        subject: &str,
        show: &dyn Fn(&Expr) -> String,
    ) -> String {
        let mut phrases = Vec::new();
        for limit in limits {
            let listed = &limit.listed;
            if listed.is_empty() {
                phrases.push(bounded(limit.lo.as_ref(), subject, limit.hi.as_ref(), show));
            } else if listed.iter().all(|[lo, hi]| lo == hi) {
                let values: Vec<_> = listed.iter().map(|[value, _]| show(value)).collect();
                phrases.push(format!(r"${subject} \in \{{{}\}}$", values.join(", ")));
            } else {
                let parts = listed
                    .iter()
                    .map(|[lo, hi]| bounded(Some(lo), subject, Some(hi), show));
                phrases.push(
                    parts
                        .collect::<Vec<_>>()
                        .join(self.locale.pick(" or ", " 或 ")),
                );
            }
        }
        phrases.join(self.locale.pick(", and ", "，且 "))
    }

    pub(crate) fn condition(&self, condition: &Condition) -> String {
        let mut alternatives = Vec::new();
        for all in &condition.alternatives {
            let chains =
                all.chunk_by(|a, b| a.right == b.left && !is_in_words(a) && !is_in_words(b));
            let phrases: Vec<_> = chains.map(|chain| self.chain(chain)).collect();
            alternatives.push(phrases.join(self.locale.pick(" and ", " 且 ")));
        }
        alternatives.join(self.locale.pick(" or ", " 或 "))
    }

    /// Comparisons of which each starts with the end of the one before.
    fn chain(&self, chain: &[Comparison]) -> String {
        let first = &chain[0];
        let left = self.expr(&first.left);
        let relation = sign(first.relation);
        match (&first.left, &first.right) {
            (Expr::IsPrime(_), _) => {
                self.say(format!("${left}$ is prime"), format!("${left}$ 是质数"))
            }
            (_, Expr::Letter(letter)) => format!("${left} {relation}$ {}", letter_code(*letter)),
            (Expr::Letter(letter), right) => {
                format!("{} ${relation} {}$", letter_code(*letter), self.expr(right))
            }
            _ => {
                let mut text = format!("${left}");
                for next in chain {
                    text += &format!(" {} {}", sign(next.relation), self.expr(&next.right));
                }
                text + "$"
            }
        }
    }

    /// The condition of `rule`, with its index if it applies to just one.
    pub(crate) fn element_rule(&self, rule: &ElementRule) -> String {
        let Some(at) = &rule.at else {
            let condition = self.condition(&rule.condition);
            return self.say(
                format!("{condition} for each $i$"),
                format!("对每个 $i$，{condition}"),
            );
        };
        let at_index = Self {
            index: self.expr(at),
            ..self.clone()
        };
        at_index.condition(&rule.condition)
    }
}

fn is_in_words(comparison: &Comparison) -> bool {
    let sides = [&comparison.left, &comparison.right];
    sides
        .iter()
        .any(|side| matches!(side, Expr::IsPrime(_) | Expr::Letter(_)))
}

fn sign(relation: Relation) -> &'static str {
    match relation {
        Relation::Less => "<",
        Relation::AtMost => r"\le",
        Relation::Equal => "=",
        Relation::Unequal => r"\ne",
    }
}

fn bounded(
    lo: Option<&Expr>,
    subject: &str,
    hi: Option<&Expr>,
    show: &dyn Fn(&Expr) -> String,
) -> String {
    if let Some(only) = lo
        && lo == hi
    {
        return format!("${subject} = {}$", show(only));
    }
    let mut terms: Vec<_> = lo.map(show).into_iter().collect();
    terms.push(subject.to_owned());
    terms.extend(hi.map(show));
    format!("${}$", terms.join(r" \le "))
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

fn variable_symbol(name: &str, given: &[(String, String)]) -> String {
    if let Some(array) = name.strip_suffix("[i]") {
        return format!("{}_i", variable_symbol(array, given));
    }
    let call = name.strip_suffix(')').and_then(|rest| rest.split_once('('));
    match call {
        Some(("len", inner)) => format!("|{}|", variable_symbol(inner, given)),
        Some(("sum", inner)) => format!(r"\sum {}_i", variable_symbol(inner, given)),
        Some((function, inner)) => format!(r"\{function}({})", variable_symbol(inner, given)),
        None => match given.iter().find(|(own, _)| own == name) {
            Some((_, text)) => given_symbol(text),
            None => symbol(name),
        },
    }
}

/// `text` is `$SYMBOL$`, or words.
fn given_symbol(text: &str) -> String {
    match text.strip_prefix('$') {
        Some(formula) => format!("{{{}}}", formula.trim_end_matches('$')),
        None => format!(r"\text{{{text}}}"),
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

/// The number as the constraints show it.
pub(crate) fn latex_number(number: i128) -> String {
    number_latex(number).0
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

pub(crate) fn letter_code(letter: u8) -> String {
    code(&(letter as char).to_string())
}
