//! What trees and graphs share: a line for each edge.

use crate::base::diagnostic::Diagnostic;
use crate::base::rng::Rng;
use crate::input::bounds::interval::Interval;
use crate::input::domain::candidates::Candidates;
use crate::input::domain::draw::{Draw, Pick, SampleError, distinct_numbers, spread_apart};
use crate::input::domain::factor::Factor;
use crate::input::domain::interface::Implied;
use crate::input::domain::latex::Latex;
use crate::input::domain::options::Setting;
use crate::input::domain::range::{Count, Range, last_label};
use crate::input::domain::set::NumberSet;
use crate::input::domain::shape::Shape;
use crate::input::expr::ast::Expr;
use crate::input::values::cursor::Cursor;
use crate::input::values::fault::Fault;
use crate::input::values::seen::first_repeat;
use crate::input::values::value::{Edges, Env, Value};
use crate::input::values::writer::Writer;

/// The options of a tree or a graph that settle how its edges are written.
pub(super) struct EdgeList<'a> {
    /// The number of the first vertex.
    pub base: i64,
    pub weight: Option<&'a Range>,
    pub smaller_first: bool,
    pub distinct_weights: bool,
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

#[derive(Clone, Copy)]
pub(super) enum GraphKind {
    Directed,
    Undirected,
    Tree,
}

impl EdgeList<'_> {
    /// A fault on the line of the edge `index`.
    pub(super) fn fault(&self, index: usize, complaint: &str) -> Fault {
        let words_per_edge = if self.weight.is_some() { 3 } else { 2 };
        Fault::at(index * words_per_edge, complaint)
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
                if cursor.at_file_end() && cursor.mismatch().is_some() {
                    refusal.help(format!("{count} edges are needed, and there are {read}"))
                } else {
                    refusal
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
        for (index, ends) in graph.ends.iter().enumerate() {
            for &end in ends {
                out.number(self.base + i64::from(end));
            }
            if let Some(&weight) = graph.weights.get(index) {
                out.number(weight);
            }
            out.end_line();
        }
    }

    pub(super) fn check(&self, graph: &Edges, env: &Env) -> Result<(), Fault> {
        let mut highest_ends = graph.ends.iter().map(|&[from, to]| from.max(to) as usize);
        if let Some(index) = highest_ends.position(|end| end >= graph.vertices) {
            return Err(self.fault(index, "has an edge to a vertex that does not exist"));
        }
        let weight_count = if self.weight.is_some() {
            graph.ends.len()
        } else {
            0
        };
        if graph.weights.len() != weight_count {
            return Err(Fault::new("has the wrong number of weights"));
        }
        if let Some(range) = self.weight
            && let Err(fault) = range.check_all(&graph.weights, &env.numbers)
        {
            // A weight is the third word on its line.
            return Err(Fault::at(fault.word * 3 + 2, fault.complaint));
        }
        if self.smaller_first
            && let Some(index) = graph.ends.iter().position(|[from, to]| from > to)
        {
            let complaint = "has the larger end first, which breaks `smaller_first: true`";
            return Err(self.fault(index, complaint));
        }
        if self.distinct_weights
            && let Some(index) = first_repeat(graph.weights.iter().map(|&weight| weight as u64))
        {
            let complaint = "repeats a weight, which breaks `distinct_weights: true`";
            return Err(Fault::at(index * 3 + 2, complaint));
        }
        Ok(())
    }

    pub(super) fn clash(&self, directed: bool) -> Option<String> {
        let clash = if self.smaller_first && directed {
            "`smaller_first` cannot go with `directed`; it already fixes the order of the ends"
        } else if self.distinct_weights && self.weight.is_none() {
            "`distinct_weights: true` needs `weight`"
        } else {
            return None;
        };
        Some(clash.to_owned())
    }

    /// The rule that there are enough weights for so many `edges`.
    pub(super) fn implied(&self, edges: &Expr) -> Option<Implied> {
        let range = self.weight.filter(|_| self.distinct_weights)?;
        let why = "`distinct_weights: true` needs as many values in `weight` as there are edges";
        Some((edges.at_most(range.count()), why))
    }

    pub(super) fn mend(&self, value: &mut Value, env: &Env) {
        let Value::Graph(graph) = value else {
            return;
        };
        if self.smaller_first {
            put_smaller_first(&mut graph.ends);
        }
        if let Some(range) = self.weight
            && self.distinct_weights
        {
            spread_apart(&mut graph.weights, range.interval(&env.numbers));
        }
    }

    pub(super) fn with_random_weights(
        &self,
        vertices: usize,
        mut ends: Vec<[u32; 2]>,
        draw: &mut Draw,
    ) -> Result<Value, SampleError> {
        if self.smaller_first {
            put_smaller_first(&mut ends);
        }
        let weights = match &self.weight {
            Some(range) if self.distinct_weights && !ends.is_empty() => {
                let allowed = range.set(&draw.env.numbers);
                let window = draw.window(allowed.ranks(), ends.len(), true)?;
                let mut ranks = distinct_numbers(window, ends.len(), draw.rng);
                allowed.unrank(&mut ranks);
                ranks
            }
            Some(range) => draw.members(&range.set(&draw.env.numbers), ends.len())?,
            None => Vec::new(),
        };
        Ok(Value::Graph(Box::new(Edges {
            vertices,
            ends,
            weights,
        })))
    }

    /// The `shapes` at full size, a path with the heaviest edges, and the weights' edge cases.
    pub(super) fn factors(&self, shapes: &[Shape], known: &[Interval]) -> Vec<Factor> {
        let mut factors: Vec<_> = shapes
            .iter()
            .map(|&shape| Factor::shape(shape).large())
            .collect();
        if let Some(range) = &self.weight {
            let path = Factor::shape(Shape::Path).large();
            factors.insert(1, path.with("heavy-path", Pick::Max));
            factors.extend(Factor::of_values(range.hull(known)));
        }
        factors
    }

    /// Each list of `count` edges that `radices` and `decode` give, with every choice of weights.
    pub(super) fn candidates<'a>(
        &self,
        vertices: usize,
        count: usize,
        mut radices: Vec<i128>,
        decode: impl Fn(&[usize]) -> Option<Vec<[u32; 2]>> + 'a,
        env: &Env,
    ) -> Candidates<'a> {
        let edge_digits = radices.len();
        let mut allowed = NumberSet::from(Interval::point(0));
        if let Some(range) = self.weight {
            allowed = range.set(&env.numbers);
            radices.extend(std::iter::repeat_n(allowed.count(), count));
        }
        let lightest = allowed.ranks().lo;
        let smaller_first = self.smaller_first;
        Candidates::new(radices, move |digits| {
            let (ends, weights) = digits.split_at(edge_digits);
            let ranks = weights
                .iter()
                .map(|&digit| (lightest + digit as i128) as i64);
            let mut weights: Vec<_> = ranks.collect();
            allowed.unrank(&mut weights);
            let mut ends = decode(ends)?;
            if smaller_first {
                put_smaller_first(&mut ends);
            }
            Some(Value::Graph(Box::new(Edges {
                vertices,
                ends,
                weights,
            })))
        })
    }

    pub(super) fn describe(
        &self,
        symbol: &str,
        kind: GraphKind,
        vertices: &Count,
        latex: &Latex,
    ) -> Vec<String> {
        let it = latex.subject(symbol);
        let first = self.base;
        let last = latex.expr(&last_label(&vertices.expr, first));
        let labels = format!(r"${first}, \ldots, {last}$");
        let (noun, adjective, chinese) = match kind {
            GraphKind::Directed => ("a directed graph", "is directed, and ", "是有向图，"),
            GraphKind::Undirected => ("an undirected graph", "is undirected, and ", "是无向图，"),
            GraphKind::Tree => ("a tree", "", "是一棵树，"),
        };
        // "The graph is a graph" would say nothing.
        let mut lines = vec![match latex.words(symbol) {
            Some(_) if matches!(kind, GraphKind::Tree) => latex.say(
                format!("{it} has the vertices {labels}"),
                format!("{it} 的顶点编号为 {labels}"),
            ),
            Some(_) => latex.say(
                format!("{it} {adjective}has the vertices {labels}"),
                format!("{it} {chinese}顶点编号为 {labels}"),
            ),
            None => latex.say(
                format!("{it} is {noun} on the vertices {labels}"),
                format!("{it} {chinese}顶点编号为 {labels}"),
            ),
        }];
        if let Some(range) = self.weight {
            let bounds = latex.between(range, "w");
            lines.push(latex.say(
                format!("{bounds} for each weight in {it}"),
                format!("{it} 中的每个边权满足 {bounds}"),
            ));
        }
        if self.distinct_weights {
            lines.push(latex.say(
                format!("The weights in {it} are distinct"),
                format!("{it} 的边权互不相同"),
            ));
        }
        if self.smaller_first {
            lines.push(latex.say(
                format!("Each edge of {it} is written with its smaller end first"),
                format!("{it} 的每条边先给出编号较小的端点"),
            ));
        }
        lines
    }
}

fn put_smaller_first(ends: &mut [[u32; 2]]) {
    for pair in ends {
        pair.sort_unstable();
    }
}

/// Renumbers the vertices at random. If `root` is given, vertex 0 gets that number.
pub(super) fn relabel(ends: &mut [[u32; 2]], vertices: usize, root: Option<usize>, rng: &mut Rng) {
    let mut labels: Vec<_> = (0..vertices as u32).collect();
    if let Some(root) = root {
        labels.swap(0, root);
    }
    rng.shuffle(&mut labels[usize::from(root.is_some())..]);
    for end in ends.as_flattened_mut() {
        *end = labels[*end as usize];
    }
}

/// Puts the edges in random order. Unless they are `directed`, it also swaps their ends at random.
pub(super) fn shuffle(ends: &mut [[u32; 2]], directed: bool, rng: &mut Rng) {
    rng.shuffle(ends);
    if directed {
        return;
    }
    for batch in ends.chunks_mut(32) {
        let swaps = rng.below(1 << 32);
        for (index, ends) in batch.iter_mut().enumerate() {
            let first = (swaps >> index & 1) as usize;
            *ends = [ends[first], ends[1 - first]];
        }
    }
}

pub(super) fn degrees(vertices: usize, ends: &[[u32; 2]]) -> Vec<u32> {
    let mut degrees = vec![0; vertices];
    for &end in ends.as_flattened() {
        degrees[end as usize] += 1;
    }
    degrees
}

/// A number that is different for each ordered pair of vertices.
#[inline]
pub(super) fn edge_key([from, to]: [u32; 2]) -> u64 {
    u64::from(from) << 32 | u64::from(to)
}
