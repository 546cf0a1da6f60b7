//! Similar programs. None has to compile, so the languages need not be installed.

use super::{one_problem, run};
use crate::harness::{Folder, items};

/// How a language writes a function and a program. `N` is a name, and `B` a body.
const LANGUAGES: [(&str, &str, &str); 6] = [
    ("c", "int N(int x, int y) {\nB}\n", "B"),
    ("cpp", "auto N(int x, int y) {\nB}\n", "B"),
    (
        "java",
        "static int N(int x, int y) {\nB}\n",
        "class Main {\nB}\n",
    ),
    ("rs", "fn N(mut x: i32, mut y: i32) {\nB}\n", "B"),
    ("py", "def N(x, y):\nB\n", "B"),
    ("js", "function N(x, y) {\nB}\n", "B"),
];

/// Twelve statements that depend on `seed`.
fn body(mut seed: u64) -> String {
    let mut statements = String::new();
    for _ in 0..12 {
        statements += "    x = y";
        for _ in 0..5 {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            let operator = ["+", "-", "*", "/", "%", "&", "|", "^"][(seed >> 61) as usize];
            statements += &format!(
                " {operator} {}",
                ["x", "(y)", "2", "7"][(seed >> 40) as usize % 4]
            );
        }
        statements += ";\n";
    }
    statements
}

/// Each function has its name and the seed of its body. `main` calls those named `used…`.
fn program(language: usize, functions: &[(&str, u64)]) -> String {
    let (extension, function, whole) = LANGUAGES[language];
    let define = |name: &str, body: &str| function.replace('N', name).replace('B', body);
    let mut text = String::new();
    let mut calls = String::new();
    for (name, seed) in functions {
        text += &define(name, &body(*seed));
        if name.starts_with("used") {
            calls += &format!("    {name}(1, 2);\n");
        }
    }
    text += &define("main", &calls);
    if extension == "py" {
        text += "main(1, 2)\n";
    }
    whole.replace('B', &text)
}

fn pairs(folder: &Folder, flags: &str) -> Vec<(String, f64)> {
    let ran = folder.judge(&format!(
        "contest class -o out --problems sum --json {flags}"
    ));
    let document = ran.json();
    assert!(document["similar"].is_array(), "{}", ran.stderr);
    let pairs = items(&document["similar"]).iter();
    pairs
        .map(|pair| {
            (
                pair["contestants"].to_string(),
                pair["score"].as_f64().unwrap(),
            )
        })
        .collect()
}

#[test]
fn a_disguised_copy_is_found_in_each_language() {
    for (language, (extension, ..)) in LANGUAGES.iter().enumerate() {
        let original = program(language, &[("used_a", 1), ("used_b", 2)]);
        let reordered = program(language, &[("used_q", 2), ("padding", 9), ("used_p", 1)]);
        let comment = if *extension == "py" {
            "; # mine\n\n"
        } else {
            "; // mine\n\n"
        };
        let copy = reordered
            .replace('x', "left")
            .replace(";\n", comment)
            .replace(" + ", "+");
        let honest = program(language, &[("used_a", 3), ("used_b", 4)]);
        let folder = one_problem(&[]);
        // A compiler that refuses at once keeps the test quick.
        let names = ["c", "cpp", "java", "rust"];
        let settings =
            names.map(|name| format!("[languages.{name}]\ncompile = \"false {{program}}\"\n"));
        folder.write("judge.toml", settings.concat());
        for (name, source) in [("ada", original), ("bo", honest), ("cy", copy)] {
            folder.write(format!("class/{name}/sum.{extension}"), source);
        }
        let found = pairs(&folder, "");
        assert_eq!(found.len(), 1, "{extension}: {found:?}");
        assert_eq!(found[0].0, r#"["ada","cy"]"#);
        assert!(found[0].1 > 0.85, "{extension}: {found:?}");
    }
}

#[test]
fn starter_code_and_shared_unused_code_count_for_nothing() {
    needs!("gcc");
    let folder = one_problem(&[
        (
            "ada/sum.c",
            &program(0, &[("used_given", 1), ("library", 2), ("used", 3)]),
        ),
        (
            "bo/sum.c",
            &program(0, &[("used_given", 1), ("library", 2), ("used", 4)]),
        ),
    ]);
    folder.write("starter.c", program(0, &[("given", 1)]));
    assert_eq!(pairs(&folder, "--template starter.c"), []);
    assert_eq!(pairs(&folder, "--no-similarity"), []);
    run(&folder, "--problems sum", 0);
    assert!(folder.read("out/similar/sum/1.html").contains("not proof"));
    assert!(
        !folder
            .read("out/handouts/ada.html")
            .to_lowercase()
            .contains("similar")
    );
}
