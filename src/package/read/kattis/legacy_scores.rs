//! Scoring by the legacy default grader. Its tree of `sum`, `avg`, `min` and `max` is flattened
//! into a list of subtasks.

use super::data::{DataFolder, DataItem, SECRET};
use super::metadata::Metadata;
use super::scores;
use super::values::{optional_words, value};
use crate::base::diagnostic::Diagnostic;
use crate::base::score::Score;
use crate::package::checkers;
use crate::package::read::subtask::{Subtask, SubtaskTest};
use crate::problem::{Problem, SAMPLES, Scoring};
use crate::yaml::Node;

#[derive(Clone, Copy, PartialEq)]
enum Aggregation {
    Sum,
    Average,
    Min,
    Max,
}

impl Aggregation {
    fn from_flag(flag: &str) -> Option<Self> {
        match flag {
            "sum" => Some(Self::Sum),
            "avg" => Some(Self::Average),
            "min" => Some(Self::Min),
            "max" => Some(Self::Max),
            _ => None,
        }
    }
}

/// How one folder is graded.
struct FolderRules {
    aggregation: Aggregation,
    /// The folder can be accepted although something in it is not.
    tolerates_rejection: bool,
    ignores_sample: bool,
    /// Nothing after the first rejection is run.
    stops_at_rejection: bool,
    /// What one accepted test is worth.
    accept_score: Score,
}

struct Flattener<'a> {
    metadata: &'a Metadata,
    /// The output validator writes each test's score.
    validator_gives_scores: bool,
    subtasks: Vec<Subtask>,
}

pub(super) fn subtasks(
    data: &DataFolder,
    metadata: &Metadata,
    problem: &mut Problem,
) -> Result<Vec<Subtask>, Diagnostic> {
    if let Some(objective) = grading_setting(metadata, "objective")
        && objective.text()? == "min"
    {
        return Err(objective.error("problems in which a lower score is better cannot be judged"));
    }
    let mut flattener = Flattener {
        metadata,
        validator_gives_scores: metadata.has_type("score")
            || checkers::may_give_partial_scores(problem),
        subtasks: Vec::new(),
    };
    let rules = flattener.rules(data)?;
    let mut any_tolerates_rejection = false;
    for folder in data.descendants() {
        any_tolerates_rejection |= flattener.rules(folder)?.tolerates_rejection;
    }
    let mut needs = Vec::new();
    if rules.stops_at_rejection || !rules.ignores_sample {
        needs.push(SAMPLES.to_owned());
    }
    if rules.ignores_sample {
        flattener.subtasks.push(scores::samples(data));
        if let Some(secret) = data.subfolder(SECRET) {
            flattener.add(secret, &Score::one(), needs.clone())?;
        }
    } else {
        flattener.add(data, &Score::one(), Vec::new())?;
    }
    if any_tolerates_rejection {
        return Ok(flattener.subtasks);
    }
    // Here one rejected test rejects the submission, and a rejected submission has no score.
    if flattener.validator_gives_scores {
        let warning =
            "a rejected submission keeps the points of its accepted tests; on Kattis it has none";
        problem.warnings.push(warning.to_owned());
        return Ok(flattener.subtasks);
    }
    let worths: Vec<Score> = flattener.subtasks.iter().map(Subtask::worth).collect();
    let mut secret = scores::whole_secret(data, worths.iter().sum());
    secret.needs = needs;
    Ok(vec![scores::samples(data), secret])
}

fn grading_setting<'a>(metadata: &'a Metadata, key: &str) -> Option<&'a Node> {
    value(metadata.root.get("grading")?, key)
}

fn cannot_carry(folder: &DataFolder, what: &str) -> Diagnostic {
    Diagnostic::new(format!("data/{}: {what} cannot be carried", folder.name))
}

impl Flattener<'_> {
    fn setting<'s>(&'s self, folder: &'s DataFolder, key: &str) -> Option<&'s Node> {
        folder
            .inherited(&[key])
            .or_else(|| grading_setting(self.metadata, key))
    }

    fn rules(&self, folder: &DataFolder) -> Result<FolderRules, Diagnostic> {
        if let Some(node) = folder.inherited(&["grading"])
            && node.text().is_ok_and(|text| text == "custom")
        {
            return Err(node
                .error("a custom grader cannot be run")
                .help("express the scoring with `grader_flags`"));
        }
        if let Some(node) = self.setting(folder, "reject_score")
            && !node.parsed(str::parse::<Score>)?.is_zero()
        {
            return Err(node.error("points for a rejected test are not supported"));
        }
        let flags = optional_words(folder.inherited(&["grader_flags"]))?;
        let flags: Vec<&str> = flags.iter().map(String::as_str).collect();
        let last_aggregation = flags
            .iter()
            .rev()
            .find_map(|flag| Aggregation::from_flag(flag));
        let on_reject = self
            .setting(folder, "on_reject")
            .map(Node::text)
            .transpose()?;
        let accept_score = match self.setting(folder, "accept_score") {
            Some(node) => node.parsed(str::parse)?,
            None => Score::one(),
        };
        Ok(FolderRules {
            aggregation: last_aggregation.unwrap_or(Aggregation::Sum),
            tolerates_rejection: flags.contains(&"always_accept")
                || flags.contains(&"accept_if_any_accepted"),
            ignores_sample: flags.contains(&"ignore_sample"),
            stops_at_rejection: matches!(on_reject, None | Some("break" | "first_error")),
            accept_score,
        })
    }

    /// What one test of `folder` can earn. Where the validator gives the score, only `range` tells.
    fn test_worth(&self, folder: &DataFolder, rules: &FolderRules) -> Result<Score, Diagnostic> {
        let is_unscored_samples = folder.name == SAMPLES && rules.accept_score.is_zero();
        if !self.validator_gives_scores || is_unscored_samples {
            return Ok(rules.accept_score.clone());
        }
        let range = optional_words(self.setting(folder, "range"))?;
        let Some(Ok(highest)) = range.get(1).map(|highest| highest.parse::<Score>()) else {
            return Err(
                Diagnostic::new(format!("data/{} has no highest score", folder.name))
                    .help("set `range` in its testdata.yaml"),
            );
        };
        if rules.aggregation == Aggregation::Sum {
            return Ok(&highest / folder.items.len());
        }
        Ok(highest)
    }

    /// Adds the subtasks of `folder`, whose score counts `scale` times.
    fn add(
        &mut self,
        folder: &DataFolder,
        scale: &Score,
        needs: Vec<String>,
    ) -> Result<(), Diagnostic> {
        let rules = self.rules(folder)?;
        let scoring = match rules.aggregation {
            // The lowest or highest score of a single folder is the same as its sum.
            _ if matches!(folder.items[..], [DataItem::Folder(_)]) => Scoring::Sum,
            Aggregation::Sum | Aggregation::Average => Scoring::Sum,
            Aggregation::Min => Scoring::Min,
            Aggregation::Max => Scoring::Max,
        };
        if scoring == Scoring::Sum {
            return self.add_sum(folder, &rules, scale, needs);
        }
        let points = &self.common_worth(folder, &rules, scoring)? * scale;
        let mut subtask = Subtask::new(folder.group_name(), scoring, points, folder.tests());
        subtask.needs = needs;
        self.subtasks.push(subtask);
        Ok(())
    }

    /// A `min` or `max` folder is one subtask only if all the folders in it are scored alike.
    fn common_worth(
        &self,
        folder: &DataFolder,
        rules: &FolderRules,
        scoring: Scoring,
    ) -> Result<Score, Diagnostic> {
        let mut worths = Vec::new();
        for inner in folder.descendants() {
            let inner_rules = self.rules(inner)?;
            let cuts_max_short = scoring == Scoring::Max && inner_rules.stops_at_rejection;
            if inner_rules.aggregation != rules.aggregation || cuts_max_short {
                let what = format!("this use of `{}`", scoring.name());
                return Err(cannot_carry(folder, &what));
            }
            worths.push(self.test_worth(inner, &inner_rules)?);
        }
        if worths.iter().any(|worth| *worth != worths[0]) {
            return Err(cannot_carry(
                folder,
                "the lowest or highest of scores that differ",
            ));
        }
        Ok(worths.remove(0))
    }

    fn add_sum(
        &mut self,
        folder: &DataFolder,
        rules: &FolderRules,
        scale: &Score,
        mut needs: Vec<String>,
    ) -> Result<(), Diagnostic> {
        let scale = if rules.aggregation == Aggregation::Average {
            scale / folder.items.len()
        } else {
            scale.clone()
        };
        if self.validator_gives_scores && scale != Score::one() {
            return Err(cannot_carry(
                folder,
                "the average of scores from the validator",
            ));
        }
        let test_points = if folder.items.iter().any(DataItem::is_test) {
            &self.test_worth(folder, rules)? * &scale
        } else {
            Score::zero()
        };
        // Where a rejection stops the sum but keeps it, each test needs the one before it.
        let splits_tests =
            rules.stops_at_rejection && rules.tolerates_rejection && !test_points.is_zero();
        let runs = folder
            .items
            .chunk_by(|a, b| a.is_test() && b.is_test() && !splits_tests);
        for (index, run) in runs.enumerate() {
            let first = self.subtasks.len();
            let mut can_be_rejected = true;
            if let [DataItem::Folder(inner)] = run {
                self.add(inner, &scale, needs.clone())?;
                can_be_rejected = !self.rules(inner)?.tolerates_rejection;
            } else {
                let mut subtask = summed_tests(folder, index, run, &test_points);
                subtask.needs = needs.clone();
                self.subtasks.push(subtask);
            }
            if rules.stops_at_rejection && can_be_rejected {
                let added = &self.subtasks[first..];
                needs = added.iter().map(|subtask| subtask.name.clone()).collect();
            }
        }
        Ok(())
    }
}

/// The subtask for the run of tests at `index` in `folder`.
fn summed_tests(folder: &DataFolder, index: usize, run: &[DataItem], points: &Score) -> Subtask {
    let mut tests = Vec::new();
    for item in run {
        if let DataItem::Test(test) = item {
            let mut test = SubtaskTest::clone(test);
            test.points = points.clone();
            tests.push(test);
        }
    }
    let name = if index == 0 {
        folder.group_name().to_owned()
    } else {
        format!("{}-{}", folder.group_name(), index + 1)
    };
    Subtask::new(&name, Scoring::Sum, Score::zero(), tests)
}
