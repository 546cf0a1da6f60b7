//! The JSON Schema of `problem.yaml`, for editors.

use serde_json::{Value, json};

use super::MOST_TESTS;
use crate::base::verdict::Verdict;
use crate::input;

pub(crate) fn schema() -> Value {
    let mut schema = object(
        "A gridjudge problem",
        json!({
            "format": {"description": "The version of this format", "const": 1},
            "title": text("The problem's title"),
            "seed": {"description": "Changes every random test", "type": "integer", "minimum": 0},
            "limits": limits(),
            "input": input(),
            "answer": {"description": "Where reference answers come from", "oneOf": [
                object("A solution", json!({"program": file("Its source")}), &["program"]),
                object("The built-in puzzle solver", json!({
                    "solver": {"enum": ["reachable", "min-moves"]},
                    "board": text("The board variable"),
                }), &["solver", "board"]),
            ]},
            "compare": compare(),
            "interactor": judge("The program that a submission talks to", &["testlib", "kattis"]),
            "passes": {"description": "The most runs on one test of a multi-pass task", "type": "integer", "minimum": 1},
            "files": object("Named files in place of stdin and stdout", json!({
                "input": file("The file that submissions read"),
                "output": file("The file that submissions write"),
            }), &[]),
            "extra": one_or_more(file("A file compiled in with each submission")),
            "output_only": {"description": "Submissions are folders of outputs", "type": "boolean"},
            "samples": {"type": "array", "items": object("A public test, run first for no points", json!({
                "input": text("The input"),
                "answer": text("The answer, which is checked against the reference"),
                "files": one_or_more(file("A pattern of input files")),
            }), &[])},
            "groups": {"type": "array", "minItems": 1, "items": group()},
            "tests": recipes(),
            "solutions": {
                "description": "Each solution's file and the verdict that it must get",
                "type": "object",
                "additionalProperties": {"anyOf": [verdicts(), {"type": "object", "additionalProperties": verdicts()}]},
            },
        }),
        &[],
    );
    schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    schema
}

fn object(description: &str, properties: Value, required: &[&str]) -> Value {
    json!({"description": description, "type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

/// Text is read as typed, so what YAML takes for a number is text too.
fn text(description: &str) -> Value {
    json!({"description": description, "type": ["string", "number", "boolean"]})
}

fn file(description: &str) -> Value {
    json!({"description": description, "type": "string"})
}

fn one_or_more(item: Value) -> Value {
    json!({"anyOf": [item, {"type": "array", "items": item}]})
}

fn args() -> Value {
    one_or_more(text("An argument"))
}

fn limits() -> Value {
    let properties = json!({
        "time": file("CPU time, such as 1s or 500ms"),
        "memory": file("Resident memory, such as 256MiB"),
        "output": file("The most output, such as 64MiB"),
    });
    object("Limits on one run", properties, &[])
}

fn input() -> Value {
    let mut input = input::input_schema();
    input["properties"]["validator"] = validators();
    input
}

fn validators() -> Value {
    let properties = json!({"program": file("Its source"), "protocol": {"enum": ["testlib", "kattis"]}, "args": args()});
    let purpose = "A program that checks an input on stdin";
    one_or_more(json!({"anyOf": [file(purpose), object(purpose, properties, &["program"])]}))
}

fn judge(description: &str, protocols: &[&str]) -> Value {
    let properties =
        json!({"program": file("Its source"), "protocol": {"enum": protocols}, "args": args()});
    object(description, properties, &["program", "protocol"])
}

fn compare() -> Value {
    json!({"description": "How output is judged", "anyOf": [
        {"enum": ["lines", "tokens", "exact", "float:1e-6", "kattis"]},
        {"type": "string", "pattern": "^(float|kattis):"},
        judge("A checker", &["testlib", "kattis", "lemon"]),
    ]})
}

fn group() -> Value {
    let properties = json!({
        "name": text("The group's name"),
        "points": text("Its worth: 30, 12.5 or 100/3"),
        "scoring": {"description": "All or nothing, a part per test, the worst test's share, or the best", "enum": ["all", "sum", "min", "max"]},
        "needs": one_or_more(text("An earlier group that must pass")),
        "where": input::where_schema(),
        "tests": recipes(),
        "limits": limits(),
        "compare": compare(),
        "validator": validators(),
    });
    object("A group of tests", properties, &["name", "tests"])
}

fn recipes() -> Value {
    let count = |description| json!({"description": description, "type": "integer", "minimum": 1, "maximum": MOST_TESTS});
    let properties = json!({
        "name": text("Names the tests"),
        "where": input::where_schema(),
        "edge": {"description": "The edge cases", "enum": [true, null]},
        "exhaustive": {"description": "Every value of a small domain", "enum": [true, null]},
        "random": count("So many random tests"),
        "input": text("One test, as typed"),
        "answer": text("The answer to `input`"),
        "files": one_or_more(file("A pattern of input files, such as data/*.in")),
        "program": file("A generator, which prints one input"),
        "args": args(),
        "count": count("How often to run the generator"),
    });
    one_or_more(
        json!({"anyOf": [{"enum": ["edge", "exhaustive"]}, object("A recipe", properties, &[])]}),
    )
}

fn verdicts() -> Value {
    one_or_more(json!({"enum": Verdict::DECLARABLE}))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_schema_has_the_keys_that_the_loader_reads() {
        let schema = super::schema();
        let keys: Vec<_> = schema["properties"].as_object().unwrap().keys().collect();
        assert_eq!(keys, crate::problem::load::KEYS);
    }
}
