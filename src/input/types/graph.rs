//! `graph`: a line for each edge.

use super::edge_list::{self, Components, EdgeList};
use super::graph_walks::{edge_on_cycle, unreached};
use crate::base::diagnostic::Diagnostic;
use crate::input::bounds::interval::Interval;
use crate::input::domain::draw::{Draw, Stuck};
use crate::input::domain::factor::Factor;
use crate::input::domain::interface::{Domain, Implied};
use crate::input::domain::latex::Latex;
use crate::input::domain::listing::Listing;
use crate::input::domain::options::{Declared, Schema, Setting, TypeOption, option_table};
use crate::input::domain::range::{Count, Range, last_label};
use crate::input::domain::shape::Shape;
use crate::input::expr::ast::{Expr, Op};
use crate::input::values::cursor::Cursor;
use crate::input::values::fault::Fault;
use crate::input::values::seen::first_repeat;
use crate::input::values::value::{Edges, Env, Value};
use crate::input::values::writer::Writer;
use crate::solver::Solver;

#[derive(Debug, Clone)]
pub(crate) struct Graph {
    pub vertices: Count,
    pub edges: Count,
    /// The number of the first vertex.
    pub base: i64,
    pub weight: Option<Range>,
    pub directed: bool,
    /// Whichever way the edges point.
    pub connected: bool,
    pub acyclic: bool,
    pub loops: bool,
    pub multi: bool,
    /// A vertex, as it is written, from which every other can be reached along the edges' directions.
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

    fn list(&self) -> EdgeList<'_> {
        EdgeList {
            base: self.base,
            weight: self.weight.as_ref(),
        }
    }

    /// Whether `a b` and `b a` can both be edges, and different ones.
    pub(super) fn has_both_ways(&self) -> bool {
        self.directed && !self.acyclic
    }

    pub(super) fn has_loops(&self) -> bool {
        self.loops && !self.acyclic
    }

    /// How many different edges there can be.
    fn pairs(&self) -> Expr {
        let n = &self.vertices.expr;
        let pairs = n
            .with(Op::Multiply, n.with(Op::Subtract, 1))
            .with(Op::Divide, if self.has_both_ways() { 1 } else { 2 });
        if self.has_loops() {
            pairs.with(Op::Add, n)
        } else {
            pairs
        }
    }

    pub(super) fn size(&self, env: &Env) -> Result<(usize, usize), Fault> {
        Ok((
            self.vertices.get(&env.numbers)?,
            self.edges.get(&env.numbers)?,
        ))
    }

    /// The vertex of `from`, counted from 0.
    pub(super) fn start(&self, env: &Env) -> Option<usize> {
        let label = self.from.as_ref()?.eval(&env.numbers);
        Some(
            label
                .and_then(|label| usize::try_from(label - i128::from(self.base)).ok())
                .unwrap_or(usize::MAX),
        )
    }

    /// The first edge that has come before.
    fn repeated_edge(&self, graph: &Edges) -> Option<usize> {
        let key = |&[from, to]: &[u32; 2]| {
            if self.directed {
                [from, to]
            } else {
                [from.min(to), from.max(to)]
            }
        };
        first_repeat(
            graph
                .ends
                .iter()
                .map(key)
                .map(|[a, b]| u64::from(a) << 32 | u64::from(b)),
        )
    }

    fn check_structure(&self, graph: &Edges) -> Result<(), Fault> {
        let forest = self.acyclic && !self.directed;
        if self.connected || forest {
            let mut components = Components::new(graph.vertices);
            for (at, &ends) in graph.ends.iter().enumerate() {
                if !components.join(ends) && forest {
                    return Err(self.list().fault(
                        at,
                        "has a cycle through this edge, which breaks `acyclic: true`",
                    ));
                }
                if components.count == 1 && !forest {
                    break;
                }
            }
            if let Some(apart) = (1..graph.vertices).find(|&it| {
                self.connected && components.count > 1 && components.root(it) != components.root(0)
            }) {
                let (first, apart) = (self.base, self.base + apart as i64);
                return Err(Fault::new(format!(
                    "does not join vertex {apart} to vertex {first}, which breaks `connected: true`"
                )));
            }
        }
        match (self.acyclic && self.directed)
            .then(|| edge_on_cycle(graph))
            .flatten()
        {
            Some(at) => Err(self.list().fault(
                at,
                "has a cycle through this edge, which breaks `acyclic: true`",
            )),
            None => Ok(()),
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
            directed: false,
            connected: false,
            acyclic: false,
            loops: false,
            multi: false,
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
        (self.acyclic && shape == Some(Shape::Cycle))
            .then(|| "`shape: cycle` clashes with `acyclic: true`".to_owned())
    }

    fn implied(&self, shape: Option<Shape>) -> Vec<Implied> {
        let (n, m) = (&self.vertices.expr, &self.edges.expr);
        let spanning = n.with(Op::Subtract, 1);
        let mut rules = vec![match self.multi {
            true => (
                m.at_most(0).or(self.pairs().at_least(1)),
                "an edge needs vertices to join",
            ),
            false => (
                m.at_most(self.pairs()),
                "without `multi: true`, no pair of vertices has two edges",
            ),
        }];
        if self.connected {
            rules.push((
                m.at_least(&spanning),
                "`connected: true` needs an edge for each vertex but one",
            ));
        }
        if let Some(from) = &self.from {
            let is_vertex = [
                from.at_least(i128::from(self.base)),
                from.at_most(last_label(n, self.base)),
            ];
            rules.extend(is_vertex.map(|rule| (rule, "`from` must be a vertex")));
            rules.push((
                m.at_least(&spanning),
                "`from` needs an edge for each vertex but one",
            ));
        }
        if self.acyclic && !self.directed {
            rules.push((
                m.at_most(spanning.with(Op::Max, 0)),
                "`acyclic: true` allows fewer edges than vertices",
            ));
        }
        match shape {
            None => {}
            Some(Shape::Empty) => rules.push((m.equals(0), "`shape: empty` has no edges")),
            Some(Shape::Dense) => {
                rules.push((
                    self.pairs().at_most(m.with(Op::Multiply, 2)),
                    "`shape: dense` has half of all edges",
                ));
            }
            Some(Shape::Cycle) => rules.extend([
                (m.equals(n), "`shape: cycle` has as many edges as vertices"),
                (
                    n.at_least(if self.directed { 2 } else { 3 }),
                    "`shape: cycle` needs more vertices",
                ),
            ]),
            Some(_) => rules.extend(
                [m.equals(spanning), n.equals(m.with(Op::Add, 1))]
                    .map(|it| (it, "this `shape` has an edge for each vertex but one")),
            ),
        }
        rules
    }

    fn volume(&self) -> Expr {
        self.edges.expr.with(Op::Multiply, 2)
    }

    fn bulk(&self, env: &Env) -> usize {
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
        let graph = value.graph();
        self.vertices
            .check(graph.vertices, "vertices", &env.numbers)?;
        self.edges.check(graph.ends.len(), "edges", &env.numbers)?;
        self.list().check(graph, env)?;
        if let Some(at) = graph
            .ends
            .iter()
            .position(|[from, to]| !self.loops && from == to)
        {
            return Err(self
                .list()
                .fault(at, "joins a vertex to itself, which needs `loops: true`"));
        }
        if let Some(at) = (!self.multi).then(|| self.repeated_edge(graph)).flatten() {
            return Err(self
                .list()
                .fault(at, "repeats an edge, which needs `multi: true`"));
        }
        self.check_structure(graph)?;
        let Some(from) = self.start(env) else {
            return Ok(());
        };
        match unreached(graph, from) {
            Some(vertex) => {
                let [from, vertex] = [from, vertex].map(|it| self.base.saturating_add(it as i64));
                Err(Fault::new(format!(
                    "has no path to vertex {vertex}, which breaks `from: {from}`"
                )))
            }
            None => Ok(()),
        }
    }

    fn has_shape(&self, value: &Value, shape: Shape, env: &Env) -> bool {
        let graph = value.graph();
        if !self
            .implied(Some(shape))
            .iter()
            .all(|(rule, _)| rule.holds(&env.numbers))
        {
            return false;
        }
        let mut components = Components::new(graph.vertices);
        let joined = graph
            .ends
            .iter()
            .filter(|&&ends| components.join(ends))
            .count()
            + 1
            == graph.vertices;
        let most = edge_list::degrees(graph).into_iter().max().unwrap_or(0) as usize;
        let one_way = || {
            (0..2)
                .all(|side| first_repeat(graph.ends.iter().map(|ends| ends[side].into())).is_none())
        };
        match shape {
            Shape::Tree => joined,
            Shape::Star => joined && most == graph.ends.len(),
            Shape::Path | Shape::Cycle => joined && most <= 2 && (!self.directed || one_way()),
            _ => true,
        }
    }

    fn sample(&self, draw: &mut Draw) -> Result<Value, Stuck> {
        let (vertices, edges) = self.size(draw.env)?;
        let ends = self.random_edges(vertices, edges, draw);
        self.list().weigh(vertices, ends, draw)
    }

    fn factors(&self, known: &[Interval]) -> Vec<Factor> {
        let mut factors = self.list().factors(
            &[Shape::Path, Shape::Cycle, Shape::Dense, Shape::Star],
            known,
        );
        factors.extend([Shape::Tree, Shape::Empty].map(Factor::shape));
        factors
    }

    /// Each set of edges once, in one order.
    fn listing<'a>(&'a self, env: &Env) -> Result<Listing<'a>, Fault> {
        let (vertices, edges) = self.size(env)?;
        // With more vertices than this, even one edge is too many choices.
        let listed = if edges == 0 {
            0
        } else {
            vertices.min(2_000) as u32
        };
        let pairs = (0..listed).flat_map(|from| (0..listed).map(move |to| [from, to]));
        let pairs: Vec<_> = pairs
            .filter(|[from, to]| (self.loops || from != to) && (self.directed || from <= to))
            .collect();
        // Each digit skips some pairs on from the last edge's.
        let step = usize::from(!self.multi);
        let skips = (pairs.len() + step).saturating_sub(edges * step);
        let by_pair =
            !self.multi && (pairs.len() as u32) < edges as u32 * skips.max(1).ilog2().max(1);
        let radices = if by_pair {
            vec![2; pairs.len()]
        } else {
            vec![skips as i128; edges]
        };
        let decode = move |digits: &[usize]| {
            let ends: Vec<_> = match by_pair {
                true => pairs
                    .iter()
                    .zip(digits)
                    .filter(|(_, taken)| **taken == 1)
                    .map(|(pair, _)| *pair)
                    .collect(),
                false if digits.is_sorted() => digits
                    .iter()
                    .enumerate()
                    .map(|(at, skipped)| pairs[skipped + at * step])
                    .collect(),
                false => return None,
            };
            (ends.len() == edges).then_some(ends)
        };
        Ok(self.list().listing((vertices, edges), radices, decode, env))
    }

    fn describe(&self, symbol: &str, latex: &Latex) -> Vec<String> {
        let noun = if self.directed {
            "a directed graph"
        } else {
            "an undirected graph"
        };
        let facts = [
            (
                self.connected && self.directed,
                "is connected, if the directions are ignored",
            ),
            (self.connected && !self.directed, "is connected"),
            (self.acyclic, "has no cycle"),
            (
                !self.loops && !self.acyclic,
                "has no edge from a vertex to itself",
            ),
            (!self.multi, "has no repeated edge"),
        ];
        let facts = facts
            .into_iter()
            .filter(|(holds, _)| *holds)
            .map(|(_, fact)| format!("${symbol}$ {fact}"));
        let reach = |from| {
            format!(
                "Every vertex of ${symbol}$ can be reached from vertex ${}$",
                latex.expr(from)
            )
        };
        self.list()
            .describe(symbol, noun, &self.vertices, latex)
            .into_iter()
            .chain(facts)
            .chain(self.from.iter().map(reach))
            .collect()
    }
}
