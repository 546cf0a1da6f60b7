//! Every idea of `tricky`, on every type and many mixes of options.

use std::collections::BTreeSet;

use super::properties::all_formats;
use super::*;
use crate::input::{Extent, Growth, Tricky};

fn ideas(tricky: &Tricky) -> Vec<usize> {
    [tricky.cheap_ideas(), tricky.costly_ideas()].concat()
}

#[test]
fn whatever_is_drawn_or_derived_validates_and_reads_back() {
    for (text, format) in all_formats() {
        println!("{text}");
        let tricky = Tricky::new(&format);
        let mut made = BTreeSet::new();
        for idea in ideas(&tricky) {
            for (seed, extent) in [Extent::Planned, Extent::OneCase, Extent::Tiny]
                .into_iter()
                .enumerate()
            {
                let seed = (3 * idea + seed) as u64;
                let Some(input) = tricky.draw(idea, extent, seed) else {
                    continue;
                };
                assert_eq!(tricky.draw(idea, extent, seed).as_ref(), Some(&input));
                made.insert(checked_text(&format, &input));
                let nearby = tricky.nearby(&input, &mut rng(seed));
                let halfway = nearby.as_ref().and_then(|to| tricky.halfway(&input, to));
                let raised = tricky.grown(&input, Growth::Values, seed);
                let larger = tricky.grown(&input, Growth::Sizes(u32::MAX), seed);
                for derived in [nearby, halfway, raised, larger].iter().flatten() {
                    checked_text(&format, derived);
                }
            }
        }
        assert!(made.len() > 1);
    }
}

#[test]
fn every_idea_that_is_offered_can_be_made() {
    for text in [
        "{lines: [a b], vars: {a: 1..10^18, b: 1..10^18}}",
        "{lines: [n k, a, b, p], vars: {n: 1..6000, k: 1..10^12, a: {array: n, of: 1..10^12}, \
         b: {array: n, of: 1..10^12, distinct: true}, p: {permutation: n}}}",
        "{lines: [s, t], vars: {s: {string: 1..900, of: a-z0-9}, t: {string: 1..900, of: a-z0-9}}}",
        "{lines: [n m, g], vars: {n: 1..40, m: 1..40, \
         g: {grid: [n, m], of: '.#S', exactly: {S: 1}}}}",
        "{lines: [n, t], vars: {n: 1..900, t: {tree: n, write: parents, ordered: true}}}",
        "{lines: [n m, g], vars: {n: 2..900, m: 1..900, g: {graph: n, edges: m, weight: 1..10^6}}}",
        "{lines: [n m, g], vars: {n: 2..900, m: 1..900, g: {graph: n, edges: m, bipartite: true}}}",
        "{lines: [n r, t], vars: {n: 2..900, r: 1..n, t: {tree: n, root: r, directed: true}}}",
        "{lines: [n, s], vars: {n: 1..900, s: {string: 2*n, of: (), balanced: true}}}",
        "{lines: [n k, a], vars: {n: 1..900, k: 1..sum(a), a: {array: n, of: [-1, 1..10^9]}}}",
        "{lines: [n, a], vars: {n: 1..900, a: {array: n, \
         of: 1..10^9}}, require: ['a[i] != a[i+1]']}",
        "{lines: [n, w], vars: {n: 1..900, w: {array: n, of: {string: 1..9, of: a-z}}}}",
        "{lines: [n, p], vars: {n: 3..900, p: {convex: n, of: -10^9..10^9}}}",
        "{lines: [n q, r], vars: {n: 1..900, q: 1..900, r: {rows: q, forms: [1 x y, 2 l h], \
         vars: {x: -99..99, y: -99..99, l: 1..n, h: l..n}}}}",
    ] {
        let format = format(text);
        let tricky = Tricky::new(&format);
        for idea in ideas(&tricky) {
            let mut inputs = (0..4).filter_map(|seed| tricky.draw(idea, Extent::Planned, seed));
            let Some(input) = inputs.next() else {
                panic!("{} for {text}", tricky.label(idea));
            };
            checked_text(&format, &input);
        }
    }
}

#[test]
fn a_shape_that_where_forbids_is_not_made_under_its_name() {
    let tree = format("{lines: [n, t], vars: {n: 2..900, t: {tree: n}}}");
    let paths = narrow(&tree, "{t: {shape: path}}");
    let tricky = Tricky::new(&paths);
    let mut made = tricky.costly_ideas();
    made.retain(|&idea| tricky.draw(idea, Extent::Planned, 1).is_some());
    let labels: Vec<_> = made.into_iter().map(|idea| tricky.label(idea)).collect();
    assert!(labels.contains(&"two-arms"), "{labels:?}");
    assert!(!labels.contains(&"star-at-root"), "{labels:?}");
}

#[test]
fn sizes_that_bound_each_other_are_large_together() {
    let format = format(
        "{lines: [n m, g], vars: {n: 1..2500, m: 1..2500, g: {grid: [n, m], of: '.#'}}, \
         require: n*m <= 2500}",
    );
    let tricky = Tricky::new(&format);
    let input = tricky.draw(tricky.costly_ideas()[0], Extent::Planned, 1);
    assert!(checked_text(&format, &input.unwrap()).starts_with("50 50\n"));
}
