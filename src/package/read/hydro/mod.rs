//! Hydro's test data: `config.yaml` beside the files.

mod settings;
mod subtasks;

use std::path::Path;
use std::time::Duration;

use super::subtask::{self, Subtask};
use crate::base::diagnostic::Diagnostic;
use crate::base::text;
use crate::base::units::MIB;
use crate::checker::{Comparison, KattisFlags, Protocol, Spacing};
use crate::package::{checkers, folder, names, standalone};
use crate::problem::{Compare, Files, HomeJudge, Limits, Problem, Task, Validator};
use crate::yaml::Node;
use settings::{Settings, find_file};

pub(crate) const CONFIG: &str = "config.yaml";
/// The folder of test data in a whole problem that Hydro has exported.
pub(crate) const TEST_DATA: &str = "testdata";

const KNOWN_KEYS: [&str; 16] = [
    "type",
    "subType",
    "time",
    "memory",
    "filename",
    "checker_type",
    "checker",
    "interactor",
    "validator",
    "cases",
    "subtasks",
    "user_extra_files",
    "judge_extra_files",
    "multi_pass",
    "detail",
    "score",
];

/// Whether `dir`, whose `problem.yaml` is `metadata`, is a whole problem from Hydro.
pub(crate) fn is_problem(dir: &Path, metadata: &Node) -> bool {
    let lists_tests = metadata.get("tests").is_some() || metadata.get("groups").is_some();
    dir.join(TEST_DATA).is_dir() && !lists_tests
}

/// Hydro takes either extension. Luogu's settings have the second name too.
pub(crate) fn read_config(dir: &Path) -> Result<Option<Node>, Diagnostic> {
    for name in [CONFIG, "config.yml"] {
        if let Ok(path) = folder::find(dir, name) {
            return Node::read(&path).map(Some);
        }
    }
    Ok(None)
}

pub(crate) fn load_problem(mut problem: Problem, metadata: &Node) -> Result<Problem, Diagnostic> {
    if let Some(title) = metadata.get("title")
        && let Ok(title) = title.text()
    {
        problem.title = title.to_owned();
    }
    problem.dir.push(TEST_DATA);
    let config = read_config(&problem.dir)?;
    load_test_data(problem, config.as_ref())
}

/// `config` is `None` for data that has no settings.
pub(crate) fn load_test_data(
    mut problem: Problem,
    config: Option<&Node>,
) -> Result<Problem, Diagnostic> {
    let config = Settings(config);
    let defaults = Limits {
        time: Duration::from_secs(1),
        memory: 256 * MIB,
        ..problem.limits
    };
    problem.limits = config.limits(defaults)?;
    problem.task = task(config, &problem.dir)?;
    if !problem.task.is_interactive() {
        problem.compare = compare(config, &problem.dir)?;
    }
    if let Some(passes) = config.get("multi_pass") {
        read_passes(passes, &mut problem)?;
    }
    if let Some(validator) = config.get("validator") {
        problem.validators.push(Validator {
            program: find_file(validator, &problem.dir)?,
            protocol: Some(Protocol::Testlib),
            args: Vec::new(),
        });
    }
    for name in config.items("user_extra_files") {
        problem.extra.push(find_file(name, &problem.dir)?);
    }
    warn_about_ignored(config, &mut problem)?;
    let mut subtasks = subtasks::read(config, &mut problem)?;
    if problem.task.is_output_only() && config.get("subType").is_some() {
        name_tests_by_input(&mut subtasks)?;
    }
    subtask::install(&mut problem, subtasks)?;
    Ok(problem)
}

/// `filename` applies only to the default type.
fn task(config: Settings<'_>, dir: &Path) -> Result<Task, Diagnostic> {
    if let Some(kind) = config.get("type") {
        match kind.text()?.to_lowercase().as_str() {
            "default" => {}
            "submit_answer" => return Ok(Task::output_only()),
            "interactive" => {
                let Some(name) = config.get("interactor") else {
                    return Err(kind.error("`interactor` is missing"));
                };
                let interactor =
                    checkers::of_judge(HomeJudge::Hydro, find_file(name, dir)?, Protocol::Testlib);
                return Ok(Task::interactive(interactor));
            }
            other => {
                return Err(kind
                    .error(format!("problems of the type `{other}` cannot be judged"))
                    .help("the supported types are default, interactive and submit_answer"));
            }
        }
    }
    let mut files = Files::default();
    if let Some(stem) = config.get("filename") {
        let stem = stem.parsed(names::submission_file)?;
        files.input = Some(format!("{stem}.in"));
        files.output = Some(format!("{stem}.out"));
    }
    Ok(Task::batch(files))
}

fn read_passes(node: &Node, problem: &mut Problem) -> Result<(), Diagnostic> {
    let count = node.number::<u8>()?.max(1).into();
    problem
        .task
        .set_passes(count)
        .map_err(|reason| node.error(reason))?;
    let can_ask = match &problem.compare {
        Compare::Program(checker) => checker.protocol != Protocol::Lemon,
        Compare::Builtin(_) => problem.task.is_interactive(),
    };
    if count > 1 && !can_ask {
        return Err(node.error(
            "only an interactor, or a `testlib` or `kattis` checker, can ask for another pass",
        ));
    }
    Ok(())
}

fn warn_about_ignored(config: Settings<'_>, problem: &mut Problem) -> Result<(), Diagnostic> {
    let has_scripts = problem
        .extra
        .iter()
        .any(|path| folder::has_extension(path, &["sh"]));
    if has_scripts {
        let warning =
            "Hydro's build scripts are not run: the extra files are compiled with the submission";
        problem.warnings.push(warning.to_owned());
    }
    for (key, _) in config.entries() {
        let key = key.text()?;
        if !KNOWN_KEYS.contains(&key) {
            problem
                .warnings
                .push(format!("Hydro's setting `{key}` is ignored"));
        }
    }
    Ok(())
}

/// When several outputs are handed in, a test's input holds the name of its output file.
fn name_tests_by_input(subtasks: &mut [Subtask]) -> Result<(), Diagnostic> {
    for test in subtasks.iter_mut().flat_map(|subtask| &mut subtask.tests) {
        let output_name = text::read(&test.stored.input, MIB)?;
        test.stored.name = folder::stem(Path::new(output_name.trim()));
    }
    Ok(())
}

fn compare(config: Settings<'_>, dir: &Path) -> Result<Compare, Diagnostic> {
    let Some(kind) = config.get("checker_type") else {
        return Ok(Compare::Builtin(Comparison::Lines));
    };
    let protocol = match kind.text()?.to_lowercase().as_str() {
        "default" => return Ok(Compare::Builtin(Comparison::Lines)),
        "strict" => return Ok(Compare::Builtin(Comparison::Spacing(Spacing::Strict))),
        other => other.parse().map_err(|_| {
            kind.error(format!("checkers of the type `{other}` cannot be run"))
                .help("use testlib, kattis or lemon")
        })?,
    };
    let Some(checker) = config.get("checker") else {
        return Err(kind.error("`checker` is missing"));
    };
    let name = checker.get("file").unwrap_or(checker).text()?;
    if name.contains('.') || dir.join(name).exists() {
        let program = checkers::of_judge(HomeJudge::Hydro, find_file(checker, dir)?, protocol);
        return Ok(standalone::recognise(program));
    }
    let Some(comparison) = stock_checker(name) else {
        let message = format!("testlib's standard checker `{name}` is not in the package");
        let help = format!(
            "copy {name}.cpp and testlib.h from testlib beside the data, and name that file"
        );
        return Err(checker.error(message).help(help));
    };
    Ok(Compare::Builtin(comparison))
}

/// Hydro comes with testlib's standard checkers. These accept what a built-in comparison does.
fn stock_checker(name: &str) -> Option<Comparison> {
    match name {
        "wcmp" | "ncmp" | "icmp" | "hcmp" => Some(Comparison::Tokens),
        "yesno" | "nyesno" => Some(Comparison::Kattis(KattisFlags::default())),
        "rcmp4" => Some(Comparison::Float(1e-4)),
        "rcmp6" | "dcmp" => Some(Comparison::Float(1e-6)),
        "rcmp9" => Some(Comparison::Float(1e-9)),
        _ => None,
    }
}
