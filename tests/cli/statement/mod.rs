//! `judge statement`.

pub mod printing;

use crate::harness::{Folder, Transcript};

const STATEMENT: &str = "problems/nine-grid/statement.md";

#[test]
fn the_page_holds_what_the_yaml_knows() {
    let mut transcript = Transcript::default();
    let folder = Folder::bundled(&["nine-grid", "max-subarray"]);
    folder
        .judge("statement nine-grid --out page/a.html")
        .exits(0);
    let page = folder.read("page/a.html");
    for part in [
        "<h1>Nine Grid</h1>",
        "<b>256MiB</b>",
        "<math",
        "12345678.\n123.46758",
        "<tr><td>1</td><td>30</td>",
        "<tr><td></td><td>4</td><td>6</td></tr>",
    ] {
        assert!(page.contains(part), "{part}");
    }
    assert!(!page.contains("src="));
    assert!(!page.contains("<link"));
    folder
        .judge("statement nine-grid --lang zh")
        .exits(0)
        .says("九宫重排")
        .says("时间限制");
    folder
        .edit("problems/max-subarray/problem.yaml", "n: ..100", "n: ..123")
        .judge("statement max-subarray")
        .exits(0)
        .says("<mn>123</mn>");
    folder
        .judge("statement nine-grid --lang fr")
        .exits(2)
        .record(&mut transcript);
}

#[test]
fn the_authors_text_stays_text() {
    let folder = Folder::bundled(&["nine-grid"]);
    let text = "# <b>T\n\n<script>a</script>\n\n\
                x <img onerror=a> [l](javascript:a) $a<b$ $\\text{<script>}$ \
                $\\operatorname{<script>}$ \
        $\\mathrm{<script>}$ $\\color{red}{<script>}$ <!-- unseen -->\n";
    let page = folder
        .write(STATEMENT, text)
        .judge("statement nine-grid")
        .exits(0)
        .stdout;
    for part in [
        "<script>a",
        "<script><",
        "<img",
        "javascript:",
        "<b>T",
        "unseen",
        "<<",
    ] {
        assert!(!page.contains(part), "{part} in {page}");
    }
}

#[test]
fn pictures_are_embedded_and_mistakes_are_located() {
    let mut transcript = Transcript::default();
    let folder = Folder::bundled(&["nine-grid"]);
    folder
        .write("problems/nine-grid/a b.svg", "<svg/>")
        .write("problems/secret.svg", "<svg/>");
    folder
        .write(STATEMENT, "![x](a%20b.svg)")
        .judge("statement nine-grid")
        .exits(0)
        .says("src=\"data:image/svg+xml;base64,PHN2Zy8+\"");
    folder
        .write(STATEMENT, "\n![x](../secret.svg)")
        .judge("statement nine-grid")
        .exits(2)
        .record(&mut transcript);
    folder
        .write(STATEMENT, "so $\\nosuch{1}$")
        .judge("statement nine-grid")
        .exits(2)
        .record(&mut transcript);
}
