//! The keys in a manifest, which tell whether a stored input or answer is still up to date.
//!
//! Manifests are committed, so no key depends on the machine: programs count by their sources.

use std::path::Path;

use super::tools::Tools;
use crate::base::diagnostic::Diagnostic;
use crate::cache::key;
use crate::cache::key_text::{self, KeyText};
use crate::checker::Protocol;
use crate::problem::{
    Answer, Compare, Files, Group, Problem, Recipe, RecipeKind, StoredTest, Task, Validator,
};
use crate::testdata;

/// Raise this when the same recipe and seed would give other bytes, so that stored data turns
/// stale.
const SAMPLING_VERSION: &str = "1";

/// The keys of the tests that one step makes.
pub(super) struct StepKeys {
    pub input: String,
    pub answer: String,
}

/// What the problem and one of its groups add to the keys of that group's steps.
pub(super) struct GroupKeys<'a> {
    tools: &'a Tools<'a>,
    /// The hash of everything that decides which inputs are valid.
    domain: String,
    /// The hash of the reference. It is empty where the problem has none.
    reference: String,
    compare: String,
    keeps_bytes: bool,
}

struct InputKey<'a> {
    domain: &'a str,
    step_name: &'a str,
    recipe_narrowing: &'a str,
    source: &'a str,
    /// The answer that the recipe's `where` asks for, and the reference that gives it.
    answer_filter: String,
    keeps_bytes: bool,
}

struct AnswerKey<'a> {
    reference: &'a str,
    /// The setter's answer is checked against the reference's by `compare`.
    given_answer: Option<&'a str>,
    compare: &'a str,
}

/// What a recipe adds to the keys of one of its steps.
struct StepSource {
    input: String,
    given_answer: Option<String>,
}

impl<'a> GroupKeys<'a> {
    pub fn new(tools: &'a Tools<'a>, group: &Group) -> Self {
        let Problem {
            description,
            validators,
            answer,
            compare,
            task,
            // The description stands for it.
            format: _,
            // These are hashed with the reference's source.
            extra: _,
            included: _,
            // The seed that is in use is hashed with each step, since `--seed` can replace this
            // one.
            seed: _,
            // Each group has keys of its own.
            groups: _,
            // These decide no test's bytes.
            name: _,
            title: _,
            dir: _,
            origin: _,
            limits: _,
            rules: _,
            total: _,
            solutions: _,
            lenient: _,
            examples: _,
            publication: _,
            settings: _,
            warnings: _,
            unpacked: _,
        } = tools.problem;
        let Group {
            narrowing,
            validators: group_validators,
            repair,
            answer_range,
            compare: group_compare,
            // The description and the narrowing stand for it.
            format: _,
            // These are hashed with each step.
            name: _,
            recipes: _,
            // These decide no test's bytes.
            points: _,
            scoring: _,
            needs: _,
            rules: _,
            limits: _,
        } = group;
        let mut programs: String = validators
            .iter()
            .chain(group_validators)
            .map(|validator| validator_text(tools, validator))
            .collect();
        let reference = reference_key(tools, answer.as_ref(), description, task);
        if let Some(path) = repair {
            programs += &format!("repair {}", tools.source_key(path));
        }
        // The range itself is a part of the narrowing.
        if answer_range.is_some() {
            programs += &format!("answers of {reference}");
        }
        let compare = group_compare.as_ref().unwrap_or(compare);
        Self {
            tools,
            domain: key::digest(&[SAMPLING_VERSION, description, narrowing, &programs]),
            reference,
            compare: compare_text(tools, compare),
            keeps_bytes: compare.keeps_bytes(),
        }
    }

    /// `index` counts the steps of `recipe` from 0.
    pub fn of_step(
        &self,
        recipe: &Recipe,
        index: usize,
        step_name: &str,
        seed: u64,
    ) -> Result<StepKeys, Diagnostic> {
        let Self {
            tools,
            domain,
            reference,
            compare,
            keeps_bytes,
        } = self;
        let Recipe {
            kind,
            narrowing,
            answer: wanted_answer,
            // It is a part of the step's name.
            name: _,
            // The narrowing stands for it.
            format: _,
            node: _,
        } = recipe;
        let source = StepSource::new(tools, kind, index, seed, reference)?;
        let input = InputKey {
            domain,
            step_name,
            recipe_narrowing: narrowing,
            source: &source.input,
            answer_filter: match wanted_answer {
                Some(wanted) => format!("{wanted} {reference}"),
                None => String::new(),
            },
            keeps_bytes: *keeps_bytes,
        };
        let answer = AnswerKey {
            reference,
            given_answer: source.given_answer.as_deref(),
            compare,
        };
        Ok(StepKeys {
            input: input.digest(),
            answer: answer.digest(),
        })
    }
}

impl InputKey<'_> {
    fn digest(&self) -> String {
        let Self {
            domain,
            step_name,
            recipe_narrowing,
            source,
            answer_filter,
            keeps_bytes,
        } = self;
        key::digest(&[
            domain,
            step_name,
            recipe_narrowing,
            source,
            answer_filter,
            &keeps_bytes.key_text(),
        ])
    }
}

impl AnswerKey<'_> {
    fn digest(&self) -> String {
        let Self {
            reference,
            given_answer,
            compare,
        } = *self;
        match given_answer {
            Some(given) => key::digest(&[reference, given, compare]),
            None => reference.to_owned(),
        }
    }
}

impl StepSource {
    fn new(
        tools: &Tools<'_>,
        kind: &RecipeKind,
        index: usize,
        seed: u64,
        reference: &str,
    ) -> Result<Self, Diagnostic> {
        let mut given_answer = None;
        // A recipe's count decides only how many steps there are. But `tricky` is one step, and
        // chooses its inputs by their answers.
        let input = match kind {
            RecipeKind::Edge => format!("edge {seed}"),
            RecipeKind::Tricky(budget) => format!("tricky {budget} {seed} {reference}"),
            RecipeKind::Exhaustive => "exhaustive".to_owned(),
            RecipeKind::Random(_count) => format!("random {seed}"),
            RecipeKind::Input { input, answer } => {
                given_answer.clone_from(answer);
                format!("input {input}")
            }
            RecipeKind::Files(tests) => {
                let StoredTest {
                    input,
                    answer,
                    name: _,
                } = &tests[index];
                let input_hash = hash_file(input)?;
                given_answer = answer.as_deref().map(hash_file).transpose()?;
                input_hash
            }
            RecipeKind::Program {
                program,
                args,
                count: _,
            } => format!("{} {} {seed}", tools.source_key(program), args.key_text()),
        };
        Ok(Self {
            input,
            given_answer,
        })
    }
}

fn hash_file(path: &Path) -> Result<String, Diagnostic> {
    testdata::hash_file(path).map_err(|error| Diagnostic::io("read", path, &error))
}

fn reference_key(
    tools: &Tools<'_>,
    answer: Option<&Answer>,
    description: &str,
    task: &Task,
) -> String {
    let Files {
        input,
        output,
        // It applies only to submissions.
        stdio: _,
    } = task.named_files();
    match (answer, tools.reference_source_key()) {
        (Some(Answer::Solver { question, board }), _) => {
            key::digest(&[&question.key_text(), board, description])
        }
        (Some(Answer::Program(_)), Some(source)) => {
            let files = format!("{} {}", input.key_text(), output.key_text());
            key::digest(&[source, &files])
        }
        (Some(Answer::Program(_)), None) | (None, _) => String::new(),
    }
}

fn compare_text(tools: &Tools<'_>, compare: &Compare) -> String {
    match compare {
        Compare::Builtin(comparison) => comparison.to_string(),
        Compare::Program(checker) => format!(
            "{} {}",
            tools.source_key(&checker.program),
            checker.settings_key_text()
        ),
    }
}

fn validator_text(tools: &Tools<'_>, validator: &Validator) -> String {
    let Validator {
        program,
        protocol,
        args,
    } = validator;
    let protocol = key_text::optional(protocol.map(protocol_text));
    format!(
        "{} {protocol} {};",
        tools.source_key(program),
        args.key_text()
    )
}

fn protocol_text(protocol: Protocol) -> String {
    let name = match protocol {
        Protocol::Testlib => "Testlib",
        Protocol::Kattis => "Kattis",
        Protocol::Lemon => "Lemon",
    };
    name.to_owned()
}
