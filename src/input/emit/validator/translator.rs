//! Names, expressions and the reading of one variable, in C++.

use crate::input::domain::range::Count;
use crate::input::expr::ast::{Comparison, Condition, Expr, Op, Relation, Term, VarId};
use crate::input::spec::kind::Kind;
use crate::input::spec::model::Format;
use crate::input::types::{GridContent, Tiles};

#[derive(Clone, Copy)]
pub(super) struct Translator<'a>(pub &'a Format);

impl Translator<'_> {
    /// The variable's name in C++. The number keeps it apart from keywords and from fields of the
    /// same name.
    pub fn name(self, id: VarId) -> String {
        let name = &self.0.vars[id].name;
        let ascii = name.replace(|c: char| !c.is_ascii_alphanumeric(), "x");
        format!("{ascii}_{id}")
    }

    pub fn declaration(self, id: VarId) -> String {
        match self.0.vars[id].kind {
            Kind::Integer(_) | Kind::Real(_) | Kind::Rows(_) => {
                format!("Int {} = 0;", self.name(id))
            }
            Kind::String(_)
            | Kind::Array(_)
            | Kind::Permutation(_)
            | Kind::Grid(_)
            | Kind::Convex(_) => {
                format!("Ints {};", self.name(id))
            }
            Kind::Tree(_) | Kind::Graph(_) => format!("Graph {};", self.name(id)),
            Kind::Word(_) => format!("std::string {};", self.name(id)),
            Kind::Board(_) => format!("Board {};", self.name(id)),
        }
    }

    pub fn expr(self, expr: &Expr) -> String {
        self.expr_with(expr, &no_terms)
    }

    /// `terms` writes each element and index.
    fn expr_with(self, expr: &Expr, terms: &dyn Fn(Term) -> String) -> String {
        if let Some(number) = expr.constant() {
            return constant(number);
        }
        match expr {
            Expr::Number(number) => constant(*number),
            Expr::Letter(code) => constant((*code).into()),
            Expr::Var(id) => format!("Num({})", self.name(*id)),
            Expr::Term(term) => terms(*term),
            Expr::Negate(inner) => format!("(0 - {})", self.expr_with(inner, terms)),
            Expr::Abs(inner) => format!("magnitude({})", self.expr_with(inner, terms)),
            Expr::IsPrime(inner) => format!("primality({})", self.expr_with(inner, terms)),
            Expr::Binary(op, a, b) => {
                let a = self.expr_with(a, terms);
                let b = self.expr_with(b, terms);
                match op {
                    Op::Add => format!("({a} + {b})"),
                    Op::Subtract => format!("({a} - {b})"),
                    Op::Multiply => format!("({a} * {b})"),
                    Op::Divide => format!("({a} / {b})"),
                    Op::Remainder => format!("({a} % {b})"),
                    Op::Power => format!("power({a}, {b})"),
                    Op::Min => format!("least({a}, {b})"),
                    Op::Max => format!("most({a}, {b})"),
                    Op::Gcd => format!("common_divisor({a}, {b})"),
                }
            }
        }
    }

    fn comparison(self, comparison: &Comparison, terms: &dyn Fn(Term) -> String) -> String {
        let sign = match comparison.relation {
            Relation::Less => "<",
            Relation::AtMost => "<=",
            Relation::Equal => "==",
            Relation::Unequal => "!=",
        };
        let left = self.expr_with(&comparison.left, terms);
        let right = self.expr_with(&comparison.right, terms);
        format!("{left} {sign} {right}")
    }

    pub fn condition(self, condition: &Condition) -> String {
        self.condition_with(condition, &no_terms)
    }

    pub fn condition_with(self, condition: &Condition, terms: &dyn Fn(Term) -> String) -> String {
        let mut alternatives = Vec::new();
        for conjunction in &condition.alternatives {
            let parts: Vec<_> = conjunction
                .iter()
                .map(|part| self.comparison(part, terms))
                .collect();
            alternatives.push(format!("({})", parts.join(" && ")));
        }
        alternatives.join(" || ")
    }

    pub fn size(self, count: &Count) -> String {
        format!("size_of({})", self.expr(&count.expr))
    }

    fn sides(self, [rows, columns]: &[Count; 2]) -> String {
        format!("{}, {}", self.size(rows), self.size(columns))
    }

    /// The expression that reads the variable. It is `None` for rows.
    pub fn reading(self, id: VarId) -> Option<String> {
        Some(match &self.0.vars[id].kind {
            Kind::Integer(_) => "read_number()".to_owned(),
            Kind::Real(real) => format!("read_number({})", real.digits),
            Kind::String(text) if text.length.measured => {
                "read_letters(at_line_end() ? 0 : -1)".to_owned()
            }
            Kind::String(text) => format!("read_letters({})", self.size(&text.length)),
            Kind::Word(_) => "read_word()".to_owned(),
            Kind::Convex(convex) => {
                format!("read_grid({}, read_numbers)", self.sides(&convex.sides))
            }
            Kind::Array(array) if array.length.measured => "read_rest_of_line()".to_owned(),
            Kind::Array(array) => format!("read_numbers({})", self.size(&array.length)),
            Kind::Permutation(permutation) => {
                format!("read_numbers({})", self.size(&permutation.length))
            }
            Kind::Grid(grid) => {
                let row = if matches!(grid.of, GridContent::Letters(_)) {
                    "read_letters"
                } else {
                    "read_numbers"
                };
                format!("read_grid({}, {row})", self.sides(&grid.sides))
            }
            Kind::Tree(tree) if tree.parents => {
                format!("read_parents({}, {})", self.size(&tree.vertices), tree.base)
            }
            Kind::Tree(tree) => {
                let vertices = self.size(&tree.vertices);
                format!(
                    "read_edges({vertices}, size_of({vertices} - 1), {}, {})",
                    tree.base,
                    tree.weight.is_some()
                )
            }
            Kind::Graph(graph) => format!(
                "read_edges({}, {}, {}, {})",
                self.size(&graph.vertices),
                self.size(&graph.edges),
                graph.base,
                graph.weight.is_some()
            ),
            Kind::Board(puzzle) => match &puzzle.tiles {
                Tiles::Numbers => format!(
                    "make_board({0}, read_grid({0}, read_numbers))",
                    self.sides(&puzzle.sides)
                ),
                Tiles::Letters { tiles, blank } => {
                    let labels: Vec<_> = blank
                        .iter()
                        .chain(tiles)
                        .map(|tile| literal(tile.to_string().as_bytes()))
                        .collect();
                    format!(
                        "read_spelt({}, std::vector<std::string>{{{}}})",
                        self.sides(&puzzle.sides),
                        labels.join(", ")
                    )
                }
            },
            Kind::Rows(_) => return None,
        })
    }
}

fn no_terms(_: Term) -> String {
    unreachable!("only a condition on elements has terms")
}

/// C++ has no literal for the lowest 64-bit number, nor for any beyond.
pub(super) fn constant(number: i128) -> String {
    const STEP: i128 = 1_000_000_000_000_000_000;
    if number.unsigned_abs() <= i64::MAX as u128 {
        return format!("Num({number})");
    }
    format!(
        "({} * {STEP} + {})",
        constant(number / STEP),
        constant(number % STEP)
    )
}

/// A C++ string. `?` is escaped since it can start a trigraph.
pub(super) fn literal(text: &[u8]) -> String {
    let mut escaped = String::new();
    for &byte in text {
        match byte {
            b'"' | b'\\' | b'?' => escaped.extend(['\\', byte as char]),
            b' '..=b'~' => escaped.push(byte as char),
            _ => escaped += &format!("\\{byte:03o}"),
        }
    }
    format!("\"{escaped}\"")
}
