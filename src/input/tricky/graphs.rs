//! Turns a strategy's skeleton into a tree or a graph with the sizes and options that are asked
//! for.

use std::collections::HashSet;

use super::idea::Idea;
use super::lists;
use super::scene::{Place, Scene};
use super::skeleton::{Labels, Room, Skeleton};
use crate::base::rng::Rng;
use crate::input::spec::kind::Kind;
use crate::input::types::Graph;
use crate::input::values::value::{Edges, Env};

/// The number of the first vertex.
pub(super) fn base(kind: &Kind) -> i64 {
    if let Kind::Tree(tree) = kind {
        tree.base
    } else if let Kind::Graph(graph) = kind {
        graph.base
    } else {
        1
    }
}

/// A tree or a graph with the sizes of `sampled`. `place` is that of its weights.
pub(super) fn graph(
    scene: &mut Scene,
    idea: &Idea,
    place: Place,
    sampled: &Edges,
    env: &Env,
) -> Option<Edges> {
    let is_weighted = !sampled.weights.is_empty();
    let Some((maker, labels)) = idea.graph else {
        let maker = idea.number.filter(|_| is_weighted)?;
        return Some(Edges {
            vertices: sampled.vertices,
            ends: sampled.ends.clone(),
            weights: lists::numbers(scene, place, sampled.ends.len(), maker),
        });
    };
    if sampled.vertices < 2 {
        return None;
    }
    let room = Room {
        vertices: sampled.vertices,
        edges: sampled.ends.len(),
        weights: place.allowed,
    };
    let mut skeleton = maker(scene, room);
    let kind = &scene.survey.format.vars[place.id].kind;
    if let Kind::Graph(options) = kind {
        skeleton = complete(options, &skeleton, room, sampled, &mut scene.rng);
    }
    if !is_weighted {
        skeleton.weights.clear();
    } else if skeleton.weights.is_empty() {
        skeleton.weights = match idea.number {
            Some(maker) => lists::numbers(scene, place, skeleton.ends.len(), maker),
            None => sampled.weights.clone(),
        };
    }
    let terminals = terminals(scene, place, room, env);
    Some(labelled(
        kind,
        skeleton,
        room,
        labels,
        terminals,
        &mut scene.rng,
    ))
}

/// Collects the edges that a graph's options allow, until there are enough.
struct EdgeSet<'a> {
    options: &'a Graph,
    wanted: usize,
    seen: HashSet<[u32; 2]>,
    /// In a bipartite graph, the side of each vertex that has been given one.
    sides: Vec<Option<bool>>,
    kept: Skeleton,
}

impl EdgeSet<'_> {
    fn is_full(&self) -> bool {
        self.kept.ends.len() == self.wanted
    }

    /// Gives the ends sides if they have none, and says whether their sides differ.
    fn put_on_two_sides(&mut self, ends: [u32; 2]) -> bool {
        let [from, to] = ends.map(|end| end as usize);
        let opposite_to = self.sides[to] == Some(false);
        let side = *self.sides[from].get_or_insert(opposite_to);
        *self.sides[to].get_or_insert(!side) != side
    }

    fn offer(&mut self, [from, to]: [u32; 2], weight: Option<i64>) {
        let rising = [from.min(to), from.max(to)];
        let key = if self.options.has_both_ways() {
            [from, to]
        } else {
            rising
        };
        let is_allowed = if self.options.bipartite {
            self.put_on_two_sides([from, to])
        } else {
            from != to || self.options.has_loops()
        };
        if !self.is_full() && is_allowed && (self.options.multi || self.seen.insert(key)) {
            let is_acyclic = self.options.acyclic;
            self.kept
                .ends
                .push(if is_acyclic { rising } else { [from, to] });
            self.kept.weights.extend(weight);
        }
    }
}

/// Drops the edges that are not allowed, and adds heavy ones until the graph has its number.
fn complete(
    options: &Graph,
    skeleton: &Skeleton,
    room: Room,
    sampled: &Edges,
    rng: &mut Rng,
) -> Skeleton {
    let mut set = EdgeSet {
        options,
        wanted: room.edges,
        seen: HashSet::with_capacity(room.edges),
        sides: vec![None; room.vertices],
        kept: Skeleton::default(),
    };
    let heavy = skeleton.weights.first().map(|_| room.weights.hi as i64);
    let mut is_reached = vec![false; room.vertices];
    for (index, &ends) in skeleton.ends.iter().enumerate() {
        set.offer(ends, skeleton.weights.get(index).copied());
        is_reached[ends[1] as usize] = true;
    }
    if options.connected || options.from.is_some() {
        for vertex in (1..room.vertices).filter(|&vertex| !is_reached[vertex]) {
            set.offer([0, vertex as u32], heavy);
        }
    }
    // Short edges that point backward leave the skeleton's long routes long.
    let longest_step = 3 + 2 * room.edges / room.vertices;
    for _ in 0..4 * room.edges {
        if set.is_full() {
            break;
        }
        let from = rng.index(room.vertices);
        let to = from.saturating_sub(1 + rng.index(longest_step));
        set.offer([from as u32, to as u32], heavy);
    }
    for &ends in &sampled.ends {
        set.offer(ends, heavy);
    }
    set.kept.target = skeleton.target;
    set.kept
}

/// The vertices that the input names as the start and the end. They default to the first and the
/// last.
fn terminals(scene: &Scene, place: Place, room: Room, env: &Env) -> [usize; 2] {
    let survey = scene.survey;
    let kind = &survey.format.vars[place.id].kind;
    let mut named = Vec::new();
    if let Kind::Graph(graph) = kind {
        named.extend(graph.from.iter().filter_map(|from| from.eval(&env.numbers)));
    }
    if let Kind::Tree(tree) = kind
        && tree.is_rooted()
    {
        named.push(i128::from(tree.base) + tree.root_vertex(env) as i128);
    }
    for id in 0..survey.roles.len() {
        if survey.is_single(id) && survey.is_vertex_of(id, place.id) {
            named.push(env.numbers[id].into());
        }
    }
    named.dedup();
    let mut vertices = named
        .into_iter()
        .filter_map(|label| usize::try_from(label - i128::from(base(kind))).ok())
        .filter(|&vertex| vertex < room.vertices);
    let start = vertices.next().unwrap_or(0);
    [start, vertices.next().unwrap_or(room.vertices - 1)]
}

fn labelled(
    kind: &Kind,
    skeleton: Skeleton,
    room: Room,
    labels: Labels,
    [start, end]: [usize; 2],
    rng: &mut Rng,
) -> Edges {
    let is_ordered = matches!(kind, Kind::Tree(tree) if tree.ordered);
    let is_parents = matches!(kind, Kind::Tree(tree) if tree.parents);
    let mut numbers: Vec<_> = (0..room.vertices as u32).collect();
    let mut order: Vec<_> = (0..skeleton.ends.len()).collect();
    if labels == Labels::Backward && !is_ordered {
        numbers[1..].reverse();
        order.reverse();
    } else if labels == Labels::Shuffled && !is_ordered {
        rng.shuffle(&mut numbers[1..]);
        rng.shuffle(&mut order);
    }
    if is_parents {
        order.sort_by_key(|&edge| numbers[skeleton.ends[edge][1] as usize]);
    } else {
        if matches!(kind, Kind::Graph(_)) {
            give_number(
                &mut numbers,
                skeleton.target.unwrap_or(room.vertices - 1),
                end,
            );
        }
        give_number(&mut numbers, 0, start);
    }
    let has_direction = is_parents
        || matches!(kind, Kind::Tree(tree) if tree.directed)
        || matches!(kind, Kind::Graph(graph) if graph.directed);
    let mut graph = Edges {
        vertices: room.vertices,
        ends: Vec::with_capacity(order.len()),
        weights: Vec::with_capacity(skeleton.weights.len()),
    };
    for edge in order {
        let mut ends = skeleton.ends[edge].map(|vertex| numbers[vertex as usize]);
        if labels == Labels::Shuffled && !has_direction && rng.one_in(2) {
            ends.reverse();
        }
        graph.ends.push(ends);
        graph.weights.extend(skeleton.weights.get(edge));
    }
    graph
}

/// Gives `vertex` the number `wanted`, in exchange for its own.
fn give_number(numbers: &mut [u32], vertex: usize, wanted: usize) {
    if let Some(owner) = numbers.iter().position(|&number| number as usize == wanted) {
        numbers.swap(vertex, owner);
    }
}
