//! Scoring by the legacy default grader, which is a tree of `sum`, `avg`, `min` and `max`.

use super::data::{Item, SECRET, Tree};
use super::subtask::{Case, Subtask};
use super::{Metadata, scores, value, words};
use crate::base::diagnostic::Diagnostic;
use crate::base::score::Score;
use crate::problem::{Problem, SAMPLES, Scoring};
use crate::yaml::Node;

/// How one folder is graded.
struct Grading {
    mode: String,
    /// It can be accepted although something in it is not.
    forgives: bool,
    ignores_sample: bool,
    /// Nothing after the first rejection is run.
    breaks: bool,
    /// What one accepted test is worth.
    worth: Score,
}

struct Flattener<'a> {
    metadata: &'a Metadata,
    /// The output validator writes each test's score.
    has_own_scores: bool,
    subtasks: Vec<Subtask>,
}

pub(super) fn subtasks(
    root: &Tree,
    metadata: &Metadata,
    problem: &mut Problem,
) -> Result<Vec<Subtask>, Diagnostic> {
    if let Some(objective) = metadata
        .root
        .get("grading")
        .and_then(|grading| value(grading, "objective"))
        && objective.text()? == "min"
    {
        return Err(objective.error("problems in which a lower score is better cannot be judged"));
    }
    let has_own_scores = metadata.is("score") || crate::package::judges::may_give_parts(problem);
    let mut flattener = Flattener {
        metadata,
        has_own_scores,
        subtasks: Vec::new(),
    };
    let grading = flattener.grading(root)?;
    let forgiving: Vec<bool> = root
        .descendants()
        .iter()
        .map(|tree| Ok(flattener.grading(tree)?.forgives))
        .collect::<Result<_, Diagnostic>>()?;
    if grading.ignores_sample {
        flattener.subtasks.push(scores::samples(root));
        let needs = if grading.breaks {
            vec![SAMPLES.to_owned()]
        } else {
            Vec::new()
        };
        root.folder(SECRET)
            .map(|secret| flattener.add(secret, &Score::one(), needs))
            .transpose()?;
    } else {
        flattener.add(root, &Score::one(), Vec::new())?;
    }
    if forgiving.contains(&true) {
        return Ok(flattener.subtasks);
    }
    // A submission that is not accepted has no score, and here one rejected test rejects it.
    if has_own_scores {
        problem.warnings.push(
            "a rejected submission keeps the points of its accepted tests; on Kattis it has none"
                .into(),
        );
        return Ok(flattener.subtasks);
    }
    let worths: Vec<Score> = flattener.subtasks.iter().map(Subtask::worth).collect();
    let mut subtasks = scores::pass_fail(root);
    subtasks[1].points = worths.iter().sum();
    subtasks[1]
        .needs
        .retain(|_| grading.breaks || !grading.ignores_sample);
    Ok(subtasks)
}

impl Flattener<'_> {
    fn setting<'t>(&'t self, tree: &'t Tree, key: &str) -> Option<&'t Node> {
        tree.inherited(&[key])
            .or_else(|| value(self.metadata.root.get("grading")?, key))
    }

    fn grading(&self, tree: &Tree) -> Result<Grading, Diagnostic> {
        if let Some(node) = tree
            .inherited(&["grading"])
            .filter(|node| node.text().is_ok_and(|text| text == "custom"))
        {
            return Err(node
                .error("a custom grader cannot be run")
                .help("express the scoring with `grader_flags`"));
        }
        let points = |key| {
            self.setting(tree, key).map(|node| {
                node.parsed(str::parse::<Score>)
                    .map(|points| (node, points))
            })
        };
        if let Some((node, _)) = points("reject_score")
            .transpose()?
            .filter(|(_, points)| !points.is_zero())
        {
            return Err(node.error("points for a rejected test cannot be carried"));
        }
        let flags = tree
            .inherited(&["grader_flags"])
            .map(words)
            .transpose()?
            .unwrap_or_default();
        let has = |flag: &str| flags.iter().any(|own| own == flag);
        let mode = flags
            .iter()
            .rfind(|flag| ["sum", "avg", "min", "max"].contains(&flag.as_str()));
        let on_reject = self
            .setting(tree, "on_reject")
            .map(Node::text)
            .transpose()?;
        Ok(Grading {
            mode: mode.map_or("sum", String::as_str).to_owned(),
            forgives: has("always_accept") || has("accept_if_any_accepted"),
            ignores_sample: has("ignore_sample"),
            breaks: matches!(on_reject, None | Some("break" | "first_error")),
            worth: points("accept_score")
                .transpose()?
                .map_or(Score::one(), |(_, points)| points),
        })
    }

    /// What one test of `tree` can earn. Where the validator gives the score, only `range` tells.
    fn worth(&self, tree: &Tree, grading: &Grading) -> Result<Score, Diagnostic> {
        if !self.has_own_scores || tree.name == SAMPLES && grading.worth.is_zero() {
            return Ok(grading.worth.clone());
        }
        let range = self
            .setting(tree, "range")
            .map(words)
            .transpose()?
            .unwrap_or_default();
        let highest: Score = range
            .get(1)
            .and_then(|highest| highest.parse().ok())
            .ok_or_else(|| {
                Diagnostic::new(format!("data/{} has no highest score", tree.name))
                    .help("set `range` in its testdata.yaml")
            })?;
        Ok(if grading.mode == "sum" {
            &highest / tree.items.len()
        } else {
            highest
        })
    }

    /// Adds the subtasks of `tree`, whose score counts `scale` times.
    fn add(
        &mut self,
        tree: &Tree,
        scale: &Score,
        mut needs: Vec<String>,
    ) -> Result<(), Diagnostic> {
        let grading = self.grading(tree)?;
        let refusal =
            |what: &str| Diagnostic::new(format!("data/{}: {what} cannot be carried", tree.name));
        if ["min", "max"].contains(&grading.mode.as_str())
            && !matches!(tree.items[..], [Item::Folder(_)])
        {
            let mut worths = Vec::new();
            for inner in tree.descendants() {
                let own = self.grading(inner)?;
                if own.mode != grading.mode || own.mode == "max" && own.breaks {
                    return Err(refusal(&format!("this use of `{}`", grading.mode)));
                }
                worths.push(&self.worth(inner, &own)? * scale);
            }
            if worths.iter().any(|worth| *worth != worths[0]) {
                return Err(refusal("the lowest or highest of scores that differ"));
            }
            let scoring = if grading.mode == "min" {
                Scoring::Min
            } else {
                Scoring::Max
            };
            self.subtasks.push(Subtask {
                needs,
                ..Subtask::new(tree.group_name(), scoring, worths.remove(0), tree.cases())
            });
            return Ok(());
        }
        let scale = if grading.mode == "avg" {
            scale / tree.items.len()
        } else {
            scale.clone()
        };
        if self.has_own_scores && scale != Score::one() {
            return Err(refusal("the average of scores from the validator"));
        }
        let is_case = |item: &Item| matches!(item, Item::Case(_));
        let points = if tree.items.iter().any(is_case) {
            &self.worth(tree, &grading)? * &scale
        } else {
            Score::zero()
        };
        // Where a rejection stops the sum, each item needs the one before it.
        let stops = grading.breaks && grading.forgives;
        let runs = tree
            .items
            .chunk_by(|a, b| is_case(a) && is_case(b) && (!stops || points.is_zero()));
        for (index, run) in runs.enumerate() {
            let first = self.subtasks.len();
            if let [Item::Folder(inner)] = run {
                self.add(inner, &scale, needs.clone())?;
            } else {
                let case = |item: &Item| match item {
                    Item::Case(case) => Some(Case {
                        points: points.clone(),
                        ..(**case).clone()
                    }),
                    Item::Folder(_) => None,
                };
                let name = if index == 0 {
                    tree.group_name().to_owned()
                } else {
                    format!("{}-{}", tree.group_name(), index + 1)
                };
                let subtask = Subtask::new(
                    &name,
                    Scoring::Sum,
                    Score::zero(),
                    run.iter().filter_map(case).collect(),
                );
                self.subtasks.push(Subtask {
                    needs: needs.clone(),
                    ..subtask
                });
            }
            let forgives = matches!(run, [Item::Folder(inner)] if self.grading(inner)?.forgives);
            if grading.breaks && !forgives {
                needs = self.subtasks[first..]
                    .iter()
                    .map(|subtask| subtask.name.clone())
                    .collect();
            }
        }
        Ok(())
    }
}
