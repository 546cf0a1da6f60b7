//! Recipes: the ways in which a group gets its tests.

use std::path::{Path, PathBuf};

use super::{load, load_task};
use crate::base::diagnostic::Diagnostic;
use crate::base::natural;
use crate::fs::walk::{self, Links};
use crate::input::Format;
use crate::yaml::{Fields, Node, Shape};

/// The most tests in one problem.
pub(crate) const MOST_TESTS: usize = 100_000;
const KINDS: [&str; 6] = ["edge", "exhaustive", "random", "input", "files", "program"];

#[derive(Clone)]
pub(crate) struct Recipe {
    /// Names the tests and seeds them. It never depends on the recipes round it.
    pub name: String,
    pub kind: RecipeKind,
    /// The group's format narrowed by the recipe's own `where`, if it has one.
    pub format: Option<Format>,
    /// The recipe's `where` without its layout, for cache keys.
    pub narrowing: String,
    /// Keeps only the tests with this answer: a text, or a range `LO..HI`.
    pub answer: Option<String>,
    /// Where the recipe stands in `problem.yaml`.
    pub node: Option<Node>,
}

#[derive(Clone)]
pub(crate) enum RecipeKind {
    Edge,
    Exhaustive,
    Random(usize),
    Input {
        input: String,
        answer: Option<String>,
    },
    Files(Vec<StoredTest>),
    Program {
        program: PathBuf,
        args: Vec<String>,
        count: usize,
    },
}

/// A test that the setter keeps as files.
#[derive(Debug, Clone)]
pub(crate) struct StoredTest {
    /// Unique in its group. It may hold `/`.
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

impl Recipe {
    pub fn new(name: &str, kind: RecipeKind) -> Self {
        Self {
            name: name.to_owned(),
            kind,
            format: None,
            narrowing: String::new(),
            answer: None,
            node: None,
        }
    }

    /// Points `mistake` at the recipe, unless it has a place already.
    pub fn locate(&self, mut mistake: Diagnostic) -> Diagnostic {
        if mistake.location.is_none() {
            mistake.location = self.node.as_ref().and_then(|node| node.error("").location);
        }
        mistake
    }

    /// Whether all its tests come with their answers.
    pub fn has_answers(&self) -> bool {
        match &self.kind {
            RecipeKind::Input { answer, .. } => answer.is_some(),
            RecipeKind::Files(tests) => tests.iter().all(|test| test.answer.is_some()),
            _ => false,
        }
    }

    /// The fewest tests that it makes.
    pub fn count(&self) -> usize {
        match &self.kind {
            RecipeKind::Random(count) | RecipeKind::Program { count, .. } => *count,
            RecipeKind::Files(tests) => tests.len(),
            _ => 1,
        }
    }
}

pub(super) fn narrow(
    format: Option<&Format>,
    narrowing: Option<&Node>,
) -> Result<Option<Format>, Diagnostic> {
    match (format, narrowing) {
        (Some(format), Some(narrowing)) => format.narrow(narrowing).map(Some),
        (None, Some(narrowing))
            if narrowing.entries()?.len() > usize::from(narrowing.get("answer").is_some()) =>
        {
            Err(narrowing
                .error("there are no variables to narrow")
                .help("describe them under `input`"))
        }
        _ => Ok(format.cloned()),
    }
}

pub(super) fn list(
    node: &Node,
    dir: &Path,
    format: Option<&Format>,
) -> Result<Vec<Recipe>, Diagnostic> {
    if node.items().is_empty() {
        return Err(node
            .error("there are no tests")
            .help("list some recipes: `[edge, random: 10]`"));
    }
    node.items()
        .iter()
        .map(|node| recipe(node, dir, format))
        .collect()
}

fn recipe(node: &Node, dir: &Path, format: Option<&Format>) -> Result<Recipe, Diagnostic> {
    let (word, kind) = kind(node, dir)?;
    if format.is_none()
        && matches!(
            kind,
            RecipeKind::Edge | RecipeKind::Exhaustive | RecipeKind::Random(_)
        )
    {
        return Err(node
            .error(format!("`{word}` needs the input described"))
            .help("add `input`, with `lines` and `vars`"));
    }
    let place = node.get("where");
    let narrowing = place.map(Node::canonical).unwrap_or_default();
    let name = match node.get("name") {
        Some(name) => name.parsed(|name| load::check_name(name).map(|()| name.to_owned()))?,
        None => default_name(word, &kind, &narrowing),
    };
    let answer = place
        .and_then(|place| place.get("answer"))
        .map(Node::text)
        .transpose()?;
    Ok(Recipe {
        format: if place.is_some() {
            narrow(format, place)?
        } else {
            None
        },
        narrowing,
        answer: answer.map(|answer| answer.trim().to_owned()),
        node: Some(node.clone()),
        ..Recipe::new(&name, kind)
    })
}

fn kind(node: &Node, dir: &Path) -> Result<(&'static str, RecipeKind), Diagnostic> {
    if let Shape::Text(word) = node.shape() {
        return match word.to_ascii_lowercase().as_str() {
            "edge" => Ok(("edge", RecipeKind::Edge)),
            "exhaustive" => Ok(("exhaustive", RecipeKind::Exhaustive)),
            other if other.starts_with("random") => Err(node
                .error("`random` needs a count")
                .help("write `random: 10`, with a blank after the colon")),
            _ => Err(node
                .error(format!("unknown recipe `{word}`"))
                .suggest(word, &KINDS)),
        };
    }
    node.fields(&[&KINDS[..], &["name", "where", "answer", "args", "count"]].concat())?;
    let present: Vec<_> = KINDS
        .into_iter()
        .filter_map(|word| Some((word, node.get(word)?)))
        .collect();
    let [(word, value)] = present[..] else {
        return Err(node
            .error(format!("a recipe has exactly one of {}", KINDS.join(", ")))
            .help("start each recipe with `- `"));
    };
    let own: &[&str] = match word {
        "input" => &["answer"],
        "program" => &["args", "count"],
        _ => &[],
    };
    let fields = node.fields(&[&[word, "name", "where"], own].concat())?;
    let kind = match word {
        "random" => RecipeKind::Random(count(value)?),
        "input" => typed(fields)?,
        "files" => RecipeKind::Files(stored(value, dir)?),
        "program" => RecipeKind::Program {
            program: load_task::path(value, dir)?,
            args: load_task::args(fields)?,
            count: fields.optional("count", count)?.unwrap_or(1),
        },
        _ if !matches!(value.shape(), Shape::Null) && !value.flag().unwrap_or(false) => {
            return Err(value
                .error(format!("`{word}` takes no value"))
                .help(format!("write `{word}: true`")));
        }
        "edge" => RecipeKind::Edge,
        _ => RecipeKind::Exhaustive,
    };
    Ok((word, kind))
}

fn count(node: &Node) -> Result<usize, Diagnostic> {
    node.parsed(|text| {
        let count = text
            .parse()
            .ok()
            .filter(|count| (1..=MOST_TESTS).contains(count));
        count.ok_or_else(|| {
            format!("`{text}` is not a number of tests; use 1 to the limit of {MOST_TESTS}")
        })
    })
}

/// The kind, with a short hash of whatever tells this recipe from others of its kind.
fn default_name(word: &str, kind: &RecipeKind, narrowing: &str) -> String {
    let (stem, particulars) = match kind {
        RecipeKind::Files(_) => return String::new(),
        RecipeKind::Input { input, .. } => (word.into(), format!("{input}\n")),
        RecipeKind::Program { program, args, .. } => {
            let args: Vec<_> = args
                .iter()
                .filter(|arg| *arg != "{seed}")
                .map(String::as_str)
                .collect();
            (
                program.file_stem().unwrap_or_default().to_string_lossy(),
                args.join("\0") + narrowing,
            )
        }
        _ => (word.into(), narrowing.to_owned()),
    };
    if particulars.is_empty() {
        return stem.into_owned();
    }
    format!(
        "{stem}-{}",
        &blake3::hash(particulars.as_bytes()).to_hex()[..6]
    )
}

pub(super) fn typed(fields: Fields<'_>) -> Result<RecipeKind, Diagnostic> {
    let text = |node: &Node| node.text().map(str::to_owned);
    Ok(RecipeKind::Input {
        input: text(fields.require("input")?)?,
        answer: fields.optional("answer", text)?,
    })
}

/// The inputs that match the patterns, each with the `.ans` or `.out` file beside it.
pub(super) fn stored(patterns: &Node, dir: &Path) -> Result<Vec<StoredTest>, Diagnostic> {
    if patterns.items().is_empty() {
        return Err(patterns
            .error("the pattern is missing")
            .help("write one such as \"data/*.in\""));
    }
    let mut tests = Vec::new();
    for pattern in patterns.items() {
        let (base, mut found) = matches(pattern, dir)?;
        found.retain(|path| {
            !path.extension().is_some_and(|end| {
                end.eq_ignore_ascii_case("ans") || end.eq_ignore_ascii_case("out")
            })
        });
        if found.is_empty() {
            let nothing = format!(
                "no input file in {} matches `{}`",
                dir.display(),
                pattern.text()?
            );
            return Err(pattern
                .error(nothing)
                .help("patterns start at the problem's folder, as in \"data/*.in\""));
        }
        let first = tests.len();
        tests.extend(found.into_iter().map(|input| {
            StoredTest {
                name: input
                    .strip_prefix(&base)
                    .unwrap_or(&input)
                    .with_extension("")
                    .display()
                    .to_string(),
                answer: ["ans", "out", "ANS", "OUT"]
                    .iter()
                    .map(|end| input.with_extension(end))
                    .find(|path| path.is_file()),
                input,
            }
        }));
        tests[first..].sort_by(|a, b| natural::compare(&a.name, &b.name));
    }
    Ok(tests)
}

/// The folder before the pattern's first wildcard, and the files in it that match.
fn matches(pattern: &Node, dir: &Path) -> Result<(PathBuf, Vec<PathBuf>), Diagnostic> {
    let text = pattern.text()?.trim();
    if let (true, Some(folder)) = (dir.join(text).is_file(), dir.join(text).parent()) {
        return Ok((folder.to_owned(), vec![dir.join(text)]));
    }
    let fixed = &text[..text.find(['*', '?', '[', '{']).unwrap_or(text.len())];
    let (folder, rest) = text.split_at(fixed.rfind('/').map_or(0, |slash| slash + 1));
    let glob = globset::GlobBuilder::new(rest)
        .literal_separator(true)
        .case_insensitive(true)
        .build();
    let glob = glob
        .map_err(|error| {
            pattern
                .error(error.to_string())
                .help("use * ? [a-z] {a,b} and **")
        })?
        .compile_matcher();
    let base = dir.join(folder);
    let depth = if rest.contains("**") {
        16
    } else {
        rest.split('/').count()
    };
    let found = walk::entries(&base, Links::Keep, depth)
        .flatten()
        .map(|entry| entry.path().to_owned())
        .filter(|path| {
            path.strip_prefix(&base)
                .is_ok_and(|inside| glob.is_match(inside))
                && path.is_file()
        })
        .take(2 * MOST_TESTS + 2)
        .collect();
    Ok((base, found))
}
