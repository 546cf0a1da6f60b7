//! Reads a group's recipes.

use std::path::Path;

use super::{patterns, values};
use crate::base::diagnostic::Diagnostic;
use crate::input::{Constants, Format};
use crate::problem::recipe::MOST_TRICKY_TESTS;
use crate::problem::{MOST_TESTS, Recipe, RecipeKind};
use crate::yaml::{Fields, Node, Shape};

const KINDS: [&str; 7] = [
    "edge",
    "exhaustive",
    "random",
    "tricky",
    "input",
    "files",
    "program",
];
const OPTIONS: [&str; 5] = ["name", "where", "answer", "args", "count"];

const DEFAULT_TRICKY_TESTS: usize = 40;

pub(super) fn list(
    node: &Node,
    dir: &Path,
    format: Option<&Format>,
) -> Result<Vec<Recipe>, Diagnostic> {
    let items = node.items();
    if items.is_empty() {
        return Err(node
            .error("there are no tests")
            .help("list some recipes: `[edge, random: 10]`"));
    }
    items.iter().map(|item| recipe(item, dir, format)).collect()
}

/// There are none if the input is not described.
pub(super) fn constants(format: Option<&Format>) -> Constants {
    format.map_or_else(Constants::default, |format| format.constants.clone())
}

/// Applies a `where`. If the input is not described, it may only ask for an answer.
pub(super) fn narrow(
    format: Option<&Format>,
    narrowing: &Node,
) -> Result<Option<Format>, Diagnostic> {
    if let Some(format) = format {
        return Ok(Some(format.narrow(narrowing)?));
    }
    if values::has_key_besides(narrowing, "answer")? {
        return Err(narrowing
            .error("there are no variables to narrow")
            .help("describe them under `input`"));
    }
    Ok(None)
}

fn recipe(node: &Node, dir: &Path, format: Option<&Format>) -> Result<Recipe, Diagnostic> {
    let (word, kind) = match node.shape() {
        Shape::Text(word) => kind_from_word(node, word)?,
        _ => kind_from_map(node, dir)?,
    };
    let needs_format = matches!(
        kind,
        RecipeKind::Edge | RecipeKind::Exhaustive | RecipeKind::Tricky(_) | RecipeKind::Random(_)
    );
    if needs_format && format.is_none() {
        return Err(node
            .error(format!("`{word}` needs a description of the input"))
            .help("add `input`, with `lines` and `vars`"));
    }
    let where_node = node.get("where");
    let narrowing = where_node.map(Node::canonical).unwrap_or_default();
    let name = match node.get("name") {
        Some(name) => name.parsed(|name| values::check_name(name).map(|()| name.to_owned()))?,
        None => default_name(word, &kind, &narrowing),
    };
    let mut recipe = Recipe::new(&name, kind);
    recipe.node = Some(node.clone());
    recipe.narrowing = narrowing;
    if let Some(where_node) = where_node {
        if let Some(answer) = where_node.get("answer") {
            recipe.answer = Some(constants(format).resolve(answer)?);
        }
        recipe.format = narrow(format, where_node)?;
    }
    Ok(recipe)
}

fn kind_from_word(node: &Node, word: &str) -> Result<(&'static str, RecipeKind), Diagnostic> {
    match word.to_ascii_lowercase().as_str() {
        "edge" => Ok(("edge", RecipeKind::Edge)),
        "exhaustive" => Ok(("exhaustive", RecipeKind::Exhaustive)),
        "tricky" => Ok(("tricky", RecipeKind::Tricky(DEFAULT_TRICKY_TESTS))),
        other if other.starts_with("tricky:") => Err(node
            .error(format!("unknown recipe `{word}`"))
            .help("write `tricky: 20`, with a space after the colon")),
        other if other.starts_with("random") => Err(node
            .error("`random` needs a count")
            .help("write `random: 10`, with a space after the colon")),
        _ => Err(node
            .error(format!("unknown recipe `{word}`"))
            .suggest(word, &KINDS)),
    }
}

fn kind_from_map(node: &Node, dir: &Path) -> Result<(&'static str, RecipeKind), Diagnostic> {
    // A misspelt key is reported first, with a suggestion from the keys of every kind.
    node.fields(&[&KINDS[..], &OPTIONS].concat())?;
    let present: Vec<_> = KINDS
        .into_iter()
        .filter_map(|word| Some((word, node.get(word)?)))
        .collect();
    let [(word, value)] = present[..] else {
        return Err(node
            .error(format!("a recipe has exactly one of {}", KINDS.join(", ")))
            .help("start each recipe with `- `"));
    };
    let own_options: &[&str] = match word {
        "input" => &["answer"],
        "program" => &["args", "count"],
        _ => &[],
    };
    let fields = node.fields(&[&[word, "name", "where"], own_options].concat())?;
    let kind = match word {
        "random" => RecipeKind::Random(count(value)?),
        "tricky" => RecipeKind::Tricky(tricky_budget(value)?),
        "input" => typed_input(fields)?,
        "files" => RecipeKind::Files(patterns::stored_tests(value, dir)?),
        "program" => RecipeKind::Program {
            program: values::path(value, dir)?,
            args: values::args(fields)?,
            count: fields.optional("count", count)?.unwrap_or(1),
        },
        "edge" => {
            require_no_value(word, value)?;
            RecipeKind::Edge
        }
        _ => {
            require_no_value(word, value)?;
            RecipeKind::Exhaustive
        }
    };
    Ok((word, kind))
}

fn require_no_value(word: &str, value: &Node) -> Result<(), Diagnostic> {
    if matches!(value.shape(), Shape::Null) || value.flag().unwrap_or(false) {
        return Ok(());
    }
    Err(value
        .error(format!("`{word}` takes no value"))
        .help(format!("write `{word}: true`")))
}

fn tricky_budget(value: &Node) -> Result<usize, Diagnostic> {
    let is_number = value.text().is_ok_and(|text| text.parse::<i64>().is_ok());
    if matches!(value.shape(), Shape::Null) || (!is_number && value.flag().unwrap_or(false)) {
        return Ok(DEFAULT_TRICKY_TESTS);
    }
    count_upto(value, MOST_TRICKY_TESTS)
}

fn count(node: &Node) -> Result<usize, Diagnostic> {
    count_upto(node, MOST_TESTS)
}

fn count_upto(node: &Node, most: usize) -> Result<usize, Diagnostic> {
    node.parsed(|text| match text.parse() {
        Ok(count) if (1..=most).contains(&count) => Ok(count),
        _ => Err(format!(
            "`{text}` is not a number of tests; use 1 to the limit of {most}"
        )),
    })
}

pub(super) fn typed_input(fields: Fields<'_>) -> Result<RecipeKind, Diagnostic> {
    let input = fields.require("input")?.text()?;
    let answer = fields.optional("answer", Node::text)?;
    Ok(RecipeKind::Input {
        input: input.to_owned(),
        answer: answer.map(str::to_owned),
    })
}

/// The name is the recipe's kind or program, with a short hash of what tells it from similar ones.
fn default_name(word: &str, kind: &RecipeKind, narrowing: &str) -> String {
    match kind {
        RecipeKind::Files(_) => String::new(),
        RecipeKind::Input { input, .. } => with_hash(word, &format!("{input}\n")),
        RecipeKind::Program { program, args, .. } => {
            let stem = program.file_stem().unwrap_or_default().to_string_lossy();
            let mut args = args.clone();
            args.retain(|arg| arg != "{seed}");
            with_hash(&stem, &(args.join("\0") + narrowing))
        }
        RecipeKind::Edge
        | RecipeKind::Exhaustive
        | RecipeKind::Tricky(_)
        | RecipeKind::Random(_) => with_hash(word, narrowing),
    }
}

fn with_hash(stem: &str, details: &str) -> String {
    if details.is_empty() {
        return stem.to_owned();
    }
    let hash = blake3::hash(details.as_bytes()).to_hex();
    format!("{stem}-{}", &hash[..6])
}
