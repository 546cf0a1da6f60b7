//! A built-in comparison as a C++ checker, for judges that have no such comparison.

use crate::base::text;
use crate::base::units::MIB;
use crate::checker::{Comparison, KattisFlags, Protocol};
use crate::problem::{CheckerProgram, Compare};

const HEADING: &str = "// A checker written by gridjudge for the comparison: ";

pub(super) fn checker(comparison: &Comparison, protocol: Protocol) -> String {
    let by_case = KattisFlags {
        case_sensitive: true,
        ..KattisFlags::default()
    };
    let (mode, flags) = match *comparison {
        Comparison::Exact => ("EXACT", by_case),
        Comparison::Lines => ("LINES", by_case),
        Comparison::Tokens => ("TOKENS", by_case),
        Comparison::Float(error) => (
            "TOKENS",
            KattisFlags {
                absolute_tolerance: Some(error),
                relative_tolerance: Some(error),
                ..by_case
            },
        ),
        Comparison::Kattis(flags) => ("TOKENS", flags),
    };
    // `float` goes by the decimals as written, so what reading them as doubles loses is forgiven.
    let slack = if matches!(comparison, Comparison::Float(_)) {
        f64::EPSILON
    } else {
        0.0
    };
    let [absolute, relative] =
        [flags.absolute_tolerance, flags.relative_tolerance].map(|error| error.unwrap_or(-1.0));
    format!(
        "{HEADING}{comparison}\n\
         enum Mode {{ EXACT, LINES, TOKENS }};\n\
         const Mode MODE = {mode};\n\
         const bool KATTIS = {}, IGNORE_CASE = {}, KEEP_SPACING = {};\n\
         const double ABSOLUTE = {absolute:e}, RELATIVE = {relative:e}, SLACK = {slack:e};  // below 0: not allowed\n\n{}",
        protocol == Protocol::Kattis,
        !flags.case_sensitive,
        flags.space_change_sensitive,
        include_str!("cpp/compare.cpp")
    )
}

/// The comparison that `judge` stands for if it is an unchanged [`checker`], or else the program itself.
pub(super) fn recognise(judge: CheckerProgram) -> Compare {
    let builtin = || {
        let source = text::read(&judge.program, MIB).ok()?;
        let comparison = source.lines().next()?.strip_prefix(HEADING)?.parse().ok()?;
        (source == checker(&comparison, judge.protocol)).then_some(comparison)
    };
    builtin().map_or(Compare::Program(judge), Compare::Builtin)
}
