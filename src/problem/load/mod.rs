//! Reads `problem.yaml` into a [`Problem`].

mod examples;
mod groups;
mod other_answers;
mod patterns;
mod programs;
mod publication;
mod recipes;
mod solutions;
mod task;
mod total;
mod values;

use std::path::Path;
use std::sync::Arc;

pub(crate) use values::check_name;

use super::{Answer, ExamRules, MOST_TESTS, Origin, Problem};
use crate::base::diagnostic::Diagnostic;
use crate::config::DefaultLimits;
use crate::input::Format;
use crate::solver::Solver;
use crate::yaml::{Node, Shape};

pub(crate) const FILE_NAME: &str = "problem.yaml";
const FORMAT: u32 = 1;
pub(super) const KEYS: [&str; 27] = [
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
    "include",
    "output_only",
    "rules",
    "samples",
    "groups",
    "tests",
    "total",
    "solutions",
    "lenient",
    "accepts",
    "rejects",
    "author",
    "source",
    "license",
    "attachments",
    "constraints",
];

/// Loads the problem in `dir`, whose generated tests belong in `data_dir`. A `brute_force` stands
/// in for a missing reference.
pub(crate) fn load(
    name: &str,
    dir: &Path,
    data_dir: &Path,
    defaults: &DefaultLimits,
    solver: &Arc<Solver>,
    brute_force: Option<&Path>,
) -> Result<Problem, Diagnostic> {
    let root = Node::read(&dir.join(FILE_NAME))?;
    load_node(&root, name, dir, data_dir, defaults, solver, brute_force)
}

/// Does the same as [`load`], from text that need not be on disk yet.
pub(crate) fn load_node(
    root: &Node,
    name: &str,
    dir: &Path,
    data_dir: &Path,
    defaults: &DefaultLimits,
    solver: &Arc<Solver>,
    brute_force: Option<&Path>,
) -> Result<Problem, Diagnostic> {
    if matches!(root.shape(), Shape::Null) {
        return Err(root
            .error("the file is empty")
            .help("`judge new NAME` creates a problem that you can edit"));
    }
    root.check_format(FORMAT)?;
    let fields = root.fields(&KEYS)?;
    let mut problem = Problem::new(name, dir, defaults);
    problem.origin = Origin::Native {
        data_dir: data_dir.to_owned(),
    };
    problem.settings = canonical_settings(root)?;
    problem.seed = fields.optional("seed", Node::number)?.unwrap_or(0);
    if let Some(limits) = fields.get("limits") {
        problem.limits = values::limits(limits, problem.limits)?;
    }
    if let Some(input) = fields.get("input") {
        read_input(input, solver, &mut problem)?;
    }
    if let Some(answer) = fields.get("answer") {
        problem.answer = Some(programs::answer(answer, dir, problem.format.as_ref())?);
    }
    task::read(fields, &mut problem)?;
    if let Some(rules) = fields.get("rules") {
        problem.rules = ExamRules::read(rules)?;
    }
    groups::read(root, fields, &mut problem, brute_force.is_none())?;
    other_answers::add(&mut problem);
    if let Some(path) = brute_force
        && check_recipes(&problem).is_err()
    {
        problem
            .answer
            .get_or_insert(Answer::Program(path.to_owned()));
    }
    check_recipes(&problem)?;
    publication::read(fields, &mut problem)?;
    problem.examples = examples::read(fields, &problem)?;
    problem.total = fields.optional("total", |node| total::read(node, &problem.groups))?;
    problem.lenient = fields.optional("lenient", Node::flag)?.unwrap_or(false);
    if let Some(solutions) = fields.get("solutions")
        && !matches!(solutions.shape(), Shape::Null)
    {
        problem.solutions = solutions::read(solutions, dir, &problem.groups)?;
    }
    Ok(problem)
}

/// Declaring a solution must not make `validate` check the data again.
fn canonical_settings(root: &Node) -> Result<String, Diagnostic> {
    let mut settings = String::new();
    for (key, value) in root.entries()? {
        if key.text()? != "solutions" {
            settings += &format!("{}: {}\n", key.canonical(), value.canonical());
        }
    }
    Ok(settings)
}

fn read_input(input: &Node, solver: &Arc<Solver>, problem: &mut Problem) -> Result<(), Diagnostic> {
    problem.validators = programs::validators(input.get("validator"), &problem.dir)?;
    if values::has_key_besides(input, "validator")? {
        problem.format = Some(Format::parse(input, solver.clone())?);
        problem.description = input.canonical();
    }
    Ok(())
}

/// Checks that the tests are not too many, and that each can get the answer that it needs.
fn check_recipes(problem: &Problem) -> Result<(), Diagnostic> {
    let mut count = 0;
    for (index, group) in problem.groups.iter().enumerate() {
        let needs_answers = problem.needs_answers(index);
        for recipe in &group.recipes {
            count += recipe.count();
            if count > MOST_TESTS {
                let too_many = Diagnostic::new(format!(
                    "the problem has more than {MOST_TESTS} tests, which is the limit"
                ));
                return Err(recipe.locate(
                    too_many.help("use fewer tests, or put many cases in one test with `cases`"),
                ));
            }
            let needs_reference =
                recipe.answer.is_some() || (needs_answers && !recipe.has_answers());
            if needs_reference && problem.answer.is_none() {
                let no_answers = Diagnostic::new("these tests have no answers")
                    .help("add `answer: {program: FILE}`, or keep a .ans beside each .in");
                return Err(recipe.locate(no_answers));
            }
        }
    }
    Ok(())
}
