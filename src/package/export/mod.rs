//! Writes a problem as another judge's package.

mod adapter;
mod hydro;
mod kattis;
mod luogu;
mod plain;
mod sets;

use std::path::Path;

use super::{folder, judges, statement};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::progress::Event;
use crate::base::units::counted;
use crate::checker::Protocol;
use crate::context::Context;
use crate::fs::tree::FileTree;
use crate::problem::{CheckerProgram, Compare, Problem, Scoring};
use crate::program::Source;
use crate::testdata::Test;
use adapter::Role;
use sets::Set;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Target {
    Kattis,
    KattisLegacy,
    Hydro,
    Luogu,
    Plain,
}

impl Target {
    pub fn name(self) -> &'static str {
        match self {
            Self::Kattis => "kattis",
            Self::KattisLegacy => "kattis-legacy",
            Self::Hydro => "hydro",
            Self::Luogu => "luogu",
            Self::Plain => "plain",
        }
    }
}

pub(crate) struct Request<'a> {
    pub target: Target,
    /// Drops the points: a submission is right or wrong.
    pub pass_fail: bool,
    /// A zip if it ends in `.zip` or `.kpp`, and otherwise a new folder.
    pub out: &'a Path,
}

impl Request<'_> {
    fn is_zip(&self) -> bool {
        folder::has_ending(self.out, &["zip", "kpp"])
    }

    /// Refuses to write over a folder, before any work is done.
    pub fn check(&self) -> Result<(), Diagnostic> {
        let is_empty =
            std::fs::read_dir(self.out).is_ok_and(|mut entries| entries.next().is_none());
        if self.out.exists()
            && if self.is_zip() {
                self.out.is_dir()
            } else {
                !is_empty
            }
        {
            let taken = Diagnostic::new(format!("{} is already there", self.out.display()));
            return Err(taken.help("remove it, or name a new folder or a file ending in .zip"));
        }
        Ok(())
    }
}

/// Returns the warnings, which it has also shown.
pub(crate) fn export(
    context: &Context,
    problem: &Problem,
    tests: &[Test],
    request: &Request<'_>,
) -> Result<Vec<String>, Failure> {
    let Request {
        target,
        pass_fail,
        out,
    } = *request;
    let mut export = Export {
        context,
        problem,
        tests,
        target,
        pass_fail,
        bundle: FileTree::default(),
        warnings: Vec::new(),
    };
    match target {
        Target::Kattis | Target::KattisLegacy => kattis::write(&mut export)?,
        Target::Hydro => hydro::write(&mut export)?,
        Target::Luogu => luogu::write(&mut export)?,
        Target::Plain => plain::write(&mut export)?,
    }
    if request.is_zip() {
        export.bundle.write_zip(out)?
    } else {
        export.bundle.write_folder(out)?
    }
    export
        .warnings
        .iter()
        .for_each(|warning| context.progress.send(Event::Warning(warning)));
    Ok(export.warnings)
}

struct Export<'a> {
    context: &'a Context,
    problem: &'a Problem,
    tests: &'a [Test],
    target: Target,
    pass_fail: bool,
    bundle: FileTree,
    warnings: Vec<String>,
}

impl<'a> Export<'a> {
    fn warn(&mut self, warning: impl Into<String>) {
        let warning = warning.into();
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// `what` completes "... cannot carry".
    fn refusal(&self, what: &str) -> Diagnostic {
        Diagnostic::new(format!(
            "{}: the {} format cannot carry {what}",
            self.problem.name,
            self.target.name()
        ))
    }

    fn refuse_if(&self, applies: bool, what: &str, cure: &str) -> Result<(), Diagnostic> {
        if applies {
            Err(self.refusal(what).help(cure))
        } else {
            Ok(())
        }
    }

    fn refuse_named_files(&self) -> Result<(), Diagnostic> {
        let files = self.problem.task.named_files();
        let are_named = !files.stdio && (files.input.is_some() || files.output.is_some());
        self.refuse_if(
            are_named,
            "these named input and output files",
            "add --stdio to have submissions use stdin and stdout",
        )
    }

    /// Adds the test as `stem.in` and `stem.ENDING`, with the bytes that a submission would meet.
    fn add_test(&mut self, stem: &str, ending: &str, test: &Test) {
        let normalise = test.as_saved && !self.problem.compare_of(test.group).keeps_bytes();
        crate::package::bundle::copy(
            &mut self.bundle,
            format!("{stem}.in"),
            &test.input,
            normalise,
        );
        match &test.answer {
            Some(answer) => crate::package::bundle::copy(
                &mut self.bundle,
                format!("{stem}.{ending}"),
                answer,
                normalise,
            ),
            None => self.bundle.add(format!("{stem}.{ending}"), ""),
        }
    }

    /// The way in which every test is judged, for formats that have only one.
    fn one_compare(&self) -> Result<&'a Compare, Diagnostic> {
        let compare = self.problem.compare_of(0);
        let differ =
            (1..self.problem.groups.len()).any(|group| self.problem.compare_of(group) != compare);
        self.refuse_if(
            differ,
            "groups that compare output differently",
            "give them one `compare`",
        )?;
        Ok(compare)
    }

    /// The interactor, unless a checker must run after it.
    fn lone_interactor(&self) -> Result<Option<&'a CheckerProgram>, Diagnostic> {
        let has_both =
            self.problem.task.is_interactive() && self.problem.checker_programs().len() > 1;
        let cure = "if the interactor alone decides the verdict, import the problem and remove its `compare`";
        self.refuse_if(has_both, "a checker that runs after the interactor", cure)?;
        Ok(self.problem.task.interactor())
    }

    /// The files of `judge`, speaking `protocol`.
    fn speaking(
        &mut self,
        judge: &CheckerProgram,
        role: Role,
        protocol: Protocol,
    ) -> Result<Source, Diagnostic> {
        let source = self.context.setter_source(&judge.program)?;
        if judge.protocol == protocol {
            return Ok(source);
        }
        let name = self.problem.relative(&judge.program);
        let what = format!("{name}, which follows the {} protocol", judge.protocol);
        let cure = format!(
            "rewrite it for the {protocol} protocol; only C++ that gives no partial scores is adapted"
        );
        // Toward Kattis a part counts as WA, which is all that it is in a group that is won whole.
        let is_whole = self.pass_fail
            || self
                .problem
                .groups
                .iter()
                .all(|group| group.points.is_zero() || group.scoring == Scoring::All);
        let loses_parts =
            judges::may_give_parts(self.problem) && !(protocol == Protocol::Kattis && is_whole);
        self.refuse_if(
            judge.protocol == Protocol::Lemon || loses_parts,
            &what,
            &cure,
        )?;
        let adapted =
            adapter::adapt(source, role, protocol).ok_or_else(|| self.refusal(&what).help(cure))?;
        self.warn(format!(
            "{name} was adapted to the {protocol} protocol, which needs GCC or Clang on Linux with glibc"
        ));
        Ok(adapted)
    }

    /// Says what a format of bare test data has no place for.
    fn warn_of_the_rest(&mut self) -> Result<(), Diagnostic> {
        let problem = self.problem;
        let has_validators = problem
            .groups
            .iter()
            .any(|group| !group.validators.is_empty());
        let parts = [
            (!statement::markdown(problem)?.is_empty()).then(|| "the statement".to_owned()),
            (!problem.solutions.is_empty()).then(|| counted(problem.solutions.len(), "solution")),
            (problem.format.is_some() || !problem.validators.is_empty() || has_validators)
                .then(|| "the input's validation".to_owned()),
            Some("the output limit".to_owned()),
        ];
        let parts: Vec<String> = parts.into_iter().flatten().collect();
        self.warn(format!(
            "left out, since the {} format has no place for it: {}",
            self.target.name(),
            parts.join(", ")
        ));
        Ok(())
    }

    /// For formats whose nearest thing to `all` is the lowest score.
    fn warn_of_min_for_all(&mut self, sets: &[Set<'_>]) {
        if judges::may_give_parts(self.problem)
            && sets.iter().any(|set| set.scoring == Scoring::All)
        {
            self.warn("a group scored `all` becomes `min`, so partial scores from the checker will count in it");
        }
    }
}
