//! The JSON Schema of `input` and `where`, for editors.

use serde_json::{Map, Value, json};

use crate::input::types::{TYPES, Type};

/// Rows inside rows inside rows are accepted unchecked, which saves a reference to the schema's own place.
const CHECKED_DEPTH: usize = 2;

/// The JSON Schema of `input`: an object with `properties`.
pub(crate) fn input_schema() -> Value {
    let cases = json!({
        "description": "Repeats the whole input, after a line with the number of cases: { t: 1..100 }",
        "type": "object",
        "properties": {"total": option("total", None, 0)},
        "additionalProperties": scalar("The range of the number of cases"),
    });
    let mut properties = options(&["lines", "vars", "require"], None, CHECKED_DEPTH);
    properties.insert("cases".to_owned(), cases);
    json!({"type": "object", "properties": properties})
}

pub(crate) fn where_schema() -> Value {
    let mut narrowing = Map::new();
    TYPES
        .iter()
        .for_each(|about| narrowing.extend(options(&about.narrowing_keys(), Some(about), 0)));
    json!({
        "description": "Narrows variables: { n: ..100 }, { n: max }, { g: { shape: path } }",
        "type": "object",
        "properties": options(&["require"], None, 0),
        "additionalProperties": {"anyOf": [
            scalar("A range, one value, min or max"),
            {"type": "object", "properties": with_every_shape(narrowing)},
        ]},
    })
}

/// In `where`, a variable's type is not known, so any type's shape may stand.
fn with_every_shape(mut options: Map<String, Value>) -> Map<String, Value> {
    let mut shapes: Vec<_> = TYPES.iter().flat_map(|about| about.shape_names()).collect();
    shapes.sort_unstable();
    shapes.dedup();
    options.insert("shape".to_owned(), json!({"enum": shapes}));
    options
}

fn scalar(description: &str) -> Value {
    json!({"description": description, "type": ["string", "number"]})
}

fn list(description: &str) -> Value {
    json!({"description": description, "type": ["array", "string", "number"]})
}

fn flag(description: &str) -> Value {
    json!({"description": description, "type": "boolean"})
}

fn options(keys: &[&str], about: Option<&Type>, depth: usize) -> Map<String, Value> {
    keys.iter()
        .map(|&key| (key.to_owned(), option(key, about, depth)))
        .collect()
}

fn vars(depth: usize) -> Value {
    let description = "Each variable's domain, in any order";
    if depth == 0 {
        return json!({"description": description, "type": "object"});
    }
    let typed = TYPES.iter().map(|about| {
        json!({
            "description": format!("For example: {}", about.example),
            "type": "object",
            "properties": options(&about.keys(), Some(about), depth - 1),
            "required": std::iter::once(&about.name).chain(about.needs).collect::<Vec<_>>(),
            "additionalProperties": false,
        })
    });
    let domains: Vec<_> = std::iter::once(scalar("An integer: LO..HI, both ends included"))
        .chain(typed)
        .collect();
    json!({"description": description, "type": "object", "additionalProperties": {"anyOf": domains}})
}

fn option(key: &str, about: Option<&Type>, depth: usize) -> Value {
    match key {
        "lines" => list("The lines in order, each as the names on it: [n m, edges]"),
        "forms" => list("The kinds of row, each starting with its own word: [1 k u, 2 a b]"),
        "vars" => vars(depth),
        "require" => list("Comparisons that must hold: [s != t]"),
        "total" => {
            json!({"description": "The most that a field may sum to: { n: 2*10^5 }", "type": "object"})
        }
        "shape" => json!({"enum": about.map(Type::shape_names)}),
        "real" => scalar("A decimal number: LO..HI"),
        "digits" => scalar("The digits after the point; 6 unless given"),
        "string" | "array" => {
            scalar("The length: a variable, or a range if the input does not state it")
        }
        "permutation" => scalar("The length"),
        "grid" | "board" => list("The rows and the columns: [n, m]"),
        "tree" | "graph" => scalar("The number of vertices"),
        "rows" => scalar("The number of rows"),
        "of" => scalar("A range of numbers, or characters such as a-z"),
        "exactly" => {
            json!({"description": "How often some characters occur: { A: 1, B: 1 }", "type": "object"})
        }
        "only" => list("The first words of the forms that may occur"),
        "distinct" => flag("No two are equal"),
        "sorted" => flag("Each is at least the one before"),
        "base" => scalar("The first number; 1 unless given"),
        "weight" => scalar("The range of a third number on each edge's line"),
        "write" => {
            json!({"description": "A line for each edge, or one line of parents", "enum": ["edges", "parents"]})
        }
        "ordered" => flag("Each parent's number is below its child's"),
        "edges" => scalar("The number of edges"),
        "directed" => flag("An edge goes from its first vertex to its second"),
        "connected" => flag("All vertices are joined, whichever way the edges point"),
        "from" => scalar("A vertex from which every other can be reached"),
        "unique" => list("Fields among which no value occurs twice, in any rows"),
        "acyclic" => flag("There is no cycle"),
        "loops" => flag("An edge may join a vertex to itself"),
        "multi" => flag("An edge may repeat"),
        "tiles" => scalar("The tiles' characters in the order of the goal, or numbers"),
        "blank" => scalar("The blank's character"),
        "goal" => list("The goal, written as the input would"),
        "toward" => scalar("The board variable that is the goal"),
        "solvable" => flag("Whether the goal can be reached"),
        _ => scalar("The range of the fewest moves to the goal, or max"),
    }
}
