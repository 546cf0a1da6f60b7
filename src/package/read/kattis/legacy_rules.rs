//! The settings by which the legacy default grader scores one folder.

use super::data::DataFolder;
use super::metadata::Metadata;
use super::values::{optional_words, value};
use crate::base::diagnostic::Diagnostic;
use crate::base::score::Score;
use crate::problem::{Accept, MOST_POINTS, Scoring};
use crate::yaml::Node;

const VERDICT_MODES: [&str; 4] = ["worst_error", "no_errors", "first_error", "always_accept"];
const SWITCHES: [&str; 2] = ["ignore_sample", "accept_if_any_accepted"];

pub(super) struct FolderRules {
    /// This is never `All`.
    pub scoring: Scoring,
    pub accept: Accept,
    pub ignores_sample: bool,
    /// Nothing after the first rejection is run.
    pub stop: bool,
    /// What an accepted test earns if the validator gives it no score.
    pub accept_score: Score,
    /// The upper end of `range`, if it is finite.
    pub highest: Option<Score>,
}

impl FolderRules {
    pub fn of(folder: &DataFolder, metadata: &Metadata) -> Result<Self, Diagnostic> {
        // As in problemtools, the old settings in `problem.yaml` replace those of every folder.
        let setting = |key| grading_setting(metadata, key).or_else(|| folder.inherited(&[key]));
        if let Some(node) = folder.inherited(&["grading"])
            && node.text().is_ok_and(|text| text == "custom")
        {
            return Err(node
                .error("a custom grader cannot be run")
                .help("express the scoring with `grader_flags`"));
        }
        if let Some(node) = setting("reject_score")
            && !node.parsed(parse_points)?.is_zero()
        {
            return Err(node.error("points for a rejected test are not supported"));
        }
        let flags = optional_words(folder.inherited(&["grader_flags"]))?;
        let flags: Vec<&str> = flags.iter().map(String::as_str).collect();
        let last_scoring = flags.iter().rev().find_map(|flag| scoring_of_flag(flag));
        let stop = match setting("on_reject") {
            Some(node) => node.parsed(parse_on_reject)?,
            None => true,
        };
        let accept_score = match setting("accept_score") {
            Some(node) => node.parsed(parse_points)?,
            None => Score::one(),
        };
        let highest = match setting("range") {
            Some(node) => highest_of_range(node)?,
            None => None,
        };
        Ok(Self {
            scoring: last_scoring.unwrap_or(Scoring::Sum),
            accept: accept_of_flags(&flags),
            ignores_sample: flags.contains(&"ignore_sample"),
            stop,
            accept_score,
            highest,
        })
    }
}

pub(super) fn grading_setting<'a>(metadata: &'a Metadata, key: &str) -> Option<&'a Node> {
    value(metadata.root.get("grading")?, key)
}

/// The default grader passes over a word that it does not know, so a typing error changes scores.
pub(super) fn warn_about_unknown_flags(
    data: &DataFolder,
    warnings: &mut Vec<String>,
) -> Result<(), Diagnostic> {
    for folder in data.descendants() {
        for flag in optional_words(folder.setting("grader_flags"))? {
            let flag = flag.as_str();
            let is_known = scoring_of_flag(flag).is_some()
                || VERDICT_MODES.contains(&flag)
                || SWITCHES.contains(&flag);
            if !is_known {
                let name = &folder.name;
                warnings.push(format!(
                    "data/{name}: the unknown grader flag `{flag}` is ignored"
                ));
            }
        }
    }
    Ok(())
}

fn scoring_of_flag(flag: &str) -> Option<Scoring> {
    match flag {
        "sum" => Some(Scoring::Sum),
        "avg" => Some(Scoring::Average),
        "min" => Some(Scoring::Min),
        "max" => Some(Scoring::Max),
        _ => None,
    }
}

/// Of the verdict modes, the last one counts.
fn accept_of_flags(flags: &[&str]) -> Accept {
    let mode = flags.iter().rfind(|flag| VERDICT_MODES.contains(flag));
    if mode == Some(&"always_accept") {
        Accept::Always
    } else if flags.contains(&"accept_if_any_accepted") {
        Accept::Any
    } else {
        Accept::All
    }
}

/// Returns whether a rejection stops the folder. The second name of each is the older one.
fn parse_on_reject(word: &str) -> Result<bool, String> {
    match word {
        "break" | "first_error" => Ok(true),
        "continue" | "grade" | "worst_error" => Ok(false),
        _ => Err(format!("`{word}` is not known; use break or continue")),
    }
}

fn highest_of_range(node: &Node) -> Result<Option<Score>, Diagnostic> {
    let ends = optional_words(Some(node))?;
    let [_, highest] = &ends[..] else {
        return Err(node
            .error("expected the lowest and the highest score")
            .help("write `range: 0 100`"));
    };
    if highest
        .parse::<f64>()
        .is_ok_and(|number| number > MOST_POINTS as f64)
    {
        return Ok(None);
    }
    parse_points(highest)
        .map(Some)
        .map_err(|fault| node.error(fault))
}

/// The format has floating-point numbers, which may have a sign or an exponent.
fn parse_points(text: &str) -> Result<Score, String> {
    match text.parse::<f64>() {
        Ok(number) if number < 0.0 => Err("negative scores are not supported".to_owned()),
        Ok(number) if number.is_finite() => number.abs().to_string().parse(),
        _ => text.parse(),
    }
}
