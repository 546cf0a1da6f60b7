//! The arguments of each checker protocol, and how its results are read.

use crate::checker::{CheckerOutput, CheckerResult, CheckerVerdict, Protocol};

/// Files are named as the protocol's own documents name them, and found through the call's list.
fn interpret(
    protocol: Protocol,
    code: i32,
    stderr: &[u8],
    files: &[(&str, &str)],
) -> Result<CheckerResult, String> {
    let mut collected = Vec::new();
    for path in protocol.checker_call("10").collect {
        let file = files.iter().find(|(name, _)| path.ends_with(name));
        collected.push(file.map(|(_, text)| Vec::from(*text)));
    }
    protocol.interpret(&CheckerOutput {
        raw_points: false,
        code,
        stdout: b"",
        stderr,
        collected: &collected,
    })
}

fn summary(result: Result<CheckerResult, String>) -> String {
    let CheckerResult {
        verdict, message, ..
    } = match result {
        Ok(result) => result,
        Err(fault) => return format!("JE {fault}"),
    };
    match verdict {
        CheckerVerdict::Accepted => format!("AC {message}"),
        CheckerVerdict::Wrong => format!("WA {message}"),
        CheckerVerdict::Fraction(share) => format!("share {share} {message}"),
        CheckerVerdict::Points(points) => format!("points {points} {message}"),
    }
}

#[test]
fn arguments_are_in_each_protocols_order() {
    assert_eq!(
        Protocol::Testlib.checker_call("10").args,
        ["input", "output", "answer"]
    );
    assert_eq!(
        Protocol::Testlib.interactor_call().args,
        ["input", "tout", "answer"]
    );
    assert_eq!(
        Protocol::Kattis.checker_call("10").args,
        ["input", "answer", "feedback/"]
    );
    assert_eq!(Protocol::Kattis.checker_call("10").output, None);
    assert_eq!(
        Protocol::Lemon.checker_call("10").args,
        ["input", "output", "answer", "10", "score", "message"]
    );
    assert_eq!(" TestLib".parse(), Ok(Protocol::Testlib));
    let error = "cms".parse::<Protocol>().unwrap_err();
    assert!(error.contains("use testlib, kattis or lemon"));
}

#[test]
fn testlib_reports() {
    for (code, stderr, start) in [
        (0, &b"ok 3 numbers\n"[..], "AC 3 numbers"),
        (
            1,
            b"wrong answer 1st differs \xFE\n",
            "WA 1st differs \\xFE",
        ),
        (
            2,
            b"wrong output format Expected integer\n",
            "WA Expected integer",
        ),
        (8, b"unexpected eof \n", "WA"),
        (1, b"", "WA"),
        (
            3,
            b"FAIL the jury is worse\n",
            "JE failed: the jury is worse",
        ),
        (0, b"partially correct (0) none\n", "share 0 none"),
        (1, b"partially correct (1) \n", "share 1/100"),
        (3, b"a note\npartially correct (3) few\n", "share 3/100 few"),
        (101, b"partially correct (101) \n", "JE gave `101` points"),
        (7, b"points 0.25 a quarter\n", "share 1/4 a quarter"),
        (7, b"points 1\n", "share 1 "),
        (7, b"points 40.0\n", "share 2/5"),
        (7, b"points 250\n", "JE gave `250` points"),
        (7, b"points points_info=x\n", "JE wrote `points_info=x`"),
        (7, b"", "JE exited with code 7"),
        (1, b"points 1 of the polygon\nwrong answer bad\n", "WA bad"),
        (
            1,
            b"Traceback (most recent call last):\n  File",
            "JE crashed",
        ),
        (42, b"", "JE exited with code 42"),
    ] {
        let found = summary(interpret(Protocol::Testlib, code, stderr, &[]));
        assert!(
            found.starts_with(start),
            "{found} should start with {start}"
        );
    }
}

/// The reports and exit codes that `InStream::quit` in testlib.h gives, with the share of each.
fn real_reports() -> Vec<(String, i32, Option<u32>)> {
    let mut reports = vec![
        ("ok ".to_owned(), 0, Some(100)),
        ("wrong answer ".to_owned(), 1, Some(0)),
        ("wrong output format ".to_owned(), 2, Some(0)),
        ("wrong output format ".to_owned(), 4, Some(0)),
        ("unexpected eof ".to_owned(), 8, Some(0)),
        ("FAIL ".to_owned(), 3, None),
        ("points 0.25 ".to_owned(), 7, Some(25)),
        ("points 1 ".to_owned(), 7, Some(100)),
    ];
    for percent in [0, 1, 2, 3, 4, 7, 8, 25, 50, 51, 57, 100] {
        for base in [0, 50] {
            let report = format!("partially correct ({percent}) ");
            reports.push((report, base + percent as i32, Some(percent)));
        }
    }
    reports
}

fn percent_of(code: i32, stderr: &str) -> Option<u32> {
    let result = interpret(Protocol::Testlib, code, stderr.as_bytes(), &[]).ok()?;
    Some(match result.verdict {
        CheckerVerdict::Accepted => 100,
        CheckerVerdict::Wrong => 0,
        CheckerVerdict::Fraction(share) | CheckerVerdict::Points(share) => {
            let percent = share * num_rational::BigRational::from_integer(100.into());
            percent.to_string().parse().unwrap()
        }
    })
}

#[test]
fn an_echoed_line_never_raises_a_testlib_result() {
    for (report, code, percent) in real_reports() {
        assert_eq!(percent_of(code, &format!("{report}a\nb\n")), percent);
        for (echo, echo_code, _) in real_reports() {
            let after = percent_of(code, &format!("{report}read:\n{echo}x\n"));
            let before = percent_of(code, &format!("{echo}x\n{report}y\n"));
            assert!(after <= percent, "{report} then {echo}");
            assert!(before <= percent, "{echo} then {report}");
            let is_same_exit = real_reports()
                .iter()
                .any(|(other, other_code, _)| *other == echo && *other_code == code);
            let shares_a_code = is_same_exit || [1, 2, 4, 8].contains(&echo_code) || code == 0;
            if !shares_a_code {
                assert_eq!(after, percent, "{report} then {echo}");
            }
        }
    }
}

#[test]
fn a_checker_without_testlib_is_judged_by_its_exit_code() {
    for (code, stderr, percent) in [
        (1, "ok fine\n", Some(0)),
        (1, "partially correct (100) x\n", Some(0)),
        (1, "read:\npartially correct (1) x\n", Some(0)),
        (2, "points 1\n", Some(0)),
        (0, "read:\nwrong answer x\n", Some(100)),
        (0, "ok read:\npartially correct (50) x\n", Some(100)),
        (0, "wrong answer too small\n", Some(0)),
        (0, "points 0.5\n", Some(50)),
        (0, "a note\npartially correct (50)\n", Some(50)),
        (7, "points 0.5 of\npoints in the plane\n", Some(50)),
        (9, "read:\npartially correct (100)\n", None),
    ] {
        assert_eq!(percent_of(code, stderr), percent, "{code} {stderr}");
    }
}

#[test]
fn a_testlib_interactor_passes_on_its_file() {
    let output = CheckerOutput {
        raw_points: false,
        code: 0,
        stdout: b"",
        stderr: b"ok \n",
        collected: &[Some(b"7\n".to_vec())],
    };
    let result = Protocol::Testlib.interpret(&output).unwrap();
    assert_eq!(result.interactor_output.unwrap(), b"7\n");
}

#[test]
fn kattis_feedback() {
    for (code, files, start) in [
        (42, &[][..], "AC"),
        (
            43,
            &[
                ("judgemessage.txt", "too long\n"),
                ("teammessage.txt", "no"),
            ],
            "WA too long",
        ),
        (43, &[("score.txt", "0")], "WA"),
        (0, &[], "JE exited with code 0"),
        (1, &[], "JE exited with code 1"),
        (42, &[("score.txt", "12.5\n")], "points 25/2"),
        (42, &[("score_multiplier.txt", "5e-1")], "share 1/2"),
        (42, &[("score_multiplier.txt", "1.01")], "JE wrote `1.01`"),
        (42, &[("score.txt", "-1")], "JE wrote `-1`"),
        (42, &[("score.txt", "nan")], "JE wrote `nan`"),
        (
            42,
            &[("score.txt", "1"), ("score_multiplier.txt", "1")],
            "JE wrote both",
        ),
        (43, &[("nextpass.in", "1")], "JE rejected"),
    ] {
        let found = summary(interpret(Protocol::Kattis, code, b"", files));
        assert!(
            found.starts_with(start),
            "{found} should start with {start}"
        );
    }
    let result = interpret(Protocol::Kattis, 42, b"", &[("nextpass.in", "2\n")]).unwrap();
    assert_eq!(result.next_pass.unwrap(), b"2\n");
}

#[test]
fn lemon_score_file() {
    for (code, files, start) in [
        (
            0,
            &[("score", "7\r\nmore"), ("message", "nearly")][..],
            "points 7 nearly",
        ),
        (0, &[("score", "0")], "points 0"),
        (0, &[("score", "")], "JE wrote ``"),
        (0, &[("score", "-1")], "JE wrote `-1`"),
        (0, &[], "JE wrote no score file"),
        (1, &[("score", "10")], "JE exited with code 1"),
    ] {
        let found = summary(interpret(Protocol::Lemon, code, b"", files));
        assert!(
            found.starts_with(start),
            "{found} should start with {start}"
        );
    }
}
