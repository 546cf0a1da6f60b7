//! Validating a problem again with nothing changed.

use crate::measure::{Bench, Target, report, seconds, succeed};

pub fn run() {
    let bench = Bench::new();
    succeed(&mut bench.judge("init ."));
    let validate = |flags: &str| {
        let mut command = bench.judge(&format!("validate round.yaml {flags}"));
        seconds(|| drop(succeed(&mut command)))
    };
    // This builds the programs and the data, which the two measured runs then share.
    validate("");
    let whole = validate("--rejudge");
    let again = validate("");
    report("validating the bundled round", whole, " s", Target::None);
    report(
        "  an unchanged rerun, as a part of that",
        100.0 * again / whole,
        "%",
        Target::AtMost(10.0),
    );
}
