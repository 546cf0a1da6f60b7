//! The C++ that reads one variable and checks it against its domain.

use super::literal;
use crate::input::domain::range::{Count, Range};
use crate::input::domain::shape::Shape;
use crate::input::expr::ast::{Comparison, Condition, Expr, Op, Relation, VarId};
use crate::input::spec::kind::Kind;
use crate::input::spec::model::Format;
use crate::input::types::{
    Array, Goal, Graph, Grid, GridContent, Letters, Permutation, Puzzle, Real, Text, Tiles, Tree,
};

/// A condition in C++, and what a message says was expected.
type Check = (String, String);

fn check(condition: String, expected: &str) -> Check {
    (condition, expected.to_owned())
}

#[derive(Clone, Copy)]
pub(super) struct Translator<'a>(pub &'a Format);

impl Translator<'_> {
    /// The number keeps it apart from keywords and from fields of the same name.
    pub fn name(self, id: VarId) -> String {
        format!(
            "{}_{id}",
            self.0.vars[id]
                .name
                .replace(|c: char| !c.is_ascii_alphanumeric(), "x")
        )
    }

    pub fn declaration(self, id: VarId) -> String {
        match self.0.vars[id].kind {
            Kind::Integer(_) | Kind::Real(_) | Kind::Rows(_) => {
                format!("Int {} = 0;", self.name(id))
            }
            Kind::String(_) | Kind::Array(_) | Kind::Permutation(_) | Kind::Grid(_) => {
                format!("Ints {};", self.name(id))
            }
            Kind::Tree(_) | Kind::Graph(_) => format!("Graph {};", self.name(id)),
            Kind::Board(_) => format!("Board {};", self.name(id)),
        }
    }

    pub fn expr(self, expr: &Expr) -> String {
        if let Some(number) = expr.constant() {
            return constant(number);
        }
        match expr {
            Expr::Number(number) => constant(*number),
            Expr::Var(id) => format!("Num({})", self.name(*id)),
            Expr::Negate(inner) => format!("(0 - {})", self.expr(inner)),
            Expr::Abs(inner) => format!("magnitude({})", self.expr(inner)),
            Expr::Binary(op, a, b) => {
                let (a, b) = (self.expr(a), self.expr(b));
                match op {
                    Op::Add => format!("({a} + {b})"),
                    Op::Subtract => format!("({a} - {b})"),
                    Op::Multiply => format!("({a} * {b})"),
                    Op::Divide => format!("({a} / {b})"),
                    Op::Remainder => format!("({a} % {b})"),
                    Op::Power => format!("power({a}, {b})"),
                    Op::Min => format!("least({a}, {b})"),
                    Op::Max => format!("most({a}, {b})"),
                }
            }
        }
    }

    pub fn condition(self, condition: &Condition) -> String {
        let comparison = |Comparison {
                              left,
                              relation,
                              right,
                          }: &Comparison| {
            let sign = match relation {
                Relation::Less => "<",
                Relation::AtMost => "<=",
                Relation::Equal => "==",
                Relation::Unequal => "!=",
            };
            format!("{} {sign} {}", self.expr(left), self.expr(right))
        };
        let all = |all: &Vec<Comparison>| {
            format!(
                "({})",
                all.iter().map(comparison).collect::<Vec<_>>().join(" && ")
            )
        };
        condition
            .alternatives
            .iter()
            .map(all)
            .collect::<Vec<_>>()
            .join(" || ")
    }

    pub fn size(self, count: &Count) -> String {
        format!("size_of({})", self.expr(&count.expr))
    }

    /// The expression that reads the variable; `None` for rows.
    pub fn reading(self, id: VarId) -> Option<String> {
        let sides =
            |sides: &[Count; 2]| format!("{}, {}", self.size(&sides[0]), self.size(&sides[1]));
        Some(match &self.0.vars[id].kind {
            Kind::Integer(_) => "read_number()".to_owned(),
            Kind::Real(real) => format!("read_number({})", real.digits),
            Kind::String(text) if text.length.measured => {
                "read_letters(at_line_end() ? 0 : -1)".to_owned()
            }
            Kind::String(text) => format!("read_letters({})", self.size(&text.length)),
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
                format!("read_grid({}, {row})", sides(&grid.sides))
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
                    sides(&puzzle.sides)
                ),
                Tiles::Letters { tiles, blank } => {
                    let labels: Vec<_> = blank
                        .iter()
                        .chain(tiles)
                        .map(|tile| literal(tile.to_string().as_bytes()))
                        .collect();
                    format!(
                        "read_spelt({}, std::vector<std::string>{{{}}})",
                        sides(&puzzle.sides),
                        labels.join(", ")
                    )
                }
            },
            Kind::Rows(_) => return None,
        })
    }

    /// Every option is named here or in the methods below, so that none can go unchecked.
    pub fn checks(self, id: VarId) -> Vec<Check> {
        let var = &self.0.vars[id];
        let v = &self.name(id);
        let mut checks = match &var.kind {
            Kind::Integer(range) | Kind::Real(Real { range, digits: _ }) => self.within(v, range),
            Kind::String(Text { length: _, letters }) => self.letters(v, letters),
            Kind::Array(array) => self.array(v, array),
            Kind::Permutation(Permutation { length: _, base }) => {
                vec![check(
                    format!("is_permutation_from({v}, {base})"),
                    "a permutation",
                )]
            }
            Kind::Grid(Grid { sides: _, of }) => match of {
                GridContent::Letters(letters) => self.letters(v, letters),
                GridContent::Numbers(range) => self.all_within(v, range),
            },
            Kind::Tree(tree) => self.tree(v, tree),
            Kind::Graph(graph) => self.graph(v, graph),
            Kind::Board(puzzle) => self.board(v, puzzle),
            // Rows are checked as they are read.
            Kind::Rows(_) => Vec::new(),
        };
        if let Some(shape) = var.shape
            && let Some(condition) = self.shape(v, &var.kind, shape)
        {
            checks.push((condition, format!("`shape: {}`", shape.name())));
        }
        checks
    }

    fn array(self, v: &str, array: &Array) -> Vec<Check> {
        let Array {
            length: _,
            of,
            distinct,
            sorted,
        } = array;
        let mut checks = self.all_within(v, of);
        if *sorted {
            checks.push(check(format!("rising({v})"), "sorted numbers"));
        }
        if *distinct {
            checks.push(check(format!("distinct({v})"), "no number twice"));
        }
        checks
    }

    fn weights(self, v: &str, weight: Option<&Range>) -> Vec<Check> {
        match weight {
            Some(range) => self.all_within(&format!("{v}.weights"), range),
            None => Vec::new(),
        }
    }

    fn tree(self, v: &str, tree: &Tree) -> Vec<Check> {
        let Tree {
            vertices: _,
            base: _,
            weight,
            parents: _,
            ordered,
        } = tree;
        let mut checks = self.weights(v, weight.as_ref());
        checks.push(check(format!("tree({v})"), "a tree"));
        if *ordered {
            checks.push(check(
                format!("parents_first({v})"),
                "parents before their children",
            ));
        }
        checks
    }

    fn graph(self, v: &str, graph: &Graph) -> Vec<Check> {
        let Graph {
            vertices: _,
            edges: _,
            base,
            weight,
            directed,
            connected,
            acyclic,
            loops,
            multi,
            from,
        } = graph;
        let mut checks = self.weights(v, weight.as_ref());
        if !loops {
            checks.push(check(
                format!("loopless({v})"),
                "no edge from a vertex to itself",
            ));
        }
        if !multi {
            checks.push(check(
                format!("no_repeats({v}, {directed})"),
                "no edge twice",
            ));
        }
        if let Some(from) = from {
            let condition = format!("all_reached({v}, {} - {base})", self.expr(from));
            checks.push(check(condition, "every vertex within reach"));
        }
        if *connected {
            checks.push(check(format!("components({v}) <= 1"), "a connected graph"));
        }
        if *acyclic {
            let test = if *directed {
                "no_directed_cycle"
            } else {
                "forest"
            };
            checks.push(check(format!("{test}({v})"), "no cycle"));
        }
        checks
    }

    /// Each limit's two ends, with how it was written.
    fn limits(self, range: &Range) -> impl Iterator<Item = (String, String, String)> {
        let end = move |end: &Option<Expr>, open: i64| {
            end.as_ref()
                .map_or_else(|| constant(open.into()), |end| self.expr(end))
        };
        range.limits.iter().map(move |limit| {
            (
                end(&limit.lo, i64::MIN),
                end(&limit.hi, i64::MAX),
                limit.source.text.to_string(),
            )
        })
    }

    fn within(self, v: &str, range: &Range) -> Vec<Check> {
        self.limits(range)
            .map(|(lo, hi, written)| (format!("{lo} <= {v} && {v} <= {hi}"), written))
            .collect()
    }

    fn all_within(self, v: &str, range: &Range) -> Vec<Check> {
        self.limits(range)
            .map(|(lo, hi, written)| (format!("all_within({v}, {lo}, {hi})"), written))
            .collect()
    }

    fn letters(self, v: &str, letters: &Letters) -> Vec<Check> {
        let Letters {
            alphabet,
            exactly,
            written: _,
        } = letters;
        let among = format!("all_among({v}, {})", literal(alphabet));
        let mut checks = vec![check(among, "only the allowed characters")];
        for (letter, count) in exactly {
            let condition = format!("count_of({v}, {letter}) == {}", self.expr(count));
            checks.push((
                condition,
                format!("the stated number of `{}`", *letter as char),
            ));
        }
        checks
    }

    fn board(self, v: &str, puzzle: &Puzzle) -> Vec<Check> {
        let Puzzle {
            sides: _,
            tiles: _,
            goal,
            solvable,
            distance,
            farthest,
        } = puzzle;
        let goal = match goal {
            Goal::Ordered => format!("in_order({v})"),
            Goal::Fixed(goal) => {
                let tiles: Vec<_> = goal.tiles().iter().map(u32::to_string).collect();
                format!("Ints{{{}}}", tiles.join(", "))
            }
            Goal::Toward(other) => format!("{}.tiles", self.name(*other)),
        };
        let mut checks = Vec::new();
        if let Some(wanted) = solvable {
            let condition = format!("Journey({v}, {goal}).solvable() == {wanted}");
            checks.push((condition, format!("`solvable: {wanted}`")));
        }
        if let Some(range) = distance {
            let mut lo = constant(0);
            let mut hi = constant(i64::MAX.into());
            for (own_lo, own_hi, _) in self.limits(range) {
                lo = format!("most({lo}, {own_lo})");
                hi = format!("least({hi}, {own_hi})");
            }
            let condition = format!("Journey({v}, {goal}).takes({lo}, {hi}, {farthest})");
            checks.push(check(condition, "the stated distance from the goal"));
        }
        checks
    }

    /// `None` where every value has the shape.
    fn shape(self, v: &str, kind: &Kind, shape: Shape) -> Option<String> {
        let counted = |letters: &Letters| {
            literal(
                &letters
                    .exactly
                    .iter()
                    .map(|(letter, _)| *letter)
                    .collect::<Vec<_>>(),
            )
        };
        let (n, m) = (
            format!("Num({v}.vertices)"),
            format!("Num({v}.edges.size())"),
        );
        let graph = if let Kind::Graph(graph) = kind {
            Some(graph)
        } else {
            None
        };
        let directed = graph.is_some_and(|graph| graph.directed);
        if let Kind::Grid(grid) = kind {
            let width = if shape == Shape::Checkerboard {
                self.size(&grid.sides[1])
            } else {
                "0".to_owned()
            };
            let counted = match &grid.of {
                GridContent::Letters(letters) => counted(letters),
                GridContent::Numbers(_) => literal(b""),
            };
            return Some(format!("coloured({v}, {width}, {counted})"));
        }
        Some(match shape {
            Shape::OneLetter | Shape::Equal => format!("coloured({v}, 0)"),
            Shape::Alternating | Shape::Checkerboard => format!("coloured({v}, 1)"),
            Shape::Palindrome => format!("palindrome({v})"),
            Shape::Periodic => format!("periodic({v})"),
            Shape::Rising | Shape::Identity => format!("rising({v})"),
            Shape::Falling | Shape::Reverse => format!("falling({v})"),
            Shape::Zigzag => format!("zigzag({v})"),
            Shape::Cycle => {
                if let Kind::Permutation(permutation) = kind {
                    format!("one_cycle({v}, {})", permutation.base)
                } else {
                    let shortest = if directed { 2 } else { 3 };
                    format!("chain({v}, {directed}) && {m} == {n} && {shortest} <= {n}")
                }
            }
            Shape::Path => format!("tree({v}) && chain({v}, {directed})"),
            Shape::Star => format!("star({v})"),
            Shape::Binary if matches!(kind, Kind::Tree(tree) if tree.parents) => {
                format!("highest_degree({v}) <= 3 && degrees({v})[0] <= 2")
            }
            Shape::Binary => format!("highest_degree({v}) <= 3"),
            Shape::Caterpillar => format!("caterpillar({v})"),
            Shape::Empty => format!("{v}.edges.empty()"),
            Shape::Tree => format!("tree({v})"),
            Shape::Dense => {
                let graph = graph?;
                let ways = if graph.directed && !graph.acyclic {
                    1
                } else {
                    2
                };
                let loops = u8::from(graph.loops && !graph.acyclic);
                format!("{n} * ({n} - 1) / {ways} + {n} * {loops} <= 2 * {m}")
            }
            Shape::Uniform => return None,
        })
    }
}

/// C++ has no literal for the lowest 64-bit number, nor for any beyond.
fn constant(number: i128) -> String {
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
