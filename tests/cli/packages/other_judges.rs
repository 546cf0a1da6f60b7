//! Reading Polygon, Hydro, Luogu and Lemon.

use serde_json::json;

use super::{
    RIGHT, TESTLIB_CHECKER, add_tests, assert_outcomes, off_by, outcomes, test_names,
    with_solutions,
};
use crate::harness::Folder;

const WITH_FILES: &str = "open('twice.out', 'w').write(str(2 * int(open('twice.in').read())))\n";

fn polygon(tests: &[&str], groups: &str) -> Folder {
    let folder = with_solutions();
    for n in 1..=tests.len() {
        folder
            .write(format!("p/tests/0{n}"), format!("{n}\r\n"))
            .write(format!("p/tests/0{n}.a"), format!("{}\r\n", 2 * n));
    }
    let tests: String = tests
        .iter()
        .map(|attributes| format!("<test {attributes}/>"))
        .collect();
    let xml = format!(
        r#"<?xml version="1.0" encoding="utf-8"?>
<problem short-name="double"><names><name language="english" value="Double &amp; Co"/></names>
<judging input-file="" output-file=""><testset name="tests">
<time-limit>1500</time-limit><memory-limit>268435456</memory-limit>
<input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests>{tests}</tests><groups>{groups}</groups></testset></judging>
<assets><checker type="testlib"><source path="files/check.py"/></checker>
<validators><validator><source path="files/valid.py"/></validator></validators>
<solutions><solution tag="wrong-answer"><source path="solutions/bad.py"/></solution>
<solution tag="main"><source path="solutions/main.py"/></solution>
<solution tag="do-not-run"><source path="files/valid.py"/></solution></solutions></assets></problem>"#
    );
    let checker = "import sys\nsys.exit(open(sys.argv[2], 'rb').read().split() != open(sys.argv[3], 'rb').read().split())\n";
    folder
        .write("p/problem.xml", xml)
        .write("p/files/check.py", checker)
        .write(
            "p/files/valid.py",
            "import sys\nassert int(input()) <= (3 if sys.argv[-1] == '1' else 9)\n",
        )
        .write("p/solutions/main.py", RIGHT)
        .write("p/solutions/bad.py", off_by(2, 50));
    folder
}

#[test]
fn polygon_without_points_is_won_whole() {
    needs!("python3");
    let folder = polygon(&["sample='true'", "", ""], "");
    assert_eq!(
        test_names(&folder, "p"),
        ["sample/01", "tests/02", "tests/03"]
    );
    folder
        .judge("validate p")
        .exits(0)
        .says("its tag is `do-not-run`");
    assert_outcomes(
        &folder,
        "p",
        "right.py wrong1.py wrong3.py",
        "AC 100, WA 0, WA 0",
    );
    let description = folder.read("problems/imported0/problem.yaml");
    assert!(
        description.contains("Double & Co") && description.contains("time: 1.5s"),
        "{description}"
    );
    std::fs::remove_file(folder.path("p/tests/03")).unwrap();
    folder
        .judge("grade p right.py")
        .exits(2)
        .says("problem.xml:5")
        .says("only a full package");
}

#[test]
fn polygon_groups_keep_their_points_and_dependencies() {
    needs!("python3");
    let tests = [
        "group='0' points='0.0' sample='true'",
        "group='1' points='30.0'",
        "group='1' points='0.0'",
        "group='2' points='25.0'",
        "group='2' points='45.0'",
    ];
    let groups =
        "<group name='0' points-policy='each-test'/><group name='1' points='30.0' points-policy='complete-group'/>
        <group name='2' points-policy='each-test'><dependencies><dependency group='0'/></dependencies></group>";
    let folder = polygon(&tests, groups);
    folder.judge("validate p").exits(0);
    assert_outcomes(
        &folder,
        "p",
        "right.py wrong1.py wrong3.py wrong5.py",
        "AC 100, WA 30, WA 70, WA 55",
    );

    folder.write(
        "p/files/check.py",
        TESTLIB_CHECKER
            .replace("'points", "\"points")
            .replace("near'", "near\""),
    );
    folder
        .judge("grade p right.py")
        .exits(2)
        .says("absolute points");
    folder.edit(
        "p/problem.xml",
        "<testset ",
        "<testset treat-points-from-checker-as-percent='true' ",
    );
    folder
        .judge("grade p right.py")
        .exits(0)
        .says("read as a share");
}

#[test]
fn hydro_subtasks_are_scored_as_hydro_does() {
    needs!("python3");
    let folder = with_solutions();
    add_tests(&folder, "h/", "out", 1..=8);
    let case = |n| format!("{{input: {n}.in, output: {n}.out}}");
    let config =
        format!(
        "time: 1500\nmemory: 128m\nchecker_type: testlib\nchecker: {{file: check.py, lang: py}}\nlangs: [cc]\nsubtasks:
  - {{id: 1, score: 20, if: [3], cases: [{}, {}]}}
  - {{id: 2, type: max, score: 19, cases: [{}, {}]}}
  - {{id: 3, type: sum, score: 0, time: 2s, cases: [{}, {}]}}
  - {{id: 4, type: sum, cases: [{}, {}]}}\n",
        case(1), case(2), case(3), case(4), case(5), case(6), case(7), case(8)
    );
    folder
        .write("h/config.yaml", config)
        .write("h/check.py", TESTLIB_CHECKER);
    folder
        .judge("grade h right.py")
        .exits(0)
        .says("`langs` is ignored");
    // The 61 points that are left go 30 and 31, and the 31 go 15 and 16.
    let submissions = "right.py near1.py wrong3.py wrong5.py wrong7.py wrong8.py";
    assert_outcomes(
        &folder,
        "h",
        submissions,
        "AC 100, WA 90, WA 100, WA 65, WA 85, WA 84",
    );
    for (old, new, complaint) in [
        ("if: [3]", "if: [1]", "lies on a cycle"),
        ("input: 1.in", "input: ../right.py", "lies outside"),
        ("testlib", "syzoj", "use testlib, kattis or lemon"),
    ] {
        folder
            .edit("h/config.yaml", old, new)
            .judge("grade h right.py")
            .exits(2)
            .says(complaint);
        folder.edit("h/config.yaml", new, old);
    }
}

#[test]
fn a_whole_hydro_problem_finds_its_cases_by_name() {
    needs!("python3");
    let folder = with_solutions();
    add_tests(&folder, "h/testdata/a1-", "out", [1, 2]);
    add_tests(&folder, "h/testdata/a2-", "ans", [3]);
    folder
        .write("h/problem.yaml", "pid: P1\ntitle: 加倍\n")
        .write("h/problem_zh.md", "输出两倍。\n");
    assert_outcomes(&folder, "h", "right.py wrong2.py", "AC 100, WA 50");
    assert_eq!(
        folder.read("problems/imported0/statement.md"),
        "输出两倍。\n"
    );
    folder
        .write("h/testdata/config.yaml", "filename: twice\n")
        .write("files.py", WITH_FILES);
    assert_outcomes(&folder, "h", "files.py", "AC 100");
}

#[test]
fn luogu_scores_by_sum_or_by_the_worst_test() {
    needs!("python3");
    let folder = with_solutions();
    add_tests(&folder, "l/game", "out", 1..=3);
    let config = |scores: [u32; 3]| {
        let [a, b, c] = scores;
        format!(
            "game1.in: {{score: {a}, subtaskId: 1}}\ngame2.out: {{score: {b}, subtaskId: 1, memoryLimit: 65536}}\n\
                 game3.in: {{score: {c}, subtaskId: 2, timeLimit: 2000}}\n"
        )
    };
    folder.write("l/config.yml", config([10, 30, 60]));
    assert_outcomes(&folder, "l", "wrong1.py wrong2.py", "WA 90, WA 70");
    assert!(
        folder
            .read("problems/imported0/problem.yaml")
            .contains("memory: 64MiB")
    );
    folder.write("l/config.yml", config([40, 40, 60]));
    assert_outcomes(
        &folder,
        "l",
        "right.py wrong1.py wrong2.py",
        "AC 100, WA 60, WA 60",
    );
    folder
        .edit("l/config.yml", "game3", "game4")
        .judge("grade l right.py")
        .exits(2)
        .says("config.yml:3:1");
}

#[test]
fn a_lemon_contest_gives_each_task() {
    needs!("python3");
    let folder = with_solutions();
    add_tests(&folder, "exam/data/Twice/t", "ans", 1..=5);
    let case = |score: u32, files: &[u32], needs: &[&str]| {
        let names =
            |ending: &'static str| files.iter().map(move |n| format!("twice\\t{n}.{ending}"));
        let inputs: Vec<_> = names("in")
            .chain(
                needs
                    .iter()
                    .map(|n| format!("{n}_lemon_SUbtaskDEPENDENCE_fLAg")),
            )
            .collect();
        let outputs: Vec<_> = names("ans").collect();
        json!({"fullScore": score, "timeLimit": 2000, "memoryLimit": 256, "inputFiles": inputs, "outputFiles": outputs})
    };
    let cases = [
        case(10, &[1], &[]),
        case(10, &[2], &[]),
        case(30, &[3, 4], &[]),
        case(50, &[5], &["3"]),
    ];
    let contest = json!({"version": "1.0", "contestTitle": "期末", "tasks": [
        {"problemTitle": "加倍", "sourceFileName": "twice", "inputFileName": "twice.in", "outputFileName": "twice.out",
         "comparisonMode": 1, "testCases": cases},
        {"problemTitle": "Judged", "sourceFileName": "judged", "standardInputCheck": true, "standardOutputCheck": true,
         "comparisonMode": 4, "specialJudge": "spj.exe", "testCases": cases},
    ]});
    let checker = "import sys
error = int(open(sys.argv[2]).read()) - int(open(sys.argv[3]).read())
open(sys.argv[5], 'w').write(str({0: int(sys.argv[4]), 1: 4}.get(error, 0)))
";
    folder
        .write("exam/exam.cdf", contest.to_string())
        .write("exam/data/spj.exe", "MZ")
        .write("files.py", WITH_FILES);
    folder
        .judge("grade exam/judged right.py")
        .exits(2)
        .says("is a Windows program");
    folder.write("exam/data/spj.py", checker);
    folder
        .judge("grade exam right.py")
        .exits(2)
        .says("holds the tasks twice, judged");
    folder
        .judge("grade exam/twise right.py")
        .exits(2)
        .says("did you mean `twice`");
    assert_outcomes(
        &folder,
        "exam/judged",
        "right.py near1.py wrong4.py wrong5.py",
        "AC 100, WA 94, WA 20, WA 50",
    );
    folder
        .judge("import exam")
        .exits(0)
        .says("problems/twice")
        .says("problems/judged");
    assert_eq!(outcomes(&folder, "twice", "files.py"), "AC 100");
    assert_eq!(
        outcomes(&folder, "exam/exam.cdf/twice", "files.py"),
        "AC 100"
    );
}
