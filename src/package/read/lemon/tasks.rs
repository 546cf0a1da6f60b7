//! One task of a Lemon contest, as the contest's JSON describes it.

use std::collections::{BTreeMap, HashSet};
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;

use super::compilers;
use crate::base::diagnostic::Diagnostic;
use crate::base::score::Score;
use crate::base::text;
use crate::base::units::{KIB, MIB};
use crate::checker::{Comparison, Protocol, Spacing};
use crate::package::read::subtask::{self, Subtask, SubtaskTest};
use crate::package::{checkers, folder, names};
use crate::problem::{Compare, Dependency, ExamRules, Files, HomeJudge, Problem, Scoring, Task};
use crate::program::Languages;

/// Lemon lists a test case's dependencies among its input files, as numbers with this suffix.
const DEPENDENCY_SUFFIX: &str = "_lemon_SUbtaskDEPENDENCE_fLAg";

/// This is a setting of the teacher's machine, so a contest does not hold it.
const DEFAULT_SOURCE_SIZE: u64 = 50 * KIB;

/// The values of `taskType` that can be judged.
const TRADITIONAL: u8 = 0;
const ANSWERS_ONLY: u8 = 1;
/// Lemon calls this interaction, but the submission only calls a library.
const WITH_LIBRARY: u8 = 2;

/// The values of `comparisonMode`.
const LINE_BY_LINE: u8 = 0;
const IGNORE_SPACES: u8 = 1;
const EXTERNAL_DIFF: u8 = 2;
const REAL_NUMBERS: u8 = 3;
const LEMON_CHECKER: u8 = 4;
const TESTLIB_CHECKER: u8 = 5;

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct LemonTask {
    problem_title: String,
    source_file_name: String,
    input_file_name: String,
    output_file_name: String,
    standard_input_check: bool,
    standard_output_check: bool,
    task_type: u8,
    /// A contest that was not saved by LemonLime may not say where the files are.
    sub_folder_check: Option<bool>,
    compiler_configuration: BTreeMap<String, String>,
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
    time_limit: NonZeroU32,
    /// In MiB, with -1 for no limit.
    memory_limit: i32,
    input_files: Vec<String>,
    output_files: Vec<String>,
}

impl LemonTask {
    pub fn name(&self) -> &str {
        if self.source_file_name.is_empty() {
            &self.problem_title
        } else {
            &self.source_file_name
        }
    }

    pub fn is_called(&self, name: &str) -> bool {
        self.name().eq_ignore_ascii_case(name) || self.problem_title == name
    }

    /// `problem` is blank, and its folder is the contest's `data/`.
    pub fn fill(&self, problem: &mut Problem, languages: &Languages) -> Result<(), Diagnostic> {
        problem.title.clone_from(&self.problem_title);
        self.read_task_type(problem).map_err(Diagnostic::new)?;
        self.read_rules(problem, languages);
        problem.compare = self.compare(problem).map_err(Diagnostic::new)?;
        let subtasks = self.subtasks(problem).map_err(Diagnostic::new)?;
        self.warn_about_test_cases(problem);
        subtask::install(problem, subtasks)
    }

    fn read_rules(&self, problem: &mut Problem, known: &Languages) {
        let mut warnings = Vec::new();
        let languages = compilers::languages(known, &self.compiler_configuration, &mut warnings);
        for warning in warnings {
            self.warn(problem, &warning);
        }
        problem.rules = ExamRules {
            languages: Some(languages),
            source_size: Some(DEFAULT_SOURCE_SIZE),
            static_memory: true,
            subfolder: self.sub_folder_check,
        };
    }

    fn read_task_type(&self, problem: &mut Problem) -> Result<(), String> {
        match self.task_type {
            TRADITIONAL => {}
            ANSWERS_ONLY => {
                problem.task = Task::output_only();
                return Ok(());
            }
            WITH_LIBRARY => problem.extra = self.library_files(&problem.dir)?,
            _ => {
                let reason =
                    "communication tasks, whose submission is several programs, cannot be judged";
                return Err(reason.to_owned());
            }
        }
        let mut files = Files::default();
        if !self.standard_input_check {
            files.input = Some(names::submission_file(&self.input_file_name)?);
        }
        if !self.standard_output_check {
            files.output = Some(names::submission_file(&self.output_file_name)?);
        }
        problem.task = Task::batch(files);
        Ok(())
    }

    fn library_files(&self, data: &Path) -> Result<Vec<PathBuf>, String> {
        let header = folder::find(data, &self.interactor)?;
        if folder::name(&header) != self.interactor_name {
            return Err(format!(
                "submissions include `{}`; give {} that name",
                self.interactor_name,
                header.display()
            ));
        }
        Ok(vec![header, folder::find(data, &self.grader)?])
    }

    fn compare(&self, problem: &mut Problem) -> Result<Compare, String> {
        let comparison = match self.comparison_mode {
            LINE_BY_LINE => Comparison::Spacing(Spacing::LemonLines),
            IGNORE_SPACES => Comparison::Spacing(Spacing::Words),
            EXTERNAL_DIFF => self.diff_comparison(problem),
            REAL_NUMBERS => format!("float:1e-{}", self.real_precision).parse()?,
            LEMON_CHECKER => return self.checker(&problem.dir, Protocol::Lemon),
            TESTLIB_CHECKER => return self.checker(&problem.dir, Protocol::Testlib),
            other => return Err(format!("there is no comparison mode {other}")),
        };
        Ok(Compare::Builtin(comparison))
    }

    fn diff_comparison(&self, problem: &mut Problem) -> Comparison {
        let flags = &self.diff_arguments;
        if let Some(rule) = Spacing::of_diff(flags) {
            return Comparison::Spacing(rule);
        }
        let warning = format!(
            "output is compared as `lines`, instead of `diff {flags}`; \
             only -b, -w and -B of its flags are supported"
        );
        self.warn(problem, &warning);
        Comparison::Lines
    }

    fn checker(&self, data: &Path, protocol: Protocol) -> Result<Compare, String> {
        let program = find_checker(data, &self.special_judge)?;
        let checker = checkers::of_judge(HomeJudge::Lemon, program, protocol);
        Ok(Compare::Program(checker))
    }

    /// A test case earns the score of its worst file. Consecutive test cases that have one file and
    /// no dependencies become one subtask that sums them.
    fn subtasks(&self, problem: &Problem) -> Result<Vec<Subtask>, String> {
        let needed: HashSet<&str> = self.test_cases.iter().flat_map(TestCase::needs).collect();
        let mut subtasks: Vec<Subtask> = Vec::new();
        for (index, test_case) in self.test_cases.iter().enumerate() {
            let number = (index + 1).to_string();
            let tests = test_case
                .tests(problem)
                .map_err(|fault| format!("test case {number}: {fault}"))?;
            let needs: Vec<String> = test_case
                .needs()
                .map(|number| format!("subtask{number}"))
                .collect();
            let is_single = tests.len() == 1 && needs.is_empty() && !needed.contains(&*number);
            let points = test_case.points();
            if !is_single {
                let name = format!("subtask{number}");
                let mut subtask = Subtask::new(&name, Scoring::Min, points, tests);
                if !needs.is_empty() {
                    subtask.rules.dependency = Dependency::Lemon;
                }
                subtask.needs = needs;
                subtasks.push(subtask);
            } else if let Some(last) = subtasks.last_mut()
                && last.scoring == Scoring::Sum
            {
                last.tests.extend(tests);
            } else {
                let suffix = if index == 0 { "" } else { &number };
                let name = format!("tests{suffix}");
                subtasks.push(Subtask::new(&name, Scoring::Sum, points, tests));
            }
        }
        Ok(subtasks)
    }

    fn warn_about_test_cases(&self, problem: &mut Problem) {
        let any_unlimited = self.test_cases.iter().any(|case| case.memory_limit <= 0);
        if any_unlimited && !problem.task.is_output_only() {
            self.warn(problem, "tests with no memory limit get the default one");
        }
    }

    fn warn(&self, problem: &mut Problem, warning: &str) {
        problem.warnings.push(format!("{}: {warning}", self.name()));
    }
}

impl TestCase {
    /// The numbers of the test cases that this one depends on.
    fn needs(&self) -> impl Iterator<Item = &str> {
        self.input_files
            .iter()
            .filter_map(|name| name.strip_suffix(DEPENDENCY_SUFFIX))
    }

    fn points(&self) -> Score {
        Score::whole(self.full_score as usize)
    }

    fn tests(&self, problem: &Problem) -> Result<Vec<SubtaskTest>, String> {
        let inputs: Vec<&String> = self
            .input_files
            .iter()
            .filter(|name| !name.ends_with(DEPENDENCY_SUFFIX))
            .collect();
        if inputs.is_empty() || inputs.len() != self.output_files.len() {
            return Err(format!(
                "it has {} input and {} output files",
                inputs.len(),
                self.output_files.len()
            ));
        }
        let mut limits = problem.limits;
        limits.time = Duration::from_millis(self.time_limit.get().into());
        if self.memory_limit > 0 {
            limits.memory = self.memory_limit as u64 * MIB;
        }
        let mut tests = Vec::new();
        for (input, answer) in inputs.into_iter().zip(&self.output_files) {
            let input = folder::find(&problem.dir, input)?;
            let answer = folder::find(&problem.dir, answer)?;
            let mut test = SubtaskTest::new(input, Some(answer), limits);
            test.points = self.points();
            tests.push(test);
        }
        Ok(tests)
    }
}

/// Lemon names a compiled checker, often one for Windows, so a source beside it is preferred.
fn find_checker(data: &Path, written: &str) -> Result<PathBuf, String> {
    for extension in ["cpp", "cc", "c", "py", "pas"] {
        let name = Path::new(written).with_extension(extension);
        if let Ok(source) = folder::find(data, &name.to_string_lossy()) {
            return Ok(source);
        }
    }
    let compiled = folder::find(data, written)?;
    let bytes = text::read_bytes(&compiled, 64 * MIB).map_err(|error| error.to_string())?;
    if bytes.starts_with(b"MZ") {
        return Err(format!(
            "the checker {} is a Windows program; save its source as {}",
            compiled.display(),
            compiled.with_extension("cpp").display()
        ));
    }
    Ok(compiled)
}
