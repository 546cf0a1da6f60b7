//! The setter's solutions and the verdicts declared for them.

use std::fmt;
use std::path::{Path, PathBuf};

use super::{Group, load_task};
use crate::base::diagnostic::Diagnostic;
use crate::base::verdict::Verdict;
use crate::yaml::{Node, Shape};

#[derive(Debug, Clone)]
pub(crate) struct Solution {
    pub path: PathBuf,
    pub expected: Expectation,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Expectation {
    /// The submission's verdict is one of these.
    Overall(Vec<Verdict>),
    /// Each named group's verdict is one of those given for it.
    PerGroup(Vec<(String, Vec<Verdict>)>),
}

impl Expectation {
    pub fn is_accepted(&self) -> bool {
        *self == Self::Overall(vec![Verdict::Ac])
    }

    /// The verdicts that are declared for `group`, if any are.
    pub fn of_group(&self, group: &str) -> Option<&[Verdict]> {
        match self {
            Self::Overall(verdicts) => self.is_accepted().then_some(verdicts),
            Self::PerGroup(groups) => groups
                .iter()
                .find(|(name, _)| name == group)
                .map(|(_, verdicts)| &verdicts[..]),
        }
    }

    /// Whether a submission's `verdict`, with the verdict that `of_group` gives each group, is as declared.
    pub fn is_met(&self, verdict: Verdict, of_group: impl Fn(&str) -> Verdict) -> bool {
        match self {
            Self::Overall(verdicts) => verdicts.contains(&verdict),
            Self::PerGroup(groups) => groups
                .iter()
                .all(|(name, verdicts)| verdicts.contains(&of_group(name))),
        }
    }
}

impl fmt::Display for Expectation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let choice = |verdicts: &[Verdict]| {
            verdicts
                .iter()
                .map(|verdict| verdict.code())
                .collect::<Vec<_>>()
                .join(" or ")
        };
        match self {
            Self::Overall(verdicts) => f.write_str(&choice(verdicts)),
            Self::PerGroup(groups) => {
                let each: Vec<_> = groups
                    .iter()
                    .map(|(name, verdicts)| format!("{name}: {}", choice(verdicts)))
                    .collect();
                f.write_str(&each.join(", "))
            }
        }
    }
}

pub(super) fn solutions(
    node: &Node,
    dir: &Path,
    groups: &[Group],
) -> Result<Vec<Solution>, Diagnostic> {
    let names: Vec<&str> = groups.iter().map(|group| group.name.as_str()).collect();
    let solution = |(file, declared): &(Node, Node)| {
        let expected = match declared.shape() {
            Shape::Map(entries) if !entries.is_empty() => {
                declared.fields(&names)?;
                let of_group = |(group, choice): &(Node, Node)| {
                    Ok((group.text()?.to_owned(), verdicts(choice)?))
                };
                Expectation::PerGroup(
                    entries
                        .iter()
                        .map(of_group)
                        .collect::<Result<_, Diagnostic>>()?,
                )
            }
            _ => Expectation::Overall(verdicts(declared)?),
        };
        Ok(Solution {
            path: load_task::path(file, dir)?,
            expected,
        })
    };
    node.entries()?.iter().map(solution).collect()
}

fn verdicts(node: &Node) -> Result<Vec<Verdict>, Diagnostic> {
    if node.items().is_empty() {
        return Err(node
            .error("the verdict is missing")
            .help("write one such as AC, or a choice such as [WA, TLE]"));
    }
    node.items()
        .iter()
        .map(|verdict| verdict.parsed(str::parse))
        .collect()
}
