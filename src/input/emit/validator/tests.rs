//! The C++ shares no code with the judge's own reader, and the two must agree.

use std::collections::BTreeSet;
use std::process::Command;
use std::sync::Arc;

use super::{blocks, library};
use crate::base::rng::Rng;
use crate::input::tests::conditions::oracles::CASES;
use crate::input::{Format, Reading, Scale};
use crate::solver::Solver;
use crate::yaml::Node;

/// Each description's lines, its variables, and the narrowings to try.
const TYPES: [(&str, &str, &[&str]); 18] = [
    (
        "n, a",
        "{n: 1..4, a: {array: 1..n, of: -2..3}}",
        &[
            "{sum(a): [0, 2..3]}",
            "{require: 'min(a) < 0'}",
            "{a: {of: [-2, n]}}",
        ],
    ),
    (
        "n, t",
        "{n: 1..6, t: {tree: n, root: n}}",
        &["{t: {children: 2}}", "{t: {shape: binary}}"],
    ),
    (
        "x:w a",
        "{x: {real: [0.5, 1..2], digits: 1}, w: {word: [a, '?']}, \
         a: {array: 0..3, of: {string: 2, of: ab}}}",
        &["{w: a}", "{a: {distinct: true}}"],
    ),
    (
        "r",
        "{r: {rows: 0..4, lines: [x = s, a], total: {s: 6}, vars: {x: 1..5, s: {string: 1..3, \
         of: ab}, a: {array: 0..2, of: 0..len(s)}}}}",
        &["{r: {unique: s}}"],
    ),
    (
        "d b",
        "{d: 0..6, b: {board: [2, 2], tiles: abc, blank: _, goal: _abc, distance: d}}",
        &[],
    ),
    (
        "a b c",
        "{a: -9..9, b: 'a/2..abs(a)%5+2^2', c: '-2^63..max(a,b)'}",
        &["{a: 0..}"],
    ),
    (
        "x s",
        "{x: {real: -2..2.5, digits: 2}, s: {string: 0..4, of: 'ab?\\'}}",
        &["{s: {shape: palindrome}}"],
    ),
    (
        "n s",
        "{n: 0..6, s: {string: n, of: ab}}",
        &[
            "{s: {shape: periodic}}",
            "{s: {shape: alternating}}",
            "{s: {shape: one-letter}}",
        ],
    ),
    (
        "n a",
        "{n: 0..5, a: {array: n, of: -3..n}}",
        &[
            "{a: {shape: zigzag}}",
            "{a: {sorted: true, distinct: true}}",
            "{a: {shape: falling}}",
        ],
    ),
    (
        "n p",
        "{n: 1..5, p: {permutation: n, base: 0}}",
        &["{p: {shape: cycle}}", "{p: {shape: reverse}}"],
    ),
    (
        "h w, g",
        "{h: 1..3, w: 1..3, g: {grid: [h, w], of: '.#S', exactly: {S: 1}}}",
        &["{g: {shape: checkerboard}}"],
    ),
    (
        "h w, g",
        "{h: 1..3, w: 1..3, g: {grid: [h, w], of: 0..2}}",
        &["{g: {shape: checkerboard}}"],
    ),
    (
        "n, t",
        "{n: 1..8, t: {tree: n, weight: 1..n}}",
        &[
            "{t: {shape: caterpillar}}",
            "{t: {shape: star}}",
            "{t: {shape: path}}",
        ],
    ),
    (
        "n, t",
        "{n: 1..7, t: {tree: n, write: parents}}",
        &["{t: {shape: binary}}", "{t: {ordered: true}}"],
    ),
    (
        "n m, g",
        "{n: 1..4, m: 0..6, g: {graph: n, edges: m, loops: true}}",
        &[
            "{g: {connected: true}}",
            "{g: {acyclic: true}}",
            "{g: {shape: dense}}",
        ],
    ),
    (
        "n m, g",
        "{n: 1..4, m: 0..5, g: {graph: n, edges: m, directed: true, multi: true, base: 0}}",
        &[
            "{g: {acyclic: true}}",
            "{g: {shape: cycle}}",
            "{g: {from: n-1}}",
        ],
    ),
    (
        "s e",
        "{e: {board: [2, 3], tiles: 甲乙CDE, blank: _}, s: {board: [2, 3], tiles: 甲乙CDE, blank: _, \
         toward: e}}",
        &[
            "{s: {distance: max}}",
            "{s: {distance: 2..9}}",
            "{s: {solvable: false}}",
        ],
    ),
    (
        "r, b",
        "{r: 1..3, b: {board: [r, 4], tiles: numbers}}",
        &["{b: {distance: 2..9}}"],
    ),
];
const ROWS: &str = "{cases: {t: 1..3, total: {q: 4}}, lines: [q, list], require: ['q != 3'], \
    vars: {q: 0..4, list: \
    {rows: q, distinct: true, forms: [add x, 2 u v], vars: {x: {real: 0..1, digits: 1}, u: 1..2, \
    v: u..2}}}}";

/// Runs each case of stdin, which is a function's number, a length and a text, and prints the exit
/// codes.
const DRIVER: &str = r#"
int main() {
    load_input();
    std::string cases = text;
    for (char *next = &cases[0]; *next;) {
        long function = std::strtol(next, &next, 10), length = std::strtol(next, &next, 10);
        text.assign(next + 1, length), next += length + 1;
        at = word_start = recording = 0, line_begun = false, stop_at = -1;
        try {
            functions[function]();
            std::puts(at == text.size() ? "42" : "43");
        } catch (int) {
            std::puts("43");
        }
    }
}
"#;

/// Some of the texts that differ from `text` in one word or separator, or by an exchange of two
/// words.
fn mutants(text: &str, rng: &mut Rng) -> Vec<String> {
    let words: Vec<(&str, &str)> = text
        .split_inclusive([' ', '\n'])
        .map(|word| word.split_at(word.len() - 1))
        .collect();
    if words.is_empty() {
        return Vec::new();
    }
    (0..7).map(|kind| mutant(&words, kind, rng)).collect()
}

/// `words` holds each word with the separator after it. `kind` selects the change.
fn mutant(words: &[(&str, &str)], kind: usize, rng: &mut Rng) -> String {
    let mut words: Vec<(String, &str)> = words
        .iter()
        .map(|(word, end)| ((*word).to_owned(), *end))
        .collect();
    let index = rng.index(words.len());
    let other = rng.index(words.len());
    let word = words[index].0.clone();
    let mut letters: Vec<char> = word.chars().collect();
    rng.shuffle(&mut letters);
    words[index].0 = match (kind, word.parse::<i128>()) {
        (0, Ok(number)) => (number + 1).to_string(),
        (1, Ok(number)) => (number - 1).to_string(),
        (0 | 1, Err(_)) => letters.iter().collect(),
        (2, _) => words[other].0.clone(),
        (3, _) => std::mem::replace(&mut words[other].0, word),
        (4, _) => format!("{}{word}", ["0", "-", " ", "+"][rng.index(4)]),
        (5, _) => word + ["0", " ", "\r", "\n", ".", "a", " 1"][rng.index(7)],
        _ => {
            words[index].1 = ["", " ", "\n"][rng.index(3)];
            word
        }
    };
    words
        .iter()
        .flat_map(|(word, end)| [word.as_str(), end])
        .collect()
}

/// The description itself, then each narrowing of it.
fn formats(description: &str, narrowings: &[&str]) -> Vec<(String, Format)> {
    let node = Node::parse("test", description).unwrap();
    let format = Format::parse(&node, Arc::new(Solver::new())).unwrap();
    let mut formats = vec![(description.to_owned(), format.clone())];
    for narrowing in narrowings {
        let narrowed = format.narrow(&Node::parse("test", narrowing).unwrap());
        formats.push((format!("{description} {narrowing}"), narrowed.unwrap()));
    }
    formats
}

/// Random inputs of each format, and their mutants.
fn texts(family: &[(String, Format)], rng: &mut Rng) -> BTreeSet<String> {
    let mut texts = BTreeSet::new();
    for (_, format) in family {
        for round in 0..15 {
            let input = format.sample(rng, Scale::Mixed(round)).unwrap();
            let text = String::from_utf8(format.write(&input)).unwrap();
            texts.extend(mutants(&text, rng));
            texts.insert(text);
        }
    }
    texts
}

/// Compiles `source`, runs it on `stdin`, and returns its output.
fn compile_and_run(source: &str, stdin: &str) -> String {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    std::fs::write(folder.join("all.cpp"), source).unwrap();
    std::fs::write(folder.join("cases"), stdin).unwrap();
    let built = Command::new("g++")
        .args(["-std=c++14", "-Wall", "-Werror", "-Wno-unused-variable"])
        .args(["all.cpp", "-o", "all"])
        .current_dir(folder)
        .output()
        .unwrap();
    assert!(
        built.status.success(),
        "{}",
        String::from_utf8_lossy(&built.stderr)
    );
    let cases = std::fs::File::open(folder.join("cases")).unwrap();
    let ran = Command::new(folder.join("all"))
        .stdin(cases)
        .output()
        .unwrap();
    String::from_utf8(ran.stdout).unwrap()
}

#[test]
fn it_accepts_just_what_the_judges_own_reader_does() {
    if Command::new("g++").arg("--version").output().is_err() {
        assert!(std::env::var_os("CI").is_none(), "g++ is not installed");
        return eprintln!("skipped: g++ is not installed");
    }
    let mut families = vec![formats(
        ROWS,
        &[
            "{q: ..2}",
            "{list: {unique: [u, v]}}",
            "{list: {only: add}}",
        ],
    )];
    families
        .extend(TYPES.map(|(lines, vars, own)| {
            formats(&format!("{{lines: [{lines}], vars: {vars}}}"), own)
        }));
    families.extend(
        CASES
            .iter()
            .map(|(description, _)| formats(description, &[])),
    );
    let mut source = library(true, true, true).replace("std::exit(43)", "throw 43");
    let mut cases = String::new();
    let mut expected = Vec::new();
    let mut names = Vec::new();
    let mut rng = Rng::new(1, &["validator"]);
    for family in &families {
        let texts = texts(family, &mut rng);
        for (name, format) in family {
            source += &blocks::function(&format!("check{}", names.len()), format);
            for text in &texts {
                cases += &format!("{} {} {text}", names.len(), text.len());
                let is_valid = format
                    .read(text.as_bytes(), "input", Reading::Strict)
                    .is_ok();
                expected.push((if is_valid { "42" } else { "43" }, name, text.clone()));
            }
            names.push(format!("check{}", names.len()));
        }
    }
    source += &format!("void (*functions[])() = {{{}}};", names.join(", "));
    source += DRIVER;
    let codes = compile_and_run(&source, &cases);
    assert_eq!(codes.lines().count(), expected.len());
    for (code, (expected, name, text)) in codes.lines().zip(&expected) {
        assert_eq!(code, *expected, "{name}\n{text:?}");
    }
}
