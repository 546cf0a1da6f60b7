//! Adds stderr and the likely cause to a failed test. Nothing here changes a verdict.
//!
//! A hint is a fixed text, so it can be shown even for a secret test.

use super::case::{CaseJudge, TestCase};
use super::hint_texts;
use super::result::TestResult;
use super::running::{self, Execution};
use crate::base::text;
use crate::base::units::KIB;
use crate::base::verdict::Verdict;
use crate::program::Program;
use crate::sandbox::{Data, Exit, Facts};
use crate::testdata;

/// How much of a test is read to see its line ends.
const HEAD: u64 = 64 * KIB;

/// What Python, Java, Rust, Go, Node and Pascal print when the stack runs out.
const STACK_OVERFLOW: [&str; 7] = [
    "RecursionError",
    "StackOverflowError",
    "has overflowed its stack",
    "goroutine stack exceeds",
    "Maximum call stack size exceeded",
    "Runtime error 202",
    "EStackOverflow",
];
/// What Python, Java, Node and Go print when they cannot start a process.
const REFUSED_PROCESS: [&str; 7] = [
    "/multiprocessing/",
    "/subprocess.py",
    "os.fork(",
    "Cannot run program",
    "child_process",
    "spawnSync",
    "fork/exec",
];
/// In C, C++ and Rust a refused process prints nothing, so the source is the only sign.
const STARTS_PROCESS: [&str; 3] = ["fork()", "popen(", "Command::new("];
const TOO_MANY_OPEN_FILES: [&str; 2] = ["Too many open files", "too many open files"];

impl CaseJudge<'_> {
    /// Explains the result of a run that had no interactor.
    pub(super) fn explain(
        &self,
        result: &mut TestResult,
        program: &Program,
        case: TestCase<'_>,
        execution: &Execution,
    ) {
        let memory_limit = self.problem.limits_of(case.group).memory;
        explain_run(result, program, &execution.facts, memory_limit);
        if !result.verdict.is_failure() || !result.hint.is_empty() || !result.finding.is_empty() {
            return;
        }
        if execution.wrote_file_for_stdout() {
            if result.verdict == Verdict::Wa {
                result.reason += &execution.written_instead();
            }
            hint_texts::WROTE_FILE.clone_into(&mut result.hint);
        } else if result.verdict == Verdict::Wa && execution.written().is_none() {
            hint_texts::NO_OUTPUT_FILE.clone_into(&mut result.hint);
        } else if self.failed_after_right_output(result, case, execution) {
            result.hint = after_right_output(program, execution.facts.exit).to_owned();
        } else if let Some(file) = file_with_cr_line_ends(case) {
            result.hint = format!("the test's {file} has CR line ends; {}", text::CR_HELP);
        }
    }

    fn failed_after_right_output(
        &self,
        result: &TestResult,
        case: TestCase<'_>,
        execution: &Execution,
    ) -> bool {
        if result.verdict != Verdict::Re || self.problem.task.passes() > 1 {
            return false;
        }
        let Some(output) = execution.written().filter(|output| output.len() > 0) else {
            return false;
        };
        // The verdict is already RE, so a checker that fails on this output costs only the hint.
        let judged = self.judge_output(case, Data::Captured(output));
        judged.is_ok_and(|judged| judged.verdict == Verdict::Ac)
    }
}

/// Adds what the run alone shows.
pub(super) fn explain_run(
    result: &mut TestResult,
    program: &Program,
    facts: &Facts,
    memory_limit: u64,
) {
    if let Some(finding) = program.finding(facts) {
        result.finding = finding.text;
        result.stderr = running::shown_end(finding.own_stderr.as_bytes());
        return;
    }
    if !result.verdict.is_failure() {
        return;
    }
    if result.verdict == Verdict::Wa {
        result.stderr = running::stderr_end(facts);
    }
    let stack_took_memory = result.verdict == Verdict::Mle && facts.clues.stack > memory_limit / 2;
    if stack_took_memory || stderr_has_any(facts, &STACK_OVERFLOW) {
        hint_texts::STACK_OVERFLOW.clone_into(&mut result.hint);
    } else if was_refused_process(program, facts) {
        hint_texts::STARTED_PROCESS.clone_into(&mut result.hint);
    } else if stderr_has_any(facts, &TOO_MANY_OPEN_FILES) {
        hint_texts::OPEN_FILES.clone_into(&mut result.hint);
    }
}

fn was_refused_process(program: &Program, facts: &Facts) -> bool {
    facts.clues.refuses_processes
        && (stderr_has_any(facts, &REFUSED_PROCESS) || source_has_any(program, &STARTS_PROCESS))
}

fn after_right_output(program: &Program, exit: Exit) -> &'static str {
    match exit {
        Exit::Signal(_) => hint_texts::CRASHED_AFTER,
        Exit::Code(_) if program.language() == "c" && source_has_any(program, &["void main"]) => {
            hint_texts::VOID_MAIN
        }
        Exit::Code(_) => hint_texts::EXIT_CODE,
    }
}

fn file_with_cr_line_ends(case: TestCase<'_>) -> Option<&'static str> {
    for (name, data) in [("input", case.input), ("answer", case.answer)] {
        if testdata::head(data, HEAD).is_ok_and(|head| text::has_cr_line_ends(&head)) {
            return Some(name);
        }
    }
    None
}

fn stderr_has_any(facts: &Facts, signs: &[&str]) -> bool {
    has_any(&facts.stderr_head, signs) || has_any(&facts.stderr_tail, signs)
}

fn source_has_any(program: &Program, signs: &[&str]) -> bool {
    let source = program.source();
    program.language() != "executable" && has_any(&source.files[&source.main], signs)
}

fn has_any(bytes: &[u8], signs: &[&str]) -> bool {
    let mut signs = signs.iter();
    signs.any(|sign| memchr::memmem::find(bytes, sign.as_bytes()).is_some())
}
