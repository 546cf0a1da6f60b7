//! A round: its booklet, its packages, and its file.

use crate::harness::{Folder, Transcript};
use crate::statement::printing::text_of_pdf;

#[test]
fn the_bundled_round_has_a_booklet_and_an_editorial_in_both_languages() {
    needs!("typst", "pdftotext");
    let folder = Folder::empty();
    folder.judge("init").exits(0);
    for (flags, parts) in [
        (
            "",
            [
                "Spring Cup\n14 March 2027",
                "B Guess the Number 1s 256MiB",
                "\x0cG. Sliding Puzzle",
            ],
        ),
        ("--lang zh", ["春季杯", "\x0cB. 猜数", "评测程序输出"]),
        (
            "--editorial",
            ["Spring Cup\nEditorial", "\x0cD. Shortest Path", "Dijkstra"],
        ),
        (
            "--editorial --lang zh",
            ["题解", "\x0cA. 最大子段和", "广度优先搜索"],
        ),
    ] {
        let ran = folder
            .judge(&format!("statement round.yaml --out b.pdf {flags}"))
            .exits(0);
        assert_eq!(ran.stderr, "");
        let text = text_of_pdf(&folder, "b.pdf");
        for part in parts {
            assert!(text.contains(part), "no {part:?} in {text}");
        }
        assert!(text.contains("8 / 8"), "{text}");
    }
}

const ROUND: &str = "\u{FEFF}title: 'Cup: one'\r\ndate: 2027-03-14\r\nstart: 09:30+08:00\r\nduration: 150m\r\n\
                     problems: [letter-slide, {problem: guess-number, label: N}]\r\n";

#[test]
fn a_round_stands_for_its_problems() {
    needs!("g++", "typst", "python3");
    let folder = Folder::bundled(&["letter-slide", "guess-number"]);
    let credits = "author: The setters\nlicense: CC-BY-SA-4.0\nattachments: tool.txt\ntitle:";
    folder.edit("problems/guess-number/problem.yaml", "title:", credits);
    folder
        .write("cup.yaml", ROUND)
        .write("problems/guess-number/tool.txt", "tool");
    folder
        .judge("generate cup.yaml")
        .exits(0)
        .says("fresh letter-slide")
        .says("fresh guess-number");
    folder
        .judge("export cup.yaml --format domjudge --out dj")
        .exits(0);
    assert_eq!(
        folder.read("dj/contest.yaml"),
        "id: \"cup\"\nname: \"Cup: one\"\nstart_time: \
         \"2027-03-14T09:30:00+08:00\"\nduration: \"2:30:00\"\n"
    );
    assert!(
        folder
            .read("dj/problems.yaml")
            .ends_with("- id: \"guess-number\"\n  label: \"N\"\n  name: \"Guess the Number\"\n")
    );
    assert!(
        folder.path("dj/letter-slide.zip").is_file() && folder.path("dj/problemset.pdf").is_file()
    );
    assert_eq!(folder.read("dj/guess-number/attachments/tool.txt"), "tool");
    assert!(
        folder
            .read("dj/guess-number/problem.yaml")
            .contains("author: The setters\nlicense: cc by-sa\n")
    );

    folder
        .judge("export cup.yaml --format kattis --out k")
        .exits(0);
    let dialogue = "<10\n>5\n<higher\n>8\n<lower\n>7\n<correct\n";
    assert_eq!(
        folder.read("k/guessnumber/data/sample/01-1.interaction"),
        dialogue
    );
    assert_eq!(
        folder.read("k/guessnumber/data/sample/01-1.in.download"),
        "10\nhigher\nlower\ncorrect\n"
    );

    let solution = folder.read("problems/letter-slide/solutions/bfs.py");
    folder
        .write("class/ada/letter-slide.py", &solution)
        .write("class/bob/A.py", &solution);
    let results = folder
        .judge("contest class --problems cup.yaml --out r --json")
        .exits(0)
        .json();
    assert_eq!(results["title"], "Cup: one");
    for row in 0..2 {
        assert_eq!(results["standings"][row]["problems"][0]["verdict"], "AC");
    }
}

#[test]
fn a_kit_has_nothing_secret() {
    let folder = Folder::bundled(&["letter-slide", "guess-number"]);
    for (problem, files) in [
        (
            "letter-slide",
            "problem.yaml samples/1.ans samples/1.in statement.html statement.zh.html",
        ),
        (
            "guess-number",
            "samples/1.interaction statement.html statement.zh.html",
        ),
    ] {
        folder
            .judge(&format!(
                "export {problem} --format kit --out kit-{problem}"
            ))
            .exits(0);
        let kit = folder.path(format!("kit-{problem}"));
        let entries = walkdir::WalkDir::new(&kit)
            .sort_by_file_name()
            .into_iter()
            .flatten();
        let paths = entries.filter(|entry| entry.file_type().is_file());
        let names: Vec<_> = paths
            .map(|entry| {
                entry
                    .path()
                    .strip_prefix(&kit)
                    .unwrap()
                    .display()
                    .to_string()
            })
            .collect();
        assert_eq!(names.join(" "), files);
    }
    assert!(
        !folder
            .read("kit-guess-number/statement.html")
            .contains("10 7")
    );
}

#[test]
fn mistakes_in_a_round_are_located() {
    let mut transcript = Transcript::default();
    let folder = Folder::bundled(&["letter-slide", "nine-grid"]);
    for round in [
        "problems: [letter-slid]",
        "problems: [{problem: letter-slide, label: b}, nine-grid]",
        "date: 14.3.2027\nproblems: [nine-grid]",
        "format: 2\nproblems: [nine-grid]",
        "title: Nine Grid",
    ] {
        folder
            .write("r.yaml", round)
            .judge("generate r.yaml")
            .exits(2)
            .record(&mut transcript);
    }
    folder
        .judge("grade r.yaml a.py")
        .exits(2)
        .record(&mut transcript);
}

#[test]
fn a_sample_is_recorded_and_a_failed_test_shows_its_dialogue() {
    needs!("g++");
    let folder = Folder::bundled(&["guess-number"]);
    let settings = "problems/guess-number/problem.yaml";
    let wrong = folder.grade("guess-number problems/guess-number/solutions/off-by-one.cpp");
    let failed = crate::harness::items(&wrong["tests"])
        .iter()
        .find(|test| test["verdict"] == "WA")
        .unwrap();
    let transcript = failed["transcript"].as_str().unwrap();
    assert!(
        transcript.contains("\n>") && transcript.contains("\n<"),
        "{transcript}"
    );

    folder.edit(settings, "<lower", "<higher");
    folder
        .judge("validate guess-number --solution search.cpp")
        .exits(0)
        .says("the dialogue of sample/1 is not a true one");
    folder.edit(settings, "samples:\n", "samples:\n  - input: 100 25\n");
    folder
        .judge("export guess-number --format kit --out kit")
        .exits(0);
    assert_eq!(
        folder.read("kit/samples/1.interaction"),
        "<100\n>50\n<lower\n>25\n<correct\n"
    );
}
