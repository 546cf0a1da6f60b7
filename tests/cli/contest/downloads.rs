//! Downloads from course platforms, and the ways in which students lay out their files.

use std::io::{Cursor, Read};

use super::{OVERFLOWS, RIGHT, class, one_problem, run, standings};
use crate::harness::{Folder, items, zip_of};

const WITH_HEADER: &str = "#include <stdio.h>\n#include \"add.h\"\n\
    int main() { long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", add(a, b)); }\n";

fn ids(document: &serde_json::Value) -> Vec<&str> {
    let rows = items(&document["standings"]).iter();
    rows.map(|row| row["id"].as_str().unwrap()).collect()
}

fn feedback(folder: &Folder) -> Vec<(String, String)> {
    let bytes = std::fs::read(folder.path("out/feedback.zip")).unwrap();
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let mut files = Vec::new();
    for index in 0..zip.len() {
        let mut file = zip.by_index(index).unwrap();
        let mut text = String::new();
        file.read_to_string(&mut text).unwrap();
        files.push((String::from_utf8_lossy(file.name_raw()).into_owned(), text));
    }
    files
}

#[test]
fn a_moodle_download_is_read_in_each_form_and_gets_feedback() {
    needs!("gcc");
    let folder = one_problem(&[
        ("Ada Lovelace_9000_assignsubmission_file/avg.c", RIGHT),
        (
            "Ada Lovelace_9000_assignsubmission_onlinetext/onlinetext.html",
            "Hello",
        ),
        ("Bo Li_9001_assignsubmission_file_my_work.c", OVERFLOWS),
        ("Cy_9003_assignsubmission_file_/notes.docx", "?"),
    ]);
    let zipped = zip_of(&[("week/src/main.c", RIGHT)]);
    folder.write("class/Di_9002_assignsubmission_file/work.zip", zipped);
    folder
        .judge("contest class --out out --problems sum")
        .exits(1)
        .says("reading a Moodle download")
        .says("notes.docx");
    let document = run(&folder, "--problems sum", 1);
    assert_eq!(
        standings(&document),
        [
            "1 Ada Lovelace 100 AC",
            "1 Di 100 AC",
            "3 Bo Li 75 WA",
            "4 Cy null unjudged"
        ]
    );
    assert_eq!(ids(&document), ["9000", "9002", "9001", "9003"]);
    let files = feedback(&folder);
    assert_eq!(files.len(), 4);
    assert_eq!(files[1].0, "Bo Li_9001_assignsubmission_file_feedback.html");
    assert_eq!(files[1].1, folder.read("out/handouts/Bo Li.html"));
}

#[test]
fn the_last_attempt_counts_on_canvas_and_blackboard() {
    needs!("gcc");
    let canvas = one_problem(&[
        ("lovelaceada_5000_880000_avg.c", OVERFLOWS),
        ("lovelaceada_5000_880007_avg-1.c", RIGHT),
        ("libo_LATE_5001_880001_avg.c", RIGHT),
    ]);
    let document = run(&canvas, "--problems sum --late-penalty 10%", 0);
    assert_eq!(
        standings(&document),
        ["1 lovelaceada 100 AC", "2 libo 90 AC"]
    );
    assert_eq!(
        feedback(&canvas)[1].0,
        "lovelaceada_5000_880007_feedback.html"
    );

    let blackboard = one_problem(&[
        ("Week 3_s1_attempt_2026-03-01-10-00-00_a.c", RIGHT),
        ("Week 3_s1_attempt_2026-03-02-10-00-00_b.c", OVERFLOWS),
        (
            "Week 3_s1_attempt_2026-03-02-10-00-00.txt",
            "Name: Ada Lovelace (s1)\r\n",
        ),
        ("Week 3_s2_attempt_2026-03-04-00-00-01_a.c", RIGHT),
    ]);
    let flags = "--problems sum --deadline 2026-03-03T00:00 --late-penalty 20%/day";
    assert_eq!(
        standings(&run(&blackboard, flags, 0)),
        ["1 Ada Lovelace 75 WA", "2 s2 60 AC"]
    );
}

#[test]
fn a_program_of_several_files_is_judged_as_grade_judges_its_folder() {
    needs!("gcc");
    let clone = "w3-submissions/w3-ada-l";
    let folder = one_problem(&[
        (&format!("{clone}/README.md"), "# Week 3"),
        (&format!("{clone}/src/main.c"), WITH_HEADER),
        (&format!("{clone}/src/add.h"), "long add(long, long);\n"),
        (
            &format!("{clone}/src/add.c"),
            "long add(long a, long b) { return a + b; }\n",
        ),
    ]);
    assert_eq!(
        standings(&run(&folder, "--problems sum", 0)),
        ["1 ada-l 100 AC"]
    );
    folder.judge(&format!("grade ./sum class/{clone}")).exits(0);
}

#[test]
fn a_student_is_found_whatever_the_classmates_did() {
    needs!("gcc");
    let students = [
        ("ada/sum.c", "ada"),
        ("bo/homework/week3/sum.c", "bo"),
        ("room1/cy/sum.c", "room1/cy"),
    ];
    let neighbour = ("room1/di/sum.c", RIGHT);
    for left_out in 0..=students.len() {
        let mut present = students.to_vec();
        present.retain(|student| Some(student) != students.get(left_out));
        let mut files: Vec<_> = present.iter().map(|(path, _)| (*path, RIGHT)).collect();
        files.extend([neighbour, ("room1/ed/sum.c", RIGHT), ("zed/sum.c", RIGHT)]);
        let found = standings(&run(&class(&files), "--problems sum", 0));
        for (_, name) in present {
            assert!(
                found.contains(&format!("1 {name} 100 AC")),
                "{name} in {found:?}"
            );
        }
    }
}

#[test]
fn strict_names_leave_a_misnamed_program_unjudged() {
    needs!("gcc");
    let folder = one_problem(&[("ada/work.c", RIGHT), ("bo/sum.c", RIGHT)]);
    let document = run(&folder, "--problems sum --strict-names", 1);
    assert_eq!(standings(&document), ["1 bo 100 AC", "2 ada null unjudged"]);
}

#[test]
fn settings_in_the_download_are_named_and_not_applied() {
    needs!("gcc");
    let folder = one_problem(&[
        ("ada/sum.c", RIGHT),
        ("judge.toml", "[languages.c]\ncompile = \"false\"\n"),
    ]);
    folder
        .judge("contest class --out out --problems sum")
        .exits(0)
        .says("judge.toml in the class's folder is not applied")
        .says("AC  100");
}

#[test]
fn programs_that_write_a_file_get_a_pointer_to_file_io() {
    needs!("gcc");
    let writer = RIGHT.replace(
        "long a, b;",
        "freopen(\"sum.in\", \"r\", stdin); freopen(\"sum.out\", \"w\", stdout); long a, b;",
    );
    let folder = one_problem(&[("ada/sum.c", &writer)]);
    folder
        .judge("contest class --out out --problems sum")
        .exits(0)
        .says("--file-io");
    assert_eq!(
        standings(&run(&folder, "--problems sum --file-io", 0)),
        ["1 ada 100 AC"]
    );
}
