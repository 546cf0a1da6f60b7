//! For every type and many mixes of options: what is made is valid, and reads back as the same
//! value.

use super::*;
use crate::input::generate::edges::MAX_EDGE_CASES;
use crate::input::spec::kind::all_types;

pub(in crate::input) const FORMATS: &[&str] = &[
    "{lines: [a b], vars: {a: -2^63..2^63-1, b: 0..1e18}}",
    "{lines: [k n], vars: {k: 1..n, n: 1..50}, require: [n % 7 == 3, k != 2]}",
    "{lines: [n, u v], vars: {n: 1..9, u: 0..n, v: u+1..n-1}}",
    "{lines: [a b c], vars: {a: -9..9, b: -9..9, c: '-abs(a)..max(a, b)^2/3'}, \
     require: [a < b or c == 0, 12/b >= -6]}",
    "{lines: [x y z], vars: {x: {real: -1.5..2.25, digits: 2}, y: {real: 0..z}, z: 0..3}}",
    "{lines: [s, t], vars: {s: {string: 0..30, of: a-c}, t: {string: 1..len(s)+1, of: '01'}}}",
    "{lines: [s t], vars: {n: 1..20, s: {string: n, of: a-z}, t: {string: 2*n, of: (), \
     exactly: {(: n}}}}",
    "{lines: [n k, a], vars: {n: 0..40, k: 0..30, a: {array: n, of: -k..k, distinct: true}}}",
    "{lines: [n a, b], vars: {n: 0..9, a: {array: n, of: 1..n, sorted: true}, b: {array: 0..5, \
     of: -2^63..2^63-1}}}",
    "{lines: [n, p, q], vars: {n: 0..30, p: {permutation: n}, q: {permutation: n+1, base: 0}}}",
    "{lines: [n m, g], vars: {n: 1..20, m: 1..20, g: {grid: [n, m], of: '.#AB', exactly: {A: 1, \
     B: 1}}}, require: n*m <= 60}",
    "{lines: [n m, g], vars: {n: 0..6, m: 0..6, g: {grid: [n, m], of: -3..3}}}",
    "{lines: [n, t], vars: {n: 1..40, t: {tree: n, base: 0, weight: -5..n}}}",
    "{lines: [n, t, u], vars: {n: 1..40, t: {tree: n, write: parents}, u: {tree: n, \
     write: parents, ordered: true}}}",
    "{lines: [n m s, g], vars: {n: 1..12, m: 0..80, s: 1..n, g: {graph: n, edges: m, \
     directed: true, from: s}}}",
    "{lines: [n m, g], vars: {n: 1..9, m: 0..50, g: {graph: n, edges: m, directed: true, \
     acyclic: true, from: n}}}",
    "{lines: [n q, r], vars: {n: 1..30, q: 0..30, r: {rows: q, lines: [l h], vars: {l: 1..n, \
     h: l+1..n}}}}",
    "{lines: [n, r], vars: {n: 1..40, r: {rows: n, distinct: true, lines: [x y], vars: {x: 1..5, \
     y: 0..4}}}}",
    "{lines: [n, r], vars: {n: 1..40, r: {rows: n, unique: [a, b], lines: [a b], vars: {a: 1..30, \
     b: 1..30}}}}",
    "{lines: [r], vars: {r: {rows: 0..9, lines: [x = s], vars: {x: 1..5, s: {string: 1..4, \
     of: ab}}, total: {s: 20}}}}",
    "{lines: [n q, r], vars: {n: 1..9, q: 1..20, r: {rows: q, forms: [add k a, '? l h', pop], \
     total: {k: 12}, \
      vars: {k: 1..5, a: {array: k, of: 1..n}, l: 1..n, h: l+1..n}}}}",
    "{cases: {t: 1..20, total: {n*m: 90}}, lines: [n m, g], vars: {n: 1..30, m: 1..30, \
     g: {grid: [n, m], of: ab}}}",
    "{cases: {t: 1..20, total: {n: 60, m: 70}}, lines: [n m, g], \
      vars: {n: 2..60, m: 0..70, g: {graph: n, edges: m, connected: true}}}",
    "{cases: {t: 0..9, total: {q: 30}}, lines: ['', n q, r], \
      vars: {n: 1..9, q: 1..30, r: {rows: q, lines: [k, a], vars: {k: 0..n, a: {array: k, \
      of: 1..n, distinct: true}}}}}",
    "{lines: [r c, b], vars: {r: 1..3, c: 1..2, b: {board: [r, c], tiles: numbers}}}",
    "{lines: [r c, b], vars: {r: 1..1, c: 1..9, b: {board: [r, c], tiles: numbers, \
     solvable: true}}}",
    "{lines: [r c, b], vars: {r: 1..6, c: 1..6, b: {board: [r, c], tiles: numbers, \
     solvable: false}}}",
    "{lines: [d b], vars: {d: 0..30, b: {board: [2, 3], tiles: 甲乙丙丁戊, blank: 口, goal: 口甲乙丙丁戊, \
     distance: d}}}",
    "{lines: [g, n, r], vars: {n: 1..5, g: {board: [2, 2], tiles: abc, blank: _}, \
      r: {rows: n, lines: [b], vars: {b: {board: [2, 2], tiles: abc, blank: _, toward: g, \
      distance: max}}}}}",
];

fn graphs() -> impl Iterator<Item = String> {
    (0..32).map(|bits| {
        let flags = ["directed", "connected", "acyclic", "loops", "multi"]
            .into_iter()
            .enumerate();
        let flags: Vec<_> = flags
            .map(|(index, flag)| format!("{flag}: {}", bits >> index & 1 == 1))
            .collect();
        format!(
            "{{lines: [n m, g], vars: {{n: 0..9, m: 0..90, g: {{graph: n, edges: m, {}}}}}}}",
            flags.join(", ")
        )
    })
}

pub(super) fn all_formats() -> impl Iterator<Item = (String, Format)> {
    FORMATS
        .iter()
        .chain(conditions::oracles::CASES.iter().map(|(text, _)| text))
        .map(|&text| text.to_owned())
        .chain(graphs())
        .map(|text| (text.clone(), format(&text)))
}

#[test]
fn whatever_is_sampled_validates_and_reads_back() {
    for (text, format) in all_formats() {
        println!("{text}");
        let made = texts(&format, scale, 120);
        assert!(made.iter().any(|other| *other != made[0]));
        assert_eq!(
            made[..10],
            texts(&format, scale, 10),
            "the same seed gives the same bytes"
        );
    }
}

#[test]
fn every_edge_case_validates_and_is_new() {
    for (text, format) in all_formats() {
        println!("{text}");
        let edges = edge_texts(&format);
        let different: std::collections::BTreeSet<_> = edges.values().collect();
        assert!((4..=MAX_EDGE_CASES).contains(&edges.len()), "{edges:?}");
        assert!(different.len() == edges.len(), "{edges:?}");
        assert!(
            edges
                .keys()
                .all(|label| label.chars().all(|c| c.is_ascii_alphanumeric() || c == '-'))
        );
    }
}

#[test]
fn every_shape_can_be_asked_for_and_is_enforced() {
    let plain = [
        "{string: n, of: a-c}",
        "{array: n, of: 1..99}",
        "{permutation: n}",
        "{grid: [n, n], of: abc}",
        "{grid: [n, m], of: 1..9}",
        "{tree: n}",
        "{tree: n, write: parents}",
        "{tree: n, write: parents, ordered: true}",
        "{graph: n, edges: m}",
        "{graph: n, edges: m, directed: true}",
    ];
    for domain in plain {
        let free = format(&format!(
            "{{lines: [n m, v], vars: {{n: 1..30, m: 0..40, v: {domain}}}}}"
        ));
        let about = all_types()
            .into_iter()
            .find(|about| domain[1..].starts_with(about.name))
            .unwrap();
        for shape in about.shape_names() {
            println!("{domain} {shape}");
            let shaped = narrow(&free, &format!("v: {{shape: {shape}}}"));
            for text in texts(&shaped, scale, 24)
                .into_iter()
                .chain(edge_texts(&shaped).into_values())
            {
                free.read(text.as_bytes(), "in", Reading::Strict).unwrap();
            }

            let unshaped = texts(&free, Scale::Mixed, 12);
            let any_refused = unshaped
                .iter()
                .any(|text| shaped.read(text.as_bytes(), "in", Reading::Strict).is_err());
            assert_eq!(any_refused, shape != "uniform");
        }
    }
}

/// A changed file is refused with a location, or is itself just what would be written.
#[test]
fn a_damaged_file_never_panics_or_passes_unseen() {
    let insertions = [
        "",
        " ",
        "\n",
        "\r",
        "0",
        "-",
        "1",
        "7",
        "-1",
        "a",
        "99999999999999999999",
        "4000000000",
        "\u{feff}",
        "é",
    ];
    let mut rng = rng(1);
    for (text, format) in all_formats() {
        for made in texts(&format, |_| Scale::Upto(4), 12) {
            for _ in 0..25 {
                let mut bytes = made.clone().into_bytes();
                let start = rng.index(made.len() + 1);
                let end = (start + rng.index(3)).min(made.len());
                let insertion = insertions[rng.index(insertions.len())];
                bytes.splice(start..end, insertion.bytes());
                match format.read(&bytes, "in", Reading::Strict) {
                    Ok(input) => assert!(
                        checked_text(&format, &input).as_bytes() == bytes || text.contains("real")
                    ),
                    Err(diagnostic) => assert!(diagnostic.location.is_some()),
                }
                if let Ok(input) = format.read(&bytes, "in", Reading::Lenient) {
                    checked_text(&format, &input);
                }
            }
        }
    }
}

#[test]
fn a_file_as_a_person_saves_it_reads_as_the_clean_one() {
    for (text, format) in all_formats() {
        for clean in texts(&format, |_| Scale::Upto(4), 6) {
            let expected = format
                .read(clean.as_bytes(), "in", Reading::Strict)
                .unwrap();
            let mut saved = vec![
                clean.replace('\n', " \t\r\n"),
                format!("\u{feff}{clean}\n\n"),
                clean.replace(' ', "  "),
            ];
            saved.push(clean.trim_end().to_owned());
            // Where a line may be empty and nothing says so, a blank line is data.
            if !text.contains("string: 0..") && !text.contains("array: 0..") {
                saved.push(format!("\n {}", clean.replace('\n', "\n\n")));
            }
            for saved in saved {
                assert_eq!(
                    format
                        .read(saved.as_bytes(), "in", Reading::Lenient)
                        .as_ref(),
                    Ok(&expected),
                    "{text} {saved:?}"
                );
            }
        }
    }
}

#[test]
fn a_long_chain_of_bounds_is_met_at_both_ends() {
    let names: Vec<_> = (0..12).map(|index| format!("x{index}")).collect();
    let domains: Vec<_> = names
        .windows(2)
        .map(|pair| format!("{}: {}+1..10^9", pair[1], pair[0]))
        .collect();
    let chain = format(&format!(
        "{{lines: [{}], vars: {{x0: 1..10^9, {}}}}}",
        names.join(" "),
        domains.join(", ")
    ));
    let highest = [(1_000_000_000 - 11..=1_000_000_000).collect::<Vec<_>>()];
    assert_eq!(numbers(&edge_texts(&chain)["max"]), highest);
    assert_eq!(
        numbers(&texts(&narrow(&chain, "x0: max"), scale, 1)[0]),
        highest
    );
}

/// Propagation must never lose a solution, nor sampling leave the domain. Brute force is the
/// oracle.
#[test]
fn random_bounds_agree_with_brute_force() {
    type Term = (&'static str, fn(i64, i64) -> i64);
    let terms: [Term; 9] = [
        ("a+b", |a, b| a + b),
        ("a-2*b", |a, b| a - 2 * b),
        ("a*b", |a, b| a * b),
        ("a/2", |a, _| a.div_euclid(2)),
        ("b%3", |_, b| b.rem_euclid(3)),
        ("a^2-b", |a, b| a * a - b),
        ("abs(a-b)", |a, b| (a - b).abs()),
        ("min(a,-b)", |a, b| a.min(-b)),
        ("3", |_, _| 3),
    ];
    let signs = [
        ("<", i64::lt as fn(&i64, &i64) -> bool),
        (">=", i64::ge),
        ("==", i64::eq),
        ("!=", i64::ne),
    ];
    let mut rng = rng(2);
    for _ in 0..150 {
        let rules = [(); 2].map(|()| {
            (
                terms[rng.index(9)],
                signs[rng.index(4)],
                terms[rng.index(9)],
            )
        });
        let written = rules
            .map(|((left, _), (sign, _), (right, _))| format!("'{left} {sign} {right}'"))
            .join(", ");
        let pairs = (-4..=4).flat_map(|a| (-3..=5).map(move |b| (a, b)));
        let valid = pairs.filter(|&(a, b)| {
            rules
                .iter()
                .all(|((_, left), (_, compare), (_, right))| compare(&left(a, b), &right(a, b)))
        });
        let valid: Vec<_> = valid.map(|(a, b)| format!("{a} {b}\n")).collect();
        let found = try_format(&format!(
            "{{lines: [a b], vars: {{a: -4..4, b: -3..5}}, require: [{written}]}}"
        ));
        let listed = found.iter().flat_map(|format| {
            format
                .exhaustive()
                .into_iter()
                .flatten()
                .map(|input| checked_text(format, &input))
        });
        assert_eq!(listed.collect::<Vec<_>>(), valid, "{written}");
        if let (Ok(format), Some(last)) = (found, valid.last()) {
            assert!(
                texts(&format, scale, 4)
                    .iter()
                    .all(|text| valid.contains(text)),
                "{written}"
            );
            assert_eq!(
                numbers(&texts(&narrow(&format, "a: max"), scale, 1)[0])[0][0],
                numbers(last)[0][0],
                "{written}"
            );
        }
    }
}
