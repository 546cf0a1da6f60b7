//! What the report files hold.

use std::io::Read;

use super::{BROKEN, OVERFLOWS, RIGHT, SECRET_ANSWER, add_tests, class, run};
use crate::harness::Folder;

fn zipped(folder: &Folder, name: &str) -> String {
    let mut archive =
        zip::ZipArchive::new(std::fs::File::open(folder.path("out/results.xlsx")).unwrap())
            .unwrap();
    let mut text = String::new();
    archive
        .by_name(name)
        .unwrap()
        .read_to_string(&mut text)
        .unwrap();
    text
}

/// A cell's value, in quotes if it is one of the shared `strings`.
fn cell_text(cell: roxmltree::Node<'_, '_>, strings: &[&str]) -> String {
    let child = cell.first_child().unwrap();
    assert!(child.has_tag_name("v"), "a value, not a formula");
    let value = child.text().unwrap();
    if cell.attribute("t") == Some("s") {
        format!("'{}'", strings[value.parse::<usize>().unwrap()])
    } else {
        value.to_owned()
    }
}

/// The first sheet, with each text in quotes.
fn sheet(folder: &Folder) -> Vec<String> {
    let strings = zipped(folder, "xl/sharedStrings.xml");
    let sheet = zipped(folder, "xl/worksheets/sheet1.xml");
    let strings = roxmltree::Document::parse(&strings).unwrap();
    let sheet = roxmltree::Document::parse(&sheet).unwrap();
    let strings: Vec<_> = strings
        .descendants()
        .filter(|node| node.has_tag_name("t"))
        .map(|node| node.text().unwrap())
        .collect();
    let mut lines = Vec::new();
    for row in sheet.descendants().filter(|node| node.has_tag_name("row")) {
        let cells: Vec<_> = row
            .children()
            .map(|cell| cell_text(cell, &strings))
            .collect();
        lines.push(cells.join(" "));
    }
    lines
}

#[test]
fn spreadsheets_keep_names_as_text_and_scores_as_numbers() {
    needs!("gcc");
    let folder = class(&[
        ("=1+1/sum.c", RIGHT),
        ("007/sum.c", OVERFLOWS),
        ("张,\"三\"\x1b/sum.c", BROKEN),
    ]);
    run(&folder, "--problems sum", 0);
    let csv = "\u{FEFF}Rank,Contestant,Total,sum,sum verdict,Notes\r\n1,'=1+1,100,100,AC,\r\n\
               2,007,75,75,WA,\r\n\
        3,\"张,\"\"三\"\"\\x1B\",0,0,CE,\r\n";
    assert_eq!(folder.read("out/results.csv"), csv);
    assert_eq!(
        sheet(&folder)[1..],
        [
            "1 '=1+1' 100 100 'AC'",
            "2 '007' 75 75 'WA'",
            "3 '张,\"三\"\\x1B' 0 0 'CE'"
        ]
    );
}

/// Whether the page shows the secret answer, and whether it shows the secret input.
fn secrets_in(folder: &Folder, page: &str) -> [bool; 2] {
    let text = folder.read(page);
    [SECRET_ANSWER, "7000000006"].map(|secret| text.contains(secret))
}

#[test]
fn a_handout_holds_no_one_else_and_no_secret_unless_asked() {
    needs!("gcc");
    let leaks = "#include <stdio.h>\n\
                 int main() { char line[99]; fputs(fgets(line, 99, stdin), stderr); return 1; }\n";
    let folder = class(&[
        ("annika/sum.c", OVERFLOWS),
        ("annika/plus.c", leaks),
        ("robert/sum.c", RIGHT),
    ]);
    folder
        .write("class/problems/sum/sample/1.in", "8000000000 1\n")
        .write("class/problems/sum/sample/1.ans", "8000000001\n");
    run(&folder, "--reveal", 0);
    assert_eq!(
        secrets_in(&folder, "out/handouts/annika.html"),
        [true, true]
    );
    run(&folder, "", 0);
    assert_eq!(
        secrets_in(&folder, "out/handouts/annika.html"),
        [false, false]
    );
    assert_eq!(
        secrets_in(&folder, "out/pages/sum/annika.html"),
        [true, true]
    );
    let handout = folder.read("out/handouts/annika.html");
    assert!(handout.contains("total 75 / 200"));
    assert!(handout.contains("expected 8000000001"));
    assert!(!handout.contains("robert"));
    assert!(!handout.contains("index.html"));
}

fn listing(folder: &Folder, contestant: &str) -> String {
    let page = folder.read(format!("out/pages/sum/{contestant}.html"));
    let (_, listing) = page.split_once("<pre class=\"source\"").unwrap();
    listing.to_owned()
}

#[test]
fn a_source_as_editors_save_it_is_shown_like_a_clean_one() {
    needs!("gcc");
    let folder = class(&[
        ("clean/sum.c", RIGHT),
        (
            "saved/sum.c",
            &format!("\u{FEFF}{}", RIGHT.replace('\n', "\r\n")),
        ),
    ]);
    run(&folder, "", 0);
    assert_eq!(listing(&folder, "saved"), listing(&folder, "clean"));
}

#[test]
fn past_sixty_tests_a_column_of_the_heat_map_shows_its_first_failure() {
    needs!("gcc");
    let folder = Folder::empty();
    for test in 1..=61 {
        folder.write(format!("class/data/sum/{test}.in"), "1 2");
        folder.write(
            format!("class/data/sum/{test}.ans"),
            if test == 8 { "4" } else { "3" },
        );
    }
    run(folder.write("class/ann/sum.c", RIGHT), "", 0);
    let page = folder.read("out/pages/sum.html");
    assert_eq!(
        ["AC", "WA"].map(|verdict| page.matches(&format!("<td class=\"{verdict}\">")).count()),
        [30, 1]
    );
    assert!(page.contains(">7 +1<"));
    assert!(page.contains("ann.html#t7\" title=\"main/8: wrong answer"));
}

#[test]
fn pages_of_those_who_left_are_removed_and_other_files_stay() {
    needs!("gcc");
    let folder = class(&[("ann/sum.c", RIGHT), ("bob/sum.c", RIGHT)]);
    run(&folder, "", 0);
    folder.write(
        "out/handouts/letter.html",
        "<!doctype html><title>A letter from the teacher to the class</title>",
    );
    std::fs::rename(folder.path("class/bob"), folder.path("class/rob")).unwrap();
    assert_eq!(run(&folder, "", 0)["judged"], 0);
    assert!(!folder.path("out/handouts/bob.html").exists());
    assert!(!folder.path("out/pages/sum/bob.html").exists());
    assert!(folder.path("out/handouts/rob.html").exists());
    assert!(folder.path("out/handouts/letter.html").exists());
}

/// Each case that did not pass, as `NAME ELEMENT MESSAGE`, after the root's counts.
fn junit(folder: &Folder) -> Vec<String> {
    let text = folder.read("report.xml");
    let document = roxmltree::Document::parse(&text).unwrap();
    let counts = ["tests", "failures", "errors"]
        .map(|count| document.root_element().attribute(count).unwrap())
        .join(" ");
    let failures = document
        .descendants()
        .filter(|node| node.has_tag_name("failure"))
        .map(|node| {
            format!(
                "{}: {}",
                node.parent().unwrap().attribute("name").unwrap(),
                node.attribute("message").unwrap()
            )
        });
    [counts].into_iter().chain(failures).collect()
}

#[test]
fn grade_writes_a_page_and_junit() {
    needs!("gcc");
    let folder = Folder::empty();
    add_tests(&folder, "sum");
    folder.write("a&b.c", RIGHT).write("ce.c", BROKEN);
    folder.write(
        "odd.c",
        "#include <stdio.h>\nint main() { fwrite(\"]]><\\0\\xFE\", 1, 6, stdout); }\n",
    );
    folder
        .judge("grade sum a&b.c ce.c odd.c --html report.html --junit report.xml")
        .exits(1);
    let cases = junit(&folder);
    assert_eq!(cases[0], "13 5 0");
    assert_eq!(&cases[1][..10], "build: CE:");
    assert_eq!(
        cases[2],
        "main/1: WA: line 1: expected 3, got ]]><\\x00\\xFE"
    );
    let page = folder.read("report.html");
    assert!(page.contains("1 of 3 submissions accepted"));
    assert!(page.contains("undeclared"));
    assert!(!page.contains("]]><"));
    folder
        .judge("grade sum --html ce.c a&b.c")
        .exits(2)
        .snapshot();
    assert_eq!(folder.read("ce.c"), BROKEN);
}

#[test]
fn validate_passes_a_wrong_solution_that_fails_as_declared() {
    needs!("gcc");
    let folder = Folder::workspace();
    add_tests(&folder, "problems/sum/tests");
    let problem =
        "tests: [{files: tests/*.in}]\nsolutions:\n  right.c: AC\n  small.c: WA\n  slow.c: TLE\n";
    for (name, content) in [
        ("problem.yaml", problem),
        ("right.c", RIGHT),
        ("small.c", OVERFLOWS),
        ("slow.c", RIGHT),
    ] {
        folder.write(format!("problems/sum/{name}"), content);
    }
    folder
        .judge("validate --html report.html --junit report.xml")
        .exits(1);
    let cases = junit(&folder);
    assert_eq!(cases[0], "4 2 0");
    assert_eq!(cases[2], "slow.c: expected TLE, got AC");
    let page = folder.read("report.html");
    assert!(page.contains("2 of 3 solutions as declared"));
    assert!(page.contains("✗ expected TLE"));
}
