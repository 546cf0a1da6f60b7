//! The key of the rules under which a group's tests are judged. A contest's results store it.

use super::Grader;
use crate::base::score::Score;
use crate::cache::key;
use crate::cache::key_text::{self, KeyText};
use crate::config::DefaultLimits;
use crate::problem::{
    CheckerProgram, Compare, Files, Group, Limits, Problem, ScoreRules, Scoring, Task, Worth,
};

struct RulesKey {
    compare: String,
    interactor: Option<String>,
    /// The points of one test. They count only where a checker or an interactor can award points.
    worth: Option<String>,
    limits: Limits,
    margin: f64,
    files: Files,
    passes: u32,
}

impl Grader<'_> {
    /// Hashes everything that decides a result in `group`, except the submission and the test's
    /// files.
    pub fn rules_key(&self, group: usize) -> String {
        RulesKey::new(self, group).digest()
    }
}

impl RulesKey {
    fn new(grader: &Grader<'_>, group: usize) -> Self {
        let Problem {
            limits,
            compare,
            task,
            groups,
            // These are hashed with the submission.
            extra: _,
            rules: _,
            included: _,
            // These act through the test's files, which are hashed.
            origin: _,
            seed: _,
            format: _,
            description: _,
            validators: _,
            answer: _,
            // These decide no result.
            name: _,
            title: _,
            dir: _,
            total: _,
            solutions: _,
            lenient: _,
            examples: _,
            publication: _,
            settings: _,
            warnings: _,
            unpacked: _,
        } = grader.problem;
        let Group {
            limits: group_limits,
            compare: group_compare,
            // These act through the test's worth.
            points: _,
            scoring: _,
            // These act through the test's name and files, which are hashed.
            name: _,
            format: _,
            narrowing: _,
            validators: _,
            repair: _,
            answer_range: _,
            recipes: _,
            // Scores are not stored, but worked out again from the tests' results.
            needs: _,
            rules: _,
        } = &groups[group];
        let DefaultLimits {
            margin,
            // The problem's limits already hold these.
            time: _,
            memory: _,
            output: _,
            // These only stop a setter's program, and that failure is never stored.
            checker_time: _,
            generator_time: _,
            setter_memory: _,
        } = grader.context.config.limits;
        let (files, interactor, passes) = match task {
            Task::Batch { files, passes } => (files.clone(), None, *passes),
            Task::Interactive { interactor, passes } => {
                (Files::default(), Some(interactor), *passes)
            }
            Task::OutputOnly { files } => (files.clone(), None, 1),
        };
        let compare = match group_compare.as_ref().unwrap_or(compare) {
            Compare::Builtin(comparison) => comparison.to_string(),
            Compare::Program(checker) => checker_text(grader, checker),
        };
        let worth = if grader.problem.checker_programs().is_empty() {
            None
        } else {
            Some(worth_text(grader, group))
        };
        Self {
            compare,
            interactor: interactor.map(|interactor| checker_text(grader, interactor)),
            worth,
            limits: group_limits.unwrap_or(*limits),
            margin,
            files,
            passes,
        }
    }

    fn digest(&self) -> String {
        let Self {
            compare,
            interactor,
            worth,
            limits,
            margin,
            files,
            passes,
        } = self;
        let settings = key_text::tuple(&[
            interactor.key_text(),
            worth.key_text(),
            limits.key_text(),
            margin.key_text(),
            files.key_text(),
            passes.key_text(),
        ]);
        key::digest(&[compare, &settings])
    }
}

fn worth_text(grader: &Grader<'_>, index: usize) -> String {
    let group = &grader.problem.groups[index];
    let ScoreRules {
        worth,
        // These act only on scores, which are worked out again.
        dependency: _,
        stop: _,
        accept: _,
    } = &group.rules;
    let mut text = grader.worth(index).exact();
    if let Worth::Checker { default } = worth {
        let default = default.as_ref().map(Score::exact);
        text += &format!(" from the checker, or {}", default.key_text());
    }
    // Such a group cannot have a test that is accepted with a part of its points.
    let checkers = grader.problem.checker_programs();
    if group.scoring == Scoring::All && checkers.iter().any(|checker| checker.accepts_partial) {
        text += " or nothing";
    }
    text
}

fn checker_text(grader: &Grader<'_>, checker: &CheckerProgram) -> String {
    let build = match grader.program_of(checker) {
        Ok(program) => format!("Ok({})", program.key().key_text()),
        Err(_) => "Err".to_owned(),
    };
    format!("{build} {}", checker.settings_key_text())
}
