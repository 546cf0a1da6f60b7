//! The JSON Schema of `problem.yaml`, for editors.

use serde_json::{Value, json};

use super::MOST_TESTS;
use super::recipe::MOST_TRICKY_TESTS;
use crate::base::verdict::Verdict;
use crate::input;

pub(crate) fn schema() -> Value {
    let properties = json!({
        "format": {"description": "The version of this format", "const": 1},
        "title": translated("The problem's title"),
        "seed": {"description": "Changes every random test", "type": "integer", "minimum": 0},
        "limits": limits(),
        "input": input(),
        "answer": answer(),
        "compare": compare(),
        "interactor": checker("The program that a submission talks to", &["testlib", "kattis"]),
        "passes": {
            "description": "The most runs on one test of a multi-pass task",
            "type": "integer",
            "minimum": 1,
        },
        "files": named_files(),
        "extra": one_or_more(string("A file compiled in with each submission")),
        "include": {
            "description": "For each language, or `default`, a folder of files for submissions",
            "type": "object",
            "additionalProperties": {"type": "string"},
        },
        "output_only": {"description": "Submissions are folders of outputs", "type": "boolean"},
        "rules": super::ExamRules::schema(),
        "samples": {"type": "array", "items": sample()},
        "groups": {"type": "array", "minItems": 1, "items": group()},
        "tests": recipes(),
        "total": {"$ref": "#/definitions/total"},
        "solutions": solutions(),
        "lenient": flag("A solution declared AC may fail tests if it earns points"),
        "accepts": one_or_more(example("An input, or an output, that must be accepted")),
        "rejects": one_or_more(example("An input, or an output, that must be rejected")),
        "author": one_or_more(text("Who wrote the problem")),
        "source": one_or_more(text("The contest or course that it comes from")),
        "license": one_or_more(text("Its licence, such as CC BY-SA 4.0")),
        "attachments": one_or_more(string("A file that contestants get")),
        "constraints": constraints(),
    });
    let mut schema = object("A gridjudge problem", properties, &[]);
    schema["definitions"] = json!({"total": total()});
    schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    schema
}

fn object(description: &str, properties: Value, required: &[&str]) -> Value {
    json!({
        "description": description,
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": false,
    })
}

/// Text is read as typed, so what YAML takes for a number is text too.
fn text(description: &str) -> Value {
    json!({"description": description, "type": ["string", "number", "boolean"]})
}

pub(crate) fn translated(description: &str) -> Value {
    let by_language = json!({"type": "object", "additionalProperties": text(description)});
    json!({"description": description, "anyOf": [text(description), by_language]})
}

fn example(description: &str) -> Value {
    let properties = json!({
        "input": text("The input"),
        "output": text("The output to judge"),
        "answer": text("The answer, if the reference should not give it"),
        "group": text("The group whose constraints and checker apply"),
    });
    object(description, properties, &["input"])
}

fn constraints() -> Value {
    let by_key =
        |description| json!({"type": "object", "additionalProperties": translated(description)});
    let properties = json!({
        "names": by_key("What the constraints call this variable: $N$, or some words"),
        "reword": by_key("The text that replaces this variable's lines, \
         or the line with these words"),
        "hide": one_or_more(text("A variable, or some English words of a line")),
        "add": {"description": "Lines that a validator checks"},
    });
    object(
        "Changes to the constraints in the statement",
        properties,
        &[],
    )
}

fn string(description: &str) -> Value {
    json!({"description": description, "type": "string"})
}

fn flag(description: &str) -> Value {
    json!({"description": description, "type": "boolean"})
}

fn one_or_more(item: Value) -> Value {
    json!({"anyOf": [item, {"type": "array", "items": item}]})
}

fn args() -> Value {
    one_or_more(text("An argument"))
}

fn limits() -> Value {
    let properties = json!({
        "time": string("CPU time, such as 1s or 500ms"),
        "memory": string("Resident memory, such as 256MiB"),
        "output": string("The most output, such as 64MiB"),
    });
    object("Limits on one run", properties, &[])
}

fn input() -> Value {
    let mut input = input::input_schema();
    input["properties"]["validator"] = validators();
    input["properties"]["repair"] = repair();
    input
}

fn repair() -> Value {
    text("A program that reads a drawn input and prints a valid one")
}

fn validators() -> Value {
    let description = "A program that checks an input on stdin";
    let with_options = object(
        description,
        program_properties(&["testlib", "kattis"]),
        &["program"],
    );
    one_or_more(json!({"anyOf": [string(description), with_options]}))
}

fn program_properties(protocols: &[&str]) -> Value {
    json!({"program": string("Its source"), "protocol": {"enum": protocols}, "args": args()})
}

fn answer() -> Value {
    let program = json!({"program": string("Its source")});
    let solver = json!({
        "solver": {"enum": ["reachable", "min-moves"]},
        "board": text("The board variable"),
    });
    json!({"description": "Where reference answers come from", "oneOf": [
        object("A solution", program, &["program"]),
        object("The built-in puzzle solver", solver, &["solver", "board"]),
    ]})
}

fn named_files() -> Value {
    let properties = json!({
        "input": string("The file that submissions read"),
        "output": string("The file that submissions write"),
    });
    object("Named files in place of stdin and stdout", properties, &[])
}

fn sample() -> Value {
    let properties = json!({
        "input": text("The input"),
        "answer": text("The answer, which is checked against the reference"),
        "files": one_or_more(string("A pattern of input files")),
        "interaction": string("A dialogue, with < before the judge's lines and > before the rest"),
    });
    object("A public test, run first for no points", properties, &[])
}

fn checker(description: &str, protocols: &[&str]) -> Value {
    let mut properties = program_properties(protocols);
    properties["scores"] = json!({
        "description": "Whether it gives scores, and for testlib what a `quitp` value means",
        "enum": [true, false, "percent", "points"],
    });
    properties["partial"] = json!({
        "description": "Whether a test with a part of its points is AC or WA",
        "enum": ["accepted", "rejected"],
    });
    properties["as_in"] = json!({
        "description": "The judge whose rounding of its scores applies",
        "enum": ["hydro", "lemon"],
    });
    properties["time"] = string("The CPU time that it needs, such as 60s");
    properties["memory"] = string("The memory that it needs, such as 4GiB");
    object(description, properties, &["program", "protocol"])
}

fn accept() -> Value {
    json!({"description": "How much must pass for it to pass", "enum": ["all", "any", "always"]})
}

fn total() -> Value {
    let part = json!({"anyOf": [text("A group"), {"$ref": "#/definitions/total"}]});
    let properties = json!({
        "scoring": {"enum": ["sum", "min", "max", "average"]},
        "stop": flag("Nothing after the first part that fails counts"),
        "accept": accept(),
        "points": text("The highest score"),
        "of": one_or_more(part),
    });
    object("How the scores of the groups combine", properties, &["of"])
}

fn compare() -> Value {
    json!({"description": "How output is judged", "anyOf": [
        {"enum": ["lines", "tokens", "exact", "float:1e-6", "kattis"]},
        {"enum": ["words", "strict", "lemon-lines"]},
        {"type": "string", "pattern": "^(float|kattis|diff):"},
        checker("A checker", &["testlib", "kattis", "lemon"]),
    ]})
}

fn group() -> Value {
    let properties = json!({
        "name": text("The group's name"),
        "points": text("Its worth: 30, 12.5 or 100/3"),
        "scoring": {
            "description": "All or nothing, a part per test, or the worst, best or mean share",
            "enum": ["all", "sum", "min", "max", "average"],
        },
        "needs": one_or_more(text("An earlier group that must pass")),
        "dependency": {
            "description": "The needed groups must pass, or their lowest share caps this group's",
            "enum": ["pass", "scale", "lemon"],
        },
        "stop": flag("No test after the first failure counts"),
        "accept": accept(),
        "worth": {
            "description": "The tests are worth the same, or the checker gives each its points",
            "enum": ["equal", "checker"],
        },
        "default_points": text("The points of a test that the checker accepts without a number"),
        "where": input::where_schema(),
        "tests": recipes(),
        "limits": limits(),
        "compare": compare(),
        "validator": validators(),
        "repair": repair(),
        "hint": translated("Advice for those who fail this group"),
    });
    object("A group of tests", properties, &["name", "tests"])
}

fn recipes() -> Value {
    let properties = json!({
        "name": text("Names the tests"),
        "where": input::where_schema(),
        "edge": {"description": "The edge cases", "enum": [true, null]},
        "exhaustive": {"description": "Every value of a small domain", "enum": [true, null]},
        "random": count("The number of random tests"),
        "tricky": {
            "description": "The most tests to aim at common mistakes; 40 by default",
            "anyOf": [
                {"enum": [true, null]},
                {"type": "integer", "minimum": 1, "maximum": MOST_TRICKY_TESTS},
            ],
        },
        "input": text("One test, as typed"),
        "answer": text("The answer to `input`"),
        "files": one_or_more(string("A pattern of input files, such as data/*.in")),
        "program": string("A generator, which prints one input"),
        "args": args(),
        "count": count("How often to run the generator"),
    });
    let with_options = object("A recipe", properties, &[]);
    one_or_more(json!({"anyOf": [{"enum": ["edge", "exhaustive", "tricky"]}, with_options]}))
}

fn count(description: &str) -> Value {
    json!({"description": description, "type": "integer", "minimum": 1, "maximum": MOST_TESTS})
}

fn solutions() -> Value {
    let score = json!({"type": ["number", "string"], "minimum": 0, "pattern": "^[0-9]"});
    let per_group = json!({
        "type": "object",
        "properties": {"score": {"anyOf": [verdicts(), score]}},
        "additionalProperties": verdicts(),
    });
    json!({
        "description": "Each solution's file and the verdict that it must get",
        "type": "object",
        "additionalProperties": {"anyOf": [verdicts(), per_group, score]},
    })
}

fn verdicts() -> Value {
    json!({"anyOf": [one_or_more(json!({"enum": Verdict::DECLARABLE})), {"const": "rejected"}]})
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
