//! Finding the contestants, their files and the problems.

use std::io::{Cursor, Write};

use serde_json::json;

use super::{BROKEN, OVERFLOWS, RIGHT, RUN, add_tests, class, run, standings};
use crate::harness::{Folder, Transcript, items};

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        writer
            .start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        writer.write_all(content).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

#[test]
fn a_class_is_read_as_it_was_handed_in_and_ties_share_a_rank() {
    needs!("gcc");
    let folder = class(&[
        ("学生 10/sum.c", RIGHT),
        ("学生 10/sum.exe", "MZ"),
        ("学生 10/Plus/PLUS.c", OVERFLOWS),
        ("学生 2/SUM/sum.c", OVERFLOWS),
        ("学生 2/SUM/sum.in", "1 2"),
        ("学生 2/plus.c", RIGHT),
        ("it's -o/sum.c", RIGHT),
        ("it's -o/plus.c", RIGHT),
        ("it's -o/._sum.c", "litter"),
        ("broken/sum.c", BROKEN),
        ("broken/plus.c", OVERFLOWS),
        ("absent/.DS_Store", ""),
        ("__MACOSX/broken/sum.c", "litter"),
        ("names.txt", "a stray file"),
    ]);
    let ran = folder.judge(&format!("{RUN} --json")).exits(0);
    let document = ran.json();
    let expected = [
        "1 it's -o 200 AC AC",
        "2 学生 2 175 AC WA",
        "2 学生 10 175 WA AC",
        "4 broken 75 WA CE",
        "5 absent 0 missing missing",
    ];
    assert_eq!(standings(&document), expected);
    assert!(!ran.stderr.contains("warning"), "{}", ran.stderr);
    assert_eq!(document["schema"], 1);
    assert_eq!(items(&document["results"]).len(), 8);
    let result = &document["results"][3];
    assert_eq!(result["contestant"], "学生 2");
    assert_eq!(result["submission"], "学生 2/SUM/sum.c");
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&folder.read("out/results.json")).unwrap(),
        document
    );
    folder.judge(RUN).exits(0).snapshot();
}

#[test]
fn ambiguous_files_are_reported_and_never_guessed() {
    needs!("gcc");
    let folder = class(&[
        ("twice/sum.c", RIGHT),
        ("twice/sum/sum.c", OVERFLOWS),
        ("twice/plus.c", RIGHT),
        ("copies/sum.c", RIGHT),
        ("copies/sum/sum.c", RIGHT),
        ("slips/smu.c", RIGHT),
        ("slips/plus.c.txt", RIGHT),
        ("renamed/sum (2).c", RIGHT),
        ("renamed/plus/main.c", RIGHT),
        ("renamed/homework.c", RIGHT),
        ("linked/notes.txt", ""),
        ("loose.c", RIGHT),
        ("packed.rar", ""),
    ]);
    std::os::unix::fs::symlink("../copies/sum.c", folder.path("class/linked/sum.c")).unwrap();
    let ran = folder.judge(&format!("{RUN} --json")).exits(1);
    assert_eq!(
        standings(&ran.json()),
        [
            "1 copies 100 missing AC",
            "1 renamed null AC unjudged",
            "1 twice null AC ambiguous",
            "4 linked null missing unjudged",
            "4 packed null unreadable unreadable",
            "4 slips null unjudged unjudged"
        ]
    );
    let named = [
        "sum.c, sum/sum.c; keep one",
        "smu.c",
        "plus.c.txt",
        "sum (2).c",
        "homework.c",
        "links are not",
    ];
    for name in named.into_iter().chain(["loose.c", "packed.rar"]) {
        assert!(ran.stderr.contains(name), "{name} in {}", ran.stderr);
        assert!(
            folder.read("out/index.html").contains(name),
            "{name} in {}",
            ran.stderr
        );
    }
}

#[test]
fn the_contestants_are_found_even_if_no_file_is_rightly_named() {
    needs!("gcc");
    let alone = class(&[("ann/sum/main.c", RIGHT), ("ann/plus/main.c", RIGHT)]);
    assert_eq!(standings(&run(&alone, "", 0)), ["1 ann 200 AC AC"]);
    let wrapped = class(&[("week 7/ann/1.c", RIGHT), ("week 7/bob/1.c", RIGHT)]);
    assert_eq!(
        standings(&run(&wrapped, "", 1)),
        [
            "1 ann null unjudged unjudged",
            "1 bob null unjudged unjudged"
        ]
    );
}

#[test]
fn zips_and_folders_of_classes_are_read() {
    needs!("gcc");
    let folder = Folder::empty();
    add_tests(&folder, "tests/sum");
    let right = RIGHT.as_bytes();
    let own = zip(&[("my work/sum.c", OVERFLOWS.as_bytes())]);
    let files: [(&str, &[u8]); 5] = [
        ("期中/一班/张三/sum.c", right),
        ("期中/二班/张三/sum/sum.c", right),
        ("期中/二班/李四.zip", &own),
        ("期中/二班/王五.zip", &own[..40]),
        ("__MACOSX/期中/._一班", b""),
    ];
    folder
        .write("class.zip", zip(&files))
        .write("one.zip", zip(&[("ann/sum/sum.c", right)]));
    let ran = folder
        .judge("contest class.zip --out out --problems tests/sum --json")
        .exits(1)
        .snapshot();
    let expected = [
        "1 一班/张三 100 AC",
        "1 二班/张三 100 AC",
        "3 二班/李四 75 WA",
        "4 二班/王五 null unreadable",
    ];
    assert_eq!(standings(&ran.json()), expected);
    assert_eq!(
        standings(
            &folder
                .judge("contest one.zip --out one --problems tests/sum --json")
                .exits(0)
                .json()
        ),
        ["1 ann 100 AC"]
    );
}

fn lemon_case(test: u32, points: u32) -> serde_json::Value {
    json!({
        "fullScore": points, "timeLimit": 1000, "memoryLimit": 128,
        "inputFiles": [format!("sum/{test}.in")], "outputFiles": [format!("sum/{test}.ans")],
    })
}

/// The C program `source`, changed to use named files.
fn with_files(source: &str) -> String {
    let opening = r#"{ freopen("sum.in", "r", stdin); freopen("sum.out", "w", stdout);"#;
    source.replace('{', opening)
}

#[test]
fn a_lemon_contest_works_as_it_is() {
    needs!("gcc");
    let folder = Folder::empty();
    add_tests(&folder, "class/data/sum");
    let task = json!({
        "problemTitle": "求和", "sourceFileName": "sum", "taskType": 0, "comparisonMode": 1,
        "inputFileName": "sum.in", "outputFileName": "sum.out",
        "standardInputCheck": false, "standardOutputCheck": false,
        "testCases": [lemon_case(1, 40), lemon_case(4, 60)],
    });
    folder
        .write(
            "class/mock.cdf",
            json!({"contestTitle": "模拟赛", "tasks": [task], "contestants": []}).to_string(),
        )
        .write("class/source/甲/sum/sum.c", with_files(RIGHT))
        .write("class/source/乙/sum.c", with_files(OVERFLOWS))
        .write("class/source/丙/sum.c", RIGHT);
    let document = run(&folder, "", 0);
    assert_eq!(
        standings(&document),
        ["1 甲 100 AC", "2 乙 40 WA", "3 丙 0 WA"]
    );
    assert_eq!(document["title"], "模拟赛");
    folder
        .judge(&format!("{RUN} --problems smu"))
        .exits(2)
        .snapshot();
}

#[test]
fn in_a_workspace_the_problems_are_those_that_were_answered() {
    needs!("gcc");
    let folder = Folder::workspace();
    for problem in ["sum", "plus", "unset"] {
        add_tests(&folder, &format!("problems/{problem}"));
    }
    folder
        .write("class/ann/sum.c", RIGHT)
        .write("class/bob/plus.c", OVERFLOWS);
    assert_eq!(run(&folder, "", 0)["problems"], json!(["plus", "sum"]));
    assert_eq!(
        standings(&run(&folder, "--problems sum,unset", 0)),
        ["1 ann 100 AC missing", "2 bob 0 missing missing"]
    );
    assert_eq!(
        standings(&run(&folder, "--problems sum", 0)),
        ["1 ann 100 AC", "2 bob 0 missing"]
    );
    for _ in 0..2 {
        let inside = folder
            .judge("contest class --out class/report --json")
            .exits(0)
            .json();
        assert_eq!(
            standings(&inside),
            ["1 ann 100 missing AC", "2 bob 75 WA missing"]
        );
    }
}

#[test]
fn outputs_are_graded_and_an_edit_to_one_is_seen() {
    let folder = Folder::workspace();
    add_tests(&folder, "problems/sum/tests");
    let problem = "output_only: true\n\
                   groups:\n  - {name: main, points: 100, scoring: sum, \
                   tests: [{files: tests/*.in}]}\n";
    folder
        .write("problems/sum/problem.yaml", problem)
        .write("class/ann/sum/1.out", "3\n")
        .write("class/ann/sum/2.out", "11\n");
    assert_eq!(standings(&run(&folder, "", 0)), ["1 ann 25 WA"]);
    folder.write("class/ann/sum/2.out", "10\n");
    assert_eq!(standings(&run(&folder, "", 0)), ["1 ann 50 WA"]);
}

#[test]
fn mistakes_in_the_command_are_explained_and_write_nothing() {
    let mut transcript = Transcript::default();
    let folder = class(&[]);
    folder.judge(RUN).exits(2).record(&mut transcript);
    folder
        .write("class/ann/sum.c", RIGHT)
        .write("bare/ann/sum.c", RIGHT)
        .write("list.txt", "ann");
    for words in [
        "nowhere --out out",
        "list.txt --out out",
        "bare --out out",
        "class --out out --problems sum,SUM",
        "class --out out --problems sum,other",
        "class --out class/.",
        "class --out list.txt",
    ] {
        folder
            .judge(&format!("contest {words}"))
            .exits(2)
            .record(&mut transcript);
    }
    assert!(!folder.path("out").exists());
}
