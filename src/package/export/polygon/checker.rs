//! The checker, which every Polygon problem has, and the interactor.

use super::files::{self, Files, file_element};
use super::xml::Element;
use crate::base::diagnostic::Diagnostic;
use crate::checker::{Comparison, Protocol};
use crate::package::export::adapter::{Convention, Role};
use crate::package::export::exporter::{Exporter, USE_KATTIS};
use crate::package::export::programs::{self, Call};
use crate::package::export::scores;
use crate::package::standalone;
use crate::problem::{CheckerProgram, Compare, Dependency, Scores};
use crate::program::Source;

const PROGRAM_HELP: &str = "make it one file in a language that Polygon has, \
                            with any headers beside it and named apart from other headers";

/// A `complete-group` earns its lowest share, and a dependency caps a group at the lowest share of
/// the groups that it needs.
pub(super) fn keeps_partial_scores(export: &mut Exporter<'_>) -> Result<bool, Diagnostic> {
    let problem = export.problem;
    let any_must_pass = problem
        .groups
        .iter()
        .any(|group| !group.needs.is_empty() && group.rules.dependency != Dependency::Scale);
    let interactor = problem.task.interactor();
    let obstacle = if interactor.is_some_and(|program| program.scores != Scores::None) {
        Some("from an interactor")
    } else if scores::any_group_is_won_whole(export) {
        Some("together with a group scored `all`")
    } else if any_must_pass {
        Some("together with a group that must pass")
    } else {
        None
    };
    let help = "let only the checker give them, score every group `sum` or `min`, \
                and add `dependency: scale` to each group with `needs`";
    scores::keeps_partial_scores(export, obstacle, help)
}

/// Returns the `<checker>`, and the `<interactor>` if there is one.
pub(super) fn add(
    export: &mut Exporter<'_>,
    files: &mut Files,
    keeps_scores: bool,
) -> Result<Vec<Element>, Diagnostic> {
    let interactor = export.problem.task.interactor();
    let (path, file_type) = match export.single_compare()? {
        Compare::Program(_) if interactor.is_some_and(|own| own.protocol != Protocol::Testlib) => {
            return Err(export.refusal("a checker after a Kattis interactor", USE_KATTIS));
        }
        Compare::Program(checker) => {
            add_program(export, files, checker, Role::Checker, keeps_scores)?
        }
        Compare::Builtin(_) if interactor.is_some() => {
            add_own_checker(export, files, standalone::ACCEPTING_CHECKER.to_owned())?
        }
        Compare::Builtin(comparison) => {
            warn_of_line_ends(export, comparison);
            add_own_checker(export, files, standalone::polygon_checker(comparison))?
        }
    };
    // Judges that do not read the sources' paths look for this copy.
    let copy = files::file_name("check", &path);
    let code = export.tree.added_bytes(&path).unwrap_or_default().to_vec();
    export.tree.add(&copy, code);
    let checker = Element::new("checker")
        .attribute("type", "testlib")
        .child(file_element("source", &path, file_type))
        .child(file_element("copy", &copy, file_type));
    let mut elements = vec![checker];
    if let Some(interactor) = interactor {
        let (path, file_type) = add_program(export, files, interactor, Role::Interactor, false)?;
        elements.push(Element::new("interactor").child(file_element("source", &path, file_type)));
    }
    Ok(elements)
}

fn add_program(
    export: &mut Exporter<'_>,
    files: &mut Files,
    program: &CheckerProgram,
    role: Role,
    keeps_scores: bool,
) -> Result<(String, &'static str), Diagnostic> {
    let call = Call {
        role,
        caller: Convention::Either,
        keeps_scores,
        always_wraps: false,
    };
    let source = programs::checker(export, &[program], call)?.source;
    let stem = if role == Role::Checker {
        "check"
    } else {
        "interactor"
    };
    let added = files.add_program(export, stem, source);
    added.ok_or_else(|| export.refusal(&export.problem.relative(&program.program), PROGRAM_HELP))
}

fn add_own_checker(
    export: &mut Exporter<'_>,
    files: &mut Files,
    code: String,
) -> Result<(String, &'static str), Diagnostic> {
    let source = Source::from_bytes("check.cpp", code.into_bytes());
    let added = files.add_program(export, "check", source);
    added.ok_or_else(|| export.refusal("this comparison", USE_KATTIS))
}

fn warn_of_line_ends(export: &mut Exporter<'_>, comparison: &Comparison) {
    let keeps_spacing = standalone::token_flags(comparison).space_change_sensitive;
    if *comparison == Comparison::Exact || keeps_spacing {
        export.warn(
            "on a judge that runs Windows, as Codeforces does, line ends will differ from the \
             answers: add --compare lines",
        );
    }
}
