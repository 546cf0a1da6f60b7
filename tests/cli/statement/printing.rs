//! Statements on paper, and what they say in each language.

use crate::harness::{Folder, Ran};

const EVERYTHING: &str = include_str!("everything.md");
const RING: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40">
<circle cx="20" cy="20" r="15" fill="none" stroke="black"/></svg>"#;

fn long_line() -> String {
    let numbers: Vec<String> = (1000..1060).map(|number| number.to_string()).collect();
    numbers.join(" ")
}

pub fn problem_with_everything() -> Folder {
    let folder = Folder::empty();
    let settings = format!(
        "compare: float:1e-6\nauthor: Setter \"#1\"\n\
         samples: [{{input: \"60\\n{}\\n#a <b> \\\\n\\n\", answer: \"-- fi 1.5\"}}]\n\
         tests: [{{input: 1, answer: 1}}]\n",
        long_line()
    );
    folder
        .write("p/problem.yaml", settings)
        .write("p/statement.md", EVERYTHING)
        .write("p/ring.svg", RING);
    folder
}

pub fn text_of_pdf(folder: &Folder, name: &str) -> String {
    Ran::of(folder.program("pdftotext").args(["-raw", name, "-"]))
        .exits(0)
        .stdout
}

#[test]
fn a_pdf_has_the_samples_exactly_and_the_authors_text_as_text() {
    needs!("typst", "pdftotext");
    let folder = problem_with_everything();
    folder
        .judge("statement p --out p.pdf")
        .exits(0)
        .says("sample 1 has a line of 299 characters");
    let text = text_of_pdf(&folder, "p.pdf");
    let sample = format!(
        "Input\n60\n{}\n#a <b> \\n\nOutput\n-- fi 1.5\n",
        long_line()
    );
    assert!(text.contains(&sample), "{text}");
    for part in [
        "#set page(width: 1cm)",
        "#panic(\"x\") _",
        "@a <b>b",
        "RIGHTMOST",
        "The footnote",
        "Setter \"#1\"",
    ] {
        assert!(text.contains(part), "no {part} in {text}");
    }
    assert!(!text.contains("comment") && !text.contains("**"), "{text}");
    let order = [
        "Quoted",
        "relative error is at most",
        "-- fi",
        "The note on the sample",
    ];
    assert!(
        order.map(|part| text.find(part).unwrap()).is_sorted(),
        "{text}"
    );
}

#[test]
fn what_a_pdf_lacks_is_named() {
    needs!("typst");
    let folder = problem_with_everything();
    let mut command = folder.command();
    command.args(["statement", "p", "--out", "p.pdf"]);
    Ran::of(command.env("TYPST_IGNORE_SYSTEM_FONTS", "true"))
        .exits(2)
        .says("install a Chinese font");
    Ran::of(command.env("PATH", ""))
        .exits(2)
        .says("needs `typst`")
        .says("a browser prints");
    assert!(!folder.path("p.pdf").exists());
    folder.judge("statement p --out out/p.typ").exits(0);
    Ran::of(folder.program("typst").args(["compile", "out/p.typ"])).exits(0);
}

#[test]
fn the_page_has_bold_chinese_footnotes_and_its_own_font() {
    let page = problem_with_everything()
        .judge("statement p")
        .exits(0)
        .stdout;
    for part in [
        "<strong>注意：</strong>答案",
        "这是<strong>“引号”</strong>吗",
        "<h1>Sums of <span class=\"formula\"><math",
        "<a href=\"#note-1-1\">1</a>",
        "<li id=\"note-1-1\"><p>The footnote",
        "url(data:font/otf;base64,T1RUTw",
    ] {
        assert!(page.contains(part), "{part}");
    }
}

const GRAPH: &str = "
input:
  lines: [n m k, g, s]
  vars:
    n: 2..100
    m: 1..200
    k: 1..n
    g: { graph: n, edges: m, directed: true, weight: 1..9 }
    s: { string: n, of: ab }
  require: [k != m]
  validator: any.sh
answer: { program: any.sh }
groups:
  - { name: small, points: 40, where: { n: ..5, k: 1 }, tests: [edge] }
  - { name: rest, points: 60, needs: small, tests: [edge] }
";

/// The page's constraints, with each formula as its letters and digits.
fn constraints(folder: &Folder, language: &str) -> String {
    let page = folder
        .judge(&format!("statement p --lang {language}"))
        .exits(0)
        .stdout;
    let start = page.find("</h2>").unwrap();
    let html = page[start..page.find("</article>").unwrap()]
        .replace("</td>", "|")
        .replace("<br />\n", "; ");
    let parts = html
        .split('<')
        .map(|part| part.split_once('>').unwrap_or_default().1);
    parts
        .collect::<String>()
        .split('\n')
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect::<Vec<_>>()
        .join("\n")
}

#[test]
fn constraints_are_in_the_pages_language_and_the_setters_words() {
    let folder = Folder::empty();
    let statement = "There are $N$ towns and $m$ roads.";
    folder
        .write("p/problem.yaml", GRAPH)
        .write("p/any.sh", "#!/bin/sh\n");
    folder
        .write("p/statement.md", statement)
        .write("p/statement.zh.md", statement);
    folder
        .judge("statement p")
        .exits(0)
        .says("speak of `n`, `k`, `s`, which the statement in `en` never");
    let edits = "constraints:
  names: { n: $N$, s: { en: the map, zh: 地图 } }
  hide: [k, 'k != m', no such line]
  reword: { repeated edge: { en: No two roads are the same, zh: 没有相同的道路 } }
  add: [Town 1 has a road, { text: { en: All roads are short, zh: 道路都很短 }, group: small }]
";
    folder.write("p/problem.yaml", format!("{GRAPH}{edits}"));
    folder
        .judge("statement p")
        .exits(0)
        .says("`no such line` under `constraints` matches no line");
    insta::assert_snapshot!(format!(
        "{}\n\n{}",
        constraints(&folder, "en"),
        constraints(&folder, "zh")
    ));
    folder
        .edit("p/problem.yaml", "  validator: any.sh\n", "")
        .judge("statement p")
        .exits(2)
        .says("nothing checks that");
}
