//! `tree`: its edges, or the parent of each vertex but the first.

use super::edge_list::{self, Components, EdgeList};
use super::tree_sample;
use crate::base::diagnostic::Diagnostic;
use crate::input::bounds::interval::Interval;
use crate::input::domain::draw::{Draw, Stuck};
use crate::input::domain::factor::Factor;
use crate::input::domain::interface::{Domain, Implied};
use crate::input::domain::latex::Latex;
use crate::input::domain::listing::Listing;
use crate::input::domain::options::{Declared, Schema, Setting, TypeOption, option_table};
use crate::input::domain::range::{Count, Range};
use crate::input::domain::shape::Shape;
use crate::input::expr::ast::{Expr, Op};
use crate::input::values::cursor::Cursor;
use crate::input::values::fault::Fault;
use crate::input::values::value::{Edges, Env, Value};
use crate::input::values::writer::Writer;
use crate::solver::Solver;

/// The values of `write`.
const LAYOUTS: &[&str] = &["edges", "parents"];

#[derive(Debug, Clone)]
pub(crate) struct Tree {
    pub vertices: Count,
    /// The number of the first vertex.
    pub base: i64,
    pub weight: Option<Range>,
    /// It is one line with the parent of each vertex after the first, which is the root.
    pub parents: bool,
    /// Each parent comes before its child.
    pub ordered: bool,
}

impl Tree {
    fn set_layout(&mut self, setting: &Setting) -> Result<(), Diagnostic> {
        let layout = setting.value.text()?.trim().to_lowercase();
        if !LAYOUTS.contains(&layout.as_str()) {
            let refusal = setting
                .value
                .error(format!("a tree is not written as `{layout}`"));
            return Err(refusal.suggest(&layout, LAYOUTS));
        }
        self.parents = layout == "parents";
        Ok(())
    }

    fn list(&self) -> EdgeList<'_> {
        EdgeList {
            base: self.base,
            weight: self.weight.as_ref(),
        }
    }

    fn size(&self, env: &Env) -> Result<usize, Fault> {
        Some(self.vertices.get(&env.numbers)?)
            .filter(|&count| count > 0)
            .ok_or_else(|| Fault::new("needs at least one vertex"))
    }

    fn fault(&self, at: usize, complaint: &str) -> Fault {
        if self.parents {
            Fault::at(at, complaint)
        } else {
            self.list().fault(at, complaint)
        }
    }
}

impl Default for Tree {
    fn default() -> Self {
        Self {
            vertices: Count::default(),
            base: 1,
            weight: None,
            parents: false,
            ordered: false,
        }
    }
}

impl Declared for Tree {
    const NAME: &str = "tree";
    const EXAMPLE: &str = "{ tree: n }";
    const SHAPES: &[Shape] = &[
        Shape::Path,
        Shape::Star,
        Shape::Binary,
        Shape::Caterpillar,
        Shape::Uniform,
    ];

    fn options() -> Vec<TypeOption<Self>> {
        option_table!(Tree {
            vertices: [TypeOption::fixed(
                "tree",
                Schema::VERTICES,
                |tree: &mut Self, setting| setting.set_count(&mut tree.vertices)
            )],
            base: [TypeOption::fixed(
                "base",
                Schema::BASE,
                |tree: &mut Self, setting| setting.set_base(&mut tree.base)
            )],
            parents: [TypeOption::fixed(
                "write",
                Schema::Choice("A line for each edge, or one line of parents", LAYOUTS),
                Self::set_layout
            )],
            weight: [TypeOption::narrowable(
                "weight",
                Schema::WEIGHT,
                |tree: &mut Self, setting| edge_list::narrow_weight(&mut tree.weight, setting)
            )],
            ordered: [TypeOption::narrowable(
                "ordered",
                Schema::Flag("Each parent's number is below its child's"),
                |tree: &mut Self, setting| setting.set_restriction(&mut tree.ordered)
            )],
        })
    }
}

impl Domain for Tree {
    fn clash(&self, _: Option<Shape>) -> Option<String> {
        match (self.parents, self.ordered, self.weight.is_some()) {
            (true, _, true) => Some(
                "`write: parents` has no place for `weight`; put an array on the next line"
                    .to_owned(),
            ),
            (false, true, _) => Some("`ordered: true` needs `write: parents`".to_owned()),
            _ => None,
        }
    }

    fn implied(&self, _: Option<Shape>) -> Vec<Implied> {
        vec![(self.vertices.expr.at_least(1), "a tree has a vertex")]
    }

    fn volume(&self) -> Expr {
        self.vertices
            .expr
            .with(Op::Subtract, 1)
            .with(Op::Multiply, 2)
    }

    fn read(&self, cursor: &mut Cursor, env: &Env) -> Result<Value, Diagnostic> {
        let vertices = self.size(env).map_err(|fault| cursor.here(fault))?;
        if !self.parents {
            return self.list().read(cursor, vertices, vertices - 1);
        }
        let ends = (1..vertices as u32)
            .map(|child| Ok([self.list().read_vertex(cursor, vertices)?, child]));
        Ok(Value::Graph(Box::new(Edges {
            vertices,
            ends: ends.collect::<Result<_, Diagnostic>>()?,
            weights: Vec::new(),
        })))
    }

    fn write(&self, value: &Value, out: &mut Writer) {
        if self.parents {
            value
                .graph()
                .ends
                .iter()
                .for_each(|[parent, _]| out.number(self.base + i64::from(*parent)));
        } else {
            self.list().write(value.graph(), out);
        }
    }

    fn check(&self, value: &Value, env: &Env, _: &Solver) -> Result<(), Fault> {
        let tree = value.graph();
        self.vertices
            .check(tree.vertices, "vertices", &env.numbers)?;
        self.vertices
            .check(tree.ends.len() + 1, "vertices in its edges", &env.numbers)?;
        self.list().check(tree, env)?;
        let mut components = Components::new(tree.vertices);
        for (at, &[from, to]) in tree.ends.iter().enumerate() {
            if self.parents && to as usize != at + 1 {
                return Err(self.fault(at, "has its parents out of order"));
            }
            if self.ordered && from >= to {
                return Err(self.fault(
                    at,
                    "has a parent that is not before its child, which breaks `ordered: true`",
                ));
            }
            if !components.join([from, to]) {
                return Err(self.fault(at, "is not a `tree`: this edge closes a cycle"));
            }
        }
        Ok(())
    }

    fn has_shape(&self, value: &Value, shape: Shape, _: &Env) -> bool {
        let (tree, degrees) = (value.graph(), edge_list::degrees(value.graph()));
        let most = degrees.iter().copied().max().unwrap_or(0) as usize;
        match shape {
            Shape::Path => most <= 2,
            Shape::Star => most == tree.ends.len(),
            Shape::Binary => most <= 3 && (!self.parents || degrees[0] <= 2),
            Shape::Caterpillar => {
                let ends = tree
                    .ends
                    .iter()
                    .copied()
                    .filter(|ends| ends.iter().all(|&end| degrees[end as usize] > 1))
                    .collect();
                edge_list::degrees(&Edges {
                    vertices: tree.vertices,
                    ends,
                    weights: Vec::new(),
                })
                .iter()
                .all(|&inner| inner <= 2)
            }
            _ => true,
        }
    }

    fn sample(&self, draw: &mut Draw) -> Result<Value, Stuck> {
        let vertices = self.size(draw.env)?;
        let shape = tree_sample::shape_for(draw);
        let mut ends = if self.ordered {
            tree_sample::grown(vertices, shape, draw.rng)
        } else {
            tree_sample::shaped(vertices, shape, draw.rng)
        };
        if !self.ordered {
            edge_list::relabel(&mut ends, vertices, self.parents.then_some(0), draw.rng);
        }
        if self.parents {
            ends.sort_unstable_by_key(|[_, child]| *child);
        } else {
            edge_list::shuffle(&mut ends, false, draw.rng);
        }
        self.list().weigh(vertices, ends, draw)
    }

    fn factors(&self, known: &[Interval]) -> Vec<Factor> {
        self.list().factors(
            &[Shape::Path, Shape::Star, Shape::Binary, Shape::Caterpillar],
            known,
        )
    }

    fn listing<'a>(&'a self, env: &Env) -> Result<Listing<'a>, Fault> {
        let vertices = self.size(env)?;
        let decode = move |code: &[usize]| {
            let mut ends = tree_sample::decode(
                vertices,
                &code.iter().map(|&digit| digit as u32).collect::<Vec<_>>(),
            );
            ends.sort_unstable_by_key(|[_, child]| *child);
            Some(ends)
        };
        Ok(self.list().listing(
            (vertices, vertices - 1),
            vec![vertices as i128; vertices.saturating_sub(2)],
            decode,
            env,
        ))
    }

    fn describe(&self, symbol: &str, latex: &Latex) -> Vec<String> {
        let mut lines = self
            .list()
            .describe(symbol, "a tree", &self.vertices, latex);
        lines.extend(
            self.parents
                .then(|| format!("The root of ${symbol}$ is vertex ${}$", self.base)),
        );
        lines.extend(
            self.ordered
                .then(|| format!("In ${symbol}$, a parent's number is below its child's")),
        );
        lines
    }
}
