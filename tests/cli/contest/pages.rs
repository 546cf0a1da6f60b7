//! The pages, as a browser shows them.

use super::browser::{Browser, ENTER};
use super::{BROKEN, OVERFLOWS, RIGHT, SECRET_ANSWER, class, run};
use crate::harness::Folder;

const MARKUP: &str = "<img src=x onerror=document.title='run'> #1 50%";
const NAMES: &str = "tbody .name";

#[test]
fn a_teacher_can_find_their_way_round() {
    needs!("gcc", "chromium", "chromedriver");
    let marked_up =
        format!("// </code></pre><script>document.title='run'</script> \0\n\n{OVERFLOWS}");
    let folder = class(&[
        ("s10/sum.c", RIGHT),
        ("s10/plus.c", RIGHT),
        ("s9/sum.c", OVERFLOWS),
        ("s9/plus.c", RIGHT),
        ("Zoë 张/sum.c", RIGHT),
        ("Zoë 张/plus.c", BROKEN),
        (&format!("{MARKUP}/sum.c"), &marked_up),
    ]);
    run(&folder, "--problems sum,plus", 0);
    let browser = Browser::start();
    browser.emulate(1200, "light");
    browser.open(&folder.path("out/index.html"));
    assert_eq!(browser.texts(NAMES), ["s10", "s9", "Zoë 张", MARKUP]);
    assert_eq!(
        browser.texts("article:first-child .histogram b").join(","),
        ",,,,,,,2,,,2"
    );
    sorts_and_searches(&browser);
    opens_a_submission(&browser, &marked_up);
    reads_the_heat_map(&browser);
    fits_a_phone_in_either_theme(&browser, &folder);
    keeps_its_order_and_leads_back(&browser, &folder);
    reaches_every_row_of_a_long_table(&browser);
    prints_every_column(&browser);
}

fn keeps_its_order_and_leads_back(browser: &Browser, folder: &Folder) {
    browser.emulate(1200, "light");
    browser.open(&folder.path("out/index.html"));
    browser.click("thead th:nth-child(2) button");
    let sorted = browser.texts(NAMES);
    browser.click("tbody .name a");
    assert_eq!(browser.texts("nav a"), ["← Standings", "Their handout"]);
    browser.back();
    assert_eq!(browser.texts(NAMES), sorted);
    assert_eq!(sorted[0], MARKUP);
}

fn prints_every_column(browser: &Browser) {
    let folder = class(&[("Łukasz O’Hara/sum.c", OVERFLOWS), ("bo/sum.c", OVERFLOWS)]);
    for test in 5..=60 {
        folder.write(format!("class/problems/sum/{test}.in"), "1 1\n");
        folder.write(format!("class/problems/sum/{test}.ans"), "2\n");
    }
    run(&folder, "--problems sum", 0);
    browser.open(&folder.path("out/pages/sum.html"));
    assert_eq!(browser.texts("#hardest tbody td:nth-child(2)"), ["2 / 2"]);
    browser.press("/lukasz ohara");
    assert_eq!(browser.texts(NAMES), ["Łukasz O’Hara"]);
    browser.emulate_paper();
    let right_edge = "document.querySelector('#heat tbody tr:not([hidden]) td:last-child')\
                      .getBoundingClientRect().right";
    assert_eq!(
        browser.evaluate(&format!("{right_edge} <= innerWidth")),
        true
    );
}

fn reaches_every_row_of_a_long_table(browser: &Browser) {
    let folder = class(&[]);
    for contestant in 1..=205 {
        std::fs::create_dir(folder.path(format!("class/s{contestant}"))).unwrap();
    }
    run(&folder, "", 0);
    browser.emulate(1200, "light");
    browser.open(&folder.path("out/index.html"));
    assert_eq!(browser.texts(NAMES).len(), 200);
    browser.press("/203");
    assert_eq!(browser.texts(NAMES), ["s203"]);
    browser.press(&format!(
        "\u{E003}\u{E003}\u{E003}\u{E004}\u{E004}{ENTER}{ENTER}"
    ));
    assert_eq!(browser.texts(NAMES)[0], "s205");
    browser.click(".more");
    assert_eq!(browser.texts(NAMES).len(), 205);
}

fn sorts_and_searches(browser: &Browser) {
    browser.click("thead th:nth-child(2) button");
    assert_eq!(browser.texts(NAMES), [MARKUP, "s9", "s10", "Zoë 张"]);
    browser.click("thead th:nth-child(4) button");
    assert_eq!(browser.texts(NAMES), ["s10", "Zoë 张", "s9", MARKUP]);
    browser.press(&format!("\u{E004}{ENTER}{ENTER}"));
    assert_eq!(browser.texts("[aria-sort=ascending]"), ["plus"]);
    assert_eq!(
        browser.texts("tbody td:last-child"),
        ["missing", "0 CE", "100 AC", "100 AC"]
    );
    browser.press("/ZOE");
    assert_eq!(browser.texts(NAMES), ["Zoë 张"]);
    assert_eq!(browser.texts("output"), ["1 / 4"]);
    browser.press("\u{E003}\u{E003}\u{E003}50%");
    assert_eq!(browser.texts(NAMES), [MARKUP]);
}

fn opens_a_submission(browser: &Browser, source: &str) {
    browser.click("tbody tr:not([hidden]) a.cell");
    assert_eq!(browser.evaluate("document.title"), MARKUP);
    assert_eq!(
        browser.evaluate("document.querySelectorAll('img, script').length"),
        0
    );
    assert_eq!(browser.texts(".source"), [source.replace('\0', "\\x00")]);
    assert_eq!(
        browser.texts(".source .keyword"),
        ["#include", "int", "int"]
    );
    assert_eq!(
        browser.texts(".first-failure .diff .AC code"),
        [SECRET_ANSWER]
    );
    assert_eq!(browser.texts(".tests .bar").len(), 2);
    browser.click(".folded summary");
    assert_eq!(browser.texts(".tests .bar").len(), 8);
}

fn reads_the_heat_map(browser: &Browser) {
    browser.click("nav a:nth-child(2)");
    assert_eq!(
        browser.texts("#heat tbody td[class]").concat(),
        "✓✓✓✓✓✓✓✓✓✓✓W✓✓✓W"
    );
    assert_eq!(browser.texts(".rates td").join(" ").trim(), "2");
    browser.click("#heat td.WA a");
    assert_eq!(browser.texts("h1"), ["s9"]);
    assert_eq!(browser.texts("tr:target > th"), ["4"]);
}

fn fits_a_phone_in_either_theme(browser: &Browser, folder: &Folder) {
    let brightness = "Number(getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0])";
    for (page, theme) in [
        ("index", "dark"),
        ("pages/sum", "light"),
        ("pages/sum/s9", "dark"),
        ("contestants/s9", "light"),
        ("similar/sum/1", "dark"),
        ("handouts/Zoë 张", "light"),
    ] {
        browser.emulate(360, theme);
        browser.open(&folder.path(format!("out/{page}.html")));
        assert_eq!(
            browser.evaluate("document.documentElement.scrollWidth <= innerWidth"),
            true,
            "{page}"
        );
        assert_eq!(
            browser.evaluate(brightness).as_u64().unwrap() < 128,
            theme == "dark",
            "{page}"
        );
    }
}
