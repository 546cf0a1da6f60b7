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

#[test]
fn a_testlib_interactor_passes_on_its_file() {
    let output = CheckerOutput {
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
