//! A Lemon or LemonLime contest: `NAME.cdf`, with `data/` and `source/` beside it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;

use super::subtask::{self, Case, Subtask};
use crate::base::diagnostic::Diagnostic;
use crate::base::score::Score;
use crate::base::text;
use crate::base::units::MIB;
use crate::checker::{Comparison, Protocol};
use crate::context::Context;
use crate::package::folder;
use crate::problem::Task;
use crate::problem::{CheckerProgram, Compare, Files, Limits, Problem, Scoring};

/// Lemon lists a test case's dependencies among its input files, each as a number with this after it.
const DEPENDENCE: &str = "_lemon_SUbtaskDEPENDENCE_fLAg";

pub(crate) struct Contest {
    pub title: String,
    /// Each is named as contestants must name their source.
    pub problems: Vec<Problem>,
    /// Holds a folder for each contestant.
    pub source_dir: PathBuf,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Document {
    #[serde(default)]
    contest_title: String,
    tasks: Vec<LemonTask>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
struct LemonTask {
    problem_title: String,
    source_file_name: String,
    input_file_name: String,
    output_file_name: String,
    standard_input_check: bool,
    standard_output_check: bool,
    task_type: u8,
    comparison_mode: u8,
    diff_arguments: String,
    real_precision: u8,
    special_judge: String,
    interactor: String,
    interactor_name: String,
    grader: String,
    test_cases: Vec<TestCase>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TestCase {
    full_score: u32,
    time_limit: std::num::NonZeroU32,
    /// In MiB; -1 is no limit.
    memory_limit: i32,
    input_files: Vec<String>,
    output_files: Vec<String>,
}

/// The contest in the folder or `.cdf` file at `path`, or `None` if it is no Lemon contest. The problems' warnings
/// are left for the caller to show.
pub(crate) fn contest(context: &Context, path: &Path) -> Result<Option<Contest>, Diagnostic> {
    let Some(file) = contest_file(path)? else {
        return Ok(None);
    };
    let document = read(&file)?;
    let problems = document
        .tasks
        .iter()
        .map(|task| load(context, &file, task))
        .collect::<Result<_, _>>()?;
    let dir = home(&file);
    let source_dir = folder::find(dir, "source").unwrap_or_else(|_| dir.join("source"));
    Ok(Some(Contest {
        title: document.contest_title,
        problems,
        source_dir,
    }))
}

/// The task called `name` in the contest `file`. A contest of one task needs no name.
pub(crate) fn task(
    context: &Context,
    file: &Path,
    name: Option<&str>,
) -> Result<Problem, Diagnostic> {
    let tasks = read(file)?.tasks;
    let names: Vec<&str> = tasks.iter().map(LemonTask::name).collect();
    let found = match name {
        Some(name) => tasks
            .iter()
            .find(|task| task.name().eq_ignore_ascii_case(name) || task.problem_title == name),
        None => tasks.first().filter(|_| tasks.len() == 1),
    };
    match (found, name) {
        (Some(task), _) => load(context, file, task),
        (None, Some(name)) => Err(Diagnostic::new(format!(
            "{} has no task `{name}`",
            file.display()
        ))
        .suggest(name, &names)),
        (None, None) => Err(Diagnostic::new(format!(
            "{} holds the tasks {}",
            file.display(),
            names.join(", ")
        ))
        .help(format!(
            "name one, as in {}",
            home(file).join(names[0]).display()
        ))),
    }
}

pub(crate) fn contest_file(path: &Path) -> Result<Option<PathBuf>, Diagnostic> {
    let mut files = if path.is_file() {
        vec![path.to_owned()]
    } else {
        folder::list(path)?
    };
    files.retain(|file| folder::has_ending(file, &["cdf"]) && file.is_file());
    match &files[..] {
        [first, second, ..] => {
            let both = format!(
                "both {} and {} describe a contest",
                first.display(),
                second.display()
            );
            Err(Diagnostic::new(both).help("give the path of one, or move the other away"))
        }
        _ => Ok(files.pop()),
    }
}

/// The folder of tests of the contest in `path`, if that is one.
pub(crate) fn data_folder(path: &Path) -> Option<PathBuf> {
    let file = contest_file(path).ok()??;
    folder::find(home(&file), "data").ok()
}

fn home(file: &Path) -> &Path {
    file.parent()
        .filter(|dir| !dir.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

fn read(file: &Path) -> Result<Document, Diagnostic> {
    let bytes = text::read_bytes(file, 256 * MIB)?;
    let document: Document = serde_json::from_slice(&text::normalise(&bytes)).map_err(|error| {
        Diagnostic::new(format!(
            "{} is not a contest in LemonLime's JSON: {error}",
            file.display()
        ))
        .help("if an older Lemon saved it, open it in LemonLime and save it again")
    })?;
    if document.tasks.is_empty() {
        return Err(Diagnostic::new(format!("{} has no tasks", file.display())));
    }
    Ok(document)
}

fn load(context: &Context, file: &Path, task: &LemonTask) -> Result<Problem, Diagnostic> {
    let data = folder::find(home(file), "data").map_err(Diagnostic::new)?;
    let mut problem = Problem::new(task.name(), &data, &context.config.limits);
    problem.title.clone_from(&task.problem_title);
    let mut fill = || {
        task.read_kind(&mut problem).map_err(Diagnostic::new)?;
        problem.compare = task.compare(&mut problem).map_err(Diagnostic::new)?;
        let subtasks = task.subtasks(&mut problem).map_err(Diagnostic::new)?;
        subtask::install(&mut problem, subtasks)
    };
    fill()
        .map_err(|mistake| mistake.within(format!("{}: task {}", file.display(), task.name())))?;
    Ok(problem)
}

impl LemonTask {
    fn name(&self) -> &str {
        if self.source_file_name.is_empty() {
            &self.problem_title
        } else {
            &self.source_file_name
        }
    }

    fn read_kind(&self, problem: &mut Problem) -> Result<(), String> {
        match self.task_type {
            0 => {}
            1 => problem.task = Task::output_only(),
            2 => {
                let header = folder::find(&problem.dir, &self.interactor)?;
                if folder::name(&header) != self.interactor_name {
                    return Err(format!(
                        "submissions include `{}`; give {} that name",
                        self.interactor_name,
                        header.display()
                    ));
                }
                problem.extra = vec![header, folder::find(&problem.dir, &self.grader)?];
            }
            _ => {
                return Err(
                    "communication tasks, whose submission is several programs, cannot be judged"
                        .to_owned(),
                );
            }
        }
        if problem.task.is_output_only() {
            return Ok(());
        }
        let named = |name: &str, is_standard: bool| {
            (!is_standard)
                .then(|| crate::package::judges::file_name(name))
                .transpose()
        };
        problem.task = Task::batch(Files {
            input: named(&self.input_file_name, self.standard_input_check)?,
            output: named(&self.output_file_name, self.standard_output_check)?,
            stdio: false,
        });
        Ok(())
    }

    fn compare(&self, problem: &mut Problem) -> Result<Compare, String> {
        let checker = |protocol| {
            let program = checker_source(&problem.dir, &self.special_judge)?;
            Ok(Compare::Program(CheckerProgram {
                program,
                protocol,
                args: Vec::new(),
            }))
        };
        let assumed = match self.comparison_mode {
            0 => "line by line, ignoring blanks at line ends, which Lemon counts in this mode",
            1 => {
                "line by line; Lemon also ignores extra blanks inside a line, as --compare tokens does"
            }
            2 => &format!("line by line, in place of `diff {}`", self.diff_arguments),
            3 => {
                return format!("float:1e-{}", self.real_precision)
                    .parse()
                    .map(Compare::Builtin);
            }
            4 => return checker(Protocol::Lemon),
            5 => return checker(Protocol::Testlib),
            other => return Err(format!("there is no comparison mode {other}")),
        };
        problem
            .warnings
            .push(format!("{}: output is compared {assumed}", self.name()));
        Ok(Compare::Builtin(Comparison::Lines))
    }

    /// A test case is won at its worst file's score. Runs of lone files become one group that sums them.
    fn subtasks(&self, problem: &mut Problem) -> Result<Vec<Subtask>, String> {
        let needed: HashSet<&str> = self.test_cases.iter().flat_map(TestCase::needs).collect();
        let (mut subtasks, mut unlimited) = (Vec::<Subtask>::new(), false);
        for (index, test_case) in self.test_cases.iter().enumerate() {
            let number = (index + 1).to_string();
            let cases = test_case
                .cases(problem)
                .map_err(|fault| format!("test case {number}: {fault}"))?;
            unlimited |= test_case.memory_limit <= 0 && !problem.task.is_output_only();
            let needs: Vec<String> = test_case
                .needs()
                .map(|number| format!("subtask{number}"))
                .collect();
            let is_lone = cases.len() == 1 && needs.is_empty() && !needed.contains(number.as_str());
            let points = Score::whole(test_case.full_score as usize);
            match subtasks.last_mut() {
                Some(last) if is_lone && last.scoring == Scoring::Sum => last.cases.extend(cases),
                _ if is_lone => {
                    let name = if index == 0 {
                        "tests".to_owned()
                    } else {
                        format!("tests{number}")
                    };
                    subtasks.push(Subtask::new(&name, Scoring::Sum, points, cases));
                }
                _ => subtasks.push(Subtask {
                    needs,
                    ..Subtask::new(&format!("subtask{number}"), Scoring::Min, points, cases)
                }),
            }
        }
        if unlimited {
            problem.warnings.push(format!(
                "{}: tests with no memory limit get the default one",
                self.name()
            ));
        }
        if !needed.is_empty() && crate::package::judges::may_give_parts(problem) {
            let stricter = "a subtask scores nothing unless those it depends on are wholly right; Lemon gives it their share";
            problem
                .warnings
                .push(format!("{}: {stricter}", self.name()));
        }
        Ok(subtasks)
    }
}

impl TestCase {
    fn needs(&self) -> impl Iterator<Item = &str> {
        self.input_files
            .iter()
            .filter_map(|name| name.strip_suffix(DEPENDENCE))
    }

    fn cases(&self, problem: &Problem) -> Result<Vec<Case>, String> {
        let inputs: Vec<&String> = self
            .input_files
            .iter()
            .filter(|name| !name.ends_with(DEPENDENCE))
            .collect();
        if inputs.is_empty() || inputs.len() != self.output_files.len() {
            return Err(format!(
                "it has {} input and {} output files",
                inputs.len(),
                self.output_files.len()
            ));
        }
        let limits = Limits {
            time: Duration::from_millis(self.time_limit.get().into()),
            memory: if self.memory_limit > 0 {
                self.memory_limit as u64 * MIB
            } else {
                problem.limits.memory
            },
            ..problem.limits
        };
        let case = |(input, answer): (&String, &String)| {
            let case = Case::new(
                folder::find(&problem.dir, input)?,
                Some(folder::find(&problem.dir, answer)?),
                limits,
            );
            Ok(Case {
                points: Score::whole(self.full_score as usize),
                ..case
            })
        };
        inputs
            .into_iter()
            .zip(&self.output_files)
            .map(case)
            .collect()
    }
}

/// Lemon names a built checker, often one for Windows, so its source is taken where that lies beside it.
fn checker_source(data: &Path, written: &str) -> Result<PathBuf, String> {
    let with_ending = |ending| {
        folder::find(
            data,
            &Path::new(written).with_extension(ending).to_string_lossy(),
        )
        .ok()
    };
    if let Some(source) = ["cpp", "cc", "c", "py", "pas"]
        .into_iter()
        .find_map(with_ending)
    {
        return Ok(source);
    }
    let built = folder::find(data, written)?;
    if text::read_bytes(&built, 64 * MIB)
        .map_err(|error| error.to_string())?
        .starts_with(b"MZ")
    {
        let source = built.with_extension("cpp");
        return Err(format!(
            "the checker {} is a Windows program; save its source as {}",
            built.display(),
            source.display()
        ));
    }
    Ok(built)
}
