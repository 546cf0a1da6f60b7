//! The C++ conditions that check one variable against its domain.

use super::translator::{Translator, constant, literal};
use crate::input::domain::range::{Limit, Range};
use crate::input::domain::shape::Shape;
use crate::input::expr::ast::VarId;
use crate::input::spec::kind::Kind;
use crate::input::types::{
    Array, Goal, Graph, Grid, GridContent, Letters, Permutation, Puzzle, Real, Text, Tree,
};

pub(super) struct Check {
    /// The condition in C++.
    pub condition: String,
    /// What the message says was expected.
    pub expected: String,
}

fn check(condition: String, expected: &str) -> Check {
    Check {
        condition,
        expected: expected.to_owned(),
    }
}

impl Translator<'_> {
    /// Every option is named here or in the methods below, so that none can go unchecked.
    pub fn checks(self, id: VarId) -> Vec<Check> {
        let var = &self.0.vars[id];
        let name = &self.name(id);
        let mut checks = match &var.kind {
            Kind::Integer(range) | Kind::Real(Real { range, digits: _ }) => {
                self.within(name, range)
            }
            Kind::String(Text { length: _, letters }) => self.letters(name, letters),
            Kind::Array(array) => self.array(name, array),
            Kind::Permutation(Permutation { length: _, base }) => {
                vec![check(
                    format!("is_permutation_from({name}, {base})"),
                    "a permutation",
                )]
            }
            Kind::Grid(Grid { sides: _, of }) => match of {
                GridContent::Letters(letters) => self.letters(name, letters),
                GridContent::Numbers(range) => self.all_within(name, range),
            },
            Kind::Tree(tree) => self.tree(name, tree),
            Kind::Graph(graph) => self.graph(name, graph),
            Kind::Board(puzzle) => self.board(name, puzzle),
            // Rows are checked as they are read.
            Kind::Rows(_) => Vec::new(),
        };
        if let Some(shape) = var.shape
            && let Some(condition) = self.shape(name, &var.kind, shape)
        {
            checks.push(check(condition, &format!("`shape: {}`", shape.name())));
        }
        checks
    }

    fn array(self, name: &str, array: &Array) -> Vec<Check> {
        let Array {
            length: _,
            of,
            distinct,
            sorted,
        } = array;
        let mut checks = self.all_within(name, of);
        if *sorted {
            checks.push(check(format!("rising({name})"), "sorted numbers"));
        }
        if *distinct {
            checks.push(check(format!("distinct({name})"), "no number twice"));
        }
        checks
    }

    fn weights(self, name: &str, weight: Option<&Range>) -> Vec<Check> {
        match weight {
            Some(range) => self.all_within(&format!("{name}.weights"), range),
            None => Vec::new(),
        }
    }

    fn tree(self, name: &str, tree: &Tree) -> Vec<Check> {
        let Tree {
            vertices: _,
            base: _,
            weight,
            parents: _,
            ordered,
        } = tree;
        let mut checks = self.weights(name, weight.as_ref());
        checks.push(check(format!("tree({name})"), "a tree"));
        if *ordered {
            checks.push(check(
                format!("parents_first({name})"),
                "parents before their children",
            ));
        }
        checks
    }

    fn graph(self, name: &str, graph: &Graph) -> Vec<Check> {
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
        let mut checks = self.weights(name, weight.as_ref());
        if !loops {
            checks.push(check(
                format!("loopless({name})"),
                "no edge from a vertex to itself",
            ));
        }
        if !multi {
            checks.push(check(
                format!("no_repeats({name}, {directed})"),
                "no edge twice",
            ));
        }
        if let Some(from) = from {
            let condition = format!("all_reached({name}, {} - {base})", self.expr(from));
            checks.push(check(condition, "every vertex within reach"));
        }
        if *connected {
            checks.push(check(
                format!("components({name}) <= 1"),
                "a connected graph",
            ));
        }
        if *acyclic {
            let test = if *directed {
                "no_directed_cycle"
            } else {
                "forest"
            };
            checks.push(check(format!("{test}({name})"), "no cycle"));
        }
        checks
    }

    /// The two ends of a limit in C++. An open end is the last 64-bit number.
    fn ends(self, limit: &Limit) -> (String, String) {
        let lo = match &limit.lo {
            Some(lo) => self.expr(lo),
            None => constant(i64::MIN.into()),
        };
        let hi = match &limit.hi {
            Some(hi) => self.expr(hi),
            None => constant(i64::MAX.into()),
        };
        (lo, hi)
    }

    /// One check for each limit of `range`. `condition` gets the limit's two ends.
    fn limit_checks(self, range: &Range, condition: impl Fn(&str, &str) -> String) -> Vec<Check> {
        let mut checks = Vec::new();
        for limit in &range.limits {
            let (lo, hi) = self.ends(limit);
            checks.push(check(condition(&lo, &hi), &limit.source.text));
        }
        checks
    }

    fn within(self, name: &str, range: &Range) -> Vec<Check> {
        self.limit_checks(range, |lo, hi| format!("{lo} <= {name} && {name} <= {hi}"))
    }

    fn all_within(self, name: &str, range: &Range) -> Vec<Check> {
        self.limit_checks(range, |lo, hi| format!("all_within({name}, {lo}, {hi})"))
    }

    fn letters(self, name: &str, letters: &Letters) -> Vec<Check> {
        let Letters {
            alphabet,
            exactly,
            written: _,
        } = letters;
        let among = format!("all_among({name}, {})", literal(alphabet));
        let mut checks = vec![check(among, "only the allowed characters")];
        for (letter, count) in exactly {
            let condition = format!("count_of({name}, {letter}) == {}", self.expr(count));
            checks.push(check(
                condition,
                &format!("the stated number of `{}`", *letter as char),
            ));
        }
        checks
    }

    fn board(self, name: &str, puzzle: &Puzzle) -> Vec<Check> {
        let Puzzle {
            sides: _,
            tiles: _,
            goal,
            solvable,
            distance,
            farthest,
        } = puzzle;
        let goal = match goal {
            Goal::Ordered => format!("in_order({name})"),
            Goal::Fixed(goal) => {
                let tiles: Vec<_> = goal.tiles().iter().map(u32::to_string).collect();
                format!("Ints{{{}}}", tiles.join(", "))
            }
            Goal::Toward(other) => format!("{}.tiles", self.name(*other)),
        };
        let mut checks = Vec::new();
        if let Some(wanted) = solvable {
            let condition = format!("Journey({name}, {goal}).solvable() == {wanted}");
            checks.push(check(condition, &format!("`solvable: {wanted}`")));
        }
        if let Some(range) = distance {
            let mut lo = constant(0);
            let mut hi = constant(i64::MAX.into());
            for limit in &range.limits {
                let (own_lo, own_hi) = self.ends(limit);
                lo = format!("most({lo}, {own_lo})");
                hi = format!("least({hi}, {own_hi})");
            }
            let condition = format!("Journey({name}, {goal}).takes({lo}, {hi}, {farthest})");
            checks.push(check(condition, "the stated distance from the goal"));
        }
        checks
    }

    fn grid_shape(self, name: &str, grid: &Grid, shape: Shape) -> String {
        let width = if shape == Shape::Checkerboard {
            self.size(&grid.sides[1])
        } else {
            "0".to_owned()
        };
        let counted = match &grid.of {
            GridContent::Letters(letters) => {
                letters.exactly.iter().map(|(letter, _)| *letter).collect()
            }
            GridContent::Numbers(_) => Vec::new(),
        };
        format!("coloured({name}, {width}, {})", literal(&counted))
    }

    /// The condition for a shape. It is `None` if every value has that shape.
    fn shape(self, name: &str, kind: &Kind, shape: Shape) -> Option<String> {
        if let Kind::Grid(grid) = kind {
            return Some(self.grid_shape(name, grid, shape));
        }
        let n = format!("Num({name}.vertices)");
        let m = format!("Num({name}.edges.size())");
        let graph = if let Kind::Graph(graph) = kind {
            Some(graph)
        } else {
            None
        };
        let directed = graph.is_some_and(|graph| graph.directed);

        Some(match shape {
            Shape::OneLetter | Shape::Equal => format!("coloured({name}, 0)"),
            Shape::Alternating | Shape::Checkerboard => format!("coloured({name}, 1)"),
            Shape::Palindrome => format!("palindrome({name})"),
            Shape::Periodic => format!("periodic({name})"),
            Shape::Rising | Shape::Identity => format!("rising({name})"),
            Shape::Falling | Shape::Reverse => format!("falling({name})"),
            Shape::Zigzag => format!("zigzag({name})"),
            Shape::Cycle => {
                if let Kind::Permutation(permutation) = kind {
                    format!("one_cycle({name}, {})", permutation.base)
                } else {
                    let shortest = if directed { 2 } else { 3 };
                    format!("chain({name}, {directed}) && {m} == {n} && {shortest} <= {n}")
                }
            }
            Shape::Path => format!("tree({name}) && chain({name}, {directed})"),
            Shape::Star => format!("star({name})"),
            Shape::Binary if matches!(kind, Kind::Tree(tree) if tree.parents) => {
                format!("highest_degree({name}) <= 3 && degrees({name})[0] <= 2")
            }
            Shape::Binary => format!("highest_degree({name}) <= 3"),
            Shape::Caterpillar => format!("caterpillar({name})"),
            Shape::Empty => format!("{name}.edges.empty()"),
            Shape::Tree => format!("tree({name})"),
            Shape::Dense => {
                let graph = graph?;
                let divisor = if graph.has_both_ways() { 1 } else { 2 };
                let loops = u8::from(graph.has_loops());
                format!("{n} * ({n} - 1) / {divisor} + {n} * {loops} <= 2 * {m}")
            }
            Shape::Uniform => return None,
        })
    }
}
