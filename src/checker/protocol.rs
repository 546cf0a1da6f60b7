//! How to call a setter's checker or interactor, and how to read what it leaves. Nothing here runs a program.

use std::fmt;
use std::str::FromStr;

use num_rational::BigRational;
use num_traits::{One, Signed};

use super::decimal::parse_decimal;
use crate::base::printable;

const LONGEST_MESSAGE: usize = 1000;

const INPUT: &str = "input";
const ANSWER: &str = "answer";
const OUTPUT: &str = "output";
const FEEDBACK: &str = "feedback/";
const KATTIS_FILES: [&str; 5] = [
    "feedback/judgemessage.txt",
    "feedback/teammessage.txt",
    "feedback/score.txt",
    "feedback/score_multiplier.txt",
    "feedback/nextpass.in",
];
const LEMON_FILES: [&str; 2] = ["score", "message"];
const TESTLIB_INTERACTOR_FILES: [&str; 1] = ["tout"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Protocol {
    Testlib,
    Kattis,
    Lemon,
}

/// All names are relative to the program's working folder.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Call {
    pub args: Vec<String>,
    pub input: &'static str,
    pub answer: &'static str,
    /// The file for the contestant's output; `None` if it goes to stdin.
    pub output: Option<&'static str>,
    /// To be made, empty, before the run.
    pub folders: &'static [&'static str],
    /// To be read after the run, into [`Ended::collected`].
    pub collect: &'static [&'static str],
}

/// What a program that exited by itself left behind.
pub(crate) struct Ended<'a> {
    pub code: i32,
    pub stdout: &'a [u8],
    pub stderr: &'a [u8],
    /// One entry for each of [`Call::collect`]; `None` if there is no such file.
    pub collected: &'a [Option<Vec<u8>>],
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Ruling {
    pub outcome: Outcome,
    pub message: String,
    /// The input of a Kattis multi-pass task's next pass.
    pub next_pass: Option<Vec<u8>>,
    /// What a testlib interactor wrote for the checker.
    pub interactor_output: Option<Vec<u8>>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Outcome {
    Accepted,
    Wrong,
    /// A share of the test's points, from 0 to 1.
    Fraction(BigRational),
    /// Never negative. Only the caller knows whether it is more than the test is worth.
    Points(BigRational),
}

impl Protocol {
    /// Only Lemon's checkers are told `full_points`, and they read it as a whole number.
    pub fn checker_call(self, full_points: &str) -> Call {
        match self {
            Self::Testlib => Call::new(&[INPUT, OUTPUT, ANSWER], Some(OUTPUT), &[], &[]),
            Self::Kattis => Call::new(&[INPUT, ANSWER, FEEDBACK], None, &[FEEDBACK], &KATTIS_FILES),
            Self::Lemon => {
                let [score, message] = LEMON_FILES;
                Call::new(
                    &[INPUT, OUTPUT, ANSWER, full_points, score, message],
                    Some(OUTPUT),
                    &[],
                    &LEMON_FILES,
                )
            }
        }
    }

    /// Lemon has no interactor programs, so the problem's loader refuses one.
    pub fn interactor_call(self) -> Call {
        match self {
            Self::Kattis => self.checker_call(""),
            Self::Testlib | Self::Lemon => Call::new(
                &[INPUT, TESTLIB_INTERACTOR_FILES[0], ANSWER],
                None,
                &[],
                &TESTLIB_INTERACTOR_FILES,
            ),
        }
    }

    /// An error is the program's own fault, and so JE. It completes "the checker ..." or "the interactor ...".
    pub fn interpret(self, ended: &Ended<'_>) -> Result<Ruling, String> {
        match self {
            Self::Testlib => testlib(ended),
            Self::Kattis => kattis(ended),
            Self::Lemon => lemon(ended),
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

impl Ended<'_> {
    fn files<const N: usize>(&self) -> [Option<&[u8]>; N] {
        std::array::from_fn(|index| self.collected.get(index)?.as_deref())
    }
}

fn kattis(ended: &Ended<'_>) -> Result<Ruling, String> {
    let [for_judges, for_team, score, multiplier, next_pass] = ended.files();
    let message = first_said(&[for_judges, for_team, Some(ended.stderr)]);
    let outcome = match (ended.code, score, multiplier) {
        (43, ..) if next_pass.is_some() => {
            Err("rejected the output but wrote nextpass.in".to_owned())
        }
        // Older versions of the format allow a score beside a rejection, and it counts for nothing.
        (43, ..) => Ok(Outcome::Wrong),
        (42, None, None) => Ok(Outcome::Accepted),
        (42, Some(score), None) => score_in("score.txt", score).map(Outcome::Points),
        (42, None, Some(multiplier)) => {
            score_in("score_multiplier.txt", multiplier).and_then(|share| {
                let in_range = (share <= BigRational::one()).then_some(Outcome::Fraction(share));
                in_range.ok_or_else(|| {
                    format!(
                        "wrote {} in score_multiplier.txt, which is more than 1",
                        quote(multiplier)
                    )
                })
            })
        }
        (42, Some(_), Some(_)) => Err("wrote both score.txt and score_multiplier.txt".to_owned()),
        (code, ..) => Err(format!(
            "exited with code {code}, where the Kattis protocol has 42 for right, 43 for wrong"
        )),
    };
    Ok(Ruling {
        next_pass: next_pass.map(<[u8]>::to_vec),
        ..ruling(outcome, message)?
    })
}

fn lemon(ended: &Ended<'_>) -> Result<Ruling, String> {
    let [score, message] = ended.files();
    let outcome = match (ended.code, score) {
        // Lemon reads the first word only.
        (0, Some(score)) => {
            score_in("its score file", first_word(score.trim_ascii()).0).map(Outcome::Points)
        }
        (0, None) => {
            Err("wrote no score file, which is its fifth argument in the Lemon protocol".to_owned())
        }
        (code, _) => Err(format!("exited with code {code}")),
    };
    ruling(
        outcome,
        first_said(&[message, Some(ended.stderr), Some(ended.stdout)]),
    )
}

/// `_pc(n)` exits with code n, so the code means nothing until the report on stderr has been read.
fn testlib(ended: &Ended<'_>) -> Result<Ruling, String> {
    const PARTLY: &[u8] = b"partially correct (";
    const POINTS: &[u8] = b"points ";
    const PLAIN: [&[u8]; 5] = [
        b"ok ",
        b"wrong answer ",
        b"wrong output format ",
        b"unexpected eof ",
        b"FAIL ",
    ];
    // The report is one line, and the last: a checker may print notes of its own before it.
    let is_report = |line: &&[u8]| {
        [PARTLY, POINTS]
            .iter()
            .chain(&PLAIN)
            .any(|start| line.starts_with(start))
    };
    let report = ended
        .stderr
        .rsplit(|&byte| byte == b'\n')
        .find(is_report)
        .unwrap_or(ended.stderr);
    let hundred = || BigRational::from_integer(100.into());
    let share = |text: &[u8], is_percent: fn(&BigRational) -> bool| {
        let number = score_in("its report", text)?;
        let share = if is_percent(&number) {
            number / hundred()
        } else {
            number
        };
        let in_range = (share <= BigRational::one()).then_some(Outcome::Fraction(share));
        in_range.ok_or_else(|| format!("gave {} points, where a test has at most 100", quote(text)))
    };
    let (outcome, said) = if let Some(rest) = report.strip_prefix(PARTLY) {
        let (percent, said) = first_word(rest);
        (
            share(percent.strip_suffix(b")").unwrap_or(percent), |_| true),
            said,
        )
    } else if let (7, Some(rest)) = (ended.code, report.strip_prefix(POINTS)) {
        // As Hydro reads it. Luogu has shares only.
        let (points, said) = first_word(rest);
        (share(points, |number| *number > BigRational::one()), said)
    } else {
        let said = PLAIN
            .iter()
            .find_map(|start| report.strip_prefix(*start))
            .unwrap_or(report);
        let outcome = match ended.code {
            0 => Ok(Outcome::Accepted),
            // Python and Java exit with code 1 when they crash, which must not pass for a rejection.
            1 if !is_report(&report) && is_crash(report) => Err("crashed".to_owned()),
            1 | 2 | 4 | 8 => Ok(Outcome::Wrong),
            3 => Err("failed".to_owned()),
            7 => Err("exited with code 7 but reported no points".to_owned()),
            code => Err(format!(
                "exited with code {code}, which has no meaning in the testlib protocol"
            )),
        };
        (outcome, said)
    };
    let [for_checker] = ended.files();
    let message = first_said(&[Some(said), Some(ended.stdout)]);
    Ok(Ruling {
        interactor_output: for_checker.map(<[u8]>::to_vec),
        ..ruling(outcome, message)?
    })
}

fn is_crash(stderr: &[u8]) -> bool {
    const SIGNS: [&[u8]; 3] = [
        b"Traceback (most recent call last):",
        b"Exception in thread \"",
        b"Node.js v",
    ];
    stderr
        .split(|&byte| byte == b'\n')
        .any(|line| SIGNS.iter().any(|sign| line.starts_with(sign)))
}

fn ruling(outcome: Result<Outcome, String>, message: String) -> Result<Ruling, String> {
    match outcome {
        Ok(outcome) => Ok(Ruling {
            outcome,
            message,
            next_pass: None,
            interactor_output: None,
        }),
        Err(fault) if message.is_empty() => Err(fault),
        Err(fault) => Err(format!("{fault}: {message}")),
    }
}

fn score_in(place: &str, text: &[u8]) -> Result<BigRational, String> {
    let score = str::from_utf8(text)
        .ok()
        .and_then(parse_decimal)
        .filter(|score| !score.is_negative());
    score.ok_or_else(|| {
        format!(
            "wrote {} in {place}, which is not a score of 0 or more",
            quote(text)
        )
    })
}

fn first_word(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(
        text.iter()
            .position(u8::is_ascii_whitespace)
            .unwrap_or(text.len()),
    )
}

fn first_said(texts: &[Option<&[u8]>]) -> String {
    let said = texts
        .iter()
        .flatten()
        .map(|text| text.trim_ascii())
        .find(|text| !text.is_empty());
    printable::head(said.unwrap_or_default(), LONGEST_MESSAGE)
}

fn quote(text: &[u8]) -> String {
    format!("`{}`", printable::head(text.trim_ascii(), 40))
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
