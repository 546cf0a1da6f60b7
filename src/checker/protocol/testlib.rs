//! Reads the result of a testlib checker or interactor: its exit code and its report on stderr.
//!
//! The checker may quote the contestant's output, before its report or inside it, so any line of
//! stderr may be the contestant's. Only the exit code is certainly the checker's. A line therefore
//! counts only if testlib would write it with that exit code, and the lowest such line wins.

use num_rational::BigRational;
use num_traits::{One, Zero};

use super::result::{
    CheckerOutput, CheckerResult, CheckerVerdict, first_message, parse_score, quote,
    split_first_word,
};

/// The file in which an interactor writes for the checker.
pub(super) const INTERACTOR_OUTPUT: &str = "tout";

/// The only file that is kept for the next pass.
pub(crate) const STATE_FILE: &str = "state.txt";
pub(super) const FILES_IN_PASSES: [&str; 3] = [INTERACTOR_OUTPUT, "nextpass.in", STATE_FILE];

const OK_CODE: i32 = 0;
const WRONG_CODES: [i32; 4] = [1, 2, 4, 8];
const FAIL_CODE: i32 = 3;
const POINTS_CODE: i32 = 7;
/// `_pc(n)` exits with n plus one of these, depending on how testlib was compiled.
const PARTIAL_BASE_CODES: [i32; 2] = [0, 50];

const PREFIXES: [(&[u8], Kind); 7] = [
    (b"ok ", Kind::Ok),
    (b"wrong answer ", Kind::Wrong),
    (b"wrong output format ", Kind::Wrong),
    (b"unexpected eof ", Kind::Wrong),
    (b"FAIL ", Kind::Fail),
    (b"partially correct (", Kind::Partial),
    (b"points ", Kind::Points),
];
/// How Python, Java and Node.js begin a line when a program crashes.
const CRASH_PREFIXES: [&[u8]; 3] = [
    b"Traceback (most recent call last):",
    b"Exception in thread \"",
    b"Node.js v",
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Ok,
    Wrong,
    Fail,
    Partial,
    Points,
}

/// A line that begins as testlib's report does.
struct Report<'a> {
    kind: Kind,
    starts_stderr: bool,
    /// The score of `Partial` and `Points`, as written.
    number: &'a [u8],
    /// The rest of stderr, because a comment may have many lines.
    comment: &'a [u8],
}

pub(super) fn interpret(output: &CheckerOutput<'_>) -> Result<CheckerResult, String> {
    let (verdict, comment) = decide(output.code, output.stderr, output.raw_points);
    let message = first_message(&[Some(comment), Some(output.stdout)]);
    let mut result = CheckerResult::new(verdict, message)?;
    let [for_checker, next_pass] = output.files();
    let full_share = CheckerVerdict::Fraction(BigRational::one());
    if result.verdict == CheckerVerdict::Accepted || result.verdict == full_share {
        result.next_pass = next_pass.map(<[u8]>::to_vec);
    }
    result.interactor_output = for_checker.map(<[u8]>::to_vec);
    Ok(result)
}

/// Returns the verdict and the checker's comment.
fn decide(code: i32, stderr: &[u8], raw_points: bool) -> (Result<CheckerVerdict, String>, &[u8]) {
    let all = reports(stderr);
    let opens_with_ok = stderr.starts_with(b"ok ");
    let mut lowest: Option<(Result<CheckerVerdict, String>, &[u8])> = None;
    for report in &all {
        if !report.agrees_with(code, opens_with_ok) {
            continue;
        }
        let verdict = report.verdict(raw_points);
        // A note such as `points of the polygon` is no report.
        let is_note = report.kind != Kind::Fail && verdict.is_err() && !report.starts_stderr;
        let is_lower = lowest
            .as_ref()
            .is_none_or(|(known, _)| rank(&verdict) < rank(known));
        if is_lower && !is_note {
            lowest = Some((verdict, report.comment));
        }
    }
    lowest.unwrap_or_else(|| (from_exit_code(code, stderr), stderr))
}

fn reports(stderr: &[u8]) -> Vec<Report<'_>> {
    let mut found = Vec::new();
    let later_lines = memchr::memchr_iter(b'\n', stderr).map(|end| end + 1);
    for start in std::iter::once(0).chain(later_lines) {
        for (prefix, kind) in PREFIXES {
            let Some(rest) = stderr[start..].strip_prefix(prefix) else {
                continue;
            };
            let (word, comment) = match kind {
                Kind::Partial | Kind::Points => split_first_word(rest),
                Kind::Ok | Kind::Wrong | Kind::Fail => (&b""[..], rest),
            };
            found.push(Report {
                kind,
                starts_stderr: start == 0,
                number: word.strip_suffix(b")").unwrap_or(word),
                comment,
            });
        }
    }
    found
}

impl Report<'_> {
    /// Whether a checker that exited with `code` may have meant this report.
    fn agrees_with(&self, code: i32, opens_with_ok: bool) -> bool {
        // Hydro and Lemon read only the start of stderr, so checkers written for them may always
        // exit with code 0. Such a report can only lower the result.
        if code == OK_CODE && self.starts_stderr {
            return true;
        }
        match self.kind {
            Kind::Ok => code == OK_CODE,
            Kind::Wrong => WRONG_CODES.contains(&code),
            Kind::Fail => code == FAIL_CODE,
            Kind::Points => code == POINTS_CODE,
            Kind::Partial if code == OK_CODE && !opens_with_ok => true,
            // A checker that does not use testlib may reject with no report of its own.
            Kind::Partial if WRONG_CODES.contains(&code) && !self.starts_stderr => false,
            Kind::Partial if code == POINTS_CODE && self.starts_stderr => true,
            Kind::Partial => self.is_partial_with_code(code),
        }
    }

    fn is_partial_with_code(&self, code: i32) -> bool {
        let mut percentages = PARTIAL_BASE_CODES.iter().map(|base| code - base);
        percentages.any(|percent| self.number == percent.to_string().as_bytes())
    }

    fn verdict(&self, raw_points: bool) -> Result<CheckerVerdict, String> {
        match self.kind {
            Kind::Ok => Ok(CheckerVerdict::Accepted),
            Kind::Wrong => Ok(CheckerVerdict::Wrong),
            Kind::Fail => Err("failed".to_owned()),
            Kind::Partial => from_percent(self.number),
            Kind::Points if raw_points => {
                parse_score("its report", self.number).map(CheckerVerdict::Points)
            }
            Kind::Points => from_points(self.number),
        }
    }
}

/// Orders verdicts from the worst for the contestant to the best. A failure is the worst.
fn rank(verdict: &Result<CheckerVerdict, String>) -> Option<BigRational> {
    Some(match verdict.as_ref().ok()? {
        CheckerVerdict::Accepted => BigRational::one(),
        CheckerVerdict::Wrong => BigRational::zero(),
        CheckerVerdict::Fraction(number) | CheckerVerdict::Points(number) => number.clone(),
    })
}

fn from_percent(text: &[u8]) -> Result<CheckerVerdict, String> {
    let share = parse_score("its report", text)? / BigRational::from_integer(100.into());
    if share > BigRational::one() {
        return Err(format!(
            "gave {} points, but the maximum for a test is 100",
            quote(text)
        ));
    }
    Ok(CheckerVerdict::Fraction(share))
}

/// As in Hydro, a number up to 1 is a share, and a larger one a percentage. Luogu has only shares.
fn from_points(text: &[u8]) -> Result<CheckerVerdict, String> {
    let number = parse_score("its report", text)?;
    if number > BigRational::one() {
        return from_percent(text);
    }
    Ok(CheckerVerdict::Fraction(number))
}

/// The verdict of a checker that wrote no report.
fn from_exit_code(code: i32, stderr: &[u8]) -> Result<CheckerVerdict, String> {
    match code {
        OK_CODE => Ok(CheckerVerdict::Accepted),
        // Python and Java exit with code 1 when they crash, which must not count as a rejection.
        1 if is_crash(stderr) => Err("crashed".to_owned()),
        code if WRONG_CODES.contains(&code) => Ok(CheckerVerdict::Wrong),
        FAIL_CODE => Err("failed".to_owned()),
        POINTS_CODE => Err("exited with code 7 but reported no points".to_owned()),
        code => Err(format!(
            "exited with code {code}, which has no meaning in the testlib protocol"
        )),
    }
}

fn is_crash(stderr: &[u8]) -> bool {
    let mut lines = stderr.split(|&byte| byte == b'\n');
    lines.any(|line| CRASH_PREFIXES.iter().any(|prefix| line.starts_with(prefix)))
}
