//! Writes a problem as another judge's package.

mod adapter;
mod domjudge;
mod exporter;
mod groups;
mod hydro;
mod kattis;
mod kit;
mod latex;
mod luogu;
mod page;
mod plain;
mod polygon;
mod programs;
mod round;
mod samples;
mod scores;
mod solutions;
mod standard;
mod statements;
mod target;
mod validators;

use std::path::Path;

pub(crate) use round::export_round;
pub(crate) use target::Target;

use super::folder;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::progress::Event;
use crate::context::Context;
use crate::fs::tree::FileTree;
use crate::problem::Problem;
use crate::testdata::{Snapshot, Test};
use exporter::Exporter;

#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub target: Target,
    /// The points are left out, so that a submission is only right or wrong.
    pub pass_fail: bool,
    /// A zip if it ends in `.zip` or `.kpp`, and otherwise a new folder.
    pub out: &'a Path,
}

impl Request<'_> {
    fn is_zip(&self) -> bool {
        folder::has_extension(self.out, &["zip", "kpp"])
    }

    fn write(&self, tree: &FileTree) -> Result<(), Diagnostic> {
        if self.is_zip() {
            tree.write_zip(self.out)
        } else {
            tree.write_folder(self.out)
        }
    }

    /// Refuses to write over a folder, before any work is done.
    pub fn check(&self) -> Result<(), Diagnostic> {
        let can_be_replaced = if self.is_zip() {
            !self.out.is_dir()
        } else {
            std::fs::read_dir(self.out).is_ok_and(|mut entries| entries.next().is_none())
        };
        if self.out.exists() && !can_be_replaced {
            let taken = Diagnostic::new(format!("{} is already there", self.out.display()));
            return Err(taken.help("remove it, or name a new folder or a file ending in .zip"));
        }
        if self.target == Target::Domjudge && self.is_zip() {
            domjudge::check_file_name(self.out)?;
        }
        Ok(())
    }
}

/// Shows the warnings, and returns them too.
pub(crate) fn export(
    context: &Context,
    problem: &Problem,
    tests: &[Test],
    request: &Request<'_>,
) -> Result<Vec<String>, Failure> {
    let (tree, warnings) = gather(context, problem, tests, request)?;
    request.write(&tree)?;
    for warning in &warnings {
        context.progress.send(Event::Warning(warning));
    }
    Ok(warnings)
}

/// Returns the package's files and the warnings.
fn gather(
    context: &Context,
    problem: &Problem,
    tests: &[Test],
    request: &Request<'_>,
) -> Result<(FileTree, Vec<String>), Failure> {
    let snapshot = Snapshot::take(tests)?;
    let mut export = Exporter {
        context,
        problem,
        tests,
        target: request.target,
        pass_fail: request.pass_fail,
        tree: FileTree::default(),
        warnings: Vec::new(),
    };
    if request.target != Target::Kit {
        scores::refuse_special(&export)?;
        export.refuse_included_files()?;
    }
    match request.target {
        Target::Kattis | Target::KattisLegacy => kattis::write(&mut export)?,
        Target::Domjudge => {
            domjudge::prepare(&mut export)?;
            kattis::write(&mut export)?;
        }
        Target::Polygon => polygon::write(&mut export)?,
        Target::Hydro => hydro::write(&mut export)?,
        Target::Luogu => luogu::write(&mut export, request.is_zip())?,
        Target::Plain => plain::write(&mut export)?,
        Target::Kit => kit::write(&mut export)?,
    }
    // From here on, the tree itself notices a change of the files that it copies.
    snapshot.check()?;
    if !problem.rules.is_none() && request.target != Target::Kit {
        export.warn("the exam rules are left out; set the languages and flags on the other judge");
    }
    Ok((export.tree, export.warnings))
}
