//! `tree`: its edges, or the parent of each vertex but the first.

use super::components::Components;
use super::edge_list::{self, EdgeList, GraphKind};
use super::{tree_root, tree_sample};
use crate::base::diagnostic::Diagnostic;
use crate::input::bounds::interval::Interval;
use crate::input::domain::candidates::Candidates;
use crate::input::domain::digits::Restriction;
use crate::input::domain::draw::{Draw, Pick, SampleError};
use crate::input::domain::factor::Factor;
use crate::input::domain::interface::{Domain, Implied};
use crate::input::domain::latex::Latex;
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
    /// Each edge is written with its smaller end first.
    pub smaller_first: bool,
    pub distinct_weights: bool,
    /// It is one line with the parent of each vertex after the first, which is the root.
    pub parents: bool,
    /// Each parent comes before its child.
    pub ordered: bool,
    /// The root, as it is written. Otherwise it is the first vertex.
    pub root: Option<Expr>,
    /// Each edge is written as the parent and then the child.
    pub directed: bool,
    /// No vertex has more children than any of these. `where` adds all but the first.
    pub children: Vec<Expr>,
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

    fn set_root(&mut self, setting: &Setting) -> Result<(), Diagnostic> {
        self.root = Some(setting.scope.expr(setting.value.text()?, setting.value)?);
        Ok(())
    }

    fn limit_children(&mut self, setting: &Setting) -> Result<(), Diagnostic> {
        let most = setting.value.text()?.trim().trim_start_matches("..");
        self.children.push(setting.scope.expr(most, setting.value)?);
        Ok(())
    }

    fn list(&self) -> EdgeList<'_> {
        EdgeList {
            base: self.base,
            weight: self.weight.as_ref(),
            smaller_first: self.smaller_first,
            distinct_weights: self.distinct_weights,
        }
    }

    fn size(&self, env: &Env) -> Result<usize, Fault> {
        match self.vertices.get(&env.numbers)? {
            0 => Err(Fault::new("needs at least one vertex")),
            vertices => Ok(vertices),
        }
    }

    pub(super) fn fault(&self, index: usize, complaint: &str) -> Fault {
        if self.parents {
            Fault::at(index, complaint)
        } else {
            self.list().fault(index, complaint)
        }
    }
}

impl Default for Tree {
    fn default() -> Self {
        Self {
            vertices: Count::default(),
            base: 1,
            weight: None,
            smaller_first: false,
            distinct_weights: false,
            parents: false,
            ordered: false,
            root: None,
            directed: false,
            children: Vec::new(),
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
            smaller_first: [TypeOption::narrowable(
                "smaller_first",
                Schema::SMALLER_FIRST,
                |tree: &mut Self, setting| setting.set_restriction(&mut tree.smaller_first)
            )],
            distinct_weights: [TypeOption::narrowable(
                "distinct_weights",
                Schema::DISTINCT_WEIGHTS,
                |tree: &mut Self, setting| setting.set_restriction(&mut tree.distinct_weights)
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
            root: [TypeOption::fixed(
                "root",
                Schema::Scalar("The root; the first vertex unless given"),
                Self::set_root
            )],
            directed: [TypeOption::fixed(
                "directed",
                Schema::Flag("Each edge is written as the parent and then the child"),
                |tree: &mut Self, setting| setting.set_flag(&mut tree.directed)
            )],
            children: [TypeOption::narrowable(
                "children",
                Schema::Scalar("The most children that a vertex may have"),
                Self::limit_children
            )],
        })
    }
}

/// Ordered trees of up to this size are listed by their Prüfer codes, which fixes the order of
/// stored tests. Larger ones have too many codes, and are listed by their parents.
const MOST_VERTICES_BY_CODE: usize = 8;

impl Tree {
    /// The trees whose Prüfer codes repeat their first `period` digits.
    fn coded_candidates(&self, vertices: usize, period: usize, env: &Env) -> Candidates<'_> {
        let root = self.root_vertex(env);
        let decode = move |unit: &[usize]| {
            let code = unit.iter().cycle().take(vertices.saturating_sub(2));
            let code: Vec<_> = code.map(|&digit| digit as u32).collect();
            let mut ends = tree_sample::from_prufer_code(vertices, &code);
            ends.sort_unstable_by_key(|[_, child]| *child);
            if self.directed {
                tree_root::point_away_from(root, &mut ends);
            }
            Some(ends)
        };
        let radices = vec![vertices as i128; period];
        self.list()
            .candidates(vertices, vertices - 1, radices, decode, env)
    }
}

impl Domain for Tree {
    fn clash(&self, _: Option<Shape>) -> Option<String> {
        let clash = if self.parents && self.weight.is_some() {
            "`write: parents` cannot have `weight`; put the weights in an array"
        } else if self.parents && (self.root.is_some() || self.directed) {
            "`root` and `directed` are for a tree that is written as edges"
        } else if self.parents && self.smaller_first {
            "`smaller_first` is for a tree that is written as edges; use `ordered: true`"
        } else if self.ordered && !self.parents {
            "`ordered: true` needs `write: parents`"
        } else {
            return self.list().clash(self.directed);
        };
        Some(clash.to_owned())
    }

    fn implied(&self, shape: Option<Shape>) -> Vec<Implied> {
        let why = "a tree needs at least one vertex";
        let mut rules = vec![(self.vertices.expr.at_least(1), why)];
        rules.extend(self.implied_by_root(shape));
        let edges = self.vertices.expr.with(Op::Subtract, 1);
        rules.extend(self.list().implied(&edges));
        rules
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
        let list = self.list();
        let mut ends = Vec::with_capacity(cursor.room_for(vertices - 1));
        for child in 1..vertices as u32 {
            ends.push([list.read_vertex(cursor, vertices)?, child]);
        }
        Ok(Value::Graph(Box::new(Edges {
            vertices,
            ends,
            weights: Vec::new(),
        })))
    }

    fn write(&self, value: &Value, out: &mut Writer) {
        if self.parents {
            for &[parent, _] in &value.graph().ends {
                out.number(self.base + i64::from(parent));
            }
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
        for (index, &[from, to]) in tree.ends.iter().enumerate() {
            if self.parents && to as usize != index + 1 {
                return Err(self.fault(index, "has its parents out of order"));
            }
            if self.ordered && from >= to {
                return Err(self.fault(
                    index,
                    "has a parent that is not before its child, which breaks `ordered: true`",
                ));
            }
            if !components.join([from, to]) {
                return Err(self.fault(index, "is not a `tree`: this edge closes a cycle"));
            }
        }
        self.check_root(tree, env)
    }

    fn has_shape(&self, value: &Value, shape: Shape, env: &Env) -> bool {
        let tree = value.graph();
        let degrees = edge_list::degrees(tree.vertices, &tree.ends);
        let highest = degrees.iter().copied().max().unwrap_or(0) as usize;
        if shape == Shape::Path {
            highest <= 2
        } else if shape == Shape::Star {
            highest == tree.ends.len()
        } else if shape == Shape::Binary {
            highest <= 3 && (!self.is_rooted() || degrees[self.root_vertex(env)] <= 2)
        } else if shape == Shape::Caterpillar {
            is_caterpillar(tree, &degrees)
        } else {
            true
        }
    }

    fn sample(&self, draw: &mut Draw) -> Result<Value, SampleError> {
        let vertices = self.size(draw.env)?;
        let shape = draw.shape.or(tree_sample::default_shape(draw.spread));
        let mut ends = if self.ordered {
            tree_sample::ordered_tree(vertices, shape, draw.rng)
        } else {
            tree_sample::random_tree(vertices, shape, draw.rng)
        };
        if let Some(most) = self.most_children(draw.env) {
            let most = most.clamp(0, vertices as i128) as u32;
            tree_root::limit_children(&mut ends, most, draw.shape, draw.pick);
        }
        if !self.ordered {
            let root = self.is_rooted().then(|| self.root_vertex(draw.env));
            edge_list::relabel(&mut ends, vertices, root, draw.rng);
        }
        if self.parents {
            ends.sort_unstable_by_key(|[_, child]| *child);
        } else {
            edge_list::shuffle(&mut ends, self.directed, draw.rng);
        }
        self.list().with_random_weights(vertices, ends, draw)
    }

    fn mend(&self, value: &mut Value, env: &Env) {
        self.list().mend(value, env);
    }

    fn factors(&self, known: &[Interval]) -> Vec<Factor> {
        let shapes = [Shape::Path, Shape::Star, Shape::Binary, Shape::Caterpillar];
        let mut factors = self.list().factors(&shapes, known);
        if !self.children.is_empty() {
            factors.insert(1, Factor::pick("most-children", Pick::Max).large());
        }
        factors
    }

    fn candidates<'a>(&'a self, env: &Env) -> Result<Candidates<'a>, Fault> {
        let vertices = self.size(env)?;
        if self.ordered && vertices > MOST_VERTICES_BY_CODE {
            let radices = (1..vertices as i128).collect();
            let decode = |parents: &[usize]| {
                let edges = parents.iter().zip(1..);
                Some(
                    edges
                        .map(|(&parent, child)| [parent as u32, child])
                        .collect(),
                )
            };
            return Ok(self
                .list()
                .candidates(vertices, vertices - 1, radices, decode, env));
        }
        Ok(self.coded_candidates(vertices, vertices.saturating_sub(2), env))
    }

    /// The Prüfer code of a star repeats one vertex, and that of a path repeats none.
    fn candidates_of_shape<'a>(&'a self, shape: Shape, env: &Env) -> Result<Candidates<'a>, Fault> {
        let vertices = self.size(env)?;
        let length = vertices.saturating_sub(2);
        if shape == Shape::Star {
            Ok(self.coded_candidates(vertices, length.min(1), env))
        } else if shape == Shape::Path && !self.ordered {
            let all = self.coded_candidates(vertices, length, env);
            Ok(all.restricted(length, Restriction::Distinct))
        } else {
            self.candidates(env)
        }
    }

    fn describe(&self, symbol: &str, latex: &Latex) -> Vec<String> {
        let it = latex.subject(symbol);
        // The edge list describes the weights and the order of the ends.
        let Self {
            vertices,
            base,
            weight: _,
            smaller_first: _,
            distinct_weights: _,
            parents: _,
            ordered,
            root,
            directed,
            children,
        } = self;
        let mut lines = self
            .list()
            .describe(symbol, GraphKind::Tree, vertices, latex);
        if self.is_rooted() {
            let root = root
                .as_ref()
                .map_or(base.to_string(), |root| latex.expr(root));
            lines.push(latex.say(
                format!("The root of {it} is vertex ${root}$"),
                format!("{it} 的根是顶点 ${root}$"),
            ));
        }
        if *directed {
            lines.push(latex.say(
                format!("Each edge of {it} goes from a parent to its child"),
                format!("{it} 的每条边从父节点指向子节点"),
            ));
        }
        for most in children {
            let most = latex.expr(most);
            lines.push(latex.say(
                format!("The number of children of each vertex of {it} is at most ${most}$"),
                format!("{it} 的每个顶点至多有 ${most}$ 个子节点"),
            ));
        }
        if *ordered {
            lines.push(latex.say(
                format!("In {it}, a parent's number is below its child's"),
                format!("{it} 中父节点的编号小于子节点的编号"),
            ));
        }
        lines
    }
}

/// Whether a path is left when the leaves are removed.
fn is_caterpillar(tree: &Edges, degrees: &[u32]) -> bool {
    let mut inner_edges = tree.ends.clone();
    inner_edges.retain(|ends| ends.iter().all(|&end| degrees[end as usize] > 1));
    let inner_degrees = edge_list::degrees(tree.vertices, &inner_edges);
    inner_degrees.iter().all(|&degree| degree <= 2)
}
