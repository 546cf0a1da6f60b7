//! Limits and measurement: ordinary programs pass, and each kind of excess gets its own verdict.

use serde_json::Value;

use super::site::{Site, everywhere};
use crate::harness::items;

/// Each row is an input of the probe and its verdict.
#[track_caller]
fn verdicts(site: &Site, flags: &str, rows: &[(&str, &str)]) -> Vec<Value> {
    for (index, (input, _)) in rows.iter().enumerate() {
        site.test(
            &format!("{index}-{}", input.split(' ').next().unwrap()),
            input,
            "done",
        );
    }
    let expected: Vec<&str> = rows.iter().map(|(_, verdict)| *verdict).collect();
    let result = site
        .with_probe()
        .expect(&format!("data probe {flags}"), &expected.join(" "));
    items(&result["tests"]).to_vec()
}

#[test]
fn ordinary_uses_of_streams_and_files_are_accepted() {
    needs!("gcc");
    let unread = "x".repeat(5 << 20);
    let drained = "x".repeat(1 << 20);
    let unread = format!("idle 0\n{unread}");
    let drained = format!("drain 0\n{drained}");
    let inputs = [
        "stdout 1",
        "stderr 1",
        &unread,
        &drained,
        "reopen 0",
        "scratch 0",
        "folders 20",
    ];
    everywhere(|site| {
        let rows = inputs.map(|input| (input, "AC"));
        verdicts(site, "--time-limit 5s", &rows);
        assert_eq!(std::fs::read_dir(site.path("tmp")).unwrap().count(), 0);
    });
}

fn mib(test: &Value) -> u64 {
    test["memory_kib"].as_u64().unwrap() / 1024
}

#[test]
fn memory_is_what_is_resident() {
    needs!("gcc");
    everywhere(|site| {
        let rows = [
            ("global 200", "MLE"),
            ("heap 200", "MLE"),
            ("idle 0", "AC"),
            ("assert 0", "RE"),
            ("global 1", "AC"),
            ("heap 60", "AC"),
            ("heap 65", "MLE"),
            ("heap-after-main 200", "MLE"),
            ("page-tables 120", "MLE"),
        ];
        let tests = verdicts(
            site,
            "--memory-limit 64MiB --time-limit 10s --jobs 1",
            &rows,
        );
        assert!(mib(&tests[2]) < 12, "{}", tests[2]);
        assert!((60..64).contains(&mib(&tests[5])), "{}", tests[5]);
    });
}

#[test]
fn the_spawners_own_size_is_never_held_against_a_program() {
    needs!("gcc");
    everywhere(|site| {
        verdicts(
            site,
            "--memory-limit 3MiB",
            &[("idle 0", "AC"), ("heap 20", "MLE")],
        );
    });
}

#[test]
fn a_stream_may_be_larger_than_the_memory() {
    needs!("gcc");
    let text = format!("\n{}", "0123456789abcde\n".repeat(50 << 16));
    everywhere(|site| {
        site.with_probe()
            .test("1", format!("copy 0{text}"), format!("{text}done\n"));
        site.expect("data probe --memory-limit 16MiB --time-limit 10s", "AC");
    });
}

#[test]
fn the_stack_is_bounded_by_the_memory_alone() {
    needs!("gcc");
    let rows = [
        ("recurse 1000000", "AC"),
        ("recurse-in-thread 1000000", "AC"),
        ("recurse -1", "MLE"),
    ];
    everywhere(|site| {
        verdicts(site, "--memory-limit 128MiB --time-limit 10s", &rows);
    });
}

#[test]
fn a_crash_names_its_cause() {
    needs!("gcc");
    everywhere(|site| {
        let rows = [
            ("raise 8", "RE"),
            ("assert 0", "RE"),
            ("exit 7", "RE"),
            ("threads 600", "RE"),
        ];
        let tests = verdicts(site, "--time-limit 5s", &rows);
        let said = [
            &["SIGFPE"][..],
            &["SIGABRT", "Assertion"],
            &["exit code 7", "last words"],
            &["512 threads"],
        ];
        for (test, words) in tests.iter().zip(said) {
            assert!(
                words
                    .iter()
                    .all(|word| test["message"].as_str().unwrap().contains(word)),
                "{test}"
            );
        }
    });
}

fn cpu_ms(test: &Value) -> f64 {
    test["cpu_ms"].as_f64().unwrap()
}

#[test]
fn time_is_the_cpu_time_of_all_threads() {
    needs!("gcc");
    everywhere(|site| {
        let rows = [
            ("spin 70", "AC"),
            ("spin 110", "TLE"),
            ("spin 9000", "TLE"),
            ("spin-in-threads 9000", "TLE"),
        ];
        let tests = verdicts(site, "--time-limit 100ms --jobs 1", &rows);
        assert!(cpu_ms(&tests[0]) >= 70.0, "{tests:?}");
        assert!((120.0..900.0).contains(&cpu_ms(&tests[2])), "{tests:?}");
    });
}

#[test]
fn load_does_not_decide_a_verdict() {
    needs!("gcc");
    everywhere(|site| {
        verdicts(site, "--time-limit 100ms --jobs 8", &[("spin 70", "AC"); 8]);
    });
}

#[test]
fn a_sleeper_is_stopped() {
    needs!("gcc");
    everywhere(|site| {
        let tests = verdicts(site, "--time-limit 50ms", &[("sleep 60", "TLE")]);
        assert!(
            tests[0]["message"].as_str().unwrap().contains("sleeping"),
            "{tests:?}"
        );
    });
}

#[test]
fn output_is_counted_wherever_it_goes() {
    needs!("gcc");
    let inputs = [
        "stdout 9000",
        "stderr 9000",
        "stdout-deaf 3",
        "files 20",
        "empty-files 9000",
    ];
    everywhere(|site| {
        verdicts(
            site,
            "--output-limit 2MiB --time-limit 10s",
            &inputs.map(|input| (input, "OLE")),
        );
    });
}

#[test]
fn a_refused_allocation_is_a_memory_verdict() {
    needs!("g++");
    let site = Site::new("landlock", None);
    site.test("1", "", "").folder.write(
        "a.cpp",
        "int main() { char *volatile all = new char[1L << 50]; }",
    );
    site.folder.write(
        "b.c",
        "char all[1L << 42]; int main(int n, char **v) { return all[n]; }",
    );
    site.folder.write(
        "judge.toml",
        "[languages.c]\nflags = '-mcmodel=large -fno-pic -no-pie'",
    );
    assert_eq!(site.folder.grade("data a.cpp")["verdict"], "MLE");
    assert_eq!(site.folder.grade("data b.c")["verdict"], "MLE");
}

/// Defines the macro `name` as ten copies of `inner`.
fn tenfold(name: &str, inner: &str) -> String {
    format!("#define {name} {}\n", [inner; 10].join(" "))
}

#[test]
fn a_compiler_is_limited_too() {
    needs!("gcc");
    everywhere(|site| {
        let macros = [("B", "A"), ("C", "B"), ("D", "C"), ("E", "D")]
            .map(|(name, inner)| tenfold(name, inner))
            .concat();
        site.test("1", "", "")
            .folder
            .write("zero.c", "#include \"/dev/zero\"")
            .write("random.c", "#include </dev/urandom>");
        site.folder.write(
            "errors.c",
            format!("#define A x = y;\n{macros}int main() {{ E E E }} int f() {{ E }}"),
        );
        for result in site.results("data zero.c random.c errors.c") {
            let length = result["message"].as_str().unwrap().len();
            assert_eq!(result["verdict"], "CE", "{result}");
            assert!((10..4000).contains(&length), "{result}");
        }
    });
}

fn program(body: &str) -> String {
    format!("#include <stdio.h>\n#include <stdlib.h>\nint main() {{ {body} }}")
}

#[test]
fn an_interactors_rejection_outranks_the_crash_that_it_causes() {
    needs!("gcc");
    everywhere(|site| {
        let problem = "interactor: { program: talk.c, protocol: kattis }\n\
                       groups: [{ name: g, tests: [files: '*.in'] }]";
        let rejecting = "getchar(); puts(\"-1\"); fflush(stdout); for (volatile int i = 0; \
            i < 3e6; i++); return 43;";
        site.folder
            .write("task/problem.yaml", problem)
            .write("task/talk.c", program(rejecting));
        site.folder.write(
            "late.c",
            program("puts(\"?\"); fflush(stdout); getchar(); abort();"),
        );
        site.folder.write("early.c", program("abort();"));
        for test in 0..10 {
            site.folder
                .write(format!("task/{test}.in"), test.to_string());
        }
        site.expect("task late.c", &["WA"; 10].join(" "));
        site.expect("task early.c", &["RE"; 10].join(" "));
    });
}
