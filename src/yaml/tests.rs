//! Tests of parsing, of locations and of the messages for common mistakes.

use super::Node;

fn error_of(text: &str) -> String {
    Node::parse("p.yaml", text).unwrap_err().to_string()
}

#[test]
fn scalars_stay_as_typed() {
    let root = Node::parse(
        "p",
        "[12345678., 1e9, 007, 0x10, null, True, 123456789012345678901234567890]",
    )
    .unwrap();
    let items = root.list().unwrap();
    let texts: Vec<_> = items.iter().map(|item| item.text().unwrap()).collect();
    assert_eq!(
        texts,
        [
            "12345678.",
            "1e9",
            "007",
            "0x10",
            "null",
            "True",
            "123456789012345678901234567890"
        ]
    );
}

#[test]
fn nodes_know_their_location() {
    let root = Node::parse("p.yaml", "title: 九宫\nlimits: { time: [1, 九, x] }\n").unwrap();
    let time = root.get("limits").unwrap().get("time").unwrap();
    let item = &time.list().unwrap()[2];
    assert_eq!(item.error("bad").to_string(), "p.yaml:2:24: bad");
    let unknown = root.fields(&["title", "limit"]).err().unwrap();
    assert_eq!(
        unknown.to_string(),
        "p.yaml:2:1: unknown key `limits` (did you mean `limit`?)"
    );
}

#[test]
fn text_with_special_characters_asks_for_quotes() {
    assert!(error_of("a: *ABCDE\n").contains("quote"));
    assert!(error_of("blank: *\n").contains("quote"));
    assert!(error_of("v: {x: 1..min(n,5)}\n").contains("quote"));
    assert!(error_of("grid: [min(n,5), 3]\n").contains("quote"));
    let comment = Node::parse("p", "input: #..#\n").unwrap();
    let error = comment.get("input").unwrap().text().unwrap_err();
    assert!(error.to_string().contains("quote"));
}

#[test]
fn pasting_and_typing_mistakes_are_named() {
    assert!(error_of("```yaml\na: 1\n```\n").contains("Markdown"));
    assert!(error_of("a:\u{A0}1\nb: 2\n").contains("no-break"));
    assert!(error_of("a: 1\nb：2\nc: 3\n").contains("wide"));
}

#[test]
fn a_repeated_key_is_reported_at_its_location() {
    assert!(error_of("a: 1\nb: 2\na: 3\n").starts_with("p.yaml:3:1: `a` appears twice"));
}

#[test]
fn alias_bombs_and_deep_nesting_are_refused() {
    let mut bomb = String::from("k0: &k0 [x, x, x, x, x, x, x, x]\n");
    for level in 1..12 {
        bomb += &format!(
            "k{level}: &k{level} [{}]\n",
            format!("*k{},", level - 1).repeat(8)
        );
    }
    assert!(error_of(&bomb).contains("limit"));
    assert!(error_of(&"[".repeat(1 << 20)).contains("limit"));
    assert!(error_of(&format!("{}{}", "[".repeat(100), "]".repeat(100))).contains("limit"));
}
