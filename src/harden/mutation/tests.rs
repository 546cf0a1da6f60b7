use super::*;

fn changes(grammar: Grammar, source: &str, kind: Kind) -> Vec<String> {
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
    let of = |kind| changes(Grammar::C, source, kind);
    assert_eq!(of(Kind::Comparison), ["< => <="]);
    assert_eq!(of(Kind::Arithmetic), ["+= => -=", "* => +"]);
    assert_eq!(of(Kind::Logic), ["&& => ||"]);
    assert_eq!(
        of(Kind::Constant),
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
        of(Kind::NarrowerType),
        ["int => short", "long long => int", "1LL => 1"]
    );
    assert_eq!(of(Kind::SmallerArray), ["N => (N / 2)", "N => (N - 1)"]);
    assert_eq!(of(Kind::MinMax), ["fmin => fmax"]);
    assert_eq!(of(Kind::DroppedStatement), ["s += fmin(a[i], s) * s; => "]);
}

#[test]
fn templates_comments_strings_and_includes_are_not_operators() {
    let source = "#include <vector>\n// a < 1\nstd::vector<char> *v; auto s = \"1 + 2\";\nbool f() { return v->size() > g<char>(); }\n";
    let all: Vec<_> = mutations(Grammar::Cpp, source.as_bytes())
        .iter()
        .map(|it| it.diff(source.as_bytes()))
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
    let source = "fn f(n: usize, x: i64) -> i64 { let mut v = vec![i64::MIN; n + n]; for i in 0..n { v[i] = x.max(v[i]); } x }";
    let all = mutations(Grammar::Rust, source.as_bytes());
    let narrowed: Vec<_> = all
        .iter()
        .filter(|it| it.kind == Kind::NarrowerType)
        .map(|it| it.apply(source.as_bytes()))
        .collect();
    assert_eq!(narrowed, [source.replace("i64", "i32").into_bytes()]);
    let of = |kind| changes(Grammar::Rust, source, kind);
    assert_eq!(of(Kind::Comparison), [".. => ..="]);
    assert_eq!(of(Kind::Constant), ["0 => 1"]);
    assert_eq!(
        of(Kind::SmallerArray),
        ["n + n => ((n + n) / 2)", "n + n => ((n + n) - 1)"]
    );
    assert_eq!(of(Kind::MinMax), ["max => min"]);
    assert_eq!(of(Kind::DroppedStatement), ["v[i] = x.max(v[i]); => "]);
}

#[test]
fn python_keeps_its_docstrings_and_annotations() {
    let source = "\"\"\"1 < 2\"\"\"\r\ndef f(n: int | None):\r\n    if a <= n < b or n % c:\r\n        g([x] * n, min)\r\n";
    let of = |kind| changes(Grammar::Python, source, kind);
    assert_eq!(of(Kind::Comparison), ["<= => <", "< => <="]);
    assert_eq!(of(Kind::Logic), ["or => and"]);
    assert_eq!(of(Kind::Arithmetic), ["% => //", "* => +"]);
    assert_eq!(of(Kind::SmallerArray), ["n => (n // 2)", "n => (n - 1)"]);
    assert_eq!(of(Kind::MinMax), ["min => max"]);
    assert_eq!(
        of(Kind::DroppedStatement),
        [
            "if a <= n < b or n % c: g([x] * n, min) => ",
            "g([x] * n, min) => "
        ]
    );
}
