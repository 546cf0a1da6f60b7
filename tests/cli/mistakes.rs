//! A mistake in `problem.yaml` or `judge.toml` shows its file, line, caret and cure.

use crate::harness::Folder;

const YAML: &str = "problems/nine-grid/problem.yaml";

#[test]
fn a_slip_is_drawn_where_it_stands() {
    let folder = Folder::bundled(&["nine-grid"]);
    folder.edit(YAML, "memory: 256MiB", "memroy: 256MiB");
    let expected = "\
error: unknown key `memroy`
 --> problems/nine-grid/problem.yaml:2:21
2 | limits: { time: 1s, memroy: 256MiB }
  |                     ^^^^^^
help: did you mean `memory`?
";
    assert_eq!(folder.judge("generate").exits(2).stderr, expected);
}

#[test]
fn each_mistake_has_a_place_and_a_cure() {
    for (old, new, cure) in [
        ("time: 1s", "time: 1", "such as 500ms"),
        (
            "title:",
            "format: 2\nnovelty: 1\ntitle:",
            "upgrade gridjudge",
        ),
        ("title:", "limits: {}\ntitle:", "appears twice"),
        ("min-moves", "minmoves", "did you mean `min-moves`?"),
        ("board: start }", "board: begin }", "begin"),
        ("points: 30", "points: thirty", "write 30"),
        ("name: full", "name: near", "already a group"),
        (
            "points: 70",
            "points: 70\n    needs: [naer]",
            "did you mean `near`?",
        ),
        ("random: 10", "random:10", "a blank after the colon"),
        ("random: 10", "random: 100001", "limit of 100000"),
        (
            "bfs.rs: AC",
            "bsf.rs: AC",
            "did you mean `solutions/bfs.rs`?",
        ),
        ("bfs.rs: AC", "bfs.rs: OK", "use AC, WA"),
        (
            "{ near: AC, full: WA }",
            "{ near: AC, ful: WA }",
            "did you mean `full`?",
        ),
        ("blank: \".\"", "blank: *", "quote"),
        ("    points: 30", "\tpoints: 30", "not tabs"),
        ("title:", "compare: float\ntitle:", "float:1e-6"),
        ("123.46758", "123.4675", "line 2"),
    ] {
        let folder = Folder::bundled(&["nine-grid"]);
        folder
            .edit(YAML, old, new)
            .judge("generate")
            .exits(2)
            .says(&format!("{YAML}:"))
            .says("^")
            .says(cure);
    }
}

#[test]
fn the_settings_get_the_same_care() {
    let folder = Folder::bundled(&["nine-grid"]);
    folder
        .write("judge.toml", "[limits]\ntime = \"soon\"\n")
        .judge("list")
        .exits(2)
        .says("judge.toml:2:8")
        .says("^^^^^^")
        .says("500ms");
    folder.judge("schema").exits(0);
}

#[test]
fn files_saved_on_windows_give_the_same_data() {
    let folder = Folder::bundled(&["nine-grid"]);
    let saved = format!("\u{FEFF}{}\r\n", folder.read(YAML).replace('\n', "\r\n"));
    folder.write("judge.toml", "\u{FEFF}jobs = 2 \r\n\r\n");
    for bytes in [
        saved.clone().into_bytes(),
        saved.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        folder.write(YAML, bytes).judge("generate --check").exits(0);
        folder.judge("list").exits(0).says("fresh");
    }
}

#[test]
fn a_wrong_argument_names_the_right_one() {
    let folder = Folder::bundled(&["nine-grid"]);
    let solution = "problems/nine-grid/solutions/bfs.rs";
    folder
        .judge(&format!("grade nine-gird {solution}"))
        .exits(2)
        .says("did you mean `nine-grid`?");
    folder
        .judge("grade nine-grid absent.cpp")
        .exits(2)
        .says("cannot read absent.cpp");
    folder
        .write("a.xyz", "?")
        .judge("grade nine-grid a.xyz")
        .exits(2)
        .says("--language");
    folder
        .judge(&format!("grade nine-grid {solution} --test full/farthest"))
        .exits(2)
        .says("did you mean `full/farthest-1`?");
    folder
        .judge(&format!("grade nine-grid {solution} --language rsut"))
        .exits(2)
        .says("did you mean `rust`?");
}
