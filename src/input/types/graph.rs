//! `graph`: a line for each edge.

use super::edge_list::{self, EdgeList, GraphKind};
use crate::base::diagnostic::Diagnostic;
use crate::input::bounds::interval::Interval;
use crate::input::domain::candidates::Candidates;
use crate::input::domain::draw::{Draw, SampleError};
use crate::input::domain::factor::Factor;
use crate::input::domain::interface::{Domain, Implied};
use crate::input::domain::latex::Latex;
use crate::input::domain::options::{Declared, Schema, Setting, TypeOption, option_table};
use crate::input::domain::range::{Count, Range, last_label};
use crate::input::domain::shape::Shape;
use crate::input::expr::ast::{Expr, Op};
use crate::input::values::cursor::Cursor;
use crate::input::values::fault::Fault;
use crate::input::values::value::{Env, Value};
use crate::input::values::writer::Writer;
use crate::solver::Solver;

#[derive(Debug, Clone)]
pub(crate) struct Graph {
    pub vertices: Count,
    pub edges: Count,
    /// The number of the first vertex.
    pub base: i64,
    pub weight: Option<Range>,
    /// Each edge is written with its smaller end first.
    pub smaller_first: bool,
    pub distinct_weights: bool,
    pub directed: bool,
    /// The directions of the edges are ignored for this.
    pub connected: bool,
    pub acyclic: bool,
    pub loops: bool,
    pub multi: bool,
    /// No cycle has an odd length, if the directions are ignored.
    pub bipartite: bool,
    /// A vertex, as it is written, from which a directed path leads to every other.
    pub from: Option<Expr>,
}

impl Graph {
    /// Applies `from`.
    fn set_start(&mut self, setting: &Setting) -> Result<(), Diagnostic> {
        let value = setting.value;
        if !self.directed {
            return Err(value
                .error("`from` is for a directed graph")
                .help("use `connected: true`"));
        }
        if self.from.is_some() {
            return Err(value.error("this graph already has a `from`"));
        }
        self.from = Some(setting.scope.expr(value.text()?, value)?);
        Ok(())
    }

    pub(super) fn list(&self) -> EdgeList<'_> {
        EdgeList {
            base: self.base,
            weight: self.weight.as_ref(),
            smaller_first: self.smaller_first,
            distinct_weights: self.distinct_weights,
        }
    }

    /// Whether `a b` and `b a` can both be edges, and different ones.
    pub(in crate::input) fn has_both_ways(&self) -> bool {
        self.directed && !self.acyclic
    }

    pub(in crate::input) fn has_loops(&self) -> bool {
        self.loops && !self.acyclic
    }

    /// How many different edges there can be.
    fn pairs(&self) -> Expr {
        let n = &self.vertices.expr;
        let ordered_pairs = n.with(Op::Multiply, n.with(Op::Subtract, 1));
        let pairs = ordered_pairs.with(Op::Divide, if self.has_both_ways() { 1 } else { 2 });
        if self.has_loops() {
            pairs.with(Op::Add, n)
        } else {
            pairs
        }
    }

    pub(super) fn size(&self, env: &Env) -> Result<(usize, usize), Fault> {
        let vertices = self.vertices.get(&env.numbers)?;
        let edges = self.edges.get(&env.numbers)?;
        Ok((vertices, edges))
    }

    /// The vertex of `from`, counted from 0.
    pub(super) fn start(&self, env: &Env) -> Option<usize> {
        let label = self.from.as_ref()?.eval(&env.numbers);
        let vertex = label.and_then(|label| usize::try_from(label - i128::from(self.base)).ok());
        Some(vertex.unwrap_or(usize::MAX))
    }

    /// What `shape` implies for the numbers of vertices and edges.
    fn implied_by_shape(&self, shape: Option<Shape>) -> Vec<Implied> {
        let n = &self.vertices.expr;
        let m = &self.edges.expr;
        match shape {
            None => Vec::new(),
            Some(Shape::Empty) => vec![(m.equals(0), "`shape: empty` has no edges")],
            Some(Shape::Dense) => {
                let rule = self.pairs().at_most(m.with(Op::Multiply, 2));
                vec![(
                    rule,
                    "`shape: dense` needs at least half of all possible edges",
                )]
            }
            Some(Shape::Cycle) => {
                let shortest = if self.directed { 2 } else { 3 };
                vec![
                    (m.equals(n), "`shape: cycle` has as many edges as vertices"),
                    (n.at_least(shortest), "`shape: cycle` needs more vertices"),
                ]
            }
            Some(_) => {
                let why = "this `shape` has n-1 edges for n vertices";
                vec![
                    (m.equals(n.with(Op::Subtract, 1)), why),
                    (n.equals(m.with(Op::Add, 1)), why),
                ]
            }
        }
    }
}

impl Default for Graph {
    fn default() -> Self {
        Self {
            vertices: Count::default(),
            edges: Count::default(),
            base: 1,
            weight: None,
            smaller_first: false,
            distinct_weights: false,
            directed: false,
            connected: false,
            acyclic: false,
            loops: false,
            multi: false,
            bipartite: false,
            from: None,
        }
    }
}

impl Declared for Graph {
    const NAME: &str = "graph";
    const EXAMPLE: &str = "{ graph: n, edges: m }";
    const SHAPES: &[Shape] = &[
        Shape::Empty,
        Shape::Tree,
        Shape::Path,
        Shape::Star,
        Shape::Cycle,
        Shape::Dense,
    ];

    fn options() -> Vec<TypeOption<Self>> {
        option_table!(Graph {
            vertices: [TypeOption::fixed(
                "graph",
                Schema::VERTICES,
                |graph: &mut Self, setting| setting.set_count(&mut graph.vertices)
            )],
            edges: [TypeOption::fixed(
                "edges",
                Schema::Scalar("The number of edges"),
                |graph: &mut Self, setting| setting.set_count(&mut graph.edges)
            )
            .required()],
            base: [TypeOption::fixed(
                "base",
                Schema::BASE,
                |graph: &mut Self, setting| setting.set_base(&mut graph.base)
            )],
            directed: [TypeOption::fixed(
                "directed",
                Schema::Flag("An edge goes from its first vertex to its second"),
                |graph: &mut Self, setting| setting.set_flag(&mut graph.directed)
            )],
            connected: [TypeOption::narrowable(
                "connected",
                Schema::Flag("All vertices are joined, whichever way the edges point"),
                |graph: &mut Self, setting| setting.set_restriction(&mut graph.connected)
            )],
            acyclic: [TypeOption::narrowable(
                "acyclic",
                Schema::Flag("There is no cycle"),
                |graph: &mut Self, setting| setting.set_restriction(&mut graph.acyclic)
            )],
            loops: [TypeOption::narrowable(
                "loops",
                Schema::Flag("An edge may join a vertex to itself"),
                |graph: &mut Self, setting| setting.set_permission(&mut graph.loops)
            )],
            multi: [TypeOption::narrowable(
                "multi",
                Schema::Flag("An edge may repeat"),
                |graph: &mut Self, setting| setting.set_permission(&mut graph.multi)
            )],
            bipartite: [TypeOption::narrowable(
                "bipartite",
                Schema::Flag("The vertices form two sides, and every edge joins the two"),
                |graph: &mut Self, setting| setting.set_restriction(&mut graph.bipartite)
            )],
            smaller_first: [TypeOption::narrowable(
                "smaller_first",
                Schema::SMALLER_FIRST,
                |graph: &mut Self, setting| setting.set_restriction(&mut graph.smaller_first)
            )],
            distinct_weights: [TypeOption::narrowable(
                "distinct_weights",
                Schema::DISTINCT_WEIGHTS,
                |graph: &mut Self, setting| setting.set_restriction(&mut graph.distinct_weights)
            )],
            weight: [TypeOption::narrowable(
                "weight",
                Schema::WEIGHT,
                |graph: &mut Self, setting| edge_list::narrow_weight(&mut graph.weight, setting)
            )],
            from: [TypeOption::narrowable(
                "from",
                Schema::Scalar("A vertex from which every other can be reached"),
                Self::set_start
            )],
        })
    }
}

impl Domain for Graph {
    fn clash(&self, shape: Option<Shape>) -> Option<String> {
        if self.acyclic && shape == Some(Shape::Cycle) {
            return Some("`shape: cycle` clashes with `acyclic: true`".to_owned());
        }
        self.list().clash(self.directed)
    }

    fn implied(&self, shape: Option<Shape>) -> Vec<Implied> {
        let n = &self.vertices.expr;
        let m = &self.edges.expr;
        let tree_edges = n.with(Op::Subtract, 1);
        let mut rules = Vec::new();
        if self.multi {
            let rule = m.at_most(0).or(self.pairs().at_least(1));
            rules.push((rule, "an edge needs vertices to join"));
        } else {
            let why = "without `multi: true`, no pair of vertices has two edges";
            rules.push((m.at_most(self.pairs()), why));
        }
        if self.connected {
            let why = "`connected: true` needs at least n-1 edges for n vertices";
            rules.push((m.at_least(&tree_edges), why));
        }
        if let Some(from) = &self.from {
            let why = "`from` must be a vertex";
            rules.push((from.at_least(i128::from(self.base)), why));
            rules.push((from.at_most(last_label(n, self.base)), why));
            let why = "`from` needs at least n-1 edges for n vertices";
            rules.push((m.at_least(&tree_edges), why));
        }
        if self.acyclic && !self.directed {
            let why = "`acyclic: true` allows fewer edges than vertices";
            rules.push((m.at_most(tree_edges.with(Op::Max, 0)), why));
        }
        if self.bipartite {
            rules.extend(self.implied_by_sides(shape));
        }
        rules.extend(self.list().implied(m));
        rules.extend(self.implied_by_shape(shape));
        rules
    }

    fn volume(&self) -> Expr {
        self.edges.expr.with(Op::Multiply, 2)
    }

    fn element_count(&self, env: &Env) -> usize {
        self.size(env)
            .map_or(usize::MAX, |(vertices, edges)| vertices.max(2 * edges))
    }

    fn read(&self, cursor: &mut Cursor, env: &Env) -> Result<Value, Diagnostic> {
        let (vertices, edges) = self.size(env).map_err(|fault| cursor.here(fault))?;
        self.list().read(cursor, vertices, edges)
    }

    fn write(&self, value: &Value, out: &mut Writer) {
        self.list().write(value.graph(), out);
    }

    fn check(&self, value: &Value, env: &Env, _: &Solver) -> Result<(), Fault> {
        self.check_graph(value.graph(), env)
    }

    fn has_shape(&self, value: &Value, shape: Shape, env: &Env) -> bool {
        let rules = self.implied(Some(shape));
        let sizes_fit = rules.iter().all(|(rule, _)| rule.holds(&env.numbers));
        sizes_fit && self.edges_have_shape(value.graph(), shape)
    }

    fn sample(&self, draw: &mut Draw) -> Result<Value, SampleError> {
        let (vertices, edges) = self.size(draw.env)?;
        let ends = self.random_edges(vertices, edges, draw);
        self.list().with_random_weights(vertices, ends, draw)
    }

    fn mend(&self, value: &mut Value, env: &Env) {
        self.list().mend(value, env);
    }

    fn factors(&self, known: &[Interval]) -> Vec<Factor> {
        let mut factors = self.list().factors(
            &[Shape::Path, Shape::Cycle, Shape::Dense, Shape::Star],
            known,
        );
        factors.extend([Shape::Tree, Shape::Empty].map(Factor::shape));
        factors
    }

    fn candidates<'a>(&'a self, env: &Env) -> Result<Candidates<'a>, Fault> {
        self.edge_sets(env)
    }

    fn describe(&self, symbol: &str, latex: &Latex) -> Vec<String> {
        let it = latex.subject(symbol);
        // The edge list describes the base, the weights and the order of the ends.
        let Self {
            vertices,
            edges: _,
            base: _,
            weight: _,
            smaller_first: _,
            distinct_weights: _,
            directed,
            connected,
            acyclic,
            loops,
            multi,
            bipartite,
            from,
        } = self;
        let kind = if *directed {
            GraphKind::Directed
        } else {
            GraphKind::Undirected
        };
        let mut lines = self.list().describe(symbol, kind, vertices, latex);
        if *connected && *directed {
            lines.push(latex.say(
                format!("{it} is connected, if the directions are ignored"),
                format!("忽略边的方向后，{it} 是连通的"),
            ));
        } else if *connected {
            lines.push(latex.say(format!("{it} is connected"), format!("{it} 是连通的")));
        }
        if *acyclic {
            lines.push(latex.say(format!("{it} has no cycle"), format!("{it} 中没有环")));
        } else if !loops {
            lines.push(latex.say(
                format!("{it} has no edge from a vertex to itself"),
                format!("{it} 中没有自环"),
            ));
        }
        if !multi {
            lines.push(latex.say(
                format!("{it} has no repeated edge"),
                format!("{it} 中没有重边"),
            ));
        }
        if *bipartite {
            lines.push(latex.say(format!("{it} is bipartite"), format!("{it} 是二分图")));
        }
        if let Some(from) = from {
            let from = latex.expr(from);
            lines.push(latex.say(
                format!("Every vertex of {it} can be reached from vertex ${from}$"),
                format!("从顶点 ${from}$ 出发可以到达 {it} 的每个顶点"),
            ));
        }
        lines
    }
}
