//! The mutations of small sources in each language.

use super::*;

fn changes(grammar: Grammar, source: &str, kind: MutationKind) -> Vec<String> {
    let of_kind = mutations(grammar, source.as_bytes())
        .into_iter()
        .filter(|mutation| mutation.kind == kind);
    of_kind
        .map(|mutation| mutation.diff(source.as_bytes()))
        .map(|diff| format!("{} => {}", diff.old, diff.new))
        .collect()
}

#[test]
fn c_has_every_kind() {
    let source = "#define N 100 // most\nint a[N];\nint main() {\n  long long s = 1LL;\n  \
                  for (int i = 0; i < N && s; i++) s += fmin(a[i], s) * s;\n  return 0;\n}\n";
    let grammar = Grammar::C;
    assert_eq!(
        changes(grammar, source, MutationKind::Comparison),
        ["< => <="]
    );
    assert_eq!(
        changes(grammar, source, MutationKind::Arithmetic),
        ["+= => -=", "* => +"]
    );
    assert_eq!(changes(grammar, source, MutationKind::Logic), ["&& => ||"]);
    assert_eq!(
        changes(grammar, source, MutationKind::Constant),
        [
            "100 => 101",
            "100 => 99",
            "1LL => 2LL",
            "1LL => 0LL",
            "0 => 1",
            "0 => -1"
        ]
    );
    assert_eq!(
        changes(grammar, source, MutationKind::NarrowerType),
        ["int => short", "long long => int", "1LL => 1"]
    );
    assert_eq!(
        changes(grammar, source, MutationKind::SmallerArray),
        ["N => (N / 2)", "N => (N - 1)"]
    );
    assert_eq!(
        changes(grammar, source, MutationKind::MinMax),
        ["fmin => fmax"]
    );
    assert_eq!(
        changes(grammar, source, MutationKind::DroppedStatement),
        ["s += fmin(a[i], s) * s; => "]
    );
}

#[test]
fn templates_comments_strings_and_includes_are_not_operators() {
    let source = "#include <vector>\n// a < 1\nstd::vector<char> *v; auto s = \"1 + 2\";\n\
                  bool f() { return v->size() > g<char>(); }\n";
    let all: Vec<_> = mutations(Grammar::Cpp, source.as_bytes())
        .iter()
        .map(|mutation| mutation.diff(source.as_bytes()))
        .collect();
    assert_eq!(
        all.iter()
            .map(|diff| (diff.line, &*diff.new))
            .collect::<Vec<_>>(),
        [(4, ">=")]
    );
}

#[test]
fn a_rust_type_narrows_everywhere_at_once() {
    let source = "fn f(n: usize, x: i64) -> i64 { let mut v = vec![i64::MIN; n + n]; \
                  for i in 0..n { v[i] = x.max(v[i]); } x }";
    let all = mutations(Grammar::Rust, source.as_bytes());
    let narrowed: Vec<_> = all
        .iter()
        .filter(|mutation| mutation.kind == MutationKind::NarrowerType)
        .map(|mutation| mutation.apply(source.as_bytes()))
        .collect();
    assert_eq!(narrowed, [source.replace("i64", "i32").into_bytes()]);
    let grammar = Grammar::Rust;
    assert_eq!(
        changes(grammar, source, MutationKind::Comparison),
        [".. => ..="]
    );
    assert_eq!(changes(grammar, source, MutationKind::Constant), ["0 => 1"]);
    assert_eq!(
        changes(grammar, source, MutationKind::SmallerArray),
        ["n + n => ((n + n) / 2)", "n + n => ((n + n) - 1)"]
    );
    assert_eq!(
        changes(grammar, source, MutationKind::MinMax),
        ["max => min"]
    );
    assert_eq!(
        changes(grammar, source, MutationKind::DroppedStatement),
        ["v[i] = x.max(v[i]); => "]
    );
}

#[test]
fn python_keeps_its_docstrings_and_annotations() {
    let source = "\"\"\"1 < 2\"\"\"\r\ndef f(n: int | None):\r\n    \
                  if a <= n < b or n % c:\r\n        g([x] * n, min)\r\n";
    let grammar = Grammar::Python;
    assert_eq!(
        changes(grammar, source, MutationKind::Comparison),
        ["<= => <", "< => <="]
    );
    assert_eq!(changes(grammar, source, MutationKind::Logic), ["or => and"]);
    assert_eq!(
        changes(grammar, source, MutationKind::Arithmetic),
        ["% => //", "* => +"]
    );
    assert_eq!(
        changes(grammar, source, MutationKind::SmallerArray),
        ["n => (n // 2)", "n => (n - 1)"]
    );
    assert_eq!(
        changes(grammar, source, MutationKind::MinMax),
        ["min => max"]
    );
    assert_eq!(
        changes(grammar, source, MutationKind::DroppedStatement),
        [
            "if a <= n < b or n % c: g([x] * n, min) => ",
            "g([x] * n, min) => "
        ]
    );
}
