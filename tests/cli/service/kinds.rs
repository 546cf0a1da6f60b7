//! Every kind of problem gives, through a server and through a worker, the result that `judge
//! grade` gives.

use std::io::Write;

use serde_json::{Value, json};

use super::client::Client;
use super::fixtures::{RIGHT, WRONG};
use super::processes::{Broker, serve};
use crate::harness::Folder;

/// Wants the answer plus its argument plus SLACK.
const CHECKER: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include "slack.h"
int main(int argc, char **argv) {
    int answer, output;
    fscanf(fopen(argv[2], "r"), "%d", &answer);
    return scanf("%d", &output) == 1 && output == answer + atoi(argv[4]) + SLACK ? 42 : 43;
}"#;
const INTERACTOR: &str = r#"#include <stdio.h>
int main(int argc, char **argv) {
    int n, output;
    fscanf(fopen(argv[1], "r"), "%d", &n);
    printf("%d\n", n + 1);
    fflush(stdout);
    return scanf("%d", &output) == 1 && output == 2 * n + 2 ? 42 : 43;
}"#;
const GROUPS: &str = "groups:
  - { name: loose, points: 100/3, tests: [files: 1.in], compare: 'float:0.6' }
  - { name: best, points: 12.5, scoring: max, tests: [files: '*.in'], limits: { output: 2B } }
  - { name: strict, points: 10, tests: [files: 1.in] }
  - { name: after, points: 5, needs: [strict], tests: [files: 1.in], compare: 'float:0.6' }";

/// Accepts any output with a quarter of the points.
const QUARTER: &str = r#"#include <stdio.h>
#include <string.h>
int main(int argc, char **argv) {
    char path[4096];
    fputs("0.25", fopen(strcat(strcpy(path, argv[3]), "score_multiplier.txt"), "w"));
    return 42;
}"#;
const NESTED: &str = "compare: { program: quarter.c, protocol: kattis, partial: accepted }
include: { c: c }
total: { scoring: average, of: [first, capped] }
groups:
  - { name: first, points: 40, scoring: min, tests: [files: 1.in] }
  - { name: capped, points: 80, needs: first, dependency: scale, compare: tokens,
      tests: [files: 1.in] }";

/// Adds a problem with two tests. They form one group, unless `settings` has groups of its own.
fn add_problem(folder: &Folder, name: &str, settings: &str) {
    let mut yaml = format!("{settings}\n");
    if !settings.contains("groups") {
        yaml += "groups: [{ name: g, scoring: sum, tests: [files: '*.in'] }]";
    }
    for (file, text) in [
        ("1.in", "1\r\n"),
        ("1.ans", "2\r\n"),
        ("2.in", "21\n"),
        ("2.ans", "42\n"),
        ("problem.yaml", &yaml),
    ] {
        folder.write(format!("problems/{name}/{file}"), text);
    }
}

fn problems() -> Folder {
    let folder = Folder::empty();
    folder.write(
        "judge.toml",
        "[folders]\ninclude = [\"include\"]\n[limits]\ntime = \"20s\"",
    );
    add_problem(&folder, "grouped", GROUPS);
    add_problem(&folder, "nested", NESTED);
    folder
        .write("problems/nested/quarter.c", QUARTER)
        .write("problems/nested/c/lib/right.h", RIGHT);
    add_problem(
        &folder,
        "checked",
        "compare: { program: ../../shared/check.c, protocol: kattis, args: ['3'] }",
    );
    folder
        .write("shared/check.c", CHECKER)
        .write("include/slack.h", "#define SLACK -4");
    add_problem(
        &folder,
        "interactive",
        "interactor: { program: talk.c, protocol: kattis }",
    );
    folder.write("problems/interactive/talk.c", INTERACTOR);
    add_problem(
        &folder,
        "named",
        "files: { input: two.in, output: two.out }",
    );
    add_problem(&folder, "function", "extra: [grader.c]");
    folder.write(
        "problems/function/grader.c",
        format!("int twice(int);\n{}", RIGHT.replace("2 * n", "twice(n)")),
    );
    add_problem(&folder, "outputs", "output_only: true");
    folder.write(
        "problems/made/problem.yaml",
        "answer: { program: right.c }\ntests: [input: '5', input: '0']",
    );
    folder.write("problems/made/right.c", RIGHT);
    let mut zip =
        zip::ZipWriter::new(std::fs::File::create(folder.path("problems/packed.zip")).unwrap());
    for (name, text) in [("1.in", "4"), ("1.out", "8")] {
        zip.start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    folder
}

/// What does not depend on timing, and is no secret.
fn comparable_fields(result: &Value) -> Value {
    let tests: Vec<_> = result["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(|test| [&test["name"], &test["verdict"], &test["share"]])
        .collect();
    json!([
        result["problem"],
        result["verdict"],
        result["score"],
        result["max_score"],
        result["groups"],
        tests
    ])
}

/// A server, and the workspace in which `judge grade` must agree with it.
struct Comparison<'a> {
    folder: &'a Folder,
    api: &'a Client,
}

impl Comparison<'_> {
    #[track_caller]
    fn check(&self, problem: &str, filename: &str, source: &str, score: f64) {
        let form = json!({"problem": problem, "filename": filename, "source": source});
        let served = self.api.result(&self.api.send(&form).id());
        assert_eq!(served["score"].as_f64(), Some(score), "{served}");
        self.folder.write(filename, source);
        let graded = self.folder.grade(&format!("{problem} {filename}"));
        assert_eq!(comparable_fields(&served), comparable_fields(&graded));
    }
}

fn compare_with_grade(folder: &Folder, flags: &str) {
    let (_server, api) = serve(folder, flags);
    let comparison = Comparison { folder, api: &api };
    let reopening = RIGHT.replace(
        "int n;",
        r#"int n; freopen("two.in", "r", stdin); freopen("two.out", "w", stdout);"#,
    );
    comparison.check("grouped", "main.c", RIGHT, 60.833333);
    comparison.check("grouped", "main.c", WRONG, 33.333333);
    comparison.check("nested", "main.c", "#include \"lib/right.h\"", 15.0);
    comparison.check("checked", "main.c", WRONG, 50.0);
    comparison.check("interactive", "main.c", RIGHT, 100.0);
    comparison.check("named", "main.c", &reopening, 100.0);
    comparison.check(
        "function",
        "main.c",
        "int twice(int n) { return n + 1; }",
        50.0,
    );
    comparison.check("outputs", "2.out", "42", 50.0);
    comparison.check("made", "main.c", RIGHT, 100.0);
    comparison.check("packed.zip", "main.c", RIGHT, 100.0);

    folder.write("include/slack.h", "#define SLACK -3");
    comparison.check("checked", "main.c", RIGHT, 100.0);
    folder.edit("shared/check.c", "42 : 43", "43 : 42");
    comparison.check("checked", "main.c", RIGHT, 0.0);
    folder.write("problems/made/right.c", WRONG);
    comparison.check("made", "main.c", WRONG, 100.0);
    let both = json!({"problem": "outputs", "filename": "1.out", "source": "2",
        "files": {"g/2.out": "42"}});
    assert_eq!(api.result(&api.send(&both).id())["score"], 100);
}

#[test]
fn on_the_server() {
    needs!("gcc");
    compare_with_grade(&problems(), "");
}

#[test]
fn on_a_worker() {
    needs!("gcc", "nats-server");
    let broker = Broker::start("");
    let _worker = broker.worker("w", "--languages c,outputs");
    compare_with_grade(&problems(), &broker.flag());
}
