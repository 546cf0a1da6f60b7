//! Reads expressions and conditions.

mod indices;

use self::indices::Context;
use super::ast::{Comparison, Condition, Expr, Op, Relation, Term, VarId};
use super::constants::Constants;
use crate::base::diagnostic::Diagnostic;
use crate::yaml::Node;

/// This also bounds how deeply an expression nests.
const LONGEST_EXPRESSION: usize = 256;

/// The variables and constants that a domain may name.
#[derive(Default)]
pub(crate) struct Scope {
    pub integers: Vec<(String, VarId)>,
    pub others: Vec<(String, VarId)>,
    pub constants: Constants,
}

impl Scope {
    fn find(&self, name: &str) -> Option<VarId> {
        let mut all = self.integers.iter().chain(&self.others);
        let (_, id) = all.find(|(known, _)| known == name)?;
        Some(*id)
    }

    /// `text` is all or part of `node`.
    pub fn expr(&self, text: &str, node: &Node) -> Result<Expr, Diagnostic> {
        let expr = self.whole(text, node, Parser::sum)?;
        let fits = expr
            .constant()
            .is_some_and(|number| i64::try_from(number).is_ok());
        if expr.vars().is_empty() && !fits {
            let help = "integers lie in -2^63..2^63-1; for longer ones use a `string` of digits";
            return Err(node
                .error(format!("`{}` overflows or divides by zero", text.trim()))
                .help(help));
        }
        Ok(expr)
    }

    /// The condition, and the one index that its elements have if they do not use `i`.
    pub fn condition(&self, node: &Node) -> Result<(Condition, Option<Expr>), Diagnostic> {
        self.whole(node.text()?, node, Parser::indexed_condition)
    }

    fn whole<'a, T>(
        &'a self,
        text: &'a str,
        node: &'a Node,
        read: fn(&mut Parser<'a>) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        if text.len() > LONGEST_EXPRESSION {
            return Err(node.error(format!(
                "this expression is over the limit of {LONGEST_EXPRESSION} characters"
            )));
        }
        let mut parser = Parser {
            rest: text.trim(),
            node,
            scope: self,
            context: Context::Bound,
            indices: Vec::new(),
        };
        let found = read(&mut parser)?;
        if parser.rest.is_empty() {
            Ok(found)
        } else {
            Err(parser.expected("an operator"))
        }
    }
}

pub(crate) fn is_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_alphabetic() || c == '_') && word.chars().all(is_name_letter)
}

pub(crate) fn is_name_letter(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// `text` times 10 to the power `digits`, if that is a whole number.
///
/// It reads `12`, `1_000`, `2e5`, `0.25` and `1e-3`.
pub(crate) fn scaled_number(text: &str, digits: u32) -> Option<i128> {
    let text = text.replace('_', "").to_ascii_lowercase();
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let number: i128 = format!("{whole}{fraction}").parse().ok()?;
    let exponent: i16 = exponent.parse().ok()?;
    let shift = i64::from(exponent) + i64::from(digits) - fraction.len() as i64;
    let factor = 10i128.checked_pow(shift.unsigned_abs() as u32)?;
    if shift >= 0 {
        number.checked_mul(factor)
    } else if number % factor == 0 {
        Some(number / factor)
    } else {
        None
    }
}

struct Parser<'a> {
    rest: &'a str,
    node: &'a Node,
    scope: &'a Scope,
    context: Context,
    /// The index of each element so far. It is `None` for one that uses `i`.
    indices: Vec<Option<Expr>>,
}

impl<'a> Parser<'a> {
    fn expected(&self, what: &str) -> Diagnostic {
        let found = if self.rest.is_empty() {
            "nothing".to_owned()
        } else {
            format!("`{}`", self.rest)
        };
        let help = "write integers and variables with + - * / % ^, min, max and abs, \
                    such as `2*10^5` or `n-1`";
        self.node
            .error(format!("expected {what}, found {found}"))
            .help(help)
    }

    fn advance(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest.trim_start();
        taken
    }

    /// Consumes `sign` if it comes next. A word such as `or` must not start a longer name.
    fn take(&mut self, sign: &str) -> bool {
        let Some(after) = self.rest.strip_prefix(sign) else {
            return false;
        };
        if is_name(sign) && after.starts_with(is_name_letter) {
            return false;
        }
        self.advance(sign.len());
        true
    }

    fn one_of<T: Copy>(&mut self, signs: &[(&str, T)]) -> Option<T> {
        signs
            .iter()
            .find(|(sign, _)| self.take(sign))
            .map(|(_, meaning)| *meaning)
    }

    fn close(&mut self) -> Result<(), Diagnostic> {
        if self.take(")") {
            Ok(())
        } else {
            Err(self.expected("`)`"))
        }
    }

    fn condition(&mut self) -> Result<Condition, Diagnostic> {
        let mut alternatives = Vec::new();
        loop {
            let mut all = self.chain()?;
            while self.take("and") {
                all.extend(self.chain()?);
            }
            alternatives.push(all);
            if !self.take("or") {
                return Ok(Condition { alternatives });
            }
        }
    }

    /// Reads comparisons such as `1 <= a < b`.
    fn chain(&mut self) -> Result<Vec<Comparison>, Diagnostic> {
        use Relation::{AtMost, Equal, Less, Unequal};
        // Each sign has its relation, and whether its sides are to be reversed.
        let signs = [
            ("<=", (AtMost, false)),
            ("≤", (AtMost, false)),
            (">=", (AtMost, true)),
            ("≥", (AtMost, true)),
            ("<", (Less, false)),
            (">", (Less, true)),
            ("==", (Equal, false)),
            ("=", (Equal, false)),
            ("!=", (Unequal, false)),
            ("≠", (Unequal, false)),
        ];
        if let Some(comparison) = self.prime()? {
            return Ok(vec![comparison]);
        }
        let mut chain = Vec::new();
        let mut last = self.sum()?;
        while let Some((relation, is_reversed)) = self.one_of(&signs) {
            let next = self.sum()?;
            let (left, right) = if is_reversed {
                (next.clone(), last)
            } else {
                (last, next.clone())
            };
            chain.push(Comparison {
                left,
                relation,
                right,
            });
            last = next;
        }
        if chain.is_empty() {
            Err(self.expected("a comparison (<, <=, ==, !=, >= or >)"))
        } else {
            Ok(chain)
        }
    }

    /// Reads `prime(x)`, if it comes next.
    fn prime(&mut self) -> Result<Option<Comparison>, Diagnostic> {
        let before = self.rest;
        if !(self.take("prime") && self.take("(")) {
            self.rest = before;
            return Ok(None);
        }
        let number = self.sum()?;
        self.close()?;
        Ok(Some(Comparison {
            left: Expr::IsPrime(Box::new(number)),
            relation: Relation::Equal,
            right: Expr::Number(1),
        }))
    }

    fn sum(&mut self) -> Result<Expr, Diagnostic> {
        let mut sum = self.product()?;
        while let Some(op) = self.one_of(&[("+", Op::Add), ("-", Op::Subtract)]) {
            sum = sum.with(op, self.product()?);
        }
        Ok(sum)
    }

    fn product(&mut self) -> Result<Expr, Diagnostic> {
        let mut product = self.power()?;
        while let Some(op) =
            self.one_of(&[("*", Op::Multiply), ("/", Op::Divide), ("%", Op::Remainder)])
        {
            product = product.with(op, self.power()?);
        }
        Ok(product)
    }

    fn power(&mut self) -> Result<Expr, Diagnostic> {
        if self.take("-") {
            return Ok(Expr::Negate(Box::new(self.power()?)));
        }
        let base = self.atom()?;
        if self.take("^") || self.take("**") {
            Ok(base.with(Op::Power, self.power()?))
        } else {
            Ok(base)
        }
    }

    fn atom(&mut self) -> Result<Expr, Diagnostic> {
        if self.take("(") {
            let inner = self.sum()?;
            self.close()?;
            return Ok(inner);
        }
        if self.rest.starts_with(|c: char| c.is_ascii_digit()) {
            return self.number();
        }
        if self.context == Context::Condition
            && let [quote @ (b'\'' | b'"'), letter, last, ..] = *self.rest.as_bytes()
            && quote == last
        {
            self.advance(3);
            return Ok(Expr::Letter(letter));
        }
        match self.word() {
            "" => Err(self.expected("a number or a variable")),
            function if self.take("(") => {
                let call = self.call(function)?;
                self.close()?;
                Ok(call)
            }
            name if self.take("[") => self.element(name),
            "i" if self.means_index() => Ok(Expr::Term(Term::Index)),
            name => self.variable(name),
        }
    }

    fn number(&mut self) -> Result<Expr, Diagnostic> {
        let end = self.rest.find(|c| !is_name_letter(c) && c != '.');
        let word = self.advance(end.unwrap_or(self.rest.len()));
        let Some(number) = scaled_number(word, 0) else {
            let refusal = self
                .node
                .error(format!("`{word}` is not an integer, or is too large"));
            let help = "write a product with `*`, and a fraction as `{ real: LO..HI }`";
            return Err(refusal.help(help));
        };
        Ok(Expr::Number(number))
    }

    fn word(&mut self) -> &'a str {
        self.advance(
            self.rest
                .find(|c| !is_name_letter(c))
                .unwrap_or(self.rest.len()),
        )
    }

    fn call(&mut self, function: &str) -> Result<Expr, Diagnostic> {
        if let Some(summary) = self.summary(function) {
            return Ok(summary);
        }
        let op = match function {
            "abs" => return Ok(Expr::Abs(Box::new(self.sum()?))),
            "len" => {
                let name = format!("len({})", self.word());
                let help = "`len` is for a length that is given as a range; \
                            otherwise name the length's variable";
                return self.variable(&name).map_err(|unknown| unknown.help(help));
            }
            "sum" => {
                let refusal = self
                    .node
                    .error("`sum` takes the name of an array of integers");
                return Err(refusal.help("for a sum over rows or cases, use `total`"));
            }
            "prime" => {
                let refusal = self.node.error("`prime` is a condition, and not a number");
                return Err(refusal.help("write `require: [prime(p)]`"));
            }
            "min" => Op::Min,
            "max" => Op::Max,
            "gcd" => Op::Gcd,
            _ => {
                let refusal = self.node.error(format!("unknown function `{function}`"));
                let known = ["min", "max", "abs", "len", "sum", "gcd", "prime"];
                return Err(refusal.suggest(function, &known));
            }
        };
        let mut result = self.sum()?;
        if op == Op::Gcd && !self.rest.starts_with(',') {
            return Err(self.expected("`,` and another number"));
        }
        while self.take(",") {
            result = result.with(op, self.sum()?);
        }
        Ok(result)
    }

    /// Reads the `a` of `sum(a)`, `min(a)` or `max(a)`, if that is a variable of its own.
    fn summary(&mut self, function: &str) -> Option<Expr> {
        let (argument, _) = self.rest.split_once(')')?;
        let id = self
            .scope
            .find(&format!("{function}({})", argument.trim()))?;
        self.advance(argument.len());
        Some(Expr::Var(id))
    }

    fn variable(&self, name: &str) -> Result<Expr, Diagnostic> {
        if let Some((_, id)) = self.scope.integers.iter().find(|(known, _)| known == name) {
            return Ok(Expr::Var(*id));
        }
        if let Some(number) = self.scope.constants.get(name) {
            return Ok(Expr::Number(number));
        }
        if self.scope.others.iter().any(|(known, _)| known == name) {
            return Err(self.node.error(format!(
                "`{name}` is not an integer, so an expression cannot use it"
            )));
        }
        Err(self.unknown(name))
    }

    fn unknown(&self, name: &str) -> Diagnostic {
        let integers = self.scope.integers.iter();
        let mut known: Vec<_> = integers.map(|(known, _)| known.as_str()).collect();
        known.extend(self.scope.constants.names());
        let refusal = self.node.error(format!("unknown variable `{name}`"));
        refusal.suggest(name, &known)
    }
}
