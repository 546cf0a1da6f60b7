//! The C++ conditions that check one variable against its domain.

use super::translator::{Translator, constant, literal};
use crate::input::domain::limit::Limit;
use crate::input::domain::range::Range;
use crate::input::domain::shape::Shape;
use crate::input::expr::ast::{Expr, VarId};
use crate::input::spec::kind::Kind;
use crate::input::types::{
    Array, Choice, Convex, FixedCells, Goal, Graph, Grid, GridContent, Letters, Permutation,
    Puzzle, Real, Text, Tree,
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

fn one_of(name: &str, Choice { words }: &Choice) -> Check {
    let is_word = |word: &String| format!("{name} == {}", literal(word.as_bytes()));
    let alternatives: Vec<_> = words.iter().map(is_word).collect();
    check(
        alternatives.join(" || "),
        &format!("`word: [{}]`", words.join(", ")),
    )
}

fn edge_lines(name: &str, smaller_first: bool, distinct_weights: bool) -> Vec<Check> {
    let mut checks = Vec::new();
    if smaller_first {
        checks.push(check(
            format!("smaller_first({name})"),
            "the smaller end of each edge first",
        ));
    }
    if distinct_weights {
        checks.push(check(
            format!("distinct({name}.weights)"),
            "no weight twice",
        ));
    }
    checks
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
            Kind::String(text) => self.string(name, text),
            Kind::Word(choice) => vec![one_of(name, choice)],
            Kind::Convex(convex) => self.convex(name, convex),
            Kind::Array(array) => self.array(name, array),
            Kind::Permutation(Permutation { length: _, base }) => {
                vec![check(
                    format!("is_permutation_from({name}, {base})"),
                    "a permutation",
                )]
            }
            Kind::Grid(grid) => self.grid(name, grid),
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

    fn string(self, name: &str, text: &Text) -> Vec<Check> {
        let Text {
            length: _,
            letters,
            balanced,
            distinct,
        } = text;
        let mut checks = self.letters(name, letters);
        if *distinct {
            checks.push(check(format!("distinct({name})"), "no character twice"));
        }
        if *balanced {
            checks.push(check(format!("balanced({name})"), "balanced brackets"));
        }
        checks
    }

    fn grid(self, name: &str, grid: &Grid) -> Vec<Check> {
        let Grid {
            sides,
            of,
            fixed: FixedCells { listed, border },
        } = grid;
        let mut checks = match of {
            GridContent::Letters(letters) => self.letters(name, letters),
            GridContent::Numbers(range) => self.all_within(name, range),
        };
        let width = self.size(&sides[1]);
        for ([row, column], letter) in listed {
            let [row, column] = [row, column].map(|index| self.expr(index));
            let condition = format!("cell_is({name}, {width}, {row}, {column}, {letter})");
            checks.push(check(
                condition,
                &format!("`{}` in the stated cell", *letter as char),
            ));
        }
        if let Some(letter) = border {
            let condition = format!("border_is({name}, {width}, {letter})");
            checks.push(check(
                condition,
                &format!("a border of `{}`", *letter as char),
            ));
        }
        checks
    }

    fn convex(self, name: &str, convex: &Convex) -> Vec<Check> {
        let Convex {
            sides: _,
            of,
            clockwise,
            collinear,
        } = convex;
        let mut checks = self.all_within(name, of);
        let condition = format!("convex({name}, {clockwise}, {collinear})");
        checks.push(check(condition, "a convex polygon in the stated order"));
        checks
    }

    /// The root of a tree, counted from 0.
    fn root(self, tree: &Tree) -> String {
        match &tree.root {
            Some(root) => format!("({} - {})", self.expr(root), tree.base),
            None => constant(0),
        }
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
            smaller_first,
            distinct_weights,
            parents: _,
            ordered,
            root,
            directed,
            children,
        } = tree;
        let mut checks = self.weights(name, weight.as_ref());
        checks.extend(edge_lines(name, *smaller_first, *distinct_weights));
        checks.push(check(format!("tree({name})"), "a tree"));
        let top = self.root(tree);
        if root.is_some() {
            let condition = format!("0 <= {top} && {top} < {name}.vertices");
            checks.push(check(condition, "a root that is a vertex"));
        }
        if *directed {
            let condition = format!("all_reached({name}, {top})");
            checks.push(check(condition, "edges from the parents to their children"));
        }
        for most in children {
            let condition = format!("most_children({name}, {top}) <= {}", self.expr(most));
            checks.push(check(condition, "no more children than stated"));
        }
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
            smaller_first,
            distinct_weights,
            directed,
            connected,
            acyclic,
            loops,
            multi,
            bipartite,
            from,
        } = graph;
        let mut checks = self.weights(name, weight.as_ref());
        checks.extend(edge_lines(name, *smaller_first, *distinct_weights));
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
        if *bipartite {
            checks.push(check(format!("bipartite({name})"), "a bipartite graph"));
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

    /// Checks each limit of `range`. `numbers` is a C++ vector. `condition` gets a limit's ends.
    fn limit_checks(
        self,
        numbers: &str,
        range: &Range,
        condition: impl Fn(&str, &str) -> String,
    ) -> Vec<Check> {
        let mut checks = Vec::new();
        for limit in &range.limits {
            let (lo, hi) = self.ends(limit);
            checks.push(check(condition(&lo, &hi), &limit.source.text));
            if !limit.listed.is_empty() {
                let pair = |[lo, hi]: &[Expr; 2]| {
                    format!("std::make_pair({}, {})", self.expr(lo), self.expr(hi))
                };
                let parts: Vec<_> = limit.listed.iter().map(pair).collect();
                let condition = format!("all_listed({numbers}, {{{}}})", parts.join(", "));
                checks.push(check(condition, &limit.source.text));
            }
        }
        checks
    }

    fn within(self, name: &str, range: &Range) -> Vec<Check> {
        let numbers = format!("Ints(1, {name})");
        self.limit_checks(&numbers, range, |lo, hi| {
            format!("{lo} <= {name} && {name} <= {hi}")
        })
    }

    fn all_within(self, name: &str, range: &Range) -> Vec<Check> {
        self.limit_checks(name, range, |lo, hi| {
            format!("all_within({name}, {lo}, {hi})")
        })
    }

    fn letters(self, name: &str, letters: &Letters) -> Vec<Check> {
        let Letters {
            alphabet,
            exactly,
            includes,
            written: _,
        } = letters;
        let among = format!("all_among({name}, {})", literal(alphabet));
        let mut checks = vec![check(among, "only the allowed characters")];
        for letter in includes {
            let condition = format!("0 < count_of({name}, {letter})");
            checks.push(check(
                condition,
                &format!("at least one `{}`", *letter as char),
            ));
        }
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
            Shape::Binary => {
                let mut condition = format!("highest_degree({name}) <= 3");
                if let Kind::Tree(tree) = kind
                    && tree.is_rooted()
                {
                    condition +=
                        &format!(" && degrees({name})[Int({}.value)] <= 2", self.root(tree));
                }
                condition
            }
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
