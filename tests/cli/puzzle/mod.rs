//! `judge puzzle`.

use std::time::SystemTime;

use serde_json::json;

use crate::harness::{Folder, JUDGE, Ran, Transcript};

#[track_caller]
fn answers(words: &str, boards: impl AsRef<[u8]>) -> String {
    let ran = Folder::empty()
        .judge_with_stdin(&format!("puzzle {words}"), boards)
        .exits(0);
    assert_eq!(ran.stderr, "");
    ran.stdout
}

#[track_caller]
fn refused(words: &str, boards: impl AsRef<[u8]>) -> Ran {
    let ran = Folder::empty()
        .judge_with_stdin(&format!("puzzle {words}"), boards)
        .exits(2);
    assert_eq!(ran.stdout, "");
    ran
}

#[test]
fn each_board_gets_a_line() {
    let boards = "1 2 3 4 5 6 7 8 0\n8 6 7 2 5 4 3 0 1\n2 1 3 4 5 6 7 8 0\n1 2 3 0 4 6 7 5 8\n";
    assert_eq!(answers("--size 3x3", boards), "0\n31\n-1\n3\n");
    assert_eq!(answers("--size 3x3 --reachable", boards), "1\n1\n0\n1\n");
    assert_eq!(
        answers("--size 3x3 --moves", "12345678.\n21345678.\n123.46758"),
        "0\n-1\n3 RDR\n"
    );
    assert_eq!(
        Folder::empty()
            .judge("puzzle --size 3x3")
            .exits(0)
            .snapshot()
            .stdout,
        ""
    );
}

#[test]
fn every_notation_means_the_same_board() {
    let forms = "123.46758|123046758|123*46758|1 2 3 x 4 6 7 5 8|123/_46/758|123 046 \
                 758|[[1,2,3],[0,4,6],[7,5,8]]|\
                 01\t02\t03\t00\t04\t06\t07\t05\t08|ABC*DFGEH|a b c - d f g e h";
    assert_eq!(
        answers("--size 3X3 --moves", forms.replace('|', "\n")),
        "3 RDR\n".repeat(10)
    );
    assert_eq!(
        answers("--size 4x4 --moves", "123456789AB.DEFC\nABCDEFGHIJK*MNOL\n"),
        "1 D\n1 D\n"
    );
}

#[test]
fn saved_forms_of_a_file_give_the_same_answers() {
    let utf16: Vec<_> = "\u{FEFF}1 2 0 3\r\n0 1 3 2\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for saved in [
        &b"\xEF\xBB\xBF1 2 0 3\r\n0 1 3 2\r\n"[..],
        b"\n 1 2  0 3 \n\n,,,\n0 1 3 2",
        b"1203\r0132",
        &utf16,
    ] {
        assert_eq!(answers("--size 2x2", saved), "1\n2\n");
    }
}

#[test]
fn the_goal_may_be_any_board_in_any_symbols() {
    let mut transcript = Transcript::default();
    assert_eq!(
        answers("--size 3x3 --goal 123.46758 --moves", "1 2 3 4 5 6 7 8 0"),
        "3 LUL\n"
    );
    assert_eq!(
        answers("--size 2x3 --goal ABCDE*", "ABCDE*\nAB*DEC\nCAED*B\nBACDE*"),
        "0\n1\n-1\n-1\n"
    );
    assert_eq!(
        answers("--size 2x3 --goal SLIDE* --moves", "sl*dei"),
        "1 D\n"
    );
    assert_eq!(
        answers("--size 2x2 --goal -华容道 --moves", "华.容道"),
        "1 L\n"
    );
    refused("--size 2x3 --goal SLIDE*", "SLIME*").record(&mut transcript);
    refused("--size 2x3 --goal 11234.", "").record(&mut transcript);
}

#[test]
fn rows_and_columns_keep_their_order() {
    assert_eq!(
        answers("--size 1x4 --moves", "0 1 2 3\n2 3 1 0"),
        "3 RRR\n-1\n"
    );
    assert_eq!(answers("--size 4x1 --moves", "1 0 2 3"), "2 DD\n");
    assert_eq!(answers("--size 1x1", "0"), "0\n");
}

#[test]
fn the_order_of_answers_does_not_depend_on_jobs() {
    let boards = "123456789ab.\n.12356749ab8\n213456789ab.\n1234567.9ab8\n".repeat(300);
    for jobs in [1, 3] {
        assert_eq!(
            answers(&format!("--size 3x4 --jobs {jobs}"), &boards),
            "0\n5\n-1\n1\n".repeat(300)
        );
    }
    assert_eq!(
        answers("--size 1x3 --jobs 2", "012\n210\n102\n".repeat(2000)),
        "2\n-1\n1\n".repeat(2000)
    );
}

#[test]
fn json_has_a_result_for_each_board() {
    let ran = Folder::empty()
        .judge_with_stdin("puzzle --size 2x2 --moves --json", "0132\n2130")
        .exits(0);
    let results = json!([
        {"reachable": true, "length": 2, "moves": "RD"},
        {"reachable": false, "length": -1},
    ]);
    assert_eq!(
        ran.json(),
        json!({"schema": 1, "size": "2x2", "results": results})
    );
}

#[test]
fn a_bad_board_says_where_and_why() {
    let mut transcript = Transcript::default();
    for board in [
        "1 2 3 4 5 6 7 8",
        "1 2 3\n4 5 6\n7 8 0",
        "123456788.",
        "1234567.7",
        "123456.7.",
        "123456789",
        "1 2 3 4 5 6 7 9 0",
        "1 2 3 4 5 6 7 99999999999 0",
        "1234\x1b678.",
    ] {
        refused("--size 3x3", format!("12345678.\n\n{board}")).record(&mut transcript);
    }
    refused("--size 3x3 absent.txt", "").record(&mut transcript);
}

#[test]
fn a_large_size_is_refused_except_for_reachability() {
    let mut transcript = Transcript::default();
    refused("--size 5x5", "").record(&mut transcript);
    refused("--size 1001x1000 --reachable", "").record(&mut transcript);
    refused("--size 9", "").record(&mut transcript);
    let rest: String = (4..1_000_000).map(|tile| format!("{tile} ")).collect();
    assert_eq!(
        answers(
            "--size 1000x1000 --reachable",
            format!("2 3 1 {rest}0\n2 1 3 {rest}0\n")
        ),
        "1\n0\n"
    );
}

fn with_cache(folder: &Folder, cache: &str, words: &str) -> Ran {
    let mut command = folder.command();
    command.env("JUDGE_CACHE_DIR", folder.path(cache));
    command
        .args(["puzzle", "--size", "3x4"])
        .args(words.split(' '));
    Ran::of(&mut command).exits(0)
}

fn table_modified(folder: &Folder) -> SystemTime {
    let table = folder.path("cache/solver/4x3-0-0ffe-v1.table");
    table.metadata().unwrap().modified().unwrap()
}

#[test]
fn prepared_tables_are_kept_and_a_useless_cache_is_reported() {
    let mut transcript = Transcript::default();
    let folder = Folder::empty();
    folder.write("boards", ".12356749ab8").write("file", "");
    assert_eq!(
        with_cache(&folder, "cache", "--prepare")
            .record(&mut transcript)
            .stdout,
        ""
    );
    let written = table_modified(&folder);
    assert_eq!(
        with_cache(&folder, "cache", "--prepare boards").stdout,
        "5\n"
    );
    assert_eq!(table_modified(&folder), written);
    assert_eq!(
        with_cache(&folder, "file/cache", "--prepare boards")
            .record(&mut transcript)
            .stdout,
        "5\n"
    );
}

/// What `judge puzzle` prints for `boards` on a pseudo-terminal.
fn on_terminal(boards: &str) -> String {
    let folder = Folder::empty();
    folder.write("boards", boards);
    let mut python = folder.program("python3");
    python.args(["-c", "import pty, sys; pty.spawn(sys.argv[1:])", JUDGE]);
    python.args("puzzle --size 2x2 --moves boards".split(' '));
    Ran::of(python.env("NO_COLOR", "1")).exits(0).stdout
}

#[test]
fn a_terminal_gets_the_steps_of_a_single_board() {
    needs!("python3");
    let mut transcript = Transcript::default();
    for boards in ["*ACB", "BAC*", "*ACB\n*ACB"] {
        transcript.heading(&format!("{boards:?}"));
        transcript.add(&on_terminal(boards).replace("\r\n", "\n"));
    }
}
