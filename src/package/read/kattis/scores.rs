//! Pass-fail problems, and scoring by `max_score`, `score_aggregation` and `require_pass`.

use super::data::{Item, SECRET, Tree};
use super::subtask::Subtask;
use crate::base::diagnostic::Diagnostic;
use crate::base::score::Score;
use crate::problem::{SAMPLES, Scoring};
use crate::yaml::Node;

pub(super) fn samples(root: &Tree) -> Subtask {
    Subtask::new(
        SAMPLES,
        Scoring::Sum,
        Score::zero(),
        root.folder(SAMPLES).map(Tree::cases).unwrap_or_default(),
    )
}

/// All 100 points or none, with the samples counting too.
pub(super) fn pass_fail(root: &Tree) -> Vec<Subtask> {
    let cases = root.folder(SECRET).map(Tree::cases).unwrap_or_default();
    let secret = Subtask::new(SECRET, Scoring::All, Score::whole(100), cases);
    vec![
        samples(root),
        Subtask {
            needs: vec![SAMPLES.to_owned()],
            ..secret
        },
    ]
}

pub(super) fn subtasks(root: &Tree) -> Result<Vec<Subtask>, Diagnostic> {
    let mut subtasks = vec![samples(root)];
    let Some(secret) = root.folder(SECRET) else {
        return Ok(subtasks);
    };
    let whole = subtask(secret, Scoring::Sum, Some(Score::whole(100)))?;
    if secret.folders().all(|group| group.own.is_none()) || whole.scoring == Scoring::All {
        subtasks.push(whole);
        return Ok(subtasks);
    }
    if let Some(node) = secret
        .setting("score_aggregation")
        .filter(|_| whole.scoring == Scoring::Min)
    {
        return Err(node
            .error("the lowest of the groups' scores cannot be carried")
            .help("use `sum`"));
    }
    if secret
        .items
        .iter()
        .any(|item| matches!(item, Item::Case(_)))
    {
        return Err(Diagnostic::new("data/secret holds both groups and tests")
            .help("move the tests into a group"));
    }
    for group in secret.folders() {
        let mut subtask = subtask(group, Scoring::All, None)?;
        subtask.needs.extend(whole.needs.iter().cloned());
        subtasks.push(subtask);
    }
    Ok(subtasks)
}

fn subtask(
    tree: &Tree,
    usual_scoring: Scoring,
    usual_points: Option<Score>,
) -> Result<Subtask, Diagnostic> {
    let scoring = tree
        .setting("score_aggregation")
        .map_or(Ok(usual_scoring), |node| {
            node.parsed(|word| match word {
                "pass-fail" => Ok(Scoring::All),
                "sum" => Ok(Scoring::Sum),
                "min" => Ok(Scoring::Min),
                _ => Err(format!(
                    "`{word}` is not an aggregation; use pass-fail, sum or min"
                )),
            })
        })?;
    let points = match tree.setting("max_score") {
        Some(node) if node.text()? == "unbounded" => None,
        Some(node) => Some(node.parsed(str::parse)?),
        None => usual_points,
    };
    let points: Score = points.ok_or_else(|| {
        Diagnostic::new(format!("data/{} has no highest score", tree.name))
            .help("set `max_score` in its test_group.yaml")
    })?;
    let mut cases = tree.cases();
    let share = &points / cases.len();
    cases
        .iter_mut()
        .for_each(|case| case.points = share.clone());
    let needed = |node: &Node| Ok(node.text()?.trim().trim_start_matches("secret/").to_owned());
    let needs = tree
        .setting("require_pass")
        .map_or(&[][..], Node::items)
        .iter()
        .map(needed);
    Ok(Subtask {
        needs: needs.collect::<Result<_, Diagnostic>>()?,
        ..Subtask::new(tree.group_name(), scoring, points, cases)
    })
}
