//! The built-in comparisons, with their messages and diffs.

use std::io::{self, Read};

use crate::checker::{Mismatch, Side, compare};

fn check(comparison: &str, answer: impl AsRef<[u8]>, output: impl AsRef<[u8]>) -> Option<Mismatch> {
    compare(
        &comparison.parse().unwrap(),
        || Ok(answer.as_ref()),
        || Ok(output.as_ref()),
    )
    .unwrap()
}

fn message(comparison: &str, answer: impl AsRef<[u8]>, output: impl AsRef<[u8]>) -> String {
    check(comparison, answer, output).map_or("AC".to_owned(), |mismatch| mismatch.message)
}

fn diff(comparison: &str, answer: impl AsRef<[u8]>, output: impl AsRef<[u8]>) -> Vec<String> {
    let lines = check(comparison, answer, output).unwrap().diff;
    lines
        .iter()
        .map(|line| format!("{}{} {}", sign(line.side), line.line, line.text))
        .collect()
}

fn sign(side: Side) -> char {
    match side {
        Side::Same => ' ',
        Side::Expected => '-',
        Side::Actual => '+',
    }
}

fn utf16_with_bom(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    let with_bom = format!("\u{FEFF}{text}");
    with_bom.encode_utf16().flat_map(to_bytes).collect()
}

/// 50 MiB on one line, followed by `end`.
fn huge_line(end: &'static [u8]) -> io::Result<impl Read> {
    Ok(io::repeat(b'7').take(50 << 20).chain(end))
}

const LENIENT: [&str; 4] = ["lines", "tokens", "float:1e-6", "kattis"];

#[test]
fn crlf_counts_only_under_exact() {
    for (answer, output) in [("7\n", "7\r\n"), ("7\r\n", "7\n")] {
        for comparison in LENIENT {
            assert_eq!(check(comparison, answer, output), None, "{comparison}");
        }
        assert!(message("exact", answer, output).contains("a carriage return"));
    }
    assert_eq!(diff("exact", "7\n", "7\r\n"), ["-1 7↵", "+1 7\\r↵"]);
}

#[test]
fn exact_draws_a_trailing_blank_and_a_missing_line_feed() {
    assert_eq!(check("lines", "1 2\n3\n", "1 2 \n3"), None);
    assert_eq!(
        diff("exact", "1 2\n3\n", "1 2 \n3"),
        ["-1 1·2↵", "+1 1·2·↵", "-2 3↵", "+2 3"]
    );
}

#[test]
fn says_when_only_the_spacing_differs() {
    assert_eq!(
        message("lines", "1 2\n", "1\n2\n"),
        "line 1: expected 2, got the end of the line (only the spacing differs)"
    );
    assert_eq!(check("tokens", "1 2\n", "1\n2\n"), None);
    assert_eq!(
        message("lines", "1 2\n", "1\n3\n"),
        "line 1: expected 2, got the end of the line"
    );
}

#[test]
fn an_answer_saved_by_any_editor_gives_the_same_verdicts() {
    let text = "九宫 😀\r\n".repeat(3000);

    let saved: [Vec<u8>; 4] = [
        text.clone().into(),
        format!("\u{FEFF}{text}").into(),
        utf16_with_bom(&text, u16::to_le_bytes),
        utf16_with_bom(&text, u16::to_be_bytes),
    ];
    let clean = text.replace('\r', "");
    let wrong = clean.replacen("九宫 😀\n", "", 1) + "九宫 x\n";
    for answer in &saved {
        for comparison in LENIENT.into_iter().chain(["kattis:space_change_sensitive"]) {
            assert_eq!(check(comparison, answer, &clean), None, "{comparison}");
            assert_eq!(
                message(comparison, answer, &wrong),
                "line 3000: expected 😀, got x"
            );
        }
        assert!(check("exact", answer, &clean).is_some());
        assert_eq!(check("exact", answer, answer), None);
    }
}

#[test]
fn odd_bytes_are_shown_as_text() {
    assert_eq!(
        message("lines", "ok\n", "ok\n\0"),
        "line 2: expected the end of the output, got \\x00"
    );
    assert_eq!(diff("lines", "ok\n", "ok\n\0"), [" 1 ok", "+2 \\x00"]);
    assert_eq!(
        message("tokens", "1\n", b"\xFE\n"),
        "line 1: expected 1, got \\xFE"
    );
    assert_eq!(
        diff("lines", "1\n", "\x1b[31m1\n"),
        ["-1 1", "+1 \\x1B[31m1"]
    );
    assert_eq!(
        message("lines", "1\n", "\u{FEFF}1\n"),
        "line 1: expected 1, got \\u{FEFF}1"
    );
}

#[test]
fn cuts_fall_between_characters() {
    for padding in ["", "a", "aa"] {
        let filler = "宫".repeat(2000);
        let answer = format!("{filler}{padding}九{filler}\n");
        let output = format!("{filler}{padding}乞{filler}\n");
        let shown = format!("{:?}", check("lines", answer, output).unwrap());
        assert!(shown.contains("九宫"), "{shown}");
        assert!(shown.contains("乞宫"), "{shown}");
        assert!(!shown.contains("\\x"), "{shown}");
    }
}

#[test]
fn floats_are_accepted_within_the_tolerance() {
    let long = "123456789.".repeat(20).replace('.', "0");
    for (answer, output, accepted) in [
        ("inf", "3", false),
        ("nan", "nan", true),
        ("2.5", "nan", false),
        ("2.5", "1e999", false),
        ("0.1", "0.100001", true),
        ("0.1", "0.1000010000000000000001", false),
        ("0.1", "0.099999", true),
        (&long, &long, true),
        ("1000000", "1000001", true),
        ("1000000", "1000002", false),
        ("0", "-0.0000000", true),
        ("1e308", "-1e308", false),
        ("YES 1.5", "YES\n15e-1", true),
        ("YES 1.5", "yes 1.5", false),
        ("1.5", "1.5x", false),
        ("1.5", "1,5", false),
    ] {
        assert_eq!(
            check("float:1e-6", answer, output).is_none(),
            accepted,
            "{answer} / {output}"
        );
    }
}

#[test]
fn one_huge_line_gets_a_short_diff() {
    for comparison in LENIENT {
        let comparison = comparison.parse().unwrap();
        let compared = compare(&comparison, || huge_line(b"1\n"), || huge_line(b"2\n"));
        let mismatch = compared.unwrap().unwrap();
        let shown = "7".repeat(20);
        assert_eq!(
            mismatch.message,
            format!("line 1, byte 52428801: expected …{shown}1, got …{shown}2")
        );
        let lengths = mismatch.diff.iter().map(|line| line.text.chars().count());
        assert_eq!(lengths.collect::<Vec<_>>(), [42, 42]);
    }
}

#[test]
fn messages_name_the_tokens() {
    for (comparison, answer, output, expected) in [
        ("lines", "31\n", "21\n", "line 1: expected 31, got 21"),
        (
            "lines",
            "1\n5 12 \n",
            "1\n5 123\n",
            "line 2: expected 12, got 123",
        ),
        ("lines", "31\n", "", "line 1: expected 31, got no output"),
        (
            "lines",
            "1\n2\n",
            "1",
            "line 2: expected 2, got the end of the output",
        ),
        (
            "lines",
            "1 2\r\n",
            "1 2 3\n",
            "line 1: expected the end of the line, got 3",
        ),
        (
            "lines",
            "1\n",
            "1\n\n\ndone\n",
            "line 4: expected the end of the output, got done",
        ),
        (
            "lines",
            "YES\n",
            "Yes\n",
            "line 1: expected YES, got Yes (letter case matters)",
        ),
        (
            "lines",
            "1\n",
            " 1\n",
            "line 1: expected 1, got a space (only the spacing differs)",
        ),
        (
            "tokens",
            "1 2 3\n",
            "1\n2\n4\n",
            "line 3: expected 3, got 4",
        ),
        (
            "float:1e-3",
            "1.0 2.0\n",
            "1.0001 2.01\n",
            "line 1: expected 2.0, got 2.01",
        ),
    ] {
        assert_eq!(message(comparison, answer, output), expected);
    }
}

#[test]
fn diffs_tell_a_changed_line_from_an_added_one() {
    assert_eq!(
        diff("lines", "1\n0\n0\n", "0\n0\n0\n"),
        ["-1 1", "+1 0", " 2 0", " 3 0"]
    );
    assert_eq!(
        diff("lines", "a\nb\nc\nd\n", "a\nb\nc\nn?\nd\n"),
        [" 2 b", " 3 c", "+4 n?", " 5 d"]
    );
    assert_eq!(
        diff("float:1e-3", "1\n2\n", "3\n2.0001\n"),
        ["-1 1", "+1 3", " 2 2.0001"]
    );
}

#[test]
fn a_failed_read_is_not_a_verdict() {
    let compared = compare(
        &Default::default(),
        || Ok(&b"1\n"[..]),
        || std::fs::File::open("/"),
    );
    assert!(compared.is_err());
}
