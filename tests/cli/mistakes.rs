//! A mistake in `problem.yaml` or `judge.toml` shows its file, line, caret and suggested fix.

use crate::harness::{Folder, Transcript};

const YAML: &str = "problems/nine-grid/problem.yaml";

#[test]
fn a_typo_is_underlined() {
    let folder = Folder::bundled(&["nine-grid"]);
    folder.edit(YAML, "memory: 256MiB", "memroy: 256MiB");
    folder.judge("generate").exits(2).snapshot();
}

#[test]
fn each_mistake_has_a_location_and_a_fix() {
    let mut transcript = Transcript::default();
    for (old, new) in [
        ("time: 1s", "time: 1"),
        ("title:", "format: 2\nnovelty: 1\ntitle:"),
        ("title:", "limits: {}\ntitle:"),
        ("min-moves", "minmoves"),
        ("board: start }", "board: begin }"),
        ("points: 30", "points: thirty"),
        ("name: full", "name: near"),
        ("points: 70", "points: 70\n    needs: [naer]"),
        ("random: 10", "random:10"),
        ("random: 10", "random: 100001"),
        ("bfs.rs: AC", "bsf.rs: AC"),
        ("bfs.rs: AC", "bfs.rs: OK"),
        ("{ near: AC, full: WA }", "{ near: AC, ful: WA }"),
        ("blank: \".\"", "blank: *"),
        ("    points: 30", "\tpoints: 30"),
        ("title:", "compare: float\ntitle:"),
        ("123.46758", "123.4675"),
    ] {
        let folder = Folder::bundled(&["nine-grid"]);
        folder.edit(YAML, old, new);
        transcript.heading(&format!("{old:?} becomes {new:?}"));
        folder.judge("generate").exits(2).record(&mut transcript);
    }
}

#[test]
fn a_mistake_in_the_settings_has_a_location() {
    let folder = Folder::bundled(&["nine-grid"]);
    folder
        .write("judge.toml", "[limits]\ntime = \"soon\"\n")
        .judge("list")
        .exits(2)
        .snapshot();
    folder.judge("schema").exits(0);
}

#[test]
fn files_saved_on_windows_give_the_same_data() {
    let mut transcript = Transcript::default();
    let folder = Folder::bundled(&["nine-grid"]);
    let saved = format!("\u{FEFF}{}\r\n", folder.read(YAML).replace('\n', "\r\n"));
    folder.write("judge.toml", "\u{FEFF}jobs = 2 \r\n\r\n");
    for bytes in [
        saved.clone().into_bytes(),
        saved.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        folder.write(YAML, bytes).judge("generate --check").exits(0);
        folder.judge("list").exits(0).record(&mut transcript);
    }
}

#[test]
fn a_wrong_argument_names_the_right_one() {
    let mut transcript = Transcript::default();
    let folder = Folder::bundled(&["nine-grid"]);
    let solution = "problems/nine-grid/solutions/bfs.rs";
    folder
        .judge(&format!("grade nine-gird {solution}"))
        .exits(2)
        .record(&mut transcript);
    folder
        .judge("grade nine-grid absent.cpp")
        .exits(2)
        .record(&mut transcript);
    folder
        .write("a.xyz", "?")
        .judge("grade nine-grid a.xyz")
        .exits(2)
        .record(&mut transcript);
    folder
        .judge(&format!("grade nine-grid {solution} --test full/farthest"))
        .exits(2)
        .record(&mut transcript);
    folder
        .judge(&format!("grade nine-grid {solution} --language rsut"))
        .exits(2)
        .record(&mut transcript);
}
