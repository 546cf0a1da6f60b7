//! The setter's checker or interactor, wrapped where the other judge could not call it as it is.

use std::path::Path;

use super::adapter::{self, Convention, Role, Settings};
use super::exporter::Exporter;
use super::target::Target;
use super::{groups, scores};
use crate::base::diagnostic::Diagnostic;
use crate::checker::Protocol;
use crate::problem::{CheckerProgram, Scores};
use crate::program::{Build, Source};

/// The longest `validator_flags` that DOMjudge's database holds.
const LONGEST_FLAGS: usize = 255;

/// Hydro multiplies doubles and rounds down, so a share of exactly 0.29 would earn 28 of 100
/// points.
const JUST_OVER_ONE: f64 = 1.0 + 1e-7;

/// How the other judge calls the program.
#[derive(Clone, Copy)]
pub(super) struct Call {
    pub role: Role,
    pub caller: Convention,
    pub keeps_scores: bool,
    /// Even a program that follows the caller's protocol is wrapped.
    pub always_wraps: bool,
}

pub(super) struct ExportedProgram {
    pub source: Source,
    /// What the judge must pass to it, by the group's index.
    pub args: Vec<Vec<String>>,
    pub is_wrapped: bool,
}

/// A program as the setter wrote it, before any export.
struct Original {
    source: Source,
    settings: Settings,
    /// By the group's index.
    args: Vec<Vec<String>>,
    was_wrapped: bool,
}

/// `by_group` has the same program for each group, with that group's arguments.
pub(super) fn checker(
    export: &mut Exporter<'_>,
    by_group: &[&CheckerProgram],
    call: Call,
) -> Result<ExportedProgram, Diagnostic> {
    let program = by_group[0];
    let mut original = original(export, by_group, call)?;
    if export.problem.task.passes() > 1
        && original.settings.own.protocol() != call.caller.protocol()
    {
        let protocol = call.caller.protocol();
        let what = format!(
            "passes that are asked for in the {} protocol",
            program.protocol
        );
        return Err(export.refusal(
            &what,
            &format!("rewrite the program for the {protocol} protocol"),
        ));
    }
    if !needs_adapter(export, program, &original, call) {
        if program.scores == Scores::Unstated && !call.keeps_scores {
            scores::warn_of_unstated_scores(export);
        }
        return Ok(ExportedProgram {
            source: original.source,
            args: original.args,
            is_wrapped: false,
        });
    }
    if !original.was_wrapped {
        original.settings.full_points = full_points(export, program)?;
    }
    let args = build_in_arguments(export, &mut original)?;
    let Some(source) = wrap(
        export,
        &program.program,
        &original.source,
        &original.settings,
    )?
    else {
        let name = export.problem.relative(&program.program);
        let protocol = call.caller.protocol();
        let help = format!(
            "rewrite it for the {protocol} protocol, with no arguments and no partial scores; \
             only C++ and Python in UTF-8 are adapted"
        );
        return Err(export.refusal(&format!("{name} as it is"), &help));
    };
    Ok(ExportedProgram {
        source,
        args,
        is_wrapped: true,
    })
}

/// Wraps the program at `path`, and checks that it still builds. `None` if its language has no
/// adapter.
pub(super) fn wrap(
    export: &mut Exporter<'_>,
    path: &Path,
    source: &Source,
    settings: &Settings,
) -> Result<Option<Source>, Diagnostic> {
    let Some(wrapped) = adapter::wrap(source, settings) else {
        return Ok(None);
    };
    let name = export.problem.relative(path);
    // An export needs no compiler, so only a build that fails is an error.
    if let Ok(runner) = export.context.runner()
        && let Ok(Build::Failed(message)) = runner.build(&wrapped)
    {
        let message = format!("{name} does not compile with the adapter in front:\n{message}");
        let protocol = settings.caller.protocol();
        let help = format!("mend it, or rewrite it for the {protocol} protocol");
        return Err(Diagnostic::new(message).help(help));
    }
    if adapter::is_cpp(&source.main) && settings.role != Role::Validator {
        export.warn(format!("{name} got an adapter, which needs GCC or Clang"));
    }
    Ok(Some(wrapped))
}

pub(super) fn has_testlib_h(source: &Source) -> bool {
    let mut names = source.files.keys();
    names.any(|name| Path::new(name).ends_with("testlib.h"))
}

fn original(
    export: &Exporter<'_>,
    by_group: &[&CheckerProgram],
    call: Call,
) -> Result<Original, Diagnostic> {
    let program = by_group[0];
    let mut source = export.context.setter_source(&program.program)?;
    let mut args: Vec<Vec<String>> = by_group.iter().map(|each| each.args.clone()).collect();
    let mut settings = Settings::new(call.role, convention(export, program)?, call.caller);
    settings.has_testlib_h = has_testlib_h(&source);
    // Hydro ignores the score of an output that a Kattis checker accepts.
    settings.reads_scores = program.scores != Scores::None && program.as_in.is_none();
    settings.keeps_scores = call.keeps_scores;
    if export.target == Target::Polygon {
        settings.reported_full_points = 100.0;
    }
    if export.target == Target::Hydro && program.as_in.is_none() {
        settings.reported_full_points = JUST_OVER_ONE;
    }
    let mut was_wrapped = false;
    if let Some(unwrapped) = adapter::unwrap(&source) {
        source = unwrapped.source;
        if let Some(earlier) = unwrapped.settings {
            was_wrapped = true;
            settings.own = earlier.own;
            settings.reads_scores = earlier.reads_scores;
            settings.full_points = earlier.full_points;
            settings.keeps_scores &= earlier.keeps_scores;
            for given in &mut args {
                *given = earlier.arguments_for(given).unwrap_or_default();
            }
        } else if settings.own == Convention::Kattis {
            settings.own = Convention::Testlib;
        } else {
            settings.own = Convention::Kattis;
        }
    }
    Ok(Original {
        source,
        settings,
        args,
        was_wrapped,
    })
}

fn convention(export: &Exporter<'_>, program: &CheckerProgram) -> Result<Convention, Diagnostic> {
    match program.protocol {
        Protocol::Testlib => Ok(Convention::Testlib),
        Protocol::Kattis => Ok(Convention::Kattis),
        Protocol::Lemon => {
            let name = export.problem.relative(&program.program);
            let what = format!("{name}, which follows the lemon protocol");
            Err(export.refusal(
                &what,
                "rewrite it for the testlib protocol, or export as hydro",
            ))
        }
    }
}

fn needs_adapter(
    export: &Exporter<'_>,
    program: &CheckerProgram,
    original: &Original,
    call: Call,
) -> bool {
    let settings = &original.settings;
    // p2d changes a program's protocol by replacing its testlib.h, so one without needs help.
    let is_portable = call.caller != Convention::Either
        || settings.has_testlib_h
        || adapter::wrap(&original.source, settings).is_none();
    call.always_wraps
        || original.was_wrapped
        || settings.own.protocol() != call.caller.protocol()
        || !is_portable
        || !passes_arguments(export, call.role, &original.args)
        || changes_scores(export, program, call)
}

/// Whether the other judge can give the program these arguments.
fn passes_arguments(export: &Exporter<'_>, role: Role, by_group: &[Vec<String>]) -> bool {
    match export.target {
        _ if by_group.iter().all(Vec::is_empty) => true,
        Target::Kattis | Target::KattisLegacy => true,
        // A shell splits and expands them, and an interactor never gets them.
        Target::Domjudge => {
            let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.=+:,/".contains(c);
            let words = &by_group[0];
            role == Role::Checker
                && by_group.iter().all(|args| args == words)
                && words
                    .iter()
                    .all(|word| !word.is_empty() && word.chars().all(is_plain))
                && words.join(" ").len() <= LONGEST_FLAGS
        }
        Target::Polygon | Target::Hydro | Target::Luogu | Target::Plain | Target::Kit => false,
    }
}

/// Whether the other judge would misread the program's scores.
fn changes_scores(export: &Exporter<'_>, program: &CheckerProgram, call: Call) -> bool {
    let is_polygon = export.target == Target::Polygon;
    match program.scores {
        Scores::None => false,
        Scores::Unstated => is_polygon && call.keeps_scores,
        Scores::Usual => is_polygon || !call.keeps_scores,
        Scores::Percent => !is_polygon || !call.keeps_scores,
        Scores::Points => true,
    }
}

/// See [`Settings::full_points`]. No judge tells the program what a test is worth, so a program
/// that gives absolute points is adapted only if all tests are worth the same.
fn full_points(export: &mut Exporter<'_>, program: &CheckerProgram) -> Result<f64, Diagnostic> {
    match (program.scores, program.protocol) {
        (Scores::Percent, _) => return Ok(100.0),
        (Scores::None, _) | (Scores::Unstated | Scores::Usual, Protocol::Testlib) => {
            return Ok(0.0);
        }
        (Scores::Unstated | Scores::Usual | Scores::Points, _) => {}
    }
    let mut worths = Vec::new();
    for group in groups::all(export) {
        if !group.points.is_zero() {
            worths.push(group.test_worth());
        }
    }
    worths.dedup();
    if let [worth] = &worths[..] {
        return Ok(worth.rounded(12));
    }
    if program.scores == Scores::Unstated {
        scores::warn_of_unstated_scores(export);
        return Ok(0.0);
    }
    let name = export.problem.relative(&program.program);
    Err(export.refusal(
        &format!("the points that {name} gives, since the tests differ in worth"),
        "rewrite it for the testlib protocol, and make it give a share of the test",
    ))
}

/// Gives the adapter the program's arguments. Returns what the judge must pass for each group.
fn build_in_arguments(
    export: &Exporter<'_>,
    original: &mut Original,
) -> Result<Vec<Vec<String>>, Diagnostic> {
    let Original { settings, args, .. } = original;
    if args.iter().all(|own| *own == args[0]) {
        let by_group = &mut settings.arguments_by_group;
        by_group.insert(String::new(), args[0].clone());
        return Ok(vec![Vec::new(); args.len()]);
    }
    if !matches!(export.target, Target::Kattis | Target::KattisLegacy) {
        return Err(export.refusal(
            "a checker whose arguments differ between groups",
            "give all groups the same `compare`",
        ));
    }
    let mut passed = Vec::new();
    for (group, own) in groups::all(export).into_iter().zip(args) {
        let by_group = &mut settings.arguments_by_group;
        by_group.insert(group.name.clone(), own.clone());
        passed.push(vec!["--group".to_owned(), group.name]);
    }
    Ok(passed)
}
