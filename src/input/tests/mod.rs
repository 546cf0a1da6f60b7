//! The language as a whole, through [`Format`]'s own methods.

mod bundled;
pub(super) mod conditions;
mod listing;
pub(super) mod properties;
mod reading;
mod refusals;
mod sampling;
mod statement;
mod tricky;

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use super::codec::check::check_block;
use super::{Format, Input, Naming, Reading, Scale};
use crate::base::diagnostic::Diagnostic;
use crate::base::rng::Rng;
use crate::solver::Solver;
use crate::yaml::Node;

static SOLVER: LazyLock<Arc<Solver>> = LazyLock::new(|| Arc::new(Solver::new()));

fn constraints(format: &Format) -> Vec<String> {
    format
        .constraints(&Naming::default())
        .into_iter()
        .map(|line| line.text)
        .collect()
}

fn narrowing(format: &Format) -> Vec<String> {
    format
        .narrowing(&Naming::default())
        .into_iter()
        .map(|line| line.text)
        .collect()
}

fn try_format(input: &str) -> Result<Format, Diagnostic> {
    Format::parse(&Node::parse("p.yaml", input)?, SOLVER.clone())
}

fn format(input: &str) -> Format {
    try_format(input).unwrap_or_else(|diagnostic| panic!("{input}: {diagnostic}"))
}

/// The format of one variable `v`.
fn single(domain: &str) -> Format {
    format(&format!("{{lines: [v], vars: {{v: {domain}}}}}"))
}

fn try_narrow(format: &Format, narrowing: &str) -> Result<Format, Diagnostic> {
    format.narrow(&Node::parse("w.yaml", narrowing)?)
}

fn narrow(format: &Format, narrowing: &str) -> Format {
    try_narrow(format, narrowing).unwrap_or_else(|diagnostic| panic!("{narrowing}: {diagnostic}"))
}

fn scale(seed: u64) -> Scale {
    if seed % 4 == 3 {
        Scale::Upto(seed % 7)
    } else {
        Scale::Mixed(seed)
    }
}

fn rng(seed: u64) -> Rng {
    Rng::new(seed, &["format"])
}

/// `input` as written, once it has passed both readers and the checker.
fn checked_text(format: &Format, input: &Input) -> String {
    let text = String::from_utf8(format.write(input)).unwrap();
    let shown = crate::base::printable::head(text.as_bytes(), 300);
    let checked = check_block(
        format,
        &format.root,
        0,
        &input.values,
        &mut format.new_env(),
    );
    assert_eq!(checked, Ok(()), "{shown}");
    for reading in [Reading::Strict, Reading::Lenient] {
        let read = format
            .read(text.as_bytes(), "in", reading)
            .unwrap_or_else(|diagnostic| panic!("{diagnostic}\n{shown}"));
        assert!(
            read == *input,
            "{reading:?} reads another value from\n{shown}"
        );
    }
    text
}

fn texts(format: &Format, scale: impl Fn(u64) -> Scale, count: u64) -> Vec<String> {
    (0..count)
        .map(|seed| checked_text(format, &format.sample(&mut rng(seed), scale(seed)).unwrap()))
        .collect()
}

fn edge_texts(format: &Format) -> BTreeMap<String, String> {
    format
        .edges(&mut rng(0))
        .unwrap()
        .into_iter()
        .map(|(label, input)| (label, checked_text(format, &input)))
        .collect()
}

/// The integers on each line, read with none of the code under test.
fn numbers(text: &str) -> Vec<Vec<i64>> {
    let mut lines = Vec::new();
    for line in text.strip_suffix('\n').unwrap().split('\n') {
        let words = line.split_terminator(' ');
        lines.push(words.map(|word| word.parse().unwrap()).collect());
    }
    lines
}
