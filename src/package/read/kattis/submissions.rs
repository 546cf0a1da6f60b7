//! The example submissions, and the verdicts that their folders and `submissions.yaml` demand.

use std::path::Path;

use super::{Metadata, folder, value, words};
use crate::base::diagnostic::Diagnostic;
use crate::base::verdict::Verdict::{self, Ac, Mle, Ole, Re, Tle, Wa};
use crate::problem::{Expectation, Problem, SAMPLES, Solution};
use crate::yaml::Node;

const ANY: [Verdict; 6] = [Ac, Wa, Tle, Mle, Ole, Re];
const FAILURES: [Verdict; 5] = [Wa, Tle, Mle, Ole, Re];
/// The format has no class for too much memory or output.
const CRASHES: [Verdict; 3] = [Re, Mle, Ole];
const UNCHECKED: [&str; 4] = ["score", "message", "language", "entrypoint"];
const SETTLED: [&str; 5] = [
    "permitted",
    "required",
    "authors",
    "model_solution",
    "use_for_time_limit",
];

/// Every test must get a permitted verdict, and one test a verdict of each required set.
#[derive(Clone)]
struct Demand {
    permitted: Vec<Verdict>,
    required: Vec<Vec<Verdict>>,
}

impl Demand {
    fn none() -> Self {
        Self {
            permitted: ANY.into(),
            required: Vec::new(),
        }
    }

    fn of_folder(name: &str) -> Option<Self> {
        let failing = |verdicts: &[Verdict]| Self {
            permitted: [&[Ac], verdicts].concat(),
            required: vec![verdicts.into()],
        };
        Some(match name {
            "accepted" => Self {
                permitted: vec![Ac],
                ..Self::none()
            },
            "wrong_answer" => failing(&[Wa]),
            "time_limit_exceeded" => failing(&[Tle]),
            "run_time_error" => failing(&CRASHES),
            "brute_force" => failing(&[Tle, Re, Mle, Ole]),
            "rejected" | "partially_accepted" => failing(&FAILURES),
            _ => return None,
        })
    }

    fn add(&mut self, rule: &Node, replaces: bool) -> Result<(), Diagnostic> {
        if let Some(permitted) = value(rule, "permitted").map(verdicts).transpose()? {
            let before = if replaces {
                ANY.into()
            } else {
                self.permitted.clone()
            };
            self.permitted = permitted
                .into_iter()
                .filter(|verdict| before.contains(verdict))
                .collect();
        }
        if let Some(required) = value(rule, "required").map(verdicts).transpose()? {
            self.required.retain(|_| !replaces);
            self.required.push(required);
        }
        Ok(())
    }

    /// What the first failure, or AC, can be.
    fn outcomes(&self) -> Vec<Verdict> {
        let must_fail = self.required.iter().any(|required| !required.contains(&Ac));
        self.permitted
            .iter()
            .copied()
            .filter(|verdict| *verdict != Ac || !must_fail)
            .collect()
    }
}

fn verdicts(node: &Node) -> Result<Vec<Verdict>, Diagnostic> {
    let mut verdicts = Vec::new();
    for word in words(node)? {
        verdicts.extend(match &*word.to_uppercase() {
            "AC" => &[Ac][..],
            "WA" => &[Wa],
            "TLE" => &[Tle],
            "RTE" => &CRASHES,
            _ => {
                return Err(node
                    .error(format!("`{word}` is not a verdict"))
                    .help("use AC, WA, TLE or RTE"));
            }
        });
    }
    Ok(verdicts)
}

/// Whether the glob `key` matches `path` or a folder above it.
fn matches(key: &Node, path: &str) -> Result<bool, Diagnostic> {
    let glob = globset::GlobBuilder::new(key.text()?.trim_end_matches('/'))
        .literal_separator(true)
        .build();
    let glob = glob
        .map_err(|error| key.error(error.to_string()))?
        .compile_matcher();
    Ok(Path::new(path)
        .ancestors()
        .any(|part| !part.as_os_str().is_empty() && glob.is_match(part)))
}

pub(super) fn read(metadata: &Metadata, problem: &mut Problem) -> Result<(), Diagnostic> {
    let dir = problem.dir.join("submissions");
    let file = dir.join("submissions.yaml");
    let rules = (!metadata.is_legacy && file.is_file())
        .then(|| Node::read(&file))
        .transpose()?;
    let rules = rules
        .as_ref()
        .and_then(|rules| rules.entries().ok())
        .unwrap_or_default();
    for class in folder::list(&dir)? {
        for path in folder::list(&class)? {
            let name = format!("{}/{}", folder::name(&class), folder::name(&path));
            match expectation(&name, rules, problem)? {
                _ if folder::has_ending(&path, &["h", "hpp", "md"]) => {}
                Some(expected) => problem.solutions.push(Solution { path, expected }),
                None => problem.warnings.push(format!(
                    "submissions/{name} is left out: nothing says what verdict it should get"
                )),
            }
        }
    }
    Ok(())
}

fn expectation(
    name: &str,
    rules: &[(Node, Node)],
    problem: &mut Problem,
) -> Result<Option<Expectation>, Diagnostic> {
    let class = name.split('/').next().unwrap_or_default();
    let mut overall = Demand::of_folder(class).unwrap_or_else(Demand::none);
    let mut by_group: Vec<Option<Demand>> = vec![None; problem.groups.len()];
    let mut applying = Vec::new();
    for (pattern, rule) in rules {
        if matches(pattern, name)? {
            applying.push((pattern.text()? == class, rule));
        }
    }
    applying.sort_by_key(|(replaces, _)| !replaces);
    for (replaces, rule) in applying {
        overall.add(rule, replaces)?;
        for (key, inner) in rule.entries().unwrap_or_default() {
            let word = key.text()?;
            let mut is_checked = SETTLED.contains(&word);
            for (group, demand) in problem.groups.iter().zip(&mut by_group) {
                let path = if group.name == SAMPLES {
                    SAMPLES.to_owned()
                } else {
                    format!("secret/{}", group.name)
                };
                // What is required of `secret` may happen in any one of its groups.
                let is_whole =
                    word != "secret" || group.name == word || inner.get("required").is_none();
                if !SETTLED.contains(&word)
                    && !UNCHECKED.contains(&word)
                    && is_whole
                    && matches(key, &path)?
                {
                    demand.get_or_insert_with(Demand::none).add(inner, false)?;
                    is_checked = UNCHECKED.iter().all(|key| inner.get(key).is_none());
                }
            }
            if !is_checked {
                problem.warnings.push(format!(
                    "submissions.yaml: `{word}` is not applied in full to {name}"
                ));
            }
        }
    }
    let groups = problem
        .groups
        .iter()
        .zip(by_group)
        .filter_map(|(group, demand)| {
            let mut outcomes = demand?.outcomes();
            outcomes.retain(|verdict| overall.permitted.contains(verdict));
            Some((group.name.clone(), outcomes))
        });
    let groups: Vec<(String, Vec<Verdict>)> = groups.collect();
    let outcomes = overall.outcomes();
    if outcomes.is_empty() || groups.iter().any(|(_, outcomes)| outcomes.is_empty()) {
        return Err(Diagnostic::new(format!(
            "submissions.yaml leaves {name} no verdict that it may get"
        )));
    }
    // The verdicts by group say more, unless they leave out that the submission must fail somewhere.
    let says_more = groups.iter().any(|(_, own)| !own.contains(&Ac))
        || outcomes.contains(&Ac) && outcomes.len() > 1;
    Ok(match () {
        () if !groups.is_empty() && says_more => Some(Expectation::PerGroup(groups)),
        () if outcomes == ANY => None,
        () => Some(Expectation::Overall(outcomes)),
    })
}
