//! Reads the top level of `problem.yaml`.

use std::path::Path;
use std::sync::Arc;

use super::{
    Compare, MOST_TESTS, Origin, Problem, RUNS_NO_SUBMISSION, Task, expectation, group, load_task,
};
use crate::base::diagnostic::Diagnostic;
use crate::checker::Protocol;
use crate::config::DefaultLimits;
use crate::input::Format;
use crate::solver::Solver;
use crate::yaml::{Fields, Node, Shape};

pub(crate) const FILE_NAME: &str = "problem.yaml";
const FORMAT: u32 = 1;
const MOST_PASSES: u32 = 1000;
pub(super) const KEYS: [&str; 16] = [
    "format",
    "title",
    "seed",
    "limits",
    "input",
    "answer",
    "compare",
    "interactor",
    "passes",
    "files",
    "extra",
    "output_only",
    "samples",
    "groups",
    "tests",
    "solutions",
];

/// Loads the problem in `dir`, whose generated tests belong in `data_dir`.
pub(crate) fn load(
    name: &str,
    dir: &Path,
    data_dir: &Path,
    defaults: &DefaultLimits,
    solver: &Arc<Solver>,
) -> Result<Problem, Diagnostic> {
    load_node(
        &Node::read(&dir.join(FILE_NAME))?,
        name,
        dir,
        data_dir,
        defaults,
        solver,
    )
}

/// As [`load`], from text that need not be on disk yet.
pub(crate) fn load_node(
    root: &Node,
    name: &str,
    dir: &Path,
    data_dir: &Path,
    defaults: &DefaultLimits,
    solver: &Arc<Solver>,
) -> Result<Problem, Diagnostic> {
    if matches!(root.shape(), Shape::Null) {
        return Err(root
            .error("the file is empty")
            .help("`judge new NAME` writes one to start from"));
    }
    // A newer file may have keys that this release would only call unknown.
    if let Some(format) = root.get("format") {
        Diagnostic::check_format(format.number()?, FORMAT).map_err(|newer| Diagnostic {
            location: format.error("").location,
            ..newer
        })?;
    }
    let fields = root.fields(&KEYS)?;
    let mut problem = Problem::new(name, dir, defaults);
    problem.origin = Origin::Native {
        data_dir: data_dir.to_owned(),
    };
    problem.title = fields
        .optional("title", Node::text)?
        .unwrap_or(name)
        .trim()
        .to_owned();
    problem.seed = fields.optional("seed", Node::number)?.unwrap_or(0);
    problem.limits = fields
        .optional("limits", |node| load_task::limits(node, problem.limits))?
        .unwrap_or(problem.limits);
    if let Some(input) = fields.get("input") {
        problem.validators = load_task::validators(input.get("validator"), dir)?;
        if input.entries()?.len() > usize::from(input.get("validator").is_some()) {
            problem.format = Some(Format::parse(input, solver.clone())?);
            problem.description = input.canonical();
        }
    }
    problem.answer = fields.optional("answer", |node| {
        load_task::answer(node, dir, problem.format.as_ref())
    })?;
    read_task(fields, &mut problem)?;
    read_groups(root, fields, &mut problem)?;
    if let Some(solutions) = fields
        .get("solutions")
        .filter(|node| !matches!(node.shape(), Shape::Null))
    {
        problem.solutions = expectation::solutions(solutions, dir, &problem.groups)?;
    }
    Ok(problem)
}

fn read_task(fields: Fields<'_>, problem: &mut Problem) -> Result<(), Diagnostic> {
    let dir = &problem.dir;
    if let Some(compare) = fields.get("compare") {
        problem.compare = load_task::compare(compare, dir)?;
    }
    let interactor = fields.optional("interactor", |node| {
        node.get("protocol")
            .map(load_task::testlib_or_kattis)
            .transpose()?;
        load_task::judge(node, dir)
    })?;
    let files = fields
        .optional("files", load_task::files)?
        .unwrap_or_default();
    let extra = fields.get("extra").map_or(&[][..], Node::items);
    problem.extra = extra
        .iter()
        .map(|file| load_task::path(file, dir))
        .collect::<Result<_, _>>()?;
    let output_only = fields.optional("output_only", Node::flag)?.unwrap_or(false);

    let kattis_interactor = interactor
        .as_ref()
        .is_some_and(|judge| judge.protocol == Protocol::Kattis);
    let kattis_checker =
        matches!(&problem.compare, Compare::Program(judge) if judge.protocol == Protocol::Kattis);
    let mut count = 1;
    if let Some(passes) = fields.get("passes") {
        count = passes.number()?;
        if !(1..=MOST_PASSES).contains(&count) {
            return Err(passes
                .error("the number of passes is out of range")
                .help(format!("use 1 to {MOST_PASSES}")));
        }
        if count > 1 && !kattis_interactor && !kattis_checker {
            return Err(passes
                .error("nothing can ask for another pass")
                .help("add a `kattis` checker or interactor"));
        }
    }
    let clashes = [
        (
            interactor.is_some(),
            "files",
            "an interactive task talks on stdin and stdout",
        ),
        (
            kattis_interactor,
            "compare",
            "a Kattis interactor gives the verdict itself",
        ),
        (
            interactor.is_some() && matches!(problem.compare, Compare::Builtin(_)),
            "compare",
            "an interactor's output goes only to a checker program",
        ),
        (output_only, "interactor", RUNS_NO_SUBMISSION),
        (output_only, "passes", RUNS_NO_SUBMISSION),
    ];
    for (applies, key, reason) in clashes {
        if let Some(node) = fields.get(key).filter(|_| applies) {
            return Err(node.error(reason).help(format!("remove `{key}`")));
        }
    }
    problem.task = match interactor {
        Some(interactor) => Task::Interactive {
            interactor,
            passes: count,
        },
        None if output_only => Task::OutputOnly { files },
        None => Task::Batch {
            files,
            passes: count,
        },
    };
    Ok(())
}

fn read_groups(root: &Node, fields: Fields<'_>, problem: &mut Problem) -> Result<(), Diagnostic> {
    if let Some(samples) = fields
        .get("samples")
        .filter(|node| !node.items().is_empty())
    {
        problem.groups.push(group::samples(samples, problem)?);
    }
    match (
        fields.get("groups"),
        fields.get("tests").filter(|node| !node.items().is_empty()),
    ) {
        (Some(groups), None) => group::add_all(groups, problem)?,
        (None, Some(tests)) => problem.groups.push(group::main(tests, problem)?),
        (Some(_), Some(tests)) => {
            return Err(tests
                .error("there are both `tests` and `groups`")
                .help("move these tests into a group"));
        }
        (None, None) if !problem.groups.is_empty() => {
            problem.warnings.push(format!(
                "{} has no tests but its samples, which earn no points",
                problem.name
            ));
        }
        (None, None) => {
            return Err(root
                .error("the problem has no tests")
                .help("add `tests: [edge, random: 10]`"));
        }
    }
    let mut count = 0;
    for (place, group) in problem.groups.iter().enumerate() {
        // A checker or an interactor may work out the answer for itself.
        let answers_needed = !problem.task.is_interactive()
            && matches!(problem.compare_of(place), Compare::Builtin(_));
        for recipe in &group.recipes {
            count += recipe.count();
            if count > MOST_TESTS {
                let too_many = Diagnostic::new(format!(
                    "the problem has more than {MOST_TESTS} tests, which is the limit"
                ));
                return Err(recipe.locate(too_many.help("make fewer, or pack them with `cases`")));
            }
            if problem.answer.is_none()
                && (recipe.answer.is_some() || answers_needed && !recipe.has_answers())
            {
                let no_answers = Diagnostic::new("nothing gives the answers to these tests");
                return Err(recipe.locate(
                    no_answers
                        .help("add `answer: {program: FILE}`, or keep a .ans beside each .in"),
                ));
            }
        }
    }
    Ok(())
}

/// Problems, groups and recipes become file names.
pub(crate) fn check_name(name: &str) -> Result<(), String> {
    let allowed = name
        .chars()
        .all(|c| c.is_alphanumeric() || "-_.".contains(c));
    if allowed
        && name.starts_with(char::is_alphanumeric)
        && name.len() <= 100
        && name != "manifest.json"
    {
        return Ok(());
    }
    Err(format!(
        "`{name}` cannot be a name; start with a letter or digit, and use up to 100 of them or - _ ."
    ))
}
