//! Tars as people make them, and those that must be refused.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use tar::{EntryType, Header};

use super::{add_tests, assert_outcomes, right, test_names, with_solutions};
use crate::harness::{Folder, Ran, Transcript};

/// The header and the content of one entry. The name is written as it is, however wrong.
fn entry(kind: EntryType, name: &str, text: &str) -> Vec<u8> {
    let is_link = kind.is_symlink() || kind.is_hard_link();
    let content = if is_link { "" } else { text };
    let mut header = header(kind, name, content.len() as u64);
    if is_link {
        header.set_link_name_literal(text).unwrap();
        header.set_cksum();
    }
    let mut bytes = [header.as_bytes(), content.as_bytes()].concat();
    bytes.resize(bytes.len().next_multiple_of(512), 0);
    bytes
}

fn header(kind: EntryType, name: &str, size: u64) -> Header {
    let mut header = Header::new_gnu();
    header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
    header.set_entry_type(kind);
    header.set_size(size);
    header.set_cksum();
    header
}

fn file(name: &str, text: &str) -> Vec<u8> {
    entry(EntryType::Regular, name, text)
}

/// A tar of one valid test and the `extra` entries.
fn tar_with(extra: &[Vec<u8>]) -> Vec<u8> {
    let test = [file("1.in", "1\n"), file("1.ans", "2\n")];
    [test.concat(), extra.concat(), vec![0; 1024]].concat()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn what_tar_writes_loads_under_each_name() {
    needs!("gcc");
    needs!("tar");
    let folder = with_solutions();
    let long = format!("outer/{}/", "long".repeat(40));
    add_tests(&folder, &long, "ans", [1, 2]);
    let path = |name: &str| folder.path(format!("{long}{name}"));
    std::fs::hard_link(path("1.in"), path("3.in")).unwrap();
    std::os::unix::fs::symlink("1.ans", path("3.ans")).unwrap();
    for (flags, name) in [
        ("-czf", "sum.tar.gz"),
        ("--format=pax -czf", "sum.TGZ"),
        ("-cf", "sum.tar"),
    ] {
        let mut tar = folder.program("tar");
        Ran::of(tar.args(flags.split(' ')).args([name, "./outer"])).exits(0);
        assert_eq!(test_names(&folder, name), ["main/1", "main/2", "main/3"]);
        assert_eq!(folder.grade(&format!("{name} right.c"))["problem"], "sum");
    }
    assert_outcomes(&folder, "sum.tar.gz", "wrong2.c", "WA 66.666667");
}

#[test]
fn a_tar_can_be_a_problem_of_the_workspace_or_a_class() {
    needs!("gcc");
    let folder = with_solutions();
    folder.write("problems/sum.tar.gz", gzip(&tar_with(&[])));
    let class = [
        file("ann/sum.c", &right()),
        file("bob/sum.c", "?"),
        vec![0; 1024],
    ];
    folder.write("class.tgz", gzip(&class.concat()));
    let document = folder.judge("contest class.tgz --out report --json").json();
    assert_eq!(document["title"], "class");
    assert_eq!(document["standings"][0]["score"], 100);
    assert_eq!(document["standings"][1]["score"], 0);
}

#[test]
fn no_message_shows_a_temporary_path() {
    needs!("gcc");
    let folder = with_solutions();
    std::fs::create_dir(folder.path("scratch")).unwrap();
    let settings = file("config.yaml", "checker_type: testlib\nchecker: c.c\n");
    let broken = tar_with(&[settings, file("c.c", "?"), file("2.out", "")]);
    folder.write("p.tar", &broken);
    let class = [
        file("ann/p.c", &right()),
        file("problems/p/1.in", ""),
        vec![0; 1024],
    ];
    folder.write("class.tar", class.concat());
    folder.write("sum.tar", tar_with(&[]));
    let own = file(
        "problem.yaml",
        "answer: {program: c.c}\ntests: [{program: c.c}]\n",
    );
    folder.write(
        "own.tar",
        [own, file("c.c", "int main() { return 1; }"), vec![0; 1024]].concat(),
    );
    for (command, shown) in [
        ("grade sum.tar wrong1.c", "input, from sum.tar/1.in"),
        ("validate own.tar --json", "own.tar/problem.yaml:2"),
        ("grade p.tar right.c", "p.tar/c.c does not compile"),
        ("validate p.tar --json", "p.tar: left out 1 answer"),
        (
            "contest class.tar --out r --json",
            "class.tar/problems/p/1.in has no answer",
        ),
    ] {
        let mut judge = folder.command();
        judge
            .env("TMPDIR", folder.path("scratch"))
            .args(command.split(' '));
        let ran = Ran::of(&mut judge).says(shown);
        assert!(!format!("{ran:?}").contains("scratch/"), "{ran:#?}");
    }
}

#[test]
fn unsafe_and_broken_tars_are_refused_with_nothing_left_behind() {
    let mut transcript = Transcript::default();
    let folder = Folder::workspace();
    folder.write("outside", "2\n").write("a.py", "");
    std::fs::create_dir(folder.path("tmp")).unwrap();
    let mut wrong_checksum = gzip(&tar_with(&[]));
    let at = wrong_checksum.len() - 8;
    wrong_checksum[at] ^= 1;
    let link = |target| entry(EntryType::Symlink, "up", target);
    let huge_name = entry(EntryType::GNULongName, "@LongLink", &"a".repeat(2 << 20));
    let sparse = entry(EntryType::XHeader, "pax", "22 GNU.sparse.major=1\n");
    for tar in [
        tar_with(&[file("../../escaped", "x")]),
        tar_with(&[link("../../../outside")]),
        tar_with(&[link("../../.."), file("up/escaped", "x")]),
        tar_with(&[entry(EntryType::Link, "2.in", "../../../outside")]),
        tar_with(&[entry(EntryType::Fifo, "2.in", "")]),
        tar_with(&[file("1.in", "again")]),
        tar_with(&[header(EntryType::Regular, "__MACOSX/a", 3 << 30)
            .as_bytes()
            .to_vec()]),
        tar_with(&[huge_name, file("2.in", "")]),
        tar_with(&[sparse, file("2.in", "")]),
        tar_with(&[])[..2048].to_vec(),
        [tar_with(&[]), tar_with(&[])].concat(),
        wrong_checksum,
        gzip(b"1 2\n"),
        vec![0; 1024],
    ] {
        folder.write("bad.tar", tar);
        let mut judge = folder.command();
        judge
            .env("TMPDIR", folder.path("tmp"))
            .args(["grade", "bad.tar", "a.py"]);
        Ran::of(&mut judge).exits(2).record(&mut transcript);
        let left = walkdir::WalkDir::new(folder.path("tmp"))
            .into_iter()
            .flatten();
        assert_eq!(left.filter(|entry| !entry.file_type().is_dir()).count(), 0);
        assert!(!folder.path("escaped").exists());
    }
}
