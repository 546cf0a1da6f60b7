//! The C++ that reads one variable and checks it against its domain.

use super::literal;
use crate::input::Format;
use crate::input::spec::expr::{Comparison, Condition, Expr, Op, Relation};
use crate::input::spec::model::VarId;
use crate::input::spec::range::{Count, Range};
use crate::input::types::{Content, Goal, Graph, Kind, Letters, Puzzle, Shape, Tiles};

/// A condition in C++, and what a message says was expected.
type Check = (String, String);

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
                let row = if matches!(grid.of, Content::Letters(_)) {
                    "read_letters"
                } else {
                    "read_numbers"
                };
                format!("read_grid({}, {row})", sides(&grid.sides))
            }
            Kind::Tree(tree) if tree.parents => {
                format!(
                    "read_parents({}, {})",
                    self.size(&tree.vertices),
                    tree.list.base
                )
            }
            Kind::Tree(tree) => {
                let (vertices, list) = (self.size(&tree.vertices), &tree.list);
                format!(
                    "read_edges({vertices}, size_of({vertices} - 1), {}, {})",
                    list.base,
                    list.weight.is_some()
                )
            }
            Kind::Graph(Graph {
                vertices,
                edges,
                list,
                ..
            }) => {
                format!(
                    "read_edges({}, {}, {}, {})",
                    self.size(vertices),
                    self.size(edges),
                    list.base,
                    list.weight.is_some()
                )
            }
            Kind::Board(Puzzle {
                sides: own,
                tiles: Tiles::Numbers,
                ..
            }) => {
                format!("make_board({0}, read_grid({0}, read_numbers))", sides(own))
            }
            Kind::Board(Puzzle {
                sides: own,
                tiles: Tiles::Letters { tiles, blank },
                ..
            }) => {
                let labels: Vec<_> = blank
                    .iter()
                    .chain(tiles)
                    .map(|tile| literal(tile.to_string().as_bytes()))
                    .collect();
                format!(
                    "read_spelt({}, std::vector<std::string>{{{}}})",
                    sides(own),
                    labels.join(", ")
                )
            }
            Kind::Rows(_) => return None,
        })
    }

    pub fn checks(self, id: VarId) -> Vec<Check> {
        let (var, v) = (&self.0.vars[id], &self.name(id));
        let given = |applies: bool, condition: String, what: &str| {
            applies.then(|| (condition, what.to_owned()))
        };
        let weights = |range: &Option<Range>| {
            range
                .iter()
                .flat_map(|range| self.all_within(&format!("{v}.weights"), range))
                .collect()
        };
        let (mut checks, flags): (Vec<Check>, Vec<Option<Check>>) = match &var.kind {
            Kind::Integer(range) => (self.within(v, range), vec![]),
            Kind::Real(real) => (self.within(v, &real.range), vec![]),
            Kind::String(text) => (self.letters(v, &text.letters), vec![]),
            Kind::Array(array) => (
                self.all_within(v, &array.of),
                vec![
                    given(array.sorted, format!("rising({v})"), "sorted numbers"),
                    given(array.distinct, format!("distinct({v})"), "no number twice"),
                ],
            ),
            Kind::Permutation(own) => (
                vec![(
                    format!("is_permutation_from({v}, {})", own.base),
                    "a permutation".into(),
                )],
                vec![],
            ),
            Kind::Grid(grid) => match &grid.of {
                Content::Letters(letters) => (self.letters(v, letters), vec![]),
                Content::Numbers(range) => (self.all_within(v, range), vec![]),
            },
            Kind::Tree(tree) => (
                weights(&tree.list.weight),
                vec![
                    given(true, format!("tree({v})"), "a tree"),
                    given(
                        tree.ordered,
                        format!("parents_first({v})"),
                        "parents before their children",
                    ),
                ],
            ),
            Kind::Graph(graph) => (
                weights(&graph.list.weight),
                vec![
                    given(
                        !graph.loops,
                        format!("loopless({v})"),
                        "no edge from a vertex to itself",
                    ),
                    given(
                        !graph.multi,
                        format!("no_repeats({v}, {})", graph.directed),
                        "no edge twice",
                    ),
                    graph.from.as_ref().map(|from| {
                        (
                            format!(
                                "all_reached({v}, {} - {})",
                                self.expr(from),
                                graph.list.base
                            ),
                            "every vertex within reach".into(),
                        )
                    }),
                    given(
                        graph.connected,
                        format!("components({v}) <= 1"),
                        "a connected graph",
                    ),
                    given(
                        graph.acyclic,
                        format!(
                            "{}({v})",
                            if graph.directed {
                                "no_directed_cycle"
                            } else {
                                "forest"
                            }
                        ),
                        "no cycle",
                    ),
                ],
            ),
            Kind::Board(puzzle) => (self.board(v, puzzle), vec![]),
            Kind::Rows(_) => (vec![], vec![]),
        };
        checks.extend(flags.into_iter().flatten());
        checks.extend(var.shape.and_then(|shape| {
            Some((
                self.shape(v, &var.kind, shape)?,
                format!("`shape: {}`", shape.name()),
            ))
        }));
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
        let among = (
            format!("all_among({v}, {})", literal(&letters.alphabet)),
            "only the allowed characters".to_owned(),
        );
        let exactly = |(letter, count): &(u8, Expr)| {
            (
                format!("count_of({v}, {letter}) == {}", self.expr(count)),
                format!("the stated number of `{}`", *letter as char),
            )
        };
        std::iter::once(among)
            .chain(letters.exactly.iter().map(exactly))
            .collect()
    }

    fn board(self, v: &str, puzzle: &Puzzle) -> Vec<Check> {
        let goal = match &puzzle.goal {
            Goal::Ordered => format!("in_order({v})"),
            Goal::Fixed(goal) => {
                format!(
                    "Ints{{{}}}",
                    goal.tiles()
                        .iter()
                        .map(u32::to_string)
                        .collect::<Vec<_>>()
                        .join(", ")
                )
            }
            Goal::Toward(other) => format!("{}.tiles", self.name(*other)),
        };
        let solvable = |wanted| {
            (
                format!("Journey({v}, {goal}).solvable() == {wanted}"),
                format!("`solvable: {wanted}`"),
            )
        };
        let distance = |range| {
            let meet = |(lo, hi), (own_lo, own_hi, _)| {
                (
                    format!("most({lo}, {own_lo})"),
                    format!("least({hi}, {own_hi})"),
                )
            };
            let (lo, hi) = self
                .limits(range)
                .fold((constant(0), constant(i64::MAX.into())), meet);
            (
                format!(
                    "Journey({v}, {goal}).takes({lo}, {hi}, {})",
                    puzzle.farthest
                ),
                "the stated distance from the goal".to_owned(),
            )
        };
        puzzle
            .solvable
            .map(solvable)
            .into_iter()
            .chain(puzzle.distance.as_ref().map(distance))
            .collect()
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
        let directed = matches!(kind, Kind::Graph(Graph { directed: true, .. }));
        Some(match (shape, kind) {
            (_, Kind::Grid(grid)) => {
                let width = if shape == Shape::Checkerboard {
                    self.size(&grid.sides[1])
                } else {
                    "0".to_owned()
                };
                let counted = if let Content::Letters(letters) = &grid.of {
                    counted(letters)
                } else {
                    literal(b"")
                };
                format!("coloured({v}, {width}, {counted})")
            }
            (Shape::OneLetter | Shape::Equal, _) => format!("coloured({v}, 0)"),
            (Shape::Alternating | Shape::Checkerboard, _) => format!("coloured({v}, 1)"),
            (Shape::Palindrome, _) => format!("palindrome({v})"),
            (Shape::Periodic, _) => format!("periodic({v})"),
            (Shape::Rising | Shape::Identity, _) => format!("rising({v})"),
            (Shape::Falling | Shape::Reverse, _) => format!("falling({v})"),
            (Shape::Zigzag, _) => format!("zigzag({v})"),
            (Shape::Cycle, Kind::Permutation(own)) => format!("one_cycle({v}, {})", own.base),
            (Shape::Cycle, _) => {
                format!(
                    "chain({v}, {directed}) && {m} == {n} && {} <= {n}",
                    if directed { 2 } else { 3 }
                )
            }
            (Shape::Path, _) => format!("tree({v}) && chain({v}, {directed})"),
            (Shape::Star, _) => format!("star({v})"),
            (Shape::Binary, Kind::Tree(tree)) if tree.parents => {
                format!("highest_degree({v}) <= 3 && degrees({v})[0] <= 2")
            }
            (Shape::Binary, _) => format!("highest_degree({v}) <= 3"),
            (Shape::Caterpillar, _) => format!("caterpillar({v})"),
            (Shape::Empty, _) => format!("{v}.edges.empty()"),
            (Shape::Tree, _) => format!("tree({v})"),
            (Shape::Dense, Kind::Graph(graph)) => {
                let ways = if graph.directed && !graph.acyclic {
                    1
                } else {
                    2
                };
                format!(
                    "{n} * ({n} - 1) / {ways} + {n} * {} <= 2 * {m}",
                    u8::from(graph.loops && !graph.acyclic)
                )
            }
            (Shape::Dense | Shape::Uniform, _) => return None,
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
