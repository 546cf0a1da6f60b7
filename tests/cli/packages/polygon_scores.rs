//! How Polygon's groups take points from a checker. Each test's input is the checker's ruling.

use crate::harness::Folder;
use crate::scoring::{TESTLIB_CHECKER, outcome, with_echo};

const PERCENT: &str = "treat-points-from-checker-as-percent='true'";
const COMPLETE: &str = "complete-group";
const EACH: &str = "each-test";

/// A group's policy, the number of the group that it needs, and its tests as `POINTS:RULING`.
type Group<'a> = (&'a str, Option<usize>, &'a str);

fn package(judging: &str, groups: &[Group<'_>]) -> Folder {
    let folder = with_echo();
    let mut tests_xml = Vec::new();
    let mut groups_xml = String::new();
    for ((policy, needed, tests), name) in groups.iter().zip(1..) {
        for test in tests.split(' ') {
            let (points, ruling) = test.split_once(':').unwrap();
            tests_xml.push(format!("<test group='{name}' points='{points}'/>"));
            let path = format!("p/tests/{}", tests_xml.len());
            folder.write(&path, ruling).write(format!("{path}.a"), "");
        }
        groups_xml += &format!("<group name='{name}' points-policy='{policy}'><dependencies>");
        if let Some(needed) = needed {
            groups_xml += &format!("<dependency group='{needed}'/>");
        }
        groups_xml += "</dependencies></group>";
    }
    let xml = format!(
        "<problem><judging {judging}><testset name='tests'>
        <time-limit>5000</time-limit><memory-limit>268435456</memory-limit>
        <input-path-pattern>tests/%d</input-path-pattern>
        <answer-path-pattern>tests/%d.a</answer-path-pattern>
        <tests>{}</tests><groups>{groups_xml}</groups></testset></judging>
        <assets><checker><source path='check.c'/></checker></assets></problem>",
        tests_xml.concat()
    );
    folder
        .write("p/problem.xml", xml)
        .write("p/check.c", TESTLIB_CHECKER);
    folder
}

#[track_caller]
fn assert_outcome(folder: &Folder, expected: &str) {
    assert_eq!(outcome(folder, "./p"), expected, "in place");
    folder.judge("import ./p --name copy").exits(0);
    assert_eq!(outcome(folder, "copy"), expected, "imported");
}

/// The scores are those that the authors of rbx measured on Polygon for such groups.
#[test]
fn the_lowest_percentage_counts_in_a_group_and_caps_its_dependents() {
    needs!("gcc");
    let groups = [
        (COMPLETE, None, "0:50 10:ok"),
        (COMPLETE, Some(1), "10:ok"),
        (EACH, Some(1), "5:ok 5:80"),
        (COMPLETE, None, "10:0"),
        (COMPLETE, Some(4), "10:ok"),
        (EACH, None, "5:ok 5:40"),
        (COMPLETE, Some(6), "10:ok"),
        (COMPLETE, None, "10:no"),
        (COMPLETE, Some(8), "10:ok"),
    ];
    assert_outcome(&package(PERCENT, &groups), "WA 26/90: 5 5 5 0 0 7 4 0 0");
}

#[test]
fn a_small_percentage_is_not_a_fraction() {
    needs!("gcc");
    assert_outcome(&package(PERCENT, &[(EACH, None, "200:1")]), "AC 2/200: 2");
}

#[test]
fn without_the_attribute_the_checker_gives_points() {
    needs!("gcc");
    let groups = [(EACH, None, "40:1 260:150")];
    assert_outcome(&package("", &groups), "AC 151/300: 1 150");
    assert_outcome(
        &package("", &[(COMPLETE, None, "40:10")]),
        "JE null/40: null",
    );
    assert_outcome(&package("", &[(EACH, None, "0:0.5")]), "JE null/100: null");
}
