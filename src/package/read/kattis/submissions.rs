//! The example submissions, and the verdicts that their folders and `submissions.yaml` demand.

use std::path::{Path, PathBuf};

use super::data::SECRET;
use super::metadata::Metadata;
use super::values::{value, words};
use crate::base::diagnostic::Diagnostic;
use crate::base::verdict::Verdict::{self, Ac, Mle, Ole, Re, Tle, Wa};
use crate::package::folder;
use crate::problem::{Expectation, Group, Problem, Solution};
use crate::yaml::Node;

const ALL_VERDICTS: [Verdict; 6] = [Ac, Wa, Tle, Mle, Ole, Re];
const FAILURES: [Verdict; 5] = [Wa, Tle, Mle, Ole, Re];
/// The format has no class for too much memory or output.
const CRASHES: [Verdict; 3] = [Re, Mle, Ole];
/// A key of a rule that is in neither of these lists is a pattern of test groups.
const UNSUPPORTED_KEYS: [&str; 4] = ["score", "message", "language", "entrypoint"];
const SUPPORTED_KEYS: [&str; 5] = [
    "permitted",
    "required",
    "authors",
    "model_solution",
    "use_for_time_limit",
];

/// A submission whose time bounds the time limit from below.
pub(super) struct TimedSubmission {
    pub path: PathBuf,
    /// For each group, whether its time there counts.
    pub groups: Vec<bool>,
}

/// Every test must get a permitted verdict, and one test a verdict of each required set.
#[derive(Clone)]
struct Requirements {
    permitted: Vec<Verdict>,
    required: Vec<Vec<Verdict>>,
}

impl Requirements {
    fn none() -> Self {
        Self {
            permitted: ALL_VERDICTS.into(),
            required: Vec::new(),
        }
    }

    fn failing_with(verdicts: &[Verdict]) -> Self {
        Self {
            permitted: [&[Ac], verdicts].concat(),
            required: vec![verdicts.into()],
        }
    }

    fn of_folder(name: &str, is_legacy: bool) -> Self {
        match name {
            "time_limit_exceeded" if is_legacy => Self {
                permitted: vec![Ac, Wa, Tle],
                required: vec![vec![Tle]],
            },
            "run_time_error" if is_legacy => Self {
                permitted: ALL_VERDICTS.into(),
                required: vec![CRASHES.into()],
            },
            "accepted" => Self {
                permitted: vec![Ac],
                required: Vec::new(),
            },
            "wrong_answer" => Self::failing_with(&[Wa]),
            "time_limit_exceeded" => Self::failing_with(&[Tle]),
            "run_time_error" => Self::failing_with(&CRASHES),
            "brute_force" => Self::failing_with(&[Tle, Re, Mle, Ole]),
            "rejected" | "partially_accepted" => Self::failing_with(&FAILURES),
            _ => Self::none(),
        }
    }

    /// Forgets what `rule` is about to set.
    fn reset_for(&mut self, rule: &Node) {
        if value(rule, "permitted").is_some() {
            self.permitted = ALL_VERDICTS.into();
        }
        if value(rule, "required").is_some() {
            self.required.clear();
        }
    }

    fn add(&mut self, rule: &Node) -> Result<(), Diagnostic> {
        if let Some(node) = value(rule, "permitted") {
            let mut permitted = verdicts(node)?;
            permitted.retain(|verdict| self.permitted.contains(verdict));
            self.permitted = permitted;
        }
        if let Some(node) = value(rule, "required") {
            self.required.push(verdicts(node)?);
        }
        Ok(())
    }

    /// The verdicts that the first failing test may have, with AC if no test has to fail.
    fn possible_verdicts(&self) -> Vec<Verdict> {
        let mut verdicts = self.permitted.clone();
        if self.required.iter().any(|required| !required.contains(&Ac)) {
            verdicts.retain(|verdict| *verdict != Ac);
        }
        verdicts
    }
}

fn verdicts(node: &Node) -> Result<Vec<Verdict>, Diagnostic> {
    let mut verdicts = Vec::new();
    for word in words(node)? {
        match word.to_uppercase().as_str() {
            "AC" => verdicts.push(Ac),
            "WA" => verdicts.push(Wa),
            "TLE" => verdicts.push(Tle),
            "RTE" => verdicts.extend(CRASHES),
            _ => {
                return Err(node
                    .error(format!("`{word}` is not a verdict"))
                    .help("use AC, WA, TLE or RTE"));
            }
        }
    }
    Ok(verdicts)
}

/// Whether the glob `pattern` matches `path` or a folder above it.
fn matches(pattern: &Node, path: &str) -> Result<bool, Diagnostic> {
    let glob = globset::GlobBuilder::new(pattern.text()?.trim_end_matches('/'))
        .literal_separator(true)
        .build()
        .map_err(|error| pattern.error(error.to_string()))?;
    let matcher = glob.compile_matcher();
    let mut ancestors = Path::new(path).ancestors();
    Ok(ancestors.any(|part| !part.as_os_str().is_empty() && matcher.is_match(part)))
}

pub(super) fn read(
    metadata: &Metadata,
    problem: &mut Problem,
) -> Result<Vec<TimedSubmission>, Diagnostic> {
    let mut timed = Vec::new();
    let dir = problem.dir.join("submissions");
    let rules_file = dir.join("submissions.yaml");
    let mut rules = Vec::new();
    if !metadata.is_legacy && rules_file.is_file() {
        rules = Node::read(&rules_file)?
            .entries()
            .unwrap_or_default()
            .to_vec();
    }
    for verdict_dir in folder::list(&dir)? {
        let verdict_folder = folder::name(&verdict_dir);
        for path in folder::list(&verdict_dir)? {
            let name = format!("{verdict_folder}/{}", folder::name(&path));
            let mut submission = SubmissionRules {
                name: &name,
                groups: &problem.groups,
                overall: Requirements::of_folder(&verdict_folder, metadata.is_legacy),
                timed_groups: vec![false; problem.groups.len()],
                by_group: vec![None; problem.groups.len()],
            };
            submission.apply_all(&verdict_folder, &rules, &mut problem.warnings)?;
            let expected = submission.expectation()?;
            if folder::has_extension(&path, &["h", "hpp", "md"]) {
                continue;
            }
            // In the legacy format, only accepted submissions are timed.
            let may_be_timed = !metadata.is_legacy || verdict_folder == "accepted";
            if may_be_timed && submission.timed_groups.contains(&true) {
                timed.push(TimedSubmission {
                    path: path.clone(),
                    groups: submission.timed_groups,
                });
            }
            match expected {
                Some(expected) => problem.solutions.push(Solution { path, expected }),
                None => problem.warnings.push(format!(
                    "submissions/{name} is left out: nothing says what verdict it should get"
                )),
            }
        }
    }
    Ok(timed)
}

/// All that is required of one submission.
struct SubmissionRules<'a> {
    /// The path from `submissions/`.
    name: &'a str,
    groups: &'a [Group],
    overall: Requirements,
    by_group: Vec<Option<Requirements>>,
    timed_groups: Vec<bool>,
}

impl SubmissionRules<'_> {
    fn apply_all(
        &mut self,
        verdict_folder: &str,
        rules: &[(Node, Node)],
        warnings: &mut Vec<String>,
    ) -> Result<(), Diagnostic> {
        let mut matching = Vec::new();
        let mut folder_rule = None;
        for (pattern, rule) in rules {
            if !matches(pattern, self.name)? {
                continue;
            }
            // A rule for the folder itself replaces the folder's defaults, so it goes first.
            if pattern.text()? == verdict_folder {
                self.overall.reset_for(rule);
                matching.insert(0, rule);
                folder_rule = Some(rule);
            } else {
                matching.push(rule);
            }
        }
        let has_own_choice = folder_rule.is_some_and(|rule| timing_choice(rule).is_some());
        let is_timed_by_folder = !self.overall.permitted.contains(&Tle) && !has_own_choice;
        let mut is_timed = is_timed_by_folder;
        for &rule in &matching {
            self.overall.add(rule)?;
            is_timed |= bounds_time_limit(rule)?;
            self.apply_entries(rule, warnings)?;
        }
        if is_timed {
            self.timed_groups.fill(true);
        }
        let opts_out = matching
            .iter()
            .any(|rule| timing_choice(rule).is_some_and(is_false));
        if is_timed_by_folder && opts_out {
            warnings.push(format!(
                "submissions.yaml: {} still counts for the time limit, because every rule that \
                 forbids it TLE needs `use_for_time_limit: false`, even that of `{verdict_folder}`",
                self.name
            ));
        }
        Ok(())
    }

    fn apply_entries(&mut self, rule: &Node, warnings: &mut Vec<String>) -> Result<(), Diagnostic> {
        for (key, inner) in rule.entries().unwrap_or_default() {
            if !self.apply_entry(key, inner)? {
                let word = key.text()?;
                let name = self.name;
                warnings.push(format!(
                    "submissions.yaml: `{word}` is not applied in full to {name}"
                ));
            }
        }
        Ok(())
    }

    /// Applies `rule` to the groups that `key` matches. Returns whether all of it is checked.
    fn apply_entry(&mut self, key: &Node, rule: &Node) -> Result<bool, Diagnostic> {
        let word = key.text()?;
        if SUPPORTED_KEYS.contains(&word) {
            return Ok(true);
        }
        if UNSUPPORTED_KEYS.contains(&word) {
            return Ok(false);
        }
        for (group, is_timed) in self.groups.iter().zip(&mut self.timed_groups) {
            *is_timed |= matches(key, &data_path(group))? && bounds_time_limit(rule)?;
        }
        // A verdict that `secret` requires may happen in any one of its groups.
        let spans_groups = word == "secret" && rule.get("required").is_some();
        let mut is_applied = false;
        for (group, requirements) in self.groups.iter().zip(&mut self.by_group) {
            if spans_groups && group.name != word {
                continue;
            }
            if matches(key, &data_path(group))? {
                requirements
                    .get_or_insert_with(Requirements::none)
                    .add(rule)?;
                is_applied = true;
            }
        }
        Ok(is_applied && UNSUPPORTED_KEYS.iter().all(|key| rule.get(key).is_none()))
    }

    /// `None` if nothing at all is required.
    fn expectation(&self) -> Result<Option<Expectation>, Diagnostic> {
        let mut by_group = Vec::new();
        for (group, requirements) in self.groups.iter().zip(&self.by_group) {
            if let Some(requirements) = requirements {
                let mut verdicts = requirements.possible_verdicts();
                verdicts.retain(|verdict| self.overall.permitted.contains(verdict));
                by_group.push((group.name.clone(), verdicts));
            }
        }
        let overall = self.overall.possible_verdicts();
        if overall.is_empty() || by_group.iter().any(|(_, verdicts)| verdicts.is_empty()) {
            let name = self.name;
            let message = format!("submissions.yaml allows no verdict for {name}");
            return Err(Diagnostic::new(message));
        }
        // The verdicts by group say more, unless they leave out that some test must fail.
        let a_group_must_fail = by_group.iter().any(|(_, verdicts)| !verdicts.contains(&Ac));
        let may_pass_or_fail = overall.contains(&Ac) && overall.len() > 1;
        if !by_group.is_empty() && (a_group_must_fail || may_pass_or_fail) {
            return Ok(Some(Expectation::PerGroup(by_group)));
        }
        if overall == ALL_VERDICTS {
            return Ok(None);
        }
        Ok(Some(Expectation::Overall(overall)))
    }
}

fn is_false(node: &Node) -> bool {
    matches!(node.flag(), Ok(false))
}

/// The rule's `use_for_time_limit`, unless it leaves the choice to `permitted`.
fn timing_choice(rule: &Node) -> Option<&Node> {
    value(rule, "use_for_time_limit").filter(|node| !matches!(node.flag(), Ok(true)))
}

/// Whether the time limit must leave room for the runs that `rule` applies to.
fn bounds_time_limit(rule: &Node) -> Result<bool, Diagnostic> {
    let Some(choice) = timing_choice(rule) else {
        let permitted = value(rule, "permitted").map(verdicts).transpose()?;
        return Ok(permitted.is_some_and(|permitted| !permitted.contains(&Tle)));
    };
    match choice.text()? {
        "lower" => Ok(true),
        "upper" => Ok(false),
        _ if is_false(choice) => Ok(false),
        other => Err(choice
            .error(format!("`{other}` is not known here"))
            .help("use true, false, lower or upper")),
    }
}

/// The group's folder, from `data/`.
fn data_path(group: &Group) -> String {
    if group.is_samples() || group.name == SECRET {
        group.name.clone()
    } else {
        format!("secret/{}", group.name)
    }
}
