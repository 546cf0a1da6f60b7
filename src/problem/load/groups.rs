//! Reads `samples`, `groups` and `tests`.

use super::{patterns, programs, recipes, values};
use crate::base::diagnostic::Diagnostic;
use crate::base::score::Score;
use crate::input::AnswerRange;
use crate::problem::{
    Accept, Compare, Dependency, Group, MOST_POINTS, Problem, Recipe, RecipeKind, SAMPLES,
    ScoreRules, Scoring, Worth,
};
use crate::yaml::{Fields, Node};

const DEFAULT_POINTS: usize = 100;

const GROUP_KEYS: [&str; 16] = [
    "name",
    "points",
    "scoring",
    "needs",
    "dependency",
    "stop",
    "accept",
    "worth",
    "default_points",
    "where",
    "tests",
    "limits",
    "compare",
    "validator",
    "repair",
    "hint",
];

pub(super) fn read(
    root: &Node,
    fields: Fields<'_>,
    problem: &mut Problem,
    needs_tests: bool,
) -> Result<(), Diagnostic> {
    let samples = fields
        .get("samples")
        .filter(|node| !node.items().is_empty());
    let tests = fields.get("tests").filter(|node| !node.items().is_empty());
    if let Some(samples) = samples {
        let group = samples_group(samples, problem)?;
        if !group.recipes.is_empty() {
            problem.groups.push(group);
        }
    }
    match (fields.get("groups"), tests) {
        (Some(groups), None) => add_groups(groups, problem)?,
        (None, Some(tests)) => {
            let recipes = recipes::list(tests, &problem.dir, problem.format.as_ref())?;
            problem.groups.push(main_group(recipes, problem));
        }
        (Some(_), Some(tests)) => {
            return Err(tests
                .error("there are both `tests` and `groups`")
                .help("move these tests into a group"));
        }
        (None, None) if !needs_tests && problem.format.is_some() => {
            problem.groups.push(main_group(
                vec![Recipe::new("edge", RecipeKind::Edge)],
                problem,
            ));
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
    if let Some(node) = fields.get("input").and_then(|input| input.get("repair")) {
        let repair = programs::repair(node, problem)?;
        for group in &mut problem.groups {
            group.repair.get_or_insert_with(|| repair.clone());
        }
    }
    Ok(())
}

fn samples_group(node: &Node, problem: &Problem) -> Result<Group, Diagnostic> {
    let mut recipes = Vec::new();
    for (index, sample) in node.list()?.iter().enumerate() {
        // A dialogue with no input is only shown, and is no test.
        if sample.get("interaction").is_some() && !values::has_key_besides(sample, "interaction")? {
            continue;
        }
        let kind = if sample.get("files").is_some() {
            let files = sample.fields(&["files"])?.require("files")?;
            RecipeKind::Files(patterns::stored_tests(files, &problem.dir)?)
        } else {
            recipes::typed_input(sample.fields(&["input", "answer", "files", "interaction"])?)?
        };
        let mut recipe = Recipe::new(&(index + 1).to_string(), kind);
        recipe.node = Some(sample.clone());
        recipes.push(recipe);
    }
    let mut group = Group::new(SAMPLES, Score::zero(), Scoring::Sum, recipes);
    group.format = problem.format.clone();
    Ok(group)
}

/// Makes the group that `tests` at the top level stands for.
fn main_group(recipes: Vec<Recipe>, problem: &Problem) -> Group {
    let mut group = Group::new("main", Score::whole(DEFAULT_POINTS), Scoring::All, recipes);
    group.format = problem.format.clone();
    group
}

/// When no group states its points, they share the default points equally.
fn add_groups(node: &Node, problem: &mut Problem) -> Result<(), Diagnostic> {
    let nodes = node.list()?;
    if nodes.is_empty() {
        return Err(node
            .error("there are no groups")
            .help("add one: `{name: main, points: 100, tests: [edge]}`"));
    }
    let equal_share = if nodes.iter().all(|node| node.get("points").is_none()) {
        Some(&Score::whole(DEFAULT_POINTS) / nodes.len())
    } else {
        None
    };
    for node in nodes {
        let group = group(node, problem, equal_share.as_ref())?;
        problem.groups.push(group);
    }
    Ok(())
}

fn group(node: &Node, problem: &Problem, equal_share: Option<&Score>) -> Result<Group, Diagnostic> {
    let dir = &problem.dir;
    let fields = node.fields(&GROUP_KEYS)?;
    let name = fields
        .require("name")?
        .parsed(|name| group_name(name, &problem.groups))?;
    let points = match equal_share {
        Some(share) => share.clone(),
        None => fields.require("points")?.parsed(points)?,
    };
    let narrowing = fields.get("where");
    let answer_node = narrowing.and_then(|narrowing| narrowing.get("answer"));
    if let Some(answer) = answer_node
        && problem.answer.is_none()
    {
        return Err(answer
            .error("a range for the answers needs a reference solution")
            .help("add `answer: {program: FILE}`"));
    }
    let format = match narrowing {
        Some(narrowing) => recipes::narrow(problem.format.as_ref(), narrowing)?,
        None => problem.format.clone(),
    };
    let recipes = recipes::list(fields.require("tests")?, dir, format.as_ref())?;
    let constants = recipes::constants(format.as_ref());
    let answer_range = answer_node.map(|node| AnswerRange::parse(node, &constants));
    let group = Group {
        name,
        points,
        needs: needs(fields.get("needs"), &problem.groups)?,
        rules: score_rules(fields)?,
        format,
        narrowing: narrowing.map(Node::canonical).unwrap_or_default(),
        validators: programs::validators(fields.get("validator"), dir)?,
        repair: fields.optional("repair", |node| programs::repair(node, problem))?,
        answer_range: answer_range.transpose()?,
        limits: fields.optional("limits", |node| values::limits(node, problem.limits))?,
        compare: fields.optional("compare", |node| programs::compare(node, dir))?,
        scoring: fields.optional("scoring", scoring)?.unwrap_or(Scoring::All),
        recipes,
    };
    if let Some(node) = fields.get("worth") {
        check_worth(node, &group, problem)?;
    }
    Ok(group)
}

fn score_rules(fields: Fields<'_>) -> Result<ScoreRules, Diagnostic> {
    let dependencies = [Dependency::Pass, Dependency::Scale, Dependency::Lemon];
    let dependency = fields.optional("dependency", |node| {
        values::choice(node, "dependency", &dependencies, Dependency::name)
    })?;
    Ok(ScoreRules {
        dependency: dependency.unwrap_or_default(),
        stop: fields.optional("stop", Node::flag)?.unwrap_or(false),
        accept: fields.optional("accept", accept)?.unwrap_or_default(),
        worth: worth(fields)?,
    })
}

pub(super) fn accept(node: &Node) -> Result<Accept, Diagnostic> {
    let choices = [Accept::All, Accept::Any, Accept::Always];
    values::choice(node, "value", &choices, Accept::name)
}

fn worth(fields: Fields<'_>) -> Result<Worth, Diagnostic> {
    let kind = fields.optional("worth", |node| {
        values::choice(node, "worth", &["equal", "checker"], |name| name)
    })?;
    if kind == Some("checker") {
        let default = fields.optional("default_points", |node| node.parsed(points))?;
        return Ok(Worth::Checker { default });
    }
    match fields.get("default_points") {
        Some(node) => Err(node
            .error("the tests of this group share its points equally")
            .help("add `worth: checker`, or remove `default_points`")),
        None => Ok(Worth::Equal),
    }
}

fn check_worth(node: &Node, group: &Group, problem: &Problem) -> Result<(), Diagnostic> {
    if group.rules.worth == Worth::Equal {
        return Ok(());
    }
    let compare = group.compare.as_ref().unwrap_or(&problem.compare);
    if !matches!(compare, Compare::Program(_)) && !problem.task.is_interactive() {
        return Err(node
            .error("the group has no checker to give the points")
            .help("add one under `compare`, or remove `worth`"));
    }
    if group.scoring == Scoring::All {
        return Err(node
            .error("a group scored `all` takes no points from the checker")
            .help("add `scoring: sum`"));
    }
    Ok(())
}

fn group_name(name: &str, earlier: &[Group]) -> Result<String, String> {
    values::check_name(name)?;
    if earlier
        .iter()
        .any(|group| group.name.eq_ignore_ascii_case(name))
    {
        return Err(format!(
            "there is already a group `{name}`; give this one another name"
        ));
    }
    if name == SAMPLES {
        return Err(format!(
            "`{name}` is the name of the samples' group; list those under `samples`"
        ));
    }
    Ok(name.to_owned())
}

pub(super) fn points(text: &str) -> Result<Score, String> {
    let points: Score = text.parse()?;
    if points > Score::whole(MOST_POINTS) {
        return Err(format!("a group is worth at most {MOST_POINTS} points"));
    }
    Ok(points)
}

fn scoring(node: &Node) -> Result<Scoring, Diagnostic> {
    let choices = [
        Scoring::All,
        Scoring::Sum,
        Scoring::Min,
        Scoring::Max,
        Scoring::Average,
    ];
    values::choice(node, "scoring", &choices, Scoring::name)
}

fn needs(node: Option<&Node>, earlier: &[Group]) -> Result<Vec<usize>, Diagnostic> {
    let mut indices = Vec::new();
    for item in values::items(node) {
        let name = item.text()?;
        let Some(index) = earlier.iter().position(|group| group.name == name) else {
            let names: Vec<_> = earlier.iter().map(|group| &group.name).collect();
            return Err(item
                .error(format!("no group before this one is called `{name}`"))
                .help("list a group before the groups that need it")
                .suggest(name, &names));
        };
        indices.push(index);
    }
    Ok(indices)
}
