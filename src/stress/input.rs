//! An input that is not among the stored tests, and a program's failure on one.

use std::borrow::Cow;
use std::sync::OnceLock;

use crate::base::error::Failure;
use crate::base::printable;
use crate::grader::TestResult;

/// A valid input. Its answer is computed once, however many programs run on it.
pub(crate) struct FreshInput {
    /// The group whose limits and comparison apply.
    pub group: usize,
    pub bytes: Vec<u8>,
    pub origin: InputOrigin,
    pub(super) answer: OnceLock<Result<ReferenceAnswer, Failure>>,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum InputOrigin {
    Random,
    /// It is from the listing of all possible inputs.
    Listed,
    /// It packs many listed rows into one input.
    Packed,
    /// It is the edge case with this label.
    Edge(String),
    /// It is from the idea of `tricky` with this label.
    Tricky(String),
    /// It was made from a slow input, to be slower still.
    Climbed,
    /// It is the output of this command.
    Generator(String),
    /// It is the test or the file with this name.
    Stored(String),
}

/// The answer is `None` where a checker or an interactor needs none.
pub(super) type ReferenceAnswer = Result<Option<Vec<u8>>, Unanswered>;

/// The brute force failed on an input.
#[derive(Clone)]
pub(crate) struct Unanswered {
    pub why: String,
    /// It ran out of time or memory, as it would on any larger input.
    pub too_large: bool,
}

/// An input, and how a program failed on it.
#[derive(Clone)]
pub(crate) struct Counterexample {
    pub group: usize,
    pub input: Vec<u8>,
    pub origin: InputOrigin,
    /// This is `None` where a checker or an interactor needs no answer.
    pub answer: Option<Vec<u8>>,
    /// This is `None` in an interactive task.
    pub output: Option<Vec<u8>>,
    pub result: TestResult,
}

impl FreshInput {
    pub(super) fn new(group: usize, bytes: Vec<u8>, origin: InputOrigin) -> Self {
        Self {
            group,
            bytes,
            origin,
            answer: OnceLock::new(),
        }
    }
}

impl InputOrigin {
    /// What messages call the input.
    pub fn name(&self) -> Cow<'_, str> {
        match self {
            Self::Random => "a random input".into(),
            Self::Listed => "a listed input".into(),
            Self::Packed => "an exhaustive input".into(),
            Self::Edge(label) => format!("the edge case {label}").into(),
            Self::Tricky(label) => format!("the tricky case {label}").into(),
            Self::Climbed => "a search for slow inputs".into(),
            Self::Generator(command) => format!("the output of `{command}`").into(),
            Self::Stored(name) => name.into(),
        }
    }
}

impl Counterexample {
    /// Returns the same input with its answer, to run another program on.
    pub fn to_input(&self) -> FreshInput {
        FreshInput {
            answer: OnceLock::from(Ok(Ok(self.answer.clone()))),
            ..FreshInput::new(self.group, self.input.clone(), self.origin.clone())
        }
    }

    /// Whether both have the same verdict, and for a crash also the same signal or exit code.
    pub(super) fn fails_like(&self, other: &Self) -> bool {
        self.result.verdict == other.result.verdict && self.result.exit == other.result.exit
    }
}

/// Quotes an input for an error message.
pub(super) fn quoted(input: &[u8]) -> String {
    let start = printable::head(input.trim_ascii_end(), 400);
    format!("the input was:\n{start}")
}
