//! The teacher's sheet comes back with the scores, and with nothing else changed.

use calamine::{Data, Reader, Xlsx};

use super::{OVERFLOWS, RIGHT, one_problem, run, standings};
use crate::harness::Folder;

#[track_caller]
fn filled(folder: &Folder, sheet: impl AsRef<[u8]>, flags: &str, code: i32) -> Vec<u8> {
    folder.write("sheet.csv", sheet);
    run(
        folder,
        &format!("--problems sum --roster sheet.csv {flags}"),
        code,
    );
    std::fs::read(folder.path("out/sheet.csv")).unwrap()
}

#[test]
fn moodles_worksheet_gets_scaled_scores_and_tells_the_time() {
    needs!("gcc");
    let folder = one_problem(&[
        ("Ada L_9000_assignsubmission_file/a.c", RIGHT),
        ("Bo_9001_assignsubmission_file/a.c", OVERFLOWS),
    ]);
    let sheet = |[ada, bo, cy]: [&str; 3]| {
        format!(
            "\u{FEFF}Identifier,\"Full name\",Status,Grade,\"Maximum Grade\",\
             \"Grade can be changed\",\"Last modified (submission)\"\r\n\
             \"Participant 9000\",\"Ada L\",Done,{ada},20.00,Yes,\"Monday, 2 March 2026, 9:14 PM\"\r\n\
             \"Participant 9001\",Bo,Done,{bo},20.00,Yes,\"Sunday, 1 March 2026, 9:14 AM\"\r\n\
             \"Participant 9002\",Cy,None,{cy},20.00,Yes,-\r\n"
        )
    };
    let flags = "--deadline 2026-03-02T12:00 --late-penalty 50%";
    let result = filled(&folder, sheet(["", "", ""]), flags, 0);
    assert_eq!(String::from_utf8(result).unwrap(), sheet(["10", "15", "0"]));
}

#[test]
fn canvas_keeps_its_other_columns_and_an_excused_student() {
    needs!("gcc");
    let folder = one_problem(&[("lovelaceada_5000_880000_a.c", OVERFLOWS)]);
    let sheet = |ada: &str| {
        format!(
            "Student,ID,SIS User ID,SIS Login ID,Section,Week 2 (77),Week 3 (78)\n\
             \x20   Points Possible,,,,,10.00,100.00\n\
             \"Lovelace, Ada\",5000,007,ada,A,9.50,{ada}\n\
             \"Li, Bo\",5001,008,bo,A,8.00,EX\n"
        )
    };
    folder.write("sheet.csv", sheet(""));
    let arguments = [
        "contest",
        "class",
        "-o",
        "out",
        "--problems",
        "sum",
        "--roster",
        "sheet.csv",
    ];
    folder
        .judge_args(arguments)
        .exits(2)
        .says("choose it with --column; the sheet has: Week 2, Week 3");
    folder
        .judge_args([&arguments[..], &["--column", "week 3"]].concat())
        .exits(0)
        .says("Lovelace, Ada");
    assert_eq!(folder.read("out/sheet.csv"), sheet("75"));
}

#[test]
fn blackboards_utf_16_with_tabs_comes_back_so() {
    needs!("gcc");
    let folder = one_problem(&[("Week 3_s1_attempt_2026-03-01-10-00-00_a.c", RIGHT)]);
    let sheet = |score: &str| -> Vec<u8> {
        let text = format!(
            "\u{FEFF}\"Last Name\"\t\"First Name\"\t\"Username\"\t\"Week 3 [Total Pts: 100 Score] |123\"\n\
             \"Žák\"\t\"Ada\"\t\"s1\"\t\"{score}\"\n"
        );
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    assert_eq!(filled(&folder, sheet(""), "", 0), sheet("100"));
}

#[test]
fn a_plain_list_names_the_absent_and_the_unmatched() {
    needs!("gcc");
    let folder = one_problem(&[
        ("007/a.c", RIGHT),
        ("stranger/a.c", RIGHT),
        ("009/a.pdf", "?"),
    ]);
    let list = "学号,姓名\r\n007,张三\r\n\r\n008,李四\r\n009,王五\r\n";
    let (gbk, ..) = encoding_rs::GBK.encode(list);
    folder.write("sheet.csv", &gbk);
    let command = "contest class -o out --problems sum --roster sheet.csv";
    folder.judge(command).exits(2).says("--encoding gbk");
    folder
        .judge(&format!("{command} --encoding gbk"))
        .exits(1)
        .says("stranger: matches nobody on the roster");
    let result = filled(&folder, &gbk, "--encoding gbk --lang zh", 1);
    let expected = "学号,姓名,成绩\r\n007,张三,100\r\n\r\n008,李四,0\r\n009,王五\r\n";
    assert_eq!(encoding_rs::GBK.decode(&result).0, expected);
}

#[test]
fn a_workbook_keeps_its_ids_formulas_and_other_sheets() {
    needs!("gcc");
    let folder = one_problem(&[("ada-gh/a.c", OVERFLOWS)]);
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet
        .write_row(0, 0, ["ID", "Name", "Login", "Score", "Half"])
        .unwrap();
    sheet.write_row(1, 0, ["007", "Ada", "ada-gh"]).unwrap();
    sheet.write_formula(1, 4, "=D2/2").unwrap();
    workbook.add_worksheet().write(0, 0, "notes").unwrap();
    workbook.save(folder.path("list.xlsx")).unwrap();
    run(&folder, "--problems sum --roster list.xlsx", 0);
    let mut result: Xlsx<_> = calamine::open_workbook(folder.path("out/list.xlsx")).unwrap();
    let cells = result.worksheet_range("Sheet1").unwrap();
    assert_eq!(cells[(1, 0)], Data::String("007".to_owned()));
    assert_eq!(cells[(1, 3)], Data::Float(75.0));
    assert_eq!(result.worksheet_formula("Sheet1").unwrap()[(0, 0)], "D2/2");
    assert_eq!(result.worksheet_range("Sheet2").unwrap()[(0, 0)], "notes");
}

#[test]
fn adjustments_change_scores_and_are_shown() {
    needs!("gcc");
    let folder = one_problem(&[
        ("W_ada_attempt_2026-03-04-10-00-00_a.c", RIGHT),
        ("W_bo_attempt_2026-03-04-10-00-00_a.c", RIGHT),
        ("W_cy_attempt_2026-03-01-10-00-00_a.pdf", "?"),
    ]);
    let adjustments =
        "students:\n  ADA: {extension: 2d}\n  cy: {score: 80, comment: Marked <on> paper}\n";
    folder.write("changes.yaml", adjustments);
    let flags =
        "--problems sum --deadline 2026-03-03T00:00 --late-penalty 25% --adjustments changes.yaml";
    assert_eq!(
        standings(&run(&folder, flags, 0)),
        ["1 ada 100 AC", "2 cy 80 unjudged", "3 bo 75 AC"]
    );
    assert!(
        folder
            .read("out/handouts/cy.html")
            .contains("Marked &#60;on&#62; paper")
    );
    assert!(folder.read("out/handouts/bo.html").contains("25%"));
    folder.edit("changes.yaml", "ADA", "adda");
    folder
        .judge(&format!("contest class -o out {flags}"))
        .exits(2)
        .says("changes.yaml:2")
        .says("nobody is called `adda`");
}
