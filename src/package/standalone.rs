//! A built-in comparison as a C++ checker, for judges that have no such comparison.

use crate::base::text;
use crate::base::units::MIB;
use crate::checker::{Comparison, KattisFlags, Protocol, Spacing};
use crate::problem::{CheckerProgram, Compare};

const HEADING: &str = "// A checker written by gridjudge for the comparison: ";

/// For a judge that runs a checker even after an interactor.
pub(super) const ACCEPTING_CHECKER: &str = "\
// A checker written by gridjudge. The interactor has already decided the verdict.
#include <cstdio>

int main() { return std::fputs(\"ok accepted by the interactor\\n\", stderr) < 0 ? 3 : 0; }
";

/// The flags of Kattis's default validator that treat case and numbers as `comparison` does.
pub(super) fn token_flags(comparison: &Comparison) -> KattisFlags {
    let case_sensitive = KattisFlags {
        case_sensitive: true,
        ..KattisFlags::default()
    };
    match *comparison {
        Comparison::Exact | Comparison::Lines | Comparison::Tokens | Comparison::Spacing(_) => {
            case_sensitive
        }
        Comparison::Float(tolerance) => KattisFlags {
            absolute_tolerance: Some(tolerance),
            relative_tolerance: Some(tolerance),
            ..case_sensitive
        },
        Comparison::Kattis(flags) => flags,
    }
}

pub(super) fn checker(comparison: &Comparison, protocol: Protocol) -> String {
    let is_kattis = protocol == Protocol::Kattis;
    write(comparison, &format!("const bool KATTIS = {is_kattis},"))
}

/// It follows testlib, and also Kattis, because converters such as p2d copy it there unchanged.
pub(super) fn polygon_checker(comparison: &Comparison) -> String {
    let protocol = "// Only under the Kattis protocol is the third argument a folder.\n\
        #define KATTIS std::ofstream(argv[3] + std::string(\"/judgemessage.txt\")).is_open()\n\
        const bool";
    write(comparison, protocol)
}

/// `protocol` is C++ that defines `KATTIS`, and goes on to declare constants of type `bool`.
fn write(comparison: &Comparison, protocol: &str) -> String {
    let mode = match comparison {
        Comparison::Exact => "EXACT",
        Comparison::Lines => "LINES",
        Comparison::Spacing(rule) => return spacing_checker(*rule, protocol),
        Comparison::Tokens | Comparison::Float(_) | Comparison::Kattis(_) => "TOKENS",
    };
    let flags = token_flags(comparison);
    // `float` compares the decimals as written, so the rounding error of doubles is allowed for.
    let slack = if matches!(comparison, Comparison::Float(_)) {
        f64::EPSILON
    } else {
        0.0
    };
    let absolute = flags.absolute_tolerance.unwrap_or(-1.0);
    let relative = flags.relative_tolerance.unwrap_or(-1.0);
    format!(
        "{HEADING}{comparison}\n\
         enum Mode {{ EXACT, LINES, TOKENS }};\n\
         const Mode MODE = {mode};\n\
         {protocol} IGNORE_CASE = {}, KEEP_SPACING = {};\n\
         const double ABSOLUTE = {absolute:e}, RELATIVE = {relative:e}, SLACK = {slack:e};  \
         // below 0: not allowed\n\n{}",
        !flags.case_sensitive,
        flags.space_change_sensitive,
        include_str!("cpp/compare.cpp")
    )
}

fn spacing_checker(rule: Spacing, protocol: &str) -> String {
    let (mode, ignore_blank_lines) = match rule {
        Spacing::Words => ("WORDS", false),
        Spacing::Strict => ("STRICT", false),
        Spacing::LemonLines => ("LEMON_LINES", false),
        Spacing::Diff {
            all_space: false,
            blank_lines,
        } => ("DIFF", blank_lines),
        Spacing::Diff {
            all_space: true,
            blank_lines,
        } => ("DIFF_ALL_SPACE", blank_lines),
    };
    format!(
        "{HEADING}{rule}\n\
         enum Mode {{ WORDS, STRICT, LEMON_LINES, DIFF, DIFF_ALL_SPACE }};\n\
         const Mode MODE = {mode};\n\
         {protocol} IGNORE_BLANK_LINES = {ignore_blank_lines};\n\n{}",
        include_str!("cpp/compare_spacing.cpp")
    )
}

/// The built-in comparison, if `program` is an unchanged [`checker`], and otherwise the program.
pub(super) fn recognise(program: CheckerProgram) -> Compare {
    match written_for(&program) {
        Some(comparison) => Compare::Builtin(comparison),
        None => Compare::Program(program),
    }
}

fn written_for(program: &CheckerProgram) -> Option<Comparison> {
    let source = text::read(&program.program, MIB).ok()?;
    let first_line = source.lines().next()?;
    let comparison = first_line.strip_prefix(HEADING)?.parse().ok()?;
    let is_unchanged =
        source == checker(&comparison, program.protocol) || source == polygon_checker(&comparison);
    is_unchanged.then_some(comparison)
}
