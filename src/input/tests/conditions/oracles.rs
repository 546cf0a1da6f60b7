//! Descriptions, each with a check that uses none of the code under test.
//!
//! The first line of each input has its sizes, and an oracle may trust those.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use crate::input::tests::numbers;

type Oracle = fn(&str) -> bool;

pub(in crate::input) const CASES: &[(&str, Oracle)] = &[
    (
        "{lines: [n m, a], vars: {n: 0..12, m: -20..60, a: {array: n, of: -3..9}}, \
         require: sum(a) == m}",
        |text| array(text, -3..=9, |sizes, a| a.iter().sum::<i64>() == sizes[1]),
    ),
    (
        "{lines: [n, a], vars: {n: 1..12, a: {array: n, of: 1..40, distinct: true}}, \
         require: [max(a) - min(a) <= 15, sum(a) % 2 == 0, sum(a) <= 150]}",
        |text| {
            array(text, 1..=40, |_, a| {
                let sum: i64 = a.iter().sum();
                let are_close = a.iter().all(|x| a.iter().all(|y| x - y <= 15));
                all_differ(a) && are_close && sum % 2 == 0 && sum <= 150
            })
        },
    ),
    (
        "{lines: [n k, a], vars: {n: 1..12, k: max(a)..sum(a), \
         a: {array: n, of: 1..9, sorted: true}}}",
        |text| {
            array(text, 1..=9, |sizes, a| {
                a.is_sorted() && (a[a.len() - 1]..=a.iter().sum()).contains(&sizes[1])
            })
        },
    ),
    (
        "{lines: [n, a], vars: {n: 1..14, a: {array: n, of: [-1, 1]}}, require: sum(a) == 0}",
        |text| {
            array(text, -1..=1, |_, a| {
                !a.contains(&0) && a.iter().sum::<i64>() == 0
            })
        },
    ),
    (
        "{lines: [n k, a], vars: {n: 1..12, k: 1..3, a: {array: n, of: 0..20}}, \
         require: ['1 <= abs(a[i+1] - a[i]) <= k', 'a[1] == 0', 'a[n] <= 5']}",
        |text| {
            array(text, 0..=20, |sizes, a| {
                let mut steps = a.windows(2).map(|pair| (pair[1] - pair[0]).abs());
                a[0] == 0 && a[a.len() - 1] <= 5 && steps.all(|step| (1..=sizes[1]).contains(&step))
            })
        },
    ),
    (
        "{lines: [n, a], vars: {n: 1..30, a: {array: n, of: 1..40}}, \
         require: ['a[i] + 2 <= a[i+1]', sum(a) <= 200]}",
        |text| {
            array(text, 1..=40, |_, a| {
                a.is_sorted_by(|x, y| x + 2 <= *y) && a.iter().sum::<i64>() <= 200
            })
        },
    ),
    (
        "{lines: [n, a], vars: {n: 1..12, a: {array: n, of: 1..60}}, \
         require: ['prime(a[i]) or a[i] == i', 'gcd(a[i-2], a[i]) == 1']}",
        |text| {
            array(text, 1..=60, |_, a| {
                let mut indexed = a.iter().zip(1..);
                indexed.all(|(&x, i)| is_prime(x) || x == i)
                    && a.windows(3).all(|three| are_coprime(three[0], three[2]))
            })
        },
    ),
    (
        "{lines: [n, p], vars: {n: 2..12, p: {permutation: n}}, require: ['p[i] != i']}",
        |text| {
            array(text, 1..=12, |sizes, p| {
                all_differ(p) && p.iter().zip(1..).all(|(&x, i)| x != i && x <= sizes[0])
            })
        },
    ),
    (
        "{lines: [n, a, b], vars: {n: 1..9, a: {array: n, of: 1..30}, b: {array: n-1, of: 1..30}}, \
         require: ['a[i] <= b[i] < a[i+1]']}",
        |text| {
            let lines = numbers(text);
            let [_, a, b] = &lines[..] else { return false };
            within(a, 1..=30) && (0..b.len()).all(|i| a[i] <= b[i] && b[i] < a[i + 1])
        },
    ),
    (
        "{lines: [n, s], vars: {n: 1..12, s: {string: n, of: xaz}}, \
         require: ['s[i] != s[i+1]', \"s[1] != 'a'\"]}",
        |text| {
            let s = second_line(text);
            !s.starts_with('a') && ["aa", "xx", "zz"].iter().all(|pair| !s.contains(pair))
        },
    ),
    (
        "{lines: [n, p a b], vars: {n: 1..3, p: 1..999, a: -30..30, b: [-7, 0, 5..9*n]}, \
         require: [prime(p), 'gcd(a, b) == 1']}",
        |text| {
            let lines = numbers(text);
            let [p, a, b] = lines[1][..] else {
                return false;
            };
            let is_listed = b == -7 || b == 0 || (5..=9 * lines[0][0]).contains(&b);
            p < 1000 && is_prime(p) && a.abs() <= 30 && is_listed && are_coprime(a, b)
        },
    ),
    (
        "{lines: [n, s], vars: {n: 1..12, s: {rows: n, lines: [l r], vars: {l: 1..40, r: l..40}, \
         require: ['r[i-1] < l']}}}",
        |text| {
            let rows = &numbers(text)[1..];
            within(&rows.concat(), 1..=40)
                && rows.iter().all(|row| row[0] <= row[1])
                && rows.is_sorted_by(|a, b| a[1] < b[0])
        },
    ),
    (
        "{lines: [n, s], vars: {n: 1..12, s: {rows: n, forms: [1 t p, 2 t], \
         vars: {t: 0..9, p: 0..12}, require: ['t[i] >= t[i+1]', p < i, 't[1] >= 5']}}}",
        |text| {
            let rows = &numbers(text)[1..];
            let is_row = |(row, i): (&Vec<i64>, i64)| match row[..] {
                [1, t, p] => (0..=9).contains(&t) && (0..i).contains(&p),
                [2, t] => (0..=9).contains(&t),
                _ => false,
            };
            rows.iter().zip(1..).all(is_row)
                && rows[0][1] >= 5
                && rows.is_sorted_by(|a, b| a[1] >= b[1])
        },
    ),
    (
        "{lines: [n r k, t], vars: {n: 1..12, r: 1..n, k: 1..3, \
         t: {tree: n, root: r, directed: true, children: k}}}",
        |text| {
            let lines = numbers(text);
            let [n, root, most] = lines[0][..] else {
                return false;
            };
            is_rooted_tree(n, root, most, &lines[1..])
        },
    ),
    (
        "{lines: [n, t], vars: {n: 1..12, t: {tree: n, write: parents, children: 2}}}",
        |text| {
            let lines = numbers(text);
            let edges = lines[1]
                .iter()
                .zip(2..)
                .map(|(&parent, child)| vec![parent, child]);
            is_rooted_tree(lines[0][0], 1, 2, &edges.collect::<Vec<_>>())
        },
    ),
    (
        "{lines: [n m, g], vars: {n: 1..8, m: 0..30, g: {graph: n, edges: m, bipartite: true}}}",
        |text| {
            let lines = numbers(text);
            let pairs = lines[1..]
                .iter()
                .map(|edge| edge[0] * edge[1] * 100 + edge[0] + edge[1]);
            is_bipartite(lines[0][0], &lines[1..]) && all_differ(&pairs.collect::<Vec<_>>())
        },
    ),
    (
        "{lines: [n m, g], vars: {n: 1..8, m: 0..40, \
         g: {graph: n, edges: m, bipartite: true, directed: true, from: 1}}}",
        |text| {
            let lines = numbers(text);
            let edges = &lines[1..];
            is_bipartite(lines[0][0], edges)
                && all_differ(edges)
                && reached(1, edges) == lines[0][0]
        },
    ),
    (
        "{lines: [n, s], vars: {n: 1..16, s: {string: n, of: '()[]', balanced: true}}}",
        |text| is_balanced(second_line(text)),
    ),
    (
        "{lines: [n, s], vars: {n: 1..16, s: {string: n, of: '<.>', balanced: true}}}",
        |text| is_balanced(&second_line(text).replace('.', "")),
    ),
    (
        "{lines: [n, p], vars: {n: 3..20, p: {convex: n, of: -4..5}}}",
        |text| {
            let points = &numbers(text)[1..];
            within(&points.concat(), -4..=5) && is_convex(points, false)
        },
    ),
    (
        "{lines: [n, p], vars: {n: 3..30, \
         p: {convex: n, of: 0..6, clockwise: true, collinear: true}}}",
        |text| {
            let mut points = numbers(text).split_off(1);
            points.reverse();
            within(&points.concat(), 0..=6) && is_convex(&points, true)
        },
    ),
    (
        "{lines: [n, a], vars: {n: 1..9, a: {array: n, sorted: true, distinct: true, total: 14, \
         of: {string: 1..3, of: ab}}}}",
        |text| {
            let words: Vec<_> = second_line(text).split(' ').collect();
            words.is_sorted_by(|a, b| a < b) && words.concat().len() <= 14
        },
    ),
    (
        "{lines: [n, a], vars: {n: 0..9, a: {array: n, sorted: true, \
         of: {real: 1..9.5, digits: 1}}}}",
        |text| {
            let words = second_line(text).split_terminator(' ');
            let reals: Vec<f64> = words.map(|word| word.parse().unwrap_or(0.0)).collect();
            let mut words = second_line(text).split_terminator(' ');
            words.all(|word| word.find('.') == Some(1))
                && reals.is_sorted()
                && reals.iter().all(|real| (1.0..=9.5).contains(real))
        },
    ),
    (
        "{lines: [n, a], vars: {n: 1..9, a: {array: n, of: {word: [left, up, 右]}}}}",
        |text| {
            let mut words = second_line(text).split(' ');
            words.all(|word| ["left", "up", "右"].contains(&word))
        },
    ),
    (
        "{lines: [n, 'a/b (x,w)'], vars: {n: 1..3, a: 1..9, b: a..9, x: -9..-1, \
         w: {word: [u, d]}}}",
        |text| match *second_line(text).as_bytes() {
            [
                a @ b'1'..=b'9',
                b'/',
                b,
                b' ',
                b'(',
                b'-',
                x,
                b',',
                b'u' | b'd',
                b')',
            ] => (a..=b'9').contains(&b) && (b'1'..=b'9').contains(&x),
            _ => false,
        },
    ),
    (
        "{lines: [n m, g], vars: {n: 1..7, m: 0..9, g: {graph: n, edges: m, weight: 1..12, \
         smaller_first: true, distinct_weights: true, loops: true, multi: true}}}",
        |text| {
            let lines = numbers(text);
            let weights: Vec<_> = lines[1..].iter().map(|edge| edge[2]).collect();
            let is_in_order = |edge: &Vec<i64>| [1, edge[0], edge[1], lines[0][0]].is_sorted();
            lines[1..].iter().all(is_in_order) && within(&weights, 1..=12) && all_differ(&weights)
        },
    ),
    (
        "{lines: [n, t], vars: {n: 1..9, t: {tree: n, smaller_first: true}}}",
        |text| {
            let lines = numbers(text);
            let mut both_ways = lines[1..].to_vec();
            both_ways.extend(lines[1..].iter().map(|edge| vec![edge[1], edge[0]]));
            within(&both_ways.concat(), 1..=lines[0][0])
                && lines[1..].iter().all(|edge| edge[0] < edge[1])
                && reached(1, &both_ways) == lines[0][0]
        },
    ),
    (
        "{lines: [n, s t, u], require: s != t, vars: {n: 1..9, \
         s: {string: n, of: a-e, distinct: true}, t: {string: n, of: a-e}, \
         u: {string: 2..6, of: a-e, includes: be}}}",
        |text| {
            let [n, s, t, u] = text.split_whitespace().collect::<Vec<_>>()[..] else {
                return false;
            };
            [s, t].iter().all(|word| word.len().to_string() == n)
                && (2..=6).contains(&u.len())
                && all_differ(s.as_bytes())
                && s != t
                && u.contains('b')
                && u.contains('e')
        },
    ),
    (
        "{lines: [h w, g], vars: {h: 3..5, w: 3..6, g: {grid: [h, w], of: '.xSo', border: x, \
         cells: [[2, w-1, .]], exactly: {S: 1}, includes: o}}}",
        |text| {
            let rows: Vec<_> = text.lines().skip(1).collect();
            let is_wall = |row: &str| row.chars().all(|cell| cell == 'x');
            rows.iter()
                .all(|row| row.starts_with('x') && row.ends_with('x'))
                && is_wall(rows[0])
                && is_wall(rows[rows.len() - 1])
                && rows[1].ends_with(".x")
                && text.matches('S').count() == 1
                && text.contains('o')
        },
    ),
    (
        "{constants: {SIDE: 3, MOST: SIDE * SIDE}, lines: [n, r], vars: {n: 1..MOST, \
         r: {rows: n, forms: [1 x y z, 2 x y z], includes: 2, distinct: [x, y], \
         vars: {x: 1..SIDE, y: 1..SIDE, z: 0..MOST}}}}",
        |text| {
            let rows = &numbers(text)[1..];
            let points: Vec<_> = rows.iter().map(|row| &row[1..3]).collect();
            rows.iter()
                .all(|row| within(&row[..1], 1..=2) && within(&row[3..], 0..=9))
                && rows.iter().any(|row| row[0] == 2)
                && within(&points.concat(), 1..=3)
                && all_differ(&points)
        },
    ),
    (
        "{lines: [n, r], vars: {n: 2..6, r: {rows: n-1, lines: [a], \
         vars: {a: {array: 1..n, of: 0..9}}, require: len(a) == n - i}}}",
        |text| {
            let lines = numbers(text);
            let mut rows = lines[1..].iter().zip(1..);
            rows.all(|(row, i)| row.len() as i64 == lines[0][0] - i && within(row, 0..=9))
        },
    ),
];

fn second_line(text: &str) -> &str {
    text.lines().nth(1).unwrap()
}

fn within(numbers: &[i64], allowed: RangeInclusive<i64>) -> bool {
    numbers.iter().all(|number| allowed.contains(number))
}

/// Checks a line of sizes and an array.
fn array(text: &str, allowed: RangeInclusive<i64>, holds: fn(&[i64], &[i64]) -> bool) -> bool {
    let lines = numbers(text);
    lines[1].len() as i64 == lines[0][0]
        && within(&lines[1], allowed)
        && holds(&lines[0], &lines[1])
}

pub(super) fn all_differ<T: Eq + std::hash::Hash>(items: &[T]) -> bool {
    items.iter().collect::<HashSet<_>>().len() == items.len()
}

pub(super) fn is_prime(number: i64) -> bool {
    let mut divisors = (2..).take_while(|divisor| divisor * divisor <= number);
    number >= 2 && divisors.all(|divisor| number % divisor != 0)
}

fn are_coprime(a: i64, b: i64) -> bool {
    (2..1000).all(|divisor| a % divisor != 0 || b % divisor != 0)
}

/// How many vertices can be reached from `start`.
fn reached(start: i64, edges: &[Vec<i64>]) -> i64 {
    let mut reached = HashSet::from([start]);
    for _ in edges {
        for edge in edges {
            if reached.contains(&edge[0]) {
                reached.insert(edge[1]);
            }
        }
    }
    reached.len() as i64
}

fn is_rooted_tree(vertices: i64, root: i64, most: i64, edges: &[Vec<i64>]) -> bool {
    let children = |vertex| edges.iter().filter(|edge| edge[0] == vertex).count() as i64;
    within(&edges.concat(), 1..=vertices)
        && reached(root, edges) == vertices
        && (1..=vertices).all(|vertex| children(vertex) <= most)
}

/// Tries every way to choose the two sides.
fn is_bipartite(vertices: i64, edges: &[Vec<i64>]) -> bool {
    let crosses = |sides: u32, edge: &[i64]| (sides >> edge[0] ^ sides >> edge[1]) & 1 == 1;
    within(&edges.concat(), 1..=vertices)
        && (0..2 << vertices).any(|sides| edges.iter().all(|edge| crosses(sides, edge)))
}

fn is_balanced(text: &str) -> bool {
    let shorter = text.replace("()", "").replace("[]", "").replace("<>", "");
    text.is_empty() || (shorter != text && is_balanced(&shorter))
}

/// Every other vertex is to the left of every edge, or with `collinear` on its line.
fn is_convex(points: &[Vec<i64>], collinear: bool) -> bool {
    let count = points.len();
    let mut has_area = false;
    for index in 0..count {
        let a = &points[index];
        let b = &points[(index + 1) % count];
        for c in points.iter().filter(|&c| c != a && c != b) {
            let side = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
            if side < 0 || (side == 0 && !collinear) {
                return false;
            }
            has_area |= side > 0;
        }
    }
    let mut starts = (0..count).map(|index| (&points[index], &points[(index + 1) % count]));
    // No vertex lies inside an edge, as it would if the outline went around twice.
    let is_simple = starts.all(|(a, b)| {
        let inside = |c: &Vec<i64>| {
            let on_line = (b[0] - a[0]) * (c[1] - a[1]) == (b[1] - a[1]) * (c[0] - a[0]);
            on_line && a.min(b) < c && c < a.max(b)
        };
        !points.iter().any(inside)
    });
    has_area && is_simple && all_differ(points)
}
