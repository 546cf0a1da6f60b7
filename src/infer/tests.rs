use super::*;

/// `/` stands for a line feed, and `|` separates the samples.
fn infer(samples: &str) -> Result<Inferred, Diagnostic> {
    let sample = |text: &str| Sample {
        name: "sample".to_owned(),
        input: text.replace('/', "\r\n").into_bytes(),
        answer_lines: None,
    };
    let samples: Vec<_> = samples.split('|').map(sample).collect();
    describe(&samples, &Arc::new(Solver::new()))
}

#[test]
fn each_kind_of_input_is_recognised() {
    for (samples, expected) in [
        ("3/5 -20 7|1/4", "a: { array: n, of: -20..20 }"),
        ("4/2 4 1 3|2/1 2", "a: { permutation: n }"),
        ("4 2/10 25 31 47|3 3/11 12 13", "x: 1..n"),
        (
            "4/10 25 31 47|3/11 12 13",
            "of: 1..50, sorted: true, distinct: true",
        ),
        ("4/1 1 3|2/1", "{ tree: n, write: parents, ordered: true }"),
        (
            "4/2 1 50/2 3 7/4 2 9|2/1 2 1",
            "g: { tree: n, weight: 1..50 }",
        ),
        ("4 2/2 1/3 4|3 3/1 2/2 3/3 1", "g: { graph: n, edges: m }"),
        (
            "2 3/S.#/..G|3 2/.S/##/G.",
            "{ grid: [n, m], of: \"#.GS\", exactly: { \"G\": 1, \"S\": 1 } }",
        ),
        ("5/01101|3/110", "s: { string: n, of: \"01\" }"),
        ("2/3/10 20 30/1/40|1/2/5 6", "cases: { t: 1..8 }"),
        (
            "5 3/9 8 70 6 5/1 4/2 3/2 5|2 1/7 7/1 1",
            "require: [u <= v]",
        ),
        (
            "4/add 50/pop/add 7/pop|1/pop",
            "forms: [\"'add' u\", \"'pop'\"]",
        ),
        ("2 9/3 10 30 20/1 70|1 7/4 5 60 7 8", "lines: [k a]"),
        ("1.25 7|0.5 30", "{ real: 0..2, digits: 2 }"),
    ] {
        let yaml = infer(samples).unwrap().yaml("");
        assert!(yaml.contains(expected), "{samples}:\n{yaml}");
    }
}

#[test]
fn doubts_are_stated() {
    assert!(infer("3 2/50 6 7|1 4/9").unwrap().doubts.is_empty());
    assert!(infer("3 3/50 6 7|4 4/9 8 9 8").unwrap().doubts[0].contains("another reading of `a`"));
    assert!(infer("3/50 6 7").unwrap().doubts[0].contains("one sample"));
    assert!(infer("50 60 70|80").unwrap().doubts[0].contains("the size of `a`"));
    assert!(infer("").is_err());
}

#[test]
fn no_samples_cause_a_panic() {
    let words = [
        "0",
        "1",
        "2",
        "3",
        "-1",
        "ab",
        "'",
        "é",
        "0.5",
        "9223372036854775807",
        "-9223372036854775808",
        "/",
        "/",
        "/",
        "|",
    ];
    let mut rng = crate::base::rng::Rng::new(1, &["infer"]);
    let mut described = 0;
    for _ in 0..2000 {
        let length = rng.below(14);
        let text: Vec<&str> = (0..length)
            .map(|_| words[rng.below(words.len() as u64) as usize])
            .collect();
        described += usize::from(infer(&text.join(" ")).is_ok());
    }
    assert!(described > 200, "{described}");
}
