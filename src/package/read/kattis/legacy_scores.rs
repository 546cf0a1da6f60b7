//! Scoring by the legacy default grader. Runs of tests become subtasks, and the folders above them
//! become a total.

use std::collections::HashSet;

use super::data::{DataFolder, DataItem, SECRET};
use super::legacy_rules::{FolderRules, grading_setting, warn_about_unknown_flags};
use super::metadata::Metadata;
use super::{flatten, scores};
use crate::base::diagnostic::Diagnostic;
use crate::base::score::Score;
use crate::package::read::subtask::{self, Subtask, SubtaskTest};
use crate::package::{checkers, names};
use crate::problem::{Accept, Part, Problem, SAMPLES, Scoring, Total, Worth};

struct TreeBuilder<'a> {
    metadata: &'a Metadata,
    /// The output validator may write each test's score.
    validator_gives_scores: bool,
    /// The folder that is being added earns nothing, though it can be rejected.
    is_ignored: bool,
    /// A [`Part::Group`] holds an index into these.
    subtasks: Vec<Subtask>,
    taken_names: HashSet<String>,
}

/// Gives the problem its groups, and a total if their sum is not the score.
pub(super) fn install(
    data: &DataFolder,
    metadata: &Metadata,
    problem: &mut Problem,
) -> Result<(), Diagnostic> {
    if let Some(objective) = grading_setting(metadata, "objective")
        && objective.text()? == "min"
    {
        return Err(objective.error("problems in which a lower score is better cannot be judged"));
    }
    let mut builder = TreeBuilder {
        metadata,
        validator_gives_scores: checkers::may_give_partial_scores(problem),
        is_ignored: false,
        subtasks: Vec::new(),
        taken_names: HashSet::new(),
    };
    let rules = builder.rules(data)?;
    let root = if rules.ignores_sample {
        builder.add_ignoring_samples(data, &rules)?
    } else {
        builder.add(data, None)?
    };
    warn_about_unknown_flags(data, &mut problem.warnings)?;
    problem.lenient = !builder.is_strict(data)?;
    if !problem.lenient && !builder.validator_gives_scores {
        // One rejected test rejects the submission, and a rejected submission has no score.
        let mut secret = scores::whole_secret(data, builder.max_score(&root));
        if rules.stop || !rules.ignores_sample {
            secret.needs.push(SAMPLES.to_owned());
        }
        return subtask::install(problem, vec![scores::samples(data), secret]);
    }
    let total = match root {
        Part::Nested(total) => total,
        Part::Group(_) => strict_sum(vec![root]),
    };
    subtask::install_with_total(problem, builder.subtasks, total)?;
    flatten::simplify(problem);
    Ok(())
}

fn strict_sum(parts: Vec<Part>) -> Total {
    Total {
        accept: Accept::All,
        ..Total::new(Scoring::Sum, parts)
    }
}

impl TreeBuilder<'_> {
    fn rules(&self, folder: &DataFolder) -> Result<FolderRules, Diagnostic> {
        FolderRules::of(folder, self.metadata)
    }

    /// Whether any rejected test in `folder` rejects it.
    fn is_strict(&self, folder: &DataFolder) -> Result<bool, Diagnostic> {
        for inner in folder.descendants() {
            if self.rules(inner)?.accept != Accept::All {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn max_score(&self, part: &Part) -> Score {
        part.max_score(&|index| self.subtasks[index].worth())
    }

    /// Rejected samples still stop the grading, if the root stops at a rejection.
    fn add_ignoring_samples(
        &mut self,
        data: &DataFolder,
        rules: &FolderRules,
    ) -> Result<Part, Diagnostic> {
        let mut parts = Vec::new();
        if let Some(samples) = data.subfolder(SAMPLES) {
            let part = if rules.stop && !self.is_strict(samples)? {
                self.is_ignored = true;
                self.add(samples, None)?
            } else {
                self.push(scores::samples(data))
            };
            if rules.stop {
                parts.push(part);
            }
        }
        self.is_ignored = false;
        if let Some(secret) = data.subfolder(SECRET) {
            let part = self.add(secret, rules.highest.as_ref())?;
            parts.push(self.combine(vec![part], rules));
        }
        if parts.len() == 1 {
            return Ok(parts.remove(0));
        }
        Ok(Part::Nested(Total {
            stop: true,
            ..strict_sum(parts)
        }))
    }

    /// Adds the subtasks of `folder`. `outer_bound` is what the folders above allow it to earn.
    fn add(
        &mut self,
        folder: &DataFolder,
        outer_bound: Option<&Score>,
    ) -> Result<Part, Diagnostic> {
        let rules = self.rules(folder)?;
        let bound = rules.highest.as_ref().or(outer_bound);
        let tests = folder.tests();
        let has_same_rules = tests.iter().all(|test| test.rules == tests[0].rules);
        if has_same_rules && self.is_one_subtask(folder, &rules)? {
            let mut subtask = self.subtask(folder, &rules, bound, tests)?;
            subtask.rules.accept = rules.accept;
            return Ok(self.push(subtask));
        }
        // A part of a lowest or a mean score may be higher than the whole.
        let bounds_parts =
            matches!(rules.scoring, Scoring::Sum | Scoring::Max) || folder.items.len() == 1;
        // These count single tests, so a run of tests cannot stand for them.
        let splits_tests = rules.scoring == Scoring::Average || rules.accept == Accept::Any;
        let runs = folder.items.chunk_by(|a, b| match (a, b) {
            (DataItem::Test(a), DataItem::Test(b)) => !splits_tests && a.rules == b.rules,
            _ => false,
        });
        let mut parts = Vec::new();
        for run in runs {
            let part = if let [DataItem::Folder(inner)] = run {
                self.add(inner, bound.filter(|_| bounds_parts))?
            } else {
                let tests = run.iter().filter_map(DataItem::test).cloned().collect();
                let mut subtask = self.subtask(folder, &rules, bound, tests)?;
                if !bounds_parts {
                    self.raise_bound(&mut subtask, folder, &rules);
                }
                self.push(subtask)
            };
            parts.push(part);
        }
        Ok(self.combine(parts, &rules))
    }

    /// Whether the subfolders, if any, make no difference to the folder's result.
    fn is_one_subtask(&self, folder: &DataFolder, rules: &FolderRules) -> Result<bool, Diagnostic> {
        if folder.items.iter().all(DataItem::is_test) {
            return Ok(true);
        }
        for inner in folder.descendants() {
            let own = self.rules(inner)?;
            let is_plain_min = own.scoring == Scoring::Min && own.accept == Accept::All;
            if !is_plain_min || own.accept_score != rules.accept_score {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// A subtask of `tests`, which all have the same rules and are scored as `folder` says.
    fn subtask(
        &self,
        folder: &DataFolder,
        rules: &FolderRules,
        bound: Option<&Score>,
        mut tests: Vec<SubtaskTest>,
    ) -> Result<Subtask, Diagnostic> {
        let (worth, mut points) = self.worth(folder, rules, bound)?;
        let is_decided_by_a_rejection =
            rules.scoring == Scoring::Min && rules.accept != Accept::Any;
        let stop = rules.stop && tests.len() > 1 && !is_decided_by_a_rejection;
        let mut scoring = rules.scoring;
        if scoring == Scoring::Average && !stop && !self.validator_gives_scores {
            scoring = Scoring::Sum;
            points = &points / tests.len();
        }
        for test in &mut tests {
            test.points = points.clone();
        }
        let mut subtask = Subtask::new(folder.group_name(), scoring, points, tests);
        subtask.rules.stop = stop;
        subtask.rules.worth = worth;
        Ok(subtask)
    }

    /// Where the validator gives the scores, the points are the bound on all the tests together.
    /// Otherwise they are those of one test.
    fn worth(
        &self,
        folder: &DataFolder,
        rules: &FolderRules,
        bound: Option<&Score>,
    ) -> Result<(Worth, Score), Diagnostic> {
        if self.is_ignored {
            return Ok((Worth::Equal, Score::zero()));
        }
        let from_checker = Worth::Checker {
            default: Some(rules.accept_score.clone()),
        };
        match bound {
            _ if !self.validator_gives_scores => Ok((Worth::Equal, rules.accept_score.clone())),
            Some(bound) => Ok((from_checker, bound.clone())),
            None if rules.accept_score.is_zero() => Ok((from_checker, Score::zero())),
            // In later versions a validator need not give scores.
            None if !self.metadata.is_legacy => Ok((Worth::Equal, rules.accept_score.clone())),
            None => Err(
                Diagnostic::new(format!("data/{} has no highest score", folder.name))
                    .help("set `range` in its testdata.yaml"),
            ),
        }
    }

    /// Tests beside subfolders may earn more than the folder's mean.
    fn raise_bound(&self, subtask: &mut Subtask, folder: &DataFolder, rules: &FolderRules) {
        if subtask.rules.worth != Worth::Equal && rules.scoring == Scoring::Average {
            subtask.points = &subtask.points * &Score::whole(folder.items.len());
        }
    }

    fn push(&mut self, mut subtask: Subtask) -> Part {
        subtask.name = names::unique(&subtask.name, &mut self.taken_names);
        self.subtasks.push(subtask);
        Part::Group(self.subtasks.len() - 1)
    }

    fn combine(&self, mut parts: Vec<Part>, rules: &FolderRules) -> Part {
        let is_single = parts.len() == 1;
        let scoring = if is_single {
            Scoring::Sum
        } else {
            rules.scoring
        };
        let most = scoring.combine(parts.iter().map(|part| self.max_score(part)).collect());
        let mut points = None;
        if self.validator_gives_scores && !self.is_ignored {
            points = rules.highest.clone().filter(|highest| *highest < most);
        }
        if is_single && points.is_none() && rules.accept != Accept::Always {
            return parts.remove(0);
        }
        Part::Nested(Total {
            scoring,
            stop: rules.stop && !is_single,
            accept: rules.accept,
            points,
            parts,
        })
    }
}
