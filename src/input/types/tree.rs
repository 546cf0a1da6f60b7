//! `tree`: its edges, or the parent of each vertex but the first.

use super::edge_list::{self, Components, EdgeList};
use super::prelude::*;
use super::tree_sample;
use crate::input::codec::value::Edges;

pub(super) static TYPE: Type = Type {
    name: "tree",
    fixed: &["base", "write"],
    narrowable: &["weight", "ordered"],
    needs: &[],
    shapes: &[
        Shape::Path,
        Shape::Star,
        Shape::Binary,
        Shape::Caterpillar,
        Shape::Uniform,
    ],
    example: "{ tree: n }",
    blank: || Kind::Tree(Tree::default()),
};

#[derive(Debug, Clone, Default)]
pub(crate) struct Tree {
    pub vertices: Count,
    pub list: EdgeList,
    /// It is one line with the parent of each vertex after the first, which is the root.
    pub parents: bool,
    /// Each parent comes before its child.
    pub ordered: bool,
}

impl Tree {
    fn size(&self, env: &Env) -> Result<usize, Fault> {
        Some(self.vertices.get(&env.numbers)?)
            .filter(|&count| count > 0)
            .ok_or_else(|| Fault::new("needs at least one vertex"))
    }

    fn fault(&self, at: usize, complaint: &str) -> Fault {
        if self.parents {
            Fault::at(at, complaint)
        } else {
            self.list.fault(at, complaint)
        }
    }
}

impl Domain for Tree {
    fn set(&mut self, key: &str, value: &Node, scope: &Scope) -> Result<(), Diagnostic> {
        match key {
            "tree" => self.vertices = Count::parse(value, scope)?,
            "ordered" => self.ordered = value.flag()?,
            "write" => match value.text()?.trim().to_lowercase().as_str() {
                way @ ("edges" | "parents") => self.parents = way == "parents",
                other => {
                    return Err(value
                        .error(format!("a tree is not written as `{other}`"))
                        .suggest(other, &["edges", "parents"]));
                }
            },
            _ => self.list.set(key, value, scope)?,
        }
        Ok(())
    }

    fn clash(&self, _: Option<Shape>, _: &Format) -> Option<String> {
        match (self.parents, self.ordered, self.list.weight.is_some()) {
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
            return self.list.read(cursor, vertices, vertices - 1);
        }
        let ends =
            (1..vertices as u32).map(|child| Ok([self.list.read_vertex(cursor, vertices)?, child]));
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
                .for_each(|[parent, _]| out.number(self.list.base + i64::from(*parent)));
        } else {
            self.list.write(value.graph(), out);
        }
    }

    fn check(&self, value: &Value, env: &Env, _: &Solver) -> Result<(), Fault> {
        let tree = value.graph();
        self.vertices
            .check(tree.vertices, "vertices", &env.numbers)?;
        self.vertices
            .check(tree.ends.len() + 1, "vertices in its edges", &env.numbers)?;
        self.list.check(tree, env)?;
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
        self.list.weigh(vertices, ends, draw)
    }

    fn factors(&self, known: &[Interval]) -> Vec<Factor> {
        self.list.factors(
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
        Ok(self.list.listing(
            (vertices, vertices - 1),
            vec![vertices as i128; vertices.saturating_sub(2)],
            decode,
            env,
        ))
    }

    fn describe(&self, symbol: &str, format: &Format) -> Vec<String> {
        let mut lines = self.list.describe(symbol, "a tree", &self.vertices, format);
        lines.extend(
            self.parents
                .then(|| format!("The root of ${symbol}$ is vertex ${}$", self.list.base)),
        );
        lines.extend(
            self.ordered
                .then(|| format!("In ${symbol}$, a parent's number is below its child's")),
        );
        lines
    }
}
