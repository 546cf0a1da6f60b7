//! The JSON Schema of `input` and `where`, for editors. It is made from the tables of options.

use serde_json::{Map, Value, json};

use crate::input::domain::options::{OptionInfo, Schema, TypeInfo};
use crate::input::spec::kind::all_types;
use crate::input::spec::list::{ELEMENT_TYPES, List};
use crate::input::spec::rows::Rows;

/// Rows that are nested more deeply are not checked, so the schema need not refer to itself.
const CHECKED_DEPTH: usize = 2;

/// The JSON Schema of `input`: an object with `properties`.
pub(crate) fn input_schema() -> Value {
    let description =
        "Repeats the whole input, after a line with the number of cases: { t: 1..100 }";
    let cases = json!({
        "description": description,
        "type": "object",
        "properties": block_properties(&["total"], 0),
        "additionalProperties": values("The range of the number of cases"),
    });
    let mut properties = block_properties(&["lines", "vars", "require"], CHECKED_DEPTH);
    properties.insert("cases".to_owned(), cases);
    let constants = json!({
        "description": "Named integers for expressions, and for {{NAME}} in the statement",
        "type": "object",
        "additionalProperties": scalar("An integer expression, which may use earlier constants"),
    });
    properties.insert("constants".to_owned(), constants);
    json!({"type": "object", "properties": properties})
}

pub(crate) fn where_schema() -> Value {
    // The type of a variable is not known here, so the options and shapes of any type may stand.
    let mut narrowable = Map::new();
    let mut shapes = Vec::new();
    for info in all_types() {
        narrowable.extend(properties(info.narrowable(), &info, 0));
        shapes.extend(info.shape_names());
    }
    // These two have another form on an array of reals, strings or words.
    for (key, other_type) in [("of", "object"), ("total", "number"), ("total", "string")] {
        let types = &mut narrowable[key]["type"];
        let mut all = types
            .as_array()
            .cloned()
            .unwrap_or_else(|| vec![types.clone()]);
        all.push(other_type.into());
        *types = all.into();
    }
    shapes.sort_unstable();
    shapes.dedup();
    narrowable.insert("shape".to_owned(), json!({"enum": shapes}));
    json!({
        "description": "Narrows variables: { n: ..100 }, { n: max }, { g: { shape: path } }",
        "type": "object",
        "properties": block_properties(&["require"], 0),
        "additionalProperties": {"anyOf": [
            values("A range, one value, a list of values, min or max"),
            {"type": "object", "properties": narrowable},
        ]},
    })
}

/// The options of `rows` that have these `keys`. The whole input takes them too.
fn block_properties(keys: &[&str], depth: usize) -> Map<String, Value> {
    let rows = TypeInfo::of::<Rows>();
    let options = rows
        .options
        .iter()
        .filter(|option| keys.contains(&option.key));
    properties(options, &rows, depth)
}

fn properties<'a>(
    options: impl Iterator<Item = &'a OptionInfo>,
    info: &TypeInfo,
    depth: usize,
) -> Map<String, Value> {
    options
        .map(|option| (option.key.to_owned(), property(option.schema, info, depth)))
        .collect()
}

fn property(schema: Schema, info: &TypeInfo, depth: usize) -> Value {
    match schema {
        Schema::Scalar(description) => scalar(description),
        Schema::List(description) | Schema::Values(description) => values(description),
        Schema::Flag(description) => json!({"description": description, "type": "boolean"}),
        Schema::FlagOrList(description) => {
            json!({"description": description, "type": ["boolean", "array"]})
        }
        Schema::Map(description) => json!({"description": description, "type": "object"}),
        Schema::Choice(description, words) => json!({"description": description, "enum": words}),
        Schema::Vars => vars(depth),
        Schema::Element => element(),
        Schema::Shape => json!({"enum": info.shape_names()}),
    }
}

fn scalar(description: &str) -> Value {
    json!({"description": description, "type": ["string", "number"]})
}

fn values(description: &str) -> Value {
    json!({"description": description, "type": ["array", "string", "number"]})
}

fn element() -> Value {
    let mut types = all_types();
    types.retain(|info| ELEMENT_TYPES.contains(&info.name));
    let domains: Vec<_> = types.iter().map(|info| typed_domain(info, 0)).collect();
    json!({"description": "The type of the elements", "anyOf": domains})
}

fn vars(depth: usize) -> Value {
    let description = "Each variable's domain, in any order";
    if depth == 0 {
        return json!({"description": description, "type": "object"});
    }
    let mut domains = vec![values(
        "An integer: LO..HI with both ends included, or a list of values",
    )];
    for info in all_types().into_iter().chain([TypeInfo::of::<List>()]) {
        domains.push(typed_domain(&info, depth - 1));
    }
    json!({
        "description": description,
        "type": "object",
        "additionalProperties": {"anyOf": domains},
    })
}

fn typed_domain(info: &TypeInfo, depth: usize) -> Value {
    let mut required = vec![info.name];
    for option in &info.options {
        if option.is_required {
            required.push(option.key);
        }
    }
    json!({
        "description": format!("For example: {}", info.example),
        "type": "object",
        "properties": properties(info.options.iter(), info, depth),
        "required": required,
        "additionalProperties": false,
    })
}
