//! The Kattis problem package format, which DOMjudge and the ICPC use: `legacy`, `2023-07-draft` and `2025-09`.

mod constants;
mod data;
mod legacy_scores;
mod programs;
mod scores;
mod submissions;
mod timing;

use std::path::Path;

use super::subtask;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::units::MIB;
use crate::context::Context;
use crate::package::folder;
use crate::problem::Problem;
use crate::problem::{RUNS_NO_SUBMISSION, Task};
use crate::yaml::{Node, Shape};
use constants::Constants;

/// What only a Kattis `problem.yaml` has. Ours has the same file name.
const OWN_KEYS: [&str; 11] = [
    "problem_format_version",
    "name",
    "uuid",
    "type",
    "author",
    "credits",
    "source",
    "license",
    "rights_owner",
    "validation",
    "validator_flags",
];
const OUR_KEYS: [&str; 5] = ["format", "title", "input", "groups", "tests"];

/// `metadata` is the folder's `problem.yaml`, if it has one that can be read.
pub(crate) fn is_package(dir: &Path, metadata: Option<&Node>) -> bool {
    let has_any =
        |keys: &[&str]| metadata.is_some_and(|root| keys.iter().any(|key| root.get(key).is_some()));
    !has_any(&OUR_KEYS)
        && (dir.join("data/secret").is_dir() || has_any(&OWN_KEYS) && dir.join("data").is_dir())
}

/// What `problem.yaml` says, in any version.
struct Metadata {
    root: Node,
    is_legacy: bool,
    /// The words of `type` and of the legacy `validation`.
    kinds: Vec<String>,
    constants: Constants,
}

impl Metadata {
    fn read(dir: &Path) -> Result<Self, Diagnostic> {
        let path = dir.join(crate::problem::FILE_NAME);
        let root = if path.exists() {
            Node::read(&path)?
        } else {
            Node::parse("problem.yaml", "{}")?
        };
        let is_legacy = value(&root, "problem_format_version").map_or(Ok(true), |version| {
            version.parsed(|version| match version {
                "legacy" | "legacy-icpc" => Ok(true),
                "2023-07" | "2023-07-draft" | "2025-09" | "2025-09-draft" => Ok(false),
                _ => Err(format!(
                    "the version `{version}` is not one of legacy, 2023-07-draft and 2025-09"
                )),
            })
        })?;
        let mut kinds = Vec::new();
        for (key, known) in [
            (
                "type",
                [
                    "pass-fail",
                    "scoring",
                    "interactive",
                    "multi-pass",
                    "submit-answer",
                ],
            ),
            (
                "validation",
                ["default", "custom", "interactive", "multi-pass", "score"],
            ),
        ] {
            let Some(node) = value(&root, key) else {
                continue;
            };
            for word in words(node)?.iter().map(|word| word.to_lowercase()) {
                if !known.contains(&word.as_str()) {
                    return Err(node
                        .error(format!("unknown {key} `{word}`"))
                        .suggest(&word, &known));
                }
                kinds.push(word);
            }
        }
        Ok(Self {
            constants: Constants::read(&root)?,
            root,
            is_legacy,
            kinds,
        })
    }

    fn is(&self, kind: &str) -> bool {
        self.kinds.iter().any(|own| own == kind)
    }

    fn limit(&self, key: &str) -> Option<&Node> {
        value(self.root.get("limits")?, key)
    }

    fn title(&self) -> Option<&str> {
        let name = value(&self.root, "name")?;
        let first = || Some(&name.entries().ok()?.first()?.1);
        name.get("en").or_else(first).unwrap_or(name).text().ok()
    }
}

/// The value under `key`, unless it is left empty.
fn value<'a>(map: &'a Node, key: &str) -> Option<&'a Node> {
    map.get(key)
        .filter(|node| !matches!(node.shape(), Shape::Null))
}

/// Arguments, which older versions write as one text and newer ones as a list.
fn words(node: &Node) -> Result<Vec<String>, Diagnostic> {
    match node.shape() {
        Shape::Text(text) => Ok(text.split_whitespace().map(str::to_owned).collect()),
        _ => node
            .items()
            .iter()
            .map(|word| word.text().map(str::to_owned))
            .collect(),
    }
}

pub(crate) fn load(context: &Context, mut problem: Problem) -> Result<Problem, Failure> {
    let metadata = Metadata::read(&problem.dir)?;
    metadata.constants.apply(&mut problem)?;
    if let Some(title) = metadata.title() {
        title.trim().clone_into(&mut problem.title);
    }
    let size = |key, default: u64| match metadata.limit(key) {
        Some(node) => node.parsed(|text| crate::base::units::parse_size(&format!("{text}MiB"))),
        None => Ok(default * MIB),
    };
    // The format's "typical system defaults", which packages are tested against.
    problem.limits.memory = size("memory", 2048)?;
    problem.limits.output = size("output", 8)?;
    let stated_time = timing::stated(&metadata, &problem.dir)?;
    problem.limits.time = stated_time.unwrap_or(problem.limits.time);
    if metadata.is("submit-answer") {
        // The format lists these two types as incompatible with `submit-answer`.
        if metadata.is("interactive") || metadata.is("multi-pass") {
            return Err(contradicts_submit_answer(&metadata, RUNS_NO_SUBMISSION).into());
        }
        problem.task = Task::output_only();
    }
    if metadata.is("multi-pass") {
        let passes = metadata
            .limit("validation_passes")
            .map(Node::number::<u8>)
            .transpose()?;
        let count = passes.unwrap_or(2).max(1).into();
        problem
            .task
            .set_passes(count)
            .map_err(|reason| contradicts_submit_answer(&metadata, reason))?;
    }
    let programs = programs::Programs::find(&metadata, &mut problem)?;
    let tree = data::read(&metadata, &programs, &mut problem)?;
    let subtasks = match () {
        () if !metadata.is("scoring") => scores::pass_fail(&tree),
        () if metadata.is_legacy || tree.has_legacy_scores() => {
            legacy_scores::subtasks(&tree, &metadata, &mut problem)?
        }
        () => scores::subtasks(&tree)?,
    };
    subtask::install(&mut problem, subtasks)?;
    submissions::read(&metadata, &mut problem)?;
    warn_of_the_rest(&metadata, &mut problem)?;
    if stated_time.is_none() && !problem.task.is_output_only() {
        timing::derive(context, &metadata, &mut problem)?;
    }
    Ok(problem)
}

fn contradicts_submit_answer(metadata: &Metadata, reason: &str) -> Diagnostic {
    let node = metadata.root.get("type").unwrap_or(&metadata.root);
    node.error(reason)
        .help("remove `submit-answer`, or else `interactive` and `multi-pass`")
}

fn warn_of_the_rest(metadata: &Metadata, problem: &mut Problem) -> Result<(), Diagnostic> {
    if value(&metadata.root, "languages")
        .is_some_and(|node| !node.text().is_ok_and(|text| text == "all"))
    {
        problem
            .warnings
            .push("`languages` is ignored: a submission may be in any language".into());
    }
    if metadata.limit("code").is_some() {
        problem
            .warnings
            .push("the limit on the size of the code is ignored".into());
    }
    if !folder::list(&problem.dir.join("static_validator"))?.is_empty() {
        let unjudged = format!(
            "{} has a static validator, which cannot be run",
            problem.dir.display()
        );
        return Err(
            Diagnostic::new(unjudged).help("remove static_validator/ to judge by the tests alone")
        );
    }
    Ok(())
}
