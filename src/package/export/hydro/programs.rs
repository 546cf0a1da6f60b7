//! The checker or the interactor of Hydro's test data.

use serde_json::{Value, json};

use crate::base::diagnostic::Diagnostic;
use crate::checker::{Comparison, Protocol, Spacing};
use crate::package::export::adapter::{self, Convention, Role};
use crate::package::export::exporter::{Exporter, USE_KATTIS};
use crate::package::export::programs::{self, Call};
use crate::package::export::{scores, standard};
use crate::package::{checkers, standalone};
use crate::problem::{CheckerProgram, Compare, Scores};
use crate::program::{Build, Source};
use crate::sandbox::{Data, Run};

const MOST_PASSES: u32 = 20;

/// Returns whether Hydro may hear of a partial score.
pub(super) fn add(export: &mut Exporter<'_>, config: &mut Value) -> Result<bool, Diagnostic> {
    set_passes(export, config)?;
    let interactor = export.interactor()?;
    let compare = export.single_compare()?;
    if let Some(interactor) = interactor {
        return add_program(export, config, interactor, Role::Interactor);
    }
    match compare {
        Compare::Builtin(Comparison::Lines) => {}
        Compare::Builtin(Comparison::Spacing(Spacing::Strict)) => {
            config["checker_type"] = "strict".into();
        }
        Compare::Builtin(comparison) => {
            config["checker_type"] = "testlib".into();
            let code = standalone::checker(comparison, Protocol::Testlib);
            let source = Source::from_bytes("checker.cpp", code.into());
            add_files(export, config, "checker", source)?;
        }
        Compare::Program(checker) => return add_program(export, config, checker, Role::Checker),
    }
    Ok(false)
}

fn set_passes(export: &mut Exporter<'_>, config: &mut Value) -> Result<(), Diagnostic> {
    let passes = export.problem.task.passes();
    if passes == 1 {
        return Ok(());
    }
    if passes > MOST_PASSES {
        let what = format!("more than {MOST_PASSES} passes");
        return Err(export.refusal(&what, USE_KATTIS));
    }
    config["multi_pass"] = passes.into();
    export.warn(
        "of the checker's files, Hydro keeps only state.txt between passes, \
         and the submission can read it",
    );
    Ok(())
}

fn add_program(
    export: &mut Exporter<'_>,
    config: &mut Value,
    program: &CheckerProgram,
    role: Role,
) -> Result<bool, Diagnostic> {
    let own = export.context.setter_source(&program.program)?;
    let name = export.problem.relative(&program.program);
    if export
        .context
        .languages
        .by_path(own.main.as_ref())
        .is_none()
    {
        let what = format!("{name}, whose name does not show a language");
        return Err(export.refusal(&what, "give its source, since Hydro compiles it"));
    }
    let mut may_give_scores = program.scores != Scores::None;
    let mut protocol = program.protocol;
    let source = if protocol == Protocol::Lemon {
        if !program.args.is_empty() {
            let help = "build them into the program";
            return Err(export.refusal("arguments for a Lemon checker", help));
        }
        own
    } else {
        let call = call_for(export, program, role, &own)?;
        let exported = programs::checker(export, &[program], call)?;
        protocol = call.caller.protocol();
        if exported.is_wrapped {
            may_give_scores = call.keeps_scores;
        } else {
            check_without_adapter(export, program, role, &exported.source)?;
        }
        exported.source
    };
    standard::check(export, &name, &source, &[])?;
    if role == Role::Checker {
        config["checker_type"] = protocol.to_string().into();
    }
    let is_scored = scores::partial_scores_count(export);
    if is_scored && checkers::declares_partial_scores(export.problem) && program.as_in.is_none() {
        export.warn("Hydro rounds a test's partial score down to whole points");
    }
    add_files(export, config, role.name(), source)?;
    Ok(may_give_scores)
}

/// Every program that can get an adapter needs one. Hydro ignores a testlib program's exit code and
/// obeys `score(N)` in its message, and it gives a Kattis checker a folder with no `/` at the end.
fn call_for(
    export: &mut Exporter<'_>,
    program: &CheckerProgram,
    role: Role,
    source: &Source,
) -> Result<Call, Diagnostic> {
    let has_adapter = adapter::is_cpp(&source.main) || adapter::is_python(&source.main);
    let has_passes = export.problem.task.passes() > 1;
    let mut call = Call {
        role,
        caller: Convention::Testlib,
        keeps_scores: scores::partial_scores_count(export),
        always_wraps: has_adapter,
    };
    if program.protocol != Protocol::Kattis || role != Role::Checker {
        // Without an adapter, a subtask that needs itself does away with partial scores.
        call.keeps_scores |= !has_adapter && program.protocol == Protocol::Testlib;
        return Ok(call);
    }
    // Hydro reads no scores from a Kattis checker, so one that gives them must become testlib's.
    let gives_scores = call.keeps_scores && checkers::declares_partial_scores(export.problem);
    if has_passes || !gives_scores {
        let obstacle = Some("from a Kattis checker with passes");
        call.keeps_scores = scores::keeps_partial_scores(export, obstacle, USE_KATTIS)?;
        call.caller = Convention::Kattis;
        call.always_wraps |= has_passes;
    }
    Ok(call)
}

fn check_without_adapter(
    export: &mut Exporter<'_>,
    program: &CheckerProgram,
    role: Role,
    source: &Source,
) -> Result<(), Diagnostic> {
    if program.protocol != Protocol::Testlib {
        return Ok(());
    }
    let name = export.problem.relative(&program.program);
    if role == Role::Checker && accepts_without_report(export, source).unwrap_or(false) {
        let what = format!("{name}, which accepts an output without starting stderr with `ok `");
        let help = "make it write testlib's reports, or rewrite it in C++ or Python";
        return Err(export.refusal(&what, help));
    }
    export.warn(format!(
        "{name} gets no adapter in its language, and Hydro ignores its exit code; \
         its report must start stderr, and must not quote the output"
    ));
    Ok(())
}

/// Runs the checker on the first answer. `None` if that cannot be done here.
fn accepts_without_report(export: &Exporter<'_>, source: &Source) -> Option<bool> {
    let context = export.context;
    let test = export.tests.first()?;
    let answer = Data::File(test.answer.as_deref()?);
    let Build::Ready(checker) = context.build(source).ok()? else {
        return None;
    };
    let call = Protocol::Testlib.checker_call("");
    let files = [
        (call.input, Data::File(&test.input)),
        (call.answer, answer),
        (call.output?, answer),
    ];
    let run = Run {
        args: &call.args,
        stdin: Data::Bytes(b""),
        files: &files,
        collect: &[],
        limits: context.setter_limits(context.config.limits.checker_time),
    };
    let facts = context.runner().ok()?.run(&checker, &run).ok()?;
    let code = crate::grader::exit_code(&facts, run.limits).ok()?;
    let reports = ["ok ", "points ", "partially correct (", "wrong answer "];
    let has_report = reports
        .iter()
        .any(|start| facts.stderr_head.starts_with(start.as_bytes()));
    Some(code == 0 && !has_report)
}

fn add_files(
    export: &mut Exporter<'_>,
    config: &mut Value,
    key: &str,
    source: Source,
) -> Result<(), Diagnostic> {
    if source.files.keys().any(|name| name.contains('/')) {
        return Err(export.refusal("a program with folders in it", "keep its files together"));
    }
    config[key] = source.main.as_str().into();
    let headers: Vec<&String> = source
        .files
        .keys()
        .filter(|name| **name != source.main)
        .collect();
    if !headers.is_empty() {
        config["judge_extra_files"] = json!(headers);
    }
    for (name, bytes) in source.files {
        export.tree.add(name, bytes);
    }
    Ok(())
}
