//! Checks a graph against its options and its shape.

use super::components::Components;
use super::edge_list::{self, edge_key};
use super::graph::Graph;
use super::graph_bipartite::edge_on_odd_cycle;
use super::graph_walks::{edge_on_cycle, first_unreached};
use crate::input::domain::shape::Shape;
use crate::input::values::fault::Fault;
use crate::input::values::seen::first_repeat;
use crate::input::values::value::{Edges, Env};

const ON_CYCLE: &str = "has a cycle through this edge, which breaks `acyclic: true`";

impl Graph {
    pub(super) fn check_graph(&self, graph: &Edges, env: &Env) -> Result<(), Fault> {
        let Self {
            vertices,
            edges,
            base,
            weight: _,
            smaller_first: _,
            distinct_weights: _,
            directed,
            connected,
            acyclic,
            loops,
            multi,
            bipartite,
            from: _,
        } = self;
        let list = self.list();
        vertices.check(graph.vertices, "vertices", &env.numbers)?;
        edges.check(graph.ends.len(), "edges", &env.numbers)?;
        list.check(graph, env)?;
        if !loops && let Some(index) = graph.ends.iter().position(|[from, to]| from == to) {
            return Err(list.fault(index, "joins a vertex to itself, which needs `loops: true`"));
        }
        if !multi && let Some(index) = self.first_repeated_edge(graph) {
            return Err(list.fault(index, "repeats an edge, which needs `multi: true`"));
        }
        if *bipartite && let Some(index) = edge_on_odd_cycle(graph) {
            let complaint = "has an odd cycle through this edge, which breaks `bipartite: true`";
            return Err(list.fault(index, complaint));
        }
        let is_forest = *acyclic && !directed;
        if *connected || is_forest {
            self.check_components(graph, is_forest)?;
        }
        if *acyclic
            && *directed
            && let Some(index) = edge_on_cycle(graph)
        {
            return Err(list.fault(index, ON_CYCLE));
        }
        if let Some(start) = self.start(env)
            && let Some(vertex) = first_unreached(graph, start)
        {
            let start = base.saturating_add(start as i64);
            let vertex = base.saturating_add(vertex as i64);
            return Err(Fault::new(format!(
                "has no path to vertex {vertex}, which breaks `from: {start}`"
            )));
        }
        Ok(())
    }

    fn first_repeated_edge(&self, graph: &Edges) -> Option<usize> {
        first_repeat(graph.ends.iter().map(|&[from, to]| {
            if self.directed {
                edge_key([from, to])
            } else {
                edge_key([from.min(to), from.max(to)])
            }
        }))
    }

    /// Checks `connected`, and for a forest that there is no cycle.
    fn check_components(&self, graph: &Edges, is_forest: bool) -> Result<(), Fault> {
        let mut components = Components::new(graph.vertices);
        for (index, &ends) in graph.ends.iter().enumerate() {
            let were_apart = components.join(ends);
            if is_forest && !were_apart {
                return Err(self.list().fault(index, ON_CYCLE));
            }
            if components.count == 1 && !is_forest {
                break;
            }
        }
        if !self.connected || components.count <= 1 {
            return Ok(());
        }
        for vertex in 1..graph.vertices {
            if components.root(vertex) != components.root(0) {
                let first = self.base;
                let apart = first + vertex as i64;
                return Err(Fault::new(format!(
                    "does not join vertex {apart} to vertex {first}, which breaks `connected: true`"
                )));
            }
        }
        Ok(())
    }

    /// The numbers of vertices and edges are known to fit `shape`.
    pub(super) fn edges_have_shape(&self, graph: &Edges, shape: Shape) -> bool {
        if matches!(shape, Shape::Empty | Shape::Dense) {
            return true;
        }
        let mut components = Components::new(graph.vertices);
        for &ends in &graph.ends {
            components.join(ends);
        }
        if components.count != 1 {
            return false;
        }
        let degrees = edge_list::degrees(graph.vertices, &graph.ends);
        let highest = degrees.into_iter().max().unwrap_or(0) as usize;
        if shape == Shape::Star {
            highest == graph.ends.len()
        } else if matches!(shape, Shape::Path | Shape::Cycle) {
            highest <= 2 && (!self.directed || points_one_way(graph))
        } else {
            true
        }
    }
}

/// Whether no two edges start at the same vertex, and no two end at the same vertex.
fn points_one_way(graph: &Edges) -> bool {
    (0..2).all(|side| first_repeat(graph.ends.iter().map(|ends| ends[side].into())).is_none())
}
