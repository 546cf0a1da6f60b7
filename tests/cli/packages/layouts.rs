//! Folders of tests under every naming rule, and the files in them that are not used.

use std::collections::BTreeSet;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::{add_tests, assert_outcomes, outcomes, test_names, with_solutions};
use crate::harness::{Folder, Transcript, items};

/// The input, the answer and the name of the test `#`.
const LAYOUTS: [(&str, &str, &str); 20] = [
    ("#.in", "#.ans", "main/#"),
    ("t#.dat", "t#.sol", "main/t#"),
    ("p#.in", "p#.sol", "main/p#"),
    ("input#.txt", "output#.txt", "main/#"),
    ("Input.#.TXT", "Answer.#.txt", "main/#"),
    ("suminput#.txt", "sumoutput#.txt", "main/sum-#"),
    ("in#", "out#", "main/#"),
    ("in_#", "ans_#", "main/#"),
    ("in-#.dat", "out-#.dat", "main/#"),
    ("input#.in", "output#.out", "main/#"),
    ("sum.in.#a", "sum.out.#a", "main/sum-#a"),
    ("x#.in.txt", "x#.out.txt", "main/x#"),
    ("0#", "0#.a", "main/0#"),
    ("case#.txt", "case#.ans", "main/case#"),
    ("in/#.in", "out/#.out", "main/#"),
    ("IN/big/#.txt", "OUT/big/#.txt", "big/#"),
    ("input/input#.txt", "output/output#.txt", "main/#"),
    ("g/inputs/a#", "g/outputs/a#", "g/a#"),
    ("Test0#/SUM.INP", "Test0#/sum.out", "Test0#/SUM"),
    ("#/input.txt", "#/output.txt", "#/input"),
];

fn numbered(pattern: &str, number: u32) -> String {
    pattern.replace('#', &number.to_string())
}

fn add_test(folder: &Folder, input: &str, answer: &str, number: u32) {
    folder.write(numbered(input, number), format!("{number}\n"));
    folder.write(numbered(answer, number), format!("{}\n", 2 * number));
}

#[track_caller]
fn warnings(folder: &Folder, problem: &str) -> Vec<String> {
    let document = folder
        .judge(&format!("grade --json {problem} right.c"))
        .json();
    let warnings = items(&document["warnings"]).iter();
    warnings
        .map(|text| text.as_str().unwrap().to_owned())
        .collect()
}

fn write_all(folder: &Folder, prefix: &str, names: &str) {
    for name in names.split_whitespace() {
        folder.write(format!("{prefix}{name}"), format!("# {name}\n"));
    }
}

#[test]
fn every_layout_gives_its_tests_in_order_with_no_warning() {
    needs!("gcc");
    let folder = with_solutions();
    for (index, (input, answer, name)) in LAYOUTS.iter().enumerate() {
        let dir = format!("./layout{index}");
        for number in [10, 2] {
            add_test(
                &folder,
                &format!("{dir}/{input}"),
                &format!("{dir}/{answer}"),
                number,
            );
        }
        let ran = folder.judge(&format!("grade --json --all {dir} right.c wrong2.c"));
        assert_eq!(ran.stderr, "", "{input}");
        let results = &ran.json()["results"];
        assert_eq!(results[0]["score"], 100, "{input}");
        let tests = items(&results[1]["tests"]);
        assert_eq!(tests.len(), 2, "{input}");
        for (test, (number, verdict)) in tests.iter().zip([(2, "WA"), (10, "AC")]) {
            assert_eq!(test["name"], numbered(name, number), "{input}");
            assert_eq!(test["verdict"], verdict, "{input}");
        }
    }
}

#[test]
fn layouts_mix_and_the_old_names_stay() {
    needs!("gcc");
    let folder = with_solutions();
    add_tests(&folder, "p/", "out", [1]);
    add_tests(&folder, "p/in/", "out", [2]);
    folder
        .write("p/input1.txt", "3\n")
        .write("p/output1.txt", "6\n");
    add_test(&folder, "p/tests/0#", "p/tests/0#.a", 4);
    assert_eq!(
        test_names(&folder, "./p"),
        ["in/2", "main/1", "main/input1.txt", "tests/04"]
    );
    assert_outcomes(&folder, "./p", "right.c wrong3.c", "AC 100, WA 83.333333");
}

/// A file counts as used if the plain export holds its content, which no other file has.
#[test]
fn every_file_of_a_random_folder_is_used_or_named() {
    const STRAYS: [&str; 12] = [
        "#.out",
        "#.inp",
        "#.txt",
        "#.sol",
        "#.i",
        "out/#",
        "input#.csv",
        "#.in.gz",
        "output.txt",
        "chk#.cpp",
        "problem.conf",
        "att/input#.txt",
    ];
    let mut counts = [0, 0];
    for seed in 0..80 {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut below = |bound: usize| rng.next_u32() as usize % bound;
        let mut names = BTreeSet::from(["first.in".to_owned(), "first.ans".to_owned()]);
        for _ in 0..1 + below(8) {
            let (input, answer, _) = LAYOUTS[below(LAYOUTS.len())];
            let mut chosen = vec![answer, STRAYS[below(STRAYS.len())]];
            if input.ends_with(".in") || below(4) > 0 {
                chosen.push(input);
            }
            if !input.ends_with(".in") && below(4) == 0 {
                chosen.remove(0);
            }
            let prefix = ["", "", "sub/", "a/b/"][below(4)];
            let number = 1 + below(3) as u32;
            for pattern in chosen {
                names.insert(format!("{prefix}{}", numbered(pattern, number)));
            }
        }
        let folder = Folder::empty();
        for name in &names {
            let name = if below(5) == 0 {
                name.to_uppercase()
            } else {
                name.clone()
            };
            folder.write(format!("p/{name}"), format!("{name}\n"));
        }
        let [used, named] = check_used_or_named(&folder, seed);
        counts = [counts[0] + used, counts[1] + named];
    }
    assert!(counts[0] > 400 && counts[1] > 200, "{counts:?}");
}

/// Returns how many files are used, and how many are named.
fn check_used_or_named(folder: &Folder, seed: u64) -> [usize; 2] {
    let ran = folder
        .judge("export ./p --format plain --out all --json")
        .exits(0);
    let used = contents(folder, "all");
    let warnings = ran.json()["warnings"].to_string();
    let words: BTreeSet<&str> = warnings.split([' ', ',', '"', '(', ')']).collect();
    let mut counts = [0, 0];
    for name in contents(folder, "p") {
        let is_named = words.contains(&*name) || words.contains(&*format!("./p/{name}"));
        assert!(
            used.contains(&name) || is_named,
            "seed {seed}: {name} in {warnings}"
        );
        counts[usize::from(!used.contains(&name))] += 1;
    }
    counts
}

fn contents(folder: &Folder, dir: &str) -> BTreeSet<String> {
    let mut texts = BTreeSet::new();
    for entry in walkdir::WalkDir::new(folder.path(dir))
        .into_iter()
        .flatten()
    {
        if entry.file_type().is_file() {
            texts.insert(folder.read(entry.path()).trim().to_owned());
        }
    }
    texts
}

#[test]
fn what_is_not_used_is_named() {
    needs!("gcc");
    let mut transcript = Transcript::default();
    let folder = with_solutions();
    let cases = [
        "2.inp 3.out 4.txt more.zip 1.sol input.txt output.txt \
         a/b/c/d/e/f/g/h/5.in a/b/c/d/e/f/g/h/5.ans",
        "chk.cpp spj_cpp.cpp checker/main.py interactor.cc \
         problem.conf init.yml data.yml task.yaml",
        "Problem.yaml config.json sub/testdata.yaml .timelimit",
    ];
    for (index, names) in cases.iter().enumerate() {
        add_tests(&folder, &format!("p{index}/"), "ans", [1]);
        write_all(&folder, &format!("p{index}/"), names);
    }
    folder.write("p2/info", r#"{"spj": false, "test_cases": {}}"#);
    folder.write("p2/problem.json", r#"{"display_id": "1"}"#);
    folder.write(
        "fps/sum.xml",
        "<?xml version=\"1.0\"?>\n<fps version=\"1.2\"></fps>",
    );
    write_all(&folder, "dmoj/", "init.yml sum.zip");
    for problem in ["p0", "p1", "p2", "fps", "fps/sum.xml", "dmoj"] {
        let ran = folder.judge(&format!(
            "export ./{problem} --format hydro --out {problem}.out"
        ));
        ran.record(&mut transcript);
    }
}

#[test]
fn the_usual_company_of_tests_raises_no_alarm() {
    needs!("gcc");
    let folder = with_solutions();
    add_tests(&folder, "p/", "ans", [1]);
    add_tests(&folder, "p/", "out", [1]);
    write_all(
        &folder,
        "p/",
        "README README.md statement.txt problem1.pdf std.cpp sol2.py gen.py validator.cpp \
         testlib.h input.tex output.tex input.cpp output.cpp Makefile CMakeLists.txt \
         notes-in-french.txt 1.png 1.desc check.sh checkpoint.cpp info pom.xml",
    );
    folder
        .write("p/a.out", b"\x7fELF")
        .write("p/sol1", b"\x7fELF");
    assert_eq!(test_names(&folder, "./p"), ["main/1"]);
    assert_eq!(warnings(&folder, "./p"), [""; 0]);
}

fn add_kattis(folder: &Folder) {
    folder.write(
        "k/problem.yaml",
        "name: K\nvalidator_flags: float_tolerance 1.5\n",
    );
    folder.write("k/.timelimit", "1\n");
    add_tests(folder, "k/data/secret/", "ans", [1]);
}

#[test]
fn the_data_of_a_kattis_package_is_judged_by_the_package() {
    needs!("gcc");
    let folder = with_solutions();
    add_kattis(&folder);
    assert_eq!(
        outcomes(&folder, "./k/data", "near1.c wrong1.c"),
        "AC 100, WA 0"
    );
    assert_eq!(
        warnings(&folder, "./k/data/"),
        ["./k/data/ holds the tests of the Kattis package ./k, which is read instead"]
    );
    assert!(warnings(&folder, "k/data/secret")[0].contains("in k/problem.yaml are not applied"));
    folder.write("k/static_validator/a.py", "");
    assert!(warnings(&folder, "k/data")[0].contains("cannot be read: k has a static validator"));
}

#[test]
fn tests_that_were_never_generated_are_named() {
    needs!("gcc");
    let folder = with_solutions();
    add_kattis(&folder);
    folder.write(
        "k/generators/generators.yaml",
        "data:\n  secret:\n    data:\n      - '': gen.py\n\
         \x20     - big: {generate: gen.py, count: 2}\n\
         \x20     - group: {data: {own: {in: '5'}}}\n",
    );
    add_tests(&folder, "k/data/secret/2-big-", "ans", [1]);
    let missing = "lists 2 tests that data/ does not have: secret/big, secret/own ";
    assert!(warnings(&folder, "./k")[0].contains(missing));
    add_tests(&folder, "k/data/secret/3-big-", "ans", [2]);
    add_test(
        &folder,
        "k/data/secret/1-group/own.in",
        "k/data/secret/1-group/own.ans",
        5,
    );
    assert_eq!(warnings(&folder, "./k"), [""; 0]);

    std::fs::remove_dir_all(folder.path("k/data")).unwrap();
    folder.edit(
        "k/problem.yaml",
        "name",
        "problem_format_version: 2025-09\nconstants: {n: 1}\nname",
    );
    folder.edit("k/problem.yaml", "validator_flags: float_tolerance 1.5", "");
    folder
        .judge("grade ./k right.c")
        .exits(2)
        .says("error: ./k/data/secret holds no tests");
}

#[test]
fn packages_and_recipes_name_the_files_that_they_leave_out() {
    needs!("gcc");
    let folder = with_solutions();
    add_kattis(&folder);
    folder.write(
        "hydro/config.yaml",
        "cases: [{input: 1.in, output: 1.out}]\n",
    );
    folder.write("own/problem.yaml", "tests: [{files: data/1.in}]\n");
    let task = r#"{"problemTitle": "a", "sourceFileName": "a", "standardInputCheck": true,
        "standardOutputCheck": true, "taskType": 0, "comparisonMode": 1, "testCases": [
        {"fullScore": 100, "timeLimit": 1000, "memoryLimit": 64,
         "inputFiles": ["a/1.in"], "outputFiles": ["a/1.out"]}]}"#;
    folder.write("exam/exam.cdf", format!(r#"{{"tasks": [{task}]}}"#));
    for prefix in ["hydro/", "own/data/", "exam/data/a/"] {
        add_tests(&folder, prefix, "out", [1]);
    }
    for (problem, prefix) in [
        ("./k", "k/data/secret/"),
        ("./hydro", "hydro/"),
        ("./own", "own/data/"),
        ("./exam", "exam/data/a/"),
    ] {
        let before = warnings(&folder, problem).concat();
        assert!(!before.contains("left out"), "{before}");
        write_all(&folder, prefix, "input7.txt output7.txt 8.inp spj.cpp");
        let after = warnings(&folder, problem).concat();
        for name in ["input7.txt", "output7.txt", "8.inp", "spj.cpp"] {
            assert!(after.contains(name), "{name} in {after}");
        }
    }
}

#[test]
fn a_files_recipe_finds_answers_under_the_same_rules() {
    needs!("gcc");
    let folder = with_solutions();
    folder.write(
        "problems/p/problem.yaml",
        "tests: [{files: a/input*.txt}, {files: b/*}, {files: c/in/*}]\n",
    );
    add_test(
        &folder,
        "problems/p/a/input#.txt",
        "problems/p/a/output#.txt",
        1,
    );
    for number in [2, 3] {
        add_test(
            &folder,
            "problems/p/b/sum.in.#",
            "problems/p/b/sum.out.#",
            number,
        );
    }
    add_test(
        &folder,
        "problems/p/c/in/#.txt",
        "problems/p/c/out/#.txt",
        4,
    );
    assert_eq!(test_names(&folder, "p").len(), 4);
    assert_eq!(warnings(&folder, "p"), [""; 0]);
    for number in 1..=4 {
        let result = folder.grade(&format!("p wrong{number}.c"));
        assert_eq!(result["verdict"], "WA");
    }
    assert_eq!(outcomes(&folder, "p", "right.c"), "AC 100");
}

#[test]
fn warnings_reach_the_json_of_every_command() {
    needs!("gcc");
    let folder = with_solutions();
    add_tests(&folder, "p/", "ans", [1]);
    folder.write("p/chk.cpp", "");
    folder.write("class/ann/p.c", super::right());
    for (command, pointer) in [
        ("grade ./p right.c", "/warnings"),
        ("validate ./p", "/problems/0/warnings"),
        ("contest class --problems ./p --out report", "/warnings"),
        ("export ./p --format hydro --out p.zip", "/warnings"),
        ("import ./p", "/problems/0/warnings"),
    ] {
        let ran = folder.judge(&format!("{command} --json"));
        assert!(ran.stderr.contains("chk.cpp"), "{ran:#?}");
        let warning = ran.json().pointer(pointer).unwrap()[0].to_string();
        assert!(warning.contains("chk.cpp"), "{command}: {warning}");
    }
    assert!(folder.read("report/index.html").contains("chk.cpp"));
}
