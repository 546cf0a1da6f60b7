//! Each well-known task in the reference generates data that a validator written from its statement
//! accepts.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::path::Path;

use crate::harness::REPOSITORY;

const BILLION: i64 = 1_000_000_000;

struct Lines<'a>(std::str::Split<'a, char>);

impl<'a> Lines<'a> {
    fn text(&mut self) -> &'a str {
        self.0.next().expect("another line")
    }

    fn list(&mut self, length: i64, each: RangeInclusive<i64>) -> Vec<i64> {
        let numbers: Vec<i64> = self
            .text()
            .split_terminator(' ')
            .map(|word| word.parse().unwrap())
            .collect();
        assert_eq!(numbers.len() as i64, length);
        assert!(numbers.iter().all(|number| each.contains(number)));
        numbers
    }

    /// A line of numbers from 1 up to each of `most`.
    fn upto<const N: usize>(&mut self, most: [i64; N]) -> [i64; N] {
        let numbers = self.list(N as i64, 1..=i64::MAX);
        assert!(
            numbers
                .iter()
                .zip(most)
                .all(|(&number, most)| number <= most),
            "{numbers:?}"
        );
        numbers.try_into().unwrap()
    }
}

fn all_differ(numbers: &[i64]) -> bool {
    numbers.iter().collect::<HashSet<_>>().len() == numbers.len()
}

/// Makes the edge cases under `small`, and random tests at full size. `check` returns a test's main
/// size, which must come near `largest`.
fn task(title: &str, small: &str, largest: i64, check: fn(&mut Lines) -> i64) {
    let page =
        std::fs::read_to_string(Path::new(REPOSITORY).join("docs/input-language.md")).unwrap();
    let (_, rest) = page.split_once(&format!("```yaml\n# {title}\n")).unwrap();
    let (input, _) = rest.split_once("```").unwrap();
    let folder = super::problem(&format!(
        "{input}tests: [{{ edge: true, where: {{ {small} }} }}, random: 3]"
    ));
    folder.judge("generate p").exits(0);
    let mut sizes = Vec::new();
    for entry in std::fs::read_dir(folder.path("testdata/p/main")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "in") {
            println!("{}", path.display());
            let text = folder.read(path);
            let mut lines = Lines(text.strip_suffix('\n').unwrap().split('\n'));
            sizes.push(check(&mut lines));
            assert_eq!(lines.0.next(), None);
        }
    }
    assert!(sizes.len() >= 10, "{sizes:?}");
    assert!(
        sizes.iter().any(|size| size * 100 >= largest * 95),
        "{sizes:?}"
    );
}

#[test]
fn missing_number() {
    task("Missing Number", "n: ..99", 200_000, |lines| {
        let [n] = lines.upto([200_000]);
        assert!(n >= 2);
        assert!(all_differ(&lines.list(n - 1, 1..=n)));
        n
    });
}

#[test]
fn edit_distance() {
    task("Edit Distance", "s: { string: ..99 }", 5000, |lines| {
        let words = [lines.text(), lines.text()];
        for word in words {
            assert!((1..=5000).contains(&word.len()));
            assert!(word.bytes().all(|letter| letter.is_ascii_uppercase()));
        }
        words[0].len() as i64
    });
}

#[test]
fn collecting_numbers() {
    task("Collecting Numbers", "n: ..99", 200_000, |lines| {
        let [n] = lines.upto([200_000]);
        assert!(all_differ(&lines.list(n, 1..=n)));
        n
    });
}

#[test]
fn labyrinth() {
    task("Labyrinth", "n: ..30, m: ..30", 1_000_000, |lines| {
        let [n, m] = lines.upto([1000, 1000]);
        let rows: Vec<_> = (0..n).map(|_| lines.text()).collect();
        assert!(rows.iter().all(|row| row.len() as i64 == m));
        assert!(["AB", "BA"].contains(&rows.concat().replace(['.', '#'], "").as_str()));
        n * m
    });
}

#[test]
fn dynamic_range_sum_queries() {
    task(
        "Dynamic Range Sum Queries",
        "n: ..99, q: ..99",
        200_000,
        |lines| {
            let [n, q] = lines.upto([200_000, 200_000]);
            lines.list(n, 1..=BILLION);
            let queries: Vec<_> = (0..q).map(|_| lines.upto([2, n, BILLION])).collect();
            assert!(
                queries
                    .iter()
                    .all(|&[kind, a, b]| kind == 1 || (a..=n).contains(&b))
            );
            let updates = queries.iter().filter(|query| query[0] == 1).count() as i64;
            2 * updates.min(q - updates)
        },
    );
}

fn neighbours(n: i64, edges: impl Iterator<Item = [i64; 2]>) -> Vec<Vec<usize>> {
    let mut neighbours = vec![Vec::new(); n as usize];
    for [a, b] in edges {
        neighbours[a as usize - 1].push(b as usize - 1);
    }
    neighbours
}

#[test]
fn shortest_routes() {
    task("Shortest Routes I", "n: ..50, m: ..200", 200_000, |lines| {
        let [n, m] = lines.upto([100_000, 200_000]);
        let flights = neighbours(
            n,
            (0..m)
                .map(|_| lines.upto([n, n, BILLION]))
                .map(|[a, b, _]| [a, b]),
        );
        let mut reached = HashSet::from([0]);
        let mut waiting = vec![0];
        while let Some(city) = waiting.pop() {
            waiting.extend(flights[city].iter().filter(|&&next| reached.insert(next)));
        }
        assert_eq!(reached.len() as i64, n);
        m
    });
}

#[test]
fn game_routes() {
    task("Game Routes", "n: ..50, m: ..200", 200_000, |lines| {
        let [n, m] = lines.upto([100_000, 200_000]);
        let teleporters = neighbours(n, (0..m).map(|_| lines.upto([n, n])));
        let mut entering = vec![0; n as usize];
        for &level in teleporters.iter().flatten() {
            entering[level] += 1;
        }
        let mut free: Vec<_> = (0..n as usize)
            .filter(|&level| entering[level] == 0)
            .collect();
        while let Some(level) = free.pop() {
            for &next in &teleporters[level] {
                entering[next] -= 1;
                if entering[next] == 0 {
                    free.push(next);
                }
            }
        }
        assert!(entering.iter().all(|&left| left == 0));
        m
    });
}

#[test]
fn company_queries() {
    task("Company Queries I", "n: ..99, q: ..99", 200_000, |lines| {
        let [n, q] = lines.upto([200_000, 200_000]);
        assert!(
            lines
                .list(n - 1, 1..=n)
                .into_iter()
                .zip(2..)
                .all(|(boss, employee)| boss < employee)
        );
        for _ in 0..q {
            lines.upto([n, n]);
        }
        n.min(q)
    });
}

#[test]
fn restaurant_customers() {
    task("Restaurant Customers", "n: ..99", 200_000, |lines| {
        let [n] = lines.upto([200_000]);
        let visits: Vec<_> = (0..n).map(|_| lines.upto([BILLION, BILLION])).collect();
        assert!(visits.iter().all(|[a, b]| a < b));
        assert!(all_differ(visits.as_flattened()));
        n
    });
}

#[test]
fn point_location_test() {
    task("Point Location Test", "t: ..99", 100_000, |lines| {
        let [t] = lines.upto([100_000]);
        assert!(
            (0..t)
                .map(|_| lines.list(6, -BILLION..=BILLION))
                .all(|points| points[..2] != points[2..4])
        );
        t
    });
}
