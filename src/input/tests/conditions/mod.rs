//! Conditions on elements, lists of values and the structured types, against plain oracles.

mod large;
mod listing;
mod messages;
pub(in crate::input) mod oracles;
mod restrictions;
mod shrinking;
mod statement;

use self::oracles::CASES;
use super::*;
use crate::input::{Extent, Tricky};

/// `text` with one change after its first line, which holds the sizes.
fn mutant(text: &str, rng: &mut Rng) -> Option<String> {
    let (sizes, rest) = text.split_once('\n')?;
    let mut words: Vec<_> = rest.split_whitespace().map(str::to_owned).collect();
    if words.is_empty() {
        return None;
    }
    let first = rng.index(words.len());
    let second = rng.index(words.len());
    match (rng.index(4), words[first].parse::<i64>()) {
        (0, _) => words.swap(first, second),
        (1, _) => words[first] = words[second].clone(),
        (_, Ok(number)) => words[first] = (number + rng.between(-2, 2) as i64).to_string(),
        (_, Err(_)) => {
            let mut letters: Vec<_> = words[first].chars().collect();
            let length = letters.len();
            letters.swap(rng.index(length), rng.index(length));
            words[first] = letters.into_iter().collect();
        }
    }
    let mut changed = format!("{sizes}\n");
    let mut words = words.into_iter();
    for line in rest.lines() {
        let count = line.split_whitespace().count();
        changed += &words.by_ref().take(count).collect::<Vec<_>>().join(" ");
        changed += "\n";
    }
    Some(changed)
}

#[test]
fn random_and_edge_tests_satisfy_the_oracle() {
    for (description, oracle) in CASES {
        println!("{description}");
        let format = format(description);
        let random = texts(&format, scale, 60);
        for text in random.iter().chain(edge_texts(&format).values()) {
            assert!(oracle(text), "{text}");
        }
        let different: std::collections::HashSet<_> = random.iter().collect();
        assert!(different.len() >= 20, "{different:?}");
    }
}

#[test]
fn tricky_tests_satisfy_the_oracle() {
    for (description, oracle) in CASES {
        println!("{description}");
        let format = format(description);
        let tricky = Tricky::new(&format);
        let mut made = 0;
        for idea in tricky.cheap_ideas() {
            let Some(input) = tricky.draw(idea, Extent::Planned, idea as u64) else {
                continue;
            };
            made += 1;
            let nearby = tricky.nearby(&input, &mut rng(1));
            for input in nearby.iter().chain([&input]) {
                let text = String::from_utf8(format.write(input)).unwrap();
                assert!(oracle(&text), "{}: {text}", tricky.label(idea));
            }
        }
        assert!(made >= 2, "{made}");
    }
}

#[test]
fn the_reader_accepts_just_what_the_oracle_does() {
    let mut rng = rng(3);
    for (description, oracle) in CASES {
        let format = format(description);
        let mut refused = 0;
        for text in texts(&format, scale, 40) {
            for changed in (0..12).filter_map(|_| mutant(&text, &mut rng)) {
                let read = format.read(changed.as_bytes(), "in", Reading::Strict);
                assert_eq!(read.is_ok(), oracle(&changed), "{description}\n{changed}");
                refused += usize::from(read.is_err());
            }
        }
        assert!(refused >= 10, "{description}");
    }
}

#[test]
fn where_adds_each_constraint() {
    let array = "{lines: [n, a], vars: {n: 1..9, a: {array: n, of: 1..9}}}";
    let graph = "{lines: [n m, g], vars: {n: 1..9, m: 0..30, g: {graph: n, edges: m}}}";
    let words = "{lines: [n, a], vars: {n: 1..9, a: {array: n, of: {string: 1..3, of: abc}}}}";
    let rows = "{lines: [n, r], vars: {n: 1..9, r: {rows: n, lines: [x], vars: {x: 1..9}}}}";
    let tree = "{lines: [n, t], vars: {n: 1..9, t: {tree: n}}}";
    let string = "{lines: [s], vars: {s: {string: 1..9, of: (x)}}}";
    let word = "{lines: [w], vars: {w: {word: [L, R, U]}}}";
    let polygon = "{lines: [n, p], vars: {n: 3..9, p: {convex: n, of: 0..9, collinear: true}}}";
    let flat = "4\n0 0\n1 0\n2 0\n0 1\n";
    for (description, narrowing, allowed, refused) in [
        (array, "sum(a): ..7", "2\n3 4\n", "2\n4 4\n"),
        (array, "max(a): min", "2\n1 1\n", "2\n1 2\n"),
        (array, "require: min(a) == n", "2\n3 2\n", "2\n3 3\n"),
        (array, "require: a[i] < a[i+1]", "2\n3 4\n", "2\n4 4\n"),
        (array, "require: prime(n)", "2\n3 4\n", "1\n4\n"),
        (
            array,
            "{n: [2, 5], a: {of: [1, 9]}}",
            "2\n9 1\n",
            "2\n9 2\n",
        ),
        (
            graph,
            "g: {bipartite: true}",
            "3 1\n1 2\n",
            "3 3\n1 2\n2 3\n1 3\n",
        ),
        (words, "a: {of: {of: b, string: 2}}", "1\nbb\n", "1\nab\n"),
        (
            words,
            "a: {sorted: true, total: 9}",
            "2\nab b\n",
            "2\nb ab\n",
        ),
        (rows, "r: {require: 'x > x[i-1]'}", "2\n3\n4\n", "2\n4\n4\n"),
        (tree, "t: {children: 1}", "3\n1 2\n2 3\n", "3\n1 2\n1 3\n"),
        (string, "s: {balanced: true}", "(x)\n", ")x(\n"),
        (word, "w: [R, U]", "R\n", "L\n"),
        (polygon, "p: {collinear: false}", "3\n0 0\n2 0\n0 1\n", flat),
    ] {
        println!("{narrowing}");
        let whole = format(description);
        let narrowed = narrow(&whole, narrowing);
        let accepts = |format: &Format, text: &str| {
            format.read(text.as_bytes(), "in", Reading::Strict).is_ok()
        };
        assert!(accepts(&narrowed, allowed) && accepts(&whole, refused));
        assert!(!accepts(&narrowed, refused));
        assert!(!crate::input::tests::narrowing(&narrowed).is_empty());
        for text in texts(&narrowed, scale, 20)
            .iter()
            .chain(edge_texts(&narrowed).values())
        {
            assert!(accepts(&whole, text), "{text}");
        }
    }
}

#[test]
fn weights_set_how_common_each_form_is() {
    let format = format(
        "{lines: [r], vars: {r: {rows: 6000, forms: [a x, b, c], weights: {a: 5, c: 0}, \
         vars: {x: 1..9}}}}",
    );
    let counts = |text: &str| ['a', 'b', 'c'].map(|tag| text.matches(tag).count());
    let [a, _, c] = counts(&texts(&format, Scale::Mixed, 1)[0]);
    assert!((4800..5200).contains(&a) && c == 0, "{a} {c}");
    assert_eq!(counts(&edge_texts(&format)["r-form-3"]), [0, 0, 6000]);
    let changed = narrow(&format, "r: {weights: {a: 0, c: 2}}");
    let [a, _, c] = counts(&texts(&changed, Scale::Mixed, 1)[0]);
    assert!(a == 0 && (3800..4200).contains(&c), "{a} {c}");
}

#[test]
fn a_word_with_a_name_in_it_stays_fixed_text_if_the_name_is_written_elsewhere() {
    let label = format("{lines: ['n= n', a/b a b], vars: {n: 1, a: 2, b: 3}}");
    assert_eq!(texts(&label, Scale::Mixed, 1), ["n= 1\na/b 2 3\n"]);
    let length = format("{lines: [n= s], vars: {n: 2, s: {string: n, of: z}}}");
    assert_eq!(texts(&length, Scale::Mixed, 1), ["n= zz\n"]);
    let joined = format("{lines: [\"'a/b' a/b/100\"], vars: {a: 2, b: 3}}");
    assert_eq!(texts(&joined, Scale::Mixed, 1), ["a/b 2/3/100\n"]);
}

#[test]
fn every_balanced_string_is_as_likely_as_any_other() {
    let format = single("{string: 8, of: (), balanced: true}");
    let mut counts = BTreeMap::new();
    for text in texts(&format, |_| Scale::Mixed(0), 2800) {
        *counts.entry(text).or_insert(0) += 1;
    }
    assert_eq!(counts.len(), 14);
    assert!(
        counts.values().all(|count| (150..250).contains(count)),
        "{counts:?}"
    );
}
