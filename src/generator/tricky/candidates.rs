//! Makes the inputs that may become tests, and gets the reference's answer to each.

use super::answer_summary::AnswerSummary;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::rng::Rng;
use crate::base::{parallel, printable};
use crate::generator::plan::Step;
use crate::generator::tools::Tools;

use crate::input::{Extent, Format, Growth, Input, Reading, Tricky};

/// An input of at most this many bytes is shown in full when a program fails on it.
const LONGEST_SHOWN: usize = 300;

/// A valid input, with its answer if the problem has a reference.
#[derive(Clone)]
pub(in crate::generator) struct Candidate {
    pub bytes: Vec<u8>,
    pub answer: Option<Vec<u8>>,
    pub(super) label: String,
    pub(super) input: Input,
    pub(super) input_hash: blake3::Hash,
    pub(super) summary: Option<AnswerSummary>,
    /// The idea and the seed that made it, or that made the input that it was derived from.
    pub(super) idea: usize,
    pub(super) seed: u64,
}

/// How to make one candidate.
pub(super) struct Request<'a> {
    pub source: Source<'a>,
    pub seed: u64,
}

pub(super) enum Source<'a> {
    Idea(usize, Extent),
    Nearby(&'a Candidate),
    Grown(&'a Candidate, Growth),
    Halfway(&'a Candidate, &'a Candidate),
    Shrunk(&'a Candidate, &'a Input),
}

/// An input that no program has seen yet.
#[derive(Clone)]
pub(super) struct Draft {
    pub input: Input,
    idea: usize,
    seed: u64,
}

pub(super) struct Trials<'a> {
    pub tools: &'a Tools<'a>,
    pub step: &'a Step<'a>,
    pub format: &'a Format,
    pub tricky: &'a Tricky<'a>,
}

impl Candidate {
    pub(super) fn labelled(self, label: &str) -> Self {
        Self {
            label: label.to_owned(),
            ..self
        }
    }

    pub(super) fn answer_hash(&self) -> Option<blake3::Hash> {
        Some(self.summary.as_ref()?.hash)
    }

    /// It is empty if there is no answer.
    pub(super) fn kind(&self) -> &str {
        self.summary.as_ref().map_or("", |summary| &summary.kind)
    }
}

impl<'a> Request<'a> {
    pub fn new(source: Source<'a>, rng: &mut Rng) -> Self {
        let seed = rng.below(u64::MAX);
        Self { source, seed }
    }

    pub fn idea(idea: usize, extent: Extent, rng: &mut Rng) -> Self {
        Self::new(Source::Idea(idea, extent), rng)
    }
}

impl Trials<'_> {
    /// There is one result for each request.
    pub fn run(&self, requests: &[Request<'_>]) -> Result<Vec<Option<Candidate>>, Failure> {
        parallel::try_map(requests, self.tools.context.jobs, |request| {
            self.run_one(request)
        })
    }

    /// It is `None` if no input was found, or if `where` asks for another answer.
    pub fn run_one(&self, request: &Request<'_>) -> Result<Option<Candidate>, Failure> {
        match self.draft(request) {
            Some(draft) => self.evaluate(draft),
            None => Ok(None),
        }
    }

    /// This step runs no program.
    pub fn draft(&self, request: &Request<'_>) -> Option<Draft> {
        let tricky = self.tricky;
        let (input, idea, seed) = match request.source {
            Source::Idea(idea, extent) => {
                let input = tricky.draw(idea, extent, request.seed);
                (input, idea, request.seed)
            }
            Source::Nearby(parent) => {
                let mut rng = Rng::new(request.seed, &["nearby"]);
                let input = tricky.nearby(&parent.input, &mut rng);
                (input, parent.idea, parent.seed)
            }
            Source::Halfway(from, to) => {
                (tricky.halfway(&from.input, &to.input), from.idea, from.seed)
            }
            Source::Shrunk(parent, input) => (Some(input.clone()), parent.idea, parent.seed),
            Source::Grown(parent, growth) => {
                let input = tricky.grown(&parent.input, growth, request.seed);
                (input, parent.idea, parent.seed)
            }
        };
        Some(Draft {
            input: input?,
            idea,
            seed,
        })
    }

    pub fn evaluate(&self, draft: Draft) -> Result<Option<Candidate>, Failure> {
        let Draft {
            mut input,
            idea,
            seed,
        } = draft;
        let label = self.tricky.label(idea).to_owned();
        let name = format!("{}-{label}", self.step.name);
        let Some(bytes) = self.admit(&mut input, &name)? else {
            return Ok(None);
        };
        let answer = self
            .tools
            .answer(&bytes, &name)
            .map_err(|failure| with_input(failure, &bytes))?;
        if let Some(answer) = &answer
            && !self.tools.wants_answer(self.step, answer)
        {
            return Ok(None);
        }
        Ok(Some(Candidate {
            input_hash: blake3::hash(&bytes),
            summary: answer.as_deref().map(AnswerSummary::new),
            label,
            input,
            bytes,
            answer,
            idea,
            seed,
        }))
    }

    /// Repairs `input` in place. Returns its bytes, or `None` if it is turned down.
    fn admit(&self, input: &mut Input, name: &str) -> Result<Option<Vec<u8>>, Failure> {
        let group = self.step.group;
        let drawn = self.format.write(input);
        let bytes = match self.tools.admit_drawn(group, self.format, drawn, name)? {
            Ok(bytes) => bytes,
            Err(rejection) => {
                self.tools.rejections.add(&rejection);
                return Ok(None);
            }
        };
        if self.tools.problem.groups[group].repair.is_some() {
            *input = self.format.read(&bytes, name, Reading::Strict)?;
        }
        Ok(Some(bytes))
    }
}

/// A candidate is in no file, so the message has to show it.
fn with_input(failure: Failure, input: &[u8]) -> Failure {
    match failure {
        Failure::Author(mistake @ Diagnostic { help: None, .. })
            if input.len() <= LONGEST_SHOWN =>
        {
            let input = printable::head(input, LONGEST_SHOWN);
            mistake.help(format!("the input is {input:?}")).into()
        }
        other => other,
    }
}
