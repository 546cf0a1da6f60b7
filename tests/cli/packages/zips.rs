//! Zips as people make them, and those that must be refused.

use super::{add_tests, assert_outcomes, outcomes, test_names, with_solutions};
use crate::harness::{Folder, Ran, Transcript, zip_of};

fn replaced(mut bytes: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    for at in memchr::memmem::find_iter(&bytes.clone(), old) {
        bytes[at..at + new.len()].copy_from_slice(new);
    }
    bytes
}

#[test]
fn plain_tests_run_in_natural_order_and_are_padded_on_export() {
    needs!("gcc");
    let folder = with_solutions();
    add_tests(&folder, "data/", "out", [10, 2, 1]);
    assert_eq!(
        test_names(&folder, "./data"),
        ["main/1", "main/2", "main/10"]
    );
    folder
        .judge("export ./data --format plain --out again")
        .exits(0);
    assert_eq!(
        test_names(&folder, "./again"),
        ["main/01-1", "main/02-2", "main/03-10"]
    );
}

#[test]
fn wrapping_junk_backslashes_links_and_gbk_names_load() {
    needs!("gcc");
    let folder = with_solutions();
    let zip = zip_of(&[
        ("outer/inner/QQQQ1.in", "1\r\n"),
        ("outer/inner/QQQQ1.ans", "2\r\n"),
        ("outer\\inner\\z.IN", "2\n"),
        ("outer/inner/z.OUT", "4\n"),
        ("outer/inner/zz.in", "->z.IN"),
        ("outer/inner/zz.out", "->../inner/z.OUT"),
        ("__MACOSX/outer/._z.in", "junk"),
        ("outer/.DS_Store", "junk"),
    ]);
    folder.write("data.zip", replaced(zip, b"QQQQ", b"\xB2\xE2\xCA\xD4"));
    let mut names = test_names(&folder, "data.zip");
    names.sort();
    assert_eq!(names, ["main/z", "main/zz", "main/测试1"]);
    assert_outcomes(
        &folder,
        "data.zip",
        "right.c wrong2.c",
        "AC 100, WA 33.333333",
    );
}

#[test]
fn a_zip_of_a_described_problem_loads() {
    needs!("gcc");
    let folder = with_solutions();
    folder.write(
        "own.zip",
        zip_of(&[("own/problem.yaml", "tests: [{input: '3', answer: '6'}]\n")]),
    );
    assert_outcomes(&folder, "own.zip", "right.c wrong3.c", "AC 100, WA 0");
    assert_eq!(
        outcomes(&folder, "problems/imported0/problem.yaml", "right.c"),
        "AC 100"
    );
}

/// A zip of one valid test and the `extra` entries.
fn zip_with(extra: &[(&str, &str)]) -> Vec<u8> {
    let test = [("1.in", "1\n"), ("1.ans", "2\n")];
    zip_of(&[&test, extra].concat())
}

/// A zip whose headers give `size` as the size of an entry that has another.
fn zip_claiming(size: u32) -> Vec<u8> {
    const TRUE_SIZE: u32 = 0x1234;
    let zip = zip_with(&[("2.in", &"x".repeat(TRUE_SIZE as usize))]);
    replaced(zip, &TRUE_SIZE.to_le_bytes(), &size.to_le_bytes())
}

#[test]
fn unsafe_and_broken_zips_are_refused_with_nothing_left_behind() {
    let mut transcript = Transcript::default();
    let folder = Folder::workspace();
    folder.write("outside", "2\n").write("a.py", "");
    let outside = format!("->{}", folder.path("outside").display());
    std::fs::create_dir(folder.path("tmp")).unwrap();
    for zip in [
        zip_with(&[("../../escaped", "x")]),
        zip_with(&[("a\\..\\..\\escaped", "x")]),
        zip_with(&[("2.in", "1\n"), ("2.ans", &outside)]),
        zip_with(&[("2.in", "1\n"), ("2.ans", "->../../../outside")]),
        zip_with(&[("up", "->../.."), ("up/escaped", "x")]),
        zip_claiming(3 << 30),
        zip_claiming(5),
        zip_with(&[])[..40].to_vec(),
        zip_of(&[("__MACOSX/a", "")]),
        zip_of(&[("w/1.in", "1\n")]),
    ] {
        folder.write("bad.zip", zip);
        for command in [&["grade", "bad.zip", "a.py"][..], &["import", "bad.zip"]] {
            let mut judge = folder.command();
            judge.env("TMPDIR", folder.path("tmp")).args(command);
            Ran::of(&mut judge).exits(2).record(&mut transcript);
        }
        assert_eq!(std::fs::read_dir(folder.path("tmp")).unwrap().count(), 0);
        assert!(!folder.path("problems").exists());
        assert!(!folder.path("escaped").exists());
    }
}

/// Deflate and Deflate64 agree on data that has no repeats, so only the method's number differs.
#[test]
fn a_deflate64_zip_loads() {
    needs!("gcc");
    let folder = with_solutions();
    let mut zip = zip_with(&[]);
    for (signature, offset) in [(b"PK\x03\x04", 8), (b"PK\x01\x02", 10)] {
        for header in memchr::memmem::find_iter(&zip.clone(), signature) {
            assert_eq!(zip[header + offset], 8);
            zip[header + offset] = 9;
        }
    }
    folder.write("data.zip", zip);
    assert_eq!(
        outcomes(&folder, "data.zip", "right.c wrong1.c"),
        "AC 100, WA 0"
    );
}
