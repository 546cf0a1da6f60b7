//! Exam rules: those of a Lemon contest, of `--rules` and of `problem.yaml`.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::harness::{Folder, items};

const RIGHT: &str = "#include <cstdio>\nint main() { puts(\"1\"); }\n";
const CPP20: &str = "#include <cstdio>
consteval int one() { return 1; }
int main() { printf(\"%d\", one()); }
";
/// `std::size` came with C++17.
const CPP14: &str = "#include <cstdio>
#include <array>
using namespace std;
int size[9];
int main() { printf(\"%d\", size[0] + 1); }
";
const NOT_ONLINE: &str = "#include <cstdio>
int main() {
#ifndef ONLINE_JUDGE
    puts(\"1\");
#endif
}
";

fn with_array(mebibytes: u32) -> String {
    format!(
        "#include <cstdio>\nchar a[{mebibytes} << 20];\n\
         int main(int n, char **) {{ a[n] = 1; printf(\"%d\", a[1]); }}\n"
    )
}

fn of_size(bytes: usize) -> String {
    format!("{RIGHT}{}", " ".repeat(bytes - RIGHT.len()))
}

/// A contest with the task `p`, whose one answer is 1. `settings` are added to the task.
fn lemon(settings: Value) -> Folder {
    let mut task = json!({
        "problemTitle": "p", "sourceFileName": "p", "comparisonMode": 1,
        "standardInputCheck": true, "standardOutputCheck": true,
        "testCases": [{
            "fullScore": 100, "timeLimit": 5000, "memoryLimit": 128,
            "inputFiles": ["p/1.in"], "outputFiles": ["p/1.ans"],
        }],
    });
    for (key, value) in settings.as_object().unwrap() {
        task[key] = value.clone();
    }
    let folder = Folder::workspace();
    folder
        .write("e/e.cdf", json!({"tasks": [task]}).to_string())
        .write("e/data/p/1.in", "1\n")
        .write("e/data/p/1.ans", "1\n");
    folder
}

/// Each contestant's verdict on the first problem, or the reason why there is none.
fn verdicts(document: &Value) -> String {
    let mut by_name = BTreeMap::new();
    for row in items(&document["standings"]) {
        let entry = &row["problems"][0];
        let verdict = entry["verdict"].as_str().or(entry["status"].as_str());
        by_name.insert(row["contestant"].as_str().unwrap(), verdict.unwrap());
    }
    let pairs = by_name
        .iter()
        .map(|(name, verdict)| format!("{name} {verdict}"));
    pairs.collect::<Vec<_>>().join(", ")
}

#[test]
fn a_lemon_contest_obeys_its_settings() {
    needs!("g++", "gcc");
    let compilers = json!({"g++": "C++14 O2", "gcc": "default", "python": "disable"});
    let folder = lemon(json!({"subFolderCheck": true, "compilerConfiguration": compilers}));
    folder
        .write("e/source/array-120/p/p.cpp", with_array(120))
        .write("e/source/array-130/p/p.cpp", with_array(130))
        .write("e/source/blank/p/p.cpp", RIGHT.replace("\"1", "\" 1"))
        .write("e/source/c-first/p/p.c", "int main() { return 3; }")
        .write("e/source/c-first/p/p.cpp", RIGHT)
        .write("e/source/cpp14/p/p.cpp", CPP14)
        .write("e/source/cpp20/p/p.cpp", CPP20)
        .write("e/source/offline/p/p.cpp", NOT_ONLINE)
        .write("e/source/outside/p.cpp", RIGHT)
        .write("e/source/python/p/p.py", "print(1)")
        .write("e/source/size-at/p/p.cpp", of_size(50 * 1024))
        .write("e/source/size-over/p/p.cpp", of_size(50 * 1024 + 1))
        .write("e/source/stray/p/p.cpp", RIGHT)
        .write("e/source/stray/p/p.py", "print(2)")
        .write("e/source/stray/p.cpp", "int main() {}");
    let document = folder.judge("contest e --out out --json").exits(0).json();
    assert_eq!(
        verdicts(&document),
        "array-120 AC, array-130 MLE, blank AC, c-first RE, cpp14 AC, cpp20 CE, offline AC, \
         outside missing, python CE, size-at AC, size-over CE, stray AC"
    );
    let flags = "-fmax-errors=10 -std=c++14 -O2 -pthread";
    assert_eq!(document["results"][0]["flags"], flags);
    assert!(folder.read("out/index.html").contains("-std=c++14 -O2"));
    assert!(
        folder
            .read("out/handouts/cpp20.html")
            .contains("-std=c++14 -O2")
    );
    folder.judge("contest e --out out").exits(0).snapshot();

    folder.judge("import e").exits(0);
    for (name, verdict) in [("cpp20", "CE"), ("array-130", "MLE"), ("blank", "AC")] {
        let result = folder.grade(&format!("p e/source/{name}/p/p.cpp"));
        assert_eq!(result["verdict"], verdict, "{name}");
    }
}

#[test]
fn without_the_subfolder_check_lemon_looks_only_outside() {
    needs!("g++");
    let compilers = json!({"g++": "my own", "ruby": "default"});
    let folder = lemon(json!({"subFolderCheck": false, "compilerConfiguration": compilers}));
    folder
        .write("e/source/capital/P.cpp", RIGHT)
        .write("e/source/inside/p/p.cpp", RIGHT)
        .write("e/source/outside/p.cpp", RIGHT);
    folder.judge("contest e --out out").exits(0).snapshot();
}

#[test]
fn other_rules_never_reuse_stored_results() {
    needs!("g++");
    let folder = Folder::empty();
    folder
        .write("class/problems/p/1.in", "1\n")
        .write("class/problems/p/1.ans", "1\n")
        .write("class/array/p/p.cpp", with_array(300))
        .write("class/cpp20/p/p.cpp", CPP20)
        .write("class/flat/p.cpp", RIGHT)
        .write("class/long/p/p.cpp", of_size(100 * 1024 + 1))
        .write("class/offline/p/p.cpp", NOT_ONLINE)
        .write("own.yaml", "languages: {c++: -std=c++20}\r\n");
    let usual = "array AC, cpp20 AC, flat AC, long AC, offline WA";
    for (flags, expected) in [
        ("", usual),
        (
            "--rules NOI",
            "array MLE, cpp20 CE, flat missing, long CE, offline AC",
        ),
        (
            "--rules own.yaml",
            "array AC, cpp20 AC, flat AC, long AC, offline AC",
        ),
        ("--rules none", usual),
    ] {
        let command = format!("contest class --out out --memory-limit 256MiB --json {flags}");
        assert_eq!(
            verdicts(&folder.judge(&command).json()),
            expected,
            "{flags}"
        );
    }
}

#[test]
fn a_problem_states_its_rules() {
    needs!("g++");
    let folder = Folder::workspace();
    let tests = "tests: [{input: '1', answer: '1'}]";
    folder
        .write("problems/p/problem.yaml", format!("rules: noi\n{tests}"))
        .write("a.py", "print(1)")
        .write("a.cpp", NOT_ONLINE);
    let mut transcript = crate::harness::Transcript::default();
    folder
        .judge("grade p a.cpp a.py")
        .exits(1)
        .record(&mut transcript);
    assert_eq!(folder.grade("p a.cpp --rules none")["verdict"], "WA");
    folder
        .judge("grade p a.cpp --rules ioi")
        .exits(2)
        .record(&mut transcript);
    for (rules, code) in [
        ("ioi", 2),
        ("{languages: {cpp: O2}}", 2),
        ("{languages: {cp: }}", 3),
    ] {
        folder.write(
            "problems/p/problem.yaml",
            format!("rules: {rules}\n{tests}"),
        );
        folder
            .judge("grade p a.cpp")
            .exits(code)
            .record(&mut transcript);
    }
}
