//! Every kind of problem gives, through a server and through a worker, the result that `judge grade` gives.

use std::io::Write;

use serde_json::{Value, json};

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

fn problems() -> Folder {
    let folder = Folder::empty();
    folder.write(
        "judge.toml",
        "[folders]\ninclude = [\"include\"]\n[limits]\ntime = \"20s\"",
    );
    let problem = |name: &str, settings: &str| {
        let tests = if settings.contains("groups") {
            ""
        } else {
            "groups: [{ name: g, scoring: sum, tests: [files: '*.in'] }]"
        };
        let files = [
            ("1.in", "1\r\n"),
            ("1.ans", "2\r\n"),
            ("2.in", "21\n"),
            ("2.ans", "42\n"),
        ];
        for (file, text) in files
            .into_iter()
            .chain([("problem.yaml", &*format!("{settings}\n{tests}"))])
        {
            folder.write(format!("problems/{name}/{file}"), text);
        }
    };
    problem("grouped", GROUPS);
    problem(
        "checked",
        "compare: { program: ../../shared/check.c, protocol: kattis, args: ['3'] }",
    );
    folder
        .write("shared/check.c", CHECKER)
        .write("include/slack.h", "#define SLACK -4");
    problem(
        "interactive",
        "interactor: { program: talk.c, protocol: kattis }",
    );
    folder.write("problems/interactive/talk.c", INTERACTOR);
    problem("named", "files: { input: two.in, output: two.out }");
    problem("function", "extra: [grader.c]");
    folder.write(
        "problems/function/grader.c",
        format!("int twice(int);\n{}", RIGHT.replace("2 * n", "twice(n)")),
    );
    problem("outputs", "output_only: true");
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
fn essence(result: &Value) -> Value {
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

fn compare_with_grade(folder: &Folder, flags: &str) {
    let (_server, api) = serve(folder, flags);
    let reopening = RIGHT.replace(
        "int n;",
        r#"int n; freopen("two.in", "r", stdin); freopen("two.out", "w", stdout);"#,
    );
    let check = |problem: &str, filename: &str, source: &str, score: f64| {
        let served = api.result(
            &api.send(&json!({"problem": problem, "filename": filename, "source": source}))
                .id(),
        );
        assert_eq!(served["score"].as_f64(), Some(score), "{served}");
        assert_eq!(
            essence(&served),
            essence(
                &folder
                    .write(filename, source)
                    .grade(&format!("{problem} {filename}"))
            )
        );
    };
    check("grouped", "main.c", RIGHT, 60.833333);
    check("grouped", "main.c", WRONG, 33.333333);
    check("checked", "main.c", WRONG, 50.0);
    check("interactive", "main.c", RIGHT, 100.0);
    check("named", "main.c", &reopening, 100.0);
    check(
        "function",
        "main.c",
        "int twice(int n) { return n + 1; }",
        50.0,
    );
    check("outputs", "2.out", "42", 50.0);
    check("made", "main.c", RIGHT, 100.0);
    check("packed.zip", "main.c", RIGHT, 100.0);

    folder.write("include/slack.h", "#define SLACK -3");
    check("checked", "main.c", RIGHT, 100.0);
    folder.edit("shared/check.c", "42 : 43", "43 : 42");
    check("checked", "main.c", RIGHT, 0.0);
    folder.write("problems/made/right.c", WRONG);
    check("made", "main.c", WRONG, 100.0);
    let both = json!({"problem": "outputs", "filename": "1.out", "source": "2", "files": {"g/2.out": "42"}});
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
