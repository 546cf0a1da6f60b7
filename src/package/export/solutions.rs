//! The solutions that go into a package, and the verdicts that they may get.

use super::exporter::Exporter;
use crate::base::verdict::Verdict::{self, Ac, Re, Tle, Wa};
use crate::package::folder;
use crate::problem::{Expectation, Problem, Solution};
use crate::program::Source;

/// With the reference solution. There are none if they would not work in the package.
pub(super) fn all(export: &mut Exporter<'_>) -> Vec<Solution> {
    let task = &export.problem.task;
    let named = task.named_files();
    if named.stdio && (named.input.is_some() || named.output.is_some()) {
        export.warn("the solutions are left out, since they use the named files");
        return Vec::new();
    }
    export.problem.solutions_and_reference()
}

/// The verdicts that the whole submission may get.
pub(super) fn overall_verdicts(problem: &Problem, expected: &Expectation) -> Vec<Verdict> {
    let by_group = match expected {
        Expectation::Overall(verdicts) => return verdicts.clone(),
        Expectation::PerGroup(by_group) => by_group,
        Expectation::Score { low, .. } if *low >= problem.max_score() => return vec![Ac],
        Expectation::Score { high, .. } if *high >= problem.max_score() => {
            return vec![Ac, Wa, Tle, Re];
        }
        Expectation::Score { .. } => return vec![Wa, Tle, Re],
    };
    let mut overall = Vec::new();
    for (_, verdicts) in by_group {
        overall.extend_from_slice(verdicts);
    }
    if by_group.iter().any(|(_, verdicts)| !verdicts.contains(&Ac)) {
        overall.retain(|verdict| *verdict != Ac);
    }
    // A group of which nothing is declared may fail in any way.
    let any_undeclared = problem
        .groups
        .iter()
        .any(|group| !group.is_samples() && expected.of_group(&group.name).is_none());
    if any_undeclared {
        overall.extend([Wa, Tle, Re]);
    }
    overall
}

/// The judge adds the compiled-in files to every submission, so a solution needs no copies.
pub(super) fn remove_extras(problem: &Problem, source: &mut Source) {
    for path in &problem.extra {
        let name = folder::name(path);
        if name != source.main {
            source.files.remove(&name);
        }
    }
}
