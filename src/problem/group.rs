//! Groups of tests and their points.

use super::recipe::{self, Recipe, RecipeKind};
use super::{Compare, Limits, Problem, Validator, load, load_task};
use crate::base::diagnostic::Diagnostic;
use crate::base::score::Score;
use crate::input::Format;
use crate::yaml::Node;

/// The name of the group that holds the samples.
pub(crate) const SAMPLES: &str = "sample";
const MOST_POINTS: usize = 1_000_000_000;

#[derive(Clone)]
pub(crate) struct Group {
    pub name: String,
    pub points: Score,
    pub scoring: Scoring,
    /// The places of the earlier groups that must pass for this one to score.
    pub needs: Vec<usize>,
    /// The problem's format, narrowed by the group's `where`.
    pub format: Option<Format>,
    /// The group's `where` without its layout, for cache keys.
    pub narrowing: String,
    /// These apply beside the problem's own.
    pub validators: Vec<Validator>,
    pub limits: Option<Limits>,
    pub compare: Option<Compare>,
    pub recipes: Vec<Recipe>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scoring {
    /// All the points or none.
    All,
    /// Each test earns its share of an equal part.
    Sum,
    /// The lowest share that any test earned.
    Min,
    /// The highest share that any test earned.
    Max,
}

impl Scoring {
    pub fn name(self) -> &'static str {
        match self {
            Self::All => "all",
            Self::Sum => "sum",
            Self::Min => "min",
            Self::Max => "max",
        }
    }
}

impl Group {
    pub fn new(name: &str, points: Score, scoring: Scoring, recipes: Vec<Recipe>) -> Self {
        Self {
            name: name.to_owned(),
            points,
            scoring,
            needs: Vec::new(),
            format: None,
            narrowing: String::new(),
            validators: Vec::new(),
            limits: None,
            compare: None,
            recipes,
        }
    }

    /// Samples are public; all other tests are secret.
    pub fn is_samples(&self) -> bool {
        self.name == SAMPLES
    }
}

pub(super) fn samples(node: &Node, problem: &Problem) -> Result<Group, Diagnostic> {
    let mut recipes = Vec::new();
    for (index, sample) in node.list()?.iter().enumerate() {
        let kind = if sample.get("files").is_some() {
            RecipeKind::Files(recipe::stored(
                sample.fields(&["files"])?.require("files")?,
                &problem.dir,
            )?)
        } else {
            recipe::typed(sample.fields(&["input", "answer", "files"])?)?
        };
        recipes.push(Recipe {
            node: Some(sample.clone()),
            ..Recipe::new(&(index + 1).to_string(), kind)
        });
    }
    Ok(Group {
        format: problem.format.clone(),
        ..Group::new(SAMPLES, Score::zero(), Scoring::Sum, recipes)
    })
}

/// The group that `tests` at the top level stands for.
pub(super) fn main(tests: &Node, problem: &Problem) -> Result<Group, Diagnostic> {
    let recipes = recipe::list(tests, &problem.dir, problem.format.as_ref())?;
    Ok(Group {
        format: problem.format.clone(),
        ..Group::new("main", Score::whole(100), Scoring::All, recipes)
    })
}

/// Adds the groups to `problem`. When none states its points, they share 100 equally.
pub(super) fn add_all(node: &Node, problem: &mut Problem) -> Result<(), Diagnostic> {
    let nodes = node.list()?;
    if nodes.is_empty() {
        return Err(node
            .error("there are no groups")
            .help("add one: `{name: main, points: 100, tests: [edge]}`"));
    }
    let equal_share = nodes
        .iter()
        .all(|node| node.get("points").is_none())
        .then(|| &Score::whole(100) / nodes.len());
    for node in nodes {
        problem
            .groups
            .push(group(node, problem, equal_share.as_ref())?);
    }
    Ok(())
}

fn group(node: &Node, problem: &Problem, equal_share: Option<&Score>) -> Result<Group, Diagnostic> {
    let fields = node.fields(&[
        "name",
        "points",
        "scoring",
        "needs",
        "where",
        "tests",
        "limits",
        "compare",
        "validator",
    ])?;
    let name = fields.require("name")?.parsed(|name| {
        load::check_name(name)?;
        match problem
            .groups
            .iter()
            .find(|earlier| earlier.name.eq_ignore_ascii_case(name))
        {
            Some(_) => Err(format!(
                "there is already a group `{name}`; give this one another name"
            )),
            None if name == SAMPLES => Err(format!(
                "`{name}` is the name of the samples' group; list those under `samples`"
            )),
            None => Ok(name.to_owned()),
        }
    })?;
    let points = match equal_share {
        Some(share) => share.clone(),
        None => fields
            .require("points")?
            .parsed(|text| match text.parse()? {
                points if points > Score::whole(MOST_POINTS) => {
                    Err(format!("a group is worth at most {MOST_POINTS} points"))
                }
                points => Ok(points),
            })?,
    };
    let narrowing = fields.get("where");
    if let Some(answer) = narrowing.and_then(|narrowing| narrowing.get("answer")) {
        return Err(answer
            .error("a group cannot be narrowed by its answers")
            .help("move this to a recipe's `where`"));
    }
    let format = recipe::narrow(problem.format.as_ref(), narrowing)?;
    let recipes = recipe::list(fields.require("tests")?, &problem.dir, format.as_ref())?;
    Ok(Group {
        needs: needs(fields.get("needs"), &problem.groups)?,
        format,
        narrowing: narrowing.map(Node::canonical).unwrap_or_default(),
        validators: load_task::validators(fields.get("validator"), &problem.dir)?,
        limits: fields.optional("limits", |node| load_task::limits(node, problem.limits))?,
        compare: fields.optional("compare", |node| load_task::compare(node, &problem.dir))?,
        ..Group::new(
            &name,
            points,
            fields.optional("scoring", scoring)?.unwrap_or(Scoring::All),
            recipes,
        )
    })
}

fn scoring(node: &Node) -> Result<Scoring, Diagnostic> {
    let (text, all) = (
        node.text()?,
        [Scoring::All, Scoring::Sum, Scoring::Min, Scoring::Max],
    );
    all.into_iter()
        .find(|scoring| scoring.name().eq_ignore_ascii_case(text))
        .ok_or_else(|| {
            node.error(format!("unknown scoring `{text}`"))
                .suggest(text, &all.map(Scoring::name))
        })
}

fn needs(node: Option<&Node>, earlier: &[Group]) -> Result<Vec<usize>, Diagnostic> {
    let place = |node: &Node| {
        let name = node.text()?;
        earlier
            .iter()
            .position(|group| group.name == name)
            .ok_or_else(|| {
                node.error(format!("no group before this one is called `{name}`"))
                    .help("list a group before the groups that need it")
                    .suggest(
                        name,
                        &earlier.iter().map(|group| &group.name).collect::<Vec<_>>(),
                    )
            })
    };
    node.map_or(&[][..], Node::items)
        .iter()
        .map(place)
        .collect()
}
