//! Reads the result of a testlib checker or interactor: its exit code and its report on stderr.

use num_rational::BigRational;
use num_traits::One;

use super::result::{
    CheckerOutput, CheckerResult, CheckerVerdict, first_message, parse_score, quote,
    split_first_word,
};

/// The file in which an interactor writes for the checker.
pub(super) const INTERACTOR_OUTPUT: &str = "tout";

const PARTIAL_PREFIX: &[u8] = b"partially correct (";
const POINTS_PREFIX: &[u8] = b"points ";
const VERDICT_PREFIXES: [&[u8]; 5] = [
    b"ok ",
    b"wrong answer ",
    b"wrong output format ",
    b"unexpected eof ",
    b"FAIL ",
];
/// How Python, Java and Node.js begin a line when a program crashes.
const CRASH_PREFIXES: [&[u8]; 3] = [
    b"Traceback (most recent call last):",
    b"Exception in thread \"",
    b"Node.js v",
];

pub(super) fn interpret(output: &CheckerOutput<'_>) -> Result<CheckerResult, String> {
    // The last report counts, because a checker may print its own notes before it.
    let mut lines_from_last = output.stderr.rsplit(|&byte| byte == b'\n');
    let report = lines_from_last.find(|line| is_report(line));
    let (verdict, comment) = read_report(output.code, report.unwrap_or(output.stderr));
    let message = first_message(&[Some(comment), Some(output.stdout)]);
    let mut result = CheckerResult::new(verdict, message)?;
    let [for_checker] = output.files();
    result.interactor_output = for_checker.map(<[u8]>::to_vec);
    Ok(result)
}

fn is_report(line: &[u8]) -> bool {
    starts_with_any(line, &[PARTIAL_PREFIX, POINTS_PREFIX])
        || starts_with_any(line, &VERDICT_PREFIXES)
}

/// Returns the verdict and the checker's comment. `_pc(n)` exits with code n, so the report has to
/// be read before the exit code.
fn read_report(code: i32, report: &[u8]) -> (Result<CheckerVerdict, String>, &[u8]) {
    if let Some(rest) = report.strip_prefix(PARTIAL_PREFIX) {
        let (word, comment) = split_first_word(rest);
        let percent = word.strip_suffix(b")").unwrap_or(word);
        return (from_percent(percent), comment);
    }
    if code == 7
        && let Some(rest) = report.strip_prefix(POINTS_PREFIX)
    {
        let (points, comment) = split_first_word(rest);
        return (from_points(points), comment);
    }
    let comment = VERDICT_PREFIXES
        .iter()
        .find_map(|prefix| report.strip_prefix(*prefix));
    (from_exit_code(code, report), comment.unwrap_or(report))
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

fn from_exit_code(code: i32, report: &[u8]) -> Result<CheckerVerdict, String> {
    match code {
        0 => Ok(CheckerVerdict::Accepted),
        // Python and Java exit with code 1 when they crash, which must not count as a rejection.
        1 if !is_report(report) && is_crash(report) => Err("crashed".to_owned()),
        1 | 2 | 4 | 8 => Ok(CheckerVerdict::Wrong),
        3 => Err("failed".to_owned()),
        7 => Err("exited with code 7 but reported no points".to_owned()),
        code => Err(format!(
            "exited with code {code}, which has no meaning in the testlib protocol"
        )),
    }
}

fn is_crash(stderr: &[u8]) -> bool {
    let mut lines = stderr.split(|&byte| byte == b'\n');
    lines.any(|line| starts_with_any(line, &CRASH_PREFIXES))
}

fn starts_with_any(line: &[u8], prefixes: &[&[u8]]) -> bool {
    prefixes.iter().any(|prefix| line.starts_with(prefix))
}
