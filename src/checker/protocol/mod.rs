//! How to call a setter's checker or interactor, and how to read its result.
//!
//! Nothing here runs a program.

mod kattis;
mod lemon;
mod result;
mod testlib;

use std::fmt;
use std::str::FromStr;

pub(crate) use kattis::NEXT_PASS_FILE;
pub(crate) use result::{CheckerOutput, CheckerResult, CheckerVerdict};
pub(crate) use testlib::STATE_FILE;

const INPUT: &str = "input";
const ANSWER: &str = "answer";
const OUTPUT: &str = "output";
const FEEDBACK: &str = "feedback/";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Protocol {
    Testlib,
    Kattis,
    Lemon,
}

/// The arguments and files of one run. All names are relative to the program's working folder.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Call {
    pub args: Vec<String>,
    pub input: &'static str,
    pub answer: &'static str,
    /// The file for the contestant's output, or `None` if it goes to stdin.
    pub output: Option<&'static str>,
    /// The empty folders to create before the run.
    pub folders: &'static [&'static str],
    /// The files to read after the run, into [`CheckerOutput::collected`].
    pub collect: &'static [&'static str],
}

impl Protocol {
    /// Only Lemon's checkers are told `full_points`, and they read it as a whole number.
    pub fn checker_call(self, full_points: &str) -> Call {
        match self {
            Self::Testlib => Call::new(&[INPUT, OUTPUT, ANSWER], Some(OUTPUT), &[], &[]),
            Self::Kattis => Call::new(
                &[INPUT, ANSWER, FEEDBACK],
                None,
                &[FEEDBACK],
                &kattis::FILES,
            ),
            Self::Lemon => {
                let [score, message] = lemon::FILES;
                let args = [INPUT, OUTPUT, ANSWER, full_points, score, message];
                Call::new(&args, Some(OUTPUT), &[], &lemon::FILES)
            }
        }
    }

    /// Lemon has no interactor programs, so the problem's loader refuses one.
    pub fn interactor_call(self) -> Call {
        match self {
            Self::Kattis => self.checker_call(""),
            Self::Testlib | Self::Lemon => {
                let args = [INPUT, testlib::INTERACTOR_OUTPUT, ANSWER];
                Call::new(&args, None, &[], &[testlib::INTERACTOR_OUTPUT])
            }
        }
    }

    /// Lets a testlib program ask for another pass, as it may in Hydro. A Kattis one always may.
    pub fn in_passes(self, mut call: Call, most_passes: u32) -> Call {
        if self == Self::Testlib && most_passes > 1 {
            call.collect = &testlib::FILES_IN_PASSES;
        }
        call
    }

    /// An error means that the program is faulty, so the verdict is JE. The text completes
    /// "the checker ..." or "the interactor ...".
    pub fn interpret(self, output: &CheckerOutput<'_>) -> Result<CheckerResult, String> {
        match self {
            Self::Testlib => testlib::interpret(output),
            Self::Kattis => kattis::interpret(output),
            Self::Lemon => lemon::interpret(output),
        }
    }
}

impl Call {
    fn new(
        args: &[&str],
        output: Option<&'static str>,
        folders: &'static [&'static str],
        collect: &'static [&'static str],
    ) -> Self {
        let args = args.iter().map(|&arg| arg.to_owned()).collect();
        Self {
            args,
            input: INPUT,
            answer: ANSWER,
            output,
            folders,
            collect,
        }
    }
}

impl FromStr for Protocol {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let known = [Self::Testlib, Self::Kattis, Self::Lemon];
        let named = known
            .into_iter()
            .find(|protocol| protocol.to_string().eq_ignore_ascii_case(text.trim()));
        named.ok_or_else(|| format!("`{text}` is not a protocol; use testlib, kattis or lemon"))
    }
}

impl fmt::Display for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Testlib => "testlib",
            Self::Kattis => "kattis",
            Self::Lemon => "lemon",
        })
    }
}
