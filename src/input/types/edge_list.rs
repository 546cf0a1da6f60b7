//! What trees and graphs share: a line for each edge.

use crate::base::diagnostic::Diagnostic;
use crate::base::rng::Rng;
use crate::input::bounds::interval::Interval;
use crate::input::domain::draw::{Draw, Pick, Stuck};
use crate::input::domain::factor::Factor;
use crate::input::domain::latex::Latex;
use crate::input::domain::listing::Listing;
use crate::input::domain::options::Setting;
use crate::input::domain::range::{Count, Range, last_label};
use crate::input::domain::shape::Shape;
use crate::input::values::cursor::Cursor;
use crate::input::values::fault::Fault;
use crate::input::values::value::{Edges, Env, Value};
use crate::input::values::writer::Writer;

/// The options of a tree or a graph that settle how its edges are written.
pub(super) struct EdgeList<'a> {
    /// The number of the first vertex.
    pub base: i64,
    pub weight: Option<&'a Range>,
}

/// Applies `weight`. It adds a number to each line, so `where` can only narrow one that is there.
pub(super) fn narrow_weight(
    weight: &mut Option<Range>,
    setting: &Setting,
) -> Result<(), Diagnostic> {
    if let Some(name) = setting.narrowed
        && weight.is_none()
    {
        return Err(setting
            .value
            .error(format!("`{name}` has no weights to narrow")));
    }
    setting.narrow_range(weight.get_or_insert_default())
}

impl EdgeList<'_> {
    /// A fault on the line of the edge `at`.
    pub(super) fn fault(&self, at: usize, complaint: &str) -> Fault {
        Fault::at(at * if self.weight.is_some() { 3 } else { 2 }, complaint)
    }

    #[inline]
    pub(super) fn read_vertex(
        &self,
        cursor: &mut Cursor,
        vertices: usize,
    ) -> Result<u32, Diagnostic> {
        let label = cursor.integer()?;
        if (label.wrapping_sub(self.base) as u64) < vertices as u64 {
            return Ok((label - self.base) as u32);
        }
        let last = self.base + vertices as i64 - 1;
        Err(cursor.bad_word(&format!(
            "has no vertex {label}: its vertices are {}..{last}",
            self.base
        )))
    }

    pub(super) fn read(
        &self,
        cursor: &mut Cursor,
        vertices: usize,
        count: usize,
    ) -> Result<Value, Diagnostic> {
        let room = cursor.room_for(count);
        let mut ends = Vec::with_capacity(room);
        let mut weights = Vec::with_capacity(if self.weight.is_some() { room } else { 0 });
        for read in 0..count {
            let first = self.read_vertex(cursor, vertices).map_err(|refusal| {
                match cursor.at_file_end() {
                    true if refusal.message.starts_with("expected") => {
                        refusal.help(format!("{count} edges are needed, and there are {read}"))
                    }
                    _ => refusal,
                }
            })?;
            ends.push([first, self.read_vertex(cursor, vertices)?]);
            if self.weight.is_some() {
                weights.push(cursor.integer()?);
            }
            cursor.end_line()?;
        }
        Ok(Value::Graph(Box::new(Edges {
            vertices,
            ends,
            weights,
        })))
    }

    pub(super) fn write(&self, graph: &Edges, out: &mut Writer) {
        for (at, ends) in graph.ends.iter().enumerate() {
            ends.iter()
                .for_each(|&end| out.number(self.base + i64::from(end)));
            graph
                .weights
                .get(at)
                .into_iter()
                .for_each(|&weight| out.number(weight));
            out.end_line();
        }
    }

    pub(super) fn check(&self, graph: &Edges, env: &Env) -> Result<(), Fault> {
        if let Some(at) = graph
            .ends
            .iter()
            .position(|ends| ends[0].max(ends[1]) as usize >= graph.vertices)
        {
            return Err(self.fault(at, "has an edge to a vertex that does not exist"));
        }
        if graph.weights.len()
            != if self.weight.is_some() {
                graph.ends.len()
            } else {
                0
            }
        {
            return Err(Fault::new("has the wrong number of weights"));
        }
        let weights = self
            .weight
            .iter()
            .try_for_each(|range| range.check_all(&graph.weights, &env.numbers));
        weights.map_err(|fault| Fault::at(fault.word * 3 + 2, fault.complaint))
    }

    pub(super) fn weigh(
        &self,
        vertices: usize,
        ends: Vec<[u32; 2]>,
        draw: &mut Draw,
    ) -> Result<Value, Stuck> {
        let weights = match &self.weight {
            Some(range) => draw.numbers(range.interval(&draw.env.numbers), ends.len())?,
            None => Vec::new(),
        };
        Ok(Value::Graph(Box::new(Edges {
            vertices,
            ends,
            weights,
        })))
    }

    /// The shapes, at full size and with the heaviest edges on the path, then the weights' own edge cases.
    pub(super) fn factors(&self, shapes: &[Shape], known: &[Interval]) -> Vec<Factor> {
        let mut factors: Vec<_> = shapes
            .iter()
            .map(|&shape| Factor::shape(shape).large())
            .collect();
        if let Some(range) = &self.weight {
            factors.insert(
                1,
                Factor::shape(Shape::Path)
                    .large()
                    .with("heavy-path", Pick::Max),
            );
            factors.extend(Factor::of_values(range.hull(known)));
        }
        factors
    }

    /// Each structure of `count` edges that `radices` and `decode` give, with every choice of weights.
    pub(super) fn listing<'a>(
        &self,
        (vertices, count): (usize, usize),
        mut radices: Vec<i128>,
        decode: impl Fn(&[usize]) -> Option<Vec<[u32; 2]>> + 'a,
        env: &Env,
    ) -> Listing<'a> {
        let (structure, allowed) = (
            radices.len(),
            self.weight
                .as_ref()
                .map(|range| range.interval(&env.numbers)),
        );
        radices.extend(
            allowed
                .iter()
                .flat_map(|allowed| vec![allowed.count(); count]),
        );
        let decode = move |digits: &[usize]| {
            let weights = digits[structure..]
                .iter()
                .filter_map(|&digit| Some((allowed?.lo + digit as i128) as i64))
                .collect();
            Some(Value::Graph(Box::new(Edges {
                vertices,
                ends: decode(&digits[..structure])?,
                weights,
            })))
        };
        Listing {
            radices,
            decode: Box::new(decode),
        }
    }

    pub(super) fn describe(
        &self,
        symbol: &str,
        noun: &str,
        vertices: &Count,
        latex: &Latex,
    ) -> Vec<String> {
        let last = latex.expr(&last_label(&vertices.expr, self.base));
        let weights = self.weight.iter().map(|range| {
            format!(
                "{} for each weight in ${symbol}$",
                latex.between(range, "w")
            )
        });
        std::iter::once(format!(
            r"${symbol}$ is {noun} on the vertices ${}, \ldots, {last}$",
            self.base
        ))
        .chain(weights)
        .collect()
    }
}

/// Renames the vertices at random, but vertex 0 to `root` if that is given.
pub(super) fn relabel(ends: &mut [[u32; 2]], vertices: usize, root: Option<usize>, rng: &mut Rng) {
    let mut labels: Vec<_> = (0..vertices as u32).collect();
    root.into_iter().for_each(|root| labels.swap(0, root));
    rng.shuffle(&mut labels[usize::from(root.is_some())..]);
    ends.as_flattened_mut()
        .iter_mut()
        .for_each(|end| *end = labels[*end as usize]);
}

/// Puts the edges in random order, and unless they are `directed` turns each round at random.
pub(super) fn shuffle(ends: &mut [[u32; 2]], directed: bool, rng: &mut Rng) {
    rng.shuffle(ends);
    for batch in ends.chunks_mut(32).filter(|_| !directed) {
        let turns = rng.below(1 << 32);
        for (at, ends) in batch.iter_mut().enumerate() {
            let turn = (turns >> at & 1) as usize;
            *ends = [ends[turn], ends[1 - turn]];
        }
    }
}

pub(super) fn degrees(graph: &Edges) -> Vec<u32> {
    let mut degrees = vec![0; graph.vertices];
    graph
        .ends
        .as_flattened()
        .iter()
        .for_each(|&end| degrees[end as usize] += 1);
    degrees
}

/// The vertices that edges have joined so far.
pub(super) struct Components {
    /// A vertex's parent, or for a root the negated size of its component.
    links: Vec<i32>,
    pub count: usize,
}

impl Components {
    pub fn new(vertices: usize) -> Self {
        Self {
            links: vec![-1; vertices],
            count: vertices,
        }
    }

    pub fn root(&mut self, mut vertex: usize) -> usize {
        while let Ok(parent) = usize::try_from(self.links[vertex]) {
            if self.links[parent] >= 0 {
                self.links[vertex] = self.links[parent];
            }
            vertex = parent;
        }
        vertex
    }

    /// Whether the ends were apart.
    pub fn join(&mut self, [from, to]: [u32; 2]) -> bool {
        let (a, b) = (self.root(from as usize), self.root(to as usize));
        if a != b {
            let (large, small) = if self.links[a] <= self.links[b] {
                (a, b)
            } else {
                (b, a)
            };
            self.links[large] += self.links[small];
            self.links[small] = large as i32;
            self.count -= 1;
        }
        a != b
    }
}
